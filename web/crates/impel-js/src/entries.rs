//! Changes to the world alone, which the scene's text does not show.

use impel::params::{ParamType, Value};
use impel::{BodyId, Which};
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

    /// Moves or pushes the bodies with these `ids`, or those of a group, or else all.
    pub fn write(
        &mut self,
        how: &str,
        numbers: &[f32],
        group: Option<String>,
        ids: Option<Vec<f64>>,
    ) -> Result<()> {
        let id = |(index, id): (usize, f64)| {
            let read = u64::read(&id.into()).map(BodyId::from_number);
            read.map_err(|error| error.at(index).at("ids"))
        };
        let ids =
            ids.map(|ids| ids.into_iter().enumerate().map(id).collect::<impel::Result<Vec<_>>>());
        let ids = ids.transpose()?;
        let which = match (&ids, group.as_deref()) {
            (Some(_), Some(_)) => {
                return Err(impel::Error::invalid("give `ids` or `group`, not both").into());
            }
            (Some(ids), None) => Which::Ids(ids),
            (None, group) => group.map_or(Which::All, Which::from),
        };
        Ok(self.scene.world_mut().write(choice(how)?, which, numbers)?)
    }

    /// Adds what a `[[spawn]]` makes, and returns the ids of its bodies.
    pub fn spawn(&mut self, table: &JsValue) -> Result<Vec<f64>> {
        Ok(convert::ids(self.scene.spawn(&from_js(table)?)?))
    }
}
