//! The board grows to fill the canvas: downwards in an upright one, and sideways in a wide one.
//!
//! Balls fall on through the new room, where there is nothing to hit. So the scene's text need not
//! change until the player puts something there, and it plays the same notes on any screen.

use impel::params::Params;
use impel::{Bounds, BoundsKind, World2};
use impel_scene::Error;

use super::Point;
use super::board::Board;
use super::script::Script;

/// A canvas that is more than this many times as tall, or as wide, gets no more room.
const MOST_GROWTH: f32 = 6.0;

impl Board {
    /// Takes the shape of the canvas, unless the scene's bounds are a barrier or hide a wall.
    pub fn fill(
        &mut self,
        canvas: Option<Point>,
        script: &Script,
        world: &mut World2,
    ) -> Result<(), Error> {
        [self.min, self.max] = self.own;
        let Some(canvas) = canvas else { return Ok(()) };
        let bounds = script.bounds();
        let is_barrier = bounds.as_ref().is_some_and(|bounds| {
            bounds.kind() != BoundsKind::Remove || bounds.region().as_round().is_some()
        });
        if is_barrier {
            return Ok(());
        }
        let mut walls = world.walls().flat_map(|wall| wall.paths().flatten());
        if bounds.is_none() || walls.all(|point| self.contains(point)) {
            let (size, shape) = (self.size(), canvas.x() / canvas.y());
            let wider = (size.y() * shape).clamp(size.x(), MOST_GROWTH * size.x()) - size.x();
            let taller = (size.x() / shape).clamp(size.y(), MOST_GROWTH * size.y()) - size.y();
            let growth = self.round(Point::new([wider / 2.0, taller]));
            self.min -= growth;
            self.max += Point::new([growth.x(), 0.0]);
        }
        drop(walls);
        let Some(bounds) = bounds else { return Ok(()) };
        let grown = bounds.to_value().with("min", Some(self.min.into()));
        Ok(world.set_bounds(Bounds::from_value(&grown.with("max", Some(self.max.into())))?)?)
    }

    /// Writes the whole board into the scene's bounds, once anything has been put outside them.
    pub fn make_room(&self, script: &mut Script) -> Result<(), Error> {
        let [min, max] = self.own;
        let is_new_room = |point: &Point| {
            self.contains(*point)
                && (0..2).any(|axis| point[axis] < min[axis] || point[axis] > max[axis])
        };
        let lines = script.lines().into_iter().flat_map(|line| line.points);
        if script.bounds().is_some() && lines.chain(script.sources()).any(|at| is_new_room(&at)) {
            script.document.set("bounds.min", self.min)?;
            script.document.set("bounds.max", self.max)?;
        }
        Ok(())
    }
}
