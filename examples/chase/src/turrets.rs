//! A turret walks to its `goal`, and digs in when it arrives. Then it shoots what it can see.

use impel::forces::{Arrive, AvoidWalls};
use impel::{Body, BodyId, Force, Ray, Result, World2};
use macroquad::math::Vec2;

use crate::game::Game;
use crate::{bullets, vec};

pub const RANGE: f32 = 20.0;
/// How many of the nearest enemies it looks at, since a pillar may hide some.
const CANDIDATES: usize = 8;
const STEPS_BETWEEN_SHOTS: u64 = 6;

pub fn add_forces(world: &mut World2) -> Result<()> {
    world.add_force(Arrive::own_goal().on("walkers"))?;
    world.add_force(AvoidWalls::new().horizon(0.6).on("walkers")).map(drop)
}

pub fn send(game: &mut Game, post: Vec2) -> Result<()> {
    let Some(left) = game.tally.turrets.checked_sub(1) else { return Ok(()) };
    game.tally.turrets = left;
    let walker = Body::at(game.place_of(game.player).to_array()).group("walkers").radius(0.7);
    let walker = walker.goal(crate::arena::standing_room(post).to_array());
    game.world.add_body(walker.cruise(15.0).max_force(60.0)).map(drop)
}

/// Swaps a walker for a fixed turret, which lasts for half a minute.
pub fn dig_in(game: &mut Game, walker: BodyId) -> Result<()> {
    let turret = Body::at(game.place_of(walker).to_array()).group("turrets").radius(0.9);
    game.world.add_body(turret.fixed().lifetime(30.0))?;
    game.world.remove_body(walker).map(drop)
}

pub fn shoot(game: &mut Game) -> Result<()> {
    if game.world.steps().is_multiple_of(STEPS_BETWEEN_SHOTS) {
        let posts: Vec<_> = game.group("turrets").map(|turret| vec(turret.position())).collect();
        for post in posts {
            if let Some(enemy) = target(game, post)? {
                let toward = game.place_of(enemy);
                bullets::fire(&mut game.world, post, toward, 2)?;
            }
        }
    }
    Ok(())
}

/// The nearest enemy in range that no wall hides.
pub fn target(game: &Game, post: Vec2) -> Result<Option<BodyId>> {
    let mut near: Vec<_> = game
        .group("enemies")
        .map(|e| (e.id(), vec(e.position()) - post))
        .filter(|e| e.1.length() < RANGE)
        .collect();
    near.sort_by(|a, b| a.1.length().total_cmp(&b.1.length()));
    Ok(near
        .into_iter()
        .take(CANDIDATES)
        .find(|e| {
            game.world
                .cast(Ray::new(post.to_array(), e.1.to_array()).past_bodies())
                .is_none_or(|hit| hit.distance > e.1.length())
        })
        .map(|e| e.0))
}
