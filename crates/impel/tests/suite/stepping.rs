//! One step is the documented formula, and a bad one is refused whole.

use impel::forces::{Constant, Field, Gravity, from_fn};
use impel::{Body, Cap, ErrorKind, Force, Integrator, Role, Settings, Spring, Vector, World2};
use proptest::prelude::*;

use crate::support::*;

#[test]
fn euler_is_semi_implicit() {
    let mut world = world_with(Integrator::Euler);
    let ball = world.add_body(Body::new().mass(3.0)).unwrap();
    world.add_force(Gravity::new([0.0, 0.0, -10.0])).unwrap();
    run(&mut world, 60);
    // The sum of g h² k, for k from 1 to 60.
    assert_close(position(&world, ball), [0.0, 0.0, -10.0 * 1830.0 / 3600.0], 1e-4);
}

#[test]
fn rk4_is_exact_for_a_parabola() {
    let mut world = world_with(Integrator::Rk4);
    let ball = world.add_body(Body::new().velocity([2.0, 5.0])).unwrap();
    world.add_force(Gravity::new([0.0, -10.0])).unwrap();
    run(&mut world, 60);
    assert_close(position(&world, ball), [2.0, 0.0], 1e-4);
}

#[test]
fn rk4_is_fourth_order_in_a_changing_field() {
    // x'' = cos t - x from rest gives x = t sin t / 2.
    let error = |rate: f64| {
        let settings = Settings::new().rate(rate).integrator(Integrator::Rk4);
        let mut world = World2::with_settings(settings).unwrap();
        let ball = world.add_body(Body::new()).unwrap();
        world.add_force(Field::new().x("cos(t) - x")).unwrap();
        run(&mut world, (rate * 6.0) as usize);
        let (sin, cos) = libm::sincosf(6.0);
        let (x, v) = (position(&world, ball).x(), velocity(&world, ball).x());
        libm::hypotf(x - 3.0 * sin, v - (0.5 * sin + 3.0 * cos))
    };
    let ratio = error(2.0) / error(4.0);
    assert!((12.0..20.0).contains(&ratio), "halving the step cut the error by {ratio}");
}

#[test]
fn damping_is_exponential_at_any_rate() {
    for (integrator, rate) in INTEGRATORS.into_iter().zip([7.0, 30.0, 60.0, 500.0]) {
        let settings = Settings::new().rate(rate).integrator(integrator);
        let mut world = World2::with_settings(settings).unwrap();
        let ball = world.add_body(Body::new().velocity([1.0, 0.0]).damping(2.0)).unwrap();
        run(&mut world, rate as usize);
        assert_near(velocity(&world, ball).x(), libm::exp(-2.0), 1e-5);
    }
}

#[test]
fn a_push_lasts_one_step_and_an_impulse_none() {
    for integrator in INTEGRATORS {
        let mut world = world_with(integrator);
        let ball = world.add_body(Body::new().mass(2.0)).unwrap();
        world.apply_impulse(ball, [0.0, 4.0]).unwrap();
        assert_close(velocity(&world, ball), [0.0, 2.0], 0.0);
        world.apply_force(ball, [120.0, 0.0]).unwrap();
        run(&mut world, 10);
        assert_close(velocity(&world, ball), [1.0, 2.0], 1e-5);
    }
}

#[test]
fn a_push_before_each_step_is_the_same_at_any_frame_rate_and_nothing_in_a_pause() {
    for frames in [20, 60, 144] {
        let mut world = World2::new();
        let ball = world.add_body(Body::new()).unwrap();
        for is_paused in [false, true] {
            world.clock_mut().set_paused(is_paused);
            for _ in 0..frames {
                let push = |world: &mut World2| world.apply_force(ball, [1.0, 0.0]);
                world.advance_with(1.0 / f64::from(frames), push).unwrap();
            }
        }
        world.step().unwrap();
        assert_close(velocity(&world, ball), [1.0, 0.0], 1e-5);
    }
}

#[test]
fn a_push_that_no_step_could_take_is_refused_at_once() {
    let mut world = World2::new();
    let light = world.add_body(Body::new().radius(1.0)).unwrap();
    let heavy = world.add_body(Body::new().mass(1e30)).unwrap();
    assert!(world.apply_force(light, [1e30, 0.0]).is_err());
    assert!(world.apply_torque(light, 1e30).is_err());
    assert!(world.apply_force(heavy, [3e38, 0.0]).is_err());
    world.apply_force(heavy, [6e29, 0.0]).unwrap();
    world.step().unwrap();
    assert_close(velocity(&world, heavy), [0.01, 0.0], 1e-6);
}

#[test]
fn every_force_is_found_before_any_body_moves() {
    let mut world = World2::new();
    let ids = [-1.0, 1.0].map(|x| world.add_body(Body::at([x, 0.0])).unwrap());
    for (me, other) in [(ids[0], ids[1]), (ids[1], ids[0])] {
        let chase = from_fn(move |body, context| {
            context.body(&other.into()).unwrap().position() - body.position()
        });
        world.add_force(chase.on(me)).unwrap();
    }
    run(&mut world, 50);
    assert_eq!(position(&world, ids[0]).x(), -position(&world, ids[1]).x());
}

#[test]
fn max_force_limits_steering_or_everything() {
    for (cap, total) in [(Cap::Steering, [3.0, -4.0]), (Cap::All, [2.4, -1.8])] {
        let mut world = World2::with_settings(Settings::new().cap(cap)).unwrap();
        let ball = world.add_body(Body::new().max_force(3.0)).unwrap();
        world.add_force(from_fn(|_, _| [16.0 / 3.0, 0.0]).with_role(Role::Steering)).unwrap();
        world.add_force(Constant::new([0.0, -4.0])).unwrap();
        assert_close(world.explain().unwrap().total(ball).unwrap(), total, 1e-5);
        run(&mut world, 1);
        assert_close(velocity(&world, ball) * 60.0, total, 1e-4);
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn caps_hold_under_any_force(
        integrator in prop::sample::select(&INTEGRATORS[..]),
        exponent in -3.0..30.0_f32,
        max_speed in 0.1..100.0_f32,
        max_force in 0.1..1000.0_f32,
    ) {
        let settings = Settings::new().integrator(integrator).cap(Cap::All);
        let mut world = World2::with_settings(settings).unwrap();
        let ball = world.add_body(Body::new().max_speed(max_speed).max_force(max_force)).unwrap();
        world.add_force(Constant::new(Vector::new([0.6, 0.8]) * libm::exp10f(exponent))).unwrap();
        for _ in 0..30 {
            let before = velocity(&world, ball);
            run(&mut world, 1);
            let after = velocity(&world, ball);
            prop_assert!(after.length() <= max_speed * 1.00001);
            prop_assert!((after - before).length() <= max_force / 60.0 * 1.001 + max_speed * 1e-6);
        }
    }
}

#[test]
fn a_step_that_is_not_finite_is_refused_and_explained() {
    for integrator in INTEGRATORS {
        let mut world = world_with::<2>(integrator);
        world.add_body(Body::at([1.0, 0.0]).velocity([1.0, 1.0])).unwrap();
        world.add_body(Body::new().name("probe")).unwrap();
        let pole = world.add_force(Field::new().x("1 / x").named("pole")).unwrap();
        let before = world.hash();
        let error = world.step().unwrap_err();
        assert_eq!((error.kind(), world.hash()), (ErrorKind::Diverged, before));
        for word in ["step 1", "probe", "pole"] {
            assert!(error.to_string().contains(word), "{error}");
        }
        world.remove_force(pole).unwrap();
        run(&mut world, 1);
    }
}

#[test]
fn euler_blows_up_when_told_to_and_blames_the_spring() {
    let mut world = world_with(Integrator::Euler);
    let hook = world.add_body(Body::new().fixed()).unwrap();
    let weight = world.add_body(Body::at([1.1, 0.0])).unwrap();
    world.add_spring(Spring::between(hook, weight).rest(1.0).stiffness(1e5)).unwrap();
    // (ω h)² < 4 needs h < 1/158 s.
    assert!(world.warnings()[0].to_string().contains("substeps = 3"));
    let error = (0..100).find_map(|_| world.step().err()).unwrap();
    assert!(error.to_string().contains("stiffness"), "{error}");
}

#[test]
fn substeps_far_from_the_origin_fall_as_near_it() {
    for integrator in INTEGRATORS {
        let fall = |height: f32| {
            let settings = Settings::new().integrator(integrator).substeps(32_u32);
            let mut world = World2::with_settings(settings).unwrap();
            let ids = [0.0, 1.0].map(|x| world.add_body(Body::at([x, height])).unwrap());
            world.add_spring(Spring::between(ids[0], ids[1]).stiffness(100.0)).unwrap();
            world.add_force(Gravity::new([0.0, -1.0])).unwrap();
            run(&mut world, 60);
            position(&world, ids[0]).y() - height
        };
        assert_near(fall(0.0), -0.5, 1e-3);
        assert_near(fall(10_000.0), -0.5, 2e-3);
    }
}

/// The force would give 50 in a step, so from the first step on the body moves at its limit of 5.
#[test]
fn a_strong_force_holds_a_body_at_its_top_speed_beside_a_spring_or_on_one() {
    for is_linked in [false, true] {
        let mut world = World2::new();
        let near = world.add_body(Body::new().radius(0.5).collide(true)).unwrap();
        let far = world.add_body(Body::at([0.0, 3.0])).unwrap();
        world.add_spring(Spring::between(near, far).stiffness(9.0)).unwrap();
        let pushed = Body::at([1.05, 0.0]).radius(0.5).collide(true).max_speed(5.0);
        let pushed = world.add_body(pushed).unwrap();
        if is_linked {
            world.add_spring(Spring::between(near, pushed).stiffness(1e-3)).unwrap();
        }
        let push = Constant::new([3000.0, 0.0]);
        let push = world.add_force(push.on(pushed)).unwrap();
        for step in 0..4 {
            if step == 2 {
                world.remove_force(push).unwrap();
            }
            world.step().unwrap();
            let velocity = world.body(pushed).unwrap().velocity();
            assert!((velocity.x() - 5.0).abs() < 1e-3, "{is_linked}, step {step}: {velocity:?}");
        }
    }
}
