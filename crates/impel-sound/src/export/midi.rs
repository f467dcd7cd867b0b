//! Standard MIDI files.
//!
//! A bend moves a whole channel, so notes share a channel only when they have the same
//! instrument and the same bend. An equal-tempered tune thus stays on one channel, where it is
//! easy to edit. Pan is left out for the same reason: it would move the notes that still ring.

use std::collections::BTreeSet;
use std::io::{self, Write};

use midly::num::u28;
use midly::{Format, Header, MetaMessage, MidiMessage, PitchBend, Smf, Timing};
use midly::{TrackEvent, TrackEventKind};

use crate::{Instrument, Note};

const TICKS_PER_BEAT: u16 = 960;
/// General MIDI keeps this channel for percussion.
const PERCUSSION: u8 = 9;
/// A full bend is two semitones, which is also what players assume.
const BEND_PER_SEMITONE: f32 = 4096.0;

/// Collects notes, and writes them as a one-track General MIDI file.
pub struct Midi {
    title: String,
    microseconds_per_beat: u32,
    keys: Vec<Key>,
}

struct Key {
    start: u64,
    end: u64,
    number: u8,
    velocity: u8,
    setup: Setup,
}

/// What the notes on one channel have in common.
#[derive(Clone, Copy, PartialEq)]
struct Setup {
    program: u8,
    bend: i16,
}

impl Midi {
    /// An empty file whose bars follow `tempo`, in beats per minute. Notes keep their times in
    /// seconds whatever the tempo.
    pub fn new(title: &str, tempo: f64) -> Self {
        let microseconds_per_beat = ((60e6 / tempo).round() as u32).clamp(1000, 0xff_ffff);
        Self { title: title.into(), microseconds_per_beat, keys: Vec::new() }
    }

    /// Adds a note, in any order.
    pub fn add(&mut self, note: &Note) {
        if !note.is_playable() {
            return;
        }
        let pitch = note.folded_pitch();
        let (program, ring) = general_midi(&note.instrument, pitch);
        let length = if note.length.is_finite() { note.length.into() } else { ring };
        let start = self.tick(note.time);
        let bend = ((pitch - pitch.round()) * BEND_PER_SEMITONE).round() as i16;
        self.keys.push(Key {
            start,
            end: self.tick(note.time + length.min(3600.0)).max(start.saturating_add(1)),
            number: pitch.round() as u8,
            velocity: ((note.loudness * 127.0).round() as u8).clamp(1, 127),
            setup: Setup { program, bend },
        });
    }

    /// Writes the file. It lasts `seconds`, or until its last note ends.
    pub fn write(mut self, seconds: f64, out: impl Write) -> io::Result<()> {
        self.keys.sort_by_key(|key| key.start);
        let mut track = Track::default();
        track.push(0, TrackEventKind::Meta(MetaMessage::TrackName(self.title.as_bytes())));
        track.push(0, TrackEventKind::Meta(MetaMessage::Tempo(self.microseconds_per_beat.into())));
        self.keys.iter().for_each(|key| track.press(key));
        track.release_until(u64::MAX);
        track.push(self.tick(seconds), TrackEventKind::Meta(MetaMessage::EndOfTrack));
        let header = Header::new(Format::SingleTrack, Timing::Metrical(TICKS_PER_BEAT.into()));
        Smf { header, tracks: vec![track.events] }.write_std(out)
    }

    fn tick(&self, seconds: f64) -> u64 {
        let beats = seconds * 1e6 / f64::from(self.microseconds_per_beat);
        (beats * f64::from(TICKS_PER_BEAT)).round() as u64
    }
}

/// The nearest General MIDI program (from 0), and how many seconds its key is held.
fn general_midi(instrument: &Instrument, pitch: f32) -> (u8, f64) {
    match instrument {
        Instrument::Marimba => (12, 0.25),
        Instrument::Bell => (14, 1.0),
        Instrument::Pluck => (46, 0.5),
        Instrument::Sine => (79, 0.25),
        Instrument::Square => (80, 0.125),
        Instrument::Bass => (38, 0.25),
        Instrument::Drum => (117, 0.125),
        Instrument::Tick => (115, 0.0625),
        Instrument::Sample(sample) => (0, sample.seconds_at(pitch)),
    }
}

#[derive(Default)]
struct Track<'a> {
    events: Vec<TrackEvent<'a>>,
    now: u64,
    /// Each channel's setup, and the tick until which it is in use.
    channels: [Option<(Setup, u64)>; 16],
    /// The end, channel, number and start of each key that is down.
    held: BTreeSet<(u64, u8, u8, u64)>,
}

impl<'a> Track<'a> {
    fn press(&mut self, key: &Key) {
        self.release_until(key.start);
        let channel = self.channel_for(key);
        // A key cannot be down twice: a unison is one note, and a repeat ends the one before.
        let same = self.held.iter().find(|held| (held.1, held.2) == (channel, key.number));
        match same.copied() {
            Some((.., start)) if start == key.start => return,
            Some(held) => self.release(key.start, held),
            None => {}
        }
        let message = MidiMessage::NoteOn { key: key.number.into(), vel: key.velocity.into() };
        self.send(key.start, channel, message);
        self.held.insert((key.end, channel, key.number, key.start));
        let slot = &mut self.channels[usize::from(channel)];
        *slot = Some((key.setup, slot.map_or(key.end, |(_, until)| until.max(key.end))));
    }

    /// A channel that is set up for `key`: failing that, the one that has been quiet longest.
    fn channel_for(&mut self, key: &Key) -> u8 {
        let state = |channel: &u8| self.channels[usize::from(*channel)];
        let melodic = (0..16).filter(|&channel| channel != PERCUSSION);
        let is_ready = |channel: &u8| state(channel).is_some_and(|(setup, _)| setup == key.setup);
        if let Some(channel) = melodic.clone().find(is_ready) {
            return channel;
        }
        let channel = melodic.min_by_key(|c| state(c).map(|(_, until)| until)).unwrap_or(0);
        if state(&channel).is_none() {
            // Registered parameter 0 is the bend's range; 127 closes the parameter again.
            for (controller, value) in [(101, 0), (100, 0), (6, 2), (38, 0), (101, 127), (100, 127)]
            {
                let (controller, value) = (u8::into(controller), u8::into(value));
                self.send(key.start, channel, MidiMessage::Controller { controller, value });
            }
        }
        while let Some(&held) = self.held.iter().find(|held| held.1 == channel) {
            self.release(key.start, held);
        }
        let Setup { program, bend } = key.setup;
        self.send(key.start, channel, MidiMessage::ProgramChange { program: program.into() });
        self.send(key.start, channel, MidiMessage::PitchBend { bend: PitchBend::from_int(bend) });
        self.channels[usize::from(channel)] = Some((key.setup, key.start));
        channel
    }

    fn release_until(&mut self, tick: u64) {
        while let Some(&held) = self.held.first().filter(|held| held.0 <= tick) {
            self.release(held.0, held);
        }
    }

    fn release(&mut self, tick: u64, held: (u64, u8, u8, u64)) {
        self.held.remove(&held);
        self.send(tick, held.1, MidiMessage::NoteOff { key: held.2.into(), vel: 64.into() });
    }

    fn send(&mut self, tick: u64, channel: u8, message: MidiMessage) {
        self.push(tick, TrackEventKind::Midi { channel: channel.into(), message });
    }

    fn push(&mut self, tick: u64, kind: TrackEventKind<'a>) {
        // The format has no gap longer than this, which is 38 hours at 120 beats a minute.
        let gap = tick.saturating_sub(self.now).min(u28::max_value().as_int().into());
        self.now = self.now.max(tick);
        self.events.push(TrackEvent { delta: (gap as u32).into(), kind });
    }
}
