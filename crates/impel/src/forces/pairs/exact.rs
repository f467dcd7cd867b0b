//! The exact sum: each pair once, with the pull given to both ends.
//!
//! The triangle of pairs is halved again and again at fixed places. Parts that share no body run side
//! by side, so threads need no copies to merge, and every body's sum has one order.

use fearless_simd::{Level, Simd, f32x8, prelude::*};

use super::law::Law;
use super::sum::Source;
use crate::Vector;
use crate::exec::{dispatch, has_threads, join};
use crate::math::{LANES, Laps, Space, Wide};

/// The most packs along a side of a tile, which then fits in the first-level cache.
const TILE: usize = 96;
/// A triangle is done in tiles of one pack, which are less efficient, so it is cut smaller.
const SMALLEST_TRIANGLE: usize = 8;
/// Fewer packs than this are done before a thread would wake.
const WORTH_THREADS: usize = 128;

/// Eight bodies. Lanes past the last body have no mass.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct SourcePack<const D: usize> {
    position: [[f32; LANES]; D],
    mass: [f32; LANES],
    field: [[f32; LANES]; D],
}

#[derive(Default)]
pub(super) struct Tiles<const D: usize> {
    packs: Vec<SourcePack<D>>,
}

impl<const D: usize> Tiles<D> {
    /// Finds the pull of all the others on each source, for each unit of its own mass. With `split`, only
    /// the pulls between the sources before it and those from it on are found.
    pub fn sum<L: Law>(
        &mut self,
        sources: &[Source<D>],
        split: Option<usize>,
        law: L,
        space: &Space<D>,
        level: Level,
    ) {
        let (first, second) = sources.split_at(split.unwrap_or(sources.len()));
        self.packs.clear();
        self.packs.extend(first.chunks(LANES).chain(second.chunks(LANES)).map(|sources| {
            let source = |lane: usize| sources[lane.min(sources.len() - 1)];
            SourcePack {
                position: std::array::from_fn(|axis| {
                    std::array::from_fn(|lane| source(lane).position[axis])
                }),
                mass: std::array::from_fn(|lane| sources.get(lane).map_or(0.0, |one| one.mass)),
                field: [[0.0; LANES]; D],
            }
        }));
        let threaded = self.packs.len() >= WORTH_THREADS && has_threads();
        let laps = space.wraps().then(|| Laps::of(space));
        let halving = Halving { law, laps, level, threaded };
        let (first, second) = self.packs.split_at_mut(first.len().div_ceil(LANES));
        if split.is_some() { halving.between(first, second) } else { halving.within(first) }
    }

    #[inline]
    pub fn field(&self, index: usize) -> Vector<D> {
        Vector::from_fn(|axis| self.packs[index / LANES].field[axis][index % LANES])
    }
}

struct Halving<L, const D: usize> {
    law: L,
    laps: Option<Laps<D>>,
    level: Level,
    threaded: bool,
}

impl<L: Law, const D: usize> Halving<L, D> {
    fn within(&self, packs: &mut [SourcePack<D>]) {
        if packs.len() <= SMALLEST_TRIANGLE {
            for index in 0..packs.len() {
                let (pack, later) = packs[index..].split_at_mut(1);
                // Within a pack, each body pulls on a copy, whose own sums are dropped.
                self.tile(&mut [pack[0]], pack);
                self.tile(pack, later);
            }
            return;
        }
        let (a, b) = packs.split_at_mut(packs.len() / 2);
        join(self.threaded && a.len() > TILE / 2, || self.within(a), || self.within(b));
        self.between(a, b);
    }

    fn between(&self, a: &mut [SourcePack<D>], b: &mut [SourcePack<D>]) {
        if a.is_empty() || b.is_empty() {
            return;
        }
        if a.len().max(b.len()) <= TILE {
            return self.tile(a, b);
        }
        let ((a1, a2), (b1, b2)) = (a.split_at_mut(a.len() / 2), b.split_at_mut(b.len() / 2));
        join(self.threaded, || self.between(a1, b1), || self.between(a2, b2));
        join(self.threaded, || self.between(a1, b2), || self.between(a2, b1));
    }

    #[inline(never)]
    fn tile(&self, a: &mut [SourcePack<D>], b: &mut [SourcePack<D>]) {
        match self.laps {
            None => dispatch!(self.level, simd => tile(simd, self.law, None, a, b)),
            Some(laps) => dispatch!(self.level, simd => tile(simd, self.law, Some(laps), a, b)),
        }
    }
}

/// Each body of `a` uses the factors that were found during the turn of the body before it. Used at
/// once, they would leave the processor's queue full of work that waits on a division.
#[inline(always)]
fn tile<S: Simd, L: Law, const D: usize>(
    simd: S,
    law: L,
    laps: Option<Laps<D>>,
    a: &mut [SourcePack<D>],
    b: &mut [SourcePack<D>],
) {
    let mut factors = [f32x8::splat(simd, 0.0); TILE];
    let (bodies, mut next) = (a.len() * LANES, a[0].broadcast(simd, 0));
    for (other, factor) in b.iter().zip(&mut factors) {
        let offset = other.offset_from(simd, next, laps);
        *factor = law.factor(offset.dot(offset));
    }
    for body in 0..bodies {
        let (here, following) = (next, (body + 1).min(bodies - 1));
        next = a[following / LANES].broadcast(simd, following % LANES);
        let (pack, lane) = (&mut a[body / LANES], body % LANES);
        let (mass, mut field) = (pack.mass[lane], Wide::zero(simd));
        for (other, factor) in b.iter_mut().zip(&mut factors) {
            let pull = other.offset_from(simd, here, laps) * *factor;
            let ahead = other.offset_from(simd, next, laps);
            *factor = law.factor(ahead.dot(ahead));
            field += pull * f32x8::load_array_ref(simd, &other.mass);
            other.field = (Wide::load(simd, &other.field) - pull * mass).store();
        }
        for (sums, [a, b, c, d, e, f, g, h]) in pack.field.iter_mut().zip(field.store()) {
            sums[lane] += ((a + e) + (c + g)) + ((b + f) + (d + h));
        }
    }
}

impl<const D: usize> SourcePack<D> {
    #[inline(always)]
    fn broadcast<S: Simd>(&self, simd: S, lane: usize) -> Wide<S, D> {
        Wide::splat(simd, Vector::from_fn(|axis| self.position[axis][lane]))
    }

    #[inline(always)]
    fn offset_from<S: Simd>(
        &self,
        simd: S,
        point: Wide<S, D>,
        laps: Option<Laps<D>>,
    ) -> Wide<S, D> {
        let offset = Wide::load(simd, &self.position) - point;
        if let Some(laps) = &laps { offset.shortest(laps) } else { offset }
    }
}
