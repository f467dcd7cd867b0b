//! Replays: a scene, the files that it names, all input by step, and hashes to check against.

mod entry;
mod file;
mod format_1;
mod log;
mod playback;

pub(crate) use entry::{Entry, Splice};
pub(crate) use file::Replay;
pub(crate) use log::Log;
pub(crate) use playback::{Due, Playback, overridden};
