//! `desired = u * min(cruise, braking_speed(d))`: the speed from which the body's own `max_force`
//! can still stop it. At zero distance it wants to stand still.

use super::basket::{Basket, landing};
use super::own_goal::{aimless, goal_constructors, require_speed, steer_to};
use crate::forces::steering::abilities::Abilities;
use crate::{Batch, Force, Result, Role, Target, Warning, Wish};

fading_behaviour! {
    /// Goes to a target as fast as it can, and stops on it with no overshoot.
    ///
    /// ```
    /// use impel::forces::Arrive;
    /// use impel::{Body, World2};
    ///
    /// let mut world = World2::new();
    /// let agent = world.add_body(Body::new().max_speed(5.0).max_force(20.0))?;
    /// world.add_force(Arrive::new([12.0, 5.0]))?;
    /// (0..600).try_for_each(|_| world.step())?;
    /// assert!((world.body(agent).unwrap().position() - [12.0, 5.0].into()).length() < 0.1);
    /// # Ok::<(), impel::Error>(())
    /// ```
    #[param(constructor = untargeted)]
    Arrive<const D: usize> {
        /// Where it stops; by default, each body's own `goal`.
        target: Option<Target<D>>,
        /// A soft landing round the target, in which a crowd can park.
        basket: Option<Basket>,
    }
}

goal_constructors!(Arrive);

impl<const D: usize> Force<D> for Arrive<D> {
    fn apply(&self, batch: &mut Batch<'_, D>) {
        let limits = Abilities::under(batch.context(), self.response);
        steer_to(batch, self.target.as_ref(), self.falloff(), self.response, |body, seen| {
            let ((toward, distance), limits) = (seen.offset.direction_and_length(), limits(body));
            let speed = landing(self.basket, distance, |d| limits.stopping_speed(d));
            Wish::new(toward * speed).range(distance)
        });
    }

    fn role(&self) -> Role {
        Role::Steering
    }

    fn accepts(&self, batch: &Batch<'_, D>) -> Result<()> {
        require_speed(batch, self.target.as_ref())
    }

    fn warnings(&self, batch: &Batch<'_, D>) -> Vec<Warning> {
        let jump = self.falloff().warning();
        jump.into_iter().chain(aimless(batch, self.target.as_ref())).collect()
    }
}
