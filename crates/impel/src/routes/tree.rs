//! A binary tree of short pieces of wall. Unlike a `BoxTree`, it can be walked nearest first.

use std::ops::Range;

use super::geometry::{Barrier, Point, cross};
use crate::math::{Precise, greater, lesser};

/// The most parts in a leaf.
const LEAF: usize = 4;
/// Twice the deepest that a tree of the most walls can be.
const STACK: usize = 64;

/// A piece of a barrier. Long barriers are cut up, or their boxes would cover everything.
#[derive(Clone, Copy, Debug)]
pub(super) struct Part {
    pub shape: Barrier,
    /// The barrier that it is cut from, unless it only carries a corner.
    pub barrier: Option<u32>,
    /// The corners that are found through it.
    pub corners: [Option<u32>; 2],
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub center: Point,
    /// Half the size of its box, and the radius of the circle round that.
    half: Point,
    pub radius: f64,
    /// A leaf's parts.
    pub parts: Range<u32>,
    /// The first child comes just after its parent. A leaf has none.
    pub second_child: Option<std::num::NonZeroU32>,
}

#[derive(Debug, Default)]
pub(super) struct Tree {
    pub parts: Vec<Part>,
    pub nodes: Vec<Node>,
}

impl Tree {
    pub fn new(parts: Vec<Part>) -> Self {
        let middle = |part: &Part| (part.shape.ends[0] + part.shape.ends[1]).narrow().to_array();
        let mut order: Vec<_> = parts.iter().map(middle).zip(0..).collect();
        let mut tree = Self::default();
        if !parts.is_empty() {
            tree.divide(&mut order, &parts);
        }
        tree
    }

    /// Adds the node for some parts, and gives its lowest and highest corners.
    fn divide(&mut self, order: &mut [([f32; 2], u32)], parts: &[Part]) -> [Point; 2] {
        let at = self.nodes.len();
        let first = self.parts.len() as u32;
        let (center, half) = (Point::ZERO, Point::ZERO);
        self.nodes.push(Node { center, half, radius: 0.0, parts: 0..0, second_child: None });
        let [low, high] = if order.len() <= LEAF {
            self.parts.extend(order.iter().map(|entry| parts[entry.1 as usize]));
            self.nodes[at].parts = first..self.parts.len() as u32;
            self.parts[first as usize..].iter().map(|part| extent(&part.shape)).fold(EMPTY, union)
        } else {
            let middles = order.iter().map(|entry| [Precise(entry.0.map(f64::from)); 2]);
            let [low, high] = middles.fold(EMPTY, union);
            let axis = usize::from(high[1] - low[1] > high[0] - low[0]);
            let half = order.len() / 2;
            order.select_nth_unstable_by(half, |a, b| a.0[axis].total_cmp(&b.0[axis]));
            let one = self.divide(&mut order[..half], parts);
            self.nodes[at].second_child = std::num::NonZeroU32::new(self.nodes.len() as u32);
            union(one, self.divide(&mut order[half..], parts))
        };
        let node = &mut self.nodes[at];
        node.center = (low + high) * 0.5;
        node.half = (high - low) * 0.5;
        node.radius = node.half.length();
        [low, high]
    }

    pub fn parts_of(&self, node: &Node) -> &[Part] {
        &self.parts[node.parts.start as usize..node.parts.end as usize]
    }

    /// Whether `test` holds for any part that may be within `reach` of the line from `from` to `to`.
    #[inline]
    pub fn any_along(
        &self,
        [from, to]: [Point; 2],
        reach: f64,
        mut test: impl FnMut(&Part) -> bool,
    ) -> bool {
        let middle = (from + to) * 0.5;
        let half = (to - from) * 0.5;
        // A little more, so that rounding cannot hide a part.
        let reach = 1.001 * reach + 1e-12 * middle.largest();
        let size = Precise(half.0.map(f64::abs));
        let is_met = |node: &Node| {
            let offset = node.center - middle;
            let [wide, tall] = node.half.0.map(|half| half + reach);
            (offset[0].abs() <= wide + size[0])
                & (offset[1].abs() <= tall + size[1])
                & (cross(half, offset).abs() <= wide * size[1] + tall * size[0])
        };
        let mut stack = [0_u32; STACK];
        let mut depth = usize::from(!self.nodes.is_empty());
        while depth > 0 {
            depth -= 1;
            let at = stack[depth];
            let node = &self.nodes[at as usize];
            if let Some(second) = node.second_child {
                for child in [second.get(), at + 1] {
                    stack[depth] = child;
                    depth += usize::from(is_met(&self.nodes[child as usize]));
                }
            } else if self.parts_of(node).iter().any(&mut test) {
                return true;
            }
        }
        false
    }

    /// Visits each part that may be within `reach` of a point.
    #[inline]
    pub fn near(&self, point: Point, reach: f64, mut visit: impl FnMut(&Part)) {
        self.any_along([point; 2], reach, |part| {
            visit(part);
            false
        });
    }
}

/// The box round nothing.
pub(super) const EMPTY: [Point; 2] = [Precise([f64::INFINITY; 2]), Precise([f64::NEG_INFINITY; 2])];

pub(super) fn union([low, high]: [Point; 2], other: [Point; 2]) -> [Point; 2] {
    [
        Point::from_fn(|axis| lesser(low[axis], other[0][axis])),
        Point::from_fn(|axis| greater(high[axis], other[1][axis])),
    ]
}

pub(super) fn overlap([low, high]: [Point; 2], other: [Point; 2]) -> bool {
    (0..2).all(|axis| low[axis] <= other[1][axis] && other[0][axis] <= high[axis])
}

/// The lowest and highest corners of the box round a barrier.
pub(super) fn extent(barrier: &Barrier) -> [Point; 2] {
    let [low, high] = union([barrier.ends[0]; 2], [barrier.ends[1]; 2]);
    let thickness = Precise([barrier.thickness; 2]);
    [low - thickness, high + thickness]
}
