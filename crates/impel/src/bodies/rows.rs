//! Lists of rows, and moving columns between such a list and the whole table.

use std::ops::Range;

use crate::exec;

/// Runs that are shorter than this on average are quicker to copy row by row.
const SHORT_RUN: usize = 16;

/// Some rows of the body table, in order. Consecutive rows copy at full speed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rows {
    /// The first row, and how many there are in all.
    first: usize,
    len: usize,
    runs: Vec<Range<u32>>,
    /// Every row, if there is more than one run.
    list: Vec<u32>,
}

impl Rows {
    pub fn clear(&mut self) {
        self.len = 0;
        self.runs.clear();
        self.list.clear();
    }

    pub fn set(&mut self, rows: impl IntoIterator<Item = usize>) {
        self.clear();
        rows.into_iter().for_each(|row| self.push(row));
    }

    #[inline]
    pub fn push(&mut self, row: usize) {
        self.push_run(row..row + 1);
    }

    #[inline]
    pub fn push_run(&mut self, rows: Range<usize>) {
        let run = rows.start as u32..rows.end as u32;
        match self.runs.last_mut() {
            _ if run.is_empty() => return,
            Some(last) if last.end == run.start => last.end = run.end,
            Some(last) => {
                if self.list.is_empty() {
                    self.list.extend(last.clone());
                }
                self.runs.push(run.clone());
            }
            None => {
                self.first = rows.start;
                self.runs.push(run.clone());
            }
        }
        self.len += rows.len();
        if !self.list.is_empty() {
            self.list.extend(run);
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn is_same(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.runs == other.runs
    }

    /// Each run of consecutive rows, after the place among these at which it starts.
    #[inline]
    pub fn runs(&self) -> impl Iterator<Item = (usize, Range<usize>)> + Clone {
        self.runs.iter().scan(0, |next, run| {
            let place = std::mem::replace(next, *next + run.len());
            Some((place, run.start as usize..run.end as usize))
        })
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> usize {
        if self.list.is_empty() { self.first + index } else { self.list[index] as usize }
    }

    /// Fills `values` from a column, with these rows from number `start`.
    #[inline(always)]
    pub fn read(&self, column: &[f32], start: usize, values: &mut [f32]) {
        if self.list.is_empty() {
            values.copy_from_slice(&column[self.first + start..][..values.len()]);
        } else {
            let rows = values.iter_mut().zip(&self.list[start..]);
            rows.for_each(|(value, &row)| *value = column[row as usize]);
        }
    }

    /// The place of a row among these, which must be in rising order.
    #[inline]
    pub fn position(&self, row: usize) -> Option<usize> {
        if self.list.is_empty() {
            row.checked_sub(self.first).filter(|&place| place < self.len)
        } else {
            self.list.binary_search(&(row as u32)).ok()
        }
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = usize> + Clone {
        (0..self.len).map(|index| self.get(index))
    }

    fn is_scattered(&self) -> bool {
        !self.list.is_empty() && self.runs.len() * SHORT_RUN > self.len
    }

    /// Fills `part` with these rows of `whole`. An unused, empty column stays so.
    pub fn gather<T: Copy + Send + Sync>(&self, whole: &[T], part: &mut Vec<T>) {
        part.clear();
        if self.is_scattered() && !whole.is_empty() {
            part.extend(self.list.iter().map(|&row| whole[row as usize]));
        } else if !whole.is_empty() {
            self.runs().for_each(|(_, run)| exec::extend(part, &whole[run]));
        }
    }

    /// Calls `merge` on each of these rows of `whole`, with its number from each of `parts`.
    #[inline]
    pub fn merge<const N: usize>(
        &self,
        parts: [&[f32]; N],
        whole: &mut [f32],
        merge: impl Fn(&mut f32, [f32; N]) + Sync,
    ) {
        if self.is_scattered() {
            for (index, &row) in self.list.iter().enumerate() {
                merge(&mut whole[row as usize], parts.map(|part| part[index]));
            }
            return;
        }
        for (place, run) in self.runs() {
            exec::update(&mut whole[run], parts.map(|part| &part[place..]), &merge);
        }
    }

    /// As [`merge`](Self::merge), for items of any type, on one thread.
    #[inline]
    pub fn scatter<W, P>(
        &self,
        part: impl IntoIterator<Item = P>,
        whole: &mut [W],
        mut merge: impl FnMut(&mut W, P),
    ) {
        let mut part = part.into_iter();
        for (_, run) in self.runs() {
            whole[run].iter_mut().zip(&mut part).for_each(|(to, from)| merge(to, from));
        }
    }
}
