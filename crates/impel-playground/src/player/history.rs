//! Undo and redo, as versions of a scene's text.

use std::collections::VecDeque;
use std::sync::Arc;

/// The oldest versions are forgotten beyond this many bytes.
const BUDGET: usize = 32 << 20;

pub(super) struct History {
    past: VecDeque<Arc<str>>,
    present: Arc<str>,
    future: Vec<Arc<str>>,
    /// While a drag goes on, its edits make one version.
    is_merging: bool,
}

impl History {
    pub fn new(text: &str) -> Self {
        Self { past: VecDeque::new(), present: text.into(), future: Vec::new(), is_merging: false }
    }

    pub fn text(&self) -> &Arc<str> {
        &self.present
    }

    pub fn record(&mut self, text: &str) {
        let before = std::mem::replace(&mut self.present, text.into());
        self.future.clear();
        if !std::mem::replace(&mut self.is_merging, true) {
            self.past.push_back(before);
            let mut bytes: usize = self.past.iter().map(|text| text.len()).sum();
            while bytes > BUDGET && self.past.len() > 1 {
                bytes -= self.past.pop_front().map_or(0, |text| text.len());
            }
        }
    }

    /// Ends a gesture: the next edit is a new version. One that changed nothing leaves no trace.
    pub fn settle(&mut self) {
        if std::mem::take(&mut self.is_merging) && self.past.back() == Some(&self.present) {
            self.past.pop_back();
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn undo(&mut self) {
        self.settle();
        if let Some(text) = self.past.pop_back() {
            self.future.push(std::mem::replace(&mut self.present, text));
        }
    }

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
            history.record(&letter.to_string().repeat(BUDGET / 4));
            history.settle();
        }
        while history.can_undo() {
            history.undo();
        }
        assert!(history.text().starts_with('f'), "four versions fit before `j`");
    }
}
