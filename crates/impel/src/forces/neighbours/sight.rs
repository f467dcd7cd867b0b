//! A field of view about the velocity.
//!
//! Sight fades just inside the edge, and widens to all round as a body comes to rest, so that no
//! force jumps when a neighbour drifts out of view or a parked body's velocity flickers.

use std::f32::consts::TAU;

use fearless_simd::{Simd, f32x8, prelude::*};

use crate::math::{LANES, Wide, greatest, least, max, min, only};
use crate::spatial::Block;

/// The angle over which sight fades: ten degrees.
const EDGE: f32 = TAU / 36.0;
/// A body is parked below this share of its top speed, or of one radius a second if that is less.
const PARKED: f32 = 0.01;

pub(super) struct FieldOfView<'a> {
    /// The cosine of the angle at which sight ends, and how steeply it rises from there.
    rim: f32,
    steepness: f32,
    radius: f32,
    max_speeds: &'a [f32],
}

/// Which way a block's bodies look.
#[derive(Clone, Copy)]
pub(super) struct Gaze<S: Simd, const D: usize> {
    forward: Wide<S, D>,
    /// How well each sees behind it: 1 at rest, and 0 once it is moving.
    all_round: f32x8<S>,
    rim: f32,
    steepness: f32,
}

impl<'a> FieldOfView<'a> {
    /// Nothing, if bodies see all round.
    pub fn new(fov: Option<f32>, radius: f32, max_speeds: &'a [f32]) -> Option<Self> {
        let half = fov.filter(|&fov| fov < TAU)? / 2.0;
        let (rim, clear) = (libm::cosf(half), libm::cosf(half - min(EDGE, half / 2.0)));
        Some(Self { rim, steepness: 1.0 / max(clear - rim, 1e-7), radius, max_speeds })
    }

    #[inline(always)]
    pub fn gaze<S: Simd, const D: usize>(&self, block: &Block<S, D>) -> Gaze<S, D> {
        let mut parked = [0.0; LANES];
        for (parked, row) in parked.iter_mut().zip(block.row.to_array()) {
            *parked = max(PARKED * min(self.max_speeds[row as usize], self.radius), 1e-15);
        }
        let (one, speed) =
            (f32x8::splat(block.simd, 1.0), block.velocity.dot(block.velocity).sqrt());
        Gaze {
            forward: block.velocity * only(speed.simd_gt(0.0), one / speed),
            all_round: one - least(speed / f32x8::load_array(block.simd, parked), 1.0),
            rim: self.rim,
            steepness: self.steepness,
        }
    }
}

impl<S: Simd, const D: usize> Gaze<S, D> {
    /// How well each body sees something in this direction, from 0 to 1.
    #[inline(always)]
    pub fn clarity(&self, direction: Wide<S, D>) -> f32x8<S> {
        let cosine = self.forward.dot(direction);
        let t = least(greatest((cosine - self.rim) * self.steepness, 0.0), 1.0);
        let ahead = t * t * (t * -2.0 + 3.0);
        ahead + (-ahead + 1.0) * self.all_round
    }
}
