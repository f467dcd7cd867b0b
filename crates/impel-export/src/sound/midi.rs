use std::path::Path;

use impel_sound::Midi;
use impel_stage::Stage;

use super::{perform, require_sound};
use crate::runner::warn_of_drift;
use crate::{Failure, Output, Runner};

pub fn write_midi(
    mut stage: Stage,
    steps: u64,
    path: &Path,
    runner: &mut dyn Runner,
) -> Result<(), Failure> {
    require_sound(&stage)?;
    let mut out = Output::create(path)?;
    let scene = stage.scene();
    let number = |path| scene.get(path).and_then(|value| value.as_number());
    let (tempo, meter) =
        (number("sound.tempo").unwrap_or(120.0), number("sound.meter").unwrap_or(4.0));
    let mut midi = Midi::new(scene.title().unwrap_or("impel"), tempo).meter(meter as u8);
    let seconds = perform(&mut stage, steps, runner, |_, notes, _| {
        notes.iter().for_each(|note| midi.add(note));
        Ok(())
    })?;
    midi.write(seconds, &mut out)?;
    warn_of_drift(&stage, runner);
    out.commit()
}
