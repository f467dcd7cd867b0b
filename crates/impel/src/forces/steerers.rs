//! Eight of a batch's bodies at once, for a behaviour that works in lanes.

use fearless_simd::{Simd, f32x8, mask32x8, prelude::*};

use super::Context;
use crate::bodies::Rows;
use crate::math::{LANES, Wide, gather, only};

/// Where there are fewer than eight, the last fills the spare lanes.
pub(crate) struct Steerers<S: Simd, const D: usize> {
    pub rows: [usize; LANES],
    pub velocity: Wide<S, D>,
    pub mass: f32x8<S>,
    pub cruise: f32x8<S>,
    pub max_force: f32x8<S>,
    /// Which are not fixed.
    pub steers: mask32x8<S>,
}

impl<S: Simd, const D: usize> Steerers<S, D> {
    /// The bodies from number `start` of `batch` on.
    #[inline(always)]
    pub fn new(simd: S, context: &Context<'_, D>, batch: &Rows, start: usize) -> Self {
        let (bodies, mut rows) = (context.bodies, [0; LANES]);
        for lane in 0..LANES {
            rows[lane] = batch.get((start + lane).min(batch.len() - 1));
        }
        let (mut velocity, mut cruise) = (Wide::zero(simd), read(simd, &bodies.max_speed, &rows));
        for axis in 0..D {
            velocity.0[axis] = read(simd, &context.state.velocity[axis], &rows);
        }
        if !bodies.given_cruise.is_empty() {
            cruise = gather(simd, &rows, |&row| bodies.cruise(row));
        }
        Self {
            rows,
            velocity,
            mass: read(simd, &bodies.mass, &rows),
            cruise,
            max_force: read(simd, &bodies.max_force, &rows),
            steers: gather(simd, &rows, |&row| f32::from(bodies.fixed[row])).simd_eq(0.0),
        }
    }

    /// Adds to a column that starts at the first of them, for each that steers.
    #[inline(always)]
    pub fn add_to(&self, column: &mut [f32], parts: f32x8<S>) {
        let parts = only(self.steers, parts);
        match column.first_chunk_mut() {
            Some(sums) => *sums = (f32x8::load_array_ref(parts.simd, sums) + parts).to_array(),
            None => column.iter_mut().zip(parts.to_array()).for_each(|(sum, part)| *sum += part),
        }
    }
}

/// The rows rise, but for repeats of the last.
#[inline(always)]
fn read<S: Simd>(simd: S, column: &[f32], rows: &[usize; LANES]) -> f32x8<S> {
    let [first, .., last_but_one, last] = *rows;
    let is_one_run = last - first == LANES - 1 && last_but_one < last;
    match is_one_run {
        true => f32x8::from_slice(simd, &column[rows[0]..][..LANES]),
        false => gather(simd, rows, |&row| column[row]),
    }
}
