//! The horde. Each enemy has a `goal` and a `cruise`, and keeps its health in its `data`.

use impel::forces::{Navigate, Separation};
use impel::{Body, BodyId, Force, Result, World2};
use macroquad::math::Vec2;

use crate::game::Game;
use crate::{arena, pickups};

/// About as many as fill the arena.
pub const MOST: usize = 5000;
/// The size of a wave grows by one in this many steps, which is five seconds.
const STEPS_TO_GROW: u64 = 300;
/// Ten waves a second look like a steady stream.
const STEPS_BETWEEN_WAVES: u64 = 6;

pub struct Kind {
    pub health: u64,
    pub radius: f32,
    pub mass: f32,
    pub cruise: f32,
}

/// Most of the horde. Any hit kills it.
pub const RUNNER: Kind = Kind { health: 1, radius: 0.3, mass: 1.0, cruise: 4.0 };
/// One in forty. It takes four shots, and a blast barely moves it.
pub const BRUTE: Kind = Kind { health: 12, radius: 0.7, mass: 4.0, cruise: 3.0 };

/// These two forces are all the wits that the horde has.
pub fn add_forces(world: &mut World2) -> Result<()> {
    world.add_force(Navigate::own_goal().response(0.4).on("enemies"))?;
    world.add_force(Separation::new(1.0).weight(12.0).on("enemies")).map(drop)
}

pub fn add(world: &mut World2, kind: &Kind, at: Vec2) -> Result<BodyId> {
    let enemy = Body::at(at.to_array()).group("enemies").radius(kind.radius).mass(kind.mass);
    // Unlike `max_speed`, `cruise` lets a blast throw it. `max_force` then brakes it.
    let enemy = enemy.goal("player").cruise(kind.cruise).max_force(25.0 * kind.mass);
    // They do not collide with each other, since `Separation` spreads a crowd for less.
    let enemy = enemy.collide(["player", "bullets", "flail"]);
    world.add_body(enemy.face_velocity(true).data(kind.health))
}

pub fn send_wave(game: &mut Game) -> Result<()> {
    let steps = game.world.steps();
    if !steps.is_multiple_of(STEPS_BETWEEN_WAVES) {
        return Ok(());
    }
    let room = MOST.saturating_sub(game.world.bodies_in("enemies").count());
    for _ in 0..room.min(2 + (steps / STEPS_TO_GROW) as usize) {
        let kind = if game.tally.roll() > 0.95 { &BRUTE } else { &RUNNER };
        let at = arena::entrance(game.place_of(game.player), game.tally.roll());
        add(&mut game.world, kind, at)?;
    }
    Ok(())
}

/// An enemy may be gone already, since several things can strike it in one step.
pub fn hurt(game: &mut Game, enemy: BodyId, damage: u64) -> Result<()> {
    let Some(health) = game.world.body(enemy).map(|body| body.data()) else { return Ok(()) };
    if damage < health {
        return game.world.edit_body(enemy, |body| body.data(health - damage));
    }
    game.tally.kills += 1;
    pickups::leave(game, game.place_of(enemy))?;
    game.world.remove_body(enemy).map(drop)
}
