use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use impel_sound::{Effects, Frame, Note, Synth};

pub(crate) enum Command {
    Play(Note),
    SetEffects(Effects),
    Hush,
}

/// Floats, as their bits, that both sides of a link can see.
#[derive(Default)]
pub(crate) struct Shared {
    /// The earliest time at which a note can still start, in seconds.
    pub horizon: AtomicU64,
    pub gain: AtomicU32,
}

/// The audio thread's end of a [`link`](crate::link).
pub struct Player {
    synth: Synth,
    commands: rtrb::Consumer<Command>,
    shared: Arc<Shared>,
    gain: f32,
    /// The most that the gain moves in one frame, so that muting does not click.
    slew: f32,
}

impl Player {
    pub(crate) fn new(rate: u32, commands: rtrb::Consumer<Command>, shared: Arc<Shared>) -> Self {
        Self { synth: Synth::new(rate), commands, shared, gain: 0.0, slew: 100.0 / rate as f32 }
    }

    /// Fills `frames` with the next stretch of sound. It never allocates, frees or locks.
    pub fn render(&mut self, frames: &mut [Frame]) {
        for _ in 0..self.commands.slots() {
            match self.commands.pop() {
                Ok(Command::Play(note)) => self.synth.play(note),
                Ok(Command::SetEffects(effects)) => self.synth.set_effects(effects),
                Ok(Command::Hush) => self.synth.hush(),
                Err(_) => break,
            }
        }
        self.synth.render(frames);
        self.shared.horizon.store(self.synth.horizon().to_bits(), Relaxed);

        let wanted = f32::from_bits(self.shared.gain.load(Relaxed));
        for frame in frames {
            self.gain = wanted.clamp(self.gain - self.slew, self.gain + self.slew);
            *frame = frame.map(|sample| sample * self.gain);
        }
    }
}
