//! Flees `target + target velocity * t`, with `t = d / (cruise + target speed)`.
//!
//! That is the soonest that the two could meet. A longer look ahead can put the threat beyond the
//! body, which then runs into it. At zero distance there is no way to go.

use super::{motionless, steer_by};
use crate::forces::steering::formulas;
use crate::math::{max, min};
use crate::{Batch, Force, Result, Role, Target, Warning, Wish};

fading_behaviour! {
    /// Runs from where a moving target is about to be.
    ///
    /// ```
    /// use impel::forces::Evade;
    /// use impel::{Body, World2};
    ///
    /// let mut world = World2::new();
    /// let hunter = world.add_body(Body::at([8.0, 0.0]).fixed().velocity([0.0, 3.0]))?;
    /// let prey = world.add_body(Body::new().max_speed(5.0))?;
    /// world.add_force(Evade::new(hunter).radius(20.0))?;
    /// let away = world.explain()?.total(prey).unwrap();
    /// assert!(away.x() < 0.0 && away.y() < 0.0);
    /// # Ok::<(), impel::Error>(())
    /// ```
    Evade<const D: usize> {
        /// What it runs from.
        target: Target<D>,
        /// The furthest ahead that it predicts; by default, to the soonest that they could meet.
        #[param(unit = "s", range = NON_NEGATIVE)]
        horizon: Option<f32>,
    }
}

impl<const D: usize> Force<D> for Evade<D> {
    fn apply(&self, batch: &mut Batch<'_, D>) {
        let horizon = self.horizon.unwrap_or(1e15);
        steer_by(batch, &self.target, self.falloff(), self.response, |body, seen| {
            let closing = max(body.cruise() + seen.velocity().length(), f32::MIN_POSITIVE);
            let time = min(seen.offset.length() / closing, horizon);
            Wish::new(formulas::flee(seen.offset + seen.velocity() * time, body.cruise()))
        });
    }

    fn role(&self) -> Role {
        Role::Steering
    }

    fn accepts(&self, batch: &Batch<'_, D>) -> Result<()> {
        batch.require_max_speed(Some(&self.target))
    }

    fn warnings(&self, _: &Batch<'_, D>) -> Vec<Warning> {
        let jump = self.falloff().warning();
        jump.into_iter().chain(motionless(&self.target, "flee")).collect()
    }
}
