//! What a toy can reach while it runs.

use impel::params::Params;
use impel::{PathStep, World2};
use impel_scene::{Error, Scene, Update};
use impel_sound::Note;

/// One end of a court.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The left.
    Left,
    /// The right.
    Right,
}

impl Side {
    /// `"left"` or `"right"`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Left => "left",
            Self::Right => "right",
        }
    }
}

/// A point scored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Goal {
    /// When, in seconds.
    pub time: f64,
    /// Who scored it.
    pub scorer: Side,
}

/// A toy's hold on the stage, for one input or one step.
pub(crate) struct Play<'a> {
    pub scene: &'a mut Scene,
    /// Notes to play, each with the place of its visible cue if it needs one.
    pub notes: Vec<(Note, Option<[f32; 2]>)>,
    pub goals: Vec<Goal>,
    /// Whether the toy changed the scene's text.
    pub edited: bool,
    /// Whether the host must drop any time left over on its clock.
    pub fresh_start: bool,
}

impl<'a> Play<'a> {
    pub fn new(scene: &'a mut Scene) -> Self {
        Self { scene, notes: Vec::new(), goals: Vec::new(), edited: false, fresh_start: false }
    }

    pub fn world(&mut self) -> &mut World2 {
        flat(self.scene).expect("a toy starts only in 2D, and an edit cannot change that")
    }

    /// Changes the scene's text, and the running world to match. The stage then reads `[view]`,
    /// `[sound]` and `[toy]` again. An error changes nothing.
    pub fn edit(&mut self, text: String) -> Result<(), Error> {
        match self.scene.update(&self.scene.source().with_text(text))? {
            Update::Applied => {
                self.edited = true;
                Ok(())
            }
            _ => Err(Error::new("that change cannot be made while the scene runs")),
        }
    }
}

/// The world of a scene that has a toy.
pub(crate) fn flat(scene: &mut Scene) -> Result<&mut World2, Error> {
    if scene.world().dimensions() != 2 {
        return Err(scene.error_at("world.dimensions", "a toy needs a world of 2 dimensions"));
    }
    Ok(scene.world_mut().get_mut().expect("it has 2 dimensions"))
}

/// A scene's `[toy]` table.
pub(super) fn read_settings<T: Params>(scene: &Scene) -> Result<T, Error> {
    scene.read_table("toy")?.ok_or_else(|| Error::new("the scene has no [toy]"))
}

/// An error whose path starts inside `[toy]`, at its place in the scene's text.
pub(super) fn blame(scene: &Scene, error: &impel::Error) -> Error {
    let mut path = String::from("toy");
    for step in error.path() {
        match step {
            PathStep::Index(index) => path += &format!("[{index}]"),
            PathStep::Key(key) => path += &format!(".{key}"),
        }
    }
    let located = scene.error_at(&path, error.headline());
    error.help().into_iter().fold(located, Error::with_help)
}
