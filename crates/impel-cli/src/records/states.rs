//! A row for each body at each written step.

use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use clap::ValueEnum;
use impel::{BodyView, World};

use super::{Line, npy};
use crate::failure::Failure;
use crate::output::Output;

/// How long rows may wait in the buffer, so that a reader can follow a slow run.
const LATENCY: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Csv,
    Jsonl,
    Npy,
}

impl Format {
    /// The format that a file's extension asks for. A name with none, such as a device's, is CSV.
    pub fn of(path: &Path) -> Result<Self, Failure> {
        let Some(extension) = path.extension() else { return Ok(Self::Csv) };
        let extension = extension.to_string_lossy().to_lowercase();
        let help = match extension.as_str() {
            "csv" => return Ok(Self::Csv),
            "jsonl" | "ndjson" => return Ok(Self::Jsonl),
            "npy" => return Ok(Self::Npy),
            "png" | "svg" | "gif" | "mp4" | "wav" | "mid" => "`impel render` writes those",
            "toml" => "`--save` writes a scene",
            _ => "end the name in .csv, .jsonl or .npy, or give --format",
        };
        let error = impel_scene::Error::new(format!("`run` does not write .{extension} files"));
        Err(error.with_help(help).into())
    }
}

pub struct States {
    out: Output,
    format: Format,
    /// The names of the columns that [`motion`] gives.
    columns: [&'static str; 6],
    rows: u64,
    line: Line,
    flushed: Instant,
}

impl States {
    pub fn new(out: Output, format: Format, dimensions: usize) -> io::Result<Self> {
        let columns = match dimensions {
            2 => ["x", "y", "vx", "vy", "angle", "spin"],
            _ => ["x", "y", "z", "vx", "vy", "vz"],
        };
        let mut states =
            Self { out, format, columns, rows: 0, line: Line::default(), flushed: Instant::now() };
        match format {
            Format::Csv => writeln!(states.out, "step,time,id,name,group,{}", columns.join(","))?,
            Format::Jsonl => {}
            Format::Npy => states.write_npy_header()?,
        }
        Ok(states)
    }

    pub fn write<const D: usize>(&mut self, world: &World<D>) -> io::Result<()> {
        let (step, time) = (world.steps(), world.time());
        let mut groups = String::new();
        for body in world.bodies() {
            let (id, motion) = (body.id().number(), motion(body));
            let line = self.line.clear();
            groups.clear();
            for (index, group) in body.groups().iter().enumerate() {
                groups.extend([if index > 0 { " " } else { "" }, group]);
            }
            match self.format {
                Format::Csv => {
                    line.integer(step).raw(",").number(time as f32).raw(",").integer(id).raw(",");
                    line.csv_text(&body.name().unwrap_or_default()).raw(",").csv_text(&groups);
                    for number in motion {
                        line.raw(",").number(number);
                    }
                    line.raw("\n");
                }
                Format::Jsonl => {
                    line.raw("{\"step\":").integer(step).raw(",\"time\":").number(time as f32);
                    line.raw(",\"id\":")
                        .integer(id)
                        .raw(",\"name\":")
                        .json_text(body.name().as_deref());
                    line.raw(",\"group\":")
                        .json_text(Some(&*groups).filter(|text| !text.is_empty()));
                    for (column, number) in self.columns.iter().zip(motion) {
                        line.raw(",\"").raw(column).raw("\":").json_number(number);
                    }
                    line.raw("}\n");
                }
                Format::Npy => {
                    line.binary(&step.to_le_bytes())
                        .binary(&time.to_le_bytes())
                        .binary(&id.to_le_bytes());
                    for number in motion {
                        line.binary(&number.to_le_bytes());
                    }
                }
            }
            self.out.write_all(line.bytes())?;
            self.rows += 1;
        }
        if self.flushed.elapsed() > LATENCY {
            self.out.flush()?;
            self.flushed = Instant::now();
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<Output> {
        if self.format == Format::Npy {
            self.write_npy_header()?;
        }
        Ok(self.out)
    }

    fn write_npy_header(&mut self) -> io::Result<()> {
        let mut fields = vec![("step", "<i8"), ("time", "<f8"), ("id", "<i8")];
        fields.extend(self.columns.map(|column| (column, "<f4")));
        npy::write_header(&mut self.out, &fields, self.rows)
    }
}

fn motion<const D: usize>(body: BodyView<'_, D>) -> [f32; 6] {
    let (at, velocity) = (body.position(), body.velocity());
    match D {
        2 => [at.x(), at.y(), velocity.x(), velocity.y(), body.angle(), body.spin()],
        _ => [at.x(), at.y(), at.z(), velocity.x(), velocity.y(), velocity.z()],
    }
}
