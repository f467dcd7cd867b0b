//! Once a world is under way, a step on one thread allocates nothing. What it holds follows its size.

use impel::forces::{Drag, Flock, Gravitation, Gravity, Method, Pair, Seek, Separation, Wander};
use impel::{
    Body, BodyId, Bounds, BoundsKind, Curve, Force, Random, Region, Spring, Vector, Wall, World,
};

use crate::support::{INTEGRATORS, on_threads, run, world_with};

fn scatter<const D: usize>(world: &mut World<D>, count: usize, body: Body<D>) -> Vec<BodyId> {
    let mut random = Random::new(1);
    let mut add = |_| {
        let body =
            body.clone().position(random.in_ball() * 40.0).velocity(random.direction() * 9.0);
        world.add_body(body).unwrap()
    };
    (0..count).map(&mut add).collect()
}

fn bound<const D: usize>(world: &mut World<D>, kind: BoundsKind) {
    world.set_bounds(Bounds::new(kind, Region::boxed([-41.0; D], [41.0; D]))).unwrap();
}

/// Lists of events and contacts grow to their busiest step, so some worlds need a while to settle.
#[track_caller]
fn assert_steady<const D: usize>(mut world: World<D>, settling: usize) {
    let allocations = on_threads(1, || {
        run(&mut world, settling);
        allocation_counter::measure(|| run(&mut world, 10)).count_total
    });
    assert_eq!(allocations, 0);
}

#[test]
fn the_counter_sees_a_first_step() {
    let mut world = World::<2>::new();
    scatter(&mut world, 10, Body::at(Vector::ZERO));
    assert!(allocation_counter::measure(|| run(&mut world, 1)).count_total > 0);
}

fn flock<const D: usize>() -> World<D> {
    let mut world = World::new();
    scatter(&mut world, 1000, Body::at(Vector::ZERO).max_speed(9.0).max_force(20.0).group("boids"));
    world.add_force(Flock::new(5.0).cohesion_radius(8.0).fov(4.0)).unwrap();
    world.add_force(Separation::new(2.0).of("boids")).unwrap();
    world.add_force(Seek::new([0.0; D])).unwrap();
    world.add_force(Wander::new()).unwrap();
    world.add_force(Drag::new().linear(0.1)).unwrap();
    world
}

#[test]
fn flocks() {
    assert_steady(flock::<2>(), 2);
    assert_steady(flock::<3>(), 2);
}

#[test]
fn goals_layers_and_sensors() {
    let mut world = World::<2>::new();
    bound(&mut world, BoundsKind::Wrap);
    let ghost = Body::new().group("ghosts").radius(1.0).cruise(9.0).max_force(2.0);
    scatter(&mut world, 200, ghost.goal([0.0, 0.0]).collide(["shots", "coins"]));
    scatter(&mut world, 50, Body::new().group("coins").collide(true).sensor(true));
    let shot = Body::new().group("shots").radius(0.1).collide(["ghosts"]);
    scatter(&mut world, 40, shot.clone());
    // Each death makes the layers be sorted again. The last is among the steps that are counted.
    for lifetime in [2.0, 4.0, 6.0, 8.0, 10.1] {
        scatter(&mut world, 1, shot.clone().lifetime(lifetime));
    }
    world.add_force(Seek::own_goal()).unwrap();
    assert_steady(world, 600);
}

#[test]
fn pairs() {
    let mut world = World::<3>::new();
    scatter(&mut world, 1000, Body::at(Vector::ZERO));
    world.add_force(Gravitation::new().softening(1.0).method(Method::Tree)).unwrap();
    world.add_force(Pair::new(-1.0).method(Method::Exact)).unwrap();
    world.add_force(Pair::new(-1.0).curve(Curve::new().cutoff(4.0))).unwrap();
    assert_steady(world, 2);
}

#[test]
fn springs_under_every_integrator() {
    for integrator in INTEGRATORS {
        let mut world = world_with::<2>(integrator);
        for ends in scatter(&mut world, 200, Body::at(Vector::ZERO)).windows(2) {
            world.add_spring(Spring::between(ends[0], ends[1]).stiffness(50.0)).unwrap();
        }
        world.add_force(Gravity::new([0.0, -9.81])).unwrap();
        assert_steady(world, 2);
    }
}

#[test]
fn walls_and_contacts() {
    for collide in [false, true] {
        let mut world = World::<2>::new();
        bound(&mut world, BoundsKind::Bounce);
        scatter(
            &mut world,
            200,
            Body::at(Vector::ZERO).radius(1.0).restitution(0.2).collide(collide),
        );
        world.add_wall(Wall::polyline([[-20.0, -10.0], [0.0, -20.0], [20.0, -10.0]])).unwrap();
        world.add_force(Gravity::new([0.0, -60.0])).unwrap();
        assert_steady(world, 400);
    }
}

/// The memory that a world of this many flocks of ten holds, when each has a `wander` of its own.
fn held_by_flocks(count: usize) -> i64 {
    let mut world = World::<2>::new();
    let work = || {
        for name in (0..count).map(|flock| format!("flock{flock}")) {
            scatter(&mut world, 10, Body::new().max_speed(9.0).max_force(9.0).group(&name[..]));
            world.add_force(Force::<2>::on(Wander::new(), &name[..])).unwrap();
        }
        run(&mut world, 2);
    };
    on_threads(1, || allocation_counter::measure(work).bytes_current)
}

#[test]
fn a_force_remembers_only_its_own_members() {
    let [few, many] = [64, 512].map(held_by_flocks);
    // Eight times the flocks, and a list may have grown to twice what it needs.
    assert!(many < 16 * few, "{few} bytes, and then {many}");
}
