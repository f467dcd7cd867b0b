//! Bodies and springs, one at a time. These go straight to the engine, so they are cheap.

use impel::params::Params;
use impel::{Body, BodyId, BodyKey, Error, Spring, SpringId, Vector, World};
use wasm_bindgen::prelude::*;

use crate::convert::{argument, changed, from_js, to_js};
use crate::{Engine, Result, in_world};

/// What a vector does to a body.
#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum Push {
    /// Moves it there.
    Position,
    /// Becomes its velocity.
    Velocity,
    /// Acts through the next step.
    Force,
    /// Changes its momentum.
    Impulse,
}

#[wasm_bindgen]
impl Engine {
    /// Adds a body, and returns its id.
    pub fn add_body(&mut self, body: &JsValue) -> Result<f64> {
        let body = from_js(body)?;
        let id =
            in_world!(self.scene.world_mut(), world => world.add_body(Body::from_value(&body)?));
        Ok(id?.number() as f64)
    }

    /// A body's keys as they are now, with its id.
    pub fn body(&self, key: &JsValue) -> Result<JsValue> {
        let key: BodyKey = argument(key, "body")?;
        let table = in_world!(self.scene.world(), world => world.body(key).and_then(|body| {
            let id = body.id().number() as f64;
            Some(world.describe_body(body.id())?.to_value().with("id", Some(id.into())))
        }));
        Ok(table.as_ref().map_or(JsValue::UNDEFINED, to_js))
    }

    /// Changes some of a body's keys.
    pub fn edit_body(&mut self, key: &JsValue, changes: &JsValue) -> Result<()> {
        let id = self.body_id(key)?;
        in_world!(self.scene.world_mut(), world => {
            let body = changed(&world.describe_body(id).unwrap_or_default(), changes)?;
            Ok(world.edit_body(id, |_| body)?)
        })
    }

    /// Removes a body.
    pub fn remove_body(&mut self, key: &JsValue) -> Result<()> {
        let id = self.body_id(key)?;
        Ok(in_world!(self.scene.world_mut(), world => world.remove_body(id))?)
    }

    /// Moves or pushes a body.
    pub fn push(&mut self, key: &JsValue, how: Push, vector: &JsValue) -> Result<()> {
        let id = self.body_id(key)?;
        Ok(in_world!(self.scene.world_mut(), world => push(world, id, how, vector))?)
    }

    /// Adds a spring, and returns its id.
    pub fn add_spring(&mut self, spring: &JsValue) -> Result<f64> {
        let spring = Spring::from_value(&from_js(spring)?)?;
        Ok(in_world!(self.scene.world_mut(), world => world.add_spring(spring))?.number() as f64)
    }

    /// Changes some of a spring's keys.
    pub fn edit_spring(&mut self, id: &JsValue, changes: &JsValue) -> Result<()> {
        let id = SpringId::from_number(argument(id, "spring")?);
        in_world!(self.scene.world_mut(), world => {
            let spring = changed(&world.describe_spring(id).ok_or_else(|| absent(id))?, changes)?;
            Ok(world.edit_spring(id, |_| spring)?)
        })
    }

    /// Removes a spring.
    pub fn remove_spring(&mut self, id: &JsValue) -> Result<()> {
        let id = SpringId::from_number(argument(id, "spring")?);
        Ok(in_world!(self.scene.world_mut(), world => world.remove_spring(id))?)
    }
}

impl Engine {
    pub(crate) fn body_id(&self, key: &JsValue) -> Result<BodyId> {
        let key: BodyKey = argument(key, "body")?;
        let id =
            in_world!(self.scene.world(), world => world.body(key.clone()).map(|body| body.id()));
        Ok(id.ok_or_else(|| absent(key))?)
    }
}

fn absent(what: impl std::fmt::Display) -> Error {
    Error::invalid(format!("{what} is not in this world"))
}

fn push<const D: usize>(
    world: &mut World<D>,
    id: BodyId,
    how: Push,
    vector: &JsValue,
) -> impel::Result<()> {
    let vector = |name| argument::<Vector<D>>(vector, name);
    match how {
        Push::Position => world.set_position(id, vector("position")?),
        Push::Velocity => world.set_velocity(id, vector("velocity")?),
        Push::Force => world.apply_force(id, vector("force")?),
        Push::Impulse => world.apply_impulse(id, vector("impulse")?),
    }
}
