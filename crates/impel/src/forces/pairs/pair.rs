//! `force = u * strength / (d² + softening²)`, or `u * strength * curve(d)`, between every two
//! bodies, where `u` points to the other. At zero distance there is no direction, and no force.
//! With no `softening`, the force has a core that follows from the step: see `inverse_square`.

use fearless_simd::Simd;

use super::Method;
use super::law::{InverseSquare, Law};
use super::sum::AllPairs;
use crate::bodies::Members;
use crate::exec::precompiled;
use crate::forces::inverse_square::InverseSquareCore;
use crate::forces::passes::core_rate_squared;
use crate::forces::survey::{Reach, Rule, Survey};
use crate::math::Well;
use crate::math::{Sampler, Wide};
use crate::spatial::Grid;
use crate::spatial::{Block, Entry};
use crate::{Batch, Curve, Force, Params, Selection, Warning};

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
/// assert_eq!(world.explain()?.total(left), Some([-10.0 / 4.0, 0.0].into()));
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Params)]
pub struct Pair {
    /// Positive attracts, and negative repels.
    #[param(unit = "force·length²")]
    strength: f32,
    /// The group, body or list of them that pull or push those that it is `on`, and feel nothing in
    /// return; by default, those same bodies.
    of: Option<Selection>,
    /// The distance inside which the force levels off. With none it is a true inverse square, down to
    /// the distance at which one step could no longer follow it.
    #[param(unit = "length", range = POSITIVE_LENGTH)]
    softening: Option<f32>,
    /// How it falls with distance, in place of the inverse square. With a cut-off, only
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
        self.curve.as_ref()?.range()
    }

    /// The core of the inverse square, for the two lightest bodies that there could be.
    fn core<const D: usize>(&self, batch: &Batch<'_, D>) -> InverseSquareCore {
        let vigour = || {
            f64::from(self.strength * batch.context.weight) * 2.0 / f64::from(batch.lightest_mass())
        };
        InverseSquareCore::new(self.softening, vigour, core_rate_squared(batch.context.dt, false))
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
        // A force that is not returned keeps no energy.
        let of = self.of.as_ref();
        if of.is_some() && !Members::default().refresh(batch.context.bodies, of).is_same(batch.rows)
        {
            return None;
        }
        let Some(curve) = &self.curve else {
            let core = self.core(batch);
            return Some(self.pairs().energy(batch, &|squared| core.potential(squared.sqrt())));
        };
        let well = Well::of(curve);
        let at = |squared: f64| if squared > 0.0 { well.at(squared.sqrt()) } else { 0.0 };
        Some(match curve.range() {
            Some(range) => f64::from(self.strength) * sum_within(batch, range, at),
            None => self.pairs().energy(batch, &at),
        })
    }
}

precompiled! {
    fn push<const D: usize>(force: &Pair, batch: &mut Batch<'_, D>) {
        let Some(curve) = force.curve.as_ref().map(|curve| curve.sampler(None)) else {
            let core = force.core(batch);
            let law = InverseSquare { softening: (core.softening * core.softening) as f32, steepest: core.steepest as f32 };
            return force.pairs().push(batch, force.of.as_ref(), law);
        };
        let Some(radius) = force.range() else { return force.pairs().push(batch, force.of.as_ref(), curve) };
        batch.with_scratch(|batch, (survey, pullers): &mut (Survey<D>, Members)| {
            let of = force.of.as_ref().map_or(batch.rows, |of| pullers.refresh(batch.context.bodies, Some(of)));
            let reach = Reach { of, radius, limit: usize::MAX };
            survey.push(batch, reach, &ShortRange { curve, strength: force.strength });
        });
    }
}

/// The sum of `at(distance²)` over the pairs that are within `range`.
fn sum_within<const D: usize>(batch: &Batch<'_, D>, range: f32, at: impl Fn(f64) -> f64) -> f64 {
    let (context, mut grid, mut sum) = (batch.context, Grid::default(), 0.0);
    grid.build(&context.points(), batch.rows, range);
    for body in batch.bodies() {
        grid.candidates(body.position(), |entries| {
            let earlier = entries.iter().filter(|entry| (entry.row as usize) < body.row);
            let squares = earlier
                .map(|entry| context.offset(body.position(), entry.position).length_squared());
            sum += squares
                .filter(|&squared| squared < range * range)
                .map(|squared| at(squared.into()))
                .sum::<f64>();
        });
    }
    sum
}

struct ShortRange<'a> {
    curve: Sampler<'a>,
    strength: f32,
}

impl<const D: usize> Rule<D> for ShortRange<'_> {
    type Tally<S: Simd> = Wide<S, D>;

    type Desk = ();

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
        _: &mut (),
    ) {
        for &index in chosen {
            let offset = block.offset::<true>(&entries[index as usize]);
            *sum += offset * self.curve.factor(offset.dot(offset));
        }
    }

    #[inline(always)]
    fn finish<S: Simd>(&self, sum: &Wide<S, D>, _: usize, _: f32) -> Wide<S, D> {
        *sum * self.strength
    }
}
