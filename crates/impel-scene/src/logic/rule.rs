//! A rule, checked against its world. `causes` says when one fires, and `actions` what it then does.

use impel::internal;
use impel::params::{ParamType, Value};
use impel::{BodyKey, Error, Formula, Groups, PathStep, Result, Selection, SpringId};

use super::amount::Amount;
use super::plan::Planner;
use super::sieve::{AnyRegion, scenery};
use super::target::Target;
use crate::script::{Burst, Moment, Removed, RuleTable, When, key_name};
use crate::text::tree::entries;

#[derive(Debug)]
pub(super) struct Rule {
    pub when: When,
    pub has_body: bool,
    pub body: Option<Selection>,
    pub other: Option<Selection>,
    /// The inner one is none for a spring that has torn.
    pub spring: Option<Option<SpringId>>,
    pub entering: Option<bool>,
    pub key: Option<String>,
    /// In seconds. One that fires once has an infinite `every`.
    pub at: f64,
    pub every: f64,
    pub after: f64,
    pub test: Option<Formula>,
    pub region: AnyRegion,
    pub nth: Option<u64>,
    pub chance: Option<Formula>,
    /// Those of `set`, `add` and `change`, in that order.
    pub settings: Vec<Setting>,
    pub leave: Vec<String>,
    pub join: Vec<String>,
    pub emit: Option<Burst>,
    pub remove: Option<Removed>,
    pub enabled: bool,
}

#[derive(Debug)]
pub(super) struct Setting {
    pub manner: Manner,
    pub target: Target,
    pub amount: Amount,
    /// Where it stands in the rule.
    pub place: Vec<PathStep>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Manner {
    Set,
    Add,
    Change,
}

impl Setting {
    pub fn blame(&self, error: Error) -> Error {
        placed(error, &self.place)
    }
}

fn placed(error: Error, place: &[PathStep]) -> Error {
    place.iter().rev().cloned().fold(error, Error::at)
}

/// What the formulas of a rule may also name: in a hit, how fast the two were closing.
pub(super) fn extras(when: When, impact: f64) -> Option<(&'static str, f64)> {
    (when == When::Hit).then_some(("impact", impact))
}

impl<const D: usize> Planner<'_, D> {
    pub fn rule(&mut self, table: RuleTable<D>) -> Result<Rule> {
        let (when, has_body) = (table.when, table.has_body());
        let at = |key: &'static str| move |error: Error| error.at(key);
        table.body.iter().try_for_each(|body| self.check_body(body)).map_err(at("body"))?;
        table
            .other
            .iter()
            .flat_map(Selection::keys)
            .try_for_each(|key| self.check_other(key))
            .map_err(at("other"))?;
        let extras = extras(when, 0.0);
        for (key, formula) in [("test", &table.test), ("chance", &table.chance)] {
            formula
                .iter()
                .try_for_each(|formula| self.check_formula(formula, has_body, extras.as_slice()))
                .map_err(at(key))?;
        }
        if let Some(burst) = &table.emit {
            let count =
                self.check_formula(&burst.count, has_body, extras.as_slice()).map_err(at("count"));
            self.check_emitter(&burst.emitter)
                .map_err(at("emitter"))
                .and(count)
                .map_err(at("emit"))?;
        }
        let mut settings = Vec::new();
        for (key, manner, given) in [
            ("set", Manner::Set, &table.set),
            ("add", Manner::Add, &table.add),
            ("change", Manner::Change, &table.change),
        ] {
            let Some(given) = given else { continue };
            let mut leaves = Vec::new();
            find_leaves(given, &mut vec![key.into()], "", &mut leaves)?;
            for (place, path, value) in leaves {
                let read = self.setting(manner, &path, value, has_body, extras.as_slice());
                let (target, amount) = read.map_err(|error| placed(error, &place))?;
                settings.push(Setting { manner, target, amount, place });
            }
        }
        let seconds = |moment: Option<Moment>, key| {
            moment.map(|moment| moment.seconds(self.tempo)).transpose().map_err(at(key))
        };
        let every = seconds(table.every, "every")?.unwrap_or(f64::INFINITY);
        Ok(Rule {
            when,
            has_body,
            at: seconds(table.at, "at")?.unwrap_or(every),
            every,
            after: seconds(table.after, "after")?.unwrap_or(0.0),
            spring: table
                .spring
                .map(|key| self.spring(&key.0))
                .transpose()
                .map_err(at("spring"))?,
            leave: self.groups(&table.leave).map_err(at("leave"))?,
            join: self.groups(&table.join).map_err(at("join"))?,
            body: table.body,
            other: table.other,
            entering: table.entering,
            key: table.key.as_deref().map(key_name),
            test: table.test,
            region: AnyRegion::new(table.region),
            nth: table.nth,
            chance: table.chance,
            settings,
            emit: table.emit,
            remove: table.remove,
            enabled: table.enabled,
        })
    }

    fn setting(
        &mut self,
        manner: Manner,
        path: &str,
        value: &Value,
        has_body: bool,
        extras: &[(&str, f64)],
    ) -> Result<(Target, Amount)> {
        let target = match manner {
            Manner::Set => self.target(path)?,
            Manner::Change => Target::of_any_body::<D>(path)?,
            Manner::Add => {
                let name = path.strip_prefix("values.").unwrap_or(path);
                self.require_value(name).map(|()| Target::of_values(name))?
            }
        };
        let amount = Amount::read(value, &target)?;
        match &amount {
            Amount::Written(_) if manner == Manner::Add => {}
            Amount::Written(value) if manner == Manner::Change => {
                self.try_on_a_body(&target, value.clone())?
            }
            Amount::Written(value) => self.try_out(&target, value.clone())?,
            _ => target.check_shape(&amount.work_out(&|formula| {
                self.check_formula(formula, has_body, extras).map(|()| 0.0)
            })?)?,
        }
        Ok((target, amount))
    }

    fn check_body(&mut self, body: &Selection) -> Result<()> {
        let is_wall = body.keys().iter().any(|key| scenery(key, self.world).is_some());
        let advise = |error: Error| {
            if is_wall { error.with_help("a wall can only be the `other`") } else { error }
        };
        internal::check_selection(self.world, body).map_err(advise)
    }

    fn check_other(&mut self, key: &BodyKey) -> Result<()> {
        let BodyKey::Name(name) = key else {
            return internal::check_selection(self.world, &key.clone().into());
        };
        let is_scenery = scenery(key, self.world).is_some();
        match internal::check_selection(self.world, &name.as_str().into()) {
            Err(_) if !is_scenery && name == "bounds" => {
                Err(Error::invalid("the scene has no [bounds]"))
            }
            Err(_) if !is_scenery && !self.is_resumed => {
                let unknown = Error::invalid(format!("no group, body or wall is called `{name}`"));
                let bodies = entries(self.tree, "body")
                    .iter()
                    .filter_map(|body| body.get("name")?.as_text());
                Err(unknown
                    .suggesting(name, self.wall_names().chain(self.world.groups()).chain(bodies)))
            }
            _ => Ok(()),
        }
    }

    fn check_emitter(&self, name: &str) -> Result<()> {
        if self.world.find_emitter(name).is_some() || self.is_resumed {
            return Ok(());
        }
        let names = self.world.emitters().filter_map(|emitter| emitter.name());
        Err(Error::invalid(format!("no emitter is called `{name}`")).suggesting(name, names))
    }

    fn groups(&mut self, groups: &Option<Groups>) -> Result<Vec<String>> {
        let names = match groups.write() {
            Some(Value::Text(name)) => vec![name],
            Some(list) => Vec::read(&list)?,
            None => Vec::new(),
        };
        for name in &names {
            internal::check_selection(self.world, &name.as_str().into())?;
            if self.world.body(name.as_str()).is_some() {
                return Err(Error::invalid(format!("`{name}` is a body, not a group")));
            }
        }
        Ok(names)
    }
}

/// Adds each value of a table of paths, with its place and its path. TOML reads a path with no quotes as
/// tables within tables, and those are put together again.
fn find_leaves<'a>(
    table: &'a Value,
    place: &mut Vec<PathStep>,
    above: &str,
    leaves: &mut Vec<(Vec<PathStep>, String, &'a Value)>,
) -> Result<()> {
    let entries = table
        .as_table()
        .ok_or_else(|| placed(table.mismatch("a table, such as `{ score = 1 }`"), place))?;
    for (key, value) in entries {
        let is_path = key.contains(['.', '[']);
        let path = match above {
            "" => key.clone(),
            _ if is_path => format!("{above}.\"{key}\""),
            _ => format!("{above}.{key}"),
        };
        place.push(key.as_str().into());
        // `{ nearest = … }` and `{ between = … }` are values.
        let is_value =
            value.as_table().is_none() || value.get("nearest").or(value.get("between")).is_some();
        if is_value || is_path && above.is_empty() {
            leaves.push((place.clone(), path, value));
        } else {
            find_leaves(value, place, &path, leaves)?;
        }
        place.pop();
    }
    Ok(())
}
