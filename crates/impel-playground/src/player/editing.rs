//! Changes to the text of a scene that is playing.

use std::sync::Arc;

use impel::params::Value;
use impel_scene::{Error, Source, Update};
use impel_stage::{Gesture, History, Stage};

use super::{Deed, Player};

impl Player {
    /// The scene as the user last left it, even if that has an error.
    pub fn text(&self) -> &Arc<str> {
        self.history.text()
    }

    /// The error in that text. While there is one, the last good scene runs on.
    pub fn problem(&self) -> Option<&Error> {
        self.problem.as_ref()
    }

    /// Changes the text, and the running scene with it. Edits merge into one step of undo until
    /// [`settle`](Self::settle).
    pub fn edit(&mut self, text: &str) {
        if text != &**self.text() {
            self.history.record(text, Gesture::Host);
            self.run_text();
        }
    }

    /// As [`edit`](Self::edit), for one value that the running world can take in place. Otherwise
    /// it gives `false`, and the text must be edited.
    pub fn set(&mut self, path: &str, value: &Value) -> bool {
        let is_running_text = !self.is_blank && **self.text() == *self.stage().source().text();
        if !is_running_text
            || self.is_at_start()
            || self.apply(Deed::Set(path.to_owned(), value.clone())) != Ok(Update::Applied)
        {
            return false;
        }
        self.history.record(self.take.stage.source().text(), Gesture::Host);
        self.failure = None;
        self.run_text();
        true
    }

    pub fn settle(&mut self) {
        self.history.settle();
    }

    pub fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    pub fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    pub fn undo(&mut self) {
        self.history.undo();
        self.run_text();
    }

    pub fn redo(&mut self) {
        self.history.redo();
        self.run_text();
    }

    pub fn is_unsaved(&self) -> bool {
        self.saved != *self.text()
    }

    pub fn saved_text(&self) -> &str {
        &self.saved
    }

    /// Puts what has been chosen in a toy into the text, so that the text is what is on screen.
    pub fn write_down_choices(&mut self) {
        if let Some(text) = self.stage().text_as_played().filter(|_| self.problem.is_none()) {
            self.edit(&text);
            self.settle();
        }
    }

    pub fn mark_saved(&mut self) {
        self.replay = None;
        self.saved = self.text().clone();
    }

    /// The name and files that the text is loaded with.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// Loads the text with another name and files from the next reset on.
    pub fn rehome(&mut self, home: &Source) {
        self.source = home.with_text(self.source.text());
    }

    /// Brings the stage up to date with the text: live if it can, or else from the start.
    pub(super) fn run_text(&mut self) {
        if self.is_blank {
            return self.reset();
        }
        self.problem = None;
        let text = self.text().clone();
        if *text != *self.stage().source().text() {
            let outcome = match self.edit_live(&text) {
                Ok(Update::Applied) => Ok(()),
                Ok(_) => Stage::new(&self.source.with_text(&text)).map(|stage| self.restart(stage)),
                Err(error) => Err(error),
            };
            self.problem = outcome.err();
            self.failure = None;
        }
        self.source = self.source.with_text(self.stage().source().text());
    }

    /// At the start, what follows from where bodies are, such as a rod's length, must follow an
    /// edit too. Only loading works that out.
    fn edit_live(&mut self, text: &Arc<str>) -> Result<Update, Error> {
        const STARTING: [&str; 6] = ["body", "spawn", "emitter", "spring", "bend", "blob"];
        let starts = |stage: &Stage| STARTING.map(|list| stage.scene().get(list).cloned());
        let before = self.is_at_start().then(|| starts(self.stage()));
        let update = self.apply(Deed::Edit(text.clone()));
        match before {
            Some(before) if update.is_err() || before != starts(self.stage()) => {
                Ok(Update::NeedsReload)
            }
            _ => update,
        }
    }

    /// Takes up an edit that a toy or a replay has made. A replay's edits are not the user's work.
    pub(super) fn follow_text(&mut self, is_replayed: bool) {
        let running = self.take.stage.source().text();
        if is_replayed && running != &**self.history.text() && !self.history.can_undo() {
            self.history = History::new(running);
            self.saved = self.history.text().clone();
        } else if self.take.stage.is_toy() && running != self.source.text() {
            self.history.record(running, self.take.stage.gesture());
        } else {
            return;
        }
        self.source = self.source.with_text(running);
        self.problem = None;
    }
}
