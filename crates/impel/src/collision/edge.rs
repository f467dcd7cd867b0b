//! The bounds as a sweep sees them.

use super::geometry::Gap;
use super::{Bounds, BoundsKind};
use crate::math::{Precise, greater, lesser};
use crate::spatial::{Aabb, BallPath};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge<const D: usize> {
    pub kind: BoundsKind,
    /// The low and high end on each axis. Open ends, and those of round bounds, are infinite.
    pub ends: [[f64; 2]; D],
    pub round: Option<(Precise<D>, f64)>,
    /// The lowest and highest corners, whichever sides are open.
    pub corners: [Precise<D>; 2],
    pub restitution: f64,
    pub friction: f64,
}

impl<const D: usize> Edge<D> {
    pub fn of(bounds: &Bounds<D>) -> Self {
        let round =
            bounds.region().as_round().map(|(center, radius)| (center.into(), radius.into()));
        let ends = |axis| match round {
            Some(_) => [f64::NEG_INFINITY, f64::INFINITY],
            None => bounds.ends(axis).map(f64::from),
        };
        let (kind, (low, high)) = (bounds.kind(), bounds.region().corners());
        Self {
            kind,
            ends: std::array::from_fn(ends),
            round,
            corners: [low.into(), high.into()],
            restitution: if kind == BoundsKind::Bounce { bounds.restitution.into() } else { 0.0 },
            friction: bounds.friction.into(),
        }
    }

    pub fn is_solid(&self) -> bool {
        matches!(self.kind, BoundsKind::Bounce | BoundsKind::Clamp)
    }

    /// The sides are numbered low then high on each axis. Round bounds have one.
    pub fn side_count(&self) -> usize {
        if self.round.is_some() { 1 } else { 2 * D }
    }

    /// How a point stands to one side. The normal points inwards.
    #[inline(always)]
    pub fn gap(&self, side: usize, point: Precise<D>) -> Gap<D> {
        if let Some((center, radius)) = self.round {
            let (normal, distance) = (center - point).direction_and_length();
            return Gap { distance: radius - distance, normal };
        }
        let (axis, sign) = (side / 2, [1.0, -1.0][side % 2]);
        Gap {
            distance: (point[axis] - self.ends[axis][side % 2]) * sign,
            normal: Precise::along(axis, sign),
        }
    }

    /// Whether any of a box may be past a side.
    #[inline(always)]
    pub fn may_cut(&self, side: usize, extent: Aabb<D>) -> bool {
        match self.round {
            Some((center, radius)) => extent.farthest_from(center) >= radius,
            None => self.gap(side, [extent.low, extent.high][side % 2].into()).distance <= 0.0,
        }
    }

    /// The nearest place at which the whole of a ball is inside.
    #[inline]
    pub fn clamped(&self, point: Precise<D>, radius: f64) -> Precise<D> {
        if let Some((_, rim)) = self.round {
            let gap = self.gap(0, point);
            return point + gap.normal * greater(lesser(radius, rim) - gap.distance, 0.0);
        }
        Precise::from_fn(|axis| {
            lesser(greater(point[axis], self.ends[axis][0] + radius), self.ends[axis][1] - radius)
        })
    }

    /// The same place within the box. Its upper limit is outside, so what would round to that
    /// goes to the lower limit, or just below the upper if it is moving down.
    #[inline]
    pub fn wrapped(&self, point: Precise<D>, velocity: Precise<D>) -> Precise<D> {
        Precise::from_fn(|axis| {
            let ([low, high], at) = (self.corners.map(|corner| corner[axis]), point[axis]);
            if at >= self.ends[axis][0] && f64::from(at as f32) < self.ends[axis][1] {
                return at;
            }
            let inside = low + (at - low).rem_euclid(high - low);
            match f64::from(inside as f32) < high && at != high {
                true => inside,
                false if velocity[axis] < 0.0 => (high as f32).next_down().into(),
                false => low,
            }
        })
    }

    /// When a ball first touches a side from within, before `until`, and which side. One that starts
    /// in touch is let go if it would sink no more than `slack` further.
    #[inline]
    pub fn first_touch(&self, path: &BallPath<D>, until: f64, slack: f64) -> Option<(f64, usize)> {
        if let Some((center, radius)) = self.round {
            return leave_ball(path, center, radius - path.radius, until, slack)
                .map(|time| (time, 0));
        }
        let mut first = None;
        for axis in 0..D {
            let side = 2 * axis + usize::from(path.velocity[axis] > 0.0);
            let room = greater(self.gap(side, path.from).distance - path.radius, 0.0);
            let closing = path.velocity[axis].abs();
            if closing * until > room + slack && first.is_none_or(|(time, _)| room < closing * time)
            {
                first = Some((room / closing, side));
            }
        }
        first
    }
}

fn leave_ball<const D: usize>(
    path: &BallPath<D>,
    center: Precise<D>,
    radius: f64,
    until: f64,
    slack: f64,
) -> Option<f64> {
    let (offset, velocity) = (path.from - center, path.velocity);
    let start = offset.length();
    if (offset + velocity * until).length() <= greater(start, radius) + slack {
        return None;
    }
    let (a, b) = (velocity.dot(velocity), offset.dot(velocity));
    let inside = greater(radius * radius - start * start, 0.0);
    Some(lesser(((b * b + a * inside).sqrt() - b) / a, until))
}
