//! One file for each subcommand, with its `Args` and its `run`.

pub mod check;
pub mod completions;
pub mod curve;
pub mod explain;
pub mod list;
pub mod new;
pub mod play;
pub mod render;
pub mod run;
pub mod schema;
