//! Turns the intended velocity to the nearest direction that is clear of walls, keeping its speed,
//! and brakes where turning is not enough. Dead ahead of an obstacle, it keeps right.

use super::{HORIZON, sluggish};
use crate::forces::{Caution, WallCare};
use crate::{Batch, Curve, Force, Params, Result, Role, Warning};

/// Turns aside from a collision with a wall, or with solid bounds, and gives no force when it
/// foresees none.
///
/// ```
/// use impel::forces::{Arrive, AvoidWalls};
/// use impel::{Body, Wall, World2};
///
/// let mut world = World2::new();
/// world.add_wall(Wall::round([10.0, 0.0], 3.0))?;
/// let agent = world.add_body(Body::new().max_speed(5.0).max_force(20.0))?;
/// world.add_force(Arrive::new([20.0, 0.0]))?;
/// world.add_force(AvoidWalls::new())?;
/// for _ in 0..600 {
///     world.step()?;
///     assert!(world.events().is_empty());
/// }
/// assert!(world.body(agent).unwrap().position().x() > 19.9);
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Params)]
pub struct AvoidWalls {
    /// How far ahead it foresees a collision.
    ///
    /// Default: `2.0`.
    #[param(default = HORIZON, unit = "s", range = between(1e-6, 1e6))]
    horizon: f32,
    /// The room that it leaves: by default a quarter of its radius, or what it travels in 1% of
    /// the horizon if that is more.
    #[param(unit = "length", range = LENGTH)]
    margin: Option<f32>,
    /// Its urgency, from 0 to 1, against the seconds left before the collision. By default that rises
    /// smoothly over the first 30% of the horizon.
    curve: Option<Curve>,
}

impl AvoidWalls {
    fn care(&self) -> Caution<'_> {
        Caution {
            walls: Some(WallCare::Turn),
            horizon: self.horizon,
            margin: self.margin,
            curve: &self.curve,
            ..Caution::NONE
        }
    }
}

impl<const D: usize> Force<D> for AvoidWalls {
    fn apply(&self, _: &mut Batch<'_, D>) {}

    fn caution(&self) -> Option<Caution<'_>> {
        Some(self.care())
    }

    fn role(&self) -> Role {
        Role::Steering
    }

    fn accepts(&self, batch: &Batch<'_, D>) -> Result<()> {
        batch.require_max_speed(None)
    }

    fn warnings(&self, batch: &Batch<'_, D>) -> Vec<Warning> {
        sluggish(batch, &self.care()).collect()
    }
}
