//! The trait that every force implements.

use super::{Batch, Caution, ForceBuilder};
use crate::params::{Choice, Params};
use crate::{Region, Result, Selection, Warning};

/// How a force enters a step.
///
/// [`Wish`](crate::Wish) has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Choice)]
#[non_exhaustive]
pub enum Role {
    /// The world pushing on a body. `max_force` does not limit it, unless `cap = "all"`.
    Physical,
    /// A body's own effort, which shares its `max_force`.
    Steering,
    /// It acts on the new velocity, and so can stop a body but never reverse it.
    Resistive,
}

/// A force. Yours is added, saved, explained and tuned just as a built-in one is.
///
/// Only built-in forces can get substeps for a close pass, ask for routes, or raise events.
///
/// It must be a pure function of its parameters and the [`Batch`]: a step may call it several
/// times, and [`World::explain`](crate::World::explain) calls it again.
///
/// ```
/// use impel::{Batch, Body, Force, Params, World2};
///
/// /// Pulls toward the origin, harder with distance.
/// #[derive(Clone, Params)]
/// struct Tether {
///     /// Force for each unit of distance.
///     #[param(default = 1.0, range = NON_NEGATIVE)]
///     strength: f32,
/// }
///
/// impl<const D: usize> Force<D> for Tether {
///     fn apply(&self, batch: &mut Batch<'_, D>) {
///         batch.push(|body| body.position() * -self.strength);
///     }
/// }
///
/// let mut world = World2::new();
/// let ball = world.add_body(Body::at([3.0, 0.0]))?;
/// world.add_force(Tether::new().strength(2.0).named("tether"))?;
/// assert_eq!(world.explain()?.total(ball), Some([-6.0, 0.0].into()));
/// # Ok::<(), impel::Error>(())
/// ```
pub trait Force<const D: usize>: Params + Clone + Send + Sync + 'static {
    /// Finds the force on each body of the batch.
    fn apply(&self, batch: &mut Batch<'_, D>);

    /// How it enters a step.
    fn role(&self) -> Role {
        Role::Physical
    }

    /// Refuses bodies or a world that it cannot work with. It is called when the force is added
    /// or changed, and before the next step whenever bodies have been.
    fn accepts(&self, batch: &Batch<'_, D>) -> Result<()> {
        let _ = batch;
        Ok(())
    }

    /// Warns of values that are legal but will misbehave.
    fn warnings(&self, batch: &Batch<'_, D>) -> Vec<Warning> {
        let _ = batch;
        Vec::new()
    }

    /// The potential energy of the batch's bodies, if the force has one.
    fn potential_energy(&self, batch: &Batch<'_, D>) -> Option<f64> {
        let _ = batch;
        None
    }

    /// Named forces that add up to this one, which `explain` shows in its place.
    fn parts(&self) -> Vec<(&'static str, Self)> {
        Vec::new()
    }

    /// For a force that reports close passes: its pull at a distance, for each unit of its strength.
    /// Not part of the stable API.
    #[doc(hidden)]
    fn pull_at(&self, distance: f64) -> f64 {
        let _ = distance;
        0.0
    }

    /// For built-in avoidance: the limits that the step is to find for it. Not part of the stable API.
    #[doc(hidden)]
    fn caution(&self) -> Option<Caution<'_>> {
        None
    }

    /// Gives it a name, in place of its kind.
    fn named(self, name: impl Into<String>) -> ForceBuilder<Self, D> {
        ForceBuilder::new(self).named(name)
    }

    /// Confines it to a group, a body, or a list of them.
    fn on(self, bodies: impl Into<Selection>) -> ForceBuilder<Self, D> {
        ForceBuilder::new(self).on(bodies)
    }

    /// Multiplies it.
    fn weight(self, weight: f32) -> ForceBuilder<Self, D> {
        ForceBuilder::new(self).weight(weight)
    }

    /// Confines it to a region.
    fn region(self, region: Region<D>) -> ForceBuilder<Self, D> {
        ForceBuilder::new(self).region(region)
    }

    /// Switches it on or off.
    fn enabled(self, enabled: bool) -> ForceBuilder<Self, D> {
        ForceBuilder::new(self).enabled(enabled)
    }
}
