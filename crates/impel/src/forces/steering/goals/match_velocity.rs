//! `desired = target velocity`, within `cruise`, at any distance including zero.

use super::{motionless, steer_by};
use crate::{Batch, Force, Result, Role, Target, Warning, Wish};

fading_behaviour! {
    /// Moves as a target does, without closing on it.
    ///
    /// ```
    /// use impel::forces::MatchVelocity;
    /// use impel::{Body, World2};
    ///
    /// let mut world = World2::new();
    /// let leader = world.add_body(Body::at([0.0, 9.0]).fixed().velocity([3.0, 0.0]))?;
    /// let agent = world.add_body(Body::new().max_speed(5.0))?;
    /// world.add_force(MatchVelocity::new(leader).response(0.5))?;
    /// assert_eq!(world.explain()?.total(agent), Some([3.0 / 0.5, 0.0].into()));
    /// # Ok::<(), impel::Error>(())
    /// ```
    MatchVelocity<const D: usize> {
        /// Whose velocity it takes.
        target: Target<D>,
    }
}

impl<const D: usize> Force<D> for MatchVelocity<D> {
    fn apply(&self, batch: &mut Batch<'_, D>) {
        steer_by(batch, &self.target, self.falloff(), self.response, |body, seen| {
            Wish::new(seen.velocity().limit(body.cruise()))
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
        jump.into_iter().chain(motionless(&self.target, "drag")).collect()
    }
}
