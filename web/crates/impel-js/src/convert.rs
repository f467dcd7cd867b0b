//! JavaScript's plain data to the engine's, and back.

use impel::limits::NESTING;
use impel::params::{ParamType, Value};
use impel::{Error, Result};
use js_sys::{Array, ArrayBuffer, Object};
use wasm_bindgen::prelude::*;

/// The largest whole number that a JavaScript number holds exactly.
const SAFE_INTEGER: f64 = ((1u64 << 53) - 1) as f64;

pub fn from_js(value: &JsValue) -> Result<Value> {
    read(value, 0)
}

/// As [`from_js`], but `undefined` and `null` are no value.
pub fn optional(value: &JsValue) -> Result<Option<Value>> {
    (!value.is_null_or_undefined()).then(|| from_js(value)).transpose()
}

/// An argument, which errors call `name`.
pub fn named(value: &JsValue, name: &str) -> Result<Value> {
    from_js(value).map_err(|error| error.at(name))
}

/// The case of an enum that a word names.
pub fn choice<T: ParamType>(word: &str) -> Result<T> {
    T::read(&word.into())
}

/// Ids as JavaScript's numbers.
pub fn ids(ids: impl IntoIterator<Item = u64>) -> Vec<f64> {
    ids.into_iter().map(|id| id as f64).collect()
}

fn read(value: &JsValue, depth: usize) -> Result<Value> {
    if let Some(number) = value.as_f64() {
        let is_whole = (number as i64 as f64).to_bits() == number.to_bits();
        let is_whole = is_whole && number.abs() <= SAFE_INTEGER;
        Ok(if is_whole { Value::Integer(number as i64) } else { number.into() })
    } else if let Some(flag) = value.as_bool() {
        Ok(flag.into())
    } else if let Some(text) = value.as_string() {
        Ok(text.into())
    } else if value.is_bigint() {
        // Only a body's `data` takes so large a number, and it does so as digits.
        let digits = |value| u64::try_from(value).map(|large| large.to_string().into());
        let whole = i64::try_from(value.clone()).map(Value::Integer).or_else(digits);
        whole.map_err(|_| Error::invalid("does not fit in 64 bits"))
    } else if !value.is_object() {
        let kind =
            if value.is_null() { Some("null".into()) } else { value.js_typeof().as_string() };
        Err(Error::invalid(format!("expected plain data, not {}", kind.unwrap_or_default())))
    } else if depth > NESTING {
        Err(Error::invalid(format!("nesting is limited to {NESTING} levels")))
    } else if value.is_array() || ArrayBuffer::is_view(value) {
        let items = Array::from(value).into_iter().enumerate();
        items.map(|(index, item)| read(&item, depth + 1).map_err(|error| error.at(index))).collect()
    } else {
        let given = entries(value).filter(|(_, item)| !item.is_null_or_undefined());
        let keys = given.map(|(key, item)| match read(&item, depth + 1) {
            Ok(item) => Ok((key, item)),
            Err(error) => Err(error.at(key.as_str())),
        });
        keys.collect::<Result<_>>().map(Value::Table)
    }
}

pub fn entries(object: &JsValue) -> impl Iterator<Item = (String, JsValue)> {
    Object::entries(object.unchecked_ref()).into_iter().map(|entry| {
        let entry: Array = entry.unchecked_into();
        (entry.get(0).as_string().unwrap_or_default(), entry.get(1))
    })
}

pub fn to_js(value: &Value) -> JsValue {
    match value {
        Value::Bool(flag) => (*flag).into(),
        Value::Integer(whole) if (*whole as f64).abs() > SAFE_INTEGER => (*whole).into(),
        Value::Integer(whole) => (*whole as f64).into(),
        Value::Number(number) => (*number).into(),
        Value::Text(text) => text.into(),
        Value::List(items) => items.iter().map(to_js).collect::<Array>().into(),
        Value::Table(keys) => {
            // Assigning would make a force that is named `__proto__` the object's prototype.
            let entries = keys.iter().map(|(key, item)| Array::of2(&key.into(), &to_js(item)));
            Object::from_entries(&entries.collect::<Array>()).map_or_else(|error| error, Into::into)
        }
    }
}
