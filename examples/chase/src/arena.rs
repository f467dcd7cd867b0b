//! The dungeon: its bounds, its pillars, the walls of its chambers, and where enemies come in.

use impel::{Bounds, BoundsKind, Region, Result, Wall, World2};
use macroquad::math::{Vec2, vec2};

use crate::vec;

/// The shape of a 16:9 screen, with about one square unit for each of the most enemies.
pub const HALF_SIZE: Vec2 = vec2(48.0, 27.0);
/// The centre and radius of each. They split the horde into streams, and leave the middle open.
pub const PILLARS: [(Vec2, f32); 6] = [
    (vec2(-30.0, -10.0), 3.5),
    (vec2(-20.0, 11.0), 4.5),
    (vec2(-7.0, -15.0), 3.0),
    (vec2(12.0, 13.0), 3.0),
    (vec2(22.0, -10.0), 5.0),
    (vec2(34.0, 12.0), 3.0),
];
/// The lowest and highest corner of each. They make chambers with dead ends, which the horde must find
/// its way round and into.
pub const WALLS: [(Vec2, Vec2); 11] = [
    (vec2(-40.0, 18.0), vec2(-8.0, 19.0)),
    (vec2(-40.0, -2.0), vec2(-39.0, 19.0)),
    (vec2(-40.0, -2.0), vec2(-14.0, -1.0)),
    (vec2(-20.0, -27.0), vec2(-19.0, -8.0)),
    (vec2(2.0, -21.0), vec2(3.0, -8.0)),
    (vec2(2.0, -21.0), vec2(38.0, -20.0)),
    (vec2(37.0, -21.0), vec2(38.0, -6.0)),
    (vec2(16.0, 1.0), vec2(42.0, 2.0)),
    (vec2(24.0, 1.0), vec2(25.0, 20.0)),
    (vec2(24.0, 19.0), vec2(41.0, 20.0)),
    (vec2(2.0, 14.0), vec2(3.0, 27.0)),
];
/// More than a turret's radius, so that it can reach its post.
pub const CLEARANCE: f32 = 1.5;

pub fn build(world: &mut World2) -> Result<()> {
    let room = Region::boxed((-HALF_SIZE).to_array(), HALF_SIZE.to_array());
    world.set_bounds(Bounds::new(BoundsKind::Clamp, room))?;
    for (center, radius) in PILLARS {
        world.add_wall(Wall::round(center.to_array(), radius))?;
    }
    for (low, high) in WALLS {
        world.add_wall(Wall::boxed(low.to_array(), high.to_array()))?;
    }
    Ok(())
}

/// A place by the left or right edge, whichever is further from the player.
/// `along` goes from -1 at the bottom to 1 at the top.
pub fn entrance(player: Vec2, along: f32) -> Vec2 {
    vec2(-player.x.signum(), along) * (HALF_SIZE - 1.0)
}

/// The nearest place that is well clear of the edges, the pillars and the walls.
pub fn standing_room(world: &World2, wanted: Vec2) -> Vec2 {
    let inside = wanted.clamp(CLEARANCE - HALF_SIZE, HALF_SIZE - CLEARANCE);
    match world.nearest_wall(inside.to_array()) {
        // From within a pillar the distance is negative, and the normal still points out.
        Some(wall) if wall.distance < CLEARANCE => vec(wall.point) + vec(wall.normal) * CLEARANCE,
        _ => inside,
    }
}
