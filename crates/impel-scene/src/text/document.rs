//! Edits to a scene's text that keep its comments and layout.

use std::fmt;
use std::str::FromStr;

use impel::PathStep;
use impel::params::Value;

use super::change::Change;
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
        self.apply(&[(steps.to_vec(), Change::Set(value))])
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
        self.apply(&[(steps, Change::Remove)])
    }

    /// Adds a table to the end of a top-level list such as `"wall"`, and returns its path.
    ///
    /// # Errors
    ///
    /// If `entry` is not a table, or the text has something other than a list by that name.
    pub fn add(&mut self, list: &str, entry: Value) -> Result<String> {
        entry.as_table().ok_or_else(|| entry.mismatch("a table").at(list))?;
        self.apply(&[Change::adding(&self.tree, list, &entry)])?;
        Ok(self.entries(list).pop().unwrap_or_default())
    }

    pub(super) fn resolve(&self, path: &str) -> Result<Vec<PathStep>> {
        path::resolve(&self.tree, path)
    }

    /// Makes the changes in turn, and keeps them only if the text reads back. Each part of a long
    /// text is parsed once, and only if it is changed.
    pub(crate) fn apply(&mut self, changes: &[(Vec<PathStep>, Change<'_>)]) -> Result<()> {
        let parts = Parts::of(&self.text);
        let whole = 0..self.text.len();
        let mut placed: Vec<_> =
            changes.iter().map(|(steps, change)| (parts.holding(steps), change)).collect();
        if placed.iter().any(|((bytes, _), _)| *bytes == whole) {
            let in_whole =
                changes.iter().map(|(steps, change)| ((whole.clone(), steps.clone()), change));
            placed = in_whole.collect();
        }
        // From the last part to the first, so that the bytes of the others stay where they are.
        let mut text = self.text.clone();
        while let Some(bytes) =
            placed.iter().map(|((bytes, _), _)| bytes.clone()).max_by_key(|bytes| bytes.start)
        {
            let old = &self.text[bytes.clone()];
            let mut toml =
                old.parse().map_err(|error: toml_edit::TomlError| Error::new(error.message()))?;
            for ((_, steps), change) in placed.extract_if(.., |((own, _), _)| *own == bytes) {
                (change.make(&mut toml, &steps))
                    .ok_or_else(|| Error::new("the value does not fit at this path"))?;
            }
            let mut new = toml.to_string();
            if old.contains("\r\n") {
                new = new.replace("\r\n", "\n").replace('\n', "\r\n");
            }
            text.replace_range(bytes, &new);
        }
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
