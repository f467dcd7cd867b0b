//! Copying, saving and pickling.

use impel::params::Value;
use impel_scene::internal::named_files_of;
use impel_stage::{Packed, Stage};
use pyo3::prelude::*;

use crate::convert::Data;
use crate::engine::{Engine, Events, Held};
use crate::error::Result;
use crate::source::{Contents, PlainSource, contents};

/// A pickle of a world is for its state, and more events than this would soon outweigh that.
pub const MOST_PICKLED_EVENTS: usize = 10_000;

/// It is pickled as a dict with these keys, so they are a stored format.
#[derive(FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
struct Pickled {
    snapshot: Vec<u8>,
    origin: String,
    events: Option<Vec<Data>>,
    is_as_written: bool,
}

#[pymethods]
impl Engine {
    fn copy(&self, py: Python<'_>) -> Result<Self> {
        self.detached(py, |held| Ok(held.clone().into()))
    }

    fn save(&self, py: Python<'_>) -> Result<String> {
        self.detached(py, |held| Ok(held.stage.check_savable().and_then(|()| held.stage.save())?))
    }

    fn snapshot(&self, py: Python<'_>) -> Result<Vec<u8>> {
        self.detached(py, |held| {
            Ok(held.stage.check_savable().and_then(|()| held.stage.snapshot())?)
        })
    }

    fn source(&self, py: Python<'_>) -> Result<PlainSource> {
        self.detached(py, |held| Ok(held.stage.source().into()))
    }

    /// The data files that the scene has read.
    fn named_files(&self, py: Python<'_>) -> Result<Contents> {
        self.with(py, |held| Ok(contents(named_files_of(held.stage.scene()))))
    }

    fn is_as_written(&self, py: Python<'_>) -> Result<bool> {
        self.with(py, |held| Ok(held.is_as_written))
    }

    fn pack(&self, py: Python<'_>) -> Result<(PlainSource, Pickled)> {
        self.detached(py, |held| {
            let Packed { snapshot, source, origin } = held.stage.pack()?;
            let events = match &held.events {
                Events::Followed(chronicle) if chronicle.count() > MOST_PICKLED_EVENTS => None,
                _ => held.events().ok(),
            };
            let events = events.map(|events| events.into_iter().map(Data).collect());
            let is_as_written = held.is_as_written;
            Ok(((&source).into(), Pickled { snapshot, origin, events, is_as_written }))
        })
    }

    #[staticmethod]
    fn unpack(py: Python<'_>, source: PlainSource, pickled: Pickled) -> Result<Self> {
        let Pickled { snapshot, origin, events, is_as_written } = pickled;
        let events: Option<Vec<Value>> =
            events.map(|events| events.into_iter().map(|event| event.0).collect());
        Self::start(py, || {
            let stage = Stage::unpack(Packed { snapshot, source: source.into(), origin })?;
            Ok(Held { events: Events::Carried(events), is_as_written, ..Held::new(stage) })
        })
    }
}
