//! The steering formulas as plain functions, for a game that moves its own agents.
//!
//! Each `offset` runs from the agent to its target. The built-in forces call these same functions.
//!
//! ```
//! use impel::Vector;
//! use impel::steering::{arrive, steer};
//!
//! let (max_speed, max_acceleration, dt) = (5.0, 2.0, 1.0 / 60.0);
//! let (goal, mut position, mut velocity) = (Vector::from([20.0, 0.0]), Vector::ZERO, Vector::ZERO);
//! for _ in 0..600 {
//!     let desired = arrive(goal - position, max_speed, max_acceleration, dt);
//!     velocity += steer(velocity, desired, max_acceleration, dt) * dt;
//!     position += velocity * dt;
//!     assert!(position.x() < 20.001);
//! }
//! assert!((goal - position).length() < 0.001);
//! ```

use crate::Vector;
use crate::math::{max, min};

/// The share of its acceleration that an agent plans to brake with. The rest corrects for error.
pub(super) const BRAKING: f32 = 0.8;

/// The acceleration that takes `velocity` to `desired` in `response` seconds, or as nearly as
/// `max_acceleration` allows. `response` must be at least the length of a step.
///
/// ```
/// use impel::steering::steer;
///
/// assert_eq!(steer([0.0, 0.0], [4.0, 0.0], 100.0, 0.5), [8.0, 0.0].into());
/// assert_eq!(steer([0.0, 0.0], [4.0, 0.0], 2.0, 0.5), [2.0, 0.0].into());
/// ```
#[inline]
pub fn steer<const D: usize>(
    velocity: impl Into<Vector<D>>,
    desired: impl Into<Vector<D>>,
    max_acceleration: f32,
    response: f32,
) -> Vector<D> {
    ((desired.into() - velocity.into()) / response).limit(max_acceleration)
}

/// The velocity straight at a target: full speed, falling linearly inside `arrival_radius`.
///
/// ```
/// use impel::steering::seek;
///
/// assert_eq!(seek([8.0, 0.0], 5.0, 2.0), [5.0, 0.0].into());
/// assert_eq!(seek([1.0, 0.0], 5.0, 2.0), [2.5, 0.0].into());
/// ```
#[inline]
pub fn seek<const D: usize>(
    offset: impl Into<Vector<D>>,
    max_speed: f32,
    arrival_radius: f32,
) -> Vector<D> {
    let (toward, distance) = offset.into().direction_and_length();
    toward * seek_speed(distance, max_speed, arrival_radius)
}

#[inline]
pub(super) fn seek_speed(distance: f32, max_speed: f32, arrival_radius: f32) -> f32 {
    if distance < arrival_radius { max_speed * (distance / arrival_radius) } else { max_speed }
}

/// The velocity straight away from a target, at full speed.
///
/// ```
/// use impel::steering::flee;
///
/// assert_eq!(flee([8.0, 0.0], 5.0), [-5.0, 0.0].into());
/// ```
#[inline]
pub fn flee<const D: usize>(offset: impl Into<Vector<D>>, max_speed: f32) -> Vector<D> {
    offset.into().direction() * -max_speed
}

/// The fastest velocity toward a target from which an agent can still stop on it. For `settling`,
/// see [`braking_speed`].
///
/// The [module](self) has an example.
#[inline]
pub fn arrive<const D: usize>(
    offset: impl Into<Vector<D>>,
    max_speed: f32,
    max_acceleration: f32,
    settling: f32,
) -> Vector<D> {
    let (toward, distance) = offset.into().direction_and_length();
    toward * min(braking_speed(distance, max_acceleration, settling), max_speed)
}

/// The fastest speed from which an agent can stop within `distance`, on 80% of `max_acceleration`,
/// which may be infinite.
///
/// It covers the last of the way in `settling` seconds. That is the length of a step for an agent
/// that responds in one step, and [`settling_time`] for any other.
///
/// ```
/// use impel::steering::braking_speed;
///
/// // v² = 2 a d, with a at 80% of 5.
/// assert_eq!(braking_speed(8.0, 5.0, 0.0), 8.0);
/// ```
#[inline]
pub fn braking_speed(distance: f32, max_acceleration: f32, settling: f32) -> f32 {
    if distance <= 0.0 {
        return 0.0;
    }
    // sqrt((a T / 2)² + 2 a d) - a T / 2, in a form that neither cancels nor minds an infinite a.
    let (half, stop) = (0.5 * settling, 2.0 * distance / (BRAKING * max_acceleration));
    distance / max(0.5 * ((half * half + stop).sqrt() + half), settling)
}

/// The shortest time `T` for which wishing for the speed `distance / T` does not overshoot: from
/// `dt` if the agent responds within a step, to nearly four times a slow `response`.
///
/// ```
/// use impel::steering::settling_time;
///
/// assert_eq!(settling_time(0.0, 0.25), 0.25);
/// ```
#[inline]
pub fn settling_time(response: f32, dt: f32) -> f32 {
    // The step's recurrence has a double root here: it is critically damped.
    let response = max(response, dt);
    let root = 1.0 + (1.0 - dt / response).sqrt();
    response * root * root
}

/// Seconds until a pursuer at `max_speed` meets a target that keeps its `velocity`.
///
/// If the gap would close at under a quarter of `max_speed`, or never, it is the time that closing
/// at that quarter would take. So the answer is finite, and has no jump.
///
/// ```
/// use impel::steering::interception_time;
///
/// // It closes at 4, as the other 3 of its 5 go to keeping pace.
/// assert_eq!(interception_time([8.0, 0.0], [0.0, 3.0], 5.0), 2.0);
/// ```
#[inline]
pub fn interception_time<const D: usize>(
    offset: impl Into<Vector<D>>,
    velocity: impl Into<Vector<D>>,
    max_speed: f32,
) -> f32 {
    let ((toward, distance), velocity) = (offset.into().direction_and_length(), velocity.into());
    let receding = velocity.dot(toward);
    // The pursuer matches the target's speed across the line of sight, and closes with the rest.
    let spare = max_speed * max_speed - (velocity - toward * receding).length_squared();
    let closing = max(max(spare, 0.0).sqrt() - receding, 0.25 * max_speed);
    if closing > 0.0 { distance / closing } else { 0.0 }
}
