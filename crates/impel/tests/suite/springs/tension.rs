//! A spring's present force, against statics and the laws of circular motion.

use std::f32::consts::{SQRT_2, TAU};

use impel::forces::{Constant, Gravity};
use impel::{Acts, Body, BodyId, Drive, Event, Force, Integrator, Spring, SpringId, Vector};
use impel::{World, World2};

use super::tethered;
use crate::support::*;

const WITH_CONSTRAINTS: [Integrator; 2] = [Integrator::Auto, Integrator::Stiff];

fn rod() -> Spring {
    Spring::new().rigid(true)
}

fn hard_springs() -> [Spring; 4] {
    [rod(), rod().acts(Acts::Pull), Spring::new().stiffness(1e9), Spring::new().stiffness(1e13)]
}

fn tensions<const D: usize>(world: &World<D>) -> Vec<f32> {
    world.springs().map(|spring| spring.tension()).collect()
}

/// The sum of a body's springs, by their tensions.
fn pull_on(world: &World2, body: BodyId) -> Vector<2> {
    world.springs().fold(Vector::ZERO, |sum, spring| {
        let [a, b] = spring.ends();
        let sign = f32::from(spring.a().id() == body) - f32::from(spring.b().id() == body);
        sum + (b - a).direction() * (sign * spring.tension())
    })
}

#[test]
fn a_soft_spring_follows_hookes_law_at_once() {
    for integrator in INTEGRATORS {
        let spring = Spring::new().rest(2.0).stiffness(10.0).damping(3.0);
        for (acts, x, expected) in [
            (Acts::Both, 5.0, 33.0),
            (Acts::Both, 1.0, -7.0),
            (Acts::Pull, 1.0, 0.0),
            (Acts::Push, 1.0, -7.0),
            (Acts::Push, 5.0, 0.0),
        ] {
            let (mut world, weight) = tethered(integrator, x, spring.clone().acts(acts));
            world.set_velocity(weight, [1.0, 7.0]).unwrap();
            assert_eq!(tensions(&world), [expected]);
        }
    }
}

#[test]
fn a_soft_muscle_tied_off_centre_agrees_with_explain() {
    for integrator in INTEGRATORS {
        let muscle = Spring::new().stiffness(50.0).damping(2.0).drive(Drive::new(0.3, 1.0));
        let (mut world, weight) = tethered(integrator, 4.0, muscle.b_offset([0.0, 0.5]));
        world.edit_body(weight, |body| body.radius(1.0).spin(3.0)).unwrap();
        for _ in 0..10 {
            run(&mut world, 7);
            let explained = world.explain().unwrap().total(weight).unwrap();
            assert_close(pull_on(&world, weight), explained.into(), 1e-3);
        }
    }
}

#[test]
fn whatever_holds_a_weight_bears_it_at_any_count_of_substeps() {
    for integrator in WITH_CONSTRAINTS {
        let dashpot = Spring::new().stiffness(1.0).damping(1e9);
        for spring in hard_springs().into_iter().chain([dashpot]) {
            for substeps in [1, 50, 1000] {
                let (mut world, weight) = tethered(integrator, 30.0, spring.clone());
                world.edit_settings(|settings| settings.substeps(substeps)).unwrap();
                assert_eq!(tensions(&world), [0.0]);
                world.add_force(Gravity::new([9.81, 0.0])).unwrap();
                run(&mut world, 9);
                let before = velocity(&world, weight).x();
                run(&mut world, 1);
                // Where its stretch is less than a rounding error, the weight trembles a little.
                let gained = (velocity(&world, weight).x() - before) * 60.0;
                let (found, expected) = (tensions(&world)[0], 2.0 * (9.81 - gained));
                let is_right = (found - expected).abs() < 0.1 && gained.abs() < 1.0;
                assert!(is_right, "{found} for {expected} in {substeps} of {spring:?}");
            }
        }
    }
}

#[test]
fn a_rod_pushes_and_a_slack_rope_does_nothing() {
    for (acts, expected) in [(Acts::Both, -20.0), (Acts::Push, -20.0), (Acts::Pull, 0.0)] {
        let (mut world, _) = tethered(Integrator::Auto, 3.0, rod().acts(acts));
        world.add_force(Gravity::new([-10.0, 0.0])).unwrap();
        run(&mut world, 10);
        assert_near(tensions(&world)[0], expected, 0.02);
    }
}

#[test]
fn a_whirled_weight_needs_its_centripetal_force() {
    for integrator in WITH_CONSTRAINTS {
        for spring in hard_springs() {
            let (mut world, weight) = tethered(integrator, 3.0, spring);
            world.set_velocity(weight, [0.0, 12.0]).unwrap();
            run(&mut world, 100);
            assert_near(tensions(&world)[0], 2.0 * 12.0 * 12.0 / 3.0, 0.1);
        }
    }
}

#[test]
fn a_rigid_muscle_bears_what_it_accelerates() {
    let (mut world, _) = tethered(Integrator::Auto, 2.0, rod().drive(Drive::new(0.25, 1.0)));
    run(&mut world, 75);
    // At the end of its stroke: mass * amplitude * ω².
    assert_near(tensions(&world)[0], 2.0 * 0.5 * TAU * TAU, 0.3);
}

#[test]
fn each_link_of_a_chain_bears_what_hangs_below() {
    for spring in hard_springs() {
        let mut world = world_with::<3>(Integrator::Auto);
        let mut last = world.add_body(Body::new().fixed()).unwrap();
        for link in 1..=30 {
            let next = world.add_body(Body::at([0.0, -link as f32, 0.0])).unwrap();
            world.add_spring(spring.clone().a(last).b(next)).unwrap();
            last = next;
        }
        world.add_force(Gravity::new([0.0, -10.0, 0.0])).unwrap();
        run(&mut world, 30);
        for (link, tension) in tensions(&world).into_iter().enumerate() {
            assert_near(tension, 10.0 * (30 - link) as f32, 0.3);
        }
    }
}

/// A wall bracket with 100 on its tip: a level strut, and a tie at 45 degrees.
fn bracket(tie: Spring) -> (World2, BodyId) {
    let mut world = World2::new();
    let tip = world.add_body(Body::at([4.0, 0.0])).unwrap();
    for (height, spring) in [(0.0, rod()), (4.0, tie)] {
        let anchor = world.add_body(Body::at([0.0, height]).fixed()).unwrap();
        world.add_spring(spring.a(anchor).b(tip)).unwrap();
    }
    world.add_force(Constant::new([0.0, -100.0]).on(tip)).unwrap();
    (world, tip)
}

#[test]
fn a_truss_follows_statics_and_breaks_by_the_same_number() {
    let (mut world, _) = bracket(rod().break_force(102.0 * SQRT_2));
    run(&mut world, 30);
    assert_near(tensions(&world)[0], -100.0, 0.1);
    assert_near(tensions(&world)[1], 100.0 * SQRT_2, 0.1);

    world.edit_spring(SpringId::from_number(1), |tie| tie.break_force(98.0 * SQRT_2)).unwrap();
    assert_near(tensions(&world)[1], 100.0 * SQRT_2, 0.1);
    run(&mut world, 1);
    assert!(matches!(world.events(), [Event::Break(_)]));
}

#[test]
fn a_rod_that_is_made_soft_forgets_what_the_solver_found() {
    let (mut world, _) = bracket(rod());
    run(&mut world, 5);
    let strut = SpringId::from_number(0);
    world.edit_spring(strut, |strut| strut.rigid(false).stiffness(10.0).rest(3.0)).unwrap();
    assert_near(tensions(&world)[0], 10.0, 1e-3);
}

/// A sheet of 20 by 20 unit masses, too large to solve exactly, that hangs from its top row.
fn curtain(integrator: Integrator, spring: &Spring) -> (World2, Vec<BodyId>) {
    let mut world = world_with(integrator);
    let body = |n: usize| {
        let body = Body::at([(n % 20) as f32, -((n / 20) as f32)]).damping(2.0);
        world.add_body(if n < 20 { body.fixed() } else { body }).unwrap()
    };
    let ids: Vec<_> = (0..400).map(body).collect();
    let down = (0..380).map(|n| (n, n + 20));
    let across = (20..400).filter(|n| n % 20 < 19).map(|n| (n, n + 1));
    for (a, b) in down.chain(across) {
        world.add_spring(spring.clone().a(ids[a]).b(ids[b])).unwrap();
    }
    world.add_force(Gravity::new([0.0, -10.0])).unwrap();
    (world, ids)
}

#[test]
fn a_mesh_bears_its_weight_though_it_is_softer_than_asked() {
    let stiff = Spring::new().stiffness(2e5);
    for (integrator, spring) in [(Integrator::Auto, rod()), (Integrator::Stiff, stiff)] {
        let (mut world, ids) = curtain(integrator, &spring);
        run(&mut world, 240);
        for (index, tension) in tensions(&world).into_iter().take(380).enumerate() {
            assert_near(tension, 10.0 * (19 - index / 20) as f32, 1.0);
        }
        assert_close(world.explain().unwrap().total(ids[210]).unwrap(), [0.0; 2], 0.1);
        assert_eq!(tensions(&world.clone()), tensions(&world));
    }
}

#[test]
fn a_rod_gives_after_a_step_what_explain_foretold() {
    let (mut world, weight) = tethered(Integrator::Auto, 5.0, rod());
    world.add_force(Gravity::new([0.0, -10.0])).unwrap();
    for _ in 0..10 {
        run(&mut world, 9);
        let foretold = world.explain().unwrap().parts()[1].force_on(weight).unwrap();
        run(&mut world, 1);
        assert_near(tensions(&world)[0], foretold.length(), 0.01);
    }
}
