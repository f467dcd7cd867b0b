//! Angles, and turning one direction toward another.

use std::f32::consts::{PI, TAU};
use std::ops::{Add, Mul};

use fearless_simd::{Simd, f32x8, prelude::*};

use super::{LANES, Vector, Wide, gather, gather_wide};

/// Up to this angle, the first terms that Taylor's series leaves out are lost in rounding.
const SMALL: f32 = 0.5;

/// Below this share of a vector, the side of a heading that it lies on is rounding, and any will do.
const LEAST_SINE: f32 = 1e-4;

/// The same angle, from -π to π.
pub(crate) fn principal(angle: f32) -> f32 {
    if angle.abs() <= PI { angle } else { angle - TAU * libm::roundf(angle / TAU) }
}

/// The sine and cosine. The small angles that a body turns by in a step take a few multiplications.
#[inline(always)]
pub(crate) fn sin_cos(angle: f32) -> (f32, f32) {
    if angle.abs() > SMALL { libm::sincosf(angle) } else { small_sin_cos(angle) }
}

/// [`sin_cos`] in each lane, to the bit.
#[inline(always)]
pub(crate) fn sin_cos_lanes<S: Simd>(angles: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    if angles.abs().simd_le(SMALL).all_true() {
        return small_sin_cos(angles);
    }
    let each = angles.to_array().map(sin_cos);
    (gather(angles.simd, &each, |it| it.0), gather(angles.simd, &each, |it| it.1))
}

/// For a number, or for lanes. The terms are taken in pairs, which need not wait for each other.
#[inline(always)]
fn small_sin_cos<T>(angle: T) -> (T, T)
where
    T: Copy + Add<Output = T> + Mul<Output = T> + Mul<f32, Output = T> + Add<f32, Output = T>,
{
    let square = angle * angle;
    let fourth = square * square;
    let sin = (square * (-1.0 / 6.0) + 1.0) + fourth * (square * (-1.0 / 5040.0) + 1.0 / 120.0);
    let rest = (square * (-1.0 / 720.0) + 1.0 / 24.0) + fourth * (1.0 / 40_320.0);
    (angle * sin, (square * -0.5 + 1.0) + fourth * rest)
}

/// Turns a unit vector toward the direction of `to`, which is not zero, by at most `most` radians.
#[inline(always)]
pub(crate) fn turn_heading<const D: usize>(from: Vector<D>, to: Vector<D>, most: f32) -> Vector<D> {
    let (side, across) = side_toward(from, to);
    let (along, (sin, cos)) = (to.dot(from), sin_cos(most));
    // The first product is the sine of `most` less the angle between them.
    let is_in_reach = sin * along - cos * across >= 0.0 && (most > 0.0 || along > 0.0);
    if is_in_reach || most >= PI { to.direction() } else { from * cos + side * sin }
}

/// [`turn_heading`] in each lane, to the bit. Only a plain turn, which falls short of `to`, is quick.
#[inline(always)]
pub(crate) fn turn_headings<S: Simd, const D: usize>(
    from: Wide<S, D>,
    to: Wide<S, D>,
    most: f32x8<S>,
) -> Wide<S, D> {
    let (simd, along, (sin, cos)) = (most.simd, to.dot(from), sin_cos_lanes(most));
    let least = along.abs() * LEAST_SINE;
    let mut is_plain = most.simd_lt(PI);
    let (side, across) = if D == 2 {
        let across = to.dot(from.perpendicular());
        (from.perpendicular() * f32x8::splat(simd, 1.0).copysign(across + least), across.abs())
    } else {
        let (side, across) = (to - from * along).exact_direction_and_length();
        is_plain &= across.simd_gt(least);
        (side, across)
    };
    is_plain &= (sin * along - cos * across).simd_lt(0.0);
    let turned = from * cos + side * sin;
    if is_plain.all_true() {
        return turned;
    }
    let (mut turned, from, to) = (turned.to_vectors(), from.to_vectors(), to.to_vectors());
    for lane in (0..LANES).filter(|lane| is_plain.to_bitmask() >> lane & 1 == 0) {
        turned[lane] = turn_heading(from[lane], to[lane], most[lane]);
    }
    gather_wide(simd, &turned, |&heading| heading)
}

/// The unit vector at right angles to `from` on the side of `to`, and the part of `to` along that.
#[inline(always)]
fn side_toward<const D: usize>(from: Vector<D>, to: Vector<D>) -> (Vector<D>, f32) {
    let (left, along) = (from.perpendicular(), to.dot(from));
    let least = LEAST_SINE * along.abs();
    if D == 2 {
        let across = to.dot(left);
        return (left * 1.0_f32.copysign(across + least), across.abs());
    }
    match (to - from * along).direction_and_length() {
        (side, across) if across > least => (side, across),
        (_, across) if left != Vector::ZERO => (left.direction(), across),
        (_, across) => (Vector::new([1.0]).resize(), across),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;
    use crate::exec::baseline;

    fn lanes_match_single_turns<const D: usize>() {
        let mut random = Random::new(3);
        for round in 0..2000 {
            let limit = [0.0, 0.01, 0.4, 4.0][round % 4];
            let cases: [_; LANES] = std::array::from_fn(|lane| {
                let from = random.direction::<D>();
                // Some lie straight ahead or straight behind, where the side is in doubt.
                let to = if lane == round % 23 { from } else { random.direction() };
                (from, to * random.between(-9.0, 9.0), random.between(0.0, limit))
            });
            let turned = baseline!(simd => {
                let from = gather_wide(simd, &cases, |case| case.0);
                let to = gather_wide(simd, &cases, |case| case.1);
                turn_headings(from, to, gather(simd, &cases, |case| case.2)).to_vectors()
            });
            assert_eq!(turned, cases.map(|(from, to, most)| turn_heading(from, to, most)));
        }
    }

    #[test]
    fn turns_in_lanes_have_the_bits_of_single_turns() {
        lanes_match_single_turns::<2>();
        lanes_match_single_turns::<3>();
    }
}
