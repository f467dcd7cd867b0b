//! Questions about where things are, for games, editors and forces.

use super::edge::Edge;
use super::geometry::{Gap, Piece, Polygon};
use super::walls::Placed;
use super::{Filter, Finder, Scenery};
use crate::bodies::Bodies;
use crate::exec::precompiled;
use crate::math::{Precise, Space, clamp, greater, lesser, max};
use crate::spatial::{BallPath, Beam};
use crate::{BodyId, Party, Vector};

/// A ray, or with a radius the path of a ball. See [`World::cast`](crate::World::cast).
///
/// ```
/// use impel::{Party, Ray, Wall, World2};
///
/// let mut world = World2::new();
/// let wall = world.add_wall(Wall::round([10.0, 0.0], 2.0))?;
/// let found = world.cast(Ray::new([0.0, 0.0], [1.0, 0.0]).radius(0.5)).unwrap();
/// assert_eq!((found.other, found.normal), (Party::Wall(wall), [-1.0, 0.0].into()));
/// assert!((found.distance - 7.5).abs() < 1e-4);
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray<const D: usize> {
    origin: Vector<D>,
    direction: Vector<D>,
    reach: f32,
    radius: f32,
    body: Option<BodyId>,
    meets_bodies: bool,
    wraps: bool,
}

/// Farther than any two points of a world are apart.
const NO_LIMIT: f32 = 1e16;

impl<const D: usize> Ray<D> {
    /// An endless ray. The length of `direction` does not matter; if it is zero, nothing is met.
    pub fn new(origin: impl Into<Vector<D>>, direction: impl Into<Vector<D>>) -> Self {
        let (origin, direction) = (origin.into(), direction.into());
        Self {
            origin,
            direction,
            reach: NO_LIMIT,
            radius: 0.0,
            body: None,
            meets_bodies: true,
            wraps: false,
        }
    }

    /// Ends it at this distance.
    #[must_use]
    pub fn reach(self, reach: f32) -> Self {
        Self { reach: clamp(reach, 0.0, NO_LIMIT), ..self }
    }

    /// Makes it the path of a ball.
    #[must_use]
    pub fn radius(self, radius: f32) -> Self {
        Self { radius: clamp(radius, 0.0, NO_LIMIT), ..self }
    }

    /// Makes it pass through this body, and through the walls that do not stop this body.
    #[must_use]
    pub fn cast_by(self, body: BodyId) -> Self {
        Self { body: Some(body), ..self }
    }

    /// Makes it pass through all bodies.
    #[must_use]
    pub fn past_bodies(self) -> Self {
        Self { meets_bodies: false, ..self }
    }

    /// In a world that wraps, makes it come back by the other side, until it has gone once round.
    #[must_use]
    pub fn wrapping(self) -> Self {
        Self { wraps: true, ..self }
    }
}

/// A point on the surface of something, as found by a query.
///
/// [`Ray`] has an example.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Found<const D: usize> {
    /// Whose surface it is.
    pub other: Party,
    /// How far along the ray, or how far from the point; then it is negative from inside a solid.
    pub distance: f32,
    /// The point on the surface.
    pub point: Vector<D>,
    /// The unit vector out of the surface there.
    pub normal: Vector<D>,
}

impl<const D: usize> Found<D> {
    /// `gap` is how `center` stands to the surface.
    pub(super) fn new(other: Party, distance: f64, center: Precise<D>, gap: Gap<D>) -> Self {
        let point = (center - gap.normal * gap.distance).narrow();
        Self { other, distance: distance as f32, point, normal: gap.normal.narrow() }
    }
}

/// Where a ball that moves from one point to another first touches a segment, while moving towards
/// it: the share of the way that it gets, from 0 to 1, and the unit normal from the segment to it.
///
/// ```
/// let floor = [[-9.0, 0.0], [9.0, 0.0]];
/// let (share, normal) = impel::sweep_segment([0.0, 5.0], [0.0, -3.0], 1.0, floor).unwrap();
/// assert_eq!((share, normal.to_array()), (0.5, [0.0, 1.0]));
/// ```
pub fn sweep_segment<const D: usize>(
    from: impl Into<Vector<D>>,
    to: impl Into<Vector<D>>,
    radius: f32,
    segment: [impl Into<Vector<D>>; 2],
) -> Option<(f32, Vector<D>)> {
    let [start, end] = segment.map(|end| Precise::from(end.into()));
    let (from, to) = (Precise::from(from.into()), Precise::from(to.into()));
    let scale = from.largest() + to.largest() + start.largest() + end.largest();
    let (path, slack) =
        thickened(BallPath { from, velocity: to - from, radius: max(radius, 0.0).into() }, scale);
    let touch = Piece::segment(start, end).first_touch(&path, 1.0, slack);
    touch.filter(|_| scale.is_finite()).map(|(share, gap)| (share as f32, gap.normal.narrow()))
}

/// Gives a ray just enough radius to tell which side of a line it is on, and the slack to use.
fn thickened<const D: usize>(path: BallPath<D>, scale: f64) -> (BallPath<D>, f64) {
    /// For each unit of the coordinates: far more than `f64` rounds them by, and far less than `f32` shows.
    const RADIUS: f64 = 1e-11;
    const SLACK: f64 = RADIUS / 100.0;
    (BallPath { radius: path.radius + RADIUS * scale, ..path }, SLACK * (scale + path.radius))
}

/// Whether a wall stops the body in `row`, or with no row, any body.
fn stops<const D: usize>(bodies: &Bodies<D>, placed: &Placed<D>, row: Option<usize>) -> bool {
    placed.is_solid() && row.is_none_or(|row| placed.applies_to(bodies, row))
}

fn solid_edge<const D: usize>(scenery: &Scenery<D>) -> Option<Edge<D>> {
    scenery.bounds().map(Edge::of).filter(Edge::is_solid)
}

/// What a ray has met first so far.
struct First<const D: usize> {
    /// The distance, who, and which piece. Ties go by these, never by the order of the search.
    rank: Option<(f64, Party, usize)>,
    found: Option<Found<D>>,
    /// Where the ray ends if it meets nothing.
    reach: f64,
}

impl<const D: usize> First<D> {
    fn until(&self) -> f64 {
        self.rank.map_or(self.reach, |rank| rank.0)
    }

    fn offer(&mut self, path: &BallPath<D>, rank: (f64, Party, usize), gap: Gap<D>) {
        if self.rank.is_none_or(|old| rank < old) {
            let (distance, other, _) = rank;
            self.rank = Some(rank);
            self.found =
                Some(Found::new(other, distance, path.from + path.velocity * distance, gap));
        }
    }

    fn meet_scenery(
        &mut self,
        scenery: &Scenery<D>,
        dt: f64,
        path: &BallPath<D>,
        stops: impl Fn(&Placed<D>) -> bool,
    ) {
        let walls = &scenery.walls;
        walls.index(dt).tree.along(path, &mut self.until(), |until, place| {
            let placed @ Placed { id, pose, shape, .. } = &walls.list[place];
            if !stops(placed) {
                return;
            }
            let own = BallPath {
                from: pose.point_in(path.from),
                velocity: pose.direction_in(path.velocity),
                ..*path
            };
            let (own, slack) = thickened(own, own.from.largest() + placed.scale());
            shape.tree.along(&own, until, |until, piece| {
                if let Some((distance, gap)) =
                    shape.pieces[piece].first_touch(&own, self.reach, slack)
                {
                    self.offer(path, (distance, Party::Wall(*id), piece), pose.gap_out(gap));
                    *until = self.until();
                }
            });
        });
        if let Some(edge) = solid_edge(scenery)
            && let Some((distance, side)) = edge.first_touch(path, self.reach, 0.0)
        {
            let gap = edge.gap(side, path.from + path.velocity * distance);
            self.offer(path, (distance, Party::Bounds, side), gap);
        }
    }

    fn meet_bodies(
        &mut self,
        finder: &Finder<'_, D>,
        filter: &Filter,
        path: &BallPath<D>,
        caster: Option<usize>,
    ) {
        let rounded_up = |distance: f64| (distance as f32).next_up();
        finder.nearest_first(filter, &Beam::new(path), rounded_up(self.until()), |until, row| {
            let body = finder.bodies.view(row);
            if Some(row) == caster || body.is_sensor() && filter.group.is_none() {
                return;
            }
            let center = Precise::from(body.position());
            let (thick, slack) = thickened(*path, path.from.largest() + center.largest());
            let mut meet = |index: usize, piece: Piece<D>| {
                if let Some((distance, gap)) = piece.first_touch(&thick, self.reach, slack) {
                    self.offer(path, (distance, Party::Body(body.id()), index), gap);
                    *until = rounded_up(self.until());
                }
            };
            match Polygon::of(body) {
                Some(polygon) => (0..)
                    .zip(polygon.edges())
                    .for_each(|(index, [a, b])| meet(index, Piece::segment(a, b))),
                None => meet(0, Piece::Ball { center, radius: body.radius().into() }),
            }
        });
    }
}

/// How far a ray goes before it has been once round some axis.
fn one_lap<const D: usize>(space: &Space<D>, direction: Precise<D>) -> f64 {
    let along = |axis: usize| f64::from(space.period[axis]) / direction[axis].abs();
    (0..D).fold(f64::INFINITY, |least, axis| lesser(along(axis), least))
}

/// Visits each copy of a path, shifted by whole laps, that may touch something in the world. Whatever
/// it touches has a copy within half a lap of it, so there are at most four along each axis.
fn for_copies<const D: usize>(
    space: &Space<D>,
    path: &BallPath<D>,
    reach: f64,
    mut visit: impl FnMut(&BallPath<D>),
) {
    let (mut start, mut counts) = (path.from, [1; D]);
    let lap = Precise::<D>::from_fn(|axis| {
        Some(space.period[axis]).filter(|it| it.is_finite()).map_or(0.0, f64::from)
    });
    for axis in (0..D).filter(|&axis| lap[axis] > 0.0) {
        let from = (path.from[axis] - f64::from(space.origin[axis])) / lap[axis];
        let to = from + path.velocity[axis] * reach / lap[axis];
        let first = libm::floor(lesser(from, to) - 0.5);
        start[axis] -= first * lap[axis];
        counts[axis] = (libm::floor(greater(from, to) + 0.5) - first) as usize + 1;
    }
    for mut copy in 0..counts.iter().product() {
        let mut from = start;
        for axis in 0..D {
            from[axis] -= (copy % counts[axis]) as f64 * lap[axis];
            copy /= counts[axis];
        }
        visit(&BallPath { from, ..*path });
    }
}

precompiled! {
    pub(crate) fn cast<const D: usize>(scenery: &Scenery<D>, finder: &Finder<'_, D>, dt: f64, ray: Ray<D>, filter: &Filter) -> Option<Found<D>> {
        let reach = f64::from(filter.limit(ray.reach));
        if ray.direction == Vector::ZERO || !ray.direction.is_finite() || !ray.origin.is_finite() || reach.is_nan() {
            return None;
        }
        let velocity = Precise::from(ray.direction).direction_and_length().0;
        let path = BallPath { from: ray.origin.into(), velocity, radius: ray.radius.into() };
        let caster = ray.body.and_then(|id| finder.bodies.row(id));
        let space = Some(&finder.space).filter(|space| ray.wraps && space.wraps());
        let reach = greater(space.map_or(reach, |space| lesser(reach, one_lap(space, velocity))), 0.0);
        let mut first = First { rank: None, found: None, reach };
        let mut follow = |path: &BallPath<D>| {
            first.meet_scenery(scenery, dt, path, |placed| stops(finder.bodies, placed, caster));
            if ray.meets_bodies {
                first.meet_bodies(finder, filter, path, caster);
            }
        };
        match space {
            Some(space) => for_copies(space, &path, reach, follow),
            None => follow(&path),
        }
        first.found
    }
}

precompiled! {
    pub(crate) fn nearest_wall<const D: usize>(scenery: &Scenery<D>, bodies: &Bodies<D>, dt: f64, point: Vector<D>, reach: f32, body: Option<BodyId>) -> Option<Found<D>> {
        let (point, mut reach) = (Precise::from(Some(point).filter(|point| point.is_finite())?), f64::from(clamp(reach, 0.0, NO_LIMIT)));
        let row = body.and_then(|id| bodies.row(id));
        let mut nearest: Option<(Party, usize, Gap<D>)> = None;
        let mut offer = |reach: &mut f64, other: Party, piece: usize, gap: Gap<D>| {
            let beats = |old: (Party, usize, Gap<D>)| (gap.distance, other, piece) < (old.2.distance, old.0, old.1);
            if gap.distance <= *reach && nearest.is_none_or(beats) {
                (nearest, *reach) = (Some((other, piece, gap)), gap.distance);
            }
        };
        if let Some(edge) = solid_edge(scenery).filter(|_| row.is_some()) {
            (0..edge.side_count()).for_each(|side| offer(&mut reach, Party::Bounds, side, edge.gap(side, point)));
        }
        let walls = &scenery.walls;
        walls.index(dt).tree.near(point, &mut reach, |reach, place| {
            let placed @ Placed { id, pose, shape, .. } = &walls.list[place];
            if row.is_none() || stops(bodies, placed, row) {
                let own = pose.point_in(point);
                shape.tree.near(own, reach, |reach, piece| {
                    offer(reach, Party::Wall(*id), piece, pose.gap_out(shape.pieces[piece].gap(own)));
                });
            }
        });
        nearest.map(|(other, _, gap)| Found::new(other, gap.distance, point, gap))
    }
}
