//! Outputs that would destroy an input, or each other.

use std::path::{Path, PathBuf};

use impel_scene::internal::{Destination, paths_read};
use impel_stage::Stage;

use super::STDOUT;
use crate::Failure;

/// Refuses to write one file twice, or to write over an input. Only `save` may replace the `scene`
/// that was asked for, and not if that is a replay.
pub fn refuse_clashes(
    outputs: &[&Path],
    save: Option<&Path>,
    scene: &Path,
    stage: &Stage,
) -> Result<(), Failure> {
    let scene = if scene == STDOUT { Path::new("/dev/stdin") } else { scene };
    let scene = identity(scene).filter(|_| scene.is_file());
    let data: Vec<PathBuf> =
        paths_read(stage.source()).iter().filter_map(|path| identity(path)).collect();
    let saves = save.map(|path| (path, stage.replay_steps().is_none()));
    let mut written: Vec<(PathBuf, bool)> = Vec::new();
    for (path, may_be_scene) in outputs.iter().map(|&path| (path, false)).chain(saves) {
        let name = path.display();
        let path = if path == STDOUT { Path::new("/dev/stdout") } else { path };
        let Some(file) = identity(path) else { continue };
        // A snapshot is both the scene and a data file of it.
        let is_scene = scene.as_ref() == Some(&file);
        if is_scene && !may_be_scene || !is_scene && data.contains(&file) {
            return Err(Failure::input(format!("`{name}` is an input; write to another file")));
        }
        // Several outputs may share a stream, even one that the shell leads into a file.
        let is_stream = Destination::of(path).is_ok_and(|to| to == Destination::Stream);
        if written.iter().any(|(other, was_stream)| *other == file && !(is_stream && *was_stream)) {
            return Err(Failure::input(format!("`{name}` is named for two outputs")));
        }
        written.push((file, is_stream));
    }
    Ok(())
}

/// One spelling for every path to a regular file, which need not exist.
fn identity(path: &Path) -> Option<PathBuf> {
    let file = match Destination::of(path).ok()? {
        Destination::File(file) => file,
        Destination::Stream => path.canonicalize().ok().filter(|behind| behind.is_file())?,
    };
    let ignores_case = cfg!(any(windows, target_os = "macos"));
    Some(if ignores_case { file.to_string_lossy().to_lowercase().into() } else { file })
}
