//! `[[track]]`

use impel::params::{Choice, Interval, Kind, ParamType, Params, Value};
use impel::{Error, Result};

use super::{Moment, refuse_idle};

/// Makes a value of the scene follow keys or a formula. It acts before each step.
#[derive(Params)]
#[param(check = Self::check_together)]
pub(crate) struct TrackTable {
    /// What paths call it.
    pub name: Option<String>,
    /// The path of the value, as in `--set`.
    pub set: String,
    /// Each is `[time, value]`, and may end with the `ease` that leads to it. Before the first and after the
    /// last, the value holds. Numbers, vectors and colours blend; anything else changes at its time.
    pub keys: Option<Vec<Key>>,
    /// A formula in place of `keys`, or a list of one for each part of a vector or a colour.
    pub formula: Option<Value>,
    /// How it goes from key to key.
    #[param(default = Ease::Linear)]
    pub ease: Ease,
    /// With `true` it starts again after the last key, and with `"mirror"` it goes back and forth.
    #[param(default = Repeat::Never, key = "loop")]
    pub repeat: Repeat,
    /// Switches it on or off.
    #[param(default = true)]
    pub enabled: bool,
}

impl TrackTable {
    fn check_together(&self) -> Result<()> {
        let Some(keys) = &self.keys else {
            let help = "give it `keys` or a `formula`";
            super::require("keys", self.formula.is_some())
                .map_err(|error| error.with_help(help))?;
            let idle = [
                ("ease", self.ease != Ease::Linear, false),
                ("loop", self.repeat != Repeat::Never, false),
            ];
            return refuse_idle(&idle, "a track with a `formula`");
        };
        if keys.is_empty() {
            return Err(Error::invalid("needs at least one key").at("keys"));
        }
        refuse_idle(&[("formula", self.formula.is_some(), false)], "a track with `keys`")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Choice)]
pub(crate) enum Ease {
    Linear,
    Smooth,
    In,
    Out,
    Step,
}

impl Ease {
    /// How far the value has gone, at a share of the time that is below 1.
    pub fn at(self, share: f64) -> f64 {
        match self {
            Self::Linear => share,
            Self::Smooth => share * share * (3.0 - 2.0 * share),
            Self::In => share * share,
            Self::Out => share * (2.0 - share),
            Self::Step => 0.0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Repeat {
    Never,
    Again,
    Mirror,
}

impl ParamType for Repeat {
    fn kind() -> Kind {
        Kind::OneOf(vec![Kind::Bool, Kind::Choice(&["mirror"])])
    }

    fn read(value: &Value) -> Result<Self> {
        let known = [Self::Never, Self::Again, Self::Mirror]
            .into_iter()
            .find(|own| own.write().as_ref() == Some(value));
        known.ok_or_else(|| value.mismatch("true, false or \"mirror\""))
    }

    fn write(&self) -> Option<Value> {
        Some(if *self == Self::Mirror { "mirror".into() } else { (*self == Self::Again).into() })
    }
}

pub(crate) struct Key {
    pub time: Moment,
    pub value: Value,
    pub ease: Option<Ease>,
}

impl ParamType for Key {
    fn kind() -> Kind {
        Kind::Any
    }

    fn read(value: &Value) -> Result<Self> {
        let Some([time, level, rest @ ..]) = value.as_list().filter(|parts| parts.len() <= 3)
        else {
            let help = "a key looks like `[2, 0.5]`, `[2, [10, 0]]` or `[2, 0.5, \"smooth\"]`";
            return Err(value.mismatch("a time and a value").with_help(help));
        };
        if rest.first().is_some_and(|ease| ease.as_number().is_some()) {
            let error = Error::invalid("a key has one value");
            return Err(
                error.with_help("put a vector in brackets of its own, as in `[2, [10, 0]]`")
            );
        }
        let time =
            Moment::read(time).and_then(|time| time.check(Interval::NON_NEGATIVE).map(|()| time));
        let ease = rest.first().map(Ease::read).transpose().map_err(|error| error.at(2))?;
        Ok(Self { time: time.map_err(|error| error.at(0))?, value: level.clone(), ease })
    }

    fn write(&self) -> Option<Value> {
        Some(
            [self.time.write(), Some(self.value.clone()), self.ease.write()]
                .into_iter()
                .flatten()
                .collect(),
        )
    }
}
