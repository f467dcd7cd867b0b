//! The places that are out of a threat's sight.

use std::ops::Range;

use crate::math::{max, min};
use crate::spatial::{Aabb, BoxTree, images};
use crate::{BodyView, Context, Vector, WallShape, WallView};

/// Every disc, box and line that might be hidden behind.
#[derive(Default)]
pub(super) struct Cover<const D: usize> {
    shelters: Vec<Shelter<D>>,
    /// The corners of each shelter, from its middle.
    corners: Vec<Vector<D>>,
    /// A box around each shelter.
    tree: BoxTree<D>,
    /// About the distance from one shelter to the next, from which a search starts.
    spacing: f32,
    /// The revision of the walls that it is for, if none of them moves.
    surveyed_for: Option<u64>,
}

struct Shelter<const D: usize> {
    /// Its wall's place in the list.
    wall: usize,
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
        let walls = &context.scenery.walls;
        let revision =
            walls.index(context.settings.dt()).moving.is_empty().then_some(walls.revision);
        if revision.is_some() && std::mem::replace(&mut self.surveyed_for, revision) == revision {
            return;
        }
        self.surveyed_for = revision;
        self.shelters.clear();
        self.corners.clear();
        for (place, wall) in context.walls().enumerate() {
            match wall.shape() {
                WallShape::Round { center, radius } => self.add(place, center, radius, [], false),
                WallShape::Box { center, .. } => {
                    self.add(place, center, 0.0, wall.paths().flatten(), false);
                }
                WallShape::Lines => wall.paths().for_each(|path| {
                    let (middle, is_loop) = middle_of(path.clone());
                    self.add(place, middle, 0.0, path, is_loop);
                }),
                WallShape::Plane { .. } => {}
            }
        }
        let around = |shelter: &Shelter<D>| {
            Aabb::around(shelter.middle.into(), shelter.middle.into(), shelter.extent.into())
        };
        self.tree.build(self.shelters.len(), |index| around(&self.shelters[index]));
        let size = self.tree.whole().high - self.tree.whole().low;
        self.spacing = size.length() / libm::powf(self.shelters.len() as f32, 1.0 / D as f32);
    }

    /// The offset from a body to its nearest hiding place, `clearance` beyond a wall that stops it.
    ///
    /// It looks within a distance that doubles, until it finds a place that near or has seen every shelter.
    pub fn nearest(
        &self,
        context: Context<'_, D>,
        body: BodyView<'_, D>,
        threat: Vector<D>,
        clearance: f32,
    ) -> Option<Vector<D>> {
        let center = body.position().into();
        let whole = self.tree.whole();
        let mut best = (f32::INFINITY, usize::MAX, None);
        let mut within = max(0.5 * self.spacing, f32::MIN_POSITIVE);
        while !self.shelters.is_empty() {
            let reach = Aabb::around(center, center, (within + clearance).into());
            for image in images(reach, &context.space, whole) {
                self.tree.overlapping(&image, |index| {
                    if let Some(offset) =
                        self.place(context, &self.shelters[index], body, threat, clearance, best.0)
                        && (offset.length(), index) < (best.0, best.1)
                    {
                        best = (offset.length(), index, Some(offset));
                    }
                });
            }
            if best.0 <= within || reach.holds(whole) || within.is_infinite() {
                break;
            }
            within = min(2.0 * within, best.0);
        }
        best.2
    }

    /// The offset to the hiding place behind one shelter, if it is one, and may be within `most`.
    fn place(
        &self,
        context: Context<'_, D>,
        shelter: &Shelter<D>,
        body: BodyView<'_, D>,
        threat: Vector<D>,
        clearance: f32,
        most: f32,
    ) -> Option<Vector<D>> {
        let to_middle = context.offset(body.position(), shelter.middle);
        if to_middle.length() - shelter.extent - clearance > most {
            return None;
        }
        let sight = context.offset(threat, shelter.middle);
        let corners = &self.corners[shelter.corners.clone()];
        let away = sight.direction();
        let depth =
            corners.iter().fold(shelter.radius, |depth, corner| max(depth, corner.dot(away)));
        let offset = context.space.shortest(to_middle + away * (depth + clearance));
        let is_cover = offset.length() <= most
            && !(shelter.is_loop && encloses(corners, -sight))
            && WallView(&context.scenery.walls.list[shelter.wall]).stops(body);
        is_cover.then_some(offset)
    }

    fn add(
        &mut self,
        wall: usize,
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
