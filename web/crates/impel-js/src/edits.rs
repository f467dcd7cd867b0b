//! Changes by path, as `--set` and the inspector make.

use impel_scene::Update;
use impel_scene::internal::PathEdit;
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
        self.edit(path, &value.map_or(PathEdit::Remove, PathEdit::Set), may_restart)
    }

    /// Adds an entry to a list, and returns its path.
    pub fn add(&mut self, list: &str, entry: &JsValue, may_restart: bool) -> Result<String> {
        self.edit(list, &PathEdit::Add(convert::named(entry, list)?), may_restart)?;
        Ok(self.scene.entries(list).pop().unwrap_or_default())
    }
}

impl Engine {
    fn edit(&mut self, path: &str, edit: &PathEdit, may_restart: bool) -> Result<()> {
        if edit.apply(path, &mut self.scene)? == Update::Applied {
            return Ok(());
        }
        if !may_restart {
            return Err(PathEdit::needs_restart(path, "{ restart: true }").into());
        }
        self.scene = loader().load(&edit.written_into(path, self.scene.source())?)?;
        Ok(())
    }
}
