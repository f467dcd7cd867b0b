//! Edits to a scene's text that keep its comments and layout.

use std::fmt;
use std::str::FromStr;

use impel::PathStep;
use impel::params::Value;
use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, RawString, Table};

use super::parts::Parts;
use super::{path, tree};
use crate::{Error, Result};

/// A scene's text, to edit by [path](crate#paths). `Display` gives the text back, with its comments
/// and layout.
///
/// Only the TOML is checked here; loading checks the scene. An edit that fails changes nothing.
///
/// ```
/// use impel::params::Value;
/// use impel_scene::Document;
///
/// let mut document = Document::parse("[world]\nseed = 1 # lucky\n")?;
/// document.set("world.seed", 7)?;
/// assert_eq!(document.get("world.seed"), Some(&Value::Integer(7)));
///
/// let path = document.add("force", Value::table([("kind", "drag".into())]))?;
/// assert_eq!(document.entries("force"), ["force.drag"]);
/// document.remove(&path)?;
/// assert_eq!(document.to_string(), "[world]\nseed = 7 # lucky\n");
/// # Ok::<(), impel_scene::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Document {
    text: String,
    tree: Value,
}

impl Document {
    /// Parses a scene's text.
    ///
    /// # Errors
    ///
    /// If it is not TOML, or is nested more than 64 deep.
    pub fn parse(text: &str) -> Result<Self> {
        Self::named("scene", text)
    }

    pub(crate) fn named(name: &str, text: &str) -> Result<Self> {
        Ok(Self { tree: tree::parse(name, text)?, text: text.to_owned() })
    }

    /// The value at `path`, if the text gives one.
    pub fn get(&self, path: &str) -> Option<&Value> {
        path::find_value(&self.tree, path)
    }

    /// The path of each entry of a top-level list such as `"force"`.
    pub fn entries(&self, list: &str) -> Vec<String> {
        path::of_entries(&self.tree, list)
    }

    /// Sets the value at `path`, adding the tables that lead to it.
    ///
    /// # Errors
    ///
    /// If the path is malformed, names an entry that its list lacks, or leads through something
    /// that is not a table; or if the value cannot stand there.
    pub fn set(&mut self, path: &str, value: impl Into<Value>) -> Result<()> {
        self.set_at(&self.resolve(path)?, &value.into())
    }

    pub(crate) fn tree(&self) -> &Value {
        &self.tree
    }

    pub(crate) fn set_at(&mut self, steps: &[PathStep], value: &Value) -> Result<()> {
        self.edit(steps, |toml, steps| {
            let mut item = toml.as_item_mut();
            for (depth, step) in steps.iter().enumerate() {
                item = descend(item, step)?;
                if item.is_none() && depth == 0 && (steps.len() > 1 || value.as_table().is_some()) {
                    *item = Item::Table(Table::new());
                }
            }
            let is_entry = item.is_table_like() && matches!(steps.last(), Some(PathStep::Index(_)));
            assign(item, Some(value).filter(|value| !is_entry || value.as_table().is_some())?)
        })
    }

    /// Removes the key or the entry at `path`, if it is there.
    ///
    /// # Errors
    ///
    /// If the path is one that [`set`](Self::set) refuses.
    pub fn remove(&mut self, path: &str) -> Result<()> {
        let steps = self.resolve(path)?;
        if steps.iter().try_fold(&self.tree, tree::child).is_none() {
            return Ok(());
        }
        self.edit(&steps, |toml, steps| {
            let (last, parents) = steps.split_last()?;
            let removed = match (parents.iter().try_fold(toml.as_item_mut(), descend)?, last) {
                (Item::ArrayOfTables(tables), &PathStep::Index(at)) => {
                    Item::Table(tables.remove(at))
                }
                (list, &PathStep::Index(at)) => remove_item(list.as_array_mut()?, at),
                (table, PathStep::Key(key)) => table.as_table_like_mut()?.remove(key)?,
            };
            removed.as_table().into_iter().for_each(|table| keep_loose_comments(toml, table));
            Some(())
        })
    }

    /// Adds a table to the end of a top-level list such as `"wall"`, and returns its path.
    ///
    /// # Errors
    ///
    /// If `entry` is not a table, or the text has something other than a list by that name.
    pub fn add(&mut self, list: &str, entry: Value) -> Result<String> {
        entry.as_table().ok_or_else(|| entry.mismatch("a table").at(list))?;
        let last = tree::entries(&self.tree, list).len().saturating_sub(1);
        self.edit(&[list.into(), last.into()], |toml, _| {
            match toml.entry(list).or_insert(Item::ArrayOfTables(ArrayOfTables::new())) {
                Item::ArrayOfTables(tables) => {
                    let mut table = Item::Table(Table::new());
                    assign(&mut table, &entry)?;
                    tables.push(table.into_table().ok()?);
                }
                inline => push_item(inline.as_array_mut()?, literal(&entry)?),
            }
            Some(())
        })?;
        Ok(self.entries(list).pop().unwrap_or_default())
    }

    pub(super) fn resolve(&self, path: &str) -> Result<Vec<PathStep>> {
        path::resolve(&self.tree, path)
    }

    /// Changes the part of the text that `steps` lead into, and keeps that only if it reads back.
    fn edit(
        &mut self,
        steps: &[PathStep],
        change: impl FnOnce(&mut DocumentMut, &[PathStep]) -> Option<()>,
    ) -> Result<()> {
        let (bytes, steps) = Parts::of(&self.text).holding(steps);
        let old = &self.text[bytes.clone()];
        let mut toml =
            old.parse().map_err(|error: toml_edit::TomlError| Error::new(error.message()))?;
        change(&mut toml, &steps)
            .ok_or_else(|| Error::new("the value does not fit at this path"))?;
        let mut new = toml.to_string();
        if old.contains("\r\n") {
            new = new.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        let text = [&self.text[..bytes.start], &new, &self.text[bytes.end..]].concat();
        self.tree = tree::parse("scene", &text)?;
        self.text = text;
        Ok(())
    }
}

impl FromStr for Document {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text)
    }
}

/// Documents are equal when their texts are.
impl PartialEq for Document {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for Document {}

impl fmt::Display for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

fn descend<'a>(item: &'a mut Item, step: &PathStep) -> Option<&'a mut Item> {
    match step {
        PathStep::Key(key) => {
            // A key added after `b = 2 }` would otherwise follow that value's space.
            let inline = item.as_inline_table_mut().filter(|table| !table.contains_key(key));
            if let Some((_, last)) = inline.and_then(|table| table.iter_mut().last())
                && spacing(last.decor().suffix()) == " "
            {
                last.decor_mut().set_suffix("");
            }
            item.get_mut(key.as_str())
        }
        PathStep::Index(index) => item.get_mut(*index),
    }
}

/// Replaces a value and keeps the comments round it. A `[table]` stays one.
fn assign(item: &mut Item, value: &Value) -> Option<()> {
    if let (Item::Table(table), Some(entries)) = (&mut *item, value.as_table()) {
        table.retain(|key, _| value.get(key).is_some());
        return entries.iter().try_for_each(|(key, value)| assign(&mut table[key.as_str()], value));
    }
    let mut new = literal(value)?;
    if let Some(old) = item.as_value() {
        *new.decor_mut() = old.decor().clone();
    }
    *item = Item::Value(new);
    Some(())
}

fn literal(value: &Value) -> Option<toml_edit::Value> {
    tree::tidy(value).to_string().parse().ok()
}

fn spacing(decor: Option<&RawString>) -> &str {
    decor.and_then(RawString::as_str).unwrap_or("")
}

/// Appends to an inline list, on a line of its own if the last item has one.
fn push_item(items: &mut Array, mut item: toml_edit::Value) {
    let last = items.iter().last().map(|last| last.decor().clone()).unwrap_or_default();
    let Some((_, indent)) = spacing(last.prefix()).rsplit_once('\n') else {
        return items.push(item);
    };
    // What follows the last item, often its comment, stays on that item's line.
    let after = format!("{}{}", spacing(last.suffix()), spacing(Some(items.trailing())));
    let (comment, closing) = after.rsplit_once('\n').unwrap_or(("", ""));
    item.decor_mut().set_prefix(format!("{comment}\n{indent}"));
    items.iter_mut().last().into_iter().for_each(|last| last.decor_mut().set_suffix(""));
    items.push_formatted(item);
    items.set_trailing_comma(true);
    items.set_trailing(format!("\n{closing}"));
}

/// Removes from an inline list. A comment after an item is stored before the next one, so the
/// comment of the item before is handed on, and the item's own goes with it.
fn remove_item(items: &mut Array, at: usize) -> Item {
    let removed = items.remove(at);
    let before = spacing(removed.decor().prefix());
    let hand_on = |after: &str| match (before.split_once('\n'), after.split_once('\n')) {
        (Some((theirs, _)), Some((_, rest))) => format!("{theirs}\n{rest}"),
        _ => before.to_owned(),
    };
    if let Some(next) = items.get_mut(at) {
        let prefix = hand_on(spacing(next.decor().prefix()));
        next.decor_mut().set_prefix(prefix);
    } else if before.contains('\n') {
        let after =
            format!("{}{}", spacing(removed.decor().suffix()), spacing(Some(items.trailing())));
        items.set_trailing(hand_on(&after));
    }
    Item::Value(removed)
}

/// A comment with a blank line between it and a removed table was not about that table.
fn keep_loose_comments(toml: &mut DocumentMut, removed: &Table) {
    let before = spacing(removed.decor().prefix()).replace('\r', "");
    let Some((loose, _)) = before.rsplit_once("\n\n").filter(|(loose, _)| loose.contains('#'))
    else {
        return;
    };
    let tables = toml.iter_mut().flat_map(|(_, item)| match item {
        Item::Table(table) => vec![table],
        Item::ArrayOfTables(tables) => tables.iter_mut().collect(),
        _ => Vec::new(),
    });
    let later = tables.filter(|table| table.position() > removed.position());
    match later.min_by_key(|table| table.position()) {
        Some(next) => {
            let prefix = format!("{loose}\n\n{}", spacing(next.decor().prefix()).trim_start());
            next.decor_mut().set_prefix(prefix);
        }
        None => toml.set_trailing(format!("{loose}\n{}", spacing(Some(toml.trailing())))),
    }
}
