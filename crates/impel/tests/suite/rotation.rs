//! Torque works the same way under every integrator.

use impel::forces::{AngularFriction, AngularSpring, Constant, Gravity, Torque};
use impel::{Body, BodyId, Integrator, Spring, World2, World3};

use crate::support::*;

/// A disc whose inertia is 4.
fn disc(integrator: Integrator) -> (World2, BodyId) {
    let mut world = world_with(integrator);
    let disc = world.add_body(Body::new().mass(2.0).radius(2.0)).unwrap();
    (world, disc)
}

#[test]
fn torque_spins_a_disc_and_not_a_point() {
    for integrator in INTEGRATORS {
        let (mut world, disc) = disc(integrator);
        let point = world.add_body(Body::new()).unwrap();
        world.add_force(Torque::new(8.0)).unwrap();
        run(&mut world, 60);
        assert_near(world.body(disc).unwrap().spin(), 2.0, 1e-4);
        assert_near(world.body(disc).unwrap().angle(), 1.0, 0.02);
        assert_eq!(world.body(point).unwrap().spin(), 0.0);
    }
    assert!(World3::new().add_force(Torque::new(1.0)).is_err());
}

#[test]
fn a_force_off_centre_also_turns() {
    let (mut world, disc) = disc(Integrator::Auto);
    world.add_force(Constant::new([0.0, 3.0]).at([2.0, 0.0])).unwrap();
    assert_eq!(world.explain().unwrap().torque(disc), Some(6.0));
    world.apply_impulse_at(disc, [4.0, 0.0], [0.0, 1.0]).unwrap();
    assert_eq!(world.body(disc).unwrap().spin(), -1.0);
    assert_close(velocity(&world, disc), [2.0, 0.0], 0.0);
}

#[test]
fn an_angular_spring_rings_at_its_frequency() {
    for integrator in INTEGRATORS {
        let (mut world, disc) = disc(integrator);
        let stiffness = 4.0 * std::f32::consts::PI * std::f32::consts::PI;
        world.add_force(AngularSpring::new(stiffness).rest(1.0)).unwrap();
        run(&mut world, 60);
        assert_near(world.body(disc).unwrap().angle(), 2.0, 2e-3);
    }
}

#[test]
fn a_very_stiff_angular_spring_settles_by_default() {
    let (mut world, disc) = disc(Integrator::Auto);
    world.add_force(AngularSpring::new(1e9).rest(1.0)).unwrap();
    run(&mut world, 20);
    assert_near(world.body(disc).unwrap().angle(), 1.0, 1e-4);
}

#[test]
fn friction_stops_a_spin_for_good() {
    for integrator in INTEGRATORS {
        let (mut world, disc) = disc(integrator);
        world.edit_body(disc, |body| body.spin(4.0)).unwrap();
        world.add_force(AngularFriction::new().magnitude(8.0)).unwrap();
        run(&mut world, 200);
        assert_eq!(world.body(disc).unwrap().spin(), 0.0);
        assert_near(world.body(disc).unwrap().angle(), 4.0, 0.05);
    }
}

#[test]
fn a_disc_hung_by_its_rim_turns_that_point_up() {
    for integrator in INTEGRATORS {
        let (mut world, disc) = disc(integrator);
        let hook = world.add_body(Body::at([2.0, 3.0]).fixed()).unwrap();
        world
            .add_spring(Spring::between(hook, disc).b_offset([2.0, 0.0]).stiffness(200.0))
            .unwrap();
        world.edit_body(disc, |body| body.damping(2.0)).unwrap();
        world.add_force(Gravity::new([0.0, -10.0])).unwrap();
        world.add_force(AngularFriction::new().drag(8.0)).unwrap();
        run(&mut world, 900);
        assert_near(world.body(disc).unwrap().angle(), std::f32::consts::FRAC_PI_2, 1e-2);
        assert_close(position(&world, disc), [2.0, -2.1], 1e-2);
    }
}

#[test]
fn springs_off_centre_keep_angular_momentum() {
    for integrator in INTEGRATORS {
        let (mut world, a) = disc(integrator);
        let b = world.add_body(Body::at([5.0, 1.0]).radius(1.0).spin(3.0)).unwrap();
        let spring = Spring::between(a, b).a_offset([0.0, 2.0]).b_offset([1.0, 0.0]);
        world.add_spring(spring.rest(4.0).stiffness(10.0).damping(0.5)).unwrap();
        run(&mut world, 300);
        assert_near(world.totals().unwrap().angular_momentum[2], 1.5, 0.03);
    }
}
