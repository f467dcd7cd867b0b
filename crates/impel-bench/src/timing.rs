//! Stopwatches.

use std::time::Instant;

use impel::World;

use crate::Result;

/// How long some work took, and what it gave.
pub fn seconds<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let outcome = std::hint::black_box(work());
    (start.elapsed().as_secs_f64(), outcome)
}

/// The seconds that a copy of `world` takes over some steps. That includes the first step's
/// allocation and indexing.
pub fn time_steps<const D: usize>(world: &World<D>, steps: usize) -> Result<f64> {
    let mut world = world.clone();
    let (time, outcome) = seconds(|| (0..steps).try_for_each(|_| world.step()));
    outcome?;
    Ok(time)
}

/// The least of each of some times, which are taken in turn so that a busy spell slows them alike.
pub fn best_of<const N: usize>(
    rounds: usize,
    mut round: impl FnMut() -> Result<[f64; N]>,
) -> Result<[f64; N]> {
    let mut best = [f64::INFINITY; N];
    for _ in 0..rounds {
        best.iter_mut().zip(round()?).for_each(|(best, time)| *best = best.min(time));
    }
    Ok(best)
}
