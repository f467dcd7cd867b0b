//! `[[spawn]]`: many bodies, and the springs between them, from a few keys.

pub(crate) mod apart;
pub(crate) mod joints;
pub(crate) mod kinds;
mod layout;
mod members;
mod polygons;
pub(crate) mod ranges;
pub(crate) mod shapes;

use std::ops::Range;
use std::sync::Arc;

use apart::Apart;
use impel::internal::Filling;
use impel::params::{Param, ParamType, Params, Value};
use impel::{Body, BodyTemplate, Error, ErrorKind, Random, World};
use joints::Joint;
use kinds::Listed;
use layout::Site;

use crate::entry::{Context, Fault, keys, max_bodies};

/// The ids that a spawn made.
#[derive(Clone, Debug)]
pub(crate) struct Spawned {
    pub bodies: Range<u64>,
    pub joints: Vec<(Joint, Range<u64>)>,
    /// Those of its [`Layout`](layout::Layout).
    pub weights: Arc<[f32]>,
    /// For each of its jellies, what the default gas follows from.
    pub fillings: Arc<[Filling]>,
    /// Given if its bodies are to start apart, which [`apart::separate`] sees to.
    pub apart: Option<Apart>,
}

impl Spawned {
    /// Bodies that nothing joins.
    fn of(bodies: Range<u64>) -> Self {
        let (weights, fillings) = Default::default();
        Self { bodies, joints: Vec::new(), weights, fillings, apart: None }
    }
}

/// A spawn's independent streams of random numbers. The keys are part of the format.
pub(crate) struct Streams(Random);

impl Streams {
    pub fn new(seed: u64, spawn: usize) -> Self {
        Self(Random::new(seed).fork(u64::from_le_bytes(*b"spawn\0\0\0")).fork(spawn as u64))
    }

    fn whole(&self) -> Random {
        self.0.fork(0)
    }

    fn placement(&self) -> Random {
        self.0.fork(1)
    }

    /// The numbers from 3 to 5 are those of the joints.
    fn apart(&self) -> Random {
        self.0.fork(6)
    }

    pub fn body(&self, index: u64) -> Random {
        self.0.fork(2).fork(index)
    }

    pub fn joint(&self, joint: Joint, index: u64) -> Random {
        self.0.fork(joint as u64).fork(index)
    }
}

/// The keys that every kind of spawn takes.
pub(crate) fn body_keys<const D: usize>() -> Vec<Param> {
    let mut keys = Body::<D>::declared();
    keys.retain(|key| key.name != "position");
    for key in keys.iter_mut().filter(|key| key.name == "name") {
        key.doc = "The bodies are called `name/0`, `name/1`, …, and `group` defaults to it.";
    }
    keys
}

/// The keys of one kind, `spring` included.
pub(crate) fn own_keys<const D: usize>(kind: &Listed<D>) -> Vec<Param> {
    let joints = kind.joints.iter().map(|&(joint, required)| joint.declaration(required));
    (kind.declared)().into_iter().chain(joints).collect()
}

/// The groups of the bodies that a spawn or an emitter makes.
pub(crate) fn groups(entry: &Value) -> Vec<&str> {
    match entry.get("group").or(entry.get("name")) {
        Some(Value::List(names)) => names.iter().filter_map(Value::as_text).collect(),
        one => one.and_then(Value::as_text).into_iter().collect(),
    }
}

/// The fewest bodies that a spawn's keys ask for, and the key to blame for them.
pub(crate) fn least_count(entry: &Value) -> (&'static str, usize) {
    let number = |key| entry.get(key).and_then(Value::as_number).map(|number| number as usize);
    let sheet = number("columns").unwrap_or(0).saturating_mul(number("rows").unwrap_or(0));
    match number("count") {
        Some(count) => ("count", count),
        None => ("columns", sheet.saturating_mul(number("layers").unwrap_or(1))),
    }
}

/// The springs and bends that a cloth asks for. No other kind makes so many for each body.
pub(crate) fn cloth_links(entry: &Value) -> usize {
    if entry.get("kind").and_then(Value::as_text) != Some("cloth") {
        return 0;
    }
    let side = |key| entry.get(key).and_then(Value::as_number).unwrap_or(0.0) as usize;
    let braced = matches!(entry.get("braced"), Some(Value::Bool(true)));
    impel::internal::cloth_links(side("columns"), side("rows"), braced, entry.get("bend").is_some())
}

pub(crate) fn admit_links(total: usize, most: usize) -> impel::Result<()> {
    if total > most {
        let message = format!("this makes {total} springs and bends, and the limit is {most}");
        return Err(Error::new(ErrorKind::Limit, message).at("spring"));
    }
    Ok(())
}

pub(crate) fn template<const D: usize>(entry: &Value) -> impel::Result<BodyTemplate<D>> {
    let mut keys = keys::pick(entry, &body_keys::<D>());
    if shapes::is_shape(entry) {
        // A shape's holes go with its `points`.
        let collide = entry.get("collide").cloned().unwrap_or(Value::Bool(true));
        keys = keys.with("holes", None).with("collide", Some(collide));
    }
    BodyTemplate::from_value(&keys)
}

/// Adds one spawn's bodies and springs to the world.
pub(crate) fn add<const D: usize>(
    world: &mut World<D>,
    entry: &Value,
    streams: &Streams,
    context: &mut Context<'_>,
) -> Result<Spawned, Fault> {
    let kinds = kinds::all::<D>();
    let kind = keys::choose_kind("spawn", entry, &kinds, |kind| kind.name)?;
    let mut names = keys::names(own_keys(kind).iter().chain(&body_keys::<D>()));
    names.push("kind");
    keys::refuse_unknown(entry, &names)?;
    let template = template::<D>(entry)?;
    for &(joint, required) in kind.joints {
        let key = joint.key();
        match entry.get(key) {
            Some(table) => joint.check(table).map_err(|error| error.at(key))?,
            None if required => {
                let error = impel::internal::missing(key);
                return Err(error
                    .with_help(format!("add `{key} = {{ stiffness = 1000 }}`"))
                    .into());
            }
            None => {}
        }
    }

    // A key that each body draws for itself reads its own range.
    let declared = (kind.declared)();
    let once = declared.iter().filter(|key| !layout::PER_BODY.contains(&key.name));
    let own = keys::pick(entry, &declared);
    let own = ranges::settle(
        &own,
        &once.cloned().collect::<Vec<_>>(),
        &mut ranges::drawn(streams.whole()),
    )?;
    let rest = entry.get("spring").and_then(|spring| f32::read(spring.get("rest")?).ok());
    let (bends, bodies_before) = (entry.get("bend").is_some(), world.body_count());
    let (random, max_bodies) = (streams.placement(), max_bodies(world.settings()));
    let mut site = Site { context, entry, random, rest, bends, max_bodies, bodies_before };
    let layout = (kind.lay_out)(&own, &mut site)?;
    if let Some(shapes) = &layout.shapes {
        return Ok(shapes.add(world, &template, &site, streams)?);
    }
    if entry.get("spring").is_some() {
        let before = world.spring_count() + world.bends().count();
        let added =
            layout.skeleton.links.len() + if bends { layout.skeleton.bends.len() } else { 0 };
        admit_links(before + added, context.limits.springs)?;
        context
            .limits
            .admit_memory(layout.skeleton.positions.len(), added)
            .map_err(|error| error.at("spring"))?;
    }

    let bodies = members::add(world, entry, &template, &layout, streams, &mut context.warnings)?;
    let mut joints = Vec::new();
    for &(joint, _) in kind.joints {
        if let Some(table) = entry.get(joint.key()) {
            let ids = joint.add(world, table, &layout, bodies.clone(), streams);
            joints.push((joint, ids.map_err(|error| error.at(joint.key()))?));
        }
    }
    Ok(Spawned { joints, weights: layout.weights, apart: layout.apart, ..Spawned::of(bodies) })
}
