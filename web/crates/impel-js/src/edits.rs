//! Changes by path. They edit the scene's text, as `--set` and the inspector do.

use impel_scene::{Document, Error, Source, Update};
use wasm_bindgen::prelude::*;

use crate::{Engine, Result, convert, loader};

#[wasm_bindgen]
impl Engine {
    /// The value that the scene's text gives at `path`.
    pub fn get(&self, path: &str) -> Result<JsValue> {
        Ok(self.document()?.get(path).map_or(JsValue::UNDEFINED, convert::to_js))
    }

    /// Sets or removes the value at `path`.
    pub fn set(&mut self, path: &str, value: &JsValue, may_restart: bool) -> Result<()> {
        let mut document = self.document()?;
        match convert::optional(value).map_err(|error| error.at(path))? {
            Some(value) => document.set(path, value)?,
            None => document.remove(path)?,
        }
        self.update(&document, path, may_restart)
    }

    /// Adds an entry to a list, and returns its path.
    pub fn add(&mut self, list: &str, entry: &JsValue, may_restart: bool) -> Result<String> {
        let mut document = self.document()?;
        let entry = convert::from_js(entry).map_err(|error| error.at(list))?;
        entry.as_table().ok_or_else(|| entry.mismatch("an object").at(list))?;
        let path = document.add(list, entry)?;
        self.update(&document, &path, may_restart).map(|()| path)
    }
}

impl Engine {
    fn document(&self) -> Result<Document> {
        Ok(Document::parse(self.scene.source().text())?)
    }

    fn update(&mut self, document: &Document, path: &str, may_restart: bool) -> Result<()> {
        let source: Source = self.scene.source().with_text(document.to_string());
        if self.scene.update(&source)? == Update::Applied {
            return Ok(());
        }
        if !may_restart {
            let error = Error::new(format!("{path}: changes how the world starts"));
            return Err(error.with_help("pass `{ restart: true }` to start it again").into());
        }
        self.scene = loader().load(&source)?;
        Ok(())
    }
}
