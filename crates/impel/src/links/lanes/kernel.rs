//! Hooke's law in vector lanes.

use std::hint::select_unpredictable;

use fearless_simd::{Simd, f32x16, prelude::*};

use super::block::{LANES, SpringBlock};
use crate::links::network::Reading;

/// Forces wait in a buffer this long, as adding each straight to both ends stalls on overlapping stores.
const BUFFER: usize = 256;

/// The columns of one block's bodies.
pub(super) struct Sums<'a, const D: usize> {
    /// The place of its first body.
    pub first: usize,
    pub force: [&'a mut [f32]; D],
    /// Empty if it is not wanted.
    pub energy: &'a mut [f32],
}

/// What some lanes have found, and not yet added to their bodies.
struct Buffer<const D: usize> {
    /// On each lane's first body.
    force: [[f32; BUFFER]; D],
    energy: [f32; BUFFER],
}

/// From each lane's first body to its second.
struct Between<S: Simd, const D: usize> {
    offset: [f32x16<S>; D],
    velocity: [f32x16<S>; D],
}

#[inline(always)]
pub(super) fn add_forces<S: Simd, const D: usize>(
    simd: S,
    block: &mut SpringBlock,
    reading: &Reading<'_, D>,
    held: [&[f32]; D],
    sums: &mut Sums<'_, D>,
) {
    for axis in 0..D {
        // Adding zero turns -0 into 0, as an empty lane would.
        sums.force[axis].iter_mut().zip(held[axis]).for_each(|(sum, held)| *sum = held + 0.0);
    }
    let mut buffer = Buffer { force: [[0.0; BUFFER]; D], energy: [0.0; BUFFER] };
    let mut first_lane = 0;
    for index in 0..block.segments.len() {
        let segment = block.segments[index];
        for start in (first_lane..first_lane + segment.len).step_by(BUFFER) {
            let len = BUFFER.min(first_lane + segment.len - start);
            let [a, b] = block.bodies[start].map(|body| body as usize);
            let wants_energy = !sums.energy.is_empty();
            if segment.is_run {
                for at in (0..len).step_by(LANES) {
                    let between = load_run(simd, reading, a + at, b + at);
                    pull(simd, block, start + at, reading, between, wants_energy, &mut buffer, at);
                }
                sums.add_run(a, b, len, &buffer);
            } else {
                for at in (0..len).step_by(LANES) {
                    let between = gather(simd, reading, &block.bodies[start + at..][..LANES]);
                    pull(simd, block, start + at, reading, between, wants_energy, &mut buffer, at);
                }
                sums.add_loose(&block.bodies[start..][..len], &buffer);
            }
        }
        first_lane += segment.len;
    }
}

#[inline(always)]
fn load_run<S: Simd, const D: usize>(
    simd: S,
    reading: &Reading<'_, D>,
    a: usize,
    b: usize,
) -> Between<S, D> {
    let (motion, zero) = (reading.motion, f32x16::splat(simd, 0.0));
    let mut between = Between { offset: [zero; D], velocity: [zero; D] };
    for axis in 0..D {
        between.offset[axis] = difference(simd, &motion.origin[axis], a, b)
            + difference(simd, &motion.offset[axis], a, b);
        between.velocity[axis] = difference(simd, &motion.velocity[axis], a, b);
    }
    between
}

#[inline(always)]
fn difference<S: Simd>(simd: S, column: &[f32], a: usize, b: usize) -> f32x16<S> {
    f32x16::from_slice(simd, &column[b..b + LANES])
        - f32x16::from_slice(simd, &column[a..a + LANES])
}

#[inline(always)]
fn gather<S: Simd, const D: usize>(
    simd: S,
    reading: &Reading<'_, D>,
    bodies: &[[u32; 2]],
) -> Between<S, D> {
    let (motion, zero) = (reading.motion, f32x16::splat(simd, 0.0));
    let mut between = Between { offset: [zero; D], velocity: [zero; D] };
    for axis in 0..D {
        let origin = &motion.origin[axis][..];
        let offset = &motion.offset[axis][..origin.len()];
        let velocity = &motion.velocity[axis][..origin.len()];
        let (mut offsets, mut velocities) = ([0.0; LANES], [0.0; LANES]);
        for lane in 0..LANES {
            let (a, b) = (bodies[lane][0] as usize, bodies[lane][1] as usize);
            offsets[lane] = (origin[b] - origin[a]) + (offset[b] - offset[a]);
            velocities[lane] = velocity[b] - velocity[a];
        }
        between.offset[axis] = f32x16::from_slice(simd, &offsets);
        between.velocity[axis] = f32x16::from_slice(simd, &velocities);
    }
    between
}

/// Finds the pack that starts at `lane`, and puts it in the buffer from `at`.
#[inline(always)]
#[expect(clippy::too_many_arguments, reason = "it is the body of two loops")]
fn pull<S: Simd, const D: usize>(
    simd: S,
    block: &mut SpringBlock,
    lane: usize,
    reading: &Reading<'_, D>,
    Between { mut offset, velocity }: Between<S, D>,
    wants_energy: bool,
    buffer: &mut Buffer<D>,
    at: usize,
) {
    let zero = f32x16::splat(simd, 0.0);
    let (mut squared, mut along) = (zero, zero);
    for axis in 0..D {
        let period = reading.space.period[axis];
        if period.is_finite() {
            offset[axis] -= (offset[axis] / period).round_ties_even() * period;
        }
        squared += offset[axis] * offset[axis];
        along += offset[axis] * velocity[axis];
    }
    let length = squared.sqrt();
    let inverse = squared.simd_gt(zero).select(f32x16::splat(simd, 1.0) / length, zero);
    let [rest, stiffness, damping] = &block.laws[lane / LANES];
    let stretch = length - f32x16::from_slice(simd, rest);
    let elastic = f32x16::from_slice(simd, stiffness) * stretch;
    let mut size = elastic + f32x16::from_slice(simd, damping) * (along * inverse);

    if reading.may_tear
        && let Some(limits) = block.break_forces.get(lane / LANES)
    {
        let limit = f32x16::from_slice(simd, limits);
        let is_over = size.abs().simd_gt(limit);
        if is_over.any_true() {
            note_overloads(&mut block.overloaded, lane, size.abs().as_slice(), limits);
            // It pulls once more, at its limit.
            size = is_over.select(limit.copysign(size), size);
        }
    }
    for axis in 0..D {
        (offset[axis] * inverse * size).store_slice(&mut buffer.force[axis][at..at + LANES]);
    }
    if wants_energy {
        (elastic * stretch * 0.5).store_slice(&mut buffer.energy[at..at + LANES]);
    }
}

#[cold]
fn note_overloads(overloaded: &mut Vec<(usize, f32)>, first: usize, loads: &[f32], limits: &[f32]) {
    let lanes = (0..LANES).filter(|&lane| loads[lane] > limits[lane]);
    overloaded.extend(lanes.map(|lane| (first + lane, loads[lane])));
}

impl<const D: usize> Sums<'_, D> {
    /// In the order of the lanes, a body is a second end before it is a first.
    #[inline(always)]
    fn add_run(&mut self, a: usize, b: usize, len: usize, buffer: &Buffer<D>) {
        let own = |end: usize| end.checked_sub(self.first).filter(|&at| at < self.force[0].len());
        let (a, b) = (own(a), own(b));
        for axis in 0..D {
            let found = &buffer.force[axis][..len];
            if let Some(b) = b {
                self.force[axis][b..].iter_mut().zip(found).for_each(|(sum, pull)| *sum -= pull);
            }
            if let Some(a) = a {
                self.force[axis][a..].iter_mut().zip(found).for_each(|(sum, pull)| *sum += pull);
            }
        }
        if let Some(sums) = a.and_then(|a| self.energy.get_mut(a..)) {
            sums.iter_mut().zip(&buffer.energy[..len]).for_each(|(sum, energy)| *sum += energy);
        }
    }

    /// Whether a scattered body is of this block cannot be foreseen, so there is no branch on it. For one
    /// that is not, zero is added to some body that is.
    #[inline(always)]
    fn add_loose(&mut self, bodies: &[[u32; 2]], buffer: &Buffer<D>) {
        let len = self.force[0].len();
        for (lane, ends) in bodies.iter().enumerate() {
            for (end, sign) in [(0, 1.0), (1, -1.0)] {
                let at = (ends[end] as usize).wrapping_sub(self.first);
                let own = |value: f32| {
                    f32::from_bits(value.to_bits() & u32::from(at < len).wrapping_neg())
                };
                let at = select_unpredictable(at < len, at, lane.min(len - 1));
                (0..D)
                    .for_each(|axis| self.force[axis][at] += own(sign * buffer.force[axis][lane]));
                if let Some(sum) = self.energy.get_mut(at).filter(|_| end == 0) {
                    *sum += own(buffer.energy[lane]);
                }
            }
        }
    }
}
