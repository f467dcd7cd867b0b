//! Measures how much hard links stretch and damp, for `docs/structures.md`.

use std::f32::consts::TAU;

use impel::forces::Gravity;
use impel::{Body, Integrator, Result, Settings, Spring, Vector, World2};

const GRAVITY: f32 = 9.81;

fn main() -> Result<()> {
    for (links, load) in [(20, 1.0), (20, 100.0), (20, 1e4), (100, 100.0), (500, 100.0)] {
        let [hanging, swinging] = [[0.0, -1.0], [1.0, 0.0]].map(|way| stretch(links, load, way));
        println!(
            "{links} links, load {load}: {:.2}% hanging, {:.2}% swinging",
            hanging?, swinging?
        );
    }
    let rod = || Spring::new().rigid(true);
    let tuned = |hertz: f32| Spring::new().rest(1.0).frequency(hertz);
    let whirled = |hertz: f32| Body::at([1.0, 0.0]).velocity([0.0, TAU * hertz]);
    let cases = [
        ("a pendulum from level", Body::at([1.0, 0.0]), rod(), GRAVITY),
        ("a rod turning at 1 Hz", whirled(1.0), rod(), 0.0),
        ("a rod turning at 5 Hz", whirled(5.0), rod(), 0.0),
        ("a spring ringing at 0.5 Hz", Body::at([1.1, 0.0]), tuned(0.5), 0.0),
        ("a spring ringing at 2 Hz", Body::at([1.1, 0.0]), tuned(2.0), 0.0),
    ];
    for (name, body, spring, gravity) in cases {
        let [auto, stiff] = [Integrator::Auto, Integrator::Stiff]
            .map(|integrator| loss(chain(integrator, [body.clone()], &spring, gravity)?, gravity));
        println!("{name} loses {:.2}% of its energy, or {:.2}% under stiff", auto?, stiff?);
    }
    Ok(())
}

/// A chain from a hook at the origin.
fn chain(
    integrator: Integrator,
    bodies: impl IntoIterator<Item = Body<2>>,
    link: &Spring,
    gravity: f32,
) -> Result<World2> {
    let mut world = World2::with_settings(Settings::new().integrator(integrator))?;
    let mut last = world.add_body(Body::new().fixed())?;
    for body in bodies {
        let next = world.add_body(body)?;
        world.add_spring(link.clone().a(last).b(next))?;
        last = next;
    }
    world.add_force(Gravity::new([0.0, -gravity]))?;
    Ok(world)
}

/// The most, in per cent, that a rope stretches in ten seconds.
fn stretch(links: u16, load: f32, way: [f32; 2]) -> Result<f32> {
    let mass = |link| if link == links { load } else { 1.0 };
    let bodies = (1..=links).map(|n| Body::at(Vector::new(way) * f32::from(n)).mass(mass(n)));
    let mut world = chain(Integrator::Auto, bodies, &Spring::new().rigid(true), GRAVITY)?;
    let mut longest = 0.0;
    for _ in 0..600 {
        world.step()?;
        let length: f32 = world.springs().map(|spring| spring.length()).sum();
        if length > longest {
            longest = length;
        }
    }
    Ok(100.0 * (longest / f32::from(links) - 1.0))
}

/// The share of its energy, in per cent, that a body on one link loses in ten seconds.
fn loss(mut world: World2, gravity: f32) -> Result<f64> {
    let start = world.totals()?.energy();
    (0..600).try_for_each(|_| world.step())?;
    // A pendulum's energy counts from the bottom of its swing.
    Ok(100.0 * (start - world.totals()?.energy()) / (start + f64::from(gravity)))
}
