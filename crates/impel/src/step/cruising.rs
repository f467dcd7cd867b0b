//! Keeps a body's own effort from taking it past its `cruise`.
//!
//! A force that wishes for a velocity aims for that speed already. But a flock's rules only push, and so
//! would go on gaining speed up to `max_speed`, or for ever.

use crate::bodies::{Bodies, Columns};
use crate::math::max;

/// Takes out of each body's steering whatever would make it faster than both its `cruise` and its
/// present speed. That never makes the force larger.
pub(super) fn hold<const D: usize>(bodies: &Bodies<D>, steering: &mut Columns<D>, dt: f32) {
    for (row, &cruise) in bodies.given_cruise.iter().enumerate().take(steering.rows()) {
        let velocity = bodies.state.velocity.get(row);
        let leverage = dt / bodies.mass[row];
        let next = velocity + steering.get(row) * leverage;
        let most_squared = max(cruise * cruise, velocity.length_squared());
        if cruise < bodies.max_speed[row] && next.length_squared() > most_squared {
            steering.set(row, (next.limit(most_squared.sqrt()) - velocity) / leverage);
        }
    }
}
