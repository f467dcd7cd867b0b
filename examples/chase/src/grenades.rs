//! A grenade's fuse is its `lifetime`. When it expires, a blast throws every enemy within a ball.

use impel::{Body, Filter, Result, World2};
use macroquad::math::Vec2;

use crate::game::Game;
use crate::{enemies, vec};

/// The `data` of a grenade. An `expire` event carries it, since the body is gone by then.
pub const MARK: u64 = u64::MAX;
/// Wide enough to open a way out through a crowd.
pub const REACH: f32 = 10.0;
/// Within this, it also hurts. It is under half of `REACH`, so most enemies are only thrown.
pub const DEADLY_REACH: f32 = 4.0;
/// What a blast gives an enemy at its centre. It falls to nothing at `REACH`.
pub const IMPULSE: f32 = 45.0;
/// Half of a brute's health.
const DAMAGE: u64 = 6;
/// Short, so that the horde is still where the player aimed.
pub const FUSE: f64 = 0.5;
/// A new grenade comes every five seconds, so a cornered player is never long without one.
const STEPS_TO_RESTOCK: u64 = 300;

pub fn restock(game: &mut Game) {
    if (game.world.steps() + 1).is_multiple_of(STEPS_TO_RESTOCK) {
        game.tally.grenades += 1;
    }
}

pub fn throw(game: &mut Game, target: Vec2) -> Result<()> {
    let Some(left) = game.tally.grenades.checked_sub(1) else { return Ok(()) };
    game.tally.grenades = left;
    let from = game.place_of(game.player);
    let grenade = Body::at(from.to_array()).velocity(((target - from) / FUSE as f32).to_array());
    game.world.add_body(grenade.group("grenades").radius(0.4).lifetime(FUSE).data(MARK)).map(drop)
}

pub fn blast(game: &mut Game, center: Vec2) -> Result<()> {
    game.blasts.push((center, game.world.steps()));
    throw_back(&mut game.world, center)?;
    // The ids are collected first, because a query borrows the world.
    let horde = Filter::new().group("enemies");
    let burnt = game.world.within_ball(center.to_array(), DEADLY_REACH, &horde);
    let burnt: Vec<_> = burnt.map(|enemy| enemy.id()).collect();
    for enemy in burnt {
        enemies::hurt(game, enemy, DAMAGE)?;
    }
    Ok(())
}

/// Throws each enemy in reach away from `center`. A heavy one goes less far.
fn throw_back(world: &mut World2, center: Vec2) -> Result<()> {
    let horde = Filter::new().group("enemies");
    let (mut thrown, mut velocities) = (vec![], vec![]);
    for enemy in world.within_ball(center.to_array(), REACH, &horde) {
        let away = vec(enemy.position()) - center;
        // The query also finds an enemy whose rim is in reach and whose centre is not.
        let share = (1.0 - away.length() / REACH).max(0.0);
        let impulse = away.normalize_or_zero() * IMPULSE * share;
        thrown.push(enemy.id());
        velocities.push((vec(enemy.velocity()) + impulse / enemy.mass()).to_array());
    }
    // One call writes them all.
    world.set_velocities(&thrown[..], &velocities)
}
