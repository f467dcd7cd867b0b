//! A field of view about the velocity.
//!
//! Sight fades just inside the edge, and widens to all round as a body comes to rest, so that no
//! force jumps when a neighbour drifts out of view or a parked body's velocity flickers.

use std::f32::consts::TAU;

use fearless_simd::{Simd, f32x8, prelude::*};

use crate::math::{LANES, Wide, greatest, least, max, min, only, saturate};
use crate::spatial::Block;

/// The angle over which sight fades: ten degrees.
const EDGE: f32 = TAU / 36.0;
/// A body is parked below this share of its top speed, or of one radius a second if that is less.
const PARKED: f32 = 0.01;
/// Everything seems this much further ahead than it is. That is a few times the least distance that the
/// kernel gives, so a neighbour on the very same spot is always in view.
const NUDGE: f32 = 4e-15;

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
    /// The direction, the cosine of the rim and the nudge, each times the steepness.
    forward: Wide<S, D>,
    rim: f32,
    nudge: f32,
    /// How well each sees behind it: 1 at rest, and 0 once it is moving.
    all_round: f32x8<S>,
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
            forward: block.velocity * only(speed.simd_gt(0.0), one / speed) * self.steepness,
            all_round: one - least(speed / f32x8::load_array(block.simd, parked), 1.0),
            rim: self.rim * self.steepness,
            nudge: NUDGE * self.steepness,
        }
    }
}

impl<S: Simd, const D: usize> Gaze<S, D> {
    /// Where something at this offset and distance is: 0 at the rim, and 1 where sight becomes clear.
    #[inline(always)]
    pub fn bearing(&self, offset: Wide<S, D>, distance: f32x8<S>) -> f32x8<S> {
        (self.forward.dot(offset) + self.nudge) / distance - self.rim
    }

    /// How well each body sees something at that bearing, from 0 to 1.
    #[inline(always)]
    pub fn clarity(&self, bearing: f32x8<S>) -> f32x8<S> {
        let t = saturate(bearing);
        greatest(t * t * (t * -2.0 + 3.0), self.all_round)
    }
}
