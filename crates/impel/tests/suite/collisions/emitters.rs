//! Emitters keep their beat, their count and the world's cap.

use impel::{Body, BodyId, Emitter, Settings, Wall, World2};

use super::ball;
use crate::support::*;

fn emitted(world: &World2) -> u64 {
    world.emitters().map(|emitter| emitter.emitted()).sum()
}

#[test]
fn the_first_body_comes_at_once_and_the_beat_does_not_drift() {
    let mut world = World2::new();
    world.add_emitter(Emitter::new(0.1, Body::new().name("drop").lifetime(0.35))).unwrap();
    assert_eq!(world.body("drop/0").unwrap().groups(), ["drop"]);
    for beat in 1..=6000 {
        run(&mut world, 5);
        assert_eq!(emitted(&world), beat);
        run(&mut world, 1);
        assert_eq!(emitted(&world), beat + 1);
    }
    assert_eq!(world.body_count(), 4);
}

#[test]
fn a_stream_faster_than_the_steps_is_evenly_spaced_but_crosses_no_wall() {
    let mut world = World2::new();
    world.add_emitter(Emitter::new(0.004, ball([0.0, 0.0], [250.0, 0.0], 0.0)).count(20)).unwrap();
    let mut walled = world.clone();
    run(&mut world, 6);
    assert_eq!(world.body_count(), 20);
    world
        .bodies()
        .for_each(|body| assert_near(body.position().x(), 25.0 - body.id().number() as f32, 1e-3));

    walled.add_wall(Wall::plane([0.5, 0.0], [-1.0, 0.0])).unwrap();
    for _ in 0..6 {
        run(&mut walled, 1);
        assert!(walled.bodies().all(|body| body.position().x() < 0.5));
    }
}

#[test]
fn a_full_world_makes_it_wait_and_there_is_no_burst_after() {
    let mut world = World2::with_settings(Settings::new().max_bodies(3)).unwrap();
    world.add_emitter(Emitter::new(0.1, Body::new())).unwrap();
    run(&mut world, 600);
    assert_eq!(emitted(&world), 3);
    (0..3).for_each(|number| world.remove_body(BodyId::from_number(number)).unwrap());
    run(&mut world, 6);
    assert_eq!(world.body_count(), 1);
}

#[test]
fn it_can_start_late_be_hurried_paused_and_removed() {
    let mut world = World2::new();
    let id = world.add_emitter(Emitter::new(100.0, Body::new()).start(1.0)).unwrap();
    run(&mut world, 59);
    assert_eq!(emitted(&world), 0);
    run(&mut world, 1);
    world.edit_emitter(id, |emitter| emitter.every(0.5)).unwrap();
    run(&mut world, 60);
    assert_eq!(emitted(&world), 3);
    world.edit_emitter(id, |emitter| emitter.enabled(false)).unwrap();
    run(&mut world, 60);
    world.remove_emitter(id).unwrap();
    assert_eq!((world.body_count(), world.describe_emitter(id)), (3, None));
}

#[test]
fn ranges_are_drawn_for_each_body() {
    let mut world = World2::new();
    let emitter = Emitter::new(1.0, Body::new()).between("every", 0.01, 0.03).unwrap();
    world
        .add_emitter(emitter.between("speed", 2.0, 4.0).unwrap().between("mass", 5.0, 6.0).unwrap())
        .unwrap();
    run(&mut world, 1200);
    assert_near(world.body_count() as f64, 1000.0, 30.0);
    assert!(world.bodies().all(|body| (5.0..=6.0).contains(&body.mass())));
    let mean = world.bodies().map(|body| body.velocity().length()).sum::<f32>()
        / world.body_count() as f32;
    assert_near(mean, 3.0, 0.06);
    assert!(
        world
            .add_emitter(Emitter::new(0.0, Body::new()))
            .unwrap_err()
            .to_string()
            .starts_with("every")
    );
}

#[test]
fn validating_finds_a_force_that_a_later_body_cannot_take() {
    let mut world = World2::new();
    world.add_force(impel::forces::Wander::new()).unwrap();
    let id = world.add_emitter(Emitter::new(1.0, Body::new().name("moth")).start(9.0)).unwrap();
    let error = world.validate().unwrap_err();
    assert!(error.message().contains("max_speed") && error.help().unwrap().contains("emitter"));

    world.edit_emitter(id, |moths| moths.body(Body::new().name("bat").max_speed(1.0))).unwrap();
    world.validate().unwrap();
    assert_eq!((world.find_emitter("moth"), world.find_emitter("bat")), (None, Some(id)));
    assert_eq!(world.body_count(), 0);
}
