//! Where one force puts what it finds.

use std::any::Any;

use super::passes::{ClosePass, PassFinder};
use super::{Company, End, JOURNEY, Jam, Memory, Resistance};
use crate::SpeedLimit;
use crate::bodies::Columns;

/// What has become of a body that is on a route.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Report {
    Arrived {
        is_own_goal: bool,
    },
    Unreachable,
    /// It is to be removed.
    Left,
}

/// Columns with a row for each body of a batch. One that the force did not use is empty.
#[derive(Default)]
pub(crate) struct Output<const D: usize> {
    pub force: Columns<D>,
    pub torque: Vec<f32>,
    /// The share of a body's velocity error that a steering request would remove in one step.
    pub gain: Vec<f32>,
    /// How far each body means to go before it stops or turns; infinite if it does not say.
    pub range: Vec<f32>,
    /// Where each means to stop. It is kept only if the force `says_ends`.
    pub ends: Vec<End<D>>,
    pub says_ends: bool,
    pub resistance: Vec<Resistance>,
    /// Each with its body's row in the table.
    pub limits: Vec<(u32, SpeedLimit<D>)>,
    pub reports: Vec<(u32, Report)>,
    /// What to remember, if the step goes through.
    pub memory: Vec<Memory>,
    pub journeys: Vec<[f32; JOURNEY]>,
    pub jams: Option<Vec<Jam>>,
    /// The pulls in `force` that change too fast to be held through a step.
    pub passes: Vec<ClosePass<D>>,
    pub pass_finder: Option<Box<PassFinder<D>>>,
    /// The scan that it shares with other rules of flocking, while it runs.
    pub company: Company<D>,
    /// The force's own working memory.
    pub scratch: Option<Box<dyn Any + Send + Sync>>,
}

impl<const D: usize> Output<D> {
    pub fn clear(&mut self) {
        self.force.resize(0);
        self.torque.clear();
        self.gain.clear();
        self.range.clear();
        self.resistance.clear();
        self.memory.clear();
        self.ends.clear();
        self.says_ends = false;
        self.limits.clear();
        self.reports.clear();
        self.journeys.clear();
        self.jams = None;
        self.passes.clear();
    }

    /// Multiplies each row by `factor(row)`.
    pub fn scale(&mut self, factor: impl Fn(usize) -> f32) {
        for column in self.force.iter_mut().chain([&mut self.torque]) {
            column.iter_mut().enumerate().for_each(|(row, part)| *part *= factor(row));
        }
        self.gain.iter_mut().enumerate().for_each(|(row, gain)| *gain *= factor(row).abs());
        for (row, resistance) in self.resistance.iter_mut().enumerate() {
            *resistance = resistance.times(factor(row).abs());
        }
    }
}
