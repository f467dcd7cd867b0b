//! Whole columns, as NumPy's arrays. Those that go out are flat, and Python gives them their shape.

use impel::{BodyId, Which};
use impel_scene::in_world;
use numpy::ndarray::Dimension;
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::convert::{Data, choice, signed};
use crate::engine::Engine;
use crate::error::{Result, refusal};

type Numbers<'py> = Bound<'py, PyArray1<f32>>;

/// The numbers of an array that Python has already laid out row by row.
pub fn numbers<'a, D: Dimension>(array: &'a PyReadonlyArray<'_, f32, D>) -> Result<&'a [f32]> {
    array.as_slice().map_err(refusal)
}

#[pymethods]
impl Engine {
    fn count(&self, py: Python<'_>, group: Option<&str>) -> Result<usize> {
        self.ask(py, |world| world.count(group))
    }

    fn ids<'py>(&self, py: Python<'py>, group: Option<&str>) -> Result<Bound<'py, PyArray1<i64>>> {
        let ids = self.ask(py, |world| {
            let mut ids = vec![0; world.count(group)?];
            world.read_ids(group, &mut ids).map(|()| ids)
        })?;
        Ok(signed(ids).into_pyarray(py))
    }

    fn names(&self, py: Python<'_>, group: Option<&str>) -> Result<Vec<Option<String>>> {
        self.ask(py, |world| world.names(group))
    }

    fn column<'py>(
        &self,
        py: Python<'py>,
        name: &str,
        group: Option<&str>,
        fraction: f32,
    ) -> Result<Numbers<'py>> {
        let numbers = self.ask(py, |world| {
            let column = choice(name)?;
            let mut numbers = vec![0.0; world.count(group)? * world.width(column)];
            world.read(column, group, fraction, &mut numbers).map(|()| numbers)
        })?;
        Ok(numbers.into_pyarray(py))
    }

    fn spring_ends<'py>(&self, py: Python<'py>) -> Result<Numbers<'py>> {
        let numbers = self.ask(py, |world| {
            let mut numbers = vec![0.0; world.spring_count() * 2 * world.dimensions()];
            world.read_spring_ends(&mut numbers).map(|()| numbers)
        })?;
        Ok(numbers.into_pyarray(py))
    }

    fn tensions<'py>(&self, py: Python<'py>) -> Result<Numbers<'py>> {
        let numbers = self.ask(py, |world| {
            let mut numbers = vec![0.0; world.spring_count()];
            world.read_tensions(&mut numbers).map(|()| numbers)
        })?;
        Ok(numbers.into_pyarray(py))
    }

    /// Moves or pushes the bodies with these `ids`, or else those of a group, or else all.
    fn write(
        &self,
        py: Python<'_>,
        how: &str,
        vectors: PyReadonlyArray2<'_, f32>,
        group: Option<&str>,
        ids: Option<PyReadonlyArray1<'_, u64>>,
    ) -> Result<()> {
        let ids: Option<Vec<BodyId>> =
            ids.map(|ids| ids.as_array().iter().copied().map(BodyId::from_number).collect());
        let which = ids.as_deref().map_or(group.map_or(Which::All, Which::from), Which::Ids);
        let numbers = numbers(&vectors)?;
        self.change(py, |world| world.write(choice(how)?, which, numbers))
    }

    fn grid<'py>(&self, py: Python<'py>, name: &str) -> Result<(Data, Numbers<'py>)> {
        let (shape, cells) =
            self.ask(py, |world| world.grid(name).map(|(shape, cells)| (shape, cells.to_vec())))?;
        Ok((Data(shape), cells.into_pyarray(py)))
    }

    fn set_grid_cells(
        &self,
        py: Python<'_>,
        name: &str,
        cells: PyReadonlyArray1<'_, f32>,
    ) -> Result<()> {
        let cells = numbers(&cells)?.to_vec();
        self.change(py, |world| in_world!(world, world => world.set_grid_cells(name, cells)))
    }
}
