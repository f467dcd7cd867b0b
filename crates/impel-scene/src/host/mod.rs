//! What every host of a scene needs, with no `const D` and no engine types: the command line, the
//! window and each binding to another language only convert values and errors.

pub(crate) mod chronicle;
mod columns;
mod edits;
mod entries;
mod in_place;
mod lazy_text;
pub(crate) mod lending;
pub(crate) mod path_edit;
mod queries;
mod reports;
mod running;
mod stepping;
pub(crate) mod trajectory;

pub use columns::Column;
pub use edits::Address;
pub use entries::Push;
pub(crate) use lazy_text::LazyText;
pub(crate) use stepping::HAS_3D;
pub use stepping::{AnyWorld, assume_3d};
