//! Finding the bodies that are near one another.
//!
//! - A [`Grid`] sorts bodies into cells, and lists those within a fixed reach of a point.
//! - A [`Survey`] runs a [`Rule`] over every body's neighbours, eight bodies at a time.
//!
//! Both are built afresh from the positions alone, so no result depends on history.

mod block;
mod grid;
mod layout;
mod survey;
#[cfg(test)]
mod tests;

pub(crate) use block::Block;
pub(crate) use grid::{Entry, Grid};
pub(crate) use survey::{Reach, Rule, Survey};
