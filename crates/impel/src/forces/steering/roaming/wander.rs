//! `desired = direction * cruise`. The direction takes a random walk, whose steps scale with
//! `sqrt(dt)` so that it drifts by `turn * sqrt(t)` r.m.s. at any step rate.

use crate::math::{max, min};
use crate::math::{sin_cos, turn_heading};
use crate::{Batch, BodyView, Context, Force, Random, Result, Role, Vector, Wish};

behaviour! {
    /// Roams at full speed, in a direction that starts along its velocity and drifts at random.
    ///
    /// ```
    /// use impel::forces::Wander;
    /// use impel::{Body, World2};
    ///
    /// let mut world = World2::new();
    /// let agent = world.add_body(Body::new().max_speed(5.0).max_force(20.0))?;
    /// world.add_force(Wander::new().turn(0.5))?;
    /// (0..60).try_for_each(|_| world.step())?;
    /// assert!(world.body(agent).unwrap().velocity().length() > 4.9);
    /// # Ok::<(), impel::Error>(())
    /// ```
    Wander {
        /// How fast its direction drifts: by `turn * √t`, r.m.s., in `t` seconds.
        #[param(default = 1.0, unit = "rad/√s", range = between(0.0, 1e6))]
        turn: f32,
        /// Whether it takes up the new direction when a wall or another force turns it, in place of
        /// pressing on.
        #[param(default = true)]
        give_way: bool,
    }
}

/// Radians that it gives way by, for each `cruise` of progress that it was denied.
const YIELDING: f32 = 2.0;

impl<const D: usize> Force<D> for Wander {
    fn apply(&self, batch: &mut Batch<'_, D>) {
        let context = batch.context();
        // It remembers its direction, and last of all the speed that it expects to have that way.
        batch.steer_with_memory(self.response, |body, memory| {
            let (velocity, mut random) = (body.velocity(), context.random(body));
            let remembered = Vector::<D>::from_fn(|axis| memory[axis]);
            let direction = match (remembered == Vector::ZERO, velocity == Vector::ZERO) {
                (true, true) => random.direction(),
                (true, false) => velocity.direction(),
                (false, false) if self.give_way && body.cruise() > 0.0 => {
                    let denied = max(memory[3] - velocity.dot(remembered), 0.0);
                    turn_heading(remembered, velocity, YIELDING / body.cruise() * denied)
                }
                _ => remembered,
            };
            let next = drift(direction, self.turn * context.dt().sqrt(), &mut random);
            let desired = direction * body.cruise();
            memory[..D].copy_from_slice(&next.to_array());
            memory[3] = self.unhindered(context, body, desired).dot(next);
            Some(Wish::new(desired))
        });
    }

    fn role(&self) -> Role {
        Role::Steering
    }

    fn accepts(&self, batch: &Batch<'_, D>) -> Result<()> {
        batch.require_max_speed(None)
    }
}

impl Wander {
    /// The body's next velocity, if nothing else acts on it.
    #[inline]
    fn unhindered<const D: usize>(
        &self,
        context: Context<'_, D>,
        body: BodyView<'_, D>,
        desired: Vector<D>,
    ) -> Vector<D> {
        let dt = context.dt();
        let gain = min(context.weight * dt / max(self.response, dt), 1.0);
        let change =
            ((desired - body.velocity()) * gain).limit(body.max_force() / body.mass() * dt);
        // It lies between two velocities that are within `cruise`, so it needs no limit.
        body.velocity() + change
    }
}

/// Turns a unit vector by a random angle whose r.m.s. is `spread`.
#[inline]
fn drift<const D: usize>(direction: Vector<D>, spread: f32, random: &mut Random) -> Vector<D> {
    if spread == 0.0 {
        return direction;
    }
    let (side, size) = if D == 2 {
        (direction.perpendicular(), bell(random))
    } else {
        let any = Vector::<D>::from_fn(|_| bell(random));
        ((any - direction * any.dot(direction)) * std::f32::consts::FRAC_1_SQRT_2)
            .direction_and_length()
    };
    let (sin, cos) = sin_cos(size * spread);
    let turned = direction * cos + side * sin;
    // It is off a unit vector only by rounding, which one step of Newton's method mends.
    turned * (1.5 - 0.5 * turned.length_squared())
}

/// The sum of four even draws, scaled to a mean of 0 and a variance of 1. A walk of such steps is soon
/// as good as a normal one, at a fifth of the cost.
#[inline]
fn bell(random: &mut Random) -> f32 {
    /// The variance of one draw is 65,536² / 12.
    const SCALE: f32 = 1.732_050_8 / 65_536.0;
    let bits = random.bits();
    let sum: i32 = (0..4).map(|draw| i32::from((bits >> (16 * draw)) as u16)).sum();
    (sum - 2 * i32::from(u16::MAX)) as f32 * SCALE
}
