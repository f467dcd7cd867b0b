//! What impel's own crates and derive macros need. It is no part of the API: any release may change
//! it, so those crates depend on one exact version of this one.

pub use crate::forces::builder::OwnSetters;
pub use crate::params::derived;
pub use crate::structures::shared::*;
pub use crate::world::{COUNT_LIMIT, Joiner, Series};

use crate::forces::ForceOptions;
use crate::params::{Param, Params, Value};
use crate::{AppliedForce, Body, BodyId, BodyKey, Error, Result, World};

/// The error for a required key that a table lacks.
pub fn missing(key: &str) -> Error {
    Error::missing(key)
}

/// The parameters that every force has.
pub fn force_options<const D: usize>() -> Vec<Param> {
    ForceOptions::<D>::declared()
}

/// Adds a body with a chosen id, as when a saved world is rebuilt. It must be at least
/// [`World::next_body_id`], and the ids that it skips are never used.
pub fn add_body_with_id<const D: usize>(
    world: &mut World<D>,
    id: BodyId,
    body: Body<D>,
) -> Result<BodyId> {
    world.add_body_with_id(id, body)
}

/// The ids that are in use in a series, in order, and the id that the next will get.
pub fn ids<const D: usize>(world: &World<D>, series: Series) -> (Vec<u64>, u64) {
    world.ids(series)
}

/// Makes the next id of a series at least `least`, as when a saved world is rebuilt.
pub fn skip_ids<const D: usize>(world: &mut World<D>, series: Series, least: u64) {
    world.skip_ids(series, least);
}

/// A `#[param(skip)]` field of a force that may hold data, which its description lacks.
pub fn undescribed<const D: usize>(force: &AppliedForce<D>) -> Option<&'static str> {
    force.force.undescribed_field()
}

/// What has been declared or referred to, but names no body now. A copy of the world that is built
/// from descriptions must [`declare`](World::declare) these first.
pub fn declared<const D: usize>(world: &World<D>) -> impl Iterator<Item = &BodyKey> {
    world.bodies.declared.iter().filter(|key| world.bodies.find(key).is_none())
}

/// What a world needs, besides the descriptions of its contents, to continue bit for bit: the step
/// count, what forces remember, and so on.
pub fn hidden_state<const D: usize>(world: &World<D>) -> Value {
    world.hidden_state()
}

/// Gives a world the [`hidden_state`] of another. It must have been given the same contents in the
/// same order, with the same ids. Entries for bodies and forces that it lacks are passed
/// over, so a saved scene can be edited.
pub fn restore<const D: usize>(world: World<D>, state: &Value) -> Result<World<D>> {
    world.restored(state)
}

/// Refuses a table of a body's keys whose `goal` or `collide` names something unknown. The world itself
/// takes such a body, since what it names may be added next.
pub fn check_body_references<const D: usize>(world: &mut World<D>, table: &Value) -> Result<()> {
    let names_something = |value: &Value| !matches!(value, Value::Bool(_));
    match ["goal", "collide"].into_iter().filter_map(|key| table.get(key)).any(names_something) {
        true => world.check_references(&Body::<D>::declared(), table),
        false => Ok(()),
    }
}

/// What events call a party.
pub fn party_value<const D: usize>(world: &World<D>, party: crate::Party) -> Value {
    party.to_value(world)
}
