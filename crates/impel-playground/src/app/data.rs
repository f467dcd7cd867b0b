//! A scene's data files: opened before it, with it or after it, and saved beside it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::Context;
use impel::params::Value;
use impel_scene::internal::named_files;
use impel_scene::{Document, Error, Files, Source};
use impel_stage::Stage;

use super::Playground;
use super::files::Destination;
use crate::host::IS_BROWSER;

/// A file's name without its folder, and its bytes.
pub(super) type Named = (String, Arc<[u8]>);

#[derive(Default)]
pub(super) struct Data {
    /// Files that no scene has named yet. The next one that is opened may.
    waiting: Vec<Named>,
    /// Files that the user has given to the open scene, in place of any in its folder.
    given: Vec<Named>,
}

impl Data {
    pub fn waiting_files(&self) -> Files {
        with_data(&Source::new("", ""), &self.waiting).files().clone()
    }

    /// The files that came with a scene, and those that it lacks and that are waiting.
    pub fn for_scene(&self, scene: &Source, came_with: Vec<Named>) -> Vec<Named> {
        let is_lacking = |(name, _): &&Named| {
            paths_to(name, scene).iter().any(|path| scene.files().read(path).is_err())
        };
        self.waiting.iter().filter(is_lacking).cloned().chain(came_with).collect()
    }

    pub fn given(&self) -> &[Named] {
        &self.given
    }

    pub fn give(&mut self, files: Vec<Named>) {
        self.waiting.retain(|waiting| !files.contains(waiting));
        self.given = files;
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// The paths in a scene's text that end in a file's name. The text need not be sound.
fn paths_to(name: &str, scene: &Source) -> Vec<String> {
    let quoted = scene.text().split(['"', '\'']).filter(|path| file_name(path) == name);
    quoted.map(|path| path.replace(r"\\", r"\")).collect()
}

/// A scene with more files, which go by every path in its text that ends in their name.
pub(super) fn with_data(scene: &Source, more: &[Named]) -> Source {
    let mut files = scene.files().clone();
    for (name, bytes) in more {
        let mut paths = paths_to(name, scene);
        paths.sort_unstable();
        paths.dedup();
        paths.extend(paths.is_empty().then(|| name.clone()));
        files = paths.into_iter().fold(files, |files, path| files.with(path, bytes.clone()));
    }
    scene.clone().with_files(files)
}

fn has_scene_ending(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default();
    ["toml", "replay"].iter().any(|known| ending.eq_ignore_ascii_case(known))
}

/// Whether a file is the scene to open, if its name tells. A snapshot that comes with a scene
/// is one of its data files.
fn is_scene_by_name(path: &Path, has_scene: bool) -> Option<bool> {
    match Stage::is_snapshot(path) {
        true => Some(!has_scene),
        false => has_scene_ending(path).then_some(true),
    }
}

fn only<T>(mut scenes: Vec<T>) -> Result<Option<T>, Error> {
    match scenes.len() {
        0 | 1 => Ok(scenes.pop()),
        _ => Err(Error::new("open one scene at a time, with the data files that it names")),
    }
}

impl Playground {
    /// Opens files that have names and no paths: a scene, its data files, or both.
    pub fn open_files(
        &mut self,
        files: Vec<(String, Vec<u8>)>,
        ctx: &Context,
    ) -> Result<(), Error> {
        let has_scene = files.iter().any(|(name, _)| has_scene_ending(Path::new(name)));
        let (scenes, data): (Vec<_>, Vec<_>) = files
            .into_iter()
            .partition(|(name, _)| is_scene_by_name(Path::new(name), has_scene) == Some(true));
        let data = data.into_iter().map(|(name, bytes)| (name, bytes.into())).collect();
        let Some((name, bytes)) = only(scenes)? else { return self.add_data(data) };
        self.leave(Destination::Picked(Source::from_bytes(name, bytes)?, data), ctx);
        Ok(())
    }

    pub(super) fn open_paths(&mut self, paths: &[PathBuf], ctx: &Context) -> Result<(), Error> {
        let has_scene = paths.iter().any(|path| has_scene_ending(path));
        let (scenes, others): (Vec<_>, Vec<_>) = paths.iter().partition(|path| {
            // A scene may have any name, but an empty table is no empty scene.
            let is_scene =
                |file: Source| !file.text().trim().is_empty() && Stage::new(&file).is_ok();
            is_scene_by_name(path, has_scene)
                .unwrap_or_else(|| self.host.read(path).is_ok_and(is_scene))
        });
        let read = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            Ok((name.clone(), Files::in_folder(path.parent().unwrap_or(path)).read(&name)?))
        };
        let data = others.into_iter().map(read).collect::<Result<_, Error>>()?;
        let Some(path) = only(scenes)? else { return self.add_data(data) };
        self.leave(Destination::File(path.clone(), data), ctx);
        Ok(())
    }

    pub(super) fn open_dropped_files(&mut self, ctx: &Context) {
        let paths: Vec<PathBuf> = ctx
            .input(|input| input.raw.dropped_files.iter().map(|file| file.path().into()).collect());
        if !paths.is_empty()
            && let Err(error) = self.open_paths(&paths, ctx)
        {
            self.complain(error);
        }
    }

    /// Refuses files that would break a sound scene, since undo does not bring the old ones back.
    fn add_data(&mut self, files: Vec<Named>) -> Result<(), Error> {
        self.commit_text();
        let scene = self.scene();
        let with_files = with_data(&scene, &files);
        if let Err(problem) = Stage::new(&with_files)
            && Stage::new(&scene).is_ok()
        {
            return Err(problem);
        }
        let names = files.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(", ");
        let (named, unnamed): (Vec<_>, Vec<_>) =
            files.iter().cloned().partition(|(name, _)| !paths_to(name, &scene).is_empty());
        self.data.given.extend(files);
        self.data.waiting.extend(unnamed);
        self.player.rehome(&with_files);
        if named.is_empty() {
            self.tell(format!("This scene, or the next that you open, can now name {names}"));
        } else {
            self.player.reset();
            self.tell(format!("The scene now reads {names}"));
        }
        Ok(())
    }

    /// Writes the scene so that it runs from where it is written, and returns its text.
    ///
    /// Each data file that is not already where the text says goes beside it, under a plain name
    /// that no other file has. So no name in someone else's scene can choose a place on the disk.
    pub(super) fn write_with_data(&mut self, path: &Path) -> Result<Arc<str>, String> {
        let mut scene = self.scene();
        let folder = Files::in_folder(path.parent().unwrap_or(path));
        let mut copies: Vec<Named> = Vec::new();
        for (old, bytes) in named_files(&scene) {
            let is_there = |name: &str| !IS_BROWSER && folder.read(name).as_ref() == Ok(&bytes);
            if is_there(&old) {
                continue;
            }
            let is_taken = |name: &String| match copies.iter().find(|(taken, _)| taken == name) {
                Some((_, copy)) => *copy != bytes,
                None => self.host.exists(&path.with_file_name(name)) && !is_there(name),
            };
            let new = plain_names(&old).find(|name| !is_taken(name)).expect("numbers never end");
            if new != old {
                scene = renamed(&scene, &old, &new, &bytes).map_err(|error| error.to_string())?;
            }
            if !is_there(&new) && copies.iter().all(|(taken, _)| *taken != new) {
                copies.push((new, bytes));
            }
        }
        // The data goes first, so that no scene is left without it.
        for (name, bytes) in &copies {
            self.write(&path.with_file_name(name), bytes)?;
        }
        self.write(path, scene.text().as_bytes())?;
        self.player.rehome(&scene);
        self.player.edit(scene.text());
        self.player.settle();
        Ok(self.player.text().clone())
    }
}

/// `towns.csv`, `towns-2.csv` and so on, for a path that ends in `towns.csv`.
fn plain_names(path: &str) -> impl Iterator<Item = String> {
    // A colon would name a drive on Windows, and a leading dot would hide the file or leave the folder.
    let name = file_name(path).trim_start_matches('.').replace(':', "-");
    let name = if name.is_empty() { "data".to_owned() } else { name };
    (1..).map(move |number| match (number, name.rsplit_once('.')) {
        (1, _) => name.clone(),
        (_, Some((stem, ending))) => format!("{stem}-{number}.{ending}"),
        (_, None) => format!("{name}-{number}"),
    })
}

/// The scene with one of its files under another name.
fn renamed(scene: &Source, old: &str, new: &str, bytes: &Arc<[u8]>) -> Result<Source, Error> {
    fn find(value: &Value, path: String, name: &str, paths: &mut Vec<String>) {
        for (index, item) in value.as_list().unwrap_or_default().iter().enumerate() {
            find(item, format!("{path}[{index}]"), name, paths);
        }
        for (key, item) in value.as_table().unwrap_or_default() {
            find(item, format!("{path}.{key}"), name, paths);
        }
        paths.extend((value.as_text() == Some(name)).then_some(path));
    }
    let mut document = Document::parse(scene.text())?;
    let mut paths = Vec::new();
    // These are the sections that read files.
    for section in ["spawn", "wall", "sound", "saved"] {
        document
            .get(section)
            .into_iter()
            .for_each(|value| find(value, section.into(), old, &mut paths));
    }
    paths.iter().try_for_each(|path| document.set(path, new))?;
    Ok(scene
        .with_text(document.to_string())
        .with_files(scene.files().clone().with(new, bytes.clone())))
}
