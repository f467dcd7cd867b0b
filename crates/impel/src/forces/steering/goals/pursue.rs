//! Seeks `target + target velocity * t`, where `t` is the time to the straight interception. At zero
//! distance it wants to stand still.

use super::own_goal::{aimless, goal_constructors, require_speed, steer_to};
use super::seek::head_for;
use super::{Basket, motionless};
use crate::forces::steering::formulas::interception_time;
use crate::math::min;
use crate::{Batch, Force, Result, Role, Target, Warning};

fading_behaviour! {
    /// Heads for where it can meet a moving target.
    ///
    /// ```
    /// use impel::forces::Pursue;
    /// use impel::{Body, World2};
    ///
    /// let mut world = World2::new();
    /// let prey = world.add_body(Body::at([8.0, 0.0]).fixed().velocity([0.0, 3.0]))?;
    /// let hunter = world.add_body(Body::new().max_speed(5.0))?;
    /// world.add_force(Pursue::new(prey))?;
    /// world.step()?;
    /// // They will meet at (8, 6).
    /// assert!((world.body(hunter).unwrap().velocity() - [4.0, 3.0].into()).length() < 1e-3);
    /// # Ok::<(), impel::Error>(())
    /// ```
    #[param(constructor = untargeted)]
    Pursue<const D: usize> {
        /// What it chases; by default, each body's own `goal`.
        target: Option<Target<D>>,
        /// The furthest ahead that it predicts; by default, all the way to the meeting.
        #[param(unit = "s", range = NON_NEGATIVE)]
        horizon: Option<f32>,
        /// Inside this distance it slows in proportion.
        #[param(default = 0.0, unit = "length", range = LENGTH)]
        arrival_radius: f32,
        /// A soft landing round the target.
        basket: Option<Basket>,
    }
}

goal_constructors!(Pursue);

impl<const D: usize> Force<D> for Pursue<D> {
    fn apply(&self, batch: &mut Batch<'_, D>) {
        let horizon = self.horizon.unwrap_or(1e15);
        steer_to(batch, self.target.as_ref(), self.falloff(), self.response, |body, seen| {
            let time = interception_time(seen.offset, seen.velocity(), body.cruise());
            let meeting = seen.offset + seen.velocity() * min(time, horizon);
            head_for(meeting, body.cruise(), self.arrival_radius, self.basket)
        });
    }

    fn role(&self) -> Role {
        Role::Steering
    }

    fn accepts(&self, batch: &Batch<'_, D>) -> Result<()> {
        require_speed(batch, self.target.as_ref())
    }

    fn warnings(&self, batch: &Batch<'_, D>) -> Vec<Warning> {
        let (jump, target) = (self.falloff().warning(), self.target.as_ref());
        let still = target.and_then(|target| motionless(target, "seek"));
        jump.into_iter().chain(still).chain(aimless(batch, target)).collect()
    }
}
