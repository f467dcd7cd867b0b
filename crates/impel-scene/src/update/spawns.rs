//! Live edits of a spawn: the keys of its bodies and joints, but not where they start.

use impel::params::{Params, Value};
use impel::{Body, BodyId, Result, World};

use super::Edit;
use super::align::changed_keys;
use crate::entry::lists;
use crate::spawn::{self, Spawned, Streams, joints, ranges};

/// The keys of a body that say how it starts, or that the spawn's kind has a hand in.
const STARTING: [&str; 8] =
    ["name", "group", "velocity", "fixed", "angle", "spin", "heading", "lifetime"];
/// The keys of a joint that, if they are removed, come from where the bodies start.
const MEASURED: [&str; 2] = ["rest", "volume"];

pub(super) fn can_apply(edit: Edit<'_>) -> bool {
    let (old, new) = edit.entries("spawn");
    let body_keys = spawn::body_keys::<2>();
    let is_live = |old: &Value, new: &Value, key: &str| match (old.get(key), new.get(key)) {
        (Some(before), Some(after @ Value::Table(_)))
            if ["spring", "bend", "gas"].contains(&key) =>
        {
            MEASURED.iter().all(|key| before.get(key).is_none() || after.get(key).is_some())
        }
        _ if new.get("kind") == Some(&"points".into()) && ["mass", "radius"].contains(&key) => {
            false
        }
        _ => body_keys.iter().any(|param| param.name == key) && !STARTING.contains(&key),
    };
    let all_live =
        |(old, new)| changed_keys(old, new).into_iter().all(|key| is_live(old, new, key));
    old.len() == new.len() && old.iter().zip(new).all(all_live)
}

pub(super) fn apply<const D: usize>(
    edit: Edit<'_>,
    world: &mut World<D>,
    made: &[Spawned],
) -> Result<()> {
    let (old, new) = edit.entries("spawn");
    for (index, spawned) in made.iter().enumerate().filter(|&(index, _)| old[index] != new[index]) {
        let (edit, streams) =
            (Edit { old: &old[index], new: &new[index] }, Streams::new(world.seed(), index));
        edit_bodies(edit, world, spawned, &streams)
            .and_then(|()| edit_joints(edit, world, spawned, &streams))
            .map_err(|error| error.at(index).at("spawn"))?;
    }
    Ok(())
}

fn edit_bodies<const D: usize>(
    edit: Edit<'_>,
    world: &mut World<D>,
    spawned: &Spawned,
    streams: &Streams,
) -> Result<()> {
    let template = spawn::template::<D>(edit.new)?;
    for key in
        spawn::body_keys::<D>().into_iter().map(|param| param.name).filter(|key| edit.changes(key))
    {
        let number = edit.new.get(key).and_then(Value::as_number);
        for (index, id) in (0..).zip(spawned.bodies.clone()) {
            let body = BodyId::from_number(id);
            match (number, setter::<D>(key)) {
                _ if world.body(body).is_none() => {}
                (Some(number), Some(set)) => {
                    world.edit_body(body, |old| set(old, number as f32))?
                }
                _ => {
                    let value = template.draw(&mut streams.body(index)).get(key);
                    (lists::bodies().edit)(world, id, &|running| running.with(key, value.clone()))?;
                }
            }
        }
    }
    Ok(())
}

/// A short cut for the keys that get dragged on a slider, over a hundred thousand bodies.
fn setter<const D: usize>(key: &str) -> Option<fn(Body<D>, f32) -> Body<D>> {
    Some(match key {
        "mass" => Body::mass,
        "radius" => Body::radius,
        "max_speed" => Body::max_speed,
        "max_force" => Body::max_force,
        "damping" => Body::damping,
        "restitution" => Body::restitution,
        _ => return None,
    })
}

fn edit_joints<const D: usize>(
    edit: Edit<'_>,
    world: &mut World<D>,
    spawned: &Spawned,
    streams: &Streams,
) -> Result<()> {
    for (joint, ids) in spawned.joints.iter().filter(|(joint, _)| edit.changes(joint.key())) {
        let Some((old, new)) = edit.old.get(joint.key()).zip(edit.new.get(joint.key())) else {
            continue;
        };
        let (list, declared, changed) = (joint.list::<D>(), joint.keys(), changed_keys(old, new));
        let edit_each = |(index, id)| {
            let settled =
                ranges::settle(new, &declared, &mut ranges::drawn(streams.joint(*joint, index)))?;
            let settled = joints::weighted(settled, spawned.weights.get(index as usize))?;
            let take = |table: Value, key: &&str| table.with(key, settled.get(key).cloned());
            (list.edit)(world, id, &|running| changed.iter().fold(running, take))
        };
        joint
            .check(new)
            .and_then(|()| (0..).zip(ids.clone()).try_for_each(edit_each))
            .map_err(|error| error.at(joint.key()))?;
    }
    Ok(())
}
