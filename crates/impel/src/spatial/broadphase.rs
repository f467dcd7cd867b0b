//! Finds the pairs of moving boxes that overlap, in a world that may wrap.
//!
//! The tree's order is kept from step to step, through births and deaths, while it stays good. That is
//! history, which no result may depend on, so the pairs are sorted.

use fearless_simd::Level;

use super::{Aabb, BoxTree};
use crate::BodyId;
use crate::math::{Precise, Space};

/// The tree is ordered again when its leaves have grown by this factor.
const STALE: f32 = 1.2;

/// In a crowd that is sampled: the leaves of the tree that each leaf is tested against, and the boxes
/// that one search finds.
const SAMPLED_LEAVES: usize = 4;
const SAMPLED_BOXES: usize = 32;

#[derive(Default)]
pub(crate) struct Broadphase<const D: usize> {
    /// Whose boxes they are, in rising order.
    ids: Vec<BodyId>,
    pub boxes: Vec<Aabb<D>>,
    tree: BoxTree<D>,
    /// How loose the tree was when it was ordered.
    best_looseness: f32,
    is_sampled: bool,
    /// Each with the lower place first, in rising order.
    pub pairs: Vec<[u32; 2]>,
    found: Vec<[u32; 2]>,
    starts: Vec<u32>,
    added: Vec<u32>,
}

impl<const D: usize> Broadphase<D> {
    /// Takes in new `boxes`, one for each of `ids`.
    pub fn update(&mut self, ids: &[BodyId]) {
        if self.ids != ids {
            self.renumber(ids);
        }
        self.is_sampled = false;
        self.tree.refit(|item| self.boxes[item]);
        if self.tree.len() > 2 * ids.len() || self.tree.looseness() > STALE * self.best_looseness {
            self.reorder();
        }
    }

    fn renumber(&mut self, ids: &[BodyId]) {
        let new_places = &mut self.starts;
        new_places.clear();
        new_places.resize(self.ids.len(), u32::MAX);
        self.added.clear();
        let mut old = 0;
        for (id, place) in ids.iter().zip(0..) {
            while self.ids.get(old).is_some_and(|old| old < id) {
                old += 1;
            }
            if self.ids.get(old) == Some(id) {
                new_places[old] = place
            } else {
                self.added.push(place)
            }
        }
        let new_place =
            |old: usize| Some(new_places[old] as usize).filter(|&place| place < ids.len());
        self.tree.renumber(ids.len(), new_place, &self.added);
        self.ids.clear();
        self.ids.extend_from_slice(ids);
    }

    fn reorder(&mut self) {
        self.tree.build(self.boxes.len(), |item| self.boxes[item]);
        self.best_looseness = self.tree.looseness();
    }

    /// Finds the pairs, unless there are more than `most`. Returns whether it did.
    pub fn find_pairs(&mut self, space: &Space<D>, level: Level, most: usize) -> bool {
        let leaves = if self.is_sampled { SAMPLED_LEAVES } else { usize::MAX };
        let mut found = std::mem::take(&mut self.found);
        found.clear();
        self.tree.pairs(level, leaves, most, &mut found);
        if space.wraps() {
            let whole = self.tree.whole();
            for item in 0..self.boxes.len() {
                for image in images(self.boxes[item], space, whole).skip(1) {
                    self.each_in(&image, |other| {
                        found.extend((other > item).then_some([item as u32, other as u32]))
                    });
                }
                if found.len() > most {
                    break;
                }
            }
        }
        self.found = found;
        let is_complete = self.found.len() <= most;
        if is_complete || self.is_sampled {
            self.sort();
        }
        is_complete
    }

    /// Finds the pairs; or some of them, if there are more than `most`.
    pub fn find_or_sample_pairs(&mut self, space: &Space<D>, level: Level, most: usize) {
        if !self.find_pairs(space, level, most) {
            self.begin_sampling();
            self.find_pairs(space, level, most);
        }
    }

    /// Until the next update, each search finds only a few boxes.
    pub fn begin_sampling(&mut self) {
        // Which are sampled depends on the order, so it must owe nothing to the past.
        self.reorder();
        self.is_sampled = true;
    }

    /// Takes pairs that were found another way, each with the lower place first.
    pub fn take_pairs(&mut self, found: &mut Vec<[u32; 2]>) {
        std::mem::swap(&mut self.found, found);
        self.sort();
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
            self.pairs.resize(self.found.len(), [0; 2]);
            for pair in &self.found {
                let start = &mut self.starts[pair[end] as usize];
                self.pairs[*start as usize] = *pair;
                *start += 1;
            }
            self.found.copy_from_slice(&self.pairs);
        }
        self.pairs.dedup();
    }

    /// Gives one item a new box.
    #[inline]
    pub fn replace(&mut self, item: usize, extent: Aabb<D>) {
        self.boxes[item] = extent;
        self.tree.replace(item, extent);
    }

    /// Visits the items that overlap a box, in no set order. Across seams, one may come twice.
    #[inline]
    pub fn overlapping(&self, extent: Aabb<D>, space: &Space<D>, mut visit: impl FnMut(usize)) {
        let whole = if space.wraps() { self.tree.whole() } else { Aabb::EMPTY };
        for image in images(extent, space, whole) {
            self.each_in(&image, &mut visit);
        }
    }

    #[inline(always)]
    fn each_in(&self, extent: &Aabb<D>, mut visit: impl FnMut(usize)) {
        let mut left = if self.is_sampled { SAMPLED_BOXES } else { usize::MAX };
        self.tree.search(
            &mut left,
            |&left, node| if left > 0 { node.overlapping(extent) } else { 0 },
            |left, item| {
                *left = left.saturating_sub(1);
                visit(item);
            },
        );
    }
}

/// A box, and then its copies across the seams of a wrapped world that reach `whole`.
#[inline(always)]
pub(crate) fn images<const D: usize>(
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
