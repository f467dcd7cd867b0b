//! Output that replaces a file only once it is whole.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use tempfile::{Builder, NamedTempFile};

/// What Linux allows, so that a loop of links ends.
const MOST_LINKS: usize = 40;
/// Large enough that the cost of each call to the system does not show.
pub const BUFFER_BYTES: usize = 1 << 16;

/// A buffered file that takes its place on [`commit`](Self::commit).
///
/// Until then it is a hidden draft, so a failure, a full disk or a killed process leaves an
/// existing file as it was. Dropping it deletes the draft. A symbolic link stays a link, and an
/// existing file keeps its owner and permissions.
#[derive(Debug)]
pub struct AtomicFile {
    draft: BufWriter<NamedTempFile>,
    landing: Landing,
}

#[derive(Debug)]
enum Landing {
    /// The draft takes this name.
    Rename(PathBuf),
    /// The draft is copied over this file, whose owner a new file could not be given.
    Overwrite(File),
    /// The draft is sent to this device or pipe.
    Send(File),
}

/// What writing to a path reaches.
#[derive(Debug, PartialEq, Eq)]
pub enum Destination {
    /// A regular file, which need not exist, by its one true name.
    File(PathBuf),
    /// A device, a pipe, or a descriptor such as `/dev/stdout`, whose file belongs to the shell.
    Stream,
}

impl Destination {
    /// Follows every link on the way. The folder must exist.
    pub fn of(path: &Path) -> io::Result<Self> {
        if fs::metadata(path).is_ok_and(|old| !old.is_file()) {
            return Ok(Self::Stream);
        }
        let mut path = std::path::absolute(path)?;
        for _ in 0..MOST_LINKS {
            let (folder, name) =
                path.parent().zip(path.file_name()).ok_or(io::ErrorKind::InvalidFilename)?;
            let folder = folder.canonicalize()?;
            if folder.starts_with("/dev/fd") || folder.starts_with("/proc") {
                return Ok(Self::Stream);
            }
            match fs::read_link(&path) {
                Ok(link) => path = folder.join(link),
                Err(_) => return Ok(Self::File(folder.join(name))),
            }
        }
        Err(io::Error::other("too many levels of symbolic links"))
    }
}

impl AtomicFile {
    /// Starts a file that will replace `path`.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        let (draft, landing) = match Destination::of(path.as_ref())? {
            Destination::File(target) => draft_beside(target)?,
            Destination::Stream => {
                let stream = OpenOptions::new().append(true).open(path)?;
                (NamedTempFile::new()?, Landing::Send(stream))
            }
        };
        Ok(Self { draft: BufWriter::with_capacity(BUFFER_BYTES, draft), landing })
    }

    /// Where the bytes lie until the commit.
    pub fn draft(&self) -> &Path {
        self.draft.get_ref().path()
    }

    /// Puts what was written in place of the old file.
    pub fn commit(self) -> io::Result<()> {
        let draft = self.draft.into_inner().map_err(io::IntoInnerError::into_error)?;
        match self.landing {
            Landing::Rename(target) => {
                draft.as_file().sync_all()?;
                draft.persist(target)?;
            }
            Landing::Overwrite(mut old) => {
                let length = io::copy(&mut draft.reopen()?, &mut old)?;
                old.set_len(length)?;
                old.sync_all()?;
            }
            Landing::Send(mut stream) => drop(io::copy(&mut draft.reopen()?, &mut stream)?),
        }
        Ok(())
    }
}

fn draft_beside(target: PathBuf) -> io::Result<(NamedTempFile, Landing)> {
    // Opening it first keeps a rename from getting round its protection against writing.
    let old = target.exists().then(|| OpenOptions::new().write(true).open(&target)).transpose()?;
    let folder = target.parent().unwrap_or(&target);
    let draft = Builder::new()
        .prefix(".impel-")
        .suffix(".part")
        .make_in(folder, |path| File::create_new(path))?;
    let Some(old) = old else { return Ok((draft, Landing::Rename(target))) };
    let metadata = old.metadata()?;
    let has_owner = copy_owner(&metadata, draft.as_file()).is_ok();
    // Some file systems have no permissions to set.
    let _ = draft.as_file().set_permissions(metadata.permissions());
    Ok((draft, if has_owner { Landing::Rename(target) } else { Landing::Overwrite(old) }))
}

#[cfg(unix)]
fn copy_owner(from: &fs::Metadata, to: &File) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    fchown(to, Some(from.uid()), Some(from.gid()))
}

#[cfg(not(unix))]
fn copy_owner(_: &fs::Metadata, _: &File) -> io::Result<()> {
    Ok(())
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.draft.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.draft.flush()
    }
}

impl Seek for AtomicFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.draft.seek(to)
    }
}

/// Writes `bytes` to `path` through an [`AtomicFile`].
pub fn write_file(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> io::Result<()> {
    let mut file = AtomicFile::create(path)?;
    file.write_all(bytes.as_ref())?;
    file.commit()
}
