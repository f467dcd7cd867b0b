//! The order of logic's work: round a step, and on input.

use std::sync::Arc;

use impel::internal::{self, set_measure};
use impel::params::Choice;
use impel::{BodyView, Error, ErrorKind, Result, Vector, World};

use super::causes::{Cause, Finder};
use super::memory::Firing;
use super::sieve::Cast;
use super::track::TIME_ROUNDING;
use super::{Live, Logic};
use crate::script::{MeasureKind, POINTER, Tempo, When, key_name};

/// About 100 MB of them.
const MOST_WAITING: usize = 1_000_000;

/// What the pointer did; see [`Scene::pointer`](crate::Scene::pointer), which has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Choice)]
#[non_exhaustive]
pub enum Pointing {
    /// It moved, with its button up or down.
    Move,
    /// Its button went down.
    Press,
    /// Its button came up.
    Release,
}

impl Logic {
    /// Runs the tracks, then the step that `take_step` takes, then the measures and the rules. An error of the
    /// step itself is the inner one.
    pub fn step<const D: usize>(
        &mut self,
        world: &mut World<D>,
        take_step: fn(&mut World<D>) -> Result<()>,
        first_event: usize,
    ) -> Result<Result<()>> {
        let plan = Arc::clone(&self.plan);
        self.run_tracks(world)?;
        let casts = Vec::from_iter(plan.rules.iter().map(|rule| {
            [&rule.body, &rule.other]
                .map(|whom| Cast::new(whom.as_ref().filter(|_| rule.when.is_event()), world))
        }));
        let totalled =
            plan.measures.iter().enumerate().filter(|(_, measure)| measure.party(world).is_some());
        let totalled = Vec::from_iter(
            totalled
                .map(|(index, measure)| (index, measure, Cast::new(measure.on.as_ref(), world))),
        );
        let gauged = totalled
            .iter()
            .filter(|each| each.1.kind == MeasureKind::Impulse)
            .filter_map(|each| each.1.party(world));
        internal::watch_impulses(world, gauged.collect());

        let start = world.time();
        self.is_stale = true;
        if let Err(refusal) = take_step(world) {
            return Ok(Err(refusal));
        }

        let impulses = internal::take_impulses(world);
        for (index, measure, cast) in totalled {
            let gain = measure.gain(&cast, &world.events()[first_event..], &impulses, world);
            self.memory.measures[index].total +=
                gain.map_err(|error| error.at(index).at("measure"))?;
        }
        self.measure(world)?;
        let mut finder = Finder::new(world, &plan.rules, &mut self.memory);
        finder.take_events(&world.events()[first_event..], &casts)?;
        finder.take_clocks_and_tests(start)?;
        let firings = finder.firings;
        let now = world.time() + TIME_ROUNDING;
        let mut due = self.hold_back(firings, now)?;
        due.splice(..0, self.memory.waiting.extract_if(.., |firing| firing.due <= now));
        self.act(&due, world).map(Ok)
    }

    pub(super) fn run_tracks<const D: usize>(&mut self, world: &mut World<D>) -> Result<()> {
        self.refresh(world)?;
        let live = &mut Live { memory: &mut self.memory, tables: &mut self.tables };
        let mut tracks = self.plan.tracks.iter().enumerate();
        tracks.try_for_each(|(index, track)| {
            track.act(index, world, live).map_err(|error| error.at(index).at("track"))
        })
    }

    pub fn is_stale(&self) -> bool {
        self.is_stale
    }

    /// Works the measures out again, if the world may have changed.
    pub fn refresh<const D: usize>(&mut self, world: &mut World<D>) -> Result<()> {
        if self.is_stale { self.measure(world) } else { Ok(()) }
    }

    pub(super) fn measure<const D: usize>(&mut self, world: &mut World<D>) -> Result<()> {
        for &name in &self.plan.supplied {
            let number = match (POINTER.iter().position(|own| *own == name), self.plan.tempo) {
                (Some(part), _) => self.memory.pointer[part].into(),
                (None, Some(tempo)) => {
                    let count =
                        world.time() / if name == Tempo::NAMES[0] { tempo.beat } else { tempo.bar };
                    // On the beat it must be exactly whole, though both times are rounded.
                    if (count - count.round()).abs() < TIME_ROUNDING {
                        count.round()
                    } else {
                        count
                    }
                }
                (None, None) => 0.0,
            };
            set_measure(world, name, number)?;
        }
        for (index, (measure, memory)) in
            self.plan.measures.iter().zip(&self.memory.measures).enumerate()
        {
            let number = measure
                .read(memory.total, world)
                .and_then(|number| set_measure(world, &measure.name, number));
            number.map_err(|error| error.at(index).at("measure"))?;
        }
        self.is_stale = false;
        Ok(())
    }

    /// Keeps the firings that are not due by `now`, and gives back the rest.
    fn hold_back(&mut self, mut firings: Vec<Firing>, now: f64) -> Result<Vec<Firing>> {
        if self.plan.rules.iter().any(|rule| rule.after > 0.0) {
            self.memory.waiting.extend(firings.extract_if(.., |firing| firing.due > now));
        }
        match self.memory.waiting.get(MOST_WAITING) {
            Some(firing) => {
                let message = format!("more than {MOST_WAITING} firings are waiting to act");
                Err(Error::new(ErrorKind::Limit, message).at("after").at(firing.rule).at("rule"))
            }
            None => Ok(firings),
        }
    }

    fn act<const D: usize>(&mut self, firings: &[Firing], world: &mut World<D>) -> Result<()> {
        if firings.is_empty() {
            return Ok(());
        }
        self.touch();
        let live = &mut Live { memory: &mut self.memory, tables: &mut self.tables };
        for firing in firings {
            let acted = self.plan.rules[firing.rule].act(firing, world, live);
            acted.map_err(|error| error.at(firing.rule).at("rule"))?;
        }
        self.measure(world)
    }

    /// The keys that its rules wait for. A rule that takes any key gives an empty name.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.plan
            .rules
            .iter()
            .filter(|rule| rule.when.is_key())
            .map(|rule| rule.key.as_deref().unwrap_or(""))
    }

    pub fn takes_pointer(&self) -> bool {
        self.plan.rules.iter().any(|rule| rule.when.is_pointer())
            || self.plan.supplied.iter().any(|name| POINTER.contains(name))
    }

    pub fn key<const D: usize>(
        &mut self,
        world: &mut World<D>,
        key: &str,
        is_down: bool,
    ) -> Result<()> {
        let (when, key) = (if is_down { When::Key } else { When::KeyUp }, key_name(key));
        self.respond(world, &|finder, _| {
            let rules = finder
                .rules(|rule| rule.when == when && rule.key.as_ref().is_none_or(|own| *own == key));
            rules.into_iter().try_for_each(|(index, _)| finder.offer_to_each(index))
        })
    }

    pub fn pointer<const D: usize>(
        &mut self,
        world: &mut World<D>,
        action: Pointing,
        at: [f32; 2],
        reach: f32,
    ) -> Result<()> {
        let (when, button) = match action {
            Pointing::Move => (When::Move, self.memory.pointer[2]),
            Pointing::Press => (When::Press, 1.0),
            Pointing::Release => (When::Release, 0.0),
        };
        self.memory.pointer = [at[0], at[1], button].into();
        self.is_stale = true;
        let place = Vector::from(at).resize::<D>();
        self.respond(world, &|finder, world| {
            for (index, rule) in finder.rules(|rule| rule.when == when) {
                let mut nearest: Option<(f32, BodyView<'_, D>)> = None;
                if rule.body.is_some() {
                    internal::each_selected(world, rule.body.as_ref(), &mut |body| {
                        let gap = world.offset(place, body.position()).resize::<2>().length()
                            - body.radius();
                        nearest = nearest
                            .filter(|old| old.0 <= gap)
                            .or((gap <= reach).then_some((gap, body)));
                    });
                }
                if nearest.is_some() || rule.body.is_none() {
                    let cause = Cause::now(world, nearest.map(|found| found.1));
                    finder.offer(index, &Cause { place: cause.place.or(Some(place)), ..cause })?;
                }
            }
            Ok(())
        })
    }

    /// Acts at once on the firings that `find` finds.
    fn respond<const D: usize>(&mut self, world: &mut World<D>, find: Search<'_, D>) -> Result<()> {
        self.refresh(world)?;
        let plan = Arc::clone(&self.plan);
        let mut finder = Finder::new(world, &plan.rules, &mut self.memory);
        find(&mut finder, world)?;
        let firings = finder.firings;
        let due = self.hold_back(firings, world.time())?;
        self.act(&due, world)
    }
}

type Search<'a, const D: usize> = &'a dyn Fn(&mut Finder<'_, D>, &World<D>) -> Result<()>;
