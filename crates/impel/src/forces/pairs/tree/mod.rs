//! The Barnes-Hut tree: a far cell of bodies pulls as its mass and quadrupole do.
//!
//! Each cell is the tight box around its bodies, cut across the middle of its longest side. That
//! follows clusters and outliers to any depth, where a fixed-length Morton key would run out of bits.

mod build;
mod pull;
mod walk;

use std::ops::Range;

use super::sum::Source;
use crate::Vector;

/// The most bodies in a cell that is not cut.
const LEAF: usize = 8;
/// The most bodies that share one walk of the tree.
const GROUP: usize = 96;
/// Groups in one piece of work.
const PIECE: usize = 16;

#[derive(Clone, Copy)]
struct Extent<const D: usize> {
    low: Vector<D>,
    high: Vector<D>,
}

/// What a cell looks like from afar.
#[derive(Clone, Copy)]
struct Moments<const D: usize> {
    center: Vector<D>,
    mass: f32,
    /// The covariance of its mass about the centre.
    spread: [Vector<D>; D],
    trace: f32,
}

/// Cells are in pre-order, so a cell's first child comes next.
#[derive(Clone, Copy)]
struct Cell<const D: usize> {
    moments: Moments<D>,
    /// The square of the distance from the centre to the farthest corner.
    size_squared: f32,
    /// The cell after all of those inside this one.
    after: u32,
    start: u32,
    end: u32,
}

struct Group<const D: usize> {
    extent: Extent<D>,
    sources: Range<usize>,
}

#[derive(Default)]
pub(super) struct Tree<const D: usize> {
    cells: Vec<Cell<D>>,
    groups: Vec<Group<D>>,
    /// How many bodies each cell gives its first child. See `build::cut`.
    cuts: Vec<u32>,
    /// The pull on each source for each unit of its mass, in the tree's order.
    pub fields: Vec<Vector<D>>,
}

/// Part of the world, as a group of bodies must take it.
enum Sight<'a, const D: usize> {
    Far(&'a Moments<D>),
    Near(&'a [Source<D>]),
}
