//! A scene as a snapshot: the engine's bytes, with an outline attached.
//!
//! The outline is the text of a saved world without its bodies, links, cells and engine's state. Opening a snapshot
//! gives that text, after a line `saved.snapshot = "NAME"` that names the bytes as a data file. So
//! replays and links carry them as they do any other. Loading restores the world, and then applies
//! whatever differs between the outline and the text, which is how `--set` and the inspector work.

use std::path::Path;
use std::sync::Arc;

use impel::internal::{self, Series};
use impel::params::{ParamType, Value};
use impel::{Snapshot, World};

use super::page::Page;
use crate::entry::{Context, Fault};
use crate::files::{decode, read_regular};
use crate::host::LazyText;
use crate::load::{self, Made};
use crate::logic;
use crate::text::sections::{self, LOGIC, SNAPSHOT};
use crate::text::tree::{self, entries};
use crate::update::Edit;
use crate::{AnyWorld, Error, Files, Limits, Loader, Result, Scene, Source, in_world};

/// How an outline starts. Any other attachment is some program's own.
const OUTLINE: &str = "# The snapshot holds the bodies, springs, bends and blobs.\n";
/// The lists that an outline has. The others may have millions of entries.
const OUTLINED: [(&str, Series); 3] =
    [("force", Series::Forces), ("wall", Series::Walls), ("emitter", Series::Emitters)];

impl Scene {
    /// As [`save`](Self::save), but as bytes that are far smaller, and quicker to write and to load.
    ///
    /// [`Source::open`] and [`Source::from_bytes`] take them, and so does
    /// [`World::from_snapshot`], which passes over the title and the tables that are not the world's.
    ///
    /// ```
    /// use impel_scene::{Loader, Source};
    ///
    /// let text = "title = 'Drift'\nbody = [{ velocity = [1, 0] }]";
    /// let mut scene = Loader::new().load(&Source::new("drift.toml", text))?;
    /// scene.step()?;
    /// let copy = Loader::new().load(&Source::from_bytes("drift.snapshot", scene.snapshot()?)?)?;
    /// assert_eq!((copy.title(), copy.world().hash()), (Some("Drift"), scene.world().hash()));
    /// # Ok::<(), impel_scene::Error>(())
    /// ```
    pub fn snapshot(&self) -> Result<Vec<u8>> {
        self.snapshot_with(&self.outline()?)
    }

    pub(crate) fn snapshot_with(&self, outline: &str) -> Result<Vec<u8>> {
        Ok(in_world!(&self.world, world => world.snapshot_with(outline.as_bytes()))?)
    }

    pub(crate) fn outline(&self) -> Result<String> {
        let mut page = Page(OUTLINE.to_owned());
        self.write_tables(&mut page, &|name| OUTLINED.iter().any(|(list, _)| *list == name))?;
        self.write_logic_state(&mut page);
        Ok(page.0)
    }
}

impl Source {
    /// Reads a scene file or a [snapshot](Scene::snapshot). The files that it names are found from its
    /// folder.
    ///
    /// # Errors
    ///
    /// If it cannot be read, is not a regular file or is larger than 1 GiB; and those of
    /// [`from_bytes`](Self::from_bytes).
    ///
    /// ```
    /// let folder = tempfile::tempdir()?;
    /// let path = folder.path().join("void.toml");
    /// std::fs::write(&path, "title = \"Void\"")?;
    /// assert_eq!(impel_scene::Source::open(&path)?.text(), "title = \"Void\"");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let files = Files::in_folder(path.parent().unwrap_or(Path::new("")));
        source(&path.display().to_string(), read_regular(path, Limits::FORMAT.file_bytes)?, files)
    }

    /// What a file holds: a scene's text in any encoding, or a [snapshot](Scene::snapshot). A
    /// snapshot's bytes are one of the source's [`files`](Self::files), so keep those.
    ///
    /// # Errors
    ///
    /// If the bytes are neither, or the snapshot is damaged.
    pub fn from_bytes(name: impl AsRef<str>, bytes: impl Into<Vec<u8>>) -> Result<Self> {
        source(name.as_ref(), bytes.into(), Files::new())
    }
}

/// The source that the file `name` holds, which may name any of `files`.
pub fn source(name: &str, bytes: Vec<u8>, files: Files) -> Result<Source> {
    let is_called_so =
        name.rsplit_once('.').is_some_and(|(_, end)| end.eq_ignore_ascii_case(SNAPSHOT));
    if !Snapshot::has_signature(&bytes) && !is_called_so {
        return Ok(Source::new(name, decode(name, &bytes)?).with_files(files));
    }
    let outline = Snapshot::open(&bytes).map_err(Error::from);
    let outline = outline.and_then(|snapshot| outline_of(&snapshot, &Loader::new()));
    let file = name.rsplit(['/', '\\']).next().unwrap_or(name);
    let outline = outline.map_err(|error| error.within(name))?;
    let text = format!("saved.{SNAPSHOT} = {}\n{outline}", Value::from(file));
    Ok(Source::new(name, text).with_files(files.with(file, bytes)))
}

/// The snapshot's own outline or, if it was taken of a world with no scene, a new one.
fn outline_of(snapshot: &Snapshot<'_>, loader: &Loader) -> Result<String> {
    if let Some(own) =
        str::from_utf8(snapshot.attachment()).ok().filter(|own| own.starts_with(OUTLINE))
    {
        return Ok(own.to_owned());
    }
    let mut world = AnyWorld::new(snapshot.dimensions())?;
    in_world!(&mut world, world => *world = restore(snapshot, loader)?);
    let scene = Scene {
        world,
        made: Arc::default(),
        tree: Arc::new(Value::table([])),
        text: LazyText::new(Source::new("", "")),
        file_warnings: Vec::new(),
        loader: Arc::new(loader.clone()),
        logic: None,
    };
    scene.outline()
}

fn restore<const D: usize>(snapshot: &Snapshot<'_>, loader: &Loader) -> impel::Result<World<D>> {
    let (bodies, links, limits) = (snapshot.body_count(), snapshot.link_count(), loader.limits);
    for (count, most, what) in
        [(bodies, limits.bodies, "bodies"), (links, limits.springs, "springs")]
    {
        if count > most {
            let message = format!("this snapshot has {count} {what}, and the limit is {most}");
            return Err(impel::Error::new(impel::ErrorKind::Limit, message));
        }
    }
    limits.admit_memory(bodies, links)?;
    snapshot.restore(loader.registry())
}

/// Fills a new world from the snapshot that a scene has `named`, and from the scene's edits to it.
pub(crate) fn fill<const D: usize>(
    world: &mut World<D>,
    (tree, named): (&Value, &Value),
    loader: &Loader,
    context: &mut Context<'_>,
) -> Result<Made, Fault> {
    // The engine's state is in the snapshot itself.
    let state = tree.get("state").and_then(Value::as_table).unwrap_or_default();
    let added =
        [("spawn", tree.get("spawn").is_some()), ("state", state.iter().any(|key| key.0 != LOGIC))];
    if let Some((section, _)) = added.into_iter().find(|section| section.1) {
        let error = impel::Error::invalid("cannot be added to a snapshot");
        return Err(error.with_help("save the world as a .toml file first").at(section).into());
    }
    let mut made = Made::default();
    let mut open = || {
        let name = String::read(named)?;
        let bytes = context.files.read_within(&name, context.limits.file_bytes)?;
        let snapshot = Snapshot::open(&bytes)?;
        *world = restore(&snapshot, loader)?;
        let outline = tree::parse(&name, &outline_of(&snapshot, loader)?)?;
        for (list, series) in OUTLINED {
            made.lists.insert(list, internal::ids(world, series).0);
        }
        // Entries are matched with what they made by their places.
        match sections::OWN
            .into_iter()
            .filter(|list| *list != "grid" && !logic::LISTS.contains(list))
            .all(|list| entries(&outline, list).len() == made.ids(list).len())
        {
            true => Ok(outline),
            false => Err(Error::new("this snapshot's outline does not fit its world")),
        }
    };
    let outline = open().map_err(|error: Error| Fault::from(error).at(SNAPSHOT).at("saved"))?;
    entries(&outline, "wall").iter().try_for_each(|wall| context.count_segments(wall))?;
    // The program that took the snapshot may have had another limit on bodies.
    load::set_settings(world, tree, context.limits)?;
    Edit { old: &outline, new: tree }.apply(world, &mut made, loader, context)?;
    made.is_renumbered = !made.ids("body").is_empty();
    Ok(made)
}
