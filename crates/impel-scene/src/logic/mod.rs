//! Tracks, measures and rules, as they run.
//!
//! | module | job |
//! |---|---|
//! | `names` | puts `[values]` and the names of measures in the world, for formulas |
//! | `plan`, `paths` | read the tables of `script`, and check them against the world |
//! | `track`, `measure`, `rule` | one entry each |
//! | `causes`, `sieve`, `actions` | which rules fire, on whom, and what they do |
//! | `target`, `amount`, `tables` | setting one value |
//! | `memory` | what is carried from step to step, and saved |
//! | `running` | the order of work in a step, and input |
//!
//! A measure depends only on the world and on the memory, so it is worked out afresh after a load.

mod actions;
mod amount;
mod causes;
mod measure;
mod memory;
pub(crate) mod names;
mod paths;
mod plan;
mod rule;
mod running;
mod sieve;
mod tables;
mod target;
mod track;

use std::sync::Arc;

use impel::params::{Params, Value};
use impel::{Result, World};
use memory::Memory;
use plan::{Plan, Planner};
pub use running::Pointing;
pub(crate) use tables::LiveTables;

use crate::Loader;
use crate::load::Made;
use crate::script::Tempo;
use crate::text::sections::LOGIC;
use crate::text::tree::{child, entries};
use crate::update::align;

pub(crate) const LISTS: [&str; 3] = ["track", "measure", "rule"];

#[derive(Clone, Debug)]
pub(crate) struct Logic {
    plan: Arc<Plan>,
    memory: Memory,
    pub tables: LiveTables,
    /// Whether the world may have changed since the measures were worked out.
    is_stale: bool,
}

/// What logic may set, besides the world.
struct Live<'a> {
    memory: &'a mut Memory,
    tables: &'a mut LiveTables,
}

impl Logic {
    /// That of a scene, if it has any. After an edit, it goes on from the logic and the text of `before`.
    pub fn of<const D: usize>(
        world: &mut World<D>,
        (tree, made): (&Value, &Made),
        loader: &Loader,
        before: Option<(Option<&Self>, &Value)>,
    ) -> Result<Option<Box<Self>>> {
        let supplied = names::supplied(tree, loader);
        impel::internal::watch_impulses(world, Vec::new());
        if supplied.is_empty() && LISTS.iter().all(|list| entries(tree, list).is_empty()) {
            return Ok(None);
        }
        let state = tree.get("state").and_then(|state| state.get(LOGIC));
        let saved = state
            .map_or(Ok(Memory::new()), Memory::from_value)
            .map_err(|error| error.at(LOGIC).at("state"))?;
        let (mut memory, tables) = match before {
            Some((Some(old), old_tree)) => old.carried(old_tree, tree),
            _ => (saved.clone().fitted_to(tree), LiveTables::default()),
        };
        memory.paths.clear();
        let is_resumed = tree.get("state").is_some();
        let (tempo, saved) = (Tempo::of(tree), &saved.paths[..]);
        let planner = Planner {
            world,
            tree,
            made,
            loader,
            tempo,
            is_resumed,
            saved,
            found: Vec::new(),
            trial: None,
            memory: &memory,
        };
        let plan = Arc::new(planner.plan(supplied)?);
        let mut logic = Self { plan, memory, tables, is_stale: true };
        if before.is_none() && state.is_none() {
            // So that the first picture and `explain` show the scene as its first step will find it.
            logic.run_tracks(world)?;
        }
        logic.measure(world)?;
        Ok(Some(Box::new(logic)))
    }

    /// What it remembers, for an edited text. Where the text has changed, the text wins.
    fn carried(&self, old: &Value, new: &Value) -> (Memory, LiveTables) {
        let (mut memory, mut tables) = (self.memory.clone(), self.tables.clone());
        let origins = |list: &str| align(list, entries(old, list), entries(new, list));
        memory.refit(new, &|list, _| origins(list));
        let is_same = |list: &str, index: usize, origin: Option<usize>, key: &str| {
            origin.is_some_and(|origin| {
                entries(old, list)[origin].get(key) == entries(new, list)[index].get(key)
            })
        };
        for (index, origin) in origins("track").into_iter().enumerate() {
            memory.tracks[index].written = None;
            memory.tracks[index].switched.take_if(|_| !is_same("track", index, origin, "enabled"));
        }
        for (index, origin) in origins("rule").into_iter().enumerate() {
            memory.rules[index].switched.take_if(|_| !is_same("rule", index, origin, "enabled"));
        }
        for (index, origin) in origins("measure").into_iter().enumerate() {
            if !["kind", "wall"].iter().all(|key| is_same("measure", index, origin, key)) {
                memory.measures[index].total = 0.0;
            }
        }
        tables.forget(&|steps| {
            steps.iter().try_fold(old, child) != steps.iter().try_fold(new, child)
        });
        (memory, tables)
    }

    /// To be called when something else may change the world.
    pub fn touch(&mut self) {
        self.is_stale = true;
        self.memory.tracks.iter_mut().for_each(|track| track.written = None);
    }

    /// Whether it has any track, measure or rule.
    pub fn has_entries(&self) -> bool {
        !(self.plan.tracks.is_empty()
            && self.plan.measures.is_empty()
            && self.plan.rules.is_empty())
    }

    /// What a saved world holds as `[state.logic]`.
    pub fn state(&self) -> Value {
        Memory { paths: self.plan.found.clone(), ..self.memory.clone() }.to_value()
    }

    /// Goes on under the `first` text of a world, in place of the `saved` one that it was read from. That
    /// had what logic changed written into it, which must now be remembered instead.
    pub fn adopt(&mut self, saved: &Value, first: &Value, tables: LiveTables) {
        let switched = |list: &str, index: usize| {
            let [now, written] =
                [saved, first].map(|tree| entries(tree, list)[index].get("enabled"));
            (now != written).then(|| now != Some(&false.into()))
        };
        for (index, track) in self.memory.tracks.iter_mut().enumerate() {
            track.switched = switched("track", index);
        }
        for (index, rule) in self.memory.rules.iter_mut().enumerate() {
            rule.switched = switched("rule", index);
        }
        self.tables = tables;
    }

    /// An entry of the text, with its `enabled` as it is now.
    pub fn entry_now(&self, list: &str, index: usize, entry: &Value) -> Value {
        let switched = match list {
            "track" => self.memory.tracks[index].switched,
            "rule" => self.memory.rules[index].switched,
            _ => None,
        };
        switched.map_or_else(
            || entry.clone(),
            |is_on| entry.clone().with("enabled", Some(is_on.into())),
        )
    }
}

impl Memory {
    /// A saved one, for a text that may have been edited: entries go by name, or else by place.
    fn fitted_to(mut self, tree: &Value) -> Self {
        self.refit(tree, &|list, names| {
            let origin = |(index, entry): (usize, &Value)| match entry
                .get("name")
                .and_then(Value::as_text)
            {
                name if names.get(index).is_some_and(|own| own.as_deref() == name) => Some(index),
                name => names.iter().position(|own| name.is_some() && own.as_deref() == name),
            };
            entries(tree, list).iter().enumerate().map(origin).collect()
        });
        self
    }
}
