//! Copies of bodies' centres and radii, in packs of eight.

use fearless_simd::{Simd, f32x8, prelude::*};

use super::gauge::{Extents, ROUNDING, VACANT};
use crate::Vector;
use crate::bodies::Bodies;
use crate::math::{LANES, Wide};

/// A centre and a radius.
pub(super) type Ball<const D: usize> = (Vector<D>, f32);

/// The row of a place that has no ball, or the place of a row that has none.
pub(super) const NOWHERE: u32 = u32::MAX;

/// All that a search reads of them lies together, and starts on a line of the processor's cache.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct EightBalls<const D: usize> {
    pub center: [[f32; LANES]; D],
    pub radius: [f32; LANES],
    /// Each one's row in the table of bodies.
    pub rows: [u32; LANES],
}

impl<const D: usize> EightBalls<D> {
    pub const VACANT: Self =
        Self { center: [[0.0; LANES]; D], radius: [VACANT; LANES], rows: [NOWHERE; LANES] };

    pub fn get(&self, lane: usize) -> Ball<D> {
        (Vector::from_fn(|axis| self.center[axis][lane]), self.radius[lane])
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, row: u32, (center, radius): Ball<D>) {
        (0..D).for_each(|axis| self.center[axis][lane] = center[axis]);
        self.radius[lane] = radius;
        self.rows[lane] = row;
    }

    /// The boxes around them.
    #[inline(always)]
    pub fn extents<S: Simd>(&self, simd: S) -> Extents<S, D> {
        let half = f32x8::load_array_ref(simd, &self.radius) * (1.0 + ROUNDING);
        Extents { center: Wide::load(simd, &self.center), half: Wide([half; D]) }
    }
}

/// Gives each ball the centre and radius that the body in its row has now.
#[inline(never)]
pub(super) fn copy_from<const D: usize>(bodies: &Bodies<D>, packs: &mut [EightBalls<D>]) {
    // With one length, one check of a row serves for every column, and also skips a vacant place.
    let radius = &bodies.radius[..];
    let position = bodies.state.position.slices().map(|column| &column[..radius.len()]);
    for pack in packs {
        for lane in 0..LANES {
            let row = pack.rows[lane] as usize;
            if row < radius.len() {
                pack.radius[lane] = radius[row];
                (0..D).for_each(|axis| pack.center[axis][lane] = position[axis][row]);
            }
        }
    }
}
