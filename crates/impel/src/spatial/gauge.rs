//! What a search of a [`BallTree`](super::BallTree) measures from: a place, or a ray.
//!
//! A gauge only rules things out, so it may fall short of a distance but must never exceed it. The
//! caller measures whatever is left exactly, and so no result depends on a tree's shape.

use fearless_simd::{Simd, f32x8, prelude::*};

use super::BallPath;
use crate::Vector;
use crate::math::{Laps, Space, Wide, greatest, least, max};

/// The share of a length that is allowed for rounding: some thirty times what one operation loses.
pub(super) const ROUNDING: f32 = 2e-6;
/// Lengths between these two can be squared in an `f32`.
const SHORTEST: f32 = 1e-18;
const LONGEST: f32 = 1e18;

/// Eight boxes with rounded corners. A ball has no `half`, and a plain box has no `radius`. In a lane
/// that is vacant, one of those is NaN.
#[derive(Clone, Copy)]
pub(crate) struct Shapes<S: Simd, const D: usize> {
    pub center: Wide<S, D>,
    pub half: Wide<S, D>,
    pub radius: f32x8<S>,
}

pub(crate) trait Gauge<const D: usize> {
    /// No more than the distance to each shape. It is NaN for one that is vacant, or is never reached.
    fn distances<S: Simd>(&self, simd: S, shapes: Shapes<S, D>) -> f32x8<S>;
}

/// A point or a box, from which distances go the short way round a world that wraps.
pub(crate) struct Vicinity<const D: usize> {
    center: Vector<D>,
    half: Vector<D>,
    laps: Option<Laps<D>>,
}

impl<const D: usize> Vicinity<D> {
    #[inline]
    pub fn point(space: &Space<D>, point: Vector<D>) -> Self {
        // From too far away to measure, nothing is ruled out.
        let half = |axis: usize| if point[axis].abs() < LONGEST { SHORTEST } else { f32::INFINITY };
        let laps = space.wraps().then(|| Laps::of(space));
        Self { center: point, half: Vector::from_fn(half), laps }
    }

    #[inline]
    pub fn boxed(space: &Space<D>, low: Vector<D>, high: Vector<D>) -> Self {
        let mut vicinity = Self::point(space, (low + high) * 0.5);
        for axis in 0..D {
            let rounding = ROUNDING * (low[axis].abs() + high[axis].abs());
            vicinity.half[axis] += 0.5 * (high[axis] - low[axis]) + rounding;
        }
        vicinity
    }
}

impl<const D: usize> Gauge<D> for Vicinity<D> {
    #[inline(always)]
    fn distances<S: Simd>(&self, simd: S, shapes: Shapes<S, D>) -> f32x8<S> {
        let straight = shapes.center - Wide::splat(simd, self.center);
        let mut gap = match &self.laps {
            Some(laps) => straight.shortest(laps),
            None => straight,
        };
        for axis in 0..D {
            let room = shapes.half.0[axis] + self.half[axis] + straight.0[axis].abs() * ROUNDING;
            gap.0[axis] = greatest(f32x8::splat(simd, 0.0), gap.0[axis].abs() - room);
        }
        gap.dot(gap).sqrt() - shapes.radius
    }
}

/// The path of a ball at unit speed. Distances are along it, and it takes every shape for a box.
pub(crate) struct Beam<const D: usize> {
    from: Vector<D>,
    /// The distance along the path for each unit along an axis, and which way it goes on that axis.
    pace: Vector<D>,
    sign: Vector<D>,
    radius: f32,
}

impl<const D: usize> Beam<D> {
    pub fn new(path: &BallPath<D>) -> Self {
        /// Keeps the pace finite, since zero times infinity would be NaN.
        const SLOWEST: f32 = 1e-30;
        /// The share of a coordinate that is lost when it is rounded to an `f32`, with a margin.
        const NARROWING: f64 = 2e-7;
        let velocity = path.velocity.narrow();
        Self {
            from: path.from.narrow(),
            pace: Vector::from_fn(|axis| 1.0 / max(velocity[axis].abs(), SLOWEST)),
            sign: Vector::from_fn(|axis| 1f32.copysign(velocity[axis])),
            radius: (path.radius + NARROWING * path.from.largest()) as f32 + SHORTEST,
        }
    }
}

impl<const D: usize> Gauge<D> for Beam<D> {
    #[inline(always)]
    fn distances<S: Simd>(&self, simd: S, shapes: Shapes<S, D>) -> f32x8<S> {
        let offset = shapes.center - Wide::splat(simd, self.from);
        let radius = shapes.radius + self.radius;
        let mut scale = radius;
        for axis in 0..D {
            scale += offset.0[axis].abs() + shapes.half.0[axis];
        }
        let mut enter = f32x8::splat(simd, 0.0);
        let mut leave = f32x8::splat(simd, f32::INFINITY);
        for axis in 0..D {
            let ahead = offset.0[axis] * self.sign[axis];
            let half = shapes.half.0[axis] + radius + scale * ROUNDING;
            enter = greatest(enter, (ahead - half) * self.pace[axis]);
            leave = least(leave, (ahead + half) * self.pace[axis]);
        }
        enter.simd_le(leave).select(enter, f32x8::splat(simd, f32::NAN))
    }
}
