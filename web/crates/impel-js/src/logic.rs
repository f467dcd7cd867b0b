//! Measures, values and grids, and input for rules.

use impel::params::Value;
use impel_scene::in_world;
use wasm_bindgen::prelude::*;

use crate::convert::{choice, to_js};
use crate::{Engine, Result};

#[wasm_bindgen]
impl Engine {
    /// Each measure and value, by name.
    pub fn measures(&self) -> JsValue {
        to_js(&Value::Table(
            self.scene.measures().into_iter().map(|(name, number)| (name, number.into())).collect(),
        ))
    }

    /// Sets one of `[values]` in the running world.
    pub fn set_value(&mut self, name: &str, number: f64) -> Result<()> {
        Ok(self.scene.world_mut().set_value(name, number)?)
    }

    /// Tells the rules of a key.
    pub fn key(&mut self, key: &str, is_down: bool) -> Result<()> {
        Ok(self.scene.key(key, is_down)?)
    }

    /// Tells the rules of the pointer.
    pub fn pointer(&mut self, action: &str, x: f32, y: f32, reach: f32) -> Result<()> {
        Ok(self.scene.pointer(choice(action)?, [x, y], reach)?)
    }

    /// A grid's corners, and its cells along each axis.
    pub fn grid_shape(&self, name: &str) -> Result<JsValue> {
        Ok(to_js(&self.scene.world().grid(name)?.0))
    }

    /// A grid's cells.
    pub fn grid_cells(&self, name: &str) -> Result<Vec<f32>> {
        Ok(self.scene.world().grid(name)?.1.to_vec())
    }

    /// Sets them.
    pub fn set_grid_cells(&mut self, name: &str, cells: Vec<f32>) -> Result<()> {
        Ok(in_world!(self.scene.world_mut(), world => world.set_grid_cells(name, cells))?)
    }
}
