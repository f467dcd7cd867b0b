//! Whatever stops a body from moving in a straight line.

mod advice;
mod bounds;
mod contacts;
mod edge;
mod geometry;
mod queries;
mod sweep;
mod walls;

pub(crate) use advice::warnings;
pub use bounds::{Bounds, BoundsKind, Side};
pub use queries::{Found, Ray, sweep_segment};
pub(crate) use queries::{cast, nearest_wall};
pub(crate) use sweep::Sweeper;
pub use walls::{Wall, WallShape, WallView};

use crate::math::{Hasher, Space};
use crate::params::Value;

use crate::{Body, Result, World};
use contacts::Memory;
use walls::Walls;

/// The bounds and walls of a world, and what contacts remember from step to step.
#[derive(Clone, Debug)]
pub(crate) struct Scenery<const D: usize> {
    bounds: Option<Bounds<D>>,
    space: Space<D>,
    pub walls: Walls<D>,
    memory: Memory,
}

impl<const D: usize> Default for Scenery<D> {
    fn default() -> Self {
        Self {
            bounds: None,
            space: Space::OPEN,
            walls: Walls::default(),
            memory: Memory::default(),
        }
    }
}

impl<const D: usize> Scenery<D> {
    #[inline]
    pub fn space(&self) -> Space<D> {
        self.space
    }

    pub fn bounds(&self) -> Option<&Bounds<D>> {
        self.bounds.as_ref()
    }

    pub fn set_bounds(&mut self, bounds: Option<Bounds<D>>) {
        self.space = bounds.as_ref().map_or(Space::OPEN, Bounds::space);
        self.bounds = bounds;
    }

    /// Refuses a body that cannot live in this world, and puts one with a rail on it.
    pub fn admit(&self, body: &mut Body<D>) -> Result<()> {
        if let Some(rail) = &body.rail {
            body.position = sweep::onto_rail(rail, body.position);
        }
        let room = self.bounds.as_ref().map_or(Ok(()), |bounds| bounds.check_room(body.radius));
        room.map_err(|error| error.at("radius"))
    }

    pub fn hash(&self, hasher: &mut Hasher) {
        self.memory.hash(hasher);
        for placed in &self.walls.list {
            hasher.numbers(placed.wall.position.to_array().into_iter().chain([placed.wall.angle]));
        }
    }

    /// What a saved world needs besides its `[bounds]` and `[[wall]]` tables.
    pub fn hidden_state(&self) -> Option<Value> {
        self.memory.save(&self.walls)
    }

    pub fn restore(&mut self, state: &Value) -> Result<()> {
        self.memory = Memory::load(state, &self.walls)?;
        Ok(())
    }
}

/// Keeps what a step that went through has found. The new state is already in the body table.
pub(crate) fn commit<const D: usize>(world: &mut World<D>, sweepers: [&mut Sweeper<D>; 2]) {
    world.scenery.memory.clear();
    for sweeper in sweepers {
        // All the bodies that collide are in one island.
        if sweeper.contacts.len() > 0 {
            std::mem::swap(&mut world.scenery.memory, &mut sweeper.contacts.memory);
        }
        sweeper.gone.drain(..).for_each(|row| world.bodies.mark_removed(row));
    }
    let dt = world.dt();
    world.scenery.walls.advance(dt);
}
