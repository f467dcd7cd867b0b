//! Walls that are met across the seam of a world that wraps.

use impel::forces::{Fluid, Gravity};
use impel::{Body, Bounds, BoundsKind, Region, Spring, Wall, World2};

use super::{G, add_box, dead};
use crate::support::{assert_close, assert_near, position, run, velocity};

fn wrapped(wall: Wall<2>) -> World2 {
    let mut world = World2::new();
    let bounds = Bounds::new(BoundsKind::Wrap, Region::boxed([0.0, -10.0], [10.0, 10.0]));
    world.set_bounds(bounds).unwrap();
    world.add_force(Gravity::new([0.0, -G])).unwrap();
    world.add_wall(wall).unwrap();
    world
}

/// Floors at a height of 0, which end `inset` short of the seam on each side.
fn floors(inset: f32) -> [Wall<2>; 2] {
    let (left, right) = (inset, 10.0 - inset);
    [Wall::polyline([[left, 0.0], [right, 0.0]]), Wall::boxed([left, -1.0], [right, 0.0])]
}

#[test]
fn a_crate_rests_across_the_seam_of_a_floor() {
    for floor in [0.3, 0.0, -0.2, -3.0].into_iter().flat_map(floors) {
        let mut world = wrapped(floor.friction(0.5));
        let id = add_box(&mut world, [0.1, 0.5], [2.0, 1.0], dead());
        run(&mut world, 120);
        assert_close(position(&world, id), [0.1, 0.5], 0.01);
        assert_near(world.body(id).unwrap().angle(), 0.0, 0.01);
    }
}

#[test]
fn a_crate_and_a_ball_slide_over_the_seam_of_a_floor() {
    let plane = Wall::plane([0.0, 0.0], [0.0, 1.0]);
    for floor in [0.0, -0.2, -3.0].into_iter().flat_map(floors).chain([plane]) {
        let mut world = wrapped(floor);
        let sliding = dead().velocity([3.0, 0.0]);
        let ids = [
            add_box(&mut world, [7.0, 0.5], [2.0, 1.0], sliding.clone()),
            world.add_body(sliding.position([4.0, 0.5]).radius(0.5).friction(0.5)).unwrap(),
        ];
        for _ in 0..400 {
            world.step().unwrap();
            for id in ids {
                assert_near(velocity(&world, id).x(), 3.0, 0.02);
                assert_near(position(&world, id).y(), 0.5, 0.002);
            }
        }
    }
}

#[test]
fn a_plank_of_solid_spring_lies_across_a_gap_at_the_seam() {
    for floor in floors(0.3) {
        let mut world = wrapped(floor.friction(0.5));
        let ends = [9.0, 1.0].map(|x| dead().position([x, 0.1]).radius(0.1));
        let [a, b] = ends.map(|end| world.add_body(end).unwrap());
        world.add_spring(Spring::between(a, b).rigid(true).solid(true)).unwrap();
        let load = add_box(&mut world, [0.0, 0.45], [0.5, 0.5], dead().friction(0.5));
        run(&mut world, 120);
        assert_near(position(&world, load).y(), 0.45, 0.01);
    }
}

/// The line is 0.1 past the seam, so each turns at 9.6, after 0.8 of its 2 seconds.
#[test]
fn matter_bounces_off_a_wall_that_is_just_across_the_seam() {
    let mut world = wrapped(Wall::polyline([[0.1, -9.0], [0.1, 9.0]]));
    world.add_force(Gravity::new([0.0, G])).unwrap();
    let thrown = Body::new().collide(true).velocity([2.0, 0.0]);
    let shape = add_box(&mut world, [8.0, 5.0], [1.0, 1.0], thrown.clone());
    let ball = world.add_body(thrown.position([8.0, 0.0]).radius(0.5).friction(0.5)).unwrap();
    run(&mut world, 120);
    assert_close(position(&world, shape), [7.2, 5.0], 0.02);
    assert_close(position(&world, ball), [7.2, 0.0], 0.02);
}

/// It lies between a disc and that disc's image: 5.4 from each centre, and 5 to the side.
#[test]
fn a_ball_rests_on_both_sides_of_one_wall_and_resumes_bit_for_bit() {
    for friction in [0.0, 0.5] {
        let mut world = wrapped(Wall::round([5.0, 0.0], 4.9).friction(0.5));
        let ball = dead().position([0.1, 2.3]).radius(0.5).friction(friction);
        let ball = world.add_body(ball).unwrap();
        world.add_body(dead().position([0.1, 3.2]).radius(0.4)).unwrap();
        for _ in 0..120 {
            let mut resumed = World2::from_snapshot(&world.snapshot().unwrap()).unwrap();
            assert_eq!((resumed.step(), resumed.hash()), (world.step(), world.hash()));
        }
        assert_near(position(&world, ball).y(), f32::sqrt(5.4 * 5.4 - 25.0), 0.01);
    }
}

#[test]
fn a_liquid_feels_a_floor_once_where_its_ends_meet() {
    let height_at_the_seam = |floor| {
        let mut world = wrapped(floor);
        let drop =
            |place: u8| [0.25 * f32::from(place % 40) + 0.1, 0.25 * f32::from(place / 40) + 0.125];
        (0..200).for_each(|place| _ = world.add_body(Body::at(drop(place))).unwrap());
        world.add_force(Fluid::new(0.25)).unwrap();
        run(&mut world, 30);
        world.bodies().next().unwrap().position().y()
    };
    let on_a_plane = height_at_the_seam(Wall::plane([0.0, 0.0], [0.0, 1.0]));
    for floor in floors(0.0) {
        assert_near(height_at_the_seam(floor), on_a_plane, 0.005);
    }
}
