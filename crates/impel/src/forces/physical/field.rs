//! A force whose parts are formulas, found afresh for each body.

use crate::{Batch, Error, Force, Formula, Params, Result, Vector};

/// A force given by a formula for each axis.
///
/// ```
/// use impel::forces::Field;
/// use impel::{Body, World2};
///
/// let mut world = World2::new();
/// let ball = world.add_body(Body::at([3.0, 1.0]))?;
/// world.add_force(Field::new().x("-y").y("x"))?;
/// assert_eq!(world.explain()?.total(ball), Some([-1.0, 3.0].into()));
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Params)]
pub struct Field {
    /// The force along x.
    #[param(default, unit = "force")]
    x: Formula,
    /// The force along y.
    #[param(default, unit = "force")]
    y: Formula,
    /// 3D only: the force along z.
    #[param(default, unit = "force")]
    z: Formula,
}

impl<const D: usize> Force<D> for Field {
    fn apply(&self, batch: &mut Batch<'_, D>) {
        let Ok(parts) = batch.context().evaluators([&self.x, &self.y, &self.z]) else { return };
        batch.push(|body| Vector::from_fn(|axis| parts[axis].of(body) as f32));
    }

    fn accepts(&self, batch: &Batch<'_, D>) -> Result<()> {
        if D == 2 && self.z != Formula::default() {
            return Err(Error::invalid("a 2D world has no z").at("z"));
        }
        batch.context().evaluators([&self.x, &self.y, &self.z]).map(drop)
    }
}
