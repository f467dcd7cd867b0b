//! What rendering needs of the program that asks for it.

use std::fmt::Display;

use impel_stage::Stage;

use crate::Failure;

/// A stretch of work that someone may be waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// So many steps.
    Steps(u64),
    /// One picture.
    Drawing,
}

/// Takes the steps of a rendering, and hears how it goes.
pub trait Runner {
    /// A task begins, and any earlier one is over.
    fn begin(&mut self, _task: Task) {}

    /// Takes one step. A failure ends the rendering, and leaves the old file as it was.
    fn step(&mut self, stage: &mut Stage) -> Result<(), Failure>;

    /// Something is amiss, but the file is written all the same.
    fn warn(&mut self, warning: &dyn Display);
}

pub(crate) fn advance(
    stage: &mut Stage,
    steps: u64,
    runner: &mut dyn Runner,
) -> Result<(), Failure> {
    runner.begin(Task::Steps(steps));
    (0..steps).try_for_each(|_| runner.step(stage))
}

pub(crate) fn warn_of_drift(stage: &Stage, runner: &mut dyn Runner) {
    stage.drift().iter().for_each(|drift| runner.warn(drift));
}
