//! The shapes of walls, and where they stand.

mod piece;
mod pose;

pub(crate) use piece::{Gap, Piece};
pub(crate) use pose::Pose;
