//! A user's recording as an instrument.

mod playhead;
mod riff;

use std::f32::consts::PI;
use std::fmt;

pub(crate) use playhead::Playhead;

/// A recording, made mono and brought to full level, with the silence before it cut off so that
/// it starts on its note's time.
#[derive(PartialEq)]
pub struct Sample {
    /// The recording, then copies at half the rate of the one before. A high note reads one that
    /// has already lost what would alias.
    octaves: Vec<Vec<f32>>,
    rate: u32,
    pitch: f32,
}

/// Why a file cannot be a [`Sample`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SampleError(String);

/// The longest recording, in seconds.
const LONGEST: u32 = 60;
/// What is under this share of the peak counts as silence before the sound.
const SILENCE: f32 = 0.01;

impl Sample {
    /// Reads a WAV file whose recording has the MIDI pitch `pitch`.
    pub fn from_wav(bytes: &[u8], pitch: f32) -> Result<Self, SampleError> {
        let (mut samples, rate) = riff::decode(bytes, LONGEST).map_err(SampleError)?;
        let peak = samples.iter().fold(0.0, |peak: f32, sample| peak.max(sample.abs()));
        if peak < 1e-9 {
            return Err(SampleError("the recording is silent".into()));
        }
        samples.iter_mut().for_each(|sample| *sample /= peak);
        samples.drain(..samples.iter().take_while(|sample| sample.abs() < SILENCE).count());
        // A recording that was cut off must not end in a click.
        let fade = (rate as usize / 200).min(samples.len() / 4);
        for (index, sample) in samples.iter_mut().rev().take(fade).enumerate() {
            *sample *= index as f32 / fade as f32;
        }
        Ok(Self::from_recording(samples, rate, pitch))
    }

    /// Its samples, their rate and their pitch, to send where memory is not shared.
    pub fn recording(&self) -> (&[f32], u32, f32) {
        (&self.octaves[0], self.rate, self.pitch)
    }

    /// The sample that gave this [`recording`](Self::recording).
    pub fn from_recording(samples: Vec<f32>, rate: u32, pitch: f32) -> Self {
        let octaves =
            std::iter::successors(Some(samples), |last| (last.len() > 1).then(|| halve(last)));
        Self { octaves: octaves.collect(), rate, pitch }
    }

    /// How long it lasts at `pitch`, in seconds.
    pub(crate) fn seconds_at(&self, pitch: f32) -> f64 {
        self.octaves[0].len() as f64 / self.frames_per_second_at(pitch)
    }

    fn frames_per_second_at(&self, pitch: f32) -> f64 {
        f64::from(self.rate) * libm::exp2(f64::from(pitch - self.pitch) / 12.0)
    }
}

/// Every other sample, after a windowed-sinc filter has removed the top half of the spectrum.
fn halve(samples: &[f32]) -> Vec<f32> {
    const REACH: usize = 24;
    let weights: [f32; 2 * REACH + 1] = std::array::from_fn(|tap| {
        let x = (tap as f32 - REACH as f32) * PI;
        let window = 0.5 + 0.5 * libm::cosf(x / (REACH + 1) as f32);
        if tap == REACH { 0.45 } else { window * libm::sinf(0.45 * x) / x }
    });
    let filtered = |centre: usize| {
        let weights = &weights[REACH.saturating_sub(centre)..];
        weights.iter().zip(&samples[centre.saturating_sub(REACH)..]).map(|(w, s)| w * s).sum()
    };
    (0..samples.len()).step_by(2).map(filtered).collect()
}

impl fmt::Debug for Sample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Sample({:.3} s at pitch {})", self.seconds_at(self.pitch), self.pitch)
    }
}

impl fmt::Display for SampleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for SampleError {}
