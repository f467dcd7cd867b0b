//! Collision by groups.

use impel::{
    Body, BodyId, BoundsKind, Collide, Event, Party, Random, Spring, Vector, World, World2,
};
use proptest::prelude::*;

use super::{bounded, events_of};
use crate::support::{run, seeded, velocity};

fn hits<const D: usize>(world: &mut World<D>, steps: usize) -> Vec<(BodyId, BodyId)> {
    let pair = |event| match event {
        Event::Hit(hit) => match hit.other {
            Party::Body(other) => Some((hit.body, other)),
            _ => None,
        },
        _ => None,
    };
    events_of(world, steps).into_iter().filter_map(pair).collect()
}

#[test]
fn two_bodies_meet_only_if_each_accepts_the_other() {
    let choices = |other: &str, name: &str| {
        [
            (Collide::All, true),
            (Collide::None, false),
            ([other].into(), true),
            (["nobody", name].into(), true),
            (["nobody"].into(), false),
            (Collide::Only(Vec::<&str>::new().into_iter().collect()), false),
        ]
    };
    for (first, first_accepts) in choices("blue", "b") {
        for (second, second_accepts) in choices("red", "a") {
            // A spring puts a body in an island, which must draw in only what it meets.
            for is_linked in [false, true] {
                let mut world = World2::new();
                let a =
                    Body::new().name("a").group("red").velocity([9.0, 0.0]).collide(first.clone());
                let b = Body::at([2.0, 0.0]).name("b").group("blue").collide(second.clone());
                let ids = [a, b].map(|body| world.add_body(body.radius(0.5)).unwrap());
                if is_linked {
                    let hook = world.add_body(Body::at([2.0, 9.0]).fixed()).unwrap();
                    world.add_spring(Spring::between(hook, ids[1]).rigid(true)).unwrap();
                }
                let expected =
                    Vec::from_iter((first_accepts && second_accepts).then_some(ids.into()));
                assert_eq!(hits(&mut world, 30), expected, "{first:?} and {second:?}");
            }
        }
    }
}

/// 3,000 on one spot would make over four million pairs, and so be sampled, if they shared a tree.
#[test]
fn a_heap_that_passes_through_itself_hides_no_hit() {
    let mut world = World2::new();
    let ghost = Body::new().radius(0.5).group("ghosts").collide(["bullets"]);
    (0..3000).for_each(|_| drop(world.add_body(ghost.clone())));
    let front = world.add_body(ghost.position([-0.01, 0.0])).unwrap();
    let bullet = Body::at([-3.0, 0.0]).radius(0.1).velocity([300.0, 0.0]).mass(0.01);
    let bullet = world.add_body(bullet.group("bullets").collide(["ghosts"])).unwrap();
    assert_eq!(hits(&mut world, 1), [(front, bullet)]);
    assert!(velocity(&world, bullet).x() < 0.0);
}

#[test]
fn a_body_that_a_list_names_is_met_apart_from_its_kind() {
    let mut world = World2::new();
    let drone = Body::new().radius(0.4).group("drones").collide(["queen"]);
    let places = (0..40).map(|place| [2.0 * place as f32, 0.0]);
    let ids = Vec::from_iter(places.map(|at| world.add_body(drone.clone().position(at)).unwrap()));
    world.edit_body(ids[0], |body| body.name("queen").collide(true)).unwrap();
    world.set_velocity(ids[5], [-60.0, 0.0]).unwrap();
    assert_eq!(hits(&mut world, 20), [(ids[0], ids[5])]);
}

/// Kinds that keep to themselves, mixed in one box, move as each does in a box of its own. There,
/// shots are plain bodies that are too few and small to meet one another.
fn check_kinds_apart<const D: usize>(seed: u64) -> Result<(), TestCaseError> {
    let mut random = Random::new(seed);
    let kind = [BoundsKind::Wrap, BoundsKind::Bounce][seed as usize % 2];
    let size = [30.0, 10.0][D - 2];
    let mut worlds = [(); 3].map(|()| bounded::<D>(kind, size));
    for index in 0..200 {
        let place = Vector::from_fn(|_| random.between(1.0, size - 1.0));
        let body = Body::at(place).velocity(random.in_ball::<D>() * 20.0);
        let (team, is_shot) = (index % 2, index % 5 < 2);
        let [own, shots] = [["red", "red shots"], ["blue", "blue shots"]][team];
        let (body, collide) = match is_shot {
            true => (body.group(shots), Collide::from([own])),
            false => (body.group(own).radius(0.4), Collide::from([own, shots])),
        };
        worlds[2].add_body(body.clone().collide(collide)).unwrap();
        for (world, plain) in worlds[..2].iter_mut().zip(0..) {
            world.add_body(body.clone().collide(plain == team)).unwrap();
        }
    }
    let [mut red, blue, mut mixed] = worlds.each_mut().map(|world| hits(world, 30));
    red.extend(blue);
    red.sort();
    mixed.sort();
    prop_assert!(mixed.len() > 10);
    prop_assert_eq!(mixed, red);
    Ok(())
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn kinds_that_ignore_each_other_move_as_each_does_alone(seed: u64) {
        check_kinds_apart::<2>(seed)?;
        check_kinds_apart::<3>(seed)?;
    }
}

#[test]
fn a_pile_falls_through_a_body_that_stops_accepting_it() {
    let mut world = World2::new();
    let shelf = world.add_body(Body::new().radius(1.0).fixed().collide(true)).unwrap();
    let ball = world.add_body(Body::at([0.0, 1.5]).radius(0.5).collide(true)).unwrap();
    world.add_force(impel::forces::Gravity::new([0.0, -10.0])).unwrap();
    run(&mut world, 30);
    assert!(velocity(&world, ball).length() < 0.01);
    world.edit_body(shelf, |body| body.collide(["others"])).unwrap();
    run(&mut world, 60);
    assert!((velocity(&world, ball).y() + 10.0).abs() < 0.01);
    let warning = &world.warnings()[0];
    assert_eq!(
        (warning.key, &*warning.message),
        ("collide", "no group or body is called `others`")
    );
}
