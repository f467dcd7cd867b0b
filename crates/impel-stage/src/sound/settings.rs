//! The `[sound]` table.

use impel::params::{Interval, Params};
use impel::{Error, Formula, Result, Selection};
use impel_sound::{Effects, MOST_DRONES};

use super::names::{InstrumentName, ScaleName};

/// Makes hits play notes, and holds drones. Nothing here changes how a scene moves.
#[derive(Clone, Debug, PartialEq, Params)]
#[param(check = Sound::check, constructor = unchecked)]
pub(crate) struct Sound {
    /// The speeds of a body that play the lowest and the highest note. Without it, only the hits
    /// that have a `pitch` or `notes` are heard.
    #[param(unit = "length/s", range = NON_NEGATIVE, no_builder)]
    pub(super) speeds: Option<Vec<f64>>,
    /// The notes that may be played.
    #[param(default = ScaleName::Pentatonic, no_builder)]
    pub(super) scale: ScaleName,
    /// A Scala `.scl` file, in place of `scale`.
    #[param(no_builder)]
    pub(super) scala: Option<String>,
    /// The lowest note; 60 is middle C.
    #[param(default = 60.0, unit = "MIDI note", range = between(0.0, 127.0), no_builder)]
    pub(super) root: f64,
    /// How many times the scale repeats between the lowest and the highest note.
    #[param(default = 3.0, range = between(0.0, 10.0), no_builder)]
    pub(super) octaves: f64,
    /// What plays the notes.
    #[param(default = InstrumentName::Marimba, no_builder)]
    pub(super) instrument: InstrumentName,
    /// A WAV file, in place of `instrument`.
    #[param(no_builder)]
    pub(super) sample: Option<String>,
    /// The note that `sample` is a recording of.
    #[param(default = 60.0, unit = "MIDI note", range = between(0.0, 127.0), no_builder)]
    pub(super) sample_pitch: f32,
    #[param(flatten, no_builder)]
    pub(super) tune: Tune,
    /// A gain on the whole sound. A limiter keeps it from clipping.
    #[param(default = 1.0, range = between(0.0, 4.0), no_builder)]
    volume: f32,
    /// How loud each echo is against the one before.
    #[param(default = 0.0, range = between(0.0, 0.9), no_builder)]
    echo: f32,
    /// The time between echoes.
    #[param(default = 0.375, unit = "s", range = between(0.01, 2.0), no_builder)]
    echo_time: f32,
    /// How much of a room is heard.
    #[param(default = 0.0, range = UNIT, no_builder)]
    reverb: f32,
    /// How long the room rings.
    #[param(default = 2.0, unit = "s", range = between(0.1, 20.0), no_builder)]
    reverb_time: f32,
    /// Makes each note wait for the next subdivision of a beat. Without it, a note starts on its
    /// hit.
    #[param(unit = "beats/min", range = between(10.0, 1000.0), no_builder)]
    pub(super) tempo: Option<f64>,
    /// How many places a note can fall on in each beat of `tempo`.
    #[param(default = 4, range = between(1.0, 64.0), no_builder)]
    pub(super) subdivision: u32,
    /// How many beats make a bar, for the times of tracks and rules.
    #[param(default = 4, range = between(1.0, 64.0), no_builder)]
    meter: u32,
    /// The x that is heard on the far left, and the x on the far right. Without it, they follow
    /// the bounds, or else the walls, or else the bodies at the start.
    #[param(unit = "length", range = COORDINATE, no_builder)]
    pub(super) pan: Option<Vec<f32>>,
    /// Whether hits play notes. A toy's own sounds and plucked springs play either way.
    #[param(default = true, no_builder)]
    pub(super) hits: bool,
    /// Walls with a sound of their own. A sensor listed here plays when it is crossed.
    #[param(default, no_builder)]
    pub(super) wall: Vec<WallSound>,
    /// Groups or bodies with a sound of their own. The last that applies to a body counts.
    #[param(default, no_builder)]
    pub(super) group: Vec<GroupSound>,
    /// Held voices that follow formulas. There are at most 12.
    #[param(default, no_builder)]
    pub(super) drone: Vec<Drone>,
    /// Lets springs be plucked.
    #[param(no_builder)]
    pub(super) springs: Option<Strings>,
}

/// The sound of one wall.
#[derive(Clone, Debug, PartialEq, Params)]
#[param(constructor = unchecked)]
pub(super) struct WallSound {
    /// The wall's name.
    #[param(no_builder)]
    pub name: String,
    #[param(flatten, no_builder)]
    pub voice: Voice,
}

/// The sound of some bodies.
#[derive(Clone, Debug, PartialEq, Params)]
#[param(constructor = unchecked)]
pub(super) struct GroupSound {
    /// The group, body or list of them.
    #[param(no_builder)]
    pub on: Selection,
    #[param(flatten, no_builder)]
    pub voice: Voice,
}

/// A held voice.
#[derive(Clone, Debug, PartialEq, Params)]
#[param(constructor = unchecked)]
pub(super) struct Drone {
    /// What paths call it.
    #[param(no_builder)]
    name: Option<String>,
    /// Whose tone it sustains.
    #[param(default = InstrumentName::Sine, no_builder)]
    pub instrument: InstrumentName,
    /// Its note; by default, the `root`.
    #[param(unit = "MIDI note", no_builder)]
    pub pitch: Option<Formula>,
    /// Whether its pitch moves to the nearest note of the scale.
    #[param(default = false, no_builder)]
    pub snap: bool,
    /// Its gain, from 0 to 4.
    #[param(default = Formula::from("1"), no_builder)]
    pub volume: Formula,
    /// From -1 on the left to 1 on the right.
    #[param(default, no_builder)]
    pub pan: Formula,
}

/// What decides a note's pitch and loudness, in place of the speed.
#[derive(Clone, Debug, PartialEq, Params)]
#[param(check = Tune::check)]
pub(super) struct Tune {
    /// The note, as a number or a formula about the body, which may also name the speed of the `impact`.
    #[param(unit = "MIDI note", no_builder)]
    pub pitch: Option<Formula>,
    /// Whether `pitch`, or that of a string's tension, moves to the nearest note of the scale.
    #[param(no_builder)]
    pub snap: Option<bool>,
    /// Notes to play in turn, one for each hit, in place of `pitch`.
    #[param(unit = "MIDI note", range = between(0.0, 127.0), no_builder)]
    pub notes: Option<Vec<f64>>,
    /// How many of the `notes` have been played so far.
    #[param(default = 0, range = between(0.0, 4e18), no_builder)]
    pub played: u64,
    /// A formula like `pitch`, from 0 to 1. By default a faster impact is louder, if `sound` has `speeds`.
    #[param(no_builder)]
    pub loudness: Option<Formula>,
}

impl Tune {
    pub fn has_pitch(&self) -> bool {
        self.pitch.is_some() || self.notes.is_some()
    }

    fn check(&self) -> Result<()> {
        let number = self.pitch.as_ref().and_then(|pitch| pitch.to_string().parse::<f64>().ok());
        number
            .map_or(Ok(()), |number| Interval::between(0.0, 127.0).check(number))
            .map_err(|error| error.at("pitch"))?;
        match &self.notes {
            Some(notes) if notes.is_empty() => {
                Err(Error::invalid("needs at least one note").at("notes"))
            }
            Some(_) if self.pitch.is_some() => {
                Err(Error::invalid("cannot be given with `notes`").at("pitch"))
            }
            _ => Ok(()),
        }
    }
}

/// Springs as strings. Springs that are joined end to end make one string, which plays an octave
/// higher for each halving of its rest length. The longest plays the root.
#[derive(Clone, Debug, PartialEq, Params)]
#[param(constructor = unchecked)]
pub(super) struct Strings {
    /// The bodies that pluck a string by crossing it. Without it, all that have no spring.
    #[param(no_builder)]
    pub plucked_by: Option<Selection>,
    /// The tension at which a string plays the note of its length. With it, four times the tension is an
    /// octave higher, as in a real string, and a slack one is silent.
    #[param(unit = "force", range = POSITIVE, no_builder)]
    pub tension: Option<f64>,
    /// How long a string ignores further plucks after one.
    #[param(default = 0.1, unit = "s", range = NON_NEGATIVE, no_builder)]
    pub pause: f64,
    #[param(flatten, no_builder)]
    pub voice: Voice,
}

/// How a wall, a group or the strings differ from the rest of the scene.
#[derive(Clone, Debug, PartialEq, Params)]
pub(super) struct Voice {
    /// Its instrument. Without it, a wall or a group has the scene's, and springs have `pluck`.
    #[param(no_builder)]
    pub instrument: Option<InstrumentName>,
    /// A WAV file, in place of `instrument`.
    #[param(no_builder)]
    pub sample: Option<String>,
    /// The note that `sample` is a recording of.
    #[param(default = 60.0, unit = "MIDI note", range = between(0.0, 127.0), no_builder)]
    pub sample_pitch: f32,
    #[param(flatten, no_builder)]
    pub tune: Tune,
    /// Moves its notes up or down.
    #[param(default = 0.0, unit = "semitones", range = between(-127.0, 127.0), no_builder)]
    pub transpose: f64,
    /// A gain on its notes; at 0 it plays none.
    #[param(default = 1.0, range = between(0.0, 4.0), no_builder)]
    pub volume: f32,
}

impl Sound {
    pub(super) fn effects(&self) -> Effects {
        let Self { volume, echo, echo_time, reverb, reverb_time, .. } = *self;
        Effects { volume, echo, echo_time, reverb, reverb_time }
    }

    /// The path and the voice of each wall, each group and the strings, in that order.
    pub(super) fn voices(&self) -> impl Iterator<Item = (String, &Voice)> {
        let walls =
            self.wall.iter().zip(0..).map(|(wall, at)| (format!("sound.wall[{at}]"), &wall.voice));
        let groups = self
            .group
            .iter()
            .zip(0..)
            .map(|(group, at)| (format!("sound.group[{at}]"), &group.voice));
        walls
            .chain(groups)
            .chain(self.springs.iter().map(|strings| ("sound.springs".into(), &strings.voice)))
    }

    fn check(&self) -> Result<()> {
        let refuse = |key: &str, message: &str| Err(Error::invalid(message).at(key));
        if self.speeds.as_ref().is_some_and(|ends| ends.len() != 2 || ends[0] >= ends[1]) {
            return refuse("speeds", "must be a low speed and a higher one, such as [2, 12]");
        }
        if self.drone.len() > MOST_DRONES {
            return refuse("drone", &format!("a scene can have at most {MOST_DRONES} drones"));
        }
        if self.pan.as_ref().is_some_and(|ends| ends.len() != 2 || ends[0] == ends[1]) {
            return refuse("pan", "must be two different values of x, such as [-10, 10]");
        }
        Ok(())
    }
}
