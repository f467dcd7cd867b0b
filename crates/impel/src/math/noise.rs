//! Smooth seeded noise over space and time.

use super::{Random, Vector};

/// Value noise: a vector whose parts lie between -1 and 1, and change over about one unit of
/// `place` or `time`, with a continuous slope.
pub(crate) fn smooth_noise<const D: usize>(
    source: &Random,
    place: Vector<D>,
    time: f64,
) -> Vector<D> {
    // Time is the last axis. It stays in f64, so that hours of it lose nothing.
    let mut cells = [(0_i64, 0.0_f32); 4];
    for axis in 0..=D {
        let along = if axis < D { f64::from(place[axis]) } else { time };
        let floor = along.floor();
        cells[axis] = (floor as i64, super::smoothstep((along - floor) as f32));
    }
    const STRIDES: [u64; 4] = [
        0xD1B5_4A32_D192_ED03,
        0xABC9_8388_FB8F_AC03,
        0x8CB9_2BA7_2F3D_8DD7,
        0xDB4F_0B91_75AE_2165,
    ];
    let mut sum = Vector::ZERO;
    for corner in 0..2_usize << D {
        let (mut key, mut weight) = (0_u64, 1.0);
        for (axis, &(cell, share)) in cells[..=D].iter().enumerate() {
            let upper = (corner >> axis) & 1;
            key = key
                .wrapping_add((cell as u64).wrapping_add(upper as u64).wrapping_mul(STRIDES[axis]));
            weight *= if upper == 1 { share } else { 1.0 - share };
        }
        let bits = source.fork(key).bits();
        sum += Vector::from_fn(|axis| f32::from((bits >> (16 * axis)) as i16) / 32768.0) * weight;
    }
    sum
}

/// Value noise for formulas, from -1 to 1, over up to four numbers. It is in `f64` throughout, since
/// `climb` finds its slope from a tiny difference.
pub(crate) fn scalar_noise(source: &Random, place: &[f64]) -> f64 {
    let Some((&along, rest)) = place.split_first() else {
        return f64::from(source.clone().bits() as i32) / 2_147_483_648.0;
    };
    let floor = along.floor();
    let corner =
        |step: u64| scalar_noise(&source.fork((floor as i64 as u64).wrapping_add(step)), rest);
    let (low, share) = (corner(0), along - floor);
    low + (corner(1) - low) * share * share * (3.0 - 2.0 * share)
}
