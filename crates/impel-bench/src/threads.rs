//! Two threads against one.

use crate::workload::{flock_text, load};
use crate::{BALLS, CLOTH, FLOCK, Result, STARS_EXACT, STARS_TREE, best_of, time_steps};

pub(crate) fn run() -> Result<()> {
    let mut cases = Vec::new();
    for workload in [FLOCK, STARS_TREE, STARS_EXACT, CLOTH, BALLS] {
        cases.push((workload.name.to_owned(), workload.load()?, workload.steps));
    }
    for count in [100, 1000, 3000, 10_000] {
        cases.push((format!("{count} boids"), load(&flock_text(count, 2))?, 1_000_000 / count));
    }
    let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pools = [pool(1)?, pool(2)?];
    for (name, world, steps) in cases {
        let time = |pool: usize| pools[pool].install(|| time_steps(&world, steps));
        let [one, two] = best_of(15, || Ok([time(0)?, time(1)?]))?;
        let [one, two] = [one, two].map(|time| time * 1e3 / steps as f64);
        println!("  {name:12} {one:7.3} ms a step on one, {two:7.3} on two: {:.2}×", one / two);
    }
    Ok(())
}
