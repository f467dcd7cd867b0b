//! A stage, with what is being done to it.

use std::sync::Arc;

use impel::params::Value;
use impel_scene::{Error, Update};
use impel_stage::{Action, Input, KeyPress, Pointer, Stage};

/// Something done between two steps.
#[derive(Clone)]
pub(super) enum Deed {
    Input(Input),
    Edit(Arc<str>),
    /// An edit in place, of the value at a path.
    Set(String, Value),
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
            Deed::Set(path, value) if self.stage.set(path, value) => Ok(Update::Applied),
            Deed::Set(..) => Ok(Update::NeedsReload),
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
            Input::Pointer(pointer @ Pointer { action: Action::Press | Action::Release, .. }) => {
                let is_its = |owed: &Input| matches!(owed, Input::Pointer(it) if it.finger == pointer.finger);
                self.releases.retain(|owed| !is_its(owed));
                let release = Pointer { action: Action::Release, ..pointer };
                (Input::Pointer(release), pointer.action == Action::Press)
            }
            Input::Pointer(Pointer { action: Action::Move, at, finger, .. }) => {
                for owed in &mut self.releases {
                    if let Input::Pointer(release) = owed
                        && release.finger == finger
                    {
                        release.at = at;
                    }
                }
                return;
            }
            _ => return,
        };
        self.releases.retain(|owed| *owed != release);
        self.releases.extend(is_held.then_some(release));
    }
}
