//! Boxes along the axes, singly and eight at a time.

use fearless_simd::{Simd, f32x8, mask32x8, prelude::*};

use crate::Vector;
use crate::exec::baseline;
use crate::math::{Precise, greater, lesser, max, min};

pub(super) const WIDTH: usize = 8;
/// Far beyond any coordinate, yet small enough to add and subtract.
const FAR: f32 = 1e37;

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Aabb<const D: usize> {
    pub low: Vector<D>,
    pub high: Vector<D>,
}

impl<const D: usize> Aabb<D> {
    pub const EMPTY: Self = Self { low: Vector::new([FAR; D]), high: Vector::new([-FAR; D]) };
    pub const EVERYWHERE: Self = Self { low: Self::EMPTY.high, high: Self::EMPTY.low };

    /// The box around two points and all within `margin` of them, rounded outwards.
    #[inline(always)]
    pub fn around(a: Precise<D>, b: Precise<D>, margin: f64) -> Self {
        let outwards = |end: f64, sign: f64| (end + sign * (end.abs() * 2e-7 + 1e-37)) as f32;
        Self {
            low: Vector::from_fn(|axis| outwards(lesser(a[axis], b[axis]) - margin, -1.0)),
            high: Vector::from_fn(|axis| outwards(greater(a[axis], b[axis]) + margin, 1.0)),
        }
    }

    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self {
            low: Vector::from_fn(|axis| min(self.low[axis], other.low[axis])),
            high: Vector::from_fn(|axis| max(self.high[axis], other.high[axis])),
        }
    }

    #[inline(always)]
    pub fn overlaps(self, other: Self) -> bool {
        (0..D).fold(true, |all, axis| {
            all & (self.low[axis] < other.high[axis]) & (self.high[axis] > other.low[axis])
        })
    }

    /// The box of all that is within `margin` of this one as it goes by `travel`.
    #[inline(always)]
    pub fn swept(self, travel: Vector<D>, margin: f32) -> Self {
        let low = Vector::from_fn(|axis| self.low[axis] + min(travel[axis], 0.0) - margin);
        let high = Vector::from_fn(|axis| self.high[axis] + max(travel[axis], 0.0) + margin);
        Self { low, high }
    }

    pub fn moved(self, by: Precise<D>) -> Self {
        Self::around(by + self.low.into(), by + self.high.into(), 0.0)
    }

    #[inline(always)]
    pub fn middle(self) -> Precise<D> {
        (Precise::from(self.low) + self.high.into()) * 0.5
    }

    #[inline(always)]
    pub fn holds(self, other: Self) -> bool {
        (0..D).fold(true, |all, axis| {
            all & (self.low[axis] <= other.low[axis]) & (self.high[axis] >= other.high[axis])
        })
    }

    pub fn corners(self) -> impl Iterator<Item = Precise<D>> {
        let ends = [self.low, self.high];
        (0..1 << D)
            .map(move |bits: usize| Precise::from_fn(|axis| ends[bits >> axis & 1][axis].into()))
    }

    pub fn farthest_from(self, point: Precise<D>) -> f64 {
        self.corners().fold(0.0, |most, corner| greater(most, (corner - point).length()))
    }
}

/// Eight boxes, in columns.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BoxPack<const D: usize> {
    pub(super) low: [[f32; WIDTH]; D],
    pub(super) high: [[f32; WIDTH]; D],
}

impl<const D: usize> BoxPack<D> {
    pub(super) const EMPTY: Self = Self { low: [[FAR; WIDTH]; D], high: [[-FAR; WIDTH]; D] };

    #[inline(always)]
    pub(super) fn get(&self, lane: usize) -> Aabb<D> {
        Aabb {
            low: Vector::from_fn(|axis| self.low[axis][lane]),
            high: Vector::from_fn(|axis| self.high[axis][lane]),
        }
    }

    #[inline(always)]
    pub(super) fn set(&mut self, lane: usize, extent: Aabb<D>) {
        for axis in 0..D {
            (self.low[axis][lane], self.high[axis][lane]) = (extent.low[axis], extent.high[axis]);
        }
    }

    #[inline(always)]
    pub(super) fn whole(&self) -> Aabb<D> {
        (0..WIDTH).fold(Aabb::EMPTY, |all, lane| all.union(self.get(lane)))
    }

    #[inline(always)]
    pub(super) fn overlapping_with<S: Simd>(&self, simd: S, extent: &Aabb<D>) -> u32 {
        let mut overlaps = mask32x8::splat(simd, true);
        for axis in 0..D {
            let (low, high) =
                (f32x8::load_array(simd, self.low[axis]), f32x8::load_array(simd, self.high[axis]));
            overlaps &= low.simd_lt(extent.high[axis]) & high.simd_gt(extent.low[axis]);
        }
        overlaps.to_bitmask() as u32
    }

    /// A bit for each box that overlaps `extent`. One search is too short to repay choosing wider
    /// instructions, so this and `crossed` use those that every processor has.
    #[inline(always)]
    pub fn overlapping(&self, extent: &Aabb<D>) -> u32 {
        baseline!(simd => self.overlapping_with(simd, extent))
    }

    /// A bit for each box that `start` meets by `until`. `pace` is one over its velocity.
    #[inline(always)]
    pub(super) fn crossed<S: Simd>(
        &self,
        simd: S,
        start: &Aabb<D>,
        pace: Vector<D>,
        until: f32,
    ) -> u32 {
        let (mut enter, mut leave) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, until));
        for axis in 0..D {
            let (sides, fronts) =
                ([&self.low[axis], &self.high[axis]], [start.high[axis], start.low[axis]]);
            let first = usize::from(pace[axis] < 0.0);
            enter =
                enter.max((f32x8::load_array_ref(simd, sides[first]) - fronts[first]) * pace[axis]);
            leave = leave.min(
                (f32x8::load_array_ref(simd, sides[1 - first]) - fronts[1 - first]) * pace[axis],
            );
        }
        enter.simd_le(leave * (1.0 + 1e-6)).to_bitmask() as u32
    }
}
