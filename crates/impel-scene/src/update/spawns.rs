//! Live edits of spawns: adding or removing one, and the keys of its bodies and joints, but not
//! where they start.

use std::ops::Range;

use impel::params::{Params, Value};
use impel::{Result, Spring, World};

use super::Edit;
use super::align::{align, changed_keys};
use crate::entry::{Context, Fault, lists};
use crate::spawn::joints::Joint;
use crate::spawn::{self, Spawned, Streams, joints, ranges, shapes};

/// The keys of a body that say how it starts, or that the spawn's kind has a hand in.
const STARTING: [&str; 8] =
    ["name", "group", "velocity", "fixed", "angle", "spin", "heading", "lifetime"];
/// The keys of a joint that, if they are removed, come from where the bodies start.
const MEASURED: [&str; 2] = ["rest", "volume"];

pub(super) fn can_apply(edit: Edit<'_>) -> bool {
    let (old, new) = edit.entries("spawn");
    let origins = origins(edit);
    let is_saved = ["state", "saved"].iter().any(|section| edit.new.get(section).is_some());
    let can_follow = |(entry, origin): (&Value, &Option<usize>)| match origin {
        Some(at) => is_live(&old[*at], entry),
        // Bodies start apart from the whole of a scene's start, which only loading has.
        None => entry.get("apart") != Some(&true.into()),
    };
    !(is_saved && adds_or_removes(edit))
        && origins.iter().flatten().is_sorted()
        && new.iter().zip(&origins).all(can_follow)
}

/// For each new spawn, the index of the old one that it goes on from.
fn origins(edit: Edit<'_>) -> Vec<Option<usize>> {
    let (old, new) = edit.entries("spawn");
    align("spawn", old, new)
}

pub(super) fn adds_or_removes(edit: Edit<'_>) -> bool {
    let (old, new) = edit.entries("spawn");
    old.len() != new.len()
}

/// Whether the spawns' bodies have the numbers that loading gives them, counting from `first`.
pub(super) fn follow_on(made: &[Spawned], first: u64) -> bool {
    let follow =
        |next, spawned: &Spawned| (spawned.bodies.start == next).then_some(spawned.bodies.end);
    made.iter().try_fold(first, follow).is_some()
}

/// Whether what the spawn `old` made can be turned into what `new` describes.
pub(crate) fn is_live(old: &Value, new: &Value) -> bool {
    let body_keys = spawn::body_keys::<2>();
    changed_keys(old, new).into_iter().all(|key| match (old.get(key), new.get(key)) {
        _ if shapes::is_shape(new) && reshapes(key, old, new) => false,
        (Some(before), Some(after @ Value::Table(_)))
            if ["spring", "bend", "gas"].contains(&key) =>
        {
            MEASURED.iter().all(|key| before.get(key).is_none() || after.get(key).is_some())
        }
        _ if new.get("kind") == Some(&"points".into()) && ["mass", "radius"].contains(&key) => {
            false
        }
        _ => body_keys.iter().any(|param| param.name == key) && !STARTING.contains(&key),
    })
}

/// Whether a change of `key` cannot be handed as it is to each body or spring of a shape.
fn reshapes(key: &str, old: &Value, new: &Value) -> bool {
    let of_spring = |entry: &Value, key| entry.get("spring")?.get(key).cloned();
    match key {
        "outline" | "holes" => true,
        // Its default is not that of a body.
        "collide" if new.get(key).is_none() => true,
        "spring" => {
            ["solid", "rest"].into_iter().any(|key| of_spring(old, key) != of_spring(new, key))
        }
        // A jelly draws each range once, and not for each of its bodies.
        _ if shapes::is_jelly(new) && key != "gas" => {
            shapes::OF_THE_WHOLE_JELLY.contains(&key)
                || [old, new].iter().any(|entry| entry.get(key).is_some_and(ranges::has_any))
        }
        _ => false,
    }
}

/// Takes out of the world what is left of the spawns that the new text lacks.
pub(super) fn remove<const D: usize>(edit: Edit<'_>, world: &mut World<D>, made: &[Spawned]) {
    let origins = origins(edit);
    let gone = made.iter().enumerate().filter(|(at, _)| !origins.contains(&Some(*at)));
    for (_, spawned) in gone {
        let joints = spawned.joints.iter().map(|(joint, ids)| (joint.list(), ids));
        for (list, ids) in joints.chain([(lists::bodies(), &spawned.bodies)]) {
            ids.clone().for_each(|id| _ = (list.remove)(world, id));
        }
    }
}

/// Edits the spawns that stay and adds the new ones. Returns what each has made.
pub(super) fn apply<const D: usize>(
    edit: Edit<'_>,
    world: &mut World<D>,
    made: &[Spawned],
    context: &mut Context<'_>,
) -> Result<Vec<Spawned>, Fault> {
    let (old, new) = edit.entries("spawn");
    let mut follow = |index: usize, origin: Option<usize>| {
        let Some(at) = origin else {
            let streams = Streams::new(world.seed(), index);
            return spawn::add(world, &new[index], &streams, context);
        };
        apply_one(world, (index, &made[at]), &old[at], &new[index])?;
        Ok(made[at].clone())
    };
    (origins(edit).into_iter().enumerate())
        .map(|(index, origin)| follow(index, origin).map_err(|fault| fault.at(index).at("spawn")))
        .collect()
}

/// Edits what the spawn at `index` made.
pub(crate) fn apply_one<const D: usize>(
    world: &mut World<D>,
    (index, spawned): (usize, &Spawned),
    old: &Value,
    new: &Value,
) -> Result<()> {
    let streams = Streams::new(world.seed(), index);
    for key in changed_keys(old, new) {
        let tables = [old.get(key), new.get(key)];
        let Some((joint, ids)) = spawned.joints.iter().find(|(joint, _)| joint.key() == key) else {
            let templates = [spawn::template::<D>(old)?, spawn::template::<D>(new)?];
            let varies = tables.map(|value| value.is_some_and(ranges::has_any));
            let list = lists::bodies();
            edit_each(&spawned.bodies, |version, member, id| {
                let draw = || templates[version].draw(&mut streams.body(member)).get(key);
                let drawn = varies[version].then(draw).flatten();
                (list.edit)(world, id, &[(key, drawn.as_ref().or(tables[version]))])
            })?;
            continue;
        };
        let [Some(old), Some(new)] = tables else { continue };
        joint.check(new).map_err(|error| error.at(key))?;
        let (declared, changed) = (joint.keys(), changed_keys(old, new));
        let list = joint.list();
        edit_each(ids, |version, member, id| {
            let shares = &mut ranges::drawn(streams.joint(*joint, member));
            let settled = ranges::settle([old, new][version], &declared, shares)?;
            let settled = joints::weighted(settled, spawned.weights.get(member as usize))?;
            let changes: Vec<_> = changed.iter().map(|&key| (key, settled.get(key))).collect();
            (list.edit)(world, id, &changes)
        })
        .map_err(|error| error.at(key))?;
    }
    match (new.get("spring"), new.get("gas")) {
        (Some(spring), None) if old.get("spring") != Some(spring) && shapes::is_jelly(new) => {
            refill(world, spawned, &shapes::first_spring(spring, &streams)?)
        }
        _ => Ok(()),
    }
}

/// Gives a spawn's jellies the default gas that goes with a new spring.
fn refill<const D: usize>(world: &mut World<D>, spawned: &Spawned, spring: &Spring) -> Result<()> {
    let blobs = spawned.joints.iter().filter(|(joint, _)| *joint == Joint::Gas);
    for (id, filling) in blobs.flat_map(|(_, ids)| ids.clone()).zip(spawned.fillings.iter()) {
        let stiffness = Value::from(filling.stiffness(spring));
        (lists::blobs().edit)(world, id, &[("stiffness", Some(&stiffness))])?;
    }
    Ok(())
}

/// Gives each member its new values. If one refuses, those before it get their old ones back.
///
/// `write` is told which version to give, the member's place in the spawn, and its id.
fn edit_each(
    ids: &Range<u64>,
    mut write: impl FnMut(usize, u64, u64) -> Result<bool>,
) -> Result<()> {
    const OLD: usize = 0;
    const NEW: usize = 1;
    for id in ids.clone() {
        if let Err(error) = write(NEW, id - ids.start, id) {
            (ids.start..id).try_for_each(|id| write(OLD, id - ids.start, id).map(drop))?;
            return Err(error);
        }
    }
    Ok(())
}
