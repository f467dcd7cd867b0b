//! Where a command writes: standard output, or a file that is replaced only on success.

use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::{fs, process};

use impel_scene::Source;
use impel_scene::internal::AtomicFile;

use crate::failure::Failure;

/// A buffered destination whose errors name it. Nothing is replaced until [`Output::commit`].
pub struct Output {
    name: String,
    sink: Sink,
}

enum Sink {
    Stdout(BufWriter<io::Stdout>),
    File(AtomicFile),
}

impl Output {
    pub fn stdout() -> Self {
        let sink = Sink::Stdout(BufWriter::with_capacity(1 << 16, io::stdout()));
        Self { name: "standard output".into(), sink }
    }

    /// Opens `path`, where `-` is standard output. Call it before the work, to fail early.
    pub fn create(path: &Path) -> Result<Self, Failure> {
        if path == Path::new("-") {
            return Ok(Self::stdout());
        }
        let name = format!("`{}`", path.display());
        let mut drafts = drafts();
        let file = AtomicFile::create(path).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => {
                Failure::input(format!("cannot write {name}: no such folder"))
            }
            _ => Failure::input(format!("cannot write {name}: {error}")),
        })?;
        drafts.extend(file.draft().map(Path::to_owned));
        Ok(Self { name, sink: Sink::File(file) })
    }

    /// Where the bytes lie until the commit, for another program to write to.
    pub fn draft(&self) -> Option<&Path> {
        match &self.sink {
            Sink::Stdout(_) => None,
            Sink::File(file) => file.draft(),
        }
    }

    /// Puts what was written in place.
    pub fn commit(self) -> Result<(), Failure> {
        let done = match self.sink {
            Sink::Stdout(mut stdout) => stdout.flush(),
            Sink::File(file) => {
                drafts().retain(|draft| Some(draft.as_path()) != file.draft());
                file.commit()
            }
        };
        Ok(done.map_err(|error| named(&self.name, &error))?)
    }

    fn writer(&mut self) -> &mut dyn Write {
        match &mut self.sink {
            Sink::Stdout(stdout) => stdout,
            Sink::File(file) => file,
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes).map_err(|error| named(&self.name, &error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush().map_err(|error| named(&self.name, &error))
    }
}

impl Seek for Output {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let moved = match &mut self.sink {
            Sink::Stdout(_) => Err(io::Error::other("this format needs a regular file")),
            Sink::File(file) => file.seek(to),
        };
        moved.map_err(|error| named(&self.name, &error))
    }
}

/// Refuses to write one file twice, or to write over an input. Only `save` may replace the scene.
pub fn refuse_clashes(
    outputs: &[&Path],
    save: Option<&Path>,
    source: &Source,
) -> Result<(), Failure> {
    let identity = |path: &Path| match fs::canonicalize(path) {
        Ok(real) => real.is_file().then_some(real),
        Err(_) => std::path::absolute(path).ok().filter(|_| path != Path::new("-")),
    };
    let folder = source.files().folder();
    let data =
        source.files().contents().into_iter().filter_map(|(name, _)| identity(&folder?.join(name)));
    let scene = folder.and_then(|_| identity(Path::new(source.name())));
    let inputs: Vec<PathBuf> = data.collect();
    let mut written = Vec::new();
    for (path, may_be_scene) in
        outputs.iter().map(|&path| (path, false)).chain(save.map(|path| (path, true)))
    {
        let Some(file) = identity(path) else { continue };
        let name = path.display();
        if inputs.contains(&file) || !may_be_scene && scene.as_ref() == Some(&file) {
            return Err(Failure::input(format!("`{name}` is an input; write to another file")));
        }
        if written.contains(&file) {
            return Err(Failure::input(format!("`{name}` is named for two outputs")));
        }
        written.push(file);
    }
    Ok(())
}

fn named(name: &str, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write {name}: {error}"))
}

/// The unfinished files, which Ctrl-C deletes on its way out.
fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| {
        // This fails if the parent has a signal ignored, as `nohup` does, and that must stand.
        let _ = ctrlc::try_set_handler(|| {
            let drafts = drafts();
            for draft in drafts.iter() {
                let _ = fs::remove_file(draft);
            }
            process::exit(130);
        });
    });
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}
