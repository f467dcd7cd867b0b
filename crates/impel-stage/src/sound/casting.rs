//! Reads the files that a `[sound]` table names.

use std::sync::Arc;

use impel_scene::internal::error_at_line;
use impel_scene::{Error, Scene};
use impel_sound::{Instrument, Sample, Scale};

use super::blame;
use super::settings::Voice;

/// A sample and what it was made from, so that a live edit need not decode it again.
#[derive(Clone)]
pub(super) struct Recording {
    file: Arc<[u8]>,
    pitch: f32,
    sample: Arc<Sample>,
}

pub(super) fn read_scala(name: &str, scene: &Scene) -> Result<Scale, Error> {
    let text = scene.source().files().read_text(name);
    let text = text.map_err(|error| blame(scene, "sound.scala", &error))?;
    Scale::from_scala(&text).map_err(|error| error_at_line(&error.cause, name, &text, error.line))
}

/// Finds the instrument for each voice.
pub(super) struct Casting<'a> {
    pub scene: &'a Scene,
    pub known: &'a [Recording],
    pub recordings: Vec<Recording>,
}

impl Casting<'_> {
    /// The instrument of the voice at `path`, if it has one of its own.
    pub fn instrument(&mut self, path: &str, voice: &Voice) -> Result<Option<Instrument>, Error> {
        match &voice.sample {
            Some(name) => {
                self.recording(&format!("{path}.sample"), name, voice.sample_pitch).map(Some)
            }
            None => Ok(voice.instrument.map(|name| name.instrument())),
        }
    }

    fn recording(&mut self, path: &str, name: &str, pitch: f32) -> Result<Instrument, Error> {
        let scene = self.scene;
        let file = scene.source().files().read(name).map_err(|error| blame(scene, path, &error))?;
        let mut known = self.recordings.iter().chain(self.known);
        let sample = match known.find(|old| old.pitch == pitch && Arc::ptr_eq(&old.file, &file)) {
            Some(old) => Arc::clone(&old.sample),
            None => Sample::from_wav(&file, pitch)
                .map_err(|error| scene.error_at(path, format!("cannot play `{name}`: {error}")))?
                .into(),
        };
        self.recordings.push(Recording { file, pitch, sample: Arc::clone(&sample) });
        Ok(Instrument::Sample(sample))
    }
}
