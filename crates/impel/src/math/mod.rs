//! Arithmetic that gives the same bits on every platform.

mod curve;
mod heading;
mod noise;
mod precise;
mod random;
mod region;
mod sets;
pub(crate) mod sort;
mod space;
mod vector;
mod well;
mod wide;

pub(crate) use curve::Sampler;
pub use curve::{Curve, Ends};
pub(crate) use heading::{principal, sin_cos, sin_cos_lanes, turn_heading, turn_headings};
pub(crate) use noise::{scalar_noise, smooth_noise};
pub(crate) use precise::{Precise, greater, lesser};
pub use random::Random;
pub(crate) use random::{Hasher, hash_text};
pub use region::Region;
pub(crate) use sets::DisjointSets;
pub(crate) use sort::{sort_by, sort_by_key};
pub(crate) use space::Space;
pub use vector::Vector;
pub(crate) use well::Well;
pub(crate) use wide::{
    LANES, Laps, Wide, gather, gather_wide, greatest, least, list_lanes, only, positive, saturate,
};

/// The lesser of two numbers. Unlike `f32::min`, every platform agrees on zeros and NaN.
#[inline(always)]
pub(crate) fn min(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// The greater of two numbers. Unlike `f32::max`, every platform agrees on zeros and NaN.
#[inline(always)]
pub(crate) fn max(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// Never panics, unlike `f32::clamp`, and turns NaN into `low`.
#[inline(always)]
pub(crate) fn clamp(x: f32, low: f32, high: f32) -> f32 {
    min(max(x, low), high)
}

/// Rises from 0 at `t = 0` to 1 at `t = 1`, level at both ends.
#[inline(always)]
pub(crate) fn smoothstep(t: f32) -> f32 {
    let t = clamp(t, 0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// How far into the step each stage of fourth-order Runge-Kutta looks, and its weight in the mean.
pub(crate) const RK4_STAGES: [(f32, f32); 4] =
    [(0.0, 1.0 / 6.0), (0.5, 1.0 / 3.0), (0.5, 1.0 / 3.0), (1.0, 1.0 / 6.0)];
