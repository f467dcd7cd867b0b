//! What a search of a [`BallTree`](super::BallTree) measures from: a point, a box or a ray.
//!
//! A gauge only rules things out, so it may fall short of a distance but must never exceed it. The
//! caller measures whatever is left exactly, and so no result depends on a tree's shape.

use fearless_simd::{Simd, f32x8, mask32x8, prelude::*};

use super::BallPath;
use crate::Vector;
use crate::math::{Laps, Space, Wide, clamp, max, only, positive};

/// The share of a length that is allowed for rounding: some thirty times what one operation loses.
pub(super) const ROUNDING: f32 = 2e-6;
/// Lengths between these two can be squared in an `f32`.
const SHORTEST: f32 = 1e-18;
const LONGEST: f32 = 1e18;

/// The size of a box or ball that is not there. Every gauge finds it infinitely far away.
pub(super) const VACANT: f32 = f32::NEG_INFINITY;

/// A box in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Extents<S: Simd, const D: usize> {
    pub center: Wide<S, D>,
    pub half: Wide<S, D>,
}

pub(crate) trait Gauge<const D: usize> {
    /// A reading for each box. It is never negative, and it rises with distance.
    fn read<S: Simd>(&self, simd: S, boxes: Extents<S, D>) -> f32x8<S>;

    /// The most that it reads for a box which holds something within `reach`. It is finite.
    fn limit(&self, reach: f32) -> f32;
}

/// A point or a box. It reads squared distances, the short way round a world that wraps.
pub(crate) struct Vicinity<const D: usize> {
    center: Vector<D>,
    half: Vector<D>,
    laps: Option<Laps<D>>,
}

impl<const D: usize> Vicinity<D> {
    #[inline]
    pub fn point(space: &Space<D>, point: Vector<D>) -> Self {
        // From too far away to measure, nothing is ruled out.
        let half = |axis: usize| if point[axis].abs() < LONGEST { SHORTEST } else { f32::MAX };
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

    /// Which of some balls may be within `reach`, and which seem to be well within it.
    #[inline(always)]
    pub fn sift<S: Simd>(
        &self,
        center: Wide<S, D>,
        radius: f32x8<S>,
        reach: f32,
    ) -> [mask32x8<S>; 2] {
        let readings = self.read(radius.simd, Extents { center, half: Wide::zero(radius.simd) });
        let both = radius + clamp(reach, 0.0, 10.0 * LONGEST);
        let squared = both * both;
        let is_there = radius.simd_ge(0.0);
        [
            is_there & readings.simd_le(squared * (1.0 + 2.0 * ROUNDING)),
            readings.simd_le(squared * (1.0 - 2.0 * ROUNDING)),
        ]
    }

    /// Whether what seems to be well within `reach` truly is. The margins of a box or a wrap make
    /// things seem nearer, and so does that of a point if the reach is tiny.
    #[inline]
    pub fn is_accurate(&self, reach: f32) -> bool {
        let is_point = (0..D).all(|axis| self.half[axis] == SHORTEST);
        is_point && self.laps.is_none() && (10.0 * SHORTEST / ROUNDING..LONGEST).contains(&reach)
    }
}

impl<const D: usize> Gauge<D> for Vicinity<D> {
    #[inline(always)]
    fn read<S: Simd>(&self, simd: S, boxes: Extents<S, D>) -> f32x8<S> {
        let mut gap = boxes.center - Wide::splat(simd, self.center);
        let mut room = boxes.half + Wide::splat(simd, self.half);
        if let Some(laps) = &self.laps {
            // The short way keeps the rounding of the long one.
            for axis in 0..D {
                room.0[axis] += gap.0[axis].abs() * ROUNDING;
            }
            gap = gap.shortest(laps);
            for axis in 0..D {
                // Too many laps to count give infinity or NaN, in place of at most half of one.
                gap.0[axis] = only(gap.0[axis].abs().simd_lt(f32::INFINITY), gap.0[axis]);
            }
        }
        for axis in 0..D {
            gap.0[axis] = positive(gap.0[axis].abs() - room.0[axis]);
        }
        gap.dot(gap)
    }

    /// A box that holds the point may hold a ball that is any depth around it, so a negative reach
    /// rules out no more than zero does.
    #[inline(always)]
    fn limit(&self, reach: f32) -> f32 {
        let reach = clamp(reach, 0.0, 10.0 * LONGEST) * (1.0 + ROUNDING);
        reach * reach
    }
}

/// The path of a ball at unit speed. It reads distances along the path, and infinity for a miss.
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
        let (from, velocity) = (path.from.narrow(), path.velocity.narrow());
        Self {
            // No ray reaches a body from this far, and sums of these stay finite.
            from: Vector::from_fn(|axis| clamp(from[axis], -LONGEST, LONGEST)),
            pace: Vector::from_fn(|axis| 1.0 / max(velocity[axis].abs(), SLOWEST)),
            sign: Vector::from_fn(|axis| 1f32.copysign(velocity[axis])),
            radius: (path.radius + NARROWING * path.from.largest()) as f32 + SHORTEST,
        }
    }
}

impl<const D: usize> Gauge<D> for Beam<D> {
    #[inline(always)]
    fn read<S: Simd>(&self, simd: S, boxes: Extents<S, D>) -> f32x8<S> {
        let offset = boxes.center - Wide::splat(simd, self.from);
        let mut scale = f32x8::splat(simd, self.radius);
        for axis in 0..D {
            scale += offset.0[axis].abs() + boxes.half.0[axis];
        }
        let never = f32x8::splat(simd, f32::INFINITY);
        let (mut enter, mut leave) = (f32x8::splat(simd, 0.0), never);
        for axis in 0..D {
            let ahead = offset.0[axis] * self.sign[axis];
            let half = boxes.half.0[axis] + self.radius + scale * ROUNDING;
            enter = enter.max((ahead - half) * self.pace[axis]);
            leave = leave.min((ahead + half) * self.pace[axis]);
        }
        enter.simd_le(leave).select(positive(enter), never)
    }

    #[inline(always)]
    fn limit(&self, reach: f32) -> f32 {
        clamp(reach, 0.0, LONGEST)
    }
}
