//! A tree of balls that is quick enough to build on every frame.
//!
//! The balls are sorted along a curve. Each pack of eight then gets a box, each pack of eight boxes
//! gets another, and so on up to a root. The boxes hold the balls whole, so sizes may be mixed.
//!
//! Balls that have been added since the last sort are *loose*: they follow the sorted ones, and every
//! search tries them all, eight at a time. A tree that was never sorted is thus a quick scan.

use std::ops::Range;

use fearless_simd::{Level, Simd, f32x8, i32x8, mask32x8, prelude::*, u32x8};

use super::balls::{Ball, Balls};
use super::gauge::{Extents, Gauge, ROUNDING, VACANT};
use super::hilbert::HilbertSort;
use crate::bodies::Bodies;
use crate::exec::dispatch;
use crate::math::{LANES, Wide};

/// Enough for as many balls as a `u32` can count.
const MOST_LEVELS: usize = 11;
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
    balls: Balls<D>,
    /// The places of the loose balls. It starts on a whole pack.
    loose: Range<usize>,
    /// Level 1, which is just above the balls, and then each higher one.
    boxes: Vec<EightBoxes<D>>,
    /// Where each level starts in `boxes`, and the highest. That is 0 if no ball is sorted.
    starts: [usize; MOST_LEVELS],
    top: usize,
    sorter: HilbertSort<D>,
}

impl<const D: usize> BallTree<D> {
    /// Starts again with the bodies in some runs of rows. They are sorted if it is given the
    /// instructions to do that with, and loose otherwise.
    pub fn fill(&mut self, bodies: &Bodies<D>, runs: &[Range<usize>], sort: Option<Level>) {
        self.balls.fill(bodies, runs);
        let len = self.balls.len();
        let padded = len.next_multiple_of(LANES);
        self.top = 0;
        match sort {
            Some(level) => dispatch!(level, simd => {
                self.sorter.sort(simd, &mut self.balls);
                self.balls.resize(padded);
                self.build_boxes(simd);
                self.loose = padded..padded;
            }),
            None => {
                self.balls.resize(padded);
                self.loose = 0..len;
            }
        }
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
        let places = self.balls.rows.iter().zip(&self.balls.radius).enumerate();
        places.filter(|(_, ball)| *ball.1 != VACANT).map(|(place, ball)| (place, *ball.0 as usize))
    }

    pub(super) fn get(&self, place: usize) -> Ball<D> {
        self.balls.get(place)
    }

    /// Puts a ball in a loose place, or in the one just past them.
    pub(super) fn put(&mut self, place: usize, row: usize, ball: Ball<D>) {
        self.loose.end = self.loose.end.max(place + 1);
        self.balls.resize(self.loose.end.next_multiple_of(LANES));
        self.balls.set(place, row, ball);
    }

    /// Takes a ball out. The boxes above it stay as they are.
    pub fn vacate(&mut self, place: usize) {
        self.balls.radius[place] = VACANT;
    }

    #[inline(always)]
    fn build_boxes<S: Simd>(&mut self, simd: S) {
        self.boxes.clear();
        let mut packs = self.balls.len() / LANES;
        while packs > 1 || (packs == 1 && self.top == 0) {
            self.starts[self.top + 1] = self.boxes.len();
            for first in (0..packs).step_by(LANES) {
                let mut low = [[0.0; LANES]; D];
                let mut high = low;
                let count = LANES.min(packs - first);
                for lane in 0..count {
                    let Extents { center, half } = self.pack(simd, self.top, first + lane);
                    for axis in 0..D {
                        low[axis][lane] = (center.0[axis] - half.0[axis]).reduce_min();
                        high[axis][lane] = (center.0[axis] + half.0[axis]).reduce_max();
                    }
                }
                let (low, high) = (Wide::load(simd, &low), Wide::load(simd, &high));
                self.boxes.push(EightBoxes::between(low, high, count));
            }
            packs = packs.div_ceil(LANES);
            self.top += 1;
        }
    }

    /// One pack of a level. Level 0 is the boxes around the balls themselves.
    #[inline(always)]
    fn pack<S: Simd>(&self, simd: S, level: usize, pack: usize) -> Extents<S, D> {
        if level > 0 {
            let EightBoxes { center, half } = &self.boxes[self.starts[level] + pack];
            return Extents { center: Wide::load(simd, center), half: Wide::load(simd, half) };
        }
        let mut center = Wide::zero(simd);
        for axis in 0..D {
            let column = self.balls.center[axis].as_chunks().0;
            center.0[axis] = f32x8::load_array_ref(simd, &column[pack]);
        }
        let radius = f32x8::load_array_ref(simd, &self.balls.radius.as_chunks().0[pack]);
        Extents { center, half: Wide([radius * (1.0 + ROUNDING); D]) }
    }

    #[inline(always)]
    fn loose_packs(&self) -> Range<usize> {
        self.loose.start / LANES..self.balls.len() / LANES
    }

    /// Adds to `found` the rows of the balls that may be within `reach`, in no particular order.
    pub fn within(&self, level: Level, gauge: &impl Gauge<D>, reach: f32, found: &mut Vec<u32>) {
        dispatch!(level, simd => self.within_with(simd, gauge, gauge.limit(reach), found));
    }

    /// It goes level by level, with `queue` for the packs to open. That takes far fewer unforeseeable
    /// branches than going down and up.
    #[inline(always)]
    fn within_with<S: Simd>(
        &self,
        simd: S,
        gauge: &impl Gauge<D>,
        limit: f32,
        found: &mut Vec<u32>,
    ) {
        let mut queue = std::mem::take(found);
        let start = queue.len();
        let mut opened = start;
        if self.top > 0 {
            queue.push(0);
        }
        let lanes = i32x8::load_array(simd, LANE_NUMBERS).bitcast::<u32x8<S>>();
        for level in (0..self.top).rev() {
            for at in std::mem::replace(&mut opened, queue.len())..opened {
                let pack = queue[at];
                let readings = gauge.read(simd, self.pack(simd, level + 1, pack as usize));
                push_chosen(&mut queue, lanes + pack * LANES as u32, readings.simd_le(limit));
            }
        }
        if !self.loose.is_empty() {
            queue.extend(self.loose_packs().map(|pack| pack as u32));
        }
        let end = queue.len();
        for at in opened..end {
            let pack = queue[at] as usize;
            let readings = gauge.read(simd, self.pack(simd, 0, pack));
            let rows = u32x8::load_array_ref(simd, &self.balls.rows.as_chunks().0[pack]);
            push_chosen(&mut queue, rows, readings.simd_le(limit));
        }
        queue.drain(start..end);
        *found = queue;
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
                self.descend(simd, gauge, (self.top, 0), reach, visit);
            }
            for pack in self.loose_packs() {
                if gauge.read(simd, self.pack(simd, 0, pack)).simd_le(gauge.limit(*reach)).any_true() {
                    self.descend(simd, gauge, (0, pack), reach, visit);
                }
            }
        });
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
                visit(reach, self.balls.rows[child] as usize);
                limit = last_key(*reach);
            }
        }
    }
}

impl<const D: usize> EightBoxes<D> {
    /// The boxes between the first `count` corners, with a margin for rounding.
    #[inline(always)]
    fn between<S: Simd>(low: Wide<S, D>, high: Wide<S, D>, count: usize) -> Self {
        /// The share of their coordinates by which the corners and the centre may have been rounded.
        const SHIFT: f32 = 2e-7;
        let simd = low.0[0].simd;
        let is_used = i32x8::load_array(simd, LANE_NUMBERS).simd_lt(count as i32);
        let mut half = (high - low) * (0.5 + ROUNDING);
        for axis in 0..D {
            let shift = (low.0[axis].abs() + high.0[axis].abs()) * SHIFT;
            half.0[axis] = is_used.select(half.0[axis] + shift, f32x8::splat(simd, VACANT));
        }
        Self { center: ((low + high) * 0.5).store(), half: half.store() }
    }
}

/// Adds the items of some lanes, with no branch for each.
#[inline(always)]
fn push_chosen<S: Simd>(list: &mut Vec<u32>, items: u32x8<S>, chosen: mask32x8<S>) {
    let len = list.len() + chosen.to_bitmask().count_ones() as usize;
    list.extend_from_slice(&items.compress(chosen).to_array());
    list.truncate(len);
}
