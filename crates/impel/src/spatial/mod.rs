//! Finding things by place.
//!
//! - A [`Grid`] sorts bodies into cells, and lists those within a fixed reach of a point. It is built
//!   afresh from the positions alone.
//! - A [`BoxTree`] holds boxes of any mix of sizes: the pieces of walls, and bodies that collide.
//! - A [`Broadphase`] keeps such a tree of moving bodies from step to step, and finds the pairs that overlap.
//! - A [`BodyIndex`] serves a world's queries, which may reach any distance. It keeps a [`BallTree`] for
//!   each group, which is rougher than a tree of boxes, and far quicker to build.

mod aabb;
mod ball_tree;
mod balls;
mod block;
mod body_index;
mod box_tree;
mod broadphase;
mod gauge;
mod grid;
mod hilbert;
mod layout;
mod sorting;
#[cfg(test)]
mod tests;

pub(crate) use aabb::Aabb;
pub(crate) use ball_tree::BallTree;
pub(crate) use block::{Block, Candidates, SHORTLIST};
pub(crate) use body_index::BodyIndex;
pub(crate) use box_tree::{BallPath, BoxTree};
pub(crate) use broadphase::{Broadphase, images};
pub(crate) use gauge::{Beam, Gauge, Vicinity};
pub(crate) use grid::{Entry, Grid, MOST_RUNS, Points};
