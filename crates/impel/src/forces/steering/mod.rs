//! Steering: forces by which an agent gets what it wants.
//!
//! Goals and roaming wish for a velocity (see [`Batch::steer`](super::Batch::steer)). Avoidance
//! limits what those wishes add up to.

#[macro_use]
mod declaration;

mod abilities;
pub(super) mod avoidance;
mod falloff;
pub(super) mod form;
pub mod formulas;
pub(super) mod goals;
pub(super) mod navigation;
pub(super) mod roaming;

use super::{
    Arrive, AvoidBodies, AvoidWalls, Climb, Contain, Evade, Flee, FollowFlow, FollowPath, Form,
    Hide, Interpose, MatchVelocity, Navigate, OffsetPursuit, Pedestrian, Pursue, Queue, Registry,
    Seek, Wander,
};

/// The default `response`, in seconds.
const RESPONSE: f32 = 1.0 / 60.0;

pub(super) fn register<const D: usize>(registry: &mut Registry<D>) {
    registry.register::<Seek<D>>();
    registry.register::<Arrive<D>>();
    registry.register::<Flee<D>>();
    registry.register::<Pursue<D>>();
    registry.register::<Evade<D>>();
    registry.register::<OffsetPursuit<D>>();
    registry.register::<Interpose<D>>();
    registry.register::<Hide<D>>();
    registry.register::<MatchVelocity<D>>();
    registry.register::<Wander>();
    registry.register::<FollowPath<D>>();
    registry.register::<FollowFlow>();
    registry.register::<Climb>();
    registry.register::<Contain<D>>();
    registry.register::<AvoidWalls>();
    registry.register::<AvoidBodies>();
    registry.register::<Queue>();
    registry.register::<Navigate<D>>();
    registry.register::<Pedestrian>();
    registry.register::<Form<D>>();
}
