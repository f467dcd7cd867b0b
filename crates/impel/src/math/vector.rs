//! The vector type.

use std::array;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, Index, IndexMut, Mul, MulAssign, Neg, Sub, SubAssign};

/// The squared lengths that an `f32` holds to full precision.
pub(super) const PLAIN_SQUARES: std::ops::Range<f32> = 1e-30..1e38;

/// A point, velocity or force in `D` dimensions. y points up.
///
/// Whatever takes a vector also takes an array, and with the `mint` feature the vectors of glam,
/// nalgebra and others convert both ways.
///
/// ```
/// let v = impel::Vector::from([3.0, 4.0]);
/// assert_eq!(v.length(), 5.0);
/// assert_eq!(v.limit(2.5).to_array(), [1.5, 2.0]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vector<const D: usize>([f32; D]);

impl<const D: usize> Vector<D> {
    /// All zeros.
    pub const ZERO: Self = Self([0.0; D]);

    /// A vector with these parts.
    #[inline(always)]
    pub const fn new(parts: [f32; D]) -> Self {
        Self(parts)
    }

    /// A vector whose part on each axis is `part(axis)`.
    #[inline(always)]
    pub fn from_fn(part: impl FnMut(usize) -> f32) -> Self {
        Self(array::from_fn(part))
    }

    /// The parts.
    #[inline(always)]
    pub const fn to_array(self) -> [f32; D] {
        self.0
    }

    /// The same vector in `N` dimensions: parts are dropped, or zeros added.
    #[inline(always)]
    pub fn resize<const N: usize>(self) -> Vector<N> {
        Vector::from_fn(|axis| if axis < D { self.0[axis] } else { 0.0 })
    }

    /// The first part.
    #[inline(always)]
    pub fn x(self) -> f32 {
        self.resize::<3>().0[0]
    }

    /// The second part.
    #[inline(always)]
    pub fn y(self) -> f32 {
        self.resize::<3>().0[1]
    }

    /// The third part; 0 in 2D.
    #[inline(always)]
    pub fn z(self) -> f32 {
        self.resize::<3>().0[2]
    }

    /// The dot product.
    #[inline(always)]
    pub fn dot(self, other: Self) -> f32 {
        let mut sum = self.0[0] * other.0[0];
        for axis in 1..D {
            sum += self.0[axis] * other.0[axis];
        }
        sum
    }

    /// The cross product. In 2D only its z is not zero.
    #[inline(always)]
    pub fn cross(self, other: Self) -> Vector<3> {
        let ([ax, ay, az], [bx, by, bz]) = (self.resize().0, other.resize().0);
        Vector([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx])
    }

    /// The square of the length.
    #[inline(always)]
    pub fn length_squared(self) -> f32 {
        self.dot(self)
    }

    /// The length.
    #[inline(always)]
    pub fn length(self) -> f32 {
        self.direction_and_length().1
    }

    /// The unit vector along this one; zero for zero.
    #[inline(always)]
    pub fn direction(self) -> Self {
        self.direction_and_length().0
    }

    /// The unit vector and the length, at the cost of one.
    #[inline(always)]
    pub fn direction_and_length(self) -> (Self, f32) {
        let squared = self.length_squared();
        if PLAIN_SQUARES.contains(&squared) {
            let length = squared.sqrt();
            (self / length, length)
        } else if self == Self::ZERO {
            (Self::ZERO, 0.0)
        } else {
            self.extreme_direction_and_length()
        }
    }

    /// The square of a length below 1e-19 or above 1e19 does not fit an `f32`.
    #[cold]
    fn extreme_direction_and_length(self) -> (Self, f32) {
        let length =
            self.0.iter().map(|&part| f64::from(part) * f64::from(part)).sum::<f64>().sqrt();
        (Self::from_fn(|axis| (f64::from(self.0[axis]) / length) as f32), length as f32)
    }

    /// This vector, shortened to `most` if it is longer.
    #[inline(always)]
    #[must_use]
    pub fn limit(self, most: f32) -> Self {
        /// Below this share of the limit's square, rounding cannot matter, and no root is needed.
        const PLAINLY_SHORT: f32 = 0.99;
        if self.length_squared() < PLAINLY_SHORT * most * most {
            return self;
        }
        let (direction, length) = self.direction_and_length();
        if length > most { direction * most } else { self }
    }

    /// This vector turned counter-clockwise about z, in radians.
    #[inline]
    #[must_use]
    pub fn rotate(self, angle: f32) -> Self {
        let (sin, cos) = libm::sincosf(angle);
        let (x, y) = (self.x(), self.y());
        Vector([x * cos - y * sin, x * sin + y * cos, self.z()]).resize()
    }

    /// The xy part turned a quarter turn counter-clockwise, with no z.
    #[inline(always)]
    #[must_use]
    pub fn perpendicular(self) -> Self {
        Vector([-self.y(), self.x()]).resize()
    }

    /// Whether no part is infinite or NaN.
    #[inline]
    pub fn is_finite(self) -> bool {
        self.0.iter().all(|part| part.is_finite())
    }
}

impl<const D: usize> Default for Vector<D> {
    fn default() -> Self {
        Self::ZERO
    }
}

impl<const D: usize> From<[f32; D]> for Vector<D> {
    #[inline(always)]
    fn from(parts: [f32; D]) -> Self {
        Self(parts)
    }
}

impl<const D: usize> From<Vector<D>> for [f32; D] {
    #[inline(always)]
    fn from(vector: Vector<D>) -> Self {
        vector.0
    }
}

impl<const D: usize> Index<usize> for Vector<D> {
    type Output = f32;

    #[inline(always)]
    fn index(&self, axis: usize) -> &f32 {
        &self.0[axis]
    }
}

impl<const D: usize> IndexMut<usize> for Vector<D> {
    #[inline(always)]
    fn index_mut(&mut self, axis: usize) -> &mut f32 {
        &mut self.0[axis]
    }
}

macro_rules! operator {
    ($Op:ident $op:ident $($Assign:ident $assign:ident)?, $Right:ty, |$left:ident, $right:ident, $axis:ident| $part:expr) => {
        impl<const D: usize> $Op<$Right> for Vector<D> {
            type Output = Self;

            #[inline(always)]
            fn $op(self, $right: $Right) -> Self {
                let mut $left = self;
                for $axis in 0..D {
                    $left.0[$axis] = $part;
                }
                $left
            }
        }

        $(impl<const D: usize> $Assign<$Right> for Vector<D> {
            #[inline(always)]
            fn $assign(&mut self, right: $Right) {
                *self = $Op::$op(*self, right);
            }
        })?
    };
}

operator!(Add add AddAssign add_assign, Vector<D>, |a, b, axis| a.0[axis] + b.0[axis]);
operator!(Sub sub SubAssign sub_assign, Vector<D>, |a, b, axis| a.0[axis] - b.0[axis]);
operator!(Mul mul MulAssign mul_assign, f32, |a, factor, axis| a.0[axis] * factor);
operator!(Div div, f32, |a, divisor, axis| a.0[axis] / divisor);

impl<const D: usize> Mul<Vector<D>> for f32 {
    type Output = Vector<D>;

    #[inline(always)]
    fn mul(self, vector: Vector<D>) -> Vector<D> {
        vector * self
    }
}

impl<const D: usize> Neg for Vector<D> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        self * -1.0
    }
}

impl<const D: usize> Sum for Vector<D> {
    fn sum<I: Iterator<Item = Self>>(vectors: I) -> Self {
        vectors.fold(Self::ZERO, Add::add)
    }
}

#[cfg(feature = "mint")]
macro_rules! mint_conversions {
    ($($Mint:ident $size:literal),*) => {$(
        impl From<mint::$Mint<f32>> for Vector<$size> {
            fn from(vector: mint::$Mint<f32>) -> Self {
                Self(vector.into())
            }
        }

        impl From<Vector<$size>> for mint::$Mint<f32> {
            fn from(vector: Vector<$size>) -> Self {
                vector.0.into()
            }
        }
    )*};
}

#[cfg(feature = "mint")]
mint_conversions!(Vector2 2, Vector3 3, Point2 2, Point3 3);
