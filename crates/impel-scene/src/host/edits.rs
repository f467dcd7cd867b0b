//! Changes to a running scene by path.
//!
//! Each is first tried in place. What cannot be made so, and whatever is refused, goes through the
//! text and [`Scene::update`], which alone decides what is an error and how to word it.

use std::sync::{Arc, Weak};

use impel::PathStep;
use impel::params::Value;

use super::path_edit::PathEdit;
use crate::load::Made;
use crate::text::path;
use crate::{Result, Scene, Update};

/// A [path](crate#paths) that has been looked up, for a value that is set again and again.
///
/// It means whatever its path means now: if entries have come or gone, or it is used on another
/// scene, it is looked up again.
///
/// ```
/// use impel_scene::{Loader, Source, Update};
///
/// let text = "force = [{ kind = 'constant', name = 'wind', force = [1, 0] }]";
/// let mut scene = Loader::new().load(&Source::new("gusts.toml", text))?;
/// let mut weight = scene.address("force.wind.weight")?;
/// for step in 0..60 {
///     assert_eq!(scene.set_at(&mut weight, f64::from(step) / 60.0)?, Update::Applied);
///     scene.step()?;
/// }
/// # Ok::<(), impel_scene::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Address {
    path: String,
    steps: Vec<PathStep>,
    /// The entries that the steps count. A scene gets new ones whenever a path could change meaning.
    among: Weak<Made>,
}

impl Scene {
    /// Sets the value at a [path](crate#paths), in the running world and in the scene's text.
    ///
    /// The outcome is that of editing the text and calling [`update`](Self::update). But a key of a
    /// force, body, spawn, spring, wall, emitter, `[world]` or `[bounds]` is changed in place, at about
    /// the cost of the engine's own call, and the text is written only when [`source`](Self::source)
    /// asks for it. Names, groups, kinds, `fixed` and whole entries take the longer way, which copies
    /// the world. As in the text, giving a key the value that it has there changes nothing.
    ///
    /// # Errors
    ///
    /// Those of [`Document::set`](crate::Document::set) and of `update`. Nothing has changed then.
    ///
    /// ```
    /// use impel_scene::{Loader, Source, Update};
    ///
    /// let text = "[[force]]\nkind = 'drag'\nlinear = 1 # thin air\n";
    /// let mut scene = Loader::new().load(&Source::new("air.toml", text))?;
    /// assert_eq!(scene.set("force.drag.linear", 2.5)?, Update::Applied);
    /// assert!(scene.source().text().ends_with("linear = 2.5 # thin air\n"));
    /// assert!(scene.set("force.drag.linear", -1.0).is_err());
    /// assert_eq!(scene.set("world.seed", 7)?, Update::NeedsReload);
    /// # Ok::<(), impel_scene::Error>(())
    /// ```
    pub fn set(&mut self, path: &str, value: impl Into<Value>) -> Result<Update> {
        self.set_at(&mut self.address(path)?, value)
    }

    /// Looks up a path, for [`set_at`](Self::set_at).
    ///
    /// # Errors
    ///
    /// If the path is malformed, or names an entry that the scene lacks. Only setting checks its key.
    pub fn address(&self, path: &str) -> Result<Address> {
        let steps = path::resolve(&self.tree, path)?;
        // Tables in a list within a value go by name too, and nothing tells when those move.
        let may_move = steps.windows(2).skip(2).any(|pair| matches!(pair[0], PathStep::Index(_)));
        let among = if may_move { Weak::new() } else { Arc::downgrade(&self.made) };
        Ok(Address { path: path.to_owned(), steps, among })
    }

    /// As [`set`](Self::set), in a time that does not grow with the number of entries.
    pub fn set_at(&mut self, address: &mut Address, value: impl Into<Value>) -> Result<Update> {
        if address.among.as_ptr() != Arc::as_ptr(&self.made) {
            *address = self.address(&address.path)?;
        }
        let value = value.into();
        if self.put_in_place(&address.steps, Some(&value)) {
            return Ok(Update::Applied);
        }
        self.edit_text(&address.path, &PathEdit::Set(value))
    }

    /// Removes the entry at a path, or puts a key back to its default, as [`set`](Self::set) would.
    pub fn remove(&mut self, path: &str) -> Result<Update> {
        let steps = path::resolve(&self.tree, path)?;
        if self.remove_in_place(&steps) || self.put_in_place(&steps, None) {
            return Ok(Update::Applied);
        }
        self.edit_text(path, &PathEdit::Remove)
    }

    /// Adds a table to the end of a list such as `"wall"`, as [`set`](Self::set) would. Its path is
    /// the last of the list's [`entries`](Self::entries).
    pub fn add(&mut self, list: &str, entry: Value) -> Result<Update> {
        if self.add_in_place(list, &entry) {
            return Ok(Update::Applied);
        }
        self.edit_text(list, &PathEdit::Add(entry))
    }

    fn edit_text(&mut self, path: &str, edit: &PathEdit) -> Result<Update> {
        self.update(&edit.written_into(path, self.source())?)
    }
}
