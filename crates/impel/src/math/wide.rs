//! Eight numbers or vectors at once, one in each lane.
//!
//! The width is the same on every processor, so even a sum across lanes has one order everywhere.
//! Everything here must be inlined under a `dispatch!`, or it compiles to the baseline instructions.

use std::ops::{Add, AddAssign, Mul, Sub, SubAssign};

use fearless_simd::{Simd, f32x8, f64x4, i32x8, mask32x8, prelude::*, u32x8};

use super::curve::Sampler;
use super::vector::PLAIN_SQUARES;
use super::{Ends, Space, Vector};

pub(crate) const LANES: usize = 8;

/// A vector in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Wide<S: Simd, const D: usize>(pub [f32x8<S>; D]);

impl<S: Simd, const D: usize> Wide<S, D> {
    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        Self([f32x8::splat(simd, 0.0); D])
    }

    #[inline(always)]
    pub fn splat(simd: S, vector: Vector<D>) -> Self {
        let mut wide = Self::zero(simd);
        for axis in 0..D {
            wide.0[axis] = f32x8::splat(simd, vector[axis]);
        }
        wide
    }

    #[inline(always)]
    pub fn load(simd: S, columns: &[[f32; LANES]; D]) -> Self {
        let mut wide = Self::zero(simd);
        for axis in 0..D {
            wide.0[axis] = f32x8::load_array_ref(simd, &columns[axis]);
        }
        wide
    }

    #[inline(always)]
    pub fn store(self) -> [[f32; LANES]; D] {
        let mut columns = [[0.0; LANES]; D];
        for axis in 0..D {
            columns[axis] = self.0[axis].to_array();
        }
        columns
    }

    #[inline(always)]
    pub fn to_vectors(self) -> [Vector<D>; LANES] {
        let (columns, mut vectors) = (self.store(), [Vector::ZERO; LANES]);
        for lane in 0..LANES {
            for axis in 0..D {
                vectors[lane][axis] = columns[axis][lane];
            }
        }
        vectors
    }

    /// The vectors at some places of a list. In 2D each is moved whole, as the bits of one `f64`.
    #[inline(always)]
    pub fn read(simd: S, vectors: &[Vector<D>], places: &[u32; LANES]) -> Self {
        if D != 2 {
            return gather_wide(
                simd,
                places,
                #[inline(always)]
                |&place| vectors[place as usize],
            );
        }
        let mut halves = [[0.0; LANES / 2]; 2];
        for lane in 0..LANES {
            let vector = &vectors[places[lane] as usize];
            let bits = u64::from(vector[0].to_bits()) | u64::from(vector[1].to_bits()) << 32;
            halves[lane / 4][lane % 4] = f64::from_bits(bits);
        }
        let low: f32x8<S> = f64x4::load_array(simd, halves[0]).bitcast();
        let (x, y) = low.deinterleave(f64x4::load_array(simd, halves[1]).bitcast::<f32x8<S>>());
        let mut wide = Self([x; D]);
        wide.0[1] = y;
        wide
    }

    /// The reverse. Where lanes share a place, the last one wins.
    #[inline(always)]
    pub fn write(self, vectors: &mut [Vector<D>], places: &[u32; LANES]) {
        let (low, high) = self.0[0].interleave(self.0[1]);
        let halves = [low.bitcast::<f64x4<S>>().to_array(), high.bitcast::<f64x4<S>>().to_array()];
        let columns = self.store();
        for lane in 0..LANES {
            let bits = halves[lane / 4][lane % 4].to_bits();
            vectors[places[lane] as usize] = Vector::from_fn(|axis| match D {
                2 => f32::from_bits((bits >> (32 * axis)) as u32),
                _ => columns[axis][lane],
            });
        }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x8<S> {
        let mut sum = self.0[0] * other.0[0];
        for axis in 1..D {
            sum += self.0[axis] * other.0[axis];
        }
        sum
    }

    /// The unit vectors and the lengths. A vector that is too short to square has no direction.
    #[inline(always)]
    pub fn direction_and_length(self) -> (Self, f32x8<S>) {
        let length = self.dot(self).sqrt();
        let inverse = f32x8::splat(length.simd, 1.0) / length;
        (self * only(length.simd_gt(1e-18), inverse), length)
    }

    /// [`Vector::direction_and_length`] in each lane, to the bit. It divides each part, and so is slower.
    #[inline(always)]
    pub fn exact_direction_and_length(mut self) -> (Self, f32x8<S>) {
        let squared = self.dot(self);
        let (simd, length) = (squared.simd, squared.sqrt());
        if !(squared.simd_ge(PLAIN_SQUARES.start) & squared.simd_lt(PLAIN_SQUARES.end)).all_true() {
            let each = self.to_vectors().map(Vector::direction_and_length);
            return (gather_wide(simd, &each, |it| it.0), gather(simd, &each, |it| it.1));
        }
        for axis in 0..D {
            self.0[axis] /= length;
        }
        (self, length)
    }

    /// Each vector, turned a quarter to the left about z.
    #[inline(always)]
    pub fn perpendicular(self) -> Self {
        let mut turned = Self::zero(self.0[0].simd);
        (turned.0[0], turned.0[1]) = (-self.0[1], self.0[0]);
        turned
    }

    /// Each vector, shortened to `most` if it is longer.
    #[inline(always)]
    pub fn limit(self, most: f32x8<S>) -> Self {
        self * least(most / self.dot(self).sqrt(), 1.0)
    }

    /// Takes this where `mask` is set, and `other` elsewhere.
    #[inline(always)]
    pub fn or_else(mut self, mask: mask32x8<S>, other: Self) -> Self {
        for axis in 0..D {
            self.0[axis] = mask.select(self.0[axis], other.0[axis]);
        }
        self
    }

    /// The shortest offsets that lead to the same places.
    #[inline(always)]
    pub fn shortest(mut self, laps: &Laps<D>) -> Self {
        /// Adding 1.5 × 2²³ leaves no bits for a fraction, so it rounds on any processor.
        const ROUND: f32 = 12_582_912.0;
        for axis in 0..D {
            let turns = (self.0[axis] * laps.inverse[axis] + ROUND) - ROUND;
            self.0[axis] -= turns * laps.period[axis];
        }
        self
    }
}

macro_rules! operator {
    ($Op:ident $op:ident $($Assign:ident $assign:ident)?, $Right:ty, |$right:ident, $axis:ident| $part:expr) => {
        impl<S: Simd, const D: usize> $Op<$Right> for Wide<S, D> {
            type Output = Self;

            #[inline(always)]
            fn $op(mut self, $right: $Right) -> Self {
                for $axis in 0..D {
                    self.0[$axis] = $Op::$op(self.0[$axis], $part);
                }
                self
            }
        }

        $(impl<S: Simd, const D: usize> $Assign for Wide<S, D> {
            #[inline(always)]
            fn $assign(&mut self, right: Self) {
                *self = $Op::$op(*self, right);
            }
        })?
    };
}

operator!(Add add AddAssign add_assign, Wide<S, D>, |other, axis| other.0[axis]);
operator!(Sub sub SubAssign sub_assign, Wide<S, D>, |other, axis| other.0[axis]);
operator!(Mul mul, f32x8<S>, |factor, axis| factor);
operator!(Mul mul, f32, |factor, axis| factor);

/// The periods of a space and their inverses, both zero on an axis that does not wrap.
#[derive(Clone, Copy)]
pub(crate) struct Laps<const D: usize> {
    period: Vector<D>,
    inverse: Vector<D>,
}

impl<const D: usize> Laps<D> {
    pub fn of(space: &Space<D>) -> Self {
        let finite = |period: f32| if period.is_finite() { period } else { 0.0 };
        Self {
            period: Vector::from_fn(|axis| finite(space.period[axis])),
            inverse: Vector::from_fn(|axis| 1.0 / space.period[axis]),
        }
    }

    #[inline(always)]
    pub fn wraps(&self, axis: usize) -> bool {
        self.period[axis] > 0.0
    }

    /// More than the rounding in any offset between two points that are inside the space.
    #[inline(always)]
    pub fn rounding(&self) -> f32 {
        8.0 * f32::EPSILON * (0..D).map(|axis| self.period[axis]).sum::<f32>()
    }

    /// Whether each offset, with `margin` added on every axis, is shorter than half a lap.
    #[inline(always)]
    pub fn have_room_for<S: Simd>(&self, offsets: Wide<S, D>, margin: f32) -> bool {
        let mut has_room = true;
        for axis in 0..D {
            has_room &=
                ((offsets.0[axis].abs() + margin) * self.inverse[axis]).simd_lt(0.5).all_true();
        }
        has_room
    }
}

/// Zero wherever `mask` is clear, whatever was there.
#[inline(always)]
pub(crate) fn only<S: Simd>(mask: mask32x8<S>, value: f32x8<S>) -> f32x8<S> {
    mask.select(value, f32x8::splat(value.simd, 0.0))
}

/// [`min`](super::min) in each lane.
#[inline(always)]
pub(crate) fn least<S: Simd>(value: f32x8<S>, limit: impl SimdInto<f32x8<S>, S>) -> f32x8<S> {
    let limit = limit.simd_into(value.simd);
    // The one instruction of x86-64 is exactly this choice. Those of other processors are not.
    if cfg!(target_arch = "x86_64") {
        value.min(limit)
    } else {
        value.simd_lt(limit).select(value, limit)
    }
}

/// [`max`](super::max) in each lane.
#[inline(always)]
pub(crate) fn greatest<S: Simd>(value: f32x8<S>, limit: impl SimdInto<f32x8<S>, S>) -> f32x8<S> {
    let limit = limit.simd_into(value.simd);
    if cfg!(target_arch = "x86_64") {
        value.max(limit)
    } else {
        value.simd_gt(limit).select(value, limit)
    }
}

/// Each lane within 0 to 1. NaN becomes 0.
#[inline(always)]
pub(crate) fn saturate<S: Simd>(value: f32x8<S>) -> f32x8<S> {
    least(greatest(value, 0.0), 1.0)
}

/// Zero in place of a negative number. As whole numbers, their bits are in the same order.
#[inline(always)]
pub(crate) fn positive<S: Simd>(value: f32x8<S>) -> f32x8<S> {
    value.bitcast::<i32x8<S>>().max(0).bitcast()
}

impl Sampler<'_> {
    /// [`at`](Self::at) in the lanes of `wanted`, to the bit. Other lanes hold anything.
    #[inline(always)]
    pub fn at_lanes<S: Simd>(&self, x: f32x8<S>, wanted: mask32x8<S>) -> f32x8<S> {
        let (curve, one) = (self.curve, f32x8::splat(x.simd, 1.0));
        let base = x * curve.scale + curve.shift;
        let raised = match curve.power {
            1.0 if curve.points.is_none() => base,
            0.0 => one,
            2.0 => base * base,
            3.0 => base * base * base,
            4.0 => (base * base) * (base * base),
            _ => return f32x8::load_array(x.simd, self.at_each(x.to_array(), wanted.to_bitmask())),
        };
        let mut value = one / (raised * curve.scale) - self.floor;
        if curve.ends == Ends::Flat {
            let left = one - x / self.cutoff;
            value *= left * left;
        }
        only(x.simd_lt(self.cutoff), least(value, self.max))
    }

    #[inline(never)]
    fn at_each(&self, mut distances: [f32; LANES], mut wanted: u64) -> [f32; LANES] {
        while wanted != 0 {
            let distance = &mut distances[wanted.trailing_zeros() as usize % LANES];
            *distance = self.at(*distance);
            wanted &= wanted - 1;
        }
        distances
    }
}

/// For each set of eight bits, the numbers of those that are set, lowest first.
static SET_BITS: [[u32; LANES]; 1 << LANES] = {
    let mut table = [[0; LANES]; 1 << LANES];
    let mut bits = 0;
    while bits < table.len() {
        let (mut left, mut found) = (bits, 0);
        while left != 0 {
            table[bits][found] = left.trailing_zeros();
            (left, found) = (left & (left - 1), found + 1);
        }
        bits += 1;
    }
    table
};

/// Lists `first + lane` for each lane whose bit is set, and returns how many there are. All eight places
/// of `room` are written.
#[inline(always)]
pub(crate) fn list_lanes<S: Simd>(simd: S, bits: u8, first: u32, room: &mut [u32]) -> usize {
    (u32x8::load_array_ref(simd, &SET_BITS[usize::from(bits)]) + first).store_slice(room);
    bits.count_ones() as usize
}

/// A number from each item. `array::map` would do, but is not always inlined.
#[inline(always)]
pub(crate) fn gather<S: Simd, T>(
    simd: S,
    items: &[T; LANES],
    part: impl Fn(&T) -> f32,
) -> f32x8<S> {
    let mut lanes = [0.0; LANES];
    for lane in 0..LANES {
        lanes[lane] = part(&items[lane]);
    }
    f32x8::load_array(simd, lanes)
}

/// A vector from each item.
#[inline(always)]
pub(crate) fn gather_wide<S: Simd, T, const D: usize>(
    simd: S,
    items: &[T; LANES],
    part: impl Fn(&T) -> Vector<D>,
) -> Wide<S, D> {
    let mut columns = [[0.0; LANES]; D];
    for lane in 0..LANES {
        let vector = part(&items[lane]);
        for axis in 0..D {
            columns[axis][lane] = vector[axis];
        }
    }
    Wide::load(simd, &columns)
}
