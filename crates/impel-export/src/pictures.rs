//! One picture, a GIF, and the loop over a film's frames.

use std::path::Path;

use impel_picture::{Frame, GifWriter, Raster, write_svg};
use impel_stage::{Film, Shot, Stage};

use crate::runner::{advance, warn_of_drift};
use crate::{Failure, Format, Output, Runner, Task};

pub fn write_still(
    mut stage: Stage,
    steps: u64,
    shot: &Shot,
    format: Format,
    path: &Path,
    runner: &mut dyn Runner,
) -> Result<(), Failure> {
    let mut output = Output::create(path)?;
    advance(&mut stage, steps, runner)?;
    warn_of_drift(&stage, runner);
    runner.begin(Task::Drawing);
    let mut frame = Frame::default();
    stage.draw(shot, &mut frame);
    frame.description = stage.describe();
    match format {
        Format::Svg => write_svg(&frame, &mut output)?,
        _ => Raster::of(&frame).write_png(&frame.title, &frame.description, &mut output)?,
    }
    output.commit()
}

pub fn write_gif(
    film: Film,
    fps: f64,
    path: &Path,
    runner: &mut dyn Runner,
) -> Result<(), Failure> {
    let mut gif = GifWriter::new(Output::create(path)?, film.shot.size)?;
    let mut raster = Raster::default();
    each_frame(film, runner, |frame| {
        raster.paint(frame);
        Ok(gif.add(&raster, 1.0 / fps)?)
    })?;
    gif.finish()?.commit()
}

/// Runs a film to its end, and gives each frame to `write`.
pub fn each_frame(
    mut film: Film,
    runner: &mut dyn Runner,
    mut write: impl FnMut(&Frame) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let mut frame = Frame::default();
    runner.begin(Task::Steps(film.length()));
    while film.next_with(&mut frame, |stage| runner.step(stage))? {
        write(&frame)?;
    }
    warn_of_drift(film.stage(), runner);
    Ok(())
}
