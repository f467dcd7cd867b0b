//! Sets of rows, and moving columns between such a set and the whole table.

use std::ops::Range;

use super::{Bodies, BodyKey, Selection};
use crate::exec;

/// Some rows of the body table, in order. Consecutive rows need no list, and copy at full speed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rows {
    range: Range<usize>,
    /// Used instead of `range` when not empty.
    list: Vec<u32>,
}

impl Rows {
    pub fn set_range(&mut self, range: Range<usize>) {
        self.range = range;
        self.list.clear();
    }

    pub fn set(&mut self, rows: impl IntoIterator<Item = usize>) {
        self.set_range(0..0);
        rows.into_iter().for_each(|row| self.push(row));
    }

    pub fn push(&mut self, row: usize) {
        if !self.list.is_empty() {
            self.list.push(row as u32);
        } else if self.range.is_empty() {
            self.range = row..row + 1;
        } else if self.range.end == row {
            self.range.end += 1;
        } else {
            self.list.extend(self.range.clone().chain([row]).map(|row| row as u32));
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        if self.list.is_empty() { self.range.len() } else { self.list.len() }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn is_same(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || (self.len() == other.len() && self.iter().eq(other.iter()))
    }

    #[inline]
    pub fn as_range(&self) -> Option<Range<usize>> {
        self.list.is_empty().then(|| self.range.clone())
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> usize {
        if self.list.is_empty() { self.range.start + index } else { self.list[index] as usize }
    }

    /// Fills `values` from a column, with these rows from number `start`.
    #[inline(always)]
    pub fn read(&self, column: &[f32], start: usize, values: &mut [f32]) {
        if self.list.is_empty() {
            values.copy_from_slice(&column[self.range.start + start..][..values.len()]);
        } else {
            let rows = values.iter_mut().zip(&self.list[start..]);
            rows.for_each(|(value, &row)| *value = column[row as usize]);
        }
    }

    /// The place of a row among these, which must be in rising order.
    pub fn position(&self, row: usize) -> Option<usize> {
        match self.as_range() {
            Some(range) => range.contains(&row).then(|| row - range.start),
            None => self.list.binary_search(&(row as u32)).ok(),
        }
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = usize> + Clone {
        (0..self.len()).map(|index| self.get(index))
    }

    /// Fills `part` with these rows of `whole`. An unused, empty column stays so.
    pub fn gather<T: Copy + Send + Sync>(&self, whole: &[T], part: &mut Vec<T>) {
        part.clear();
        match self.as_range() {
            _ if whole.is_empty() => {}
            Some(range) => exec::copy(&whole[range], part),
            None => part.extend(self.list.iter().map(|&row| whole[row as usize])),
        }
    }

    /// As [`scatter`](Self::scatter), for columns of numbers, and on several threads if it can.
    #[inline]
    pub fn merge<const N: usize>(
        &self,
        parts: [&[f32]; N],
        whole: &mut [f32],
        merge: impl Fn(&mut f32, [f32; N]) + Sync,
    ) {
        let len = parts[0].len();
        match self.as_range() {
            Some(range) => exec::update(&mut whole[range][..len], parts, merge),
            None => {
                for (index, &row) in self.list[..len].iter().enumerate() {
                    merge(&mut whole[row as usize], std::array::from_fn(|part| parts[part][index]));
                }
            }
        }
    }

    /// Calls `merge` on each of these rows of `whole`, with its item of `part`.
    #[inline]
    pub fn scatter<W, P>(
        &self,
        part: impl IntoIterator<Item = P>,
        whole: &mut [W],
        mut merge: impl FnMut(&mut W, P),
    ) {
        match self.as_range() {
            Some(range) => whole[range].iter_mut().zip(part).for_each(|(to, from)| merge(to, from)),
            None => {
                self.list
                    .iter()
                    .zip(part)
                    .for_each(|(&row, from)| merge(&mut whole[row as usize], from));
            }
        }
    }
}

/// The rows of a selection, in rising order, found again only when it or the bodies change.
#[derive(Debug, Default)]
pub(crate) struct Members {
    found_for: Option<(u64, Option<Selection>)>,
    rows: Rows,
    chosen_lists: Vec<bool>,
    singles: Vec<usize>,
}

impl Members {
    /// The rows of `selection`; with none, of every body. The table must be compact.
    pub fn refresh<const D: usize>(
        &mut self,
        bodies: &Bodies<D>,
        selection: Option<&Selection>,
    ) -> &Rows {
        match &mut self.found_for {
            Some((revision, known)) if known.as_ref() == selection => {
                if std::mem::replace(revision, bodies.revision) == bodies.revision {
                    return &self.rows;
                }
            }
            other => *other = Some((bodies.revision, selection.cloned())),
        }
        match selection {
            Some(selection) => self.find(bodies, selection),
            None => self.rows.set_range(0..bodies.len()),
        }
        &self.rows
    }

    /// The rows as last refreshed.
    pub fn rows(&self) -> &Rows {
        &self.rows
    }

    fn find<const D: usize>(&mut self, bodies: &Bodies<D>, selection: &Selection) {
        self.singles.clear();
        self.chosen_lists.clear();
        for key in selection.keys() {
            if let BodyKey::Name(name) = key
                && let Some(lists) = bodies.groups.lists_with(name)
            {
                self.chosen_lists.resize(bodies.groups.list_count(), false);
                lists.iter().for_each(|&list| self.chosen_lists[list as usize] = true);
            } else {
                self.singles.extend(bodies.find(key));
            }
        }
        self.singles.sort_unstable();
        self.singles.dedup();
        if self.chosen_lists.is_empty() {
            return self.rows.set(self.singles.iter().copied());
        }
        self.rows.set((0..bodies.len()).filter(|row| {
            self.chosen_lists[bodies.details[*row].groups as usize]
                || self.singles.binary_search(row).is_ok()
        }));
    }
}
