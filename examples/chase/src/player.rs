//! The player, who is pushed by the keys and hurt by whatever enemies are `touching`.

use impel::{Body, BodyId, Party, Result, World2};
use macroquad::math::Vec2;

use crate::bullets;
use crate::game::Game;

/// Wide enough to pick out in a crowd.
pub const RADIUS: f32 = 0.8;
/// Nearly three times a runner's, so the player can lead the horde in circles.
pub const SPEED: f32 = 11.0;
/// Enough to shove through a few enemies, and to stand firm while the flail swings.
const MASS: f32 = 8.0;
/// The player starts and stops in about a tenth of a second.
const DAMPING: f32 = 10.0;
/// So that even in the thick of the horde there are five seconds in which to get out.
const MOST_BITES: usize = 2;
/// Twenty shots a second make a stream that is easy to aim.
const STEPS_BETWEEN_SHOTS: u64 = 3;
/// A shot goes through three runners.
const DAMAGE: u64 = 3;

pub fn add(world: &mut World2) -> Result<BodyId> {
    let player = Body::new().name("player").radius(RADIUS).mass(MASS).damping(DAMPING);
    world.add_body(player.restitution(0.0).collide(["enemies", "pickups"]))
}

pub fn run(game: &mut Game, direction: Vec2) -> Result<()> {
    let force = direction.clamp_length_max(1.0) * SPEED * MASS * DAMPING;
    game.world.apply_force(game.player, force.to_array())
}

pub fn shoot(game: &mut Game, aim: Vec2) -> Result<()> {
    if game.world.steps().is_multiple_of(STEPS_BETWEEN_SHOTS) {
        let from = game.place_of(game.player);
        bullets::fire(&mut game.world, from, aim, DAMAGE)?;
    }
    Ok(())
}

pub fn suffer(game: &mut Game) {
    game.tally.health = game.tally.health.saturating_sub(bites(game));
}

/// A `hit` event comes only as a touch begins, so lasting harm goes by `touching`.
pub fn bites(game: &Game) -> u32 {
    let is_enemy = |other| matches!(other, Party::Body(id) if game.is_in("enemies", id));
    let touches = game.world.touching(game.player);
    let bites = touches.iter().filter(|touch| is_enemy(touch.other)).count();
    bites.min(MOST_BITES) as u32
}
