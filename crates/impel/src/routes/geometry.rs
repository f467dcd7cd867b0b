//! Capsules, fences and the tangents of circles.

use std::cmp::Ordering;

use crate::math::{Precise, greater, lesser};

pub(crate) type Point = Precise<2>;

/// Positive if `b` points to the left of `a`.
#[inline(always)]
pub(super) fn cross(a: Point, b: Point) -> f64 {
    a[0] * b[1] - a[1] * b[0]
}

/// The order that breaks every tie.
#[inline]
pub(super) fn by_place(a: Point, b: Point) -> Ordering {
    a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1]))
}

/// The point of the line from `a` to `b` that is nearest to `point`.
#[inline(always)]
pub(super) fn nearest_on(a: Point, b: Point, point: Point) -> Point {
    let span = b - a;
    let along = (point - a).dot(span);
    let length_squared = span.dot(span);
    if along <= 0.0 {
        a
    } else if along >= length_squared {
        b
    } else {
        a + span * (along / length_squared)
    }
}

/// Whether the line from `a` to `b` passes within `distance` of `point`.
#[inline(always)]
pub(super) fn passes_within(a: Point, b: Point, point: Point, distance: f64) -> bool {
    let offset = nearest_on(a, b, point) - point;
    offset.dot(offset) < distance * distance
}

/// A piece of wall: all that is within `thickness` of a line. A disc is one whose ends are the same.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Barrier {
    pub ends: [Point; 2],
    pub thickness: f64,
}

impl Barrier {
    pub fn disc(center: Point, thickness: f64) -> Self {
        Self { ends: [center; 2], thickness }
    }

    pub fn order(&self, other: &Self) -> Ordering {
        by_place(self.ends[0], other.ends[0])
            .then(by_place(self.ends[1], other.ends[1]))
            .then(self.thickness.total_cmp(&other.thickness))
    }

    #[inline(always)]
    pub fn nearest(&self, point: Point) -> Point {
        nearest_on(self.ends[0], self.ends[1], point)
    }

    /// The distance from a point to its surface; negative inside.
    #[inline(always)]
    pub fn gap(&self, point: Point) -> f64 {
        (point - self.nearest(point)).length() - self.thickness
    }

    /// Whether a disc that goes from `from` to `to` would touch it.
    #[inline]
    pub fn blocks(&self, from: Point, to: Point, radius: f64) -> bool {
        let [a, b] = self.ends;
        let reach = radius + self.thickness;
        let travel = to - from;
        let sides = [a, b].map(|end| cross(travel, end - from));
        let straddles = (sides[0] < 0.0) != (sides[1] < 0.0);
        let nearer = lesser(sides[0].abs(), sides[1].abs());
        if !straddles && nearer * nearer > reach * reach * travel.dot(travel) {
            return false;
        }
        let crosses = straddles && (cross(b - a, from - a) < 0.0) != (cross(b - a, to - a) < 0.0);
        // Lines that are all but parallel can seem to cross by rounding. If they do cross, an end is near.
        (crosses && (sides[0] - sides[1]).abs() > reach * travel.length())
            || passes_within(from, to, a, reach)
            || passes_within(from, to, b, reach)
            || passes_within(a, b, from, reach)
            || passes_within(a, b, to, reach)
    }
}

/// A wall with no corner, which bodies stay on one side of. What it leaves free is convex, so it cannot
/// come between two free points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Fence {
    /// Free on the side of its unit normal.
    Straight { point: Point, normal: Point },
    /// Free inside.
    Round { center: Point, radius: f64 },
}

impl Fence {
    /// How far a point is on the free side, and the unit vector that leads further that way.
    #[inline]
    pub fn gap(&self, at: Point) -> (f64, Point) {
        match *self {
            Self::Straight { point, normal } => ((at - point).dot(normal), normal),
            Self::Round { center, radius } => {
                let (inward, distance) = (center - at).direction_and_length();
                (radius - distance, inward)
            }
        }
    }
}

/// A circle that a route goes round. With no radius, it is a point that the route goes through.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Turn {
    pub center: Point,
    /// Positive for a turn to the left, which has the centre on the left of the route.
    pub radius: f64,
}

impl Turn {
    #[inline(always)]
    pub fn at(center: Point) -> Self {
        Self { center, radius: 0.0 }
    }

    /// The heading of the line that leaves this turn and touches the next, if there is one.
    #[inline(always)]
    pub fn heading_to(self, next: Self) -> Option<Point> {
        let offset = next.center - self.center;
        let aside = next.radius - self.radius;
        let squared = offset.dot(offset);
        (squared > aside * aside).then(|| tangent(offset, aside) * (1.0 / squared))
    }

    /// Where a line with this heading touches it.
    #[inline(always)]
    pub fn touch(self, heading: Point) -> Point {
        self.center - heading.perpendicular() * self.radius
    }
}

/// The direction of a line from the origin that leaves `offset` a distance `aside` to its left. Its
/// length is the square of the offset's.
#[inline(always)]
pub(super) fn tangent(offset: Point, aside: f64) -> Point {
    let along = greater(offset.dot(offset) - aside * aside, 0.0).sqrt();
    offset * along - offset.perpendicular() * aside
}
