//! The messages of one track.

use midly::num::u28;
use midly::{MetaMessage, MidiMessage, PitchBend, TrackEvent, TrackEventKind};

/// A full bend is two semitones, which is also what players assume.
const BEND_PER_SEMITONE: f32 = 4096.0;

pub(super) fn bend_of(semitones: f32) -> i16 {
    (semitones * BEND_PER_SEMITONE).round() as i16
}

/// A message whose tick has passed goes at once.
#[derive(Default)]
pub(super) struct Track {
    events: Vec<TrackEvent<'static>>,
    now: u64,
}

impl Track {
    pub fn send(&mut self, tick: u64, channel: u8, message: MidiMessage) {
        self.push(tick, TrackEventKind::Midi { channel: channel.into(), message });
    }

    pub fn control(&mut self, tick: u64, channel: u8, controller: u8, value: u8) {
        self.send(
            tick,
            channel,
            MidiMessage::Controller { controller: controller.into(), value: value.into() },
        );
    }

    pub fn bend(&mut self, tick: u64, channel: u8, bend: i16) {
        self.send(tick, channel, MidiMessage::PitchBend { bend: PitchBend::from_int(bend) });
    }

    /// To be sent before a channel is first bent.
    pub fn set_bend_range(&mut self, tick: u64, channel: u8) {
        // Registered parameter 0 is the bend's range; 127 closes the parameter again.
        for (controller, value) in [(101, 0), (100, 0), (6, 2), (38, 0), (101, 127), (100, 127)] {
            self.control(tick, channel, controller, value);
        }
    }

    /// Its events, after those of a `heading`. It lasts at least until `end`.
    pub fn finish<'a>(mut self, heading: &[MetaMessage<'a>], end: u64) -> Vec<TrackEvent<'a>> {
        self.push(end, TrackEventKind::Meta(MetaMessage::EndOfTrack));
        let heading = heading
            .iter()
            .map(|&message| TrackEvent { delta: 0.into(), kind: TrackEventKind::Meta(message) });
        heading.chain(self.events).collect()
    }

    fn push(&mut self, tick: u64, kind: TrackEventKind<'static>) {
        // The format has no gap longer than this, which is 38 hours at 120 beats a minute.
        let gap = tick.saturating_sub(self.now).min(u28::max_value().as_int().into());
        self.now = self.now.max(tick);
        self.events.push(TrackEvent { delta: (gap as u32).into(), kind });
    }
}
