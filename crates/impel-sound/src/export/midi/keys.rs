//! Notes as keys on channels.
//!
//! A bend moves a whole channel, so notes share a channel only when they have the same
//! instrument and the same bend. An equal-tempered tune thus stays on one channel, where it is
//! easy to edit. Pan is left out for the same reason: it would move the notes that still ring.

use std::collections::BTreeSet;
use std::ops::Range;

use midly::MidiMessage;

use super::track::{Track, bend_of};

pub(super) struct Key {
    pub ticks: Range<u64>,
    number: u8,
    velocity: u8,
    setup: Setup,
}

/// What the notes on one channel have in common.
#[derive(Clone, Copy, PartialEq)]
struct Setup {
    track: usize,
    program: u8,
    bend: i16,
}

impl Key {
    pub fn new(track: usize, program: u8, ticks: Range<u64>, pitch: f32, loudness: f32) -> Self {
        let setup = Setup { track, program, bend: bend_of(pitch - pitch.round()) };
        Self {
            ticks,
            number: pitch.round() as u8,
            velocity: ((loudness * 127.0).round() as u8).clamp(1, 127),
            setup,
        }
    }
}

/// The end, channel, number, start and track of a key that is down.
type Held = (u64, u8, u8, u64, usize);

pub(super) struct Keyboard {
    tracks: Vec<Track>,
    usable: Vec<u8>,
    /// Each channel's setup, and the tick until which it is in use.
    channels: [Option<(Setup, u64)>; 16],
    held: BTreeSet<Held>,
}

impl Keyboard {
    /// The tracks of some keys, which are in order of time, on the channels that are `usable`.
    pub fn play(keys: &[Key], tracks: usize, usable: Vec<u8>) -> Vec<Track> {
        let tracks = (0..tracks).map(|_| Track::default()).collect();
        let mut keyboard = Self { tracks, usable, channels: [None; 16], held: BTreeSet::new() };
        keys.iter().for_each(|key| keyboard.press(key));
        keyboard.release_until(u64::MAX);
        keyboard.tracks
    }

    fn press(&mut self, key: &Key) {
        let Range { start, end } = key.ticks;
        self.release_until(start);
        let channel = self.channel_for(key);
        // A key cannot be down twice: a unison is one note, and a repeat ends the one before.
        match self.held.iter().find(|held| (held.1, held.2) == (channel, key.number)).copied() {
            Some(held) if held.3 == start => return,
            Some(held) => self.release(start, held),
            None => {}
        }
        let message = MidiMessage::NoteOn { key: key.number.into(), vel: key.velocity.into() };
        self.tracks[key.setup.track].send(start, channel, message);
        self.held.insert((end, channel, key.number, start, key.setup.track));
        let slot = &mut self.channels[usize::from(channel)];
        *slot = Some((key.setup, slot.map_or(end, |(_, until)| until.max(end))));
    }

    /// A channel that is set up for `key`: failing that, the one that has been quiet longest.
    fn channel_for(&mut self, key: &Key) -> u8 {
        let (tick, usable) = (key.ticks.start, self.usable.iter().copied());
        let state = |channel: &u8| self.channels[usize::from(*channel)];
        let is_ready = |channel: &u8| state(channel).is_some_and(|(setup, _)| setup == key.setup);
        if let Some(channel) = usable.clone().find(is_ready) {
            return channel;
        }
        let channel = usable.min_by_key(|c| state(c).map(|(_, until)| until)).unwrap_or(0);
        let Setup { track, program, bend } = key.setup;
        if state(&channel).is_none() {
            self.tracks[track].set_bend_range(tick, channel);
        }
        while let Some(&held) = self.held.iter().find(|held| held.1 == channel) {
            self.release(tick, held);
        }
        self.tracks[track].send(
            tick,
            channel,
            MidiMessage::ProgramChange { program: program.into() },
        );
        self.tracks[track].bend(tick, channel, bend);
        self.channels[usize::from(channel)] = Some((key.setup, tick));
        channel
    }

    fn release_until(&mut self, tick: u64) {
        while let Some(&held) = self.held.first().filter(|held| held.0 <= tick) {
            self.release(held.0, held);
        }
    }

    fn release(&mut self, tick: u64, held: Held) {
        self.held.remove(&held);
        self.tracks[held.4].send(
            tick,
            held.1,
            MidiMessage::NoteOff { key: held.2.into(), vel: 64.into() },
        );
    }
}
