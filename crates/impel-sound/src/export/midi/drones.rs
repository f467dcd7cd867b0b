//! A drone as a key that is held, and bent. It is struck again whenever its pitch jumps, or goes beyond a
//! bend's reach. Its loudness is the channel's expression.

use std::ops::Range;

use midly::MidiMessage;

use super::track::{Track, bend_of};
use crate::Note;

/// In semitones: a little short of a full bend.
const REACH: f32 = 1.9;
/// In semitones: a change in one step that is a new note, and no glide.
const JUMP: f32 = 0.9;
const PAN: u8 = 10;
const EXPRESSION: u8 = 11;
const VELOCITY: u8 = 100;

pub(super) struct HeldKey {
    track: Track,
    channel: u8,
    /// The key that is down, with the pitch that it was last bent to, and the tick until which it may stay.
    down: Option<(u8, f32, u64)>,
    /// As they were last sent.
    program: Option<u8>,
    bend: Option<i16>,
    controls: [Option<u8>; 2],
}

impl HeldKey {
    pub fn new(channel: u8) -> Self {
        let mut track = Track::default();
        track.set_bend_range(0, channel);
        Self { track, channel, down: None, program: None, bend: None, controls: [None; 2] }
    }

    pub fn follow(&mut self, note: &Note, program: u8, ticks: Range<u64>) {
        let (tick, channel, pitch) = (ticks.start, self.channel, note.pitch.clamp(0.0, 127.0));
        let expression = (note.loudness * 127.0).round().clamp(0.0, 127.0) as u8;
        let goes_on = |&(key, last, until): &(u8, f32, u64)| {
            (pitch - f32::from(key)).abs() <= REACH && (pitch - last).abs() < JUMP && tick <= until
        };
        if expression == 0
            || self.program != Some(program)
            || !self.down.as_ref().is_some_and(goes_on)
        {
            self.release(tick);
        }
        if expression == 0 {
            return;
        }
        if self.program.replace(program) != Some(program) {
            self.track.send(tick, channel, MidiMessage::ProgramChange { program: program.into() });
        }
        let key = self.down.map_or(pitch.round() as u8, |down| down.0);
        let bend = bend_of(pitch - f32::from(key));
        if self.bend.replace(bend) != Some(bend) {
            self.track.bend(tick, channel, bend);
        }
        let pan = (64.0 + 63.0 * note.pan.clamp(-1.0, 1.0)).round() as u8;
        for (sent, (controller, value)) in
            self.controls.iter_mut().zip([(EXPRESSION, expression), (PAN, pan)])
        {
            if sent.replace(value) != Some(value) {
                self.track.control(tick, channel, controller, value);
            }
        }
        if self.down.replace((key, pitch, ticks.end)).is_none() {
            self.track.send(
                tick,
                channel,
                MidiMessage::NoteOn { key: key.into(), vel: VELOCITY.into() },
            );
        }
    }

    pub fn finish(mut self, end: u64) -> Track {
        self.release(end);
        self.track
    }

    fn release(&mut self, tick: u64) {
        if let Some((key, _, until)) = self.down.take() {
            self.track.send(
                tick.min(until),
                self.channel,
                MidiMessage::NoteOff { key: key.into(), vel: 64.into() },
            );
        }
    }
}
