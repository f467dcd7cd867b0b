use std::collections::VecDeque;

use crate::synth::BLOCK;
use crate::{Effects, Frame, Note, SAMPLE_RATE, Synth};

const RATE: f64 = SAMPLE_RATE as f64;
/// Frames held back: enough for the synthesiser's look-ahead and for the closing fade.
const LAG: u64 = 4 * BLOCK as u64;

/// Renders a run while it is being simulated, in constant memory, at [`SAMPLE_RATE`].
pub struct Mixdown {
    synth: Synth,
    waiting: VecDeque<Note>,
    written: u64,
}

impl Mixdown {
    /// Starts at time 0.
    pub fn new(effects: Effects) -> Self {
        let mut synth = Synth::new(SAMPLE_RATE);
        synth.set_effects(effects);
        Self { synth, waiting: VecDeque::new(), written: 0 }
    }

    /// Changes the effects from about now on.
    pub fn set_effects(&mut self, effects: Effects) {
        self.synth.set_effects(effects);
    }

    /// Adds notes in any order. None may be earlier than the last time given to `advance`.
    pub fn add(&mut self, notes: impl IntoIterator<Item = Note>) {
        let before = self.waiting.len();
        self.waiting.extend(notes);
        if self.waiting.len() > before {
            self.waiting.make_contiguous().sort_by(|a, b| a.time.total_cmp(&b.time));
        }
    }

    /// Hands `write` the sound that is settled, given every note before `time` seconds.
    pub fn advance<E>(
        &mut self,
        time: f64,
        mut write: impl FnMut(&[Frame]) -> Result<(), E>,
    ) -> Result<(), E> {
        while self.written + BLOCK as u64 + LAG <= (time * RATE) as u64 {
            write(&self.next_block())?;
        }
        Ok(())
    }

    /// Hands `write` the rest, up to exactly `time` seconds. The last 5 ms fade, or a note that
    /// still rings would end in a click.
    pub fn finish<E>(
        mut self,
        time: f64,
        mut write: impl FnMut(&[Frame]) -> Result<(), E>,
    ) -> Result<(), E> {
        let end = (time * RATE).round() as u64;
        while self.written < end {
            let left = end - self.written;
            let mut block = self.next_block();
            for (frame, after) in block.iter_mut().zip((0..left).rev()) {
                let gain = (after as f32 / (0.005 * RATE as f32)).min(1.0);
                *frame = frame.map(|sample| sample * gain);
            }
            write(&block[..left.min(BLOCK as u64) as usize])?;
        }
        Ok(())
    }

    fn next_block(&mut self) -> [Frame; BLOCK] {
        // Notes are passed on only as they fall due, since the synthesiser holds few.
        let due = (self.written + 2 * BLOCK as u64) as f64 / RATE;
        while let Some(note) = self.waiting.pop_front_if(|note| note.time < due) {
            self.synth.play(note);
        }
        let mut block = [[0.0; 2]; BLOCK];
        self.synth.render(&mut block);
        self.written += BLOCK as u64;
        block
    }
}
