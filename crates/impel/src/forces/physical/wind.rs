//! `force + |force| * gust * noise`, where each part of the noise stays between -1 and 1.

use crate::math::smooth_noise;
use crate::{Batch, Force, Params, Random, Vector};

/// A steady force with smooth, seeded gusts.
///
/// ```
/// use impel::forces::Wind;
/// use impel::{Body, World2};
///
/// let mut world = World2::new();
/// let leaf = world.add_body(Body::new())?;
/// world.add_force(Wind::new([2.0, 0.0]).gust(0.25))?;
/// assert!((1.5..=2.5).contains(&world.explain()?.total(leaf).unwrap().x()));
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Params)]
pub struct Wind<const D: usize> {
    /// The mean force.
    #[param(unit = "force")]
    force: Vector<D>,
    /// The strongest gust along each axis, as a share of the mean force's size.
    #[param(default = 0.5, range = NON_NEGATIVE)]
    gust: f32,
    /// About how long a gust lasts.
    #[param(default = 2.0, unit = "s", range = POSITIVE)]
    period: f32,
    /// About how wide a gust is; gusts then travel downwind, by this much in a period. With none,
    /// the wind is the same everywhere.
    #[param(unit = "length", range = POSITIVE)]
    size: Option<f32>,
}

impl<const D: usize> Force<D> for Wind<D> {
    fn apply(&self, batch: &mut Batch<'_, D>) {
        let (source, phase) =
            (Random::new(batch.context.seed), batch.context.time / f64::from(self.period));
        let (downwind, strength) = self.force.direction_and_length();
        let at = |place| self.force + smooth_noise(&source, place, phase) * (strength * self.gust);
        match self.size {
            Some(size) => batch.push(|body| at(body.position() / size - downwind * phase as f32)),
            None => {
                let everywhere = at(Vector::ZERO);
                batch.push(|_| everywhere);
            }
        }
    }

    fn potential_energy(&self, batch: &Batch<'_, D>) -> Option<f64> {
        let work = batch.bodies().map(|body| f64::from(self.force.dot(body.position())));
        (self.gust == 0.0).then(|| -work.sum::<f64>())
    }
}
