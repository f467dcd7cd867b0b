//! Keeps clear of other bodies. `step/limiting/passing.rs` has the method.
//!
//! Exactly head-on, both keep right. Bodies on one spot part along x, in order of id.

use super::{HORIZON, sizeless, sluggish};
use crate::forces::{Caution, Manner};
use crate::{Batch, Curve, Force, Params, Result, Role, Selection, Warning};

/// Turns aside from a collision with another body, and gives no force when it foresees none.
///
/// ```
/// use impel::forces::{Arrive, AvoidBodies};
/// use impel::{Body, Force, World2};
///
/// let mut world = World2::new();
/// for x in [-10.0, 10.0] {
///     let walker = Body::at([x, 0.0]).radius(0.5).collide(true).max_speed(5.0).max_force(20.0);
///     let walker = world.add_body(walker)?;
///     world.add_force(Arrive::new([-x, 0.0]).on(walker))?;
/// }
/// world.add_force(AvoidBodies::new())?;
/// for _ in 0..600 {
///     world.step()?;
///     assert!(world.events().is_empty());
/// }
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Params)]
pub struct AvoidBodies {
    /// The group, body or list of them to avoid; by default, all but sensors.
    of: Option<Selection>,
    /// How far ahead it foresees a collision.
    ///
    /// Default: `2.0`.
    #[param(default = HORIZON, unit = "s", range = between(1e-6, 1e6))]
    horizon: f32,
    /// The room that it leaves; by default, a quarter of the two radii.
    #[param(unit = "length", range = LENGTH)]
    margin: Option<f32>,
    /// Its urgency, from 0 to 1, against the seconds left before the collision. By default that rises
    /// smoothly over the first 30% of the horizon.
    curve: Option<Curve>,
    /// How far it looks: by default, as far as anything could come from within the horizon, or among
    /// over 256 bodies, far enough to stop, and for about 12 neighbours (18 in 3D).
    #[param(unit = "length", range = POSITIVE_LENGTH)]
    radius: Option<f32>,
}

impl AvoidBodies {
    fn care(&self) -> Caution<'_> {
        Caution {
            crowd: Some(Manner::Avoid),
            of: self.of.as_ref(),
            horizon: self.horizon,
            margin: self.margin,
            radius: self.radius,
            curve: &self.curve,
            ..Caution::NONE
        }
    }
}

impl<const D: usize> Force<D> for AvoidBodies {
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
        sluggish(batch, &self.care()).chain(sizeless(batch, &self.care())).collect()
    }
}
