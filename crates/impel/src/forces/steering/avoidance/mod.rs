//! Behaviours that limit what the others ask for, and give no force while that is safe.
//!
//! Each only says what to mind, and `step/limiting` does the work for all of them together.

mod avoid_bodies;
mod avoid_walls;
mod bystanders;
mod contain;
mod feelers;
mod foresight;
mod open_ground;
mod pedestrian;
mod queue;
mod swerve;

pub use avoid_bodies::AvoidBodies;
pub use avoid_walls::AvoidWalls;
pub(crate) use bystanders::Bystanders;
pub use contain::Contain;
pub(crate) use feelers::{Course, Terrain};
pub(crate) use foresight::{Foresight, HORIZON, room_between};
pub(crate) use open_ground::OpenGround;
pub use pedestrian::Pedestrian;
pub use queue::Queue;

use super::abilities::agents;
use super::falloff::Falloff;
use crate::bodies::Members;
use crate::forces::Caution;
use crate::{Batch, BodyView, Vector, Warning};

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

/// Warns if a body cannot stop within the horizon, or if the curve jumps.
fn sluggish<const D: usize>(
    batch: &Batch<'_, D>,
    caution: &Caution<'_>,
) -> impl Iterator<Item = Warning> + use<D> {
    let stopping = |body: BodyView<'_, D>| body.cruise() * body.mass() / body.max_force();
    let sluggish = agents(batch).find(|&body| stopping(body) > 1.5 * caution.horizon).map(|body| {
        let message = format!(
            "{} takes {} s to stop from full speed, so it may see a collision too late",
            body.label(),
            stopping(body)
        );
        Warning::new("horizon", message, "use a longer `horizon`, or a higher `max_force`")
    });
    sluggish.into_iter().chain(Falloff::new(Some(caution.horizon), caution.curve).warning())
}

/// Warns if the bodies are all points, which never collide, and there is no margin either.
fn sizeless<const D: usize>(batch: &Batch<'_, D>, caution: &Caution<'_>) -> Option<Warning> {
    let bodies = batch.context.bodies;
    let mut members = Members::default();
    let crowd = members.refresh_obstacles(bodies, caution.of);
    let has_size = batch.rows.iter().chain(crowd.iter()).any(|row| bodies.radius[row] > 0.0);
    let is_idle = !has_size && caution.margin.unwrap_or(0.0) == 0.0;
    (is_idle && !batch.rows.is_empty() && !crowd.is_empty()).then(|| {
        let message = "the bodies are points, which never collide, so this force will do nothing";
        Warning::new("margin", message, "give the bodies a `radius`, or the force a `margin`")
    })
}
