//! The playground in a browser: an [`impel_playground::Host`] that asks the page for whatever the
//! desktop asks of the system. The page is in `web/site`.
//!
//! Only `start` needs a browser to compile, so the workspace's lints reach all the rest.

mod app;
mod fingerprint;
mod host;
mod page;
mod sound;
#[cfg(target_arch = "wasm32")]
mod start;

pub use app::{Kept, Site};
pub use fingerprint::{fingerprint, gallery};
pub use page::Page;
