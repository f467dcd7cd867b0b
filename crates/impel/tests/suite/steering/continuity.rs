//! No force jumps at a threshold. A body is swept toward a target, a neighbour and a wall, through
//! every radius that a behaviour has, and the force is read from `explain`.

use std::collections::BTreeSet;

use impel::forces::*;
use impel::{
    AppliedForce, Body, Curve, Ends, Force, Random, Region, Registry, Role, Target, Vector, Wall,
};

use super::trial::{SETTINGS, SPEED, Setting, Trial};

/// One or more of each steering kind, aimed at the body `other` or a wall, both near the origin.
fn catalogue<const D: usize>(trial: &Trial<D>) -> Vec<AppliedForce<D>> {
    let (origin, basket) = (trial.at([0.0, 0.0]), Basket::new(4.0).flat(1.0));
    let curves = [
        Curve::new().shift(1.0),
        Curve::new().power(2.0).shift(0.5).cutoff(5.0).ends(Ends::Flat).max(1.0),
        Curve::through([[1.0, 1.0], [3.0, 0.2], [9.0, 0.5]]),
    ];
    let line = [[16.0, 3.0], [6.0, 0.0], [0.0, 1.0]].map(|point| trial.at(point));
    let mut forces: Vec<AppliedForce<D>> = vec![
        Seek::new(origin).arrival_radius(3.0).radius(9.0).into(),
        Seek::new("other").arrival_radius(6.0).basket(basket).into(),
        Arrive::new(origin).into(),
        Arrive::new(Target::nearest("others")).basket(basket).radius(9.0).into(),
        Arrive::new(origin).region(Region::round(trial.at([11.0, 0.0]), 3.0).fade(2.0)).into(),
        Flee::new(origin).radius(7.0).into(),
        Pursue::new("other").horizon(1.0).arrival_radius(2.0).radius(9.0).into(),
        Evade::new("other").radius(7.0).into(),
        MatchVelocity::new("other").radius(7.0).into(),
        OffsetPursuit::new("other").offset(Vector::new([3.0]).resize::<D>()).into(),
        Interpose::new("other", trial.at([9.0, 0.0])).into(),
        Hide::new(trial.at([-9.0, 0.0])).radius(18.0).into(),
        Wander::new().into(),
        Form::polygon([[0.0, 0.0]]).offset(trial.at([5.0, 0.0])).into(),
        FollowPath::new(line).into(),
        FollowPath::new(line).width(2.0).into(),
        FollowFlow::new().x("1").y(trial.formula("X - 5")).into(),
        Climb::new(trial.formula("-(X - 5)^2 - Y^2 - Z^2")).into(),
        Contain::new(Region::round(trial.at([9.0, 0.0]), 6.0)).into(),
        Contain::new(Region::boxed(origin - Vector::new([9.0; D]), origin + Vector::new([9.0; D])))
            .into(),
        AvoidWalls::new().into(),
        AvoidBodies::new().into(),
        AvoidBodies::new().radius(5.0).into(),
        Queue::new().into(),
        Pedestrian::new().into(),
        Separation::new(6.0).of("others").into(),
        Alignment::new(6.0).of("others").into(),
        Cohesion::new(6.0).of("others").into(),
        Flock::new(6.0).of("others").fov(2.0).into(),
    ];
    if D == 2 {
        forces.push(Navigate::new(trial.at([0.0, 3.0])).into());
    }
    for curve in curves {
        forces.extend([
            Flee::new(origin).radius(7.0).curve(curve.clone()).into(),
            Seek::new(origin).radius(7.0).curve(curve.clone()).into(),
            Hide::new(trial.at([-3.5, 0.0])).radius(12.0).curve(curve.clone()).into(),
            Contain::new(Region::round(origin, 12.0)).margin(6.0).curve(curve.clone()).into(),
            AvoidWalls::new().curve(curve.clone()).into(),
            AvoidBodies::new().curve(curve.clone()).into(),
            Queue::new().radius(7.0).curve(curve).into(),
        ]);
    }
    forces
}

/// The largest change in force over a ten-thousandth of a unit, as a share of the largest force, and where.
fn worst_jump<const D: usize>(setting: Setting, force: AppliedForce<D>, seed: u64) -> (f32, f32) {
    let (mut trial, mut random) = (Trial::<D>::new(setting), Random::new(seed));
    let (aside, drift) = (random.between(0.1, 0.6), random.between(-0.1, 0.0));
    let velocity = trial.along([-1.0, drift * drift]) * random.between(0.3 * SPEED, 0.99 * SPEED);
    let agent = trial.add(trial.agent_at([9.0, 0.0]).radius(0.5).velocity(velocity));
    let other = Body::at(trial.at([0.0, 0.0])).velocity(trial.along([-0.3, drift])).radius(0.5);
    trial.add(other.name("other").group("others").fixed());
    let center = trial.along([-1.5, 0.0]);
    trial.wall(|shift| Wall::round(center + shift, 1.2));
    trial.force(force.clone().on(agent));

    let mut sample = |x: f32| {
        trial.world.set_position(agent, trial.at([x, aside])).unwrap();
        (x, trial.world.explain().unwrap().uncapped(agent).unwrap())
    };
    let coarse: Vec<_> = (0..100_u8).map(|index| sample(0.7 + 0.14 * f32::from(index))).collect();
    let largest = coarse.iter().map(|(_, force)| force.length()).fold(0.0, f32::max);
    assert!(largest > 0.0, "the sweep never felt {force:?}");
    let change = |[a, b]: [(f32, Vector<D>); 2]| (a.1 - b.1).length();
    let mut worst = (0.0, 0.0);
    for pair in coarse.windows(2) {
        let mut span = [pair[0], pair[1]];
        while span[1].0 - span[0].0 > 1e-4 && change(span) > TOLERANCE * largest {
            let middle = sample(0.5 * (span[0].0 + span[1].0));
            let halves = [[span[0], middle], [middle, span[1]]];
            span = halves[usize::from(change(halves[1]) > change(halves[0]))];
        }
        if change(span) / largest > worst.0 {
            worst = (change(span) / largest, span[0].0);
        }
    }
    worst
}

const TOLERANCE: f32 = 0.01;

fn sweep_all<const D: usize>() {
    let mut jumps = Vec::new();
    for (seed, setting) in (0..).zip(SETTINGS) {
        for force in catalogue(&Trial::<D>::new(setting)) {
            let (jump, x) = worst_jump(setting, force.clone(), seed);
            if jump > TOLERANCE {
                jumps.push(format!("{force:?} jumps by {jump} of its most at {x}, in {setting:?}"));
            }
        }
    }
    assert!(jumps.is_empty(), "{}", jumps.join("\n"));
}

#[test]
fn no_behaviour_jumps_in_2d() {
    sweep_all::<2>();
}

#[test]
fn no_behaviour_jumps_in_3d() {
    sweep_all::<3>();
}

#[test]
fn the_sweep_finds_the_jumps_that_a_user_asks_for() {
    let raw = Flee::new([0.0, 0.0]).radius(7.0).curve(Curve::new().ends(Ends::Raw));
    let hard = Seek::new([0.0, 0.0]).region(Region::round([0.0, 0.0], 7.0));
    for force in [raw.into(), hard.into()] {
        let (jump, x) = worst_jump::<2>(SETTINGS[0], force, 0);
        assert!(jump > 0.05 && (6.9..7.0).contains(&x), "{jump} at {x}");
    }
}

#[test]
fn the_sweep_covers_every_steering_kind() {
    let forces = catalogue(&Trial::<2>::new(SETTINGS[0]));
    assert!(forces.iter().all(|force| force.role() == Role::Steering));
    let swept: BTreeSet<_> = forces.iter().map(AppliedForce::kind).collect();
    let registry = Registry::<2>::new();
    let steering = registry.kinds().map(|kind| kind.name).skip_while(|&name| name != "seek");
    assert_eq!(steering.collect::<BTreeSet<_>>(), swept);
}
