//! What the derive macros' output calls.

#![allow(missing_docs)]

use crate::params::{Interval, Param, ParamType, Params, Value};
use crate::{Error, ErrorKind, Result};

type Entry = (String, Value);

pub fn declare<T: ParamType>(
    name: &'static str,
    doc: &'static str,
    unit: &'static str,
    range: Interval,
    fallback: Option<T>,
) -> Param {
    let (required, default) = (fallback.is_none(), fallback.and_then(|value| value.write()));
    Param { name, doc, unit, kind: T::kind(), range, default, required }
}

/// The entries of a table, all of whose keys must be declared.
pub fn known_keys<'a>(value: &'a Value, declared: &[Param]) -> Result<&'a [Entry]> {
    let table = value.as_table().ok_or_else(|| value.mismatch("a table"))?;
    let names = || declared.iter().map(|param| param.name);
    match table.iter().find(|(key, _)| !names().any(|name| name == key)) {
        Some((key, _)) => Err(Error::new(ErrorKind::UnknownKey, "unknown key")
            .suggesting(key, names())
            .at(&**key)),
        None => Ok(table),
    }
}

pub fn read<T: ParamType>(
    table: &[Entry],
    key: &str,
    unit: &str,
    fallback: Option<T>,
) -> Result<T> {
    let Some((_, value)) = table.iter().find(|(name, _)| name == key) else {
        return fallback
            .ok_or_else(|| Error::new(ErrorKind::MissingKey, format!("`{key}` is missing")));
    };
    let angle = if unit.starts_with("rad") { radians(value) } else { None };
    T::read(angle.as_ref().unwrap_or(value)).map_err(|error| error.at(key))
}

/// The number that text such as `"90deg"` stands for.
pub(crate) fn radians(value: &Value) -> Option<Value> {
    let text = value.as_text()?.trim();
    let degrees = text.strip_suffix("deg").or_else(|| text.strip_suffix('°'))?;
    Some(degrees.trim().parse::<f64>().ok()?.to_radians().into())
}

pub fn read_flattened<T: Params>(table: &[Entry]) -> Result<T> {
    let declared = T::declared();
    let own = table.iter().filter(|(key, _)| declared.iter().any(|param| param.name == key));
    T::from_value(&Value::Table(own.cloned().collect()))
}

pub fn write<T: ParamType>(table: &mut Vec<Entry>, key: &str, field: &T) {
    table.extend(field.write().map(|value| (key.to_owned(), value)));
}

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
