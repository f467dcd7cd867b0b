//! A turret walks to its `goal`, and digs in when it arrives. Then it shoots what it can see.

use impel::forces::Navigate;
use impel::{Body, BodyId, Filter, Force, Ray, Result, World2};
use macroquad::math::Vec2;

use crate::game::Game;
use crate::{arena, bullets, vec};

/// Well within a bullet's flight, so a target has little time to move aside.
pub const RANGE: f32 = 20.0;
/// How many of the nearest enemies it looks at, since a pillar may hide some.
const CANDIDATES: usize = 8;
/// Half the player's rate, so that turrets help and do not win alone.
const STEPS_BETWEEN_SHOTS: u64 = 6;
/// A shot goes through two runners.
const DAMAGE: u64 = 2;

pub fn add_forces(world: &mut World2) -> Result<()> {
    world.add_force(Navigate::own_goal().on("walkers")).map(drop)
}

pub fn send(game: &mut Game, post: Vec2) -> Result<()> {
    let Some(left) = game.tally.turrets.checked_sub(1) else { return Ok(()) };
    game.tally.turrets = left;
    let walker = Body::at(game.place_of(game.player).to_array()).group("walkers").radius(0.7);
    let walker = walker.goal(arena::standing_room(&game.world, post).to_array());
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
        let posts: Vec<_> =
            game.world.bodies_in("turrets").map(|turret| vec(turret.position())).collect();
        for post in posts {
            if let Some(enemy) = target(&game.world, post) {
                let toward = game.place_of(enemy);
                bullets::fire(&mut game.world, post, toward, DAMAGE)?;
            }
        }
    }
    Ok(())
}

/// The nearest enemy in range that no wall hides.
pub fn target(world: &World2, post: Vec2) -> Option<BodyId> {
    let in_range = Filter::new().group("enemies").range(RANGE);
    let nearest = world.k_nearest(post.to_array(), CANDIDATES, &in_range);
    let seen = nearest.into_iter().find(|(enemy, _)| can_see(world, post, vec(enemy.position())));
    seen.map(|(enemy, _)| enemy.id())
}

/// The ray is as wide as a bullet, so that no shot is wasted on the edge of a pillar.
fn can_see(world: &World2, from: Vec2, to: Vec2) -> bool {
    let sight = Ray::new(from.to_array(), (to - from).to_array());
    let sight = sight.reach(from.distance(to)).radius(bullets::RADIUS);
    world.cast(sight.past_bodies()).is_none()
}
