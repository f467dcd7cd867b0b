//! A heap that has fallen asleep, against the same heap just before.

use impel::World2;

use crate::{Result, SAND, seconds};

/// Steps that are timed in each state: enough to even out a busy moment.
const TIMED: usize = 60;
/// Two minutes of the world's time. A heap that is awake by then is not going to sleep.
const PATIENCE: usize = 7200;
/// The share that may sleep while the heap counts as awake, since strays settle before it does.
const STRAYS: f64 = 0.1;

fn sleepers(world: &World2) -> usize {
    world.bodies().filter(|body| world.is_asleep(body.id())).count()
}

fn time_step(world: &mut World2) -> Result<f64> {
    let (time, outcome) = seconds(|| world.step());
    outcome?;
    Ok(time)
}

pub(crate) fn run() -> Result<()> {
    let mut world = SAND.load()?;
    let count = world.body_count();
    let (mut awake, mut steps) = (Vec::new(), 0);
    while steps < PATIENCE && sleepers(&world) < count {
        let time = time_step(&mut world)?;
        steps += 1;
        if sleepers(&world) as f64 <= STRAYS * count as f64 {
            awake.push(time);
        }
    }
    println!("  {} of {count} discs are asleep after {steps} steps", sleepers(&world));
    let asleep = (0..TIMED).map(|_| time_step(&mut world)).collect::<Result<Vec<_>>>()?;
    let [awake, asleep] = [&awake[awake.len().saturating_sub(TIMED)..], &asleep]
        .map(|times| times.iter().sum::<f64>() * 1e3 / times.len() as f64);
    let share = 100.0 * asleep / awake;
    println!("  {asleep:.3} ms a step, which is {share:.1}% of the {awake:.2} while it was awake");
    Ok(())
}
