//! Shapes, distances and the tree that finds them. Nothing here knows of a world.

mod boxes;
mod piece;
mod pose;
mod tree;
mod wide;

pub(super) use boxes::Extent;
pub(super) use piece::{Gap, Piece, Track};
pub(super) use pose::Pose;
pub(super) use tree::Tree;
pub(super) use wide::{Wide, greater, lesser};
