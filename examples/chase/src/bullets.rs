//! Bullets accept only enemies, so they pass each other and the player. They expire by `lifetime`.

use impel::{Body, BodyId, Result, World2};
use macroquad::math::Vec2;

use crate::enemies;
use crate::game::Game;

/// Half a runner's, so that a near miss still hits.
pub const RADIUS: f32 = 0.15;
/// More than a runner's width in each step, which a sensor does not miss.
pub const SPEED: f32 = 50.0;
/// A shot flies 35, so the far side of the arena is out of range.
pub const SECONDS: f64 = 0.7;

pub fn fire(world: &mut World2, from: Vec2, toward: Vec2, damage: u64) -> Result<BodyId> {
    let velocity = (toward - from).normalize_or(Vec2::X) * SPEED;
    let bullet = Body::at(from.to_array()).velocity(velocity.to_array()).radius(RADIUS);
    // As a sensor, it reports what it meets and does not bounce off.
    let bullet = bullet.group("bullets").sensor(true).collide(["enemies"]);
    world.add_body(bullet.lifetime(SECONDS).data(damage))
}

/// A bullet's `data` is the damage that it has left, so a strong one goes through several enemies.
pub fn strike(game: &mut Game, bullet: BodyId, enemy: BodyId) -> Result<()> {
    let data = |id| game.world.body(id).map(|body| body.data());
    let (Some(damage), Some(health)) = (data(bullet), data(enemy)) else { return Ok(()) };
    enemies::hurt(game, enemy, damage)?;
    if damage > health {
        game.world.edit_body(bullet, |body| body.data(damage - health))
    } else {
        game.world.remove_body(bullet).map(drop)
    }
}
