//! Sorts bodies into kinds, and picks the kinds that deserve a layer.

use std::ops::Range;

use super::Meeting;
use crate::bodies::{Bodies, Traits};
use crate::math::{sort_by, sort_by_key};

/// A kind with fewer bodies makes too few pairs to repay a tree.
const LEAST_LAYER: usize = 32;
/// Each layer may have to search every other one, so only the largest kinds get one.
const MOST_LAYERS: usize = 8;

/// Consecutive items of one kind.
struct Run {
    /// Its groups, its `collide` list and its switches, which are all that decides whom it meets.
    likeness: (u32, Option<u32>, Traits),
    items: Range<usize>,
}

pub(super) struct Kind {
    /// Where its runs are.
    runs: Range<usize>,
    size: usize,
    /// The row of one of its bodies, which answers for them all.
    pub example: usize,
}

#[derive(Default)]
pub(super) struct Kinds {
    runs: Vec<Run>,
    /// The largest kinds that do not meet themselves.
    pub aloof: Vec<Kind>,
    /// The items that a list names by themselves, and so are not like the rest of their kinds.
    named: Vec<usize>,
}

impl Kinds {
    /// `rows` has the row of each item, in rising order.
    pub fn find_aloof<const D: usize>(
        &mut self,
        bodies: &Bodies<D>,
        rows: &[usize],
        meeting: Meeting,
    ) {
        self.list_large_kinds(bodies, rows);

        let lists = self.aloof.iter().filter_map(|kind| bodies.accepted(kind.example));
        let named_rows = lists.flat_map(|list| list.keys()).filter_map(|key| bodies.find(key));
        self.named.clear();
        self.named.extend(named_rows.filter_map(|row| rows.binary_search(&row).ok()));
        sort_by(&mut self.named, Ord::cmp);

        let mut kinds = std::mem::take(&mut self.aloof);
        kinds.retain_mut(|kind| {
            let Some(first) = self.items(kind).next() else { return false };
            kind.example = rows[first];
            !meeting.is_between(bodies, kind.example, kind.example)
        });
        // By size and row, since the numbers of lists depend on the world's history.
        sort_by_key(&mut kinds, |kind| (usize::MAX - kind.size, kind.example));
        kinds.truncate(MOST_LAYERS);
        self.aloof = kinds;
    }

    /// The items of a kind, in rising order.
    pub fn items(&self, kind: &Kind) -> impl Iterator<Item = usize> {
        let items = self.runs[kind.runs.clone()].iter().flat_map(|run| run.items.clone());
        items.filter(|item| self.named.binary_search(item).is_err())
    }

    fn list_large_kinds<const D: usize>(&mut self, bodies: &Bodies<D>, rows: &[usize]) {
        self.runs.clear();
        for (item, &row) in rows.iter().enumerate() {
            let details = &bodies.details[row];
            let likeness = (details.groups, details.accepts, bodies.traits[row]);
            match self.runs.last_mut() {
                Some(run) if run.likeness == likeness => run.items.end += 1,
                _ => self.runs.push(Run { likeness, items: item..item + 1 }),
            }
        }
        sort_by_key(&mut self.runs, |run| (run.likeness, run.items.start));

        self.aloof.clear();
        let mut start = 0;
        for runs in self.runs.chunk_by(|a, b| a.likeness == b.likeness) {
            let size = runs.iter().map(|run| run.items.len()).sum();
            if size >= LEAST_LAYER {
                let example = rows[runs[0].items.start];
                self.aloof.push(Kind { runs: start..start + runs.len(), size, example });
            }
            start += runs.len();
        }
    }
}
