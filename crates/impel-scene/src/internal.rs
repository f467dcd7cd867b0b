//! What impel's own programs need, and no one else. Any release may change it.

use std::path::PathBuf;
use std::sync::Arc;

use impel::params::{Param, Value};
use impel::{Formula, PathStep, Subject};

#[cfg(not(target_family = "wasm"))]
pub use crate::files::atomic::{AtomicFile, BUFFER_BYTES, Destination, write_file};
pub use crate::format::schema::to_json;
pub use crate::format::{Section, Variant};
pub use crate::host::assume_3d;
pub use crate::host::chronicle::Chronicle;
pub use crate::host::lending::{HostForces, Instant, lend};
pub use crate::host::path_edit::PathEdit;
pub use crate::host::trajectory::{Labels, Trajectory, motion, motion_names};
pub use crate::loader::HOST_TABLES;
pub use crate::references::{add_body, remove_body, remove_spawn};
pub use crate::saved::origin::{adopt, origin};
pub use crate::saved::snapshot::source as source_with_files;
pub use crate::script::key_name;
pub use crate::text::tables::scene_text;
use crate::{Error, Files, Loader, Result, Scene, Source, Warning, format, in_world, text};

/// The keys at the top of a scene, such as `title`.
pub fn top_keys() -> Vec<Param> {
    format::top_keys()
}

/// The tables that a scene of 2 or 3 `dimensions` may have.
pub fn sections(loader: &Loader, dimensions: usize) -> Vec<Section> {
    loader.sections(dimensions)
}

/// The manual's page on every table and key.
pub fn reference(loader: &Loader) -> String {
    format::reference::write(&top_keys(), &loader.sections_of_any_scene())
}

/// The number of the id of what the entry at `index` of a list such as `"wall"` made.
pub fn entry_id(scene: &Scene, list: &str, index: usize) -> Option<u64> {
    scene.made.ids(list).get(index).copied()
}

/// The number of the id of the first body that the spawn at `index` made.
pub fn first_spawned(scene: &Scene, index: usize) -> Option<u64> {
    Some(scene.made.spawns.get(index)?.bodies.start)
}

/// The list, and the place in it, of the entry that made something in the world.
pub fn entry_of(scene: &Scene, subject: Subject) -> Option<(String, usize)> {
    match &scene.made.path_of(subject)[..] {
        [PathStep::Key(list), PathStep::Index(index), ..] => Some((list.to_string(), *index)),
        _ => None,
    }
}

/// As [`Scene::set`], if that needs neither the text nor a copy of the world. Otherwise it gives
/// `false`, and nothing has changed.
pub fn set_in_place(scene: &mut Scene, path: &str, value: &Value) -> bool {
    text::path::resolve(&scene.tree, path)
        .is_ok_and(|steps| scene.put_in_place(&steps, Some(value)))
}

/// As [`Scene::snapshot`], with the text of the scene's own tables passed through `edit`.
pub fn snapshot(scene: &Scene, edit: impl FnOnce(String) -> Result<String>) -> Result<Vec<u8>> {
    scene.snapshot_with(&edit(scene.outline()?)?)
}

/// An error that points at a whole line of `text`, counted from 1.
pub fn error_at_line(message: &str, file: &str, text: &str, line: usize) -> Error {
    let start = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
    Error::new(message).at(file, text, start..text.len())
}

/// The files in memory that a scene names. Any others may be private, and must not be passed on.
pub fn named_files(source: &Source) -> Vec<(String, Arc<[u8]>)> {
    if source.files().contents().is_empty() {
        return Vec::new();
    }
    let tree = text::tree::parse(source.name(), source.text());
    tree.map(|tree| source.files().named_in(&tree)).unwrap_or_default()
}

/// The same, for a scene that has been loaded, whose text need not be parsed again.
pub fn named_files_of(scene: &Scene) -> Vec<(String, Arc<[u8]>)> {
    scene.text.files().named_in(&scene.tree)
}

/// Where the data files that have been read lie on disk.
pub fn paths_read(source: &Source) -> Vec<PathBuf> {
    source.files().contents().iter().filter_map(|(name, _)| source.files().path(name)).collect()
}

/// The host's tables in which a track or a rule has changed something since this was last called.
pub fn take_changed_tables(scene: &mut Scene) -> Vec<String> {
    scene.logic.as_mut().map(|logic| logic.tables.take_unread()).unwrap_or_default()
}

/// The keys that a scene's rules wait for, by the names that they give.
pub fn keys_of_rules(scene: &Scene) -> impl Iterator<Item = &str> {
    scene.logic.iter().flat_map(|logic| logic.keys())
}

/// Works out a formula of the time, the values and the measures, as they are now.
pub fn evaluate(scene: &mut Scene, formula: &Formula) -> Result<f64> {
    if let Some(logic) = &mut scene.logic {
        let refreshed = in_world!(&mut scene.world, world => logic.refresh(world));
        refreshed.map_err(|error| scene.report(error))?;
    }
    Ok(in_world!(&scene.world, world => world.evaluate(formula, &[]))?)
}

/// The data files that a scene may name.
pub fn files(scene: &Scene) -> &Files {
    scene.text.files()
}

/// Lets a running scene name these in place of its own [`files`].
pub fn set_files(scene: &mut Scene, files: Files) {
    scene.text.set_files(files);
}

/// What was passed over in data files, the latest last.
pub fn file_warnings(scene: &Scene) -> &[Warning] {
    &scene.file_warnings
}
