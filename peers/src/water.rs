//! A dam break in salva, at its cheapest setting that compresses the water no more than impel does.

use impel::World2;
use impel_bench::{Result, WATER, seconds};

use crate::salva::{Setting, Tank};
use crate::tank::{State, Verdict};
use crate::{positions, report, time_in_turn};

/// From cheap to stiff. With two substeps the tank leaks. A run is slow, and three can search these.
const SETTINGS: [Setting; 7] = [
    Setting { substeps: 3, tolerance: 0.02 },
    Setting { substeps: 3, tolerance: 0.015 },
    Setting { substeps: 3, tolerance: 0.0125 },
    Setting { substeps: 3, tolerance: 0.01 },
    Setting { substeps: 3, tolerance: 0.0075 },
    Setting { substeps: 4, tolerance: 0.005 },
    Setting { substeps: 4, tolerance: 0.0025 },
];
/// The steps between samples. Waves of pressure pass quickly, so the mean needs many.
const SAMPLE_EVERY: usize = 5;

struct Trial {
    name: String,
    /// The milliseconds a step of impel and of salva.
    times: [f64; 2],
    verdict: Verdict,
}

pub fn run() -> Result<()> {
    let world = WATER.load()?;
    let ours = judge_impel(&world)?;
    println!("    impel: {ours}");
    let is_match =
        |trial: &Trial| trial.verdict.is_sound() && trial.verdict.compression <= ours.compression;
    let (mut untried, mut trials) = (SETTINGS.as_slice(), Vec::new());
    while !untried.is_empty() {
        let middle = untried.len() / 2;
        let trial = try_salva(&world, untried[middle])?;
        println!("    {}: {:.0} ms a step, {}", trial.name, trial.times[1], trial.verdict);
        untried = if is_match(&trial) { &untried[..middle] } else { &untried[middle + 1..] };
        trials.push(trial);
    }
    let matches = trials.iter().filter(|trial| is_match(trial));
    let cheapest = matches.min_by(|a, b| a.times[1].total_cmp(&b.times[1]));
    if cheapest.is_none() {
        println!("    no setting compresses as little as impel, so this is the nearest");
    }
    let sound = trials.iter().filter(|trial| trial.verdict.is_sound());
    let nearest = sound.min_by(|a, b| a.verdict.compression.total_cmp(&b.verdict.compression));
    let chosen = cheapest.or(nearest).ok_or("salva burst or leaked at every setting")?;
    report(&chosen.name, chosen.times);
    Ok(())
}

fn state(world: &World2) -> State {
    let velocities = world.bodies().map(|body| body.velocity().into()).collect();
    State { positions: positions(world), velocities }
}

fn judge_impel(start: &World2) -> Result<Verdict> {
    let (mut world, mut samples) = (start.clone(), Vec::new());
    for _ in 0..WATER.steps / SAMPLE_EVERY {
        (0..SAMPLE_EVERY).try_for_each(|_| world.step())?;
        samples.push(state(&world));
    }
    Ok(Verdict::of(&state(start), &samples))
}

fn try_salva(world: &World2, setting: Setting) -> Result<Trial> {
    let (start, dt) = (state(world), world.dt() as f32);
    let mut verdict = Verdict::default();
    let times = time_in_turn(WATER, world, 1, || {
        let mut tank = Tank::new(&start.positions, setting);
        let (mut time, mut samples) = (0.0, Vec::new());
        for _ in 0..WATER.steps / SAMPLE_EVERY {
            time += seconds(|| (0..SAMPLE_EVERY).for_each(|_| tank.step(dt))).0;
            samples.push(tank.state());
        }
        verdict = Verdict::of(&start, &samples);
        Ok(time)
    })?;
    let Setting { substeps, tolerance } = setting;
    Ok(Trial {
        name: format!("salva ({substeps} substeps, tolerance {tolerance})"),
        times,
        verdict,
    })
}
