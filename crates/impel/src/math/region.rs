//! Boxes and balls.

use super::{Random, Vector, max, min, smoothstep};
use crate::params::Params;
use crate::{Error, Result};

/// A box, given by `min` and `max`, or a disc or ball, given by `center` and `radius`.
///
/// ```
/// let pond = impel::Region::round([0.0, 0.0], 5.0);
/// assert_eq!(pond.depth([3.0, 0.0]), 2.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Params)]
#[param(constructor = unshaped, check = Self::check_shape)]
pub struct Region<const D: usize> {
    /// A box's lowest corner.
    #[param(unit = "length", range = COORDINATE, no_builder)]
    min: Option<Vector<D>>,
    /// A box's highest corner.
    #[param(unit = "length", range = COORDINATE, no_builder)]
    max: Option<Vector<D>>,
    /// The middle of a disc or ball.
    #[param(unit = "length", range = COORDINATE, no_builder)]
    center: Option<Vector<D>>,
    /// The radius of a disc or ball.
    #[param(unit = "length", range = LENGTH, no_builder)]
    radius: Option<f32>,
    /// On a force: the width of a soft edge, just inside the region.
    #[param(unit = "length", range = LENGTH)]
    pub(crate) fade: Option<f32>,
}

impl<const D: usize> Region<D> {
    /// The box between two corners.
    pub fn boxed(min: impl Into<Vector<D>>, max: impl Into<Vector<D>>) -> Self {
        Self { min: Some(min.into()), max: Some(max.into()), ..Self::unshaped() }
    }

    /// A disc or ball.
    pub fn round(center: impl Into<Vector<D>>, radius: f32) -> Self {
        Self { center: Some(center.into()), radius: Some(radius), ..Self::unshaped() }
    }

    /// The centre and radius, if it is round.
    #[inline]
    pub fn as_round(&self) -> Option<(Vector<D>, f32)> {
        self.center.zip(self.radius)
    }

    /// The lowest and highest corners of the box, or of the box around a round region.
    #[inline]
    pub fn corners(&self) -> (Vector<D>, Vector<D>) {
        match self.as_round() {
            Some((center, radius)) => {
                let reach = Vector::new([radius; D]);
                (center - reach, center + reach)
            }
            None => (self.min.unwrap_or_default(), self.max.unwrap_or_default()),
        }
    }

    /// How far inside the nearest edge a point is. Outside, it is negative.
    #[inline]
    pub fn depth(&self, point: impl Into<Vector<D>>) -> f32 {
        let point = point.into();
        if let Some((center, radius)) = self.as_round() {
            return radius - (point - center).length();
        }
        let (low, high) = self.corners();
        (0..D).fold(f32::INFINITY, |depth, axis| {
            min(depth, min(point[axis] - low[axis], high[axis] - point[axis]))
        })
    }

    /// Whether a point is inside or on the edge.
    #[inline]
    pub fn contains(&self, point: impl Into<Vector<D>>) -> bool {
        self.depth(point) >= 0.0
    }

    /// A point spread evenly over the region.
    pub fn sample(&self, random: &mut Random) -> Vector<D> {
        if let Some((center, radius)) = self.as_round() {
            return center + random.in_ball() * radius;
        }
        let (low, high) = self.corners();
        Vector::from_fn(|axis| random.between(low[axis], high[axis]))
    }

    /// The share of a force that acts at a point: 1 well inside, 0 outside.
    #[inline]
    pub(crate) fn strength(&self, point: Vector<D>) -> f32 {
        let depth = self.depth(point);
        match self.fade {
            Some(fade) if fade > 0.0 => smoothstep(max(depth, 0.0) / fade),
            _ => f32::from(depth >= 0.0),
        }
    }

    fn check_shape(&self) -> Result<()> {
        let missing = |key| Err(Error::missing(key));
        match (self.min, self.max, self.center, self.radius) {
            (Some(low), Some(high), None, None) => match (0..D).find(|&a| low[a] > high[a]) {
                Some(axis) => Err(Error::invalid("must not be below `min`").at(axis).at("max")),
                None => Ok(()),
            },
            (None, None, Some(_), Some(_)) => Ok(()),
            (Some(_), None, None, None) => missing("max"),
            (None, Some(_), None, None) => missing("min"),
            (None, None, Some(_), None) => missing("radius"),
            (None, None, None, Some(_)) => missing("center"),
            _ => {
                Err(Error::invalid("a region has either `min` and `max`, or `center` and `radius`"))
            }
        }
    }
}
