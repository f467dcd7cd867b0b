//! Everything that the playground needs from outside itself: time, files, threads and sound.

#[cfg(not(target_arch = "wasm32"))]
mod desktop;
#[cfg(not(target_arch = "wasm32"))]
mod watch;

use std::io;
use std::path::{Path, PathBuf};
use std::pin::Pin;

#[cfg(not(target_arch = "wasm32"))]
pub use desktop::Desktop;
use impel_scene::{Error, Source};
use impel_sound::{Effects, Note};

/// In a browser, files are picked and downloaded, a scene can be shared, and there is no quitting.
pub(crate) const IS_BROWSER: bool = cfg!(target_arch = "wasm32");

/// Work to do beside the window, in short slices. It returns true while there is more.
pub type Job = Box<dyn FnMut() -> bool + Send>;

/// The system's file dialog. It ends with the file that was chosen, if one was.
pub type Browsing = Pin<Box<dyn Future<Output = Option<PathBuf>>>>;

/// The machine that the playground runs on.
pub trait Host {
    /// Seconds since some fixed moment.
    fn now(&self) -> f64;

    /// Reads a scene or a replay.
    fn read(&mut self, path: &Path) -> Result<Source, Error>;

    /// The folder that `~` stands for.
    fn home(&self) -> Option<PathBuf> {
        None
    }

    /// Whether there is a file at `path`.
    fn exists(&self, path: &Path) -> bool;

    /// Writes a whole file, or leaves it as it was.
    fn write(&mut self, path: &Path, bytes: &[u8]) -> io::Result<()>;

    /// Watches these files, and no others.
    fn watch(&mut self, paths: &[PathBuf]) -> io::Result<()>;

    /// Whether a watched file may have been saved since this last said so.
    fn has_changed(&mut self) -> bool;

    /// Shows the system's dialog for opening a file, or for saving one like `suggestion`.
    fn browse(&mut self, suggestion: Option<&Path>) -> Browsing;

    /// Runs a job to its end without holding up the window.
    fn spawn(&mut self, job: Job);

    /// Plays one frame's sound, and says why if it cannot be heard.
    fn play(&mut self, sound: &Sound<'_>) -> Option<String>;

    /// Gives the user a link to the scene.
    fn share(&mut self, _scene: &Source) -> Result<(), Error> {
        Err(Error::new("only the playground on the web makes links"))
    }

    /// Lists the unsaved work of earlier visits.
    fn offer_drafts(&mut self) {}

    /// Is shown the scene in every frame, to pass on its measures.
    fn report(&mut self, _scene: &impel_scene::Scene) {}

    /// Has a screen reader say something, where egui's own widgets cannot.
    fn announce(&mut self, _news: &str) {}
}

/// One frame's sound.
#[derive(Clone, Copy, Debug)]
pub struct Sound<'a> {
    /// The notes of the frame's steps.
    pub notes: &'a [Note],
    /// The scene's time after those steps, in seconds.
    pub time: f64,
    /// Whether that time has jumped, so that earlier notes must stop.
    pub has_jumped: bool,
    /// How many of the scene's seconds pass in a real one.
    pub speed: f64,
    /// The scene's own volume, echo and reverb.
    pub effects: Effects,
    /// The listener's volume, from 0 to 1. It is 0 while muted.
    pub volume: f32,
}
