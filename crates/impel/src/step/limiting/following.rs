//! The soft limits that keep a body behind one who is ahead of it.
//!
//! Of two who are closing on one gap, only the one behind waits, so they cannot both wait for ever.

use fearless_simd::{Simd, f32x8, prelude::*};

use super::agent::DELAY;
use super::block::Group;
use super::meeting::Meeting;
use super::solve::Limit;
use crate::forces::Foresight;
use crate::math::{Wide, greatest, least, only, saturate};

/// A walker keeps its time gap to all within this cone ahead. The number is the cosine of half of it.
const FIELD: f32 = 0.5;
/// One at the edge of that cone counts in full from an eighth further in, so that the limit has no jump.
const EDGE: f32 = 8.0;
/// A walker starts to wait when it is denied this share of its wish, behind one who is within so many times
/// the distance at which they would touch.
const HELD_UP: f32 = 0.8;
const NEAR: f32 = 3.0;
/// How urgently it then holds its place. The rest lets it still make way.
const HOLD: f32 = 0.9;

/// In a queue: `speed = the other's speed + gap / headway`, and no more than it can brake from.
#[inline(always)]
pub(super) fn queue<S: Simd, const D: usize>(
    group: &Group<S, D>,
    meeting: &Meeting<S, D>,
    foresight: &Foresight<'_>,
    headway: f32,
    dt: f32,
) -> Limit<S, D> {
    let (way, speed) = group.aim.direction_and_length();
    let lane = meeting.contact + foresight.body_margins(meeting.contact);
    let ahead = meeting.offset.dot(way);
    let aside = meeting.offset - way * ahead;
    let in_lane = saturate((-aside.dot(aside).sqrt() / lane + 1.0) * 4.0);
    let theirs =
        meeting.wish * (speed / (greatest(meeting.wish.dot(meeting.wish).sqrt(), speed) * speed));
    let heed = only(ahead.simd_gt(0.0), in_lane * precedence(meeting.toward, way, theirs));

    let gap = greatest(meeting.distance - lane, 0.0);
    let delay = group.lag + DELAY * dt;
    let braking = gap * 2.0 / ((gap * group.stopping * 4.0 + delay * delay).sqrt() + delay);
    let allowed = greatest(meeting.velocity.dot(way), 0.0) + least(gap * (1.0 / headway), braking);
    Limit::new(way, allowed, heed)
}

/// Walking: `speed = gap / time gap`, behind anyone who is going the same way.
#[inline(always)]
pub(super) fn time_gap<S: Simd, const D: usize>(
    group: &Group<S, D>,
    meeting: &Meeting<S, D>,
    time_gap: f32,
) -> Limit<S, D> {
    let way = group.wish.direction_and_length().0;
    let theirs = meeting.wish.direction_and_length().0;
    let in_field = saturate((meeting.toward.dot(way) - FIELD) * EDGE);
    let is_alike = saturate(way.dot(theirs) * 4.0);
    let heed = only(
        meeting.helps,
        (-greatest(meeting.lead, 0.0) + 1.0)
            * in_field
            * is_alike
            * precedence(meeting.toward, way, theirs),
    );
    Limit::new(way, greatest(meeting.distance - meeting.contact, 0.0) * (1.0 / time_gap), heed)
}

/// How far a body is waiting behind this one for the same end, from 0 to 1.
#[inline(always)]
pub(super) fn waiting<S: Simd, const D: usize>(
    group: &Group<S, D>,
    meeting: &Meeting<S, D>,
) -> f32x8<S> {
    let is_behind = meeting.shares_end & meeting.to_go.simd_lt(group.distance) & meeting.helps;
    let is_near = saturate(-meeting.distance / meeting.contact + NEAR);
    only(is_behind, is_near * saturate((group.stall - HELD_UP) * 10.0))
}

/// Holds a walker that is waiting from drifting any way but on. Each swerve would otherwise hand it on to the
/// next, and the crowd at a door would circle.
#[inline(always)]
pub(super) fn hold_place<S: Simd, const D: usize>(group: &Group<S, D>) -> Limit<S, D> {
    let (way, velocity) = (group.wish.direction_and_length().0, group.block.velocity);
    let drift = (velocity - way * greatest(velocity.dot(way), 0.0)).direction_and_length().0;
    let [speed, urgency] = [0.0, HOLD].map(|number| f32x8::splat(group.block.simd, number));
    Limit::new(drift, speed, urgency)
}

/// How far a body that lies `toward` goes first, from 0 to 1. One that is coming the other way does
/// not, and nor does one that is behind along the two bodies' mean way.
#[inline(always)]
fn precedence<S: Simd, const D: usize>(
    toward: Wide<S, D>,
    way: Wide<S, D>,
    theirs: Wide<S, D>,
) -> f32x8<S> {
    saturate(toward.dot(way + theirs) * 4.0) * saturate((way.dot(theirs) + 0.9) * 3.0)
}
