//! The quick pass, which moves the bodies that can meet nothing and holds back the rest.
//!
//! It may hold back too many, as a sweep that meets nothing ends on the same bits.

use std::ops::Range;

use super::{StateColumns, SweepContext};
use crate::exec::dispatch;
use crate::math::{max, min};

/// The bodies that are sifted together: one for each bit of the answer.
pub(crate) const CHUNK: usize = 64;
/// More than the skin of any body, for each unit of its coordinates.
const ROUNDING: f32 = 4e-6;

/// The square of a shorter move is lost in `f32`.
const TOO_SHORT_TO_SQUARE: f32 = 1e-18;

/// How a body gets through a drift.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Handling {
    /// In a straight line, unless something is near.
    Plain,
    /// Always by a sweep, as it is on a rail.
    Swept,
    /// Not here: it is among the contacts, or has left.
    Elsewhere,
}

/// For each body of a chunk, a ball that holds its whole move.
pub(super) struct Reaches<const D: usize> {
    pub middle: [[f32; CHUNK]; D],
    pub radius: [f32; CHUNK],
}

/// Returns a bit for each body of the chunk that needs a sweep.
pub(crate) fn drift_clear_bodies<const D: usize>(
    context: &SweepContext<'_, D>,
    columns: &mut StateColumns<'_, D>,
    chunk: Range<usize>,
    handling: &[Handling],
    radius: &[f32],
) -> u64 {
    dispatch!(context.level, _ => drift_lanes(context, columns, chunk, handling, radius))
}

#[inline(always)]
fn drift_lanes<const D: usize>(
    context: &SweepContext<'_, D>,
    columns: &mut StateColumns<'_, D>,
    chunk: Range<usize>,
    handling: &[Handling],
    radius: &[f32],
) -> u64 {
    let (len, h) = (chunk.len().min(CHUNK), context.substep.h);
    let (handling, radius) = (&handling[..len], &radius[..len]);
    // A body that reaches over a seam may meet a wall on the other side.
    let is_felt = context.edge.is_some_and(|edge| edge.is_solid())
        || (context.space.wraps() && context.has_surfaces);
    let girth = f32::from(is_felt);
    let mut held = [0u32; CHUNK];
    let mut reaches = Reaches { middle: [[0.0; CHUNK]; D], radius: [0.0; CHUNK] };
    let mut scale = [0.0; CHUNK];
    for axis in 0..D {
        let [origin, offset, velocity] = [&columns.origin, &columns.offset, &columns.velocity]
            .map(|vector| &vector[axis][chunk.start..][..len]);
        let [low, high] = context.edge.map_or([f32::NEG_INFINITY, f32::INFINITY], |edge| {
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
    let round = context.edge.and_then(|edge| edge.round);
    if round.is_some() || !context.walls.is_empty() {
        for lane in 0..len {
            reaches.radius[lane] = 0.5 * reaches.radius[lane].sqrt()
                + radius[lane]
                + ROUNDING * scale[lane]
                + TOO_SHORT_TO_SQUARE;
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
    if !context.walls.is_empty() {
        context.clearance.hold_near(context, &reaches, &mut held);
    }

    let (mut sweeps, mut stays) = ([0u8; CHUNK], [false; CHUNK]);
    for lane in 0..len {
        let (is_plain, is_held) = (handling[lane] == Handling::Plain, held[lane] != 0);
        sweeps[lane] = u8::from((is_plain & is_held) | (handling[lane] == Handling::Swept));
        stays[lane] = is_held | !is_plain;
    }
    for axis in 0..D {
        let (offset, velocity) = (
            &mut columns.offset[axis][chunk.start..][..len],
            &columns.velocity[axis][chunk.start..][..len],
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
