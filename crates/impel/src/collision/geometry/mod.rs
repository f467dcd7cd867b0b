//! The shapes of walls and bodies, and where they stand.

mod piece;
mod polygon;
mod pose;

pub(crate) use piece::{Gap, Piece};
pub(crate) use polygon::{Figure, Polygon};
pub(crate) use pose::Pose;
