//! Reading a world: columns to draw from, events, forces and totals.

use impel::params::Value;
use impel::{BodyId, BodyView, Error, Explanation, Vector, World};
use wasm_bindgen::prelude::*;

use crate::convert::to_js;
use crate::{Engine, Result, in_world};

/// Something that every body has.
#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum Column {
    /// A vector each.
    Positions,
    /// A vector each.
    Velocities,
    /// A unit vector each.
    Headings,
    /// A number each.
    Radii,
}

#[wasm_bindgen]
impl Engine {
    /// How many bodies there are.
    pub fn body_count(&self) -> usize {
        in_world!(self.scene.world(), world => world.body_count())
    }

    /// How many springs there are.
    pub fn spring_count(&self) -> usize {
        in_world!(self.scene.world(), world => world.spring_count())
    }

    /// The ids of the bodies in a group, or of all.
    pub fn ids(&self, group: Option<String>) -> Result<Vec<f64>> {
        in_world!(self.scene.world(), world => {
            let is_member = membership(world, group)?;
            let members = world.bodies().filter(|&body| is_member(body));
            Ok(members.map(|body| body.id().number() as f64).collect())
        })
    }

    /// A column of the bodies in a group, or of all.
    pub fn column(&self, which: Column, group: Option<String>, fraction: f32) -> Result<Vec<f32>> {
        in_world!(self.scene.world(), world => column(world, which, group, fraction))
    }

    /// Both ends of each spring.
    pub fn spring_ends(&self) -> Vec<f32> {
        in_world!(self.scene.world(), world => {
            world.springs().flat_map(|spring| spring.ends()).flat_map(Vector::to_array).collect()
        })
    }

    /// What happened in the last step or advance.
    pub fn events(&self) -> JsValue {
        in_world!(self.scene.world(), world => {
            to_js(&world.events().iter().map(|event| event.to_value(world)).collect())
        })
    }

    /// What `impel explain --json` writes, for one body or for all.
    pub fn explain(&self, key: &JsValue) -> Result<JsValue> {
        let only: Option<BodyId> = (!key.is_undefined()).then(|| self.body_id(key)).transpose()?;
        in_world!(self.scene.world(), world => {
            let explanation = world.explain()?;
            let bodies = world.bodies().filter(|body| only.is_none_or(|id| id == body.id()));
            let bodies = bodies.map(|body| explained(&explanation, body)).collect();
            let step = (explanation.step() as f64).into();
            Ok(to_js(&Value::table([("step", step), ("bodies", bodies)])))
        })
    }

    /// Energy and momentum.
    pub fn totals(&self) -> Result<JsValue> {
        in_world!(self.scene.world(), world => {
            let totals = world.totals()?;
            Ok(to_js(&Value::table([
                ("kinetic", totals.kinetic.into()),
                ("elastic", totals.elastic.into()),
                ("potential", totals.potential.into()),
                ("energy", totals.energy().into()),
                ("momentum", totals.momentum.into_iter().collect()),
                ("angular_momentum", totals.angular_momentum.into_iter().collect()),
            ])))
        })
    }

    /// What is legal but will misbehave.
    pub fn warnings(&self) -> Vec<String> {
        self.scene.warnings().iter().map(ToString::to_string).collect()
    }

    /// The hash of the state, as the command line writes it.
    pub fn hash(&self) -> String {
        format!("{:016x}", in_world!(self.scene.world(), world => world.hash()))
    }
}

/// Says whether a body is in `group`. Without one, every body is.
fn membership<const D: usize>(
    world: &World<D>,
    group: Option<String>,
) -> Result<impl Fn(BodyView<'_, D>) -> bool> {
    let is_known = |name: &String| {
        let is_declared =
            || impel::internal::declared(world).any(|key| *key == name.as_str().into());
        world.groups().any(|known| known == name) || is_declared()
    };
    if let Some(name) = group.as_ref().filter(|name| !is_known(name)) {
        let error = Error::invalid(format!("no group is called `{name}`"));
        return Err(error.suggesting(name, world.groups()).into());
    }
    Ok(move |body: BodyView<'_, D>| group.as_ref().is_none_or(|name| body.groups().contains(name)))
}

fn column<const D: usize>(
    world: &World<D>,
    which: Column,
    group: Option<String>,
    fraction: f32,
) -> Result<Vec<f32>> {
    if !(0.0..=1.0).contains(&fraction) {
        let error = Error::invalid(format!("must be from 0 to 1, not {fraction}"));
        return Err(error.at("fraction").into());
    }
    let is_member = membership(world, group)?;
    let mut numbers = Vec::with_capacity(world.body_count() * D);
    for body in world.bodies().filter(|&body| is_member(body)) {
        let vector = match which {
            Column::Positions if fraction == 1.0 => body.position(),
            Column::Positions => {
                world.interpolated_position(body.id(), fraction).unwrap_or_default()
            }
            Column::Velocities => body.velocity(),
            Column::Headings => body.heading(),
            Column::Radii => {
                numbers.push(body.radius());
                continue;
            }
        };
        numbers.extend_from_slice(&vector.to_array());
    }
    Ok(numbers)
}

fn explained<const D: usize>(explanation: &Explanation<D>, body: BodyView<'_, D>) -> Value {
    // Adding zero turns -0 into 0.
    let vector = |force: Vector<D>| Value::from(force + Vector::ZERO);
    let id = body.id();
    let forces = explanation.forces_on(id).map(|(name, force)| (name, vector(force)));
    Value::table([("id", (id.number() as f64).into())])
        .with("name", body.name().map(|name| Value::from(&*name)))
        .with("forces", Some(Value::table(forces)))
        .with("total", explanation.total(id).map(vector))
        .with("torque", explanation.torque(id).filter(|&torque| torque != 0.0).map(Value::from))
}
