//! Steers along one leg: at the side of its turn, and then round it.
//!
//! A body that aimed for the tightest line would squeeze a crowd into single file at each corner. So it
//! has a *lane*: when its neighbours push it outward, it takes up a wider circle, and slowly gives that
//! up when they do not. A body on its own keeps the shortest way.

use fearless_simd::{Simd, f32x8, mask32x8, prelude::*};

use super::journey::{
    CUT_OFF, Journey, Journeys, LAST, LOST, PAST, SAID_ARRIVED, SHORT, Stored, THERE, UNDER_WAY,
};
use super::wayfinder::{Aim, Wayfinder};
use crate::bodies::Rows;
use crate::exec::dispatch;
use crate::forces::steering::abilities::{Abilities, WideAbilities};
use crate::forces::steering::formulas::BRAKING;
use crate::forces::{End, Foresight, Requests};
use crate::limits::MAGNITUDE;
use crate::math::{LANES, Laps, Wide, gather, gather_wide, greatest, least, max, min};
use crate::{BodyView, Vector, Wish};

/// A body has been pushed if it is off its expected speed by this share of what it can change in a step.
const PUSHED: f32 = 0.1;
/// In seconds: the time that it takes to adopt a wider lane, and to give one up.
const WIDENING: f32 = 0.25;
const NARROWING: f32 = 2.0;
/// It rounds a turn no faster than would carry it this many of the turn's radii wide.
const SWING: f32 = 2.0;
/// It is at a turn within this many of the turn's radii, and this many steps' travel.
const AT_TURN: f32 = 2.0;
/// A route that ends beside its goal has been finished within this share of the body's radius.
const BESIDE: f32 = 0.25;

/// Eight bodies, with a lane of the vector unit each.
struct Crew<S: Simd> {
    velocity: Wide<S, 2>,
    radius: f32x8<S>,
    /// The room that each leaves at a wall.
    margin: f32x8<S>,
    abilities: WideAbilities<S>,
}

/// Where eight bodies are to go next.
struct Course<S: Simd> {
    heading: Wide<S, 2>,
    speed: f32x8<S>,
    /// The distance to the end of the leg.
    ahead: f32x8<S>,
}

/// Finds the wishes of some of a force's rows, from the one at `first` on.
pub(super) fn steer<const D: usize>(
    finder: &Wayfinder<'_, D>,
    (rows, first): (&Rows, usize),
    journeys: &mut [Stored],
    mut requests: Requests<'_, D>,
) {
    let context = &finder.context;
    let abilities = Abilities::under(*context, finder.force.response);
    let laps = Laps::of(&finder.space);
    dispatch!(context.level, simd => for (eight, stored) in journeys.chunks_mut(LANES).enumerate() {
        let start = eight * LANES;
        let mut bodies = [context.view(rows.get(first + start)); LANES];
        let mut goal_radii = [0.0; LANES];
        for (lane, stored) in stored.iter_mut().enumerate() {
            bodies[lane] = context.view(rows.get(first + start + lane));
            if Journey::flags(stored) & (LAST | SHORT) == LAST {
                goal_radii[lane] = follow_goal(finder, bodies[lane].row, stored);
            }
        }
        let radius = gather(simd, &bodies, |body| body.radius());
        let abilities = WideAbilities::of(simd, &bodies, abilities);
        let crew = Crew {
            velocity: gather_wide(simd, &bodies, |body| body.velocity().resize()),
            radius,
            margin: Foresight::USUAL.wall_margins(radius, abilities.speed),
            abilities,
        };
        let mut journeys = Journeys::load(simd, stored);
        journeys.look(&laps, gather_wide(simd, &bodies, |body| body.position().resize()));
        let (course, is_past) = follow_leg(&crew, finder.context.dt, &mut journeys);
        journeys.store(stored);

        // The chord of the turn stands for its arc.
        let chord = journeys.exit - course.heading;
        let distance = course.ahead + journeys.radius.abs() * chord.dot(chord).sqrt() + journeys.beyond;
        let (distance, ahead) = (distance.to_array(), course.ahead.to_array());
        let (velocity, is_past) = ((course.heading * course.speed).store(), is_past.to_bitmask());
        for (lane, stored) in stored.iter_mut().enumerate().take(LANES) {
            let (body, flags) = (bodies[lane], Journey::flags(stored));
            if flags & UNDER_WAY == 0 {
                continue;
            }
            let (is_past, distance) = (is_past >> lane & 1 == 1, distance[lane]);
            if is_past || flags & LAST != 0 || distance <= finder.force.within {
                note_progress(finder, body, stored, is_past, distance);
            }
            let end = End {
                point: Journey::end(stored).resize(),
                distance: max(distance - goal_radii[lane], 0.0),
                is_routed: true,
            };
            let velocity = Vector::new([velocity[0][lane], velocity[1][lane]]).resize::<D>();
            requests.add(start + lane, body, Wish::new(velocity).range(ahead[lane]).ending(end));
        }
    });
}

/// Moves the end of a last leg to where its goal is now, and gives that goal's radius.
fn follow_goal<const D: usize>(finder: &Wayfinder<'_, D>, row: usize, stored: &mut Stored) -> f32 {
    let Some(aim @ (Aim::Row(_) | Aim::Several)) = finder.aim(row) else { return 0.0 };
    let mut journey = Journey::from(*stored);
    let (end, radius) = finder.goal(aim, journey.end);
    (journey.home, journey.end) = (end, end);
    *stored = journey.into();
    radius
}

/// Notes whether a body that has `distance` to go is through its turn, or at its goal.
fn note_progress<const D: usize>(
    finder: &Wayfinder<'_, D>,
    body: BodyView<'_, D>,
    stored: &mut Stored,
    is_past: bool,
    distance: f32,
) {
    let mut journey = Journey::from(*stored);
    journey.flags |= if is_past { PAST } else { 0 };
    if (journey.has(LAST) || distance <= finder.force.within)
        && !journey.has(SAID_ARRIVED | CUT_OFF | LOST)
    {
        journey.set(THERE, is_there(finder, body, &journey, distance));
    }
    *stored = journey.into();
}

fn is_there<const D: usize>(
    finder: &Wayfinder<'_, D>,
    body: BodyView<'_, D>,
    journey: &Journey,
    distance: f32,
) -> bool {
    let Some(aim) = finder.aim(body.row) else { return false };
    let (goal, radius) = finder.goal(aim, journey.end);
    let short = finder.space.offset(journey.end, goal).length();
    distance + short <= finder.arrival(body, radius) || distance <= BESIDE * body.radius()
}

/// It also gives which of the bodies are through their turns.
#[inline(always)]
fn follow_leg<S: Simd>(
    crew: &Crew<S>,
    dt: f32,
    journeys: &mut Journeys<S>,
) -> (Course<S>, mask32x8<S>) {
    let Journeys { radius, exit, beyond, room, is_last, .. } = *journeys;
    let abilities = &crew.abilities;
    let one = f32x8::splat(radius.simd, 1.0);
    let (toward, distance) = journeys.offset.direction_and_length();
    let margin = least(crew.margin, room * 0.5);
    let tightest = radius.abs() + margin;
    let widest = greatest(least(room - margin * 2.0, distance - tightest), 0.0);
    journeys.lane = is_last.select(journeys.lane, least(greatest(journeys.lane, 0.0), widest));
    let circle = tightest + journeys.lane;
    let side = one.copysign(radius);
    let ahead = greatest(distance * distance - circle * circle, 0.0).sqrt();
    // Inside the circle, it edges back out.
    let inward = ahead - greatest(circle - distance, 0.0);
    let scale = one / greatest((inward * inward + circle * circle).sqrt(), f32::MIN_POSITIVE);
    let heading = toward * (inward * scale) - toward.perpendicular() * (side * circle * scale);

    // A waymark has no circle, so the body's own size stands for one.
    let size = greatest(circle, crew.radius + crew.margin);
    let bend = side * heading.perpendicular().dot(exit);
    let onward = heading.dot(exit);
    let is_at_turn = ahead.simd_le((size + abilities.speed * dt) * AT_TURN) & !is_last;
    let is_past = is_at_turn & (radius.simd_eq(0.0) | (bend.simd_le(0.0) & onward.simd_gt(0.0)));
    let heading = toward.or_else(is_last, exit.or_else(is_past, heading));
    let ahead = is_last.select(distance, ahead);

    let turning = abilities.acceleration * (SWING * BRAKING) * size / greatest(one - onward, 1e-6);
    let braking = abilities.stopping_speed(ahead);
    let cornering = least((turning + braking * braking).sqrt(), abilities.speed);
    let finishing = abilities.stopping_speed(least(ahead + beyond, MAGNITUDE));
    let speed = is_last.select(braking, least(cornering, finishing));
    let course = Course { heading, speed, ahead };
    keep_lane(crew, &course, heading.perpendicular() * -side, dt, journeys);
    (course, is_past)
}

/// Widens the lane of each body that has been pushed `outward`, and narrows the rest.
#[inline(always)]
fn keep_lane<S: Simd>(
    Crew { velocity, abilities, .. }: &Crew<S>,
    course: &Course<S>,
    outward: Wide<S, 2>,
    dt: f32,
    journeys: &mut Journeys<S>,
) {
    let Journeys { lane, expected, is_last, .. } = *journeys;
    let most = least(abilities.acceleration * dt, abilities.speed);
    let drift = velocity.dot(outward);
    let is_pushed = ((drift - expected) * drift).simd_gt(most * PUSHED * drift.abs())
        & expected.simd_lt(f32::MAX)
        & course.speed.simd_gt(0.0);
    let wider = drift / abilities.speed * course.ahead * min(dt / WIDENING, 1.0);
    let widened = lane + is_pushed.select(wider, -lane * min(dt / NARROWING, 1.0));
    let change = (course.heading * course.speed - *velocity) * min(dt / abilities.response, 1.0);
    let share = most / greatest(change.dot(change).sqrt(), greatest(most, f32::MIN_POSITIVE));
    journeys.lane = is_last.select(lane, widened);
    journeys.expected = is_last.select(expected, drift + change.dot(outward) * share);
}
