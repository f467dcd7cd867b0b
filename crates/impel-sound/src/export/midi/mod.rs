//! Standard MIDI files, with a track for each instrument and for each drone.
//!
//! | module | job |
//! |---|---|
//! | `keys` | notes, and the channels that they share |
//! | `drones` | held keys, on a channel each |
//! | `track` | messages in order of time |

mod drones;
mod keys;
mod track;

use std::io::{self, Write};

use midly::{Format, Header, MetaMessage, Smf, Timing};

use crate::{Instrument, MOST_DRONES, Note};
use drones::HeldKey;
use keys::{Key, Keyboard};
use track::Track;

const TICKS_PER_BEAT: u16 = 960;
/// General MIDI keeps this channel for percussion.
const PERCUSSION: u8 = 9;

/// Collects notes, and writes them as a General MIDI file.
pub struct Midi {
    title: String,
    microseconds_per_beat: u32,
    beats_per_bar: u8,
    /// In the order that they were first heard.
    instruments: Vec<Instrument>,
    keys: Vec<Key>,
    drones: [Option<HeldKey>; MOST_DRONES],
}

impl Midi {
    /// An empty file whose bars follow `tempo`, in beats per minute. Notes keep their times in
    /// seconds whatever the tempo.
    pub fn new(title: &str, tempo: f64) -> Self {
        let microseconds_per_beat = ((60e6 / tempo).round() as u32).clamp(1000, 0xff_ffff);
        Self {
            title: title.into(),
            microseconds_per_beat,
            beats_per_bar: 4,
            instruments: Vec::new(),
            keys: Vec::new(),
            drones: Default::default(),
        }
    }

    /// Gives its bars this many beats, in place of four.
    #[must_use]
    pub fn meter(self, beats_per_bar: u8) -> Self {
        Self { beats_per_bar, ..self }
    }

    /// Adds a note. Those of one drone must come in order of time, and others in any.
    pub fn add(&mut self, note: &Note) {
        if !note.is_playable() {
            return;
        }
        let pitch = note.folded_pitch();
        let (_, program, ring) = general_midi(&note.instrument, pitch);
        let length = if note.length.is_finite() { note.length.into() } else { ring };
        let start = self.tick(note.time);
        let end = self.tick(note.time + length.min(3600.0)).max(start.saturating_add(1));
        if let Some(number) = note.drone {
            // They take channels from the top, and notes from the bottom.
            let taken = self.drones.iter().flatten().count();
            let channel = melodic_channels().nth_back(taken).unwrap_or(0);
            let drone =
                self.drones[usize::from(number)].get_or_insert_with(|| HeldKey::new(channel));
            return drone.follow(note, program, start..end);
        }
        let known = self.instruments.iter().position(|known| known.is(&note.instrument));
        let track = known.unwrap_or(self.instruments.len());
        self.instruments.extend(known.is_none().then(|| note.instrument.clone()));
        self.keys.push(Key::new(track, program, start..end, pitch, note.loudness));
    }

    /// Writes the file. It lasts `seconds`, or until its last note ends. One that has a single part has a
    /// single track; otherwise the first holds only the title and the tempo.
    pub fn write(mut self, seconds: f64, out: impl Write) -> io::Result<()> {
        let end = self.tick(seconds);
        let mut names = Vec::from_iter(
            self.instruments.iter().map(|instrument| general_midi(instrument, 60.0).0.to_owned()),
        );
        let free = melodic_channels().count() - self.drones.iter().flatten().count();
        self.keys.sort_by_key(|key| key.ticks.start);
        let mut tracks =
            Keyboard::play(&self.keys, names.len(), melodic_channels().take(free).collect());
        for (drone, number) in self.drones.into_iter().zip(1..) {
            names.extend(drone.as_ref().map(|_| format!("drone {number}")));
            tracks.extend(drone.map(|drone| drone.finish(end)));
        }
        let tempo = MetaMessage::Tempo(self.microseconds_per_beat.into());
        // A beat is a quarter note, 2⁻², which has 24 MIDI clocks and 8 thirty-second notes.
        let meter = MetaMessage::TimeSignature(self.beats_per_bar, 2, 24, 8);
        let heading = [MetaMessage::TrackName(self.title.as_bytes()), tempo, meter];
        let (format, first) = match tracks.len() {
            0 | 1 => (Format::SingleTrack, tracks.pop().unwrap_or_default()),
            _ => (Format::Parallel, Track::default()),
        };
        let parts = tracks
            .into_iter()
            .zip(&names)
            .map(|(track, name)| track.finish(&[MetaMessage::TrackName(name.as_bytes())], end));
        let header = Header::new(format, Timing::Metrical(TICKS_PER_BEAT.into()));
        Smf { header, tracks: [first.finish(&heading, end)].into_iter().chain(parts).collect() }
            .write_std(out)
    }

    fn tick(&self, seconds: f64) -> u64 {
        let beats = seconds * 1e6 / f64::from(self.microseconds_per_beat);
        (beats * f64::from(TICKS_PER_BEAT)).round() as u64
    }
}

fn melodic_channels() -> impl DoubleEndedIterator<Item = u8> {
    (0..16).filter(|&channel| channel != PERCUSSION)
}

/// An instrument's name, its nearest General MIDI program (from 0), and how many seconds its key is held.
fn general_midi(instrument: &Instrument, pitch: f32) -> (&'static str, u8, f64) {
    match instrument {
        Instrument::Marimba => ("marimba", 12, 0.25),
        Instrument::Bell => ("bell", 14, 1.0),
        Instrument::Pluck => ("pluck", 46, 0.5),
        Instrument::Sine => ("sine", 79, 0.25),
        Instrument::Square => ("square", 80, 0.125),
        Instrument::Bass => ("bass", 38, 0.25),
        Instrument::Drum => ("drum", 117, 0.125),
        Instrument::Tick => ("tick", 115, 0.0625),
        Instrument::Sample(sample) => ("sample", 0, sample.seconds_at(pitch)),
    }
}
