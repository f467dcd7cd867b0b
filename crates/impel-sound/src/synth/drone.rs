//! Held voices: an instrument's partials, sustained.
//!
//! A scene gives a drone's pitch, loudness and pan once a step. The voice goes to each in a straight line
//! that takes a little longer than the time between two, so it never stands still between them, which would
//! buzz at the rate of the steps. Its phase never jumps.

use std::f64::consts::TAU;

use super::voice::pan_gains;
use super::{BLOCK, Block};
use crate::instrument::PARTIALS;
use crate::{Instrument, MOST_DRONES, Note, frequency};

/// The amplitude of a drone at loudness 1. It lasts, and so seems as loud as a note of twice that.
const FULL: f32 = 0.2;
/// In seconds. A shorter glide clicks, and a longer one blurs a step in pitch.
const GLIDES: [f64; 2] = [0.015, 0.1];
/// Frames for which the pitch is held. So many are far too few to hear as a step.
const SLICE: usize = 32;
/// In cycles for each frame: where a partial begins to fade, and where it is gone, short of aliasing.
const HIGHEST: [f64; 2] = [0.35, 0.45];

pub(super) struct Drones {
    /// With room for each to fade while its successor, of another instrument, rises.
    voices: Vec<Drone>,
}

struct Drone {
    /// None once it has been replaced or hushed.
    number: Option<u8>,
    instrument: Instrument,
    ratios: [f32; PARTIALS],
    amplitudes: [f32; PARTIALS],
    /// In cycles.
    phases: [f64; PARTIALS],
    /// Its pitch and its gains on the left and the right: as they are, and as they are to be.
    now: [f32; 3],
    goal: [f32; 3],
    /// Frames until it gets there, until it gives up waiting for news, and since it last had any.
    glide: usize,
    patience: usize,
    waited: usize,
}

impl Drones {
    pub fn new() -> Self {
        Self { voices: Vec::with_capacity(3 * MOST_DRONES) }
    }

    pub fn steer(&mut self, note: &Note, rate: f64) {
        let mut own = self.voices.iter().position(|voice| voice.number == note.drone);
        if let Some(place) = own.take_if(|place| self.voices[*place].instrument != note.instrument)
        {
            self.voices[place].release(rate);
        }
        // A recording cannot be held.
        let can_start = !matches!(note.instrument, Instrument::Sample(_))
            && self.voices.len() < self.voices.capacity();
        if own.is_none() && can_start {
            own = Some(self.voices.len());
            self.voices.push(Drone::new(note));
        }
        own.into_iter().for_each(|place| self.voices[place].steer(note, rate));
    }

    pub fn fade_all(&mut self, rate: f64) {
        self.voices.iter_mut().for_each(|voice| voice.release(rate));
    }

    pub fn add_to(&mut self, block: &mut Block, rate: f64) {
        self.voices.retain_mut(|voice| {
            voice.waited += BLOCK;
            if voice.waited > voice.patience && voice.number.is_some() {
                voice.release(rate);
            }
            block.as_chunks_mut().0.iter_mut().for_each(|slice| voice.add_to(slice, rate));
            voice.number.is_some() || voice.glide > 0
        });
    }
}

impl Drone {
    fn new(note: &Note) -> Self {
        // Its colour is that of middle C, so that it does not depend on where it happened to start.
        let partials = note.instrument.partials(60.0, 0.7);
        // What dies soon in a note, such as a mallet's knock, is faint in a drone.
        let amplitudes = partials.map(|partial| partial.amplitude * partial.ring);
        let level = amplitudes.iter().map(|amplitude| amplitude * amplitude).sum::<f32>().sqrt();
        Self {
            number: note.drone,
            instrument: note.instrument.clone(),
            ratios: partials.map(|partial| partial.ratio),
            amplitudes: amplitudes.map(|amplitude| amplitude / level),
            phases: [0.0; PARTIALS],
            now: [note.pitch.clamp(0.0, 127.0), 0.0, 0.0],
            goal: [0.0; 3],
            glide: 0,
            patience: 0,
            waited: 0,
        }
    }

    fn steer(&mut self, note: &Note, rate: f64) {
        let loudness = note.loudness.clamp(0.0, 2.0);
        let [left, right] = pan_gains(note.pan).map(|side| side * FULL * loudness * loudness);
        self.goal = [note.pitch.clamp(0.0, 127.0), left, right];
        self.glide = (1.5 * self.waited as f64).clamp(GLIDES[0] * rate, GLIDES[1] * rate) as usize;
        self.patience = (f64::from(note.length) * rate) as usize;
        self.waited = 0;
    }

    fn release(&mut self, rate: f64) {
        self.number = None;
        self.goal = [self.now[0], 0.0, 0.0];
        self.glide = (2.0 * GLIDES[0] * rate) as usize;
    }

    fn add_to(&mut self, frames: &mut [[f32; 2]; SLICE], rate: f64) {
        let (from, share) = (self.now, SLICE as f32 / self.glide.max(SLICE) as f32);
        self.now = std::array::from_fn(|part| from[part] + (self.goal[part] - from[part]) * share);
        self.glide = self.glide.saturating_sub(SLICE);
        let fundamental = frequency(0.5 * (from[0] + self.now[0])) / rate;
        let mut samples = [0.0; SLICE];
        for partial in (0..PARTIALS).filter(|&partial| self.amplitudes[partial] != 0.0) {
            let cycles = f64::from(self.ratios[partial]) * fundamental;
            let audible = ((HIGHEST[1] - cycles) / (HIGHEST[1] - HIGHEST[0])).clamp(0.0, 1.0);
            let (mut sine, mut cosine) = libm::sincos(TAU * self.phases[partial]);
            let (turn_sine, turn_cosine) = libm::sincos(TAU * cycles);
            for sample in &mut samples {
                *sample += self.amplitudes[partial] * (audible * sine) as f32;
                (sine, cosine) = (
                    sine * turn_cosine + cosine * turn_sine,
                    cosine * turn_cosine - sine * turn_sine,
                );
            }
            self.phases[partial] = (self.phases[partial] + cycles * SLICE as f64).fract();
        }
        for (index, (frame, sample)) in frames.iter_mut().zip(samples).enumerate() {
            let share = (index + 1) as f32 / SLICE as f32;
            (0..2).for_each(|side| {
                frame[side] +=
                    sample * (from[side + 1] + (self.now[side + 1] - from[side + 1]) * share)
            });
        }
    }
}
