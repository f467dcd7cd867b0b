//! Pickups are sensors that accept only the player. Their `data` says what they give.

use impel::{Body, BodyId, Result, World2};
use macroquad::math::Vec2;

use crate::game::Game;
use crate::tally::Tally;

pub const HEALTH: u64 = 0;
pub const GRENADES: u64 = 1;
pub const TURRET: u64 = 2;
/// Steady shooting leaves one every few seconds.
const KILLS_APART: u32 = 100;
/// A fifth of full health.
const HEALING: u32 = Tally::FULL_HEALTH / 5;
/// Long enough to lead the horde away and come back for it.
const SECONDS: f64 = 20.0;

pub fn add(world: &mut World2, gift: u64, at: Vec2) -> Result<BodyId> {
    let pickup = Body::at(at.to_array()).group("pickups").radius(0.8).lifetime(SECONDS);
    world.add_body(pickup.sensor(true).collide(["player"]).data(gift))
}

/// Some kills leave a pickup, of each kind in turn.
pub fn leave(game: &mut Game, at: Vec2) -> Result<()> {
    let kills = game.tally.kills;
    if kills.is_multiple_of(KILLS_APART) {
        add(&mut game.world, u64::from(kills / KILLS_APART % 3), at)?;
    }
    Ok(())
}

pub fn take(game: &mut Game, pickup: BodyId) -> Result<()> {
    let tally = &mut game.tally;
    match game.world.body(pickup).map(|body| body.data()) {
        Some(HEALTH) => tally.health = Tally::FULL_HEALTH.min(tally.health + HEALING),
        Some(GRENADES) => tally.grenades += 2,
        Some(TURRET) => tally.turrets += 1,
        _ => return Ok(()),
    }
    game.world.remove_body(pickup).map(drop)
}
