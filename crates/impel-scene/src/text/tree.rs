//! TOML text to a tree of values, and values back to text.

use std::num::IntErrorKind;
use std::ops::Range;

use impel::PathStep;
use impel::limits::NESTING;
use impel::params::Value;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::parts;
use crate::Error;

type Fault = (Range<usize>, String);

/// The tables of the file `name`, with their keys in the file's order.
pub(crate) fn parse(name: &str, text: &str) -> Result<Value, Error> {
    if let Some(tree) = parts::parse(text) {
        return Ok(tree);
    }
    parse_whole(text).map(Value::Table).map_err(|(span, message)| {
        let help = data_file_help(name).or_else(|| syntax_help(text, span.start));
        Error::new(message).at(name, text, span).with_help_if(help)
    })
}

pub(super) fn parse_whole(text: &str) -> Result<Vec<(String, Value)>, Fault> {
    let root = DeTable::parse(text).map_err(|error| {
        let span = error.span().unwrap_or(0..0);
        // The parser's own limit is a little deeper than the format's, which is the one to state.
        let open = depth_at(text.get(..span.start).unwrap_or_default());
        (span, if open > NESTING { too_deep() } else { error.message().to_owned() })
    })?;
    table(root.get_ref(), 0)
}

fn table(table: &DeTable<'_>, depth: usize) -> Result<Vec<(String, Value)>, Fault> {
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_key(|(key, _)| key.span().start);
    let mut converted = Vec::with_capacity(entries.len());
    for (key, item) in entries {
        converted.push((key.get_ref().to_string(), convert(item, depth + 1)?));
    }
    Ok(converted)
}

fn convert(item: &Spanned<DeValue<'_>>, depth: usize) -> Result<Value, Fault> {
    let malformed = || (item.span(), "this number is malformed".to_owned());
    Ok(match item.get_ref() {
        DeValue::Array(_) | DeValue::Table(_) if depth > NESTING => {
            return Err((item.span(), too_deep()));
        }
        DeValue::Array(items) => Value::List(
            items.iter().map(|item| convert(item, depth + 1)).collect::<Result<_, _>>()?,
        ),
        DeValue::Table(entries) => Value::Table(table(entries, depth)?),
        DeValue::Boolean(flag) => Value::Bool(*flag),
        DeValue::String(text) => Value::Text(text.to_string()),
        DeValue::Datetime(date) => Value::Text(date.to_string()),
        DeValue::Float(number) => Value::Number(number.as_str().parse().map_err(|_| malformed())?),
        DeValue::Integer(whole) => match i64::from_str_radix(whole.as_str(), whole.radix()) {
            Ok(whole) => Value::Integer(whole),
            Err(error) if whole.radix() == 10 && *error.kind() != IntErrorKind::InvalidDigit => {
                Value::Number(whole.as_str().parse().map_err(|_| malformed())?)
            }
            Err(_) => return Err(malformed()),
        },
    })
}

/// About how many tables and lists are open at the end of `text`, by brackets or by a dotted key.
fn depth_at(text: &str) -> usize {
    let brackets =
        text.matches(['[', '{']).count().saturating_sub(text.matches([']', '}']).count());
    let key = text.rsplit('\n').next().and_then(|line| line.split('=').next());
    brackets + key.map_or(0, |key| key.matches('.').count())
}

fn too_deep() -> String {
    format!("nesting is limited to {NESTING} levels")
}

/// What to do with a data file that was given in place of a scene.
fn data_file_help(name: &str) -> Option<&'static str> {
    Some(match name.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
        "csv" | "tsv" => {
            "a table is not a scene; name it as the `file` of a [[spawn]] of kind `points` or `graph`"
        }
        "json" => "JSON is not a scene; name a graph as the `file` of a [[spawn]] of kind `graph`",
        "map" => "a map of tiles is not a scene; name it as the `map` of a [[wall]]",
        "svg" => "a drawing is not a scene; name it as the `svg` of a [[wall]]",
        _ => return None,
    })
}

/// The fix for the slips that people make most in TOML.
fn syntax_help(text: &str, at: usize) -> Option<&'static str> {
    let at = text.floor_char_boundary(at);
    let line = text[text[..at].rfind('\n').map_or(0, |end| end + 1)..].lines().next()?.trim();
    let value = line.split_once('=').map_or("", |(_, value)| value.trim());
    let bare_point = |pair: &[u8]| matches!(pair, [b' ' | b'[' | b',' | b'-' | b'=', b'.']);
    // A line that is sound by itself has repeated a key or a table.
    let is_repeat = DeTable::parse(line).is_ok();
    Some(match () {
        () if text.starts_with("{\\rtf") => "this is rich text; save it as plain text",
        () if line.contains(['“', '”', '‘', '’']) => "use straight quotes: \"like this\"",
        () if line.contains('\u{2212}') => "use a hyphen for the minus sign",
        () if line.contains(['\u{A0}', '\u{200B}', '\u{202F}', '\u{3000}']) => {
            "this line holds an invisible special space; type it again"
        }
        () if line.starts_with("//") => "a comment starts with `#`",
        () if is_repeat && line.starts_with('[') && !line.starts_with("[[") => {
            "an entry of a list has double brackets, as in `[[body]]`"
        }
        () if is_repeat => return None,
        () if value.starts_with('"') && value.contains('\\') => {
            "write a path with `/`, or put it in single quotes"
        }
        () if value.starts_with('(') => "a vector has square brackets: [1, 2]",
        () if value.starts_with(char::is_numeric) && value.contains(',') => {
            "a decimal has a point, as in 1.5, and a vector has brackets, as in [1, 5]"
        }
        () if line.as_bytes().windows(2).any(bare_point) => "write a digit before the point: 0.5",
        () if value.ends_with("deg") => "put the angle in quotes: \"90deg\"",
        () if matches!(value, "True" | "False" | "TRUE" | "FALSE") => "write true or false",
        () if value.starts_with(char::is_alphabetic) => "put text in quotes",
        () if value.is_empty() && line.contains(':') => "write `key = value`",
        () => return None,
    })
}

/// A value as typed on a command line: TOML, or else a bare list or bare text.
pub(crate) fn parse_loose(text: &str) -> Value {
    let strict = |text: &str| convert(&DeValue::parse(text).ok()?, 1).ok();
    let list = || text.contains(',').then(|| strict(&format!("[{text}]"))).flatten();
    let number = || text.parse().ok().filter(|n: &f64| n.is_finite()).map(Value::Number);
    strict(text).or_else(list).or_else(number).unwrap_or_else(|| text.into())
}

/// The same value with `2` in place of `2.0`, as a person would write it.
pub(crate) fn tidy(value: &Value) -> Value {
    match value {
        Value::Number(n) if (*n as i32 as f64).to_bits() == n.to_bits() => {
            Value::Integer(*n as i64)
        }
        Value::List(items) => items.iter().map(tidy).collect(),
        Value::Table(entries) => {
            Value::Table(entries.iter().map(|(key, value)| (key.clone(), tidy(value))).collect())
        }
        other => other.clone(),
    }
}

/// One step down from a table or a list.
pub(crate) fn child<'a>(value: &'a Value, step: &PathStep) -> Option<&'a Value> {
    match step {
        PathStep::Key(key) => value.get(key),
        PathStep::Index(index) => value.as_list()?.get(*index),
    }
}

/// The same, to change it.
pub(crate) fn child_mut<'a>(value: &'a mut Value, step: &PathStep) -> Option<&'a mut Value> {
    match (value, step) {
        (Value::Table(keys), PathStep::Key(key)) => {
            keys.iter_mut().find(|(name, _)| name == key).map(|(_, value)| value)
        }
        (Value::List(items), PathStep::Index(index)) => items.get_mut(*index),
        _ => None,
    }
}

/// Sets the value at `steps`, adding the tables that lead to it, or else removes a key. Gives `None`
/// if the steps do not fit.
pub(crate) fn put(within: &mut Value, steps: &[PathStep], value: Option<Value>) -> Option<()> {
    let (step, rest) = steps.split_first()?;
    if let (Value::Table(keys), PathStep::Key(key)) = (&mut *within, step) {
        match (keys.iter().position(|(name, _)| name == key), &value) {
            (None, None) => return Some(()),
            (None, Some(_)) => keys.push((key.clone(), Value::table([]))),
            (Some(at), None) if rest.is_empty() => {
                keys.remove(at);
                return Some(());
            }
            (Some(_), _) => {}
        }
    }
    let inner = child_mut(within, step)?;
    if !rest.is_empty() {
        return put(inner, rest, value);
    }
    *inner = value?;
    Some(())
}

/// The entries of a top-level list such as `[[body]]`.
pub(crate) fn entries<'a>(tree: &'a Value, list: &str) -> &'a [Value] {
    tree.get(list).and_then(Value::as_list).unwrap_or_default()
}
