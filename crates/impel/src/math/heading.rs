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
    let x = angle * angle;
    let sin = angle * (1.0 + x * (-1.0 / 6.0 + x * (1.0 / 120.0 + x * (-1.0 / 5040.0))));
    (sin, 1.0 + x * (-0.5 + x * (1.0 / 24.0 + x * (-1.0 / 720.0 + x * (1.0 / 40_320.0)))))
}

/// Turns one unit vector toward another, by at most `most` radians.
#[inline]
pub(crate) fn turn_heading<const D: usize>(from: Vector<D>, to: Vector<D>, most: f32) -> Vector<D> {
    /// Below this, the side that `to` lies on is rounding.
    const LEAST_SINE: f32 = 1e-4;
    if most >= PI {
        return to;
    }
    let (side, sine) = (to - from * to.dot(from)).direction_and_length();
    let (sin, cos) = sin_cos(most);
    // The sine of `most` less the angle between them.
    if sin * to.dot(from) - cos * sine >= 0.0 && (most > 0.0 || to.dot(from) > 0.0) {
        return to;
    }
    // Facing exactly the wrong way, any side will do.
    let any_side = || match from.perpendicular().direction() {
        level if level != Vector::ZERO => level,
        _ => Vector::new([1.0]).resize(),
    };
    let side = if sine > LEAST_SINE { side } else { any_side() };
    from * cos + side * sin
}
