//! What is known about a parameter without an instance.

use std::fmt;

use super::Value;
use crate::{Error, Result};

/// One parameter's declaration.
///
/// ```
/// use impel::params::{Kind, Value};
/// use impel::{Params, Settings};
///
/// let rate = &Settings::declared()[0];
/// assert_eq!((rate.name, rate.unit, &rate.kind), ("rate", "1/s", &Kind::Number));
/// assert_eq!(rate.default, Some(Value::Number(60.0)));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Param {
    /// Its key in a scene file.
    pub name: &'static str,
    /// What it means.
    pub doc: &'static str,
    /// Its unit, or nothing for a pure number.
    pub unit: &'static str,
    /// The shape of its value.
    pub kind: Kind,
    /// Its legal numbers.
    pub range: Interval,
    /// Its value when not given. An optional parameter may have none.
    pub default: Option<Value>,
    /// Whether it must be given.
    pub required: bool,
}

/// The shape of a parameter's value.
///
/// [`Param`] has an example.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Kind {
    /// True or false.
    Bool,
    /// A whole number.
    Integer,
    /// A number.
    Number,
    /// Text.
    Text,
    /// A list of this many numbers.
    Vector(usize),
    /// One of these words.
    Choice(&'static [&'static str]),
    /// A list of any length.
    List(Box<Kind>),
    /// A table with these keys.
    Table(Vec<Param>),
    /// Any one of these.
    OneOf(Vec<Kind>),
    /// A [`Formula`](crate::Formula): text, or a number.
    Formula,
    /// A [`Color`](crate::Color): text as in CSS.
    Color,
    /// A [`BodyKey`](crate::BodyKey): a name, or an id.
    Body,
    /// A [`Selection`](crate::Selection): a group, a body, or a list of them.
    Selection,
    /// A [`Target`](crate::Target) in this many dimensions: a point, a body, or
    /// `{ nearest = "group" }`.
    Target(usize),
    /// Any value at all. What it must be depends on another parameter.
    Any,
}

impl Kind {
    /// Whether a value has this shape, at a glance. Not part of the stable API.
    #[doc(hidden)]
    pub fn fits(&self, value: &Value) -> bool {
        match (self, value) {
            (Self::Bool, Value::Bool(_))
            | (Self::Number | Self::Integer | Self::Body, Value::Integer(_))
            | (Self::Number, Value::Number(_))
            | (
                Self::Text | Self::Formula | Self::Color | Self::Body | Self::Selection,
                Value::Text(_),
            )
            | (Self::Vector(_) | Self::Selection, Value::List(_))
            | (Self::Table(_), Value::Table(_))
            | (Self::Any, _) => true,
            (Self::List(item), Value::List(items)) => items.first().is_none_or(|it| item.fits(it)),
            (Self::Choice(words), Value::Text(word)) => words.contains(&word.as_str()),
            _ => false,
        }
    }

    /// Of a choice of shapes, the first that a value has; else itself. Not part of the stable API.
    #[doc(hidden)]
    pub fn form_of(&self, value: &Value) -> &Self {
        match self {
            Self::OneOf(forms) => forms.iter().find(|form| form.fits(value)).unwrap_or(self),
            _ => self,
        }
    }
}

/// The numbers that a parameter may take. They are always finite.
///
/// ```
/// use impel::params::Interval;
///
/// assert!(Interval::UNIT.contains(1.0) && !Interval::POSITIVE.contains(0.0));
/// assert_eq!(Interval::between(2.0, 3.0).to_string(), "from 2 to 3");
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    low: f64,
    high: f64,
    excludes_low: bool,
}

impl Interval {
    /// Any finite number.
    pub const ANY: Self = Self::at_least(f64::NEG_INFINITY);
    /// Zero or more.
    pub const NON_NEGATIVE: Self = Self::at_least(0.0);
    /// More than zero.
    pub const POSITIVE: Self = Self { excludes_low: true, ..Self::NON_NEGATIVE };
    /// From 0 to 1.
    pub const UNIT: Self = Self::between(0.0, 1.0);
    /// What a part of a position or velocity may be.
    pub const COORDINATE: Self = Self::between(-1e15, 1e15);
    /// What a radius or other distance may be.
    pub const LENGTH: Self = Self::between(0.0, 1e15);
    /// A distance that is more than zero.
    pub const POSITIVE_LENGTH: Self = Self { excludes_low: true, ..Self::LENGTH };

    /// From `low` to `high`, both included.
    pub const fn between(low: f64, high: f64) -> Self {
        Self { low, high, excludes_low: false }
    }

    /// `low` or more.
    pub const fn at_least(low: f64) -> Self {
        Self::between(low, f64::INFINITY)
    }

    /// The lower end, if there is one.
    pub fn low(self) -> Option<f64> {
        self.low.is_finite().then_some(self.low)
    }

    /// The upper end, if there is one. It is legal itself.
    pub fn high(self) -> Option<f64> {
        self.high.is_finite().then_some(self.high)
    }

    /// Whether the lower end is itself illegal.
    pub fn excludes_low(self) -> bool {
        self.excludes_low
    }

    /// Whether a number is legal.
    pub fn contains(self, number: f64) -> bool {
        let above = if self.excludes_low { number > self.low } else { number >= self.low };
        number.is_finite() && above && number <= self.high
    }

    /// Refuses a number that is not legal.
    pub fn check(self, number: f64) -> Result<()> {
        if self.contains(number) { Ok(()) } else { Err(self.refusal(number)) }
    }

    /// Compares at the number's own precision, so that an end such as 0.1 or π is legal.
    pub(crate) fn check_f32(self, number: f32) -> Result<()> {
        let narrow = |end: f64| f64::from(end as f32);
        if (Self { low: narrow(self.low), high: narrow(self.high), ..self }).contains(number.into())
        {
            return Ok(());
        }
        Err(self.refusal(Value::from(number).as_number().unwrap_or(f64::NAN)))
    }

    #[cold]
    fn refusal(self, number: f64) -> Error {
        let legal = if number.is_finite() { self } else { Self::ANY };
        Error::invalid(format!("must be {legal}, not {}", Brief(number)))
    }
}

impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.low().map(Brief), self.high().map(Brief), self.excludes_low) {
            (Some(low), Some(high), false) => write!(f, "from {low} to {high}"),
            (Some(low), Some(high), true) => write!(f, "above {low} and at most {high}"),
            (Some(low), None, false) => write!(f, "at least {low}"),
            (Some(low), None, true) => write!(f, "above {low}"),
            (None, Some(high), _) => write!(f, "at most {high}"),
            (None, None, _) => f.write_str("a finite number"),
        }
    }
}

/// A number without a long run of zeros.
struct Brief(f64);

impl fmt::Display for Brief {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plain = self.0 == 0.0 || (1e-4..1e9).contains(&self.0.abs());
        if plain { write!(f, "{}", self.0) } else { write!(f, "{:e}", self.0) }
    }
}
