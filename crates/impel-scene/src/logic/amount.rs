//! The values that tracks and rules give: written out, or worked out from formulas.

use impel::params::{Interval, Kind, ParamType, Value};
use impel::{Color, Error, Formula, Result};

use super::target::Target;

#[derive(Clone, Debug)]
pub(super) enum Amount {
    /// In the form that [`Target::as_numbers`] gives, if it has one.
    Written(Value),
    Formula(Formula),
    List(Vec<Amount>),
}

impl Amount {
    /// Reads what a rule gives a target. Text that stands where a number belongs is a formula.
    pub fn read(value: &Value, target: &Target) -> Result<Self> {
        let value = target.in_unit(value);
        let is_formula = match &*value {
            Value::Text(_) => matches!(target.kind, Kind::Number | Kind::Integer | Kind::Bool),
            list => has_text(list) && target.takes_lists(),
        };
        match is_formula {
            true => Self::of_formulas(&value),
            false => {
                Ok(Self::Written(target.as_numbers(&value)?.unwrap_or_else(|| value.into_owned())))
            }
        }
    }

    /// A formula, or lists of them.
    pub fn of_formulas(value: &Value) -> Result<Self> {
        let Some(parts) = value.as_list() else { return Formula::read(value).map(Self::Formula) };
        map_parts(parts, Self::of_formulas).map(Self::List)
    }

    /// Its value, given that of each formula.
    pub fn work_out(&self, evaluate: &dyn Fn(&Formula) -> Result<f64>) -> Result<Value> {
        match self {
            Self::Written(value) => Ok(value.clone()),
            Self::Formula(formula) => match evaluate(formula)? {
                number if number.is_finite() => Ok(number.into()),
                number => Err(Error::invalid(format!("the formula came to {number}"))
                    .with_help("guard it with `if`, `max` or `clamp`")),
            },
            Self::List(parts) => map_parts(parts, |part| part.work_out(evaluate)).map(Value::List),
        }
    }
}

/// An error names the part that it is about.
fn map_parts<T, U>(parts: &[T], change: impl Fn(&T) -> Result<U>) -> Result<Vec<U>> {
    parts.iter().enumerate().map(|(at, part)| change(part).map_err(|error| error.at(at))).collect()
}

fn has_text(value: &Value) -> bool {
    value
        .as_list()
        .is_some_and(|parts| parts.iter().any(|part| part.as_text().is_some() || has_text(part)))
}

/// A number, or lists of them, with each one changed.
fn map_numbers(value: &Value, change: &dyn Fn(f64) -> Result<Value>) -> Result<Value> {
    match value {
        Value::List(parts) => map_parts(parts, |part| map_numbers(part, change)).map(Value::List),
        number => change(f64::read(number)?),
    }
}

/// Joins two numbers, or two lists of them that are alike, part by part.
pub(super) fn combine(one: &Value, other: &Value, join: &dyn Fn(f64, f64) -> f64) -> Option<Value> {
    match (one, other) {
        (Value::Number(one), Value::Number(other)) => Some(join(*one, *other).into()),
        (Value::List(ones), Value::List(others)) if ones.len() == others.len() => ones
            .iter()
            .zip(others)
            .map(|(one, other)| combine(one, other, join))
            .collect::<Option<_>>()
            .map(Value::List),
        _ => None,
    }
}

fn holds_numbers(kind: &Kind) -> bool {
    match kind {
        Kind::Number | Kind::Integer | Kind::Vector(_) | Kind::Target(_) => true,
        Kind::List(item) => holds_numbers(item),
        Kind::OneOf(forms) => forms.iter().any(|form| matches!(form, Kind::Vector(_))),
        _ => false,
    }
}

/// While a value is blended or worked out, it is a [`Value::Number`] or lists of them, whatever its key takes.
impl Target {
    fn takes_numbers(&self) -> bool {
        matches!(self.kind, Kind::Number | Kind::Integer | Kind::Formula)
    }

    fn takes_lists(&self) -> bool {
        !self.takes_numbers() && holds_numbers(&self.kind)
            || matches!(self.kind, Kind::Color | Kind::Any)
    }

    /// A written value in that form, if it can be blended. It must be within the key's range.
    pub(super) fn as_numbers(&self, value: &Value) -> Result<Option<Value>> {
        let value = &*self.in_unit(value);
        match (&self.kind, value) {
            (Kind::Color, _) => Ok(Some(
                Color::read(value)?
                    .to_array()
                    .map(|part| f64::from(part) / 255.0)
                    .into_iter()
                    .collect(),
            )),
            (Kind::Formula, Value::Text(_)) => Ok(None),
            (Kind::Vector(_), _) | (_, Value::List(_)) if holds_numbers(&self.kind) => {
                self.checked(value)
            }
            _ if self.takes_numbers() => self.checked(value),
            _ => Ok(None),
        }
    }

    fn checked(&self, value: &Value) -> Result<Option<Value>> {
        self.check_shape(value)?;
        map_numbers(value, &|number| self.range.check(number).map(|()| number.into())).map(Some)
    }

    /// Refuses a number where a list belongs, and the reverse.
    pub(super) fn check_shape(&self, value: &Value) -> Result<()> {
        let length = value.as_list().map(<[_]>::len);
        let wanted = match self.kind {
            Kind::Any => return Ok(()),
            Kind::Vector(parts) | Kind::Target(parts) if length != Some(parts) => {
                format!("a list of {parts}")
            }
            Kind::Color if !matches!(length, Some(3 | 4)) => {
                "a list of red, green, blue and perhaps opacity".into()
            }
            _ if self.takes_lists() && length.is_none() => "a list".into(),
            _ if self.takes_lists() => return Ok(()),
            _ if self.takes_numbers() || self.kind == Kind::Bool => match length {
                Some(_) => "one number".into(),
                None => return Ok(()),
            },
            _ => {
                return Err(Error::invalid("this key takes no numbers, so no formula can give it"));
            }
        };
        Err(if length.is_some() {
            value.mismatch(&wanted)
        } else {
            Error::invalid(format!("expected {wanted}"))
        })
    }

    /// From that form to what the key takes. A number that is out of range is taken to the end of it.
    pub(super) fn conformed(&self, value: Value) -> Result<Value> {
        let is_numbers =
            matches!(value, Value::Number(_)) || value.as_list().is_some() && self.takes_lists();
        match (&self.kind, &value) {
            _ if !is_numbers => Ok(value),
            (Kind::Bool, Value::Number(number)) => Ok((*number != 0.0).into()),
            (Kind::Color, Value::List(parts)) => {
                let part = |at: usize| {
                    (parts.get(at).and_then(Value::as_number).unwrap_or(1.0) * 255.0).round() as u8
                };
                Ok(Color::from([0, 1, 2, 3].map(part)).to_string().into())
            }
            (kind, _) => {
                let is_whole = *kind == Kind::Integer
                    || matches!(kind, Kind::List(item) if **item == Kind::Integer);
                map_numbers(&value, &|number| {
                    Ok(nearest_in(self.range, if is_whole { number.round() } else { number })
                        .into())
                })
            }
        }
    }
}

/// A range that excludes its low end has no nearest number there, so the engine is left to refuse it.
fn nearest_in(range: Interval, number: f64) -> f64 {
    match (range.low(), range.high()) {
        (Some(low), _) if number < low && !range.excludes_low() => low,
        (_, Some(high)) if number > high => high,
        _ => number,
    }
}
