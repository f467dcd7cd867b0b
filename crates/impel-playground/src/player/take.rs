//! A stage, with what is being done to it.

use std::sync::Arc;

use impel_scene::{Error, Update};
use impel_stage::{Action, Input, KeyPress, Pointer, Stage};

/// Something done between two steps.
#[derive(Clone)]
pub(super) enum Deed {
    Input(Input),
    Edit(Arc<str>),
}

/// A stage that knows which keys, buttons and bodies are held, so that a rewind to the middle of
/// a gesture can end it.
#[derive(Clone)]
pub(crate) struct Take {
    pub stage: Stage,
    releases: Vec<Input>,
}

impl Take {
    pub(super) fn new(mut stage: Stage) -> Self {
        stage.watch();
        Self { stage, releases: Vec::new() }
    }

    pub(super) fn apply(&mut self, deed: &Deed) -> Result<Update, Error> {
        match deed {
            Deed::Edit(text) => self.stage.edit(text),
            Deed::Input(input) => {
                self.note(*input);
                self.stage.send(*input).map(|()| Update::Applied)
            }
        }
    }

    /// The input that would let go of everything.
    pub(super) fn releases(&self) -> &[Input] {
        &self.releases
    }

    fn note(&mut self, input: Input) {
        let (release, is_held) = match input {
            Input::Key(KeyPress { key, down, .. }) => (Input::key_up(key), down),
            Input::Hold { body, .. } => (Input::LetGo { body }, true),
            Input::LetGo { .. } => (input, false),
            Input::Pointer(Pointer {
                action: action @ (Action::Press | Action::Release),
                at,
                reach,
            }) => {
                self.releases.retain(|owed| !matches!(owed, Input::Pointer(_)));
                (Input::pointer(Action::Release, at, reach), action == Action::Press)
            }
            _ => return,
        };
        self.releases.retain(|owed| *owed != release);
        self.releases.extend(is_held.then_some(release));
    }
}
