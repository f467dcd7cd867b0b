//! Errors and warnings.

use impel::forces::*;
use impel::{AppliedForce, Body, Curve, Ends, Force, Region, Target, World2};

fn world() -> World2 {
    let mut world = World2::new();
    world.add_body(Body::new().name("agent").group("all").max_speed(6.0).max_force(20.0)).unwrap();
    world.add_body(Body::at([5.0, 0.0]).name("other").max_speed(6.0).max_force(1.0)).unwrap();
    world
}

#[track_caller]
fn refused(world: &mut World2, force: impl Into<AppliedForce<2>>, words: &str) {
    let error = world.add_force(force).unwrap_err().to_string();
    assert!(error.contains(words), "{error}");
}

fn warned_keys(mut world: World2, force: impl Into<AppliedForce<2>>) -> Vec<&'static str> {
    world.add_force(force).unwrap();
    world.warnings().iter().map(|warning| warning.key).collect()
}

#[test]
fn bad_input_is_named() {
    let world = &mut world();
    refused(world, Seek::new("agnet"), "target: no body is called `agnet` (did you mean `agent`?)");
    refused(world, Flee::new(Target::nearest("wolves")), "target.nearest");
    refused(world, Interpose::new("agent", "nobody"), "b: no body");
    refused(world, AvoidBodies::new().of("nobody"), "of: no group or body");
    for points in [&[][..], &[[1.0, 1.0]], &[[1.0, 1.0]; 3]] {
        refused(world, FollowPath::new(points.iter().copied()), "points: a path needs");
    }
    refused(world, Arrive::new("other").basket(Basket::new(1.0).flat(1.0)), "basket.flat");
    refused(world, OffsetPursuit::new("other").slots([[0.0; 2]; 0]), "slots");
    refused(world, Climb::new("x +"), "height");
    refused(world, FollowFlow::new().z("1"), "z: a 2D world");
    refused(world, AvoidWalls::new().horizon(0.0), "horizon");
}

#[test]
fn a_body_with_no_max_speed_is_refused_unless_it_is_the_target() {
    let world = &mut world();
    world.add_body(Body::new().name("crate")).unwrap();
    let words = "body `crate` has no `max_speed`";
    refused(world, Arrive::new("other"), words);
    refused(world, Wander::new(), words);
    refused(world, AvoidWalls::new(), words);
    refused(world, Contain::new(Region::round([0.0, 0.0], 9.0)), words);
    world.add_force(Arrive::new("crate")).unwrap();
    world.add_force(Interpose::new("other", "crate")).unwrap();
}

#[test]
fn a_removed_target_stops_every_behaviour_that_aimed_at_it() {
    let mut world = world();
    let forces: [AppliedForce<2>; 9] = [
        Seek::new("other").into(),
        Arrive::new("other").into(),
        Flee::new("other").into(),
        Pursue::new("other").into(),
        Evade::new("other").into(),
        Hide::new("other").into(),
        MatchVelocity::new("other").into(),
        OffsetPursuit::new("other").into(),
        Interpose::new([9.0, 9.0], "other").into(),
    ];
    for force in forces {
        world.add_force(force).unwrap();
    }
    crate::support::run(&mut world, 10);
    world.remove_body(world.body("other").unwrap().id()).unwrap();
    let before = world.body("agent").unwrap().velocity();
    crate::support::run(&mut world, 10);
    assert_eq!(world.body("agent").unwrap().velocity(), before);
}

#[test]
fn settings_that_will_misbehave_are_warned_of() {
    let raw = Curve::new().ends(Ends::Raw);
    let pond = Region::round([0.0, 0.0], 5.0);
    let cases: [(AppliedForce<2>, &[&str]); 13] = [
        (Queue::new().into(), &["margin"]),
        (Seek::new([9.0, 0.0]).into(), &["arrival_radius"]),
        (Seek::new("other").arrival_radius(0.04).into(), &["arrival_radius"]),
        (Seek::new([9.0, 0.0]).arrival_radius(0.06).into(), &[]),
        (Seek::new("other").into(), &[]),
        (Flee::new("other").radius(3.0).curve(raw).into(), &["curve"]),
        (Pursue::new([1.0, 1.0]).into(), &["target"]),
        (OffsetPursuit::new("other").into(), &["target"]),
        (OffsetPursuit::new([0.0, 0.0]).slots([[1.0, 0.0]]).into(), &["slots"]),
        (AvoidWalls::new().into(), &["horizon"]),
        (AvoidWalls::new().on("agent").into(), &[]),
        (Contain::new(pond).margin(6.0).into(), &["margin"]),
        (Contain::new(pond).into(), &[]),
    ];
    for (force, keys) in cases {
        assert_eq!(warned_keys(world(), force.clone()), keys, "{force:?}");
    }
}
