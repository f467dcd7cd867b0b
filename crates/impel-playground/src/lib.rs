//! impel's window: see every force, and tune it live.
//!
//! [`Playground`] is an eframe app round one [`impel_stage::Stage`]. It reaches files, time,
//! threads and sound only through a [`Host`], so the same code runs in a window and in tests.
//!
//! Each module imports only from those below it in this table.
//!
//! | module | job |
//! |---|---|
//! | `window` | opening the app on a desktop |
//! | `app` | runs the parts; layout, files and dialogs |
//! | `panels` | the gallery, bars, strips, inspector, curve lab and plots |
//! | `canvas` | the scene on screen; the camera, the tools, and a toy's pointer |
//! | `forces` | arrows, fields and neighbours over the scene |
//! | `draft` | changes to a scene's text, and new entries that work at once |
//! | `player` | the scene's text, undo, pace and timeline |
//! | `command` | what a key or a button can ask for |
//! | `pointing` | the mouse and fingers |
//! | `paint` | a frame of shapes as GPU instances |
//! | `host` | files, time, threads and sound |
//! | `theme`, `widgets`, `world` | small things that all of these share |

mod app;
mod canvas;
mod command;
mod draft;
mod forces;
mod host;
mod paint;
mod panels;
mod player;
mod pointing;
mod theme;
mod widgets;
#[cfg(not(target_arch = "wasm32"))]
mod window;
mod world;

pub use app::{Opening, Playground};
#[cfg(not(target_arch = "wasm32"))]
pub use host::Desktop;
pub use host::{Browsing, Host, Job, Sound};
pub use paint::graphics;
#[cfg(not(target_arch = "wasm32"))]
pub use window::{WindowError, run};
