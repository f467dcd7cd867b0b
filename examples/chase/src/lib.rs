//! The rules of a horde game. They need no window, so tests can play it. Start with [`game`].

pub mod arena;
pub mod bullets;
pub mod enemies;
pub mod flail;
pub mod game;
pub mod grenades;
pub mod history;
pub mod pickups;
pub mod player;
pub mod tally;
pub mod turrets;

use macroquad::math::Vec2;

/// Turns one of impel's vectors into one of the game's. `to_array` goes the other way.
pub fn vec(vector: impl Into<[f32; 2]>) -> Vec2 {
    Vec2::from_array(vector.into())
}
