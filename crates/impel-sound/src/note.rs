use crate::Instrument;

/// Each drone needs a MIDI channel of its own, and this leaves three for notes.
pub const MOST_DRONES: usize = 12;

/// One sound at one moment.
#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    /// When it starts, in seconds.
    pub time: f64,
    /// A MIDI note number, which may be fractional: 69 is 440 Hz.
    pub pitch: f32,
    /// From 0 to 1. As with MIDI velocity, amplitude goes with its square.
    pub loudness: f32,
    /// From -1 (left) to 1 (right).
    pub pan: f32,
    /// What plays it.
    pub instrument: Instrument,
    /// Seconds until it is damped; infinite to let it ring.
    pub length: f32,
    /// The id of the body that made it.
    pub body: Option<u64>,
    /// With a number below [`MOST_DRONES`], it starts nothing new: that held voice glides to its pitch,
    /// loudness and pan. The voice fades if no other comes within its `length`.
    pub drone: Option<u8>,
}

impl Note {
    /// A note at full loudness, in the centre, left to ring.
    pub fn new(time: f64, pitch: f32, instrument: Instrument) -> Self {
        Self {
            time,
            pitch,
            loudness: 1.0,
            pan: 0.0,
            instrument,
            length: f32::INFINITY,
            body: None,
            drone: None,
        }
    }

    /// Whether it can be heard at all. Other notes are skipped wherever they turn up.
    pub(crate) fn is_playable(&self) -> bool {
        let numbers = [self.pitch, self.loudness, self.pan];
        self.time.is_finite()
            && numbers.iter().all(|number| number.is_finite())
            && self.drone.map_or(self.loudness > 0.0, |number| usize::from(number) < MOST_DRONES)
            && self.length > 0.0
    }

    /// The pitch, moved by whole octaves into MIDI's range.
    pub(crate) fn folded_pitch(&self) -> f32 {
        match self.pitch {
            pitch if pitch > 127.0 => 127.0 - (127.0 - pitch).rem_euclid(12.0),
            pitch if pitch < 0.0 => pitch.rem_euclid(12.0),
            pitch => pitch,
        }
    }
}

/// The frequency of a MIDI pitch, in hertz.
pub fn frequency(pitch: f32) -> f64 {
    440.0 * libm::exp2((f64::from(pitch) - 69.0) / 12.0)
}

/// The first multiple of `grid` seconds that is not before `time`.
///
/// A note can only wait, since its cause is unknown until it happens. One that misses a beat by
/// under a millisecond counts as on it and stays where it is, so that rounding in a steady rhythm
/// cannot push it to the next.
pub fn quantise(time: f64, grid: f64) -> f64 {
    let grace = (grid / 4.0).min(1e-3);
    (((time - grace) / grid).ceil() * grid).max(time)
}
