//! `torque = -stiffness * (angle - rest) - damping * spin`. The angle does not wrap, so it winds up.
//!
//! A force is found once a step, so a stiff one would be unstable. Under `auto` and `stiff`, one past
//! `(ω dt)² + 2 (c / I) dt = 2` gives instead the torque of a backward Euler step, which is stable.

use super::require_2d;
use crate::{Batch, BodyView, Force, Integrator, Params, Result, Warning};

/// 2D only: a torsion spring that turns a body back to an angle.
///
/// ```
/// use impel::forces::AngularSpring;
/// use impel::{Body, World2};
///
/// let mut world = World2::new();
/// let needle = world.add_body(Body::new().radius(1.0).angle(0.5))?;
/// world.add_force(AngularSpring::new(4.0))?;
/// assert_eq!(world.explain()?.torque(needle), Some(-2.0));
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Params)]
pub struct AngularSpring {
    /// Torque for each radian from rest.
    #[param(unit = "force·length/rad", range = NON_NEGATIVE)]
    stiffness: f32,
    /// The angle at which it gives no torque.
    #[param(default = 0.0, unit = "rad")]
    rest: f32,
    /// Torque for each unit of spin.
    #[param(default = 0.0, unit = "force·length·s", range = NON_NEGATIVE)]
    damping: f32,
}

impl AngularSpring {
    /// `(ω dt)² + 2 (c / I) dt`, which explicit steps need below 4.
    fn strain_on_step<const D: usize>(&self, body: BodyView<'_, D>, dt: f32) -> f32 {
        (self.stiffness * dt + 2.0 * self.damping) * dt * body.bodies.inverse_inertia[body.row]
    }
}

fn as_told<const D: usize>(batch: &Batch<'_, D>) -> bool {
    matches!(batch.context.settings.integrator, Integrator::Euler | Integrator::Rk4)
}

impl<const D: usize> Force<D> for AngularSpring {
    fn apply(&self, batch: &mut Batch<'_, D>) {
        let (dt, as_told) = (batch.context().dt(), as_told(batch));
        batch.twist(|body| {
            let torque = -self.stiffness * (body.angle() - self.rest) - self.damping * body.spin();
            if as_told || self.strain_on_step(body, dt) <= 2.0 {
                return torque;
            }
            let yielding = 1.0 + (self.stiffness * dt + self.damping) * dt / body.inertia();
            // A body in an island is also kicked by the change in its torque, so it bears only half.
            let is_in_island = body.bodies.prepaid.get(body.row).is_some_and(Option::is_some);
            let share = if is_in_island { 0.5 } else { 1.0 };
            share * (torque - self.stiffness * dt * body.spin()) / yielding
        });
    }

    fn accepts(&self, _: &Batch<'_, D>) -> Result<()> {
        require_2d::<D>()
    }

    fn warnings(&self, batch: &Batch<'_, D>) -> Vec<Warning> {
        let dt = batch.context().dt();
        let unstable =
            batch.bodies().find(|&body| as_told(batch) && self.strain_on_step(body, dt) >= 4.0);
        Vec::from_iter(unstable.map(|body| {
            let message = format!(
                "this stiffness and damping will make the spin of {} blow up",
                body.label()
            );
            Warning::new(
                "stiffness",
                message,
                "lower them, raise `rate`, or use `integrator = \"auto\"`",
            )
        }))
    }

    fn potential_energy(&self, batch: &Batch<'_, D>) -> Option<f64> {
        let windings = batch.bodies().map(|body| f64::from(body.angle() - self.rest));
        Some(0.5 * f64::from(self.stiffness) * windings.map(|angle| angle * angle).sum::<f64>())
    }
}
