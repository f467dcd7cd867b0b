//! The player, who is pushed by the keys and hurt by whatever enemies are `touching`.

use impel::{Body, BodyId, Party, Result, World2};
use macroquad::math::Vec2;

use crate::game::Game;

pub const SPEED: f32 = 11.0;
/// Enough to shove through a few enemies, and to stand firm while the flail swings.
const MASS: f32 = 8.0;
/// The player starts and stops in about a tenth of a second.
const DAMPING: f32 = 10.0;
/// So that even in the thick of the horde there is a second in which to get out.
const MOST_BITES: usize = 4;

pub fn add(world: &mut World2) -> Result<BodyId> {
    let player = Body::new().name("player").radius(0.8).mass(MASS).damping(DAMPING);
    world.add_body(player.restitution(0.0).collide(["enemies", "pickups"]))
}

pub fn run(game: &mut Game, direction: Vec2) -> Result<()> {
    let force = direction.clamp_length_max(1.0) * SPEED * MASS * DAMPING;
    game.world.apply_force(game.player, force.to_array())
}

/// A `hit` event comes only as a touch begins, so lasting harm goes by `touching`.
pub fn suffer(game: &mut Game) -> Result<()> {
    let is_enemy = |other| matches!(other, Party::Body(id) if game.is_in("enemies", id));
    let touches = game.world.touching(game.player)?;
    let bites = touches.iter().filter(|touch| is_enemy(touch.other)).count();
    game.tally.health = game.tally.health.saturating_sub(bites.min(MOST_BITES) as u32);
    Ok(())
}
