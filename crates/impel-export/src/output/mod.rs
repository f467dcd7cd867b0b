//! Where a command writes: a stream, or a file that is replaced only on success.

mod clashes;

use std::fs::OpenOptions;
use std::io::{self, BufWriter, LineWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use clashes::refuse_clashes;
use impel_scene::internal::{AtomicFile, BUFFER_BYTES, Destination};

use crate::Failure;

/// The name of a file that stands for standard output.
pub const STDOUT: &str = "-";

/// The drafts that have been started, for a program to delete if it is told to stop. While it holds
/// these, no other can be started.
pub fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A buffered destination whose errors name it. Nothing is replaced until [`Output::commit`].
///
/// A reader that closes its pipe has seen enough. That is no error, and must cost no other output.
pub struct Output {
    name: String,
    sink: Sink,
}

enum Sink {
    Stream(BufWriter<Box<dyn Write>>),
    File(AtomicFile),
    /// Its reader has gone.
    Closed,
}

impl Output {
    /// Standard output.
    pub fn stdout() -> Self {
        Self { name: "standard output".into(), sink: stream(io::stdout()) }
    }

    /// Opens `path`. Call it before the work, to fail early.
    pub fn create(path: &Path) -> Result<Self, Failure> {
        if path == STDOUT {
            Ok(Self::stdout())
        } else if Destination::of(path).is_ok_and(|to| to == Destination::Stream) {
            Self::opened(path, OpenOptions::new().append(true).open(path).map(stream))
        } else {
            Self::drafted(path)
        }
    }

    /// The same, for a format that goes back over what it wrote. Even a stream waits for the commit.
    pub fn drafted(path: &Path) -> Result<Self, Failure> {
        let mut drafts = drafts();
        drafts.retain(|draft| draft.exists());
        let file = AtomicFile::create(path);
        drafts.extend(file.iter().map(|file| file.draft().to_owned()));
        Self::opened(path, file.map(Sink::File))
    }

    fn opened(path: &Path, sink: io::Result<Sink>) -> Result<Self, Failure> {
        let name = format!("`{}`", path.display());
        let sink = sink.map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => {
                Failure::input(format!("cannot write {name}: no such folder"))
            }
            _ => Failure::input(format!("cannot write {name}: {error}")),
        })?;
        Ok(Self { name, sink })
    }

    /// Where the bytes lie until the commit, for another program to write to.
    pub fn draft(&self) -> Option<&Path> {
        if let Sink::File(file) = &self.sink { Some(file.draft()) } else { None }
    }

    /// Whether nobody reads it any longer.
    pub fn is_closed(&self) -> bool {
        matches!(self.sink, Sink::Closed)
    }

    /// Puts what was written in place.
    pub fn commit(mut self) -> Result<(), Failure> {
        self.flush()?;
        if let Sink::File(file) = std::mem::replace(&mut self.sink, Sink::Closed) {
            self.check(file.commit())?;
        }
        Ok(())
    }

    fn with_writer(
        &mut self,
        act: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        let outcome = match &mut self.sink {
            Sink::Stream(stream) => act(stream),
            Sink::File(file) => act(file),
            Sink::Closed => Ok(()),
        };
        self.check(outcome)
    }

    fn check(&mut self, outcome: io::Result<()>) -> io::Result<()> {
        if outcome.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
            self.sink = Sink::Closed;
            return Ok(());
        }
        outcome.map_err(|error| self.named(&error))
    }

    fn named(&self, error: &io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("cannot write {}: {error}", self.name))
    }
}

fn stream(writer: impl Write + 'static) -> Sink {
    // Outputs may share a stream, so each passes on only whole lines.
    let lines = LineWriter::with_capacity(BUFFER_BYTES, writer);
    Sink::Stream(BufWriter::with_capacity(BUFFER_BYTES, Box::new(lines)))
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.with_writer(|writer| writer.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.with_writer(|writer| writer.flush())
    }
}

/// Only an output that is [`drafted`](Output::drafted) can.
impl Seek for Output {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let moved = match &mut self.sink {
            Sink::File(file) => file.seek(to),
            _ => Err(io::ErrorKind::NotSeekable.into()),
        };
        moved.map_err(|error| self.named(&error))
    }
}
