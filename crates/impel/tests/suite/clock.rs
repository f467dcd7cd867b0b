//! However time is cut into frames, the same steps are taken.

use impel::forces::Gravity;
use impel::{Body, Clock, World2};
use proptest::prelude::*;

use crate::support::{assert_close, assert_near, run, seeded};

fn falling() -> World2 {
    let mut world = World2::new();
    world.add_body(Body::new().velocity([6.0, 0.0])).unwrap();
    world.add_force(Gravity::new([0.0, -9.81])).unwrap();
    world
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_partition_of_a_second_gives_the_same_state(
        shares in prop::collection::vec(0.1..1.0_f64, 40..300),
    ) {
        let (mut framed, mut stepped) = (falling(), falling());
        let total: f64 = shares.iter().sum();
        for share in shares {
            // Games often hold frame times as f32.
            framed.advance((share / total) as f32).unwrap();
        }
        run(&mut stepped, 60);
        prop_assert_eq!((framed.steps(), framed.hash()), (60, stepped.hash()));
    }
}

#[test]
fn a_long_frame_is_cut_short_and_says_by_how_much() {
    let mut clock = Clock::new();
    let tick = clock.tick(10.0, 60.0).unwrap();
    assert_eq!(tick.steps, 15);
    assert_near(tick.skipped, 9.75, 1e-9);
    assert_eq!(clock.tick(1.0 / 60.0, 60.0).unwrap().steps, 1);
}

#[test]
fn there_is_no_burst_after_a_pause() {
    let mut clock = Clock::new();
    clock.set_paused(true);
    assert_eq!(clock.tick(5.0, 60.0).unwrap().steps, 0);
    clock.set_paused(false);
    assert_eq!(clock.tick(5.0, 60.0).unwrap().steps, 1);
}

#[test]
fn clearing_forgets_a_part_step() {
    let mut clock = Clock::new();
    clock.tick(0.9 / 60.0, 60.0).unwrap();
    clock.clear();
    assert_eq!(clock.tick(0.9 / 60.0, 60.0).unwrap().steps, 0);
}

#[test]
fn drawing_can_fall_between_steps() {
    let mut world = World2::new();
    world.add_body(Body::new().velocity([60.0, 0.0])).unwrap();
    world.advance(2.25 / 60.0).unwrap();
    assert_close(world.positions(world.clock().fraction()).next().unwrap(), [1.25, 0.0], 1e-4);
}

#[test]
fn a_nonsense_frame_is_refused() {
    for seconds in [-1.0, f64::NAN, f64::INFINITY] {
        assert!(falling().advance(seconds).is_err());
    }
}

#[test]
fn time_carries_across_a_change_of_rate() {
    let mut world = falling();
    run(&mut world, 30);
    world.edit_settings(|settings| settings.rate(10.0)).unwrap();
    run(&mut world, 5);
    assert_near(world.time(), 1.0, 1e-12);
}
