//! How far a fluid is squeezed, from its positions alone.

use crate::{Point, pairs};

/// In spacings. A short reach would take mere disorder for compression, and favour whichever
/// engine's own kernel was most like this one.
const REACH: i32 = 4;

fn weight(share: f64) -> f64 {
    let nearness = (1.0 - share * share).max(0.0);
    nearness * nearness * nearness
}

/// The density at a point of an endless square lattice.
fn rest_density() -> f64 {
    let offsets = || (-REACH..=REACH).map(|offset| f64::from(offset) / f64::from(REACH));
    offsets().flat_map(|x| offsets().map(move |y| weight((x * x + y * y).sqrt()))).sum()
}

/// The mean share by which density exceeds that of a square lattice of this `spacing`. A point that
/// is less crowded than that, as at the surface, counts as 0.
pub fn compression(points: &[Point], spacing: f32) -> f64 {
    let mut densities = vec![weight(0.0); points.len()];
    for pair in pairs::within(REACH as f32 * spacing, points) {
        for end in pair.ends {
            densities[end] += weight(pair.share);
        }
    }
    let rest = rest_density();
    let excess: f64 = densities.iter().map(|density| (density / rest - 1.0).max(0.0)).sum();
    excess / points.len() as f64
}
