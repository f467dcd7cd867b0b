//! A value that a track or a rule sets in a running world.
//!
//! Logic changes the world, and never the scene's text: a restart or a shared link begins as written.

use std::borrow::Cow;
use std::ops::Range;

use impel::internal::{derived, tune_force};
use impel::params::{Interval, Kind, Param, ParamType, Params, Value};
use impel::{Body, BodyId, Error, ForceId, PathStep, Result, Vector, World};

use super::Live;
use crate::entry::{grid, lists};
use crate::text::{path, tree};

/// The keys that say what a thing is, or how the world starts, or how long a bar is.
const FIXED: [&str; 7] = ["name", "kind", "id", "seed", "max_bodies", "tempo", "meter"];

#[derive(Clone, Debug)]
pub(super) struct Target {
    pub owner: Owner,
    /// A key of the owner, and then any steps into its value.
    pub key: String,
    pub within: Vec<PathStep>,
    /// Those of what the last step leads to.
    pub kind: Kind,
    pub range: Interval,
    pub unit: &'static str,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Owner {
    /// `[values]`.
    Values,
    /// Things in the engine. Any that are gone are passed over.
    Entries(&'static str, Range<u64>),
    Grid(String),
    World,
    Bounds,
    /// A table of the host's, such as `[view]`.
    Table(String),
    Track(usize),
    Rule(usize),
    /// A table that this host does not know, or a force that is gone.
    Nothing,
}

pub(super) fn unplaced(error: crate::Error) -> Error {
    error.help().into_iter().fold(Error::invalid(error.message()), Error::with_help)
}

impl Target {
    pub fn of_values(name: &str) -> Self {
        Self {
            owner: Owner::Values,
            key: name.into(),
            within: Vec::new(),
            kind: Kind::Number,
            range: Interval::ANY,
            unit: "",
        }
    }

    /// A path within whichever body it is [given](Self::for_body).
    pub fn of_any_body<const D: usize>(path: &str) -> Result<Self> {
        let steps = path::split(path).map_err(unplaced)?;
        let PathStep::Key(key) = &steps[0] else { return Err(Error::invalid("is not a key")) };
        let mut target = Self {
            owner: Owner::Entries("body", 0..0),
            within: steps[1..].to_vec(),
            ..Self::of_values(key)
        };
        target.declare(&Body::<D>::declared()).map(|()| target)
    }

    pub fn for_body(&self, id: BodyId) -> Self {
        Self { owner: Owner::Entries("body", id.number()..id.number() + 1), ..self.clone() }
    }

    /// The same part of another key of the same owner.
    pub fn beside(&self, key: &str) -> Self {
        Self { key: key.into(), ..self.clone() }
    }

    pub fn in_unit<'a>(&self, value: &'a Value) -> Cow<'a, Value> {
        derived::in_unit(value, self.unit)
    }

    /// Follows its key and steps through the owner's declarations.
    pub fn declare(&mut self, declared: &[Param]) -> Result<()> {
        self.enter(declared, &self.key.clone())?;
        for at in 0..self.within.len() {
            let step = self.within[at].clone();
            let index = match &step {
                PathStep::Index(index) => Some(*index),
                PathStep::Key(key) => {
                    ["x", "y", "z"].iter().position(|axis| axis == key).or_else(|| key.parse().ok())
                }
            };
            let mut forms = match self.kind.clone() {
                Kind::OneOf(forms) => forms,
                kind => vec![kind],
            };
            forms.retain(|form| {
                matches!(form, Kind::Table(_) | Kind::Vector(_) | Kind::Target(_) | Kind::List(_))
            });
            match (forms.into_iter().next(), &step, index) {
                (Some(Kind::Table(declared)), PathStep::Key(key), _) => {
                    self.enter(&declared, key)?;
                    continue;
                }
                (Some(Kind::Vector(parts) | Kind::Target(parts)), _, Some(index))
                    if index < parts =>
                {
                    self.kind = Kind::Number
                }
                (Some(Kind::List(item)), _, Some(_)) => self.kind = *item,
                _ => return Err(Error::invalid(format!("`{}` has no such part", self.key))),
            }
            self.within[at] = PathStep::Index(index.unwrap_or(0));
        }
        Ok(())
    }

    fn enter(&mut self, declared: &[Param], key: &str) -> Result<()> {
        let live = || declared.iter().filter(|param| !FIXED.contains(&param.name));
        let Some(param) = live().find(|param| param.name == key) else {
            let error = Error::invalid(format!(
                "this has no key `{key}` that can change while the scene runs"
            ));
            return Err(error.suggesting(key, live().map(|param| param.name)));
        };
        (self.kind, self.range, self.unit) = (param.kind.clone(), param.range, param.unit);
        Ok(())
    }

    /// Gives it a value that is written out, or is in the form of [`as_numbers`](Self::as_numbers).
    pub fn set<const D: usize>(
        &self,
        world: &mut World<D>,
        live: &mut Live<'_>,
        value: Value,
    ) -> Result<()> {
        let value = self.conformed(value)?;
        // The engine's path would start again at the key, and so lead nowhere in the track or the rule.
        self.write(world, live, value).map_err(|error| {
            let message = match error.path() {
                [] => error.message().to_owned(),
                _ => format!("cannot set {}", error.headline()),
            };
            error.help().into_iter().fold(Error::new(error.kind(), message), Error::with_help)
        })
    }

    fn write<const D: usize>(
        &self,
        world: &mut World<D>,
        live: &mut Live<'_>,
        value: Value,
    ) -> Result<()> {
        let key = self.key.as_str();
        match &self.owner {
            Owner::Nothing => Ok(()),
            Owner::Values => world.set_value(key, f64::read(&value)?),
            Owner::Track(index) => {
                bool::read(&value).map(|is_on| live.memory.tracks[*index].switched = Some(is_on))
            }
            Owner::Rule(index) => {
                bool::read(&value).map(|is_on| live.memory.rules[*index].switched = Some(is_on))
            }
            Owner::Table(name) => {
                let steps = [name.as_str().into(), key.into()]
                    .into_iter()
                    .chain(self.within.iter().cloned());
                live.tables.set(steps.collect(), value);
                Ok(())
            }
            Owner::World => {
                let mut settings = world.settings().clone();
                let whole = self.whole(value, || settings.get(key))?;
                lists::change(&mut settings, &[(key, Some(&whole))])?;
                world.edit_settings(|_| settings)
            }
            Owner::Bounds => {
                let Some(mut bounds) = world.bounds().cloned() else { return Ok(()) };
                let whole = self.whole(value, || bounds.get(key))?;
                lists::change(&mut bounds, &[(key, Some(&whole))])?;
                world.set_bounds(bounds)
            }
            Owner::Grid(name) => {
                let whole = self.whole(value, || world.grid(name)?.describe().get(key))?;
                grid::edit(world, name, &[(key, Some(&whole))])
            }
            Owner::Entries("force", ids) => {
                self.write_force(world, ForceId::from_number(ids.start), value)
            }
            Owner::Entries("body", ids) if matches!(key, "position" | "velocity") => ids
                .clone()
                .try_for_each(|id| self.write_motion(world, BodyId::from_number(id), &value)),
            Owner::Entries(list, ids) => {
                let Some(list) = lists::named::<D>(list) else { return Ok(()) };
                ids.clone().try_for_each(|id| {
                    if self.within.is_empty() {
                        return (list.edit)(world, id, &[(key, Some(&value))]).map(drop);
                    }
                    let Some(now) = (list.describe)(world, id) else { return Ok(()) };
                    let whole = self.whole(value.clone(), || now.get(key).cloned())?;
                    (list.edit)(world, id, &[(key, Some(&whole))]).map(drop)
                })
            }
        }
    }

    fn write_force<const D: usize>(
        &self,
        world: &mut World<D>,
        id: ForceId,
        value: Value,
    ) -> Result<()> {
        let Some(force) = world.force(id) else { return Ok(()) };
        let may_name_a_body = !matches!(value, Value::Number(_) | Value::Bool(_))
            && !matches!(self.kind, Kind::Vector(_));
        let whole = self.whole(value, || force.to_value().get(&self.key).cloned())?;
        match may_name_a_body {
            true => world.set_force_param(id, &self.key, whole),
            false => tune_force(world, id, &self.key, whole),
        }
    }

    /// These two have calls that disturb no cache.
    fn write_motion<const D: usize>(
        &self,
        world: &mut World<D>,
        id: BodyId,
        value: &Value,
    ) -> Result<()> {
        let Some(body) = world.body(id) else { return Ok(()) };
        let is_position = self.key == "position";
        let mut vector = if is_position { body.position() } else { body.velocity() };
        match self.within[..] {
            [PathStep::Index(axis)] => vector[axis] = f32::read(value)?,
            _ => vector = Vector::read(value)?,
        }
        if is_position { world.set_position(id, vector) } else { world.set_velocity(id, vector) }
    }

    /// The value for the whole key, with this part put into what it is `now`.
    fn whole(&self, part: Value, now: impl FnOnce() -> Option<Value>) -> Result<Value> {
        if self.within.is_empty() {
            return Ok(part);
        }
        let mut whole = now().unwrap_or(Value::table([]));
        let lacking = || {
            Error::invalid(format!("`{}` has no such part", self.key))
                .with_help("give it a whole value to start with")
        };
        tree::put(&mut whole, &self.within, Some(part)).ok_or_else(lacking)?;
        Ok(whole)
    }
}
