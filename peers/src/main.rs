//! Times impel and other engines in turn on the same work, on one thread, and prints the ratios.
//! Then it runs impel's own benchmarks, so one command gives every figure in `docs/performance.md`.
//!
//! ```sh
//! cargo run --release --manifest-path peers/Cargo.toml [NAME…]
//! ```

mod box2d;
mod cloth;
mod crowd;
mod discs;
mod flock;
mod rapier;
mod stars;

use impel::World2;
use impel_bench::{BENCHMARKS, Benchmark, Result, Workload, best_of, time_steps};

const PEERS: [Benchmark; 7] = [
    ("flock", flock::run),
    ("cloth", cloth::run),
    ("stars-exact", stars::exact),
    ("stars-tree", stars::tree),
    ("balls", discs::balls),
    ("pile", discs::pile),
    ("crowd", crowd::run),
];

fn main() -> Result<()> {
    impel_bench::run(&[PEERS.as_slice(), &BENCHMARKS].concat())
}

/// Times both sides in turn. `peer` starts afresh, and gives the seconds that its steps took. A
/// slow peer runs only once, between two of impel's runs.
fn race(
    workload: Workload,
    world: &World2,
    name: &str,
    rounds: usize,
    mut peer: impl FnMut() -> Result<f64>,
) -> Result<()> {
    let ours = || time_steps(world, workload.steps);
    let [before, theirs, after] = best_of(rounds, || Ok([ours()?, peer()?, ours()?]))?;
    let [ours, theirs] = [before.min(after), theirs].map(|time| time * 1e3 / workload.steps as f64);
    println!("  impel {ours:.2} ms a step, {name} {theirs:.2}: {:.1}×", theirs / ours);
    Ok(())
}
