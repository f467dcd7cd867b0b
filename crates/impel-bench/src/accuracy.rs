//! The tree's error and cost, against the exact sum.

use impel::forces::{Gravitation, Method};
use impel::{Body, Random, Vector, World};

use crate::{Result, STARS_TREE, best_of, time_steps};

const STARS: usize = 50_000;

/// The force that the next step would find on each body.
pub fn forces<const D: usize>(world: &World<D>) -> Result<Vec<Vector<D>>> {
    let explanation = world.explain()?;
    Ok(world.bodies().filter_map(|body| explanation.total(body.id())).collect())
}

/// The root mean square of each body's relative error.
pub fn force_error<const D: usize>(found: &[Vector<D>], exact: &[Vector<D>]) -> f64 {
    let errors =
        found.iter().zip(exact).map(|(&found, &exact)| (found - exact).length() / exact.length());
    (errors.map(|error| f64::from(error * error)).sum::<f64>() / exact.len() as f64).sqrt()
}

/// Twenty clusters whose sizes differ thirtyfold, each with a dense core and a long tail.
fn clustered<const D: usize>(random: &mut Random) -> Vector<D> {
    let mut cluster = Random::new(random.bits() % 20);
    let (center, size) = (cluster.in_ball(), libm::powf(10.0, cluster.between(-2.5, -1.0)));
    let share_inside = random.unit();
    center + random.direction() * (size * (share_inside / (1.0 - share_inside)).sqrt())
}

fn stars<const D: usize>(place: fn(&mut Random) -> Vector<D>, softening: f32) -> Result<World<D>> {
    let (mut world, mut random) = (World::new(), Random::new(0));
    world.edit_settings(|settings| settings.rate(1e6))?;
    for _ in 0..STARS {
        world.add_body(Body::at(place(&mut random)))?;
    }
    world.add_force(
        Gravitation::new().softening(softening).min_distance(0.0).method(Method::Tree),
    )?;
    Ok(world)
}

fn report<const D: usize>(name: &str, mut world: World<D>) -> Result<()> {
    let [time] = best_of(3, || Ok([time_steps(&world, 2)? * 0.5e9 / world.body_count() as f64]))?;
    let found = forces(&world)?;
    let force = world.find_force("gravitation").ok_or("the scene has no gravitation")?;
    world.set_force_param(force, "method", "exact")?;
    let error = 100.0 * force_error(&found, &forces(&world)?);
    println!("  {name:28} r.m.s. error {error:.2}%, {time:4.0} ns a body");
    Ok(())
}

pub(crate) fn run() -> Result<()> {
    report(STARS_TREE.name, STARS_TREE.load()?)?;
    report("even ball", stars::<3>(Random::in_ball, 0.01)?)?;
    report("clusters in 2D", stars::<2>(clustered, 0.01)?)?;
    report("clusters in 3D", stars::<3>(clustered, 0.01)?)?;
    report("clusters in 2D, not softened", stars::<2>(clustered, 0.0)?)
}
