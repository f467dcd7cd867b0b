//! `force = u * strength / (d² + softening²)`, or `u * strength * curve(d)`, between every two
//! bodies, where `u` points to the other. At zero distance there is no direction, and no force.

use fearless_simd::Simd;

use super::Method;
use super::law::{InverseSquare, Law};
use super::sum::AllPairs;
use crate::exec::precompiled;
use crate::forces::survey::{Reach, Rule, Survey};
use crate::math::{Sampler, Wide};
use crate::spatial::{Block, Entry};
use crate::{Batch, Curve, Force, Params, Warning};

/// Attraction or repulsion between every two bodies, equal and opposite, whatever their masses.
///
/// ```
/// use impel::forces::Pair;
/// use impel::{Body, World2};
///
/// let mut world = World2::new();
/// let left = world.add_body(Body::new())?;
/// world.add_body(Body::at([2.0, 0.0]))?;
/// world.add_force(Pair::new(-10.0))?;
/// assert_eq!(world.explain()?.total(left), Some([-10.0 / (4.0 + 1.0), 0.0].into()));
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Params)]
pub struct Pair {
    /// Positive attracts, and negative repels.
    #[param(unit = "force·length²")]
    strength: f32,
    /// The distance inside which the force levels off, rather than growing without limit.
    #[param(default = 1.0, unit = "length", range = POSITIVE_LENGTH)]
    softening: f32,
    /// How it falls with distance, in place of the softened inverse square. With a cut-off, only
    /// bodies within it are looked at, exactly, whatever the `method`.
    curve: Option<Curve>,
    /// How the pairs are summed.
    #[param(default = Method::Auto)]
    method: Method,
    /// The tree takes a cluster as one if its radius is at most this times its distance. Less is
    /// slower and more accurate. By default it is 0.36 in 2D and 0.55 in 3D.
    #[param(range = between(0.0, 0.9))]
    theta: Option<f32>,
}

impl Pair {
    fn pairs(&self) -> AllPairs {
        let (method, theta) = (self.method, self.theta);
        AllPairs { method, theta, strength: self.strength.into(), by_mass: false, zoom: 1.0 }
    }

    /// The distance from which the force is zero, if there is one.
    fn range(&self) -> Option<f32> {
        let curve = self.curve.as_ref()?;
        let last = curve.points.as_ref().and_then(|points| points.last());
        curve.cutoff.or(last.filter(|last| last.y() == 0.0 && last.x() > 0.0).map(|last| last.x()))
    }
}

impl<const D: usize> Force<D> for Pair {
    fn apply(&self, batch: &mut Batch<'_, D>) {
        push(self, batch);
    }

    fn warnings(&self, batch: &Batch<'_, D>) -> Vec<Warning> {
        let method = self.method.warning(batch).filter(|_| self.range().is_none());
        self.curve.as_ref().and_then(Curve::jump_warning).into_iter().chain(method).collect()
    }

    fn potential_energy(&self, batch: &Batch<'_, D>) -> Option<f64> {
        let softening = f64::from(self.softening);
        let well = |squared: f64| -libm::atan2(softening, squared.sqrt()) / softening;
        self.curve.is_none().then(|| self.pairs().energy(batch, &well))
    }
}

precompiled! {
    fn push<const D: usize>(force: &Pair, batch: &mut Batch<'_, D>) {
        let Some(curve) = force.curve.as_ref().map(|curve| curve.sampler(None)) else {
            let softening = force.softening * force.softening;
            return force.pairs().push(batch, InverseSquare { softening });
        };
        let Some(radius) = force.range() else { return force.pairs().push(batch, curve) };
        batch.with_scratch(|batch, survey: &mut Survey<D>| {
            let reach = Reach { of: batch.rows, radius, limit: usize::MAX };
            survey.push(batch, reach, &ShortRange { curve, strength: force.strength });
        });
    }
}

struct ShortRange<'a> {
    curve: Sampler<'a>,
    strength: f32,
}

impl<const D: usize> Rule<D> for ShortRange<'_> {
    type Tally<S: Simd> = Wide<S, D>;

    const IS_PER_MASS: bool = false;

    #[inline(always)]
    fn begin<S: Simd>(&self, block: &Block<S, D>, _: bool) -> Wide<S, D> {
        Wide::zero(block.simd)
    }

    #[inline(always)]
    fn add<S: Simd>(
        &self,
        sum: &mut Wide<S, D>,
        block: &Block<S, D>,
        entries: &[Entry<D>],
        chosen: &[u32],
    ) {
        for &index in chosen {
            let offset = block.offset::<true>(&entries[index as usize]);
            *sum += offset * self.curve.factor(offset.dot(offset));
        }
    }

    #[inline(always)]
    fn finish<S: Simd>(
        &self,
        sum: &Wide<S, D>,
        _: &Block<S, D>,
        _: &[Entry<D>],
        _: f32,
    ) -> Wide<S, D> {
        *sum * self.strength
    }
}
