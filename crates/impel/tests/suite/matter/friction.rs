use impel::{
    Body, Bounds, BoundsKind, Emitter, Event, Random, Region, Vector, Wall, World, World2, World3,
};

use super::{G, dead, fastest, mean, on_ground, point, with_gravity};
use crate::support::{assert_near, position, run, velocity};

#[test]
fn three_logs_stand_only_above_two_less_the_root_of_three() {
    for (friction, stands) in [(0.29, true), (0.25, false)] {
        let mut world = on_ground::<2>(1.0);
        let log = dead().radius(0.5).friction(friction);
        let places = [[-0.5, 0.5], [0.5, 0.5], [0.0, 0.5 + 0.75_f32.sqrt()]];
        let ids = places.map(|place| world.add_body(log.clone().position(place)).unwrap());
        run(&mut world, 600);
        assert_eq!(position(&world, ids[2]).y() > 1.3, stands, "at {friction}");
    }
}

fn check_momenta<const D: usize>() {
    let (mut world, mut random) = (World::<D>::new(), Random::new(1));
    for index in 0..27 {
        let place = Vector::<D>::from_fn(|axis| (index / [1, 6][axis % 2] % 6) as f32 * 1.3)
            + random.in_ball() * 0.1;
        let body =
            Body::at(place).velocity(random.in_ball() * 2.0 - place).mass(random.between(1.0, 5.0));
        world
            .add_body(body.radius(0.5).collide(true).friction(0.5).rolling(0.1).restitution(0.7))
            .unwrap();
    }
    let before = world.totals().unwrap();
    run(&mut world, 240);
    let after = world.totals().unwrap();
    (0..D).for_each(|axis| assert_near(after.momentum[axis], before.momentum[axis], 1e-3));
    (0..3).for_each(|axis| {
        assert_near(after.angular_momentum[axis], before.angular_momentum[axis], 0.05)
    });
    assert!(after.kinetic < before.kinetic);
    assert!(world.bodies().any(|body| body.angular_velocity().length() > 0.5));
}

#[test]
fn blows_spin_balls_and_keep_both_momenta() {
    check_momenta::<2>();
    check_momenta::<3>();
}

/// A sliding body ends up rolling at `1 / (1 + I / m r²)` of its speed.
#[test]
fn a_disc_rolls_at_two_thirds_and_a_ball_at_five_sevenths() {
    fn rolled<const D: usize>() -> f32 {
        let mut world = on_ground::<D>(0.5);
        let ball =
            dead().position(point(0.0, 0.5)).velocity(point(21.0, 0.0)).radius(0.5).friction(0.5);
        let ball = world.add_body(ball).unwrap();
        run(&mut world, 180);
        velocity(&world, ball).x()
    }
    assert_near(rolled::<2>(), 14.0, 1e-3);
    assert_near(rolled::<3>(), 15.0, 1e-3);
}

/// The torque `rolling r m g` slows a rolling ball by `rolling g / (1 + 2 / 5)`.
#[test]
fn rolling_resistance_stops_a_ball_where_it_should() {
    let mut world: World3 = on_ground(1.0);
    let ball =
        Body::at([0.0, 0.5, 0.0]).velocity([2.0, 0.0, 0.0]).angular_velocity([0.0, 0.0, -4.0]);
    let ball = world.add_body(ball.radius(0.5).rolling(0.07)).unwrap();
    run(&mut world, 300);
    assert_near(position(&world, ball).x(), 2.0 * 2.0 / (2.0 * 0.07 * G / 1.4), 0.03);
    assert_eq!(fastest(&world), 0.0);
}

#[test]
fn a_perfect_bounce_keeps_its_height_and_a_cradle_hands_on_its_speed() {
    let ball = Body::new().radius(0.5).collide(true).friction(0.3);
    let mut world: World2 = with_gravity();
    world.add_wall(Wall::polyline([[-9.0, 0.0], [9.0, 0.0]])).unwrap();
    let id = world.add_body(ball.clone().position([0.0, 5.0])).unwrap();
    run(&mut world, 1200);
    let heights = (0..120).map(|_| world.step().map(|()| position(&world, id).y()).unwrap());
    assert_near(heights.fold(0.0, f32::max), 5.0, 5e-3);

    let mut world = World2::new();
    world.add_body(ball.clone().position([-2.0, 0.0]).velocity([5.0, 0.0])).unwrap();
    (0..4).for_each(|place| _ = world.add_body(ball.clone().position([place as f32, 0.0])));
    world.advance(0.24).unwrap();
    assert!(
        world
            .events()
            .iter()
            .all(|event| matches!(event, Event::Hit(hit) if (hit.speed - 5.0).abs() < 1e-3))
    );
    assert_eq!(world.events().len(), 4);
    for (body, speed) in world.bodies().zip([0.0, 0.0, 0.0, 0.0, 5.0]) {
        assert_near(body.velocity().x(), speed, 1e-3);
    }
}

/// Real sand stands at 30° to 40°. In a triangle, the slope is the mean height over the mean distance from the middle.
#[test]
fn sand_heaps_and_stops_at_any_scale() {
    for scale in [1.0, 100.0] {
        let mut world = World2::new();
        world.add_force(impel::forces::Gravity::new([0.0, -G * scale])).unwrap();
        world.add_wall(Wall::plane([0.0, 0.0], [0.0, 1.0]).friction(1.0)).unwrap();
        let grain = dead()
            .position([0.0, 2.5 * scale])
            .velocity([0.0, -3.0 * scale])
            .friction(0.5)
            .rolling(0.3);
        let grain =
            impel::BodyTemplate::from(grain).between("radius", 0.08 * scale, 0.1 * scale).unwrap();
        world.add_emitter(Emitter::new(0.08, grain).speed(0.1 * scale).count(200)).unwrap();
        run(&mut world, 25 * 60);
        let places = || world.bodies().map(|body| body.position());
        let middle = mean(places().map(Vector::x));
        let slope =
            mean(places().map(Vector::y)) / mean(places().map(|place| (place.x() - middle).abs()));
        assert_near(libm::atanf(slope).to_degrees(), 35.0, 10.0);
        assert_eq!(fastest(&world), 0.0);
    }
}

/// Grains a second through a slot, from a silo that holds some rows of grains of diameter 0.2.
fn outflow(slot: f32, rows: usize) -> f32 {
    let mut world: World2 = with_gravity();
    for side in [-1.0, 1.0] {
        let wall =
            Wall::polyline([[4.5 * side, 40.0], [4.5 * side, 0.0], [0.5 * slot * side, 0.0]]);
        world.add_wall(wall.friction(0.5)).unwrap();
    }
    world
        .set_bounds(Bounds::new(BoundsKind::Remove, Region::boxed([-9.0, -1.0], [9.0, 50.0])))
        .unwrap();
    let mut random = Random::new(2);
    for place in 0..40 * rows {
        let grain =
            dead().position([(place % 40) as f32 * 0.22 - 4.29, (place / 40) as f32 * 0.22 + 0.15]);
        let grain = grain.velocity(random.in_ball() * 0.5).radius(random.between(0.09, 0.11));
        world.add_body(grain.friction(0.5)).unwrap();
    }
    run(&mut world, 120);
    let before = world.body_count();
    run(&mut world, 180);
    (before - world.body_count()) as f32 / 3.0
}

/// In 2D, Beverloo's law is `C ρ √g (D - k d)^1.5`. For round grains, measurements give `k` from 1 to 3, and
/// `C` near 1.5.
#[test]
fn an_hourglass_follows_beverloo_whatever_the_height_of_its_sand() {
    // A narrower slot may clog, and a wider one would empty the silo.
    let [narrow, middle, wide] =
        [1.6, 2.4, 3.2].map(|slot| libm::powf(outflow(slot, 90), 2.0 / 3.0));
    assert_near(middle / (0.5 * (narrow + wide)), 1.0, 0.06);
    let slope = (wide - narrow) / 1.6;
    assert_near((1.6 - narrow / slope) / 0.2, 2.0, 1.0);
    let grains_for_each_area = 0.78 / (std::f32::consts::PI * 0.01);
    assert_near(libm::powf(slope, 1.5) / (grains_for_each_area * G.sqrt()), 1.4, 0.4);

    // A liquid would run faster by the root of 2.
    assert_near(libm::powf(narrow, 1.5) / outflow(1.6, 45), 1.0, 0.12);
}
