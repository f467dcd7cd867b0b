//! Walls: adding, reading, changing and removing them.
//!
//! The index has two levels. Each wall has a tree of its pieces in its own coordinates, made once;
//! the world has a tree of its walls. So moving a large drawing costs no more than moving a paddle.

mod placed;
mod view;
mod wall;

pub(super) use placed::{Placed, SKIN};
pub use view::{WallShape, WallView};
pub use wall::Wall;

use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::geometry::Tree;
use crate::bodies::serial_id;
use crate::exec::precompiled;
use crate::params::{ParamType, Params, Value};
use crate::{Error, ErrorKind, Result, World, limits};

serial_id!(
    /// A wall's id. A world numbers its walls from 0 and never reuses a number.
    WallId,
    "wall"
);

#[derive(Clone, Debug, Default)]
pub(crate) struct Walls<const D: usize> {
    /// In order of id.
    pub list: Vec<Placed<D>>,
    names: BTreeMap<String, WallId>,
    next_id: u64,
    segments: usize,
    /// Rises whenever a wall is added, edited or removed.
    pub revision: u64,
    /// Made when first needed after a change, so that adding many walls is not quadratic.
    index: OnceLock<Index<D>>,
}

/// What is worked out from all the walls together.
#[derive(Clone, Debug)]
pub(crate) struct Index<const D: usize> {
    /// Each wall's box holds it through the next step.
    pub tree: Tree<D>,
    /// The places of the walls that move.
    pub moving: Vec<usize>,
    pub has_sensors: bool,
}

impl<const D: usize> Walls<D> {
    #[inline]
    pub fn index(&self, dt: f64) -> &Index<D> {
        self.index.get_or_init(|| Index {
            tree: Tree::new(self.list.len(), |place| self.list[place].cover(dt)),
            moving: (0..self.list.len())
                .filter(|&place| self.list[place].pose.is_moving())
                .collect(),
            has_sensors: self.list.iter().any(|placed| placed.wall.sensor && placed.wall.enabled),
        })
    }

    /// To be called when the walls or the length of a step change.
    pub fn forget_index(&mut self) {
        self.index.take();
        self.revision += 1;
    }

    pub fn place(&self, id: WallId) -> Option<usize> {
        self.list.binary_search_by_key(&id, |placed| placed.id).ok()
    }

    /// Moves the walls through a step.
    pub fn advance(&mut self, dt: f64) {
        self.index(dt);
        if let Some(index) = self.index.get_mut().filter(|index| !index.moving.is_empty()) {
            index.moving.iter().for_each(|&place| self.list[place].advance(dt));
            index.tree.refit(|place| self.list[place].cover(dt));
        }
    }

    /// Takes a wall out of the names and the count of segments.
    fn release(&mut self, place: usize) {
        let wall = &self.list[place].wall;
        self.segments -= wall.segment_count();
        wall.name.as_ref().and_then(|name| self.names.remove(name));
        self.forget_index();
    }
}

impl<const D: usize> World<D> {
    /// Adds a wall.
    pub fn add_wall(&mut self, wall: Wall<D>) -> Result<WallId> {
        let id = WallId(self.collisions.walls.next_id);
        write_wall(self, id, wall)?;
        self.collisions.walls.next_id += 1;
        Ok(id)
    }

    /// Changes anything about a wall. A new `position` or shape takes effect at once, and so may
    /// pass through a body; to push bodies, give the wall a `velocity` or `spin`.
    pub fn edit_wall(&mut self, id: WallId, edit: impl FnOnce(Wall<D>) -> Wall<D>) -> Result<()> {
        let wall = self.describe_wall(id).ok_or_else(|| Error::stale(id))?;
        write_wall(self, id, edit(wall))
    }

    /// Removes a wall.
    pub fn remove_wall(&mut self, id: WallId) -> Result<()> {
        let walls = &mut self.collisions.walls;
        let place = walls.place(id).ok_or_else(|| Error::stale(id))?;
        walls.release(place);
        walls.list.remove(place);
        Ok(())
    }

    /// A wall.
    pub fn wall(&self, id: WallId) -> Option<WallView<'_, D>> {
        let walls = &self.collisions.walls;
        walls.place(id).map(|place| WallView(&walls.list[place]))
    }

    /// Every wall, in order of id.
    pub fn walls(&self) -> impl ExactSizeIterator<Item = WallView<'_, D>> + Clone {
        self.collisions.walls.list.iter().map(WallView)
    }

    /// The wall with this name.
    pub fn find_wall(&self, name: &str) -> Option<WallId> {
        self.collisions.walls.names.get(name).copied()
    }

    /// The description from which a wall could be added again as it is now.
    pub fn describe_wall(&self, id: WallId) -> Option<Wall<D>> {
        self.wall(id).map(|view| view.0.wall.clone())
    }
}

precompiled! {
    fn write_wall<const D: usize>(world: &mut World<D>, id: WallId, wall: Wall<D>) -> Result<()> {
        wall.validate()?;
        let walls = &world.collisions.walls;
        let place = walls.place(id);
        let old = place.map(|place| &walls.list[place]);
        let segments = walls.segments - old.map_or(0, |old| old.wall.segment_count()) + wall.segment_count();
        if segments > limits::WALL_SEGMENTS {
            let message = format!("this passes the limit of {} wall segments", limits::WALL_SEGMENTS);
            return Err(Error::new(ErrorKind::Limit, message));
        }
        if let Some(name) = &wall.name && world.find_wall(name).is_some_and(|owner| owner != id) {
            return Err(Error::invalid(format!("another wall is called `{name}`")).at("name"));
        }
        let placed = Placed::new(id, wall, old);
        if let Some(on) = placed.wall.on.write() {
            world.check_references(&Wall::<D>::declared(), &Value::table([("on", on)]))?;
        }

        let walls = &mut world.collisions.walls;
        place.into_iter().for_each(|place| walls.release(place));
        walls.names.extend(placed.wall.name.clone().map(|name| (name, id)));
        walls.segments = segments;
        walls.forget_index();
        match place {
            Some(place) => walls.list[place] = placed,
            None => walls.list.push(placed),
        }
        Ok(())
    }
}
