//! A parameter's value when its type is known only at run time.

use std::fmt;

use toml_writer::{TomlStringBuilder, TomlWrite, WriteTomlValue};

use crate::{Error, Vector};

/// A tree of plain data, shaped like TOML. It displays as inline TOML that reads back exactly.
///
/// Numbers are equal only if their bits are, so `-0.0` is not mistaken for a default of `0.0`.
///
/// ```
/// use impel::params::Value;
///
/// let table = Value::table([("kind", "drag".into()), ("linear", 0.5.into())]);
/// assert_eq!(table.get("linear").and_then(Value::as_number), Some(0.5));
/// assert_eq!(table.to_string(), r#"{ kind = "drag", linear = 0.5 }"#);
/// ```
#[derive(Clone, Debug)]
pub enum Value {
    /// True or false.
    Bool(bool),
    /// A whole number. It is accepted wherever a number is.
    Integer(i64),
    /// A number.
    Number(f64),
    /// Text.
    Text(String),
    /// Values in order.
    List(Vec<Value>),
    /// Named values, in order.
    Table(Vec<(String, Value)>),
}

impl Value {
    /// A table of these entries.
    pub fn table<'a>(entries: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        Self::Table(entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
    }

    /// The entry with this key, if this is a table that has one.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.as_table()?.iter().find(|(name, _)| name == key).map(|(_, value)| value)
    }

    /// This table with one entry replaced, added or, given `None`, removed.
    #[must_use]
    #[inline(never)]
    pub fn with(self, key: &str, value: Option<Value>) -> Self {
        let Self::Table(mut entries) = self else { return self };
        match (entries.iter().position(|(name, _)| name == key), value) {
            (Some(at), Some(value)) => entries[at].1 = value,
            (Some(at), None) => drop(entries.remove(at)),
            (None, Some(value)) => entries.push((key.to_owned(), value)),
            (None, None) => {}
        }
        Self::Table(entries)
    }

    /// The number, whole or not.
    pub fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Integer(whole) => Some(whole as f64),
            Self::Number(number) => Some(number),
            _ => None,
        }
    }

    /// The text.
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The items of a list.
    pub fn as_list(&self) -> Option<&[Value]> {
        if let Self::List(items) = self { Some(items) } else { None }
    }

    /// The entries of a table.
    pub fn as_table(&self) -> Option<&[(String, Value)]> {
        if let Self::Table(entries) = self { Some(entries) } else { None }
    }

    /// The error for finding this where `wanted`, such as `"a number"`, belongs.
    #[inline(never)]
    pub fn mismatch(&self, wanted: &str) -> Error {
        let found = match self {
            Self::List(items) => format!("a list of {}", items.len()),
            Self::Table(_) => "a table".to_owned(),
            Self::Text(text) if text.len() > 60 => "text".to_owned(),
            other => other.to_string(),
        };
        Error::invalid(format!("expected {wanted}, not {found}"))
    }
}

impl PartialEq for Value {
    #[inline(never)]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Integer(a), Self::Integer(b)) => a == b,
            (Self::Number(a), Self::Number(b)) => a.to_bits() == b.to_bits(),
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::List(a), Self::List(b)) => a == b,
            (Self::Table(a), Self::Table(b)) => a == b,
            _ => false,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.value(Inline(self))
    }
}

/// Keeps the TOML writer's trait out of the public API.
struct Inline<'a>(&'a Value);

impl WriteTomlValue for Inline<'_> {
    fn write_toml_value<W: TomlWrite + ?Sized>(&self, out: &mut W) -> fmt::Result {
        match self.0 {
            Value::Bool(flag) => out.value(flag),
            Value::Integer(whole) => out.value(whole),
            // The writer has no exponents, and would spell 1e-30 with thirty digits.
            Value::Number(number) if number.is_finite() => write!(out, "{number:?}"),
            Value::Number(number) => out.value(number),
            Value::Text(text) => out.value(TomlStringBuilder::new(text).as_basic()),
            Value::List(items) => out.value(items.iter().map(Inline).collect::<Vec<_>>()),
            // The writer's own tables would lose the order of the keys.
            Value::Table(entries) => {
                out.open_inline_table()?;
                for (index, (key, value)) in entries.iter().enumerate() {
                    out.write_str(if index == 0 { " " } else { ", " })?;
                    out.key(key)?;
                    out.write_str(" = ")?;
                    out.value(Inline(value))?;
                }
                out.space()?;
                out.close_inline_table()
            }
        }
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

impl From<i64> for Value {
    fn from(whole: i64) -> Self {
        Self::Integer(whole)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

/// Gives the number that a person would have typed, `0.1` and not `0.10000000149`, whenever that
/// narrows back to the same `f32`.
impl From<f32> for Value {
    #[inline(never)]
    fn from(number: f32) -> Self {
        if number.fract() == 0.0 && number.abs() < 1e7 {
            return Self::Number(number.into());
        }
        let typed = format!("{number:e}").parse::<f64>().ok();
        Self::Number(typed.filter(|&typed| typed as f32 == number).unwrap_or(number.into()))
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl<const D: usize> From<Vector<D>> for Value {
    fn from(vector: Vector<D>) -> Self {
        vector.to_array().into_iter().collect()
    }
}

impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}
