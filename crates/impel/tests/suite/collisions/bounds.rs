//! Bounds keep bodies in, wrap them or remove them, and say so.

use impel::{
    Body, Bounds, BoundsKind, Integrator, Party, Region, Settings, Side, Spring, Wall, World2,
    World3,
};

use super::{ball, boxed, crossings, events, falling, hits};
use crate::support::*;

#[test]
fn a_bounce_counts_the_radius_and_reports_its_moment() {
    for integrator in INTEGRATORS {
        let mut world = world_with(integrator);
        world.set_bounds(boxed(BoundsKind::Bounce, [100.0; 3]).restitution(0.5)).unwrap();
        let id = world.add_body(ball([50.0, 50.0, 90.0], [0.0, 2.0, 40.0], 5.0)).unwrap();
        let [hit] = &hits(&mut world, 60)[..] else { panic!("expected one hit") };
        assert_eq!((hit.body, hit.other), (id, Party::Bounds));
        assert_near(hit.time, 0.125, 1e-5);
        assert_close(hit.point, [50.0, 50.25, 100.0], 1e-3);
        assert_close(hit.normal, [0.0, 0.0, -1.0], 0.0);
        assert_close(position(&world, id), [50.0, 52.0, 95.0 - 20.0 * 0.875], 1e-3);
    }
}

#[test]
fn only_outward_velocity_changes() {
    let mut world = World2::new();
    world.set_bounds(boxed(BoundsKind::Clamp, [100.0; 2])).unwrap();
    let leaving = world.add_body(ball([90.0, 50.0], [30.0, 1.0], 5.0)).unwrap();
    let outside = world.add_body(ball([150.0, 20.0], [-1.0, 0.0], 5.0)).unwrap();
    let anchor = world.add_body(Body::at([150.0, 20.0]).fixed()).unwrap();
    run(&mut world, 60);
    assert_close(position(&world, leaving), [95.0, 51.0], 1e-3);
    assert_close(velocity(&world, leaving), [0.0, 1.0], 0.0);
    assert_close(position(&world, outside), [94.0, 20.0], 1e-3);
    assert_close(position(&world, anchor), [150.0, 20.0], 0.0);
}

#[test]
fn wrapping_keeps_a_body_in_the_half_open_box_at_any_speed() {
    let mut world = World2::new();
    world.set_bounds(boxed(BoundsKind::Wrap, [100.0; 2])).unwrap();
    let slow = world.add_body(ball([95.0, 2.0], [10.0, -5.0], 3.0)).unwrap();
    let crossed = crossings(&mut world, 60);
    assert_eq!(crossed.len(), 2);
    assert_near(crossed[0].time, 0.4, 1e-4);
    assert_close(position(&world, slow), [5.0, 97.0], 1e-3);

    let fast = world.add_body(ball([10.0, 10.0], [60.0 * 10_025.0, 0.0], 0.0)).unwrap();
    let barely = world.add_body(ball([0.0, 10.0], [-1e-7, 0.0], 0.0)).unwrap();
    run(&mut world, 1);
    assert_close(position(&world, fast), [35.0, 10.0], 0.01);
    assert_eq!(position(&world, barely).x(), 100f32.next_down());
}

#[test]
fn a_wall_just_past_the_seam_is_met_in_the_same_step() {
    let mut world = World2::new();
    world.set_bounds(boxed(BoundsKind::Wrap, [100.0; 2])).unwrap();
    world.add_wall(Wall::polyline([[2.0, 0.0], [2.0, 100.0]])).unwrap();
    let id = world.add_body(ball([99.0, 50.0], [180.0, 0.0], 0.5)).unwrap();
    run(&mut world, 1);
    assert_close(position(&world, id), [1.0, 50.0], 1e-3);
}

#[test]
fn a_body_is_removed_once_even_with_substeps_and_not_by_an_open_side() {
    let mut world = World2::with_settings(Settings::new().substeps(8)).unwrap();
    world.set_bounds(boxed(BoundsKind::Remove, [10.0; 2]).open([Side::Top])).unwrap();
    let rising = world.add_body(ball([5.0, 9.0], [0.0, 9.0], 0.0)).unwrap();
    let leaving = world.add_body(ball([9.0, 5.0], [7.0, 0.0], 2.0)).unwrap();
    world.add_spring(Spring::between(rising, leaving).stiffness(1e-9)).unwrap();
    let [crossing] = &crossings(&mut world, 60)[..] else { panic!("expected one crossing") };
    assert_eq!((crossing.body, crossing.other), (leaving, Party::Bounds));
    assert_near(crossing.time, 1.0 / 7.0, 1e-5);
    assert_eq!((world.body_count(), world.spring_count()), (1, 0));
}

#[test]
fn round_bounds_keep_a_ball_and_its_speed() {
    for speed in [3.0, 300.0, 3e6] {
        let mut world = World3::new();
        world
            .set_bounds(Bounds::new(BoundsKind::Bounce, Region::round([1.0, 2.0, 3.0], 2.0)))
            .unwrap();
        let id =
            world.add_body(ball([2.0, 2.5, 3.0], [0.0, 0.6 * speed, 0.8 * speed], 0.5)).unwrap();
        for _ in 0..200 {
            run(&mut world, 1);
            assert!((position(&world, id) - [1.0, 2.0, 3.0].into()).length() <= 1.500_001);
        }
        assert_near(velocity(&world, id).length() / speed, 1.0, 1e-4);
    }
}

/// From the level of the centre, it must climb to the same level on the other side.
#[test]
fn a_ball_slides_silently_round_a_bowl() {
    let mut world = falling(Integrator::Auto);
    world.set_bounds(Bounds::new(BoundsKind::Bounce, Region::round([0.0, 0.0], 5.5))).unwrap();
    let id = world.add_body(ball([-5.0, 0.0], [0.0, 0.0], 0.5)).unwrap();
    let mut farthest = position(&world, id);
    for _ in 0..200 {
        assert_eq!(events(&mut world, 1), []);
        let at = position(&world, id);
        farthest = if at.x() > 0.0 && (farthest.x() < 0.0 || at.y() > farthest.y()) {
            at
        } else {
            farthest
        };
    }
    assert_close(farthest, [5.0, 0.0], 0.1);
}

#[test]
fn bounds_exactly_as_wide_as_a_ball_let_it_slide() {
    let mut world = World2::new();
    world.set_bounds(boxed(BoundsKind::Bounce, [2.0, 100.0])).unwrap();
    let id = world.add_body(ball([1.0, 10.0], [5.0, 3.0], 1.0)).unwrap();
    run(&mut world, 60);
    assert_close(position(&world, id), [1.0, 13.0], 1e-3);
}

#[test]
fn senseless_bounds_are_refused() {
    let mut world = World2::new();
    let id = world.add_body(Body::new().radius(2.0)).unwrap();
    let round = |kind| Bounds::new(kind, Region::round([0.0, 0.0], 9.0));
    for (bounds, cause) in [
        (boxed(BoundsKind::Bounce, [3.0, 100.0]), "does not fit"),
        (boxed(BoundsKind::Wrap, [0.0, 100.0]), "must be above `min`"),
        (boxed(BoundsKind::Wrap, [9.0, 9.0]).open([Side::Far]), "only in 3D"),
        (round(BoundsKind::Wrap), "only a box can wrap"),
        (round(BoundsKind::Bounce).open([Side::Top]), "only a box has sides"),
    ] {
        let error = world.set_bounds(bounds).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert!(world.bounds().is_none());
    world.set_bounds(boxed(BoundsKind::Bounce, [5.0, 3.0]).open([Side::Top])).unwrap();
    assert!(world.edit_body(id, |body| body.radius(3.0)).is_err());
}

#[test]
fn a_body_that_starts_outside_solid_bounds_gets_a_warning() {
    let warned = |bounds: Bounds<2>| {
        let mut world = impel::World2::new();
        world.add_body(impel::Body::at([0.0, 9.0])).unwrap();
        world.set_bounds(bounds).unwrap();
        world.warnings().iter().any(|warning| warning.message.contains("outside the bounds"))
    };
    let square = |kind| Bounds::new(kind, Region::boxed([-5.0, -5.0], [5.0, 5.0]));
    assert!(warned(square(BoundsKind::Bounce)));
    assert!(warned(Bounds::new(BoundsKind::Clamp, Region::round([0.0, 0.0], 8.0))));
    assert!(!warned(square(BoundsKind::Bounce).open([impel::Side::Top])));
    assert!(!warned(square(BoundsKind::Wrap)));
}
