//! Which entry of an edited list is which entry of the old one.

use std::collections::HashMap;

use impel::params::Value;

/// For each new entry, the index of the old entry that it is a version of.
///
/// Unchanged entries at either end match first. Between them, entries match by name, and the
/// rest in order.
pub(super) fn align(old: &[Value], new: &[Value]) -> Vec<Option<usize>> {
    let head = old.iter().zip(new).take_while(|(a, b)| is_same(a, b)).count();
    let from_end = old[head..].iter().rev().zip(new[head..].iter().rev());
    let tail = from_end.take_while(|(a, b)| is_same(a, b)).count();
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

/// A body's `id` only says how the text numbers it, and a running body's cannot change.
const NUMBER: &str = "id";

/// Whether two entries describe the same thing.
pub(super) fn is_same(a: &Value, b: &Value) -> bool {
    a == b || a.get(NUMBER) != b.get(NUMBER) && changed_keys(a, b) == [NUMBER]
}

/// The keys whose values differ between two tables.
pub(super) fn changed_keys<'a>(old: &'a Value, new: &'a Value) -> Vec<&'a str> {
    let keys =
        |table: &'a Value| table.as_table().unwrap_or_default().iter().map(|(key, _)| &**key);
    let removed = keys(old).filter(|key| new.get(key).is_none());
    keys(new).filter(|key| old.get(key) != new.get(key)).chain(removed).collect()
}

/// `running` with the keys that differ between `old` and `new` taken from `new`.
pub(super) fn patch(running: Value, old: &Value, new: &Value) -> Value {
    changed_keys(old, new)
        .into_iter()
        .filter(|&key| key != NUMBER)
        .fold(running, |table, key| table.with(key, new.get(key).cloned()))
}
