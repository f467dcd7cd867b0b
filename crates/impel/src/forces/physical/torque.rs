//! The same torque on every body: `spin += torque / inertia * dt`.

use super::require_2d;
use crate::{Batch, Force, Params, Result};

/// 2D only: a constant torque, as from a motor.
///
/// ```
/// use impel::forces::Torque;
/// use impel::{Body, World2};
///
/// let mut world = World2::new();
/// let wheel = world.add_body(Body::new().radius(1.0))?;
/// world.add_force(Torque::new(3.0))?;
/// assert_eq!(world.explain()?.torque(wheel), Some(3.0));
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Params)]
pub struct Torque {
    /// Positive is counter-clockwise.
    #[param(unit = "force·length")]
    torque: f32,
}

impl<const D: usize> Force<D> for Torque {
    fn apply(&self, batch: &mut Batch<'_, D>) {
        batch.twist(|_| self.torque);
    }

    fn accepts(&self, _: &Batch<'_, D>) -> Result<()> {
        require_2d::<D>()
    }

    fn potential_energy(&self, batch: &Batch<'_, D>) -> Option<f64> {
        let turned = batch.bodies().filter(|body| body.bodies.inverse_inertia[body.row] > 0.0);
        Some(-f64::from(self.torque) * turned.map(|body| f64::from(body.angle())).sum::<f64>())
    }
}
