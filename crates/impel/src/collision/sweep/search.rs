//! Finds the next thing that a body will meet.

use super::course::SweepContext;
use super::flight::Sweep;
use crate::collision::BoundsKind;
use crate::collision::geometry::{Gap, Piece, Pose};
use crate::collision::walls::{Placed, SKIN};
use crate::math::{Precise, greater, lesser};
use crate::spatial::BallPath;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Stop<const D: usize> {
    pub time: f64,
    pub target: Obstacle,
    /// For a wall: how the body's centre will stand to it.
    pub gap: Gap<D>,
}

/// In the order that breaks ties, so that the order of a search cannot matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Obstacle {
    /// It starts too deep in a wall.
    Overlap,
    Wall {
        place: u32,
        piece: u32,
    },
    /// A side of the bounds.
    Side(usize),
    /// A corner or end of its rail.
    Corner,
}

/// How thick a body is to one wall.
#[derive(Clone, Copy)]
pub(crate) struct Fit {
    /// Even a point has one, so that rounding cannot carry its centre across.
    pub radius: f64,
    /// About ten times what rounding can move the body by. It may overlap by half of this.
    pub skin: f64,
}

impl Fit {
    /// `scale` is the largest coordinate that the body may reach.
    #[inline(always)]
    pub fn new<const D: usize>(placed: &Placed<D>, radius: f64, scale: f64) -> Self {
        let skin = SKIN * lesser(scale, placed.margins.span + radius) + placed.margins.skin;
        Self { radius: greater(radius, skin + placed.margins.spin), skin }
    }

    #[inline(always)]
    pub fn slack(self) -> f64 {
        1e-4 * self.skin
    }

    #[inline(always)]
    pub fn is_too_deep(self, distance: f64) -> bool {
        distance < self.radius - 0.5 * self.skin
    }
}

impl<const D: usize> SweepContext<'_, D> {
    /// The largest coordinate that a body may reach in what is left of the substep.
    #[inline(always)]
    pub fn scale(&self, sweep: &Sweep<D>) -> f64 {
        sweep.position.largest() + sweep.velocity.largest() * (self.h - sweep.time)
    }

    #[inline]
    pub fn next_stop(&self, sweep: &Sweep<D>) -> Option<Stop<D>> {
        if !sweep.is_moving() {
            return None;
        }
        let (left, scale) = (self.h - sweep.time, self.scale(sweep));
        let (mut first, mut until) = (None::<Stop<D>>, left);
        let mut offer = |until: &mut f64, time: f64, target: Obstacle, gap: Gap<D>| {
            if first.is_none_or(|old| time < old.time || (time == old.time && target < old.target))
            {
                (first, *until) = (Some(Stop { time, target, gap }), lesser(*until, time));
            }
        };
        if let Some((time, side)) = self.next_side(sweep, left, scale) {
            offer(&mut until, time, Obstacle::Side(side), Gap::default());
        }
        if let Some(time) = self.next_corner(sweep).filter(|&time| time < left) {
            offer(&mut until, time, Obstacle::Corner, Gap::default());
        }
        if !self.walls.is_empty() {
            let wide = BallPath { radius: sweep.radius + SKIN * scale, ..sweep.path() };
            let mut search = |until: &mut f64, place: usize| {
                let placed = &self.walls[place];
                if placed.is_solid() && placed.applies_to(&self.world.bodies, sweep.row) {
                    self.search_wall(
                        sweep,
                        place,
                        Fit::new(placed, sweep.radius, scale),
                        until,
                        &mut offer,
                    );
                }
            };
            match self.clearance.only_wall(&wide, left) {
                Some(place) => search(&mut until, place),
                None => self.index.tree.along(&wide, &mut until, search),
            }
        }
        first.map(|stop| Stop { time: lesser(sweep.time + stop.time, self.h), ..stop })
    }

    #[inline(always)]
    fn next_side(&self, sweep: &Sweep<D>, left: f64, scale: f64) -> Option<(f64, usize)> {
        let edge = self.edge.as_ref()?;
        if edge.is_solid() {
            let slack = 1e-4 * SKIN * (scale + edge.round.map_or(0.0, |round| round.1));
            return edge.first_touch(&sweep.path(), left, slack).filter(|_| !sweep.is_fixed);
        }
        let is_outside = |&side: &usize| edge.gap(side, sweep.position).distance < 0.0;
        match (0..edge.side_count()).filter(|_| edge.kind == BoundsKind::Remove).find(is_outside) {
            Some(side) => Some((0.0, side)),
            None if sweep.bead.is_some() && edge.kind == BoundsKind::Wrap => None,
            None => edge.first_touch(&BallPath { radius: 0.0, ..sweep.path() }, left, 0.0),
        }
    }

    /// Works in the wall's own coordinates, as they are when the leg starts.
    #[inline(always)]
    fn search_wall(
        &self,
        sweep: &Sweep<D>,
        place: usize,
        fit: Fit,
        until: &mut f64,
        offer: &mut impl FnMut(&mut f64, f64, Obstacle, Gap<D>),
    ) {
        let (placed, left) = (&self.walls[place], self.h - sweep.time);
        let pose = self.pose(placed, sweep.time);
        let velocity = pose.direction_in(sweep.velocity - pose.velocity);
        let own = BallPath { from: pose.point_in(sweep.position), velocity, radius: fit.radius };
        let turning = (pose.spin != 0.0).then(|| Turning::new(&pose, &own, left));
        let sway =
            turning.as_ref().map_or(0.0, |turning| turning.sway(placed.margins.reach + fit.radius));
        let may_be_freed = sweep.stops == 0 && sweep.bead.is_none();

        placed.shape.tree.along(
            &BallPath { radius: fit.radius + sway, ..own },
            until,
            |until, index| {
                let piece = &placed.shape.pieces[index];
                let start = piece.gap(own.from);
                if may_be_freed && fit.is_too_deep(start.distance) {
                    return offer(until, 0.0, Obstacle::Overlap, Gap::default());
                }
                let touch = match &turning {
                    Some(turning) => turning.first_touch(piece, &own, *until, fit),
                    None => piece
                        .first_touch_from(start, &own, left, fit.slack())
                        .filter(|(_, gap)| !is_graze(piece, &own, gap, fit, left)),
                };
                if let Some((time, gap)) = touch {
                    offer(
                        until,
                        time,
                        Obstacle::Wall { place: place as u32, piece: index as u32 },
                        pose.gap_out(gap),
                    );
                }
            },
        );
    }
}

/// Whether a body would only clip the piece with its skin, as when it slides over a seam.
#[inline(always)]
fn is_graze<const D: usize>(
    piece: &Piece<D>,
    path: &BallPath<D>,
    gap: &Gap<D>,
    fit: Fit,
    left: f64,
) -> bool {
    let closing = gap.normal.dot(path.velocity);
    let is_shallow =
        closing * closing * fit.radius <= 2.0 * fit.skin * path.velocity.dot(path.velocity);
    let thinner = BallPath { radius: fit.radius - 0.75 * fit.skin, ..*path };
    is_shallow && piece.first_touch(&thinner, 1e6 * left, fit.slack()).is_none()
}

/// A spinning wall, from which a straight path looks curved.
///
/// The path bends no faster than `bend`, so the distance to a piece stays above a parabola, and the
/// body can safely advance to where that parabola reaches zero.
struct Turning<const D: usize> {
    /// The wall as seen from its own coordinates at the leg's start.
    pose: Pose<D>,
    /// The farthest that the body gets from the pivot.
    arm: f64,
    bend: f64,
    left: f64,
}

impl<const D: usize> Turning<D> {
    const MOST_ADVANCES: usize = 48;

    fn new(pose: &Pose<D>, path: &BallPath<D>, left: f64) -> Self {
        let start = path.from - pose.pivot;
        let arm = greater(start.length(), (start + path.velocity * left).length());
        let bend = pose.spin.abs() * (2.0 * path.velocity.length() + pose.spin.abs() * arm);
        let pose =
            Pose { shift: Precise::ZERO, velocity: Precise::ZERO, sin: 0.0, cos: 1.0, ..*pose };
        Self { pose, arm, bend, left }
    }

    /// How far the turning can move any part of the wall that matters.
    fn sway(&self, reach: f64) -> f64 {
        lesser(self.pose.spin.abs() * self.left, 2.0) * lesser(reach, self.arm)
    }

    /// If the advances run out, it gives where they got to, which is short of a touch.
    fn first_touch(
        &self,
        piece: &Piece<D>,
        path: &BallPath<D>,
        until: f64,
        fit: Fit,
    ) -> Option<(f64, Gap<D>)> {
        let mut time = 0.0;
        for advance in 1..=Self::MOST_ADVANCES {
            let (pose, at) = (self.pose.after(time), path.from + path.velocity * time);
            let gap = pose.gap_out(piece.gap(pose.point_in(at)));
            let closing = gap.normal.dot(pose.velocity_at(at) - path.velocity);
            let mut room = gap.distance - fit.radius;
            let is_touching = room <= 0.01 * fit.skin;
            if (is_touching && closing * self.left > fit.slack()) || advance == Self::MOST_ADVANCES
            {
                return Some((time, gap));
            }
            if is_touching {
                // To get on at all it must be let sink, though by too little ever to cross.
                room = if gap.distance > 0.0 { gap.distance } else { fit.radius } / 64.0;
            }
            let root = (closing * closing + 2.0 * self.bend * room).sqrt();
            time += if closing > 0.0 {
                2.0 * room / (closing + root)
            } else {
                (root - closing) / self.bend
            };
            if time > until || time.is_nan() {
                break;
            }
        }
        None
    }
}
