//! A scene's tracks, measures and rules, read and checked against its world.

use impel::params::{Params, Value};
use impel::{Body, BodyKey, Error, ErrorKind, Formula, Result, SpringId, World};

use super::measure::Measure;
use super::memory::Memory;
use super::paths::Found;
use super::rule::Rule;
use super::target::{Owner, Target};
use super::track::Track;
use super::{Live, LiveTables};
use crate::Loader;
use crate::load::Made;
use crate::script::{MeasureTable, RuleTable, Tempo, TrackTable};
use crate::text::tree::entries;

/// Each is tried in every step, and a rule against every event.
const MOST_ENTRIES: usize = 10_000;

#[derive(Debug)]
pub(super) struct Plan {
    pub tracks: Vec<Track>,
    pub measures: Vec<Measure>,
    pub rules: Vec<Rule>,
    pub tempo: Option<Tempo>,
    /// The names that the clock and the pointer give values to, in this scene.
    pub supplied: Vec<&'static str>,
    pub found: Vec<Found>,
}

/// All that reading an entry may need.
pub(super) struct Planner<'a, const D: usize> {
    pub world: &'a mut World<D>,
    pub tree: &'a Value,
    pub made: &'a Made,
    pub loader: &'a Loader,
    pub tempo: Option<Tempo>,
    /// Whether the scene is a saved world, from which the program that ran it may have removed anything.
    pub is_resumed: bool,
    /// What paths led to when it was saved, and what they lead to now.
    pub saved: &'a [Found],
    pub found: Vec<Found>,
    /// A copy on which values are tried out. It is made only if one is.
    pub trial: Option<World<D>>,
    pub memory: &'a Memory,
}

impl<const D: usize> Planner<'_, D> {
    pub fn plan(mut self, supplied: Vec<&'static str>) -> Result<Plan> {
        let tree = self.tree;
        let names = Vec::from_iter(super::names::measures(tree).map(Option::unwrap_or_default));
        Ok(Plan {
            measures: read_all(tree, "measure", &mut |index, entry| {
                self.measure(MeasureTable::from_value(entry)?, &names[index..])
            })?,
            tracks: read_all(tree, "track", &mut |_, entry| {
                self.track(TrackTable::from_value(entry)?)
            })?,
            rules: read_all(tree, "rule", &mut |_, entry| {
                self.rule(RuleTable::from_value(entry)?)
            })?,
            tempo: self.tempo,
            supplied,
            found: self.found,
        })
    }

    pub fn check_formula(
        &self,
        formula: &Formula,
        has_body: bool,
        extras: &[(&str, f64)],
    ) -> Result<()> {
        if has_body {
            self.world.evaluator(formula, extras).map(drop)
        } else {
            self.world.evaluate(formula, extras).map(drop)
        }
    }

    /// Refuses now a value that would be refused when it is set.
    pub fn try_out(&mut self, target: &Target, value: Value) -> Result<()> {
        let mut target = target.clone();
        if let Owner::Entries(_, ids) = &mut target.owner {
            ids.end = ids.end.min(ids.start.saturating_add(1));
        }
        let (mut memory, mut tables) = (self.memory.clone(), LiveTables::default());
        let trial = self.trial.get_or_insert_with(|| self.world.clone());
        target.set(trial, &mut Live { memory: &mut memory, tables: &mut tables }, value)?;
        let Owner::Table(name) = &target.owner else { return Ok(()) };
        let table = tables.apply(name, self.tree.get(name).cloned().unwrap_or(Value::table([])));
        self.loader
            .check_host_table(name, &table)
            .map_err(|error| Error::invalid(format!("cannot set {}", error.headline())))
    }

    /// The same for a key of whichever body a rule will be about.
    pub fn try_on_a_body(&mut self, target: &Target, value: Value) -> Result<()> {
        let mut world = World::<D>::new();
        let target = target.for_body(world.add_body(Body::new())?);
        let mut live = Live { memory: &mut Memory::new(), tables: &mut LiveTables::default() };
        let table = Value::table([(&*target.key, value.clone())]);
        target.set(&mut world, &mut live, value)?;
        let named = impel::internal::check_body_references(self.world, &table);
        named.map_err(|error| {
            error.help().into_iter().fold(Error::invalid(error.message()), Error::with_help)
        })
    }

    /// The spring that a key names or numbers; none if it has torn.
    pub fn spring(&self, key: &BodyKey) -> Result<Option<SpringId>> {
        let name = match key {
            BodyKey::Name(name) => name.as_str(),
            _ => "",
        };
        let found = match key {
            BodyKey::Id(id) => self.world.spring(SpringId::from_number(id.number())),
            _ => self.world.springs().find(|spring| spring.name() == Some(name)),
        };
        let names =
            || entries(self.tree, "spring").iter().filter_map(|entry| entry.get("name")?.as_text());
        if found.is_none() && !self.is_resumed && !names().any(|known| known == name) {
            return Err(Error::invalid(format!("there is no spring {}", spelled(key)))
                .suggesting(name, names()));
        }
        Ok(found.map(|spring| spring.id()))
    }

    pub fn no_wall(&self, key: &BodyKey) -> Error {
        let name = spelled(key);
        Error::invalid(format!("there is no wall {name}"))
            .suggesting(name.trim_matches('`'), self.wall_names())
    }

    /// With `bounds`, if the world has them.
    pub fn wall_names(&self) -> impl Iterator<Item = &str> {
        self.world
            .walls()
            .filter_map(|wall| wall.name())
            .chain(self.world.bounds().map(|_| "bounds"))
    }
}

fn spelled(key: &BodyKey) -> String {
    if let BodyKey::Id(id) = key { id.number().to_string() } else { key.to_string() }
}

fn read_all<T>(
    tree: &Value,
    list: &str,
    read: &mut dyn FnMut(usize, &Value) -> Result<T>,
) -> Result<Vec<T>> {
    let entries = entries(tree, list).iter().enumerate();
    entries
        .map(|(index, entry)| read(index, entry).map_err(|error| error.at(index).at(list)))
        .collect()
}

pub(super) fn check_lengths(tree: &Value) -> Result<()> {
    match super::LISTS.into_iter().find(|list| entries(tree, list).len() > MOST_ENTRIES) {
        Some(list) => {
            let message = format!("a scene is limited to {MOST_ENTRIES} {list}s");
            Err(Error::new(ErrorKind::Limit, message).at(MOST_ENTRIES).at(list))
        }
        None => Ok(()),
    }
}
