//! Questions about where things are.

use impel::params::Value;
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;

use crate::convert::{Data, signed};
use crate::engine::Engine;
use crate::error::Result;

type Ids<'py> = Bound<'py, PyArray1<i64>>;

#[pymethods]
impl Engine {
    fn nearest(
        &self,
        py: Python<'_>,
        point: Data,
        count: Data,
        filter: Data,
    ) -> Result<Vec<(u64, f32)>> {
        self.ask(py, |world| world.nearest(&point.0, count.read("count")?, &filter.0))
    }

    fn within_ball<'py>(
        &self,
        py: Python<'py>,
        center: Data,
        radius: Data,
        filter: Data,
    ) -> Result<Ids<'py>> {
        let ids = self.ask(py, |world| world.within_ball(&center.0, &radius.0, &filter.0))?;
        Ok(signed(ids).into_pyarray(py))
    }

    fn within_box<'py>(
        &self,
        py: Python<'py>,
        one: Data,
        other: Data,
        filter: Data,
    ) -> Result<Ids<'py>> {
        let ids = self.ask(py, |world| world.within_box([&one.0, &other.0], &filter.0))?;
        Ok(signed(ids).into_pyarray(py))
    }

    fn cast(
        &self,
        py: Python<'_>,
        origin: Data,
        direction: Data,
        options: Data,
    ) -> Result<Option<Data>> {
        self.ask(py, |world| Ok(world.cast(&origin.0, &direction.0, &options.0)?.map(Data)))
    }

    fn touching(&self, py: Python<'_>, body: Data) -> Result<Data> {
        self.ask(py, |world| Ok(Data(Value::List(world.touching(&body.0)?))))
    }

    fn route(&self, py: Python<'_>, start: Data, end: Data, radius: Data) -> Result<Data> {
        self.detached(py, |held| Ok(Data(held.world().route([&start.0, &end.0], &radius.0)?)))
    }

    fn route_of(&self, py: Python<'_>, body: Data) -> Result<Option<Data>> {
        self.detached(py, |held| Ok(held.world().route_of(&body.0)?.map(Data)))
    }

    fn tension(&self, py: Python<'_>, spring: Data) -> Result<f32> {
        self.ask(py, |world| world.tension(&spring.0))
    }
}
