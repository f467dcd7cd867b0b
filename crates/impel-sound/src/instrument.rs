//! The instruments. Each built-in one is a set of decaying sine partials, so it is exactly in
//! tune at any pitch and cannot alias.

use std::f32::consts::PI;
use std::sync::Arc;

use crate::Sample;

/// What plays a note.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Instrument {
    /// A wooden bar under a soft mallet.
    #[default]
    Marimba,
    /// A small bell with a long, shimmering ring.
    Bell,
    /// A harp string.
    Pluck,
    /// A plain tone.
    Sine,
    /// An arcade machine's beep.
    Square,
    /// A round, short bass.
    Bass,
    /// A tuned drum.
    Drum,
    /// A dry tick, like a wood block.
    Tick,
    /// A recording, played faster or slower.
    Sample(Arc<Sample>),
}

/// The most partials in a note.
pub(crate) const PARTIALS: usize = 16;

#[derive(Clone, Copy, Default)]
pub(crate) struct Partial {
    /// Its frequency over the note's.
    pub ratio: f32,
    pub amplitude: f32,
    /// Seconds to fall by 60 dB.
    pub ring: f32,
}

/// The outline of a note, in seconds.
pub(crate) struct Envelope {
    pub attack: f32,
    /// The longest that it sounds before it is damped.
    pub hold: f32,
    pub release: f32,
}

/// Rows of ratio, amplitude, and ring in seconds at middle C.
type Modes = [(f32, f32, f32)];

// A marimba's bars are carved until their first overtones are near 4 and 10 times the pitch.
// The brief rows are the mallet's knock.
const MARIMBA: &Modes = &[
    (1.0, 1.0, 1.5),
    (3.99, 0.36, 0.38),
    (9.92, 0.12, 0.12),
    (2.0, 0.04, 0.5),
    (0.62, 0.12, 0.05),
    (2.71, 0.12, 0.035),
    (6.24, 0.07, 0.025),
];

// Each close pair beats slowly, as the split modes of a real bell do.
const BELL: &Modes = &[
    (1.0, 0.62, 4.2),
    (1.0025, 0.18, 3.6),
    (2.0, 0.28, 2.8),
    (2.004, 0.11, 2.4),
    (3.01, 0.17, 1.7),
    (4.17, 0.13, 1.1),
    (5.43, 0.1, 0.7),
    (6.79, 0.06, 0.42),
    (8.21, 0.04, 0.26),
    (10.9, 0.025, 0.12),
];

const BASS: &Modes =
    &[(1.0, 0.9, 1.6), (2.0, 0.45, 0.9), (3.0, 0.25, 0.5), (4.0, 0.12, 0.3), (5.0, 0.07, 0.2)];

// The ratios of a round membrane.
const DRUM: &Modes = &[
    (1.0, 1.0, 0.26),
    (1.59, 0.32, 0.12),
    (2.14, 0.2, 0.08),
    (2.3, 0.14, 0.06),
    (2.92, 0.1, 0.04),
    (4.06, 0.07, 0.025),
];

const TICK: &Modes =
    &[(1.0, 0.8, 0.13), (1.47, 0.35, 0.08), (2.56, 0.3, 0.06), (3.9, 0.2, 0.04), (5.3, 0.1, 0.03)];

impl Instrument {
    /// Those that need no recording.
    pub const BUILT_IN: &[Self] = {
        use Instrument::*;
        &[Marimba, Bell, Pluck, Sine, Square, Bass, Drum, Tick]
    };

    /// As `==`, and quick for two handles on one recording.
    pub(crate) fn is(&self, other: &Self) -> bool {
        matches!((self, other), (Self::Sample(one), Self::Sample(other)) if Arc::ptr_eq(one, other))
            || self == other
    }

    /// The partials of a note, and zeros for the rest. Louder notes are brighter, and higher ones
    /// die sooner.
    pub(crate) fn partials(&self, pitch: f32, loudness: f32) -> [Partial; PARTIALS] {
        let size = libm::exp2f((60.0 - pitch) / 30.0).clamp(0.3, 1.7);
        let brightness = 0.35 + 0.65 * loudness;
        let struck = |modes: &Modes, index: usize| {
            modes.get(index).map_or_else(Partial::default, |&(ratio, amplitude, ring)| Partial {
                ratio,
                amplitude: if ratio > 1.1 { amplitude * brightness } else { amplitude },
                ring: ring * size,
            })
        };
        std::array::from_fn(|index| match self {
            Self::Marimba => struck(MARIMBA, index),
            Self::Bell => struck(BELL, index),
            Self::Bass => struck(BASS, index),
            Self::Drum => struck(DRUM, index),
            Self::Tick => struck(TICK, index),
            Self::Pluck => {
                // Plucking a string at a fraction p of its length feeds harmonic n by sin(n π p).
                let n = (index + 1) as f32;
                let shape = libm::sinf(n * PI * 0.19) / libm::powf(n, 2.1 - 0.7 * loudness);
                let ring = 3.0 * size / (0.7 + 0.27 * n + 0.03 * n * n);
                Partial { ratio: n, amplitude: 1.1 * shape, ring }
            }
            Self::Square => {
                // The taper takes the ripple off the wave's corners, and the edge off its sound.
                let n = (2 * index + 1) as f32;
                let taper = libm::cosf(n * PI / (4 * PARTIALS) as f32);
                Partial { ratio: n, amplitude: 0.62 * taper / n, ring: 2.5 }
            }
            Self::Sine if index == 0 => Partial { ratio: 1.0, amplitude: 1.0, ring: 1.5 },
            Self::Sine | Self::Sample(_) => Partial::default(),
        })
    }

    pub(crate) fn envelope(&self) -> Envelope {
        let (attack, hold, release) = match self {
            Self::Square => (0.002, 0.11, 0.04),
            Self::Sine | Self::Bass => (0.004, f32::INFINITY, 0.05),
            Self::Pluck => (0.0015, f32::INFINITY, 0.08),
            Self::Marimba | Self::Bell | Self::Drum | Self::Tick => (0.001, f32::INFINITY, 0.08),
            Self::Sample(_) => (0.0004, f32::INFINITY, 0.03),
        };
        Envelope { attack, hold, release }
    }
}
