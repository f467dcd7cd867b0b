//! The same force on every body. Applied at an arm `r` from the centre, it adds the torque `r × force`.

use super::require_2d;
use crate::{Batch, Force, Params, Result, Vector};

/// The same force on every body, whatever its mass.
///
/// ```
/// use impel::forces::Constant;
/// use impel::{Body, World2};
///
/// let mut world = World2::new();
/// let ball = world.add_body(Body::new().mass(2.0))?;
/// world.add_force(Constant::new([3.0, 0.0]))?;
/// assert_eq!(world.explain()?.total(ball), Some([3.0, 0.0].into()));
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Params)]
pub struct Constant<const D: usize> {
    /// The force.
    #[param(unit = "force")]
    force: Vector<D>,
    /// 2D only: where it is applied, in the body's own frame. Off centre, it also turns the body.
    #[param(unit = "length", range = COORDINATE)]
    at: Option<Vector<D>>,
}

impl<const D: usize> Force<D> for Constant<D> {
    fn apply(&self, batch: &mut Batch<'_, D>) {
        batch.push(|_| self.force);
        if let Some(at) = self.at {
            batch.twist(|body| at.rotate(body.angle()).cross(self.force).z());
        }
    }

    fn accepts(&self, _: &Batch<'_, D>) -> Result<()> {
        self.at.map_or(Ok(()), |_| require_2d::<D>().map_err(|error| error.at("at")))
    }

    fn potential_energy(&self, batch: &Batch<'_, D>) -> Option<f64> {
        let at = self.at.unwrap_or_default();
        let points = batch.bodies().map(|body| body.position() + at.rotate(body.angle()));
        Some(-points.map(|point| f64::from(self.force.dot(point))).sum::<f64>())
    }
}
