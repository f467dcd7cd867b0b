//! Bodies under `navigate`.

use impel::forces::{AvoidBodies, AvoidWalls, FollowFlow, Navigate, Pedestrian};
use impel::{Body, Bounds, BoundsKind, Event, Force, Random, Region, Target, Vector, Wall};

use super::plans::{free_point, lines, random_plan, run, tally, walker, world_of};
use crate::support::{assert_close, assert_near, position};

#[test]
fn every_agent_with_a_route_arrives_and_the_rest_say_so() {
    // The later seeds lead through gaps that a body barely fits, and a point round a sharp corner.
    for seed in (0..45).chain([694, 1423, 1757, 2173, 2842, 4604]) {
        let mut world = world_of(random_plan(seed));
        let mut random = Random::new(seed).fork(2);
        let mut routes = Vec::new();
        for radius in [0.0, 0.3, 0.3, random.between(0.4, 0.95)] {
            let [from, to] = [(); 2].map(|()| free_point(&world, radius, &mut random));
            let agility = [4.0, 12.0, 1e6][random.bits() as usize % 3];
            let id = world.add_body(walker(from, radius).max_force(agility).goal(to)).unwrap();
            routes.push((id, world.route(from, to, radius).unwrap()));
        }
        world.add_force(Navigate::own_goal()).unwrap();
        let longest = routes.iter().map(|(_, route)| route.length()).fold(0.0, f32::max);
        let events = run(&mut world, 5.0 + longest / 2.0);
        for (id, route) in &routes {
            let short = (position(&world, *id) - *route.points().last().unwrap()).length();
            assert!(short < 0.02, "seed {seed}, {:?}: {route:?}", world.body(*id).unwrap());
        }
        let complete = routes.iter().filter(|(_, route)| route.is_complete()).count();
        assert_eq!(tally(&events)[..2], [complete, 4 - complete], "seed {seed}");
    }
}

#[test]
fn a_crowd_of_mixed_sizes_gets_through_a_random_plan_with_no_overlap() {
    // The later seeds bring bodies to a dead stop against each other.
    for seed in (0..4).chain([67, 107, 197, 215, 407, 818]) {
        let mut world = world_of(random_plan(seed));
        let mut random = Random::new(seed).fork(3);
        let exits = [(); 2].map(|()| free_point(&world, 0.5, &mut random));
        for count in 0..60 {
            let (radius, exit) = ([0.15, 0.25, 0.4][count % 3], exits[count % 2]);
            let at = free_point(&world, radius, &mut random);
            if world.bodies_within(at, radius).count() == 0
                && world.route(at, exit, 1.1 * radius).unwrap().is_complete()
            {
                world.add_body(walker(at, radius).goal(exit)).unwrap();
            }
        }
        world.add_force(Navigate::own_goal().within(0.6).leave(true)).unwrap();
        world.add_force(AvoidBodies::new()).unwrap();
        while world.body_count() > 0 {
            run(&mut world, 0.1);
            assert!(world.time() < 90.0, "seed {seed}: {} are left", world.body_count());
            assert!(crate::support::worst_overlap(&world) < 0.05, "seed {seed}");
        }
    }
}

#[test]
fn a_lone_body_walks_little_further_than_its_route_and_touches_nothing() {
    for with_feelers in [false, true] {
        let mut world = lines(&[&[[-2.0, 3.0], [2.0, 3.0], [2.0, -4.0], [-2.0, -4.0]]]);
        let me = world.add_body(walker([0.0, 0.0], 0.3).goal([8.0, 0.0])).unwrap();
        world.add_force(Navigate::own_goal()).unwrap();
        world.add_force(AvoidWalls::new().enabled(with_feelers)).unwrap();
        let planned = world.route_of(me).unwrap().length();
        let (mut walked, mut events) = (0.0, Vec::new());
        for _ in 0..480 {
            events.extend(run(&mut world, 1.0 / 60.0));
            walked += world.body(me).unwrap().velocity().length() / 60.0;
        }
        assert_near(walked / planned, 1.0, 0.03);
        assert_eq!(tally(&events), [1, 0, 0]);
    }
}

#[test]
fn a_body_squeezes_through_a_gap_that_it_only_just_fits() {
    let mut world = world_of([
        Wall::boxed([0.0, -50.0], [2.0, -0.505]),
        Wall::boxed([0.0, 0.505], [2.0, 50.0]),
    ]);
    let me = world.add_body(walker([-2.0, 3.0], 0.5).goal([4.0, 3.0])).unwrap();
    world.add_force(Navigate::own_goal()).unwrap();
    assert_eq!(tally(&run(&mut world, 10.0)), [1, 0, 0]);
    assert_close(position(&world, me), [4.0, 3.0], 1e-3);
}

#[test]
fn a_wall_counts_only_for_the_bodies_that_it_stops() {
    let mut world = lines(&[]);
    let [solid, ghost] = [(); 2].map(|()| world.add_body(walker([-3.0, 0.0], 0.0)).unwrap());
    world.add_wall(Wall::polyline([[0.0, -9.0], [0.0, 4.0]]).on(solid)).unwrap();
    world.add_wall(Wall::polyline([[1.0, -9.0], [1.0, 9.0]]).sensor(true)).unwrap();
    world.add_force(Navigate::new([3.0, 0.0])).unwrap();
    assert_near(world.route_of(solid).unwrap().length(), 10.0, 1e-4);
    assert_near(world.route_of(ghost).unwrap().length(), 6.0, 1e-4);
    assert_eq!(tally(&run(&mut world, 6.0)), [2, 0, 0]);
}

#[test]
fn a_moving_body_is_caught_round_a_wall_and_arrived_at_once() {
    let mut world = lines(&[&[[0.0, -10.0], [0.0, 10.0]]]);
    let prey =
        world.add_body(Body::at([2.0, 6.0]).radius(0.4).velocity([0.0, -1.0]).fixed()).unwrap();
    let hunter = world.add_body(walker([-2.0, 0.0], 0.3)).unwrap();
    world.add_force(Navigate::new(prey)).unwrap();
    world.add_force(AvoidBodies::new()).unwrap();
    assert_eq!(tally(&run(&mut world, 15.0)), [1, 0, 0]);
    assert!((position(&world, prey) - position(&world, hunter)).length() < 1.0);
}

#[test]
fn the_nearest_exit_is_the_one_with_the_shortest_route() {
    let mut world = lines(&[&[[1.0, -10.0], [1.0, 10.0]]]);
    for exit in [[2.0, 0.0], [-9.0, 0.0]] {
        world.add_body(Body::at(exit).fixed().group("exits")).unwrap();
    }
    world.add_body(walker([0.0, 0.0], 0.3)).unwrap();
    world.add_force(Navigate::new(Target::nearest("exits")).within(3.0).leave(true)).unwrap();
    let events = run(&mut world, 3.0);
    let [Event::Arrive(arrival)] = &events[..] else { panic!("{events:?}") };
    assert_close(arrival.point, [-6.05, 0.0], 0.06);
    assert_eq!(world.body_count(), 2);
}

#[test]
fn members_of_a_group_make_for_each_other_and_not_for_themselves() {
    let mut world = lines(&[&[[0.0, -2.0], [0.0, 5.0]]]);
    let pair = [-3.0, 3.0].map(|x| world.add_body(walker([x, 0.0], 0.2)).unwrap());
    world.add_force(Navigate::new(Target::nearest("walkers"))).unwrap();
    assert_eq!(tally(&run(&mut world, 4.0))[0], 2);
    assert!(pair.iter().all(|&id| position(&world, id).y() < -1.5));
}

#[test]
fn a_goal_close_to_a_wall_is_arrived_at_and_each_new_goal_is_too() {
    let mut world = lines(&[&[[0.0, 5.0], [5.0, 5.0], [5.0, 0.0]]]);
    let me = world.add_body(walker([0.0, 0.0], 0.5)).unwrap();
    world.add_force(Navigate::own_goal()).unwrap();
    for goal in [[2.0, 4.9], [4.99, 4.99], [5.1, 3.0]] {
        world.set_goal(me, goal).unwrap();
        assert_eq!(tally(&run(&mut world, 7.0)), [1, 0, 0], "{goal:?}");
    }
    assert_close(position(&world, me), [5.5, 3.0], 0.01);
}

#[test]
fn a_body_follows_its_route_across_a_seam() {
    let mut world = lines(&[&[[10.0, 0.0], [10.0, 20.0]], &[[19.0, 6.0], [19.0, 13.0]]]);
    world
        .set_bounds(Bounds::new(BoundsKind::Wrap, Region::boxed([0.0, 0.0], [20.0, 20.0])))
        .unwrap();
    let me = world.add_body(walker([9.0, 10.0], 0.3).goal([11.0, 10.0])).unwrap();
    world.add_force(Navigate::own_goal()).unwrap();
    assert_eq!(tally(&run(&mut world, 8.0)), [1, 0, 0]);
    assert_close(position(&world, me), [11.0, 10.0], 1e-3);
}

#[test]
fn a_crowd_keeps_its_width_round_a_corner() {
    let mut world = lines(&[
        &[[-40.0, -4.0], [4.0, -4.0], [4.0, 40.0]],
        &[[-40.0, 0.0], [0.0, 0.0], [0.0, 40.0]],
    ]);
    for at in 0..60_u8 {
        let place = Vector::new([-8.0 - f32::from(at / 4), -0.5 - f32::from(at % 4)]);
        world.add_body(walker(place, 0.3)).unwrap();
    }
    world.add_wall(Wall::polyline([[0.0, 0.0], [4.0, -4.0]]).sensor(true)).unwrap();
    world.add_force(Navigate::new([2.0, 35.0]).within(8.0).leave(true)).unwrap();
    world.add_force(AvoidBodies::new()).unwrap();
    let crossing =
        |event: Event<2>| if let Event::Cross(cross) = event { Some(cross) } else { None };
    let crossings: Vec<_> = run(&mut world, 14.0).into_iter().filter_map(crossing).collect();
    // In single file, 60 who are 0.6 wide would take 12 seconds to pass, even if they touched.
    assert_eq!(crossings.len(), 60);
    assert!(crossings[59].time - crossings[0].time < 10.0);
    assert!(crossings.iter().filter(|cross| cross.point.length() > 1.2).count() > 20);
}

#[test]
fn a_crowd_that_queued_at_a_door_still_gathers_round_its_goal() {
    let mut world = lines(&[&[[0.0, -30.0], [0.0, -1.0]], &[[0.0, 1.0], [0.0, 30.0]]]);
    for at in 0..120_u8 {
        world.add_body(walker([-4.0 - f32::from(at % 10), f32::from(at / 10) - 6.0], 0.3)).unwrap();
    }
    let goal = Vector::new([10.0, 6.0]);
    world.add_force(Navigate::new(goal)).unwrap();
    world.add_force(AvoidBodies::new()).unwrap();
    run(&mut world, 60.0);
    // With their margins, they would fill half of a disc of radius 6.5. The door is 11 away.
    assert!(world.bodies().all(|body| (body.position() - goal).length() < 9.0));
    assert!(world.bodies().all(|body| body.velocity().length() < 0.05));
}

#[test]
fn a_pedestrian_stops_short_of_a_wall_that_is_just_across_a_seam() {
    let mut world = lines(&[&[[-9.9, -9.0], [-9.9, 9.0]]]);
    world.set_bounds(Bounds::new(BoundsKind::Wrap, Region::boxed([-10.0; 2], [10.0; 2]))).unwrap();
    let me = world.add_body(walker([5.0, 0.0], 0.3)).unwrap();
    world.add_force(FollowFlow::new().x("1")).unwrap();
    world.add_force(Pedestrian::new()).unwrap();
    assert!(run(&mut world, 10.0).is_empty());
    assert_near(position(&world, me).x(), 9.8, 0.01);
}
