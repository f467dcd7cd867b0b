//! The tolerances of matter, each with its unit and its reason.
//!
//! None is a length or a speed, so a scene behaves the same in any units. A ball's *size* is its radius,
//! and a shape's is about half its thickness. A contact's is the smaller of its two.

// Contacts

/// Of the sum of two sizes: a point against a large ball still needs a length to measure overlap by.
pub(super) const LEAST_SIZE: f32 = 0.05;
/// In sizes: the overlap that is let be. Without one, resting bodies would buzz.
pub(super) const SLOP: f32 = 0.01;
/// The share of any further overlap that is pushed out in a step.
pub(super) const RECOVERY: f32 = 0.3;
/// In sizes: the most that one contact pushes out in a step.
pub(super) const FASTEST_RECOVERY: f32 = 0.25;
/// The same for a body of liquid. A quicker push would squeeze its neighbours, and make a splash.
pub(super) const LIQUID_RECOVERY: f32 = 0.02;
/// Whatever is buried deeper than its own size may be pushed out by this share of that depth in a step.
pub(super) const DEEP_RECOVERY: f32 = 0.15;
/// The share of its last push that a contact starts from. Starting from none, a deep pile would take
/// thousands of steps to rise; from all, it would overshoot.
pub(super) const PUSH_KEPT: f32 = 0.9;

/// A contact starts from at most this many times what it started from in the last substep, and what would
/// stop this share of a calm approach. The rest was a blow, which given again would make it bounce.
pub(super) const FASTEST_LOADING: [f32; 2] = [1.5, 0.25];

// Corners

/// In sizes: how far behind an edge a corner may be found, and still be taken to have come from the front.
pub(super) const BEHIND: f32 = 0.25;
/// In sizes: the stretch at each end of an edge on which a corner could snag. It is more than they overlap.
pub(super) const END_ZONE: f32 = 4.0 * SLOP;
/// The sine of 30°. A corner cannot touch an edge if one of its own sides leans toward it by more.
pub(super) const LEAN_TO_AN_EDGE: f32 = 0.5;
/// The same against a ball, which the side itself takes over. It only covers rounding.
pub(super) const LEAN_TO_A_BALL: f32 = 0.01;

// Impacts

/// An impact is resting contact if it is slower than what this many steps of acceleration give.
pub(super) const CALM_STEPS: f32 = 2.0;
/// In sizes for each step: a slower approach is rounding.
pub(super) const CREEP: f32 = 1e-4;
/// In sizes: two corners of a shape strike together if one has no more than this left to go.
pub(super) const TOGETHER: f32 = 0.02;

// Foresight

/// In sizes: how far a body is expected to stray from the straight path of its velocity.
pub(super) const LEEWAY: f32 = 0.1;
/// The same for a body of liquid, which must also find the shores that are a spacing from its centre.
pub(super) const LIQUID_LEEWAY: f32 = 1.4;
/// The same for the end of a solid spring, as a share of that spring's length.
pub(super) const LINK_LEEWAY: f32 = 0.15;
/// In spacings of a liquid: the widest gap beside a shape that it seeps into. It fades over the last of them.
pub(super) const WIDEST_SEEPAGE: f32 = 4.0;
/// What is added for each unit of the path's length, up to one size.
pub(super) const SWERVE: f32 = 0.25;

/// The size of a contact between things of these sizes.
#[inline(always)]
pub(super) fn contact_size(one: f32, other: f32) -> f32 {
    crate::math::max(crate::math::min(one, other), LEAST_SIZE * (one + other))
}
