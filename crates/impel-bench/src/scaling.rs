//! Time and memory for each boid, as the flock grows tenfold at the same density.

use std::process::Command;

use impel_scene::{Loader, Source};

use crate::workload::flock_text;
use crate::{Result, seconds};

/// Each size has a process of its own, so that its peak memory is its own.
pub(crate) const ONE_SIZE: &str = "--one-size";
const STEPS: usize = 20;

pub(crate) fn run() -> Result<()> {
    for count in ["100000", "1000000"] {
        let status =
            Command::new(std::env::current_exe()?).args(["--bench", ONE_SIZE, count]).status()?;
        if !status.success() {
            return Err(format!("the run of {count} boids failed").into());
        }
    }
    Ok(())
}

pub(crate) fn one_size(count: usize) -> Result<()> {
    let before = peak_bytes();
    let source = Source::new("flock.toml", flock_text(count, 2));
    let (loading, scene) = seconds(|| Loader::new().load(&source));
    let mut scene = scene?;
    let world = scene.world_mut().get_mut::<2>().ok_or("the flock is not in 2D")?;
    let (stepping, outcome) = seconds(|| (0..STEPS).try_for_each(|_| world.step()));
    outcome?;
    let memory = before.zip(peak_bytes()).map(|(before, after)| (after - before) / count);
    let (saving, text) = seconds(|| scene.save());
    text?;
    let [loading, stepping, saving] =
        [loading, stepping / STEPS as f64, saving].map(|time| time * 1e9 / count as f64);
    let memory = memory.map_or("unknown".to_owned(), |bytes| format!("{bytes} bytes"));
    println!(
        "  each of {count:7} boids: load {loading:.0} ns, step {stepping:.1} ns, \
         save {saving:.0} ns, peak memory {memory}"
    );
    Ok(())
}

/// The most memory that this process has had resident, where Linux tells.
fn peak_bytes() -> Option<usize> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<usize>().ok()? * 1024)
}
