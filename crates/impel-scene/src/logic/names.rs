//! The names that a scene adds to formulas: its values, its measures, and those of the beat and the pointer.

use std::collections::HashSet;

use impel::internal::set_measure;
use impel::params::{ParamType, Value};
use impel::{Error, Result, World};

use crate::Loader;
use crate::script::{POINTER, Tempo};
use crate::text::tree::entries;

/// The sections that have no formula, and may be very long.
const PLAIN: [&str; 9] =
    ["title", "description", "meta", "saved", "state", "body", "spring", "bend", "wall"];

/// The entries of `[values]`, unless the host has a table of its own by that name.
pub(crate) fn values<'a>(tree: &'a Value, loader: &Loader) -> &'a [(String, Value)] {
    tree.get("values")
        .filter(|_| !loader.has_table("values"))
        .and_then(Value::as_table)
        .unwrap_or_default()
}

/// The name of each measure, if it has one.
pub(crate) fn measures(tree: &Value) -> impl Iterator<Item = Option<&str>> + Clone {
    entries(tree, "measure").iter().map(|entry| entry.get("name")?.as_text())
}

/// The names that the clock and the pointer give values to. A scene pays only for those that it mentions,
/// and may use them for something else.
pub(crate) fn supplied(tree: &Value, loader: &Loader) -> Vec<&'static str> {
    let is_taken = |name: &str| {
        let grids = entries(tree, "grid").iter().map(|entry| entry.get("name")?.as_text());
        values(tree, loader).iter().any(|value| value.0 == name)
            || measures(tree).chain(grids).any(|own| own == Some(name))
    };
    let offered = POINTER.into_iter().chain(Tempo::of(tree).into_iter().flat_map(|_| Tempo::NAMES));
    offered
        .filter(|name| {
            with_formulas(tree).any(|(_, section)| mentions(section, name)) && !is_taken(name)
        })
        .collect()
}

/// Whether a value mentions a name that the clock or the pointer could supply.
pub(crate) fn may_be_supplied(value: &Value) -> bool {
    POINTER.iter().chain(&Tempo::NAMES).any(|name| mentions(value, name))
}

fn mentions(value: &Value, name: &str) -> bool {
    match value {
        Value::Text(text) => words_of(text).any(|word| word == name),
        Value::List(items) => items.iter().any(|item| mentions(item, name)),
        Value::Table(keys) => keys.iter().any(|(_, item)| mentions(item, name)),
        _ => false,
    }
}

/// Brings a world's names from those of the text `old` to those of `new`. A value whose text is the same stays
/// as the rules have left it. Measures are 0 until they are worked out.
pub(crate) fn declare<const D: usize>(
    world: &mut World<D>,
    old: &Value,
    new: &Value,
    loader: &Loader,
) -> Result<()> {
    super::plan::check_lengths(new)?;
    let (before, after) = (values(old, loader), values(new, loader));
    if after.len() > impel::limits::VALUES {
        return Err(Error::invalid(format!(
            "a scene is limited to {} values",
            impel::limits::VALUES
        ))
        .at("values"));
    }
    let dropped = before
        .iter()
        .map(|value| &*value.0)
        .filter(|name| after.iter().all(|value| value.0 != *name));
    for name in dropped.chain(measures(old).flatten()).chain(supplied(old, loader)) {
        world.remove_value(name);
    }
    for (name, value) in after.iter().filter(|value| !before.contains(value)) {
        let set = f64::read(value).and_then(|number| world.set_value(name, number));
        set.map_err(|error| error.at(name.as_str()).at("values"))?;
    }
    for (index, name) in measures(new).enumerate() {
        let Some(name) = name else { continue };
        let is_repeat = measures(new).take(index).any(|earlier| earlier == Some(name));
        let repeat = || Error::invalid(format!("another measure is called `{name}`"));
        let set = if is_repeat { Err(repeat()) } else { set_measure(world, name, 0.0) };
        set.map_err(|error| error.at("name").at(index).at("measure"))?;
    }
    supplied(new, loader).into_iter().try_for_each(|name| set_measure(world, name, 0.0))
}

/// The values whose names are no word of any other table. A slip in `--set` makes one.
pub(crate) fn unused_values<'a>(tree: &'a Value, loader: &Loader) -> Vec<&'a str> {
    let mut unused = Vec::from_iter(values(tree, loader).iter().map(|value| value.0.as_str()));
    if !unused.is_empty() {
        let others = with_formulas(tree).filter(|(name, _)| name != "values");
        let mut words = HashSet::new();
        others.for_each(|table| collect_words(&table.1, &mut words));
        unused.retain(|name| !words.contains(name));
    }
    unused
}

fn collect_words<'a>(value: &'a Value, words: &mut HashSet<&'a str>) {
    words.extend(value.as_text().into_iter().flat_map(words_of));
    value.as_list().into_iter().flatten().for_each(|item| collect_words(item, words));
    for (key, item) in value.as_table().unwrap_or_default() {
        words.extend(words_of(key));
        collect_words(item, words);
    }
}

/// The sections that may hold a formula.
fn with_formulas(tree: &Value) -> impl Iterator<Item = &(String, Value)> {
    tree.as_table().unwrap_or_default().iter().filter(|(name, _)| !PLAIN.contains(&&**name))
}

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
}
