//! Turns the gain down ahead of a peak, rather than bending the wave, so a storm stays clean.
//!
//! The limiter holds one block back. The gain at each boundary is low enough for the blocks on
//! both sides of it, so the ramp between two boundaries is low enough too.

use super::{BLOCK, Block, SILENCE, ramp};

/// 1 dB under full scale, which leaves room for a lossy encoder's overshoot.
const CEILING: f32 = 0.89;
/// Longer than a cycle of the lowest notes, whose shape the gain would otherwise follow.
const HOLD_SECONDS: f32 = 0.05;
const RECOVERY_DECIBELS_PER_SECOND: f32 = 24.0;

pub(super) struct Limiter {
    held: Block,
    /// The most gain that `held` can take.
    held_limit: f32,
    gain: f32,
    /// Blocks left before the gain may rise.
    wait: u32,
    hold_blocks: u32,
    recovery: f32,
}

impl Limiter {
    pub fn new(rate: f32) -> Self {
        let seconds = BLOCK as f32 / rate;
        Self {
            held: SILENCE,
            held_limit: 1.0,
            gain: 1.0,
            wait: 0,
            hold_blocks: (HOLD_SECONDS / seconds).ceil() as u32,
            recovery: libm::exp10f(RECOVERY_DECIBELS_PER_SECOND * seconds / 20.0),
        }
    }

    /// Takes a block, and returns the one before it.
    pub fn process(&mut self, next: Block) -> Block {
        let peak = next.as_flattened().iter().fold(CEILING, |peak, sample| peak.max(sample.abs()));
        let next_limit = CEILING / peak;
        let limit = next_limit.min(std::mem::replace(&mut self.held_limit, next_limit));
        let risen = self.gain * self.recovery;
        self.wait = if limit < risen { self.hold_blocks } else { self.wait.saturating_sub(1) };
        let gain = if self.wait > 0 { self.gain.min(limit) } else { risen };
        // The last step of a recovery lands on exactly 1.
        let gain = if limit == 1.0 && risen > 1.0 { 1.0 } else { gain };

        let mut block = std::mem::replace(&mut self.held, next);
        for (index, frame) in block.iter_mut().enumerate() {
            *frame = frame.map(|sample| sample * ramp(self.gain, gain, index));
        }
        self.gain = gain;
        block
    }
}
