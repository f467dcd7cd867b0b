//! Slowing in time, for when turning is not enough.

use fearless_simd::{Simd, f32x8, prelude::*};

use crate::BodyView;
use crate::forces::steering::formulas::{BRAKING, braking_speed, settling_time};
use crate::math::{LANES, gather, greatest, max};

/// The share of its acceleration that a body counts on, as it may be turning too.
const RESERVE: f32 = 0.75;
/// When it is going too fast to mend at once, braking takes over from other aims this quickly.
const INSISTENCE: f32 = 4.0;

/// How well one body can stop.
#[derive(Clone, Copy, Default)]
pub(super) struct Brakes {
    acceleration: f32,
    lag: f32,
    settling: f32,
}

impl Brakes {
    #[inline]
    pub fn of<const D: usize>(body: BodyView<'_, D>, lag: f32, dt: f32) -> Self {
        let settling = max(settling_time(lag, dt), 2.0 * dt);
        Self { acceleration: body.max_force() / body.mass(), lag, settling }
    }

    /// The fastest that it may close a gap. Past the end of the gap, that is negative.
    #[inline]
    pub fn allowed(self, gap: f32) -> f32 {
        braking_speed(gap.abs(), RESERVE * self.acceleration, self.settling).copysign(gap)
    }

    /// It need not brake for anything that is more seconds away than this, at `speed`.
    #[inline]
    pub fn warning_time(self, speed: f32) -> f32 {
        0.5 * speed / (BRAKING * RESERVE * self.acceleration) + 1.5 * self.settling
    }

    /// What to ask for besides, when it is closing faster than allowed by `excess`. The cap on its
    /// force keeps only the direction of the sum, so asking for more gets a greater share.
    #[inline]
    fn insistence(self, excess: f32) -> f32 {
        INSISTENCE * max(excess - self.acceleration * self.lag, 0.0)
    }

    /// How much to take off the `intended` closing speed, so as to keep to `allowed`.
    #[inline]
    pub fn slowing(self, present: f32, intended: f32, allowed: f32) -> f32 {
        max(intended - allowed + self.insistence(present - allowed), 0.0)
    }
}

/// [`Brakes`] in each lane.
pub(super) struct WideBrakes<S: Simd> {
    acceleration: f32x8<S>,
    lag: f32x8<S>,
    settling: f32x8<S>,
}

impl<S: Simd> WideBrakes<S> {
    #[inline(always)]
    pub fn load<T>(simd: S, lanes: &[T; LANES], brakes: impl Fn(&T) -> Brakes) -> Self {
        Self {
            acceleration: gather(simd, lanes, |lane| brakes(lane).acceleration),
            lag: gather(simd, lanes, |lane| brakes(lane).lag),
            settling: gather(simd, lanes, |lane| brakes(lane).settling),
        }
    }

    /// For a gap that is not negative.
    #[inline(always)]
    pub fn allowed(&self, gap: f32x8<S>) -> f32x8<S> {
        let (half, stop) =
            (self.settling * 0.5, gap * 2.0 / (self.acceleration * RESERVE * BRAKING));
        gap / greatest(((half * half + stop).sqrt() + half) * 0.5, self.settling)
    }

    #[inline(always)]
    pub fn insistence(&self, excess: f32x8<S>) -> f32x8<S> {
        greatest(excess - self.acceleration * self.lag, 0.0) * INSISTENCE
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::exec::baseline;

    #[test]
    fn lanes_agree_with_the_plain_formulas() {
        let lanes = [0.0, 0.5, 3.0, 10.0, 80.0, 1e4, 1e9, f32::INFINITY]
            .map(|acceleration| Brakes { acceleration, lag: 0.05, settling: 0.1 });
        baseline!(simd => for amount in [0.0, 0.01, 2.0, 500.0] {
            let (wide, amounts) = (WideBrakes::load(simd, &lanes, |lane| *lane), f32x8::splat(simd, amount));
            assert_eq!(wide.allowed(amounts).to_array(), lanes.map(|one| one.allowed(amount)));
            assert_eq!(wide.insistence(amounts).to_array(), lanes.map(|one| one.insistence(amount)));
        });
    }
}
