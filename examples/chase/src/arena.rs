//! The room, and the game's own rule for moving in it.

use macroquad::math::{Vec2, vec2};

pub const HALF_SIZE: Vec2 = vec2(16.0, 9.0);
pub const PILLARS: [(Vec2, f32); 4] = [
    (vec2(-8.0, 3.0), 2.0),
    (vec2(-4.0, -4.5), 1.5),
    (vec2(5.0, 4.0), 1.5),
    (vec2(9.0, -3.0), 2.2),
];
/// Of the player, and of each enemy.
pub const RADIUS: f32 = 0.4;

/// The nearest place where the player may stand.
pub fn standing_room(wanted: Vec2) -> Vec2 {
    let inside = wanted.clamp(-HALF_SIZE + RADIUS, HALF_SIZE - RADIUS);
    PILLARS.iter().fold(inside, |at, &(center, radius)| {
        center + (at - center).clamp_length_min(radius + RADIUS)
    })
}

/// The corner that is furthest from `point`.
pub fn far_corner(point: Vec2) -> Vec2 {
    -point.signum() * (HALF_SIZE - 1.0)
}
