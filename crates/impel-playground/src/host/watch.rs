//! Noticing that a file was saved.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use eframe::egui;
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

/// An editor may empty a file before it writes it, so a change counts only after this much quiet.
const QUIET: Duration = Duration::from_millis(80);

pub(super) struct Watch {
    _watcher: RecommendedWatcher,
    changes: Receiver<Instant>,
    last_change: Option<Instant>,
    ctx: egui::Context,
}

impl Watch {
    /// Watches the files' folders, since many editors save by putting a new file in the old one's
    /// place.
    pub fn new(paths: &[PathBuf], ctx: &egui::Context) -> io::Result<Self> {
        // A link and its target can each be replaced.
        let both = |path: &PathBuf| [in_real_folder(path), path.canonicalize().ok()];
        let files: Vec<PathBuf> = paths.iter().flat_map(both).flatten().collect();
        let (sender, changes) = channel();
        let (watched, waker) = (files.clone(), ctx.clone());
        let on_event = move |event: notify::Result<Event>| {
            let is_ours = |event: Event| {
                !event.kind.is_access() && event.paths.iter().any(|path| watched.contains(path))
            };
            if event.is_ok_and(is_ours) && sender.send(Instant::now()).is_ok() {
                waker.request_repaint();
            }
        };
        let mut watcher = notify::recommended_watcher(on_event).map_err(io::Error::other)?;
        for folder in files.iter().filter_map(|file| file.parent()) {
            watcher.watch(folder, RecursiveMode::NonRecursive).map_err(io::Error::other)?;
        }
        Ok(Self { _watcher: watcher, changes, last_change: None, ctx: ctx.clone() })
    }

    pub fn has_changed(&mut self) -> bool {
        self.last_change = self.changes.try_iter().last().or(self.last_change);
        if self.last_change.is_some() {
            self.ctx.request_repaint_after(QUIET);
        }
        self.last_change.take_if(|change| change.elapsed() >= QUIET).is_some()
    }
}

fn in_real_folder(path: &Path) -> Option<PathBuf> {
    Some(std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?.join(path.file_name()?))
}
