//! What bodies cannot move: the bounds and the walls.

use super::sweep::onto_rail;
use super::walls::Walls;
use super::{Bounds, WallGauge};
use crate::math::{Hasher, Space};
use crate::{Body, Result};

#[derive(Clone, Debug)]
pub(crate) struct Scenery<const D: usize> {
    bounds: Option<Bounds<D>>,
    space: Space<D>,
    pub walls: Walls<D>,
    pub gauge: WallGauge,
}

impl<const D: usize> Default for Scenery<D> {
    fn default() -> Self {
        Self {
            bounds: None,
            space: Space::OPEN,
            walls: Walls::default(),
            gauge: WallGauge::default(),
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

    /// Whether there is anything that a body could lean on.
    pub fn has_surfaces(&self) -> bool {
        !self.walls.list.is_empty() || self.bounds.as_ref().is_some_and(Bounds::is_solid)
    }

    /// Refuses a body that cannot live in this world, and puts one with a rail on it.
    pub fn admit(&self, body: &mut Body<D>) -> Result<()> {
        if let Some(rail) = &body.rail {
            body.position = onto_rail(rail, body.position);
        }
        self.bounds.as_ref().map_or(Ok(()), |bounds| bounds.check_room_for(body))
    }

    pub fn hash(&self, hasher: &mut Hasher) {
        for placed in &self.walls.list {
            hasher.numbers(placed.wall.position.to_array().into_iter().chain([placed.wall.angle]));
        }
    }
}
