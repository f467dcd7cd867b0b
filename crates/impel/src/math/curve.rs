//! Falloff curves.

use super::{Vector, min};
use crate::params::{Choice, Params};
use crate::{Error, Result, Warning};

/// How a curve meets zero at its cut-off.
///
/// ```
/// use impel::{Curve, Ends};
///
/// assert_eq!(Curve::new().cutoff(4.0).ends(Ends::Raw).jump(), 1.0 / 4.0);
/// assert_eq!(Curve::new().cutoff(4.0).ends(Ends::Zero).jump(), 0.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Choice)]
#[non_exhaustive]
pub enum Ends {
    /// Lowered until it reaches zero there: `g(x) - g(cutoff)`.
    Zero,
    /// Tapered so that its slope is zero there too: `g(x) * (1 - x / cutoff)²`.
    Flat,
    /// Left as it is, so that it jumps.
    Raw,
}

/// A strength that falls with distance `x`: `g(x) = 1 / (scale * (scale * x + shift)^power)`, or a
/// smooth line through `points`.
///
/// With no `shift` it is infinite at zero distance, where forces have no direction and give nothing.
///
/// ```
/// let curve = impel::Curve::new().power(2.0).cutoff(4.0);
/// assert_eq!(curve.at(1.0), 1.0 - 1.0 / 16.0);
/// assert_eq!(curve.at(4.0), 0.0);
/// ```
#[derive(Clone, Debug, PartialEq, Params)]
#[param(check = Self::check_points)]
pub struct Curve {
    /// How steeply it falls: 2 is an inverse square, 0 is level, and below 0 it rises.
    #[param(default = 1.0, range = between(-64.0, 64.0))]
    pub(crate) power: f32,
    /// Added to the distance, which keeps the value finite at zero.
    #[param(default = 0.0, unit = "length", range = NON_NEGATIVE)]
    pub(crate) shift: f32,
    /// Squeezes the curve toward zero distance, and lowers it as much.
    #[param(default = 1.0, range = POSITIVE)]
    pub(crate) scale: f32,
    /// The distance from which it is zero.
    #[param(unit = "length", range = POSITIVE)]
    pub(crate) cutoff: Option<f32>,
    /// The most that it can be.
    #[param(range = NON_NEGATIVE)]
    pub(crate) max: Option<f32>,
    /// How it meets zero at the cut-off.
    #[param(default = Ends::Zero)]
    pub(crate) ends: Ends,
    /// Pairs of distance and value, in rising distance, to draw through without overshoot in place
    /// of the formula. Before the first and after the last, the value holds.
    pub(crate) points: Option<Vec<Vector<2>>>,
}

impl Curve {
    /// A smooth line through pairs of distance and value.
    pub fn through(points: impl IntoIterator<Item = impl Into<Vector<2>>>) -> Self {
        Self::new().points(points)
    }

    /// The value at a distance.
    pub fn at(&self, distance: f32) -> f32 {
        self.sampler(None).at(distance)
    }

    /// How far the value drops at the cut-off: zero unless the ends are raw.
    pub fn jump(&self) -> f32 {
        match (self.cutoff, self.ends) {
            (Some(cutoff), Ends::Raw) => min(self.uncut(cutoff), self.max.unwrap_or(f32::INFINITY)),
            _ => 0.0,
        }
    }

    /// The distance from which it is zero, if there is one.
    pub(crate) fn range(&self) -> Option<f32> {
        let last = self.points.as_ref().and_then(|points| points.last());
        self.cutoff.or(last.filter(|last| last.y() == 0.0 && last.x() > 0.0).map(|last| last.x()))
    }

    /// The distance at which its formula reaches its `max`.
    pub(crate) fn corner(&self) -> Option<f32> {
        let base =
            libm::powf(self.scale * self.max.filter(|_| self.points.is_none())?, -1.0 / self.power);
        Some((base - self.shift) / self.scale).filter(|corner| corner.is_finite())
    }

    /// A warning about the key `curve`, if it jumps.
    pub(crate) fn jump_warning(&self) -> Option<Warning> {
        let (jump, cutoff) = (self.jump(), self.cutoff?);
        (jump != 0.0).then(|| {
            let message = format!("the force jumps at its cut-off: the curve drops by {jump} at distance {cutoff}, so bodies will jitter there");
            Warning::new("curve", message, "use `ends = \"zero\"` or `\"flat\"`")
        })
    }

    /// The curve ready to be sampled many times, cut off at `limit` if it reaches that far.
    pub(crate) fn sampler(&self, limit: Option<f32>) -> Sampler<'_> {
        let cutoff = min(self.cutoff.unwrap_or(f32::INFINITY), limit.unwrap_or(f32::INFINITY));
        let lowered = self.ends == Ends::Zero && cutoff.is_finite();
        let floor = if lowered { self.uncut(cutoff) } else { 0.0 };
        Sampler { curve: self, cutoff, floor, max: self.max.unwrap_or(f32::INFINITY) }
    }

    #[inline]
    fn uncut(&self, x: f32) -> f32 {
        if let Some(points) = &self.points {
            return monotone_cubic(points, x);
        }
        let base = self.scale * x + self.shift;
        let raised = match self.power {
            0.0 => 1.0,
            1.0 => base,
            2.0 => base * base,
            3.0 => base * base * base,
            4.0 => (base * base) * (base * base),
            power => libm::powf(base, power),
        };
        1.0 / (self.scale * raised)
    }

    fn check_points(&self) -> Result<()> {
        let Some(points) = &self.points else { return Ok(()) };
        if (self.power, self.shift, self.scale) != (1.0, 0.0, 1.0) {
            return Err(Error::invalid("cannot go with `power`, `shift` or `scale`").at("points"));
        }
        if points.len() < 2 {
            return Err(Error::invalid("a curve needs at least two points").at("points"));
        }
        match points.windows(2).position(|pair| pair[1].x() <= pair[0].x()) {
            Some(index) => Err(Error::invalid("distances must rise").at(index + 1).at("points")),
            None => Ok(()),
        }
    }
}

/// A curve with the work that does not depend on distance already done.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sampler<'a> {
    pub curve: &'a Curve,
    /// Infinite if there is none.
    pub cutoff: f32,
    /// What `Ends::Zero` subtracts.
    pub floor: f32,
    pub max: f32,
}

impl Sampler<'_> {
    #[inline]
    pub fn at(&self, x: f32) -> f32 {
        if x >= self.cutoff {
            return 0.0;
        }
        let mut value = self.curve.uncut(x) - self.floor;
        if self.curve.ends == Ends::Flat {
            let left = 1.0 - x / self.cutoff;
            value *= left * left;
        }
        min(value, self.max)
    }
}

/// Hermite interpolation whose slope at each point is the harmonic mean of the slopes beside it,
/// or zero at a peak. That is at most twice either one, so it cannot overshoot.
fn monotone_cubic(points: &[Vector<2>], x: f32) -> f32 {
    let next = points.partition_point(|point| point.x() <= x);
    let (Some(left), Some(right)) = (points.get(next.wrapping_sub(1)), points.get(next)) else {
        return points.get(next.saturating_sub(1)).map_or(0.0, |end| end.y());
    };
    let secant = |end: usize| {
        let step = *points.get(end)? - *points.get(end.checked_sub(1)?)?;
        Some(step.y() / step.x())
    };
    let slope = |point: usize| match (secant(point), secant(point + 1)) {
        (Some(a), Some(b)) if a * b > 0.0 => 2.0 / (1.0 / a + 1.0 / b),
        (Some(only), None) | (None, Some(only)) => only,
        _ => 0.0,
    };
    let (width, rise) = (right.x() - left.x(), right.y() - left.y());
    let t = (x - left.x()) / width;
    let (start, end) = (slope(next - 1) * width, slope(next) * width);
    left.y() + t * (start + t * (3.0 * rise - 2.0 * start - end + t * (start + end - 2.0 * rise)))
}
