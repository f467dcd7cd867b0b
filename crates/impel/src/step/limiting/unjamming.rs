//! The soft limits that break a jam, which swerving from one neighbour at a time would not.
//!
//! Each gives nothing if none of the eight bodies is in such a jam.

use fearless_simd::{Simd, prelude::*};

use super::block::Group;
use super::meeting::Meeting;
use super::passing::{BACKING, TOO_CLOSE, across};
use super::solve::Limit;
use crate::forces::Foresight;
use crate::math::{least, only, saturate};

/// A body may be wedged when it is denied this share of its wish.
const WEDGED: f32 = 0.9;
/// Two are face to face within the angle that has this cosine, 60°.
const FACING: f32 = 0.5;
/// They are near within this many times the distance at which they would touch, and fully so one nearer.
const NEAR: f32 = 3.0;
/// Stepping aside is this urgent: nearly as much as making way, and so more than pressing on.
const SIDESTEP: f32 = 0.9;

/// Backs a body out of a wedge with one who has the right of way. The two sides of a wedge are all but
/// opposite, and the solver would take too long to find this.
#[inline(always)]
pub(super) fn back_out<S: Simd, const D: usize>(
    group: &Group<S, D>,
    meeting: &Meeting<S, D>,
    foresight: &Foresight<'_>,
) -> Option<Limit<S, D>> {
    let is_stuck = meeting.lead.simd_lt(0.0) & group.stall.simd_gt(WEDGED);
    if !is_stuck.any_true() {
        return None;
    }
    let margin = foresight.body_margins(meeting.contact);
    let is_touching = (meeting.distance - meeting.contact).simd_lt(margin * TOO_CLOSE);
    let in_its_way = saturate(-meeting.wish.direction_and_length().0.dot(meeting.toward) * 4.0);
    let way = group.wish.direction_and_length().0;
    // Backing would only press on a leader that is behind it.
    let is_not_behind = saturate(way.dot(meeting.toward) * 4.0 + 2.0);
    let urgency = only(is_stuck & is_touching, -meeting.lead * in_its_way * is_not_behind);
    Some(Limit::new(way, group.pace * -BACKING, urgency))
}

/// Moves a body to its right when it is held up face to face with another. Two streams that have blocked
/// each other so sort themselves into a lane each.
#[inline(always)]
pub(super) fn step_aside<S: Simd, const D: usize>(
    group: &Group<S, D>,
    meeting: &Meeting<S, D>,
) -> Option<Limit<S, D>> {
    let is_held_up = !meeting.lead.simd_eq(0.0) & !meeting.shares_end;
    let is_opposed = is_held_up & group.wish.dot(meeting.wish).simd_lt(0.0);
    if !is_opposed.any_true() {
        return None;
    }
    let way = group.wish.direction_and_length().0;
    let head_on = saturate((-way.dot(meeting.wish.direction_and_length().0) - FACING) * 4.0);
    let in_front = saturate((way.dot(meeting.toward) - FACING) * 4.0);
    let is_near = saturate(-meeting.distance / meeting.contact + NEAR);
    // One that is nearly at its end has no use for a lane.
    let is_far = saturate(least(group.distance, meeting.to_go) / meeting.contact * 0.5 - 1.0);
    let urgency =
        only(is_opposed, meeting.lead.abs() * head_on * in_front * is_near * is_far * SIDESTEP);
    Some(Limit::new(across(way) * -1.0, -group.pace, urgency))
}
