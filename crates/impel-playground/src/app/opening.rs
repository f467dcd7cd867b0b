//! What the playground starts with, or changes to.

use std::path::{Path, PathBuf};

use impel_scene::{Error, Files, Source};
use impel_stage::Stage;

use super::files::{SceneFile, builtin};
use crate::player::Player;

/// The built-in scene that plays beside the gallery when none is asked for.
const FIRST_SCENE: &str = "flock";

/// What File → New starts from. Its units are metres, and the Earth pulls on them.
const NEW_SCENE: &str = r#"[view]
min = [-5, -5]
max = [5, 5]

[[force]]
kind = "gravity"
acceleration = [0, -9.81]
"#;

/// What the playground starts with.
pub struct Opening {
    pub(super) player: Player,
    pub(super) file: Option<SceneFile>,
    pub(super) has_gallery: bool,
}

impl Opening {
    /// The gallery, with a scene playing beside it.
    pub fn gallery() -> Result<Self, Error> {
        Ok(Self::scene(&builtin(FIRST_SCENE)?, None, &[])?.with_gallery())
    }

    /// An empty scene. It is paused, so that what is put in it stays there.
    pub(super) fn empty(files: Files) -> Result<Self, Error> {
        let mut opening =
            Self::scene(&Source::new("untitled", NEW_SCENE).with_files(files), None, &[])?;
        opening.player.pace.is_paused = true;
        Ok(opening)
    }

    /// Opens the gallery too.
    #[must_use]
    pub fn with_gallery(self) -> Self {
        Self { has_gallery: true, ..self }
    }

    /// A scene or a replay, with `PATH=VALUE` overrides. If it was read from `path`, it is saved
    /// there, and reloaded when that file changes.
    ///
    /// A scene with an error opens too, so that it can be mended, unless it has overrides.
    pub fn scene(
        source: &Source,
        path: Option<PathBuf>,
        overrides: &[String],
    ) -> Result<Self, Error> {
        let is_replay = Stage::is_replay(source);
        let is_other_file = path
            .as_deref()
            .and_then(Path::extension)
            .is_some_and(|end| !end.eq_ignore_ascii_case("toml"));
        let player = match Stage::open(source, overrides) {
            Ok(stage) if is_replay => Player::replaying(stage, source),
            Ok(stage) => Player::new(stage),
            Err(error) if is_replay || is_other_file || !overrides.is_empty() => return Err(error),
            Err(error) => Player::broken(source, error)?,
        };
        // Saving writes text, which must not take the place of a replay or a snapshot.
        let is_data = |path: &PathBuf| {
            source
                .files()
                .contents()
                .iter()
                .any(|(name, _)| path.file_name() == Some(name.as_ref()))
        };
        let file = path
            .filter(|path| !is_replay && !is_data(path))
            .map(|path| SceneFile::new(path, source.text(), overrides));
        Ok(Self { player, file, has_gallery: false })
    }

    /// The error in its scene.
    pub fn problem(&self) -> Option<&Error> {
        self.player.problem()
    }
}
