//! Turns bodies to face their velocities.

use std::f32::consts::{PI, TAU};

use crate::Vector;
use crate::bodies::{Bodies, Rows};
use crate::math::clamp;

/// Below this share of its top speed a body is parked, and its velocity is only noise.
const PARKED: f32 = 0.01;

pub(super) fn turn<const D: usize>(bodies: &mut Bodies<D>, rows: &Rows, dt: f32) {
    for row in rows.iter() {
        let (velocity, max_speed) = (bodies.state.velocity.get(row), bodies.max_speed[row]);
        let (direction, speed) = velocity.direction_and_length();
        if speed == 0.0 || (max_speed.is_finite() && speed < PARKED * max_speed) {
            continue;
        }
        let most = bodies.details[row].turn_rate * dt;
        match bodies.heading.get_mut(row) {
            Some(heading) => *heading = turn_heading(heading.direction(), direction, most),
            None => {
                let (angle, wanted) =
                    (&mut bodies.state.angle[row], libm::atan2f(velocity.y(), velocity.x()));
                let error = principal(wanted - *angle);
                *angle = if error.abs() <= most {
                    wanted
                } else {
                    principal(*angle + clamp(error, -most, most))
                };
            }
        }
    }
}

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
