//! Which rules fire.
//!
//! All of a step's firings are found before any rule acts. So each rule sees the world as the step left it,
//! and none can set off another until the next.

use std::collections::HashSet;

use impel::internal::{each_selected, is_true};
use impel::{BodyId, BodyView, Error, Event, Formula, Party, Random, Result, Vector, World};

use super::memory::{Firing, Memory};
use super::rule::{Rule, extras};
use super::sieve::{Cast, witness};
use super::track::TIME_ROUNDING;
use crate::script::{Removed, When};

/// A clock that ticks more often than this in one step fires only this often.
const MOST_TICKS: f64 = 1000.0;

/// One occasion for a rule, before its conditions are asked.
#[derive(Clone, Copy)]
pub(super) struct Cause<'a, const D: usize> {
    pub time: f64,
    pub body: Option<BodyView<'a, D>>,
    pub other: Option<Party>,
    /// Where the body was, or else the pointer.
    pub place: Option<Vector<D>>,
    pub impact: f64,
}

impl<'a, const D: usize> Cause<'a, D> {
    pub fn now(world: &World<D>, body: Option<BodyView<'a, D>>) -> Self {
        Self {
            time: world.time(),
            body,
            other: None,
            place: body.map(BodyView::position),
            impact: 0.0,
        }
    }
}

pub(super) struct Finder<'a, const D: usize> {
    world: &'a World<D>,
    rules: &'a [Rule],
    memory: &'a mut Memory,
    pub firings: Vec<Firing>,
    /// What each rule is about to take out of a group; or with no rule, what some rule is about to remove.
    /// Such a body must not be counted twice, because two others touched it in one step.
    spent: HashSet<(Option<usize>, Party)>,
}

impl<'a, const D: usize> Finder<'a, D> {
    pub fn new(world: &'a World<D>, rules: &'a [Rule], memory: &'a mut Memory) -> Self {
        Self { world, rules, memory, firings: Vec::new(), spent: HashSet::new() }
    }

    /// The rules that are switched on and that `is_wanted` picks.
    pub fn rules(&self, is_wanted: impl Fn(&Rule) -> bool) -> Vec<(usize, &'a Rule)> {
        let is_on = |&(index, rule): &(usize, &Rule)| {
            self.memory.rules[index].switched.unwrap_or(rule.enabled) && is_wanted(rule)
        };
        self.rules.iter().enumerate().filter(is_on).collect()
    }

    /// `casts` has the `body` and the `other` of each rule.
    pub fn take_events(&mut self, events: &[Event<D>], casts: &[[Cast<'_>; 2]]) -> Result<()> {
        let rules = self.rules(|rule| rule.when.is_event());
        let events = if rules.is_empty() { &[] } else { events };
        self.firings.reserve(events.len());
        for event in events {
            let Some((when, sides)) = sides_of(event, self.world) else { continue };
            let first = self.firings.len();
            for &(index, _) in
                rules.iter().filter(|(_, rule)| rule.when == when && rule.suits(event))
            {
                let [bodies, others] = &casts[index];
                let suits = |side: &usize| {
                    let Some(Cause { body: Some(body), other, .. }) = sides[*side] else {
                        return false;
                    };
                    let other_body = sides[1 - side].and_then(|cause| cause.body);
                    bodies.has_body(body)
                        && (other.is_none_or(|other| others.has(other))
                            || other_body.is_some_and(|other| others.has_body(other)))
                };
                // Of two bodies, the first that passes every condition is the rule's.
                for cause in (0..2).filter(suits).filter_map(|side| sides[side]) {
                    if self.holds(index, &cause)? {
                        self.count(index, &cause)?;
                        break;
                    }
                }
            }
            self.note_removals(first);
        }
        Ok(())
    }

    /// Takes the rules on times and tests, after a step that began at `start`.
    pub fn take_clocks_and_tests(&mut self, start: f64) -> Result<()> {
        for (index, rule) in self.rules(|rule| matches!(rule.when, When::Time | When::Test)) {
            if rule.when == When::Test {
                self.take_test(index)?;
                continue;
            }
            // A time of 0 belongs to the first step, since no step ends at it.
            let before = if self.world.steps() == 1 { 0.0 } else { rule.ticks_by(start) };
            for _ in 0..(rule.ticks_by(self.world.time()) - before).min(MOST_TICKS) as usize {
                self.offer_to_each(index)?;
            }
        }
        Ok(())
    }

    /// Offers a rule an occasion for each of its bodies, or just one if it has none.
    pub fn offer_to_each(&mut self, index: usize) -> Result<()> {
        let world = self.world;
        self.bodies_of(index)
            .into_iter()
            .try_for_each(|body| self.offer(index, &Cause::now(world, body)))
    }

    pub fn offer(&mut self, index: usize, cause: &Cause<'_, D>) -> Result<()> {
        if self.holds(index, cause)? { self.count(index, cause) } else { Ok(()) }
    }

    fn bodies_of(&self, index: usize) -> Vec<Option<BodyView<'a, D>>> {
        let Some(selection) = &self.rules[index].body else { return vec![None] };
        let mut bodies = Vec::new();
        each_selected(self.world, Some(selection), &mut |body| bodies.push(Some(body)));
        bodies
    }

    fn take_test(&mut self, index: usize) -> Result<()> {
        let (world, rule) = (self.world, &self.rules[index]);
        let Some(test) = &rule.test else { return Ok(()) };
        let blame = |error: Error| error.at("test").at(index).at("rule");
        let mut bodies = self.bodies_of(index);
        if rule.has_body {
            let test = world.evaluator(test, &[]).map_err(blame)?;
            bodies.retain(|body| {
                body.is_some_and(|body| {
                    is_true(test.of(body)) && rule.region.contains(body.position())
                })
            });
        } else if !is_true(world.evaluate(test, &[]).map_err(blame)?) {
            bodies.clear();
        }
        let number = |body: &Option<BodyView<'_, D>>| body.map_or(0, |body| body.id().number());
        let was_true = std::mem::replace(
            &mut self.memory.rules[index].true_for,
            bodies.iter().map(number).collect(),
        );
        bodies.retain(|body| was_true.binary_search(&number(body)).is_err());
        bodies.into_iter().try_for_each(|body| self.offer(index, &Cause::now(world, body)))
    }

    fn holds(&self, index: usize, cause: &Cause<'_, D>) -> Result<bool> {
        let rule = &self.rules[index];
        let body = cause.body.map(|body| Party::Body(body.id()));
        let keys = [(None, body), (Some(index), body), (None, cause.other)];
        let is_spent = !self.spent.is_empty()
            && keys.iter().any(|&(rule, party)| {
                party.is_some_and(|party| self.spent.contains(&(rule, party)))
            });
        if is_spent || cause.place.is_some_and(|place| !rule.region.contains(place)) {
            return Ok(false);
        }
        rule.test
            .as_ref()
            .map_or(Ok(true), |test| self.evaluate(index, "test", test, cause).map(is_true))
    }

    /// Counts an occasion on which a rule's conditions hold, and fires it if this is its turn.
    fn count(&mut self, index: usize, cause: &Cause<'_, D>) -> Result<()> {
        let rule = &self.rules[index];
        let seen = &mut self.memory.rules[index].seen;
        *seen += 1;
        let seen = *seen;
        if rule.nth.is_some_and(|nth| nth != seen) {
            return Ok(());
        }
        if let Some(chance) = &rule.chance {
            let dice = Random::new(self.world.seed()).fork(u64::from_le_bytes(*b"rule\0\0\0\0"));
            let roll = f64::from(dice.fork(index as u64).fork(seen).unit());
            if !self.evaluate(index, "chance", chance, cause)?.gt(&roll) {
                return Ok(());
            }
        }
        let body = cause.body.map(BodyView::id);
        if !rule.leave.is_empty() && rule.after == 0.0 {
            self.spent.extend(body.map(|body| (Some(index), Party::Body(body))));
        }
        let place = cause.place.map(Vector::resize);
        self.firings.push(Firing::of(
            index,
            cause.time + rule.after,
            body,
            cause.other,
            place,
            cause.impact,
        ));
        Ok(())
    }

    /// What the firings from `first` on remove sets off nothing more.
    fn note_removals(&mut self, first: usize) {
        for firing in &self.firings[first..] {
            let rule = &self.rules[firing.rule];
            let removed = rule
                .remove
                .filter(|_| rule.after == 0.0)
                .into_iter()
                .flat_map(|whom| firing.parties(whom));
            self.spent
                .extend(removed.filter(|party| *party != Party::Bounds).map(|party| (None, party)));
        }
    }

    fn evaluate(
        &self,
        index: usize,
        key: &str,
        formula: &Formula,
        cause: &Cause<'_, D>,
    ) -> Result<f64> {
        let number = self.rules[index].evaluate(formula, cause.body, cause.impact, self.world);
        number.map_err(|error| error.at(key).at(index).at("rule"))
    }
}

impl Rule {
    pub fn evaluate<const D: usize>(
        &self,
        formula: &Formula,
        body: Option<BodyView<'_, D>>,
        impact: f64,
        world: &World<D>,
    ) -> Result<f64> {
        let extras = extras(self.when, impact);
        match body {
            Some(body) => Ok(world.evaluator(formula, extras.as_slice())?.of(body)),
            None => world.evaluate(formula, extras.as_slice()),
        }
    }

    /// How often its clock has struck by a time.
    fn ticks_by(&self, time: f64) -> f64 {
        let since = time + TIME_ROUNDING - self.at;
        if since < 0.0 { 0.0 } else { (since / self.every).floor() + 1.0 }
    }

    fn suits<const D: usize>(&self, event: &Event<D>) -> bool {
        match event {
            Event::Cross(cross) => self.entering.is_none_or(|entering| entering == cross.entering),
            Event::Break(tear) => self.spring.is_none_or(|spring| spring == Some(tear.spring)),
            _ => true,
        }
    }
}

impl Firing {
    pub fn parties(&self, whom: Removed) -> impl Iterator<Item = Party> + use<> {
        let body = self.body().map(Party::Body).filter(|_| whom != Removed::Other);
        body.into_iter().chain(self.other().filter(|_| whom != Removed::Body))
    }
}

/// An event's kind, and the event as each of its bodies saw it.
fn sides_of<'a, const D: usize>(
    event: &Event<D>,
    world: &'a World<D>,
) -> Option<(When, [Option<Cause<'a, D>>; 2])> {
    let (when, id, other, point) = match event {
        Event::Hit(hit) => (When::Hit, hit.body, Some(hit.other), hit.point),
        Event::Cross(cross) => (When::Cross, cross.body, Some(cross.other), cross.point),
        Event::Break(tear) => (When::Break, tear.a, Some(Party::Body(tear.b)), tear.point),
        Event::Arrive(arrival) => (When::Arrive, arrival.body, None, arrival.point),
        Event::Unreachable(lost) => (When::Unreachable, lost.body, None, lost.point),
        Event::Expire(expiry) => (When::Expire, expiry.body, None, expiry.point),
        _ => return None,
    };
    let second = if let Some(Party::Body(second)) = other { Some(second) } else { None };
    let may_be_long_gone =
        second.is_some() && matches!(event, Event::Cross(cross) if !cross.entering);
    let side = |id: BodyId, other: Option<Party>, outward: f32| {
        let body = witness(world, id, may_be_long_gone)?;
        let (place, impact) = match event {
            Event::Hit(hit) => (point + hit.normal * (outward * body.radius()), hit.speed),
            Event::Cross(_) if outward < 0.0 => (body.position(), 0.0),
            _ => (point, 0.0),
        };
        Some(Cause {
            time: event.time(),
            body: Some(body),
            other,
            place: Some(place),
            impact: impact.into(),
        })
    };
    Some((
        when,
        [side(id, other, 1.0), second.and_then(|second| side(second, Some(Party::Body(id)), -1.0))],
    ))
}
