//! Events as JSON lines, in order of time.

use std::io;

use impel::params::Value;
use impel_export::Output;
use impel_scene::internal::to_json;
use impel_stage::Stage;

use super::json;

pub struct Events {
    out: Output,
    /// Not written yet. A note that waits for its beat lies beyond the step that made it.
    waiting: Vec<(f64, Value)>,
}

impl Events {
    pub fn new(out: Output) -> Self {
        Self { out, waiting: Vec::new() }
    }

    /// Takes the events of the step just made.
    pub fn write(&mut self, stage: &Stage) -> io::Result<()> {
        let time = |event: &Value| event.get("time").and_then(Value::as_number).unwrap_or_default();
        self.waiting
            .extend(stage.scene().world().events().into_iter().map(|event| (time(&event), event)));
        self.waiting.extend(stage.notes().iter().map(|note| {
            let fields = Value::table([
                ("time", note.time.into()),
                ("kind", "note".into()),
                ("pitch", note.pitch.into()),
                ("loudness", note.loudness.into()),
                ("pan", note.pan.into()),
            ]);
            (note.time, fields.with("body", note.body.map(|id| Value::Integer(id as i64))))
        }));
        self.waiting.extend(stage.goals().iter().map(|goal| {
            let scorer = ("scorer", goal.scorer.name().into());
            (goal.time, Value::table([("time", goal.time.into()), ("kind", "goal".into()), scorer]))
        }));
        self.write_until(stage.time())
    }

    pub fn output(&self) -> &Output {
        &self.out
    }

    pub fn finish(mut self) -> io::Result<Output> {
        self.write_until(f64::INFINITY)?;
        Ok(self.out)
    }

    fn write_until(&mut self, now: f64) -> io::Result<()> {
        self.waiting.sort_by(|a, b| a.0.total_cmp(&b.0));
        let due = self.waiting.partition_point(|(time, _)| *time <= now);
        for (_, event) in self.waiting.drain(..due) {
            json::write_line(&mut self.out, &to_json(&event))?;
        }
        Ok(())
    }
}
