//! Walls that change during a run.

use impel::forces::{AvoidBodies, Cost, Navigate};
use impel::{Body, Bounds, BoundsKind, Force, Random, Region, Simd, Target, Wall, WallId, World2};

use super::plans::{
    SIDE, free_point, lines, point, random_plan, random_wall, run, tally, walker, world_of,
};
use crate::support::{assert_close, on_threads, position};

/// Adds, removes, moves or switches a wall.
fn edit(world: &mut World2, random: &mut Random) {
    let ids: Vec<WallId> = world.walls().map(|wall| wall.id()).collect();
    let id = ids[random.bits() as usize % ids.len()];
    let is_enabled = world.wall(id).unwrap().is_enabled();
    match random.bits() % 4 {
        0 if ids.len() > 1 => world.remove_wall(id),
        1 => world.edit_wall(id, |wall| wall.position(random.in_ball())),
        2 => world.edit_wall(id, |wall| wall.enabled(!is_enabled)),
        _ => world.add_wall(random_wall(random)).map(drop),
    }
    .unwrap();
}

#[test]
fn mended_routes_are_those_of_a_world_built_afresh() {
    for seed in 0..40 {
        let mut world = world_of(random_plan(seed));
        let mut random = Random::new(seed).fork(4);
        let goals = [(); 2].map(|()| point(&mut random));
        for _ in 0..12 {
            edit(&mut world, &mut random);
            let walls: Vec<_> =
                world.walls().filter_map(|wall| world.describe_wall(wall.id())).collect();
            for (goal, radius) in goals.into_iter().zip([0.2, 0.7]) {
                let from = point(&mut random);
                let afresh = world_of(walls.iter().rev().cloned());
                assert_eq!(
                    world.route(from, goal, radius),
                    afresh.route(from, goal, radius),
                    "seed {seed}"
                );
            }
        }
    }
}

/// A crowd with every kind of goal, some priced ground and a turning wall.
fn busy(seed: u64) -> World2 {
    let mut world = world_of(random_plan(seed));
    let mut random = Random::new(seed).fork(5);
    world.add_wall(Wall::boxed([10.0, 11.8], [14.0, 12.2]).spin(0.5 * (seed % 2) as f32)).unwrap();
    let quarry =
        world.add_body(Body::at(point(&mut random)).velocity(random.in_ball()).fixed()).unwrap();
    for _ in 0..2 {
        world.add_body(Body::at(point(&mut random)).fixed().group("exits")).unwrap();
    }
    for count in 0..70 {
        let radius = [0.25, 0.4][count % 2];
        let body = walker(free_point(&world, radius, &mut random), radius);
        let body = match count % 7 {
            0 => body.goal(point(&mut random)),
            1 => body.goal(quarry),
            _ => body.group("leavers"),
        };
        world.add_body(body).unwrap();
    }
    let costs = [Cost::new(Region::round(point(&mut random), 4.0), [0.5, 3.0][seed as usize % 2])];
    world.add_force(Navigate::own_goal().costs(costs)).unwrap();
    world
        .add_force(
            Navigate::new(Target::nearest("exits")).within(0.3).leave(seed % 4 < 2).on("leavers"),
        )
        .unwrap();
    world.add_force(AvoidBodies::new()).unwrap();
    world
}

#[test]
fn an_edited_world_a_rebuilt_one_and_a_reloaded_one_give_the_same_bits() {
    for seed in 0..4 {
        let mut world = busy(seed);
        let mut random = Random::new(seed).fork(6);
        for round in 0..8 {
            edit(&mut world, &mut random);
            // Each of these has to build its routes from nothing.
            let mut rebuilt = world.clone();
            let mut reloaded = World2::from_snapshot(&world.snapshot().unwrap()).unwrap();
            rebuilt.set_simd(Simd::Baseline);
            // A question must not change what happens.
            world.bodies().for_each(|body| drop(world.route_of(body.id())));
            let events = run(&mut world, 0.7);
            assert_eq!(
                events,
                on_threads(1, || run(&mut rebuilt, 0.7)),
                "seed {seed}, round {round}"
            );
            assert_eq!(events, run(&mut reloaded, 0.7));
            assert_eq!(
                [rebuilt.hash(), reloaded.hash()],
                [world.hash(); 2],
                "seed {seed}, round {round}"
            );
        }
    }
}

/// A crowd of this size gets a grid of distances to the walls, which a world that was just loaded lacks.
#[test]
fn a_large_crowd_moves_alike_when_it_is_reloaded_in_every_step() {
    for seed in 1..4 {
        let mut world = world_of(random_plan(seed));
        if seed != 1 {
            let region = Region::boxed([0.0; 2], [SIDE; 2]);
            world.set_bounds(Bounds::new(BoundsKind::Wrap, region)).unwrap();
        }
        let mut random = Random::new(seed).fork(7);
        let goal = free_point(&world, 0.2, &mut random);
        for _ in 0..200 {
            let at = free_point(&world, 0.2, &mut random);
            world.add_body(walker(at, 0.2).velocity(random.in_ball() * 3.0)).unwrap();
        }
        world.add_force(Navigate::new(goal)).unwrap();
        for step in 0..80 {
            if step == 40 {
                edit(&mut world, &mut random);
            }
            let mut reloaded = World2::from_snapshot(&world.snapshot().unwrap()).unwrap();
            reloaded.step().unwrap();
            world.step().unwrap();
            assert_eq!(reloaded.hash(), world.hash(), "seed {seed}, step {step}");
        }
    }
}

/// A wall along y with a door at 0, and a gap at 7.
fn with_door(is_shut: bool) -> (World2, WallId) {
    let mut world = lines(&[
        &[[0.0, -40.0], [0.0, -1.0]],
        &[[0.0, 1.0], [0.0, 6.0]],
        &[[0.0, 8.0], [0.0, 40.0]],
    ]);
    let door = world.add_wall(Wall::polyline([[0.0, -1.0], [0.0, 1.0]]).enabled(is_shut)).unwrap();
    world.add_force(Navigate::new([6.0, 0.0])).unwrap();
    (world, door)
}

#[test]
fn a_body_turns_for_a_door_that_opens_and_from_one_that_shuts() {
    for was_shut in [false, true] {
        let (mut world, door) = with_door(was_shut);
        let me = world.add_body(walker([-6.0, 0.0], 0.3)).unwrap();
        run(&mut world, 0.7);
        world.edit_wall(door, |door| door.enabled(!was_shut)).unwrap();
        while position(&world, me).x() < 0.0 {
            assert_eq!(tally(&run(&mut world, 0.05)), [0; 3]);
        }
        assert_eq!(position(&world, me).y() < 1.0, was_shut);
        assert_eq!(tally(&run(&mut world, 5.0)), [1, 0, 0]);
    }
}

#[test]
fn a_body_that_is_shut_out_says_so_once_and_goes_in_when_it_can() {
    let mut world =
        lines(&[&[[4.0, 1.0], [4.0, 3.0], [9.0, 3.0], [9.0, -3.0], [4.0, -3.0], [4.0, -1.0]]]);
    let door = world.add_wall(Wall::polyline([[4.0, -1.0], [4.0, 1.0]])).unwrap();
    let me = world.add_body(walker([0.0, 0.0], 0.3).goal([8.0, 0.0])).unwrap();
    world.add_force(Navigate::own_goal()).unwrap();
    assert_eq!(tally(&run(&mut world, 7.0)), [0, 1, 0]);
    assert_close(position(&world, me), [9.3, 0.0], 0.01);
    world.remove_wall(door).unwrap();
    assert_eq!(tally(&run(&mut world, 8.0)), [1, 0, 0]);
}

#[test]
fn a_wall_that_is_moving_is_gone_round_too() {
    let mut world = world_of([Wall::polyline([[0.0, -6.0], [0.0, 6.0]]).velocity([-0.3, 0.0])]);
    world.add_body(walker([-4.0, 0.0], 0.3).goal([4.0, 0.0])).unwrap();
    world.add_force(Navigate::own_goal()).unwrap();
    assert_eq!(tally(&run(&mut world, 8.0)), [1, 0, 0]);
}
