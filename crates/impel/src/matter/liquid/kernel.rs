//! The two sums over a liquid's neighbours, for eight bodies at a time.
//!
//! The weight is Wendland's, `w = (1 - q)⁴ (1 + 4 q)` at `q = distance / reach`. Unlike most, it does not
//! draw bodies into pairs. Its slope is `-20 (1 - q)³ offset / reach²`, which needs no division.
//!
//! With `w₀` the sum of weights on a square grid, a body is crowded by `e = Σ w / w₀ - 1`. It stores the
//! energy `K e² / 2`, so two bodies push each other apart by `K (e + e')` times the slope over `w₀`.
//!
//! Surface tension is a pull between bodies that are more than a spacing apart, and a push between nearer
//! ones. A pressure below zero would not do: a thin sheet would escape it by crowding along its own length.

use std::ops::Range;

use fearless_simd::{Simd, f32x8, prelude::*};

use super::Droplet;
use crate::Vector;
use crate::bodies::Rows;
use crate::exec::{PerPiece, dispatch, for_each_piece, is_shared};
use crate::math::{LANES, Laps, Wide, clamp, gather, least, max, min, positive};
use crate::spatial::{Block, Candidates, Entry, Grid, Points, SHORTLIST};

/// The bodies in one thread's piece of work.
const GRAIN: usize = 512;
/// As a step begins, any crowding past this is forgiven until the next. Bodies that were put on top of
/// each other then ease apart, and do not explode.
const MOST_CROWDING: f32 = 0.03;
/// Meanwhile they are thick, which keeps that slow. With this much forgiven, they are as thick as is stable.
const THICKEST: f32 = 0.1;
/// In reaches squared: added to the square of a distance, so that viscosity stays finite.
const SOFTENING: f32 = 0.01;
/// The most neighbours that eight bodies look at. Only a clump of many on one spot has more.
const MOST_NEIGHBOURS: usize = 4 * SHORTLIST;

/// How far a body feels others, in spacings. That takes in 15 of them in 2D, and 33 in 3D.
const fn reach<const D: usize>() -> f32 {
    if D == 2 { 2.2 } else { 2.0 }
}

/// Sums over the neighbours on a square grid whose spacing is one.
pub(super) struct Lattice<const D: usize> {
    /// `w₀`.
    at_rest: f32,
    /// The share of that which a body lacks at the grid's side.
    pub beyond_a_side: f32,
    /// That of `(1 - q)³ r⁴ / (r² + softening)`, which viscosity goes by.
    shear: f32,
}

impl<const D: usize> Default for Lattice<D> {
    fn default() -> Self {
        let mut sums = Self { at_rest: 0.0, beyond_a_side: 0.0, shear: 0.0 };
        for code in 0..5_usize.pow(D as u32) {
            let place =
                Vector::<D>::from_fn(|axis| (code / 5_usize.pow(axis as u32) % 5) as f32 - 2.0);
            let (squared, q) = (place.length_squared(), place.length() / reach::<D>());
            let left = max(1.0 - q, 0.0);
            let weight = left * left * left * left * (1.0 + 4.0 * q);
            sums.at_rest += weight;
            sums.beyond_a_side += if place[0] < 0.0 { weight } else { 0.0 };
            sums.shear += left * left * left * squared * squared
                / (squared + SOFTENING * reach::<D>() * reach::<D>());
        }
        sums.beyond_a_side /= sums.at_rest;
        sums
    }
}

/// How a pool behaves in this substep.
pub(super) struct Law {
    pub spacing: f32,
    pub substeps: f32,
    /// `K`.
    pub stiffness: f32,
    /// The share of that which it would have at rest.
    pub resting_share: f32,
    /// The cohesion for each unit of surface tension, and the most that is stable.
    pub cohesion: f32,
    pub most_cohesion: f32,
    /// What is added to each body's viscosity, and the most that the sum may be.
    pub calming: f32,
    pub most_viscosity: f32,
}

/// What a body's neighbours need to know of it besides its motion.
#[derive(Clone, Copy, Default)]
struct Stress {
    /// `K e`, times the constant part of the slope.
    pressure: f32,
    /// Its viscosity times its mass, and likewise. The lesser of two bodies' counts, which is stable.
    drag: f32,
    /// Likewise for its surface tension.
    cohesion: f32,
}

/// The neighbours of one piece's bodies.
#[derive(Default)]
struct Lists {
    /// The number of bodies in each block, and where its neighbours end.
    blocks: Vec<(u32, u32)>,
    neighbours: Vec<u32>,
}

#[derive(Default)]
pub(super) struct Neighbourhood<const D: usize> {
    grid: Grid<D>,
    lists: Vec<Lists>,
    /// In the grid's order.
    weights: Vec<f32>,
    stresses: Vec<Stress>,
    forces: Vec<Vector<D>>,
    /// For each body, the crowding that is forgiven in this step.
    forgiven: Vec<f32>,
    /// The sum of the squares of the crowding in the last substep.
    strain: f32,
    pub lattice: Lattice<D>,
}

impl<const D: usize> Neighbourhood<D> {
    /// That on the body at `index` of the pool.
    #[inline(always)]
    pub fn force(&self, index: usize) -> Vector<D> {
        self.forces[self.grid.places[index] as usize]
    }

    /// `K e`, for the body at `index` of the pool.
    #[inline]
    pub fn pressure(&self, index: usize) -> f32 {
        self.stresses[self.grid.places[index] as usize].pressure / self.slope()
    }

    /// The constant part of the slope of a body's crowding.
    #[inline]
    fn slope(&self) -> f32 {
        20.0 / (self.grid.reach * self.grid.reach * self.lattice.at_rest)
    }

    /// `masses` is the table's column, and `cover` is how much each body is crowded by surfaces.
    pub fn find_forces(
        &mut self,
        points: &Points<'_, D>,
        indices: &Rows,
        law: &Law,
        (droplets, masses, cover): (&[Droplet], &[f32], &[f32]),
        is_first: bool,
    ) {
        let (len, level) = (indices.len(), points.level);
        let threaded = is_shared(len, GRAIN);
        self.grid.build(points, indices, reach::<D>() * law.spacing);
        self.lists.resize_with(self.lists.len().max(len.div_ceil(GRAIN)), Lists::default);
        self.weights.resize(len, 0.0);
        self.forces.resize(len, Vector::ZERO);

        let grid = &self.grid;
        let lists = PerPiece { items: &mut self.lists, grain: GRAIN };
        for_each_piece(len, GRAIN, threaded, (&mut self.weights[..], lists), &|piece,
                                                                               (
            weights,
            lists,
        )| {
            dispatch!(level, simd => sum_weights(simd, grid, piece, weights, &mut lists.items[0]));
        });
        for (weight, entry) in self.weights.iter_mut().zip(&self.grid.entries) {
            *weight += cover[entry.row as usize] * self.lattice.at_rest;
        }
        self.find_stresses(law, droplets, masses, is_first);
        let Self { grid, lists, stresses, forces, .. } = self;
        for_each_piece(len, GRAIN, threaded, &mut forces[..], &|piece, forces| {
            let lists = &lists[piece.start / GRAIN];
            dispatch!(level, simd => sum_forces(simd, grid, piece.start, lists, stresses, forces));
        });
    }

    /// What to multiply the stiffness by. It is more while the pool as a whole is being squeezed, and less
    /// while it springs back. That stops deep water from bouncing, and does not slow its flow.
    fn quieting(&mut self, law: &Law, at_rest: f32, is_first: bool) -> f32 {
        /// In steps: the pressure leads the crowding by this long.
        const LEAD: f32 = 2.0;
        const MOST_CHANGE: f32 = 0.2;

        let mut strain = 0.0;
        for (entry, weight) in self.grid.entries.iter().zip(&self.weights) {
            let (crowding, forgiven) =
                (weight / at_rest - 1.0, &mut self.forgiven[entry.row as usize]);
            if is_first {
                *forgiven = max(crowding - MOST_CROWDING, 0.0);
            }
            let squeeze = max(crowding - *forgiven, 0.0);
            strain += squeeze * squeeze;
        }
        let before = std::mem::replace(&mut self.strain, strain);
        if is_first || before + strain == 0.0 {
            return 1.0;
        }
        let growth = (strain - before) / (strain + before) * law.substeps;
        1.0 + clamp(LEAD * growth, -MOST_CHANGE, MOST_CHANGE)
    }

    fn find_stresses(&mut self, law: &Law, droplets: &[Droplet], masses: &[f32], is_first: bool) {
        let Lattice { at_rest, shear, .. } = self.lattice;
        let slope = self.slope();
        // Under an even shear, forces along the lines between bodies add up to this share of `shear`.
        let drag = (2 * D * (D + 2)) as f32 / (shear * law.spacing * law.spacing);
        self.forgiven.resize(self.weights.len(), 0.0);
        self.stresses.clear();
        let stiffness = law.stiffness * self.quieting(law, at_rest, is_first);
        for (entry, weight) in self.grid.entries.iter().zip(&self.weights) {
            let (droplet, forgiven) =
                (&droplets[entry.row as usize], self.forgiven[entry.row as usize]);
            let crowding = weight / at_rest - 1.0;

            // A body that has too many neighbours does less to each, or it would be unstable.
            let share = 1.0 / (1.0 + forgiven);
            // Nor may its own spreading stiffen it, which would make it spread ever faster.
            let fading = min(forgiven / THICKEST, 1.0);
            let kept = MOST_CROWDING * (1.0 + (law.resting_share - 1.0) * fading);
            let pressure =
                max(stiffness * (kept + (crowding - forgiven - MOST_CROWDING) * share), 0.0)
                    * share;
            let cohesion = min(law.cohesion * droplet.tension, law.most_cohesion);
            let thickening = law.most_viscosity * fading;
            let viscosity = min(droplet.viscosity + law.calming + thickening, law.most_viscosity);
            let drag = viscosity * masses[droplet.row as usize] * drag;
            self.stresses.push(Stress {
                pressure: pressure * slope,
                drag: drag * share,
                cohesion: cohesion * share,
            });
        }
    }
}

#[inline(always)]
fn offset_to<S: Simd, const D: usize>(block: &Block<S, D>, other: &Entry<D>) -> Wide<S, D> {
    if block.is_at_seam { block.offset::<true>(other) } else { block.offset::<false>(other) }
}

/// Cuts a piece into blocks, and finds their neighbours and their sums of weights.
#[inline(always)]
fn sum_weights<S: Simd, const D: usize>(
    simd: S,
    grid: &Grid<D>,
    piece: Range<usize>,
    weights: &mut [f32],
    lists: &mut Lists,
) {
    let (layout, laps) = (&grid.layout, Laps::of(&grid.space));
    let width = layout.axes[0].cells;
    let (mut candidates, mut shortlist) = (Candidates::new(), [0; SHORTLIST]);
    lists.blocks.clear();
    lists.neighbours.clear();
    let mut start = piece.start;
    while start < piece.end {
        let point = grid.entries[start].position;
        let (strips, strip) = (layout.strips_around(point), layout.cell(point) / width * width);
        let end = grid.span(strip, &(0..width)).end.min(piece.end);
        let weights = weights[start - piece.start..end - piece.start].chunks_mut(LANES);
        for (bodies, weights) in grid.entries[start..end].chunks(LANES).zip(weights) {
            let block = Block::new(simd, bodies, grid, laps);
            let first = lists.neighbours.len();
            candidates.find(grid, &strips, bodies);
            candidates.rewind(0, 1);
            while !candidates.is_spent() && lists.neighbours.len() - first < MOST_NEIGHBOURS {
                let kept = candidates.sift(&block, grid, &mut shortlist);
                lists.neighbours.extend_from_slice(&shortlist[..kept]);
            }
            lists.blocks.push((bodies.len() as u32, lists.neighbours.len() as u32));

            let mut sum = f32x8::splat(simd, 0.0);
            for &other in &lists.neighbours[first..] {
                let offset = offset_to(&block, &grid.entries[other as usize]);
                let q = offset.dot(offset).sqrt() * (1.0 / grid.reach);
                let left = positive(-q + 1.0);
                sum += (left * left) * (left * left) * (q * 4.0 + 1.0);
            }
            weights.copy_from_slice(&sum.to_array()[..bodies.len()]);
        }
        start = end;
    }
}

#[inline(always)]
fn sum_forces<S: Simd, const D: usize>(
    simd: S,
    grid: &Grid<D>,
    start: usize,
    lists: &Lists,
    stresses: &[Stress],
    forces: &mut [Vector<D>],
) {
    let (laps, softening) = (Laps::of(&grid.space), SOFTENING * grid.reach * grid.reach);
    let at_one_spacing = 1.0 / reach::<D>();
    let (mut done, mut first) = (0, 0);
    for &(count, end) in &lists.blocks {
        let own = start + done..start + done + count as usize;
        let block = Block::new(simd, &grid.entries[own.clone()], grid, laps);
        let mut own_stresses = [Stress::default(); LANES];
        own_stresses[..own.len()].copy_from_slice(&stresses[own.clone()]);
        let pressure = gather(simd, &own_stresses, |stress| stress.pressure);
        let drag = gather(simd, &own_stresses, |stress| stress.drag);
        let cohesion = gather(simd, &own_stresses, |stress| stress.cohesion);
        let coheres = cohesion.simd_gt(0.0).any_true();

        let mut sum = Wide::zero(simd);
        for &other in &lists.neighbours[first..end as usize] {
            let (entry, stress) = (&grid.entries[other as usize], stresses[other as usize]);
            let offset = offset_to(&block, entry);
            let squared = offset.dot(offset);
            let q = squared.sqrt() * (1.0 / grid.reach);
            let left = positive(-q + 1.0);
            let parting = (Wide::splat(simd, entry.velocity) - block.velocity).dot(offset)
                / (squared + softening);
            let mut pull =
                (least(drag, stress.drag) * parting - (pressure + stress.pressure)) * left;
            if coheres {
                pull += least(cohesion, stress.cohesion) * (q - at_one_spacing);
            }
            sum += offset * (pull * (left * left));
        }
        let sum = sum.store();
        for (lane, force) in forces[done..done + own.len()].iter_mut().enumerate() {
            *force = Vector::from_fn(|axis| sum[axis][lane]);
        }
        done += own.len();
        first = end as usize;
    }
}
