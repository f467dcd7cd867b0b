//! What the derive macros' output calls. It does so for every parameter, so inlining any of this
//! costs much code, for no speed.

#![allow(missing_docs)]

use std::borrow::Cow;

use crate::params::{Interval, Param, ParamType, Params, Value};
use crate::{Error, ErrorKind, Result};

type Entry = (String, Value);

pub const fn description(text: &'static str) -> &'static str {
    if cfg!(feature = "no-descriptions") { "" } else { text }
}

#[inline(never)]
pub fn declare<T: ParamType>(
    params: &mut Vec<Param>,
    name: &'static str,
    doc: &'static str,
    unit: &'static str,
    range: Interval,
    fallback: Option<T>,
) {
    params.push(declaration(name, doc, unit, range, fallback));
}

pub(crate) fn declaration<T: ParamType>(
    name: &'static str,
    doc: &'static str,
    unit: &'static str,
    range: Interval,
    fallback: Option<T>,
) -> Param {
    let (required, default) = (fallback.is_none(), fallback.and_then(|value| value.write()));
    Param { name, doc, unit, kind: T::kind(), range, default, required }
}

#[inline(never)]
pub fn declare_flattened<T: Params>(params: &mut Vec<Param>) {
    params.extend(T::declared());
}

/// The entries of a table, all of whose keys must be declared.
#[inline(never)]
pub fn known_keys<'a>(value: &'a Value, declared: &[Param]) -> Result<&'a [Entry]> {
    let table = value.as_table().ok_or_else(|| value.mismatch("a table"))?;
    let names = || declared.iter().map(|param| param.name);
    match table.iter().find(|(key, _)| !names().any(|name| name == key)) {
        Some((key, _)) => Err(unknown_key(key, &names().collect::<Vec<_>>())),
        None => Ok(table),
    }
}

#[inline(never)]
pub fn read<T: ParamType>(
    table: &[Entry],
    key: &str,
    unit: &str,
    fallback: Option<T>,
) -> Result<T> {
    read_one(given(table, key), key, unit, fallback)
}

#[inline(never)]
pub fn read_one<T: ParamType>(
    value: Option<&Value>,
    key: &str,
    unit: &str,
    fallback: Option<T>,
) -> Result<T> {
    match value {
        Some(value) => T::read(&in_unit(value, unit)).map_err(|error| error.at(key)),
        None => fallback.ok_or_else(|| Error::missing(key)),
    }
}

#[inline(never)]
fn given<'a>(table: &'a [Entry], key: &str) -> Option<&'a Value> {
    table.iter().find(|(name, _)| name == key).map(|(_, value)| value)
}

/// The value, with an angle in degrees converted if `unit` is of radians.
#[inline(never)]
pub fn in_unit<'a>(value: &'a Value, unit: &str) -> Cow<'a, Value> {
    let angle = if unit.starts_with("rad") { radians(value) } else { None };
    angle.map_or(Cow::Borrowed(value), Cow::Owned)
}

/// The number that text such as `"90deg"` stands for.
fn radians(value: &Value) -> Option<Value> {
    let text = value.as_text()?.trim();
    let degrees = text.strip_suffix("deg").or_else(|| text.strip_suffix('°'))?;
    Some(degrees.trim().parse::<f64>().ok()?.to_radians().into())
}

#[inline(never)]
pub fn read_flattened<T: Params>(table: &[Entry]) -> Result<T> {
    T::from_value(&own_part(table, T::declared))
}

#[inline(never)]
fn own_part(table: &[Entry], declared: fn() -> Vec<Param>) -> Value {
    let declared = declared();
    let own = table.iter().filter(|(key, _)| declared.iter().any(|param| param.name == key));
    Value::Table(own.cloned().collect())
}

#[inline(never)]
pub fn write<T: ParamType>(table: &mut Vec<Entry>, key: &str, field: &T) {
    add_entry(table, key, field.write());
}

#[inline(never)]
fn add_entry(table: &mut Vec<Entry>, key: &str, value: Option<Value>) {
    table.extend(value.map(|value| (key.to_owned(), value)));
}

#[inline(never)]
pub fn write_flattened<T: Params>(table: &mut Vec<Entry>, field: &T) {
    if let Value::Table(entries) = field.to_value() {
        table.extend(entries);
    }
}

pub fn not_a_choice(value: &Value, names: &[&str]) -> Error {
    match value.as_text() {
        Some(text) => Error::invalid(format!("`{text}` is not a choice")).suggesting(text, names),
        None => value.mismatch(&format!("one of \"{}\"", names.join("\", \""))),
    }
}

pub fn unknown_key(key: &str, names: &[&str]) -> Error {
    Error::new(ErrorKind::UnknownKey, "unknown key").suggesting(key, names).at(key)
}

/// A skipped field and its default. `(&Skipped(..)).may_differ()` finds [`Compared`] if the type
/// has `==`, and only otherwise [`Uncompared`], which needs one more `&`.
pub struct Skipped<'a, T>(pub &'a T, pub T);

pub trait Compared {
    fn may_differ(&self) -> bool;
}

impl<T: PartialEq> Compared for Skipped<'_, T> {
    fn may_differ(&self) -> bool {
        *self.0 != self.1
    }
}

pub trait Uncompared {
    fn may_differ(&self) -> bool {
        true
    }
}

impl<T> Uncompared for &Skipped<'_, T> {}
