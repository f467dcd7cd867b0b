//! One change by path, which can be made in a running scene or in its text.

use impel::params::Value;

use crate::{Document, Error, Result, Scene, Source, Update};

/// What [`Scene::set`], [`Scene::remove`] or [`Scene::add`] does to a path.
#[derive(Clone, Debug)]
pub enum PathEdit {
    /// Gives it this value.
    Set(Value),
    /// Removes it.
    Remove,
    /// Adds this entry to the list that it names.
    Add(Value),
}

impl PathEdit {
    /// Makes the change in a running scene.
    pub fn apply(&self, path: &str, scene: &mut Scene) -> Result<Update> {
        match self.clone() {
            Self::Set(value) => scene.set(path, value),
            Self::Remove => scene.remove(path),
            Self::Add(entry) => {
                entry.as_table().ok_or_else(|| entry.mismatch("a table").at(path))?;
                scene.add(path, entry)
            }
        }
    }

    /// A source with the change made in its text.
    pub fn written_into(&self, path: &str, source: &Source) -> Result<Source> {
        let mut document = Document::named(source.name(), source.text())?;
        match self.clone() {
            Self::Set(value) => document.set(path, value)?,
            Self::Remove => document.remove(path)?,
            Self::Add(entry) => _ = document.add(path, entry)?,
        }
        Ok(source.with_text(document.to_string()))
    }

    /// The error for a change that needs a restart. `option` is how the caller would allow one.
    pub fn needs_restart(path: &str, option: &str) -> Error {
        Error::new(format!("{path}: changes how the world starts"))
            .with_help(format!("pass `{option}` to start it again"))
            .about(path.to_owned())
    }
}
