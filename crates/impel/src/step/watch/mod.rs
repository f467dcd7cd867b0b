//! What is looked for once a step has gone through: touches of sensors, and arrivals at goals.
//!
//! Neither changes how anything moves, so neither needs a place among the substeps. Each goes by the
//! paths that the bodies took, and so misses nothing at any speed.

mod arrivals;
mod paths;
mod sensors;

pub(super) use arrivals::{find_arrivals, take_reports};
pub(super) use sensors::Sensors;
pub(crate) use sensors::Touch;

use fearless_simd::Level;

use crate::math::{Precise, Space};

/// The step that has just been taken.
#[derive(Clone, Copy)]
pub(crate) struct Stride<const D: usize> {
    /// When it began, and how long it took, in seconds.
    pub start: f64,
    pub dt: f64,
    pub space: Space<D>,
    pub level: Level,
}

impl<const D: usize> Stride<D> {
    fn time_at(&self, share: f64) -> f64 {
        self.start + share * self.dt
    }

    /// Of the offsets that lead to the same place in a world that wraps, the nearest to `guess`.
    #[inline]
    fn unwrapped(&self, offset: Precise<D>, guess: Precise<D>) -> Precise<D> {
        Precise::from_fn(|axis| {
            let (period, error) = (f64::from(self.space.period[axis]), guess[axis] - offset[axis]);
            match error.abs() > 0.5 * period {
                true => offset[axis] + period * libm::round(error / period),
                false => offset[axis],
            }
        })
    }
}

/// The two shares `s` at which `|offset + shift * s| = reach`, the lower first, if there are any.
#[inline]
fn chord<const D: usize>(offset: Precise<D>, shift: Precise<D>, reach: f64) -> Option<[f64; 2]> {
    // Working from the nearest point keeps the digits of a small reach on a long path.
    let length_squared = shift.dot(shift);
    let nearest = -offset.dot(shift) / length_squared;
    let miss = offset + shift * nearest;
    let room = reach * reach - miss.dot(miss);
    (room > 0.0).then(|| {
        let half = (room / length_squared).sqrt();
        [nearest - half, nearest + half]
    })
}
