//! Springs against Hooke's law and the damped oscillator.

use std::f32::consts::TAU;

use impel::forces::Gravity;
use impel::{Acts, Body, BodyId, DampingMode, Drive, Event, Integrator, Random, Spring, SpringEnd};
use impel::{TwoPointSpring, Vector, World2, World3};

use crate::support::*;

mod tension;

/// A body of mass 2 at `x`, tied to a hook at the origin.
fn tethered(integrator: Integrator, x: f32, spring: Spring) -> (World2, BodyId) {
    let mut world = world_with(integrator);
    let hook = world.add_body(Body::new().fixed()).unwrap();
    let weight = world.add_body(Body::at([x, 0.0]).mass(2.0)).unwrap();
    world.add_spring(spring.a(hook).b(weight)).unwrap();
    (world, weight)
}

#[test]
fn a_weight_hangs_at_hookes_stretch() {
    for integrator in INTEGRATORS {
        let spring = Spring::new().rest(10.0).stiffness(16.0).damping(6.0);
        let (mut world, weight) = tethered(integrator, 10.0, spring);
        world.add_force(Gravity::new([8.0, 0.0])).unwrap();
        run(&mut world, 900);
        assert_close(position(&world, weight), [11.0, 0.0], 3e-3);
    }
}

#[test]
fn frequency_and_ratio_give_the_closed_form() {
    let spring = Spring::new().rest(5.0).frequency(1.0).damping_ratio(0.1);
    let (mut world, weight) = tethered(Integrator::Rk4, 6.0, spring);
    let (decay, ringing) = (0.1 * TAU, TAU * 0.99_f32.sqrt());
    for step in 1..=180 {
        run(&mut world, 1);
        let t = step as f32 / 60.0;
        let wave = libm::cosf(ringing * t) + decay / ringing * libm::sinf(ringing * t);
        assert_near(position(&world, weight).x(), 5.0 + libm::expf(-decay * t) * wave, 1e-4);
    }
}

#[test]
fn only_full_damping_slows_a_swing() {
    for integrator in INTEGRATORS {
        let speed = |mode| {
            let spring = Spring::new().stiffness(400.0).damping(2.0).damping_mode(mode);
            let (mut world, weight) = tethered(integrator, 10.0, spring);
            world.set_velocity(weight, [0.0, 1.0]).unwrap();
            run(&mut world, 60);
            velocity(&world, weight).length()
        };
        assert_near(speed(DampingMode::Axial), 1.0, 0.01);
        assert_near(speed(DampingMode::Full), libm::exp(-1.0), 0.01);
    }
}

#[test]
fn a_rope_only_pulls_and_a_strut_only_pushes() {
    for integrator in INTEGRATORS {
        for (acts, x, sign) in [
            (Acts::Pull, 1.0, 0),
            (Acts::Pull, 3.0, -1),
            (Acts::Push, 1.0, 1),
            (Acts::Push, 3.0, 0),
        ] {
            let spring = Spring::new().rest(2.0).stiffness(10.0).damping(1.0).acts(acts);
            let (mut world, weight) = tethered(integrator, x, spring);
            run(&mut world, 5);
            let speed = velocity(&world, weight).x();
            assert_eq!(i32::from(speed > 0.0) - i32::from(speed < 0.0), sign);
        }
    }
}

#[test]
fn a_spring_tears_once_and_only_past_its_limit() {
    for integrator in INTEGRATORS {
        for (load, tears) in [(9.0, 0), (11.0, 1)] {
            let spring = Spring::new().stiffness(200.0).damping_ratio(2.0).break_force(10.0);
            let (mut world, _) = tethered(integrator, 1.0, spring);
            world.add_force(Gravity::new([load / 2.0, 0.0])).unwrap();
            let mut breaks = 0;
            for _ in 0..120 {
                run(&mut world, 1);
                breaks += world.events().iter().filter(|e| matches!(e, Event::Break(_))).count();
            }
            assert_eq!((breaks, world.spring_count()), (tears, 1 - tears), "{integrator:?}");
        }
    }
}

#[test]
fn a_thread_cannot_stop_a_bullet() {
    let spring = Spring::new().rigid(true).break_force(1.0);
    let (mut world, bullet) = tethered(Integrator::Auto, 1.0, spring);
    world.set_velocity(bullet, [500.0, 0.0]).unwrap();
    run(&mut world, 2);
    assert_close(velocity(&world, bullet), [500.0, 0.0], 0.1);
}

#[test]
fn a_muscle_follows_its_drive() {
    let spring = Spring::new().rest(2.0).rigid(true).drive(Drive::new(0.25, 1.0));
    let (mut world, weight) = tethered(Integrator::Auto, 2.0, spring);
    for length in [2.5, 2.0, 1.5, 2.0] {
        run(&mut world, 15);
        assert_near(position(&world, weight).x(), length, 1e-3);
    }
}

#[test]
fn auto_decides_again_when_a_mass_changes() {
    let (mut world, weight) =
        tethered(Integrator::Auto, 1.1, Spring::new().rest(1.0).stiffness(1e3));
    for mass in [2.0, 1e-2, 1e-6] {
        world
            .edit_body(weight, |body| body.mass(mass).position([1.1, 0.0]).velocity([0.0; 2]))
            .unwrap();
        run(&mut world, 200);
        assert_near(position(&world, weight).x(), 1.0, 0.15);
    }
}

#[test]
fn the_vector_kernel_agrees_with_a_plain_loop() {
    let (mut world, mut random) = (World3::new(), Random::new(3));
    world.edit_settings(|settings| settings.integrator(Integrator::Euler)).unwrap();
    let state: Vec<[Vector<3>; 2]> =
        (0..203).map(|_| [random.in_ball() * 10.0, random.in_ball()]).collect();
    let ids: Vec<_> =
        state.iter().map(|&[x, v]| world.add_body(Body::at(x).velocity(v)).unwrap()).collect();
    // Runs of consecutive bodies, as in a cloth, and scattered pairs.
    let runs = [1, 7].into_iter().flat_map(|gap| (0..203 - gap).map(move |a| (a, a + gap)));
    let scattered = (0..203).map(|a| (a, (a * 89 + 5) % 203)).filter(|(a, b)| a != b);
    let mut expected = vec![Vector::ZERO; 203];
    for (a, b) in runs.chain(scattered) {
        let [rest, stiffness, damping] = [0; 3].map(|_| random.between(0.0, 5.0));
        let spring = Spring::between(ids[a], ids[b]).rest(rest);
        world.add_spring(spring.stiffness(stiffness).damping(damping)).unwrap();
        let (u, d) = (state[b][0] - state[a][0]).direction_and_length();
        let force = u * (stiffness * (d - rest) + damping * (state[b][1] - state[a][1]).dot(u));
        expected[a] += force;
        expected[b] -= force;
    }
    run(&mut world, 1);
    for (n, &id) in ids.iter().enumerate() {
        assert_close(velocity(&world, id), (state[n][1] + expected[n] / 60.0).into(), 1e-4);
    }
}

#[test]
fn the_two_point_spring_rings_at_the_reduced_mass_and_resets() {
    let mut spring = TwoPointSpring::new([0.0, 0.0], [3.0, 0.0], 2.0, 8.0, 0.0).unwrap();
    assert_close(spring.force(), [-8.0, 0.0], 0.0);
    spring.set_dt(0.01).unwrap();
    (0..100).for_each(|_| spring.update().unwrap());
    // ω² = 2k, about a centre that stays at 1.5.
    assert_close(spring.position(SpringEnd::B), [2.5 + 0.5 * libm::cosf(4.0), 0.0], 1e-4);
    assert_near(spring.time(), 1.0, 1e-9);
    spring.reset();
    assert_eq!(spring.position(SpringEnd::B), spring.initial_position(SpringEnd::B));
    assert_eq!((spring.velocity(SpringEnd::A), spring.time()), (Vector::ZERO, 0.0));
}

#[test]
fn the_two_point_spring_holds_a_fixed_end_and_refuses_to_blow_up() {
    let mut spring = TwoPointSpring::new([1.0; 3], [1.0; 3], 0.0, 9.0, 6.0).unwrap();
    spring.set_fixed(SpringEnd::A, true);
    spring.update().unwrap();
    spring.set_position(SpringEnd::B, [1.0, 1.0, 2.0]).unwrap();
    (0..60).for_each(|_| spring.update().unwrap());
    // Critical damping: (1 + ωt) exp(-ωt), with ω = 3.
    assert_close(spring.position(SpringEnd::B), [1.0, 1.0, 1.0 + 4.0 * libm::expf(-3.0)], 1e-4);
    assert_close(spring.position(SpringEnd::A), [1.0; 3], 0.0);
    spring.set_stiffness(1e9).unwrap();
    assert!((0..100).any(|_| spring.update().is_err()));
    assert!(spring.position(SpringEnd::B).is_finite() && spring.set_damping(-1.0).is_err());
}
