//! What games ask of bodies: layers, triggers, goals, knock-back and arrays.

mod bulk;
mod goals;
mod layers;
mod sensors;
mod touching;

use impel::forces::{Flock, Seek};
use impel::{Body, Bounds, BoundsKind, Event, Params, Random, Region, Vector, World, World2};

use crate::support::{assert_close, assert_near, position, run, velocity};

/// The events of so many steps.
fn events_of<const D: usize>(world: &mut World<D>, steps: usize) -> Vec<Event<D>> {
    let step = |_| {
        run(world, 1);
        world.events().to_vec()
    };
    (0..steps).flat_map(step).collect()
}

/// A world whose bounds are from 0 to `size` on each axis.
fn bounded<const D: usize>(kind: BoundsKind, size: f32) -> World<D> {
    let mut world = World::new();
    let region = Region::boxed(Vector::ZERO, Vector::new([size; D]));
    world.set_bounds(Bounds::new(kind, region)).unwrap();
    world
}

#[test]
fn a_blow_throws_a_body_past_its_cruise_but_not_past_its_max_speed() {
    for (max_speed, thrown_at) in [(100.0, 20.0), (8.0, 8.0)] {
        let mut world = World2::new();
        let body = Body::new().cruise(3.0).max_speed(max_speed).max_force(10.0);
        let id = world.add_body(body).unwrap();
        world.add_force(Seek::new([1e3, 0.0])).unwrap();
        world.apply_impulse(id, [-20.0, 0.0]).unwrap();
        let mut furthest = 0.0_f32;
        for _ in 0..600 {
            run(&mut world, 1);
            furthest = furthest.min(position(&world, id).x());
        }
        // It brakes at 10, so it goes v² / 20.
        assert_near(-furthest, thrown_at * thrown_at / 20.0, 0.2);
        assert_close(velocity(&world, id), [3.0, 0.0], 1e-4);
    }
}

#[test]
fn a_flock_that_only_pushes_keeps_to_its_cruise() {
    let (mut world, mut random) = (World2::new(), Random::new(1));
    for _ in 0..100 {
        let body = Body::at(random.in_ball::<2>() * 5.0).velocity(random.in_ball::<2>());
        world.add_body(body.cruise(1.5)).unwrap();
    }
    world.add_force(Flock::new(4.0)).unwrap();
    let mut fastest = 0.0_f32;
    for _ in 0..200 {
        run(&mut world, 1);
        fastest = world.bodies().map(|body| body.velocity().length()).fold(fastest, f32::max);
    }
    assert_near(fastest, 1.5, 1e-3);
}

#[test]
fn a_lifetime_ends_with_an_event_that_says_what_is_gone() {
    let mut world = World2::new();
    let id = world.add_body(Body::new().velocity([4.0, 0.0]).lifetime(0.5).data(u64::MAX)).unwrap();
    let events = events_of(&mut world, 60);
    let [Event::Expire(expiry)] = &events[..] else { panic!("{events:?}") };
    assert_eq!((expiry.body, expiry.data, expiry.time), (id, u64::MAX, 0.5));
    assert_close(expiry.point, [2.0, 0.0], 1e-5);
    assert_eq!(expiry.velocity.to_array(), [4.0, 0.0]);
}

#[test]
fn data_of_any_size_follows_its_body_through_edits_deaths_and_descriptions() {
    let mut world = World2::new();
    let numbers = [0, 7, (1 << 53) - 1, 1 << 53, 0, 1 << 63, u64::MAX, 0];
    let ids = numbers.map(|data| world.add_body(Body::new().data(data)).unwrap());
    world.remove_body(ids[1]).unwrap();
    run(&mut world, 2);
    for (id, data) in ids.into_iter().zip(numbers).filter(|(id, _)| *id != ids[1]) {
        world.edit_body(id, |body| Body::from_value(&body.to_value()).unwrap().mass(2.0)).unwrap();
        assert_eq!(world.body(id).unwrap().data(), data);
    }
    for bad in [(-1).into(), 0.5.into(), "18446744073709551616".into(), "seven".into()] {
        assert!(Body::<2>::new().set("data", Some(bad)).is_err());
    }
}
