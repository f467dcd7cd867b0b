//! Behind a body that is going its way, it keeps its speed to `that body's speed + gap / headway`,
//! and to one that it can brake from. Of two that are closing on one gap, only the one behind waits,
//! so they cannot both wait for ever. At zero distance neither is behind.

use super::sizeless;
use crate::forces::steering::falloff::Falloff;
use crate::forces::{Caution, Manner};
use crate::{Batch, Curve, Force, Params, Result, Role, Selection, Warning};

/// Waits its turn behind whoever is ahead, in place of shoving, so that a crowd files through a gap.
///
/// ```
/// use impel::forces::{Queue, Seek};
/// use impel::{Body, World2};
///
/// let mut world = World2::new();
/// world.add_body(Body::at([10.0, 0.0]).radius(0.5).fixed())?;
/// let last = world.add_body(Body::new().radius(0.5).max_speed(5.0).max_force(20.0))?;
/// world.add_force(Seek::new([20.0, 0.0]))?;
/// world.add_force(Queue::new())?;
/// (0..180).try_for_each(|_| world.step())?;
/// assert!(world.body(last).unwrap().position().x() < 9.0);
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Params)]
pub struct Queue {
    /// The group, body or list of them to wait behind; by default, all but sensors.
    of: Option<Selection>,
    /// The room that it leaves when standing; by default, a quarter of the two radii.
    #[param(unit = "length", range = LENGTH)]
    margin: Option<f32>,
    /// The time that it takes to close up a gap.
    #[param(default = 0.5, unit = "s", range = between(1e-6, 1e6))]
    headway: f32,
    /// How far it looks; by default, as far as it would travel in two headways, or less in a
    /// large, dense crowd.
    #[param(unit = "length", range = POSITIVE_LENGTH)]
    radius: Option<f32>,
    /// How much it heeds a body, from 0 to 1, against distance. By default that falls over the last
    /// fifth of the radius.
    curve: Option<Curve>,
}

impl Queue {
    fn care(&self) -> Caution<'_> {
        Caution {
            crowd: Some(Manner::Queue { headway: self.headway }),
            of: self.of.as_ref(),
            margin: self.margin,
            radius: self.radius,
            curve: &self.curve,
            ..Caution::NONE
        }
    }
}

impl<const D: usize> Force<D> for Queue {
    fn apply(&self, _: &mut Batch<'_, D>) {}

    fn caution(&self) -> Option<Caution<'_>> {
        Some(self.care())
    }

    fn role(&self) -> Role {
        Role::Steering
    }

    fn accepts(&self, batch: &Batch<'_, D>) -> Result<()> {
        batch.require_max_speed(None)
    }

    fn warnings(&self, batch: &Batch<'_, D>) -> Vec<Warning> {
        let jump = Falloff::new(self.radius, &self.curve).warning();
        jump.into_iter().chain(sizeless(batch, &self.care())).collect()
    }
}
