//! The pull `1 / d²`, with one of two ways to keep it finite.

use crate::math::lesser;

/// With a softening `s` the pull is `1 / (d² + s²)`. With none it is exact down to a core, inside which
/// it falls to zero like a spring's.
#[derive(Clone, Copy)]
pub(super) struct InverseSquareCore {
    pub softening: f64,
    /// The most that the pull may be, over the distance. Infinite if it is softened.
    pub steepest: f64,
}

impl InverseSquareCore {
    /// `vigour` gives the strength times the inverse mass, and `rate_squared` is the `ω²` at the core.
    #[inline]
    pub fn new(softening: Option<f32>, vigour: impl FnOnce() -> f64, rate_squared: f64) -> Self {
        match softening {
            Some(softening) => Self { softening: softening.into(), steepest: f64::INFINITY },
            None => Self { softening: 0.0, steepest: rate_squared / vigour().abs() },
        }
    }

    #[inline]
    pub fn pull(self, distance: f64) -> f64 {
        lesser(
            1.0 / (distance * distance + self.softening * self.softening),
            self.steepest * distance,
        )
    }

    pub fn potential(self, distance: f64) -> f64 {
        if self.softening > 0.0 {
            return -libm::atan2(self.softening, distance) / self.softening;
        }
        if self.steepest * distance * distance * distance >= 1.0 {
            return -1.0 / distance;
        }
        if self.steepest.is_finite() {
            0.5 * self.steepest * distance * distance - 1.5 * libm::cbrt(self.steepest)
        } else {
            0.0
        }
    }
}
