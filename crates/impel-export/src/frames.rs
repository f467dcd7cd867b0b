//! A film as numbered PNG files.

use std::path::{Path, PathBuf};

use impel_picture::Raster;
use impel_stage::Film;

use crate::pictures::each_frame;
use crate::{Failure, Output, Runner, refuse_clashes};

/// Over four hours at 60 a second.
const MOST_FRAMES: u64 = 1_000_000;

/// A file's name with `%d` or `%04d` in it, as ffmpeg and video editors read them.
pub struct Frames<'a> {
    pattern: &'a Path,
    before: &'a str,
    digits: usize,
    after: &'a str,
}

impl<'a> Frames<'a> {
    pub fn of(pattern: &'a Path) -> Option<Self> {
        let (before, rest) = pattern.file_name()?.to_str()?.rsplit_once('%')?;
        let (digits, after) = rest.split_once('d')?;
        let digits = if digits.is_empty() {
            0
        } else {
            digits.parse().ok().filter(|digits| *digits < 20)?
        };
        Some(Self { pattern, before, digits, after })
    }

    fn path(&self, number: u64) -> PathBuf {
        let Self { before, digits, after, .. } = *self;
        self.pattern.with_file_name(format!("{before}{number:0digits$}{after}"))
    }

    /// Writes each frame, numbered from 0. Each file is whole as soon as it is there.
    pub fn write(&self, film: Film, scene: &Path, runner: &mut dyn Runner) -> Result<(), Failure> {
        if film.frames() > MOST_FRAMES {
            return Err(Failure::input(format!(
                "at most {MOST_FRAMES} frames can be written; give fewer --seconds"
            )));
        }
        // No frame may be written if a later one would replace an input.
        for path in (0..film.frames()).map(|number| self.path(number)).filter(|path| path.exists())
        {
            refuse_clashes(&[&path], None, scene, film.stage())?;
        }
        let mut raster = Raster::default();
        let mut number = 0;
        each_frame(film, runner, |frame| {
            let mut output = Output::create(&self.path(number))?;
            raster.paint(frame);
            raster.write_png(&frame.title, &frame.description, &mut output)?;
            number += 1;
            output.commit()
        })?;
        if self.path(number).exists() {
            runner.warn(&format!(
                "`{}` is left from a longer film, and a program that reads the frames will go on into it",
                self.path(number).display()
            ));
        }
        Ok(())
    }
}
