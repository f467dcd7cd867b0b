//! Questions about where things are.

use impel::params::{ParamType, Value};
use wasm_bindgen::prelude::*;

use crate::convert::{from_js, ids, named, to_js};
use crate::{Engine, Result};

#[wasm_bindgen]
impl Engine {
    /// An id and a distance, for one body after another.
    pub fn nearest(&self, point: &JsValue, count: &JsValue, filter: &JsValue) -> Result<Vec<f64>> {
        let count = usize::read(&named(count, "count")?).map_err(|error| error.at("count"))?;
        let found =
            self.scene.world().nearest(&named(point, "point")?, count, &from_js(filter)?)?;
        Ok(found.into_iter().flat_map(|(id, distance)| [id as f64, distance.into()]).collect())
    }

    /// The ids of the bodies in a ball.
    pub fn within_ball(
        &self,
        center: &JsValue,
        radius: &JsValue,
        filter: &JsValue,
    ) -> Result<Vec<f64>> {
        let (center, radius) = (named(center, "center")?, named(radius, "radius")?);
        Ok(ids(self.scene.world().within_ball(&center, &radius, &from_js(filter)?)?))
    }

    /// The ids of the bodies in a box.
    pub fn within_box(&self, one: &JsValue, other: &JsValue, filter: &JsValue) -> Result<Vec<f64>> {
        let (one, other) = (named(one, "corner")?, named(other, "corner")?);
        Ok(ids(self.scene.world().within_box([&one, &other], &from_js(filter)?)?))
    }

    /// The first thing that a ray meets.
    pub fn cast(
        &self,
        origin: &JsValue,
        direction: &JsValue,
        options: &JsValue,
    ) -> Result<JsValue> {
        let (origin, direction) = (named(origin, "origin")?, named(direction, "direction")?);
        let found = self.scene.world().cast(&origin, &direction, &from_js(options)?)?;
        Ok(found.as_ref().map_or(JsValue::UNDEFINED, to_js))
    }

    /// What a body is touching.
    pub fn touching(&self, body: &JsValue) -> Result<JsValue> {
        Ok(to_js(&Value::List(self.scene.world().touching(&named(body, "body")?)?)))
    }

    /// The shortest way for a disc between two points.
    pub fn route(&self, from: &JsValue, to: &JsValue, radius: &JsValue) -> Result<JsValue> {
        let (from, to) = (named(from, "from")?, named(to, "to")?);
        Ok(to_js(&self.scene.world().route([&from, &to], &named(radius, "radius")?)?))
    }

    /// The route that a body is on.
    pub fn route_of(&self, body: &JsValue) -> Result<JsValue> {
        let route = self.scene.world().route_of(&named(body, "body")?)?;
        Ok(route.as_ref().map_or(JsValue::UNDEFINED, to_js))
    }

    /// The present force of a spring.
    pub fn tension(&self, spring: &JsValue) -> Result<f32> {
        Ok(self.scene.world().tension(&named(spring, "spring")?)?)
    }
}
