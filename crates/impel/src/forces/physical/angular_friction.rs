//! `torque = -drag * spin`, plus one of size `magnitude` against the spin. Like linear friction it
//! acts on the new spin, and so never reverses it.

use super::require_2d;
use crate::{Batch, Force, Params, Resistance, Result, Role};

/// 2D only: friction in a bearing, which slows a spin and never reverses it.
///
/// ```
/// use impel::forces::AngularFriction;
/// use impel::{Body, World2};
///
/// let mut world = World2::new();
/// let wheel = world.add_body(Body::new().inertia(0.5).spin(1.0))?;
/// world.add_force(AngularFriction::new().magnitude(2.0))?;
/// (0..30).try_for_each(|_| world.step())?;
/// assert_eq!(world.body(wheel).unwrap().spin(), 0.0);
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Params)]
pub struct AngularFriction {
    /// A constant torque against the spin, which brings it to a full stop.
    #[param(default = 0.0, unit = "force·length", range = NON_NEGATIVE)]
    magnitude: f32,
    /// Torque for each unit of spin.
    #[param(default = 0.0, unit = "force·length·s", range = NON_NEGATIVE)]
    drag: f32,
}

impl<const D: usize> Force<D> for AngularFriction {
    fn apply(&self, batch: &mut Batch<'_, D>) {
        batch.resist(|_| Resistance::angular(self.drag, self.magnitude));
    }

    fn role(&self) -> Role {
        Role::Resistive
    }

    fn accepts(&self, _: &Batch<'_, D>) -> Result<()> {
        require_2d::<D>()
    }
}
