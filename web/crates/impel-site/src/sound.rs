//! A frame's sound as plain numbers, which can cross to the audio thread.

use std::sync::{Arc, Weak};

use impel_playground::Sound;
use impel_sound::{Effects, Instrument, Sample};

use crate::Page;

/// The recordings that the audio thread has. They are numbered after the built-in instruments.
#[derive(Default)]
pub(crate) struct Band(Vec<Weak<Sample>>);

impl Band {
    pub fn play(&mut self, sound: &Sound<'_>, page: &Page) -> Option<String> {
        let mut notes = Vec::new();
        for note in sound.notes {
            let instrument = self.number(&note.instrument, page);
            notes.push(note.time);
            notes.extend([note.pitch, note.loudness, note.pan, note.length].map(f64::from));
            notes.extend([instrument as f64, note.drone.map_or(-1.0, f64::from)]);
        }
        let Effects { volume, echo, echo_time, reverb, reverb_time } = sound.effects;
        let effects = [volume, echo, echo_time, reverb, reverb_time];
        page.play(&notes, &effects, sound.time, sound.speed, sound.has_jumped, sound.volume)
    }

    fn number(&mut self, instrument: &Instrument, page: &Page) -> usize {
        let Instrument::Sample(sample) = instrument else {
            return Instrument::BUILT_IN.iter().position(|known| known == instrument).unwrap_or(0);
        };
        let (first, handle) = (Instrument::BUILT_IN.len(), Arc::downgrade(sample));
        if let Some(place) = self.0.iter().position(|known| known.ptr_eq(&handle)) {
            return first + place;
        }
        // Reusing the number of one that is gone frees it on the audio thread too.
        let place =
            self.0.iter().position(|known| known.strong_count() == 0).unwrap_or_else(|| {
                self.0.push(Weak::new());
                self.0.len() - 1
            });
        self.0[place] = handle;
        let (samples, rate, pitch) = sample.recording();
        page.load_sample((first + place) as u32, samples, rate, pitch);
        first + place
    }
}
