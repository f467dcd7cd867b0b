//! Output that replaces a file only once it is whole.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

/// A buffered file that takes its name on [`commit`](Self::commit).
///
/// Until then it is a hidden draft in the same folder, so a failure, a full disk or a killed
/// process leaves an existing file as it was. Dropping it deletes the draft. A symbolic link
/// stays a link, an existing file keeps its permissions, and a device or a pipe, which cannot
/// be replaced, is written directly.
#[derive(Debug)]
pub struct AtomicFile {
    // Declared first, because Windows cannot delete the draft while it is open.
    writer: BufWriter<File>,
    draft: Option<Draft>,
}

#[derive(Debug)]
struct Draft {
    path: PathBuf,
    target: PathBuf,
    /// Once it is renamed, its old name may be another writer's draft.
    renamed: bool,
}

impl AtomicFile {
    /// Starts a file that will replace `path`.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        let buffered = |file| BufWriter::with_capacity(1 << 16, file);
        let path = path.as_ref();
        let existing = fs::metadata(path).ok();
        let target = follow_links(path)?;
        let Some(target) = target.filter(|_| existing.as_ref().is_none_or(|old| old.is_file()))
        else {
            let file = OpenOptions::new().append(true).open(path)?;
            return Ok(Self { writer: buffered(file), draft: None });
        };
        if existing.is_some() {
            // Renaming would get round a file's protection against writing.
            OpenOptions::new().write(true).open(&target)?;
        }
        let (file, draft) = Draft::beside(target)?;
        if let Some(old) = existing {
            // Some file systems have no permissions to set.
            let _ = file.set_permissions(old.permissions());
        }
        Ok(Self { writer: buffered(file), draft: Some(draft) })
    }

    /// Where the bytes lie until the commit; `None` for a device or a pipe.
    pub fn draft(&self) -> Option<&Path> {
        self.draft.as_ref().map(|draft| draft.path.as_path())
    }

    /// Puts what was written in place of the old file.
    pub fn commit(self) -> io::Result<()> {
        let file = self.writer.into_inner().map_err(io::IntoInnerError::into_error)?;
        let Some(mut draft) = self.draft else { return Ok(()) };
        file.sync_all()?;
        drop(file);
        fs::rename(&draft.path, &draft.target)?;
        draft.renamed = true;
        Ok(())
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

impl Seek for AtomicFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.writer.seek(to)
    }
}

impl Draft {
    fn beside(target: PathBuf) -> io::Result<(File, Self)> {
        let name = target.file_name().ok_or(io::ErrorKind::InvalidFilename)?.to_string_lossy();
        let stem: String = name.chars().take(40).collect();
        let mut attempt = 0;
        loop {
            let path = target.with_file_name(format!(".{stem}.{attempt}.part"));
            match File::create_new(&path) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => attempt += 1,
                file => return Ok((file?, Self { path, target, renamed: false })),
            }
        }
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if !self.renamed {
            let _ = fs::remove_file(&self.path);
        }
    }
}

/// The file that `path` leads to, which need not exist; `None` for an open descriptor such as
/// `/dev/stdout`, whose file belongs to the shell that opened it.
fn follow_links(path: &Path) -> io::Result<Option<PathBuf>> {
    let mut path = path.to_owned();
    for _ in 0..40 {
        if path.starts_with("/dev/fd") || path.starts_with("/proc") {
            return Ok(None);
        }
        match fs::read_link(&path) {
            Ok(link) => path = path.parent().unwrap_or(Path::new("")).join(link),
            Err(_) => return Ok(Some(path)),
        }
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

/// Writes `bytes` to `path` through an [`AtomicFile`].
pub fn write_file(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> io::Result<()> {
    let mut file = AtomicFile::create(path)?;
    file.write_all(bytes.as_ref())?;
    file.commit()
}
