//! The JSON Schema of scene files, made from the declarations.

use impel::params::{Interval, Kind, Param, Value};
use serde_json::{Map, Value as Json, json};

use super::{Section, Variant};

const DEGREES: &str = r"^\s*[-+]?[0-9.]+([eE][-+]?[0-9]+)?\s*(deg|°)\s*$";

/// `sections` describe a 2D scene. Vectors may have a third part, which only loading can judge.
pub(crate) fn write(top_keys: &[Param], sections: &[Section]) -> String {
    let mut root = table(top_keys, false);
    for section in sections {
        let mut entry = match section.kinds.as_slice() {
            [] if section.name == "values" && section.is_open() => {
                json!({ "type": "object", "additionalProperties": { "type": "number" } })
            }
            [] if section.is_open() => json!({ "type": "object" }),
            [] => table(&section.keys, section.takes_ranges),
            kinds => one_of_kinds(section, kinds),
        };
        entry["description"] = section.doc.into();
        root["properties"][section.name] = match section.is_list {
            true => json!({ "description": section.doc, "type": "array", "items": entry }),
            false => entry,
        };
    }
    let mut schema = json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "impel scene",
    });
    schema.as_object_mut().into_iter().for_each(|schema| schema.append(members(&mut root)));
    format!("{schema:#}\n")
}

/// Editors complete the keys of each branch of a `oneOf`, so each kind lists all of its own.
fn one_of_kinds(section: &Section, kinds: &[Variant]) -> Json {
    let branch = |kind: &Variant| {
        let mut branch = table(&[&kind.keys[..], &section.keys].concat(), section.takes_ranges);
        branch["title"] = kind.name.into();
        branch["description"] = kind.doc.into();
        branch["properties"]["kind"] = json!({ "const": kind.name, "description": kind.doc });
        let required = members(&mut branch).entry("required").or_insert(json!([]));
        required.as_array_mut().into_iter().for_each(|keys| keys.push("kind".into()));
        branch
    };
    json!({ "type": "object", "oneOf": kinds.iter().map(branch).collect::<Vec<_>>() })
}

fn table(params: &[Param], takes_ranges: bool) -> Json {
    let mut table = json!({ "type": "object", "properties": {}, "additionalProperties": false });
    for param in params {
        let mut property = shape(&param.kind, param, takes_ranges);
        property["description"] = match param.unit {
            "" => param.doc.into(),
            unit => format!("{} Unit: {unit}.", param.doc).into(),
        };
        if let Some(default) = &param.default {
            property["default"] = to_json(default);
        }
        table["properties"][param.name] = property;
    }
    let required: Vec<_> = params.iter().filter(|key| key.required).map(|key| key.name).collect();
    if !required.is_empty() {
        table["required"] = required.into();
    }
    table
}

fn shape(kind: &Kind, param: &Param, takes_ranges: bool) -> Json {
    let inner = |kind| shape(kind, param, takes_ranges);
    let vector = |size: usize| {
        let most = if size == 2 { 3 } else { size };
        json!({ "type": "array", "items": inner(&Kind::Number), "minItems": size, "maxItems": most })
    };
    let body = || json!({ "type": ["string", "integer"] });
    match kind {
        Kind::Bool => json!({ "type": "boolean" }),
        Kind::Integer => number("integer", param.range),
        Kind::Number => {
            let mut plain = number("number", param.range);
            if param.unit.starts_with("rad") {
                plain = json!({ "anyOf": [plain, { "type": "string", "pattern": DEGREES }] });
            }
            if !takes_ranges {
                return plain;
            }
            let ends = json!({ "type": "array", "items": plain, "minItems": 2, "maxItems": 2 });
            json!({ "anyOf": [plain, single_key("between", &ends)] })
        }
        Kind::Text | Kind::Color => json!({ "type": "string" }),
        Kind::Formula => json!({ "type": ["string", "number"] }),
        Kind::Vector(size) => vector(*size),
        Kind::Choice(names) => json!({ "enum": names }),
        Kind::List(item) => json!({ "type": "array", "items": inner(item) }),
        Kind::Table(params) => table(params, takes_ranges),
        Kind::OneOf(kinds) => json!({ "anyOf": kinds.iter().map(inner).collect::<Vec<_>>() }),
        Kind::Body => body(),
        Kind::Selection => json!({ "anyOf": [body(), { "type": "array", "items": body() }] }),
        Kind::Target(size) => {
            json!({ "anyOf": [vector(*size), body(), single_key("nearest", &inner(&Kind::Selection))] })
        }
        _ => json!({}),
    }
}

fn single_key(key: &str, value: &Json) -> Json {
    json!({ "type": "object", "properties": { key: value }, "required": [key], "additionalProperties": false })
}

fn number(kind: &str, range: Interval) -> Json {
    let mut number = json!({ "type": kind });
    if let Some(low) = range.low() {
        number[if range.excludes_low() { "exclusiveMinimum" } else { "minimum" }] = low.into();
    }
    if let Some(high) = range.high() {
        number["maximum"] = high.into();
    }
    number
}

fn members(object: &mut Json) -> &mut Map<String, Json> {
    object.as_object_mut().expect("it was made as an object")
}

/// A value as JSON, which has `null` for a number that is not finite.
pub fn to_json(value: &Value) -> Json {
    match value {
        Value::Bool(flag) => (*flag).into(),
        Value::Integer(whole) => (*whole).into(),
        Value::Number(number) => (*number).into(),
        Value::Text(text) => text.as_str().into(),
        Value::List(items) => items.iter().map(to_json).collect(),
        Value::Table(entries) => {
            entries.iter().map(|(key, item)| (key.clone(), to_json(item))).collect()
        }
    }
}
