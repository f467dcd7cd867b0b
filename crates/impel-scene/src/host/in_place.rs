//! The edits that need neither the text nor a copy of the world.
//!
//! [`Scene::update`] works on a copy because it checks the whole world after many changes. An edit
//! can do without one if it is a single call of the engine, which changes nothing when it refuses, and
//! if it cannot upset anything else. Each function here says whether it made its edit, and has changed
//! nothing if it did not.

use std::sync::Arc;

use impel::params::{Params, Value};
use impel::{Bounds, ForceId, PathStep, World};

use crate::entry::{Context, drawing, lists};
use crate::logic::names;
use crate::references::{self, as_id};
use crate::text::path;
use crate::text::tree::{self, entries};
use crate::update::spawns;
use crate::{Scene, in_world, load};

/// The keys that change what paths mean, or how the world starts.
const STRUCTURAL: [&str; 6] = ["name", "kind", "id", "seed", "dimensions", "max_bodies"];
/// The keys that can bring a body under a force that refuses it, as steering does one with no speed.
const ENLISTING: [&str; 3] = ["fixed", "count", "emitted"];

impl Scene {
    /// Sets or removes a value within one key of a table or an entry.
    pub(crate) fn put_in_place(&mut self, steps: &[PathStep], value: Option<&Value>) -> bool {
        let (section, index, within) = match steps {
            [PathStep::Key(list), PathStep::Index(index), within @ ..] => {
                (list, Some(*index), within)
            }
            [PathStep::Key(table), within @ ..] => (table, None, within),
            _ => return false,
        };
        let to_table = &steps[..steps.len() - within.len()];
        let (Some(table), [PathStep::Key(key), rest @ ..]) =
            (to_table.iter().try_fold(&*self.tree, tree::child), within)
        else {
            return false;
        };
        if STRUCTURAL.contains(&key.as_str()) || value.is_some_and(repeats_a_key) {
            return false;
        }
        let mut new = value.map(tree::tidy);
        if !rest.is_empty() {
            let Some(mut whole) = table.get(key).cloned() else { return false };
            let Some(()) = tree::put(&mut whole, rest, new) else { return false };
            new = Some(whole);
        }
        if new.as_ref() == table.get(key) {
            return true;
        }
        let edit = KeyEdit { table, key, new: new.as_ref() };
        if self.made.is_renumbered && self.numbers_a_body(section, edit.edited()) {
            return false;
        }
        let (made, limits) = (&*self.made, self.loader.limits);
        let is_made = match (section.as_str(), index) {
            _ if self.may_upset_logic(&edit) => false,
            ("values", None) if !self.loader.has_table("values") => {
                let number =
                    edit.new.and_then(Value::as_number).filter(|_| table.get(key).is_some());
                number.is_some_and(|number| in_world!(&mut self.world, world => world.set_value(key, number).is_ok()))
            }
            ("force", Some(index)) => {
                in_world!(&mut self.world, world => edit.force(world, made.ids("force")[index]))
            }
            ("spawn", Some(index)) => {
                let (spawn, edited) = ((index, &made.spawns[index]), edit.edited());
                edit.leaves_forces_content()
                    && spawns::is_live(table, &edited)
                    && in_world!(&mut self.world, world => spawns::apply_one(world, spawn, table, &edited).is_ok())
            }
            (list, Some(index)) => {
                let is_safe = match list {
                    "body" | "emitter" => edit.leaves_forces_content(),
                    "wall" => edit.suits_wall(&mut Context::new(self.text.files(), limits)),
                    _ => true,
                };
                let id = made.ids(list).get(index).filter(|_| is_safe);
                id.is_some_and(
                    |&id| in_world!(&mut self.world, world => edit.entry(world, list, id)),
                )
            }
            ("world", None) => in_world!(&mut self.world, world => edit.settings(world)),
            ("bounds", None) => in_world!(&mut self.world, world => {
                Bounds::from_value(&edit.edited()).and_then(|bounds| world.set_bounds(bounds)).is_ok()
            }),
            (name, None) => {
                self.loader.has_table(name)
                    && self.loader.check_host_table(name, &edit.edited()).is_ok()
            }
        };
        if is_made {
            let edited = &steps[..=to_table.len()];
            tree::put(self.tree_mut(), edited, new);
            if let Some(logic) = &mut self.logic {
                logic.touch();
                logic.tables.forget(&|changed| changed == edited);
            }
        }
        is_made
    }

    /// Logic has read the tempo, knows which formulas name the beat or the pointer, and finds the tables in a
    /// list by their places.
    fn may_upset_logic(&self, edit: &KeyEdit<'_>) -> bool {
        let both = || edit.new.into_iter().chain(edit.table.get(edit.key));
        let has_paths = self.logic.as_ref().is_some_and(|logic| logic.has_entries());
        ["tempo", "meter"].contains(&edit.key) && self.logic.is_some()
            || both().any(names::may_be_supplied)
            || has_paths
                && both().any(|value| {
                    value
                        .as_list()
                        .is_some_and(|items| items.iter().any(|item| item.as_table().is_some()))
                })
    }

    /// Whether entries may come and go without logic being read again.
    fn may_add_and_remove(&self, entry: &Value) -> bool {
        self.logic.is_none() && !names::may_be_supplied(entry)
    }

    /// Removes a whole entry that is not a body or a spawn.
    pub(super) fn remove_in_place(&mut self, steps: &[PathStep]) -> bool {
        let [section @ PathStep::Key(list), PathStep::Index(index)] = steps else { return false };
        let Some(&id) = self.made.ids(list).get(*index).filter(|_| list != "body") else {
            return false;
        };
        if !self.may_add_and_remove(&entries(&self.tree, list)[*index]) {
            return false;
        }
        if list == "force" {
            let mut left = entries(&self.tree, list).to_vec();
            let mut names = path::names(&left);
            left.remove(*index);
            names.remove(*index);
            // A force with no name is called after its kind, and its place among those of that kind.
            if names != path::names(&left) {
                return false;
            }
        }
        in_world!(&mut self.world, world => match lists::named(list) {
            Some(list) => _ = (list.remove)(world, id),
            None => _ = world.remove_force(ForceId::from_number(id)),
        });
        if let Some(Value::List(items)) = tree::child_mut(self.tree_mut(), section) {
            items.remove(*index);
        }
        self.ids_mut(list).remove(*index);
        true
    }

    /// Adds a force, spring, bend, blob or wall.
    pub(super) fn add_in_place(&mut self, list: &str, entry: &Value) -> bool {
        let limits = self.loader.limits;
        let index = entries(&self.tree, list).len();
        let has_room = match list {
            "force" => index < limits.forces,
            "spring" => index < limits.springs,
            "bend" | "blob" | "wall" => true,
            _ => false,
        };
        let entry = tree::tidy(entry);
        if !has_room
            || !self.may_add_and_remove(&entry)
            || entry.as_table().is_none()
            || repeats_a_key(&entry)
            || self.made.is_renumbered && self.numbers_a_body(list, entry.clone())
        {
            return false;
        }
        let context = &mut Context::new(self.text.files(), limits);
        let id = in_world!(&mut self.world, world => match lists::named(list) {
            Some(list) => (load::engine_keys(world, (list.name, index), &entry, context).ok())
                .and_then(|entry| (list.add)(world, &entry).ok()),
            None => add_force(world, self.loader.registry(), entries(&self.tree, list), &entry),
        });
        let Some(id) = id else { return false };
        let tree = self.tree_mut();
        match tree::child_mut(tree, &list.into()) {
            Some(Value::List(items)) => items.push(entry),
            _ => _ = tree::put(tree, &[list.into()], Some(Value::List(vec![entry]))),
        }
        self.ids_mut(list).push(id);
        true
    }

    /// The scene's values, which the text will follow.
    fn tree_mut(&mut self) -> &mut Value {
        self.text.fall_behind(&self.made);
        Arc::make_mut(&mut self.tree)
    }

    fn ids_mut(&mut self, list: &str) -> &mut Vec<u64> {
        let lists = &mut Arc::make_mut(&mut self.made).lists;
        lists.get_mut(list).expect("loading makes every list")
    }

    /// Whether a table of `section` refers to a body by its number.
    fn numbers_a_body(&self, section: &str, table: Value) -> bool {
        let sections = self.loader.sections(self.world.dimensions());
        let tree = Value::table([(section, table)]);
        !references::find(&tree, &sections, &|value| as_id(value).is_some()).is_empty()
    }
}

/// A new value for one key of a table.
struct KeyEdit<'a> {
    table: &'a Value,
    key: &'a str,
    new: Option<&'a Value>,
}

impl KeyEdit<'_> {
    fn edited(&self) -> Value {
        self.table.clone().with(self.key, self.new.cloned())
    }

    /// For a body, spawn or emitter: whether every force is sure to accept its bodies as before, and
    /// no name is given that must refer to something.
    fn leaves_forces_content(&self) -> bool {
        let is_joint = ["spring", "bend", "gas"].contains(&self.key);
        let is_point = |goal: Option<&Value>| goal.and_then(Value::as_list).is_some();
        let is_plain = match self.key {
            // A first goal may enlist the body, and a number in either of these is a body's id.
            "goal" => is_point(self.new) && self.table.get("goal").is_some(),
            "collide" => matches!(self.new, Some(Value::Bool(_))),
            key => !ENLISTING.contains(&key),
        };
        is_plain && self.new.is_some_and(|new| is_joint || self.key == "color" || is_numeric(new))
    }

    fn suits_wall(&self, context: &mut Context<'_>) -> bool {
        let Some(new) = self.new.filter(|_| drawing::SHAPES.contains(&self.key)) else {
            return true;
        };
        drawing::SOURCES.iter().all(|key| self.table.get(key).is_none())
            && context.count_segments(&Value::table([(self.key, new.clone())])).is_ok()
    }

    fn entry<const D: usize>(&self, world: &mut World<D>, list: &str, id: u64) -> bool {
        let changes = [(self.key, self.new)];
        lists::named(list).is_some_and(|list| (list.edit)(world, id, &changes) == Ok(true))
    }

    fn settings<const D: usize>(&self, world: &mut World<D>) -> bool {
        let mut settings = world.settings().clone();
        lists::change(&mut settings, &[(self.key, self.new)])
            .and_then(|()| world.edit_settings(|_| settings))
            .is_ok()
    }

    fn force<const D: usize>(&self, world: &mut World<D>, id: u64) -> bool {
        // A drawing decides whether it is filled, unless these do.
        if self.table.get("svg").is_some() && ["fill", "thickness"].contains(&self.key) {
            return false;
        }
        let id = ForceId::from_number(id);
        let Some(mut force) = world.force(id).cloned() else { return false };
        // The engine checks a force against the bodies that there are, but not those still to come.
        let is_amount = |value: Option<&Value>| value.is_none_or(is_numeric);
        let may_enlist = self.key == "on"
            || self.key == "enabled" && !force.is_enabled()
            || !is_amount(self.new)
            || !is_amount(self.table.get(self.key));
        let before = (may_enlist && world.emitters().len() > 0).then(|| force.clone());
        if force
            .set(self.key, self.new.cloned())
            .and_then(|()| world.replace_force(id, force))
            .is_err()
        {
            return false;
        }
        match before {
            Some(before) if world.validate().is_err() => world.replace_force(id, before).is_err(),
            _ => true,
        }
    }
}

/// Adds a force after `others`, unless its name would change theirs or emitted bodies may upset it.
fn add_force<const D: usize>(
    world: &mut World<D>,
    registry: &impel::Registry<D>,
    others: &[Value],
    entry: &Value,
) -> Option<u64> {
    let mut names = path::names(&[others, std::slice::from_ref(entry)].concat());
    let name = names.pop()??;
    if names != path::names(others) || world.emitters().len() > 0 {
        return None;
    }
    world.add_force(registry.build(entry).ok()?.named(name)).ok().map(ForceId::number)
}

/// Whether a value holds no text.
fn is_numeric(value: &Value) -> bool {
    match value {
        Value::Text(_) => false,
        Value::List(items) => items.iter().all(is_numeric),
        Value::Table(keys) => keys.iter().all(|(_, value)| is_numeric(value)),
        _ => true,
    }
}

/// Whether a value could not be written as TOML.
fn repeats_a_key(value: &Value) -> bool {
    match value {
        Value::List(items) => items.iter().any(repeats_a_key),
        Value::Table(keys) => keys.iter().enumerate().any(|(at, (key, value))| {
            keys[..at].iter().any(|(earlier, _)| earlier == key) || repeats_a_key(value)
        }),
        _ => false,
    }
}
