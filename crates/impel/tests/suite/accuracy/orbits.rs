//! Free bodies are right at any scale, and through a close pass.

use std::f32::consts::TAU;

use impel::forces::{Gravitation, Pair, Radial};
use impel::{Body, Curve, Settings, World2};

use super::{assert_within, energy, range};
use crate::support::*;

/// Eccentricity 0.95 about a pull of 1000 / r², with 377 steps to an orbit.
#[test]
fn a_comet_keeps_its_orbit() {
    for is_field in [false, true] {
        let mut world = World2::new();
        if is_field {
            let curve = Curve::new().power(2.0);
            world.add_force(Radial::new([0.0, 0.0], 1000.0).curve(curve)).unwrap();
        } else {
            world.add_body(Body::new().mass(1000.0).fixed()).unwrap();
            world.add_force(Gravitation::new()).unwrap();
        }
        let speed = (1000.0_f32 * 0.05 / 19.5).sqrt();
        let comet = world.add_body(Body::at([19.5, 0.0]).velocity([0.0, speed])).unwrap();
        run(&mut world, 9 * 377);
        let (_, farthest) = range(&mut world, 377, |world| position(world, comet).length().into());
        assert_near(farthest, 19.5, 0.02 * 19.5);
    }
}

#[test]
fn the_moon_keeps_its_orbit_in_any_unit() {
    for unit in [1e-3_f32, 1.0, 1.5e8] {
        let (constant, apart) = (TAU * TAU * unit * unit * unit, 0.00257 * unit);
        let mut world = World2::with_settings(Settings::new().rate(8766.0)).unwrap();
        let body =
            |mass: f32, x: f32, speed: f32| Body::at([x, 0.0]).velocity([0.0, speed]).mass(mass);
        let lunar = (constant * 3.04e-6 / apart).sqrt();
        let [_, earth, moon] = [
            body(1.0, 0.0, 0.0),
            body(3.003e-6, unit, TAU * unit),
            body(3.7e-8, unit + apart, TAU * unit + lunar),
        ]
        .map(|body| world.add_body(body).unwrap());
        world.add_force(Gravitation::new().constant(constant)).unwrap();
        let distance = |world: &World2| {
            f64::from((position(world, moon) - position(world, earth)).length() / apart)
        };
        assert_within(range(&mut world, 8766, distance), 1.0, 0.1);
    }
}

#[test]
fn a_slow_body_moves_far_from_the_origin_at_any_rate() {
    for rate in [60, 600, 6000] {
        let mut world = World2::with_settings(Settings::new().rate(f64::from(rate))).unwrap();
        let body = world.add_body(Body::at([1e5, 0.0]).velocity([0.2, 0.0])).unwrap();
        run(&mut world, 5 * rate as usize);
        // Neighbouring positions here are 1/128 apart.
        assert_near(position(&world, body).x() - 1e5, 1.0, 1.0 / 128.0);
    }
}

#[test]
fn totals_count_the_potential_of_any_curve() {
    let curves = [
        Curve::new().power(1.0).cutoff(4.0),
        Curve::new().power(2.0).shift(0.5).max(0.3),
        Curve::through([[0.0, 3.0], [2.0, 1.0], [5.0, 0.0]]),
    ];
    for (curve, is_field) in curves.iter().flat_map(|curve| [(curve, false), (curve, true)]) {
        let mut world = World2::with_settings(Settings::new().rate(1000.0)).unwrap();
        for x in [-0.5, 0.7] {
            world.add_body(Body::at([x, 0.0])).unwrap();
        }
        if is_field {
            world.add_force(Radial::new([0.0, 0.0], -4.0).curve(curve.clone())).unwrap();
        } else {
            world.add_force(Pair::new(-4.0).curve(curve.clone())).unwrap();
        }
        let first = energy(&world);
        run(&mut world, 3000);
        let kinetic = world.totals().unwrap().kinetic;
        assert!(kinetic > 1.0, "{curve:?}");
        assert_near(energy(&world), first, 0.01 * kinetic);
    }
}
