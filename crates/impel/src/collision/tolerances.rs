//! The tolerances of collision, each with its unit and its reason.
//!
//! None is a length, a time or a speed: each is a share of something in the scene, so that a scene
//! behaves the same in any units. A pair's "size" is the smaller radius, or `LEAST_SIZE` of their sum.

// Rounding

/// A body's skin, for each unit of its coordinates: some ten times what `f32` rounds them by. Even a
/// point has one, so that rounding cannot carry its centre through a line.
pub(super) const SKIN: f64 = 1e-6;

/// In skins: a body that is sunk deeper than this into a wall is moved out.
pub(super) const TOO_DEEP: f64 = 0.5;

/// In skins: once it is being moved out, the overlap that may be left.
pub(super) const FREED: f64 = 0.1;

/// In skins: a body that only clips a piece by this much, as at a seam in a floor, passes on. It must
/// be more than `TOO_DEEP`, since a body may ride that low on the piece before.
pub(super) const GRAZE: f64 = 0.75;

/// In skins: how much further a touching body may sink in a substep without being stopped. With none,
/// rounding in `f64` would stop a body that slides along a face.
pub(super) const SLACK: f64 = 1e-4;

/// A speed below this share of a body's own is rounding.
pub(super) const SPEED_ROUNDING: f64 = 1e-6;

/// Directions count as the same if one minus their cosine, or their sine squared, is below this.
pub(super) const PARALLEL: f64 = 1e-9;

/// A contact is ignored if a rail lets its bodies give less than this share of what they would if free.
pub(super) const LEAST_GIVE: f64 = 1e-6;

// Resting

/// An impact is resting contact if it is slower than what this many substeps of the body's acceleration
/// give. One substep's worth is what a resting body gains in each kick.
pub(super) const CALM_STEPS: f64 = 2.0;

/// The most that a spinning wall raises that speed by, as a share of the speeds against the wall.
pub(super) const MOST_SPIN_CALM: f64 = 0.05;

/// The cosine of 20°. A gentler bend between two faces is taken for part of a curve.
pub(super) const SMOOTH: f64 = 0.94;

/// The cosine below which two surfaces face each other, and so pinch a body between them.
pub(super) const PINCHING: f64 = -0.9999;

/// In radii: a surface still counts as touched until a body has gone this far from it.
pub(super) const STILL_TOUCHING: f64 = 0.01;

// Lasting contacts

/// See above: a point against a large ball still needs a length to measure overlap by.
pub(super) const LEAST_SIZE: f64 = 0.05;

/// In radii: a surface within this of a body's own is near enough for the solver.
pub(super) const NEAR: f64 = 0.1;

/// In sizes: the overlap that is let be. Without one, resting bodies would buzz.
pub(super) const SLOP: f64 = 0.01;

/// The share of any further overlap that is pushed out in a substep.
pub(super) const RECOVERY: f64 = 0.2;

/// In sizes: the most that one contact pushes out in a substep.
pub(super) const FASTEST_RECOVERY: f64 = 0.25;

/// The share of its last push that a contact starts from. Starting from none, a deep pile would take
/// thousands of steps to rise; from all, it would overshoot.
pub(super) const PUSH_KEPT: f32 = 0.9;

/// In radii: how near to a wall a push may bring a body's centre. The sweep then moves it out.
pub(super) const PUSHED_CORE: f64 = 0.9;

// Impacts

/// In sizes: impacts are at the same moment if no more than this is left to close. It is far more than
/// rounding, so a scene that was written down as symmetric moves so.
pub(super) const SIMULTANEOUS: f64 = 1e-4;

/// In sizes: bodies that are near, and will not bounce, are left to the next substep's solver unless
/// they would sink by this much. That is what ends the cascade of impacts through a pile.
pub(super) const DEEP: f64 = 0.8;
