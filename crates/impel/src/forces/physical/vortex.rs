//! `force = t * strength * d / (d² + softening²)`, or `t * strength * curve(d)`, where `d` is the
//! distance from the axis and `t` points around it. On the axis there is no force.

use crate::forces::passes::core_rate_squared;
use crate::math::min;
use crate::{Batch, Curve, Error, Force, Params, Result, Target, Vector, Warning};

/// A swirl around a point, or in 3D around a line.
///
/// ```
/// use impel::forces::Vortex;
/// use impel::{Body, World2};
///
/// let mut world = World2::new();
/// let leaf = world.add_body(Body::at([2.0, 0.0]))?;
/// world.add_force(Vortex::new([0.0, 0.0], 5.0))?;
/// assert!(world.explain()?.total(leaf).unwrap().y() > 0.0);
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Params)]
#[param(check = Self::check_axis)]
pub struct Vortex<const D: usize> {
    /// What it swirls around.
    center: Target<D>,
    /// Positive is counter-clockwise, seen from the tip of the axis.
    #[param(unit = "force·length")]
    strength: f32,
    /// The radius of the calm core, where the force is strongest. By default it is the distance at which
    /// one step could no longer follow the swirl.
    #[param(unit = "length", range = POSITIVE_LENGTH)]
    softening: Option<f32>,
    /// How it falls with distance, in place of `1 / d`.
    curve: Option<Curve>,
    /// A force toward the axis, as a share of the force around it.
    #[param(default = 0.0)]
    pull: f32,
    /// 3D only: the direction of the axis, by default +z.
    axis: Option<Vector<D>>,
}

impl<const D: usize> Vortex<D> {
    fn check_axis(&self) -> Result<()> {
        match self.axis {
            Some(_) if D == 2 => Err(Error::invalid("is for 3D").at("axis")),
            Some(axis) if axis == Vector::ZERO => {
                Err(Error::invalid("must not be zero").at("axis"))
            }
            _ => Ok(()),
        }
    }
}

impl<const D: usize> Force<D> for Vortex<D> {
    fn apply(&self, batch: &mut Batch<'_, D>) {
        let curve = self.curve.as_ref().map(|curve| curve.sampler(None));
        let axis = self.axis.map_or(Vector::new([0.0, 0.0, 1.0]), |axis| axis.direction().resize());
        let steepest = core_rate_squared(batch.context.dt, false) as f32
            / (self.strength * batch.context.weight).abs();
        self.center.locate(batch, |batch, center| {
            batch.push(|body| {
                let offset =
                    center.seen_from(body).map_or(Vector::ZERO, |seen| seen.offset.resize::<3>());
                let (inward, distance) = (offset - axis * offset.dot(axis)).direction_and_length();
                let falloff = match (curve, self.softening) {
                    _ if distance == 0.0 => 0.0,
                    (Some(curve), _) => curve.at(distance),
                    (None, Some(softening)) => {
                        distance / (distance * distance + softening * softening)
                    }
                    (None, None) => min(1.0 / distance, distance * body.mass() * steepest),
                };
                let swirl =
                    inward.cross(axis) * self.strength + inward * (self.pull * self.strength.abs());
                (swirl * falloff).resize()
            });
        });
    }

    fn warnings(&self, _: &Batch<'_, D>) -> Vec<Warning> {
        Vec::from_iter(self.curve.as_ref().and_then(Curve::jump_warning))
    }
}
