//! What impel's own crates and derive macros need. It is no part of the API: any release may change
//! it, so those crates depend on one exact version of this one.

pub use crate::collision::WallImpulse;
pub use crate::exec::avoid_global_pool;
pub use crate::forces::builder::OwnSetters;
pub use crate::formula::is_true;
pub use crate::math::sort::{sort_by, sort_by_key};
pub use crate::params::derived;
pub use crate::step::Lent;
pub use crate::structures::shared::*;
pub use crate::world::{COUNT_LIMIT, Joiner, Series};

use crate::forces::ForceOptions;
use crate::params::{Param, Params, Value};
use crate::{
    AppliedForce, BlobId, Body, BodyId, BodyKey, BodyView, Context, Error, ForceId, Formula, Party,
    Result, Selection, Tick, Vector, World,
};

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

/// For each body of the scatterings in turn, a place in its region that is clear of other bodies, of
/// solid springs, of the walls and bounds that stop it, and of the insides of shapes and of `jellies`.
pub fn places_apart<const D: usize>(
    world: &World<D>,
    scatterings: &[Scattering<D>],
    jellies: &[BlobId],
) -> Result<Vec<(BodyId, Vector<D>)>, Misfit> {
    world.places_apart(scatterings, jellies)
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

/// The body that a spring would be tied to by this name.
pub fn one_body<const D: usize>(world: &World<D>, name: &str) -> Option<BodyId> {
    world.bodies.find_one(&name.into()).map(|row| world.bodies.id[row])
}

/// What events call a party.
pub fn party_value<const D: usize>(world: &World<D>, party: Party) -> Value {
    party.to_value(world)
}

/// Sets a value that a scene works out, or adds it. It need not be a number: formulas then read 0.
pub fn set_measure<const D: usize>(world: &mut World<D>, name: &str, number: f64) -> Result<()> {
    world.set_named(name, number, true)
}

/// As [`World::set_force_param`], and far quicker, for a value that names no body.
pub fn tune_force<const D: usize>(
    world: &mut World<D>,
    id: ForceId,
    key: &str,
    value: Value,
) -> Result<()> {
    world.tune_force(id, key, value)
}

/// Adds to a value, which counts as 0 if there is none.
pub fn add_to_value<const D: usize>(world: &mut World<D>, name: &str, amount: f64) -> Result<()> {
    world.add_to_value(name, amount)
}

/// A body, even if it has gone since the last step began; it then has no name. One that went earlier
/// may or may not be found, so no result may depend on that.
pub fn last_seen<const D: usize>(world: &World<D>, id: BodyId) -> Option<BodyView<'_, D>> {
    world.bodies.last_row(id).map(|row| world.bodies.view(row))
}

/// Refuses a selection that names something unknown. What it does name stays known when it is gone.
pub fn check_selection<const D: usize>(world: &mut World<D>, selection: &Selection) -> Result<()> {
    world.require_selection(selection)?;
    world.bodies.declared.extend(selection.keys().iter().cloned());
    Ok(())
}

/// Visits each body of a selection, or with none of the world, once and in order of id.
pub fn each_selected<'a, const D: usize>(
    world: &'a World<D>,
    selection: Option<&Selection>,
    visit: &mut dyn FnMut(BodyView<'a, D>),
) {
    for run in world.bodies.runs_of(selection) {
        run.for_each(|row| visit(world.bodies.view(row)));
    }
}

/// How many bodies [`each_selected`] visits.
pub fn count_selected<const D: usize>(world: &World<D>, selection: Option<&Selection>) -> usize {
    world.bodies.runs_of(selection).iter().map(ExactSizeIterator::len).sum()
}

/// Copies their positions, at the speed of memory. `out` has one row for each.
pub fn read_positions<const D: usize>(
    world: &World<D>,
    selection: Option<&Selection>,
    out: &mut [[f32; D]],
) {
    world.bodies.state.position.read_runs(&world.bodies.runs_of(selection), out);
}

/// The same for their velocities.
pub fn read_velocities<const D: usize>(
    world: &World<D>,
    selection: Option<&Selection>,
    out: &mut [[f32; D]],
) {
    world.bodies.state.velocity.read_runs(&world.bodies.runs_of(selection), out);
}

/// Has each step add these to its physical forces, until they are taken away.
pub fn lend<const D: usize>(world: &mut World<D>, forces: Option<Lent<D>>) {
    world.lent = forces;
}

/// What a force would be given now.
pub fn context<const D: usize>(world: &World<D>) -> Context<'_, D> {
    world.context()
}

/// Every body in order of id, in the state that a force is asked about.
pub fn bodies_in<const D: usize>(context: Context<'_, D>) -> impl Iterator<Item = BodyView<'_, D>> {
    let rows = (0..context.bodies.len()).filter(move |&row| context.bodies.alive[row]);
    rows.map(move |row| context.view(row))
}

/// Every value and measure.
pub fn values_in<const D: usize>(context: Context<'_, D>) -> impl Iterator<Item = (&str, f64)> {
    context.variables.values.all().iter().map(|named| (named.name.as_str(), named.number))
}

/// The names that a group may go by, whether or not it has any bodies now.
pub fn groups_in<const D: usize>(context: Context<'_, D>) -> impl Iterator<Item = &str> {
    let declared = context.bodies.declared.iter().filter_map(move |key| match key {
        BodyKey::Name(name) if context.bodies.find(key).is_none() => Some(name.as_str()),
        _ => None,
    });
    context.bodies.groups.names().chain(declared)
}

/// The world's seed, and the steps that it has taken.
pub fn seed_and_steps<const D: usize>(context: Context<'_, D>) -> (u64, u64) {
    (context.settings.seed, context.steps)
}

/// The first half of [`World::advance`]: it finds how many steps fall due.
pub fn begin_frame<const D: usize>(world: &mut World<D>, seconds: f64) -> Result<Tick> {
    world.begin_frame(seconds)
}

/// Takes one of those steps. Its events follow those of the steps before it.
pub fn step_in_frame<const D: usize>(world: &mut World<D>) -> Result<()> {
    world.step_in_frame()
}

/// Chooses the walls whose impulses a step notes.
pub fn watch_impulses<const D: usize>(world: &mut World<D>, parties: Vec<Party>) {
    world.scenery.gauge.watched = parties;
}

/// The impulses that those walls took in the last step, if they have not been taken already.
pub fn take_impulses<const D: usize>(world: &World<D>) -> Vec<WallImpulse> {
    world.scenery.gauge.take()
}

/// The names in a formula, other than its functions and, if it `has_body`, that body's own.
pub fn names_in(formula: &Formula, has_body: bool) -> impl Iterator<Item = &str> {
    let names = formula.program().into_iter().flat_map(|program| &program.names);
    names
        .map(|name| name.text.as_str())
        .filter(move |name| !(has_body && crate::variables::is_body_fact(name)))
}

/// Whether a group or a body has this name, or it has been declared.
pub fn is_known<const D: usize>(world: &World<D>, name: &str) -> bool {
    world.require_selection(&name.into()).is_ok()
}
