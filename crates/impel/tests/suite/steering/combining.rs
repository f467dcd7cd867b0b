//! Several behaviours at once, and facing.

use std::f32::consts::FRAC_PI_2;

use impel::forces::{
    Arrive, AvoidBodies, AvoidWalls, Climb, Contain, Flee, FollowPath, Hide, Interpose,
    OffsetPursuit, Queue, Seek, Wander,
};
use impel::{Body, Combine, Force, Random, Region, Target, Vector};

use super::trial::{ACCELERATION, SETTINGS, SPEED, Trial, assert_within};
use crate::support::{assert_close, assert_near, on_threads};

everywhere! {
    fn summed_wishes_blend_by_weight_with_no_jitter(trial) {
        trial.world.edit_settings(|settings| settings.combine(Combine::Sum)).unwrap();
        let agent = trial.agent([0.0, 0.0]);
        trial.force(Seek::new(trial.at([90.0, 0.0])).weight(3.0));
        trial.force(Flee::new(trial.at([0.0, -90.0])));
        trial.run(0.5);
        assert_close(trial.velocity(agent), [0.75 * SPEED, 0.25 * SPEED, 0.0], 0.05);
        let before = trial.velocity(agent);
        assert_within(trial.most(0.2, |trial| (trial.velocity(agent) - before).length()), ..0.03);
    }

    fn priority_gives_each_force_what_the_earlier_ones_left(trial) {
        trial.world.edit_settings(|settings| settings.combine(Combine::Priority)).unwrap();
        let agent = trial.agent([0.0, 0.0]);
        trial.force(Seek::new(trial.at([9.0, 0.0])).response(1.0));
        trial.force(Seek::new(trial.at([0.0, 9.0])).response(0.1));
        let total = trial.world.explain().unwrap().total(agent).unwrap() / trial.setting.mass;
        assert_close(total, trial.along([SPEED, ACCELERATION - SPEED]).into(), 1e-3);
    }

    fn no_mixture_spends_more_than_max_force(trial) {
        let agents = busy(&mut trial, 40);
        let most = trial.most(1.0, |trial| {
            let explanation = trial.world.explain().unwrap();
            agents.iter().map(|&agent| explanation.total(agent).unwrap().length()).fold(0.0, f32::max)
        });
        assert_near(most / trial.setting.mass, ACCELERATION, 1e-3);
    }

    fn a_heading_turns_at_its_rate_and_holds_when_parked(trial) {
        let agent = trial.add(trial.agent_at([0.0, 0.0]).face_velocity(true).turn_rate(1.0));
        trial.force(Arrive::new(trial.at([0.0, 15.0])));
        let heading = |trial: &Trial<D>| trial.world.body(agent).unwrap().heading();
        trial.run(1.0);
        assert_near(libm::acosf(heading(&trial).x()), 1.0, 0.01);
        trial.run(FRAC_PI_2 + 2.0);
        let up = trial.along([0.0, 1.0]);
        assert_within(trial.most(3.0, |trial| (heading(trial) - up).length()), ..0.01);
    }
}

/// Puts every behaviour that remembers or searches on a crowd.
fn busy<const D: usize>(trial: &mut Trial<D>, count: u16) -> Vec<impel::BodyId> {
    let (mut random, size) = (Random::new(9), f32::from(count).sqrt() * 1.5);
    let mut scatter = || -> [f32; 2] { (random.in_ball() * size).into() };
    let agents =
        (0..count).map(|_| trial.add(trial.agent_at(scatter()).radius(0.3).group("all"))).collect();
    let leader =
        trial.add(Body::at(trial.at([0.0, 0.0])).velocity(trial.along([1.0, 1.0])).fixed());
    trial.disc([size + 2.0, 0.0], 1.5);
    trial.force(AvoidWalls::new());
    trial.force(Contain::new(Region::round(trial.at([0.0, 0.0]), size + 5.0)));
    trial.force(AvoidBodies::new().radius(4.0));
    trial.force(Queue::new());
    trial.force(Flee::new(Target::nearest("all")).radius(1.0));
    trial.force(Hide::new(leader).radius(5.0));
    trial.force(OffsetPursuit::new(leader).offset(Vector::new([-2.0]).resize::<D>()).weight(0.1));
    trial.force(FollowPath::new([trial.at([0.0, 0.0]), trial.at([20.0, 5.0])]).closed(true));
    trial.force(Wander::new());
    agents
}

#[test]
fn any_thread_count_and_a_clone_give_the_same_bits() {
    let mut trial = Trial::<2>::new(SETTINGS[2]);
    busy(&mut trial, 2500);
    let end = |threads, mut trial: Trial<2>, restarts: bool| {
        on_threads(threads, || {
            trial.run(0.2);
            if restarts {
                trial = trial.clone();
            }
            trial.run(0.2);
            trial.world.positions(1.0).collect::<Vec<_>>()
        })
    };
    assert!(end(1, trial.clone(), false) == end(3, trial, true));
}

#[test]
fn a_steady_step_allocates_nothing() {
    fn check<const D: usize>() {
        let mut trial = Trial::<D>::new(SETTINGS[2]);
        let agents = busy(&mut trial, 300);
        trial.force(Interpose::new(Target::nearest("all"), agents[0]));
        trial.force(Climb::new("x"));
        // Lists grow to the most that they have held, so it measures a stretch that it has seen.
        let start: Vec<_> = trial.world.bodies().map(|body| (body.id(), body.position())).collect();
        for &agent in &agents {
            // They all cross a seam at once, which makes room for the most events.
            trial
                .world
                .set_position(
                    agent,
                    trial.world.body(agent).unwrap().position() + Vector::new([200.0; D]),
                )
                .unwrap();
        }
        for _ in 0..2 {
            trial.run(1.0);
            start
                .iter()
                .for_each(|&(id, position)| trial.world.set_position(id, position).unwrap());
        }
        assert_eq!(allocation_counter::measure(|| trial.run(0.5)).count_total, 0);
    }
    on_threads(1, || [check::<2>(), check::<3>()]);
}
