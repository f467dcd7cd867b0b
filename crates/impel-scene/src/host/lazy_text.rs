//! A scene's text, which catches up with edits in place only when it is read.

use std::sync::{Arc, OnceLock};

use impel::PathStep;
use impel::params::Value;

use crate::load::Made;
use crate::text::change::Change;
use crate::text::tree::entries;
use crate::{Document, Files, Result, Source};

type Changes<'a> = Vec<(Vec<PathStep>, Change<'a>)>;

/// Edits are not listed, but found by comparison, so a million of them take no more room than one.
#[derive(Clone, Debug)]
pub(crate) struct LazyText {
    written: Source,
    /// If there have been edits since then, what the entries of that text had made.
    behind: Option<Arc<Made>>,
    caught_up: OnceLock<Source>,
}

impl LazyText {
    pub fn new(written: Source) -> Self {
        Self { written, behind: None, caught_up: OnceLock::new() }
    }

    pub fn files(&self) -> &Files {
        self.written.files()
    }

    pub fn set_files(&mut self, files: Files) {
        self.written = self.written.clone().with_files(files);
        self.caught_up.take();
    }

    /// To be called before each change to the scene's values.
    pub fn fall_behind(&mut self, made: &Arc<Made>) {
        if let Some(source) = self.caught_up.take() {
            *self = Self::new(source);
        }
        self.behind.get_or_insert_with(|| made.clone());
    }

    /// The text of the scene whose values are now `tree`.
    pub fn source(&self, tree: &Value, made: &Made) -> &Source {
        let Some(before) = &self.behind else { return &self.written };
        self.caught_up.get_or_init(|| {
            // It cannot fail: the text has loaded, and no edit in place takes what TOML cannot hold.
            self.rewritten(tree, before, made).unwrap_or_else(|_| self.written.clone())
        })
    }

    fn rewritten(&self, new: &Value, before: &Made, now: &Made) -> Result<Source> {
        let mut document = Document::named(self.written.name(), self.written.text())?;
        let old = document.tree();
        let mut changes = Changes::new();
        for (name, section) in new.as_table().unwrap_or_default() {
            let steps = &mut vec![name.as_str().into()];
            let Some(ids) = now.lists.get(name.as_str()) else {
                compare(steps, old.get(name), Some(section), &mut changes);
                continue;
            };
            // Entries are added only at the end, so those that are left are in their old order.
            let mut running = ids.iter().zip(entries(new, name)).peekable();
            let mut removals = Changes::new();
            for (index, (id, entry)) in before.ids(name).iter().zip(entries(old, name)).enumerate()
            {
                let steps = &mut vec![name.as_str().into(), index.into()];
                match running.next_if(|(own, _)| *own == id) {
                    Some((_, edited)) => compare(steps, Some(entry), Some(edited), &mut changes),
                    None => removals.push((steps.clone(), Change::Remove)),
                }
            }
            changes.extend(running.map(|(_, entry)| Change::adding(old, name, entry)));
            changes.extend(removals.into_iter().rev());
        }
        document.apply(&changes)?;
        Ok(self.written.with_text(document.to_string()))
    }
}

/// Adds the smallest changes that turn `old` into `new`, so that the comments inside a value stay.
fn compare<'a>(
    steps: &mut Vec<PathStep>,
    old: Option<&Value>,
    new: Option<&'a Value>,
    changes: &mut Changes<'a>,
) {
    let mut enter = |step: PathStep, old, new| {
        steps.push(step);
        compare(steps, old, new, changes);
        steps.pop();
    };
    match (old, new) {
        _ if old == new => {}
        (Some(old @ Value::Table(before)), Some(new @ Value::Table(after))) => {
            for (key, _) in
                after.iter().chain(before.iter().filter(|(key, _)| new.get(key).is_none()))
            {
                enter(key.as_str().into(), old.get(key), new.get(key));
            }
        }
        (Some(Value::List(before)), Some(Value::List(after))) if before.len() == after.len() => {
            for (index, (old, new)) in before.iter().zip(after).enumerate() {
                enter(index.into(), Some(old), Some(new));
            }
        }
        (_, new) => changes.push((steps.clone(), new.map_or(Change::Remove, Change::Set))),
    }
}
