//! How two features stand to each other, now or a little later.
//!
//! Where two bodies touch, several pairs of their features are near each other, and most have normals
//! that are wrong. A crate that slides over a seam in the floor would trip on one. So a pair *counts*
//! only if it is where the two surfaces are nearest: a point must be opposite its line, and neither side
//! of a corner may lean toward the other feature.

use super::{Corner, Feature, Form};
use crate::Vector;
use crate::collision::SweepContext;
use crate::math::{Precise, greater, lesser, max, min};
use crate::matter::tolerances::{BEHIND, END_ZONE, LEAN_TO_A_BALL, LEAN_TO_AN_EDGE, SLOP};

/// Where a feature is as a drift begins, and how it is moving.
#[derive(Clone, Copy)]
pub(in crate::matter) struct Stance<const D: usize> {
    pub ends: [Precise<D>; 2],
    pub velocities: [Precise<D>; 2],
    pub corner: Option<Corner<D>>,
}

impl<const D: usize> Stance<D> {
    /// That of a feature as the step begins, taken to be still.
    #[inline]
    pub fn still(feature: &Feature<D>) -> Self {
        Self { ends: feature.at, velocities: [Precise::ZERO; 2], corner: feature.corner() }
    }

    #[inline(always)]
    pub fn end_at(&self, end: usize, time: f64) -> Precise<D> {
        self.ends[end] + self.velocities[end] * time
    }

    #[inline(always)]
    fn velocity(&self, share: f64) -> Precise<D> {
        self.velocities[0] + (self.velocities[1] - self.velocities[0]) * share
    }
}

/// The nearest points of two features at one time.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::matter) struct Meeting<const D: usize> {
    pub time: f64,
    /// From the first to the second.
    pub normal: Precise<D>,
    /// Between their surfaces; negative if they overlap.
    pub gap: f64,
    /// Midway between their surfaces.
    pub point: Precise<D>,
    /// How far along each it is.
    pub shares: [f64; 2],
    /// How fast the gap grows.
    pub parting: f64,
    pub counts: bool,
}

/// Two features. The second is a point, unless both are lines.
pub(in crate::matter) struct Pairing<'a, const D: usize> {
    pub context: &'a SweepContext<'a, D>,
    pub features: [&'a Feature<D>; 2],
    pub stances: [Stance<D>; 2],
    pub size: f32,
    /// Their last normal, if they counted then. It says which side of a line the second belongs on.
    pub last_normal: Option<Precise<D>>,
}

/// The nearest points of two cores.
struct Nearest<const D: usize> {
    normal: Precise<D>,
    distance: f64,
    shares: [f64; 2],
    counts: bool,
}

/// Whether a corner can be what touches something in the direction `toward`.
#[inline(always)]
fn leads<const D: usize>(corner: Option<Corner<D>>, toward: Precise<D>, most_lean: f32) -> bool {
    /// A thin spike that lies on its side faces a little away from the floor.
    const LEAST_FACING: f32 = -0.3;

    corner.is_none_or(|Corner { sides, facing }| {
        let toward = toward.narrow();
        max(sides[0].dot(toward), sides[1].dot(toward)) <= most_lean
            && facing.dot(toward) > LEAST_FACING
    })
}

/// Whether a corner at the end of an edge only grazes that end, as when a crate slides onto its
/// neighbour. Its own side then runs on in line with the edge, and does not lie along it.
/// The free end of a line has only one side, and grazes if that is square to the edge.
fn grazes<const D: usize>(corner: Corner<D>, inward: Vector<D>) -> bool {
    /// The cosines of 155° and of 60°.
    const IN_LINE: f32 = -0.9;
    const ALONG: f32 = 0.5;
    /// The cosine of 84°.
    const SQUARE: f32 = 0.1;

    let [one, other] = corner.sides.map(|side| side.dot(inward));
    if corner.sides[0] == corner.sides[1] {
        return one.abs() < SQUARE || one < IN_LINE;
    }
    min(one, other) < IN_LINE && max(one, other) < ALONG
}

impl<const D: usize> Pairing<'_, D> {
    /// How they stand at `time` in the drift.
    #[inline]
    pub fn at(&self, time: f64) -> Meeting<D> {
        let [first, second] = &self.stances;
        let point = second.end_at(0, time);
        let mut first_velocity = None;
        let nearest = match self.features[0].form {
            Form::Point(_) => self.point_to_point(point - first.end_at(0, time)),
            Form::Line | Form::Edge if self.features[1].is_point() => self.line_to_point(time),
            Form::Line | Form::Edge => self.line_to_line(time),
            Form::Piece(_) | Form::Side => {
                let wall =
                    if let Form::Piece(place) = self.features[0].form { Some(place) } else { None };
                let (gap, velocity) =
                    self.context.gap_to(wall, self.features[0].number, point, time);
                first_velocity = Some(velocity);
                let counts = leads(second.corner, -gap.normal, LEAN_TO_AN_EDGE);
                Nearest { normal: gap.normal, distance: gap.distance, shares: [0.0; 2], counts }
            }
        };
        let Nearest { normal, distance, shares, counts } = nearest;
        let radii = self.features.map(|feature| f64::from(feature.radius));
        let gap = distance - radii[0] - radii[1];
        let on_second = point + (second.end_at(1, time) - point) * shares[1];
        let velocity = second.velocity(shares[1])
            - first_velocity.unwrap_or_else(|| first.velocity(shares[0]));
        let point = on_second - normal * (radii[1] + 0.5 * gap);
        Meeting { time, normal, gap, point, shares, parting: normal.dot(velocity), counts }
    }

    /// How they stand as they first touch, from `since` until `until`. If they do not, it is at some
    /// time when they are heading clear of each other.
    ///
    /// The gap never falls below its tangent, so it is safe to advance to where that would close it.
    #[inline]
    pub fn first_touch(&mut self, since: f64, until: f64) -> Meeting<D> {
        /// Enough for a graze, where each advance only halves what is left.
        const MOST_ADVANCES: usize = 12;
        /// In sizes: a gap that is as good as closed.
        const CLOSED: f32 = 1e-4;

        let mut meeting = self.at(since);
        for _ in 0..MOST_ADVANCES {
            if !meeting.closes_by(until) || meeting.gap <= f64::from(CLOSED * self.size) {
                break;
            }
            self.last_normal = meeting.counts.then_some(meeting.normal);
            meeting = self.at(meeting.time - meeting.gap / meeting.parting);
        }
        meeting
    }

    #[inline(always)]
    fn point_to_point(&self, offset: Precise<D>) -> Nearest<D> {
        let (normal, distance) = offset.direction_and_length();
        let counts = leads(self.stances[0].corner, normal, LEAN_TO_A_BALL)
            && leads(self.stances[1].corner, -normal, LEAN_TO_A_BALL);
        Nearest { normal, distance, shares: [0.0; 2], counts }
    }

    #[inline(always)]
    fn line_to_point(&self, time: f64) -> Nearest<D> {
        let [line, point] = &self.stances;
        let start = line.end_at(0, time);
        let (direction, length) = (line.end_at(1, time) - start).direction_and_length();
        let offset = point.end_at(0, time) - start;
        let along = offset.dot(direction);
        let within = lesser(greater(along, 0.0), length);
        let shares = [if length > 0.0 { within / length } else { 0.0 }, 0.0];
        // A ball that is past the end meets the corner there. A bare point would slip by it.
        let is_bare = self.features[0].radius + self.features[1].radius == 0.0;
        let overhang = if is_bare { f64::from(SLOP * self.size) } else { 0.0 };
        let is_opposite = (along - within).abs() <= overhang;
        if D == 3 || !is_opposite {
            let (normal, distance) = (offset - direction * within).direction_and_length();
            return Nearest { normal, distance, shares, counts: is_opposite };
        }

        let right = -direction.perpendicular();
        let normal = self.side(right, offset.dot(right));
        let distance = offset.dot(normal);
        let depth = if point.corner.is_some() { BEHIND } else { SLOP };
        let has_come_from_front =
            self.last_normal.is_some() || -distance <= (depth * self.size).into();
        let inward = if 2.0 * along < length { direction } else { -direction };
        let is_at_end = lesser(along, length - along) < (END_ZONE * self.size).into();
        let snags = is_at_end && point.corner.is_some_and(|corner| grazes(corner, inward.narrow()));
        let counts = has_come_from_front && !snags && leads(point.corner, -normal, LEAN_TO_AN_EDGE);
        Nearest { normal, distance, shares, counts }
    }

    /// The normal of a line in 2D, on the side that the point belongs on.
    #[inline(always)]
    fn side(&self, right: Precise<D>, to_the_right: f64) -> Precise<D> {
        let signed = |sign: f64| if sign < 0.0 { -right } else { right };
        let found = signed(to_the_right);
        match (self.features[0].form, self.last_normal) {
            (Form::Edge, _) => right,
            (_, Some(last)) => signed(last.dot(right)),
            // A corner that has sunk through a little belongs on the side where its body is.
            _ if !leads(self.stances[1].corner, -found, LEAN_TO_AN_EDGE) => -found,
            _ => found,
        }
    }

    /// In 3D. Where the nearest point of either is at its end, that end's own contact takes over.
    fn line_to_line(&self, time: f64) -> Nearest<D> {
        /// The square of the sine below which lines are parallel.
        const PARALLEL: f64 = 1e-6;

        let starts = self.stances.each_ref().map(|line| line.end_at(0, time));
        let [u, v] = [0, 1].map(|line| self.stances[line].end_at(1, time) - starts[line]);
        let offset = starts[1] - starts[0];
        let [uu, uv, vv] = [u.dot(u), u.dot(v), v.dot(v)];
        let determinant = uu * vv - uv * uv;
        let is_skew = determinant > PARALLEL * uu * vv;
        let clamp = |share: f64| lesser(greater(share, 0.0), 1.0);
        let free = (vv * offset.dot(u) - uv * offset.dot(v)) / determinant;
        let second = clamp((uv * clamp(free) - offset.dot(v)) / vv);
        let first = clamp((uv * second + offset.dot(u)) / uu);
        let between = offset + v * second - u * first;
        let shares = [first, second];
        if !is_skew || shares.iter().any(|&share| share == 0.0 || share == 1.0) {
            let (normal, distance) = between.direction_and_length();
            return Nearest { normal, distance, shares, counts: false };
        }
        let across = v.around(u.resize()).direction_and_length().0;
        let side = self.last_normal.unwrap_or(between).dot(across);
        let normal = if side < 0.0 { -across } else { across };
        Nearest { normal, distance: between.dot(normal), shares, counts: true }
    }
}

impl<const D: usize> Meeting<D> {
    /// Whether the gap would be shut by `until`, at the present rate.
    #[inline(always)]
    pub fn closes_by(&self, until: f64) -> bool {
        -self.parting * (until - self.time) > greater(self.gap, 0.0)
    }
}
