//! Up to eight bodies from one strip, one in each lane, and the sifting of their candidates.

use std::ops::Range;

use fearless_simd::{Simd, f32x8, prelude::*, u32x8};

use super::grid::SEAM_MARGIN;
use super::layout::Strips;
use super::{Entry, Grid, MOST_RUNS};
use crate::Vector;
use crate::exec::apart;
use crate::math::{LANES, Laps, Wide, least, list_lanes, only};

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

    /// The position of its first body, in every lane. It is zero on an axis that does not wrap, where a
    /// block may hold a far outlier.
    #[inline(always)]
    fn first(&self) -> Wide<S, D> {
        let columns = self.position.store();
        Wide::splat(
            self.simd,
            Vector::from_fn(|axis| if self.laps.wraps(axis) { columns[axis][0] } else { 0.0 }),
        )
    }

    /// Whether all that is within `reach` of its bodies is less than half a lap from the first.
    #[inline(always)]
    fn is_compact(&self, reach: f32) -> bool {
        let spread = self.shortest(self.position - self.first());
        self.laps.have_room_for(spread, reach * SEAM_MARGIN + self.laps.rounding())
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

    /// Whether one sifting is sure to take them all.
    #[inline(always)]
    pub fn fit_one_shortlist(&self) -> bool {
        self.total + LANES <= SHORTLIST
    }

    /// Fills `shortlist` with the next candidates that are within reach of some lane, and gives
    /// their number. Most are not, and this test costs far less than a rule does.
    #[inline(always)]
    pub fn sift<S: Simd, const D: usize>(
        &mut self,
        block: &Block<S, D>,
        grid: &Grid<D>,
        shortlist: &mut [u32; SHORTLIST],
    ) -> usize {
        let simd = block.simd;
        if self.stride > 1 || grid.has_strays || block.is_at_seam && !block.is_compact(grid.reach) {
            let reach_squared = f32x8::splat(simd, grid.reach * grid.reach);
            self.sift_and_count(block, grid, reach_squared, shortlist).0
        } else {
            apart!(simd, self.sift_in_eights(block, grid, shortlist))
        }
    }

    /// Here the candidates take the lanes, so that one comparison serves for eight of them. At a seam,
    /// everything is measured from the block's first body, and so is wrapped only once.
    #[inline(always)]
    fn sift_in_eights<S: Simd, const D: usize>(
        &mut self,
        block: &Block<S, D>,
        grid: &Grid<D>,
        shortlist: &mut [u32; SHORTLIST],
    ) -> usize {
        let (simd, first, mut kept) = (block.simd, block.first(), 0);
        let (own, reach) = match block.is_at_seam {
            true => (block.shortest(block.position - first), grid.reach + block.laps.rounding()),
            false => (block.position, grid.reach),
        };
        let (own, reach_squared, columns) = (own.store(), reach * reach, grid.positions.slices());
        for number in self.run..self.len {
            let run = self.runs[number].clone();
            let mut start = run.start + std::mem::take(&mut self.skip);
            while start < run.end {
                let Some(room) = shortlist.get_mut(kept..kept + LANES) else {
                    (self.run, self.skip) = (number, start - run.start);
                    return kept;
                };
                let mut others = Wide::zero(simd);
                for axis in 0..D {
                    others.0[axis] = f32x8::from_slice(simd, &columns[axis][start..start + LANES]);
                }
                if block.is_at_seam {
                    others = block.shortest(others - first);
                }
                let mut nearest = f32x8::splat(simd, reach_squared);
                for lane in 0..LANES {
                    let mut offset = others;
                    for axis in 0..D {
                        offset.0[axis] -= own[axis][lane];
                    }
                    nearest = least(offset.dot(offset), nearest);
                }
                let in_run = (1 << (run.end - start).min(LANES)) - 1;
                let near = nearest.simd_lt(reach_squared).to_bitmask() as u8 & in_run as u8;
                kept += list_lanes(simd, near, start as u32, room);
                start += LANES;
            }
        }
        self.run = self.len;
        kept
    }

    /// As [`sift`](Self::sift), with a reach for each lane. It also gives how many each lane met.
    #[inline(always)]
    pub fn sift_and_count<S: Simd, const D: usize>(
        &mut self,
        block: &Block<S, D>,
        grid: &Grid<D>,
        reach_squared: f32x8<S>,
        shortlist: &mut [u32; SHORTLIST],
    ) -> (usize, f32x8<S>) {
        let (one, mut count) = (f32x8::splat(block.simd, 1.0), f32x8::splat(block.simd, 0.0));
        let mut kept = 0;
        while self.run < self.len && kept < SHORTLIST {
            let run = &self.runs[self.run];
            let mut index = run.start + self.skip;
            let entries = &grid.entries[..run.end.min(index + (SHORTLIST - kept) * self.stride)];
            while let Some(entry) = entries.get(index) {
                let offset = block.offset::<true>(entry);
                let is_near = offset.dot(offset).simd_lt(reach_squared);
                shortlist[kept % SHORTLIST] = index as u32;
                kept += usize::from(is_near.any_true());
                count += only(is_near, one);
                index += self.stride;
            }
            if index < run.end {
                self.skip = index - run.start;
            } else {
                (self.run, self.skip) = (self.run + 1, index - run.end);
            }
        }
        (kept, count)
    }
}
