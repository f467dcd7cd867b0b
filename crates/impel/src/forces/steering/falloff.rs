//! How a behaviour with a range fades with distance.

use crate::math::{Sampler, clamp, max};
use crate::{Curve, Warning};

/// Gains are shared out above 1, so more than this changes nothing, and infinity would make NaN.
const STRONGEST: f32 = 1e6;

/// `1 - d² / radius²`, or a curve that is cut off at the radius. With neither, 1 everywhere.
#[derive(Clone, Copy)]
pub(super) struct Falloff<'a> {
    radius: Option<f32>,
    curve: Option<Sampler<'a>>,
}

impl<'a> Falloff<'a> {
    pub fn new(radius: Option<f32>, curve: &'a Option<Curve>) -> Self {
        Self { radius, curve: curve.as_ref().map(|curve| curve.sampler(radius)) }
    }

    #[inline]
    pub fn at(&self, distance: f32) -> f32 {
        match (self.curve, self.radius) {
            (Some(curve), _) => clamp(curve.at(distance), -STRONGEST, STRONGEST),
            (None, Some(radius)) => max(1.0 - (distance / radius) * (distance / radius), 0.0),
            (None, None) => 1.0,
        }
    }

    /// A warning, if a raw curve jumps at its own cut-off or at the radius.
    pub fn warning(&self) -> Option<Warning> {
        let sampler = self.curve.filter(|sampler| sampler.cutoff.is_finite())?;
        sampler.curve.clone().cutoff(sampler.cutoff).jump_warning()
    }
}
