//! impel's window: see every force, and tune it live.
//!
//! [`Playground`] is an eframe app round one [`impel_stage::Stage`]. It reaches files, time,
//! threads and sound only through a [`Host`], so the same code runs in a window and in tests.
//!
//! | module | job |
//! |---|---|
//! | `player` | the scene's text, undo, pace and timeline |
//! | `canvas` | the scene on screen; the camera, grabbing, and a toy's pointer |
//! | `paint` | a frame of shapes as GPU instances |
//! | `forces` | arrows, fields and neighbours over the scene |
//! | `panels` | the gallery, bars, inspector, curve lab and plots |
//! | `app` | commands and keys, layout, files and dialogs |
//! | `host` | the desktop |

mod app;
mod canvas;
mod forces;
mod host;
mod paint;
mod panels;
mod player;
mod theme;
mod world;

pub use app::{Opening, Playground};
pub use host::{Browsing, Host, Job, Sound};
#[cfg(not(target_arch = "wasm32"))]
pub use host::{Desktop, WindowError, run};
pub use paint::graphics;
