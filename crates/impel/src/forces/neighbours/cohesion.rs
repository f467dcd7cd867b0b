//! `force / mass = Σ w * r / max(1, Σ w)`. Its weight is per second squared. A neighbour at zero
//! distance pulls nowhere, but counts in `Σ w`.

use super::{Request, Weights};
use crate::{Batch, Force, Role, Warning};

neighbour_rule! {
    /// Steers toward the middle of the neighbours.
    ///
    /// ```
    /// use impel::forces::Cohesion;
    /// use impel::{Body, World2};
    ///
    /// let mut world = World2::new();
    /// let left = world.add_body(Body::new())?;
    /// world.add_body(Body::at([4.0, 0.0]))?;
    /// world.add_force(Cohesion::new(8.0))?;
    /// // At half the radius, a neighbour counts for three quarters.
    /// assert_eq!(world.explain()?.total(left), Some([0.75 * 4.0, 0.0].into()));
    /// # Ok::<(), impel::Error>(())
    /// ```
    Cohesion {}
}

impl Cohesion {
    pub(super) fn request(&self) -> Request<'_> {
        let weights = Weights { cohesion: 1.0, ..Weights::NONE };
        Request { around: self.neighbourhood(), weights, curve: None }
    }
}

impl<const D: usize> Force<D> for Cohesion {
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
