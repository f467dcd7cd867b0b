//! Rods, ropes and springs keep what they should, alone and together.

use std::f32::consts::TAU;

use impel::forces::Gravity;
use impel::{Acts, Body, BodyId, Spring, Vector, Wall, World, World2};

use super::{assert_within, energy, range};
use crate::support::*;

fn rod(a: BodyId, b: BodyId) -> Spring {
    Spring::between(a, b).rigid(true)
}

#[test]
fn a_double_pendulum_keeps_its_energy_for_a_minute() {
    let mut world = World2::new();
    let hook = world.add_body(Body::new().fixed()).unwrap();
    let [elbow, hand] = [1.0, 2.0].map(|x| world.add_body(Body::at([x, 0.0])).unwrap());
    world.add_spring(rod(hook, elbow)).unwrap();
    world.add_spring(rod(elbow, hand)).unwrap();
    world.add_force(Gravity::new([0.0, -10.0])).unwrap();
    // It starts at 0, and would have -30 hanging at rest.
    assert_within(range(&mut world, 3600, energy), 0.0, 0.01 * 30.0);
}

fn spin_a_dumbbell<const D: usize>(acts: Acts, heavy: f32) {
    let mut world = World::<D>::new();
    let end = |x: f32, mass: f32| {
        let point = |x: f32, y: f32| Vector::new([x, y]).resize::<D>();
        Body::at(point(x, 0.0)).velocity(point(0.0, TAU * 3.0 * x)).mass(mass)
    };
    let ends = [end(1.0, 1.0), end(-1.0 / heavy, heavy)].map(|end| world.add_body(end).unwrap());
    world.add_spring(rod(ends[0], ends[1]).acts(acts)).unwrap();
    let spin = |world: &World<D>| {
        let each = world.bodies().map(|body| (body.mass(), body.position(), body.velocity()));
        each.map(|(mass, at, way)| f64::from(mass * (at[0] * way[1] - at[1] * way[0]))).sum()
    };
    let (first_spin, first_energy): (f64, f64) = (spin(&world), energy(&world));
    assert_within(range(&mut world, 600, spin), first_spin, 1e-3 * first_spin);
    assert_near(energy(&world), first_energy, 2e-3 * first_energy);
}

#[test]
fn a_dumbbell_keeps_its_angular_momentum_and_energy() {
    for (acts, heavy) in [(Acts::Both, 1.0), (Acts::Pull, 1.0), (Acts::Both, 1e4)] {
        spin_a_dumbbell::<2>(acts, heavy);
        spin_a_dumbbell::<3>(acts, heavy);
    }
}

#[test]
fn a_soft_spring_keeps_ringing_when_it_is_tied_to_a_rod() {
    let mut world = World2::new();
    let hook = world.add_body(Body::new().fixed()).unwrap();
    let [end, bob] = [1.0, 2.2].map(|x| world.add_body(Body::at([x, 0.0])).unwrap());
    world.add_spring(rod(hook, end)).unwrap();
    world.add_spring(Spring::between(end, bob).rest(1.0).stiffness(150.0)).unwrap();
    run(&mut world, 1200);
    let (least, most) = range(&mut world, 120, |world| position(world, bob).x().into());
    assert_near(most - least, 0.4, 0.004);
}

#[test]
fn a_spring_rings_at_its_own_frequency() {
    for hertz in [0.5, 2.0, 7.0, 13.0, 25.0] {
        let mut world = World2::new();
        let hook = world.add_body(Body::new().fixed()).unwrap();
        let bob = world.add_body(Body::at([11.0, 0.0])).unwrap();
        world.add_spring(Spring::between(hook, bob).rest(10.0).frequency(hertz)).unwrap();
        let (omega, mut last, mut turned) = (TAU * hertz, 0.0, 0.0);
        for _ in 0..600 {
            run(&mut world, 1);
            let phase =
                libm::atan2f(-velocity(&world, bob).x() / omega, position(&world, bob).x() - 10.0);
            turned += (phase - std::mem::replace(&mut last, phase)).rem_euclid(TAU);
        }
        assert_near(turned / (10.0 * omega), 1.0, 0.003);
    }
}

/// Two unit masses fall level, and only one meets the ledge. The blow is across the rod, so the other
/// goes on as before.
#[test]
fn a_dumbbell_bounces_with_all_its_energy() {
    let mut world = World2::new();
    let end = |x: f32| Body::at([x, 1.0]).velocity([0.0, -2.0]).radius(0.1);
    let [struck, other] = [0.0, 1.0].map(|x| world.add_body(end(x)).unwrap());
    world.add_spring(rod(struck, other)).unwrap();
    world.add_wall(Wall::boxed([-0.05, -0.02], [0.05, 0.0]).restitution(1.0)).unwrap();
    run(&mut world, 30);
    assert_close(velocity(&world, struck) + velocity(&world, other), [0.0, 0.0], 0.02);
    assert_near(energy(&world), 4.0, 0.02);
}

#[test]
fn a_stiff_spring_does_not_make_an_elastic_floor_sticky() {
    let mut world = World2::new();
    let [a, b] =
        [[0.0, 5.0], [2.0, 6.0]].map(|at| world.add_body(Body::at(at).radius(0.5)).unwrap());
    world.add_spring(Spring::between(a, b).stiffness(500.0)).unwrap();
    world.add_wall(Wall::plane([0.0, 0.0], [0.0, 1.0])).unwrap();
    world.add_force(Gravity::new([0.0, -10.0])).unwrap();
    // Only the slowest touches are resting contact. Stopping a body dead from its fall would cost 45.
    assert_within(range(&mut world, 3600, energy), 110.0, 0.05 * 110.0);
}

/// The ball whips the light chain about, and snaps it straight.
#[test]
fn a_wrecking_ball_keeps_its_energy() {
    let mut world = World2::new();
    let mut last = world.add_body(Body::new().fixed()).unwrap();
    for link in 1..=10_u8 {
        let body = Body::at([f32::from(link), 0.0]).mass(if link == 10 { 100.0 } else { 1.0 });
        let next = world.add_body(body).unwrap();
        world.add_spring(rod(std::mem::replace(&mut last, next), next)).unwrap();
    }
    world.add_force(Gravity::new([0.0, -10.0])).unwrap();
    // It starts at 0, and would have -10,450 hanging at rest.
    assert_within(range(&mut world, 1800, energy), 0.0, 0.02 * 10_450.0);
}
