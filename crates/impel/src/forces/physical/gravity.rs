//! `force = mass * acceleration`, so that heavy and light fall alike.

use crate::{Batch, Force, Params, Vector};

/// Uniform gravity: `mass * acceleration`.
///
/// ```
/// use impel::forces::Gravity;
/// use impel::{Body, World2};
///
/// let mut world = World2::new();
/// let ball = world.add_body(Body::new().mass(2.0))?;
/// world.add_force(Gravity::new([0.0, -10.0]))?;
/// assert_eq!(world.explain()?.total(ball), Some([0.0, -20.0].into()));
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Params)]
pub struct Gravity<const D: usize> {
    /// What every body gains in velocity each second.
    #[param(unit = "length/s²")]
    acceleration: Vector<D>,
}

impl<const D: usize> Force<D> for Gravity<D> {
    fn apply(&self, batch: &mut Batch<'_, D>) {
        let (rows, mass) = (batch.rows, &batch.context.bodies.mass);
        for (axis, column) in batch.force_columns().into_iter().enumerate() {
            for (index, run) in rows.runs() {
                let weights = mass[run].iter().map(|mass| mass * self.acceleration[axis]);
                column[index..]
                    .iter_mut()
                    .zip(weights)
                    .for_each(|(force, weight)| *force += weight);
            }
        }
    }

    fn potential_energy(&self, batch: &Batch<'_, D>) -> Option<f64> {
        let work = batch
            .bodies()
            .map(|body| f64::from(body.mass()) * f64::from(self.acceleration.dot(body.position())));
        Some(-work.sum::<f64>())
    }
}
