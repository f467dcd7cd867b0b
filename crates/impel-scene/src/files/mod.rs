//! Reading and writing whole files. Nothing else in this crate touches a disk.

#[cfg(not(target_family = "wasm"))]
pub(crate) mod atomic;
mod encoding;

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fmt, fs};

pub(crate) use encoding::decode;

use impel::params::Value;

use crate::{Error, Limits};

pub(crate) type Contents = BTreeMap<String, Arc<[u8]>>;

/// The data files that a scene may name: some held in memory, and perhaps a folder on disk.
///
/// A file is read from disk once and then kept, so [`contents`](Self::contents) is all that a
/// replay or a link must carry. Clones share what has been read.
///
/// ```
/// use impel_scene::{Files, Loader, Source};
///
/// let files = Files::new().with("towns.csv", *b"x,y\n1,2\n3,4\n");
/// let source = Source::new("map.toml", "spawn = [{ kind = 'points', file = 'towns.csv' }]");
/// let world = Loader::new().load(&source.with_files(files))?.into_world::<2>()?;
/// assert_eq!(world.body_count(), 2);
/// # Ok::<(), impel_scene::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Files {
    folder: Option<PathBuf>,
    contents: Arc<Mutex<Contents>>,
    /// Those that a saved world holds in its own text.
    carried: Arc<Contents>,
}

impl Files {
    /// No files, and no access to the disk.
    pub fn new() -> Self {
        Self::default()
    }

    /// Files on disk, with relative names starting from `folder`.
    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), ..Self::default() }
    }

    /// Adds a file in memory. It hides a file of that name on disk.
    #[must_use]
    pub fn with(self, name: impl Into<String>, bytes: impl Into<Arc<[u8]>>) -> Self {
        let mut contents = self.held().clone();
        contents.insert(name.into(), bytes.into());
        Self { contents: Arc::new(Mutex::new(contents)), ..self }
    }

    /// The folder that relative names start from, if the disk may be read.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// The bytes of a regular file of at most 1 GiB.
    pub fn read(&self, name: &str) -> Result<Arc<[u8]>, Error> {
        self.read_within(name, Limits::FORMAT.file_bytes)
    }

    /// The text of a file, whatever its encoding.
    pub fn read_text(&self, name: &str) -> Result<String, Error> {
        decode(name, &self.read(name)?)
    }

    /// Every file that was added or has been read, in order of name.
    pub fn contents(&self) -> Vec<(String, Arc<[u8]>)> {
        self.held().clone().into_iter().collect()
    }

    pub(crate) fn carrying(&self, carried: Contents) -> Self {
        Self { carried: carried.into(), ..self.clone() }
    }

    /// These, with the files that `other` carries.
    pub(crate) fn carrying_as(&self, other: &Self) -> Self {
        Self { carried: other.carried.clone(), ..self.clone() }
    }

    /// The bytes of a file that is already in memory.
    pub(crate) fn at_hand(&self, name: &str) -> Option<Arc<[u8]>> {
        self.carried.get(name).cloned().or_else(|| self.held().get(name).cloned())
    }

    /// Those of the [`contents`](Self::contents) that the tree of a scene names.
    pub(crate) fn named_in(&self, tree: &Value) -> Vec<(String, Arc<[u8]>)> {
        fn names(value: &Value, file: &str) -> bool {
            match value {
                Value::List(items) => items.iter().any(|item| names(item, file)),
                Value::Table(keys) => keys.iter().any(|(_, item)| names(item, file)),
                other => other.as_text() == Some(file),
            }
        }
        let sections = tree.as_table().unwrap_or_default().iter();
        // Words for people, and users' own data, make nothing read a file.
        let sections =
            sections.filter(|(key, _)| !["title", "description", "meta"].contains(&&**key));
        let mut files = self.contents();
        files.retain(|(file, _)| sections.clone().any(|(_, section)| names(section, file)));
        files
    }

    pub(crate) fn read_within(&self, name: &str, limit: usize) -> Result<Arc<[u8]>, Error> {
        if let Some(bytes) = self.at_hand(name) {
            check_size(name, bytes.len() as u64, limit)?;
            return Ok(bytes);
        }
        let Some(path) = self.path(name) else {
            return Err(Error::new(format!(
                "cannot read `{name}`: it did not come with the scene"
            )));
        };
        let bytes: Arc<[u8]> = read_regular(&path, limit)?.into();
        self.held().insert(name.to_owned(), bytes.clone());
        Ok(bytes)
    }

    /// Whether a file that was read through these has other content in `newer`.
    pub(crate) fn differ_from(&self, newer: &Self) -> bool {
        let differs = |(name, old): &(String, Arc<[u8]>)| {
            newer.read(name).is_ok_and(|new| !Arc::ptr_eq(old, &new) && *old != new)
        };
        self.contents().iter().any(differs)
    }

    /// Where `name` lies on disk. Scenes written on Windows divide folders with backslashes.
    pub(crate) fn path(&self, name: &str) -> Option<PathBuf> {
        let folder = self.folder.as_ref()?;
        let (literal, portable) = (folder.join(name), folder.join(name.replace('\\', "/")));
        Some(if !literal.exists() && portable.exists() { portable } else { literal })
    }

    fn held(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Files {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<String> = self.held().keys().cloned().collect();
        f.debug_struct("Files").field("folder", &self.folder).field("held", &names).finish()
    }
}

/// Reads a file whole. A device or a pipe is refused before it is opened, which could block.
pub(crate) fn read_regular(path: &Path, limit: usize) -> Result<Vec<u8>, Error> {
    let name = path.display().to_string();
    let failed = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound => Error::new(format!("cannot read `{name}`: no such file")),
        _ => Error::new(format!("cannot read `{name}`: {error}")),
    };
    let metadata = fs::metadata(path).map_err(failed)?;
    if !metadata.is_file() {
        let what = if metadata.is_dir() { "a folder, not a" } else { "not a" };
        return Err(Error::new(format!("cannot read `{name}`: it is {what} regular file")));
    }
    check_size(&name, metadata.len(), limit)?;
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    let file = fs::File::open(path).map_err(failed)?;
    file.take(limit as u64 + 1).read_to_end(&mut bytes).map_err(failed)?;
    check_size(&name, bytes.len() as u64, limit)?;
    Ok(bytes)
}

pub(crate) fn check_size(name: &str, size: u64, limit: usize) -> Result<(), Error> {
    if size <= limit as u64 {
        return Ok(());
    }
    let limit = if limit == 1 << 30 { "1 GiB".into() } else { format!("{limit} bytes") };
    Err(Error::new(format!("`{name}` holds {size} bytes, and the limit for one file is {limit}")))
}
