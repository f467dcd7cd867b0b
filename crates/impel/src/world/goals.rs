//! Giving bodies somewhere to go.

use super::World;
use super::bodies::coordinates;
use crate::{BodyId, Goal, Result};

impl<const D: usize> World<D> {
    /// Gives a body a goal: a point, or a body by id or name. It is cheap enough to call on every frame.
    ///
    /// The body raises one [`Arrival`](crate::Arrival) for it. Giving it the goal that it already has
    /// changes nothing.
    pub fn set_goal(&mut self, id: BodyId, goal: impl Into<Goal<D>>) -> Result<()> {
        let (row, goal) = (self.row_of(id)?, goal.into());
        match &goal {
            Goal::Point(point) => coordinates(*point, "goal").map(drop)?,
            Goal::Body(key) => self.require_body(key).map_err(|error| error.at("goal"))?,
        }
        self.bodies.set_goal(row, Some(goal));
        Ok(())
    }

    /// Takes a body's goal away, so that goal forces leave it alone. It keeps its velocity.
    pub fn clear_goal(&mut self, id: BodyId) -> Result<()> {
        self.bodies.set_goal(self.row_of(id)?, None);
        Ok(())
    }
}
