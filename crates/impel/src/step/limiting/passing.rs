//! The limits that let two bodies pass.
//!
//! **The soft one** is a reciprocal velocity obstacle. Seen from a body, a neighbour fills a cone, and a
//! relative velocity inside that cone ends in a collision. The nearer side of the cone is the limit. Two
//! bodies work out mirror images of it, so each need go only its share of the way. It has no cap across
//! the cone, as ORCA's has, since that lets two who meet head-on slow to a halt. Here both keep right.
//!
//! **The firm one** is for when swerving fails. Each body must be able to stop within its share of the
//! gap, and the distance that the other would need to stop in, if that one is moving away. It is reckoned
//! to brake along its own course, since that serves for all of its neighbours at once.

use fearless_simd::{Simd, f32x8, prelude::*};

use super::agent::{DELAY, RESERVE};
use super::block::Group;
use super::meeting::{Meeting, WIDE_MISS};
use super::solve::Limit;
use crate::forces::Foresight;
use crate::math::{Wide, greatest, least, only, saturate};

/// How far it leans to the right, in radians, to break a tie.
const KEEP_RIGHT: f32 = 0.02;
/// The share of its intended course that counts, beside its present one, in the choice of a side.
const FORETHOUGHT: f32 = 0.05;
/// It counts fully one that it would miss by less than this many times the clearance.
const NEAR_MISS: f32 = 1.1;
/// Seconds in which bodies that are too close would part, at their first speed.
const PARTING_TIME: f32 = 0.1;
/// They are too close within this share of the margin.
pub(super) const TOO_CLOSE: f32 = 0.5;
/// A leader takes this share off its urgency. The rest keeps it from crushing a dense crowd together.
const LEADERS_DISREGARD: f32 = 0.85;
/// Between equals the limit gives by this share, so that making way for a leader comes first.
const GIVE: f32 = 0.15;
/// The share of the margin that the firm limit keeps.
const FIRM_MARGIN: f32 = 0.25;
/// Two share the gap by how far each needs to stop in, but each has at least this much of it.
const LEAST_SHARE: f32 = 0.25;
/// Two who are inside that back away by this share of the depth, at up to this share of their pace.
pub(super) const BACKING: f32 = 0.25;

/// The soft limit.
#[inline(always)]
pub(super) fn swerve<S: Simd, const D: usize>(
    group: &Group<S, D>,
    meeting: &Meeting<S, D>,
    foresight: &Foresight<'_>,
    has_ends: bool,
) -> Limit<S, D> {
    let Meeting { offset, toward, distance, contact, helps, lead, .. } = *meeting;
    let one = f32x8::splat(group.block.simd, 1.0);
    let margin = foresight.body_margins(contact);
    let clearance = contact + margin;

    // The leader is reckoned to be going as it wishes already. So is one that has all the work to do.
    let own_lead = helps.select(greatest(lead, 0.0), one);
    let ours = group.block.velocity + (group.aim - group.block.velocity) * own_lead;
    // A leader's wish counts only where it is the greater threat.
    let unmet = meeting.wish - meeting.velocity;
    let theirs =
        meeting.velocity + unmet * only(unmet.dot(toward).simd_lt(0.0), greatest(-lead, 0.0));
    let present = ours - theirs;
    let intended = group.aim - theirs;

    let mut courses = [present, intended];
    if has_ends {
        let theirs = within(theirs, meeting.to_go, foresight.horizon);
        courses[0] = within(ours, group.distance, foresight.horizon) - theirs;
        courses[1] = within(group.aim, group.distance, foresight.horizon) - theirs;
    }
    let misses = [
        miss_squared(offset, courses[0], foresight.horizon),
        miss_squared(offset, courses[1], foresight.horizon),
    ];
    let miss = least(misses[0], misses[1]) / (clearance * clearance);
    let on_course = saturate(
        (one * WIDE_MISS * WIDE_MISS - miss)
            * (1.0 / (WIDE_MISS * WIDE_MISS - NEAR_MISS * NEAR_MISS)),
    );
    let closing = greatest(greatest(present.dot(toward), intended.dot(toward)), 1e-20);
    let urgency = foresight.urgencies(greatest(distance - clearance, 0.0) / closing) * on_course;

    // The present velocities choose the side, so that the two bodies choose alike.
    let course = present + intended * FORETHOUGHT;
    let right = across(toward);
    let lean = course + right * (course.dot(toward).abs() * KEEP_RIGHT);
    let side = match D {
        2 => right * lean.dot(right).simd_lt(0.0).select(-one, one),
        _ => (lean - toward * lean.dot(toward)).direction_and_length().0,
    };
    let sine = least(clearance * meeting.per_distance, 1.0);
    let inward = toward * sine - side * (one - sine * sine).sqrt();
    let parting = greatest(contact + margin * TOO_CLOSE - distance, 0.0) * (1.0 / PARTING_TIME);
    let share = helps.select((one - lead) * 0.5, one);
    let speed = inward.dot(ours) - (inward.dot(present) + parting) * share;
    let deference = (one - greatest(lead, 0.0) * LEADERS_DISREGARD)
        * (greatest(-lead, 0.0) * GIVE + (1.0 - GIVE));
    Limit::new(inward, speed, only(!meeting.is_goal, urgency * helps.select(deference, one)))
}

/// Whether any lane is near enough for the firm limit to matter.
#[inline(always)]
pub(super) fn may_brake<S: Simd, const D: usize>(
    group: &Group<S, D>,
    meeting: &Meeting<S, D>,
    foresight: &Foresight<'_>,
    dt: f32,
) -> bool {
    let gap =
        meeting.distance - meeting.contact - foresight.body_margins(meeting.contact) * FIRM_MARGIN;
    (gap * LEAST_SHARE)
        .simd_lt(group.fastest * (group.speed * group.stopping + DELAY * dt))
        .any_true()
}

/// The firm limit.
#[inline(always)]
pub(super) fn brake<S: Simd, const D: usize>(
    group: &Group<S, D>,
    meeting: &Meeting<S, D>,
    foresight: &Foresight<'_>,
    dt: f32,
) -> Limit<S, D> {
    let Meeting { offset, toward, distance, contact, helps, .. } = *meeting;
    let one = f32x8::splat(group.block.simd, 1.0);
    let velocity = group.block.velocity;
    let closest = contact + only(!meeting.is_goal, foresight.body_margins(contact) * FIRM_MARGIN);
    let gap = greatest(distance - closest, 0.0);
    let away = greatest(meeting.velocity.dot(toward), 0.0);
    let delay = DELAY * dt;
    let their_speed = meeting.velocity.dot(meeting.velocity).sqrt();
    let needs = [
        group.speed * (group.speed * group.stopping + delay),
        their_speed * (their_speed * meeting.stopping + delay),
    ];
    let share = least(greatest(needs[0] / (needs[0] + needs[1]), LEAST_SHARE), 1.0 - LEAST_SHARE);
    // The other may brake with all of its force, and not only with the share that it counts on.
    let shared = gap * share + away * their_speed * meeting.stopping * RESERVE;
    let alone = gap + away * (their_speed * group.stopping + delay);

    // Two who are on course to pass have more room than the gap shows.
    let passing = miss_squared(offset, velocity - meeting.velocity, f32::MAX);
    let miss = least(passing, miss_squared(offset, velocity, f32::MAX)).sqrt();
    // The faster that they pass, the less time there is for that to change.
    let relative = velocity - meeting.velocity;
    let haste = least(greatest(relative.dot(relative).sqrt() / group.speed, 1.0), 2.0);
    let spare = least(
        greatest(miss - closest, 0.0) * (haste * 2.0 - 1.0),
        group.speed * group.speed * group.stopping,
    );
    let room = helps.select(shared, alone) + spare + least(distance - closest, 0.0) * BACKING;
    Limit::new(
        toward,
        greatest(room / (group.speed * group.stopping + delay), group.pace * -BACKING),
        one,
    )
}

/// A velocity, slowed so that it goes no further than `distance` in `time`.
#[inline(always)]
fn within<S: Simd, const D: usize>(
    velocity: Wide<S, D>,
    distance: f32x8<S>,
    time: f32,
) -> Wide<S, D> {
    let squared = velocity.dot(velocity);
    // Most are far from their ends. Twice the square leaves no doubt for rounding.
    if (squared * (2.0 * time * time)).simd_lt(distance * distance).all_true() {
        return velocity;
    }
    velocity * least(distance / (squared.sqrt() * time), 1.0)
}

/// The square of how near two bodies come within `time`.
#[inline(always)]
fn miss_squared<S: Simd, const D: usize>(
    offset: Wide<S, D>,
    closing: Wide<S, D>,
    time: f32,
) -> f32x8<S> {
    let nearest = least(greatest(offset.dot(closing) / closing.dot(closing), 0.0), time);
    let miss = offset - closing * nearest;
    miss.dot(miss)
}

/// A unit vector to the right of a unit vector. Opposite vectors get opposite answers.
#[inline(always)]
pub(super) fn across<S: Simd, const D: usize>(way: Wide<S, D>) -> Wide<S, D> {
    let mut level = Wide::zero(way.0[0].simd);
    (level.0[0], level.0[1]) = (way.0[1], -way.0[0]);
    if D == 2 {
        return level;
    }
    let mut upright = Wide::zero(way.0[0].simd);
    (upright.0[1], upright.0[D - 1]) = (way.0[D - 1], -way.0[1]);
    level.or_else(level.dot(level).simd_gt(1e-6), upright).direction_and_length().0
}
