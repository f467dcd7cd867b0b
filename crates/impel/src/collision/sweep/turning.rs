//! When a ball first touches a piece of a spinning wall.
//!
//! Seen from the wall, a straight path is curved. It bends no faster than the Coriolis and centrifugal
//! accelerations allow, so the distance to a piece stays above a parabola, and the ball can safely
//! advance to where that parabola reaches zero.

use super::search::Fit;
use crate::collision::geometry::{Gap, Piece, Pose};
use crate::math::{Precise, greater, lesser};
use crate::spatial::BallPath;

const MOST_ADVANCES: usize = 48;

/// In skins: advancing only ever nears a touch, so this much room counts as one.
const TOUCHING: f64 = 0.01;

/// To get on at all, a ball that slides along the wall must be let sink. Each advance may use this
/// share of its centre's distance, which is too little for all of them together to cross.
const SINKING: f64 = 1.0 / 64.0;

pub(super) struct Turning<const D: usize> {
    /// The wall as seen from its own coordinates at the leg's start.
    pose: Pose<D>,
    /// The farthest that the ball gets from the pivot.
    arm: f64,
    /// The most acceleration that its path has, as the wall sees it.
    bend: f64,
    left: f64,
}

impl<const D: usize> Turning<D> {
    pub fn new(pose: &Pose<D>, path: &BallPath<D>, left: f64) -> Self {
        let start = path.from - pose.pivot;
        let arm = greater(start.length(), (start + path.velocity * left).length());
        let bend = pose.spin.abs() * (2.0 * path.velocity.length() + pose.spin.abs() * arm);
        let pose =
            Pose { shift: Precise::ZERO, velocity: Precise::ZERO, sin: 0.0, cos: 1.0, ..*pose };
        Self { pose, arm, bend, left }
    }

    /// How far the turning can move any part of the wall that matters. No chord is longer than 2 radii.
    pub fn sway(&self, reach: f64) -> f64 {
        lesser(self.pose.spin.abs() * self.left, 2.0) * lesser(reach, self.arm)
    }

    /// If the advances run out, it gives where they got to, which is short of a touch.
    pub fn first_touch(
        &self,
        piece: &Piece<D>,
        path: &BallPath<D>,
        until: f64,
        fit: Fit,
    ) -> Option<(f64, Gap<D>)> {
        let mut time = 0.0;
        for advance in 1..=MOST_ADVANCES {
            let pose = self.pose.after(time);
            let at = path.from + path.velocity * time;
            let gap = pose.gap_out(piece.gap(pose.point_in(at)));
            let closing = gap.normal.dot(pose.velocity_at(at) - path.velocity);
            let mut room = gap.distance - fit.radius;
            let is_touching = room <= TOUCHING * fit.skin;
            if (is_touching && closing * self.left > fit.slack()) || advance == MOST_ADVANCES {
                return Some((time, gap));
            }
            if is_touching {
                room = SINKING * if gap.distance > 0.0 { gap.distance } else { fit.radius };
            }
            // The first root of `room - closing t - bend t² / 2`, in the form that does not cancel.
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
