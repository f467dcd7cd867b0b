//! What a program does to a stage, where a person would send input. None of it is in the stage's replay.

use impel::Formula;
use impel_scene::internal::{self, HOST_TABLES, PathEdit};
use impel_scene::{Error, Scene, Source, Update, in_world};

use super::Stage;
use crate::toys;

/// All that a stage needs to go on elsewhere, bit for bit and with the same paths.
#[derive(Clone, Debug)]
pub struct Packed {
    /// Its world.
    pub snapshot: Vec<u8>,
    /// Its scene's text, and the files that this names.
    pub source: Source,
    /// Which things in the world each entry of that text made.
    pub origin: String,
}

impl Stage {
    /// Lets a program change the world, or give its rules input. That takes over from any replay.
    pub fn change<T>(
        &mut self,
        change: impl FnOnce(&mut Scene) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let outcome = change(&mut self.scene)?;
        self.playback = None;
        self.follow_logic()?;
        Ok(outcome)
    }

    /// Changes the scene by path. After an error or [`Update::NeedsReload`] nothing has changed.
    pub fn edit_path(&mut self, path: &str, edit: &PathEdit) -> Result<Update, Error> {
        let is_own = self.is_toy() || HOST_TABLES.iter().any(|table| path.starts_with(table));
        if let PathEdit::Set(value) = edit
            && !is_own
            && internal::set_in_place(&mut self.scene, path, value)
        {
            self.playback = None;
            return Ok(Update::Applied);
        }
        // The stage's own tables are checked after the world has changed, so a copy is kept.
        let before = self.clone();
        let outcome = edit.apply(path, &mut self.scene).and_then(|update| match update {
            Update::Applied if toys::kind(&self.scene) == toys::kind(&before.scene) => {
                self.configure().map(|()| update)
            }
            _ => Ok(Update::NeedsReload),
        });
        match outcome {
            Ok(Update::Applied) => self.playback = None,
            _ => *self = before,
        }
        outcome
    }

    /// Counts a frame of `seconds` on the world's clock. The caller takes the steps that fall due.
    pub fn begin_frame(&mut self, seconds: f64) -> Result<impel::Tick, Error> {
        let world = self.scene.world_mut();
        Ok(in_world!(world, world => impel::internal::begin_frame(world, seconds))?)
    }

    /// Works out a formula of the time, the values and the measures.
    pub fn evaluate(&mut self, formula: &Formula) -> Result<f64, Error> {
        internal::evaluate(&mut self.scene, formula)
    }

    /// Refuses a toy whose world has been changed in a way that opening a save would undo, or fail on.
    pub fn check_savable(&self) -> Result<(), Error> {
        if !self.is_toy() {
            return Ok(());
        }
        // What a toy sets as it starts. Whatever it sets before each step may differ, and do no harm.
        let state = |stage: &Self| {
            in_world!(stage.scene.world(), world => {
                let forces = Vec::from_iter(world.forces().map(|(_, force)| force.to_value()));
                (world.hash(), world.spring_count(), forces)
            })
        };
        let cause = match Self::new(&Source::new("saved", self.save()?)) {
            Ok(opened) if state(&opened) == state(self) => return Ok(()),
            Ok(_) => "the toy would undo some of what has been changed".to_owned(),
            Err(error) => error.message().to_owned(),
        };
        let error = Error::new(format!("this world would not open as it is: {cause}"));
        Err(error.with_help("load the scene without its [toy], which looks after its own bodies"))
    }

    /// Packs it, for another process or a later day.
    pub fn pack(&self) -> Result<Packed, Error> {
        if self.is_replaying() {
            let error = Error::new("a replay that is still playing cannot be stored as a world");
            return Err(error.with_help("run it to its end, or store the replay's own file"));
        }
        self.check_savable()?;
        let source = self.source().clone();
        Ok(Packed { snapshot: self.snapshot()?, source, origin: internal::origin(&self.scene) })
    }

    /// The stage that was packed.
    pub fn unpack(packed: Packed) -> Result<Self, Error> {
        let mut stage = Self::new(&Source::from_bytes(packed.source.name(), packed.snapshot)?)?;
        internal::adopt(&mut stage.scene, &packed.source, &packed.origin)?;
        if let Some(band) = &mut stage.band {
            band.adopt(&stage.scene)?;
        }
        Ok(stage)
    }
}
