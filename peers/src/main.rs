//! Times impel and other engines in turn on the same work, on one thread, and prints the ratios.
//! Then it runs impel's own benchmarks, so one command gives every figure in `docs/performance.md`.
//!
//! ```sh
//! cargo run --release --manifest-path peers/Cargo.toml [NAME…]
//! ```

mod box2d;
mod cloth;
mod compression;
mod crowd;
mod discs;
mod flock;
mod pairs;
mod python;
mod rapier;
mod salva;
mod stars;
mod tank;
mod water;

use impel::World2;
use impel_bench::{BENCHMARKS, Benchmark, Result, Workload, best_of, time_steps};

const PEERS: [Benchmark; 9] = [
    ("flock", flock::run),
    ("cloth", cloth::run),
    ("stars-exact", stars::exact),
    ("stars-tree", stars::tree),
    ("balls", discs::balls),
    ("pile", discs::pile),
    ("sand", discs::sand),
    ("water", water::run),
    ("crowd", crowd::run),
];

type Point = [f32; 2];

fn main() -> Result<()> {
    impel_bench::run(&[PEERS.as_slice(), &BENCHMARKS].concat())
}

fn positions(world: &World2) -> Vec<Point> {
    world.bodies().map(|body| body.position().into()).collect()
}

/// A copy of `world`, once it has taken the workload's steps.
fn finished(workload: Workload, world: &World2) -> Result<World2> {
    let mut world = world.clone();
    (0..workload.steps).try_for_each(|_| world.step())?;
    Ok(world)
}

/// Times both sides in turn, and prints the result.
fn race(
    workload: Workload,
    world: &World2,
    name: &str,
    rounds: usize,
    peer: impl FnMut() -> Result<f64>,
) -> Result<()> {
    report(name, time_in_turn(workload, world, rounds, peer)?);
    Ok(())
}

/// The milliseconds a step of impel and of a peer. `peer` starts afresh, and gives the seconds that
/// its steps took. A slow peer runs only once, between two of impel's runs.
fn time_in_turn(
    workload: Workload,
    world: &World2,
    rounds: usize,
    mut peer: impl FnMut() -> Result<f64>,
) -> Result<[f64; 2]> {
    let ours = || time_steps(world, workload.steps);
    let [before, theirs, after] = best_of(rounds, || Ok([ours()?, peer()?, ours()?]))?;
    Ok([before.min(after), theirs].map(|time| time * 1e3 / workload.steps as f64))
}

fn report(name: &str, [ours, theirs]: [f64; 2]) {
    println!("  impel {ours:.2} ms a step, {name} {theirs:.2}: {:.1}×", theirs / ours);
}
