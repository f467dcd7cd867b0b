//! A tree of balls that is quick enough to build on every frame.
//!
//! The balls are sorted along a curve. Each pack of eight then gets a box, each pack of eight boxes
//! gets another, and so on up to a root. The boxes hold the balls whole, so sizes may be mixed.
//!
//! Balls that have been added since the last sort are *loose*: they follow the sorted ones, and every
//! search tries them all, eight at a time. A tree that was never sorted is thus a quick scan.

use std::ops::Range;

use fearless_simd::{Level, Simd, f32x8, prelude::*, u32x8};

use super::gauge::{Gauge, ROUNDING, Shapes};
use super::hilbert::HilbertSort;
use crate::Vector;
use crate::bodies::Bodies;
use crate::exec::dispatch;
use crate::math::{LANES, Wide, greatest, least, max};

/// The radius in a place that has no ball, and the size in a lane that has no box.
const VACANT: f32 = f32::NAN;
/// Enough for as many balls as a `u32` can count.
const MOST_LEVELS: usize = 11;
const LANE_NUMBERS: [u32; LANES] = [0, 1, 2, 3, 4, 5, 6, 7];

/// The boxes around eight packs of the level below.
#[derive(Clone, Copy)]
struct EightBoxes<const D: usize> {
    center: [[f32; LANES]; D],
    half: [[f32; LANES]; D],
}

pub(crate) struct BallTree<const D: usize> {
    /// A column for each property. Vacant places fill up the last pack.
    center: [Vec<f32>; D],
    radius: Vec<f32>,
    rows: Vec<u32>,
    /// The places of the loose balls. It starts on a whole pack.
    loose: Range<usize>,
    /// Level 1, which is just above the balls, and then each higher one.
    nodes: Vec<EightBoxes<D>>,
    /// Where each of those levels starts in `nodes`.
    levels: Vec<usize>,
    sorter: HilbertSort,
}

impl<const D: usize> Default for BallTree<D> {
    fn default() -> Self {
        Self {
            center: std::array::from_fn(|_| Vec::new()),
            radius: Vec::new(),
            rows: Vec::new(),
            loose: 0..0,
            nodes: Vec::new(),
            levels: Vec::new(),
            sorter: HilbertSort::default(),
        }
    }
}

impl<const D: usize> BallTree<D> {
    /// Starts again with the bodies in some runs of rows, all loose.
    pub fn fill(&mut self, bodies: &Bodies<D>, runs: &[Range<usize>]) {
        /// Runs that are shorter than this on average are quicker to copy row by row.
        const SHORT_RUN: usize = 16;
        self.rows.clear();
        runs.iter().for_each(|run| self.rows.extend(run.start as u32..run.end as u32));
        let sources = bodies.state.position.iter().chain([&bodies.radius]);
        for (column, source) in self.center.iter_mut().chain([&mut self.radius]).zip(sources) {
            let source = &source[..];
            column.clear();
            if runs.len() * SHORT_RUN > self.rows.len() {
                column.extend(self.rows.iter().map(|&row| source[row as usize]));
            } else {
                runs.iter().for_each(|run| column.extend_from_slice(&source[run.clone()]));
            }
        }
        self.levels.clear();
        self.loose = 0..self.rows.len();
        self.resize(self.loose.end.next_multiple_of(LANES));
    }

    /// How many places have been used, those that are vacant again too.
    pub fn len(&self) -> usize {
        self.loose.end
    }

    pub fn loose(&self) -> Range<usize> {
        self.loose.clone()
    }

    /// The place and row of each ball.
    pub fn balls(&self) -> impl Iterator<Item = (usize, usize)> {
        let places = self.rows.iter().zip(&self.radius).enumerate();
        places.filter(|(_, ball)| !ball.1.is_nan()).map(|(place, ball)| (place, *ball.0 as usize))
    }

    /// The centre and radius of a ball.
    pub fn get(&self, place: usize) -> (Vector<D>, f32) {
        (Vector::from_fn(|axis| self.center[axis][place]), self.radius[place])
    }

    /// Puts a ball in a loose place, or in the one just past them.
    pub fn put(&mut self, place: usize, row: usize, (center, radius): (Vector<D>, f32)) {
        self.loose.end = self.loose.end.max(place + 1);
        self.resize(self.loose.end.next_multiple_of(LANES));
        (0..D).for_each(|axis| self.center[axis][place] = center[axis]);
        self.radius[place] = radius;
        self.rows[place] = row as u32;
    }

    /// Takes a ball out. The boxes above it stay as they are.
    pub fn vacate(&mut self, place: usize) {
        self.radius[place] = VACANT;
    }

    fn resize(&mut self, len: usize) {
        self.center.iter_mut().for_each(|column| column.resize(len, 0.0));
        self.radius.resize(len, VACANT);
        self.rows.resize(len, 0);
    }

    /// Leaves no ball loose. Every place changes.
    pub fn sort(&mut self, level: Level) {
        let len = self.len();
        dispatch!(level, simd => {
            self.sorter.sort(simd, &mut self.center, &mut self.radius[..len], &mut self.rows[..len]);
            self.build_boxes(simd);
        });
        self.loose = self.rows.len()..self.rows.len();
    }

    #[inline(always)]
    fn build_boxes<S: Simd>(&mut self, simd: S) {
        self.levels.clear();
        self.nodes.clear();
        let mut packs = self.rows.len() / LANES;
        while packs > 1 || (packs == 1 && self.levels.is_empty()) {
            let below = self.levels.len();
            self.levels.push(self.nodes.len());
            for first in (0..packs).step_by(LANES) {
                let mut low = [[VACANT; LANES]; D];
                let mut high = low;
                for lane in 0..LANES.min(packs - first) {
                    let shapes = self.shapes(simd, below, first + lane);
                    for axis in 0..D {
                        let (center, half) = (shapes.center.0[axis], shapes.half.0[axis]);
                        let half = half + shapes.radius;
                        low[axis][lane] = least(center - half, f32::MAX).reduce_min();
                        high[axis][lane] = greatest(center + half, f32::MIN).reduce_max();
                    }
                }
                self.nodes
                    .push(EightBoxes::between(Wide::load(simd, &low), Wide::load(simd, &high)));
            }
            packs = packs.div_ceil(LANES);
        }
    }

    /// One pack of a level. Level 0 is the balls.
    #[inline(always)]
    fn shapes<S: Simd>(&self, simd: S, level: usize, pack: usize) -> Shapes<S, D> {
        let zero = Wide::zero(simd);
        if level > 0 {
            let node = &self.nodes[self.levels[level - 1] + pack];
            let (center, half) = (Wide::load(simd, &node.center), Wide::load(simd, &node.half));
            return Shapes { center, half, radius: zero.0[0] };
        }
        let mut center = zero;
        for axis in 0..D {
            center.0[axis] = f32x8::load_array_ref(simd, &self.center[axis].as_chunks().0[pack]);
        }
        let radius = f32x8::load_array_ref(simd, &self.radius.as_chunks().0[pack]);
        Shapes { center, half: zero, radius }
    }

    fn loose_packs(&self) -> Range<usize> {
        self.loose.start / LANES..self.rows.len() / LANES
    }

    /// Adds to `found` the rows of the balls that may be within `reach`, in no particular order.
    pub fn within(&self, level: Level, gauge: &impl Gauge<D>, reach: f32, found: &mut Vec<u32>) {
        dispatch!(level, simd => self.within_with(simd, gauge, max(reach, 0.0), found));
    }

    /// It goes level by level, with `queue` for the packs to open. That takes far fewer unforeseeable
    /// branches than going down and up.
    #[inline(always)]
    fn within_with<S: Simd>(
        &self,
        simd: S,
        gauge: &impl Gauge<D>,
        reach: f32,
        queue: &mut Vec<u32>,
    ) {
        let start = queue.len();
        let mut opened = start;
        queue.extend((!self.levels.is_empty()).then_some(0));
        for level in (1..=self.levels.len()).rev() {
            for at in std::mem::replace(&mut opened, queue.len())..opened {
                let pack = queue[at];
                let distances = gauge.distances(simd, self.shapes(simd, level, pack as usize));
                let packs = u32x8::load_array(simd, LANE_NUMBERS) + pack * LANES as u32;
                push_near(queue, packs, distances, reach);
            }
        }
        queue.extend(self.loose_packs().map(|pack| pack as u32));
        let end = queue.len();
        for at in opened..end {
            let pack = queue[at] as usize;
            let distances = gauge.distances(simd, self.shapes(simd, 0, pack));
            let rows = u32x8::load_array_ref(simd, &self.rows.as_chunks().0[pack]);
            push_near(queue, rows, distances, reach);
        }
        queue.drain(start..end);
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
        dispatch!(level, simd => self.nearest_first_with(simd, gauge, reach, visit));
    }

    #[inline(always)]
    fn nearest_first_with<S: Simd>(
        &self,
        simd: S,
        gauge: &impl Gauge<D>,
        reach: &mut f32,
        visit: &mut dyn FnMut(&mut f32, usize),
    ) {
        let spent = f32x8::splat(simd, f32::NAN);
        // On each level, the distances of the lanes that are still to be opened.
        let mut waiting = [spent; MOST_LEVELS];
        let root = (!self.levels.is_empty()).then_some((self.levels.len(), 0));
        for (top, mut pack) in root.into_iter().chain(self.loose_packs().map(|pack| (0, pack))) {
            let mut level = top;
            let mut distances = gauge.distances(simd, self.shapes(simd, level, pack));
            loop {
                // A box that holds the point may hold a ball that is any depth around it.
                if distances.simd_le(max(*reach, 0.0)).any_true() {
                    let nearest = least(distances, f32::INFINITY).reduce_min();
                    let lane = distances.simd_eq(nearest).to_bitmask().trailing_zeros();
                    let is_chosen = u32x8::load_array(simd, LANE_NUMBERS).simd_eq(lane);
                    distances = is_chosen.select(spent, distances);
                    let child = pack * LANES + lane as usize;
                    if level == 0 {
                        visit(reach, self.rows[child] as usize);
                    } else {
                        waiting[level] = distances;
                        (level, pack) = (level - 1, child);
                        distances = gauge.distances(simd, self.shapes(simd, level, pack));
                    }
                } else if level < top {
                    (level, pack) = (level + 1, pack / LANES);
                    distances = waiting[level];
                } else {
                    break;
                }
            }
        }
    }
}

impl<const D: usize> EightBoxes<D> {
    /// The boxes between some corners, with a margin for rounding.
    #[inline(always)]
    fn between<S: Simd>(low: Wide<S, D>, high: Wide<S, D>) -> Self {
        /// The share of their coordinates by which the corners and the centre may have been rounded.
        const SHIFT: f32 = 2e-7;
        let mut half = (high * 0.5 - low * 0.5) * (1.0 + ROUNDING);
        for axis in 0..D {
            half.0[axis] += low.0[axis].abs() * SHIFT + high.0[axis].abs() * SHIFT;
        }
        Self { center: ((low + high) * 0.5).store(), half: half.store() }
    }
}

/// Adds the items whose distances are within reach, with no branch for each.
#[inline(always)]
fn push_near<S: Simd>(list: &mut Vec<u32>, items: u32x8<S>, distances: f32x8<S>, reach: f32) {
    let is_near = distances.simd_le(reach);
    let len = list.len() + is_near.to_bitmask().count_ones() as usize;
    list.extend_from_slice(&items.compress(is_near).to_array());
    list.truncate(len);
}
