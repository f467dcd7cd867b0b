//! A scene's text beside its declarations, and changes to it.

use std::sync::Arc;

use impel::params::{Param, Value};
use impel_scene::internal::{self, Section, Variant};
use impel_scene::{Document, Error, Scene, Source, Warning};
use impel_stage::Camera;

use super::starter::Hints;
use crate::player::Player;
use crate::world;

/// One version of the text, ready to be shown and changed.
pub(crate) struct Sheet {
    pub text: Arc<str>,
    /// `None` if the text is not TOML.
    pub document: Option<Document>,
    pub top_keys: Vec<Param>,
    pub sections: Vec<(Section, Vec<Entry>)>,
    pub warnings: Vec<Warning>,
    pub hints: Hints,
    /// The text with its name and files.
    pub source: Source,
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

/// The list, and the place in it, that a path such as `wall[2]` names.
pub(crate) fn entry_at(path: &str) -> Option<(&str, usize)> {
    let (list, index) = path.strip_suffix(']')?.split_once('[')?;
    Some((list, index.parse().ok()?))
}

/// The declaration of an entry's `kind`.
pub(crate) fn variant<'a>(section: &'a Section, entry: &Entry) -> Option<&'a Variant> {
    let kind = entry.table.get("kind")?.as_text()?;
    section.kinds.iter().find(|variant| variant.name == kind)
}

impl Sheet {
    /// New values will suit what `camera` has in view.
    pub fn of(player: &Player, camera: Camera) -> Self {
        let (stage, loader) = (player.stage(), impel_stage::loader());
        let document = Document::parse(player.text()).ok();
        let is_declared = |section: &Section| {
            !section.keys.is_empty() || !section.kinds.is_empty() || section.name == "values"
        };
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
            hints: Hints::of(stage, camera),
            source: player.source().with_text(player.text()),
        }
    }

    /// The entries of a list such as `"wall"`.
    pub fn entries(&self, list: &str) -> &[Entry] {
        let found = self.sections.iter().find(|(section, _)| section.name == list);
        found.map_or(&[], |(_, entries)| entries)
    }

    /// Whether a `[[spring]]` ties these two bodies.
    pub fn has_spring(&self, a: &Value, b: &Value) -> bool {
        let mut ends =
            self.entries("spring").iter().map(|spring| ["a", "b"].map(|end| spring.table.get(end)));
        ends.any(|ends| ends.contains(&Some(a)) && ends.contains(&Some(b)))
    }

    /// The scene as it is at its start.
    pub fn load(&self) -> Result<Scene, Error> {
        impel_stage::loader().load(&self.source)
    }

    /// The text with `changes` made.
    pub fn changed(&self, changes: &[Change]) -> Result<String, Error> {
        let mut document = self.document.clone().map_or_else(|| Document::parse(&self.text), Ok)?;
        let sections =
            || self.sections.iter().map(|(section, _)| section.clone()).collect::<Vec<_>>();
        for change in changes {
            match change {
                Change::Set(path, value) => {
                    keep_ties_on_last(&mut document, path, value)?;
                    document.set(path, value.clone())?;
                }
                Change::Remove(path) => {
                    let entry = entry_at(path);
                    if let Some(("body", index)) = entry {
                        internal::remove_body(&mut document, &sections(), index)?;
                    } else if let Some(("spawn", index)) = entry
                        && let Ok(scene) = self.load()
                    {
                        internal::remove_spawn(&mut document, &scene, index)?;
                    } else {
                        document.remove(path)?;
                    }
                }
                Change::Push("body", entry) => {
                    internal::add_body(&mut document, &sections(), entry.clone())?
                }
                Change::Push(list, entry) => drop(document.add(list, entry.clone())?),
            }
        }
        Ok(document.to_string())
    }
}

/// When a named spawn's `count` is about to change, moves the springs on its last body to the new last.
fn keep_ties_on_last(document: &mut Document, path: &str, new: &Value) -> Result<(), Error> {
    let spawn = path.strip_suffix(".count").filter(|spawn| spawn.starts_with("spawn["));
    let last = |count: &Value| {
        let name = document.get(spawn?)?.get("name")?.as_text()?;
        Some(Value::from(format!("{name}/{}", count.as_number()? - 1.0)))
    };
    let Some((old, new)) = document.get(path).and_then(last).zip(last(new)) else { return Ok(()) };
    for index in 0..document.entries("spring").len() {
        for end in ["a", "b"].map(|end| format!("spring[{index}].{end}")) {
            if document.get(&end) == Some(&old) {
                document.set(&end, new.clone())?;
            }
        }
    }
    Ok(())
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
