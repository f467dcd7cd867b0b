//! Undo and redo, as a list of the scene's texts.

use std::sync::Arc;

const MOST_STEPS: usize = 200;
/// Edits from outside that come closer together than this, in seconds, are one slider's drag.
const SAME_DRAG: f64 = 0.5;

/// How an edit relates to the one before.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Change {
    /// A step of its own.
    Whole,
    /// One of the many in a drag or a run of arrow keys, which are undone together.
    Part,
    /// Made in the inspector or the file, at this time in the scene.
    Outside(f64),
}

#[derive(Clone)]
pub(super) struct History {
    texts: Vec<Arc<str>>,
    now: usize,
    last: Change,
}

impl History {
    pub fn new(text: &str) -> Self {
        Self { texts: vec![text.into()], now: 0, last: Change::Whole }
    }

    pub fn now(&self) -> &str {
        &self.texts[self.now]
    }

    pub fn record(&mut self, text: &str, change: Change) {
        if text == self.now() {
            return;
        }
        let is_same_step = match (self.last, change) {
            (Change::Outside(before), Change::Outside(now)) => now - before < SAME_DRAG,
            (last, change) => last == Change::Part && change == Change::Part,
        };
        self.texts.truncate(self.now + usize::from(!is_same_step));
        self.texts.push(text.into());
        self.texts.drain(..self.texts.len().saturating_sub(MOST_STEPS + 1));
        (self.now, self.last) = (self.texts.len() - 1, change);
    }

    /// Makes the next edit a new step.
    pub fn end_step(&mut self) {
        self.last = Change::Whole;
    }

    /// Whether a drag or a run of arrow keys has changed something and is not over.
    pub fn is_mid_step(&self) -> bool {
        self.last == Change::Part
    }

    pub fn can_travel(&self, is_forward: bool) -> bool {
        if is_forward { self.now + 1 < self.texts.len() } else { self.now > 0 }
    }

    /// Moves one step, and returns the text there.
    pub fn travel(&mut self, is_forward: bool) -> Option<Arc<str>> {
        self.can_travel(is_forward).then(|| {
            self.end_step();
            self.now = if is_forward { self.now + 1 } else { self.now - 1 };
            Arc::clone(&self.texts[self.now])
        })
    }
}
