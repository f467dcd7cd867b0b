//! A running scene, with no window, clock or device.
//!
//! A [`Stage`] takes [`Input`] between steps, and gives shapes, alt text, notes and goals. The
//! window and the exporters are thin hosts around it, so they show the same thing, and a replay of
//! its input repeats a run bit for bit.
//!
//! ```
//! use impel_picture::Frame;
//! use impel_stage::{Shot, Stage, builtin};
//!
//! let mut stage = Stage::new(&builtin("flock").unwrap())?;
//! stage.watch();
//! stage.step()?;
//! let mut frame = Frame::default();
//! stage.draw(&Shot::new([640, 360]), &mut frame);
//! assert!(!frame.marks().is_empty());
//! # Ok::<(), impel_scene::Error>(())
//! ```

mod film;
mod gallery;
mod hand;
mod history;
mod input;
pub mod link;
mod replay;
mod sound;
mod stage;
mod toys;
mod view;

pub use film::Film;
pub use gallery::{SUBJECTS, builtin, find_scene, gallery, no_such_scene};
pub use history::{Gesture, History};
pub use input::{Action, Input, Key, KeyPress, Pointer};
pub use stage::{Packed, Stage, loader};
pub use toys::{Control, Goal, Hint, Side};
pub use view::{Camera, Histogram, LEGIBLE, Lens, Shot, View};

/// Puts an error at the key of the scene that caused it.
fn blame(scene: &impel_scene::Scene, path: &str, error: &impel_scene::Error) -> impel_scene::Error {
    let placed = scene.error_at(path, error.message());
    error.help().into_iter().fold(placed, impel_scene::Error::with_help)
}
