//! A stage that Python's threads can share, and that no panic gets out of.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use impel::params::Value;
use impel_scene::internal::Chronicle;
use impel_scene::{AnyWorld, Scene};
use impel_stage::Stage;
use pyo3::prelude::*;
use pyo3::sync::MutexExt;

use crate::convert::Data;
use crate::error::{Result, refusal};
use crate::source::PlainSource;

#[pyclass(frozen, module = "impel._native")]
pub struct Engine {
    held: Mutex<Held>,
    /// A thread holds this while it waits, so that one which steps in a loop cannot jump the queue.
    queue: Mutex<()>,
    /// The last process to have taken the lock.
    process: AtomicU32,
}

#[derive(Clone)]
pub struct Held {
    pub stage: Stage,
    /// Those of the last call that stepped.
    pub events: Events,
    /// Whether loading the scene's text would give this world again.
    pub is_as_written: bool,
    /// Whether its last steps were long enough to repay waking other threads.
    pub is_slow: bool,
    /// What the engine said when it panicked. The world may be half changed, so it is not used again.
    pub fault: Option<String>,
}

#[derive(Clone)]
pub enum Events {
    Followed(Chronicle),
    /// They came in a pickle, unless they were too many.
    Carried(Option<Vec<Value>>),
}

impl Held {
    pub fn new(stage: Stage) -> Self {
        let is_as_written = !stage.is_replaying();
        let events = Events::Followed(Chronicle::default());
        Self { stage, events, is_as_written, is_slow: false, fault: None }
    }

    pub fn world(&self) -> &AnyWorld {
        self.stage.scene().world()
    }

    /// Makes a change that the scene's text does not show.
    pub fn change<T>(
        &mut self,
        change: impl FnOnce(&mut Scene) -> impel_scene::Result<T>,
    ) -> Result<T> {
        let outcome = self.stage.change(change)?;
        self.is_as_written = false;
        Ok(outcome)
    }

    /// Does some work, and turns a panic into an error.
    pub fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if let Some(fault) = &self.fault {
            return Err(refusal(fault));
        }
        without_panic(|| work(self)).unwrap_or_else(|fault| Err(refusal(self.fault.insert(fault))))
    }
}

/// What some work gives, or the message for its panic.
pub fn without_panic<T>(work: impl FnOnce() -> T) -> std::result::Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let said = panic.downcast_ref::<String>().map(String::as_str);
        let said = said.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
        format!("this world has met a fault in impel, and cannot go on: {said}")
    })
}

impl From<Held> for Engine {
    fn from(held: Held) -> Self {
        Self { held: held.into(), queue: Mutex::default(), process: std::process::id().into() }
    }
}

impl Engine {
    /// Waits its turn, without the GIL if another thread has the world.
    pub fn lock(&self, py: Python<'_>) -> Result<MutexGuard<'_, Held>> {
        if crate::forces::is_inside(self) {
            let error = impel_scene::Error::new("a force cannot use the world that is calling it");
            return Err(error.with_help("read what it needs from its argument").into());
        }
        let process = std::process::id();
        if self.process.load(Ordering::Relaxed) != process {
            // Whichever thread held a lock at the fork is not here to give it back.
            if self.queue.try_lock().is_err() || self.held.try_lock().is_err() {
                return Err(refusal("another thread was using this world when the process forked"));
            }
            self.process.store(process, Ordering::Relaxed);
        }
        let _turn = self.queue.lock_py_attached(py);
        Ok(self.held.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner))
    }

    /// For quick work. It keeps the GIL, since getting that back from a busy thread takes milliseconds.
    pub fn with<T>(&self, py: Python<'_>, work: impl FnOnce(&mut Held) -> Result<T>) -> Result<T> {
        self.lock(py)?.guarded(work)
    }

    /// For work that may be slow. Other threads run meanwhile.
    pub fn detached<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut Held) -> Result<T> + Send,
    ) -> Result<T> {
        let held = &mut *self.lock(py)?;
        py.detach(|| held.guarded(work))
    }

    /// For a quick question about the world.
    pub fn ask<T>(
        &self,
        py: Python<'_>,
        ask: impl FnOnce(&AnyWorld) -> impel::Result<T>,
    ) -> Result<T> {
        self.with(py, |held| Ok(ask(held.world())?))
    }

    /// For a quick change to the world alone.
    pub fn change<T>(
        &self,
        py: Python<'_>,
        change: impl FnOnce(&mut AnyWorld) -> impel::Result<T>,
    ) -> Result<T> {
        self.with(py, |held| held.change(|scene| Ok(change(scene.world_mut())?)))
    }

    /// Starts a stage, without the GIL.
    pub fn start(py: Python<'_>, start: impl FnOnce() -> Result<Held> + Send) -> Result<Self> {
        Ok(py.detach(|| without_panic(start)).map_err(refusal)??.into())
    }
}

#[pymethods]
impl Engine {
    /// Loads a scene with some values set or removed, as `--set` does.
    #[new]
    fn new(
        py: Python<'_>,
        source: PlainSource,
        settings: Vec<(String, Option<Data>)>,
    ) -> Result<Self> {
        let assignment = |(path, value): (String, Option<Data>)| match value {
            Some(Data(value)) => format!("{path}={value}"),
            None => format!("{path}="),
        };
        let overrides: Vec<String> = settings.into_iter().map(assignment).collect();
        Self::start(py, || Ok(Held::new(Stage::open(&source.into(), &overrides)?)))
    }
}
