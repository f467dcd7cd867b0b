//! Offsets in a world that may wrap.

use super::{Precise, Vector};

/// Which axes wrap, and where.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Space<const D: usize> {
    /// The lower edge on each axis that wraps.
    pub origin: Vector<D>,
    /// The size of each axis that wraps; infinite on the others.
    pub period: Vector<D>,
}

impl<const D: usize> Space<D> {
    pub const OPEN: Self = Self { origin: Vector::ZERO, period: Vector::new([f32::INFINITY; D]) };

    /// Its x and y alone.
    pub fn flat(&self) -> Space<2> {
        Space { origin: self.origin.resize(), period: self.period.resize() }
    }

    pub fn wraps(&self) -> bool {
        (0..D).any(|axis| self.period[axis].is_finite())
    }

    /// The same place, within the part of space that wraps.
    pub fn wrapped(&self, point: Vector<D>) -> Vector<D> {
        Vector::from_fn(|axis| {
            let laps = ((point[axis] - self.origin[axis]) / self.period[axis]).floor();
            if laps == 0.0 { point[axis] } else { point[axis] - laps * self.period[axis] }
        })
    }

    /// The shortest offset from one point to another.
    #[inline(always)]
    pub fn offset(&self, from: Vector<D>, to: Vector<D>) -> Vector<D> {
        self.shortest(to - from)
    }

    /// The whole laps to add to `point`, to bring it nearest to `near`.
    #[inline]
    pub fn lap(&self, near: Precise<D>, point: Precise<D>) -> Precise<D> {
        Precise::from_fn(|axis| {
            let (period, apart) = (f64::from(self.period[axis]), near[axis] - point[axis]);
            if apart.abs() > 0.5 * period { period * libm::round(apart / period) } else { 0.0 }
        })
    }

    /// The shortest offset that leads to the same place as `offset`.
    #[inline(always)]
    pub fn shortest(&self, mut offset: Vector<D>) -> Vector<D> {
        for axis in 0..D {
            let (period, size) = (self.period[axis], offset[axis].abs());
            if size > period {
                offset[axis] -= period * libm::roundf(offset[axis] / period);
            } else if size > 0.5 * period {
                offset[axis] -= period.copysign(offset[axis]);
            }
        }
        offset
    }
}
