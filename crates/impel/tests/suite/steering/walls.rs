//! Avoiding walls.

use impel::forces::{Arrive, AvoidWalls, Basket, Flock, Wander};
use impel::{Bounds, BoundsKind, Force, Random, Region, Vector, Wall};

use super::trial::{SETTINGS, SPEED, Setting, Trial, assert_within};
use crate::support::assert_near;

/// Sends an agent to `goal`, and checks that it gets there in time and touches nothing.
#[track_caller]
fn cross<const D: usize>(mut trial: Trial<D>, start: [f32; 2], goal: [f32; 2], seconds: f32) {
    let agent = trial.add(trial.agent_at(start).radius(0.4));
    trial.force(AvoidWalls::new());
    trial.force(Arrive::new(trial.at(goal)));
    trial.run(seconds);
    trial.assert_parked(agent, goal);
    assert_eq!(trial.hits, 0);
}

/// Runs `check` in each setting, among 2D lines.
fn among(lines: &[&[[f32; 2]]], check: impl Fn(Trial<2>)) {
    for setting in SETTINGS {
        println!("{setting:?}");
        let mut trial = Trial::<2>::new(setting);
        for line in lines {
            trial
                .wall(|shift| Wall::polyline(line.iter().map(|&point| Vector::new(point) + shift)));
        }
        check(trial);
    }
}

everywhere! {
    fn a_disc_is_passed_on_the_near_side_at_any_strength_or_weight(trial) {
        for (side, acceleration, weight, response) in [
            (1.0, 20.0, 1.0, 0.0),
            (-1.0, 1e9, 1.0, 0.0),
            (0.0, 20.0, 1.0, 0.0),
            (0.0, 2.0, 1.0, 0.0),
            (0.0, 1e9, 10.0, 0.0),
            (1.0, 20.0, 1.0, 0.3),
        ] {
            println!("{side} {acceleration} {weight} {response}");
            let mut trial = trial.clone();
            trial.disc([12.0, side], 3.0);
            let body = trial.agent_at([0.0, 0.0]).radius(0.4).max_force(acceleration * trial.setting.mass);
            let agent = trial.add(body);
            trial.force(AvoidWalls::new().weight(weight));
            trial.force(Arrive::new(trial.at([24.0, 0.0])).response(response));
            trial.watch(14.0, |trial| {
                assert_within(trial.distance(agent, [12.0, side]), 3.4..);
                assert_within(trial.place(agent).y() * side, ..0.5);
            });
            trial.assert_parked(agent, [24.0, 0.0]);
        }
    }

    fn overlapping_discs_are_one_obstacle(trial) {
        for y in [-2.5, 2.5] {
            trial.disc([12.0, y], 3.0);
        }
        cross(trial, [0.0, 0.0], [24.0, 0.0], 8.0);
    }

    fn a_goal_just_short_of_a_wall_is_reached_with_no_detour(trial) {
        trial.disc([16.0, 0.0], 5.0);
        cross(trial, [0.0, 0.0], [10.0, 0.0], 2.5);
    }

    fn a_coasting_body_swerves_and_keeps_its_speed(trial) {
        trial.disc([15.0, 0.0], 3.0);
        let agent = trial.add(trial.agent_at([0.0, 0.0]).radius(0.4).velocity(trial.along([SPEED, 0.0])));
        trial.force(AvoidWalls::new());
        trial.run(0.25);
        assert_eq!(trial.velocity(agent).to_array(), [SPEED, 0.0, 0.0], "it is over 2 s away");
        assert_within(trial.least(5.0, |trial| trial.distance(agent, [15.0, 0.0])), 3.4..3.7);
        assert_within(trial.speed(agent), 0.95 * SPEED..);
    }

    fn a_near_miss_gets_no_force(trial) {
        trial.disc([8.0, 3.6], 3.0);
        let agent = trial.add(trial.agent_at([0.0, 0.0]).radius(0.4).velocity(trial.along([SPEED, 0.0])));
        trial.force(AvoidWalls::new());
        trial.run(4.0);
        assert_eq!(trial.velocity(agent).to_array(), [SPEED, 0.0, 0.0]);
    }

    fn a_box_is_gone_round(trial) {
        let half = Vector::new([3.0; D]);
        let center = trial.along([12.0, 0.0]);
        trial.wall(|shift| Wall::boxed(center - half + shift, center + half + shift));
        cross(trial, [0.0, 0.0], [24.0, 0.0], 8.0);
    }

    fn a_parked_body_steps_aside_for_a_moving_wall_and_comes_back(trial) {
        let (center, velocity) = (trial.along([-12.0, 0.3]), trial.along([2.0, 0.0]));
        trial.wall(|shift| Wall::round(center + shift, 2.0).velocity(velocity));
        cross(trial, [0.0, 0.0], [0.0, 0.0], 12.0);
    }

    fn a_flock_crosses_a_field_of_discs_untouched(trial) {
        for center in [[-12.0, 1.0], [-3.0, -5.0], [5.0, 3.0]] {
            trial.disc(center, 3.0);
        }
        let mut random = Random::new(5);
        let mut start = || (random.in_ball() * 6.0 + Vector::new([-30.0, 0.0])).into();
        let agents: Vec<_> = (0..30).map(|_| trial.add(trial.agent_at(start()).radius(0.4))).collect();
        trial.force(AvoidWalls::new());
        trial.force(Flock::new(3.0));
        trial.force(Arrive::new(trial.at([20.0, 0.0])).basket(Basket::new(6.0).flat(1.0)));
        trial.run(16.0);
        assert_eq!(trial.hits, 0);
        agents.iter().for_each(|&agent| assert_within(trial.distance(agent, [20.0, 0.0]), ..6.0));
    }

    fn wanderers_in_a_small_room_neither_touch_it_nor_stall(trial) {
        let room = Region::boxed([-6.0; D], [6.0; D]);
        trial.setting.wraps = false;
        trial.world.set_bounds(Bounds::new(BoundsKind::Bounce, room)).unwrap();
        let agents: Vec<_> = (0..10).map(|_| trial.add(trial.agent_at([0.0, 0.0]).radius(0.4))).collect();
        trial.force(AvoidWalls::new());
        trial.force(Wander::new());
        let (mut travelled, dt) = (0.0, 1.0 / trial.setting.rate);
        trial.watch(20.0, |trial| travelled += agents.iter().map(|&agent| trial.speed(agent) * dt).sum::<f32>());
        assert_eq!(trial.hits, 0);
        assert_within(travelled / (10.0 * 20.0 * SPEED), 0.75..);
    }
}

#[test]
fn a_long_line_met_square_on_is_followed_to_its_end() {
    among(&[&[[12.0, -20.0], [12.0, 20.0]]], |trial| cross(trial, [0.0, 0.0], [15.0, 0.0], 13.0));
}

#[test]
fn a_shallow_pocket_is_no_trap() {
    let pocket = [[9.0, -5.0], [13.0, 0.0], [9.0, 5.0]];
    among(&[&pocket], |trial| cross(trial, [-3.0, 0.0], [20.0, 0.0], 10.0));
}

#[test]
fn a_doorway_off_to_the_side_is_found() {
    let (low, high) = ([[12.0, -40.0], [12.0, 3.0]], [[12.0, 5.0], [12.0, 40.0]]);
    among(&[&low, &high], |trial| cross(trial, [0.0, 0.0], [20.0, 2.0], 6.0));
}

#[test]
fn a_corridor_is_followed_round_a_corner() {
    let outer = [[-2.0, -1.5], [21.5, -1.5], [21.5, 20.0]];
    let inner = [[-2.0, 1.5], [18.5, 1.5], [18.5, 20.0]];
    among(&[&outer, &inner], |trial| cross(trial, [0.0, 0.0], [20.0, 12.0], 9.0));
}

#[test]
fn cutting_a_line_into_pieces_changes_nothing() {
    let end = |pieces: u16| {
        let mut trial = Trial::<2>::new(SETTINGS[0]);
        let points =
            (0..=pieces).map(|index| [12.0, -3.0 + 8.0 * f32::from(index) / f32::from(pieces)]);
        trial.world.add_wall(Wall::polyline(points)).unwrap();
        let agent = trial.add(trial.agent_at([0.0, 0.0]).radius(0.4).velocity([SPEED, 0.0]));
        trial.force(AvoidWalls::new());
        trial.run(4.0);
        assert_eq!(trial.hits, 0);
        trial.place(agent)
    };
    assert_near((end(1) - end(200)).length(), 0.0, 0.02);
}

#[test]
fn a_point_keeps_off_a_line_and_ignores_one_that_does_not_stop_it() {
    let mut trial = Trial::<2>::new(SETTINGS[0]);
    let [solid, ghost] = [(); 2].map(|()| trial.agent([0.0, 0.0]));
    trial.world.add_wall(Wall::polyline([[8.0, -3.0], [8.0, 3.0]]).on(solid)).unwrap();
    trial.force(AvoidWalls::new());
    trial.force(Arrive::new([16.0, 0.0]));
    assert_eq!(trial.most(6.0, |trial| trial.place(ghost).y().abs()), 0.0);
    trial.assert_parked(solid, [16.0, 0.0]);
    assert_eq!(trial.hits, 0);
}

#[test]
fn a_large_crowd_takes_the_same_turns_as_each_of_its_bodies_alone() {
    fn check<const D: usize>(setting: Setting) {
        let (mut empty, mut random) = (Trial::<D>::new(setting), Random::new(2));
        for _ in 0..8 {
            let center = empty.at((random.in_ball() * 30.0).into());
            empty.world.add_wall(Wall::round(center, 2.0)).unwrap();
            let corner = empty.at((random.in_ball() * 30.0).into());
            empty.world.add_wall(Wall::boxed(corner, corner + Vector::new([3.0; D]))).unwrap();
        }
        empty.force(AvoidWalls::new());
        let mut crowd = empty.clone();
        for _ in 0..800 {
            let body = crowd.agent_at((random.in_ball() * 35.0).into()).radius(0.4);
            crowd.add(body.velocity(crowd.along(random.direction().into()) * SPEED));
        }
        let (together, mut turning) = (crowd.world.explain().unwrap(), 0);
        for body in crowd.world.bodies() {
            let mut alone = empty.clone();
            let id = alone.add(crowd.world.describe_body(body.id()).unwrap());
            let force = alone.world.explain().unwrap().total(id);
            assert_eq!(force, together.total(body.id()));
            turning += usize::from(force != Some(Vector::ZERO));
        }
        assert!(turning > 20, "{turning}");
    }
    for setting in [SETTINGS[0], SETTINGS[2]] {
        check::<2>(setting);
        check::<3>(setting);
    }
}
