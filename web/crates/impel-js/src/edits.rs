//! Changes by path, as `--set` and the inspector make.

use impel_scene::{Document, Error, Update};
use wasm_bindgen::prelude::*;

use crate::{Engine, Result, convert, loader};

#[wasm_bindgen]
impl Engine {
    /// The value that the scene gives at `path`.
    pub fn get(&self, path: &str) -> JsValue {
        self.scene.get(path).map_or(JsValue::UNDEFINED, convert::to_js)
    }

    /// Sets or removes the value at `path`.
    pub fn set(&mut self, path: &str, value: &JsValue, may_restart: bool) -> Result<()> {
        let value = convert::optional(value).map_err(|error| error.at(path))?;
        let update = match value.clone() {
            Some(value) => self.scene.set(path, value)?,
            None => self.scene.remove(path)?,
        };
        self.finish(update, path, may_restart, &|document| match value.clone() {
            Some(value) => document.set(path, value),
            None => document.remove(path),
        })
    }

    /// Adds an entry to a list, and returns its path.
    pub fn add(&mut self, list: &str, entry: &JsValue, may_restart: bool) -> Result<String> {
        let entry = convert::named(entry, list)?;
        entry.as_table().ok_or_else(|| entry.mismatch("an object").at(list))?;
        let update = self.scene.add(list, entry.clone())?;
        self.finish(update, list, may_restart, &|text| text.add(list, entry.clone()).map(drop))?;
        Ok(self.scene.entries(list).pop().unwrap_or_default())
    }
}

impl Engine {
    /// Starts again with `edit` made, if the running world could not take it.
    fn finish(
        &mut self,
        update: Update,
        path: &str,
        may_restart: bool,
        edit: &dyn Fn(&mut Document) -> impel_scene::Result<()>,
    ) -> Result<()> {
        if update == Update::Applied {
            return Ok(());
        }
        if !may_restart {
            let error = Error::new(format!("{path}: changes how the world starts"));
            return Err(error.with_help("pass `{ restart: true }` to start it again").into());
        }
        let mut document = Document::parse(self.scene.source().text())?;
        edit(&mut document)?;
        self.scene = loader().load(&self.scene.source().with_text(document.to_string()))?;
        Ok(())
    }
}
