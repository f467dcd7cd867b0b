//! One step of the game: act on the input, step the world, and react to its events.

use impel::{BodyId, Event, Party, Result, World2};
use macroquad::math::Vec2;

use crate::flail::{self, Flail};
use crate::tally::Tally;
use crate::{arena, bullets, enemies, grenades, pickups, player, turrets, vec};

/// All that the player does in one step. The same inputs always give the same game.
#[derive(Clone, Copy, Default)]
pub struct Input {
    pub run: Vec2,
    /// The place that the mouse points at.
    pub aim: Vec2,
    pub fire: bool,
    pub whirl: bool,
    pub grenade: bool,
    pub turret: bool,
}

pub struct Game {
    pub world: World2,
    pub tally: Tally,
    pub player: BodyId,
    pub flail: Flail,
    /// The place and step of each recent blast. They are only for show, so no snapshot holds them.
    pub blasts: Vec<(Vec2, u64)>,
}

/// A world's default `rate`.
pub const STEPS_A_SECOND: u64 = 60;
/// A blast is shown for a third of a second, so that it hides the horde only briefly.
pub const BLAST_STEPS: u64 = 20;

impl Game {
    pub fn new() -> Result<Self> {
        let mut world = World2::new();
        // These have no bodies yet, and would otherwise be taken for typos.
        for group in ["enemies", "bullets", "grenades", "pickups", "walkers", "turrets"] {
            world.declare(group);
        }
        arena::build(&mut world)?;
        enemies::add_forces(&mut world)?;
        turrets::add_forces(&mut world)?;
        let player = player::add(&mut world)?;
        let flail = Flail::add(&mut world, player)?;
        Ok(Self { world, tally: Tally::START, player, flail, blasts: vec![] })
    }

    pub fn step(&mut self, input: Input) -> Result<()> {
        self.obey(input)?;
        enemies::send_wave(self)?;
        turrets::shoot(self)?;
        grenades::restock(self);
        self.world.step()?;
        // The events are copied, because reacting to them changes the world.
        for event in self.world.events().to_vec() {
            self.react(event)?;
        }
        self.blasts.retain(|&(_, step)| self.world.steps() < step + BLAST_STEPS);
        player::suffer(self);
        Ok(())
    }

    fn obey(&mut self, input: Input) -> Result<()> {
        player::run(self, input.run)?;
        if input.fire {
            player::shoot(self, input.aim)?;
        }
        if input.whirl {
            flail::whirl(self)?;
        }
        if input.grenade {
            grenades::throw(self, input.aim)?;
        }
        if input.turret {
            turrets::send(self, input.aim)?;
        }
        Ok(())
    }

    fn react(&mut self, event: Event<2>) -> Result<()> {
        match event {
            // The only sensors are pickups, which sense the player, and bullets.
            Event::Cross(cross) if cross.entering => match cross.other {
                Party::Body(pickup) if cross.body == self.player => pickups::take(self, pickup),
                Party::Body(bullet) => bullets::strike(self, bullet, cross.body),
                _ => Ok(()),
            },
            // Of two bodies, `body` is the older, and the flail is older than any enemy.
            Event::Hit(hit) => match hit.other {
                Party::Body(enemy) if hit.body == self.flail.head => {
                    enemies::hurt(self, enemy, self.flail.damage(&self.world))
                }
                _ if self.is_in("bullets", hit.body) => self.world.remove_body(hit.body).map(drop),
                _ => Ok(()),
            },
            Event::Arrive(arrival) if self.is_in("walkers", arrival.body) => {
                turrets::dig_in(self, arrival.body)
            }
            Event::Expire(end) if end.data == grenades::MARK => {
                grenades::blast(self, vec(end.point))
            }
            _ => Ok(()),
        }
    }

    pub fn is_over(&self) -> bool {
        self.tally.health == 0
    }

    /// Where a body is. It must still be in the world.
    pub fn place_of(&self, id: BodyId) -> Vec2 {
        vec(self.world.body(id).expect("the body is in the world").position())
    }

    pub fn is_in(&self, group: &str, id: BodyId) -> bool {
        self.world.body(id).is_some_and(|body| body.is_in(group))
    }
}
