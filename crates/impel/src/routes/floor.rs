//! The walls that stop one kind of body, as they stand now.

use super::geometry::{Barrier, Fence, Point, by_place};
use super::tree::{EMPTY, Part, Tree, extent, overlap, union};
use crate::collision::Scenery;
use crate::math::{Hasher, Precise, Space, greater, lesser, sort_by};
use crate::{Vector, WallId, WallShape};

/// A disc counts as clear of a wall at this share of its radius, so that it may slide along one.
pub(super) const SNUG: f64 = 0.9999;
/// A point is moved out of the walls to this share of the radius, so that lines from it are clear.
const LOOSE: f64 = 1.0001;
/// Enough moves to leave a corner that is sharper than 45°.
const MOST_NUDGES: usize = 32;
/// For each unit of the largest coordinate, this is eight of the steps between one `f32` and the next.
const GRAIN: f64 = 8.0 / 16_777_216.0;
/// Cutting barriers up makes at most this many parts for each.
const MOST_PARTS: f64 = 8.0;

/// An end of a barrier, or a waymark: a point at which a route may bend to suit the cost of the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Corner {
    pub center: Point,
    /// That of its barrier. A waymark has none.
    pub thickness: Option<f64>,
}

#[derive(Debug)]
pub(super) struct Floor {
    /// In order of place, with no repeats. A world that wraps has a copy of each in every lap round it.
    pub barriers: Vec<Barrier>,
    /// Likewise.
    pub corners: Vec<Corner>,
    pub fences: Vec<Fence>,
    pub space: Space<2>,
    pub tree: Tree,
    /// The same for the same walls, however they came about.
    pub fingerprint: u64,
    /// The least radius that is routed. Even a point must be clearly on one side of a wall, as an `f32`.
    pub grain: f64,
}

impl Floor {
    /// The solid walls and bounds, but for the walls that are `passed` through.
    pub fn new<const D: usize>(
        scenery: &Scenery<D>,
        passed: &[WallId],
        waymarks: &[Vector<2>],
    ) -> Self {
        let space = scenery.space().flat();
        let (barriers, fences) = outlines(scenery, passed);
        let mut barriers = with_copies(barriers, &space);
        sort_by(&mut barriers, Barrier::order);
        barriers.dedup();
        let waymarks = waymarks.iter().map(|&point| Barrier::disc(point.into(), 0.0)).collect();
        let (corners, parts) = cut_up(&barriers, &with_copies(waymarks, &space));

        let mut hasher = Hasher::default();
        for Barrier { ends: [a, b], thickness } in &barriers {
            hasher.numbers([a[0], a[1], b[0], b[1], *thickness].map(|number| number as f32));
        }
        hasher.numbers(fences.iter().map(|fence| fence.gap(Point::ZERO).0 as f32));
        let largest =
            corners.iter().fold(0.0, |most, corner| greater(most, corner.center.largest()));
        // A power of two, so that few edits change it.
        let grain = libm::scalbn(GRAIN, libm::frexp(largest).1);
        let fingerprint = hasher.finish();
        Self { barriers, corners, fences, space, tree: Tree::new(parts), fingerprint, grain }
    }

    /// The same place in the first lap of a world that wraps, which is how a corner is known.
    pub fn home(&self, point: Point) -> Point {
        Point::from_fn(|axis| {
            let period = f64::from(self.space.period[axis]);
            let laps = ((point[axis] - f64::from(self.space.origin[axis])) / period).floor();
            if laps == 0.0 { point[axis] } else { point[axis] - laps * period }
        })
    }

    /// What to add to a point to move it by so many laps.
    #[inline]
    pub fn shift(&self, laps: [i8; 2]) -> Point {
        shift(&self.space, laps)
    }

    /// How many laps from one place is the same place again.
    pub fn laps(&self, from: Point, to: Point) -> [i8; 2] {
        let offset = to - from;
        [0, 1].map(|axis| libm::round(offset[axis] / f64::from(self.space.period[axis])) as i8)
    }

    /// Whether a disc can go straight from one point to another.
    #[inline]
    pub fn is_clear(&self, from: Point, to: Point, radius: f64) -> bool {
        let radius = SNUG * radius;
        let blocks = |part: &Part| {
            part.barrier.is_some_and(|at| self.barriers[at as usize].blocks(from, to, radius))
        };
        self.is_within_fences(to, radius) && !self.tree.any_along([from, to], radius, blocks)
    }

    #[inline]
    pub fn is_within_fences(&self, point: Point, radius: f64) -> bool {
        self.fences.iter().all(|fence| fence.gap(point).0 >= radius)
    }

    /// The barriers within `reach` of a point, by their places in the list. Some may come twice.
    #[inline]
    pub fn near(&self, point: Point, reach: f64, mut visit: impl FnMut(u32, &Barrier)) {
        self.tree.near(point, reach, |part| {
            if let Some(at) =
                part.barrier.filter(|&at| self.barriers[at as usize].gap(point) < reach)
            {
                visit(at, &self.barriers[at as usize]);
            }
        });
    }

    /// A place close to `point` at which a disc touches nothing, if one is found.
    pub fn freed(&self, mut point: Point, radius: f64) -> Option<Point> {
        for _ in 0..MOST_NUDGES {
            let mut deepest = (radius, u32::MAX, Point::ZERO);
            self.near(point, radius, |at, barrier| {
                if (barrier.gap(point), at) < (deepest.0, deepest.1) {
                    let away = (point - barrier.nearest(point)).direction_and_length().0;
                    deepest = (barrier.gap(point), at, away);
                }
            });
            for (gap, away) in self.fences.iter().map(|fence| fence.gap(point)) {
                if gap < deepest.0 {
                    deepest = (gap, 0, away);
                }
            }
            let (gap, _, away) = deepest;
            if gap >= radius {
                return Some(point);
            }
            point += away * (LOOSE * radius - gap);
        }
        None
    }

    /// The distance from a corner to the nearest wall on the side of `normal`, up to `most`.
    pub fn width_at(&self, corner: Point, normal: Point, most: f64) -> f64 {
        let mut width = most;
        self.near(corner, most, |_, barrier| {
            if (barrier.nearest(corner) - corner).dot(normal) > 0.0 {
                width = lesser(width, barrier.gap(corner));
            }
        });
        let ahead = self.fences.iter().map(|fence| fence.gap(corner));
        ahead
            .filter(|(_, away)| away.dot(normal) < 0.0)
            .fold(width, |least, at| lesser(least, at.0))
    }
}

fn shift(space: &Space<2>, laps: [i8; 2]) -> Point {
    Point::from_fn(|axis| match laps[axis] {
        0 => 0.0,
        laps => f64::from(laps) * f64::from(space.period[axis]),
    })
}

/// The laps that are next to the first, and the first itself.
pub(super) fn laps_round(space: &Space<2>) -> impl Iterator<Item = [i8; 2]> + use<> {
    let [wide, tall] = [0, 1].map(|axis| i8::from(space.period[axis].is_finite()));
    (-wide..=wide).flat_map(move |x| (-tall..=tall).map(move |y| [x, y]))
}

fn outlines<const D: usize>(scenery: &Scenery<D>, passed: &[WallId]) -> (Vec<Barrier>, Vec<Fence>) {
    // Adding zero turns -0 into 0, so that one place has one spelling.
    let flat = |point: Vector<D>| Point::from(point.resize::<2>()) + Point::ZERO;
    let mut barriers = Vec::new();
    let mut fences = Vec::new();
    let walls = scenery.walls.views().filter(|wall| wall.is_enabled() && !wall.is_sensor());
    for wall in walls.filter(|wall| passed.binary_search(&wall.id()).is_err()) {
        match wall.shape() {
            WallShape::Round { center, radius } => {
                barriers.push(Barrier::disc(flat(center), radius.into()));
            }
            WallShape::Plane { point, normal } => {
                fences.push(Fence::Straight { point: flat(point), normal: flat(normal) });
            }
            WallShape::Lines | WallShape::Box { .. } => {
                for path in wall.paths().map(|path| path.map(flat)) {
                    barriers.extend(path.clone().zip(path.skip(1)).map(|(a, b)| {
                        let ends = if by_place(a, b).is_le() { [a, b] } else { [b, a] };
                        Barrier { ends, thickness: 0.0 }
                    }));
                }
            }
        }
    }
    if let Some(bounds) = scenery.bounds().filter(|bounds| bounds.is_solid()) {
        match bounds.region().as_round() {
            Some((center, radius)) => {
                fences.push(Fence::Round { center: flat(center), radius: radius.into() });
            }
            None => {
                for (axis, side) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                    let end = f64::from(bounds.ends(axis)[side]);
                    let point = Point::along(axis, end);
                    let normal = Point::along(axis, [1.0, -1.0][side]);
                    fences.extend(end.is_finite().then_some(Fence::Straight { point, normal }));
                }
            }
        }
    }
    (barriers, fences)
}

/// In a world that wraps: those that are in it, in its own lap and each of the laps round it.
fn with_copies(barriers: Vec<Barrier>, space: &Space<2>) -> Vec<Barrier> {
    if !space.wraps() {
        return barriers;
    }
    let wraps = |axis: usize| space.period[axis].is_finite();
    let low = Point::from_fn(|a| if wraps(a) { space.origin[a].into() } else { f64::MIN });
    let inside = [low, Point::from(space.origin) + space.period.into()];
    let copies = |barrier: Barrier| {
        laps_round(space).map(move |laps| Barrier {
            ends: barrier.ends.map(|end| end + shift(space, laps)),
            ..barrier
        })
    };
    barriers.into_iter().filter(|it| overlap(extent(it), inside)).flat_map(copies).collect()
}

/// The corners, and the parts for the tree. Each corner is carried by just one part.
fn cut_up(barriers: &[Barrier], waymarks: &[Barrier]) -> (Vec<Corner>, Vec<Part>) {
    let length = |barrier: &Barrier| (barrier.ends[1] - barrier.ends[0]).length();
    let count = barriers.len() as f64;
    let [low, high] = barriers.iter().map(extent).fold(EMPTY, union);
    let mean = barriers.iter().map(length).sum::<f64>() / count;
    let spacing = (high - low).length() / count.sqrt();
    let longest = greater(lesser(2.0 * mean, spacing), mean / MOST_PARTS);

    let mut parts = Vec::new();
    // Each corner, with the part and the end of it that it is at.
    let mut ends = Vec::new();
    for (barrier, at) in barriers.iter().zip(0..) {
        let [a, b] = barrier.ends;
        let pieces = ((length(barrier) / longest).ceil() as usize).max(1);
        let thickness = Some(barrier.thickness);
        ends.push((Corner { center: a, thickness }, parts.len() as u32, 0_u8));
        parts.extend((0..pieces).map(|piece| {
            let ends = [piece, piece + 1].map(|end| a + (b - a) * (end as f64 / pieces as f64));
            Part { shape: Barrier { ends, ..*barrier }, barrier: Some(at), corners: [None; 2] }
        }));
        ends.push((Corner { center: b, thickness }, parts.len() as u32 - 1, 1));
    }
    for &shape in waymarks {
        ends.push((Corner { center: shape.ends[0], thickness: None }, parts.len() as u32, 0));
        parts.push(Part { shape, barrier: None, corners: [None; 2] });
    }
    // Of corners on one spot, the thickest hides the rest.
    let depth = |corner: &Corner| -corner.thickness.unwrap_or(-1.0);
    sort_by(&mut ends, |(a, ..), (b, ..)| {
        by_place(a.center, b.center).then(depth(a).total_cmp(&depth(b)))
    });
    ends.dedup_by_key(|end| end.0.center);
    for (&(_, part, end), corner) in ends.iter().zip(0..) {
        parts[part as usize].corners[usize::from(end)] = Some(corner);
    }
    (ends.into_iter().map(|end| end.0).collect(), parts)
}

/// The offset with each part within half a lap.
#[inline]
pub(super) fn shortest(space: &Space<2>, offset: Point) -> Point {
    Precise([0, 1].map(|axis| {
        let period = f64::from(space.period[axis]);
        let is_short = offset[axis].abs() <= 0.5 * period;
        if is_short { offset[axis] } else { libm::remainder(offset[axis], period) }
    }))
}
