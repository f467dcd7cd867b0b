//! A wall in a world: its description, its pieces, and its pose.

use std::f64::consts::TAU;
use std::sync::Arc;

use super::Wall;
use crate::Vector;
use crate::WallId;
use crate::bodies::Bodies;
use crate::collision::geometry::{Piece, Pose};
use crate::collision::tolerances::SKIN;
use crate::limits::MAGNITUDE;
use crate::math::clamp;
use crate::math::{Precise, lesser};
use crate::spatial::{Aabb, BoxTree};

/// A still wall is exact but for `f64`'s rounding. This is its skin, for each unit of its coordinates.
const STILL_SKIN: f64 = 1e-10;

/// The skin of a wall that is a point at the origin, which must not be zero.
const LEAST_SKIN: f64 = 1e-30;

/// In seconds: a moving wall's skin allows for the coordinates that it will reach in this time.
const LOOK_AHEAD: f64 = 0.1;

/// A point slides along a spinning wall in legs that stray from it, so it is given a radius. As a share
/// of the wall's reach, that is this for each (rad/s)² of spin, up to the second number.
const SPIN_RADIUS: f64 = 3e-4;
const MOST_SPIN_RADIUS: f64 = 1e-3;

/// The sizes from which a body's thickness against one wall is worked out.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Margins {
    /// The farthest that the wall is from its pivot; infinite for a plane.
    pub reach: f64,
    /// The largest coordinate that it has; infinite for a plane.
    pub span: f64,
    /// The skin that covers the wall's own rounding.
    pub skin: f64,
    /// The least radius that lets a body slide along it while it spins.
    pub spin: f64,
}

/// A wall's pieces in its own coordinates. Moving the wall does not touch them.
#[derive(Debug)]
pub(crate) struct Geometry<const D: usize> {
    pub pieces: Vec<Piece<D>>,
    pub tree: BoxTree<D>,
    pub extent: Aabb<D>,
    middle: Precise<D>,
    /// Whether each segment runs against the line that it was given in.
    is_reversed: Vec<bool>,
}

impl<const D: usize> Geometry<D> {
    fn of(wall: &Wall<D>) -> Self {
        let center = Precise::from(wall.center.unwrap_or_default());
        let corners = wall.lines().flatten().chain(&wall.min).chain(&wall.max);
        let span = corners.map(|&at| Aabb { low: at, high: at }).reduce(Aabb::union);
        let middle = span.map_or(center, |span| (Precise::from(span.low) + span.high.into()) * 0.5);

        let mut pieces = Vec::with_capacity(wall.segment_count());
        let mut is_reversed = Vec::new();
        for line in wall.lines() {
            let ends = line[1..].iter().chain(line.first().filter(|_| wall.joins_up(line)));
            let segments =
                line.iter().zip(ends).map(|(&a, &b)| [Precise::from(a), Precise::from(b)]);
            // A loop is made to run counter-clockwise, so that its inside is on the left.
            let area: f64 =
                segments.clone().map(|[a, b]| (a - middle).perpendicular().dot(b - middle)).sum();
            let flip = usize::from(area < 0.0 && wall.is_loop(line));
            pieces.extend(segments.map(|ends| Piece::segment(ends[flip], ends[1 - flip])));
            is_reversed.resize(pieces.len(), flip == 1);
        }
        pieces.extend(wall.radius.map(|radius| Piece::Ball { center, radius: radius.into() }));
        pieces.extend(
            wall.max.map(|max| Piece::Box { center: middle, half: Precise::from(max) - middle }),
        );
        pieces.extend(wall.normal.map(|normal| Piece::Plane {
            point: center,
            normal: Precise::from(normal).direction_and_length().0,
        }));
        let tree = BoxTree::new(pieces.len(), |piece| pieces[piece].extent());
        Self { extent: tree.whole(), pieces, tree, middle, is_reversed }
    }

    /// Whether its lines, as they were given, wind round a point. It counts those that cross a ray along x.
    fn winds_round(&self, point: Precise<D>) -> bool {
        let mut ray = Aabb::around(point, point, 0.0);
        ray.high[0] = f32::MAX;
        let mut turns = 0;
        self.tree.overlapping(&ray, |piece| {
            let Piece::Segment { start, span, .. } = self.pieces[piece] else { return };
            let is_rising = (start + span)[1] > point[1];
            let is_on_left = span.perpendicular().dot(point - start) > 0.0;
            if (start[1] > point[1]) != is_rising && is_on_left == is_rising {
                turns += if is_rising != self.is_reversed[piece] { 1 } else { -1 };
            }
        });
        turns != 0
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Placed<const D: usize> {
    pub id: WallId,
    /// Its `position` and `angle` are kept up to date, so this is all that saving needs.
    pub wall: Wall<D>,
    pub shape: Arc<Geometry<D>>,
    /// As the next step starts.
    pub pose: Pose<D>,
    pub margins: Margins,
}

impl<const D: usize> Placed<D> {
    /// `wall` must be valid. The pieces of `old` are used again if they are the same.
    pub fn new(id: WallId, wall: Wall<D>, old: Option<&Self>) -> Self {
        let same = old.filter(|old| old.wall.has_shape_of(&wall));
        let shape = same.map_or_else(|| Arc::new(Geometry::of(&wall)), |old| old.shape.clone());
        let pose = pose_of(&wall, &shape, wall.position, wall.angle);
        Self { id, margins: margins_of(&shape, &pose), pose, wall, shape }
    }

    /// The size of its coordinates.
    pub fn scale(&self) -> f64 {
        lesser(self.margins.skin / STILL_SKIN, self.margins.span)
    }

    /// Whether it stops bodies.
    #[inline(always)]
    pub fn is_solid(&self) -> bool {
        self.wall.enabled && !self.wall.sensor
    }

    /// Whether the body in `row` is among those that it stops or senses.
    #[inline(always)]
    pub fn applies_to(&self, bodies: &Bodies<D>, row: usize) -> bool {
        match &self.wall.on {
            Some(selection) => bodies.is_selected(row, selection),
            None => !bodies.fixed[row],
        }
    }

    /// Whether a point is inside it. Lines have an inside only if they are `filled`.
    fn has_inside(&self, point: Precise<D>) -> bool {
        let own = self.pose.point_in(point);
        if self.wall.filled {
            self.shape.winds_round(own)
        } else {
            self.shape.pieces[0].gap(own).distance < 0.0
        }
    }

    /// Whether it stops the body in `row`, and would have that body inside it if its centre were at a point.
    pub fn buries(&self, bodies: &Bodies<D>, row: usize, point: Precise<D>) -> bool {
        self.is_solid() && self.applies_to(bodies, row) && self.has_inside(point)
    }

    /// A box that holds it for the next `dt` seconds.
    pub fn cover(&self, dt: f64) -> Aabb<D> {
        if !self.wall.enabled {
            return Aabb::EMPTY;
        }
        let Aabb { low, high } = self.pose.cover(self.shape.extent, dt);
        Aabb::around(low.into(), high.into(), self.margins.skin + self.margins.spin)
    }

    /// Its position and angle after a step. The angle is kept near zero, where it is precise.
    fn next_place(&self, dt: f64) -> (Vector<D>, f32) {
        let shift = self.pose.shift + self.pose.velocity * dt;
        let position = Vector::from_fn(|axis| clamp(shift[axis] as f32, -MAGNITUDE, MAGNITUDE));
        let turned = libm::remainder(f64::from(self.wall.angle) + self.pose.spin * dt, TAU);
        (position, if self.pose.spin == 0.0 { self.wall.angle } else { turned as f32 })
    }

    pub fn next_pose(&self, dt: f64) -> Pose<D> {
        let (position, angle) = self.next_place(dt);
        pose_of(&self.wall, &self.shape, position, angle)
    }

    /// Moves it through a step.
    pub fn advance(&mut self, dt: f64) {
        (self.wall.position, self.wall.angle) = self.next_place(dt);
        self.pose = pose_of(&self.wall, &self.shape, self.wall.position, self.wall.angle);
        self.margins = margins_of(&self.shape, &self.pose);
    }
}

fn margins_of<const D: usize>(shape: &Geometry<D>, pose: &Pose<D>) -> Margins {
    let is_plane = shape.extent == Aabb::EVERYWHERE;
    let reach = if is_plane { 0.0 } else { shape.extent.farthest_from(pose.pivot) };
    let scale = pose.shift.largest() + pose.pivot.largest() + shape.middle.largest() + reach;
    let endless = if is_plane { f64::INFINITY } else { 0.0 };
    // A moving wall's pose is rounded to `f32` after each step, which takes a thicker skin.
    let rounded = if pose.is_moving() {
        pose.shift.largest() + reach + LOOK_AHEAD * pose.velocity.largest()
    } else {
        0.0
    };
    Margins {
        reach: reach + endless,
        span: scale + endless + pose.velocity.largest(),
        skin: STILL_SKIN * scale + 2.0 * SKIN * rounded + LEAST_SKIN,
        spin: reach * lesser(SPIN_RADIUS * pose.spin * pose.spin, MOST_SPIN_RADIUS),
    }
}

fn pose_of<const D: usize>(
    wall: &Wall<D>,
    shape: &Geometry<D>,
    position: Vector<D>,
    angle: f32,
) -> Pose<D> {
    let (sin, cos) = libm::sincos(angle.into());
    let axis = wall.axis.map(|axis| Precise::from(axis).direction_and_length().0.resize());
    Pose {
        pivot: wall.pivot.map_or(shape.middle, Precise::from),
        shift: position.into(),
        axis: axis.unwrap_or(Precise::along(2, 1.0)),
        sin,
        cos,
        velocity: if wall.enabled { wall.velocity.into() } else { Precise::ZERO },
        spin: if wall.enabled { wall.spin.into() } else { 0.0 },
    }
}
