//! Scene files for [`impel`]: TOML text and data files to a world, and back.
//!
//! ```
//! use impel_scene::{Loader, Source};
//!
//! let text = r#"
//!     [[spawn]]
//!     kind = "scatter"
//!     count = 500
//!     region = { center = [0, 0], radius = 50 }
//!     speed = 10
//!
//!     [[force]]
//!     kind = "flock"
//!     radius = 8
//! "#;
//! let mut world = Loader::new().load(&Source::new("flock.toml", text))?.into_world::<2>()?;
//! world.step()?;
//! assert_eq!(world.bodies().count(), 500);
//! # Ok::<(), impel_scene::Error>(())
//! ```
//!
//! A [`Source`] is a scene's text with the [`Files`] that it may name. A [`Loader`] makes a
//! [`Scene`] of it, which can be [stepped](Scene::step), [changed by path](Scene::set), [updated](Scene::update) from
//! edited text, and [saved](Scene::save) while it runs. A [`Document`] edits the text and keeps its
//! comments. [`AnyWorld`] runs, reads and changes a world of either dimension through plain values
//! and slices, which is all that a binding to another language needs.
//!
//! # Paths
//!
//! A path names a value in a scene, as `impel run --set` does. An entry of a list goes by its
//! `name`, by its `kind` if it has no name, or by its number from 0: `world.seed`,
//! `force.flock.radius`, `wall[3].points`, `body."Dr. No".position.x`.
//!
//! # Scenes from strangers
//!
//! A faulty scene or data file gives an [`Error`], never a panic. A scene from [`Source::open`] may
//! name any file that the program can read, while one from [`Source::new`] reaches only the
//! [`Files`] that it is given. [`Limits`] bounds its size.
//!
//! # Features
//!
//! `svg` and `png`, which are on by default, read drawings and pictures. `js` makes a WebAssembly module that
//! uses wasm-bindgen smaller, by asking JavaScript to decode and normalise text. It reads what is
//! not Unicode as Windows-1252. `only-2d` makes a program smaller still: it refuses scenes of 3
//! dimensions, and so holds no code for them.

mod entry;
mod error;
mod files;
mod format;
mod host;
#[doc(hidden)]
pub mod internal;
mod limits;
mod load;
mod loader;
mod logic;
mod readers;
mod references;
mod saved;
mod scene;
mod script;
mod spawn;
mod text;
mod update;

pub use error::{Error, Place, Result, Warning};
pub use files::Files;
pub use host::{Address, AnyWorld, Column, Push};
pub use limits::Limits;
pub use loader::Loader;
pub use logic::Pointing;
pub use scene::Scene;
pub use text::{Document, Source};
pub use update::Update;
