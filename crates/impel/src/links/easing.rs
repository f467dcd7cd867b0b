//! How `auto` keeps explicit substeps from heating springs up.
//!
//! Short substeps make Euler stable for a linear spring. But a spring's force has a kink where a rope
//! goes slack, and a jump where its ends pass through each other, and each substep across one gains or
//! loses energy at random. Left alone, a tangle of them gains hundreds of times what it began with.
//! Both cures do nothing at any other moment, and nothing when the substep `h` is given as 0.

use super::Acts;
use super::tie::Tie;
use crate::math::max;

/// A spring is being crushed when a substep changes its length by this share of `√(length³ / rest)`.
pub(super) const CRUSH_TRAVEL: f32 = 0.25;
/// The damping that it then gets, over `k h`. Up to a half is stable with `auto`'s substeps.
pub(super) const CRUSH_DAMPING: f32 = 0.25;

impl Tie {
    /// Extra damping for a spring whose ends may be passing through each other.
    pub fn crush_damping(&self, stretch: f32, rate: f32, h: f32) -> f32 {
        let (length, travel) = (self.rest + stretch, rate * (h / CRUSH_TRAVEL));
        let crushed = travel * travel * self.rest > length * length * length;
        if crushed { self.stiffness * (CRUSH_DAMPING * h) } else { 0.0 }
    }

    /// The share of its stiffness that a rope or strut may use.
    ///
    /// With stretches `x₀, x₁, x₂` at three substeps, the force at `x₁` works over the way from `x₀`
    /// to `x₂`. If it will be slack by `x₂`, only the taut part of that way may count.
    pub fn taut_share(&self, stretch: f32, rate: f32, inverse_mass: f32, h: f32) -> f32 {
        if self.acts == Acts::Both {
            return 1.0;
        }
        let (now, travel) = (stretch.abs(), rate * h * stretch.signum());
        let before = max(now - travel, 0.0);
        let after = now + travel - self.stiffness * inverse_mass * h * h * now;
        if after < 0.0 { before / (before - after) } else { 1.0 }
    }
}
