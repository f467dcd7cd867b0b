//! Rendering, with each step taken by Python.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use impel::params::{Interval, ParamType};
use impel_export::{FRAME_RATES, Failure, Format, Length, Rendering, Runner, render};
use impel_picture::MAX_SIDE;
use impel_stage::Stage;
use pyo3::prelude::*;

use crate::convert::Data;
use crate::engine::{Engine, without_panic};
use crate::error::{Result, refusal};
use crate::running::{length, seconds};

/// The arguments of `World.render`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Options {
    steps: Option<Data>,
    seconds: Option<Data>,
    skip: Data,
    size: Option<Data>,
    fps: Option<Data>,
    still: bool,
}

/// Lends the stage to an engine for each step, so that Python's forces and Ctrl-C work as in any other.
struct Lender<'a> {
    engine: &'a Engine,
    step: Py<PyAny>,
    raised: Option<PyErr>,
    warnings: Vec<String>,
}

impl Runner for Lender<'_> {
    fn step(&mut self, stage: &mut Stage) -> std::result::Result<(), Failure> {
        let stepped = Python::attach(|py| -> Result<()> {
            std::mem::swap(stage, &mut self.engine.lock(py)?.stage);
            let outcome = self.step.call0(py);
            std::mem::swap(stage, &mut self.engine.lock(py)?.stage);
            Ok(outcome.map(drop)?)
        });
        stepped.map_err(|failure| {
            self.raised = Some(failure.into());
            Failure::run("a step failed")
        })
    }

    fn warn(&mut self, warning: &dyn Display) {
        self.warnings.push(warning.to_string());
    }
}

#[pymethods]
impl Engine {
    /// Writes a file, and gives any warnings. `step` must take one step of this engine, which ends as it began.
    fn render(
        &self,
        py: Python<'_>,
        path: PathBuf,
        options: Options,
        step: Py<PyAny>,
    ) -> Result<Vec<String>> {
        let stage = self.detached(py, |held| Ok(held.stage.clone()))?;
        let scene = PathBuf::from(stage.source().name());
        let rendering = options.rendering(&path, &scene)?;
        let mut lender = Lender { engine: self, step, raised: None, warnings: Vec::new() };
        let outcome = py.detach(|| without_panic(|| render(stage, &rendering, &mut lender)));
        if let Some(error) = lender.raised {
            return Err(error.into());
        }
        outcome.map_err(refusal)?.map_err(refusal)?;
        Ok(lender.warnings)
    }
}

impl Options {
    fn rendering<'a>(self, output: &'a Path, scene: &'a Path) -> Result<Rendering<'a>> {
        let mut rendering = Rendering {
            output,
            scene,
            length: length(self.steps, self.seconds)?,
            skip: seconds(&self.skip, "skip")?,
            size: self.size.as_ref().map(size).transpose()?,
            fps: self.fps.as_ref().map(frame_rate).transpose()?,
            still: self.still,
        };
        let is_picture = matches!(rendering.format().map_err(refusal)?, Format::Png | Format::Svg);
        // A program has already brought its world to the moment that it wants to see.
        if let (true, Length { steps: steps @ None, seconds: None }) =
            (is_picture, &mut rendering.length)
        {
            *steps = Some(0);
        }
        Ok(rendering)
    }
}

fn size(given: &Data) -> impel::Result<[u32; 2]> {
    let sides: Vec<u32> = given.read("size")?;
    sides.check(Interval::between(1.0, MAX_SIDE.into())).map_err(|error| error.at("size"))?;
    sides.try_into().map_err(|_| given.0.mismatch("a width and a height").at("size"))
}

fn frame_rate(given: &Data) -> impel::Result<f64> {
    let rate: f64 = given.read("fps")?;
    let legal = Interval::between(*FRAME_RATES.start(), *FRAME_RATES.end());
    rate.check(legal).map(|()| rate).map_err(|error| error.at("fps"))
}
