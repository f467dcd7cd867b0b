//! Steps, in slices that are short enough for Python to hear Ctrl-C between them.

use std::time::{Duration, Instant};

use impel::Formula;
use impel::internal::is_true;
use impel::params::{Interval, ParamType};
use impel_export::Length;
use impel_scene::internal::{Chronicle, HostForces, lend};
use pyo3::prelude::*;

use crate::convert::Data;
use crate::engine::{Engine, Events, Held};
use crate::error::{Result, refusal};
use crate::forces::PythonForces;
use crate::threads::{MOST_THREADS, pool};

/// Ctrl-C seems instant, and waiting for the GIL after each slice costs at most a tenth more.
const SLICE: Duration = Duration::from_millis(50);
/// Handing a step to other threads and back takes up to a tenth of this.
const SLOW_STEP: Duration = Duration::from_micros(500);

/// With fewer bodies, a step that is slow has spent its time in Python's forces. They then stay on the
/// caller's thread, where a debugger and Ctrl-C reach them.
const FEWEST_TO_SHARE_FORCES: usize = 4096;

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
    /// If these are the first of a call, earlier events are forgotten.
    fn run(
        &self,
        py: Python<'_>,
        most: u64,
        until: Option<&str>,
        is_first: bool,
        forces: Option<Py<PyAny>>,
        threads: Option<usize>,
    ) -> Result<(u64, bool)> {
        let forces = forces.map(|function| PythonForces::new(function, self));
        let held = &mut *self.lock(py)?;
        let may_share = threads != Some(1)
            && (forces.is_none() || held.world().body_count() >= FEWEST_TO_SHARE_FORCES);
        let pool = (held.is_slow && may_share).then(|| pool(py, threads)).transpose()?;
        let slice = Slice {
            most,
            until: until.map(Formula::from),
            is_first,
            forces: forces.clone().map(PythonForces::for_engine),
            ends_if_slow: may_share && !held.is_slow,
        };
        let outcome = py.detach(|| match pool {
            Some(pool) => pool.install(|| held.guarded(|held| held.run(&slice))),
            None => held.guarded(|held| held.run(&slice)),
        });
        match forces.as_ref().and_then(|forces| forces.raised.get()) {
            Some(raised) => Err(raised.clone_ref(py).into()),
            None => outcome,
        }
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
    forces: Option<HostForces>,
    /// Whether to end it once the steps prove slow, so that the next can be shared among threads.
    ends_if_slow: bool,
}

impl Held {
    fn run(&mut self, slice: &Slice) -> Result<(u64, bool)> {
        // A formula that cannot work is refused before anything moves.
        self.is_met(slice.until.as_ref())?;
        if slice.forces.is_none() {
            return self.take_steps(slice);
        }
        self.lend(slice.forces.clone())?;
        let outcome = self.take_steps(slice);
        self.lend(None).and(outcome)
    }

    fn lend(&mut self, forces: Option<HostForces>) -> Result<()> {
        Ok(self.stage.change(|scene| {
            lend(scene.world_mut(), forces);
            Ok(())
        })?)
    }

    fn take_steps(&mut self, slice: &Slice) -> Result<(u64, bool)> {
        let started = Instant::now();
        let mut taken = 0;
        loop {
            self.step(slice.is_first && taken == 0)?;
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

    /// After the error of a rule, the step has been taken all the same.
    fn step(&mut self, forgets_events: bool) -> Result<()> {
        let steps = self.stage.steps();
        let outcome = self.stage.step();
        if self.stage.steps() > steps {
            self.is_as_written = false;
            self.follow_events(forgets_events);
        }
        Ok(outcome?)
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
