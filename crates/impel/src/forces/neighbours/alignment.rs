//! `force / mass = Σ w * (v_j - v) / max(1, Σ w)`. Its weight is a rate, per second. A neighbour at
//! zero distance counts in full.

use super::{Request, Weights};
use crate::{Batch, Force, Role, Warning};

neighbour_rule! {
    /// Steers to match the velocity of the neighbours.
    ///
    /// ```
    /// use impel::forces::Alignment;
    /// use impel::{Body, World2};
    ///
    /// let mut world = World2::new();
    /// let left = world.add_body(Body::new())?;
    /// world.add_body(Body::at([4.0, 0.0]).velocity([0.0, 2.0]))?;
    /// world.add_force(Alignment::new(8.0))?;
    /// // At half the radius, a neighbour counts for three quarters.
    /// assert_eq!(world.explain()?.total(left), Some([0.0, 0.75 * 2.0].into()));
    /// # Ok::<(), impel::Error>(())
    /// ```
    Alignment {}
}

impl Alignment {
    pub(super) fn request(&self) -> Request<'_> {
        let weights = Weights { alignment: 1.0, ..Weights::NONE };
        Request { around: self.neighbourhood(), weights, curve: None }
    }
}

impl<const D: usize> Force<D> for Alignment {
    fn apply(&self, batch: &mut Batch<'_, D>) {
        self.request().push(batch);
    }

    fn role(&self) -> Role {
        Role::Steering
    }

    fn warnings(&self, batch: &Batch<'_, D>) -> Vec<Warning> {
        Vec::from_iter(self.neighbourhood().crowding_warning(batch, "radius"))
    }
}
