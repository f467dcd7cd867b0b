//! Which entry of an edited list is which entry of the old one.

use std::collections::HashMap;

use impel::params::Value;

/// For each new entry, the index of the old entry that it is a version of.
///
/// Unchanged entries at either end match first. Between them, entries match by name, and the
/// rest in order.
pub(crate) fn align(list: &str, old: &[Value], new: &[Value]) -> Vec<Option<usize>> {
    let head = old.iter().zip(new).take_while(|(a, b)| is_same(list, a, b)).count();
    let from_end = old[head..].iter().rev().zip(new[head..].iter().rev());
    let tail = from_end.take_while(|(a, b)| is_same(list, a, b)).count();
    let (old_middle, new_middle) = (head..old.len() - tail, head..new.len() - tail);

    let name = |entry: &'_ Value| entry.get("name").and_then(Value::as_text).map(str::to_owned);
    let mut named: HashMap<_, _> =
        old_middle.clone().filter_map(|at| Some((name(&old[at])?, at))).collect();
    let mut middle: Vec<_> =
        new[new_middle].iter().map(|entry| named.remove(&name(entry)?)).collect();
    let mut taken = vec![false; old.len()];
    middle.iter().flatten().for_each(|&at| taken[at] = true);
    let mut spare = old_middle.clone().filter(|&at| !taken[at]);
    middle.iter_mut().filter(|found| found.is_none()).for_each(|found| *found = spare.next());

    (0..head).map(Some).chain(middle).chain((old_middle.end..old.len()).map(Some)).collect()
}

/// Whether two entries of a list describe the same thing.
pub(super) fn is_same(list: &str, a: &Value, b: &Value) -> bool {
    a == b || a.get("id") != b.get("id") && edited_keys(list, a, b).next().is_none()
}

/// A body's `id` only says how the text numbers it, and a running body's cannot change.
fn edited_keys<'a>(list: &str, old: &'a Value, new: &'a Value) -> impl Iterator<Item = &'a str> {
    changed_keys(old, new).into_iter().filter(move |&key| (list, key) != ("body", "id"))
}

/// The keys whose values differ between two tables.
pub(super) fn changed_keys<'a>(old: &'a Value, new: &'a Value) -> Vec<&'a str> {
    let keys =
        |table: &'a Value| table.as_table().unwrap_or_default().iter().map(|(key, _)| &**key);
    let removed = keys(old).filter(|key| new.get(key).is_none());
    keys(new).filter(|key| old.get(key) != new.get(key)).chain(removed).collect()
}

/// The keys that differ between two entries of a list, each with its new value.
pub(super) fn changes<'a>(
    list: &str,
    old: &'a Value,
    new: &'a Value,
) -> Vec<(&'a str, Option<&'a Value>)> {
    edited_keys(list, old, new).map(|key| (key, new.get(key))).collect()
}
