//! Reading a world: its counts, events, forces and measures.

use std::borrow::Cow;

use impel::Which;
use impel::params::Value;
use impel_scene::internal::Instant;
use impel_scene::{Error, Push};
use numpy::PyReadonlyArray2;
use pyo3::prelude::*;

use crate::arrays::numbers;
use crate::convert::Data;
use crate::copies::MOST_PICKLED_EVENTS;
use crate::engine::{Engine, Events, Held};
use crate::error::Result;
use crate::forces::Columns;

#[pymethods]
impl Engine {
    fn dimensions(&self, py: Python<'_>) -> Result<usize> {
        self.ask(py, |world| Ok(world.dimensions()))
    }

    fn steps(&self, py: Python<'_>) -> Result<u64> {
        self.ask(py, |world| Ok(world.steps()))
    }

    fn time(&self, py: Python<'_>) -> Result<f64> {
        self.ask(py, |world| Ok(world.time()))
    }

    fn rate(&self, py: Python<'_>) -> Result<f64> {
        self.ask(py, |world| Ok(world.rate()))
    }

    fn fraction(&self, py: Python<'_>) -> Result<f32> {
        self.ask(py, |world| Ok(world.clock().fraction()))
    }

    /// What Python's forces would be given now.
    fn instant<'py>(&self, py: Python<'py>) -> Result<Columns<'py>> {
        let instant = self.with(py, |held| {
            Ok(Instant { values: held.stage.scene().measures(), ..Instant::of(held.world()) })
        })?;
        Ok(Columns::of(py, instant))
    }

    fn spring_count(&self, py: Python<'_>) -> Result<usize> {
        self.ask(py, |world| Ok(world.spring_count()))
    }

    fn hash(&self, py: Python<'_>) -> Result<String> {
        self.ask(py, |world| Ok(format!("{:016x}", world.hash())))
    }

    fn events(&self, py: Python<'_>) -> Result<Data> {
        self.with(py, |held| Ok(Data(Value::List(held.events()?))))
    }

    /// The forces on one body or on each, as they would be if all bodies were also `pushed`.
    fn explain(
        &self,
        py: Python<'_>,
        body: Option<Data>,
        pushed: Option<PyReadonlyArray2<'_, f32>>,
    ) -> Result<Data> {
        let pushed =
            pushed.as_ref().map(|pushed| numbers(pushed).map(<[f32]>::to_vec)).transpose()?;
        self.detached(py, |held| {
            let mut world = Cow::Borrowed(held.world());
            if let Some(forces) = pushed {
                world.to_mut().write(Push::Force, Which::All, &forces)?;
            }
            let only = body.map(|body| world.body_id(&body.0)).transpose()?;
            Ok(Data(world.explain(only.map(|id| vec![id]))?.collect()))
        })
    }

    fn totals(&self, py: Python<'_>) -> Result<Data> {
        self.detached(py, |held| Ok(Data(held.world().totals()?)))
    }

    fn measures(&self, py: Python<'_>) -> Result<Vec<(String, f64)>> {
        self.with(py, |held| Ok(held.stage.scene().measures()))
    }

    /// Each one's path, if it has one, and its text.
    fn warnings(&self, py: Python<'_>) -> Result<Vec<(Option<String>, String)>> {
        self.detached(py, |held| {
            let each = held.stage.warnings().into_iter().chain(held.stage.drift());
            Ok(each
                .map(|warning| (warning.path().map(String::from), warning.to_string()))
                .collect())
        })
    }

    /// What is on screen, in sentences.
    fn alt_text(&self, py: Python<'_>) -> Result<String> {
        self.detached(py, |held| Ok(held.stage.describe()))
    }
}

impl Held {
    pub fn events(&self) -> Result<Vec<Value>> {
        match &self.events {
            Events::Followed(chronicle) => Ok(chronicle.events(self.world())?),
            Events::Carried(Some(events)) => Ok(events.clone()),
            Events::Carried(None) => {
                let message = format!(
                    "a pickle holds at most {MOST_PICKLED_EVENTS} events, and this world had more"
                );
                Err(Error::new(message).with_help("read them before it is pickled").into())
            }
        }
    }
}
