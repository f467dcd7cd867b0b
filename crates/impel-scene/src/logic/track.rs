//! Tracks, as they run.

use impel::params::Value;
use impel::{Error, Result, World};

use super::Live;
use super::amount::{Amount, combine};
use super::plan::Planner;
use super::target::{Owner, Target};
use crate::script::{Ease, Key, Repeat, TrackTable};

/// A step's time is a quotient, which may fall just short of a key's.
pub(super) const TIME_ROUNDING: f64 = 1e-9;
/// A change that has this share of itself in one half of a step is a jump, and no motion.
const JUMP: f64 = 0.99;

#[derive(Debug)]
pub(super) struct Track {
    target: Target,
    /// For the place or the angle of a wall or a body: its velocity or its spin, by which it pushes others.
    rate: Option<Target>,
    course: Course,
    pub enabled: bool,
}

#[derive(Debug)]
enum Course {
    /// In order of time, each with the ease that leads to it.
    Keys(Vec<(f64, Value, Ease)>, Repeat),
    Formula(Amount),
}

impl<const D: usize> Planner<'_, D> {
    pub fn track(&mut self, table: TrackTable) -> Result<Track> {
        let target = self.target(&table.set).map_err(|error| error.at("set"))?;
        let course = match (&table.keys, &table.formula) {
            (Some(keys), _) => {
                let keys =
                    self.keys(keys, table.ease, &target).map_err(|error| error.at("keys"))?;
                Course::Keys(keys, table.repeat)
            }
            (None, formula) => {
                let read = |formula: &Value| {
                    let amount = Amount::of_formulas(formula)?;
                    target.check_shape(
                        &amount.work_out(&|part| self.world.evaluate(part, &[]).map(|_| 0.0))?,
                    )?;
                    Ok(amount)
                };
                let amount = formula.as_ref().map_or(Ok(Amount::List(Vec::new())), read);
                Course::Formula(amount.map_err(|error: Error| error.at("formula"))?)
            }
        };
        let rate = match (&target.owner, target.key.as_str()) {
            (Owner::Entries("body" | "wall", _), "position") => Some(target.beside("velocity")),
            (Owner::Entries("body" | "wall", _), "angle") => Some(target.beside("spin")),
            _ => None,
        };
        Ok(Track { target, rate, course, enabled: table.enabled })
    }

    fn keys(
        &mut self,
        keys: &[Key],
        ease: Ease,
        target: &Target,
    ) -> Result<Vec<(f64, Value, Ease)>> {
        let mut timed: Vec<(f64, Value, Ease)> = Vec::new();
        for (index, key) in keys.iter().enumerate() {
            let time = key.time.seconds(self.tempo).map_err(|error| error.at(0).at(index))?;
            if timed.last().is_some_and(|last| time < last.0) {
                return Err(Error::invalid("comes before the key ahead of it").at(0).at(index));
            }
            let value = target.as_numbers(&key.value).and_then(|numbers| match numbers {
                Some(numbers) => Ok(numbers),
                None => self.try_out(target, key.value.clone()).map(|()| key.value.clone()),
            });
            timed.push((
                time,
                value.map_err(|error| error.at(1).at(index))?,
                key.ease.unwrap_or(ease),
            ));
        }
        Ok(timed)
    }
}

impl Track {
    /// Sets its value for the step that is about to be taken. `index` is its place among the tracks.
    pub fn act<const D: usize>(
        &self,
        index: usize,
        world: &mut World<D>,
        live: &mut Live<'_>,
    ) -> Result<()> {
        let memory = &mut live.memory.tracks[index];
        if !memory.switched.unwrap_or(self.enabled) {
            // What it was moving must not sail on.
            let (Some(rate), true) = (&self.rate, std::mem::take(&mut memory.is_moving)) else {
                return Ok(());
            };
            let now = self.at(world, 0.0)?;
            return rate.set(world, live, combine(&now, &now, &|_, _| 0.0).unwrap_or(now));
        }
        let value = self.at(world, 0.0)?;
        let speed = self.rate.as_ref().map(|_| self.speed(world, &value)).transpose()?;
        // A step changes a body's motion, so that must be written even if the track holds still.
        let drifts = matches!(self.target.owner, Owner::Entries("body", _))
            && matches!(&*self.target.key, "position" | "velocity" | "angle" | "spin");
        let written = (value, speed);
        memory.is_moving = self.rate.is_some();
        if memory.written.as_ref() == Some(&written) && !drifts {
            return Ok(());
        }
        let (value, speed) = written.clone();
        self.target.set(world, live, value)?;
        self.rate.iter().zip(speed).try_for_each(|(rate, speed)| rate.set(world, live, speed))?;
        live.memory.tracks[index].written = Some(written);
        Ok(())
    }

    /// How fast the value goes through the next step; zero in any part that jumps.
    fn speed<const D: usize>(&self, world: &World<D>, now: &Value) -> Result<Value> {
        let dt = world.dt();
        let (middle, next) = (self.at(world, 0.5 * dt)?, self.at(world, dt)?);
        let change = |from, to| combine(from, to, &|from, to| to - from);
        let speed = change(now, &middle).zip(change(&middle, &next)).and_then(|(first, second)| {
            combine(&first, &second, &|first, second| {
                let is_jump = first.abs().max(second.abs()) > JUMP * (first.abs() + second.abs());
                if is_jump { 0.0 } else { (first + second) / dt }
            })
        });
        speed.ok_or_else(|| Error::invalid("the keys must all be alike").at("keys"))
    }

    /// Its value some seconds from now.
    fn at<const D: usize>(&self, world: &World<D>, ahead: f64) -> Result<Value> {
        let time = world.time() + ahead;
        match &self.course {
            Course::Keys(keys, repeat) => Ok(between_keys(keys, *repeat, time)),
            Course::Formula(amount) => {
                let value = amount.work_out(&|formula| world.evaluate(formula, &[("t", time)]));
                value.map_err(|error| error.at("formula"))
            }
        }
    }
}

fn between_keys(keys: &[(f64, Value, Ease)], repeat: Repeat, mut time: f64) -> Value {
    let (start, length) = (keys[0].0, keys[keys.len() - 1].0 - keys[0].0);
    if repeat != Repeat::Never && length > 0.0 && time > start {
        let laps = ((time - start + TIME_ROUNDING) / length).floor();
        let along = time - start - laps * length;
        let is_backward = repeat == Repeat::Mirror && laps as u64 % 2 == 1;
        time = start + if is_backward { length - along } else { along };
    }
    let next = keys.partition_point(|key| key.0 <= time + TIME_ROUNDING);
    let (from_time, from, _) = &keys[next.saturating_sub(1)];
    let blend = keys.get(next).filter(|_| next > 0).and_then(|(to_time, to, ease)| {
        let share = ease.at(((time - from_time) / (to_time - from_time)).max(0.0));
        combine(from, to, &|from, to| from + (to - from) * share)
    });
    blend.unwrap_or_else(|| from.clone())
}
