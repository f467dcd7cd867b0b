//! Wandering, paths, fields and regions.

use impel::forces::{
    AvoidWalls, Climb, Contain, FollowFlow, FollowPath, Gravity, Join, Seek, Wander,
};
use impel::{Body, BodyId, Force, Region, Vector, World};

use super::trial::{SETTINGS, SPEED, Trial, assert_within};
use crate::support::{assert_close, assert_near, run};

const CROSSING: [[f32; 2]; 5] = [[0.0, 0.0], [10.0, 0.0], [10.0, 5.0], [5.0, 5.0], [5.0, -5.0]];

fn path<const D: usize>(trial: &Trial<D>, points: &[[f32; 2]]) -> FollowPath<D> {
    FollowPath::new(points.iter().map(|&point| trial.at(point)))
}

/// How many of `points`, going round and round, the body passes within `reach` of in their order.
fn visits<const D: usize>(
    trial: &mut Trial<D>,
    body: BodyId,
    points: &[[f32; 2]],
    reach: f32,
    seconds: f32,
) -> usize {
    let mut count = 0;
    trial.watch(seconds, |trial| {
        count += usize::from(trial.distance(body, points[count % points.len()]) < reach);
    });
    count
}

everywhere! {
    fn wander_drifts_by_the_root_of_time(trial) {
        let body = trial.agent_at([0.0, 0.0]).velocity(trial.along([SPEED, 0.0])).max_force(1e9);
        let agents: Vec<_> = (0..1000).map(|_| trial.add(body.clone())).collect();
        trial.force(Wander::new().turn(0.4));
        trial.run(1.5);
        let angle = |agent: &BodyId| libm::acosf(trial.velocity(*agent).direction().x());
        let mean_square = agents.iter().map(|agent| angle(agent) * angle(agent)).sum::<f32>() / 1000.0;
        assert_near(mean_square.sqrt(), 0.4 * 1.5_f32.sqrt(), 0.03);
        assert_near(trial.speed(agents[0]), SPEED, 0.05);
    }

    fn wanderers_set_off_every_way_from_rest(trial) {
        let agents: Vec<_> = (0..400).map(|_| trial.agent([0.0, 0.0])).collect();
        trial.force(Wander::new().turn(0.0));
        trial.run(0.5);
        let mean = agents.iter().map(|&agent| trial.velocity(agent)).sum::<Vector<3>>() / 400.0;
        assert_within(mean.length(), ..0.6);
        agents.iter().for_each(|&agent| assert_near(trial.speed(agent), SPEED, 1e-3));
    }

    fn a_crossing_path_is_followed_in_order_and_closely_to_its_end(trial) {
        for (acceleration, response) in [(20.0, 0.0), (2.0, 0.0), (1e9, 0.0), (20.0, 0.15)] {
            let mut trial = trial.clone();
            let agent = trial.add(trial.agent_at([0.0, 0.0]).max_force(acceleration * trial.setting.mass));
            trial.force(path(&trial, &CROSSING).response(response));
            assert_eq!(visits(&mut trial, agent, &CROSSING, 0.7, 18.0), 5, "{acceleration}, {response}");
            trial.assert_parked(agent, [5.0, -5.0]);
        }
    }

    fn a_path_may_double_back_and_end_where_it_began(trial) {
        let points = [[0.0, 0.0], [10.0, 0.0], [10.0, 0.0], [0.0, 0.0]];
        let agent = trial.agent([0.0, 0.0]);
        trial.force(path(&trial, &points));
        assert_within(trial.most(7.0, |trial| trial.place(agent).x()), 9.3..10.1);
        trial.assert_parked(agent, [0.0, 0.0]);
    }

    fn a_figure_of_eight_is_lapped_from_any_start(trial) {
        let points = [[12.0, 5.0], [12.0, -5.0], [-12.0, 5.0], [-12.0, -5.0]];
        for start in [[0.0, 0.0], [8.0, 0.0], [-20.0, 9.0]] {
            let mut trial = trial.clone();
            let agent = trial.agent(start);
            trial.force(path(&trial, &points).closed(true));
            // A lap is 72 long, so 50 s at full speed is nearly three and a half.
            assert_within(visits(&mut trial, agent, &points, 0.7, 50.0) as f32, 9.0..=14.0);
        }
    }

    fn a_finely_drawn_circle_is_taken_at_full_speed_even_from_its_centre(trial) {
        let point = |index: u16| Vector::new([10.0, 0.0]).rotate(f32::from(index) * 0.031_415_93).into();
        let agent = trial.agent([0.0, 0.0]);
        trial.force(path(&trial, &(0..200).map(point).collect::<Vec<_>>()).closed(true));
        trial.run(8.0);
        assert_within(trial.least(5.0, |trial| trial.speed(agent)), 4.9..);
        assert_near(trial.distance(agent, [0.0, 0.0]), 10.0, 0.1);
    }

    fn a_corridor_lets_bodies_keep_their_lanes_and_draws_in_the_rest(trial) {
        let (inside, outside) = (trial.agent([0.0, 1.0]), trial.agent([0.0, -6.0]));
        trial.force(path(&trial, &[[0.0, 0.0], [60.0, 0.0]]).width(4.0));
        trial.run(6.0);
        assert_near(trial.place(inside).y(), 1.0, 0.01);
        assert_within(trial.place(outside).y(), -2.0..-1.0);
        trial.run(9.0);
        trial.assert_parked(inside, [60.0, 0.0]);
        trial.assert_parked(outside, [60.0, 0.0]);
    }

    fn a_path_may_be_joined_at_its_nearest_point(trial) {
        let agent = trial.agent([4.0, -3.0]);
        trial.force(path(&trial, &CROSSING).join(Join::Nearest));
        trial.run(1.5);
        trial.assert_parked(agent, [5.0, -5.0]);
    }

    fn a_path_through_an_obstacle_is_taken_up_again_beyond_it(trial) {
        trial.disc([15.0, 0.0], 3.0);
        let agent = trial.add(trial.agent_at([0.0, 0.0]).radius(0.4));
        trial.force(AvoidWalls::new());
        trial.force(path(&trial, &[[0.0, 0.0], [30.0, 0.0], [30.0, 5.0]]));
        trial.run(10.0);
        trial.assert_parked(agent, [30.0, 5.0]);
        assert_eq!(trial.hits, 0);
    }

    fn a_flow_carries_a_body_onto_its_limit_cycle(trial) {
        let agent = trial.agent([2.0, 0.0]);
        let (x, y) = ("(-Y + X * (10 - hypot(X, Y)))", "(X + Y * (10 - hypot(X, Y)))");
        let up = trial.along([0.0, 1.0]);
        let part = |share: f32| trial.formula(&format!("{share} * {y}"));
        let flow = FollowFlow::new().x(trial.formula(x)).y(part(up.y()));
        trial.force(if D == 3 { flow.z(part(up.z())) } else { flow });
        trial.run(15.0);
        assert_near(trial.distance(agent, [0.0, 0.0]), 10.0, 0.05);
        assert_near(trial.speed(agent), SPEED, 0.01);
    }

    fn climb_stops_on_any_shape_of_summit(trial) {
        let squared = "((X - 12)^2 + 3 * (Y + 7)^2 + Z^2)";
        for height in ["-S", "-sqrt(S)", "exp(-S / 50)"] {
            let mut trial = trial.clone();
            let agent = trial.agent([0.0, 3.0]);
            trial.force(Climb::new(trial.formula(&height.replace('S', squared))));
            trial.run(6.0);
            trial.assert_parked(agent, [12.0, -7.0]);
        }
    }

    fn contained_wanderers_stay_in_and_keep_moving(trial) {
        let (center, half) = (trial.at([0.0, 0.0]), Vector::new([12.0; D]));
        for region in [Region::round(center, 12.0), Region::boxed(center - half, center + half)] {
            let mut trial = trial.clone();
            let agents: Vec<_> = (0..20).map(|_| trial.add(trial.agent_at([0.0, 0.0]).radius(0.5))).collect();
            trial.force(Contain::new(region));
            trial.force(Wander::new());
            let (mut travelled, dt) = (0.0, 1.0 / trial.setting.rate);
            trial.watch(20.0, |trial| {
                for &agent in &agents {
                    let [x, y, z] = trial.place(agent).into();
                    let out = trial.along([0.0, 1.0]).resize::<3>();
                    let offset = trial.along([x, y]) + Vector::new([0.0, -out.z(), out.y()]).resize() * z;
                    assert_within(region.depth(center + offset), 0.45..);
                    travelled += trial.speed(agent) * dt;
                }
            });
            assert_within(travelled / (20.0 * 20.0 * SPEED), 0.85..);
        }
    }

    fn containment_brings_a_body_in_and_holds_it_against_a_lure(trial) {
        let agent = trial.agent([30.0, 0.0]);
        trial.force(Contain::new(Region::round(trial.at([0.0, 0.0]), 10.0)));
        trial.force(Seek::new(trial.at([50.0, 0.0])));
        trial.run(8.0);
        assert_within(trial.most(3.0, |trial| trial.distance(agent, [0.0, 0.0])), 7.5..10.01);
        assert_within(trial.speed(agent), ..0.05);
    }
}

#[test]
fn containment_turns_a_coasting_body_back_at_about_its_speed() {
    let mut trial = Trial::<2>::new(SETTINGS[0]);
    let agent = trial.add(trial.agent_at([0.0, 0.0]).velocity([3.0, 0.0]));
    trial.force(Contain::new(Region::boxed([-10.0, -10.0], [10.0, 10.0])));
    trial.run(2.0);
    assert_close(trial.velocity(agent), [3.0, 0.0, 0.0], 0.0);
    trial.run(2.0);
    assert_close(trial.velocity(agent), [-3.0, 0.0, 0.0], 0.1);
}

#[test]
fn a_wanderer_that_does_not_give_way_presses_on() {
    for (give_way, speeds) in [(true, 4.0..5.1), (false, 0.0..0.1)] {
        let mut trial = Trial::<2>::new(SETTINGS[0]);
        let agent = trial.add(trial.agent_at([0.0, 2.0]).velocity([4.0, 1.0]));
        trial.force(Contain::new(Region::round([0.0, 0.0], 10.0)));
        trial.force(Wander::new().turn(0.0).give_way(give_way));
        trial.run(12.0);
        assert_within(trial.most(3.0, |trial| trial.speed(agent)), speeds);
    }
}

/// Bodies wander eight at a time, so each is tried among other neighbours, some of them fixed.
fn wanders_as_if_alone<const D: usize>(turn: f32) {
    let ends = |on: &str| {
        let mut world = World::<D>::new();
        for number in 0..29 {
            let body = Body::new().group(["all", ["some", "rest", "rest"][number % 3]]);
            let body = body.max_speed(3.0 + number as f32).max_force(40.0);
            let body = match number % 5 {
                0 => body.fixed(),
                1 if number < 9 => body.cruise(2.0),
                _ => body,
            };
            world.add_body(body).unwrap();
        }
        world.add_force(Gravity::new(Vector::new([5.0; D]))).unwrap();
        world.add_force(Wander::new().turn(turn).on(on)).unwrap();
        run(&mut world, 60);
        Vec::from_iter(world.bodies().step_by(3).map(|body| body.position()))
    };
    assert_eq!(ends("all"), ends("some"));
    assert_ne!(ends("all"), ends("rest"));
}

#[test]
fn a_wanderer_goes_the_same_way_whoever_else_wanders() {
    for turn in [0.0, 1.0, 9.0] {
        wanders_as_if_alone::<2>(turn);
        wanders_as_if_alone::<3>(turn);
    }
}
