//! Sums the pull on each group of bodies, from one walk of the tree.

use fearless_simd::{Level, Simd, f32x8, prelude::*};

use super::super::law::{Expansion, Law};
use super::{GROUP, Group, LEAF, Moments, PIECE, Sight, Source, Tree};
use crate::Vector;
use crate::exec::{dispatch, has_threads, join};
use crate::math::{LANES, Wide};

/// Cells or bodies that are gathered before a group takes them in.
const LIST: usize = 256;
const PACKS: usize = GROUP / LANES;

/// Eight bodies of a group.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Pack<const D: usize> {
    position: [[f32; LANES]; D],
    field: [[f32; LANES]; D],
}

impl<const D: usize> Tree<D> {
    /// Fills `fields`.
    pub fn sum<L: Law>(&mut self, sources: &[Source<D>], law: L, theta: f32, level: Level) {
        let mut fields = std::mem::take(&mut self.fields);
        fields.resize(sources.len(), Vector::ZERO);
        let threaded = self.groups.len() > PIECE && has_threads();
        let sum = Sum { tree: self, sources, law, theta, level };
        sum.groups(&self.groups, &mut fields, threaded);
        self.fields = fields;
    }
}

struct Sum<'a, L, const D: usize> {
    tree: &'a Tree<D>,
    sources: &'a [Source<D>],
    law: L,
    theta: f32,
    level: Level,
}

impl<L: Law, const D: usize> Sum<'_, L, D> {
    /// `fields` has a row for each body of these groups.
    fn groups(&self, groups: &[Group<D>], fields: &mut [Vector<D>], threaded: bool) {
        let first = groups[0].sources.start;
        if groups.len() > PIECE {
            let (a, b) = groups.split_at(groups.len() / 2);
            let (a_fields, b_fields) = fields.split_at_mut(b[0].sources.start - first);
            return join(
                threaded,
                || self.groups(a, a_fields, threaded),
                || self.groups(b, b_fields, threaded),
            );
        }
        let rough = self.law.rough();
        let mut far = [&self.tree.cells[0].moments; LIST];
        let mut packs = [Pack { position: [[0.0; LANES]; D], field: [[0.0; LANES]; D] }; PACKS];
        let mut near = [self.sources[0]; LIST];
        for group in groups {
            let members = &self.sources[group.sources.clone()];
            let packs = &mut packs[..members.len().div_ceil(LANES)];
            for (pack, members) in packs.iter_mut().zip(members.chunks(LANES)) {
                pack.field = [[0.0; LANES]; D];
                for lane in 0..LANES {
                    let position = members[lane.min(members.len() - 1)].position;
                    (0..D).for_each(|axis| pack.position[axis][lane] = position[axis]);
                }
            }
            let (mut cells, mut bodies) = (0, 0);
            self.tree.walk(self.sources, group, self.theta, rough, |sight| {
                if cells == LIST || bodies + LEAF > LIST {
                    self.pull(packs, &far[..cells], &near[..bodies]);
                    (cells, bodies) = (0, 0);
                }
                match sight {
                    Sight::Far(cell) => {
                        far[cells] = cell;
                        cells += 1;
                    }
                    Sight::Near(sources) => {
                        near[bodies..][..sources.len()].copy_from_slice(sources);
                        bodies += sources.len();
                    }
                }
            });
            self.pull(packs, &far[..cells], &near[..bodies]);
            let fields = &mut fields[group.sources.start - first..][..members.len()];
            for (index, field) in fields.iter_mut().enumerate() {
                *field = Vector::from_fn(|axis| packs[index / LANES].field[axis][index % LANES]);
            }
        }
    }

    #[inline(never)]
    fn pull(&self, packs: &mut [Pack<D>], far: &[&Moments<D>], near: &[Source<D>]) {
        dispatch!(self.level, simd => pull_of_cells(simd, self.law, packs, far));
        dispatch!(self.level, simd => pull_of_bodies(simd, self.law, packs, near));
    }
}

/// As in the exact sum, the law is found for each source during the turn of the one before.
#[inline(always)]
fn pull_of_bodies<S: Simd, L: Law, const D: usize>(
    simd: S,
    law: L,
    packs: &mut [Pack<D>],
    sources: &[Source<D>],
) {
    let mut factors = [f32x8::splat(simd, 0.0); PACKS];
    let Some(&(mut source)) = sources.first() else { return };
    for next in sources.iter().chain(&sources[..1]) {
        let (here, ahead) = (Wide::splat(simd, source.position), Wide::splat(simd, next.position));
        for (pack, factor) in packs.iter_mut().zip(&mut factors) {
            let position = Wide::load(simd, &pack.position);
            let pull = (here - position) * *factor * source.mass;
            *factor = law.factor((ahead - position).dot(ahead - position));
            pack.field = (Wide::load(simd, &pack.field) + pull).store();
        }
        source = *next;
    }
}

#[inline(always)]
fn pull_of_cells<S: Simd, L: Law, const D: usize>(
    simd: S,
    law: L,
    packs: &mut [Pack<D>],
    cells: &[&Moments<D>],
) {
    let zero = f32x8::splat(simd, 0.0);
    let mut terms = [Expansion { value: zero, inverse: zero, slope: zero, bend: zero }; PACKS];
    let Some(&&(mut cell)) = cells.first() else { return };
    for &next in cells.iter().chain(&cells[..1]) {
        let (here, ahead) = (Wide::splat(simd, cell.center), Wide::splat(simd, next.center));
        for (pack, terms) in packs.iter_mut().zip(&mut terms) {
            let position = Wide::load(simd, &pack.position);
            let pull = quadrupole(simd, *terms, &cell, here - position);
            *terms = law.expansion((ahead - position).dot(ahead - position));
            pack.field = (Wide::load(simd, &pack.field) + pull).store();
        }
        cell = *next;
    }
}

/// The pull of a cell, to second order in its size: with `Q` its spread,
/// `mass * (r * (f + f' * trace(Q) + 2 f'' * rᵀQr) + 2 f' * Qr)`.
#[inline(always)]
fn quadrupole<S: Simd, const D: usize>(
    simd: S,
    Expansion { value, inverse, slope, bend }: Expansion<S>,
    cell: &Moments<D>,
    offset: Wide<S, D>,
) -> Wide<S, D> {
    let (mut skew, reduced) = (offset, offset * inverse);
    for axis in 0..D {
        skew.0[axis] = Wide::splat(simd, cell.spread[axis]).dot(reduced);
    }
    let along = value + slope * (inverse * cell.trace) + bend * skew.dot(reduced);
    (offset * along + skew * (slope + slope)) * cell.mass
}
