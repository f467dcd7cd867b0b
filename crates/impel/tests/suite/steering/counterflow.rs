//! Crowds that are in each other's way.

use std::f32::consts::TAU;

use impel::forces::{Arrive, AvoidBodies, AvoidWalls, FollowPath, Navigate};
use impel::{Body, Force, Goal, Random, Vector, Wall, World, World2};

use crate::support::{assert_close, position, run, worst_overlap};

fn walker<const D: usize>(at: impl Into<Vector<D>>, radius: f32) -> Body<D> {
    Body::at(at).radius(radius).max_speed(2.5).max_force(10.0)
}

/// Runs until all are at rest on their goals, which must be in time and with next to no overlap.
#[track_caller]
fn finish<const D: usize>(world: &mut World<D>, seconds: f64) {
    loop {
        run(world, 4);
        assert!(worst_overlap(world) < 0.05, "{} at {} s", worst_overlap(world), world.time());
        let is_away = |body: &impel::BodyView<'_, D>| {
            let Some(Goal::Point(goal)) = body.goal() else { return false };
            (goal - body.position()).length() > 0.05 || body.velocity().length() > 0.02
        };
        match world.bodies().filter(is_away).count() {
            0 => return,
            away => assert!(world.time() < seconds, "{away} are still away"),
        }
    }
}

#[test]
fn two_crowds_of_mixed_sizes_pass_in_a_corridor() {
    let mut world = World2::new();
    for (index, side) in (0..32_u8).flat_map(|index| [(index, -1.0), (index, 1.0)]) {
        let [x, y] = [side * f32::from(4 + index / 4), (f32::from(index % 4) - 1.5) * 0.9];
        let radius = [0.1, 0.25, 0.4][usize::from(index % 3)];
        world.add_body(walker([x, y], radius).goal([1.5 * x - side * 35.0, y])).unwrap();
    }
    for y in [-2.0, 2.0] {
        world.add_wall(Wall::polyline([[-50.0, y], [50.0, y]])).unwrap();
    }
    world.add_force(Arrive::own_goal()).unwrap();
    world.add_force(AvoidWalls::new()).unwrap();
    world.add_force(AvoidBodies::new()).unwrap();
    finish(&mut world, 70.0);
}

#[test]
fn two_crowds_that_fill_a_corridor_sort_themselves_into_lanes() {
    let mut world = World2::new();
    for (index, side) in (0..60_u8).flat_map(|index| [(index, -1.0), (index, 1.0)]) {
        let [x, y] = [side * f32::from(4 + index / 4), (f32::from(index % 4) - 1.5) * 0.9];
        world.add_body(walker([x, y], 0.3).max_speed(1.4).goal([x - side * 35.0, y])).unwrap();
    }
    for y in [-2.0, 2.0] {
        world.add_wall(Wall::polyline([[-60.0, y], [60.0, y]])).unwrap();
    }
    world.add_force(Navigate::own_goal()).unwrap();
    world.add_force(AvoidBodies::new()).unwrap();
    // Alone, each would take 25 seconds.
    finish(&mut world, 80.0);
}

#[test]
fn agents_that_need_many_radii_to_stop_in_cross_a_ring_without_touching() {
    for seed in 0..3 {
        let (mut world, mut random) = (World2::new(), Random::new(seed));
        for index in 0..100_u8 {
            let place = Vector::new([random.between(24.0, 24.3), 0.0])
                .rotate(TAU * f32::from(index) / 100.0);
            world
                .add_body(Body::at(place).radius(0.3).max_speed(5.0).max_force(5.0).goal(-place))
                .unwrap();
        }
        world.add_force(Arrive::own_goal()).unwrap();
        world.add_force(AvoidBodies::new()).unwrap();
        finish(&mut world, 50.0);
    }
}

#[test]
fn two_crowds_take_turns_in_a_passage_that_is_one_body_wide() {
    let mut world = World2::new();
    for side in [-1.0, 1.0] {
        let [near, far] = [0.5 * side, 40.0 * side];
        world
            .add_wall(Wall::boxed([-1.0, f32::min(near, far)], [1.0, f32::max(near, far)]))
            .unwrap();
        for index in 0..10_u8 {
            let place = Vector::new([side * f32::from(4 + index / 5), f32::from(index % 5) - 2.0]);
            world.add_body(walker(place, 0.3).goal(place * -1.5)).unwrap();
        }
    }
    world.add_force(Navigate::own_goal()).unwrap();
    world.add_force(AvoidBodies::new()).unwrap();
    finish(&mut world, 40.0);
}

#[test]
fn giants_cross_a_large_crowd_in_2d_and_3d() {
    fn check<const D: usize>() {
        let (mut world, mut random) = (World::<D>::new(), Random::new(1));
        for index in 0..3_u8 {
            let place = Vector::new([22.0, 0.0]).rotate(TAU * f32::from(index) / 3.0).resize::<D>();
            world.add_body(walker(place, 3.0).goal(-place)).unwrap();
        }
        while world.body_count() < 300 {
            let place = random.in_ball::<D>() * if D == 2 { 16.0 } else { 7.0 };
            if world.bodies_within(place, 0.6).count() == 0 {
                world.add_body(walker(place, 0.25).goal(place)).unwrap();
            }
        }
        world.add_force(Arrive::own_goal()).unwrap();
        world.add_force(AvoidBodies::new()).unwrap();
        finish(&mut world, 70.0);
    }
    check::<2>();
    check::<3>();
}

#[test]
fn a_body_passes_one_that_stands_near_a_wall() {
    let mut world = World2::new();
    world.add_body(walker([-6.0, 0.4], 0.3).goal([6.0, 0.4])).unwrap();
    world.add_body(Body::at([0.0, 0.8]).radius(0.3).fixed()).unwrap();
    world.add_wall(Wall::polyline([[-50.0, 0.0], [50.0, 0.0]])).unwrap();
    world.add_force(Arrive::own_goal()).unwrap();
    world.add_force(AvoidWalls::new()).unwrap();
    world.add_force(AvoidBodies::new()).unwrap();
    finish(&mut world, 6.0);
}

#[test]
fn a_waypoint_that_is_too_near_a_wall_does_not_derail_a_path() {
    for radius in [0.3, 0.6] {
        let mut world = World2::new();
        let me = world.add_body(walker([-10.0, 0.0], radius)).unwrap();
        world.add_wall(Wall::polyline([[-12.0, -1.0], [1.0, -1.0], [1.0, 12.0]])).unwrap();
        world.add_wall(Wall::polyline([[-12.0, 1.0], [-1.0, 1.0], [-1.0, 12.0]])).unwrap();
        world.add_force(FollowPath::new([[-10.0, 0.0], [0.8, -0.8], [0.0, 10.0]])).unwrap();
        world.add_force(AvoidWalls::new()).unwrap();
        run(&mut world, 720);
        assert_close(position(&world, me), [0.0, 10.0], 0.01);
    }
}

#[test]
fn each_of_many_forces_has_its_bodies_avoid_only_whom_it_names() {
    let mut world = World2::new();
    let mut pairs = Vec::new();
    for lane in 0..40_u8 {
        let y = 4.0 * f32::from(lane);
        let me = world.add_body(walker([-3.0, y], 0.3).goal([3.0, y])).unwrap();
        let post = world.add_body(Body::at([0.0, y]).radius(0.3).fixed()).unwrap();
        world
            .add_force(AvoidBodies::new().of(if lane % 3 == 0 { post } else { me }).on(me))
            .unwrap();
        pairs.push((me, post, lane % 3 == 0));
    }
    world.add_force(Arrive::own_goal()).unwrap();
    let mut closest = [f32::INFINITY; 40];
    for _ in 0..240 {
        run(&mut world, 1);
        for (closest, &(me, post, _)) in closest.iter_mut().zip(&pairs) {
            *closest = closest.min((position(&world, me) - position(&world, post)).length());
        }
    }
    assert!(
        closest.iter().zip(&pairs).all(|(&closest, pair)| if pair.2 {
            closest > 0.6
        } else {
            closest < 0.05
        }),
        "{closest:?}"
    );
}
