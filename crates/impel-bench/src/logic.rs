//! What tracks, rules and measures add to a step of 10,000 bodies. None of them changes the motion, so both
//! sides take the same steps.

use impel_scene::{Loader, Scene, Source, in_world};

use crate::workload::flock_text;
use crate::{BALLS, PILE, Result, best_of, seconds};

const STEPS: usize = 60;
const TRACKS: usize = 100;

/// Things for the tracks to set, a quarter of each sort. They are far from the other bodies.
fn scenery() -> String {
    let part = |at: usize| {
        format!(
            r#"
            [[force]]
            kind = "constant"
            name = "f{at}"
            on = "b{at}"
            force = [0, 0]
            [[body]]
            name = "b{at}"
            max_speed = 1
            fixed = true
            [[emitter]]
            name = "e{at}"
            every = 1
            enabled = false
            "#
        )
    };
    let values = (0..TRACKS / 4).map(|at| format!("v{at} = 0\n"));
    (0..TRACKS / 4).map(part).chain(["[values]\nhits = 0\n".into()]).chain(values).collect()
}

fn tracks() -> String {
    let part = |at: usize| {
        format!(
            r#"
            [[track]]
            set = "values.v{at}"
            formula = "sin(t + {at})"
            [[track]]
            set = "force.f{at}.weight"
            keys = [[0, 0], [9, 1]]
            [[track]]
            set = "force.f{at}.force"
            formula = ["v{at}", "cos(t)"]
            [[track]]
            set = "emitter.e{at}.every"
            keys = [[0, 1], [9, 2]]
            "#
        )
    };
    (0..TRACKS / 4).map(part).collect()
}

const RULE: &str = "[[rule]]\nwhen = 'hit'\nadd = { hits = 1 }";
const MEASURE: &str = "[[measure]]\nname = 'pace'\nkind = 'mean'\nvalue = 'speed'";

/// The seconds that a step takes, and how many events it has.
fn time(scene: &Scene) -> Result<(f64, usize)> {
    let (mut scene, mut events) = (scene.clone(), 0);
    let (time, outcome) = seconds(|| {
        (0..STEPS).try_for_each(|_| {
            scene.step().map(|()| events += in_world!(scene.world(), world => world.events().len()))
        })
    });
    outcome?;
    Ok((time / STEPS as f64, events / STEPS))
}

pub fn run() -> Result<()> {
    // The scenery brings a list of forces of its own.
    let flock = flock_text(10_000, 2).replace("force = [{", "#")
        + "[[force]]\nkind = 'flock'\nradius = 10\n";
    let (balls, pile) = (BALLS.text()?, PILE.text()?);
    let cases = [
        ("flock", flock.clone() + &scenery(), "100 tracks", tracks()),
        ("balls", balls.clone() + &scenery(), "100 tracks", tracks()),
        ("balls", balls + "[values]\nhits = 0\n", "a rule on every hit", RULE.into()),
        ("pile", pile + "[values]\nhits = 0\n", "a rule on every hit", RULE.into()),
        ("flock", flock, "a mean of a formula", MEASURE.into()),
    ];
    for (name, text, what, logic) in cases {
        let load = |text: &str| Loader::new().load(&Source::new(name, text));
        let (plain, scripted) = (load(&text)?, load(&format!("{text}\n{logic}"))?);
        let [without, with] = best_of(25, || Ok([time(&plain)?.0, time(&scripted)?.0]))?;
        println!(
            "  {name:6} {:5.2} ms a step, with {:5} events: {what} adds {:.1}%",
            without * 1e3,
            time(&plain)?.1,
            100.0 * (with / without - 1.0)
        );
    }
    Ok(())
}
