//! A run as a file: a picture, a film or a recording.
//!
//! The command line and the Python package both render through [`render`], so they write the same bytes.
//! Each brings a [`Runner`], which takes the steps in its own way.

mod failure;
mod frames;
mod length;
mod output;
mod pictures;
mod rendering;
mod runner;
mod sound;

pub use failure::Failure;
pub use length::{DEFAULT_SECONDS, Length};
pub use output::{Output, STDOUT, drafts, refuse_clashes};
pub use rendering::{FRAME_RATES, Format, Rendering, render};
pub use runner::{Runner, Task};
pub use sound::require_sound;
