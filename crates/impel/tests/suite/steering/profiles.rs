//! Forces sampled against distance and over space.

use impel::forces::*;
use impel::{
    AppliedForce, Body, Curve, Ends, Force, Profile, Random, Region, Target, Vector, Wall, World,
};

use super::trial::assert_within;
use crate::support::{assert_close, assert_near};

fn world<const D: usize>() -> World<D> {
    let mut world = World::new();
    for (x, mass) in [(-20.0, 2.0), (30.0, 3.0)] {
        let body = Body::at(Vector::new([x]).resize::<D>()).mass(mass).radius(0.4).group("all");
        world.add_body(body.max_speed(5.0).max_force(4.0)).unwrap();
    }
    world
}

fn profile<const D: usize>(force: impl Into<AppliedForce<D>>, reach: Option<f32>) -> Profile {
    let mut world = world::<D>();
    world.add_wall(Wall::round(Vector::ZERO, 2.0)).unwrap();
    let id = world.add_force(force).unwrap();
    world.probe(id).unwrap().profile(reach, 100).unwrap()
}

#[track_caller]
fn assert_follows(profile: &Profile, formula: impl Fn(f32) -> f32) {
    for (&distance, &pull) in profile.distances().iter().zip(profile.pull()) {
        assert_near(pull, formula(distance), f64::from(1e-4 * formula(distance).abs() + 1e-4));
    }
    assert!(profile.jumps().is_empty(), "{:?}", profile.jumps());
}

#[test]
fn profiles_follow_the_formulas() {
    fn check<const D: usize>() {
        let flee =
            profile::<D>(Flee::new(Target::nearest("all")).radius(8.0).weight(0.5), Some(10.0));
        assert_follows(&flee, |d| -0.5 * 600.0 * (1.0 - d * d / 64.0).max(0.0));
        assert_eq!((flee.origin(), flee.speed()), ("its target", 0.0));
        let cohesion = profile::<D>(Cohesion::new(4.0), Some(5.0));
        assert_follows(&cohesion, |d| 2.0 * d * (1.0 - d * d / 16.0).max(0.0));
        assert_eq!(cohesion.origin(), "a neighbour");
        assert_follows(&profile::<D>(Gravitation::new(), Some(5.0)), |d| 2.0 * 3.0 / (d * d));
        let drag = profile::<D>(Drag::new().linear(0.5), None);
        assert_follows(&drag, |_| -0.5 * 5.0);
    }
    check::<2>();
    check::<3>();
}

#[test]
fn the_reach_goes_a_little_past_the_last_change() {
    let reach = |force: AppliedForce<2>| *profile(force, None).distances().last().unwrap();
    assert_within(reach(Flee::new([0.0, 0.0]).radius(300.0).into()), 300.0..400.0);
    assert_within(reach(Separation::new(0.02).into()), 0.02..0.03);
    // Braking from 5 at 80% of 2 takes 7.8.
    assert_within(reach(Arrive::new([0.0, 0.0]).into()), 7.8..10.5);
    assert_within(reach(AvoidWalls::new().into()), 10.0..14.0);
    assert_within(reach(Radial::new([0.0, 0.0], 1.0).softening(1.0).into()), 5.0..20.0);
}

#[test]
fn avoidance_is_sampled_in_motion_and_pushes_aside() {
    for force in [AvoidWalls::new().into(), AppliedForce::<2>::from(AvoidBodies::new())] {
        let profile = profile(force, Some(20.0));
        assert_eq!(profile.speed(), 5.0);
        assert_within(profile.sideways()[25], ..-1.0);
        assert_eq!(profile.sideways()[70], 0.0);
    }
}

#[test]
fn a_jump_is_found_and_measured() {
    let curve = Curve::new().cutoff(6.0).ends(Ends::Raw);
    let raw = profile::<2>(Radial::new([1.0, 1.0], 12.0).curve(curve), Some(7.7));
    let [jump] = raw.jumps() else { panic!("{:?}", raw.jumps()) };
    assert_near(jump.distance, 6.0, 1e-4);
    assert_near(jump.size, 2.0, 1e-3);
    let hard = profile::<2>(Gravity::new([0.0, -1.0]).region(Region::round([5.0, 5.0], 3.0)), None);
    assert_near(hard.jumps()[0].distance, 3.0, 1e-4);
}

#[test]
fn a_field_is_what_a_real_body_would_feel_at_each_place() {
    let forces: [AppliedForce<2>; 6] = [
        Species::new("all", 6.0, 2.0).into(),
        Seek::new(Target::nearest("all")).into(),
        Flock::new(9.0).into(),
        Gravitation::new().into(),
        Pair::new(2.0).into(),
        Radial::new([1.0, 2.0], 5.0).region(Region::round([0.0, 0.0], 6.0).fade(2.0)).into(),
    ];
    for force in forces {
        let (mut world, mut random) = (World::<2>::new(), Random::new(1));
        let model = world.add_body(Body::at([99.0, 0.0]).group("all").max_speed(5.0)).unwrap();
        for _ in 0..60 {
            world.add_body(Body::at(random.in_ball() * 9.0).group("all").max_speed(5.0)).unwrap();
        }
        let id = world.add_force(force).unwrap();
        let places: Vec<Vector<2>> = (0..20).map(|_| random.in_ball() * 9.0).collect();
        for (&place, found) in places.iter().zip(world.probe(id).unwrap().field(&places)) {
            let mut world = world.clone();
            let real = world.add_body(world.describe_body(model).unwrap().position(place)).unwrap();
            let felt = world.explain().unwrap().uncapped(real).unwrap();
            assert_close(found, felt.into(), 1e-3 * (1.0 + felt.length()));
        }
    }
}

#[test]
fn a_probe_takes_after_a_chosen_body_and_refuses_nonsense() {
    let mut world = world::<2>();
    let [light, heavy] = [0, 1].map(impel::BodyId::from_number);
    let all = world.add_force(Gravity::new([1.0, 0.0])).unwrap();
    let one = world.add_force(Seek::new(light).on(heavy)).unwrap();
    let probe = world.probe(all).unwrap();
    assert_eq!(probe.clone().like(heavy).unwrap().field(&[Vector::ZERO]), [[3.0, 0.0].into()]);
    assert!(world.probe(one).unwrap().like(light).is_err());
    for (reach, samples) in [(Some(0.0), 9), (Some(f32::NAN), 9), (None, 1), (None, usize::MAX)] {
        assert!(probe.profile(reach, samples).is_err());
    }
    world.remove_body(light).unwrap();
    assert!(world.probe(one).unwrap().profile(None, 9).unwrap_err().to_string().contains("target"));
}
