//! Behaviours that correct what the others ask for, and give no force while that is safe.

mod avoid_bodies;
mod avoid_walls;
mod brakes;
mod contain;
mod crowd;
mod dodge;
mod feelers;
mod foresight;
mod limit;
mod meetings;
mod open_ground;
mod queue;
mod swerve;

pub use avoid_bodies::AvoidBodies;
pub use avoid_walls::AvoidWalls;
pub use contain::Contain;
pub(super) use feelers::Terrain;
pub(super) use foresight::Foresight;
pub use queue::Queue;

use super::limits::agents;
use crate::bodies::Members;
use crate::forces::rank;

use crate::{Batch, Combine, Force, Role, Vector, Warning};
use brakes::Brakes;
use foresight::HORIZON;

/// A unit vector to the right of a unit vector. Opposite vectors get opposite answers.
#[inline]
fn across<const D: usize>(way: Vector<D>) -> Vector<D> {
    let level = -way.perpendicular();
    if D == 2 {
        level
    } else if level.length_squared() > 1e-6 {
        level.direction()
    } else {
        Vector::new([0.0, way.z(), -way.y()]).resize().direction()
    }
}

/// Warns if, under priority, a wish comes before `force` and so may leave it nothing.
fn starved<F: Force<D>, const D: usize>(batch: &Batch<'_, D>, force: &F) -> Option<Warning> {
    let context = Some(batch.context()).filter(|it| it.settings.combine == Combine::Priority)?;
    let is_this = |other: Option<&F>| other.is_some_and(|other| std::ptr::eq(other, force));
    let earlier =
        context.forces.iter().map(|slot| &slot.applied).take_while(|a| !is_this(a.downcast_ref()));
    let mut wishes = earlier.filter(|other| {
        other.is_enabled()
            && other.role() == Role::Steering
            && other.to_value().get("response").is_some()
    });
    let greedy = wishes.find(|other| {
        let mut members = Members::default();
        let rows = members.refresh(context.bodies, other.options.on.as_ref());
        agents(batch).any(|body| body.max_force().is_finite() && rows.position(body.row).is_some())
    })?;
    let message = format!(
        "with `combine = \"priority\"`, `{}` comes first and can spend the whole of `max_force`",
        greedy.name()
    );
    Some(Warning::new("", message, "move this force above it"))
}
