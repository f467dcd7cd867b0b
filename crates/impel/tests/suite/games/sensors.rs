//! Bodies as triggers.

use std::collections::BTreeSet;

use impel::forces::{AvoidBodies, Seek};
use impel::{Body, BoundsKind, Collide, Cross, Event, Party, Random, Vector, Wall, World, World2};
use proptest::prelude::*;

use super::{bounded, events_of};
use crate::support::{assert_close, assert_near, position, rebuilt, run, seeded};

fn touches<const D: usize>(world: &mut World<D>, steps: usize) -> Vec<Cross<D>> {
    let touch = |event| match event {
        Event::Cross(cross) if matches!(cross.other, Party::Body(_)) => Some(cross),
        _ => None,
    };
    events_of(world, steps).into_iter().filter_map(touch).collect()
}

#[track_caller]
fn assert_times(touches: &[Cross<2>], times: &[f64]) {
    assert_eq!(touches.len(), times.len(), "{touches:?}");
    for (index, (touch, &time)) in touches.iter().zip(times).enumerate() {
        assert_eq!(touch.entering, index % 2 == 0);
        assert_near(touch.time, time, 1e-5 * time + 1e-9);
    }
}

fn ball(x: f32) -> Body<2> {
    Body::at([x, 5.0]).radius(0.5).collide(true)
}

#[test]
fn a_touch_is_timed_at_any_speed_and_stops_nothing() {
    for speed in [6.0, 600.0, 6e6] {
        let mut world = World2::new();
        let coin = world.add_body(ball(0.0).sensor(true)).unwrap();
        let hero = world.add_body(ball(-5.0).velocity([speed, 0.0]).data(9)).unwrap();
        let found = touches(&mut world, 70);
        assert_times(&found, &[4.0 / f64::from(speed), 6.0 / f64::from(speed)]);
        assert_eq!((found[0].body, found[0].other, found[0].data), (hero, Party::Body(coin), 9));
        assert_close(found[0].point, [-1.0, 5.0], 1e-3);
        assert_close(found[0].velocity, [speed, 0.0], 1e-4 * speed);
        assert_eq!(position(&world, coin).to_array(), [0.0, 5.0]);
    }
}

#[test]
fn a_touch_on_the_way_to_a_wall_and_back_within_one_step_is_seen_twice() {
    let mut world = World2::new();
    world.add_wall(Wall::polyline([[3.5, 0.0], [3.5, 9.0]])).unwrap();
    world.add_body(ball(0.0).sensor(true)).unwrap();
    world.add_body(ball(-3.0).velocity([720.0, 0.0])).unwrap();
    assert_times(&touches(&mut world, 1), &[2.0, 4.0, 8.0, 10.0].map(|way| way / 720.0));
}

#[test]
fn touches_are_seen_across_a_seam_and_on_each_lap() {
    let mut world = bounded::<2>(BoundsKind::Wrap, 10.0);
    world.add_body(ball(0.25).sensor(true)).unwrap();
    world.add_body(ball(5.25).velocity([1800.0, 0.0])).unwrap();
    let found = touches(&mut world, 1);
    assert_times(&found, &[4.0, 6.0, 14.0, 16.0, 24.0, 26.0].map(|way| way / 1800.0));
    assert_close(found[5].point, [1.25, 5.0], 1e-3);
}

#[test]
fn a_touch_ends_however_it_is_ended_and_is_not_begun_again_by_a_save() {
    type Ending = fn(&mut World2, [impel::BodyId; 2]) -> impel::Result<()>;
    let endings: [Ending; 5] = [
        |world, [zone, _]| world.remove_body(zone),
        |world, [_, hero]| world.remove_body(hero),
        |world, [_, hero]| world.set_position(hero, [50.0, 0.0]),
        |world, [_, hero]| world.edit_body(hero, |body| body.collide(false)),
        |world, [zone, _]| world.edit_body(zone, |body| body.collide(["others"])),
    ];
    for end in endings {
        let mut world = World2::new();
        let zone = world.add_body(ball(0.0).sensor(true).fixed()).unwrap();
        let hero = world.add_body(ball(0.5).data(3)).unwrap();
        assert_times(&touches(&mut world, 5), &[0.0]);
        world = rebuilt(&world, World2::new());
        assert_eq!(touches(&mut world, 1), []);
        end(&mut world, [zone, hero]).unwrap();
        world = rebuilt(&world, World2::new());
        let [last] = &touches(&mut world, 5)[..] else { panic!("it ends once") };
        assert_eq!((last.body, last.entering, last.data, last.time), (hero, false, 3, 0.1));
    }
}

#[test]
fn an_agent_does_not_swerve_round_a_sensor() {
    let mut world = World2::new();
    world.add_body(ball(5.0).sensor(true).fixed()).unwrap();
    let agent = world.add_body(ball(0.0).cruise(5.0).max_force(20.0)).unwrap();
    world.add_force(Seek::new([99.0, 5.0])).unwrap();
    world.add_force(AvoidBodies::new()).unwrap();
    assert_eq!(touches(&mut world, 120).len(), 2);
    assert_eq!(position(&world, agent).y(), 5.0);
}

#[test]
fn a_sensor_with_no_collide_is_warned_of() {
    let mut world = World2::new();
    world.add_body(ball(0.0).sensor(true).collide(false)).unwrap();
    assert_eq!(world.warnings()[0].key, "sensor");
}

/// The touches that have begun and not ended are those of a plain scan, and nothing moves otherwise.
fn check_against_a_scan<const D: usize>(seed: u64) -> Result<(), TestCaseError> {
    let mut random = Random::new(seed);
    let kind = [BoundsKind::Wrap, BoundsKind::Bounce][seed as usize % 2];
    let size = [24.0, 9.0][D - 2];
    let (mut world, mut blind) = (bounded::<D>(kind, size), bounded::<D>(kind, size));
    for index in 0..140 {
        let place = Vector::from_fn(|_| random.between(1.5, size - 1.5));
        let body =
            Body::at(place).velocity(random.in_ball::<D>() * 40.0).radius(random.between(0.1, 0.5));
        let body = match index % 4 {
            0 => body.group("shots").sensor(true).collide(["crowd"]),
            1 if index < 40 => body.group("zones").sensor(true).collide(true).radius(1.2),
            _ => body.group("crowd").collide(true),
        };
        let id = world.add_body(body.clone()).unwrap();
        let is_sensor = world.body(id).unwrap().is_sensor();
        blind.add_body(body.sensor(false).collide(Collide::from(!is_sensor))).unwrap();
    }
    let (mut open, mut count) = (BTreeSet::new(), 0);
    for _ in 0..30 {
        for touch in touches(&mut world, 1) {
            let Party::Body(sensor) = touch.other else { unreachable!() };
            prop_assert!(world.body(sensor).unwrap().is_sensor());
            let pair = (touch.body.min(sensor), touch.body.max(sensor));
            let is_change = if touch.entering { open.insert(pair) } else { open.remove(&pair) };
            prop_assert!(is_change, "{touch:?}");
            count += 1;
        }
        let mut scanned = BTreeSet::new();
        for a in world.bodies() {
            for b in world.bodies().filter(|b| a.id() < b.id()) {
                let mut groups = [&*a.groups()[0], &*b.groups()[0]];
                groups.sort_unstable();
                let senses = matches!(groups, ["crowd", "shots" | "zones"] | ["zones", "zones"]);
                let apart = world.offset(a.position(), b.position()).length();
                if senses && apart < a.radius() + b.radius() {
                    scanned.insert((a.id(), b.id()));
                    prop_assert!(
                        world.touching(a.id()).iter().any(|it| it.other == Party::Body(b.id()))
                    );
                }
            }
        }
        prop_assert_eq!(&open, &scanned);
        run(&mut blind, 1);
        prop_assert_eq!(world.hash(), blind.hash());
    }
    prop_assert!(count > 50);
    Ok(())
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn open_touches_agree_with_a_plain_scan(seed: u64) {
        check_against_a_scan::<2>(seed)?;
        check_against_a_scan::<3>(seed)?;
    }
}
