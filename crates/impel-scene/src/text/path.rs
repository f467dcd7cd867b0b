//! Paths such as `force.flock.radius` and `wall[3].points`, in which entries go by name.

use std::collections::{HashMap, HashSet};

use impel::PathStep;
use impel::params::Value;

use super::sections::{is_list, named_snapshot};
use super::tree::{child, entries};
use crate::Error;
use crate::error::suggest;

/// The keys and indices that `path` stands for. Its last keys need not exist yet.
pub(crate) fn resolve(tree: &Value, path: &str) -> Result<Vec<PathStep>, Error> {
    resolve_steps(tree, split(path)?)
}

/// A path's keys and indices, as they are written. There is at least one.
pub(crate) fn split(path: &str) -> Result<Vec<PathStep>, Error> {
    read_steps(path).filter(|steps| steps.len() < 32).ok_or_else(|| {
        Error::new(format!("`{path}` is not a path"))
            .with_help("a path looks like `world.seed`, `force.flock.radius` or `wall[0].friction`")
    })
}

/// The same steps, with an index in place of each name of an entry.
pub(crate) fn resolve_steps(
    tree: &Value,
    mut steps: Vec<PathStep>,
) -> Result<Vec<PathStep>, Error> {
    let mut here = Some(tree);
    for at in 0..steps.len() {
        let above = || describe(tree, &steps[..at]);
        let step = match (here, &steps[at]) {
            (Some(Value::List(items)), PathStep::Key(name)) => {
                PathStep::Index(find(items, name).ok_or_else(|| {
                    let help = suggest(name, names(items).into_iter().flatten());
                    Error::new(format!("`{}` has no entry `{name}`", above()))
                        .with_help(help.unwrap_or(format!("go by number, as in `{}[0]`", above())))
                })?)
            }
            (Some(Value::List(items)), &PathStep::Index(index)) if index < items.len() => {
                index.into()
            }
            (_, PathStep::Index(index)) => {
                return Err(Error::new(format!("`{}` has no entry {index}", above())));
            }
            (None, PathStep::Key(name)) if at == 1 && is_list(&above()) => {
                let help = "a snapshot's bodies and springs have no paths: save it as .toml first";
                return Err(Error::new(format!("the scene has no {} `{name}`", above()))
                    .with_help_if(named_snapshot(tree).map(|_| help)));
            }
            (None | Some(Value::Table(_)), key) => key.clone(),
            (Some(_), PathStep::Key(key)) => {
                return Err(Error::new(format!(
                    "`{}` is not a table, so it has no `{key}`",
                    above()
                )));
            }
        };
        here = here.and_then(|value| child(value, &step));
        steps[at] = step;
    }
    Ok(steps)
}

/// The value at `path`, if there is one.
pub(crate) fn find_value<'a>(tree: &'a Value, path: &str) -> Option<&'a Value> {
    resolve(tree, path).ok()?.iter().try_fold(tree, child)
}

fn find(items: &[Value], name: &str) -> Option<usize> {
    let is_called = |item: &Value| item.get("name").and_then(Value::as_text) == Some(name);
    let by_kind = || names(items).iter().position(|known| known.as_deref() == Some(name));
    let named = items.iter().position(is_called).or_else(by_kind);
    let axis = || ["x", "y", "z"].iter().position(|&axis| axis == name);
    let is_vector = items.first().is_some_and(|first| first.as_number().is_some());
    let index = named.or_else(|| name.parse().ok()).or_else(|| is_vector.then(axis).flatten());
    index.filter(|&index| index < items.len())
}

fn read_steps(path: &str) -> Option<Vec<PathStep>> {
    let (mut steps, mut rest) = (Vec::new(), path.trim());
    loop {
        let (key, after) = match rest.chars().next()? {
            quote @ ('"' | '\'') => rest[1..].split_once(quote)?,
            '.' | '[' => return None,
            _ => rest.split_at(rest.find(['.', '[']).unwrap_or(rest.len())),
        };
        steps.push(key.into());
        rest = after;
        while let Some(bracketed) = rest.strip_prefix('[') {
            let (index, after) = bracketed.split_once(']')?;
            steps.push(PathStep::Index(index.parse().ok()?));
            rest = after;
        }
        if rest.is_empty() {
            return Some(steps);
        }
        rest = rest.strip_prefix('.')?;
    }
}

/// What each entry is called: its `name`, or else its `kind`, then `kind-2`, and so on.
pub(crate) fn names(items: &[Value]) -> Vec<Option<String>> {
    let text = |item: &'_ Value, key| item.get(key).and_then(Value::as_text).map(str::to_owned);
    let given: HashSet<String> = items.iter().filter_map(|item| text(item, "name")).collect();
    let mut counts: HashMap<String, usize> = HashMap::new();
    let mut by_kind = |kind: String| loop {
        let count = counts.entry(kind.clone()).or_default();
        *count += 1;
        let name = if *count == 1 { kind.clone() } else { format!("{kind}-{count}") };
        if !given.contains(&name) {
            break name;
        }
    };
    items
        .iter()
        .map(|item| text(item, "name").or_else(|| text(item, "kind").map(&mut by_kind)))
        .collect()
}

/// How each entry of a list is written in a path: `.name` if that is unambiguous, else `[index]`.
fn suffixes(items: &[Value]) -> Vec<String> {
    let mut seen = HashSet::new();
    let suffix = |(index, name): (usize, Option<String>)| match name {
        Some(name)
            if !name.is_empty() && !name.contains(['"', '\'']) && seen.insert(name.clone()) =>
        {
            let plain = !name.contains(['.', '[', '=', ' ']) && name.trim() == name;
            if plain { format!(".{name}") } else { format!(".\"{name}\"") }
        }
        _ => format!("[{index}]"),
    };
    names(items).into_iter().enumerate().map(suffix).collect()
}

/// The path of each entry in a top-level list.
pub(crate) fn of_entries(tree: &Value, list: &str) -> Vec<String> {
    suffixes(entries(tree, list)).iter().map(|suffix| format!("{list}{suffix}")).collect()
}

/// The path that a person would write for `steps`.
pub(crate) fn describe(tree: &Value, steps: &[PathStep]) -> String {
    let (mut path, mut here) = (String::new(), Some(tree));
    for step in steps {
        match (step, here.and_then(Value::as_list)) {
            (PathStep::Key(key), _) => path.extend([if path.is_empty() { "" } else { "." }, key]),
            (&PathStep::Index(at), Some(items)) if at < items.len() => path += &suffixes(items)[at],
            (PathStep::Index(at), _) => path += &format!("[{at}]"),
        }
        here = here.and_then(|value| child(value, step));
    }
    path
}
