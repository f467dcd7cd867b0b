//! When bodies are due to be removed.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Bodies;
use crate::BodyId;

/// The `last_step` of a body that has no lifetime.
pub(crate) const NEVER: u64 = u64::MAX;

/// The soonest first. An entry is void if its body has gone, or has been given another lifetime.
pub(super) type Deadlines = BinaryHeap<Reverse<(u64, BodyId)>>;

impl<const D: usize> Bodies<D> {
    /// The row of a body whose lifetime has ended by the step count `steps`. It is given only once.
    pub fn next_expired(&mut self, steps: u64) -> Option<usize> {
        while let Some(&Reverse((deadline, id))) = self.deadlines.peek()
            && deadline <= steps
        {
            self.deadlines.pop();
            let row = self.row(id).filter(|&row| self.details[row].last_step == deadline);
            if row.is_some() {
                return row;
            }
        }
        None
    }

    /// Moves every deadline, as when the rate or the step count changes.
    pub fn move_deadlines(&mut self, moved: impl Fn(u64) -> u64) {
        self.details.mortal_mut().for_each(|details| details.last_step = moved(details.last_step));
        self.list_deadlines();
    }

    pub(super) fn add_deadline(&mut self, id: BodyId, last_step: u64) {
        self.deadlines.push(Reverse((last_step, id)));
        // Void entries would otherwise pile up, if lifetimes were edited for ever.
        if self.deadlines.len() > 2 * self.len() {
            self.list_deadlines();
        }
    }

    fn list_deadlines(&mut self) {
        let mut deadlines = std::mem::take(&mut self.deadlines);
        deadlines.clear();
        let each = self.views().map(|body| (self.details[body.row].last_step, body.id()));
        deadlines.extend(each.filter(|entry| entry.0 != NEVER).map(Reverse));
        self.deadlines = deadlines;
    }
}
