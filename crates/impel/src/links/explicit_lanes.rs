//! The forces of plain springs, sixteen at a time and on several threads.
//!
//! Nodes are cut into fixed blocks, and each block sums the forces on its own nodes, so a spring
//! between two blocks is found twice but no thread waits for another. Springs `(a, b)`, `(a + 1, b + 1)`,
//! … form a run, as in ropes and cloth, and load straight from the columns; the rest are gathered.

use fearless_simd::{Level, Simd, f32x16, prelude::*};

use super::easing::{CRUSH_DAMPING, CRUSH_TRAVEL};
use super::tie::Tie;
use crate::bodies::Columns;
use crate::exec::{dispatch, for_pieces};
use crate::math::Space;
use crate::step::Motion;

const LANES: usize = 16;
pub(super) const BLOCK: usize = 8192;
/// Forces wait in a buffer this long, as adding each straight to both ends stalls on overlapping stores.
const BUFFER: usize = 256;
/// A run bridges a gap this short, such as the end of a row of cloth, with springs of no stiffness.
const LONGEST_GAP: u32 = 3;

#[derive(Default)]
pub(super) struct Lanes {
    blocks: Vec<Block>,
    /// As in the network.
    easing: f32,
}

#[derive(Default)]
struct Block {
    /// The first `a`, the first `b`, and the length, which is a multiple of `LANES`.
    runs: Vec<[usize; 3]>,
    loose: Vec<[u32; 2]>,
    /// Rest lengths, stiffnesses and dampings: those of the runs, then of the loose springs.
    laws: Vec<[[f32; LANES]; 3]>,
}

#[derive(Clone, Copy)]
struct Entry {
    a: u32,
    b: u32,
    law: [f32; 3],
}

impl Lanes {
    pub fn new<'a>(ties: impl Iterator<Item = &'a Tie>, nodes: usize, easing: f32) -> Self {
        let mut entries = vec![Vec::new(); nodes.div_ceil(BLOCK)];
        for tie in ties {
            let (a, b) = (tie.a.min(tie.b), tie.a.max(tie.b));
            let entry =
                Entry { a: a as u32, b: b as u32, law: [tie.rest, tie.stiffness, tie.damping] };
            entries[a / BLOCK].push(entry);
            if a / BLOCK != b / BLOCK {
                entries[b / BLOCK].push(entry);
            }
        }
        Self { blocks: entries.into_iter().map(Block::new).collect(), easing }
    }

    /// Sets `force` to the island's held force plus that of these springs.
    pub fn add_forces<const D: usize>(
        &self,
        motion: &Motion<D>,
        space: &Space<D>,
        level: Level,
        force: &mut Columns<D>,
    ) {
        for_pieces(motion.len(), BLOCK, force.slices_mut(), &|nodes, mut force| {
            (0..D).for_each(|axis| force[axis].copy_from_slice(&motion.force[axis][nodes.clone()]));
            if let Some(block) = self.blocks.get(nodes.start / BLOCK) {
                dispatch!(level, simd => block.add_forces(simd, motion, space, self.easing, nodes.start, &mut force));
            }
        });
    }
}

impl Block {
    fn new(mut entries: Vec<Entry>) -> Self {
        entries.sort_by_key(|entry| (entry.b - entry.a, entry.a));
        let blocks = |entry: &Entry| [entry.a as usize / BLOCK, entry.b as usize / BLOCK];
        let continues = |one: &Entry, next: &Entry| {
            one.b - one.a == next.b - next.a
                && (1..=1 + LONGEST_GAP).contains(&(next.a - one.a))
                && blocks(one) == blocks(next)
        };
        let (mut block, mut laws, mut loose) = (Self::default(), Vec::new(), Vec::new());
        for run in entries.chunk_by(continues) {
            let (first, start) = (run[0], laws.len());
            let len = (run[run.len() - 1].a - first.a + 1) as usize / LANES * LANES;
            laws.resize(start + len, [0.0; 3]);
            for entry in run {
                match laws.get_mut(start + (entry.a - first.a) as usize) {
                    Some(law) => *law = entry.law,
                    None => loose.push(*entry),
                }
            }
            block.runs.extend((len > 0).then_some([first.a as usize, first.b as usize, len]));
        }
        laws.extend(loose.iter().map(|entry| entry.law));
        block.loose = loose.iter().map(|entry| [entry.a, entry.b]).collect();
        let across = |laws: &[[f32; 3]]| {
            [0, 1, 2]
                .map(|part| std::array::from_fn(|lane| laws.get(lane).map_or(0.0, |law| law[part])))
        };
        block.laws = laws.chunks(LANES).map(across).collect();
        block
    }

    /// `force` holds this block's nodes, from `first`.
    #[inline(always)]
    fn add_forces<S: Simd, const D: usize>(
        &self,
        simd: S,
        motion: &Motion<D>,
        space: &Space<D>,
        easing: f32,
        first: usize,
        force: &mut [&mut [f32]; D],
    ) {
        let (origin, offset, velocity) =
            (motion.origin.slices(), motion.offset.slices(), motion.velocity.slices());
        let mut laws = self.laws.iter();
        let mut buffer = [[0.0; BUFFER]; D];
        let zero = f32x16::splat(simd, 0.0);
        for &[run_a, run_b, run_len] in &self.runs {
            for done in (0..run_len).step_by(BUFFER) {
                let (a, b, len) = (run_a + done, run_b + done, BUFFER.min(run_len - done));
                for (at, law) in (0..len).step_by(LANES).zip(&mut laws) {
                    let (mut span, mut parting) = ([zero; D], [zero; D]);
                    for axis in 0..D {
                        span[axis] = difference(simd, origin[axis], a + at, b + at)
                            + difference(simd, offset[axis], a + at, b + at);
                        parting[axis] = difference(simd, velocity[axis], a + at, b + at);
                    }
                    let pull = pull(simd, space, easing, law, span, parting);
                    for axis in 0..D {
                        pull[axis].store_slice(&mut buffer[axis][at..at + LANES]);
                    }
                }
                for (end, sign) in [(a, 1.0), (b, -1.0)] {
                    for axis in (0..D).filter(|_| end / BLOCK == first / BLOCK) {
                        for (sum, pull) in
                            force[axis][end - first..][..len].iter_mut().zip(&buffer[axis])
                        {
                            *sum += sign * pull;
                        }
                    }
                }
            }
        }
        for (ends, law) in self.loose.chunks(LANES).zip(laws) {
            let (mut span, mut parting) = ([zero; D], [zero; D]);
            for axis in 0..D {
                let (mut spans, mut partings) = ([0.0; LANES], [0.0; LANES]);
                for (lane, &[a, b]) in ends.iter().enumerate() {
                    let (a, b) = (a as usize, b as usize);
                    spans[lane] =
                        (origin[axis][b] - origin[axis][a]) + (offset[axis][b] - offset[axis][a]);
                    partings[lane] = velocity[axis][b] - velocity[axis][a];
                }
                (span[axis], parting[axis]) =
                    (f32x16::from_slice(simd, &spans), f32x16::from_slice(simd, &partings));
            }
            let pull = pull(simd, space, easing, law, span, parting);
            for axis in 0..D {
                for (&[a, b], pull) in ends.iter().zip(pull[axis].as_slice()) {
                    if let Some(sum) = force[axis].get_mut((a as usize).wrapping_sub(first)) {
                        *sum += pull;
                    }
                    if let Some(sum) = force[axis].get_mut((b as usize).wrapping_sub(first)) {
                        *sum -= pull;
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn difference<S: Simd>(simd: S, column: &[f32], a: usize, b: usize) -> f32x16<S> {
    f32x16::from_slice(simd, &column[b..b + LANES])
        - f32x16::from_slice(simd, &column[a..a + LANES])
}

/// The force on each `a`, given the offset and the velocity from `a` to `b`.
#[inline(always)]
fn pull<S: Simd, const D: usize>(
    simd: S,
    space: &Space<D>,
    easing: f32,
    [rest, stiffness, damping]: &[[f32; LANES]; 3],
    mut span: [f32x16<S>; D],
    parting: [f32x16<S>; D],
) -> [f32x16<S>; D] {
    let zero = f32x16::splat(simd, 0.0);
    let (mut squared, mut along) = (zero, zero);
    for axis in 0..D {
        let period = space.period[axis];
        if period.is_finite() {
            span[axis] -= (span[axis] / period).round_ties_even() * period;
        }
        squared += span[axis] * span[axis];
        along += span[axis] * parting[axis];
    }
    let length = squared.sqrt();
    let inverse = squared.simd_gt(zero).select(f32x16::splat(simd, 1.0) / length, zero);
    let (rest, stiffness) = (f32x16::from_slice(simd, rest), f32x16::from_slice(simd, stiffness));
    let rate = along * inverse;
    let travel = rate * (easing / CRUSH_TRAVEL);
    let crushed = (travel * travel * rest).simd_gt(squared * length);
    let extra = crushed.select(stiffness * (CRUSH_DAMPING * easing), zero);
    let size = stiffness * (length - rest) + (f32x16::from_slice(simd, damping) + extra) * rate;
    for axis in 0..D {
        span[axis] = span[axis] * inverse * size;
    }
    span
}
