use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use impel_sound::{Effects, Instrument, Note, Sample};

use crate::player::{Command, Player, Shared};
use crate::timeline::Timeline;

const QUEUE: usize = 4096;
/// Places in the queue that notes leave free, so that a storm cannot crowd out a hush.
const RESERVED: usize = 16;

/// A synthesiser in two halves, joined by a lock-free queue, for a device that takes
/// `sample_rate` frames a second.
pub fn link(sample_rate: u32) -> (Conductor, Player) {
    let (commands, consumer) = rtrb::RingBuffer::new(QUEUE);
    let shared = Arc::new(Shared::default());
    let player = Player::new(sample_rate, consumer, Arc::clone(&shared));
    let timeline = Timeline::new(1.0 / f64::from(sample_rate));
    let mut conductor =
        Conductor { commands, shared, timeline, effects: Effects::default(), samples: Vec::new() };
    conductor.set_gain(1.0);
    (conductor, player)
}

/// The scene's end of a [`link`].
pub struct Conductor {
    commands: rtrb::Producer<Command>,
    shared: Arc<Shared>,
    timeline: Timeline,
    effects: Effects,
    /// A handle on each recording that the player may hold, so that it is never freed there.
    samples: Vec<Arc<Sample>>,
}

impl Conductor {
    /// As [`Speaker::play`](crate::Speaker::play).
    pub fn play(&mut self, notes: &[Note], time: f64, speed: f64) {
        self.samples.retain(|sample| Arc::strong_count(sample) > 1);
        let now = f64::from_bits(self.shared.horizon.load(Relaxed));
        let room = self.commands.slots().saturating_sub(RESERVED);
        // Of more notes than fit, take some from all through the frame.
        let stride = notes.len().div_ceil(room.max(1)).max(1);
        for (time, note) in self.timeline.place(notes, time, speed, now).step_by(stride).take(room)
        {
            if let Instrument::Sample(sample) = &note.instrument
                && !self.samples.iter().any(|kept| Arc::ptr_eq(kept, sample))
            {
                self.samples.push(Arc::clone(sample));
            }
            self.send(Command::Play(Note { time, ..note.clone() }));
        }
    }

    /// Changes the scene's volume, echo and reverb.
    pub fn set_effects(&mut self, effects: Effects) {
        if effects != self.effects && self.send(Command::SetEffects(effects)) {
            self.effects = effects;
        }
    }

    /// Sets the listener's gain, from 0 to 1, which comes after everything else.
    pub fn set_gain(&mut self, gain: f32) {
        let gain = if gain > 0.0 { gain.min(1.0) } else { 0.0 };
        self.shared.gain.store(gain.to_bits(), Relaxed);
    }

    /// As [`Speaker::hush`](crate::Speaker::hush).
    pub fn hush(&mut self) {
        self.timeline.reset();
        self.send(Command::Hush);
    }

    fn send(&mut self, command: Command) -> bool {
        self.commands.push(command).is_ok()
    }
}
