//! Routes that are asked for, against closed forms and a plain visibility graph.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use impel::forces::Navigate;
use impel::{Bounds, BoundsKind, Random, Region, Vector, Wall, World3};

use super::plans::{free_point, lines, random_plan, walker, world_of};
use super::visibility::Plain;
use crate::support::{assert_close, assert_near};

#[test]
fn lengths_agree_with_a_plain_visibility_graph() {
    let (mut found, mut worst) = (0, 0.0_f32);
    // In the later seeds, the route starts between two corners that nearly touch.
    for seed in (0..60).chain([390, 1393, 1459]) {
        let world = world_of(random_plan(seed));
        let (plain, mut random) = (Plain::of(&world), Random::new(seed).fork(1));
        for radius in [0.001, 0.3, random.between(0.4, 1.2)] {
            let [from, to] = [(); 2].map(|()| free_point(&world, radius, &mut random));
            let route = world.route(from, to, radius).unwrap();
            let points = route.points();
            let drawn: f32 = points.windows(2).map(|it| (it[1] - it[0]).length()).sum();
            assert!(plain.admits(points, radius), "seed {seed}, radius {radius}: {points:?}");
            assert_near(drawn, route.length(), 0.002 * f64::from(drawn) + 1e-4);
            assert_eq!(route.is_complete(), points.last() == Some(&to), "seed {seed}");
            if let Some(shortest) = plain.shortest(from, to, radius) {
                assert!(route.is_complete(), "seed {seed}, radius {radius}");
                worst = worst.max(route.length() / shortest);
                found += 1;
            }
        }
    }
    println!("{found} routes, of which the worst is {worst} times the graph's");
    assert!(found > 120 && worst < 1.02, "{found}, {worst}");
}

#[test]
fn a_route_round_a_disc_is_two_tangents_and_an_arc() {
    for (pillar, radius) in [(2.5, 0.5), (0.0, 3.0), (3.0, 0.0)] {
        let world = world_of([Wall::round([0.0, 0.0], pillar)]);
        let arc = 3.0 * (PI - 2.0 * libm::acosf(3.0 / 5.0));
        assert_near(
            world.route([-5.0, 0.0], [5.0, 0.0], radius).unwrap().length(),
            8.0 + arc,
            1e-4,
        );
    }
}

#[test]
fn a_gap_is_taken_by_just_those_that_fit() {
    let world = lines(&[&[[0.0, -9.0], [0.0, -0.5]], &[[0.0, 0.5], [0.0, 9.0]]]);
    let length = |radius| world.route([-3.0, 0.0], [3.0, 0.0], radius).unwrap().length();
    assert_eq!([0.1, 0.499].map(length), [6.0; 2]);
    assert!(length(0.501) > 18.0);
}

#[test]
fn a_finely_drawn_curve_is_as_long_to_go_round_as_its_circle() {
    let points =
        (0..2000_u16).map(|at| Vector::new([3.0, 0.0]).rotate(TAU * f32::from(at) / 2000.0));
    let world = world_of([Wall::polyline(points).closed(true)]);
    let route = world.route([0.0, -4.0], [4.0, 0.0], 1.0).unwrap();
    assert_near(route.length(), 4.0 * FRAC_PI_2, 0.01);
}

#[test]
fn a_forest_of_thin_posts_is_crossed_nearly_straight() {
    let mut random = Random::new(1);
    let mut world = world_of((0..2000).map(|_| Wall::round(random.in_ball() * 100.0, 0.05)));
    world.add_wall(Wall::polyline([[0.0, -200.0], [0.0, 30.0]])).unwrap();
    let route = world.route([-40.0, 0.0], [40.0, 0.0], 0.1).unwrap();
    assert!((100.0..101.0).contains(&route.length()), "{}", route.length());
}

#[test]
fn planes_and_solid_bounds_close_the_way_round_a_wall() {
    let fences: [fn(&mut impel::World2); 3] = [
        |world| drop(world.add_wall(Wall::plane([0.0, -2.0], [0.0, 1.0]))),
        |world| {
            drop(world.set_bounds(Bounds::new(
                BoundsKind::Bounce,
                Region::boxed([-9.0, -2.0], [9.0, 9.0]),
            )))
        },
        |world| {
            drop(world.set_bounds(Bounds::new(BoundsKind::Clamp, Region::round([0.0, 7.0], 9.0))))
        },
    ];
    for fence in fences {
        let mut world = lines(&[&[[0.0, -1.9], [0.0, 4.0]]]);
        let length =
            |world: &impel::World2| world.route([-3.0, 0.0], [3.0, 0.0], 0.1).unwrap().length();
        assert!(length(&world) < 7.5);
        fence(&mut world);
        assert_near(length(&world), 10.0 + 0.2 * libm::atanf(4.0 / 3.0), 0.01);
    }
}

#[test]
fn a_route_goes_across_the_seam_of_a_world_that_wraps() {
    let mut world = lines(&[&[[10.0, 0.0], [10.0, 20.0]], &[[1.0, 6.0], [1.0, 13.0]]]);
    world
        .set_bounds(Bounds::new(BoundsKind::Wrap, Region::boxed([0.0, 0.0], [20.0, 20.0])))
        .unwrap();
    let route = world.route([5.0, 10.0], [17.0, 10.0], 0.0).unwrap();
    assert_near(route.length(), 10.0, 1e-3);
    assert_close(*route.points().last().unwrap(), [-3.0, 10.0], 1e-5);
}

#[test]
fn with_no_way_in_a_route_ends_as_near_as_it_can() {
    let world = world_of([
        Wall::polyline([[4.0, -3.0], [10.0, -3.0], [10.0, 3.0], [4.0, 3.0]]).closed(true)
    ]);
    for (from, to, end) in [
        ([0.0, 0.0], [5.0, 1.0], [3.5, 1.0]),
        ([0.0, 0.0], [9.0, 0.0], [10.5, 0.0]),
        ([5.0, 0.0], [50.0, 1.0], [9.5, 1.0]),
        ([5.0, 0.0], [50.0, 50.0], [9.5, 2.5]),
    ] {
        let route = world.route(from, to, 0.5).unwrap();
        assert!(!route.is_complete());
        assert_close(*route.points().last().unwrap(), end, 1e-3);
    }
}

#[test]
fn three_dimensions_and_bad_arguments_are_refused() {
    let mut solid = World3::new();
    let message = |error: impel::Error| error.to_string();
    assert!(
        message(solid.add_force(Navigate::new([1.0, 2.0, 3.0])).unwrap_err())
            .contains("only in 2D")
    );
    assert!(message(solid.route([0.0; 3], [1.0; 3], 1.0).unwrap_err()).contains("only in 2D"));
    let mut world = lines(&[]);
    assert!(message(world.route([0.0, f32::NAN], [1.0; 2], 1.0).unwrap_err()).contains("from"));
    assert!(message(world.route([0.0; 2], [1.0; 2], -1.0).unwrap_err()).contains("radius"));
    let idle = world.add_body(walker([0.0, 0.0], 0.3)).unwrap();
    world.add_force(Navigate::own_goal()).unwrap();
    assert_eq!(world.route_of(idle), None);
}
