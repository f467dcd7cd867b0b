//! `force / mass = -Σ u * curve(d)`, where `u` points to a neighbour. Bodies on one spot are parted,
//! equally and oppositely, in a direction that depends only on which two they are.

use super::{Request, Weights};
use crate::{Batch, Curve, Force, Role, Warning};

neighbour_rule! {
    /// Steers away from the neighbours, hardest from the nearest.
    ///
    /// ```
    /// use impel::forces::Separation;
    /// use impel::{Body, World2};
    ///
    /// let mut world = World2::new();
    /// let left = world.add_body(Body::new())?;
    /// world.add_body(Body::at([4.0, 0.0]))?;
    /// world.add_force(Separation::new(8.0))?;
    /// assert!(world.explain()?.total(left).unwrap().x() < 0.0);
    /// # Ok::<(), impel::Error>(())
    /// ```
    Separation {
        /// How the push falls with distance; by default `{ power = 1, shift = radius / 10 }`. It is
        /// cut off at the radius.
        curve: Option<Curve>,
    }
}

impl Separation {
    pub(super) fn request(&self) -> Request<'_> {
        let weights = Weights { separation: 1.0, ..Weights::NONE };
        Request { around: self.neighbourhood(), weights, curve: self.curve.as_ref() }
    }
}

impl<const D: usize> Force<D> for Separation {
    fn apply(&self, batch: &mut Batch<'_, D>) {
        self.request().push(batch);
    }

    fn role(&self) -> Role {
        Role::Steering
    }

    fn warnings(&self, batch: &Batch<'_, D>) -> Vec<Warning> {
        let around = self.neighbourhood();
        let jump = around.jump_warning(self.curve.as_ref());
        around.crowding_warning(batch, "radius").into_iter().chain(jump).collect()
    }
}
