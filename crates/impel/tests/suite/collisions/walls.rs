//! Bounces against walls, checked by hand arithmetic and closed forms.

use std::f32::consts::{FRAC_PI_2, PI};

use impel::params::{Params, Value};
use impel::{
    Body, ErrorKind, Integrator, Party, Settings, Spring, Vector, Wall, WallShape, World2, World3,
};

use super::{ball, falling, floor, hits};
use crate::support::*;

#[test]
fn a_very_fast_ball_bounces_within_the_step() {
    for integrator in INTEGRATORS {
        let mut world = world_with(integrator);
        let wall = world.add_wall(floor()).unwrap();
        let id = world.add_body(ball([0.0, 55.0], [600.0, -6000.0], 5.0)).unwrap();
        let [hit] = &hits(&mut world, 1)[..] else { panic!("expected one hit") };
        assert_eq!((hit.body, hit.other, hit.speed), (id, Party::Wall(wall), 6000.0));
        assert_near(hit.time, 1.0 / 120.0, 1e-7);
        assert_close(hit.point, [5.0, 0.0], 1e-4);
        assert_close(hit.velocity, [600.0, -6000.0], 0.0);
        assert_close(position(&world, id), [10.0, 55.0], 1e-3);
    }
}

#[test]
fn each_shape_reflects_about_its_normal() {
    let cases = [
        (Wall::polyline([[-9.0, -9.0], [9.0, 9.0]]), [0.0, 3.0], 0.1, [-10.0, 0.0]),
        (Wall::polyline([[0.0, 0.0], [10.0, 0.0]]), [-0.6, 5.0], 1.0, [-9.6, 2.8]),
        (Wall::polyline([[0.0, 0.0], [0.0, 0.0]]), [-0.6, 5.0], 1.0, [-9.6, 2.8]),
        (Wall::polyline([[-5.0, -5.0], [0.0, 0.0], [5.0, -5.0]]), [0.0, 5.0], 1.0, [0.0, 10.0]),
        (Wall::polyline([[0.0, 0.0], [0.0, -5.0]]), [0.0, 5.0], 0.0, [0.0, 10.0]),
        (Wall::round([0.0, 0.0], 4.0), [3.0, 9.0], 1.0, [9.6, 2.8]),
        (Wall::boxed([-1.0, -1.0], [1.0, 1.0]), [1.6, 5.0], 1.0, [9.6, 2.8]),
        (Wall::boxed([-4.0, -1.0], [4.0, 1.0]).angle(PI / 4.0), [0.0, 6.0], 0.0, [-10.0, 0.0]),
        (Wall::plane([0.0, 0.0], [1.0, 1.0]), [0.0, 5.0], 0.0, [10.0, 0.0]),
    ];
    for (wall, start, radius, expected) in cases {
        let mut world = World2::new();
        world.add_wall(wall.clone()).unwrap();
        let id = world.add_body(ball(start, [0.0, -10.0], radius)).unwrap();
        assert_eq!(hits(&mut world, 60).len(), 1, "{wall:?}");
        assert_close(velocity(&world, id), expected, 1e-3);
    }
}

#[test]
fn spheres_boxes_and_planes_reflect_in_3d() {
    let tilted =
        Wall::boxed([-4.0, -1.0, -4.0], [4.0, 1.0, 4.0]).axis([1.0, 0.0, 0.0]).angle(PI / 4.0);
    for (wall, start, expected) in [
        (Wall::round([0.0; 3], 4.0), [0.0, 9.0, 3.0], [0.0, 2.8, 9.6]),
        (Wall::boxed([-1.0; 3], [1.0; 3]), [0.3, 5.0, 1.6], [0.0, 2.8, 9.6]),
        (tilted, [0.0, 6.0, 0.0], [0.0, 0.0, 10.0]),
        (Wall::plane([0.0; 3], [0.0, 1.0, -1.0]), [0.0, 5.0, 0.0], [0.0, 0.0, -10.0]),
    ] {
        let mut world = World3::new();
        world.add_wall(wall).unwrap();
        let id = world.add_body(ball(start, [0.0, -10.0, 0.0], 1.0)).unwrap();
        assert_eq!(hits(&mut world, 60).len(), 1);
        assert_close(velocity(&world, id), expected, 1e-3);
    }
}

#[test]
fn a_perfect_bounce_keeps_a_steady_beat() {
    for integrator in INTEGRATORS {
        let mut world = falling(integrator);
        world.add_wall(floor()).unwrap();
        world.add_body(ball([0.0, 3.1], [0.0, 0.0], 0.1)).unwrap();
        let hits = hits(&mut world, 12_000);
        assert_eq!(hits.len(), 129);
        for pair in hits.windows(2) {
            assert_near(pair[1].time - pair[0].time, 2.0 * 0.6f64.sqrt(), 0.001);
        }
    }
}

#[test]
fn a_dying_bounce_falls_silent_and_rests() {
    for integrator in INTEGRATORS {
        let mut world = falling(integrator);
        world.edit_settings(|settings| settings.hit_speed(0.5)).unwrap();
        world.add_wall(floor().restitution(0.8)).unwrap();
        let id = world.add_body(ball([0.0, 5.1], [0.0, 0.0], 0.1).restitution(0.625)).unwrap();
        let hits = hits(&mut world, 600);
        assert_eq!(hits.len(), 5);
        hits.iter()
            .zip([1.0, 2.0, 2.5, 2.75, 2.875])
            .for_each(|(hit, time)| assert_near(hit.time, time, 0.02));
        assert_close(position(&world, id), [0.0, 0.1], 1e-5);
        assert_close(velocity(&world, id), [0.0, 0.0], 1e-4);
    }
}

#[test]
fn sliding_over_seams_is_smooth_and_silent_with_or_without_gravity() {
    let slope = Vector::new([0.8, 0.6]);
    for (mut world, along) in
        [(falling(Integrator::Auto), Vector::new([1.0, 0.0])), (World2::new(), slope)]
    {
        world.add_wall(Wall::polyline((-2..20).map(|step| along * (2.5 * step as f32)))).unwrap();
        let start = along.perpendicular() * 0.5;
        let id = world.add_body(Body::at(start).velocity(along * 4.0).radius(0.5)).unwrap();
        assert_eq!(hits(&mut world, 300), []);
        assert_close(position(&world, id), (start + along * 20.0).into(), 2e-3);
    }
}

/// The speed at the bottom is `sqrt(2 g h)`.
#[test]
fn a_ball_follows_a_curve_of_short_segments_silently() {
    let mut world = falling(Integrator::Auto);
    let arc = (0..=48).map(|step| Vector::new([-10.0, 0.0]).rotate(PI * step as f32 / 48.0));
    world.add_wall(Wall::polyline(arc)).unwrap();
    let start = Vector::new([-9.49, 0.0]).rotate(0.2);
    let id = world.add_body(Body::at(start).radius(0.5)).unwrap();
    let mut fastest = 0.0f32;
    for _ in 0..400 {
        assert_eq!(hits(&mut world, 1), []);
        fastest = fastest.max(velocity(&world, id).length());
    }
    assert_near(fastest, f64::from(20.0 * (9.5 + start.y())).sqrt(), 0.15);
}

/// A sliding disc ends up rolling at two thirds of its speed.
#[test]
fn friction_makes_a_disc_roll() {
    for integrator in INTEGRATORS {
        let mut world = falling(integrator);
        world.add_wall(floor().friction(0.2)).unwrap();
        let id = world.add_body(ball([0.0, 0.5], [6.0, 0.0], 0.5).mass(3.0)).unwrap();
        assert_eq!(hits(&mut world, 30), []);
        assert_near(velocity(&world, id).x(), 5.0, 0.02);
        run(&mut world, 90);
        assert_close(velocity(&world, id), [4.0, 0.0], 1e-3);
        // `rk4` applies friction to its mean velocity, which leaves a slight slip either way.
        let slip = if integrator == Integrator::Rk4 { 0.01 } else { 1e-4 };
        assert_near(world.body(id).unwrap().spin(), -8.0, slip);
    }
}

/// A disc rolls down at `2/3 g sin θ`, and what cannot turn sticks if `tan θ` is below the friction.
#[test]
fn a_slope_rolls_a_disc_and_holds_a_block() {
    for integrator in INTEGRATORS {
        let mut world = falling(integrator);
        world.add_wall(Wall::plane([0.0, 0.0], [0.6, 0.8]).friction(0.8)).unwrap();
        let disc = world.add_body(ball([0.6, 0.8], [0.0, 0.0], 1.0)).unwrap();
        let block = world.add_body(ball([0.6, 0.8], [0.0, 0.0], 1.0).inertia(0.0)).unwrap();
        run(&mut world, 120);
        assert_close(velocity(&world, disc), [6.4, -4.8], 0.02);
        assert_close(position(&world, block), [0.6, 0.8], 1e-3);
    }
}

#[test]
fn moving_and_spinning_walls_bat_a_ball() {
    let mut world = World2::new();
    let bat =
        world.add_wall(Wall::polyline([[0.0, -5.0], [0.0, 5.0]]).velocity([10.0, 0.0])).unwrap();
    let id = world.add_body(ball([3.0, 0.0], [2.0, 0.0], 1.0)).unwrap();
    assert_near(hits(&mut world, 60)[0].time, 0.25, 1e-5);
    assert_close(velocity(&world, id), [18.0, 0.0], 1e-4);
    assert_close(world.wall(bat).unwrap().position(), [10.0, 0.0], 1e-4);

    // The arm meets the ball when its angle is a quarter turn less asin(0.6 / 1).
    for spin in [2.0, 60.0] {
        let mut world = World2::new();
        world
            .add_wall(Wall::polyline([[0.0, 0.0], [2.0, 0.0]]).pivot([0.0, 0.0]).spin(spin))
            .unwrap();
        let id = world.add_body(ball([0.0, 1.0], [0.0, 0.0], 0.6)).unwrap();
        let hit = (0..40).find_map(|_| hits(&mut world, 1).pop()).unwrap();
        assert_near(hit.time, (FRAC_PI_2 - libm::asinf(0.6)) / spin, 1e-5);
        assert_close(velocity(&world, id) / spin, [-1.28, 0.96], 1e-4);
    }
}

#[test]
fn a_lift_carries_a_ball_silently() {
    let mut world = falling(Integrator::Auto);
    world.add_wall(floor().velocity([0.0, 2.0])).unwrap();
    let id = world.add_body(ball([0.0, 0.5], [0.0, 2.0], 0.5)).unwrap();
    assert_eq!(hits(&mut world, 300), []);
    assert_close(position(&world, id), [0.0, 10.5], 1e-3);
}

#[test]
fn a_ball_that_is_crushed_never_crosses_the_still_wall() {
    for radius in [0.0, 0.5] {
        let mut world = World2::new();
        world.add_wall(floor()).unwrap();
        world
            .add_wall(floor().position([0.0, 3.0]).velocity([0.0, -2.0]).restitution(0.0))
            .unwrap();
        let id = world.add_body(ball([0.0, 1.0], [0.0, 0.0], radius)).unwrap();
        for _ in 0..200 {
            run(&mut world, 1);
            assert!(position(&world, id).y() > 0.0);
        }
    }
}

#[test]
fn stiff_springs_cannot_drag_a_body_through_a_wall() {
    for integrator in [Integrator::Auto, Integrator::Stiff] {
        let mut world = world_with(integrator);
        world.add_wall(floor()).unwrap();
        let anchor = world.add_body(Body::at([0.0, -5.0]).fixed()).unwrap();
        let id = world.add_body(ball([0.0, 2.0], [0.0, 0.0], 0.25)).unwrap();
        world.add_spring(Spring::between(anchor, id).rest(1.0).stiffness(1e8)).unwrap();
        run(&mut world, 60);
        assert_close(position(&world, id), [0.0, 0.25], 1e-3);
    }
}

#[test]
fn a_body_born_in_a_wall_is_moved_out_and_gains_no_speed() {
    let wedge = Wall::polyline([[-3.0, 4.0], [0.0, 0.0], [3.0, 4.0]]);
    for (wall, start, expected, warns) in [
        (floor(), [0.0, -0.2], [0.0, -0.6], false),
        (floor(), [0.0, 0.0], [0.0, 0.6], false),
        (wedge, [0.0, 0.5], [0.0, 1.0], false),
        (Wall::round([0.0, 0.0], 5.0), [1.0, 0.0], [5.6, 0.0], true),
        (Wall::boxed([-9.0, -2.0], [9.0, 2.0]), [3.0, -1.0], [3.0, -2.6], true),
    ] {
        let mut world = World2::new();
        world.add_wall(wall).unwrap();
        let id = world.add_body(ball(start, [0.0, 0.0], 0.6)).unwrap();
        assert_eq!(world.warnings().len(), usize::from(warns));
        assert_eq!(hits(&mut world, 2), []);
        assert_close(position(&world, id), expected, 1e-4);
        assert_close(velocity(&world, id), [0.0, 0.0], 0.0);
    }
}

#[test]
fn walls_come_change_and_go_during_a_run() {
    let mut world = World2::with_settings(Settings::new().rate(10.0)).unwrap();
    let stopped = world.add_body(ball([0.0, 1.0], [0.0, -1.0], 0.0).group("a")).unwrap();
    let other = world.add_body(ball([0.0, 1.0], [0.0, -1.0], 0.0)).unwrap();
    run(&mut world, 5);
    let wall = world.add_wall(floor().name("net").on("a")).unwrap();
    run(&mut world, 15);
    assert_close(position(&world, stopped), [0.0, 1.0], 1e-4);
    assert_close(position(&world, other), [0.0, -1.0], 1e-4);

    world.edit_wall(wall, |_| Wall::round([0.0, 3.0], 1.0).name("ball")).unwrap();
    assert_eq!((world.find_wall("net"), world.find_wall("ball")), (None, Some(wall)));
    assert_eq!(
        world.wall(wall).unwrap().shape(),
        WallShape::Round { center: [0.0, 3.0].into(), radius: 1.0 }
    );
    assert_eq!(hits(&mut world, 15).len(), 1);

    world.remove_wall(wall).unwrap();
    assert_eq!(world.remove_wall(wall).unwrap_err().kind(), ErrorKind::NotFound);
    assert_ne!(world.add_wall(floor().enabled(false)).unwrap(), wall);
    assert_eq!(hits(&mut world, 40), []);
}

#[test]
fn senseless_walls_are_refused_by_name() {
    let mut world = World2::new();
    world.add_wall(floor().name("floor")).unwrap();
    let too_long = Wall::polyline((0..1_000_001).map(|step| [step as f32, 0.0]));
    for (wall, cause) in [
        (Wall::polyline([[0.0, 0.0]]), "points: needs at least two"),
        (Wall::polyline([[0.0, 0.0], [f32::NAN, 0.0]]), "points[1][0]: must be a finite"),
        (floor().radius(1.0), "radius: cannot be given with `points`"),
        (floor().name("floor"), "another wall is called"),
        (floor().on("nobody"), "on: no group or body"),
        (Wall::plane([0.0, 0.0], [0.0, 0.0]), "normal: must not be zero"),
        (Wall::boxed([1.0, 1.0], [0.0, 2.0]), "max: must not be below"),
        (too_long, "limit of 1000000 wall segments"),
    ] {
        let error = world.add_wall(wall).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(world.walls().len(), 1);
    assert_eq!(Wall::<2>::from_value(&Value::table([])).unwrap_err().kind(), ErrorKind::MissingKey);
    assert!(World3::new().add_wall(Wall::polyline([[0.0; 3], [1.0; 3]])).is_err());
}
