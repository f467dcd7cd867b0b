//! Input, live edits, and recording and playing them back.

use impel::BodyId;
use impel::params::Value;
use impel_scene::internal::set_in_place;
use impel_scene::{Error, Pointing, Scene, Update, Warning, in_world};

use super::Stage;
use crate::replay::{Due, Entry, Playback};
use crate::{Action, Control, Gesture, Hint, Input, Key, KeyPress, Pointer, toys};

impl Stage {
    /// Applies input at once, between two steps, and records it.
    ///
    /// While a replay plays, a press or a grab takes over from it, and the rest is ignored.
    pub fn send(&mut self, input: Input) -> Result<(), Error> {
        if !input.is_sane() {
            return Err(Error::new("input must be finite, and within 1e15 of the origin"));
        }
        if self.is_replaying() {
            match input {
                Input::Pointer(Pointer { action: Action::Press, .. })
                | Input::Key(KeyPress { down: true, .. })
                | Input::Hold { .. }
                | Input::Place { .. } => self.playback = None,
                _ => return Ok(()),
            }
        }
        self.apply(input)
    }

    pub(super) fn apply(&mut self, input: Input) -> Result<(), Error> {
        let is_heeded = match input {
            Input::Pointer(pointer) => pointer.is_first() && self.scene.takes_pointer(),
            Input::Key(press) => self.takes_key(press.key),
            Input::Resize(_) => false,
            Input::Hold { .. } | Input::Place { .. } | Input::LetGo { .. } => true,
        };
        if !is_heeded && self.toy.is_none() {
            return Ok(());
        }
        // Input that fails is recorded too, since it may have done part of its work.
        self.log.add(self.stepped, Entry::Input(input));
        if let (Input::LetGo { body }, Some(band)) = (input, &mut self.band)
            && self.hand.held().any(|held| held == body)
        {
            in_world!(self.scene.world(), world => band.let_go(body, world));
        }
        if is_heeded {
            self.tell_rules(input)?;
        }
        let hand = &mut self.hand;
        let handled = in_world!(self.scene.world_mut(), world => match input {
            Input::Hold { body, at } => hand.hold(world, body, at),
            Input::Place { body, at } => hand.place(world, body, at),
            Input::LetGo { body } => hand.let_go(world, body),
            _ => return self.with_toy(|toy, play| toy.input(input, play)),
        });
        self.sight.held = self.hand.loose().collect();
        handled.map_err(Error::from)
    }

    fn tell_rules(&mut self, input: Input) -> Result<(), Error> {
        match input {
            Input::Key(KeyPress { key, down, .. }) => self.scene.key(&key.name(), down)?,
            Input::Pointer(Pointer { action, at, reach, .. }) => match action {
                Action::Move => self.scene.pointer(Pointing::Move, at, reach)?,
                Action::Press => self.scene.pointer(Pointing::Press, at, reach)?,
                Action::Release => self.scene.pointer(Pointing::Release, at, reach)?,
                Action::DoubleClick | Action::Leave => {}
            },
            _ => {}
        }
        self.follow_logic()
    }

    /// Whether one of the scene's rules waits for a key.
    pub fn takes_key(&self, key: Key) -> bool {
        self.scene.takes_key(&key.name())
    }

    /// Changes the scene's text, and whatever differs in the running world, and records it.
    ///
    /// After an error or [`Update::NeedsReload`] nothing has changed.
    pub fn edit(&mut self, text: impl AsRef<str>) -> Result<Update, Error> {
        let update = self.apply_edit(text.as_ref(), true)?;
        if matches!(update, Update::Applied) && self.is_replaying() {
            self.playback = None;
        }
        Ok(update)
    }

    /// Sets the value at a path and records it, if that can be done in place, with no copy of the
    /// world. Otherwise it gives `false`, nothing has changed, and [`edit`](Self::edit) can say why.
    pub fn set(&mut self, path: &str, value: &Value) -> bool {
        let before = self.source().clone();
        // A toy that fails to take up an edit may have done part of it.
        if self.toy.is_some() || !set_in_place(&mut self.scene, path, value) {
            return false;
        }
        if self.configure().is_err() {
            let _ = self.scene.update(&before);
            return false;
        }
        self.log.add_edit(self.stepped, &self.scene);
        if self.is_replaying() {
            self.playback = None;
        }
        true
    }

    /// An edit that `is_new`, and not replayed, must also leave a text that loads.
    fn apply_edit(&mut self, text: &str, is_new: bool) -> Result<Update, Error> {
        let source = self.source().with_text(text);
        // The stage's own tables are checked after the world has changed, so a copy takes the risk.
        let mut edited = self.clone();
        let update = edited.scene.update(&source)?;
        if !matches!(update, Update::Applied)
            || toys::kind(&edited.scene) != toys::kind(&self.scene)
        {
            return Ok(Update::NeedsReload);
        }
        // A running world lets a force or a spring outlive the name that it refers to.
        if is_new && !body_names(&self.scene).eq(body_names(&edited.scene)) {
            crate::loader().load(&source)?;
        }
        edited.configure()?;
        edited.log.add_edit(self.stepped, &edited.scene);
        *self = edited;
        Ok(update)
    }

    /// The bodies that are grabbed, or that follow the pointer.
    pub fn held(&self) -> impl Iterator<Item = BodyId> {
        self.hand.held()
    }

    /// Whether the scene has a toy, which takes the pointer and the keys.
    pub fn is_toy(&self) -> bool {
        self.toy.is_some()
    }

    /// Whether two fingers should zoom and pan.
    pub fn may_be_pinched(&self) -> bool {
        self.toy.as_ref().is_none_or(|toy| toy.may_be_pinched())
    }

    /// The toy's keys and gestures.
    pub fn hints(&self) -> &'static [Hint] {
        self.toy.as_ref().map_or(&[], |toy| toy.hints())
    }

    /// The buttons that a host should show beside the toy.
    pub fn controls(&self) -> Vec<Control> {
        self.toy.as_ref().map(|toy| toy.controls()).unwrap_or_default()
    }

    /// What the toy's last edit of the scene's text was part of.
    pub fn gesture(&self) -> Gesture {
        Gesture::Toy(self.toy.as_ref().map_or(0, |toy| toy.gesture()))
    }

    /// True once after the toy has changed mode. The host must then clear its clock, so that no
    /// time left over from one mode is spent in the other.
    pub fn take_fresh_start(&mut self) -> bool {
        std::mem::take(&mut self.fresh_start)
    }

    /// Everything since the start, as the text of a replay file.
    pub fn replay(&self) -> String {
        // A replay ends after a whole step, so it cannot reach the state that half of one leaves.
        let hash = (!self.is_mid_step).then(|| self.hash());
        self.log.replay(self.stepped, hash).write()
    }

    /// The length in steps of the replay that it was started from.
    pub fn replay_steps(&self) -> Option<u64> {
        self.playback.as_ref().map(Playback::steps)
    }

    /// Whether it is playing a replay that has not yet ended.
    pub fn is_replaying(&self) -> bool {
        self.replay_steps().is_some_and(|steps| self.stepped < steps)
    }

    /// Says so if the replay has not matched one of its hashes.
    pub fn drift(&self) -> Option<Warning> {
        self.playback.as_ref()?.drift()
    }

    /// Does what the replay recorded at this step.
    pub(super) fn play_back(&mut self) -> Result<(), Error> {
        let Some(mut playback) = self.playback.take() else { return Ok(()) };
        let outcome = self.follow(&mut playback);
        self.playback = Some(playback);
        outcome
    }

    fn follow(&mut self, playback: &mut Playback) -> Result<(), Error> {
        while let Some(recorded) = playback.due(self.stepped)? {
            for due in playback.migrate(recorded, self) {
                let agrees = match due {
                    Due::Check(hash) => hash == self.hash(),
                    // If it fails now but did not then, the next hash tells.
                    Due::Input(input) => {
                        let _ = self.apply(input);
                        true
                    }
                    Due::Edit(text) => matches!(self.apply_edit(&text, false)?, Update::Applied),
                };
                if !agrees {
                    playback.note_drift(self.stepped);
                }
            }
        }
        Ok(())
    }
}

/// The names, groups and numbers that a scene's text gives to bodies.
fn body_names(scene: &Scene) -> impl Iterator<Item = [Option<&Value>; 3]> {
    let lists =
        ["body", "spawn", "emitter"].into_iter().filter_map(|list| scene.get(list)?.as_list());
    lists.flatten().map(|entry| ["name", "group", "id"].map(|key| entry.get(key)))
}
