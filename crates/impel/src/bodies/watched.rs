//! The state of the bodies, with a record of changes for the index of queries.
//!
//! The record cannot be forgotten, because there is no way to change the state that goes round it.
//! A plain `&mut` counts as moving every body. The two narrower ways only save the index some work.

use std::ops::{Deref, DerefMut, Range};

use super::{Columns, Kinematics};

/// The record lists this many rows, and one more for every [`ROWS_FOR_A_NOTE`] in the table. Past
/// that, a new index costs little for each change, so every body counts as moved.
const FEWEST_NOTES: usize = 1024;
const ROWS_FOR_A_NOTE: usize = 16;

#[derive(Clone, Debug, Default)]
pub(crate) struct Watched<const D: usize> {
    state: Kinematics<D>,
    version: u64,
    changed: Vec<u32>,
}

impl<const D: usize> Watched<D> {
    /// Rises whenever every body may have moved, or changed its row.
    #[inline]
    pub fn version(&self) -> u64 {
        self.version
    }

    /// The rows that have been edited or removed since the version rose. New rows are not listed.
    #[inline]
    pub fn changed(&self) -> &[u32] {
        &self.changed
    }

    /// The state, for a change to one body alone, or to add one.
    pub fn for_row(&mut self, row: usize) -> &mut Kinematics<D> {
        self.for_rows(row..row + 1)
    }

    /// The same, for consecutive bodies.
    pub fn for_rows(&mut self, run: Range<usize>) -> &mut Kinematics<D> {
        let rows = self.state.angle.len();
        if self.changed.len() + run.len() > FEWEST_NOTES + rows / ROWS_FOR_A_NOTE {
            return self;
        }
        self.changed.extend(run.start as u32..run.end.min(rows) as u32);
        &mut self.state
    }

    /// The velocities, on which no query depends.
    #[inline]
    pub fn velocity_mut(&mut self) -> &mut Columns<D> {
        &mut self.state.velocity
    }

    /// The spins, on which no query depends.
    #[inline]
    pub fn spin_mut(&mut self) -> &mut [f32] {
        &mut self.state.spin
    }
}

impl<const D: usize> Deref for Watched<D> {
    type Target = Kinematics<D>;

    #[inline(always)]
    fn deref(&self) -> &Kinematics<D> {
        &self.state
    }
}

impl<const D: usize> DerefMut for Watched<D> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Kinematics<D> {
        self.version += 1;
        self.changed.clear();
        &mut self.state
    }
}
