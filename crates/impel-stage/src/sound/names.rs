//! The scales and instruments that a scene can name.

use impel::params::Choice;
use impel_sound::{Instrument, Scale};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Choice)]
pub(super) enum ScaleName {
    Pentatonic,
    MinorPentatonic,
    Major,
    Minor,
    HarmonicMinor,
    Dorian,
    Phrygian,
    Lydian,
    Mixolydian,
    Blues,
    Hirajoshi,
    WholeTone,
    Chromatic,
}

impl ScaleName {
    pub fn scale(self) -> Scale {
        Scale::tempered(match self {
            Self::Pentatonic => &[2, 4, 7, 9],
            Self::MinorPentatonic => &[3, 5, 7, 10],
            Self::Major => &[2, 4, 5, 7, 9, 11],
            Self::Minor => &[2, 3, 5, 7, 8, 10],
            Self::HarmonicMinor => &[2, 3, 5, 7, 8, 11],
            Self::Dorian => &[2, 3, 5, 7, 9, 10],
            Self::Phrygian => &[1, 3, 5, 7, 8, 10],
            Self::Lydian => &[2, 4, 6, 7, 9, 11],
            Self::Mixolydian => &[2, 4, 5, 7, 9, 10],
            Self::Blues => &[3, 5, 6, 7, 10],
            Self::Hirajoshi => &[2, 3, 7, 8],
            Self::WholeTone => &[2, 4, 6, 8, 10],
            Self::Chromatic => &[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11],
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Choice)]
pub(super) enum InstrumentName {
    Marimba,
    Bell,
    Pluck,
    Sine,
    Square,
    Bass,
    Drum,
    Tick,
}

impl InstrumentName {
    pub fn instrument(self) -> Instrument {
        match self {
            Self::Marimba => Instrument::Marimba,
            Self::Bell => Instrument::Bell,
            Self::Pluck => Instrument::Pluck,
            Self::Sine => Instrument::Sine,
            Self::Square => Instrument::Square,
            Self::Bass => Instrument::Bass,
            Self::Drum => Instrument::Drum,
            Self::Tick => Instrument::Tick,
        }
    }
}
