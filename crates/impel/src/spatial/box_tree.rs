//! A tree of boxes, eight to a node, which finds both the pieces of walls and bodies in contact.
//!
//! Items are ordered by halving at the median, so neither a far outlier nor a mix of sizes can
//! unbalance it. The tree is complete, so a node's children are found by arithmetic.

use fearless_simd::{Level, Simd};

use super::aabb::{Aabb, BoxPack, WIDTH};
use crate::Vector;
use crate::exec::{baseline, dispatch};
use crate::math::{Precise, greater, lesser, max};

/// A ball that moves in a straight line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BallPath<const D: usize> {
    pub from: Precise<D>,
    pub velocity: Precise<D>,
    pub radius: f64,
}

/// In `order`, a place whose item has gone.
const VACANT: u32 = u32::MAX;

#[derive(Clone, Debug, Default)]
pub(crate) struct BoxTree<const D: usize> {
    /// The leaves, then each level above them, and last the root.
    nodes: Vec<BoxPack<D>>,
    /// Where each level starts in `nodes`.
    levels: Vec<usize>,
    /// Each place's item, with the centre by which it was ordered.
    order: Vec<(u32, Vector<D>)>,
    /// Each item's place.
    places: Vec<u32>,
}

impl<const D: usize> BoxTree<D> {
    pub fn new(count: usize, extent: impl Fn(usize) -> Aabb<D>) -> Self {
        let mut tree = Self::default();
        tree.build(count, extent);
        tree
    }

    pub fn build(&mut self, count: usize, extent: impl Fn(usize) -> Aabb<D>) {
        self.order.clear();
        self.order
            .extend((0..count).map(|item| (item as u32, extent(item).low + extent(item).high)));
        halve(&mut self.order);
        self.lay_out(count);
        self.refit(extent);
    }

    /// Keeps the order of the items that stay, and puts those that are `added` last. Their boxes must
    /// then be [`refit`](Self::refit).
    pub fn renumber(
        &mut self,
        count: usize,
        new_item: impl Fn(usize) -> Option<usize>,
        added: &[u32],
    ) {
        for (item, _) in self.order.iter_mut().filter(|entry| entry.0 != VACANT) {
            *item = new_item(*item as usize).map_or(VACANT, |new| new as u32);
        }
        self.order.extend(added.iter().map(|&item| (item, Vector::ZERO)));
        self.lay_out(count);
    }

    fn lay_out(&mut self, count: usize) {
        self.places.resize(count, 0);
        for (&(item, _), place) in self.order.iter().zip(0..).filter(|(entry, _)| entry.0 != VACANT)
        {
            self.places[item as usize] = place;
        }
        self.levels.clear();
        let (mut total, mut below) = (0, self.order.len());
        while self.levels.is_empty() || below > 1 {
            self.levels.push(total);
            below = below.div_ceil(WIDTH).max(1);
            total += below;
        }
        self.nodes.clear();
        self.nodes.resize(total, BoxPack::EMPTY);
    }

    /// Takes new boxes for the same items, in the same order.
    pub fn refit(&mut self, extent: impl Fn(usize) -> Aabb<D>) {
        for (place, &(item, _)) in self.order.iter().enumerate() {
            let extent = if item == VACANT { Aabb::EMPTY } else { extent(item as usize) };
            self.nodes[place / WIDTH].set(place % WIDTH, extent);
        }
        for starts in self.levels.windows(2) {
            for child in 0..starts[1] - starts[0] {
                let whole = self.nodes[starts[0] + child].whole();
                self.nodes[starts[1] + child / WIDTH].set(child % WIDTH, whole);
            }
        }
    }

    /// How many places it has, vacant ones too.
    pub fn len(&self) -> usize {
        self.order.len()
    }

    /// Gives one item a new box. The boxes above it only grow.
    pub fn replace(&mut self, item: usize, extent: Aabb<D>) {
        let mut place = self.places[item] as usize;
        self.nodes[place / WIDTH].set(place % WIDTH, extent);
        for &start in &self.levels[1..] {
            place /= WIDTH;
            let node = &mut self.nodes[start + place / WIDTH];
            node.set(place % WIDTH, node.get(place % WIDTH).union(extent));
        }
    }

    /// The sum of the leaves' sides, which grows as the order goes stale.
    pub fn looseness(&self) -> f32 {
        let above = self
            .levels
            .get(1)
            .map_or(&[][..], |&start| &self.nodes[start..][..start.div_ceil(WIDTH)]);
        let sides = |node: &BoxPack<D>, axis: usize| {
            (0..WIDTH)
                .map(|lane| max(node.high[axis][lane] - node.low[axis][lane], 0.0))
                .sum::<f32>()
        };
        above.iter().map(|node| (0..D).map(|axis| sides(node, axis)).sum::<f32>()).sum()
    }

    /// Adds each pair of items that overlap, the lower first, until there are more than `most`.
    /// Each leaf is tested against itself and those after it, up to `leaves` in all.
    pub fn pairs(&self, level: Level, leaves: usize, most: usize, found: &mut Vec<[u32; 2]>) {
        dispatch!(level, simd => self.pairs_with(simd, leaves, most, found));
    }

    #[inline(always)]
    fn pairs_with<S: Simd>(&self, simd: S, leaves: usize, most: usize, found: &mut Vec<[u32; 2]>) {
        for leaf in 0..self.order.len().div_ceil(WIDTH) {
            let own = &self.nodes[leaf];
            let whole = own.whole();
            let mut left = leaves;
            self.descend(
                1,
                leaf,
                &mut left,
                #[inline(always)]
                |&left, node| if left > 0 { node.overlapping_with(simd, &whole) } else { 0 },
                #[inline(always)]
                |left, other| {
                    *left = left.saturating_sub(1);
                    let theirs = &self.nodes[other];
                    // Eight bits for each of their lanes.
                    let mut bits = 0;
                    for lane in 0..WIDTH {
                        bits |= u64::from(own.overlapping_with(simd, &theirs.get(lane)))
                            << (WIDTH * lane);
                    }
                    bits &= if other == leaf { 0x7F3F_1F0F_0703_0100 } else { u64::MAX };
                    while bits != 0 {
                        let bit = bits.trailing_zeros() as usize;
                        bits &= bits - 1;
                        let (a, b) = (
                            self.order[leaf * WIDTH + bit % WIDTH].0,
                            self.order[other * WIDTH + bit / WIDTH].0,
                        );
                        found.push([a.min(b), a.max(b)]);
                    }
                },
            );
            if found.len() > most {
                return;
            }
        }
    }

    /// The box around everything.
    pub fn whole(&self) -> Aabb<D> {
        self.nodes.last().map_or(Aabb::EMPTY, BoxPack::whole)
    }

    /// Visits each item whose boxes all pass `test`. Both may use and change `state`.
    #[inline(always)]
    pub fn search<S>(
        &self,
        state: &mut S,
        test: impl Fn(&S, &BoxPack<D>) -> u32,
        mut visit: impl FnMut(&mut S, usize),
    ) {
        self.descend(
            0,
            0,
            state,
            test,
            #[inline(always)]
            |state, place| {
                // A path that is infinitely long crosses even the empty lanes.
                if let Some(item) = self.order.get(place) {
                    visit(state, item.0 as usize);
                }
            },
        );
    }

    /// Visits the places on the level below `bottom`, from `first` on, whose boxes all pass `test`.
    #[inline(always)]
    fn descend<S>(
        &self,
        bottom: usize,
        first: usize,
        state: &mut S,
        test: impl Fn(&S, &BoxPack<D>) -> u32,
        mut visit: impl FnMut(&mut S, usize),
    ) {
        let Some(top) = self.levels.len().checked_sub(1) else { return };
        if top < bottom {
            return visit(state, 0);
        }
        // `above` has a byte of lanes still to visit for each higher level, which allows 8^9 items.
        let (mut level, mut node, mut above) = (top, 0, 0u64);
        loop {
            let skipped = (first >> (3 * (level - bottom))).saturating_sub(node * WIDTH);
            let mut lanes =
                test(state, &self.nodes[self.levels[level] + node]) >> skipped << skipped;
            if level == bottom {
                while lanes != 0 {
                    visit(state, node * WIDTH + lanes.trailing_zeros() as usize);
                    lanes &= lanes - 1;
                }
            }
            while lanes == 0 {
                if level == top {
                    return;
                }
                (level, node, lanes, above) =
                    (level + 1, node / WIDTH, above as u32 & 0xFF, above >> 8);
            }
            node = node * WIDTH + lanes.trailing_zeros() as usize;
            (level, above) = (level - 1, above << 8 | u64::from(lanes & (lanes - 1)));
        }
    }

    #[inline(always)]
    pub fn overlapping(&self, extent: &Aabb<D>, mut visit: impl FnMut(usize)) {
        self.search(&mut (), |(), node| node.overlapping(extent), |(), item| visit(item));
    }

    /// Visits the items that may be within `*reach` of a point. `visit` may shorten the reach.
    #[inline(always)]
    pub fn near(&self, point: Precise<D>, reach: &mut f64, visit: impl FnMut(&mut f64, usize)) {
        let around = |reach: f64| Aabb::around(point, point, lesser(greater(reach, 0.0), 1e30));
        self.search(reach, |&reach, node| node.overlapping(&around(reach)), visit);
    }

    /// Visits the items that a ball may touch by the time `*until`, which `visit` may bring forward.
    #[inline(always)]
    pub fn along(
        &self,
        path: &BallPath<D>,
        until: &mut f64,
        mut visit: impl FnMut(&mut f64, usize),
    ) {
        if self.order.len() == 1 {
            return visit(until, 0);
        }
        let start = Aabb::around(path.from, path.from, path.radius);
        let pace = Vector::<D>::from_fn(|axis| {
            let speed = path.velocity[axis] as f32;
            1.0 / max(speed.abs(), 1e-30).copysign(speed)
        });
        self.search(
            until,
            #[inline(always)]
            |&until, node| baseline!(simd => node.crossed(simd, &start, pace, until as f32)),
            visit,
        );
    }
}

/// Orders items so that each aligned run of a power of two, down to a leaf, is compact.
fn halve<const D: usize>(items: &mut [(u32, Vector<D>)]) {
    if items.len() <= WIDTH {
        return;
    }
    let spread =
        items.iter().fold(Aabb::EMPTY, |all, &(_, at)| all.union(Aabb { low: at, high: at }));
    let size = spread.high - spread.low;
    let axis = (1..D).fold(0, |best, axis| if size[axis] > size[best] { axis } else { best });
    let half = items.len().next_power_of_two() / 2;
    items.select_nth_unstable_by(half, |a, b| a.1[axis].total_cmp(&b.1[axis]).then(a.0.cmp(&b.0)));
    let (first, second) = items.split_at_mut(half);
    halve(first);
    halve(second);
}
