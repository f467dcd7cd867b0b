//! Vectors in `f64`.
//!
//! Sweeps are worked in `f64`, so the only error that could put a body on the wrong side of a wall
//! is the last rounding to `f32`, whose size is known.

use std::array;
use std::ops::{Add, AddAssign, Index, IndexMut, Mul, Neg, Sub, SubAssign};

use crate::Vector;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Precise<const D: usize>(pub [f64; D]);

/// Unlike `f64::min`, every platform agrees on zeros and NaN.
#[inline(always)]
pub(crate) fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

/// Unlike `f64::max`, every platform agrees on zeros and NaN.
#[inline(always)]
pub(crate) fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

impl<const D: usize> Precise<D> {
    pub const ZERO: Self = Self([0.0; D]);

    #[inline(always)]
    pub fn from_fn(part: impl FnMut(usize) -> f64) -> Self {
        Self(array::from_fn(part))
    }

    /// The vector that is `size` on one axis and zero on the others.
    #[inline(always)]
    pub fn along(axis: usize, size: f64) -> Self {
        Self::from_fn(|other| if other == axis { size } else { 0.0 })
    }

    #[inline(always)]
    pub fn narrow(self) -> Vector<D> {
        Vector::from_fn(|axis| self[axis] as f32)
    }

    #[inline(always)]
    pub fn resize<const N: usize>(self) -> Precise<N> {
        Precise::from_fn(|axis| if axis < D { self[axis] } else { 0.0 })
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f64 {
        (1..D).fold(self[0] * other[0], |sum, axis| sum + self[axis] * other[axis])
    }

    #[inline(always)]
    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// The size of the largest part.
    #[inline(always)]
    pub fn largest(self) -> f64 {
        self.0.iter().fold(0.0, |most, part| greater(most, part.abs()))
    }

    /// The unit vector and the length. Zero is given the direction +y.
    #[inline(always)]
    pub fn direction_and_length(self) -> (Self, f64) {
        let length = self.length();
        (if length > 0.0 { self * (1.0 / length) } else { Self::along(1, 1.0) }, length)
    }

    /// The xy part turned a quarter turn counter-clockwise.
    #[inline(always)]
    pub fn perpendicular(self) -> Self {
        Precise([-self[1], self[0]]).resize()
    }

    /// Two unit vectors at right angles to this unit vector and to each other. In 2D only the first
    /// is of use.
    #[inline]
    pub fn across(self) -> [Self; 2] {
        if D == 2 {
            return [self.perpendicular(), Self::ZERO];
        }
        let least = (1..D)
            .fold(0, |best, axis| if self[axis].abs() < self[best].abs() { axis } else { best });
        let first = self.around(Precise::along(least, 1.0)).direction_and_length().0;
        [first, first.around(self.resize())]
    }

    /// The cross product `axis × self`.
    #[inline(always)]
    pub fn around(self, axis: Precise<3>) -> Self {
        let ([ax, ay, az], [x, y, z]) = (axis.0, self.resize().0);
        Precise([ay * z - az * y, az * x - ax * z, ax * y - ay * x]).resize()
    }
}

impl<const D: usize> Default for Precise<D> {
    fn default() -> Self {
        Self::ZERO
    }
}

impl<const D: usize> From<Vector<D>> for Precise<D> {
    #[inline(always)]
    fn from(vector: Vector<D>) -> Self {
        Self::from_fn(|axis| vector[axis].into())
    }
}

impl<const D: usize> Index<usize> for Precise<D> {
    type Output = f64;

    #[inline(always)]
    fn index(&self, axis: usize) -> &f64 {
        &self.0[axis]
    }
}

impl<const D: usize> IndexMut<usize> for Precise<D> {
    #[inline(always)]
    fn index_mut(&mut self, axis: usize) -> &mut f64 {
        &mut self.0[axis]
    }
}

impl<const D: usize> Add for Precise<D> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::from_fn(|axis| self[axis] + other[axis])
    }
}

impl<const D: usize> Sub for Precise<D> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::from_fn(|axis| self[axis] - other[axis])
    }
}

impl<const D: usize> Mul<f64> for Precise<D> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        Self::from_fn(|axis| self[axis] * factor)
    }
}

impl<const D: usize> Neg for Precise<D> {
    type Output = Self;

    /// Gives no negative zeros, which outputs would show.
    #[inline(always)]
    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

impl<const D: usize> AddAssign for Precise<D> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<const D: usize> SubAssign for Precise<D> {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
