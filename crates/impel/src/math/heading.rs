//! Angles, and turning one direction toward another.

use std::f32::consts::{PI, TAU};

use super::Vector;

/// The same angle, from -π to π.
pub(crate) fn principal(angle: f32) -> f32 {
    if angle.abs() <= PI { angle } else { angle - TAU * libm::roundf(angle / TAU) }
}

/// The sine and cosine. The small angles that a body turns by in a step take a few multiplications.
#[inline(always)]
pub(crate) fn sin_cos(angle: f32) -> (f32, f32) {
    /// Below this, the first terms that Taylor's series leaves out are lost in rounding.
    const SMALL: f32 = 0.5;
    if angle.abs() > SMALL {
        return libm::sincosf(angle);
    }
    // The terms are taken in pairs, which need not wait for each other.
    let square = angle * angle;
    let fourth = square * square;
    let sin = (1.0 - square * (1.0 / 6.0)) + fourth * (1.0 / 120.0 - square * (1.0 / 5040.0));
    let rest = (1.0 / 24.0 - square * (1.0 / 720.0)) + fourth * (1.0 / 40_320.0);
    (angle * sin, (1.0 - square * 0.5) + fourth * rest)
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

/// The unit vector at right angles to `from` on the side of `to`, and the part of `to` along that.
#[inline(always)]
fn side_toward<const D: usize>(from: Vector<D>, to: Vector<D>) -> (Vector<D>, f32) {
    /// Below this share of `to`, the side that it lies on is rounding, and any will do.
    const LEAST_SINE: f32 = 1e-4;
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
