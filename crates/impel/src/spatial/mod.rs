//! Finding things by place.
//!
//! - A [`Grid`] sorts bodies into cells, and lists those within a fixed reach of a point. It is built
//!   afresh from the positions alone.
//! - A [`BoxTree`] holds boxes of any mix of sizes: the pieces of walls, and bodies that collide.
//! - A [`Broadphase`] keeps such a tree of moving bodies from step to step, and finds the pairs that overlap.

mod aabb;
mod block;
mod box_tree;
mod broadphase;
mod grid;
mod layout;
#[cfg(test)]
mod tests;

pub(crate) use aabb::Aabb;
pub(crate) use block::{Block, Candidates, SHORTLIST};
pub(crate) use box_tree::{BallPath, BoxTree};
pub(crate) use broadphase::{Broadphase, images};
pub(crate) use grid::{Entry, Grid, Points};
