//! Gathers the frames of a run.

use impel_scene::internal::{Labels, Trajectory, motion_names};
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;

use crate::convert::signed;
use crate::engine::Engine;
use crate::error::Result;

#[pyclass(module = "impel._native")]
pub struct Recorder {
    group: Option<String>,
    dimensions: usize,
    trajectory: Trajectory,
}

/// The texts that a column has, and for each row the place of its own.
type Coded<'py> = (Vec<Option<String>>, Bound<'py, PyArray1<u32>>);

/// A [`Trajectory`], as a dict.
#[derive(IntoPyObject)]
struct Columns<'py> {
    counts: Bound<'py, PyArray1<i64>>,
    ids: Bound<'py, PyArray1<i64>>,
    motion_names: [&'static str; 6],
    motions: Bound<'py, PyArray1<f32>>,
    names: Coded<'py>,
    groups: Coded<'py>,
}

#[pymethods]
impl Recorder {
    /// It refuses at once if so many `frames` would not fit.
    #[new]
    fn new(py: Python<'_>, engine: &Engine, group: Option<String>, frames: f64) -> Result<Self> {
        let trajectory = Trajectory::default();
        engine.ask(py, |world| {
            trajectory.admit(world, group.as_deref(), frames)?;
            Ok(Self { group, dimensions: world.dimensions(), trajectory })
        })
    }

    fn add(&mut self, py: Python<'_>, engine: &Engine) -> Result<()> {
        engine.ask(py, |world| self.trajectory.add(world, self.group.as_deref()))
    }

    fn take<'py>(&mut self, py: Python<'py>) -> Columns<'py> {
        let trajectory = std::mem::take(&mut self.trajectory);
        let coded = |labels: Labels| (labels.texts, labels.codes.into_pyarray(py));
        Columns {
            counts: signed(trajectory.counts).into_pyarray(py),
            ids: signed(trajectory.ids).into_pyarray(py),
            motion_names: motion_names(self.dimensions),
            motions: trajectory.motions.into_flattened().into_pyarray(py),
            names: coded(trajectory.names),
            groups: coded(trajectory.groups),
        }
    }
}
