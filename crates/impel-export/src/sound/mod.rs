//! A run's notes as WAV, MIDI and MP4 files.

mod ffmpeg;
mod midi;
mod mp4;
mod wav;

use impel_scene::Error;
use impel_sound::Note;
use impel_stage::Stage;

use crate::{Failure, Runner, Task};
pub use midi::write_midi;
pub use mp4::write_mp4;
pub use wav::write_wav;

/// Refuses a scene that makes no sound.
pub fn require_sound(stage: &Stage) -> Result<(), Failure> {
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
    runner: &mut dyn Runner,
    mut listen: impl FnMut(&Stage, Vec<Note>, f64) -> std::io::Result<()>,
) -> Result<f64, Failure> {
    let start = stage.time();
    let mut is_silent = true;
    runner.begin(Task::Steps(steps));
    for _ in 0..steps {
        runner.step(stage)?;
        let notes = stage.sounds().map(|note| Note { time: note.time - start, ..note.clone() });
        listen(stage, notes.collect(), stage.time() - start)?;
        is_silent &= stage.sounds().next().is_none();
    }
    if is_silent {
        runner.warn(&"no note was played: nothing was hit or plucked in this time");
    }
    Ok(stage.time() - start)
}
