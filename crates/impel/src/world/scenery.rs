//! Adding, reading, changing and removing walls and bounds.

use super::World;
use crate::exec::precompiled;
use crate::params::{ParamType, Params, Value};
use crate::{Bounds, Error, Result, Wall, WallId, WallView};

impl<const D: usize> World<D> {
    /// Its bounds.
    pub fn bounds(&self) -> Option<&Bounds<D>> {
        self.scenery.bounds()
    }

    /// Gives it bounds, or new ones. Bodies that are outside are dealt with in the next step.
    pub fn set_bounds(&mut self, bounds: Bounds<D>) -> Result<()> {
        bounds.validate()?;
        self.bodies().try_for_each(|body| match body.is_shape() {
            true => bounds.check_room_for_shape(body.radius()),
            false => bounds.check_room(body.radius()),
        })?;
        let mut emitted = self.emitters.list.iter().map(|(_, emitter)| emitter.body.highest());
        emitted.try_for_each(|largest| bounds.check_room_for(&largest))?;
        self.scenery.set_bounds(Some(bounds));
        self.fit_grids();
        self.revision += 1;
        Ok(())
    }

    /// Takes away its bounds.
    pub fn remove_bounds(&mut self) {
        self.scenery.set_bounds(None);
        self.fit_grids();
        self.revision += 1;
    }

    /// Adds a wall.
    pub fn add_wall(&mut self, wall: Wall<D>) -> Result<WallId> {
        let id = self.scenery.walls.next_id();
        write_wall(self, id, wall)?;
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
        self.scenery.walls.remove(id)
    }

    /// A wall.
    pub fn wall(&self, id: WallId) -> Option<WallView<'_, D>> {
        self.scenery.walls.get(id)
    }

    /// Every wall, in order of id.
    pub fn walls(&self) -> impl ExactSizeIterator<Item = WallView<'_, D>> + Clone {
        self.scenery.walls.views()
    }

    /// The wall with this name.
    pub fn find_wall(&self, name: &str) -> Option<WallId> {
        self.scenery.walls.find(name)
    }

    /// The description from which a wall could be added again as it is now.
    pub fn describe_wall(&self, id: WallId) -> Option<Wall<D>> {
        self.wall(id).map(|view| view.0.wall.clone())
    }
}

precompiled! {
    fn write_wall<const D: usize>(world: &mut World<D>, id: WallId, wall: Wall<D>) -> Result<()> {
        world.scenery.walls.check(id, &wall)?;
        if let Some(on) = wall.on.write() {
            world.check_references(&Wall::<D>::declared(), &Value::table([("on", on)]))?;
        }
        world.scenery.walls.write(id, wall);
        Ok(())
    }
}
