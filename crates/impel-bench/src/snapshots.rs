//! Snapshots against saved scenes for a million boids, and against a step and a clone for a game's world.

use impel::World2;
use impel_scene::{Loader, Scene, Source};

use crate::workload::{flock_text, load};
use crate::{BALLS, CLOTH, Result, best_of, seconds, time_steps};

const MANY_BOIDS: usize = 1_000_000;
const FEW_BOIDS: usize = 5000;

/// Steps that give a world what a running one has, such as contacts and memories.
const WARM_UP: usize = 3;

pub(crate) fn run() -> Result<()> {
    against_a_step("boids", load(&flock_text(FEW_BOIDS, 2))?)?;
    against_a_step("balls", BALLS.load()?)?;
    against_a_step("cloth", CLOTH.load()?)?;
    against_a_scene()
}

fn against_a_step(name: &str, mut world: World2) -> Result<()> {
    const STEPS: usize = 10;
    (0..WARM_UP).try_for_each(|_| world.step())?;
    let bytes = world.snapshot()?;
    let times = best_of(10, || {
        Ok([
            timed(|| world.snapshot())?,
            timed(|| World2::from_snapshot(&bytes))?,
            seconds(|| world.clone()).0,
            time_steps(&world, STEPS)? / STEPS as f64,
        ])
    })?;
    let [save, load, clone, step] = times.map(|time| time * 1e3);
    println!(
        "  {:6} {name}, {:4} kB: save {save:.2} ms, load {load:.2} ms, clone {clone:.2} ms, step {step:.2} ms",
        world.body_count(),
        bytes.len() / 1000,
    );
    Ok(())
}

fn against_a_scene() -> Result<()> {
    let open = |text: String| Loader::new().load(&Source::new("flock.toml", text));
    let mut scene = open(flock_text(MANY_BOIDS, 2))?;
    for _ in 0..WARM_UP {
        world_of(&mut scene)?.step()?;
    }

    let (text_save, text) = seconds(|| scene.save());
    let text = text?;
    let text_size = text.len();
    let (text_load, from_text) = seconds(|| open(text));
    let hash = world_of(&mut from_text?)?.hash();

    let world = world_of(&mut scene)?;
    let bytes = world.snapshot()?;
    if [world.hash(), World2::from_snapshot(&bytes)?.hash()] != [hash; 2] {
        return Err("the copies differ".into());
    }
    let [save, load] =
        best_of(3, || Ok([timed(|| world.snapshot())?, timed(|| World2::from_snapshot(&bytes))?]))?;

    for (what, unit, binary, text) in [
        ("save", "ns", save * 1e9, text_save * 1e9),
        ("load", "ns", load * 1e9, text_load * 1e9),
        ("size", "bytes", bytes.len() as f64, text_size as f64),
    ] {
        let ratio = text / binary;
        let [binary, text] = [binary, text].map(|all| all / MANY_BOIDS as f64);
        println!(
            "  each of {MANY_BOIDS} boids: {what} {binary:.0} {unit}, as a scene {text:.0} ({ratio:.0} times)"
        );
    }
    Ok(())
}

fn world_of(scene: &mut Scene) -> Result<&mut World2> {
    Ok(scene.world_mut().get_mut().ok_or("the flock is not in 2D")?)
}

fn timed<T>(work: impl FnOnce() -> impel::Result<T>) -> Result<f64> {
    let (time, outcome) = seconds(work);
    outcome?;
    Ok(time)
}
