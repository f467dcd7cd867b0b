//! Gravitation by particular, and by pytreegrav through `stars.py`.

use impel::forces::{Gravitation, Method};
use impel::{Body, Vector, World2};
use impel_bench::{Result, STARS_EXACT, STARS_TREE, Workload, force_error, forces, seconds};
use particular::math::Vec2;
use particular::prelude::sequential::{BarnesHutSoftened, BruteForceSoftenedSIMD};
use particular::prelude::{ComputeMethod, PointMass};

const SOFTENING: f32 = 0.01;
const DT: f32 = 1e-6;

type Star = PointMass<Vec2, f32>;

pub fn exact() -> Result<()> {
    // Eight lanes are its quickest.
    compare(STARS_EXACT, 3, |stars| {
        BruteForceSoftenedSIMD::<8, f32> { softening: SOFTENING }.compute(stars)
    })?;
    Ok(())
}

pub fn tree() -> Result<()> {
    let error = compare(STARS_TREE, 1, |stars| {
        BarnesHutSoftened { theta: 0.3, softening: SOFTENING }.compute(stars)
    })?;
    let (world, arguments) =
        (STARS_TREE.load()?, [STARS_TREE.steps.to_string(), error.to_string()]);
    crate::race(STARS_TREE, &world, "pytreegrav", 1, || {
        crate::python::time("stars.py", arguments.each_ref().map(String::as_str), &world)
    })
}

/// Races particular, and returns impel's r.m.s. error.
fn compare(workload: Workload, rounds: usize, find: impl Fn(&[Star]) -> Vec<Vec2>) -> Result<f64> {
    let world = workload.load()?;
    let mut first = None;
    crate::race(workload, &world, "particular", rounds, || {
        let star = |body: impel::BodyView<'_, 2>| {
            Star::new(body.position().to_array().into(), body.mass())
        };
        let mut stars: Vec<_> = world.bodies().map(star).collect();
        let mut velocities = vec![Vec2::zero(); stars.len()];
        let step = |_| {
            let accelerations = find(&stars);
            for ((star, velocity), acceleration) in
                stars.iter_mut().zip(&mut velocities).zip(&accelerations)
            {
                *velocity += *acceleration * DT;
                star.position += *velocity * DT;
            }
            first.get_or_insert(accelerations);
        };
        Ok(seconds(|| (0..workload.steps).for_each(step)).0)
    })?;

    let mut exact = World2::new();
    for body in world.bodies() {
        exact.add_body(Body::at(body.position()))?;
    }
    exact.add_force(Gravitation::new().softening(SOFTENING).method(Method::Exact))?;
    let theirs: Vec<_> =
        first.into_iter().flatten().map(|force| Vector::new([force.x, force.y])).collect();
    let exact = forces(&exact)?;
    let [ours, theirs] = [forces(&world)?, theirs].map(|found| 100.0 * force_error(&found, &exact));
    println!(
        "  r.m.s. difference from impel's exact sum: impel {ours:.3}%, particular {theirs:.3}%"
    );
    Ok(ours / 100.0)
}
