//! How a pull depends on distance.

use fearless_simd::{Simd, f32x8, prelude::*};

use crate::math::{Sampler, greatest, least, only};

/// Below this squared distance two bodies are on one spot: its -3/2 power is about all an `f32` holds.
pub(super) const TOUCHING: f32 = 1e-24;

/// A unit source at offset `r` pulls with `r * f(s)`, where `s = |r|²`. Methods on lanes must be
/// `#[inline(always)]`, and finite at zero.
pub(super) trait Law: Copy + Sync {
    /// `f(s)`.
    fn factor<S: Simd>(&self, squared: f32x8<S>) -> f32x8<S>;

    /// The distances at which it has a corner or a wiggle, and so is a poor fit to its expansion.
    fn rough(&self) -> Option<[f32; 2]> {
        None
    }

    /// `f` and its derivatives, by default from finite differences.
    #[inline(always)]
    fn expansion<S: Simd>(&self, squared: f32x8<S>) -> Expansion<S> {
        const STEP: f32 = 0.125;
        let value = self.factor(squared);
        let nearer = self.factor(squared * (1.0 - STEP)) - value;
        let farther = self.factor(squared * (1.0 + STEP)) - value;
        Expansion {
            value,
            inverse: inverse(squared),
            slope: (farther - nearer) * (0.5 / STEP),
            bend: (farther + nearer) * (2.0 / (STEP * STEP)),
        }
    }
}

/// `f = value`, `f' = slope * inverse` and `2 f'' = bend * inverse²`. Apart, none of them overflows.
#[derive(Clone, Copy)]
pub(super) struct Expansion<S: Simd> {
    pub value: f32x8<S>,
    pub inverse: f32x8<S>,
    pub slope: f32x8<S>,
    pub bend: f32x8<S>,
}

#[inline(always)]
fn inverse<S: Simd>(squared: f32x8<S>) -> f32x8<S> {
    only(squared.simd_gt(TOUCHING), f32x8::splat(squared.simd, 1.0) / squared)
}

/// `f = max(s + softening, floor)^-1.5`. Both are squares of lengths.
#[derive(Clone, Copy)]
pub(super) struct Plummer {
    pub softening: f32,
    pub floor: f32,
}

impl Law for Plummer {
    fn rough(&self) -> Option<[f32; 2]> {
        (self.floor > self.softening).then(|| [(self.floor - self.softening).sqrt(); 2])
    }

    #[inline(always)]
    fn factor<S: Simd>(&self, squared: f32x8<S>) -> f32x8<S> {
        let softened = greatest(squared + self.softening, self.floor);
        f32x8::splat(squared.simd, 1.0) / (softened * softened.sqrt())
    }

    #[inline(always)]
    fn expansion<S: Simd>(&self, squared: f32x8<S>) -> Expansion<S> {
        let softened = squared + self.softening;
        let inverse = f32x8::splat(squared.simd, 1.0) / greatest(softened, self.floor);
        let value = inverse * inverse.sqrt();
        let inverse = only(softened.simd_gt(self.floor), inverse);
        Expansion { value, inverse, slope: value * -1.5, bend: value * 7.5 }
    }
}

/// A pull of size `1 / (s + softening)`, where `softening` is the square of a length. It is no more
/// than `steepest` times the distance, which may be infinite.
#[derive(Clone, Copy)]
pub(super) struct InverseSquare {
    pub softening: f32,
    pub steepest: f32,
}

impl Law for InverseSquare {
    fn rough(&self) -> Option<[f32; 2]> {
        self.steepest.is_finite().then(|| [libm::cbrtf(1.0 / self.steepest); 2])
    }

    #[inline(always)]
    fn factor<S: Simd>(&self, squared: f32x8<S>) -> f32x8<S> {
        let factor =
            f32x8::splat(squared.simd, 1.0) / (squared.sqrt() * (squared + self.softening));
        only(squared.simd_gt(TOUCHING), least(factor, self.steepest))
    }

    #[inline(always)]
    fn expansion<S: Simd>(&self, squared: f32x8<S>) -> Expansion<S> {
        let (inverse, softened) = (inverse(squared), inverse(squared + self.softening));
        let (value, share) = (inverse.sqrt() * softened, squared * softened);
        let bend = (share * 4.0 + 2.0) * share + 1.5;
        let inverse = only(value.simd_lt(self.steepest), inverse);
        let value = least(value, self.steepest);
        Expansion { value, inverse, slope: -value * (share + 0.5), bend: value * bend }
    }
}

/// A pull of size `curve(d)`.
impl Law for Sampler<'_> {
    fn rough(&self) -> Option<[f32; 2]> {
        let curve = self.curve;
        if let Some([first, .., last]) = curve.points.as_deref() {
            return Some([first.x(), last.x()]);
        }
        let corner = curve.corner()?;
        // Finite differences reach this far to either side.
        Some([corner * 0.93, corner * 1.07])
    }

    #[inline(always)]
    fn factor<S: Simd>(&self, squared: f32x8<S>) -> f32x8<S> {
        let distance = squared.sqrt();
        let acts = squared.simd_gt(TOUCHING) & distance.simd_lt(self.cutoff);
        only(acts, self.at_lanes(distance, acts) / distance)
    }
}
