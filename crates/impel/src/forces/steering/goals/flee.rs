//! `desired = -u * cruise`, where `u` points to the target. The force, and not the speed, fades
//! with distance, so a body that is out of range is left alone. At zero distance there is no way to go.

use super::steer_by;
use crate::forces::steering::formulas;
use crate::{Batch, Force, Result, Role, Target, Warning, Wish};

fading_behaviour! {
    /// Runs straight away from a target.
    ///
    /// ```
    /// use impel::forces::Flee;
    /// use impel::{Body, World2};
    ///
    /// let mut world = World2::new();
    /// let agent = world.add_body(Body::new().max_speed(5.0))?;
    /// world.add_force(Flee::new([8.0, 0.0]).response(0.5))?;
    /// assert_eq!(world.explain()?.total(agent), Some([-5.0 / 0.5, 0.0].into()));
    /// # Ok::<(), impel::Error>(())
    /// ```
    Flee<const D: usize> {
        /// What it runs from.
        target: Target<D>,
    }
}

impl<const D: usize> Force<D> for Flee<D> {
    fn apply(&self, batch: &mut Batch<'_, D>) {
        steer_by(batch, &self.target, self.falloff(), self.response, |body, seen| {
            Wish::new(formulas::flee(seen.offset, body.cruise()))
        });
    }

    fn role(&self) -> Role {
        Role::Steering
    }

    fn accepts(&self, batch: &Batch<'_, D>) -> Result<()> {
        batch.require_max_speed(Some(&self.target))
    }

    fn warnings(&self, _: &Batch<'_, D>) -> Vec<Warning> {
        Vec::from_iter(self.falloff().warning())
    }
}
