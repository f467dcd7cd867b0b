use std::f32::consts::FRAC_PI_4;

use super::resonators::Resonators;
use super::{BLOCK, Block};
use crate::sample::Playhead;
use crate::{Instrument, Note, frequency};

/// The amplitude of one note at full loudness, which leaves room for a chord.
const FULL: f32 = 0.42;
/// A voice ends below a third of the smallest step in 16 bits.
const INAUDIBLE: f32 = 1e-5;
/// How long a voice takes to make way for another: too short to notice, too long to click.
const FADE_SECONDS: f64 = 0.006;

#[expect(clippy::large_enum_variant, reason = "a box would allocate on the audio thread")]
enum Source {
    Resonators(Resonators),
    Sample(Playhead),
}

/// One sounding note.
pub(super) struct Voice {
    source: Source,
    amplitude: f32,
    pan: [f32; 2],
    /// Frames of its first block that come before it.
    delay: usize,
    /// Rises from 0 to 1 in the attack.
    open: f32,
    attack_step: f32,
    /// Frames left before the release.
    hold: u64,
    /// Falls from 1 to 0 in the release.
    close: f32,
    release_step: f32,
    level: f32,
    has_sounded: bool,
    is_fading: bool,
}

/// The amplitude at which `note` starts.
pub(super) fn amplitude(note: &Note) -> f32 {
    let loudness = note.loudness.min(1.0);
    FULL * loudness * loudness
}

/// The gains on the left and the right. They lie on a circle, so the power is the same wherever a sound is.
pub(super) fn pan_gains(pan: f32) -> [f32; 2] {
    let (right, left) = libm::sincosf((pan.clamp(-1.0, 1.0) + 1.0) * FRAC_PI_4);
    [left, right]
}

impl Voice {
    pub fn new(note: &Note, delay: usize, rate: f64) -> Self {
        let pitch = note.folded_pitch();
        let source = match &note.instrument {
            Instrument::Sample(sample) => Source::Sample(Playhead::new(sample, pitch, rate)),
            built_in => {
                let partials = built_in.partials(pitch, note.loudness.min(1.0));
                Source::Resonators(Resonators::new(&partials, frequency(pitch), rate))
            }
        };
        let envelope = note.instrument.envelope();
        let hold = if note.length.is_finite() { note.length } else { envelope.hold };
        Self {
            source,
            amplitude: amplitude(note),
            pan: pan_gains(note.pan),
            delay,
            open: 0.0,
            attack_step: 1.0 / (envelope.attack * rate as f32),
            hold: (f64::from(hold) * rate) as u64,
            close: 1.0,
            release_step: 1.0 / (envelope.release * rate as f32),
            level: amplitude(note),
            has_sounded: false,
            is_fading: false,
        }
    }

    /// Roughly its amplitude now.
    pub fn level(&self) -> f32 {
        self.level
    }

    pub fn has_sounded(&self) -> bool {
        self.has_sounded
    }

    pub fn is_fading(&self) -> bool {
        self.is_fading
    }

    pub fn is_over(&self) -> bool {
        self.level < INAUDIBLE
    }

    pub fn fade(&mut self, rate: f64) {
        self.is_fading = true;
        self.hold = 0;
        self.release_step = (1.0 / (FADE_SECONDS * rate)) as f32;
    }

    pub fn add_to(&mut self, block: &mut Block) {
        let delay = std::mem::take(&mut self.delay);
        let samples = &mut [0.0; BLOCK][delay..];
        let strength = match &mut self.source {
            Source::Resonators(resonators) => resonators.add_to(samples),
            Source::Sample(playhead) => playhead.add_to(samples),
        };
        if self.open == 1.0 && self.hold >= BLOCK as u64 {
            self.hold -= BLOCK as u64;
        } else {
            samples.iter_mut().for_each(|sample| *sample *= self.next_envelope());
        }
        let [left, right] = self.pan.map(|side| side * self.amplitude);
        for (frame, sample) in block[delay..].iter_mut().zip(samples) {
            frame[0] += *sample * left;
            frame[1] += *sample * right;
        }
        self.level = self.amplitude * strength * self.close;
        self.has_sounded = true;
    }

    fn next_envelope(&mut self) -> f32 {
        self.open = (self.open + self.attack_step).min(1.0);
        match self.hold {
            0 if self.close > self.release_step => self.close -= self.release_step,
            0 => self.close = 0.0,
            _ => self.hold -= 1,
        }
        let (open, close) = (self.open, self.close);
        open * (2.0 - open) * close * close * (3.0 - 2.0 * close)
    }
}
