//! How long a run is.

use impel_stage::Stage;

/// The length of a run that is given none.
pub const DEFAULT_SECONDS: f64 = 10.0;

/// A length as it was asked for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Length {
    /// In steps.
    pub steps: Option<u64>,
    /// In simulated seconds, if not in steps.
    pub seconds: Option<f64>,
}

impl Length {
    /// The steps asked for; if none were, a replay's own length, or else `default_seconds`.
    pub fn steps(&self, stage: &Stage, default_seconds: f64) -> u64 {
        let in_steps = |seconds: f64| (seconds * stage.rate()).round() as u64;
        let replayed = stage.replay_steps().filter(|_| default_seconds > 0.0);
        self.steps.or(self.seconds.map(in_steps)).or(replayed).unwrap_or(in_steps(default_seconds))
    }
}
