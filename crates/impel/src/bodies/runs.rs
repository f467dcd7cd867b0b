//! A set of rows, kept as runs of consecutive ones, so that its size follows its gaps.

use std::ops::Range;

use crate::math::sort_by_key;

/// The runs are in rising order, and no two touch.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Runs(Vec<Range<u32>>);

impl Runs {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn iter(&self) -> impl Iterator<Item = Range<usize>> + Clone {
        self.0.iter().map(|run| run.start as usize..run.end as usize)
    }

    /// Adds rows that start no earlier than the last run does.
    pub fn push(&mut self, rows: Range<usize>) {
        let rows = rows.start as u32..rows.end as u32;
        match self.0.last_mut() {
            _ if rows.is_empty() => {}
            Some(last) if rows.start <= last.end => last.end = last.end.max(rows.end),
            _ => self.0.push(rows),
        }
    }

    /// Becomes the union of some runs, which may come in any order and may overlap.
    pub fn set_union(&mut self, runs: impl Iterator<Item = Range<usize>>) {
        self.0.clear();
        self.0.extend(runs.map(|run| run.start as u32..run.end as u32));
        sort_by_key(&mut self.0, |run| run.start);
        self.0.dedup_by(|next, last| {
            let touches = next.start <= last.end;
            if touches {
                last.end = last.end.max(next.end);
            }
            touches
        });
    }

    /// The rows that are not in `holes`, which must be in rising order.
    pub fn without(
        &self,
        holes: impl Iterator<Item = Range<usize>>,
        mut visit: impl FnMut(Range<usize>),
    ) {
        let mut holes = holes.peekable();
        for mut run in self.iter() {
            while let Some(hole) = holes.peek().filter(|hole| hole.start < run.end) {
                if hole.start > run.start {
                    visit(run.start..hole.start);
                }
                run.start = run.start.max(hole.end);
                if hole.end > run.end {
                    break;
                }
                holes.next();
            }
            if !run.is_empty() {
                visit(run);
            }
        }
    }

    /// Asks again about `rows`, which must be in rising order, and leaves the others as they are.
    pub fn update(
        &mut self,
        rows: impl Iterator<Item = usize> + Clone,
        belongs: impl Fn(usize) -> bool,
        spare: &mut Self,
    ) {
        spare.clear();
        self.without(rows.clone().map(|row| row..row + 1), |run| spare.push(run));
        self.set_union(
            spare.iter().chain(rows.filter(|&row| belongs(row)).map(|row| row..row + 1)),
        );
    }

    /// Follows the table as it closes up. None of these rows is among those that go.
    pub fn renumber(&mut self, closing: &Closing) {
        for run in &mut self.0 {
            let start = closing.new_row(run.start as usize).unwrap_or(0) as u32;
            *run = start..start + run.len() as u32;
        }
        self.0.dedup_by(|next, last| {
            let touches = next.start == last.end;
            if touches {
                last.end = next.end;
            }
            touches
        });
    }
}

/// How the table closes up the rows of bodies that have been removed.
#[derive(Debug, Default)]
pub(crate) struct Closing {
    /// Each run of rows that stays, and the row at which it will start.
    kept: Vec<(Range<usize>, usize)>,
}

impl Closing {
    pub fn keeping(&mut self, live: &Runs) {
        let mut next = 0;
        self.kept.clear();
        for run in live.iter() {
            self.kept.push((run.clone(), next));
            next += run.len();
        }
    }

    /// The rows before this one stay where they are.
    pub fn first_changed(&self) -> usize {
        self.kept.first().filter(|(run, _)| run.start == 0).map_or(0, |(run, _)| run.end)
    }

    /// Where a row goes, unless it is dropped.
    #[inline]
    pub fn new_row(&self, row: usize) -> Option<usize> {
        let (run, start) = self.kept.get(self.kept.partition_point(|(run, _)| run.end <= row))?;
        Some(start + row.checked_sub(run.start)?)
    }

    /// Whether any row from this one on stays.
    pub fn keeps_from(&self, row: usize) -> bool {
        self.kept.last().is_some_and(|(run, _)| run.end > row)
    }

    /// Closes up a column, which may be shorter than the table.
    pub fn apply<T>(&self, column: &mut Vec<T>) {
        let (old_len, mut len) = (column.len(), 0);
        for (run, start) in self.kept.iter().take_while(|(run, _)| run.start < old_len) {
            let count = run.end.min(old_len) - run.start;
            if *start != run.start {
                (0..count).for_each(|row| column.swap(start + row, run.start + row));
            }
            len = start + count;
        }
        column.truncate(len);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    #[test]
    fn it_reads_like_a_plain_set_through_changes_and_closing() {
        let mut random = Random::new(1);
        let (mut runs, mut plain) = (Runs::default(), [false; 60]);
        for _ in 0..500 {
            let changed: Vec<usize> = (0..60).filter(|_| random.unit() < 0.1).collect();
            changed.iter().for_each(|&row| plain[row] = random.unit() < 0.7);
            runs.update(changed.into_iter(), |row| plain[row], &mut Runs::default());
            let rows: Vec<usize> = (0..60).filter(|&row| plain[row]).collect();
            assert_eq!(runs.iter().flatten().collect::<Vec<_>>(), rows);

            let (mut closing, mut column) = (Closing::default(), Vec::from_iter(0..50));
            closing.keeping(&runs);
            closing.apply(&mut column);
            assert!(column.iter().eq(rows.iter().filter(|&&row| row < 50)));
            for row in 0..60 {
                assert_eq!(closing.new_row(row), rows.iter().position(|&kept| kept == row));
            }
        }
    }
}
