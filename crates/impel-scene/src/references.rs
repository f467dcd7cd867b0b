//! Where a scene refers to its bodies, and what becomes of that when one is added or removed.
//!
//! A number in the text means the body that a fresh load would give it to. A running world never
//! renumbers its bodies, so after an edit the two can disagree.

use impel::PathStep;
use impel::params::{Kind, Value};

use crate::format::Section;
use crate::format::walk::walk;
use crate::spawn::Spawned;
use crate::text::tree::entries;
use crate::{Document, Error, Result, Scene, in_world};

/// The lists whose entries are nothing without their bodies.
const TIES: [&str; 3] = ["spring", "bend", "blob"];

/// Each place where `tree` names or numbers a body that `is_wanted` picks, and what stands there.
pub(crate) fn find(
    tree: &Value,
    sections: &[Section],
    is_wanted: &dyn Fn(&Value) -> bool,
) -> Vec<(Vec<PathStep>, Value)> {
    let mut found = Vec::new();
    walk(tree, sections, &mut |path, kind, value| {
        if matches!(kind, Kind::Body | Kind::Selection | Kind::Target(_)) && is_wanted(value) {
            found.push((path.to_vec(), value.clone()));
        }
    });
    found
}

/// The number that loading gives to each `[[body]]`, and then to the first body after them.
pub(crate) fn numbers(tree: &Value) -> (Vec<u64>, u64) {
    let mut next = 0;
    let number = |body: &Value| {
        let own = body.get("id").and_then(as_id).unwrap_or(next);
        next = own.saturating_add(1);
        own
    };
    (entries(tree, "body").iter().map(number).collect(), next)
}

pub(crate) fn as_id(value: &Value) -> Option<u64> {
    value.as_number().map(|number| number as u64)
}

/// Removes the `[[body]]` at `index`, with its springs, bends and blobs. Whatever else refers to
/// a body still means the same one.
pub fn remove_body(document: &mut Document, sections: &[Section], index: usize) -> Result<()> {
    let tree = document.tree();
    let (numbers, _) = numbers(tree);
    let Some(&number) = numbers.get(index) else { return Ok(()) };
    let name = entries(tree, "body")[index].get("name");
    let is_it = |value: &Value| as_id(value) == Some(number) || Some(value) == name;
    let ties = ties(tree, sections, &is_it)?;
    // A saved world's state also goes by number.
    let is_later = |value: &Value| as_id(value) > Some(number);
    let numbers_matter = tree.get("state").is_some() || !find(tree, sections, &is_later).is_empty();

    let mut edited = document.clone();
    ties.iter().rev().try_for_each(|tie| edited.remove(tie))?;
    if let Some(&next) = numbers.get(index + 1).filter(|_| numbers_matter) {
        edited.set(&format!("body[{}].id", index + 1), next as i64)?;
    }
    keep_spawned(&mut edited, sections, |document| document.remove(&format!("body[{index}]")))?;
    *document = edited;
    Ok(())
}

/// Removes the `[[spawn]]` at `index`, with whatever is tied to its bodies. `loaded` is the scene
/// that the document gives at its start. Whatever else refers to a body still means the same one.
pub fn remove_spawn(document: &mut Document, loaded: &Scene, index: usize) -> Result<()> {
    let Some(Spawned { bodies, .. }) = loaded.made.spawns.get(index) else { return Ok(()) };
    let sections = &loaded.loader.sections(loaded.world.dimensions());
    // A rigid shape also goes by the name of its group.
    let number = |name: &str| in_world!(&loaded.world, world => Some(impel::internal::one_body(world, name)?.number()));
    let is_member = |value: &Value| {
        as_id(value).or_else(|| number(value.as_text()?)).is_some_and(|id| bodies.contains(&id))
    };
    let mut edited = document.clone();
    let ties = ties(document.tree(), sections, &is_member)?;
    ties.iter().rev().try_for_each(|tie| edited.remove(tie))?;
    edited.remove(&format!("spawn[{index}]"))?;
    renumber(&mut edited, sections, bodies.end, bodies.start)?;
    *document = edited;
    Ok(())
}

/// The paths of the springs, bends and blobs on the bodies that `is_wanted` picks. It is an error
/// if anything else refers to one.
fn ties(
    tree: &Value,
    sections: &[Section],
    is_wanted: &dyn Fn(&Value) -> bool,
) -> Result<Vec<String>> {
    let mut ties = Vec::new();
    for (path, _) in find(tree, sections, is_wanted) {
        match &path[..] {
            [PathStep::Key(list), PathStep::Index(at), ..] if TIES.contains(&&**list) => {
                ties.push(format!("{list}[{at}]"));
            }
            _ => {
                let user = crate::text::path::describe(tree, &path);
                return Err(Error::new(format!("`{user}` refers to this body; change that first")));
            }
        }
    }
    ties.dedup();
    Ok(ties)
}

/// Adds a `[[body]]`. Whatever refers to a body still means the same one.
pub fn add_body(document: &mut Document, sections: &[Section], body: Value) -> Result<()> {
    keep_spawned(document, sections, |document| document.add("body", body).map(drop))
}

/// Spawned bodies are numbered after every `[[body]]`, so their numbers must follow a `change`.
fn keep_spawned(
    document: &mut Document,
    sections: &[Section],
    change: impl FnOnce(&mut Document) -> Result<()>,
) -> Result<()> {
    let (_, first) = numbers(document.tree());
    change(document)?;
    let (_, new_first) = numbers(document.tree());
    if new_first == first || entries(document.tree(), "spawn").is_empty() {
        return Ok(());
    }
    renumber(document, sections, first, new_first)
}

/// Makes the numbers that count up from `first` count up from `new_first`.
fn renumber(
    document: &mut Document,
    sections: &[Section],
    first: u64,
    new_first: u64,
) -> Result<()> {
    for (path, value) in find(document.tree(), sections, &|value| as_id(value) >= Some(first)) {
        let number = (as_id(&value).unwrap_or(first) - first).saturating_add(new_first);
        document.set_at(&path, &Value::Integer(number as i64))?;
    }
    Ok(())
}
