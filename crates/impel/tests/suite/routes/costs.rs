//! Ground that costs more or less, and crowds.

use impel::forces::{AvoidBodies, Cost, Navigate};
use impel::{Event, Party, Region, Route, Vector, Wall};

use super::plans::{lines, run, tally, walker};
use crate::support::assert_near;

/// The route of a body that then walks it.
fn route(from: [f32; 2], to: [f32; 2], cost: Cost<2>) -> Route<2> {
    let mut world = lines(&[]);
    let me = world.add_body(walker(from, 0.1).goal(to)).unwrap();
    world.add_force(Navigate::own_goal().costs([cost])).unwrap();
    let route = world.route_of(me).unwrap();
    let (mut walked, mut events) = (0.0, Vec::new());
    for _ in 0..40 * route.length() as usize {
        events.extend(run(&mut world, 1.0 / 60.0));
        walked += world.body(me).unwrap().velocity().length() / 60.0;
    }
    assert_eq!(tally(&events), [1, 0, 0]);
    assert_near(walked / route.length(), 1.0, 0.03);
    route
}

#[test]
fn a_swamp_is_gone_round_if_that_is_cheaper() {
    let swamp =
        |cost| route([-5.0, 0.0], [5.0, 0.0], Cost::new(Region::round([0.0, 0.0], 3.0), cost));
    // Round it is 8 + 3 (π - 2 acos 0.6), and through it is 4 + 6 times the cost.
    assert_near(swamp(4.0).length(), 11.86, 0.1);
    assert_near(swamp(1.1).length(), 10.0, 0.05);
}

#[test]
fn a_road_is_joined_at_the_angle_that_snell_gives() {
    let road = Region::boxed([-2.0, 5.0], [42.0, 6.0]);
    let points = route([0.0, 0.0], [40.0, 0.0], Cost::new(road, 0.5)).points().to_vec();
    let cost = |ends: &[Vector<2>]| {
        (ends[1] - ends[0]).length()
            * if road.contains((ends[0] + ends[1]) * 0.5) { 0.5 } else { 1.0 }
    };
    // At 30° from the normal, it is 2 × 5 / cos 30° off the road, and 40 - 2 × 5 tan 30° on it.
    assert_near(points.windows(2).map(cost).sum::<f32>(), 28.66, 0.3);
}

#[test]
fn a_crowd_shares_two_doors_and_nobody_dithers_between_them() {
    let use_of_far_door = |crowding: f32| {
        let mut world = lines(&[
            &[[-30.0, 0.0], [0.0, 0.0]],
            &[[1.0, 0.0], [7.0, 0.0]],
            &[[8.0, 0.0], [30.0, 0.0]],
        ]);
        let far = world.add_wall(Wall::polyline([[7.0, 0.0], [8.0, 0.0]]).sensor(true)).unwrap();
        let place = |at: u8| [f32::from(at % 10) * 0.8 - 4.0, f32::from(at / 10) * 0.8 + 2.0];
        let body = |at| walker(place(at), 0.25).max_speed(1.4);
        let ids: Vec<_> = (0..100).map(|at| world.add_body(body(at)).unwrap()).collect();
        world
            .add_force(Navigate::new([0.5, -9.0]).within(3.0).leave(true).crowding(crowding))
            .unwrap();
        world.add_force(AvoidBodies::new()).unwrap();
        // For each body: the way that it is going along the wall, how far it has got, and how often it has
        // turned back by more than it might be jostled.
        let (mut through, mut swings) = (0, [(0.0, 0.0, 0); 100]);
        while world.body_count() > 0 {
            assert!(world.time() < 90.0);
            let is_far = |event: &&Event<2>| matches!(event, Event::Cross(it) if it.other == Party::Wall(far));
            through += run(&mut world, 0.25).iter().filter(is_far).count();
            for (&id, (way, furthest, turns)) in ids.iter().zip(&mut swings) {
                let Some(at) = world.body(id).map(|it| it.position()).filter(|at| at.y() > 0.0)
                else {
                    continue;
                };
                if *way == 0.0 || (at.x() - *furthest) * *way > 0.0 {
                    (*way, *furthest) =
                        (if *way == 0.0 { (0.5 - at.x()).signum() } else { *way }, at.x());
                } else if (at.x() - *furthest).abs() > 2.0 {
                    (*way, *furthest, *turns) = (-*way, at.x(), *turns + 1);
                }
            }
        }
        (through, world.time(), swings.map(|it| it.2))
    };
    let [(stubborn, slow, _), (shrewd, quick, turns)] = [0.0, 1.0].map(use_of_far_door);
    assert!(stubborn == 0 && shrewd > 20 && quick < 0.85 * slow);
    assert!(turns.iter().all(|&count| count <= 2), "{turns:?}");
}
