//! Limits on a body's velocity, which forces add and one stage of the step keeps to.
//!
//! A wish with a short `response` asks for many times a body's `max_force`. An avoiding force that is
//! merely added to it is either drowned or, if made as strong, overcorrects and jitters. So avoidance
//! gives no force of its own. It says which velocities are safe, and `step/limiting` finds the one
//! of those that is nearest to what the other forces ask for.

use super::Batch;
use crate::math::{clamp, max};
use crate::{BodyView, Curve, Selection, Vector};

/// The fastest that a body may go in one direction. See [`Batch::limit`].
///
/// ```
/// use impel::forces::Seek;
/// use impel::{Batch, Body, Force, Params, Role, SpeedLimit, World2};
///
/// /// Nobody goes east faster than 1.
/// #[derive(Clone, Params)]
/// struct Headwind {}
///
/// impl Force<2> for Headwind {
///     fn apply(&self, batch: &mut Batch<'_, 2>) {
///         batch.limit(|_| [SpeedLimit::new([1.0, 0.0], 1.0)]);
///     }
///
///     fn role(&self) -> Role {
///         Role::Steering
///     }
/// }
///
/// let mut world = World2::new();
/// let agent = world.add_body(Body::new().max_speed(5.0))?;
/// world.add_force(Seek::new([300.0, 400.0]))?;
/// world.add_force(Headwind::new())?;
/// world.step()?;
/// assert!((world.body(agent).unwrap().velocity() - [1.0, 4.0].into()).length() < 1e-4);
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpeedLimit<const D: usize> {
    pub(crate) direction: Vector<D>,
    pub(crate) speed: f32,
    pub(crate) urgency: f32,
    /// If not zero, the body must also slow by this much a second, beside what it intends, until it is
    /// going the other way at its cruising speed.
    pub(crate) slowing: f32,
}

impl<const D: usize> SpeedLimit<D> {
    /// A firm limit: the body spends all of its `max_force` on it, if it must. A negative `speed`
    /// makes it back away.
    #[inline]
    pub fn new(direction: impl Into<Vector<D>>, speed: f32) -> Self {
        Self { direction: direction.into().direction(), speed, urgency: 1.0, slowing: 0.0 }
    }

    /// Makes it soft. A body gives up this share, from 0 to 1, of the speed by which it would break the
    /// limit, and only as far as the firm limits allow.
    #[inline]
    #[must_use]
    pub fn urgency(self, urgency: f32) -> Self {
        Self { urgency: clamp(urgency, 0.0, 1.0), ..self }
    }
}

impl<'a, const D: usize> Batch<'a, D> {
    /// Limits the velocity of each body that is not fixed. The body steers for the nearest velocity to
    /// the one that it wants that keeps to every force's limits, and those of avoidance.
    ///
    /// A weight below 1 multiplies their urgency. A body heeds its first 16.
    pub fn limit<I: IntoIterator<Item = SpeedLimit<D>>>(
        &mut self,
        limits: impl Fn(BodyView<'a, D>) -> I,
    ) {
        // With room to spare, so that a step seldom has to allocate.
        self.output.limits.reserve(2 * self.rows.len());
        for (index, body) in self.bodies().enumerate().filter(|(_, body)| !body.is_fixed()) {
            let share = clamp(self.share(index), 0.0, 1.0);
            let real = limits(body).into_iter().filter(|limit| limit.speed < f32::INFINITY);
            let weighed = |limit: SpeedLimit<D>| SpeedLimit {
                speed: max(limit.speed, -crate::limits::MAGNITUDE),
                ..limit.urgency(limit.urgency * share)
            };
            self.output.limits.extend(real.map(|limit| (body.row as u32, weighed(limit))));
        }
    }
}

/// The limits that a built-in force has the stage find for it. Those of walls and neighbours are too
/// many to list, so each body's are worked out and used on the spot.
#[derive(Clone, Copy, Debug)]
pub struct Caution<'a> {
    pub(crate) walls: Option<WallCare>,
    pub(crate) crowd: Option<Manner>,
    /// The bodies that it minds; by default, all but sensors.
    pub(crate) of: Option<&'a Selection>,
    /// In seconds, how far ahead it looks.
    pub(crate) horizon: f32,
    pub(crate) margin: Option<f32>,
    pub(crate) radius: Option<f32>,
    pub(crate) curve: &'a Option<Curve>,
}

/// What a body does about walls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum WallCare {
    /// It only stops short of them.
    Brake,
    /// It also looks for a way round.
    Turn,
}

/// What a body does about its neighbours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Manner {
    Avoid,
    /// It avoids them, and stays this many seconds behind those ahead.
    Walk {
        time_gap: f32,
    },
    /// It only waits behind them.
    Queue {
        headway: f32,
    },
}

impl Caution<'_> {
    /// Minds nothing, with the default foresight.
    pub(crate) const NONE: Self = Self {
        walls: None,
        crowd: None,
        of: None,
        horizon: super::steering::avoidance::HORIZON,
        margin: None,
        radius: None,
        curve: &None,
    };

    /// Whether it keeps clear of neighbours, and so does its share of passing them.
    pub(crate) fn avoids(&self) -> bool {
        matches!(self.crowd, Some(Manner::Avoid | Manner::Walk { .. }))
    }
}

/// Where a body means to stop. A crowd goes by this, to tell who makes way and who shares a goal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct End<const D: usize> {
    pub point: Vector<D>,
    /// How far it has to go, by its route. Infinite if it does not mean to stop.
    pub distance: f32,
    /// Whether that route already leads round the walls.
    pub is_routed: bool,
}

impl<const D: usize> End<D> {
    pub const NONE: Self = Self { point: Vector::ZERO, distance: f32::INFINITY, is_routed: false };
}
