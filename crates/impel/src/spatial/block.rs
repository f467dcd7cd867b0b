//! Up to eight bodies from one strip, one in each lane, and the sifting of their candidates.

use std::ops::Range;

use fearless_simd::{Simd, f32x8, prelude::*, u32x8};

use super::grid::SEAM_MARGIN;
use super::layout::Strips;
use super::{Entry, Grid, MOST_RUNS};
use crate::math::{LANES, Laps, Wide, only};

/// The most candidates that are sifted before a rule sees them.
pub(crate) const SHORTLIST: usize = 256;

/// Bodies that look at the same candidates. Lanes past the last body repeat it.
pub(crate) struct Block<S: Simd, const D: usize> {
    pub simd: S,
    pub position: Wide<S, D>,
    pub velocity: Wide<S, D>,
    pub row: u32x8<S>,
    /// Whether a neighbour may be across the seam of a world that wraps.
    pub is_at_seam: bool,
    laps: Laps<D>,
}

impl<S: Simd, const D: usize> Block<S, D> {
    #[inline(always)]
    pub(crate) fn new(simd: S, bodies: &[Entry<D>], grid: &Grid<D>, laps: Laps<D>) -> Self {
        let (mut position, mut velocity) = ([[0.0; LANES]; D], [[0.0; LANES]; D]);
        let mut row = [0; LANES];
        for lane in 0..LANES {
            let body = &bodies[lane.min(bodies.len() - 1)];
            for axis in 0..D {
                position[axis][lane] = body.position[axis];
                velocity[axis][lane] = body.velocity[axis];
            }
            row[lane] = body.row;
        }
        let (position, velocity) = (Wide::load(simd, &position), Wide::load(simd, &velocity));
        let mut is_at_seam = grid.has_strays;
        for axis in 0..D {
            let (period, reach) = (grid.space.period[axis], grid.reach * SEAM_MARGIN);
            if period.is_finite() {
                let inside = position.0[axis] - grid.space.origin[axis];
                is_at_seam |= (inside.simd_le(reach) | inside.simd_ge(period - reach)).any_true();
            }
        }
        Self { simd, position, velocity, row: u32x8::load_array(simd, row), is_at_seam, laps }
    }

    /// The offset from each body to another. `WRAP` must be true at a seam.
    #[inline(always)]
    pub fn offset<const WRAP: bool>(&self, other: &Entry<D>) -> Wide<S, D> {
        let offset = Wide::splat(self.simd, other.position) - self.position;
        if WRAP { self.shortest(offset) } else { offset }
    }

    /// The shortest offsets that lead to the same places.
    #[inline(always)]
    pub fn shortest(&self, offsets: Wide<S, D>) -> Wide<S, D> {
        offsets.shortest(&self.laps)
    }

    /// The offset from each body to a point of its own.
    #[inline(always)]
    pub fn offsets(&self, points: Wide<S, D>) -> Wide<S, D> {
        (points - self.position).shortest(&self.laps)
    }
}

/// The runs of entries that may hold a block's neighbours.
pub(crate) struct Candidates {
    runs: [Range<usize>; MOST_RUNS],
    len: usize,
    /// How many entries the runs hold.
    pub total: usize,
    /// Every `stride`th entry is looked at, and the next is `skip` into run number `run`.
    stride: usize,
    run: usize,
    skip: usize,
}

impl Candidates {
    pub fn new() -> Self {
        Self { runs: [const { 0..0 }; MOST_RUNS], len: 0, total: 0, stride: 1, run: 0, skip: 0 }
    }

    #[inline(always)]
    pub fn find<const D: usize>(&mut self, grid: &Grid<D>, strips: &Strips, bodies: &[Entry<D>]) {
        let along = &grid.layout.axes[0];
        let first = along.cell(bodies[0].position[0]);
        let last = along.cell(bodies[bodies.len() - 1].position[0]);
        (self.len, self.total) = (0, 0);
        for cells in &grid.layout.runs_around(first, last) {
            if !cells.is_empty() {
                for &strip in strips.as_slice() {
                    let run = grid.span(strip, cells);
                    self.total += run.len();
                    self.runs[self.len] = run;
                    self.len += 1;
                }
            }
        }
    }

    /// Starts on every `stride`th candidate, from number `first`.
    #[inline(always)]
    pub fn rewind(&mut self, first: usize, stride: usize) {
        (self.stride, self.run, self.skip) = (stride, 0, first);
    }

    #[inline(always)]
    pub fn is_spent(&self) -> bool {
        self.run == self.len
    }

    /// Fills `shortlist` with the next candidates that are within reach of some lane, and gives
    /// their number. Most are not, and this test costs far less than a rule does. With `THOROUGH`,
    /// it minds the seam and the stride, and adds to each lane's `count`.
    #[inline(always)]
    pub fn sift<S: Simd, const D: usize, const THOROUGH: bool>(
        &mut self,
        block: &Block<S, D>,
        entries: &[Entry<D>],
        reach_squared: f32x8<S>,
        count: &mut f32x8<S>,
        shortlist: &mut [u32; SHORTLIST],
    ) -> usize {
        let stride = if THOROUGH { self.stride } else { 1 };
        let (one, mut kept) = (f32x8::splat(block.simd, 1.0), 0);
        while self.run < self.len && kept < SHORTLIST {
            let run = &self.runs[self.run];
            let mut index = run.start + self.skip;
            let entries = &entries[..run.end.min(index + (SHORTLIST - kept) * stride)];
            while let Some(entry) = entries.get(index) {
                let offset = block.offset::<THOROUGH>(entry);
                let is_near = offset.dot(offset).simd_lt(reach_squared);
                shortlist[kept % SHORTLIST] = index as u32;
                kept += usize::from(is_near.any_true());
                if THOROUGH {
                    *count += only(is_near, one);
                }
                index += stride;
            }
            if index < run.end {
                self.skip = index - run.start;
            } else {
                (self.run, self.skip) = (self.run + 1, index - run.end);
            }
        }
        kept
    }
}
