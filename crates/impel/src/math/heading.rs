//! Angles, and turning one direction toward another.

use std::f32::consts::{PI, TAU};

use super::Vector;

/// The same angle, from -π to π.
pub(crate) fn principal(angle: f32) -> f32 {
    if angle.abs() <= PI { angle } else { angle - TAU * libm::roundf(angle / TAU) }
}

/// Turns one unit vector toward another, by at most `most` radians.
pub(crate) fn turn_heading<const D: usize>(from: Vector<D>, to: Vector<D>, most: f32) -> Vector<D> {
    if most >= PI {
        return to;
    }
    let (side, sine) = (to - from * to.dot(from)).direction_and_length();
    if libm::atan2f(sine, to.dot(from)) <= most {
        return to;
    }
    // Facing exactly the wrong way, any side will do.
    let side = match from.perpendicular().direction() {
        _ if sine > 1e-4 => side,
        level if level != Vector::ZERO => level,
        _ => Vector::new([1.0]).resize(),
    };
    let (sin, cos) = libm::sincosf(most);
    from * cos + side * sin
}
