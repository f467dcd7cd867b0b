use std::path::Path;

use impel_picture::{Frame, Raster};
use impel_stage::Film;

use super::ffmpeg::{Ffmpeg, Job};
use super::wav;
use crate::failure::{Failure, warn};
use crate::output::Output;
use crate::progress::Progress;

/// Writes `film`, which is `steps` steps long at `fps` frames a second, with its sound if any.
pub fn write_mp4(mut film: Film, steps: u64, fps: f64, path: &Path) -> Result<(), Failure> {
    let ffmpeg = Ffmpeg::find()?;
    let out = Output::drafted(path)?;
    let draft = out.draft().expect("it is drafted");

    // There is one pipe, for the pictures, so the sound is made first from a copy of the run. It
    // goes in a second draft that is never committed, and so is deleted however this ends.
    let mut sound = film.stage().has_sound().then(|| Output::drafted(path)).transpose()?;
    if let Some(sound) = &mut sound {
        wav::record(&mut film.stage().clone(), steps, sound)?;
    }
    let mut encoder = ffmpeg.start(&Job {
        size: film.shot.size,
        fps,
        title: film.stage().scene().title().unwrap_or_default(),
        sound: sound.as_ref().and_then(Output::draft),
        output: draft,
    })?;

    let mut frame = Frame::default();
    let (mut raster, mut progress) = (Raster::default(), Progress::new(steps));
    while film.next_with(&mut frame, |_| progress.step()).map_err(Failure::run)? {
        raster.paint_opaque(&frame);
        encoder.write(raster.rgba())?;
    }
    drop(progress);
    encoder.finish()?;
    ffmpeg.check_whole(draft)?;
    film.stage().drift().iter().for_each(warn);
    out.commit()
}
