//! A long scene, cut into parts that each parse alone.
//!
//! The TOML parsers need thirty to a hundred times the text in memory, which a saved world of a
//! million bodies cannot afford. So it is read, searched and edited one part at a time. A cut that
//! falls inside a value leaves a part that does not parse, and then the text is taken whole.

use std::ops::Range;

use impel::PathStep;
use impel::params::Value;

use super::tree::parse_whole;

const PART_BYTES: usize = 1 << 18;
/// More keys than this in one table is no saved world, and joining them would be slow.
const MOST_KEYS: usize = 100;

/// The tree of a long text, or `None` if it must be parsed whole.
pub(super) fn parse(text: &str) -> Option<Value> {
    let mut root = Value::Table(Vec::new());
    for bytes in cuts(text)? {
        join(&mut root, Value::Table(parse_whole(&text[bytes]).ok()?))?;
    }
    Some(root)
}

/// Which part of a text has which tables.
pub(super) struct Parts {
    length: usize,
    parts: Vec<Part>,
}

struct Part {
    bytes: Range<usize>,
    /// Each top-level key, with its number of entries if it is a list.
    sections: Vec<(String, Option<usize>)>,
}

impl Parts {
    pub fn of(text: &str) -> Self {
        let part = |bytes: Range<usize>| {
            let keys = parse_whole(&text[bytes.clone()]).ok()?.into_iter();
            let sections = keys.map(|(key, value)| (key, value.as_list().map(<[_]>::len)));
            Some(Part { bytes, sections: sections.collect() })
        };
        let parts = cuts(text).and_then(|cuts| cuts.map(part).collect());
        Self { length: text.len(), parts: parts.unwrap_or_default() }
    }

    /// The part in which the value at `steps` lies or belongs, and the steps to it from there.
    pub fn holding(&self, steps: &[PathStep]) -> (Range<usize>, Vec<PathStep>) {
        let mut local = steps.to_vec();
        match self.find(&mut local) {
            Some(part) => (part.bytes.clone(), local),
            None => (0..self.length, steps.to_vec()),
        }
    }

    fn find(&self, steps: &mut [PathStep]) -> Option<&Part> {
        let [PathStep::Key(key), rest @ ..] = steps else { return None };
        let holders: Vec<_> = (self.parts.iter())
            .filter_map(|part| Some((part, part.sections.iter().find(|(name, _)| name == key)?.1)))
            .collect();
        match (&holders[..], rest) {
            ([], _) => self.parts.first(),
            ([(only, _)], _) => Some(only),
            (_, [PathStep::Index(index), ..])
                if holders.iter().all(|(_, count)| count.is_some()) =>
            {
                holders.into_iter().find_map(|(part, count)| match index.checked_sub(count?) {
                    Some(further) => {
                        *index = further;
                        None
                    }
                    None => Some(part),
                })
            }
            _ => None,
        }
    }
}

/// Cuts before `[[` headers. A short text is not cut.
fn cuts(text: &str) -> Option<impl Iterator<Item = Range<usize>>> {
    let mut start = 0;
    let next = move || {
        let rest = text.get(start..).filter(|rest| !rest.is_empty())?;
        let least = rest.ceil_char_boundary(PART_BYTES.min(rest.len()));
        let mut end = rest[least..].find("\n[[").map_or(rest.len(), |at| least + at + 1);
        // Alone, `[[a.b]]` makes `a` a table, which a later `[[a]]` would contradict.
        let first = rest.lines().next().filter(|line| line.starts_with("[[") && line.contains('.'));
        if let Some(first) = first {
            let mut headers = rest[..end].match_indices("\n[").map(|(at, _)| at + 1);
            end = headers.find(|&at| !rest[at..].starts_with(first)).unwrap_or(end);
        }
        start += end;
        Some(start - end..start)
    };
    (text.len() > PART_BYTES).then(|| std::iter::from_fn(next))
}

/// Adds a later part's tables to the earlier ones', as their headers would have in one text.
fn join(earlier: &mut Value, later: Value) -> Option<()> {
    match (earlier, later) {
        (Value::List(items), Value::List(more)) if items.last()?.as_table().is_some() => {
            items.extend(more);
        }
        (Value::List(items), later @ Value::Table(_)) => join(items.last_mut()?, later)?,
        (Value::Table(keys), Value::Table(more)) if keys.len() + more.len() <= MOST_KEYS => {
            for (key, value) in more {
                match keys.iter_mut().find(|(name, _)| *name == key) {
                    Some((_, known)) => join(known, value)?,
                    None => keys.push((key, value)),
                }
            }
        }
        _ => return None,
    }
    Some(())
}
