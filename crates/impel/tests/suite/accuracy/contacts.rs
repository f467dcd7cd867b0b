//! Contacts at the edges of what they meet: uneven masses, fast walls, seams and ties.

use std::f32::consts::TAU;

use impel::forces::Gravity;
use impel::{Body, Bounds, BoundsKind, Random, Region, Vector, Wall, World2, World3};

use super::{assert_within, range};
use crate::support::*;

fn disc(at: [f32; 2]) -> Body<2> {
    Body::at(at).radius(0.5).collide(true)
}

fn under_gravity(walls: impl IntoIterator<Item = Wall<2>>) -> World2 {
    let mut world = World2::new();
    world.add_force(Gravity::new([0.0, -10.0])).unwrap();
    walls.into_iter().for_each(|wall| _ = world.add_wall(wall).unwrap());
    world
}

#[test]
fn a_heavy_ball_comes_to_rest_on_a_light_one() {
    for (mass, restitution) in [(100.0, 0.0), (100.0, 0.5), (1e4, 0.0), (1e4, 0.5)] {
        let mut world =
            under_gravity([Wall::plane([0.0, 0.0], [0.0, 1.0]).restitution(restitution)]);
        world.add_body(disc([0.0, 0.5]).restitution(restitution)).unwrap();
        let heavy = world.add_body(disc([0.0, 3.5]).mass(mass).restitution(restitution)).unwrap();
        let height = |world: &World2| position(world, heavy).y().into();
        let (lowest, highest) = range(&mut world, 300, height);
        assert!(lowest > 1.4 && highest <= 3.5, "{mass}: from {lowest} to {highest}");
        assert_within(range(&mut world, 300, height), 1.5, 0.02);
    }
}

#[test]
fn balls_stay_apart_in_a_fast_drum() {
    let corners =
        (0..6_u8).map(|corner| Vector::new([5.0, 0.0]).rotate(TAU * f32::from(corner) / 6.0));
    let drum = Wall::polyline(corners).closed(true).spin(12.0).friction(0.3).restitution(0.5);
    let mut world = under_gravity([drum]);
    for place in 0..25_u8 {
        let at = [place % 5, place / 5].map(|index| 1.1 * f32::from(index) - 2.2);
        world.add_body(disc(at).restitution(0.5)).unwrap();
    }
    run(&mut world, 300);
    let closest = |world: &World2| {
        let places: Vec<_> = world.bodies().map(|body| body.position()).collect();
        let pairs = (0..places.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        pairs
            .map(|(a, b)| f64::from((places[a] - places[b]).length()))
            .fold(f64::INFINITY, f64::min)
    };
    let (closest, _) = range(&mut world, 120, closest);
    assert!(closest > 0.9, "{closest}");
}

/// It needs a grip of `spin² radius`, which is 0.45 g.
#[test]
fn a_body_with_grip_stays_on_a_turntable() {
    let mut world = World3::new();
    world.add_force(Gravity::new([0.0, -10.0, 0.0])).unwrap();
    let table = Wall::boxed([-5.0, -1.0, -5.0], [5.0, 0.0, 5.0]).axis([0.0, 1.0, 0.0]);
    world.add_wall(table.spin(1.5).friction(0.6)).unwrap();
    let body = Body::at([2.0, 0.1, 0.0]).velocity([0.0, 0.0, -3.0]).radius(0.1);
    let body = world.add_body(body).unwrap();
    let radius =
        |world: &World3| libm::hypotf(position(world, body)[0], position(world, body)[2]).into();
    assert_within(range(&mut world, 3600, radius), 2.0, 0.04);
}

#[test]
fn a_point_slides_over_seams() {
    let places = || (0..40_u8).map(f32::from);
    let tiles: Vec<_> = places().map(|x| Wall::boxed([x, -1.0], [x + 1.0, 0.0])).collect();
    for floor in [tiles, vec![Wall::polyline(places().map(|x| [x, 0.0]))]] {
        let mut world = under_gravity(floor);
        let point = Body::at([0.5, 0.1]).velocity([7.0, 0.0]).restitution(0.0);
        let point = world.add_body(point).unwrap();
        run(&mut world, 300);
        assert_close(position(&world, point), [35.5, 0.0], 0.01);
    }
}

/// Each ball is struck 30° off the line. Momentum and energy leave the cue with a fifth of its speed.
#[test]
fn simultaneous_impacts_are_symmetric_in_any_order() {
    let mut balls = [
        (disc([-5.0, 0.0]).velocity([10.0, 0.0]), [-2.0, 0.0]),
        (disc([0.0, 0.5]), [6.0, 12.0_f32.sqrt()]),
        (disc([0.0, -0.5]), [6.0, -(12.0_f32.sqrt())]),
    ];
    for _ in 0..balls.len() {
        balls.rotate_left(1);
        let mut world = World2::new();
        let ids = balls.clone().map(|(ball, _)| world.add_body(ball).unwrap());
        run(&mut world, 60);
        for (id, (_, expected)) in ids.into_iter().zip(&balls) {
            assert_close(velocity(&world, id), *expected, 1e-3);
        }
    }
}

#[test]
fn a_ball_that_falls_into_the_middle_of_a_groove_comes_straight_back() {
    let mut world = World2::new();
    world.add_wall(Wall::polyline([[-4.0, 2.0], [0.0, 0.0], [4.0, 2.0]])).unwrap();
    let ball = world.add_body(Body::at([0.0, 3.0]).radius(0.5).velocity([0.0, -5.0])).unwrap();
    run(&mut world, 60);
    assert_close(velocity(&world, ball), [0.0, 5.0], 1e-3);
}

/// The line is 0.1 past the seam, so the ball turns at 9.6, after 0.8 of its 2 seconds.
#[test]
fn a_wall_is_felt_across_a_seam() {
    let mut world = World2::new();
    world.set_bounds(Bounds::new(BoundsKind::Wrap, Region::boxed([0.0; 2], [10.0; 2]))).unwrap();
    world.add_wall(Wall::polyline([[0.1, 2.0], [0.1, 8.0]])).unwrap();
    let ball = world.add_body(disc([8.0, 5.0]).velocity([2.0, 0.0])).unwrap();
    run(&mut world, 120);
    assert_close(position(&world, ball), [7.2, 5.0], 1e-3);
}

#[test]
fn touching_tiles_put_a_body_out_as_one_solid_would() {
    let mut world = World2::new();
    for tile in 0..25_u8 {
        let low = Vector::new([tile % 5, tile / 5].map(f32::from));
        world.add_wall(Wall::boxed(low, low + Vector::new([1.0, 1.0]))).unwrap();
    }
    let body = world.add_body(Body::at([1.6, 2.4]).radius(0.2)).unwrap();
    run(&mut world, 60);
    assert_close(position(&world, body), [-0.2, 2.4], 0.01);
}

#[test]
fn a_heavy_ball_settles_on_a_light_pile_between_rough_walls() {
    let mut world = under_gravity([]);
    let pit = Bounds::new(BoundsKind::Bounce, Region::boxed([-1.6, 0.0], [1.6, 30.0]));
    world.set_bounds(pit.friction(0.4).restitution(0.3)).unwrap();
    let mut random = Random::new(2);
    for place in 0..15_u8 {
        let at = [1.01 * f32::from(place % 3) - 1.0, 1.01 * f32::from(place / 3) + 2.0];
        let ball = disc(at).radius(random.between(0.4, 0.5)).restitution(0.3);
        world.add_body(ball.inertia(0.0)).unwrap();
    }
    world.add_body(disc([0.1, 9.0]).radius(1.0).mass(1000.0).restitution(0.2)).unwrap();
    run(&mut world, 900);
    assert_within(range(&mut world, 120, |world| world.totals().unwrap().kinetic), 0.0, 1e-3);
}
