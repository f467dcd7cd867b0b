//! Steps, in slices that are short enough for Python to hear Ctrl-C between them.

use std::time::{Duration, Instant};

use impel::internal::{is_true, keep_pushes, push_count};
use impel::params::{Interval, ParamType};
use impel::{Formula, Which};
use impel_export::Length;
use impel_scene::internal::Chronicle;
use impel_scene::{Push, in_world};
use numpy::PyReadonlyArray2;
use pyo3::prelude::*;

use crate::arrays::numbers;
use crate::convert::Data;
use crate::engine::{Engine, Events, Held};
use crate::error::{Result, refusal};
use crate::threads::{MOST_THREADS, pool};

/// Ctrl-C seems instant, and waiting for the GIL after each slice costs at most a tenth more.
const SLICE: Duration = Duration::from_millis(50);
/// Handing a step to other threads and back takes up to a tenth of this.
const SLOW_STEP: Duration = Duration::from_micros(500);

/// What one of Python's forces has given: its name, its group, and a row for each body.
pub type Given<'py> = (String, Option<String>, PyReadonlyArray2<'py, f32>);

/// The same, held by Rust.
pub struct Forces {
    name: String,
    group: Option<String>,
    numbers: Vec<f32>,
}

pub fn forces(given: Vec<Given<'_>>) -> Result<Vec<Forces>> {
    let each = |(name, group, array): Given<'_>| {
        Ok(Forces { name, group, numbers: numbers(&array)?.to_vec() })
    };
    given.into_iter().map(each).collect()
}

/// A length of time that is given to run for.
pub fn seconds(given: &Data, name: &str) -> impel::Result<f64> {
    let seconds: f64 = given.read(name)?;
    seconds.check(Interval::between(0.0, f64::MAX)).map_err(|error| error.at(name))?;
    Ok(seconds)
}

pub fn length(steps: Option<Data>, time: Option<Data>) -> Result<Length> {
    if steps.is_some() && time.is_some() {
        return Err(refusal("give `steps` or `seconds`, not both"));
    }
    Ok(Length {
        steps: steps.map(|steps| steps.read("steps")).transpose()?,
        seconds: time.map(|time| seconds(&time, "seconds")).transpose()?,
    })
}

#[pymethods]
impl Engine {
    /// A length in steps.
    fn length(&self, py: Python<'_>, steps: Option<Data>, seconds: Option<Data>) -> Result<u64> {
        let length = length(steps, seconds)?;
        self.with(py, |held| Ok(length.steps(&held.stage, impel_export::DEFAULT_SECONDS)))
    }

    /// Counts a frame, and gives the steps that are due and the seconds that are skipped.
    fn begin_frame(&self, py: Python<'_>, frame: Data) -> Result<(u64, f64)> {
        let frame = seconds(&frame, "seconds")?;
        self.with(py, |held| {
            let tick = held.stage.begin_frame(frame)?;
            held.events = Events::Followed(Chronicle::default());
            Ok((tick.steps, tick.skipped))
        })
    }

    /// Takes from 1 to `most` steps. It gives their number, and whether `until` has become true.
    ///
    /// The `given` forces act in the first. If that `is_first` of a call, earlier events are forgotten.
    fn run(
        &self,
        py: Python<'_>,
        most: u64,
        until: Option<&str>,
        is_first: bool,
        given: Vec<Given<'_>>,
        threads: Option<usize>,
    ) -> Result<(u64, bool)> {
        let forces = forces(given)?;
        let until = until.map(Formula::from);
        let held = &mut *self.lock(py)?;
        let may_share = threads != Some(1);
        let pool = (held.is_slow && may_share).then(|| pool(py, threads)).transpose()?;
        let slice =
            Slice { most, until, is_first, forces, ends_if_slow: may_share && !held.is_slow };
        py.detach(|| match pool {
            Some(pool) => pool.install(|| held.guarded(|held| held.run(&slice))),
            None => held.guarded(|held| held.run(&slice)),
        })
    }

    #[staticmethod]
    fn check_threads(threads: Data) -> Result<usize> {
        let count: usize = threads.read("threads")?;
        let legal = Interval::between(1.0, MOST_THREADS as f64);
        count.check(legal).map_err(|error| error.at("threads"))?;
        Ok(count)
    }

    fn evaluate(&self, py: Python<'_>, formula: &str) -> Result<f64> {
        self.with(py, |held| held.evaluate(&formula.into(), formula))
    }
}

struct Slice {
    most: u64,
    until: Option<Formula>,
    is_first: bool,
    forces: Vec<Forces>,
    /// Whether to end it once the steps prove slow, so that the next can be shared among threads.
    ends_if_slow: bool,
}

impl Held {
    fn run(&mut self, slice: &Slice) -> Result<(u64, bool)> {
        // A formula that cannot work is refused before anything moves.
        self.is_met(slice.until.as_ref())?;
        let started = Instant::now();
        let mut taken = 0;
        loop {
            self.step(if taken == 0 { &slice.forces } else { &[] }, slice.is_first && taken == 0)?;
            taken += 1;
            let elapsed = started.elapsed();
            self.is_slow = elapsed.div_f64(taken as f64) > SLOW_STEP;
            let is_met = self.is_met(slice.until.as_ref())?;
            if is_met
                || taken >= slice.most
                || elapsed > SLICE
                || self.is_slow && slice.ends_if_slow
            {
                return Ok((taken, is_met));
            }
        }
    }

    /// A step that is refused leaves none of the `forces` waiting for the next.
    fn step(&mut self, forces: &[Forces], forgets_events: bool) -> Result<()> {
        let steps = self.stage.steps();
        let waiting = in_world!(self.world(), world => push_count(world));
        let outcome = self.apply(forces).and_then(|()| Ok(self.stage.step()?));
        if self.stage.steps() > steps {
            self.is_as_written = false;
            self.follow_events(forgets_events);
        } else if !forces.is_empty() {
            self.stage.change(|scene| {
                in_world!(scene.world_mut(), world => keep_pushes(world, waiting));
                Ok(())
            })?;
        }
        outcome
    }

    pub fn apply(&mut self, forces: &[Forces]) -> Result<()> {
        for Forces { name, group, numbers } in forces {
            let which = group.as_deref().map_or(Which::All, Which::from);
            self.stage.change(|scene| {
                let written = scene.world_mut().write(Push::Force, which, numbers);
                Ok(written.map_err(|error| error.at(name.as_str()).at("force"))?)
            })?;
        }
        Ok(())
    }

    fn follow_events(&mut self, forgets_earlier: bool) {
        let mut chronicle = match std::mem::replace(&mut self.events, Events::Carried(None)) {
            Events::Followed(chronicle) if !forgets_earlier => chronicle,
            _ => Chronicle::default(),
        };
        chronicle.follow(self.world());
        self.events = Events::Followed(chronicle);
    }

    fn is_met(&mut self, until: Option<&Formula>) -> Result<bool> {
        until.map_or(Ok(false), |formula| self.evaluate(formula, "until").map(is_true))
    }

    /// An error calls the formula `name`.
    fn evaluate(&mut self, formula: &Formula, name: &str) -> Result<f64> {
        self.stage.evaluate(formula).map_err(|error| {
            let named = impel_scene::Error::new(format!("`{name}`: {}", error.message()));
            error.help().into_iter().fold(named, impel_scene::Error::with_help).into()
        })
    }
}
