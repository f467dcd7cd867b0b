//! Questions about a stage's world, whether it has two dimensions or three.

use impel::{BodyId, Probe, Profile, World};
use impel_scene::in_world;
use impel_stage::Stage;

#[derive(Clone, Copy)]
pub(crate) struct Totals {
    pub kinetic: f64,
    /// That of springs included.
    pub potential: f64,
    pub momentum: [f64; 3],
}

pub(crate) fn dimensions(stage: &Stage) -> usize {
    stage.scene().world().dimensions()
}

pub(crate) fn body_count(stage: &Stage) -> usize {
    stage.scene().world().body_count()
}

/// Whether there is nothing to see, nor anything that would make something.
pub(crate) fn is_empty(stage: &Stage) -> bool {
    let has = |list| stage.scene().get(list).is_some();
    !["body", "spawn", "wall", "emitter", "toy", "saved.snapshot"].into_iter().any(has)
        && stage.scene().get("force[1]").is_none()
}

/// An upper estimate of the memory that a copy of the stage takes.
pub(crate) fn bytes(stage: &Stage) -> usize {
    let world = stage.scene().world();
    (64 << 10) + 256 * world.body_count() + 96 * world.spring_count()
}

pub(crate) fn totals(stage: &Stage) -> Option<Totals> {
    in_world!(stage.scene().world(), world => {
        let totals = world.totals().ok()?;
        let momentum = [0, 1, 2].map(|axis| totals.momentum.get(axis).copied().unwrap_or(0.0));
        Some(Totals {
            kinetic: totals.kinetic,
            potential: totals.potential + totals.elastic,
            momentum,
        })
    })
}

pub(crate) fn position(stage: &Stage, body: BodyId) -> Option<[f32; 3]> {
    in_world!(stage.scene().world(), world => Some(world.body(body)?.position().resize().into()))
}

pub(crate) fn is_shape(stage: &Stage, body: BodyId) -> bool {
    in_world!(stage.scene().world(), world => world.body(body).is_some_and(|body| body.is_shape()))
}

/// What to call a body.
pub(crate) fn label(stage: &Stage, body: BodyId) -> String {
    let name =
        in_world!(stage.scene().world(), world => world.body(body).and_then(|body| body.name()));
    name.map_or_else(|| body.to_string(), String::from)
}

/// The body `by` places on from `from`, round and round.
pub(crate) fn next_body(stage: &Stage, from: Option<BodyId>, by: isize) -> Option<BodyId> {
    in_world!(stage.scene().world(), world => {
        let here = world.bodies().position(|body| Some(body.id()) == from).map(|row| row as isize);
        let next = here
            .map_or(by.min(0), |row| row + by)
            .checked_rem_euclid(world.body_count() as isize)?;
        Some(world.bodies().nth(next as usize)?.id())
    })
}

/// The first few names of bodies, and of groups.
pub(crate) fn names(stage: &Stage) -> (Vec<String>, Vec<String>) {
    const FEW: usize = 8;
    in_world!(stage.scene().world(), world => {
        let bodies = world.bodies().filter_map(|body| body.name()).take(FEW).map(String::from);
        (bodies.collect(), world.groups().take(FEW).map(String::from).collect())
    })
}

/// The mass of the first free body, or 1.
pub(crate) fn usual_mass(stage: &Stage) -> f64 {
    let mass = in_world!(stage.scene().world(), world => {
        world.bodies().find(|body| !body.is_fixed()).map(|body| body.mass())
    });
    mass.and_then(|mass| impel::params::Value::from(mass).as_number()).unwrap_or(1.0)
}

pub(crate) fn force_names(stage: &Stage) -> Vec<String> {
    in_world!(stage.scene().world(), world => world.forces().map(|(_, force)| force.name().to_owned()).collect())
}

/// Where the force called `name` cuts its curve off, whatever the curve's own `cutoff`.
pub(crate) fn curve_limit(stage: &Stage, name: &str) -> Option<f32> {
    let keys =
        in_world!(stage.scene().world(), world => world.force(world.find_force(name)?)?.to_value());
    let limits: &[&str] = match keys.get("kind")?.as_text()? {
        "avoid_walls" | "avoid_bodies" => &["horizon"],
        "contain" => &["margin"],
        _ => &["separation_radius", "radius"],
    };
    limits.iter().find_map(|key| keys.get(key)?.as_number()).map(|limit| limit as f32)
}

/// A test body for the force called `name`: one like `like`, if the force acts on that.
pub(crate) fn probe<'a, const D: usize>(
    world: &'a World<D>,
    name: &str,
    like: Option<BodyId>,
) -> impel::Result<Probe<'a, D>> {
    let id = world
        .find_force(name)
        .ok_or_else(|| impel::Error::invalid(format!("no force `{name}` is running")))?;
    let own = like.and_then(|body| world.probe(id).ok()?.like(body).ok());
    own.map_or_else(|| world.probe(id), Ok)
}

/// The force called `name` against distance, out to `reach` or to where it stops changing.
pub(crate) fn profile(
    stage: &Stage,
    name: &str,
    like: Option<BodyId>,
    reach: Option<f32>,
    samples: usize,
) -> impel::Result<Profile> {
    in_world!(stage.scene().world(), world => probe(world, name, like)?.profile(reach, samples))
}

/// Whether the scene's rules take the pointer, in place of the hand. In 3D it has no place in the world.
pub(crate) fn takes_pointer(stage: &Stage) -> bool {
    stage.scene().takes_pointer() && dimensions(stage) == 2
}

pub(crate) fn largest_radius(stage: &Stage) -> f32 {
    in_world!(stage.scene().world(), world => world.bodies().map(|body| body.radius()).fold(0.0, f32::max))
}
