//! The quick pass, which moves the bodies that can meet nothing and holds back the rest.
//!
//! It may hold back too many, as a sweep that meets nothing ends on the same bits.

use std::ops::Range;

use super::{Handling, StateColumns, SweepContext};
use crate::exec::dispatch;
use crate::math::{max, min};

/// The bodies that are sifted together: one for each bit of the answer.
pub(super) const CHUNK: usize = 64;
/// More than the skin of any body, for each unit of its coordinates.
const ROUNDING: f32 = 4e-6;

/// For each body of a chunk, a ball that holds its whole move.
pub(super) struct Reaches<const D: usize> {
    pub middle: [[f32; CHUNK]; D],
    pub radius: [f32; CHUNK],
}

impl<const D: usize> SweepContext<'_, D> {
    /// Returns a bit for each body of the chunk that needs a sweep.
    pub(super) fn drift(
        &self,
        slots: &mut StateColumns<'_, D>,
        chunk: Range<usize>,
        routes: &[Handling],
        radius: &[f32],
    ) -> u64 {
        dispatch!(self.world.simd.level(), _ => self.drift_lanes(slots, chunk, routes, radius))
    }

    #[inline(always)]
    fn drift_lanes(
        &self,
        slots: &mut StateColumns<'_, D>,
        chunk: Range<usize>,
        routes: &[Handling],
        radius: &[f32],
    ) -> u64 {
        let (len, h) = (chunk.len().min(CHUNK), self.substep.h);
        let (routes, radius) = (&routes[..len], &radius[..len]);
        let girth = f32::from(self.edge.is_some_and(|edge| edge.is_solid()));
        let mut held = [0u32; CHUNK];
        let mut reaches = Reaches { middle: [[0.0; CHUNK]; D], radius: [0.0; CHUNK] };
        let mut scale = [0.0; CHUNK];
        for axis in 0..D {
            let [origin, offset, velocity] = [&slots.origin, &slots.offset, &slots.velocity]
                .map(|columns| &columns[axis][chunk.start..][..len]);
            let [low, high] = self.edge.map_or([f32::NEG_INFINITY, f32::INFINITY], |edge| {
                edge.ends[axis].map(|end| end as f32)
            });
            for lane in 0..len {
                let (from, travel) = (origin[lane] + offset[lane], velocity[lane] * h);
                let size = from.abs() + travel.abs() + radius[lane];
                let margin = girth * radius[lane] + ROUNDING * size;
                let is_inside = (min(from, from + travel) - margin > low)
                    & (max(from, from + travel) + margin < high);
                held[lane] |= u32::from(!is_inside);
                reaches.middle[axis][lane] = from + 0.5 * travel;
                reaches.radius[lane] += travel * travel;
                scale[lane] += size;
            }
        }
        let round = self.edge.and_then(|edge| edge.round);
        if round.is_some() || !self.walls.is_empty() {
            for lane in 0..len {
                reaches.radius[lane] = 0.5 * reaches.radius[lane].sqrt()
                    + radius[lane]
                    + ROUNDING * scale[lane]
                    + 1e-18;
            }
        }
        if let Some((center, rim)) = round {
            let (center, rim) = (center.narrow(), rim as f32 * (1.0 - ROUNDING));
            for lane in 0..len {
                let squared = (0..D)
                    .map(|axis| reaches.middle[axis][lane] - center[axis])
                    .fold(0.0, |sum, part| sum + part * part);
                held[lane] |= u32::from(squared.sqrt() + reaches.radius[lane] >= rim);
            }
        }
        if !self.walls.is_empty() {
            self.clearance.hold_near(self, &reaches, &mut held);
        }

        let (mut sweeps, mut stays) = ([0u8; CHUNK], [false; CHUNK]);
        for lane in 0..len {
            let (is_plain, is_held) = (routes[lane] == Handling::Plain, held[lane] != 0);
            sweeps[lane] = u8::from((is_plain & is_held) | (routes[lane] == Handling::Sweep));
            stays[lane] = is_held | !is_plain;
        }
        for axis in 0..D {
            let (offset, velocity) = (
                &mut slots.offset[axis][chunk.start..][..len],
                &slots.velocity[axis][chunk.start..][..len],
            );
            for lane in 0..len {
                let moved = offset[lane] + velocity[lane] * h;
                offset[lane] = if stays[lane] { offset[lane] } else { moved };
            }
        }
        // The product gathers the low bit of each of eight bytes into the top byte.
        let bytes = sweeps
            .as_chunks::<8>()
            .0
            .iter()
            .map(|&eight| u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56);
        bytes.enumerate().fold(0, |bits, (place, byte)| bits | byte << (8 * place))
    }
}
