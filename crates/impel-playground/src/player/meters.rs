//! Measurements of a run, for the plots.

use std::collections::VecDeque;

use impel_stage::Stage;

use crate::world::{self, Totals};

/// The scene's seconds between samples.
const GAP: f64 = 0.05;
/// Half a minute of them.
const MOST_SAMPLES: usize = 600;
/// Totals can cost as much as a step, so more bodies than this are measured only on request.
const FEW_BODIES: usize = 300;

/// The run at one moment.
#[derive(Clone)]
pub(crate) struct Sample {
    /// In the scene's seconds.
    pub time: f64,
    pub totals: Option<Totals>,
    /// The scene's own, by name.
    pub measures: Vec<(String, f64)>,
    /// The real seconds that a step took, on average since the sample before.
    pub step_seconds: f64,
}

#[derive(Default)]
pub(crate) struct Meters {
    pub samples: VecDeque<Sample>,
    /// Whether someone is looking at the totals.
    pub wants_totals: bool,
    /// The scene's seconds that were skipped because stepping could not keep up.
    pub dropped: f64,
    /// The real seconds that a step takes, smoothed so that it can be read.
    pub step_seconds: f64,
    /// Steps since the last sample, and the real seconds that they took.
    pending: (u32, f64),
}

impl Meters {
    /// Notes a step that took `seconds`.
    pub(super) fn record(&mut self, stage: &Stage, seconds: f64) {
        let time = stage.time();
        while self.samples.pop_back_if(|sample| sample.time >= time).is_some() {}
        self.pending = (self.pending.0 + 1, self.pending.1 + seconds);
        if self.samples.back().is_some_and(|last| time - last.time < GAP - 1e-9) {
            return;
        }
        let (steps, seconds) = std::mem::take(&mut self.pending);
        let step_seconds = seconds / f64::from(steps);
        let share = (1.0 / (self.samples.len() + 1) as f64).max(0.1);
        self.step_seconds += (step_seconds - self.step_seconds) * share;
        let is_wanted = self.wants_totals || world::body_count(stage) <= FEW_BODIES;
        let totals = is_wanted.then(|| world::totals(stage)).flatten();
        self.samples.push_back(Sample {
            time,
            totals,
            measures: stage.scene().measures(),
            step_seconds,
        });
        if self.samples.len() > MOST_SAMPLES {
            self.samples.pop_front();
        }
    }
}
