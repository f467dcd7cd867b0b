//! Pictures and GIFs of what the canvas shows.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, TryRecvError, channel};

use eframe::egui::{Context, ViewportCommand};
use impel_picture::{Frame, GifWriter, Raster, write_svg};
use impel_stage::Shot;

use super::Playground;
use crate::player::Rerun;

const GIF_SECONDS: f64 = 6.0;
const GIF_RATE: f64 = 25.0;
const GIF_FRAMES: u32 = (GIF_SECONDS * GIF_RATE) as u32;
/// A GIF's longest side, in pixels.
const GIF_SIDE: f32 = 720.0;

/// A GIF that is being made.
pub(super) struct GifExport {
    path: PathBuf,
    reports: Receiver<Report>,
    frames_done: u32,
}

enum Report {
    Frame,
    Finished(io::Result<Vec<u8>>),
}

impl GifExport {
    /// From 0 to 1.
    pub fn progress(&self) -> f32 {
        self.frames_done as f32 / GIF_FRAMES as f32
    }
}

/// Runs the recent past again, with the user's input, and draws it.
struct Filming {
    rerun: Rerun,
    first_step: u64,
    steps_a_frame: f64,
    shot: Shot,
    frames_done: u32,
    writer: Option<GifWriter<Vec<u8>>>,
}

impl Filming {
    /// Adds a frame, or returns the file once it has them all.
    fn next(&mut self) -> io::Result<Option<Vec<u8>>> {
        let Some(writer) = self.writer.as_mut().filter(|_| self.frames_done < GIF_FRAMES) else {
            return self.writer.take().map(GifWriter::finish).transpose();
        };
        let moment = f64::from(self.frames_done) * self.steps_a_frame;
        self.rerun.run_to(self.first_step + moment.ceil() as u64).map_err(io::Error::other)?;
        let shot = Shot { between: (1.0 + moment - moment.ceil()) as f32, ..self.shot };
        let mut frame = Frame::default();
        self.rerun.take.stage.draw(&shot, &mut frame);
        writer.add(&Raster::of(&frame), 1.0 / GIF_RATE)?;
        self.frames_done += 1;
        Ok(None)
    }
}

impl Playground {
    /// Writes the canvas as it is, arrows and all: as SVG if the name says so, or else as PNG.
    pub(super) fn export_picture(&mut self, path: &Path) -> Result<(), String> {
        let (frame, mut bytes) = (self.canvas.frame(), Vec::new());
        let encoded = match path.extension().is_some_and(|end| end.eq_ignore_ascii_case("svg")) {
            true => write_svg(frame, &mut bytes),
            false => Raster::of(frame).write_png(&frame.title, &frame.description, &mut bytes),
        };
        encoded.map_err(|error| format!("Cannot draw the picture: {error}"))?;
        self.write(path, &bytes)
    }

    /// Starts a GIF of the last few seconds. A shorter run is carried on to fill them.
    pub(super) fn export_gif(&mut self, path: &Path) -> Result<(), String> {
        if self.gif.is_some() {
            return Err("Another GIF is still being made.".into());
        }
        let shot = self.canvas.shot(&self.player);
        let shrink = (GIF_SIDE / shot.size[0].max(shot.size[1]) as f32).min(1.0);
        let size = shot.size.map(|side| ((side as f32 * shrink).round() as u32).max(1));
        let speed = self.player.pace.speed;
        let (rerun, first_step) = self.player.rerun(GIF_SECONDS * speed);
        let mut filming = Filming {
            rerun,
            first_step,
            steps_a_frame: self.player.stage().rate() * speed / GIF_RATE,
            shot: Shot { size, still: false, ..shot },
            frames_done: 0,
            writer: Some(GifWriter::new(Vec::new(), size).map_err(|error| error.to_string())?),
        };
        let (sender, reports) = channel();
        self.host.spawn(Box::new(move || match filming.next().transpose() {
            None => sender.send(Report::Frame).is_ok(),
            Some(file) => {
                // Nobody listens if it was cancelled.
                let _ = sender.send(Report::Finished(file));
                false
            }
        }));
        self.gif = Some(GifExport { path: path.to_owned(), reports, frames_done: 0 });
        Ok(())
    }

    pub(super) fn finish_gif(&mut self, ctx: &Context) {
        let Some(gif) = &mut self.gif else { return };
        let file = loop {
            match gif.reports.try_recv() {
                Ok(Report::Frame) => gif.frames_done += 1,
                Ok(Report::Finished(file)) => break file,
                Err(TryRecvError::Empty) => return,
                Err(TryRecvError::Disconnected) => break Err(io::ErrorKind::Interrupted.into()),
            }
        };
        let path = std::mem::take(&mut gif.path);
        self.gif = None;
        let file = file.map_err(|error| format!("Cannot make the GIF: {error}"));
        if let Err(cause) = file.and_then(|bytes| self.write(&path, &bytes)) {
            self.is_closing = false;
            self.complain(cause);
        } else if self.is_closing {
            ctx.send_viewport_cmd(ViewportCommand::Close);
        }
    }
}
