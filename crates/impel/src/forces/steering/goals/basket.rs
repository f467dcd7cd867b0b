//! Inside the basket, `speed = rim speed * (max(0, d - flat) / (radius - flat))³`.
//!
//! It shapes the desired speed. As a bare force it would never settle, and a hard dead zone would
//! reverse at every step under a side force.

use crate::math::max;
use crate::{Error, Params, Result};

/// A soft landing: a ball round the target in which the wish to move dies away as a cube, so that a
/// crowd can park in it and keep still.
///
/// ```
/// use impel::forces::{Arrive, Basket};
/// use impel::{Body, World2};
///
/// let mut world = World2::new();
/// let parked = world.add_body(Body::at([0.5, 0.0]).max_speed(5.0))?;
/// world.add_force(Arrive::new([0.0, 0.0]).basket(Basket::new(4.0).flat(1.0)))?;
/// assert_eq!(world.explain()?.total(parked), Some([0.0, 0.0].into()));
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Params)]
#[param(check = Self::check_flat)]
pub struct Basket {
    /// Where it starts to slow.
    #[param(unit = "length", range = POSITIVE_LENGTH)]
    radius: f32,
    /// The radius of its floor, on which it wants to stand still.
    #[param(default = 0.0, unit = "length", range = LENGTH)]
    flat: f32,
}

impl Basket {
    /// The speed to wish for at `distance`, given the speed that would be wished for at any distance
    /// with no basket.
    #[inline]
    fn speed(&self, distance: f32, plain: impl Fn(f32) -> f32) -> f32 {
        if distance >= self.radius {
            return plain(distance);
        }
        let share = max(distance - self.flat, 0.0) / (self.radius - self.flat);
        plain(self.radius) * share * share * share
    }

    fn check_flat(&self) -> Result<()> {
        if self.flat < self.radius {
            return Ok(());
        }
        Err(Error::invalid(format!("must be below the basket's radius, {}", self.radius))
            .at("flat"))
    }
}

/// As [`Basket::speed`], if there is a basket.
#[inline]
pub(super) fn landing(basket: Option<Basket>, distance: f32, plain: impl Fn(f32) -> f32) -> f32 {
    basket.map_or_else(|| plain(distance), |basket| basket.speed(distance, &plain))
}
