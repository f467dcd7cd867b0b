//! Where one force puts what it finds.

use std::any::Any;

use super::passes::{ClosePass, PassFinder};
use super::{Memory, Resistance};
use crate::bodies::Columns;

/// Columns with a row for each body of a batch. One that the force did not use is empty.
#[derive(Default)]
pub(crate) struct Output<const D: usize> {
    pub force: Columns<D>,
    pub torque: Vec<f32>,
    /// The share of a body's velocity error that a steering request would remove in one step.
    pub gain: Vec<f32>,
    /// How far each body means to go before it stops or turns; infinite if it does not say.
    pub range: Vec<f32>,
    pub resistance: Vec<Resistance>,
    /// What to remember, if the step goes through.
    pub memory: Vec<Memory>,
    /// The pulls in `force` that change too fast to be held through a step.
    pub passes: Vec<ClosePass<D>>,
    pub pass_finder: Option<Box<PassFinder<D>>>,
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
