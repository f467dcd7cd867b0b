//! The sounds of a bat-and-ball game, all in A minor so that cues and backing agree.
//!
//! `pace` runs from 0 for a ball just served to 1 for one at top speed.

use crate::{Instrument, Note};

/// Something that happened in the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    /// Two rising beeps.
    Serve,
    /// A low, short beep.
    Wall,
    /// A beep that climbs with the pace.
    Paddle,
    /// Three falling beeps.
    Goal,
    /// A short fanfare.
    Win,
}

impl Cue {
    /// Its notes, the first at `time` seconds. `pan` is from -1 (left) to 1 (right).
    pub fn notes(self, time: f64, pan: f32, pace: f32) -> impl Iterator<Item = Note> {
        const CLIMB: &[f32] = &[69.0, 72.0, 74.0, 76.0, 79.0, 81.0];
        let rung = (pace.clamp(0.0, 1.0) * (CLIMB.len() - 1) as f32).round() as usize;
        let (pitches, gap, loudness): (&[f32], f32, f32) = match self {
            Self::Serve => (&[64.0, 69.0], 0.08, 0.7),
            Self::Wall => (&[57.0], 0.05, 0.75),
            Self::Paddle => (&CLIMB[rung..=rung], 0.09, 0.9),
            Self::Goal => (&[64.0, 60.0, 52.0], 0.12, 0.85),
            Self::Win => (&[69.0, 72.0, 76.0, 81.0, 76.0, 81.0], 0.12, 0.85),
        };
        pitches.iter().enumerate().map(move |(index, &pitch)| {
            let is_ending = index > 1 && index + 1 == pitches.len();
            let length = gap * if is_ending { 2.5 } else { 0.7 };
            let start = time + index as f64 * f64::from(gap);
            Note { loudness, pan, length, ..Note::new(start, pitch, Instrument::Square) }
        })
    }
}

/// A four-bar loop of bass, drum and harp whose tempo follows the ball.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Backing {
    /// Eighth notes since the start.
    position: f64,
}

/// The bass note and the chord above it, for each bar: A minor, F, C, G.
const BARS: [(f32, [f32; 3]); 4] = [
    (45.0, [57.0, 60.0, 64.0]),
    (41.0, [57.0, 60.0, 65.0]),
    (48.0, [55.0, 60.0, 64.0]),
    (43.0, [55.0, 59.0, 62.0]),
];

impl Backing {
    /// Beats per minute at `pace`: from 96 to 176.
    pub fn tempo(pace: f32) -> f64 {
        96.0 + 80.0 * f64::from(if pace > 0.0 { pace.min(1.0) } else { 0.0 })
    }

    /// Goes back to the first beat.
    pub fn restart(&mut self) {
        self.position = 0.0;
    }

    /// Adds the notes of the `seconds` that follow `time`.
    pub fn advance(&mut self, time: f64, seconds: f64, pace: f32, notes: &mut Vec<Note>) {
        let eighth = 30.0 / Self::tempo(pace);
        let from = self.position;
        self.position += seconds / eighth;
        for count in from.ceil() as u64..self.position.ceil() as u64 {
            let start = time + (count as f64 - from) * eighth;
            let mut add = |pitch, instrument, loudness, pan| {
                let length = 0.8 * eighth as f32;
                notes.push(Note { loudness, pan, length, ..Note::new(start, pitch, instrument) });
            };
            let (bass, chord) = BARS[(count / 8 % 4) as usize];
            let place = (count % 8) as usize;
            if let Some(leap) = [Some(0.0), None, Some(0.0), Some(12.0)][place % 4] {
                add(bass + leap, Instrument::Bass, 0.6, 0.0);
            }
            match place % 4 {
                0 => add(36.0, Instrument::Drum, 0.6, 0.0),
                2 => add(88.0, Instrument::Tick, 0.4, 0.25),
                _ => {}
            }
            add(chord[[0, 1, 2, 1, 0, 2, 1, 2][place]], Instrument::Pluck, 0.42, -0.25);
        }
    }

    /// 1 on each beat, falling to 0 by the next: something to draw for those who cannot hear it.
    pub fn pulse(&self) -> f32 {
        1.0 - (self.position / 2.0).fract() as f32
    }
}
