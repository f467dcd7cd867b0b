//! One change to parsed TOML, made so that its comments and layout stay.

use impel::PathStep;
use impel::params::Value;
use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, RawString, Table};

use super::tree;

/// What to do at the end of a path.
pub(crate) enum Change<'a> {
    Set(&'a Value),
    Remove,
    /// Adds an entry to the top-level list that the path leads into.
    Add(&'a Value),
}

impl<'a> Change<'a> {
    /// The addition of `entry`, with the path of the list's last entry, after which it goes.
    pub fn adding(tree: &Value, list: &str, entry: &'a Value) -> (Vec<PathStep>, Self) {
        let last = tree::entries(tree, list).len().saturating_sub(1);
        (vec![list.into(), last.into()], Self::Add(entry))
    }

    /// Gives `None` if it does not fit.
    pub(super) fn make(&self, toml: &mut DocumentMut, steps: &[PathStep]) -> Option<()> {
        match (self, steps) {
            (Self::Set(value), _) => set(toml, steps, value),
            (Self::Remove, _) => remove(toml, steps),
            (Self::Add(entry), [PathStep::Key(list), ..]) => add(toml, list, entry),
            (Self::Add(_), _) => None,
        }
    }
}

fn set(toml: &mut DocumentMut, steps: &[PathStep], value: &Value) -> Option<()> {
    let mut item = toml.as_item_mut();
    for (depth, step) in steps.iter().enumerate() {
        item = descend(item, step)?;
        if item.is_none() && depth == 0 && (steps.len() > 1 || value.as_table().is_some()) {
            *item = Item::Table(Table::new());
        }
    }
    let is_entry = item.is_table_like() && matches!(steps.last(), Some(PathStep::Index(_)));
    assign(item, Some(value).filter(|value| !is_entry || value.as_table().is_some())?)
}

fn remove(toml: &mut DocumentMut, steps: &[PathStep]) -> Option<()> {
    let (last, parents) = steps.split_last()?;
    let removed = match (parents.iter().try_fold(toml.as_item_mut(), descend)?, last) {
        (Item::ArrayOfTables(tables), &PathStep::Index(at)) => Item::Table(tables.remove(at)),
        (list, &PathStep::Index(at)) => remove_item(list.as_array_mut()?, at),
        (table, PathStep::Key(key)) => table.as_table_like_mut()?.remove(key)?,
    };
    removed.as_table().into_iter().for_each(|table| keep_loose_comments(toml, table));
    Some(())
}

fn add(toml: &mut DocumentMut, list: &str, entry: &Value) -> Option<()> {
    match toml.entry(list).or_insert(Item::ArrayOfTables(ArrayOfTables::new())) {
        Item::ArrayOfTables(tables) => {
            let mut table = Item::Table(Table::new());
            assign(&mut table, entry)?;
            tables.push(table.into_table().ok()?);
        }
        inline => push_item(inline.as_array_mut()?, literal(entry)?),
    }
    Some(())
}

fn descend<'a>(item: &'a mut Item, step: &PathStep) -> Option<&'a mut Item> {
    match step {
        PathStep::Key(key) => {
            // A key added after `b = 2 }` would otherwise follow that value's space.
            let inline = item.as_inline_table_mut().filter(|table| !table.contains_key(key));
            if let Some((_, last)) = inline.and_then(|table| table.iter_mut().last())
                && spacing(last.decor().suffix()) == " "
            {
                last.decor_mut().set_suffix("");
            }
            item.get_mut(key.as_str())
        }
        PathStep::Index(index) => item.get_mut(*index),
    }
}

/// Replaces a value and keeps the comments round it. A `[table]` stays one.
fn assign(item: &mut Item, value: &Value) -> Option<()> {
    if let (Item::Table(table), Some(entries)) = (&mut *item, value.as_table()) {
        table.retain(|key, _| value.get(key).is_some());
        return entries.iter().try_for_each(|(key, value)| assign(&mut table[key.as_str()], value));
    }
    let mut new = literal(value)?;
    if let Some(old) = item.as_value() {
        *new.decor_mut() = old.decor().clone();
    }
    *item = Item::Value(new);
    Some(())
}

fn literal(value: &Value) -> Option<toml_edit::Value> {
    tree::tidy(value).to_string().parse().ok()
}

fn spacing(decor: Option<&RawString>) -> &str {
    decor.and_then(RawString::as_str).unwrap_or("")
}

/// Appends to an inline list, on a line of its own if the last item has one.
fn push_item(items: &mut Array, mut item: toml_edit::Value) {
    let last = items.iter().last().map(|last| last.decor().clone()).unwrap_or_default();
    let Some((_, indent)) = spacing(last.prefix()).rsplit_once('\n') else {
        return items.push(item);
    };
    // What follows the last item, often its comment, stays on that item's line.
    let after = format!("{}{}", spacing(last.suffix()), spacing(Some(items.trailing())));
    let (comment, closing) = after.rsplit_once('\n').unwrap_or(("", ""));
    item.decor_mut().set_prefix(format!("{comment}\n{indent}"));
    items.iter_mut().last().into_iter().for_each(|last| last.decor_mut().set_suffix(""));
    items.push_formatted(item);
    items.set_trailing_comma(true);
    items.set_trailing(format!("\n{closing}"));
}

/// Removes from an inline list. A comment after an item is stored before the next one, so the
/// comment of the item before is handed on, and the item's own goes with it.
fn remove_item(items: &mut Array, at: usize) -> Item {
    let removed = items.remove(at);
    let before = spacing(removed.decor().prefix());
    let hand_on = |after: &str| match (before.split_once('\n'), after.split_once('\n')) {
        (Some((theirs, _)), Some((_, rest))) => format!("{theirs}\n{rest}"),
        _ => before.to_owned(),
    };
    if let Some(next) = items.get_mut(at) {
        let prefix = hand_on(spacing(next.decor().prefix()));
        next.decor_mut().set_prefix(prefix);
    } else if before.contains('\n') {
        let after =
            format!("{}{}", spacing(removed.decor().suffix()), spacing(Some(items.trailing())));
        items.set_trailing(hand_on(&after));
    }
    Item::Value(removed)
}

/// A comment with a blank line between it and a removed table was not about that table.
fn keep_loose_comments(toml: &mut DocumentMut, removed: &Table) {
    let before = spacing(removed.decor().prefix()).replace('\r', "");
    let Some((loose, _)) = before.rsplit_once("\n\n").filter(|(loose, _)| loose.contains('#'))
    else {
        return;
    };
    let tables = toml.iter_mut().flat_map(|(_, item)| match item {
        Item::Table(table) => vec![table],
        Item::ArrayOfTables(tables) => tables.iter_mut().collect(),
        _ => Vec::new(),
    });
    let later = tables.filter(|table| table.position() > removed.position());
    match later.min_by_key(|table| table.position()) {
        Some(next) => {
            let prefix = format!("{loose}\n\n{}", spacing(next.decor().prefix()).trim_start());
            next.decor_mut().set_prefix(prefix);
        }
        None => toml.set_trailing(format!("{loose}\n{}", spacing(Some(toml.trailing())))),
    }
}
