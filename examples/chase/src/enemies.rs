//! The enemies, which are all that impel moves.

use impel::forces::{AvoidBodies, AvoidWalls, Pursue};
use impel::{Body, BodyId, Bounds, BoundsKind, Force, Region, Result, Wall, World2};
use macroquad::math::Vec2;

use crate::arena::{HALF_SIZE, PILLARS, RADIUS};

pub struct Enemies {
    world: World2,
    /// Stands in for the player. It is fixed, so that only the game moves it.
    player: BodyId,
}

impl Enemies {
    pub fn new() -> Result<Self> {
        let mut world = World2::new();
        let room = Region::boxed((-HALF_SIZE).to_array(), HALF_SIZE.to_array());
        world.set_bounds(Bounds::new(BoundsKind::Clamp, room))?;
        for (center, radius) in PILLARS {
            world.add_wall(Wall::round(center.to_array(), radius))?;
        }
        let player = world.add_body(Body::new().fixed())?;
        // The forces come before the first enemy, and would otherwise take the name for a typo.
        world.declare("enemies");
        world.add_force(Pursue::new(player).horizon(1.0).response(0.2).on("enemies"))?;
        world.add_force(AvoidWalls::new().horizon(0.8).on("enemies"))?;
        world.add_force(AvoidBodies::new().horizon(0.6).of("enemies").on("enemies"))?;
        Ok(Self { world, player })
    }

    pub fn add(&mut self, at: Vec2) -> Result<()> {
        let enemy = Body::at(at.to_array()).group("enemies").radius(RADIUS).face_velocity(true);
        self.world.add_body(enemy.max_speed(5.0).max_force(14.0)).map(drop)
    }

    /// Runs for one frame. Pursuit needs the player's velocity, to aim ahead.
    pub fn chase(&mut self, position: Vec2, velocity: Vec2, seconds: f32) -> Result<()> {
        self.world.set_position(self.player, position.to_array())?;
        self.world.set_velocity(self.player, velocity.to_array())?;
        self.world.advance(seconds).map(drop)
    }

    /// Where to draw each enemy, between two steps, and the way that it faces.
    pub fn poses(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        let places = self.world.positions(self.world.clock().fraction());
        let enemies = self.world.bodies().zip(places).filter(|(body, _)| body.id() != self.player);
        enemies.map(|(body, place)| {
            (Vec2::from_array(place.into()), Vec2::from_array(body.heading().into()))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_enemy_goes_round_a_pillar_to_the_player_at_any_frame_rate() {
        let (center, radius) = PILLARS[0];
        let player = center + Vec2::X * (radius + 2.0);
        for rate in [30, 60, 144] {
            let mut enemies = Enemies::new().unwrap();
            enemies.add(center - Vec2::X * (radius + 4.0)).unwrap();
            let caught = (0..5 * rate).any(|_| {
                enemies.chase(player, Vec2::ZERO, 1.0 / rate as f32).unwrap();
                let (at, _) = enemies.poses().next().unwrap();
                assert!(at.distance(center) > radius + RADIUS);
                at.distance(player) < 2.0 * RADIUS
            });
            assert!(caught, "at {rate} frames a second");
        }
    }
}
