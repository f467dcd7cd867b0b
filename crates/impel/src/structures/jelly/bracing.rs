//! The springs of a jelly.
//!
//! Near pairs brace the lattice. A limb can be too wide for those to span it, and yet hold no body of
//! the lattice, so longer springs then cut whatever is left open into triangles.

use super::cells::Cells;
use super::rim::{LONGEST_EDGE, Rim};
use super::{Point, TooCoarse, cross};
use crate::math::sort_by;

/// In spacings. It takes in a lattice's second neighbours, at √3, and not its third, at 2.
const NEAR: f64 = 1.8;

/// The sine of the least angle between a spring and the rim. One that is flatter braces nothing.
const LEAST_SLANT: f64 = 0.02;

/// The edges of the rim, and then the springs inside. `points` start with those of the rim.
pub(super) fn links(
    rim: &Rim,
    points: &[Point],
    spacing: f64,
) -> Result<Vec<[usize; 2]>, TooCoarse> {
    let cells = Cells::new(points, NEAR * spacing);
    let mut web =
        Web { rim, points, cells, links: Vec::new(), joined: vec![Vec::new(); points.len()] };
    (0..rim.points.len()).for_each(|index| web.join([index, rim.neighbours[index][1]]));
    for pair in web.open_pairs(points.len(), NEAR * spacing) {
        web.join(pair);
    }
    let mut far = web.open_pairs(rim.points.len(), LONGEST_EDGE * spacing);
    sort_by(&mut far, |a, b| web.length(*a).total_cmp(&web.length(*b)).then(a.cmp(b)));
    for pair in far {
        if !web.crosses_a_link(pair, LONGEST_EDGE * spacing) {
            web.join(pair);
        }
    }
    web.first_loose().map_or(Ok(web.links), |index| Err(TooCoarse(points[index])))
}

struct Web<'a> {
    rim: &'a Rim,
    points: &'a [Point],
    cells: Cells,
    links: Vec<[usize; 2]>,
    /// For each point, those that it is joined to.
    joined: Vec<Vec<usize>>,
}

impl Web<'_> {
    fn join(&mut self, [a, b]: [usize; 2]) {
        self.links.push([a, b]);
        self.joined[a].push(b);
        self.joined[b].push(a);
    }

    fn length(&self, [a, b]: [usize; 2]) -> f64 {
        (self.points[b] - self.points[a]).length()
    }

    /// The pairs among the first `count` points that are within `reach`, and could be joined but are not.
    fn open_pairs(&self, count: usize, reach: f64) -> Vec<[usize; 2]> {
        let near = |a: usize| self.cells.near(self.points[a], reach).map(move |b| [a, b]);
        let is_open = |&pair @ [a, b]: &[usize; 2]| {
            (a + 1..count).contains(&b)
                && self.length(pair) <= reach
                && !self.joined[a].contains(&b)
                && self.is_inside(pair)
        };
        (0..count).flat_map(near).filter(is_open).collect()
    }

    fn is_inside(&self, pair @ [a, b]: [usize; 2]) -> bool {
        let middle = (self.points[a] + self.points[b]) * 0.5;
        let mut edges = self.rim.edges_within(middle, 0.5 * self.length(pair));
        self.leaves_inward(a, b)
            && self.leaves_inward(b, a)
            && !edges.any(|edge| self.meet(pair, [edge, self.rim.neighbours[edge][1]]))
    }

    /// Whether the way from one point to another starts into the jelly.
    fn leaves_inward(&self, from: usize, to: usize) -> bool {
        let Some(&[previous, next]) = self.rim.neighbours.get(from) else { return true };
        let towards = |end: usize| (self.points[end] - self.points[from]).direction_and_length().0;
        let (before, after, way) = (-towards(previous), towards(next), towards(to));
        let [left_of_before, left_of_after] =
            [before, after].map(|edge| cross(edge, way) > LEAST_SLANT);
        if cross(before, after) > 0.0 {
            left_of_before && left_of_after
        } else {
            left_of_before || left_of_after
        }
    }

    /// Whether two segments with no end in common cross or touch.
    fn meet(&self, one: [usize; 2], other: [usize; 2]) -> bool {
        let sides = |line: [usize; 2], ends: [usize; 2]| {
            let [from, to] = line.map(|end| self.points[end]);
            ends.map(|end| cross(to - from, self.points[end] - from))
        };
        let straddles = |[left, right]: [f64; 2]| left * right <= 0.0 && left != right;
        !one.iter().any(|end| other.contains(end))
            && straddles(sides(one, other))
            && straddles(sides(other, one))
    }

    /// No link may be longer than `longest`.
    fn crosses_a_link(&self, pair @ [a, b]: [usize; 2], longest: f64) -> bool {
        let middle = (self.points[a] + self.points[b]) * 0.5;
        let mut near = self.cells.near(middle, 0.5 * (self.length(pair) + longest));
        near.any(|from| self.joined[from].iter().any(|&to| self.meet(pair, [from, to])))
    }

    /// A point that no springs lead to from the first.
    fn first_loose(&self) -> Option<usize> {
        let mut is_reached = vec![false; self.points.len()];
        let mut waiting = vec![0];
        while let Some(index) = waiting.pop() {
            if !std::mem::replace(&mut is_reached[index], true) {
                waiting.extend(&self.joined[index]);
            }
        }
        is_reached.iter().position(|&is_reached| !is_reached)
    }
}
