use std::cmp::Ordering;
use std::collections::BinaryHeap;

use crate::Note;

const CAPACITY: usize = 4096;

/// Notes that wait for their frame, in memory that never grows.
pub(super) struct Schedule {
    waiting: BinaryHeap<Entry>,
    added: u64,
}

struct Entry {
    frame: u64,
    /// Keeps notes of one frame in the order they came.
    order: u64,
    note: Note,
}

impl Schedule {
    pub fn new() -> Self {
        Self { waiting: BinaryHeap::with_capacity(CAPACITY), added: 0 }
    }

    pub fn add(&mut self, frame: u64, note: Note) {
        if self.waiting.len() < CAPACITY {
            self.waiting.push(Entry { frame, order: self.added, note });
            self.added += 1;
        }
    }

    pub fn take_before(&mut self, end: u64) -> Option<(u64, Note)> {
        if self.waiting.peek()?.frame >= end {
            return None;
        }
        self.waiting.pop().map(|entry| (entry.frame, entry.note))
    }

    pub fn clear(&mut self) {
        self.waiting.clear();
    }
}

impl Ord for Entry {
    /// Reversed, since the heap yields its greatest first.
    fn cmp(&self, other: &Self) -> Ordering {
        (other.frame, other.order).cmp(&(self.frame, self.order))
    }
}

impl PartialOrd for Entry {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.order == other.order
    }
}

impl Eq for Entry {}
