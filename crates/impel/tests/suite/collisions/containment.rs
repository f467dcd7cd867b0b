//! No ball leaves a closed polygon, however sharp, fast or spinning.

use std::f32::consts::TAU;

use impel::{Body, Integrator, Random, Vector, Wall, World2};
use proptest::prelude::*;

use super::{ball, falling, hits};
use crate::support::*;

/// The even-odd rule.
fn is_inside(outline: &[Vector<2>], point: Vector<2>) -> bool {
    let wide = |point: Vector<2>| point.to_array().map(f64::from);
    let [x, y] = wide(point);
    let crosses = |ends: &&[Vector<2>]| {
        let ([ax, ay], [bx, by]) = (wide(ends[0]), wide(ends[1]));
        (ay > y) != (by > y) && x < ax + (y - ay) / (by - ay) * (bx - ax)
    };
    outline.windows(2).filter(crosses).count() % 2 == 1
}

/// Spikes and notches around a middle that is clear to a radius of 0.4.
fn star(random: &mut Random, center: Vector<2>) -> Wall<2> {
    let count = random.between(6.0, 40.0) as usize;
    let corner = |index: usize| {
        let angle = TAU * (index as f32 + random.between(0.0, 0.98)) / count as f32;
        center
            + Vector::new([if random.unit() < 0.5 { 1.0 } else { random.between(1.0, 12.0) }, 0.0])
                .rotate(angle)
    };
    Wall::polyline((0..count).map(corner)).closed(true).pivot(center)
}

fn pick<T: Copy>(random: &mut Random, choices: &[T]) -> T {
    choices[random.bits() as usize % choices.len()]
}

fn check_star(seed: u64, spins: &[f32], drifts: &[f32]) -> Result<(), TestCaseError> {
    let random = &mut Random::new(seed);
    let integrator = pick(random, &INTEGRATORS);
    let mut world = if random.unit() < 0.7 { falling(integrator) } else { world_with(integrator) };
    let center = random.direction() * pick(random, &[0.0, 5.0, 2000.0]);
    let wall = star(random, center)
        .spin(pick(random, spins))
        .velocity(random.direction() * pick(random, drifts));
    let wall = wall.restitution(pick(random, &[0.0, 0.6, 1.0])).friction(pick(random, &[0.0, 0.5]));
    let wall = world.add_wall(wall).unwrap();
    let collide = random.unit() < 0.3;
    for _ in 0..12 {
        let speed = pick(random, &[0.0, 3.0, 80.0, 3e3, 1e6]);
        let body = Body::at(center + random.in_ball() * 0.3).velocity(random.direction() * speed);
        let body = body.radius(pick(random, &[0.0, 1e-3, 0.05, 0.3])).max_speed(1e7);
        world.add_body(body.collide(collide)).unwrap();
    }
    for step in 0..100 {
        world.step().unwrap();
        let outline: Vec<_> = world.wall(wall).unwrap().paths().flatten().collect();
        for body in world.bodies() {
            prop_assert!(is_inside(&outline, body.position()), "{body:?} left in step {step}");
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn no_ball_leaves_a_still_polygon(seed: u64) {
        check_star(seed, &[0.0], &[0.0])?;
    }

    #[test]
    fn no_ball_leaves_a_spinning_or_moving_polygon(seed: u64) {
        check_star(seed, &[0.0, 0.05, 1.0, -6.0, 40.0, -500.0], &[0.0, 0.0, 4.0, 300.0])?;
    }
}

#[test]
fn balls_and_points_come_to_rest_in_a_narrow_v() {
    for (integrator, radius) in INTEGRATORS.into_iter().zip([0.05, 0.0, 0.05, 0.2]) {
        let (mut world, mut random) = (falling(integrator), Random::new(3));
        world
            .add_wall(Wall::polyline([[-1.76, 10.0], [0.0, 0.0], [1.76, 10.0]]).restitution(0.7))
            .unwrap();
        for _ in 0..30 {
            world
                .add_body(Body::at(Vector::new([0.0, 5.0]) + random.in_ball() * 0.5).radius(radius))
                .unwrap();
        }
        run(&mut world, 1000);
        assert_eq!(hits(&mut world, 60), []);
        let seat = radius * Vector::new([1.76, 10.0]).length() / 1.76;
        for body in world.bodies() {
            assert_close(body.position(), [0.0, seat], 1e-4);
            assert_close(body.velocity(), [0.0, 0.0], 1e-3);
        }
    }
}

#[test]
fn a_ball_comes_to_rest_between_three_planes() {
    let mut world = falling::<3>(Integrator::Auto);
    for turn in 0..3 {
        let out = Vector::new([0.96, 0.0]).rotate(TAU * turn as f32 / 3.0);
        world.add_wall(Wall::plane([0.0; 3], [out.x(), 0.28, out.y()]).restitution(0.3)).unwrap();
    }
    let id = world.add_body(ball([0.3, 6.0, -0.2], [1.0, 0.0, 2.0], 0.28)).unwrap();
    run(&mut world, 400);
    assert_eq!(hits(&mut world, 60), []);
    assert_close(position(&world, id), [0.0, 1.0, 0.0], 1e-3);
    assert_close(velocity(&world, id), [0.0; 3], 1e-3);
}

#[test]
fn a_drawing_of_ten_thousand_segments_holds_its_balls_and_their_speed() {
    let rim = |step: usize| {
        let angle = TAU * step as f32 / 10_000.0;
        Vector::new([100.0 + 20.0 * libm::sinf(9.0 * angle), 0.0]).rotate(angle)
    };
    let (mut world, mut random) = (World2::new(), Random::new(5));
    let wall = world.add_wall(Wall::polyline((0..10_000).map(rim)).closed(true)).unwrap();
    for _ in 0..100 {
        world
            .add_body(
                Body::at(random.in_ball() * 50.0).velocity(random.direction() * 900.0).radius(1.0),
            )
            .unwrap();
    }
    assert!(hits(&mut world, 300).len() > 2000);
    let outline: Vec<_> = world.wall(wall).unwrap().paths().flatten().collect();
    for body in world.bodies() {
        assert!(is_inside(&outline, body.position()));
        assert_near(body.velocity().length(), 900.0, 0.1);
    }
}

/// The balls use up their stops on each other, and must still be carried by the wall.
#[test]
fn colliding_balls_stay_in_a_spinning_drum() {
    for (count, speed, friction) in [(5, 5.0, 0.5), (20, 50.0, 0.2)] {
        let (mut world, mut random) = (World2::new(), Random::new(0));
        let corner = |step: usize| Vector::new([10.0, 0.0]).rotate(TAU * step as f32 / 6.0);
        let drum = Wall::polyline((0..6).map(corner)).closed(true).spin(10.0).friction(friction);
        let wall = world.add_wall(drum).unwrap();
        for _ in 0..count {
            let body = Body::at(random.in_ball() * 5.0).velocity(random.direction() * speed);
            world.add_body(body.radius(0.3).restitution(0.5).collide(true)).unwrap();
        }
        for _ in 0..600 {
            run(&mut world, 1);
            let outline: Vec<_> = world.wall(wall).unwrap().paths().flatten().collect();
            assert!(world.bodies().all(|body| is_inside(&outline, body.position())));
        }
    }
}
