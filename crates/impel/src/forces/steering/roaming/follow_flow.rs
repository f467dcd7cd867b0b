//! `desired = cruise * field / |field|`. Where the field is zero, it wants to stand still.

use crate::{Batch, Error, Force, Formula, Result, Role, Vector, Wish};

behaviour! {
    /// Goes at full speed the way that a field points. Its parts are formulas.
    ///
    /// ```
    /// use impel::forces::FollowFlow;
    /// use impel::{Body, World2};
    ///
    /// let mut world = World2::new();
    /// let agent = world.add_body(Body::at([2.0, 0.0]).max_speed(5.0))?;
    /// world.add_force(FollowFlow::new().x("-y").y("x").response(0.5))?;
    /// assert_eq!(world.explain()?.total(agent), Some([0.0, 5.0 / 0.5].into()));
    /// # Ok::<(), impel::Error>(())
    /// ```
    FollowFlow {
        /// The flow along x.
        #[param(default)]
        x: Formula,
        /// The flow along y.
        #[param(default)]
        y: Formula,
        /// 3D only: the flow along z.
        #[param(default)]
        z: Formula,
    }
}

impl<const D: usize> Force<D> for FollowFlow {
    fn apply(&self, batch: &mut Batch<'_, D>) {
        let Ok(parts) = batch.context().evaluators([&self.x, &self.y, &self.z]) else { return };
        batch.steer(self.response, |body| {
            let part = |axis: usize| parts[axis].of(body) as f32;
            Some(Wish::new(Vector::from_fn(part).direction() * body.cruise()))
        });
    }

    fn role(&self) -> Role {
        Role::Steering
    }

    fn accepts(&self, batch: &Batch<'_, D>) -> Result<()> {
        if D == 2 && self.z != Formula::default() {
            return Err(Error::invalid("a 2D world has no z").at("z"));
        }
        batch.context().evaluators([&self.x, &self.y, &self.z])?;
        batch.require_max_speed(None)
    }
}
