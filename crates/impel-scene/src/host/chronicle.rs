//! The events of many steps, for a host that takes them all in one call.

use impel::params::Value;
use impel::{Event, World};

use crate::{AnyWorld, Error, Result};

/// About 150 MB of them. A long run must not fill the memory with events that nobody asks for.
const MOST_EVENTS: usize = 2_000_000;

/// Events as the engine gives them. They become tables only when they are read, which costs far more.
#[derive(Clone, Debug, Default)]
pub struct Chronicle {
    flat: Vec<Event<2>>,
    solid: Vec<Event<3>>,
    has_overflowed: bool,
}

impl Chronicle {
    /// Adds those of the step that the world has just taken.
    pub fn follow(&mut self, world: &AnyWorld) {
        match world {
            _ if self.has_overflowed => {}
            AnyWorld::Two(world) => self.flat.extend_from_slice(world.events()),
            AnyWorld::Three(world) => self.solid.extend_from_slice(world.events()),
        }
        if self.count() > MOST_EVENTS {
            *self = Self { has_overflowed: true, ..Self::default() };
        }
    }

    /// How many it holds.
    pub fn count(&self) -> usize {
        self.flat.len() + self.solid.len()
    }

    /// As [`AnyWorld::events`], for every step that it has followed.
    pub fn events(&self, world: &AnyWorld) -> Result<Vec<Value>> {
        fn tables<const D: usize>(events: &[Event<D>], world: &World<D>) -> Vec<Value> {
            events.iter().map(|event| event.to_value(world)).collect()
        }
        if self.has_overflowed {
            let error = Error::new(format!("those steps had more than {MOST_EVENTS} events"));
            return Err(error.with_help("take fewer steps at a time, and read the events between"));
        }
        Ok(match world {
            AnyWorld::Two(world) => tables(&self.flat, world),
            AnyWorld::Three(world) => tables(&self.solid, world),
        })
    }
}
