//! Joins a snapshot's world to the text that it came from, so that a copy has the paths of its original.
//!
//! A snapshot's own text has no spawns, bodies or springs. The *origin* is what the first text needs
//! beside it: which ids each of its entries made, and what logic has changed in the host's tables.

use std::sync::Arc;

use impel::internal::Filling;
use impel::params::{Params, Value};
use impel::{Error, Result};

use super::carried;
use crate::host::LazyText;
use crate::load::Made;
use crate::logic::{self, LiveTables};
use crate::spawn::Spawned;
use crate::spawn::joints::Joint;
use crate::text::sections;
use crate::text::tree::{self, entries};
use crate::{Scene, Source};

const JOINTS: [Joint; 3] = [Joint::Spring, Joint::Bend, Joint::Gas];

#[derive(Params)]
struct Origin {
    lists: Vec<List>,
    spawns: Vec<Spawn>,
    is_renumbered: bool,
    tables: Value,
}

#[derive(Params)]
struct List {
    name: String,
    ids: Vec<u64>,
}

#[derive(Params)]
struct Spawn {
    bodies: Span,
    joints: Vec<Span>,
    weights: Vec<f32>,
    fillings: Option<Vec<Filling>>,
}

/// Consecutive ids. For joints, `key` tells their kind.
#[derive(Params)]
struct Span {
    key: String,
    first: u64,
    end: u64,
}

/// The origin of a scene's world, as TOML.
pub fn origin(scene: &Scene) -> String {
    let span = |key: &str, ids: &std::ops::Range<u64>| Span::new(key, ids.start, ids.end);
    let spawn = |made: &Spawned| Spawn {
        bodies: span("body", &made.bodies),
        joints: made.joints.iter().map(|(joint, ids)| span(joint.key(), ids)).collect(),
        weights: made.weights.to_vec(),
        fillings: (!made.fillings.is_empty()).then(|| made.fillings.to_vec()),
    };
    let list = |(name, ids): (&&str, &Vec<u64>)| List { name: (*name).into(), ids: ids.clone() };
    let tables = scene.logic.as_ref().map(|logic| logic.tables.clone()).unwrap_or_default();
    let origin = Origin {
        lists: scene.made.lists.iter().map(list).collect(),
        spawns: scene.made.spawns.iter().map(spawn).collect(),
        is_renumbered: scene.made.is_renumbered,
        tables: tables.to_value(),
    };
    format!("origin = {}", origin.to_value())
}

/// Gives a scene that was opened from a snapshot the `source` and [`origin`] of the one that took it.
pub fn adopt(scene: &mut Scene, source: &Source, origin: &str) -> crate::Result<()> {
    let tree = scene.loader.parse(source)?;
    scene.loader.check_outline(&tree)?;
    let origin = tree::parse("origin", origin)?;
    let origin = Origin::from_value(origin.get("origin").ok_or_else(misfit)?)?;
    let made = origin.made(&tree)?;
    let tables = LiveTables::from_value(&origin.tables)?;
    let source = carried::unpack(source, &tree)?;
    let has_other_logic = |list| entries(&tree, list).len() != entries(&scene.tree, list).len();
    if logic::LISTS.into_iter().any(has_other_logic) {
        return Err(misfit().into());
    }
    if let Some(logic) = &mut scene.logic {
        logic.adopt(&scene.tree, &tree, tables);
    }
    scene.made = Arc::new(made);
    scene.tree = Arc::new(tree);
    scene.text = LazyText::new(source);
    Ok(())
}

impl Origin {
    fn made(&self, tree: &Value) -> Result<Made> {
        let mut made = Made { is_renumbered: self.is_renumbered, ..Made::default() };
        for list in &self.lists {
            let name = sections::OWN.into_iter().find(|name| *name == list.name);
            made.lists.insert(name.ok_or_else(misfit)?, list.ids.clone());
        }
        for spawn in &self.spawns {
            let joint = |span: &Span| {
                let joint = JOINTS.into_iter().find(|joint| joint.key() == span.key);
                Ok((joint.ok_or_else(misfit)?, span.first..span.end))
            };
            made.spawns.push(Spawned {
                bodies: spawn.bodies.first..spawn.bodies.end,
                joints: spawn.joints.iter().map(joint).collect::<Result<_>>()?,
                weights: spawn.weights[..].into(),
                fillings: spawn.fillings.as_deref().unwrap_or_default().into(),
                apart: None,
            });
        }
        let fits = made.lists.iter().all(|(list, ids)| entries(tree, list).len() == ids.len())
            && made.spawns.len() == entries(tree, "spawn").len();
        if fits { Ok(made) } else { Err(misfit()) }
    }
}

fn misfit() -> Error {
    Error::invalid("this copy of a world does not fit its scene")
}
