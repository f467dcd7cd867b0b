//! Decides which bodies ask for routes in a step, and asks for them.
//!
//! Most bodies ask nothing. One looks up its next leg when it has been through a turn, and now and then
//! checks that the way ahead is clear. A whole plan costs far more, so those are rationed, by their
//! number and never by the clock.

use super::journey::{
    CUT_OFF, FRESH, Journey, LAST, LOST, PAST, SAID_ARRIVED, SAID_CUT_OFF, SHORT, THERE, UNDER_WAY,
};
use super::wayfinder::{Aim, Wayfinder};
use crate::forces::{Foresight, JOURNEY, Report};
use crate::math::{greater, lesser};
use crate::routes::{Atlas, Leg, Planner, Point, Request, Traveller, Turn};
use crate::{Batch, BodyView, Random, Route, Vector};

/// Seconds between a body's checks of the way ahead. They grow from the first to the second, if a step
/// would otherwise have more checks than the next number.
const REVIEW: [f32; 2] = [0.5, 2.0];
const MOST_REVIEWS: usize = 1024;
/// The seconds of travel that a check covers.
const SIGHT: f64 = 1.5;
/// The way ahead counts as clear for a disc of this share of its radius, so that a nudge is no alarm.
const SQUEEZE: f64 = 0.8;
/// The most plans in a step for bodies whose routes are wrong. A first plan is never kept waiting.
const MOST_URGENT: usize = 1024;
/// When the walls, the crowds or a goal have moved, each body has second thoughts within this many
/// seconds, so long as that takes no more than the second number of plans in a step.
const SECOND_THOUGHTS: f32 = 0.5;
const MOST_SECOND_THOUGHTS: usize = 64;
/// When the route beyond a turn has changed by this share of its length, the body plans again before going on.
const SURPRISE: f64 = 0.03;
/// To avoid a jam, a body changes its direction only to save a share of the cost that lies between these.
/// Each body has its own, so that a crowd does not swing from door to door as one.
const RELUCTANCE: [f32; 2] = [0.05, 0.35];

pub(super) fn plan<const D: usize>(
    finder: &Wayfinder<'_, D>,
    batch: &mut Batch<'_, D>,
    journeys: &mut [[f32; JOURNEY]],
) {
    let context = finder.context;
    let mut atlas = finder.context.routes();
    let map_hash = finder.map_hash(&mut atlas);
    let count = journeys.len();
    let [least, most] = REVIEW.map(|seconds| ((seconds / context.dt) as usize).max(1));
    let review = (count / MOST_REVIEWS).clamp(least, most);
    let ration = ((count as f32 * context.dt / SECOND_THOUGHTS).ceil() as usize)
        .clamp(1, MOST_SECOND_THOUGHTS);
    let (mut urgent, mut idle) = (MOST_URGENT, ration);
    // Each step starts further on, so that all get their turn.
    let first = ((context.steps % count as u64) as usize * ration) % count;
    for index in (first..count).chain(0..first) {
        let body = context.view(batch.rows.get(index));
        let Some(aim) = finder.aim(body.row).filter(|_| !body.is_fixed()) else {
            journeys[index] = [0.0; JOURNEY];
            continue;
        };
        let (flags, [old_goal, old_map]) =
            (Journey::flags(&journeys[index]), Journey::stamps(&journeys[index]));
        let (goal, map) = (finder.goal_stamp(aim), finder.map_stamp(map_hash, aim));
        // A count of 32 bits will do, and is quicker to divide.
        let is_reviewed =
            (body.id().0.wrapping_add(context.steps) as u32).is_multiple_of(review as u32);
        let has_doubts = map != old_map && idle > 0;
        let has_touched = finder.force.leave && finder.force.target.is_none() && body.has_arrived();
        let is_calm = flags & (UNDER_WAY | PAST | THERE | LOST) == UNDER_WAY && goal == old_goal;
        if is_calm && !(is_reviewed || has_doubts || has_touched) {
            continue;
        }
        let journey = Journey::from(journeys[index]);
        let mut walker = Walker::new(finder, &mut atlas, body, aim, journey);
        let mut report = |report| batch.output.reports.push((body.row as u32, report));
        if goal != old_goal {
            walker.journey.flags = journey.flags & (UNDER_WAY | LAST | SHORT) | LOST | FRESH;
            walker.journey.goal = goal;
        } else if journey.has(THERE) || has_touched {
            walker.arrive(&mut report);
        }
        if walker.journey.flags & (UNDER_WAY | LOST) == UNDER_WAY
            && (journey.has(PAST) || is_reviewed)
        {
            walker.go_on();
        }
        let is_lost = walker.journey.has(LOST) && urgent > 0;
        if !journey.has(UNDER_WAY) || is_lost || has_doubts {
            urgent -= usize::from(is_lost && journey.has(UNDER_WAY));
            idle -= usize::from(has_doubts && !is_lost && journey.has(UNDER_WAY));
            walker.plan();
            walker.journey.map = map;
        }
        if walker.journey.flags & (CUT_OFF | SAID_CUT_OFF) == CUT_OFF {
            walker.journey.set(SAID_CUT_OFF, true);
            report(Report::Unreachable);
        }
        journeys[index] = walker.journey.into();
    }
}

/// The whole of a body's route.
pub(super) fn route<const D: usize>(
    finder: &Wayfinder<'_, D>,
    body: BodyView<'_, D>,
    journey: Journey,
) -> Option<Route<D>> {
    let aim = finder.aim(body.row)?;
    let mut atlas = finder.context.routes();
    let mut walker = Walker::new(finder, &mut atlas, body, aim, journey);
    walker.journey.flags |= if journey.goal == finder.goal_stamp(aim) { 0 } else { LOST | FRESH };
    walker.plan();
    let (place, from) = (walker.place, walker.free_place());
    let leg = walker.leg();
    let is_complete = !walker.journey.has(CUT_OFF);
    Some(
        walker
            .ask(|planner| Route::along(planner, [place.into(), from], leg, is_complete))
            .resized(),
    )
}

/// One body, with all that it needs to ask for routes.
struct Walker<'a, const D: usize> {
    finder: &'a Wayfinder<'a, D>,
    atlas: &'a mut Atlas,
    body: BodyView<'a, D>,
    place: Vector<2>,
    aim: Aim,
    traveller: Traveller,
    journey: Journey,
}

impl<'a, const D: usize> Walker<'a, D> {
    fn new(
        finder: &'a Wayfinder<'a, D>,
        atlas: &'a mut Atlas,
        body: BodyView<'a, D>,
        aim: Aim,
        journey: Journey,
    ) -> Self {
        let traveller = atlas.traveller(
            finder.context.scenery,
            Some(body),
            finder.size(body),
            finder.waymarks(),
        );
        Self { finder, atlas, body, place: finder.place_of(body.row), aim, traveller, journey }
    }

    fn leg(&self) -> Leg {
        self.journey.leg(&self.finder.space, self.place)
    }

    fn free_place(&self) -> Point {
        self.atlas.freed(self.traveller, self.place.into())
    }

    /// Puts a question to the search for the place at which its route ends.
    fn ask<T>(&mut self, question: impl FnOnce(&mut Planner<'_>) -> T) -> T {
        let aim = if self.journey.has(SHORT) { Aim::Point(self.journey.end) } else { self.aim };
        let (key, goal) = self.finder.search_for(aim);
        let goals = if goal.is_some() { goal.as_slice() } else { self.finder.several() };
        let request =
            Request { asker: self.finder.context.seed, key, goals, tolls: self.finder.tolls() };
        question(&mut self.atlas.planner(self.traveller, request))
    }

    fn take(&mut self, leg: &Leg) {
        let margin = Foresight::USUAL.wall_margin(self.body).into();
        let (room, end) = self.ask(|planner| (planner.room(leg, margin), planner.end_of(leg)));
        self.journey.take(leg, self.place, room);
        if !self.journey.has(SHORT) {
            self.journey.end = end.narrow();
        }
    }

    fn arrive(&mut self, report: &mut impl FnMut(Report)) {
        let is_own_goal = self.finder.force.target.is_none();
        if !(self.journey.has(SAID_ARRIVED) || (is_own_goal && self.body.has_arrived())) {
            report(Report::Arrived { is_own_goal });
        }
        if self.finder.force.leave {
            report(Report::Left);
        }
        self.journey.flags = self.journey.flags & !THERE | SAID_ARRIVED;
    }

    /// Moves on to the next leg if it can, and checks the way ahead.
    fn go_on(&mut self) {
        let from = Point::from(self.place);
        let mut leg = self.leg();
        let mut is_past = self.journey.has(PAST);
        let mut has_moved_on = false;
        while leg.post.is_some() && (is_past || leg.is_slack(from)) {
            let onward = self.ask(|planner| {
                let (next, beyond) = planner.after(&leg)?;
                let is_as_planned = (beyond - leg.beyond).abs() <= SURPRISE * beyond;
                let is_open = is_past || planner.can_skip(Turn::at(from), &leg, &next);
                is_as_planned.then_some(if is_open { Ok(next) } else { Err(next) })
            });
            match onward {
                None => return self.journey.set(LOST, true),
                // Some other corner bends the route, and is the one to make for.
                Some(Err(next)) if leg.turn.radius != 0.0 => return self.rejoin(&next),
                Some(Err(_)) => break,
                Some(Ok(next)) => (leg, is_past, has_moved_on) = (next, false, true),
            }
        }
        if has_moved_on {
            self.take(&leg);
        }
        let heading = Turn::at(from).heading_to(leg.turn);
        let mut ahead = heading.map_or(0.0, |heading| (leg.turn.touch(heading) - from).length());
        let size = f64::from(self.finder.size(self.body));
        // A goal that is a body may stand too near a wall for this one to reach its centre.
        ahead -= if leg.post.is_none() { size } else { 0.0 };
        ahead = greater(lesser(ahead, SIGHT * f64::from(self.body.cruise())), 0.0);
        let line = [from, from + heading.unwrap_or_default() * ahead];
        if ahead > 0.0 && !self.atlas.is_clear(self.traveller, line, SQUEEZE * size) {
            self.rejoin(&leg);
        }
    }

    /// Goes round whatever corner it has been pushed behind, on its way to a leg. If that is not all that
    /// is wrong, it is lost.
    fn rejoin(&mut self, leg: &Leg) {
        let from = self.free_place();
        match self.ask(|planner| planner.leg_toward(from, leg)) {
            Some(leg) => self.take(&leg),
            None => self.journey.set(LOST, true),
        }
    }

    /// Finds the best route from where it is.
    fn plan(&mut self) {
        let from = self.free_place();
        let old = self.journey;
        let heading = Point::from(old.heading());
        let is_reluctant = self.finder.has_jams
            && old.flags & (UNDER_WAY | FRESH | SHORT) == UNDER_WAY
            && heading != Point::ZERO;
        let seed = Random::new(self.finder.context.seed).fork(self.body.id().0);
        let reluctance = f64::from({ seed }.between(RELUCTANCE[0], RELUCTANCE[1]));
        self.journey.set(SHORT | CUT_OFF, false);
        let best = self.ask(|planner| {
            let (leg, cost) = planner.first_leg(from)?;
            let kept = is_reluctant.then(|| planner.first_leg_along(from, heading)).flatten();
            Some(kept.filter(|kept| cost > (1.0 - reluctance) * kept.1).map_or(leg, |kept| kept.0))
        });
        let leg = best.unwrap_or_else(|| self.fall_short(from));
        self.take(&leg);
    }

    /// With no route to its goal, it makes for the nearest place that it can reach.
    fn fall_short(&mut self, from: Point) -> Leg {
        let (goal, radius) = self.finder.goal(self.aim, self.place);
        let end = self.atlas.refuge(self.traveller, from, goal.into());
        let is_cut_off =
            self.finder.space.offset(end, goal).length() > self.finder.arrival(self.body, radius);
        self.journey.end = end;
        self.journey.set(SHORT, true);
        self.journey.set(CUT_OFF, is_cut_off);
        self.ask(|planner| planner.first_leg(from)).map_or_else(
            || {
                self.journey.end = from.narrow();
                self.journey.set(CUT_OFF, true);
                Leg::last(from, Point::ZERO)
            },
            |(leg, _)| leg,
        )
    }
}
