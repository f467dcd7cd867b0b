//! From the path of a value to its line and column.
//!
//! The tree keeps no positions. The text is parsed again for them, only when something is wrong.

use std::cell::{OnceCell, RefCell};
use std::ops::Range;

use impel::params::Value;
use impel::{ErrorKind, PathStep};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::parts::Parts;
use super::{Source, path};
use crate::Error;

/// A part that is longer than this is not parsed again, and its errors give no line.
const LARGEST_LOCATED: usize = 32 << 20;

pub(crate) struct Locator<'a> {
    source: &'a Source,
    tree: &'a Value,
    parts: OnceCell<Parts>,
    /// The part that was searched last.
    parsed: RefCell<(Range<usize>, Option<Spanned<DeValue<'a>>>)>,
}

impl<'a> Locator<'a> {
    pub fn new(source: &'a Source, tree: &'a Value) -> Self {
        Self { source, tree, parts: OnceCell::new(), parsed: RefCell::default() }
    }

    /// The scene's values.
    pub fn tree(&self) -> &Value {
        self.tree
    }

    /// Words and places an engine error whose path starts at the top of the scene. Any `help` takes
    /// the place of the error's own.
    pub fn reword(&self, error: &impel::Error, help: Option<String>) -> Error {
        let (subject, message) = match (error.kind(), error.path()) {
            (ErrorKind::UnknownKey, [table @ .., PathStep::Key(key)]) => {
                (table, format!("{} `{key}`", error.message()))
            }
            (_, steps) => (steps, error.message().to_owned()),
        };
        let reworded = match path::describe(self.tree, subject).as_str() {
            "" => Error::new(message),
            subject => Error::new(format!("{subject}: {message}")),
        };
        let at_key = error.kind() == ErrorKind::UnknownKey;
        self.place(reworded.with_help_if(help.as_deref().or(error.help())), error.path(), at_key)
    }

    /// Points at the value at `steps`, or at as much of the path as the file has.
    pub fn place(&self, error: Error, steps: &[PathStep], at_key: bool) -> Error {
        let (name, text) = (self.source.name(), self.source.as_written());
        let error = error.about(path::describe(self.tree, steps));
        let (depth, span) = self.span(steps, at_key);
        let blamed = self.source.overrides().iter().rev().find(|(set, _)| {
            steps.starts_with(set) || depth < steps.len() && set.starts_with(steps)
        });
        match (blamed, span) {
            (Some((_, assignment)), _) => error.at("--set", assignment, 0..assignment.len()),
            (None, Some(span)) => error.at(name, text, span),
            (None, None) => error.within(name),
        }
    }

    /// How many of the steps the text has, and the span of the last of them.
    fn span(&self, steps: &[PathStep], at_key: bool) -> (usize, Option<Range<usize>>) {
        let text = self.source.as_written();
        let (bytes, steps) = self.parts.get_or_init(|| Parts::of(text)).holding(steps);
        let mut parsed = self.parsed.borrow_mut();
        if parsed.0 != bytes && bytes.len() <= LARGEST_LOCATED {
            let root = DeTable::parse(&text[bytes.clone()]).ok();
            let root =
                root.map(|root| Spanned::new(root.span(), DeValue::Table(root.into_inner())));
            *parsed = (bytes.clone(), root);
        }
        let (mut here, mut found) = (parsed.1.as_ref().filter(|_| parsed.0 == bytes), (0, None));
        for (depth, step) in steps.iter().enumerate() {
            let next = here.and_then(|here| match (here.get_ref(), step) {
                (DeValue::Table(table), PathStep::Key(key)) => {
                    let (key, value) = table.get_key_value(key.as_str())?;
                    Some((if at_key { key.span() } else { value.span() }, value))
                }
                (DeValue::Array(items), PathStep::Index(index)) => {
                    items.get(*index).map(|item| (item.span(), item))
                }
                _ => None,
            });
            let Some((span, value)) = next else { break };
            (here, found) =
                (Some(value), (depth + 1, Some(bytes.start + span.start..bytes.start + span.end)));
        }
        found
    }
}
