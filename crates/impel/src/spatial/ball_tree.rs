//! A tree of balls that is quick enough to build on every frame.
//!
//! The balls are sorted along a curve. Each pack of eight then gets a box, each pack of eight boxes
//! gets another, and so on up to a few roots. The boxes hold the balls whole, so sizes may be mixed.
//!
//! As the balls move, the boxes can be fitted to them again with no new sort. That is far quicker, but
//! the boxes grow as the balls of a pack drift apart.
//!
//! Balls that have been added since the last sort are *loose*: they follow the sorted ones, and every
//! search tries them all, eight at a time. A tree that was never sorted is thus a quick scan.

use std::ops::Range;

use fearless_simd::{Level, Simd, f32x8, i32x8, mask32x8, prelude::*, u32x8};

use super::balls::{self, Ball, EightBalls, NOWHERE};
use super::gauge::{Extents, Gauge, ROUNDING, VACANT, Vicinity};
use super::hilbert::HilbertSort;
use crate::Vector;
use crate::bodies::Bodies;
use crate::exec::dispatch;
use crate::math::{LANES, Wide, only, positive};

/// Enough for as many balls as a `u32` can count.
const MOST_LEVELS: usize = 11;
/// The top level has up to this many packs. Reading them side by side is quicker than going down two
/// more levels, each of which must wait for the one above.
const MOST_ROOTS: usize = 16;
/// Once the boxes have grown by this factor, searches lose more than a new sort costs.
const MOST_GROWTH: f32 = 1.15;
/// One huge box can hide the growth of all the others, so a sort also comes after this many moves.
const MOST_MOVES: usize = 16;
const LANE_NUMBERS: [i32; LANES] = [0, 1, 2, 3, 4, 5, 6, 7];
const LANE_BITS: i32 = LANES as i32 - 1;

/// The boxes around eight packs of the level below.
struct EightBoxes<const D: usize> {
    center: [[f32; LANES]; D],
    half: [[f32; LANES]; D],
}

#[derive(Default)]
pub(crate) struct BallTree<const D: usize> {
    /// Vacant places fill up the last pack.
    balls: Vec<EightBalls<D>>,
    /// The places of the loose balls. It starts on a whole pack.
    loose: Range<usize>,
    /// Level 1, which is just above the balls, and then each higher one.
    boxes: Vec<EightBoxes<D>>,
    /// Where each level starts in `boxes`, and the highest. That is 0 if no ball is sorted.
    starts: [usize; MOST_LEVELS],
    top: usize,
    sorter: HilbertSort<D>,
    /// Working memory: the rows with which it is being filled.
    rows: Vec<u32>,
    /// The sum of the sides of the boxes just after the last sort, and the moves followed since.
    sorted_size: f32,
    moves: usize,
}

impl<const D: usize> BallTree<D> {
    /// Starts again with the bodies in some runs of rows. They are sorted if it is given the
    /// instructions to do that with, and loose otherwise.
    pub fn fill(&mut self, bodies: &Bodies<D>, runs: &[Range<usize>], sort: Option<Level>) {
        self.rows.clear();
        runs.iter().for_each(|run| self.rows.extend(run.start as u32..run.end as u32));
        if let Some(level) = sort {
            let columns = bodies.state.position.slices();
            dispatch!(level, simd => self.sorter.sort(simd, columns, &mut self.rows));
        }
        let len = self.rows.len();
        let padded = len.next_multiple_of(LANES);
        self.rows.resize(padded, NOWHERE);
        self.balls.clear();
        let packs = self.rows.as_chunks().0.iter();
        self.balls.extend(packs.map(|&rows| EightBalls { rows, ..EightBalls::VACANT }));

        self.loose = if sort.is_some() { padded..padded } else { 0..len };
        self.sorted_size = self.fit(bodies, sort.unwrap_or(Level::baseline()));
        self.moves = 0;
    }

    /// Whether it is sorted, and was so lately enough to [`follow`](Self::follow).
    pub fn may_follow(&self) -> bool {
        self.top > 0 && self.moves < MOST_MOVES
    }

    /// Moves each ball to where its body is now, and returns whether the tree is still quick to search.
    pub fn follow(&mut self, bodies: &Bodies<D>, level: Level) -> bool {
        self.moves += 1;
        self.fit(bodies, level) <= MOST_GROWTH * self.sorted_size
    }

    fn fit(&mut self, bodies: &Bodies<D>, level: Level) -> f32 {
        balls::copy_from(bodies, &mut self.balls);
        dispatch!(level, simd => self.build_boxes(simd))
    }

    /// How many places have been used, those that are vacant again too.
    pub fn len(&self) -> usize {
        self.loose.end
    }

    pub fn loose(&self) -> Range<usize> {
        self.loose.clone()
    }

    /// The place and row of each ball.
    pub fn places(&self) -> impl Iterator<Item = (usize, usize)> {
        let rows = self.balls.iter().flat_map(|pack| pack.rows).enumerate();
        rows.filter(|&(_, row)| row != NOWHERE).map(|(place, row)| (place, row as usize))
    }

    pub(super) fn get(&self, place: usize) -> Ball<D> {
        self.balls[place / LANES].get(place % LANES)
    }

    /// Puts a ball in a loose place, or in the one just past them.
    pub(super) fn put(&mut self, place: usize, row: usize, ball: Ball<D>) {
        self.loose.end = self.loose.end.max(place + 1);
        self.balls.resize(self.loose.end.div_ceil(LANES), EightBalls::VACANT);
        self.balls[place / LANES].set(place % LANES, row as u32, ball);
    }

    /// Takes a ball out. The boxes above it stay as they are.
    pub fn vacate(&mut self, place: usize) {
        self.balls[place / LANES].set(place % LANES, NOWHERE, (Vector::ZERO, VACANT));
    }

    /// Puts boxes round the sorted balls, and returns the sum of their sides.
    #[inline(always)]
    fn build_boxes<S: Simd>(&mut self, simd: S) -> f32 {
        self.boxes.clear();
        self.top = 0;
        let mut size = f32x8::splat(simd, 0.0);
        let mut packs = self.loose.start / LANES;
        while packs > if self.top == 0 { 0 } else { MOST_ROOTS } {
            self.starts[self.top + 1] = self.boxes.len();
            for first in (0..packs).step_by(LANES) {
                // The corners of a box that holds nothing, as those of vacant places are.
                let mut low = [[f32::INFINITY; LANES]; D];
                let mut high = [[f32::NEG_INFINITY; LANES]; D];
                for lane in 0..LANES.min(packs - first) {
                    let Extents { center, half } = self.pack(simd, self.top, first + lane);
                    for axis in 0..D {
                        low[axis][lane] = (center.0[axis] - half.0[axis]).reduce_min();
                        high[axis][lane] = (center.0[axis] + half.0[axis]).reduce_max();
                    }
                }
                let (low, high) = (Wide::load(simd, &low), Wide::load(simd, &high));
                for axis in 0..D {
                    size += positive(high.0[axis] - low.0[axis]);
                }
                self.boxes.push(EightBoxes::between(low, high));
            }
            packs = packs.div_ceil(LANES);
            self.top += 1;
        }
        size.to_array().iter().sum()
    }

    /// One pack of a level. Level 0 is the boxes around the balls themselves.
    #[inline(always)]
    fn pack<S: Simd>(&self, simd: S, level: usize, pack: usize) -> Extents<S, D> {
        if level > 0 {
            let EightBoxes { center, half } = &self.boxes[self.starts[level] + pack];
            return Extents { center: Wide::load(simd, center), half: Wide::load(simd, half) };
        }
        self.balls[pack].extents(simd)
    }

    /// How many packs the top level has.
    #[inline(always)]
    fn roots(&self) -> usize {
        self.boxes.len() - self.starts[self.top]
    }

    #[inline(always)]
    fn loose_packs(&self) -> Range<usize> {
        self.loose.start / LANES..self.balls.len()
    }

    /// Adds to `found` the rows of the balls that may be within `reach`, in no particular order. It
    /// returns whether they all surely are.
    pub fn within(
        &self,
        level: Level,
        vicinity: &Vicinity<D>,
        reach: f32,
        found: &mut Vec<u32>,
    ) -> bool {
        dispatch!(level, simd => self.within_with(simd, vicinity, reach, found))
    }

    /// It goes level by level, with `queue` for the packs to open. That takes far fewer unforeseeable
    /// branches than going down and up.
    #[inline(always)]
    fn within_with<S: Simd>(
        &self,
        simd: S,
        vicinity: &Vicinity<D>,
        reach: f32,
        found: &mut Vec<u32>,
    ) -> bool {
        let mut queue = std::mem::take(found);
        let start = queue.len();
        let mut opened = start;
        queue.extend(0..self.roots() as u32);
        let limit = vicinity.limit(reach);
        let lanes = i32x8::load_array(simd, LANE_NUMBERS).bitcast::<u32x8<S>>();
        for level in (0..self.top).rev() {
            for at in std::mem::replace(&mut opened, queue.len())..opened {
                let pack = queue[at];
                let readings = vicinity.read(simd, self.pack(simd, level + 1, pack as usize));
                push_chosen(&mut queue, lanes + pack * LANES as u32, readings.simd_le(limit));
            }
        }
        if !self.loose.is_empty() {
            queue.extend(self.loose_packs().map(|pack| pack as u32));
        }
        let end = queue.len();
        let mut doubtful = mask32x8::splat(simd, false);
        for at in opened..end {
            let pack = &self.balls[queue[at] as usize];
            let radius = f32x8::load_array_ref(simd, &pack.radius);
            let [may_be, is_well] = vicinity.sift(Wide::load(simd, &pack.center), radius, reach);
            doubtful |= may_be & !is_well;
            push_chosen(&mut queue, u32x8::load_array_ref(simd, &pack.rows), may_be);
        }
        queue.drain(start..end);
        *found = queue;
        vicinity.is_accurate(reach) && !doubtful.any_true()
    }

    /// Visits the rows of the balls that may be within `reach`, roughly from the nearest. Each visit
    /// may shorten the reach.
    pub fn nearest_first(
        &self,
        level: Level,
        gauge: &impl Gauge<D>,
        reach: &mut f32,
        visit: &mut dyn FnMut(&mut f32, usize),
    ) {
        dispatch!(level, simd => {
            if self.top > 0 {
                self.descend_from_roots(simd, gauge, reach, visit);
            }
            for pack in self.loose_packs() {
                if gauge.read(simd, self.pack(simd, 0, pack)).simd_le(gauge.limit(*reach)).any_true() {
                    self.descend(simd, gauge, (0, pack), reach, visit);
                }
            }
        });
    }

    /// Searches below each box of the top level, from the nearest. Its keys are as in `descend`, but
    /// number the boxes of all the packs.
    #[inline(always)]
    fn descend_from_roots<S: Simd>(
        &self,
        simd: S,
        gauge: &impl Gauge<D>,
        reach: &mut f32,
        visit: &mut dyn FnMut(&mut f32, usize),
    ) {
        const BOX_BITS: i32 = (MOST_ROOTS * LANES) as i32 - 1;
        let spent = i32x8::splat(simd, i32::MAX);
        let mut all_keys = [spent; MOST_ROOTS];
        let keys = &mut all_keys[..self.roots()];
        let mut least = spent;
        for pack in 0..keys.len() {
            let readings = gauge.read(simd, self.pack(simd, self.top, pack)).bitcast::<i32x8<S>>();
            let numbers = i32x8::load_array(simd, LANE_NUMBERS) + (pack * LANES) as i32;
            keys[pack] = readings & !BOX_BITS | numbers;
            least = least.min(keys[pack]);
        }
        loop {
            let key = least.reduce_min();
            if key > gauge.limit(*reach).to_bits() as i32 | BOX_BITS {
                return;
            }
            least = spent;
            for keys in &*keys {
                least = least.min(keys.simd_gt(key).select(*keys, spent));
            }
            self.descend(simd, gauge, (self.top - 1, (key & BOX_BITS) as usize), reach, visit);
        }
    }

    /// Searches below one pack of one level.
    ///
    /// Readings are never negative, so as whole numbers their bits are in the same order. With its
    /// lane's number in the lowest bits of each, the least says both how near and which.
    #[inline(always)]
    fn descend<S: Simd>(
        &self,
        simd: S,
        gauge: &impl Gauge<D>,
        (top, mut pack): (usize, usize),
        reach: &mut f32,
        visit: &mut dyn FnMut(&mut f32, usize),
    ) {
        let spent = i32x8::splat(simd, i32::MAX);
        let last_key = |reach: f32| gauge.limit(reach).to_bits() as i32 | LANE_BITS;
        let mut limit = last_key(*reach);
        // On each level, the keys of the lanes that are still to be opened.
        let mut waiting = [spent; MOST_LEVELS];
        let mut level = top;
        loop {
            let readings = gauge.read(simd, self.pack(simd, level, pack)).bitcast::<i32x8<S>>();
            let mut keys = readings & !LANE_BITS | i32x8::load_array(simd, LANE_NUMBERS);
            loop {
                let key = keys.reduce_min();
                if key > limit {
                    // Up to the lowest level that still has something near enough.
                    loop {
                        if level == top {
                            return;
                        }
                        (level, pack) = (level + 1, pack / LANES);
                        keys = waiting[level];
                        if !keys.simd_gt(limit).all_true() {
                            break;
                        }
                    }
                    continue;
                }
                keys = keys.simd_eq(key).select(spent, keys);
                let child = pack * LANES + (key & LANE_BITS) as usize;
                if level > 0 {
                    waiting[level] = keys;
                    (level, pack) = (level - 1, child);
                    break;
                }
                visit(reach, self.balls[pack].rows[child % LANES] as usize);
                limit = last_key(*reach);
            }
        }
    }
}

impl<const D: usize> EightBoxes<D> {
    /// The boxes between some corners, with a margin for rounding. One whose corners are the wrong way
    /// round is vacant.
    #[inline(always)]
    fn between<S: Simd>(low: Wide<S, D>, high: Wide<S, D>) -> Self {
        /// The share of their coordinates by which the corners and the centre may have been rounded.
        const SHIFT: f32 = 2e-7;
        let simd = low.0[0].simd;
        let is_used = low.0[0].simd_le(high.0[0]);
        let mut center = (low + high) * 0.5;
        let mut half = (high - low) * (0.5 + ROUNDING);
        for axis in 0..D {
            let shift = (low.0[axis].abs() + high.0[axis].abs()) * SHIFT;
            center.0[axis] = only(is_used, center.0[axis]);
            half.0[axis] = is_used.select(half.0[axis] + shift, f32x8::splat(simd, VACANT));
        }
        Self { center: center.store(), half: half.store() }
    }
}

/// Adds the items of some lanes, with no branch for each.
#[inline(always)]
fn push_chosen<S: Simd>(list: &mut Vec<u32>, items: u32x8<S>, chosen: mask32x8<S>) {
    let len = list.len() + chosen.to_bitmask().count_ones() as usize;
    list.extend_from_slice(&items.compress(chosen).to_array());
    list.truncate(len);
}
