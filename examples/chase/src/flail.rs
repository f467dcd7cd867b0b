//! A chain from the player to a heavy head. The tauter the chain, the more harm the head does.

use impel::structures::Chain;
use impel::{Acts, Body, BodyId, Result, Spring, SpringId, World2};
use macroquad::math::Vec2;

use crate::game::Game;

/// Wider than the gaps in a crowd, so it cannot slip between enemies.
pub const RADIUS: f32 = 1.0;
/// With the head's mass and damping, this whirls it about once a second.
const WHIRL_FORCE: f32 = 90.0;
/// A runner needs about a second to cross the circle that it sweeps.
const LENGTH: f32 = 5.0;
/// The pull of the chain that is worth one point of damage. A slack or dragged head does none.
pub const TENSION_TO_HURT: f32 = 60.0;

pub struct Flail {
    pub head: BodyId,
    pub links: Vec<SpringId>,
}

impl Flail {
    pub fn add(world: &mut World2, player: BodyId) -> Result<Self> {
        let head = Body::at([-LENGTH, 0.0]).name("flail").radius(RADIUS).mass(3.0).damping(1.0);
        let head = world.add_body(head.collide(["enemies"]))?;
        let rope = Spring::new().rigid(true).acts(Acts::Pull);
        let joint = Body::new().mass(0.2).radius(0.15).damping(1.0);
        let chain = world.add_chain(Chain::new(7, player, head, rope).body(joint))?;
        Ok(Self { head, links: chain.springs })
    }

    /// The pull on the head.
    pub fn tension(&self, world: &World2) -> f32 {
        self.links.last().and_then(|&link| world.spring(link)).map_or(0.0, |link| link.tension())
    }

    pub fn damage(&self, world: &World2) -> u64 {
        (self.tension(world) / TENSION_TO_HURT) as u64
    }
}

/// Pushes the head round the player, counter-clockwise.
pub fn whirl(game: &mut Game) -> Result<()> {
    let head = game.flail.head;
    let outward = (game.place_of(head) - game.place_of(game.player)).normalize_or(Vec2::X);
    game.world.apply_force(head, (outward.perp() * WHIRL_FORCE).to_array())
}
