//! A scene's measures and values for each written step, as CSV.

use std::io;

use impel_export::Output;
use impel_scene::Scene;

use super::Csv;

pub struct Measures {
    csv: Csv,
    /// The columns. An edit in a replay may add or remove a measure, but cannot change those.
    names: Vec<String>,
}

impl Measures {
    pub fn new(out: Output, scene: &Scene) -> io::Result<Self> {
        let names = Vec::from_iter(scene.measures().into_iter().map(|(name, _)| name));
        let headings = ["step", "time"].into_iter().chain(names.iter().map(String::as_str));
        Ok(Self { csv: Csv::new(out, headings)?, names })
    }

    pub fn write(&mut self, scene: &Scene) -> io::Result<()> {
        self.csv.integer(scene.world().steps())?;
        self.csv.number(scene.world().time() as f32)?;
        let measures = scene.measures();
        for (column, name) in self.names.iter().enumerate() {
            let found = measures
                .get(column)
                .into_iter()
                .chain(&measures)
                .find(|measure| measure.0 == *name);
            self.csv.number(found.map_or(f64::NAN, |measure| measure.1))?;
        }
        self.csv.end_row()
    }

    pub fn output(&self) -> &Output {
        self.csv.output()
    }

    pub fn finish(self) -> io::Result<Output> {
        self.csv.finish()
    }
}
