//! What the goal forces share. With no `target`, each takes every body to that body's own `goal`.

use super::{Falloff, steer_with};
use crate::forces::End;
use crate::forces::target::{Locator, Sighting};
use crate::math::max;
use crate::{Batch, BodyView, Result, Target, Warning, Wish};

/// Gives a goal force its two constructors. Its derived one must be called `untargeted`.
macro_rules! goal_constructors {
    ($Name:ident) => {
        impl<const D: usize> $Name<D> {
            /// Makes one that takes every body to `target`.
            #[must_use]
            pub fn new(target: impl Into<Target<D>>) -> Self {
                Self::untargeted().target(target)
            }

            /// Makes one that takes each body to its own [`Goal`](crate::Goal), and leaves alone a body
            /// that has none.
            #[must_use]
            pub fn own_goal() -> Self {
                Self::untargeted()
            }
        }
    };
}
pub(in crate::forces::steering) use goal_constructors;

/// Steers each body by `wish`, faded, toward the target or else its own goal.
pub(super) fn steer_to<const D: usize>(
    batch: &mut Batch<'_, D>,
    target: Option<&Target<D>>,
    falloff: Falloff<'_>,
    response: f32,
    wish: impl Fn(BodyView<'_, D>, Sighting<'_, D>) -> Wish<D> + Sync,
) {
    let steer = |batch: &mut Batch<'_, D>, locator: &Locator<'_, D>| {
        let is_in_crowd = batch.context.settled.is_some();
        if is_in_crowd {
            batch.expect_ends();
        }
        steer_with(batch, locator, falloff, response, |body, seen| match is_in_crowd {
            true => wish(body, seen).ending(end_of(body, &seen)),
            false => wish(body, seen),
        });
    };
    match target {
        Some(target) => target.locate(batch, steer),
        None => steer(batch, &Locator::own_goal(batch.context())),
    }
}

/// A body that makes for another is there when the two touch.
#[inline]
fn end_of<const D: usize>(body: BodyView<'_, D>, seen: &Sighting<'_, D>) -> End<D> {
    let point = seen.body.map_or(body.position() + seen.offset, BodyView::position);
    let distance = max(seen.offset.length() - seen.body.map_or(0.0, BodyView::radius), 0.0);
    End { point, distance, is_routed: false }
}

/// Refuses a body that has somewhere to go, and no speed to go at.
pub(in crate::forces::steering) fn require_speed<const D: usize>(
    batch: &Batch<'_, D>,
    target: Option<&Target<D>>,
) -> Result<()> {
    match target {
        Some(_) => batch.require_max_speed(target),
        None => batch.require_speed_of(|row| batch.context.bodies.has_goal(row)),
    }
}

/// Warns if there are bodies, and none has anywhere to go.
pub(in crate::forces::steering) fn aimless<const D: usize>(
    batch: &Batch<'_, D>,
    target: Option<&Target<D>>,
) -> Option<Warning> {
    let has_goal = |row| batch.context.bodies.has_goal(row);
    (target.is_none() && !batch.members.is_empty() && !batch.members.iter().any(has_goal)).then(
        || {
            let message =
                "it has no `target` and none of its bodies has a `goal`, so it does nothing yet";
            Warning::new("", message, "give the force a `target`, or the bodies a `goal`")
        },
    )
}
