//! The synthesiser, as a module of its own for an `AudioWorklet`. There it keeps playing however
//! late the page's frames are. `web/site/src/worklet.ts` feeds it what the page posts.

use std::collections::HashMap;
use std::sync::Arc;

use impel_audio::{Conductor, Player, link};
use impel_sound::{Effects, Frame, Instrument, Note, Sample};
use wasm_bindgen::prelude::*;

/// Both ends of a [`link`]: a worklet takes messages and renders on one thread.
#[wasm_bindgen]
pub struct Synth {
    conductor: Conductor,
    player: Player,
    samples: HashMap<u32, Instrument>,
    notes: Vec<Note>,
    frames: Vec<Frame>,
}

#[wasm_bindgen]
impl Synth {
    /// A silent synthesiser.
    #[wasm_bindgen(constructor)]
    pub fn new(sample_rate: u32) -> Self {
        let (conductor, player) = link(sample_rate);
        Self { conductor, player, samples: HashMap::new(), notes: Vec::new(), frames: Vec::new() }
    }

    /// Makes a recording the instrument with this number, in place of any other.
    pub fn load(&mut self, instrument: u32, samples: Vec<f32>, rate: u32, pitch: f32) {
        let sample = Sample::from_recording(samples, rate, pitch);
        self.samples.insert(instrument, Instrument::Sample(Arc::new(sample)));
    }

    /// Adds a note to the frame that [`play`](Self::play) will end. `drone` is -1 for a plain one.
    #[expect(
        clippy::too_many_arguments,
        reason = "they are the fields of a note, as the page posts them"
    )]
    pub fn note(
        &mut self,
        time: f64,
        pitch: f32,
        loudness: f32,
        pan: f32,
        length: f32,
        instrument: u32,
        drone: i32,
    ) {
        let known = Instrument::BUILT_IN.get(instrument as usize).or(self.samples.get(&instrument));
        if let Some(instrument) = known.cloned() {
            self.notes.push(Note {
                loudness,
                pan,
                length,
                drone: drone.try_into().ok(),
                ..Note::new(time, pitch, instrument)
            });
        }
    }

    /// Sets the scene's volume, echo and reverb.
    pub fn effects(&mut self, volume: f32, echo: f32, echo_time: f32, reverb: f32, ring: f32) {
        self.conductor.set_effects(Effects { volume, echo, echo_time, reverb, reverb_time: ring });
    }

    /// Plays one frame's notes, at the listener's `volume`.
    pub fn play(&mut self, time: f64, speed: f64, has_jumped: bool, volume: f32) {
        if has_jumped {
            self.conductor.hush();
        }
        self.conductor.set_gain(volume * volume);
        self.conductor.play(&self.notes, time, speed);
        self.notes.clear();
    }

    /// Fills both channels with the next stretch of sound.
    pub fn render(&mut self, left: &mut [f32], right: &mut [f32]) {
        self.frames.resize(left.len(), [0.0; 2]);
        self.player.render(&mut self.frames);
        for (frame, (left, right)) in self.frames.iter().zip(left.iter_mut().zip(right)) {
            [*left, *right] = *frame;
        }
    }
}
