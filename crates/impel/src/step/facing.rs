//! Turns bodies to face their velocities.

use super::limiting::Limiter;
use crate::bodies::Bodies;
use crate::math::{clamp, principal, turn_heading};

/// Below this share of its cruising speed a body is parked, and its velocity is only noise.
const PARKED: f32 = 0.01;

pub(super) fn turn<const D: usize>(bodies: &mut Bodies<D>, limiter: &Limiter<D>, dt: f32) {
    if bodies.counts.facing == 0 {
        return;
    }
    for row in 0..bodies.len() {
        if !bodies.traits[row].faces_velocity() || !bodies.alive[row] {
            continue;
        }
        let Some(velocity) = limiter.gaze(row, bodies.state.velocity.get(row)) else { continue };
        let cruise = bodies.cruise(row);
        let (direction, speed) = velocity.direction_and_length();
        if speed == 0.0 || (cruise.is_finite() && speed < PARKED * cruise) {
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
