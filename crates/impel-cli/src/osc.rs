use std::time::{Duration, Instant};

use impel_audio::OscOut;
use impel_export::{Failure, require_sound};
use impel_stage::Stage;

/// A run that has fallen this far behind the clock carries on from there, rather than rush.
const MOST_LAG: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
pub struct OscArgs {
    /// Run in real time, and send notes, drones and measures as OSC messages over UDP
    #[arg(long, value_name = "HOST:PORT")]
    osc: Option<String>,
}

/// Holds a run to real time, and sends its notes and measures.
pub struct Broadcast {
    out: OscOut,
    /// When the last step was due.
    due: Option<Instant>,
}

impl OscArgs {
    pub fn connect(&self, stage: &Stage) -> Result<Option<Broadcast>, Failure> {
        let Some(address) = &self.osc else { return Ok(None) };
        let out =
            OscOut::connect(address).map_err(|error| Failure::input(format!("--osc: {error}")))?;
        if stage.scene().measures().is_empty() {
            require_sound(stage)?;
        }
        Ok(Some(Broadcast { out, due: None }))
    }
}

impl Broadcast {
    /// Sends the notes of the step just made, and waits until the next is due.
    pub fn step(&mut self, stage: &Stage) -> Result<(), Failure> {
        self.out.play(&Vec::from_iter(stage.sounds().cloned()), stage.time(), 1.0);
        self.out.report(&stage.scene().measures());
        let now = Instant::now();
        let begun = self.due.filter(|&due| now < due + MOST_LAG).unwrap_or(now);
        let step = Duration::try_from_secs_f64(1.0 / stage.rate()).ok();
        self.due = step.and_then(|step| begun.checked_add(step));
        let due = self.due.ok_or_else(|| Failure::run("a step is too long to wait for"))?;
        std::thread::sleep(due.saturating_duration_since(now));
        self.out.problem().map_or(Ok(()), |problem| Err(Failure::run(problem)))
    }

    pub fn finish(self) -> Result<(), Failure> {
        self.out.finish().map_err(Failure::run)
    }
}
