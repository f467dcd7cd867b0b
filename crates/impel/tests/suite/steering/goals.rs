//! Behaviours with a target.

use impel::forces::{
    Arrive, Basket, Constant, Evade, Flee, Hide, Interpose, MatchVelocity, OffsetPursuit, Pursue,
    Seek,
};
use impel::{Body, Curve, Force, Random, Ray, Target, Vector, Wall, World};

use super::trial::{SETTINGS, SPEED, Trial, assert_within};
use crate::support::{assert_close, assert_near};

everywhere! {
    fn seek_runs_at_full_speed_and_eases_in(trial) {
        let agent = trial.agent([0.0, 0.0]);
        trial.force(Seek::new(trial.at([16.0, 12.0])).arrival_radius(2.0));
        trial.run(2.0);
        assert_close(trial.velocity(agent), [4.0, 3.0, 0.0], 1e-3);
        trial.run(6.0);
        trial.assert_parked(agent, [16.0, 12.0]);
    }

    fn arrive_never_overshoots_whatever_its_strength_lag_or_weight(trial) {
        // Flat out, 20 takes 20 / 5 + 5 / a seconds.
        for (acceleration, response, weight, seconds) in [
            (2.0, 0.0, 1.0, 7.2),
            (20.0, 0.0, 1.0, 4.5),
            (1e9, 0.0, 1.0, 4.1),
            (20.0, 0.05, 1.0, 6.0),
            (2.0, 0.3, 1.0, 14.0),
            (20.0, 0.0, 0.1, 12.0),
            (20.0, 0.0, 9.0, 4.5),
        ] {
            let mut trial = trial.clone();
            let agent = trial.add(trial.agent_at([0.0, 0.0]).max_force(acceleration * trial.setting.mass));
            trial.force(Arrive::new(trial.at([20.0, 0.0])).response(response).weight(weight));
            assert_within(trial.most(seconds, |trial| trial.place(agent).x()), ..20.001);
            trial.assert_parked(agent, [20.0, 0.0]);
        }
    }

    fn arrive_does_not_orbit_a_goal_that_it_starts_across(trial) {
        let agent = trial.add(trial.agent_at([8.0, 0.0]).velocity(trial.along([SPEED, 0.0])));
        trial.force(Arrive::new(trial.at([8.0, 0.5])));
        trial.run(1.5);
        trial.assert_parked(agent, [8.0, 0.5]);
    }

    fn a_basket_holds_against_a_side_force_without_shuffling(trial) {
        let agent = trial.agent([0.0, 0.0]);
        trial.force(Arrive::new(trial.at([8.0, 0.0])).basket(Basket::new(1.0).flat(0.1)));
        trial.force(Constant::new(trial.along([3.0 * trial.setting.mass, 0.0])));
        assert_within(trial.least(30.0, |trial| trial.velocity(agent).x()), -1e-3..);
        assert_within(trial.distance(agent, [8.0, 0.0]), ..0.5);
    }

    fn flee_clears_its_radius_and_ignores_what_is_beyond(trial) {
        let (near, far) = (trial.agent([5.6, 0.8]), trial.agent([-6.0, 0.0]));
        trial.force(Flee::new(trial.at([5.0, 0.0])).radius(10.0));
        trial.run(4.0);
        assert_close(trial.velocity(near), [3.0, 4.0, 0.0], 0.01);
        assert_eq!(trial.speed(far), 0.0);
    }

    fn pursue_takes_the_straight_interception(trial) {
        let hunter = trial.add(trial.agent_at([0.0, 0.0]).max_force(1e9));
        let prey = trial.mover([20.0, 0.0], [0.0, 3.0]);
        let mut tail_chase = trial.clone();
        trial.force(Pursue::new(prey));
        tail_chase.force(Seek::new(prey));
        let caught = |trial: &Trial<D>| trial.apart(hunter, prey) < 0.15;
        // A 3-4-5 triangle; and the pursuit curve, which takes d * v / (v² - w²).
        assert_near(trial.time_until(7.0, caught), 5.0, 0.08);
        assert_near(tail_chase.time_until(7.0, caught), 6.25, 0.1);
    }

    fn pursue_keeps_after_a_target_that_it_cannot_catch(trial) {
        let (hunter, prey) = (trial.agent([0.0, 0.0]), trial.mover([5.0, 0.0], [0.0, 8.0]));
        trial.force(Pursue::new(prey));
        trial.run(5.0);
        assert_within(trial.velocity(hunter).y(), 4.9..);
    }

    fn evade_steps_out_of_the_way_of_a_faster_threat(trial) {
        let (agent, threat) = (trial.agent([0.0, 0.3]), trial.mover([-15.0, 0.0], [10.0, 0.0]));
        let mut fleeing = trial.clone();
        trial.force(Evade::new(threat));
        fleeing.force(Flee::new(threat));
        let closest = |trial: &mut Trial<D>| trial.least(5.0, |trial| trial.apart(agent, threat));
        let (evaded, fled) = (closest(&mut trial), closest(&mut fleeing));
        assert_within(evaded, 1.5 * fled..);
    }

    fn match_velocity_takes_the_velocity_and_keeps_its_distance(trial) {
        let (agent, leader) = (trial.agent([0.0, 0.0]), trial.mover([0.0, 9.0], [3.0, 1.0]));
        trial.force(MatchVelocity::new(leader));
        trial.run(4.0);
        assert_close(trial.velocity(agent), [3.0, 1.0, 0.0], 1e-3);
        assert_near(trial.apart(agent, leader), 9.0, 0.2);
    }

    fn interpose_keeps_between_two_moving_bodies(trial) {
        let (ward, threat) = (trial.mover([0.0, 0.0], [1.0, 0.0]), trial.mover([12.0, -8.0], [0.0, 2.0]));
        let guard = trial.agent([-5.0, 5.0]);
        trial.force(Interpose::new(ward, threat).share(0.25));
        trial.run(8.0);
        assert_close(trial.place(guard), [9.0, 2.0, 0.0], 0.02);
    }

    fn a_formation_forms_turns_with_its_leader_and_holds_when_it_parks(trial) {
        let leader = trial.mover([0.0, 0.0], [2.0, 0.0]);
        let followers = [[-9.0, 4.0], [3.0, -6.0]].map(|point| trial.agent(point));
        let slots = [-2.0, -4.0].map(|behind| Vector::new([behind]).resize::<D>());
        trial.force(OffsetPursuit::new(leader).slots(slots));
        trial.run(5.0);
        assert_close(trial.place(followers[0]), [8.0, 0.0, 0.0], 0.02);
        assert_close(trial.place(followers[1]), [6.0, 0.0, 0.0], 0.02);
        for velocity in [[0.0, 2.0], [0.0, 0.0]] {
            trial.world.set_velocity(leader, trial.along(velocity)).unwrap();
            trial.run(12.0);
        }
        trial.assert_parked(followers[0], [10.0, 22.0]);
        trial.assert_parked(followers[1], [10.0, 20.0]);
    }

    fn hide_goes_round_the_nearest_wall_and_out_of_sight(trial) {
        trial.disc([10.0, 0.0], 2.0);
        trial.disc([-30.0, 0.0], 2.0);
        let agent = trial.add(trial.agent_at([4.0, 0.0]).radius(0.5));
        trial.force(Hide::new(trial.at([0.0, 0.0])).margin(1.0));
        trial.run(6.0);
        trial.assert_parked(agent, [13.5, 0.0]);
        assert_eq!(trial.hits, 0);
    }

    fn hide_with_no_cover_flees(trial) {
        let agent = trial.agent([3.0, 4.0]);
        trial.force(Hide::new(trial.at([0.0, 0.0])));
        trial.run(1.0);
        assert_close(trial.velocity(agent), [3.0, 4.0, 0.0], 1e-3);
    }

    fn the_nearest_target_is_replaced_when_removed_and_the_last_stops_pulling(trial) {
        let agent = trial.agent([6.0, 0.0]);
        let spots = [[9.0, 0.0], [9.0, 5.0]];
        let food = spots.map(|point| trial.add(Body::at(trial.at(point)).group("food")));
        trial.force(Arrive::new(Target::nearest("food")).on(agent));
        for (spot, morsel) in spots.into_iter().zip(food) {
            trial.run(2.0);
            trial.assert_parked(agent, spot);
            trial.world.remove_body(morsel).unwrap();
        }
        trial.world.set_velocity(agent, trial.along([1.0, 0.0])).unwrap();
        trial.run(1.0);
        assert_close(trial.velocity(agent), [1.0, 0.0, 0.0], 0.0);
    }

    fn the_nearest_of_many_is_the_one_that_a_full_search_finds(trial) {
        let mut random = Random::new(3);
        let mut scatter = || [(); 2].map(|()| random.between(-40.0, 40.0));
        // Some share a spot, where each has a twin at distance 0.
        let points: Vec<_> = (0..400).map(|index| if index % 16 == 0 { [3.0, 3.0] } else { scatter() }).collect();
        let ids: Vec<_> = points.iter().map(|&point| trial.add(trial.agent_at(point).group("all"))).collect();
        trial.force(Seek::new(Target::nearest("all")));
        let explanation = trial.world.explain().unwrap();
        for (index, &point) in points.iter().enumerate() {
            let others = points.iter().enumerate().filter(|(other, _)| *other != index);
            let offsets = others.map(|(_, &other)| trial.along(other) - trial.along(point));
            let nearest = offsets.min_by(|a, b| a.length().total_cmp(&b.length())).unwrap();
            assert_close(explanation.total(ids[index]).unwrap().direction(), nearest.direction().into(), 1e-3);
        }
    }
}

#[test]
fn a_slot_to_the_side_is_on_the_left_in_2d_and_stays_level_in_3d() {
    fn slot<const D: usize>(velocity: [f32; D], offset: [f32; D]) -> Vector<D> {
        let mut world = World::new();
        let leader = world.add_body(Body::new().velocity(velocity)).unwrap();
        let wing = world.add_body(Body::new().max_speed(5.0)).unwrap();
        world.add_force(OffsetPursuit::new(leader).offset(offset)).unwrap();
        crate::support::run(&mut world, 300);
        world.body(wing).unwrap().position() - world.body(leader).unwrap().position()
    }
    assert_close(slot([0.0, 1.0], [-1.0, 2.0]), [-2.0, -1.0], 1e-3);
    assert_close(slot([0.0, 0.0, 1.0], [-1.0, 2.0, 3.0]), [-3.0, 2.0, -1.0], 1e-3);
}

#[test]
fn hide_uses_a_line_or_a_box_but_not_the_room_that_the_threat_is_in() {
    let room = [[-20.0, -20.0], [20.0, -20.0], [20.0, 20.0], [-20.0, 20.0]];
    for cover in [
        Wall::polyline([[8.0, -4.0], [10.0, 0.0], [8.0, 4.0]]),
        Wall::polyline([[8.0, -2.0], [12.0, -2.0], [12.0, 2.0], [8.0, 2.0]]).closed(true),
        Wall::boxed([8.0, -2.0], [12.0, 2.0]),
    ] {
        let mut trial = Trial::<2>::new(SETTINGS[0]);
        trial.world.add_wall(Wall::polyline(room).closed(true)).unwrap();
        trial.world.add_wall(cover).unwrap();
        let agent = trial.add(trial.agent_at([-15.0, 9.0]).radius(0.5));
        trial.force(Hide::new([-3.0, 1.0]));
        trial.run(10.0);
        let sight = trial.place(agent).resize() - Vector::new([-3.0, 1.0]);
        let ray = Ray::new([-3.0, 1.0], sight).reach(sight.length()).past_bodies();
        assert!(trial.world.cast(ray).is_some(), "in sight at {:?}", trial.place(agent));
        assert_within(trial.speed(agent), ..0.01);
        assert_eq!(trial.hits, 0);
    }
}

#[test]
fn a_curve_replaces_the_usual_falloff() {
    let mut trial = Trial::<2>::new(SETTINGS[0]);
    let agent = trial.agent([2.0, 0.0]);
    trial.force(Flee::new([0.0, 0.0]).radius(8.0).named("usual").weight(0.25));
    trial.force(Flee::new([0.0, 0.0]).radius(8.0).curve(Curve::new()).named("curved"));
    let explanation = trial.world.explain().unwrap();
    let forces: Vec<f32> = explanation.forces_on(agent).map(|(_, force)| force.x()).collect();
    assert_near(forces[0], 300.0 * 0.25 * (1.0 - 4.0 / 64.0), 1e-3);
    assert_near(forces[1], 300.0 * (1.0 / 2.0 - 1.0 / 8.0), 1e-3);
}
