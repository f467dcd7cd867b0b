//! `force = u * strength / (d² + softening²)`, or `u * strength * curve(d)`, where `u` points to the
//! source and `d` is its distance. At zero distance there is no direction, and no force.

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
/// assert_eq!(world.explain()?.total(ball), Some([10.0 / (4.0 + 1.0), 0.0].into()));
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Params)]
pub struct Radial<const D: usize> {
    /// What attracts or repels.
    source: Target<D>,
    /// Positive attracts, and negative repels.
    #[param(unit = "force·length²")]
    strength: f32,
    /// The distance inside which the force levels off, rather than growing without limit.
    #[param(default = 1.0, unit = "length", range = POSITIVE_LENGTH)]
    softening: f32,
    /// How it falls with distance, in place of the softened inverse square.
    curve: Option<Curve>,
}

impl<const D: usize> Force<D> for Radial<D> {
    fn apply(&self, batch: &mut Batch<'_, D>) {
        let curve = self.curve.as_ref().map(|curve| curve.sampler(None));
        self.source.locate(batch, |batch, source| {
            batch.push(|body| {
                let offset = source.seen_from(body).map_or(Vector::ZERO, |seen| seen.offset);
                let (toward, distance) = offset.direction_and_length();
                match curve {
                    _ if distance == 0.0 => Vector::ZERO,
                    Some(curve) => toward * (self.strength * curve.at(distance)),
                    None => {
                        toward
                            * (self.strength
                                / (distance * distance + self.softening * self.softening))
                    }
                }
            });
        });
    }

    fn warnings(&self, _: &Batch<'_, D>) -> Vec<Warning> {
        Vec::from_iter(self.curve.as_ref().and_then(Curve::jump_warning))
    }

    fn potential_energy(&self, batch: &Batch<'_, D>) -> Option<f64> {
        let context = batch.context();
        let (source, row) = match &self.source {
            _ if self.curve.is_some() => return None,
            Target::Point(point) => (*point, None),
            Target::Body(key) => context.body(key).map(|body| (body.position(), Some(body.row)))?,
            Target::Nearest(_) => return None,
        };
        let softening = f64::from(self.softening);
        let wells = batch.bodies().filter(|body| Some(body.row) != row).map(|body| {
            libm::atan2(softening, context.offset(body.position(), source).length().into())
                / softening
        });
        Some(-f64::from(self.strength) * wells.sum::<f64>())
    }
}
