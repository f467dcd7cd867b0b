//! Every declared key of a body, a spring and a bend survives, even where it differs from row to row.
//!
//! If this fails for a new key, give it a line in `world/snapshot/bodies.rs` or `links.rs`.

use std::collections::BTreeSet;

use impel::params::{Kind, Params, Value};
use impel::{Bend, Body, Result, Spring, Vector, World};

use super::worlds::restored;

/// The bodies that are there before any key is tried.
const FIRST_BODIES: i64 = 7;

/// A value of each form that `kind` may take. Each `turn`, from 1 to 3, gives others.
fn samples(kind: &Kind, turn: i64) -> Vec<Value> {
    let number = Value::from(0.25 * turn as f64);
    let vector = |parts| std::iter::repeat_n(number.clone(), parts).collect();
    let name = Value::from(format!("first-{turn}"));
    let group = Value::from(format!("group-{turn}"));
    match kind {
        Kind::Bool => vec![(turn % 2 == 1).into()],
        Kind::Integer => vec![turn.into(), (i64::MAX - turn).into()],
        Kind::Number => vec![number],
        Kind::Text => {
            vec![format!("text-{turn}").into(), (u64::MAX - turn as u64).to_string().into(), group]
        }
        Kind::Vector(parts) => vec![vector(*parts)],
        Kind::Choice(words) => vec![words[turn as usize % words.len()].into()],
        Kind::Color => vec![format!("#{turn}0f").into()],
        Kind::Body => vec![(turn + 2).into(), name],
        Kind::Selection => vec![Value::List(vec![name, turn.into()]), group],
        Kind::Target(parts) => vec![vector(*parts), turn.into(), name],
        Kind::OneOf(kinds) => kinds.iter().flat_map(|kind| samples(kind, turn)).collect(),
        Kind::List(item) if matches!(**item, Kind::Vector(2)) => {
            let corner = |offset: [f64; 2]| {
                offset.into_iter().map(|part| Value::from(part + turn as f64)).collect::<Value>()
            };
            vec![[[0.0, 0.0], [0.5, 0.0], [0.0, 0.5]].into_iter().map(corner).collect()]
        }
        Kind::List(item) => {
            let pairs = samples(item, turn).into_iter().zip(samples(item, turn + 1));
            pairs.map(|(first, second)| Value::List(vec![first, second])).collect()
        }
        Kind::Table(keys) => {
            vec![Value::table(
                keys.iter().map(|key| (key.name, samples(&key.kind, turn).remove(0))),
            )]
        }
        other => panic!("add samples of {other:?}"),
    }
}

/// Adds each of `bases` with several values of each key. Returns the keys that took more than one.
fn try_keys<const D: usize, T: Params, Id>(
    bases: &[T],
    add: fn(&mut World<D>, T) -> Result<Id>,
) -> BTreeSet<&'static str> {
    let mut varied = BTreeSet::new();
    for (key, base) in
        T::declared().iter().flat_map(|key| bases.iter().map(move |base| (key, base)))
    {
        let mut world = World::new();
        for number in 0..FIRST_BODIES {
            let body = Body::at(Vector::new([number as f32; D])).name(format!("first-{number}"));
            world.add_body(body.group(format!("group-{number}"))).unwrap();
        }
        let mut taken = BTreeSet::new();
        for value in [1, 2, 3, 1].into_iter().flat_map(|turn| samples(&key.kind, turn)) {
            // Some are for the other dimension, or cannot go with this base.
            let thing = T::from_value(&base.to_value().with(key.name, Some(value.clone())));
            if thing.and_then(|thing| add(&mut world, thing)).is_ok() {
                taken.insert(value.to_string());
            }
            add(&mut world, T::from_value(&base.to_value()).unwrap()).unwrap();
        }
        restored(&world);
        varied.extend((taken.len() > 1).then_some(key.name));
    }
    varied
}

fn all_keys<T: Params>() -> BTreeSet<&'static str> {
    T::declared().iter().map(|key| key.name).collect()
}

#[test]
fn every_key_of_a_body_survives() {
    let shape = Body::<2>::new().outline([[-9.0, -9.0], [9.0, -9.0], [9.0, 9.0], [-9.0, 9.0]]);
    let flat = try_keys(&[Body::new(), Body::new().collide(true), shape], World::add_body);
    let solid = try_keys(&[Body::<3>::new(), Body::new().collide(true)], World::add_body);
    assert_eq!(&flat | &solid, all_keys::<Body<2>>());
}

#[test]
fn every_key_of_a_link_survives() {
    let spring = Spring::between("first-0", "first-1");
    let springs =
        [spring.clone().stiffness(1.0), spring.clone().frequency(1.0), spring.rigid(true)];
    // It takes the place of `stiffness`, so no base can have it both ways. But one has it, and two do not.
    let rigid = BTreeSet::from(["rigid"]);
    assert_eq!(&try_keys::<2, _, _>(&springs, World::add_spring) | &rigid, all_keys::<Spring>());

    let bend = Bend::new("first-0", "first-1", "first-2", 1.0);
    assert_eq!(try_keys::<3, _, _>(&[bend], World::add_bend), all_keys::<Bend>());
}
