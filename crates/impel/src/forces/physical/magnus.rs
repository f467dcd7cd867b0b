//! `force = strength * spin * perpendicular(velocity)`: at right angles to the motion, so it bends
//! a path and does no work. A body that is still, or does not spin, feels none.

use super::require_2d;
use crate::{Batch, Force, Params, Result};

/// 2D only: the lift that makes a spinning ball swerve.
///
/// ```
/// use impel::forces::Magnus;
/// use impel::{Body, World2};
///
/// let mut world = World2::new();
/// let ball = world.add_body(Body::new().radius(1.0).velocity([4.0, 0.0]).spin(2.0))?;
/// world.add_force(Magnus::new(0.5))?;
/// assert_eq!(world.explain()?.total(ball), Some([0.0, 4.0].into()));
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Params)]
pub struct Magnus {
    /// Force for each unit of spin and of speed. If positive, a path turns the way its body spins.
    #[param(unit = "mass")]
    strength: f32,
}

impl<const D: usize> Force<D> for Magnus {
    fn apply(&self, batch: &mut Batch<'_, D>) {
        batch.push(|body| body.velocity().perpendicular() * (self.strength * body.spin()));
    }

    fn accepts(&self, _: &Batch<'_, D>) -> Result<()> {
        require_2d::<D>()
    }
}
