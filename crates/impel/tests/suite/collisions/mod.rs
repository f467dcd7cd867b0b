//! Bounds, walls, contacts, rails, emitters and queries.

mod bounds;
mod contacts;
mod containment;
mod emitters;
mod queries;
mod rails;
mod resuming;
mod sensors;
mod walls;

use impel::forces::Gravity;
use impel::{Body, Bounds, BoundsKind, Cross, Event, Hit, Integrator, Region, Vector, Wall, World};

use crate::support::world_with;

/// A world in which things fall at 10.
fn falling<const D: usize>(integrator: Integrator) -> World<D> {
    let mut world = world_with(integrator);
    world.add_force(Gravity::new(Vector::new([0.0, -10.0]).resize::<D>())).unwrap();
    world
}

fn floor() -> Wall<2> {
    Wall::polyline([[-100.0, 0.0], [100.0, 0.0]])
}

fn boxed<const D: usize>(kind: BoundsKind, max: [f32; D]) -> Bounds<D> {
    Bounds::new(kind, Region::boxed([0.0; D], max))
}

fn ball<const D: usize>(position: [f32; D], velocity: [f32; D], radius: f32) -> Body<D> {
    Body::at(position).velocity(velocity).radius(radius)
}

#[track_caller]
fn events<const D: usize>(world: &mut World<D>, steps: usize) -> Vec<Event<D>> {
    let mut all = Vec::new();
    for _ in 0..steps {
        world.step().unwrap();
        all.extend_from_slice(world.events());
    }
    all
}

#[track_caller]
fn hits<const D: usize>(world: &mut World<D>, steps: usize) -> Vec<Hit<D>> {
    let hit = |event| if let Event::Hit(hit) = event { Some(hit) } else { None };
    events(world, steps).into_iter().filter_map(hit).collect()
}

#[track_caller]
fn crossings<const D: usize>(world: &mut World<D>, steps: usize) -> Vec<Cross<D>> {
    let crossing = |event| if let Event::Cross(crossing) = event { Some(crossing) } else { None };
    events(world, steps).into_iter().filter_map(crossing).collect()
}

/// Kinetic energy, for unit masses.
fn energy<const D: usize>(world: &World<D>) -> f64 {
    world.bodies().map(|body| 0.5 * f64::from(body.velocity().length_squared())).sum()
}
