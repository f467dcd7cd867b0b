//! From a scene's tree of values to a world.

pub(crate) mod ids;
mod made;

use std::borrow::Cow;

use impel::params::{ParamType, Params, Value};
use impel::{
    AppliedForce, BodyKey, Bounds, Emitter, Error, ErrorKind, Random, Registry, Result, Settings,
    World,
};
pub(crate) use made::Made;

use crate::Limits;
use crate::entry::{Context, Fault, admit, drawing, form, grid, keys, lists, max_bodies};
use crate::format;
use crate::spawn::{self, Streams, ranges};
use crate::text::path;
use crate::text::sections::{DEPARTED, ENGINE};
use crate::text::tree::entries;

/// Fills a new world from a scene whose outline has been checked.
pub(crate) fn fill<const D: usize>(
    world: &mut World<D>,
    tree: &Value,
    registry: &Registry<D>,
    context: &mut Context<'_>,
) -> Result<Made, Fault> {
    let mut made = Made::default();
    check_lengths(tree, context.limits)?;
    set_settings(world, tree, context.limits)?;
    check_counts(tree, max_bodies(world.settings()), context.limits)?;
    set_bounds(world, tree)?;
    declare_groups(world, tree);
    declare_departed(world, tree).map_err(|error| error.at("state"))?;

    let mut add_all = |world: &mut World<D>, list: lists::List<D>, context: &mut Context<'_>| {
        let entries = entries(tree, list.name);
        let ids = ids::add_all(world, tree, list.name, &mut |world, index| {
            let added = engine_keys(world, (list.name, index), &entries[index], context)
                .and_then(|entry| Ok((list.add)(world, &entry)?));
            added.map_err(|fault| fault.at(index).at(list.name))
        });
        made.lists.insert(list.name, ids?);
        Ok::<(), Fault>(())
    };
    add_all(world, lists::bodies(), context)?;
    for (index, entry) in entries(tree, "spawn").iter().enumerate() {
        let streams = Streams::new(world.seed(), index);
        let spawned = spawn::add(world, entry, &streams, context);
        made.spawns.push(spawned.map_err(|fault| fault.at(index).at("spawn"))?);
    }
    // Bodies start apart from the walls, and springs measure their lengths after that.
    let any_apart = made.spawns.iter().any(|spawned| spawned.apart.is_some());
    let (early, late): (Vec<_>, Vec<_>) =
        lists::after_bodies().into_iter().partition(|list| any_apart && list.name == "wall");
    early.into_iter().try_for_each(|list| add_all(world, list, context))?;
    let streams = (0..).map(|index| Streams::new(world.seed(), index));
    let spawns = Vec::from_iter(made.spawns.iter().zip(streams));
    spawn::apart::separate(world, &spawns, &[])
        .map_err(|(index, error)| error.at(index).at("spawn"))?;
    late.into_iter().try_for_each(|list| add_all(world, list, context))?;
    check_body_references(world, tree)?;
    set_grids(world, &[], entries(tree, "grid"), context)?;
    let forces: Vec<Value> = named_forces(tree).collect();
    let ids = ids::add_all(world, tree, "force", &mut |world, index| {
        let added = build_force(&forces[index], registry, context)
            .and_then(|force| Ok(world.add_force(force)?));
        added.map(|id| id.number()).map_err(|fault| fault.at(index).at("force"))
    });
    made.lists.insert("force", ids?);

    if let Some(state) = tree.get("state").and_then(|state| state.get(ENGINE)) {
        *world = impel::internal::restore(std::mem::take(world), &ids::take_from(state))
            .map_err(|error| error.at(ENGINE).at("state"))?;
    }
    world.validate()?;
    Ok(made)
}

pub(crate) fn build_force<const D: usize>(
    entry: &Value,
    registry: &Registry<D>,
    context: &mut Context<'_>,
) -> Result<AppliedForce<D>, Fault> {
    Ok(registry.build(&*form::force_keys(entry, registry, context)?)?)
}

/// Brings a world's grids from the `old` entries to the `new`. They go by name.
pub(crate) fn set_grids<const D: usize>(
    world: &mut World<D>,
    old: &[Value],
    new: &[Value],
    context: &mut Context<'_>,
) -> Result<(), Fault> {
    let namesake = |list: &[Value], entry: &Value| {
        list.iter().position(|own| grid::name_of(own) == grid::name_of(entry))
    };
    for gone in old.iter().filter(|entry| namesake(new, entry).is_none()) {
        let _ = world.remove_grid(grid::name_of(gone));
    }
    for (index, entry) in new.iter().enumerate() {
        let before =
            namesake(old, entry).filter(|_| namesake(new, entry) == Some(index)).map(|at| &old[at]);
        if before != Some(entry) {
            grid::write(world, before, entry, context)
                .map_err(|fault| fault.at(index).at("grid"))?;
        }
    }
    // A rate may name any grid, and so is checked last.
    for (index, rate) in
        new.iter().enumerate().filter_map(|(index, entry)| Some((index, entry.get("rate")?)))
    {
        let checked =
            impel::Formula::read(rate).and_then(|rate| world.evaluator(&rate, &[]).map(drop));
        checked.map_err(|error| error.at("rate").at(index).at("grid"))?;
    }
    Ok(())
}

/// Refuses a `goal` or `collide` that names nothing, once all that it could name has been added.
pub(crate) fn check_body_references<const D: usize>(
    world: &mut World<D>,
    tree: &Value,
) -> Result<()> {
    // The program that made a saved world may have been about to add what is named.
    if tree.get("state").is_some() {
        return Ok(());
    }
    for list in ["body", "spawn", "emitter"] {
        for (index, entry) in entries(tree, list).iter().enumerate() {
            impel::internal::check_body_references(world, entry)
                .map_err(|error| error.at(index).at(list))?;
        }
    }
    Ok(())
}

pub(crate) fn check_lengths(tree: &Value, limits: Limits) -> Result<()> {
    for (list, most) in [("spring", limits.springs), ("force", limits.forces)] {
        if entries(tree, list).len() > most {
            let message = format!("a scene is limited to {most} {list}s");
            return Err(Error::new(ErrorKind::Limit, message).at(most).at(list));
        }
    }
    Ok(())
}

/// Refuses too many bodies or springs before the first is made, as far as the text alone can tell.
fn check_counts(tree: &Value, most: usize, limits: Limits) -> Result<()> {
    let (mut total, mut links) = (entries(tree, "body").len(), entries(tree, "spring").len());
    admit(total as u64, most).map_err(|error| error.at(most).at("body"))?;
    for (index, entry) in entries(tree, "spawn").iter().enumerate() {
        let (key, count) = spawn::least_count(entry);
        total = total.saturating_add(count);
        admit(total as u64, most).map_err(|error| error.at(key).at(index).at("spawn"))?;
        links = links.saturating_add(spawn::cloth_links(entry));
        spawn::admit_links(links, limits.springs).map_err(|error| error.at(index).at("spawn"))?;
        limits.admit_memory(total, links).map_err(|error| error.at(key).at(index).at("spawn"))?;
    }
    Ok(())
}

pub(crate) fn set_settings<const D: usize>(
    world: &mut World<D>,
    tree: &Value,
    limits: Limits,
) -> Result<()> {
    let table = tree.get("world").cloned().unwrap_or(Value::table([]));
    let mut set = || {
        keys::refuse_unknown(&table, &keys::names(&format::world_keys()))?;
        let settings = Settings::from_value(&table.clone().with("dimensions", None))?;
        let most = max_bodies(&settings).min(limits.bodies);
        world.edit_settings(|_| settings.max_bodies(most))
    };
    set().map_err(|error| error.at("world"))
}

pub(crate) fn set_bounds<const D: usize>(world: &mut World<D>, tree: &Value) -> Result<()> {
    world.remove_bounds();
    let set = |table| Bounds::from_value(table).and_then(|bounds| world.set_bounds(bounds));
    tree.get("bounds").map_or(Ok(()), set).map_err(|error| error.at("bounds"))
}

/// Lets forces and walls name the groups of emitters, spawns and rules that have no bodies yet.
pub(crate) fn declare_groups<const D: usize>(world: &mut World<D>, tree: &Value) {
    for entry in entries(tree, "spawn").iter().chain(entries(tree, "emitter")) {
        spawn::groups(entry).into_iter().for_each(|group| world.declare(group));
    }
    for joined in entries(tree, "rule").iter().filter_map(|rule| rule.get("join")) {
        let groups = joined.as_list().unwrap_or(std::slice::from_ref(joined));
        groups.iter().filter_map(Value::as_text).for_each(|group| world.declare(group));
    }
}

/// Lets the forces of a saved world still name bodies that are gone.
fn declare_departed<const D: usize>(world: &mut World<D>, tree: &Value) -> Result<()> {
    let Some(state) = tree.get("state") else { return Ok(()) };

    let departed = state.get(DEPARTED).map(Vec::<BodyKey>::read).transpose();
    let departed = departed.map_err(|error| error.at(DEPARTED))?;
    departed.into_iter().flatten().for_each(|key| world.declare(key));
    Ok(())
}

/// The entry at `index` of a list, as the engine declares it.
pub(crate) fn engine_keys<'a, const D: usize>(
    world: &World<D>,
    (list, index): (&str, usize),
    entry: &'a Value,
    context: &mut Context<'_>,
) -> Result<Cow<'a, Value>, Fault> {
    Ok(match list {
        "wall" => {
            let wall = drawing::wall_keys::<D>(entry, context)?;
            context.count_segments(&wall)?;
            Cow::Owned(wall)
        }
        "emitter" => {
            // The engine draws the other ranges for each body.
            let mut once = Emitter::<D>::declared();
            once.retain(|key| ["count", "start"].contains(&key.name));
            let random = Random::new(world.seed()).fork(u64::from_le_bytes(*b"emitter\0"));
            Cow::Owned(ranges::settle(entry, &once, &mut ranges::drawn(random.fork(index as u64)))?)
        }
        _ => Cow::Borrowed(entry),
    })
}

/// The forces, each with the name by which a path finds it.
pub(crate) fn named_forces(tree: &Value) -> impl Iterator<Item = Value> {
    let forces = entries(tree, "force");
    forces.iter().zip(path::names(forces)).map(|(force, name)| match force.get("name") {
        Some(_) => force.clone(),
        None => force.clone().with("name", name.map(Value::Text)),
    })
}
