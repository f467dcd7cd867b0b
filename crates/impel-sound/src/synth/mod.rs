//! Voices and drones, then echo and reverb, then a limiter.
//!
//! The work is done in fixed blocks, so the samples do not depend on how they are asked for.

mod delay;
mod drone;
mod echo;
mod effects;
mod limiter;
mod resonators;
mod reverb;
mod schedule;
mod voice;
mod voices;

pub use effects::Effects;

use crate::{Frame, Note};
use drone::Drones;
use effects::Rack;
use limiter::Limiter;
use schedule::Schedule;
use voices::Voices;

pub(crate) const BLOCK: usize = 128;
pub(crate) type Block = [Frame; BLOCK];
const SILENCE: Block = [[0.0; 2]; BLOCK];

/// Turns notes into samples. After [`Synth::new`], no method allocates or locks.
///
/// Dropping a note's last handle on a [`Sample`](crate::Sample) frees it, so a real-time host
/// keeps a handle of its own.
pub struct Synth {
    rate: f64,
    schedule: Schedule,
    voices: Voices,
    drones: Drones,
    rack: Rack,
    limiter: Limiter,
    /// Frames that have gone into the limiter, which holds one block back.
    mixed: u64,
    ready: Block,
    /// Frames of `ready` that have been handed out.
    taken: usize,
}

impl Synth {
    /// A silent synthesiser at time 0 that makes `sample_rate` frames a second.
    pub fn new(sample_rate: u32) -> Self {
        let rate = f64::from(sample_rate.max(1000));
        Self {
            rate,
            schedule: Schedule::new(),
            voices: Voices::new(),
            drones: Drones::new(),
            rack: Rack::new(rate as f32),
            limiter: Limiter::new(rate as f32),
            mixed: 0,
            ready: SILENCE,
            taken: BLOCK,
        }
    }

    /// The earliest time, in seconds, at which a note can still start. It is at most 256 frames
    /// ahead of what has been rendered.
    pub fn horizon(&self) -> f64 {
        self.mixed as f64 / self.rate
    }

    /// Starts `note` on the sample nearest its time, or at the horizon if that has passed.
    /// At most 4,096 notes wait at once; more are dropped.
    pub fn play(&mut self, note: Note) {
        if note.is_playable() {
            self.schedule.add((note.time * self.rate).round() as u64, note);
        }
    }

    /// Changes the volume, echo and reverb, without a click.
    pub fn set_effects(&mut self, effects: Effects) {
        self.rack.set(effects, self.mixed == 0);
    }

    /// Forgets the notes that wait, and quickly fades those that sound.
    pub fn hush(&mut self) {
        self.schedule.clear();
        self.voices.fade_all(self.rate);
        self.drones.fade_all(self.rate);
    }

    /// Fills `frames` with the next stretch of sound.
    pub fn render(&mut self, mut frames: &mut [Frame]) {
        while !frames.is_empty() {
            if self.taken == BLOCK {
                // What the limiter returns first is from before time 0.
                if self.mixed == 0 {
                    self.mix();
                }
                self.ready = self.mix();
                self.taken = 0;
            }
            let count = frames.len().min(BLOCK - self.taken);
            let (now, later) = frames.split_at_mut(count);
            now.copy_from_slice(&self.ready[self.taken..][..count]);
            self.taken += count;
            frames = later;
        }
    }

    fn mix(&mut self) -> Block {
        let end = self.mixed + BLOCK as u64;
        while let Some((frame, note)) = self.schedule.take_before(end) {
            match note.drone {
                Some(_) => self.drones.steer(&note, self.rate),
                None => {
                    self.voices.start(&note, frame.saturating_sub(self.mixed) as usize, self.rate)
                }
            }
        }
        self.mixed = end;
        let mut block = SILENCE;
        self.voices.add_to(&mut block);
        self.drones.add_to(&mut block, self.rate);
        self.rack.process(&mut block);
        self.limiter.process(block)
    }
}

/// The value at frame `index` of an S-curve that reaches `to` at the end of a block.
fn ramp(from: f32, to: f32, index: usize) -> f32 {
    let x = (index + 1) as f32 / BLOCK as f32;
    from + (to - from) * (x * x * (3.0 - 2.0 * x))
}

/// Zero for what is far too faint to hear. A decaying loop would otherwise end in subnormal
/// numbers, which are many times slower.
fn flush(sample: f32) -> f32 {
    if sample.abs() < 1e-12 { 0.0 } else { sample }
}
