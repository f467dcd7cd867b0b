//! Finds the nearest member of a group: a k-d tree, because a grid has no good cell size when the
//! answer may be at any distance. Ties go to the lowest id, so the tree's shape changes no result.

use super::Context;
use crate::bodies::Members;
use crate::math::{Space, max, min};
use crate::{Selection, Vector};

/// The most points that are searched one by one.
const LEAF: usize = 12;
/// For no more searches than this, a tree takes longer to build than it saves.
const FEW_SEARCHES: usize = 32;

#[derive(Default)]
pub(crate) struct NearestIndex<const D: usize> {
    members: Members,
    /// Each with its row.
    points: Vec<(Vector<D>, u32)>,
    /// A node's first child comes just after it.
    nodes: Vec<Node<D>>,
}

struct Node<const D: usize> {
    center: Vector<D>,
    /// Half of its box's size, and a little more for rounding.
    half: Vector<D>,
    points: std::ops::Range<usize>,
    /// 0 for a leaf.
    second_child: usize,
}

struct Search<'a, const D: usize> {
    space: &'a Space<D>,
    from: Vector<D>,
    except: u32,
    /// The squared distance and the row.
    best: (f32, u32),
}

impl<const D: usize> NearestIndex<D> {
    pub fn build(&mut self, context: Context<'_, D>, selection: &Selection, searches: usize) {
        let rows = self.members.refresh(context.bodies, Some(selection)).iter();
        self.points.clear();
        self.points.extend(rows.map(|row| (context.state.position.get(row), row as u32)));
        self.nodes.clear();
        if searches > FEW_SEARCHES && self.points.len() > LEAF {
            self.divide(0..self.points.len(), &context.space);
        }
    }

    /// The row of the member nearest to a point, other than `except`.
    pub fn nearest(&self, space: &Space<D>, from: Vector<D>, except: usize) -> Option<usize> {
        let mut search =
            Search { space, from, except: except as u32, best: (f32::INFINITY, u32::MAX) };
        if self.nodes.is_empty() {
            search.scan(&self.points);
        } else {
            self.descend(0, &mut search);
        }
        (search.best.1 != u32::MAX).then_some(search.best.1 as usize)
    }

    fn divide(&mut self, mut range: std::ops::Range<usize>, space: &Space<D>) {
        let points = &mut self.points[range.clone()];
        let (mut low, mut high) = (points[0].0, points[0].0);
        for (point, _) in &*points {
            low = Vector::from_fn(|axis| min(low[axis], point[axis]));
            high = Vector::from_fn(|axis| max(high[axis], point[axis]));
        }
        if low == high && points.len() > 2 {
            // Of a heap on one spot, only the first can win, or the second if the first is asking.
            for place in 0..2 {
                let lowest = (place..points.len()).min_by_key(|&at| points[at].1);
                points.swap(place, lowest.unwrap_or(place));
            }
            range.end = range.start + 2;
        }
        let size = high - low;
        let half = Vector::from_fn(|axis| {
            let period = Some(space.period[axis]).filter(|period| period.is_finite());
            0.5 * size[axis] + 1e-6 * (low[axis].abs() + high[axis].abs() + period.unwrap_or(0.0))
        });
        let node = self.nodes.len();
        let center = (low + high) * 0.5;
        self.nodes.push(Node { center, half, points: range.clone(), second_child: 0 });
        if range.len() > LEAF {
            let axis = (1..D).fold(0, |best, a| if size[a] > size[best] { a } else { best });
            let middle = range.len() / 2;
            points.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
            self.divide(range.start..range.start + middle, space);
            self.nodes[node].second_child = self.nodes.len();
            self.divide(range.start + middle..range.end, space);
        }
    }

    fn descend(&self, at: usize, search: &mut Search<'_, D>) {
        let node = &self.nodes[at];
        if node.second_child == 0 {
            return search.scan(&self.points[node.points.clone()]);
        }
        let [a, b] = [at + 1, node.second_child].map(|at| (search.bound(&self.nodes[at]), at));
        for (bound, child) in if a.0 <= b.0 { [a, b] } else { [b, a] } {
            if bound <= search.best.0 {
                self.descend(child, search);
            }
        }
    }
}

impl<const D: usize> Search<'_, D> {
    fn scan(&mut self, points: &[(Vector<D>, u32)]) {
        for &(point, row) in points {
            let found = (self.space.offset(self.from, point).length_squared(), row);
            if found < self.best && row != self.except {
                self.best = found;
            }
        }
    }

    /// No more than the squared distance to any point of the node.
    fn bound(&self, node: &Node<D>) -> f32 {
        let offset = self.space.offset(self.from, node.center);
        let gap = |axis: usize| max(offset[axis].abs() * 0.999_999 - node.half[axis], 0.0);
        Vector::<D>::from_fn(gap).length_squared()
    }
}
