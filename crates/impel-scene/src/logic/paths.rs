//! From the path that a track or a rule gives, to the things in the world that it means.

use std::ops::Range;

use impel::params::{Kind, Param, Params};
use impel::{Bounds, Error, FieldGrid, ForceId, PathStep, Result, Settings};

use super::plan::Planner;
use super::target::{Owner, Target, unplaced};
use crate::entry::{drawing, grid, lists};
use crate::spawn::shapes;
use crate::text::{path, tree};

impl<const D: usize> Planner<'_, D> {
    pub fn target(&mut self, path: &str) -> Result<Target> {
        let steps = path::split(path).map_err(unplaced)?;
        let (owner, declared, rest) = self.owner(path, &steps)?;
        let Some((PathStep::Key(key), within)) = rest.split_first() else {
            let error = Error::invalid(format!("`{path}` is not one value"));
            return Err(error.with_help("end the path with a key, as in `force.wind.weight`"));
        };
        let mut target = Target { owner, within: within.to_vec(), ..Target::of_values(key) };
        match target.owner {
            Owner::Nothing => target.kind = Kind::Any,
            Owner::Values if within.is_empty() => self.require_value(key)?,
            _ => target.declare(&declared)?,
        }
        // Text in a host's table may name a file, which a saved world would then lack.
        if matches!(target.owner, Owner::Table(_))
            && matches!(target.kind, Kind::Text | Kind::Table(_))
        {
            return Err(not_live(key));
        }
        Ok(target)
    }

    pub fn require_value(&self, name: &str) -> Result<()> {
        let names = || self.world.values().map(|(name, _)| name);
        if names().any(|known| known == name) {
            return Ok(());
        }
        let error = Error::invalid(format!("[values] has no `{name}`"))
            .with_help(format!("add `{name} = 0` there"));
        Err(error.suggesting(name, names()))
    }

    /// What the first steps of a path lead to, the keys that it has, and the steps that are left.
    fn owner(
        &mut self,
        path: &str,
        steps: &[PathStep],
    ) -> Result<(Owner, Vec<Param>, Vec<PathStep>)> {
        let PathStep::Key(section) = &steps[0] else { return Err(Error::invalid("is not a path")) };
        let resolved =
            |steps: &[PathStep]| path::resolve_steps(self.tree, steps.to_vec()).map_err(unplaced);
        let entry = || match resolved(&steps[..steps.len().min(2)])?[..] {
            [_, PathStep::Index(index)] => Ok(index),
            _ => Err(Error::invalid(format!("`{path}` names no entry of `{section}`"))),
        };
        let switch =
            || self.keys_of(section).into_iter().filter(|key| key.name == "enabled").collect();
        let (owner, declared, used) = match section.as_str() {
            name if self.loader.has_kinds(name) => return Err(not_live(name)),
            name if self.loader.has_table(name) && self.tree.get(name).is_some() => {
                return Ok((
                    Owner::Table(name.into()),
                    self.keys_of(name),
                    resolved(steps)?.split_off(1),
                ));
            }
            name if self.loader.has_table(name) => {
                return Err(Error::invalid(format!("the scene has no [{name}]"))
                    .with_help(format!("add an empty `[{name}]`")));
            }
            "view" | "sound" => (Owner::Nothing, Vec::new(), 1),
            "values" => (Owner::Values, Vec::new(), 1),
            "world" => (Owner::World, Settings::declared(), 1),
            "bounds" if self.world.bounds().is_none() => {
                return Err(Error::invalid("the scene has no [bounds]"));
            }
            "bounds" => (Owner::Bounds, Bounds::<D>::declared(), 1),
            "track" => (Owner::Track(entry()?), switch(), 2),
            "rule" => (Owner::Rule(entry()?), switch(), 2),
            "grid" => {
                let name = grid::name_of(&tree::entries(self.tree, "grid")[entry()?]);
                (Owner::Grid(name.into()), FieldGrid::<D>::declared(), 2)
            }
            "body" | "spawn" | "spring" | "bend" | "blob" | "wall" | "emitter" | "force" => {
                let found = match self.saved.iter().find(|saved| saved.path == path) {
                    Some(saved) => saved.clone(),
                    None => self.find_entries(path, steps, entry())?,
                };
                let (owner, declared) = self.entries_of(&found)?;
                let used = found.steps.min(steps.len());
                self.found.push(found);
                (owner, declared, used)
            }
            name if self.world.value(name).is_some() => {
                let error = Error::invalid(format!("`{name}` is not a path"));
                return Err(error.with_help(format!("for the value, write `\"values.{name}\"`")));
            }
            _ => {
                let live = "values world bounds body spawn spring bend blob wall emitter force grid track rule view sound";
                return Err(not_live(section).suggesting(section, live.split(' ')));
            }
        };
        Ok((owner, declared, steps[used..].to_vec()))
    }

    fn keys_of(&self, name: &str) -> Vec<Param> {
        let section = self.loader.sections(D).into_iter().find(|section| section.name == name);
        section.map(|section| section.keys).unwrap_or_default()
    }

    fn find_entries(&self, path: &str, steps: &[PathStep], index: Result<usize>) -> Result<Found> {
        let word = |at: usize| match steps.get(at) {
            Some(PathStep::Key(word)) => word.as_str(),
            _ => "",
        };
        let found = |list: &str, ids: Range<u64>, steps| Found {
            path: path.into(),
            list: list.into(),
            first: ids.start,
            end: ids.end,
            steps,
        };
        let index = match (index, self.world.body(word(1))) {
            // One that a spawn made, or that is in a snapshot, has no entry.
            (Err(_), Some(body)) if word(0) == "body" => {
                return Ok(found("body", body.id().number()..body.id().number() + 1, 2));
            }
            (index, _) => index?,
        };
        if word(0) != "spawn" {
            let id = self.made.ids(word(0))[index];
            return Ok(found(word(0), id..id + 1, 2));
        }
        let spawned = &self.made.spawns[index];
        if !spawned.fillings.is_empty() && shapes::OF_THE_WHOLE_JELLY.contains(&word(2)) {
            return Err(not_live(word(2)));
        }
        Ok(match spawned.joints.iter().find(|(joint, _)| joint.key() == word(2)) {
            Some((joint, ids)) => found(joint.list::<D>().name, ids.clone(), 3),
            None => found("body", spawned.bodies.clone(), 2),
        })
    }

    fn entries_of(&self, found: &Found) -> Result<(Owner, Vec<Param>)> {
        let ids = found.first..found.end;
        if found.list == "force" {
            let force = self.world.force(ForceId::from_number(found.first));
            return Ok(force.map_or((Owner::Nothing, Vec::new()), |force| {
                (Owner::Entries("force", ids), force.declared())
            }));
        }
        let list = lists::named::<D>(&found.list)
            .filter(|_| found.end.saturating_sub(found.first) <= self.most_entries());
        let list =
            list.ok_or_else(|| Error::invalid("what [state] says of this path is damaged"))?;
        let mut declared = (list.declared)();
        let drawn = if list.name == "wall" { drawing::Drawing::declared() } else { Vec::new() };
        declared.retain(|key| !drawn.contains(key));
        Ok((Owner::Entries(list.name, ids), declared))
    }

    fn most_entries(&self) -> u64 {
        self.loader.limits.bodies.max(self.loader.limits.springs) as u64
    }
}

/// The things that a path led to. A saved world keeps this, since it has no spawns and its entries may
/// have come and gone.
#[derive(Clone, Debug, Params)]
pub(super) struct Found {
    path: String,
    list: String,
    first: u64,
    end: u64,
    /// How many of the path's steps lead to them.
    steps: usize,
}

fn not_live(key: &str) -> Error {
    Error::invalid(format!("`{key}` cannot change while the scene runs"))
}
