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

/// Finds a vector for each body from its neighbours. Every method must be `#[inline(always)]`.
pub(crate) trait Rule<const D: usize>: Sync {
    /// A block's running sums.
    type Tally<S: Simd>;

    /// Whether the result is an acceleration, and not a force.
    const IS_PER_MASS: bool;

    /// `meets_itself` promises one call of `add`, with each body among the chosen.
    fn begin<S: Simd>(&self, block: &Block<S, D>, meets_itself: bool) -> Self::Tally<S>;

    /// Takes in the `chosen` entries. Each is within reach of some lane, but seldom of all.
    fn add<S: Simd>(
        &self,
        tally: &mut Self::Tally<S>,
        block: &Block<S, D>,
        entries: &[Entry<D>],
        chosen: &[u32],
    );

    /// The result, if each neighbour that was taken in stands for `scale` of them.
    fn finish<S: Simd>(
        &self,
        tally: &Self::Tally<S>,
        block: &Block<S, D>,
        entries: &[Entry<D>],
        scale: f32,
    ) -> Wide<S, D>;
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
    /// In the order of the observers' grid.
    results: Vec<Vector<D>>,
}

impl<const D: usize> Survey<D> {
    /// Adds what `rule` finds to the force on each body of the batch.
    pub fn push<R: Rule<D>>(&mut self, batch: &mut Batch<'_, D>, reach: Reach<'_>, rule: &R) {
        let (context, rows) = (batch.context, batch.rows);
        self.neighbours.build(&context.points(), reach.of, reach.radius);
        let is_mutual = rows.is_same(reach.of);
        if !is_mutual {
            self.observers.build_on(self.neighbours.layout, &context.points(), rows, reach.radius);
            self.neighbours.has_strays |= self.observers.has_strays;
        }
        let neighbours = &self.neighbours;
        let observers = if is_mutual { neighbours } else { &self.observers };
        let scan = Scan { neighbours, observers, is_mutual, limit: reach.limit, rule };
        self.results.resize(rows.len(), Vector::ZERO);
        for_pieces(rows.len(), PIECE, &mut self.results[..], &|piece, results| {
            dispatch!(context.level, simd => scan.piece(simd, piece, results));
        });
        let (results, masses) = (&self.results[..], &context.bodies.mass[..]);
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
    fn piece<S: Simd>(&self, simd: S, piece: Range<usize>, results: &mut [Vector<D>]) {
        let (observers, layout) = (self.observers, &self.observers.layout);
        let (laps, width) = (Laps::of(&observers.space), layout.axes[0].cells);
        let (mut candidates, mut shortlist) = (Candidates::new(), [0; SHORTLIST]);
        let mut start = piece.start;
        while start < piece.end {
            let point = observers.entries[start].position;
            let (strips, strip) = (layout.strips_around(point), layout.cell(point) / width * width);
            let end = observers.span(strip, &(0..width)).end.min(piece.end);
            let results = results[start - piece.start..end - piece.start].chunks_mut(LANES);
            for (bodies, results) in observers.entries[start..end].chunks(LANES).zip(results) {
                candidates.find(self.neighbours, &strips, bodies);
                let block = Block::new(simd, bodies, self.neighbours, laps);
                let found = self.block(&block, &mut candidates, &mut shortlist).store();
                for (lane, result) in results.iter_mut().enumerate() {
                    for axis in 0..D {
                        result[axis] = found[axis][lane];
                    }
                }
            }
            start = end;
        }
    }

    #[inline(always)]
    fn block<S: Simd>(
        &self,
        block: &Block<S, D>,
        candidates: &mut Candidates,
        shortlist: &mut [u32; SHORTLIST],
    ) -> Wide<S, D> {
        let (entries, reach) = (&self.neighbours.entries[..], self.neighbours.reach);
        // A body may count itself, so only this many prove that it is past the limit.
        let enough = self.limit.saturating_add(2);
        let pass_size = enough.max(SHORTEST_PASS);
        let passes =
            if candidates.total / 2 < pass_size { 1 } else { candidates.total / pass_size };
        let mut tally =
            self.rule.begin(block, self.is_mutual && passes == 1 && candidates.total < SHORTLIST);
        let mut reach_squared = f32x8::splat(block.simd, reach * reach);
        let (mut count, mut found) = (f32x8::splat(block.simd, 0.0), Wide::zero(block.simd));
        for pass in 0..passes {
            candidates.rewind(pass, passes);
            while !candidates.is_spent() {
                let kept = if passes > 1 || block.is_at_seam {
                    candidates.sift::<S, D, true>(
                        block,
                        entries,
                        reach_squared,
                        &mut count,
                        shortlist,
                    )
                } else {
                    candidates.sift::<S, D, false>(
                        block,
                        entries,
                        reach_squared,
                        &mut count,
                        shortlist,
                    )
                };
                self.rule.add(&mut tally, block, entries, &shortlist[..kept]);
            }
            let scale = if passes == 1 { 1.0 } else { passes as f32 / (pass + 1) as f32 };
            let so_far = self.rule.finish(&tally, block, entries, scale);
            found = so_far.or_else(reach_squared.simd_gt(0.0), found);
            let wants_more = count.simd_lt(enough as f32);
            reach_squared = only(wants_more, reach_squared);
            if !wants_more.any_true() {
                break;
            }
        }
        found
    }
}
