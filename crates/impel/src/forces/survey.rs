//! Runs a rule over every body's neighbours.
//!
//! Bodies go in the lanes and each neighbour is broadcast, so a body's sums grow in the grid's order
//! whatever the processor. A crowd that is too dense is taken in interleaved passes, each an even
//! sample of it, and a body stops after the pass in which it has met more than its limit. One that
//! never does has seen every neighbour.

use std::ops::Range;

use fearless_simd::{Simd, f32x8, prelude::*};

use crate::bodies::Rows;
use crate::exec::{GRAIN, dispatch, for_pieces};
use crate::math::{LANES, Laps, Wide, only};
use crate::spatial::{Block, Entry, Grid};
use crate::spatial::{Candidates, SHORTLIST};
use crate::{Batch, Vector};

/// Bodies in one piece of work.
const PIECE: usize = 1024;
/// A pass over fewer candidates than this would cost more than it saved.
const SHORTEST_PASS: usize = 32;

/// The most vectors that one scan finds for each body.
pub(crate) const MOST_PARTS: usize = 3;

/// Finds a vector for each body from its neighbours. Every method must be `#[inline(always)]`.
pub(crate) trait Rule<const D: usize>: Sync {
    /// A block's running sums.
    type Tally<S: Simd>;

    /// Working memory, which lasts for many blocks.
    type Desk: Default;

    /// Whether the result is an acceleration, and not a force.
    const IS_PER_MASS: bool;

    /// How many vectors it finds for each body.
    #[inline(always)]
    fn parts(&self) -> usize {
        1
    }

    /// `meets_itself` promises one call of `add`, with each body among the chosen.
    fn begin<S: Simd>(&self, block: &Block<S, D>, meets_itself: bool) -> Self::Tally<S>;

    /// Takes in the `chosen` entries. Each is within reach of some lane, but seldom of all.
    fn add<S: Simd>(
        &self,
        tally: &mut Self::Tally<S>,
        block: &Block<S, D>,
        entries: &[Entry<D>],
        chosen: &[u32],
        desk: &mut Self::Desk,
    );

    /// One part of the result, if each neighbour that was taken in stands for `scale` of them.
    fn finish<S: Simd>(&self, tally: &Self::Tally<S>, part: usize, scale: f32) -> Wide<S, D>;
}

/// Who counts as a neighbour.
#[derive(Clone, Copy)]
pub(crate) struct Reach<'a> {
    pub of: &'a Rows,
    pub radius: f32,
    /// A body with more neighbours than this may see only a sample.
    pub limit: usize,
}

/// Working memory for a force between neighbours.
#[derive(Default)]
pub(crate) struct Survey<const D: usize> {
    neighbours: Grid<D>,
    /// The batch's bodies, unless they are the neighbours too.
    observers: Grid<D>,
    is_mutual: bool,
    /// For each part, in the order of the observers' grid.
    results: [Vec<Vector<D>>; MOST_PARTS],
}

impl<const D: usize> Survey<D> {
    /// Adds what `rule` finds to the force on each body of the batch.
    pub fn push<R: Rule<D>>(&mut self, batch: &mut Batch<'_, D>, reach: Reach<'_>, rule: &R) {
        self.scan(batch, reach, rule);
        self.push_part::<R>(batch, 0);
    }

    /// Finds every part of `rule` for each body of the batch.
    pub fn scan<R: Rule<D>>(&mut self, batch: &Batch<'_, D>, reach: Reach<'_>, rule: &R) {
        let (context, rows) = (batch.context, batch.rows);
        self.neighbours.build(&context.points(), reach.of, reach.radius);
        let is_mutual = rows.is_same(reach.of);
        if !is_mutual {
            self.observers.build_on(self.neighbours.layout, &context.points(), rows, reach.radius);
            self.neighbours.has_strays |= self.observers.has_strays;
        }
        self.is_mutual = is_mutual;
        for (part, results) in self.results.iter_mut().enumerate() {
            results.resize(if part < rule.parts() { rows.len() } else { 0 }, Vector::ZERO);
        }
        let neighbours = &self.neighbours;
        let observers = if is_mutual { neighbours } else { &self.observers };
        let scan = Scan { neighbours, observers, is_mutual, limit: reach.limit, rule };
        let results = self.results.each_mut().map(Vec::as_mut_slice);
        for_pieces(rows.len(), PIECE, results, &|piece, results| {
            dispatch!(context.level, simd => scan.piece(simd, piece, results));
        });
    }

    /// Adds one part of the last scan to the force on each body. The batch must have that scan's bodies.
    pub fn push_part<R: Rule<D>>(&self, batch: &mut Batch<'_, D>, part: usize) {
        let observers = if self.is_mutual { &self.neighbours } else { &self.observers };
        let (rows, masses) = (batch.rows, &batch.context.bodies.mass[..]);
        let results = &self.results[part][..];
        for_pieces(rows.len(), GRAIN, batch.force_columns(), &|piece, force| {
            // Fetched in a tight loop of their own, many cache misses can be under way at once.
            let (mut fetched, mut factors) = ([Vector::ZERO; 256], [1.0; 256]);
            for start in piece.clone().step_by(fetched.len()) {
                let places = &observers.places[start..piece.end.min(start + fetched.len())];
                fetched.iter_mut().zip(places).for_each(|(to, &from)| *to = results[from as usize]);
                if R::IS_PER_MASS {
                    rows.read(masses, start, &mut factors[..places.len()]);
                }
                for axis in 0..D {
                    let force = &mut force[axis][start - piece.start..][..places.len()];
                    for ((sum, found), factor) in force.iter_mut().zip(&fetched).zip(&factors) {
                        *sum += found[axis] * factor;
                    }
                }
            }
        });
    }
}

struct Scan<'a, R, const D: usize> {
    neighbours: &'a Grid<D>,
    observers: &'a Grid<D>,
    is_mutual: bool,
    limit: usize,
    rule: &'a R,
}

impl<R: Rule<D>, const D: usize> Scan<'_, R, D> {
    #[inline(always)]
    fn piece<S: Simd>(
        &self,
        simd: S,
        piece: Range<usize>,
        mut results: [&mut [Vector<D>]; MOST_PARTS],
    ) {
        let (observers, layout) = (self.observers, &self.observers.layout);
        let (laps, width) = (Laps::of(&observers.space), layout.axes[0].cells);
        let (mut candidates, mut shortlist) = (Candidates::new(), [0; SHORTLIST]);
        let (mut desk, mut found) = (R::Desk::default(), [Wide::zero(simd); MOST_PARTS]);
        let mut start = piece.start;
        while start < piece.end {
            let point = observers.entries[start].position;
            let (strips, strip) = (layout.strips_around(point), layout.cell(point) / width * width);
            let end = observers.span(strip, &(0..width)).end.min(piece.end);
            for bodies in observers.entries[start..end].chunks(LANES) {
                candidates.find(self.neighbours, &strips, bodies);
                let block = Block::new(simd, bodies, self.neighbours, laps);
                let found = &mut found[..self.rule.parts()];
                self.block(&block, &mut candidates, &mut shortlist, &mut desk, found);
                for (found, results) in found.iter().zip(&mut results) {
                    let (found, results) = (found.store(), &mut results[start - piece.start..]);
                    for (lane, result) in results[..bodies.len()].iter_mut().enumerate() {
                        for axis in 0..D {
                            result[axis] = found[axis][lane];
                        }
                    }
                }
                start += bodies.len();
            }
        }
    }

    /// Fills `found` with each part.
    #[inline(always)]
    fn block<S: Simd>(
        &self,
        block: &Block<S, D>,
        candidates: &mut Candidates,
        shortlist: &mut [u32; SHORTLIST],
        desk: &mut R::Desk,
        found: &mut [Wide<S, D>],
    ) {
        let grid = self.neighbours;
        // A body may count itself, so only this many prove that it is past the limit.
        let enough = self.limit.saturating_add(2);
        let pass_size = enough.max(SHORTEST_PASS);
        let passes =
            if candidates.total / 2 < pass_size { 1 } else { candidates.total / pass_size };
        let mut tally =
            self.rule.begin(block, self.is_mutual && passes == 1 && candidates.fit_one_shortlist());
        let mut reach_squared = f32x8::splat(block.simd, grid.reach * grid.reach);
        let mut count = f32x8::splat(block.simd, 0.0);
        found.fill(Wide::zero(block.simd));
        for pass in 0..passes {
            candidates.rewind(pass, passes);
            while !candidates.is_spent() {
                let kept = if passes == 1 {
                    candidates.sift(block, grid, shortlist)
                } else {
                    let (kept, met) =
                        candidates.sift_and_count(block, grid, reach_squared, shortlist);
                    count += met;
                    kept
                };
                self.rule.add(&mut tally, block, &grid.entries, &shortlist[..kept], desk);
            }
            let scale = if passes == 1 { 1.0 } else { passes as f32 / (pass + 1) as f32 };
            for (part, found) in found.iter_mut().enumerate() {
                let so_far = self.rule.finish(&tally, part, scale);
                *found = so_far.or_else(reach_squared.simd_gt(0.0), *found);
            }
            let wants_more = count.simd_lt(enough as f32);
            reach_squared = only(wants_more, reach_squared);
            if !wants_more.any_true() {
                break;
            }
        }
    }
}
