//! A grenade's fuse is its `lifetime`. When it expires, a blast throws every enemy within a ball.

use impel::{Body, Result};
use macroquad::math::Vec2;

use crate::game::Game;
use crate::{enemies, vec};

/// The `data` of a grenade. An `expire` event carries it, since the body is gone by then.
pub const MARK: u64 = u64::MAX;
pub const REACH: f32 = 10.0;
/// Within this, it also hurts.
pub const DEADLY_REACH: f32 = 4.0;
/// What a blast gives an enemy at its centre. It falls to nothing at `REACH`.
pub const IMPULSE: f32 = 45.0;
pub const FUSE: f32 = 0.5;

pub fn throw(game: &mut Game, target: Vec2) -> Result<()> {
    let Some(left) = game.tally.grenades.checked_sub(1) else { return Ok(()) };
    game.tally.grenades = left;
    let from = game.place_of(game.player);
    let grenade = Body::at(from.to_array()).velocity(((target - from) / FUSE).to_array());
    game.world.add_body(grenade.group("grenades").radius(0.4).lifetime(FUSE).data(MARK)).map(drop)
}

pub fn blast(game: &mut Game, center: Vec2) -> Result<()> {
    let (mut thrown, mut velocities, mut burnt) = (vec![], vec![], vec![]);
    for enemy in game.group("enemies") {
        let away = vec(enemy.position()) - center;
        if away.length() > REACH {
            continue;
        }
        let impulse = away.normalize_or_zero() * IMPULSE * (1.0 - away.length() / REACH).max(0.0);
        thrown.push(enemy.id());
        velocities.push((vec(enemy.velocity()) + impulse / enemy.mass()).to_array());
        if away.length() < DEADLY_REACH {
            burnt.push(enemy.id());
        }
    }
    // One call writes them all.
    game.world.set_velocities(&thrown[..], &velocities)?;
    game.blasts.push((center, game.world.steps()));
    burnt.into_iter().try_for_each(|enemy| enemies::hurt(game, enemy, 6))
}
