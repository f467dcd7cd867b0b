//! A run's notes as WAV, MIDI and MP4 files, and live over OSC.

mod ffmpeg;
mod midi;
mod mp4;
mod osc;
mod wav;

use impel_scene::Error;
use impel_sound::Note;
use impel_stage::Stage;

use crate::failure::{Failure, warn};
use crate::progress::Progress;
pub use midi::write_midi;
pub use mp4::write_mp4;
pub use osc::{Broadcast, OscArgs};
pub use wav::write_wav;

fn require_sound(stage: &Stage) -> Result<(), Failure> {
    if stage.has_sound() {
        return Ok(());
    }
    let error = Error::new(format!("`{}` has no sound", stage.source().name()));
    Err(error.with_help("add a [sound] table, or try `--set sound.speeds=0,10`").into())
}

/// Runs `steps` steps. After each, `listen` gets the stage, the step's notes and the time, both
/// counted from the start of this run. Returns its length in seconds.
fn perform(
    stage: &mut Stage,
    steps: u64,
    mut listen: impl FnMut(&Stage, Vec<Note>, f64) -> std::io::Result<()>,
) -> Result<f64, Failure> {
    let (start, mut progress, mut is_silent) = (stage.time(), Progress::new(steps), true);
    for _ in 0..steps {
        stage.step().map_err(Failure::run)?;
        let notes = stage.sounds().map(|note| Note { time: note.time - start, ..note.clone() });
        listen(stage, notes.collect(), stage.time() - start)?;
        is_silent &= stage.sounds().next().is_none();
        progress.step();
    }
    drop(progress);
    if is_silent {
        warn("no note was played: nothing was hit or plucked in this time");
    }
    Ok(stage.time() - start)
}
