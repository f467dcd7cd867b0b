//! Steers along one leg: at the side of its turn, and then round it.
//!
//! A body that aimed for the tightest line would squeeze a crowd into single file at each corner. So it
//! has a *lane*: when its neighbours push it outward, it takes up a wider circle, and slowly gives that
//! up when they do not. A body on its own keeps the shortest way.

use super::journey::{CUT_OFF, Journey, LAST, LOST, PAST, SAID_ARRIVED, SHORT, THERE, UNDER_WAY};
use super::wayfinder::{Aim, Wayfinder};
use crate::forces::steering::abilities::Abilities;
use crate::forces::steering::formulas::BRAKING;
use crate::forces::{End, Foresight};
use crate::math::{clamp, max, min};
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

#[inline]
pub(super) fn wish<const D: usize>(
    finder: &Wayfinder<'_, D>,
    body: BodyView<'_, D>,
    abilities: Abilities,
    journey: &mut Journey,
) -> Option<Wish<D>> {
    if !journey.has(UNDER_WAY) {
        return None;
    }
    let place = body.position().resize::<2>();
    let mut goal_radius = 0.0;
    if journey.has(LAST) && !journey.has(SHORT) {
        let aim = finder.aim(body.row)?;
        if !matches!(aim, Aim::Point(_)) {
            (journey.end, goal_radius) = finder.goal(aim, journey.end);
            journey.home = journey.end;
        }
    }
    journey.offset = journey.sight(&finder.space, place, journey.home);
    let (heading, ahead, speed) = match journey.has(LAST) {
        true => {
            let (heading, ahead) = journey.offset.direction_and_length();
            (heading, ahead, abilities.stopping_speed(ahead))
        }
        false => round_turn(body, abilities, finder.context.dt, journey),
    };
    // The chord of the turn stands for its arc.
    let distance =
        ahead + journey.radius.abs() * (journey.exit - heading).length() + journey.beyond;
    if (journey.has(LAST) || distance <= finder.force.within)
        && !journey.has(SAID_ARRIVED | CUT_OFF | LOST)
    {
        journey.set(THERE, is_there(finder, body, journey, distance));
    }
    let end = End {
        point: journey.end.resize(),
        distance: max(distance - goal_radius, 0.0),
        is_routed: true,
    };
    Some(Wish::new((heading * speed).resize::<D>()).range(ahead).ending(end))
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

/// The heading, the distance to the turn, and the speed.
#[inline]
fn round_turn<const D: usize>(
    body: BodyView<'_, D>,
    abilities: Abilities,
    dt: f32,
    journey: &mut Journey,
) -> (Vector<2>, f32, f32) {
    let (toward, distance) = journey.offset.direction_and_length();
    let margin = min(Foresight::USUAL.wall_margin(body), 0.5 * journey.room);
    let tightest = journey.radius.abs() + margin;
    journey.lane =
        clamp(journey.lane, 0.0, max(min(journey.room - 2.0 * margin, distance - tightest), 0.0));
    let circle = tightest + journey.lane;
    let side = 1.0_f32.copysign(journey.radius);
    let ahead = max(distance * distance - circle * circle, 0.0).sqrt();
    // Inside the circle, it edges back out.
    let inward = ahead - max(circle - distance, 0.0);
    let scale = 1.0 / max((inward * inward + circle * circle).sqrt(), f32::MIN_POSITIVE);
    let mut heading = toward * (inward * scale) - toward.perpendicular() * (side * circle * scale);

    // A waymark has no circle, so the body's own size stands for one.
    let size = max(circle, body.radius() + Foresight::USUAL.wall_margin(body));
    let bend = side * heading.perpendicular().dot(journey.exit);
    let onward = heading.dot(journey.exit);
    let is_at_turn = ahead <= AT_TURN * (size + abilities.speed * dt);
    if is_at_turn && (journey.radius == 0.0 || (bend <= 0.0 && onward > 0.0)) {
        journey.set(PAST, true);
        heading = journey.exit;
    }
    let turning = SWING * BRAKING * abilities.acceleration * size / max(1.0 - onward, 1e-6);
    let braking = abilities.stopping_speed(ahead);
    let mut speed = min((turning + braking * braking).sqrt(), abilities.speed);
    if ahead + journey.beyond < abilities.stopping_distance() {
        speed = min(speed, abilities.stopping_speed(ahead + journey.beyond));
    }

    let outward = heading.perpendicular() * -side;
    let velocity = body.velocity().resize::<2>();
    let most = min(abilities.acceleration * dt, abilities.speed);
    let drift = velocity.dot(outward);
    // What follows has no branches, as in a crowd they would go each way at random.
    let is_pushed = ((drift - journey.expected) * drift > PUSHED * most * drift.abs())
        & (journey.expected < f32::MAX)
        & (speed > 0.0);
    let wider = drift / abilities.speed * ahead * min(dt / WIDENING, 1.0);
    journey.lane += [-journey.lane * min(dt / NARROWING, 1.0), wider][usize::from(is_pushed)];
    let change = (heading * speed - velocity) * min(dt / abilities.response, 1.0);
    let share = most / max(change.length_squared().sqrt(), max(most, f32::MIN_POSITIVE));
    journey.expected = drift + change.dot(outward) * share;
    (heading, ahead, speed)
}
