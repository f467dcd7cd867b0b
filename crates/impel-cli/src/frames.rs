//! A film as numbered PNG files.

use std::path::{Path, PathBuf};

use impel_picture::{Frame, Raster};
use impel_stage::Film;

use crate::failure::{Failure, warn};
use crate::output::{Output, refuse_clashes};
use crate::progress::Progress;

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
    pub fn write(&self, mut film: Film, steps: u64, scene: &Path) -> Result<(), Failure> {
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
        let (mut frame, mut raster) = (Frame::default(), Raster::default());
        let (mut progress, mut number) = (Progress::new(steps), 0);
        while film.next_with(&mut frame, |_| progress.step()).map_err(Failure::run)? {
            let mut output = Output::create(&self.path(number))?;
            raster.paint(&frame);
            raster.write_png(&frame.title, &frame.description, &mut output)?;
            output.commit()?;
            number += 1;
        }
        drop(progress);
        if self.path(number).exists() {
            warn(format!(
                "`{}` is left from a longer film, and a program that reads the frames will go on into it",
                self.path(number).display()
            ));
        }
        film.stage().drift().iter().for_each(warn);
        Ok(())
    }
}
