//! Undo and redo, as versions of a scene's text.

use std::collections::VecDeque;
use std::sync::Arc;

/// The oldest versions are forgotten beyond this many bytes.
const BUDGET: usize = 32 << 20;

/// What an edit is part of. Edits in a row that are part of the same one are undone together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gesture {
    /// A drag or the like in the host, which lasts until [`History::settle`].
    Host,
    /// One in the toy, with the number that [`Stage::gesture`](crate::Stage::gesture) gives it.
    Toy(u64),
}

/// Every version of a scene's text, whoever made it.
#[derive(Clone)]
pub struct History {
    past: VecDeque<Arc<str>>,
    present: Arc<str>,
    future: Vec<Arc<str>>,
    /// The gesture that made the present version, if it may still go on.
    open: Option<Gesture>,
}

impl History {
    /// Starts at `text`, with nothing to undo.
    pub fn new(text: &str) -> Self {
        Self { past: VecDeque::new(), present: text.into(), future: Vec::new(), open: None }
    }

    /// The present version.
    pub fn text(&self) -> &Arc<str> {
        &self.present
    }

    /// Makes `text` the present version. A gesture that ends where it began leaves no trace.
    pub fn record(&mut self, text: &str, gesture: Gesture) {
        if text == &*self.present {
            return;
        }
        let before = std::mem::replace(&mut self.present, text.into());
        self.future.clear();
        if self.open.replace(gesture) != Some(gesture) {
            self.past.push_back(before);
            let mut bytes: usize = self.past.iter().map(|text| text.len()).sum();
            while bytes > BUDGET && self.past.len() > 1 {
                bytes -= self.past.pop_front().map_or(0, |text| text.len());
            }
        } else if self.past.pop_back_if(|start| *start == self.present).is_some() {
            self.open = None;
        }
    }

    /// Ends the host's gesture.
    pub fn settle(&mut self) {
        self.open.take_if(|gesture| *gesture == Gesture::Host);
    }

    /// Ends any gesture. A toy that has been rewound gives out its numbers again.
    pub fn interrupt(&mut self) {
        self.open = None;
    }

    /// Whether there is an earlier version.
    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    /// Whether there is a later version.
    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    /// Goes back one version.
    pub fn undo(&mut self) {
        self.interrupt();
        if let Some(text) = self.past.pop_back() {
            self.future.push(std::mem::replace(&mut self.present, text));
        }
    }

    /// Goes on one version.
    pub fn redo(&mut self) {
        if let Some(text) = self.future.pop() {
            self.past.push_back(std::mem::replace(&mut self.present, text));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn old_versions_go_when_memory_runs_out() {
        let mut history = History::new("");
        for letter in 'a'..='j' {
            history.record(&letter.to_string().repeat(BUDGET / 4), Gesture::Host);
            history.settle();
        }
        while history.can_undo() {
            history.undo();
        }
        assert!(history.text().starts_with('f'), "four versions fit before `j`");
    }
}
