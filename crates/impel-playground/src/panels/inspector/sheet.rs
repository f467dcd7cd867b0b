//! A scene's text beside its declarations, and changes to it.

use std::sync::Arc;

use impel::params::{Param, Value};
use impel_scene::internal::{self, Section};
use impel_scene::{Document, Error, Warning};

use super::starter::Hints;
use crate::player::Player;
use crate::world;

/// What the inspector shows for one version of the text.
pub(crate) struct Sheet {
    pub text: Arc<str>,
    /// `None` if the text is not TOML.
    pub document: Option<Document>,
    pub top_keys: Vec<Param>,
    pub sections: Vec<(Section, Vec<Entry>)>,
    pub warnings: Vec<Warning>,
    pub hints: Hints,
}

/// One table of the text.
pub(crate) struct Entry {
    /// Where it is, by number, so that it keeps its place while its name is edited.
    pub path: String,
    /// The same as `--set` would name it.
    pub name: String,
    pub table: Value,
}

impl Entry {
    /// Its name, less its section's.
    pub fn label(&self) -> &str {
        self.name.split_once('.').map_or(&self.name, |(_, own)| own.trim_matches('"'))
    }
}

impl Sheet {
    pub fn of(player: &Player) -> Self {
        let (stage, loader) = (player.stage(), impel_stage::loader());
        let document = Document::parse(player.text()).ok();
        let is_declared = |section: &Section| !section.keys.is_empty() || !section.kinds.is_empty();
        let sections =
            internal::sections(&loader, world::dimensions(stage)).into_iter().filter(is_declared);
        let with_entries = |section: Section| {
            let entries = document.as_ref().map(|text| entries(text, &section)).unwrap_or_default();
            (section, entries)
        };
        Self {
            text: player.text().clone(),
            top_keys: internal::top_keys(),
            sections: sections.map(with_entries).collect(),
            document,
            warnings: stage.warnings(),
            hints: Hints::of(stage),
        }
    }

    /// The text with `changes` made.
    pub fn changed(&self, changes: &[Change]) -> Result<String, Error> {
        let mut document = self.document.clone().map_or_else(|| Document::parse(&self.text), Ok)?;
        let sections =
            || self.sections.iter().map(|(section, _)| section.clone()).collect::<Vec<_>>();
        let body_at = |path: &str| path.strip_prefix("body[")?.strip_suffix(']')?.parse().ok();
        for change in changes {
            match change {
                Change::Set(path, value) => document.set(path, value.clone())?,
                Change::Remove(path) => match body_at(path) {
                    Some(index) => internal::remove_body(&mut document, &sections(), index)?,
                    None => document.remove(path)?,
                },
                Change::Push("body", entry) => {
                    internal::add_body(&mut document, &sections(), entry.clone())?
                }
                Change::Push(list, entry) => drop(document.add(list, entry.clone())?),
            }
        }
        Ok(document.to_string())
    }
}

fn entries(document: &Document, section: &Section) -> Vec<Entry> {
    let list = section.name;
    match document.get(list).cloned() {
        Some(Value::List(tables)) => (tables.into_iter().zip(document.entries(list)).enumerate())
            .map(|(index, (table, name))| Entry { path: format!("{list}[{index}]"), name, table })
            .collect(),
        Some(table) => vec![Entry { path: list.into(), name: list.into(), table }],
        None => Vec::new(),
    }
}

/// One edit to the text, by path.
#[derive(Debug, PartialEq)]
pub(crate) enum Change {
    Set(String, Value),
    Remove(String),
    Push(&'static str, Value),
}

/// Adds the smallest changes that turn `old` into `new`, so that the comments inside a value stay.
pub(crate) fn compare(
    path: &str,
    old: Option<&Value>,
    new: Option<&Value>,
    changes: &mut Vec<Change>,
) {
    match (old, new) {
        _ if old == new => {}
        (_, None) => changes.push(Change::Remove(path.into())),
        (Some(old @ Value::Table(before)), Some(new @ Value::Table(after))) => {
            let gone = before.iter().filter(|(key, _)| new.get(key).is_none());
            for (key, _) in after.iter().chain(gone) {
                compare(&format!("{path}.{key}"), old.get(key), new.get(key), changes);
            }
        }
        (Some(Value::List(before)), Some(Value::List(after))) if before.len() == after.len() => {
            for (index, (old, new)) in before.iter().zip(after).enumerate() {
                compare(&format!("{path}[{index}]"), Some(old), Some(new), changes);
            }
        }
        (Some(Value::List(before)), Some(Value::List(after)))
            if before.len() == after.len() + 1 =>
        {
            let index = before.iter().zip(after).take_while(|(old, new)| old == new).count();
            changes.push(match before[index + 1..] == after[index..] {
                true => Change::Remove(format!("{path}[{index}]")),
                false => Change::Set(path.into(), Value::List(after.clone())),
            });
        }
        (_, Some(new)) => changes.push(Change::Set(path.into(), new.clone())),
    }
}
