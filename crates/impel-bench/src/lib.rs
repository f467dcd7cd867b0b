//! The benchmarks behind `docs/performance.md`, and what the peer benchmark shares with them.
//!
//! Each prints what it measured. Worlds are loaded from scene text, as the command line loads them,
//! and run on one thread unless the benchmark is about threads.

mod accuracy;
mod cliffs;
mod edits;
mod games;
mod logic;
mod pedestrians;
mod queries;
mod resting;
mod routes;
mod scalar;
mod scaling;
mod snapshots;
mod threads;
mod timing;
mod workload;

pub use accuracy::{force_error, forces};
pub use timing::{best_of, seconds, time_steps};
pub use workload::{
    BALLS, CLOTH, CROWD, FLOCK, PILE, SAND, STARS_EXACT, STARS_TREE, WATER, Workload,
};

/// Any failure ends the run.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// A name, and what to run.
pub type Benchmark = (&'static str, fn() -> Result<()>);

/// The benchmarks that need no other engine.
pub const BENCHMARKS: [Benchmark; 14] = [
    ("steps", workload::run),
    ("scalar", scalar::run),
    ("threads", threads::run),
    ("scaling", scaling::run),
    ("cliffs", cliffs::run),
    ("accuracy", accuracy::run),
    ("queries", queries::run),
    ("games", games::run),
    ("resting", resting::run),
    ("routes", routes::run),
    ("pedestrians", pedestrians::run),
    ("edits", edits::run),
    ("logic", logic::run),
    ("snapshots", snapshots::run),
];

/// Runs the benchmarks that the command line names, or all of them. `--scenes FOLDER` reads the
/// workloads from there, and `--steps-of NAME` runs only that workload, for a profiler.
pub fn run(benchmarks: &[Benchmark]) -> Result<()> {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    let (mut arguments, mut chosen) = (std::env::args().skip(1), Vec::new());
    while let Some(argument) = arguments.next() {
        let mut value = || arguments.next().ok_or(format!("{argument} needs a value"));
        match argument.as_str() {
            "--bench" => {}
            "--scenes" => workload::read_from(value()?.into()),
            "--steps-of" => return workload::time_only(&value()?),
            scaling::ONE_SIZE => return scaling::one_size(value()?.parse()?),
            name => chosen.push(*benchmarks.iter().find(|one| one.0 == name).ok_or_else(|| {
                let names: Vec<_> = benchmarks.iter().map(|one| one.0).collect();
                format!("`{name}` is not one of: {}", names.join(", "))
            })?),
        }
    }
    for (name, benchmark) in if chosen.is_empty() { benchmarks } else { &chosen } {
        println!("{name}");
        benchmark()?;
    }
    Ok(())
}
