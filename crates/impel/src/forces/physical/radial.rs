//! `force = u * strength / (d² + softening²)`, or `u * strength * curve(d)`, where `u` points to the
//! source and `d` is its distance. At zero distance there is no direction, and no force.
//! With no `softening`, the force has a core that follows from the step: see `inverse_square`.

use crate::forces::inverse_square::InverseSquareCore;
use crate::forces::nearest::NearestIndex;
use crate::forces::passes::{Pull, core_rate_squared, follows_passes};
use crate::forces::target::Locator;
use crate::math::{Well, max};
use crate::{Batch, Curve, Force, Params, Target, Vector, Warning};

/// Attraction to, or repulsion from, a point or a body. The source feels nothing in return.
///
/// ```
/// use impel::forces::Radial;
/// use impel::{Body, World2};
///
/// let mut world = World2::new();
/// let ball = world.add_body(Body::new())?;
/// world.add_force(Radial::new([2.0, 0.0], 10.0))?;
/// assert_eq!(world.explain()?.total(ball), Some([10.0 / 4.0, 0.0].into()));
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Params)]
pub struct Radial<const D: usize> {
    /// What attracts or repels.
    source: Target<D>,
    /// Positive attracts, and negative repels.
    #[param(unit = "force·length²")]
    strength: f32,
    /// The distance inside which the force levels off. With none it is a true inverse square, down to
    /// the distance at which a step, with any substeps, could no longer follow a pass.
    #[param(unit = "length", range = POSITIVE_LENGTH)]
    softening: Option<f32>,
    /// How it falls with distance, in place of the inverse square.
    curve: Option<Curve>,
}

impl<const D: usize> Radial<D> {
    /// The inverse square, for a body of this mass. `rate_squared` is the `ω²` at its core.
    #[inline]
    fn core(&self, weight: f32, mass: f32, rate_squared: f64) -> InverseSquareCore {
        InverseSquareCore::new(
            self.softening,
            || f64::from(self.strength * weight) / f64::from(mass),
            rate_squared,
        )
    }

    /// The distance inside which its law levels off, if that is one that rises towards the source.
    fn levelling(&self) -> Option<f32> {
        let Some(curve) = &self.curve else { return Some(self.softening.unwrap_or(0.0)) };
        let softening = max(curve.shift / curve.scale, curve.corner().unwrap_or(0.0));
        (curve.points.is_none() && curve.power > 0.0).then_some(softening)
    }

    fn report_passes(&self, batch: &mut Batch<'_, D>, source: &Locator<'_, D>) -> Option<()> {
        let context = batch.context;
        let pull =
            Pull { law: &|distance| self.pull_at(distance), softening: self.levelling()?.into() };
        let vigour =
            f64::from(self.strength * context.weight).abs() / f64::from(batch.lightest_mass());
        let reach = pull.reach(vigour, context.dt)? as f32;
        batch.with_pass_finder(|batch, finder| {
            for (index, body) in batch.bodies().enumerate() {
                let Some(seen) = source.seen_from(body) else { continue };
                let within = reach + (seen.velocity() - body.velocity()).length() * context.dt;
                if seen.offset.length_squared() < within * within {
                    let source = (source.position(&seen), seen.body.map(|body| body.row));
                    finder.consider_source(batch, &pull, self.strength.into(), index, source);
                }
            }
            let held_core = core_rate_squared(context.dt, false);
            finder.finish(batch, &pull, |row, distance| match self.curve {
                Some(_) => self.pull_at(distance),
                None => {
                    self.core(context.weight, context.bodies.mass[row], held_core).pull(distance)
                }
            });
        });
        Some(())
    }
}

impl<const D: usize> Force<D> for Radial<D> {
    fn apply(&self, batch: &mut Batch<'_, D>) {
        let curve = self.curve.as_ref().map(|curve| curve.sampler(None));
        let weight = batch.context.weight;
        let held_core = core_rate_squared(batch.context.dt, false);
        self.source.locate(batch, |batch, source| {
            batch.push(|body| {
                let offset = source.seen_from(body).map_or(Vector::ZERO, |seen| seen.offset);
                let (toward, distance) = offset.direction_and_length();
                let size = match curve {
                    _ if distance == 0.0 => 0.0,
                    Some(curve) => self.strength * curve.at(distance),
                    None => {
                        (f64::from(self.strength)
                            * self.core(weight, body.mass(), held_core).pull(distance.into()))
                            as f32
                    }
                };
                toward * size
            });
            if follows_passes(&batch.context) {
                self.report_passes(batch, source);
            }
        });
    }

    fn pull_at(&self, distance: f64) -> f64 {
        match &self.curve {
            Some(curve) => curve.at(distance as f32).into(),
            None => self.core(1.0, 1.0, f64::INFINITY).pull(distance),
        }
    }

    fn warnings(&self, _: &Batch<'_, D>) -> Vec<Warning> {
        Vec::from_iter(self.curve.as_ref().and_then(Curve::jump_warning))
    }

    fn potential_energy(&self, batch: &Batch<'_, D>) -> Option<f64> {
        let (context, mut index) = (batch.context, NearestIndex::default());
        let source = self.source.locator(batch, &mut index)?;
        let well = self.curve.as_ref().map(Well::of);
        let core = core_rate_squared(context.dt, follows_passes(&context));
        let wells = batch.bodies().filter_map(|body| {
            let distance = f64::from(source.seen_from(body)?.offset.length());
            match &well {
                Some(well) => (distance > 0.0).then(|| well.at(distance)),
                None => Some(self.core(context.weight, body.mass(), core).potential(distance)),
            }
        });
        Some(f64::from(self.strength) * wells.sum::<f64>())
    }
}
