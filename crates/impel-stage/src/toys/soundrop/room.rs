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

/// The space that is left round a line in the new room, as a share of the board's width.
const MARGIN: f32 = 0.03;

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
        let wall_points = || world.walls().flat_map(|wall| wall.paths().flatten());
        if bounds.is_none() || wall_points().all(|point| self.contains(point)) {
            let (size, shape) = (self.size(), canvas.x() / canvas.y());
            let wider = (size.y() * shape).clamp(size.x(), MOST_GROWTH * size.x()) - size.x();
            let taller = (size.x() / shape).clamp(size.y(), MOST_GROWTH * size.y()) - size.y();
            let growth = self.round(Point::new([wider / 2.0, taller]));
            self.min -= growth;
            self.max += Point::new([growth.x(), 0.0]);
        }
        let Some(bounds) = bounds else { return Ok(()) };
        let grown = bounds.to_value().with("min", Some(self.min.into()));
        Ok(world.set_bounds(Bounds::from_value(&grown.with("max", Some(self.max.into())))?)?)
    }

    /// Widens the scene's bounds to hold whatever has been put in the new room. They grow as the
    /// board does, so that the board stays where it is under the player's hand.
    pub fn make_room(&self, script: &mut Script) -> Result<(), Error> {
        let [min, max] = self.own;
        let margin = MARGIN * (max - min).x();
        let lines = script.lines().into_iter().flat_map(|line| line.points);
        let points = lines.chain(script.sources()).filter(|point| self.contains(*point));
        let beyond = points.map(|at| [(min.x() - at.x()).max(at.x() - max.x()), min.y() - at.y()]);
        let beyond =
            beyond.fold([0.0_f32; 2], |most, own| [0, 1].map(|axis| most[axis].max(own[axis])));
        if script.bounds().is_none() || beyond == [0.0; 2] {
            return Ok(());
        }
        let room = min - self.min;
        let growth = Point::from_fn(|axis| (beyond[axis] + margin).min(room[axis]).max(0.0));
        script.document.set("bounds.min", self.round(min - growth))?;
        script.document.set("bounds.max", self.round(max + Point::new([growth.x(), 0.0])))
    }
}
