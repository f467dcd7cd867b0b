//! The convex pieces that walls are made of, and when a moving ball first touches one.
//!
//! The distance to a convex piece is a convex function, so it never falls below its tangent. A ball
//! can therefore safely advance to where the tangent says that it would touch, and then look again.
//! That is Newton's method from the safe side: exact at once on a flat face, and quick on a round
//! one. So a new kind of piece needs only a distance function.

use crate::math::{Precise, greater, lesser};
use crate::spatial::{Aabb, BallPath};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Piece<const D: usize> {
    /// `per_length_squared` is zero if `span` is, which makes it a point.
    Segment {
        start: Precise<D>,
        span: Precise<D>,
        per_length_squared: f64,
    },
    Ball {
        center: Precise<D>,
        radius: f64,
    },
    Box {
        center: Precise<D>,
        half: Precise<D>,
    },
    /// Solid behind its unit normal.
    Plane {
        point: Precise<D>,
        normal: Precise<D>,
    },
}

/// How a point stands to a piece.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Gap<const D: usize> {
    /// Negative inside a solid.
    pub distance: f64,
    /// The unit vector that leads away from the piece.
    pub normal: Precise<D>,
}

/// What `f64` may round the distance of a miss by, for each unit of the distance to it, with a margin.
const MISS_ROUNDING: f64 = 1e-9;

/// Enough for a graze, where each advance only halves what is left.
const MOST_ADVANCES: usize = 64;

impl<const D: usize> Piece<D> {
    pub fn segment(start: Precise<D>, end: Precise<D>) -> Self {
        let span = end - start;
        let squared = span.dot(span);
        Self::Segment {
            start,
            span,
            per_length_squared: if squared > 0.0 { 1.0 / squared } else { 0.0 },
        }
    }

    pub fn extent(&self) -> Aabb<D> {
        match *self {
            Self::Segment { start, span, .. } => Aabb::around(start, start + span, 0.0),
            Self::Ball { center, radius } => Aabb::around(center, center, radius),
            Self::Box { center, half } => Aabb::around(center - half, center + half, 0.0),
            Self::Plane { .. } => Aabb::EVERYWHERE,
        }
    }

    #[inline(always)]
    pub fn gap(&self, point: Precise<D>) -> Gap<D> {
        match *self {
            Self::Segment { start, span, per_length_squared } => {
                let offset = point - start;
                let share = offset.dot(span) * per_length_squared;
                if D == 2 && share > 0.0 && share < 1.0 {
                    // Taken from the span, the normal stays true however near the point is.
                    let left = span.perpendicular() * per_length_squared.sqrt();
                    let side = offset.dot(left);
                    return Gap {
                        distance: side.abs(),
                        normal: if side < 0.0 { -left } else { left },
                    };
                }
                let away = offset - span * lesser(greater(share, 0.0), 1.0);
                let (normal, distance) = away.direction_and_length();
                Gap { distance, normal }
            }
            Self::Ball { center, radius } => {
                let (normal, distance) = (point - center).direction_and_length();
                Gap { distance: distance - radius, normal }
            }
            Self::Box { center, half } => box_gap(point - center, half),
            Self::Plane { point: on, normal } => Gap { distance: (point - on).dot(normal), normal },
        }
    }

    /// How far a point that is inside it goes along a unit vector, until it is `clearance` outside.
    pub fn exit(&self, point: Precise<D>, direction: Precise<D>, clearance: f64) -> f64 {
        let until = |room: f64, rate: f64| if rate > 0.0 { room / rate } else { f64::INFINITY };
        match *self {
            Self::Segment { .. } => 0.0,
            Self::Ball { center, radius } => {
                let offset = point - center;
                let along = offset.dot(direction);
                let room = (radius + clearance) * (radius + clearance) - offset.dot(offset);
                (along * along + room).sqrt() - along
            }
            Self::Box { center, half } => (0..D).fold(f64::INFINITY, |least, axis| {
                let depth = (point[axis] - center[axis]) * direction[axis].signum();
                lesser(until(half[axis] + clearance - depth, direction[axis].abs()), least)
            }),
            Self::Plane { normal, .. } => {
                until(clearance - self.gap(point).distance, normal.dot(direction))
            }
        }
    }

    /// The first time, up to `until`, at which the ball touches this while moving towards it.
    ///
    /// A ball that starts in touch is let go if it would sink no more than `slack` further. Without
    /// that, rounding would stop one that slides along a face.
    #[inline(always)]
    pub fn first_touch(&self, path: &BallPath<D>, until: f64, slack: f64) -> Option<(f64, Gap<D>)> {
        // Advancing is slowest for a near miss, which is what steering aims for.
        if let Self::Ball { center, radius } = *self {
            let (offset, speed_squared) = (center - path.from, path.velocity.dot(path.velocity));
            let miss = offset - path.velocity * (offset.dot(path.velocity) / speed_squared);
            let clearance = radius + path.radius + slack + MISS_ROUNDING * offset.largest();
            if miss.dot(miss) > clearance * clearance {
                return None;
            }
        }
        self.first_touch_from(self.gap(path.from), path, until, slack)
    }

    /// The same, given how the ball starts.
    #[inline(always)]
    pub fn first_touch_from(
        &self,
        mut gap: Gap<D>,
        path: &BallPath<D>,
        until: f64,
        slack: f64,
    ) -> Option<(f64, Gap<D>)> {
        let mut time = 0.0;
        for advance in 1..=MOST_ADVANCES {
            let (room, closing) = (gap.distance - path.radius, -gap.normal.dot(path.velocity));
            if closing * (until - time) <= greater(room, 0.0) + slack {
                return None;
            }
            if room <= slack || advance == MOST_ADVANCES {
                return Some((time, gap));
            }
            time += room / closing;
            gap = self.gap(path.from + path.velocity * time);
        }
        None
    }
}

fn box_gap<const D: usize>(offset: Precise<D>, half: Precise<D>) -> Gap<D> {
    let beyond = Precise::<D>::from_fn(|axis| offset[axis].abs() - half[axis]);
    let face = (1..D).fold(0, |best, axis| if beyond[axis] > beyond[best] { axis } else { best });
    if beyond[face] <= 0.0 {
        return Gap {
            distance: beyond[face],
            normal: Precise::along(face, 1f64.copysign(offset[face])),
        };
    }
    let outside =
        |axis: usize| if beyond[axis] > 0.0 { beyond[axis].copysign(offset[axis]) } else { 0.0 };
    let (normal, distance) = Precise::from_fn(outside).direction_and_length();
    Gap { distance, normal }
}
