//! Avoiding bodies, and queueing.

use std::f32::consts::TAU;

use impel::forces::{Arrive, AvoidBodies, AvoidWalls, Basket, Queue, Seek};
use impel::{Body, BodyId, Force, Vector, Wall, World3};

use super::trial::{SETTINGS, SPEED, Trial, assert_within};
use crate::support::{assert_close, assert_near, position, worst_overlap};

fn closest_pair<const D: usize>(trial: &Trial<D>, bodies: &[BodyId]) -> f32 {
    let places: Vec<_> = bodies.iter().map(|&body| trial.place(body)).collect();
    let pairs = (0..places.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    pairs.map(|(a, b)| (places[a] - places[b]).length()).fold(f32::INFINITY, f32::min)
}

/// Sends agents of radius 0.5 across a circle, and gives the closest that two came.
fn swap_sides<const D: usize>(
    mut trial: Trial<D>,
    count: u16,
    acceleration: f32,
    seconds: f32,
) -> f32 {
    let start = |index| Vector::new([10.0, 0.0]).rotate(TAU * f32::from(index) / f32::from(count));
    let body =
        |index| trial.agent_at(start(index).into()).max_force(acceleration * trial.setting.mass);
    let bodies: Vec<_> = (0..count).map(body).collect();
    let agents: Vec<_> = bodies.into_iter().map(|body| trial.add(body.radius(0.5))).collect();
    trial.force(AvoidBodies::new());
    for (index, &agent) in (0..count).zip(&agents) {
        trial.force(Arrive::new(trial.at((-start(index)).into())).on(agent));
    }
    let closest = trial.least(seconds, |trial| closest_pair(trial, &agents));
    (0..count)
        .zip(agents)
        .for_each(|(index, agent)| trial.assert_parked(agent, (-start(index)).into()));
    closest
}

everywhere! {
    fn two_agents_exactly_head_on_pass_closely(trial) {
        for acceleration in [3.0, 20.0, 1e9] {
            assert_within(swap_sides(trial.clone(), 2, acceleration, 7.0), 1.0..1.6);
        }
    }

    fn a_ring_of_agents_swaps_sides_with_no_contact_or_deadlock(trial) {
        for (count, acceleration) in [(3, 20.0), (4, 1e9), (8, 20.0), (16, 20.0)] {
            println!("{count}");
            assert_within(swap_sides(trial.clone(), count, acceleration, 12.0), 1.0..);
        }
    }

    fn a_body_that_will_not_give_way_is_gone_round(trial) {
        for velocity in [0.0, -4.0] {
            let mut trial = trial.clone();
            let agent = trial.add(trial.agent_at([0.0, 0.0]).radius(0.5));
            let rock = trial.add(Body::at(trial.at([14.0, 0.0])).velocity(trial.along([velocity, 0.0])).radius(1.5));
            trial.force(AvoidBodies::new().on(agent));
            trial.force(Arrive::new(trial.at([20.0, 0.0])).on(agent));
            assert_within(trial.least(6.0, |trial| trial.apart(agent, rock)), 2.0..2.8);
            trial.assert_parked(agent, [20.0, 0.0]);
        }
    }

    fn bodies_that_will_miss_get_no_force(trial) {
        let courses = [([0.0, 0.0], SPEED), ([20.0, 1.3], -SPEED), ([2.0, -1.3], SPEED), ([-3.0, 0.0], 1.0)];
        let agents = courses.map(|(start, speed)| {
            (trial.add(trial.agent_at(start).radius(0.5).velocity(trial.along([speed, 0.0]))), speed)
        });
        trial.force(AvoidBodies::new());
        trial.run(4.0);
        agents.iter().for_each(|&(agent, speed)| assert_close(trial.velocity(agent), [speed, 0.0, 0.0], 0.0));
    }

    fn agents_on_one_spot_part(trial) {
        let [a, b] = [(); 2].map(|()| trial.add(trial.agent_at([7.0, 2.0]).radius(0.5)));
        trial.force(AvoidBodies::new());
        trial.run(2.0);
        assert_within(trial.apart(a, b), 1.0..);
        assert_close(trial.velocity(a) + trial.velocity(b), [0.0; 3], 1e-3);
    }

    fn a_crowd_that_avoids_itself_still_parks(trial) {
        let start = |index: u8| [f32::from(index % 4) * 2.0 - 15.0, f32::from(index / 4) * 2.0 - 3.0];
        let agents: Vec<_> = (0..16).map(|index| trial.add(trial.agent_at(start(index)).radius(0.5))).collect();
        trial.force(AvoidBodies::new());
        trial.force(Arrive::new(trial.at([7.0, 0.0])).basket(Basket::new(8.0).flat(3.0)));
        assert_within(trial.least(25.0, |trial| closest_pair(trial, &agents)), 1.0..);
        for agent in agents {
            assert_within(trial.distance(agent, [7.0, 0.0]), ..6.0);
            assert_within(trial.speed(agent), ..0.3);
        }
    }

    fn avoidance_holds_even_when_a_wish_comes_first(trial) {
        let pair = [-6.0, 6.0].map(|x| trial.add(trial.agent_at([x, 0.0]).radius(0.5).goal(trial.at([-x, 0.0]))));
        trial.force(Arrive::own_goal());
        trial.force(AvoidBodies::new());
        assert_within(trial.least(5.0, |trial| trial.apart(pair[0], pair[1])), 1.0..);
        trial.assert_parked(pair[0], [6.0, 0.0]);
    }

    fn a_row_of_standing_bodies_is_gone_round(trial) {
        let agent = trial.add(trial.agent_at([-6.0, 0.1]).radius(0.3));
        for y in [-1.5, -0.5, 0.5, 1.5] {
            trial.add(Body::at(trial.at([0.0, y])).radius(0.3).fixed());
        }
        trial.force(AvoidBodies::new());
        trial.force(Arrive::new(trial.at([6.0, 0.1])));
        assert_within(trial.most(5.0, |trial| worst_overlap(&trial.world)), ..=0.0);
        trial.assert_parked(agent, [6.0, 0.1]);
    }

    fn those_who_share_a_goal_gather_round_it_and_hold_still(trial) {
        let start = |index: u8| [f32::from(index % 5) * 1.5 - 16.0, f32::from(index / 5) * 1.5 - 3.1];
        let agents: Vec<_> =
            (0..20).map(|index| trial.add(trial.agent_at(start(index)).radius(0.5).face_velocity(true))).collect();
        trial.force(AvoidBodies::new());
        trial.force(Arrive::new(trial.at([0.0, 0.0])));
        assert_within(trial.most(10.0, |trial| worst_overlap(&trial.world)), ..0.05);
        let headings = |trial: &Trial<D>| Vec::from_iter(trial.world.bodies().map(|body| body.heading()));
        let before = headings(&trial);
        assert_within(trial.most(1.0, |trial| agents.iter().map(|&it| trial.speed(it)).fold(0.0, f32::max)), ..0.02);
        assert_eq!(headings(&trial), before);
        // Twenty discs of radius 0.625, with their margins, fill half of a circle of radius 4.5. Its edge is ragged.
        agents.iter().for_each(|&agent| assert_within(trial.distance(agent, [0.0, 0.0]), ..5.5));
    }

    fn a_queue_forms_in_order_behind_whoever_stops_first(trial) {
        let line = [-3.0, -8.0, -10.0].map(|x| trial.add(trial.agent_at([x, 0.0]).radius(0.5)));
        trial.force(Queue::new().margin(0.5));
        trial.force(Arrive::new(trial.at([8.0, 0.0])));
        assert_within(trial.least(9.0, |trial| closest_pair(trial, &line)), 1.45..);
        line.into_iter().zip([8.0, 6.5, 5.0]).for_each(|(agent, x)| trial.assert_parked(agent, [x, 0.0]));
    }

    fn a_queue_keeps_pace_with_a_slow_leader_and_ignores_the_next_lane(trial) {
        let leader = trial.add(Body::at(trial.at([4.0, 0.0])).velocity(trial.along([1.0, 0.0])).radius(0.5).fixed());
        let [behind, beside] = [0.0, 2.0].map(|y| trial.add(trial.agent_at([0.0, y]).radius(0.5)));
        trial.force(Queue::new());
        trial.force(Seek::new(trial.at([90.0, 0.0])));
        trial.run(6.0);
        assert_near(trial.speed(behind), 1.0, 0.01);
        assert_near(trial.apart(behind, leader), 1.25, 0.02);
        assert_near(trial.speed(beside), SPEED, 1e-3);
    }
}

#[test]
fn a_tie_is_broken_along_every_axis() {
    for axis in 0..3 {
        let end = Vector::<3>::from_fn(|other| if other == axis { 5.0 } else { 0.0 });
        let mut world = World3::new();
        world.add_force(AvoidBodies::new()).unwrap();
        let [a, b] = [end, -end].map(|start| {
            let agent = world.add_body(Body::at(start).radius(0.5).max_speed(2.0)).unwrap();
            world.add_force(Arrive::new(-start).on(agent)).unwrap();
            agent
        });
        for _ in 0..400 {
            world.step().unwrap();
            assert_within((position(&world, a) - position(&world, b)).length(), 1.0..);
        }
        assert_close(position(&world, a), (-end).into(), 1e-3);
    }
}

#[test]
fn a_crowd_files_through_a_doorway_and_queueing_keeps_it_from_crushing() {
    for setting in SETTINGS {
        let squeeze = |queues: bool| {
            println!("{setting:?}, queues: {queues}");
            let mut trial = Trial::<2>::new(setting);
            for side in [-1.0, 1.0] {
                let ends = [1.2, 30.0].map(|y| Vector::new([10.0, y * side]));
                trial.wall(|shift| Wall::polyline(ends.map(|end| end + shift)));
            }
            let start = |index: u8| [f32::from(index % 5) * -1.7, f32::from(index / 5) * 1.9 - 4.6];
            let agents: Vec<_> =
                (0..30).map(|index| trial.add(trial.agent_at(start(index)).radius(0.4))).collect();
            trial.force(AvoidWalls::new());
            if queues {
                trial.force(AvoidBodies::new());
                trial.force(Queue::new());
            }
            let route = [[0.0, 0.0], [10.0, 0.0], [90.0, 0.0]].map(|point| trial.at(point));
            trial.force(impel::forces::FollowPath::new(route).width(2.0));
            let closest = trial.least(16.0, |trial| closest_pair(trial, &agents));
            agents.iter().for_each(|&agent| assert_within(trial.place(agent).x(), 11.0..));
            assert_eq!(trial.hits, 0);
            closest
        };
        assert_within(squeeze(false), ..0.4);
        assert_within(squeeze(true), 0.8..);
    }
}
