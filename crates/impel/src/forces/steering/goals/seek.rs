//! `desired = u * cruise * min(1, d / arrival_radius)`, where `u` points to the target and `d`
//! is its distance. At zero distance it wants to stand still.

use super::basket::{Basket, landing};
use super::own_goal::{aimless, goal_constructors, require_speed, steer_to};
use crate::forces::steering::RESPONSE;
use crate::forces::steering::abilities::agents;
use crate::forces::steering::formulas::seek_speed;
use crate::{Batch, Force, Result, Role, Target, Vector, Warning, Wish};

fading_behaviour! {
    /// Heads straight for a target at full speed. It does not plan to brake: to stop there, use `arrive`.
    ///
    /// ```
    /// use impel::forces::Seek;
    /// use impel::{Body, World2};
    ///
    /// let mut world = World2::new();
    /// let agent = world.add_body(Body::new().max_speed(5.0))?;
    /// world.add_force(Seek::new([8.0, 0.0]).response(0.5))?;
    /// assert_eq!(world.explain()?.total(agent), Some([5.0 / 0.5, 0.0].into()));
    /// # Ok::<(), impel::Error>(())
    /// ```
    #[param(constructor = untargeted)]
    Seek<const D: usize> {
        /// What it heads for; by default, each body's own `goal`.
        target: Option<Target<D>>,
        /// Inside this distance it slows in proportion.
        #[param(default = 0.0, unit = "length", range = LENGTH)]
        arrival_radius: f32,
        /// A soft landing round the target.
        basket: Option<Basket>,
    }
}

goal_constructors!(Seek);

impl<const D: usize> Force<D> for Seek<D> {
    fn apply(&self, batch: &mut Batch<'_, D>) {
        steer_to(batch, self.target.as_ref(), self.falloff(), self.response, |body, seen| {
            head_for(seen.offset, body.cruise(), self.arrival_radius, self.basket)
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
        jump.into_iter()
            .chain(self.chatter(batch))
            .chain(aimless(batch, self.target.as_ref()))
            .collect()
    }
}

impl<const D: usize> Seek<D> {
    /// One step carries a body across so small an arrival radius, and the next one back again.
    fn chatter(&self, batch: &Batch<'_, D>) -> Option<Warning> {
        // A chase has no need to stop, and with a slow response it swings past on purpose.
        let dt = batch.context().dt();
        let parks =
            matches!(self.target, Some(Target::Point(_))) && self.response <= dt.max(RESPONSE);
        if self.basket.is_some() || !(parks || self.arrival_radius > 0.0) {
            return None;
        }
        let body = agents(batch).find(|body| self.arrival_radius < 0.5 * body.cruise() * dt)?;
        let stride = body.cruise() * dt;
        let message = format!(
            "{} will chatter at the target: it moves {stride} in a step, over twice `arrival_radius`",
            body.label()
        );
        let help = format!("use `arrive`, or an `arrival_radius` of at least {stride}");
        Some(Warning::new("arrival_radius", message, help))
    }
}

#[inline]
pub(super) fn head_for<const D: usize>(
    offset: Vector<D>,
    cruise: f32,
    arrival_radius: f32,
    basket: Option<Basket>,
) -> Wish<D> {
    let (toward, distance) = offset.direction_and_length();
    let speed = landing(basket, distance, |d| seek_speed(d, cruise, arrival_radius));
    Wish::new(toward * speed).range(distance)
}
