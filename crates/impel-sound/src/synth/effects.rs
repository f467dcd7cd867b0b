use super::echo::Echo;
use super::reverb::Reverb;
use super::{Block, ramp};

/// What happens to the mix of all notes. A value out of range is taken as the nearest in it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Effects {
    /// A gain from 0 to 4, ahead of the limiter.
    pub volume: f32,
    /// How loud each repeat is against the one before, from 0 to 0.9.
    pub echo: f32,
    /// Seconds between repeats, from 0.01 to 2.
    pub echo_time: f32,
    /// How much of a room is heard, from 0 to 1.
    pub reverb: f32,
    /// Seconds for the room's ring to fall by 60 dB, from 0.1 to 20.
    pub reverb_time: f32,
}

impl Effects {
    pub(super) const LONGEST_ECHO: f32 = 2.0;

    fn legal(self) -> Self {
        let within = |value: f32, low, high| if value > low { value.min(high) } else { low };
        Self {
            volume: within(self.volume, 0.0, 4.0),
            echo: within(self.echo, 0.0, 0.9),
            echo_time: within(self.echo_time, 0.01, Self::LONGEST_ECHO),
            reverb: within(self.reverb, 0.0, 1.0),
            reverb_time: within(self.reverb_time, 0.1, 20.0),
        }
    }
}

impl Default for Effects {
    /// The notes as they are.
    fn default() -> Self {
        Self { volume: 1.0, echo: 0.0, echo_time: 0.375, reverb: 0.0, reverb_time: 2.0 }
    }
}

/// The effects in order. Each moves from its old settings to the new over one block.
pub(super) struct Rack {
    echo: Echo,
    reverb: Reverb,
    now: Effects,
    wanted: Effects,
}

impl Rack {
    pub fn new(rate: f32) -> Self {
        let now = Effects::default();
        Self { echo: Echo::new(rate), reverb: Reverb::new(rate), now, wanted: now }
    }

    pub fn set(&mut self, effects: Effects, at_once: bool) {
        self.wanted = effects.legal();
        if at_once {
            self.now = self.wanted;
        }
    }

    pub fn process(&mut self, block: &mut Block) {
        let (from, to) = (&self.now, &self.wanted);
        self.echo.process(block, from, to);
        self.reverb.process(block, from, to);
        for (index, frame) in block.iter_mut().enumerate() {
            *frame = frame.map(|sample| sample * ramp(from.volume, to.volume, index));
        }
        self.now = self.wanted;
    }
}

/// The gain on an effect's input. One that was off fades in, or the cut at which it began to
/// listen would come round as a click.
pub(super) fn send(old_amount: f32, index: usize) -> f32 {
    if old_amount == 0.0 { ramp(0.0, 1.0, index) } else { 1.0 }
}
