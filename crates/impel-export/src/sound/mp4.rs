use std::path::Path;

use impel_picture::Raster;
use impel_stage::Film;

use super::ffmpeg::{Ffmpeg, Job};
use super::wav;
use crate::pictures::each_frame;
use crate::{Failure, Output, Runner};

/// Writes `film`, which has `fps` frames a second, with its sound if any.
pub fn write_mp4(
    film: Film,
    fps: f64,
    path: &Path,
    runner: &mut dyn Runner,
) -> Result<(), Failure> {
    let ffmpeg = Ffmpeg::find(runner)?;
    let out = Output::drafted(path)?;
    let draft = out.draft().expect("it is drafted");

    // There is one pipe, for the pictures, so the sound is made first from a copy of the run. It
    // goes in a second draft that is never committed, and so is deleted however this ends.
    let mut sound = film.stage().has_sound().then(|| Output::drafted(path)).transpose()?;
    if let Some(sound) = &mut sound {
        wav::record(&mut film.stage().clone(), film.length(), sound, runner)?;
    }
    let mut encoder = ffmpeg.start(&Job {
        size: film.shot.size,
        fps,
        title: film.stage().scene().title().unwrap_or_default(),
        sound: sound.as_ref().and_then(Output::draft),
        output: draft,
    })?;

    let mut raster = Raster::default();
    each_frame(film, runner, |frame| {
        raster.paint_opaque(frame);
        encoder.write(raster.rgba())
    })?;
    encoder.finish()?;
    ffmpeg.check_whole(draft)?;
    out.commit()
}
