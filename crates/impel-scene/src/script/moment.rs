//! Times in seconds, beats or bars.

use impel::params::{Interval, Kind, ParamType, Value};
use impel::{Error, Result};

/// A time since the world began, or a length of time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Moment {
    count: f64,
    unit: Unit,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Unit {
    Seconds,
    Beats,
    Bars,
}

/// A word comes before any that it ends with.
const UNITS: [(&str, Unit); 5] = [
    ("beats", Unit::Beats),
    ("beat", Unit::Beats),
    ("bars", Unit::Bars),
    ("bar", Unit::Bars),
    ("s", Unit::Seconds),
];

/// The lengths of a beat and of a bar, in seconds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tempo {
    pub beat: f64,
    pub bar: f64,
}

impl Tempo {
    /// What formulas call the beats and the bars that have passed.
    pub const NAMES: [&str; 2] = ["beat", "bar"];

    /// That of a scene's `[sound]`, if it has one. Whoever plays the sound checks that table.
    pub fn of(tree: &Value) -> Option<Self> {
        let number = |key| {
            tree.get("sound")?
                .get(key)?
                .as_number()
                .filter(|number| *number >= 1.0 && number.is_finite())
        };
        let beat = 60.0 / number("tempo")?;
        Some(Self { beat, bar: beat * number("meter").unwrap_or(4.0) })
    }
}

impl Moment {
    pub fn seconds(self, tempo: Option<Tempo>) -> Result<f64> {
        match (self.unit, tempo) {
            (Unit::Seconds, _) => Ok(self.count),
            (Unit::Beats, Some(tempo)) => Ok(self.count * tempo.beat),
            (Unit::Bars, Some(tempo)) => Ok(self.count * tempo.bar),
            (_, None) => {
                Err(Error::invalid("beats and bars need a tempo")
                    .with_help("give [sound] a `tempo`"))
            }
        }
    }
}

impl ParamType for Moment {
    fn kind() -> Kind {
        Kind::OneOf(vec![Kind::Number, Kind::Text])
    }

    fn read(value: &Value) -> Result<Self> {
        let worded = |text: &str| {
            let (count, unit) = UNITS
                .iter()
                .find_map(|(word, unit)| Some((text.trim().strip_suffix(word)?, *unit)))?;
            Some(Self { count: count.trim().parse().ok()?, unit })
        };
        let moment = value.as_number().map(|count| Self { count, unit: Unit::Seconds });
        let moment = moment.or_else(|| worded(value.as_text()?));
        moment
            .ok_or_else(|| value.mismatch("seconds, or a time such as \"4 bars\" or \"1.5 beats\""))
    }

    fn write(&self) -> Option<Value> {
        let word = UNITS.iter().find(|(_, unit)| *unit == self.unit && *unit != Unit::Seconds);
        Some(word.map_or(self.count.into(), |(word, _)| format!("{} {word}", self.count).into()))
    }

    fn check(&self, range: Interval) -> Result<()> {
        range.check(self.count)
    }
}
