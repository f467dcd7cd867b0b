//! A body on a rail moves like a bead on a wire.

use std::f32::consts::TAU;

use impel::{Body, Integrator, Vector, Wall, World2};

use super::{falling, hits};
use crate::support::*;

#[test]
fn a_bead_slides_down_a_slope_and_stops_at_its_end() {
    for integrator in INTEGRATORS {
        let mut world = falling(integrator);
        let id =
            world.add_body(Body::at([1.0, 1.0, 4.0]).rail([[0.0; 3], [50.0, -50.0, 0.0]])).unwrap();
        assert_close(position(&world, id), [0.0; 3], 0.0);
        run(&mut world, 60);
        assert_close(velocity(&world, id), [5.0, -5.0, 0.0], 1e-3);
        run(&mut world, 600);
        assert_close(position(&world, id), [50.0, -50.0, 0.0], 1e-4);
        assert_close(velocity(&world, id), [0.0; 3], 1e-3);
    }
}

#[test]
fn a_bead_keeps_its_energy_round_corners() {
    for integrator in [Integrator::Auto, Integrator::Rk4] {
        let mut world = falling(integrator);
        let rail = [[-9.0, 12.0], [-3.0, 4.0], [-3.0, 4.0], [0.0, 0.0], [2.0, 0.5], [9.0, 9.0]];
        let id = world.add_body(Body::at([-3.0, 4.0]).rail(rail)).unwrap();
        run(&mut world, 3000);
        let highest = (0..400).fold(0.0f32, |highest, _| {
            run(&mut world, 1);
            highest.max(position(&world, id).y())
        });
        assert_near(highest, 4.0, 0.03);
    }
}

#[test]
fn a_bead_goes_straight_on_where_its_rail_crosses_itself() {
    let mut world = World2::new();
    let bow = [[-3.0, -4.0], [3.0, 4.0], [3.0, -4.0], [-3.0, 4.0], [-3.0, -4.0]];
    let id = world.add_body(Body::at([-3.0, -4.0]).velocity([3.0, 4.0]).rail(bow)).unwrap();
    // A lap is 36 long.
    run(&mut world, 60 * 36 / 5 + 90);
    assert_close(position(&world, id), [1.5, 2.0], 1e-3);
}

#[test]
fn a_fast_bead_loses_no_time_on_a_fine_loop() {
    let mut world = World2::new();
    let point = |step: usize| Vector::new([10.0, 0.0]).rotate(TAU * (step % 1000) as f32 / 1000.0);
    let along = (point(1) - point(0)).direction();
    let id = world
        .add_body(Body::at(point(0)).velocity(along * (60.0 * TAU)).rail((0..=1000).map(point)))
        .unwrap();
    run(&mut world, 5);
    assert_close(position(&world, id), [-10.0, 0.0], 1e-2);
}

#[test]
fn beads_bounce_off_walls_and_each_other_along_the_rail() {
    let mut world = World2::new();
    let bead = |x| Body::at([x, 0.0]).radius(0.5).collide(true).rail([[-50.0, 0.0], [50.0, 0.0]]);
    let a = world.add_body(bead(0.0).velocity([4.0, 9.0])).unwrap();
    let b = world.add_body(bead(2.0)).unwrap();
    world.add_wall(Wall::polyline([[0.0, -5.0], [10.0, 5.0]])).unwrap();
    assert_eq!(hits(&mut world, 120).len(), 3);
    assert_close(velocity(&world, a), [-4.0, 0.0], 1e-4);
    assert_close(velocity(&world, b), [0.0, 0.0], 1e-4);
    assert_eq!([a, b].map(|id| position(&world, id).y()), [0.0; 2]);
}
