//! Walls: adding, reading, changing and removing them.
//!
//! The index has two levels. Each wall has a tree of its pieces in its own coordinates, made once;
//! the world has a tree of its walls. So moving a large drawing costs no more than moving a paddle.

mod placed;
mod tiles;
mod view;
mod wall;

pub(crate) use placed::Placed;
pub use tiles::Tiles;
pub use view::{WallShape, WallView};
pub use wall::Wall;

use crate::bodies::Bodies;
use crate::{Vector, WallId};
use std::collections::BTreeMap;
use std::sync::OnceLock;

use crate::spatial::BoxTree;

use crate::params::Params;
use crate::{Error, ErrorKind, Result, limits};

#[derive(Clone, Debug, Default)]
pub(crate) struct Walls<const D: usize> {
    /// In order of id.
    pub list: Vec<Placed<D>>,
    names: BTreeMap<String, WallId>,
    pub next_id: u64,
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
    pub tree: BoxTree<D>,
    /// The places of the walls that move.
    pub moving: Vec<usize>,
    pub has_sensors: bool,
}

impl<const D: usize> Walls<D> {
    #[inline]
    pub fn index(&self, dt: f64) -> &Index<D> {
        self.index.get_or_init(|| Index {
            tree: BoxTree::new(self.list.len(), |place| self.list[place].cover(dt)),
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

    /// A wall.
    pub fn get(&self, id: WallId) -> Option<WallView<'_, D>> {
        self.place(id).map(|place| WallView(&self.list[place]))
    }

    /// Every wall, in order of id.
    pub fn views(&self) -> impl ExactSizeIterator<Item = WallView<'_, D>> + Clone {
        self.list.iter().map(WallView)
    }

    pub fn find(&self, name: &str) -> Option<WallId> {
        self.names.get(name).copied()
    }

    /// The first wall that would have the body in `row` inside it, if its centre were at a point.
    pub fn burying(
        &self,
        bodies: &Bodies<D>,
        row: usize,
        point: Vector<D>,
        dt: f64,
    ) -> Option<&Placed<D>> {
        let mut inside = None::<&Placed<D>>;
        self.index(dt).tree.near(point.into(), &mut 0.0, |_, place| {
            let placed = &self.list[place];
            if placed.buries(bodies, row, point.into()) {
                inside = inside.filter(|old| old.id < placed.id).or(Some(placed));
            }
        });
        inside
    }

    pub fn next_id(&self) -> WallId {
        WallId(self.next_id)
    }

    /// Refuses a wall that cannot have the id `id`.
    pub fn check(&self, id: WallId, wall: &Wall<D>) -> Result<()> {
        wall.validate()?;
        let replaced = self.place(id).map_or(0, |place| self.list[place].wall.segment_count());
        if self.segments - replaced + wall.segment_count() > limits::WALL_SEGMENTS {
            let message =
                format!("this passes the limit of {} wall segments", limits::WALL_SEGMENTS);
            return Err(Error::new(ErrorKind::Limit, message));
        }
        match &wall.name {
            Some(name) if self.find(name).is_some_and(|owner| owner != id) => {
                Err(Error::invalid(format!("another wall is called `{name}`")).at("name"))
            }
            _ => Ok(()),
        }
    }

    /// Writes a checked wall over the one with its id, or as the next.
    pub fn write(&mut self, id: WallId, wall: Wall<D>) {
        let place = self.place(id);
        let placed = Placed::new(id, wall, place.map(|place| &self.list[place]));
        place.into_iter().for_each(|place| self.release(place));
        self.names.extend(placed.wall.name.clone().map(|name| (name, id)));
        self.segments += placed.wall.segment_count();
        self.forget_index();
        match place {
            Some(place) => self.list[place] = placed,
            None => {
                self.list.push(placed);
                self.next_id += 1;
            }
        }
    }

    pub fn remove(&mut self, id: WallId) -> Result<()> {
        let place = self.place(id).ok_or_else(|| Error::stale(id))?;
        self.release(place);
        self.list.remove(place);
        Ok(())
    }

    /// Takes a wall out of the names and the count of segments.
    fn release(&mut self, place: usize) {
        let wall = &self.list[place].wall;
        self.segments -= wall.segment_count();
        wall.name.as_ref().and_then(|name| self.names.remove(name));
        self.forget_index();
    }
}
