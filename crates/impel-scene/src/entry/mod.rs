//! Reading one entry of a scene: what lists, spawns and whole scenes all stand on.

mod context;
pub(crate) mod drawing;
pub(crate) mod form;
pub(crate) mod grid;
pub(crate) mod keys;
pub(crate) mod lists;
mod room;

pub(crate) use context::{Context, Fault};
pub(crate) use room::{admit, max_bodies};
