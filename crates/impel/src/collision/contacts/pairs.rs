//! Finds the pairs of bodies whose paths come near each other.
//!
//! The tree's order is kept from step to step while it stays good. That is history, which no result
//! may depend on, so the pairs are sorted.

use super::Ball;
use crate::collision::sweep::{Sweep, SweepContext};
use crate::math::Precise;
use crate::math::Space;
use crate::spatial::{Aabb, BoxTree};

/// Past this many pairs for each body, and a million besides, a crowd is sampled.
const PAIRS_FOR_A_BODY: usize = 64;
/// In such a crowd, the leaves of the tree that each leaf is tested against.
const SAMPLED_LEAVES: usize = 4;
const SAMPLED_BODIES: usize = 32;

#[derive(Default)]
pub(super) struct Pairs<const D: usize> {
    /// Each holds a body, with its margin, at least until its next stop.
    boxes: Vec<Aabb<D>>,
    tree: BoxTree<D>,
    /// How loose the tree was when it was ordered.
    best_looseness: f32,
    is_crowded: bool,
    found: Vec<[u32; 2]>,
    starts: Vec<u32>,
    /// Each with the lower place first, in rising order.
    pub sorted: Vec<[u32; 2]>,
}

#[inline(always)]
fn path_box<const D: usize>(ball: &Ball<D>, [from, until]: [f64; 2], margin: f32) -> Aabb<D> {
    Aabb::around(
        ball.origin + ball.drift * from,
        ball.origin + ball.drift * until,
        (ball.radius + margin).into(),
    )
}

impl<const D: usize> Pairs<D> {
    pub fn find(&mut self, course: &SweepContext<'_, D>, sweeps: &[Sweep<D>], balls: &[Ball<D>]) {
        self.boxes.clear();
        self.boxes.extend(sweeps.iter().zip(balls).map(|(sweep, ball)| {
            let is_fast = ball.drift.largest() * course.h > 8.0 * sweep.radius;
            let stop = is_fast.then(|| course.next_stop(sweep)).flatten();
            path_box(ball, [0.0, stop.map_or(course.h, |stop| stop.time)], ball.margin)
        }));
        let is_same_size = self.tree.len() == balls.len();
        if is_same_size {
            self.tree.refit(|body| self.boxes[body]);
        }
        if !is_same_size || self.tree.looseness() > 1.2 * self.best_looseness {
            self.reorder();
        }
        self.is_crowded = false;
        if !self.gather(course) {
            // Which pairs are sampled depends on the order, so it must owe nothing to the past.
            self.reorder();
            self.is_crowded = true;
            self.gather(course);
        }
        self.sort();
    }

    fn reorder(&mut self) {
        self.tree.build(self.boxes.len(), |body| self.boxes[body]);
        self.best_looseness = self.tree.looseness();
    }

    /// Returns whether it found them all.
    fn gather(&mut self, course: &SweepContext<'_, D>) -> bool {
        let most = PAIRS_FOR_A_BODY * self.boxes.len() + 1_000_000;
        let leaves = if self.is_crowded { SAMPLED_LEAVES } else { usize::MAX };
        let mut found = std::mem::take(&mut self.found);
        found.clear();
        self.tree.pairs(course.world.simd.level(), leaves, most, &mut found);
        let (space, whole) = (course.world.scenery.space(), self.tree.whole());
        for body in (0..self.boxes.len()).take_while(|_| space.wraps()) {
            for image in images(self.boxes[body], &space, whole).skip(1) {
                self.each_in(&image, |other| {
                    found.extend(
                        (other > body && found.len() <= most)
                            .then_some([body as u32, other as u32]),
                    );
                });
            }
            if found.len() > most {
                break;
            }
        }
        self.found = found;
        self.found.len() <= most
    }

    /// Counting sorts, by the second body and then the first.
    fn sort(&mut self) {
        for end in [1, 0] {
            self.starts.clear();
            self.starts.resize(self.boxes.len(), 0);
            self.found.iter().for_each(|pair| self.starts[pair[end] as usize] += 1);
            let mut total = 0;
            for start in &mut self.starts {
                total += std::mem::replace(start, total);
            }
            self.sorted.resize(self.found.len(), [0; 2]);
            for pair in &self.found {
                let start = &mut self.starts[pair[end] as usize];
                self.sorted[*start as usize] = *pair;
                *start += 1;
            }
            self.found.copy_from_slice(&self.sorted);
        }
        self.sorted.dedup();
    }

    /// Whether a body's box still holds its path until `until`.
    #[inline]
    pub fn holds(&self, body: usize, ball: &Ball<D>, until: f64) -> bool {
        self.boxes[body].union(path_box(ball, [0.0, until], 0.0)) == self.boxes[body]
    }

    /// Gives a body a box for its path between two times, and visits the others that it overlaps.
    pub fn renew(
        &mut self,
        body: usize,
        ball: &Ball<D>,
        times: [f64; 2],
        space: &Space<D>,
        mut visit: impl FnMut(usize),
    ) {
        let extent = path_box(ball, times, 0.0);
        self.boxes[body] = extent;
        self.tree.replace(body, extent);
        let whole = if space.wraps() { self.tree.whole() } else { Aabb::EMPTY };
        for image in images(extent, space, whole) {
            self.each_in(&image, |other| {
                if other != body {
                    visit(other);
                }
            });
        }
    }

    #[inline(always)]
    fn each_in(&self, extent: &Aabb<D>, mut visit: impl FnMut(usize)) {
        let mut left = if self.is_crowded { SAMPLED_BODIES } else { usize::MAX };
        self.tree.search(
            &mut left,
            |&left, node| if left > 0 { node.overlapping(extent) } else { 0 },
            |left, body| {
                *left = left.saturating_sub(1);
                visit(body);
            },
        );
    }
}

/// A box, and then its copies across the seams of a wrapped world that reach `whole`.
#[inline(always)]
fn images<const D: usize>(
    extent: Aabb<D>,
    space: &Space<D>,
    whole: Aabb<D>,
) -> impl Iterator<Item = Aabb<D>> {
    let (period, mut allowed) = (space.period, 0u32);
    for axis in 0..D {
        allowed |= u32::from(extent.low[axis] + period[axis] <= whole.high[axis]) << (2 * axis);
        allowed |= u32::from(extent.high[axis] - period[axis] >= whole.low[axis]) << (2 * axis + 1);
    }
    let choices =
        (1..=allowed).filter(move |bits| bits & !allowed == 0 && bits & bits >> 1 & 0b01_0101 == 0);
    std::iter::once(extent).chain(choices.map(move |bits| {
        let shift = Precise::from_fn(|axis| {
            [0.0, period[axis], -period[axis], 0.0][(bits >> (2 * axis) & 3) as usize].into()
        });
        Aabb::around(shift + extent.low.into(), shift + extent.high.into(), 0.0)
    }))
}
