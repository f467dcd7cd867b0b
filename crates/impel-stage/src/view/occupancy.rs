//! Where things are, and how fast they go, without the strays.

use impel::params::{Kind, ParamType};
use impel::{BodyView, Vector, WallShape, World};

use super::framing::Extent;
use super::lift;

/// An even sample of the bodies.
pub(super) fn sample<const D: usize>(world: &World<D>) -> impl Iterator<Item = BodyView<'_, D>> {
    const SAMPLE: usize = 200;
    world.bodies().step_by(world.body_count().div_ceil(SAMPLE).max(1))
}

/// The box around the bodies.
pub(super) fn of_bodies<const D: usize>(world: &World<D>) -> Extent {
    let mut positions: Vec<_> = sample(world).map(|body| lift(body.position())).collect();
    let fence = Extent::fence(&mut positions);
    let inside = world.bodies().filter(|body| fence.holds(lift(body.position())));
    inside.fold(Extent::EMPTY, |all, body| {
        if body.is_shape() {
            let corners = body.rings().take(1).flatten();
            return corners.fold(all, |all, corner| all.union(Extent::around(lift(corner), 0.0)));
        }
        all.union(Extent::around(lift(body.position()), body.radius()))
    })
}

/// The box around the walls, emitters, rails, paths and targets.
pub(super) fn of_scenery<const D: usize>(world: &World<D>) -> Extent {
    let mut all = Extent::EMPTY;
    let mut add = |point: Vector<D>, radius| all = all.union(Extent::around(lift(point), radius));
    for wall in world.walls() {
        match wall.shape() {
            WallShape::Round { center, radius } => add(center, radius),
            WallShape::Plane { point, .. } => add(point, 0.0),
            _ => wall.paths().flatten().for_each(|point| add(point, 0.0)),
        }
    }
    world.emitters().for_each(|emitter| add(emitter.position(), 0.0));
    sample(world).filter_map(BodyView::rail).flatten().for_each(|&point| add(point, 0.0));
    for (_, force) in world.forces().take(100) {
        let values = force.to_value();
        for param in force.declared() {
            let points = match values.get(param.name) {
                Some(value) if param.kind == Kind::Target(D) => {
                    Vector::read(value).map(|at| vec![at])
                }
                Some(value) if param.name == "points" => Vec::read(value),
                _ => continue,
            };
            points.into_iter().flatten().for_each(|point| add(point, 0.0));
        }
    }
    all
}

/// The speeds that most of the moving bodies lie between.
pub(super) fn speeds<const D: usize>(world: &World<D>) -> [f32; 2] {
    let free = sample(world).filter(|body| !body.is_fixed());
    let mut speeds: Vec<f32> = free.map(|body| body.velocity().length()).collect();
    speeds.sort_unstable_by(f32::total_cmp);
    let Some(&high) = speeds.iter().nth_back(speeds.len() / 30) else { return [0.0, 1.0] };
    // Bodies that all go at one speed must not have their rounding errors coloured in.
    [speeds[speeds.len() / 30].min(0.7 * high), high.max(1e-6)]
}
