//! Bodies and springs, one at a time.

use impel::params::Value;
use wasm_bindgen::prelude::*;

use crate::convert::{self, choice, from_js, named, to_js};
use crate::{Engine, Result};

#[wasm_bindgen]
impl Engine {
    /// Adds a thing to the world alone, and returns its id.
    pub fn add_entry(&mut self, list: &str, table: &JsValue) -> Result<f64> {
        Ok(self.scene.world_mut().add(list, &from_js(table)?)? as f64)
    }

    /// A thing's keys as they are now.
    pub fn describe(&self, list: &str, key: &JsValue) -> Result<JsValue> {
        let table = self.scene.world().describe(list, &named(key, list)?)?;
        Ok(table.as_ref().map_or(JsValue::UNDEFINED, to_js))
    }

    /// Changes some of a thing's keys. One that is `undefined` goes back to its default.
    pub fn edit_entry(&mut self, list: &str, key: &JsValue, changes: &JsValue) -> Result<()> {
        let table = from_js(changes)?;
        table.as_table().ok_or_else(|| table.mismatch("an object"))?;
        let keys: Vec<String> = convert::entries(changes).map(|(key, _)| key).collect();
        let changes: Vec<(&str, Option<&Value>)> =
            keys.iter().map(|key| (key.as_str(), table.get(key))).collect();
        Ok(self.scene.world_mut().edit(list, &named(key, list)?, &changes)?)
    }

    /// Removes a thing from the world alone.
    pub fn remove_entry(&mut self, list: &str, key: &JsValue) -> Result<()> {
        Ok(self.scene.world_mut().remove(list, &named(key, list)?)?)
    }

    /// Moves or pushes a body.
    pub fn push(&mut self, key: &JsValue, how: &str, vector: &JsValue) -> Result<()> {
        let (key, vector) = (named(key, "body")?, named(vector, how)?);
        Ok(self.scene.world_mut().push(&key, choice(how)?, &vector)?)
    }
}
