//! Reading a world: columns to draw from, events, forces and totals.

use impel::params::Value;
use wasm_bindgen::prelude::*;

use crate::convert::{self, choice, named, to_js};
use crate::{Engine, Result};

#[wasm_bindgen]
impl Engine {
    /// How many bodies there are.
    pub fn body_count(&self) -> usize {
        self.scene.world().body_count()
    }

    /// How many springs there are.
    pub fn spring_count(&self) -> usize {
        self.scene.world().spring_count()
    }

    /// The ids of the bodies in a group, or of all.
    pub fn ids(&self, group: Option<String>) -> Result<Vec<f64>> {
        let (world, group) = (self.scene.world(), group.as_deref());
        let mut ids = vec![0; world.count(group)?];
        world.read_ids(group, &mut ids)?;
        Ok(convert::ids(ids))
    }

    /// A column of the bodies in a group, or of all.
    pub fn column(&self, name: &str, group: Option<String>, fraction: f32) -> Result<Vec<f32>> {
        let (world, group) = (self.scene.world(), group.as_deref());
        let column = choice(name)?;
        let mut numbers = vec![0.0; world.count(group)? * world.width(column)];
        world.read(column, group, fraction, &mut numbers)?;
        Ok(numbers)
    }

    /// Both ends of each spring.
    pub fn spring_ends(&self) -> Result<Vec<f32>> {
        let world = self.scene.world();
        let mut numbers = vec![0.0; world.spring_count() * 2 * world.dimensions()];
        world.read_spring_ends(&mut numbers)?;
        Ok(numbers)
    }

    /// The force of each spring.
    pub fn tensions(&self) -> Result<Vec<f32>> {
        let mut numbers = vec![0.0; self.scene.world().spring_count()];
        self.scene.world().read_tensions(&mut numbers)?;
        Ok(numbers)
    }

    /// What happened in the last step or advance.
    pub fn events(&self) -> JsValue {
        to_js(&Value::List(self.scene.world().events()))
    }

    /// The forces on one body, or on each.
    pub fn explain(&self, key: &JsValue) -> Result<JsValue> {
        let world = self.scene.world();
        let only =
            (!key.is_undefined()).then(|| world.body_id(&named(key, "body")?)).transpose()?;
        Ok(to_js(&world.explain(only.map(|id| vec![id]))?.collect()))
    }

    /// Energy and momentum.
    pub fn totals(&self) -> Result<JsValue> {
        Ok(to_js(&self.scene.world().totals()?))
    }

    /// What is legal but will misbehave.
    pub fn warnings(&self) -> Vec<String> {
        self.scene.warnings().iter().map(ToString::to_string).collect()
    }

    /// The hash of the state, as the command line writes it.
    pub fn hash(&self) -> String {
        format!("{:016x}", self.scene.world().hash())
    }
}
