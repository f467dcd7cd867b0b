use std::path::Path;

use impel_sound::{Mixdown, Wav};
use impel_stage::Stage;

use super::{perform, require_sound};
use crate::runner::warn_of_drift;
use crate::{Failure, Output, Runner};

pub fn write_wav(
    mut stage: Stage,
    steps: u64,
    path: &Path,
    runner: &mut dyn Runner,
) -> Result<(), Failure> {
    require_sound(&stage)?;
    let mut out = Output::drafted(path)?;
    record(&mut stage, steps, &mut out, runner)?;
    warn_of_drift(&stage, runner);
    out.commit()
}

/// Writes the sound of the next `steps` steps to `out`, and flushes it.
pub(super) fn record(
    stage: &mut Stage,
    steps: u64,
    out: &mut Output,
    runner: &mut dyn Runner,
) -> Result<(), Failure> {
    if steps as f64 / stage.rate() > Wav::<Output>::LONGEST {
        return Err(Failure::input(
            "at most 6 hours of sound can be written; give fewer --seconds",
        ));
    }
    let (mut wav, mut mixdown) = (Wav::new(out)?, Mixdown::new(stage.effects()));
    let seconds = perform(stage, steps, runner, |stage, notes, time| {
        mixdown.set_effects(stage.effects());
        mixdown.add(notes);
        mixdown.advance(time, |frames| wav.write(frames))
    })?;
    mixdown.finish(seconds, |frames| wav.write(frames))?;
    Ok(wav.finish()?)
}
