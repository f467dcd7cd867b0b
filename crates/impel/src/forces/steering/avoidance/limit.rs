//! The limits that neighbours put on a body's velocity, and a velocity that meets them.

use fearless_simd::{Simd, f32x8, mask32x8, prelude::*};

use super::Foresight;
use super::brakes::WideBrakes;
use super::crowd::RIM;
use crate::math::{Wide, greatest, least, only, saturate};

/// Passes over the limits, since meeting one may break another.
const PASSES: usize = 3;
/// How far it leans to the right, in radians, to break a tie.
const KEEP_RIGHT: f32 = 0.02;
/// A neighbour that it would miss by this many times the clearance does not count at all.
pub(super) const WIDE_MISS: f32 = 1.5;
/// Seconds in which bodies that overlap would part, at their first speed.
const PARTING_TIME: f32 = 0.25;

/// Where a neighbour is, and the body's velocity less the neighbour's: as it is, and as it intends.
#[derive(Clone, Copy)]
pub(super) struct Approach<S: Simd, const D: usize> {
    pub offset: Wide<S, D>,
    pub present: Wide<S, D>,
    pub intended: Wide<S, D>,
}

impl<S: Simd, const D: usize> Approach<S, D> {
    /// The square of how near they come within `time`: as things are, and the less of the two ways.
    #[inline(always)]
    pub fn misses_squared(&self, time: f32) -> (f32x8<S>, f32x8<S>) {
        let present = self.miss_squared(self.present, time);
        (present, least(present, self.miss_squared(self.intended, time)))
    }

    #[inline(always)]
    fn miss_squared(&self, closing: Wide<S, D>, time: f32) -> f32x8<S> {
        let nearest = least(greatest(self.offset.dot(closing) / closing.dot(closing), 0.0), time);
        let miss = self.offset - closing * nearest;
        miss.dot(miss)
    }

    /// The time in which they would close `gap`.
    #[inline(always)]
    pub fn seconds(&self, toward: Wide<S, D>, gap: f32x8<S>) -> f32x8<S> {
        let speed = greatest(self.present.dot(toward), self.intended.dot(toward));
        greatest(gap, 0.0) / greatest(speed, 1e-20)
    }
}

/// A neighbour for each lane of `is_somebody`.
pub(super) struct Encounter<S: Simd, const D: usize> {
    pub approach: Approach<S, D>,
    pub is_somebody: mask32x8<S>,
    /// The distance at which they would touch.
    pub contact: f32x8<S>,
    /// How much of the way the body must go: a half, if the neighbour does the rest.
    pub share: f32x8<S>,
    /// The side, along x, on which a neighbour on the very same spot counts as being: 1 or -1.
    pub tie: f32x8<S>,
}

/// The change to the intended velocity must be at least `least` along `normal`.
#[derive(Clone, Copy)]
struct HalfSpace<S: Simd, const D: usize> {
    normal: Wide<S, D>,
    least: f32x8<S>,
    urgency: f32x8<S>,
}

impl<S: Simd, const D: usize> HalfSpace<S, D> {
    #[inline(always)]
    fn enforce(&self, change: Wide<S, D>) -> Wide<S, D> {
        let push = greatest(self.least - self.normal.dot(change), 0.0) * self.urgency;
        (change + self.normal * push).or_else(push.simd_gt(0.0), change)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Limit<S: Simd, const D: usize> {
    /// Keeps it on course to pass.
    swerve: HalfSpace<S, D>,
    /// Keeps it able to stop, for as long as it is not yet on that course.
    brake: HalfSpace<S, D>,
}

impl<S: Simd, const D: usize> Limit<S, D> {
    #[inline(always)]
    pub fn none(simd: S) -> Self {
        let zero = f32x8::splat(simd, 0.0);
        let free = HalfSpace { normal: Wide::zero(simd), least: zero, urgency: zero };
        Self { swerve: free, brake: free }
    }

    #[inline(always)]
    pub fn new(
        foresight: &Foresight<'_>,
        reach: f32,
        brakes: &WideBrakes<S>,
        encounter: &Encounter<S, D>,
    ) -> Self {
        let Encounter { approach, is_somebody, contact, share, tie } = *encounter;
        let (present, intended) = (approach.present, approach.intended);
        let (one, margin) = (f32x8::splat(contact.simd, 1.0), foresight.body_margins(contact));
        let (clearance, snug) = (contact + margin, contact + margin * 0.5);
        let (mut toward, distance) = approach.offset.direction_and_length();
        toward.0[0] = toward.dot(toward).simd_eq(0.0).select(tie, toward.0[0]);

        let (present_miss, miss) = approach.misses_squared(foresight.horizon);
        let aim = saturate((one * WIDE_MISS - miss.sqrt() / clearance) * (1.0 / (WIDE_MISS - 1.1)));
        let fade = saturate((one - distance * (1.0 / reach)) * (1.0 / RIM));
        let urgency = foresight.urgencies(approach.seconds(toward, distance - clearance));
        let urgency = only(is_somebody, urgency * aim * fade);

        // The present velocities choose the side, so that the two bodies choose alike.
        let course = present + intended * 0.05;
        let lean = course + across(toward) * (course.dot(course).sqrt() * KEEP_RIGHT);
        let side = (lean - toward * lean.dot(toward)).direction_and_length().0;
        let sine = least(clearance / distance, 1.0);
        let normal = side * (one - sine * sine).sqrt() - toward * sine;
        let trespass = greatest(snug - distance, 0.0) * (1.0 / PARTING_TIME) - normal.dot(present);
        let turning = trespass * share - normal.dot(intended - present);

        let gap = greatest(distance - snug, 0.0);
        let excess = present.dot(toward) * share - brakes.allowed(gap * share);
        let slowing = excess + brakes.insistence(excess) + toward.dot(intended - present);
        let astray = saturate((one - present_miss.sqrt() / clearance) * 10.0);
        Self {
            swerve: HalfSpace { normal, least: turning, urgency },
            brake: HalfSpace { normal: toward * -1.0, least: slowing, urgency: urgency * astray },
        }
    }

    /// A small change to `intended` that meets the limits, each as far as it is urgent. Where they
    /// cannot all be met, braking has the last word.
    #[inline(always)]
    pub fn solve(limits: &[Self], intended: Wide<S, D>, cruise: f32x8<S>) -> Wide<S, D> {
        let mut change = Wide::zero(cruise.simd);
        for _ in 0..PASSES {
            for limit in limits {
                change = limit.swerve.enforce(change);
            }
        }
        let (way, speed) = (intended + change).direction_and_length();
        let is_too_fast = speed.simd_gt(cruise) & change.dot(change).simd_gt(0.0);
        change = (way * cruise - intended).or_else(is_too_fast, change);
        for _ in 0..PASSES {
            for limit in limits {
                change = limit.brake.enforce(change);
            }
        }
        change
    }
}

/// [`across`](super::across) in each lane.
#[inline(always)]
fn across<S: Simd, const D: usize>(way: Wide<S, D>) -> Wide<S, D> {
    let mut level = Wide::zero(way.0[0].simd);
    (level.0[0], level.0[1]) = (way.0[1], -way.0[0]);
    if D == 2 {
        return level;
    }
    let mut upright = Wide::zero(way.0[0].simd);
    (upright.0[1], upright.0[D - 1]) = (way.0[D - 1], -way.0[1]);
    level.or_else(level.dot(level).simd_gt(1e-6), upright).direction_and_length().0
}
