//! Ground that costs more or less to cross: regions that a user has priced, and jams.
//!
//! Where several overlap, what each adds to the plain cost adds up.

use std::f64::consts::{PI, TAU};

use super::geometry::Point;
use super::posts::direction;
use super::tree::overlap;
use crate::math::{Hasher, Precise, greater, lesser};
use crate::spatial::{Aabb, BallPath, BoxTree};
use crate::{Region, Vector};

/// The waymarks on each side of a box, and round a disc. A route that must bend at one of them, in
/// place of the best point between two, is longer only by the square of that error.
const MARKS_ON_A_SIDE: usize = 16;
const MARKS_ON_A_DISC: usize = 32;
/// Waymarks stand this share of the region's least width off its edge, on the cheaper side, so that the
/// line between two of them is plainly on that side.
const OFF_THE_EDGE: f64 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Toll {
    pub region: Region<2>,
    /// For each unit of length; plain ground costs 1.
    pub cost: f32,
}

#[derive(Debug, Default)]
pub(crate) struct Tolls {
    pub list: Vec<Toll>,
    tree: BoxTree<2>,
    /// How far below 1 the cost of the cheapest ground is.
    discount: f64,
}

impl Tolls {
    pub fn new(list: Vec<Toll>) -> Self {
        let tree = BoxTree::new(list.len(), |at| {
            let [low, high] = list[at].extent();
            Aabb::around(low, high, 0.0)
        });
        let discount =
            list.iter().fold(0.0, |most, toll| greater(most, 1.0 - f64::from(toll.cost)));
        Self { list, tree, discount }
    }

    /// The same for the same list, and 0 for an empty one.
    pub fn hash(&self) -> u64 {
        let mut hasher = Hasher::default();
        for toll in &self.list {
            let (low, high) = toll.region.corners();
            hasher.numbers([low.x(), low.y(), high.x(), high.y(), toll.cost]);
        }
        if self.list.is_empty() { 0 } else { hasher.finish() }
    }

    /// No line costs less than its length times this.
    #[inline]
    pub(super) fn cheapest(&self) -> f64 {
        1.0 - self.discount
    }

    /// The cost of a way of this `length` from one point to another.
    #[inline]
    pub fn cost(&self, from: Point, to: Point, length: f64) -> f64 {
        if self.list.is_empty() { length } else { length * self.mean_cost(from, to) }
    }

    fn mean_cost(&self, from: Point, to: Point) -> f64 {
        /// Costs are added as whole numbers of one part in this, so that their order cannot matter.
        const PARTS: f64 = 4_294_967_296.0;
        let mut extra = 0_i64;
        let path = BallPath { from, velocity: to - from, radius: 0.0 };
        self.tree.along(&path, &mut 1.0, |_, at| {
            let toll = &self.list[at];
            extra += (toll.share_of(from, to) * (f64::from(toll.cost) - 1.0) * PARTS) as i64;
        });
        greater(1.0 + extra as f64 / PARTS, self.cheapest())
    }

    /// Whether some line within a box would cost otherwise under `other`.
    pub(super) fn differ_within(&self, other: &Self, area: [Point; 2]) -> bool {
        let is_within = |toll: &&Toll| overlap(toll.extent(), area);
        self.discount != other.discount
            || self.list.iter().filter(is_within).ne(other.list.iter().filter(is_within))
    }
}

impl Toll {
    fn extent(&self) -> [Point; 2] {
        let (low, high) = self.region.corners();
        [low.into(), high.into()]
    }

    /// The share of a line that is in it.
    fn share_of(&self, from: Point, to: Point) -> f64 {
        let travel = to - from;
        let (mut enter, mut leave) = (0.0, 1.0);
        let mut clip = |[one, other]: [f64; 2]| {
            enter = greater(lesser(one, other), enter);
            leave = lesser(greater(one, other), leave);
        };
        if let Some((center, radius)) = self.region.as_round() {
            let offset = Point::from(center) - from;
            let squared = greater(travel.dot(travel), f64::MIN_POSITIVE);
            let nearest = offset.dot(travel) / squared;
            let miss = offset - travel * nearest;
            let room = greater(f64::from(radius) * f64::from(radius) - miss.dot(miss), 0.0);
            let half = (room / squared).sqrt();
            clip([nearest - half, nearest + half]);
        } else {
            let [low, high] = self.extent();
            for axis in 0..2 {
                if travel[axis] != 0.0 {
                    clip([low, high].map(|end| (end[axis] - from[axis]) / travel[axis]));
                } else if !(low[axis]..high[axis]).contains(&from[axis]) {
                    return 0.0;
                }
            }
        }
        greater(leave - enter, 0.0)
    }

    /// Adds the points along its edge at which a route may bend.
    pub fn add_waymarks(&self, marks: &mut Vec<Vector<2>>) {
        let [low, high] = self.extent();
        let center = (low + high) * 0.5;
        let half = (high - low) * 0.5;
        let off =
            (2.0 * OFF_THE_EDGE * lesser(half[0], half[1])).copysign(f64::from(self.cost) - 1.0);
        let mut mark = |offset: Point| marks.push((center + offset).narrow());
        if self.region.as_round().is_some() {
            // The lines between the marks must clear a dear disc too.
            let radius = half[0] + greater(off, 0.0) / 4.0 + lesser(off, 0.0);
            let radius = radius / direction(PI / MARKS_ON_A_DISC as f64)[0];
            let angles = (0..MARKS_ON_A_DISC).map(|at| TAU * at as f64 / MARKS_ON_A_DISC as f64);
            return angles.for_each(|angle| mark(direction(angle) * radius));
        }
        let [wide, tall] = half.0.map(|half| half + off);
        for at in 0..MARKS_ON_A_SIDE {
            let share = 2.0 * at as f64 / MARKS_ON_A_SIDE as f64 - 1.0;
            for side in [-1.0, 1.0] {
                mark(Precise([wide * share, -tall]) * side);
                mark(Precise([wide, tall * share]) * side);
            }
        }
    }
}
