//! The places that are out of a threat's sight.

use std::ops::Range;

use crate::math::{max, min};
use crate::{BodyView, Context, Vector, WallId, WallShape};

/// Every disc, box and line that might be hidden behind.
#[derive(Default)]
pub(super) struct Cover<const D: usize> {
    shelters: Vec<Shelter<D>>,
    /// The corners of each shelter, from its middle.
    corners: Vec<Vector<D>>,
}

struct Shelter<const D: usize> {
    wall: WallId,
    /// A line of sight through this point is blocked.
    middle: Vector<D>,
    /// Of a disc or ball.
    radius: f32,
    /// The distance from the middle to its furthest part.
    extent: f32,
    corners: Range<usize>,
    is_loop: bool,
}

impl<const D: usize> Cover<D> {
    pub fn survey(&mut self, context: Context<'_, D>) {
        self.shelters.clear();
        self.corners.clear();
        for wall in context.walls() {
            match wall.shape() {
                WallShape::Round { center, radius } => {
                    self.add(wall.id(), center, radius, [], false)
                }
                WallShape::Box { center, .. } => {
                    self.add(wall.id(), center, 0.0, wall.paths().flatten(), false);
                }
                WallShape::Lines => wall.paths().for_each(|path| {
                    let (middle, is_loop) = middle_of(path.clone());
                    self.add(wall.id(), middle, 0.0, path, is_loop);
                }),
                WallShape::Plane { .. } => {}
            }
        }
    }

    /// The offset from a body to its nearest hiding place, `clearance` beyond a wall that stops it.
    pub fn nearest(
        &self,
        context: Context<'_, D>,
        body: BodyView<'_, D>,
        threat: Vector<D>,
        clearance: f32,
    ) -> Option<Vector<D>> {
        let mut best = (f32::INFINITY, None);
        for shelter in &self.shelters {
            let to_middle = context.offset(body.position(), shelter.middle);
            if to_middle.length() - shelter.extent - clearance >= best.0 {
                continue;
            }
            let (sight, corners) =
                (context.offset(threat, shelter.middle), &self.corners[shelter.corners.clone()]);
            let away = sight.direction();
            let depth =
                corners.iter().fold(shelter.radius, |depth, corner| max(depth, corner.dot(away)));
            let offset = context.space.shortest(to_middle + away * (depth + clearance));
            if offset.length() < best.0
                && !(shelter.is_loop && encloses(corners, -sight))
                && context.scenery.walls.get(shelter.wall).is_some_and(|wall| wall.stops(body))
            {
                best = (offset.length(), Some(offset));
            }
        }
        best.1
    }

    fn add(
        &mut self,
        wall: WallId,
        middle: Vector<D>,
        radius: f32,
        corners: impl IntoIterator<Item = Vector<D>>,
        is_loop: bool,
    ) {
        let first = self.corners.len();
        self.corners.extend(corners.into_iter().map(|corner| corner - middle));
        let extent =
            self.corners[first..].iter().fold(radius, |most, corner| max(most, corner.length()));
        let corners = first..self.corners.len();
        self.shelters.push(Shelter { wall, middle, radius, extent, corners, is_loop });
    }
}

/// The point halfway along a line, or the centre of a loop; and whether it is a loop.
fn middle_of<const D: usize>(path: impl Iterator<Item = Vector<D>> + Clone) -> (Vector<D>, bool) {
    let legs = path.clone().zip(path.clone().skip(1));
    let length: f32 = legs.clone().map(|(a, b)| (b - a).length()).sum();
    let first = path.clone().next().unwrap_or_default();
    if length > 0.0 && path.last() == Some(first) {
        return (legs.map(|(a, b)| (a + b) * (0.5 * (b - a).length() / length)).sum(), true);
    }
    let (middle, _) = legs.fold((first, 0.5 * length), |(point, left), (a, b)| {
        let (way, leg) = (b - a).direction_and_length();
        (point + way * min(leg, left), max(left - leg, 0.0))
    });
    (middle, false)
}

/// Whether a loop goes round a point. The walls of the room that a threat is in are no cover.
fn encloses<const D: usize>(corners: &[Vector<D>], point: Vector<D>) -> bool {
    let crossings = corners.windows(2).filter(|leg| {
        let (a, b) = (leg[0] - point, leg[1] - point);
        (a.y() > 0.0) != (b.y() > 0.0) && (a.cross(b).z() > 0.0) == (b.y() > a.y())
    });
    crossings.count() % 2 == 1
}
