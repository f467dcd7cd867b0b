//! What logic has changed in the host's own tables, such as `[view]`.

use impel::params::{ParamType, Value};
use impel::{PathStep, Result};

use crate::text::tree;

#[derive(Clone, Debug, Default)]
pub(crate) struct LiveTables {
    /// Each path starts with the name of a table. They are in the order that they were last set.
    changes: Vec<(Vec<PathStep>, Value)>,
    /// The tables that have changed since the host last asked.
    unread: Vec<String>,
}

impl LiveTables {
    pub(super) fn set(&mut self, steps: Vec<PathStep>, value: Value) {
        let old = self
            .changes
            .iter()
            .position(|change| change.0 == steps)
            .map(|place| self.changes.remove(place));
        if let PathStep::Key(name) = &steps[0]
            && old.is_none_or(|old| old.1 != value)
            && !self.unread.contains(name)
        {
            self.unread.push(name.clone());
        }
        self.changes.push((steps, value));
    }

    /// A table of the text, as it is now.
    pub fn apply(&self, name: &str, mut table: Value) -> Value {
        for (steps, value) in self
            .changes
            .iter()
            .filter(|change| matches!(&change.0[0], PathStep::Key(own) if own == name))
        {
            tree::put(&mut table, &steps[1..], Some(value.clone()));
        }
        table
    }

    /// Lets an edit of the text win: it forgets the changes within each key of a table that `is_edited`.
    pub fn forget(&mut self, is_edited: &dyn Fn(&[PathStep]) -> bool) {
        self.changes.retain(|change| !is_edited(&change.0[..2]));
    }

    pub fn take_unread(&mut self) -> Vec<String> {
        std::mem::take(&mut self.unread)
    }

    /// Each change as a list: its keys and indices, and then its value.
    pub fn to_value(&self) -> Value {
        let step = |step: &PathStep| match step {
            PathStep::Key(key) => key.as_str().into(),
            PathStep::Index(index) => Value::Integer(*index as i64),
        };
        let change = |(steps, value): &(Vec<PathStep>, Value)| -> Value {
            steps.iter().map(step).chain([value.clone()]).collect()
        };
        self.changes.iter().map(change).collect()
    }

    pub fn from_value(changes: &Value) -> Result<Self> {
        let step = |step: &Value| match step.as_text() {
            Some(key) => Ok(key.into()),
            None => usize::read(step).map(PathStep::Index),
        };
        let change = |change: &Value| match change.as_list() {
            Some([steps @ .., value]) if steps.len() >= 2 => {
                Ok((steps.iter().map(step).collect::<Result<_>>()?, value.clone()))
            }
            _ => Err(change.mismatch("a path and a value")),
        };
        let changes = Vec::<Value>::read(changes)?.iter().map(change).collect::<Result<_>>()?;
        Ok(Self { changes, unread: Vec::new() })
    }
}
