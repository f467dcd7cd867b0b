//! Python's forces, which the engine calls from within a step.

use std::cell::RefCell;
use std::sync::{Arc, OnceLock};

use impel_scene::internal::{HostForces, Instant};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::arrays::numbers;
use crate::convert::signed;
use crate::engine::Engine;

thread_local! {
    /// The addresses of the engines whose forces this thread is inside.
    static INSIDE: RefCell<Vec<usize>> = const { RefCell::new(Vec::new()) };
}

/// Whether this thread is inside one of the engine's forces, and so would wait for its lock for ever.
pub fn is_inside(engine: &Engine) -> bool {
    INSIDE.with_borrow(|engines| engines.contains(&address(engine)))
}

fn address(engine: &Engine) -> usize {
    std::ptr::from_ref(engine).addr()
}

/// An [`Instant`], as a dict.
#[derive(IntoPyObject)]
pub struct Columns<'py> {
    dimensions: usize,
    time: f64,
    dt: f32,
    seed_and_steps: (u64, u64),
    values: Vec<(String, f64)>,
    ids: Bound<'py, PyArray1<i64>>,
    positions: Bound<'py, PyArray1<f32>>,
    velocities: Bound<'py, PyArray1<f32>>,
    masses: Bound<'py, PyArray1<f32>>,
    radii: Bound<'py, PyArray1<f32>>,
    memberships: Bound<'py, PyArray1<u32>>,
    group_lists: Vec<Vec<String>>,
    groups: Vec<String>,
}

impl<'py> Columns<'py> {
    pub fn of(py: Python<'py>, instant: Instant) -> Self {
        Self {
            dimensions: instant.dimensions,
            time: instant.time,
            dt: instant.dt,
            seed_and_steps: instant.seed_and_steps,
            values: instant.values,
            ids: signed(instant.ids).into_pyarray(py),
            positions: instant.positions.into_pyarray(py),
            velocities: instant.velocities.into_pyarray(py),
            masses: instant.masses.into_pyarray(py),
            radii: instant.radii.into_pyarray(py),
            memberships: instant.memberships.into_pyarray(py),
            group_lists: instant.group_lists,
            groups: instant.groups,
        }
    }
}

/// A function from [`Columns`] to the sum of Python's forces on each body.
pub struct PythonForces {
    function: Py<PyAny>,
    engine: usize,
    /// What it raised. The engine's own errors cannot carry that.
    pub raised: OnceLock<PyErr>,
}

impl PythonForces {
    pub fn new(function: Py<PyAny>, engine: &Engine) -> Arc<Self> {
        Arc::new(Self { function, engine: address(engine), raised: OnceLock::new() })
    }

    pub fn for_engine(self: Arc<Self>) -> HostForces {
        Arc::new(move |instant| {
            Python::attach(|py| self.call(py, instant)).map_err(|error| {
                self.raised.get_or_init(|| error);
                impel::Error::invalid("a force in Python failed")
            })
        })
    }

    fn call(&self, py: Python<'_>, instant: Instant) -> PyResult<Vec<f32>> {
        INSIDE.with_borrow_mut(|engines| engines.push(self.engine));
        let sum = self.function.call1(py, (Columns::of(py, instant),));
        INSIDE.with_borrow_mut(Vec::pop);
        let sum: PyReadonlyArray2<'_, f32> = sum?.extract(py)?;
        Ok(numbers(&sum)?.to_vec())
    }
}
