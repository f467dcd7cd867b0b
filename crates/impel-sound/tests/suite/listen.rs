//! Renders notes and measures the result.

use std::f64::consts::TAU;

use impel_sound::{Effects, Frame, Instrument, Mixdown, Note};

pub const RATE: f64 = 48_000.0;

pub const BUILT_IN: [Instrument; 8] = {
    use Instrument::*;
    [Marimba, Bell, Pluck, Sine, Square, Bass, Drum, Tick]
};

pub fn render_with(effects: Effects, notes: &[Note], seconds: f64) -> Vec<Frame> {
    let mut mixdown = Mixdown::new(effects);
    mixdown.add(notes.iter().cloned());
    let mut frames = Vec::new();
    let Ok(()) = mixdown.finish(seconds, keep(&mut frames));
    frames
}

pub fn keep(all: &mut Vec<Frame>) -> impl FnMut(&[Frame]) -> Result<(), std::convert::Infallible> {
    |frames| {
        all.extend_from_slice(frames);
        Ok(())
    }
}

/// The left channel, with no effects.
pub fn render(notes: &[Note], seconds: f64) -> Vec<f32> {
    channel(&render_with(Effects::default(), notes, seconds), 0)
}

pub fn channel(frames: &[Frame], side: usize) -> Vec<f32> {
    frames.iter().map(|frame| frame[side]).collect()
}

pub fn between(samples: &[f32], from: f64, to: f64) -> &[f32] {
    &samples[(from * RATE) as usize..(to * RATE) as usize]
}

pub fn peak(samples: &[f32]) -> f32 {
    samples.iter().fold(0.0, |peak, sample| peak.max(sample.abs()))
}

pub fn rms(samples: &[f32]) -> f64 {
    (samples.iter().map(|&s| f64::from(s * s)).sum::<f64>() / samples.len() as f64).sqrt()
}

pub fn decibels(ratio: f64) -> f64 {
    20.0 * libm::log10(ratio)
}

/// The largest change from one sample to the next.
pub fn steepest(samples: &[f32]) -> f32 {
    samples.windows(2).fold(0.0, |most, pair| most.max((pair[1] - pair[0]).abs()))
}

/// The amplitude at one frequency, through a Hann window.
pub fn amplitude_at(samples: &[f32], hertz: f64) -> f64 {
    let count = samples.len() as f64;
    let (mut real, mut imaginary) = (0.0, 0.0);
    for (index, &sample) in samples.iter().enumerate() {
        let weighted = f64::from(sample) * (1.0 - libm::cos(TAU * index as f64 / count));
        let (sine, cosine) = libm::sincos(TAU * hertz * index as f64 / RATE);
        (real, imaginary) = (real + weighted * cosine, imaginary + weighted * sine);
    }
    2.0 * libm::hypot(real, imaginary) / count
}

/// How far the strongest frequency within a semitone of `hertz` is from it, in cents.
pub fn cents_from(samples: &[f32], hertz: f64) -> f64 {
    let strength = |cents: f64| amplitude_at(samples, hertz * libm::exp2(cents / 1200.0));
    [20.0, 4.0, 0.8, 0.16].into_iter().fold(0.0, |centre, step| {
        let tried = (-5..=5).map(|n| centre + f64::from(n) * step).map(|at| (at, strength(at)));
        tried.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap().0
    })
}
