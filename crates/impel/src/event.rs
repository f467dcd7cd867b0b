//! What happened during a step.

use crate::{BodyId, SpringId, Vector, WallId};

/// Something that happened during a step. Read them with [`World::events`](crate::World::events).
///
/// ```
/// use impel::{Body, Event, Party, Wall, World2};
///
/// let mut world = World2::new();
/// let floor = world.add_wall(Wall::polyline([[-5.0, 0.0], [5.0, 0.0]]))?;
/// world.add_body(Body::at([0.0, 1.0]).velocity([0.0, -8.0]))?;
/// world.advance(0.2)?;
/// let [Event::Hit(hit)] = world.events() else { panic!("it bounces once") };
/// assert_eq!((hit.other, hit.speed), (Party::Wall(floor), 8.0));
/// assert!((hit.time - 1.0 / 8.0).abs() < 1e-4);
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event<const D: usize> {
    /// A spring tore, and is gone.
    Break(Break<D>),
    /// A body struck a wall, the bounds or another body. Resting and rolling are not hits.
    Hit(Hit<D>),
    /// A body's centre crossed a sensor wall, or bounds that wrap or remove; or a body began or
    /// ceased to touch a sensor body.
    Cross(Cross<D>),
    /// A body reached its own goal, or the end of a route.
    Arrive(Arrival<D>),
    /// A body has no route to its goal.
    Unreachable(Unreachable<D>),
    /// A body's lifetime ended, and it is gone.
    Expire(Expiry<D>),
}

/// What a body met.
///
/// [`Event`] has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Party {
    /// A wall.
    Wall(WallId),
    /// The bounds.
    Bounds,
    /// Another body.
    Body(BodyId),
}

/// A body struck something. Two bodies make one hit, in which `body` has the lower id.
///
/// [`Event`] has an example.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit<const D: usize> {
    /// When, in seconds since the world began.
    pub time: f64,
    /// The body.
    pub body: BodyId,
    /// What it struck.
    pub other: Party,
    /// How fast they were closing, along the normal.
    pub speed: f32,
    /// Where they touched.
    pub point: Vector<D>,
    /// The unit vector from the other towards the body.
    pub normal: Vector<D>,
    /// The body's velocity just before.
    pub velocity: Vector<D>,
    /// The other's velocity at that point just before.
    pub other_velocity: Vector<D>,
}

/// A body met something that does not stop it.
///
/// With a sensor body, there is one as their surfaces begin to touch and one as they cease to, even if
/// that is because one was removed. Of two sensors, `body` has the lower id.
///
/// ```
/// use impel::{Body, Event, Wall, World2};
///
/// let mut world = World2::new();
/// world.add_wall(Wall::round([2.0, 0.0], 1.0).sensor(true))?;
/// world.add_body(Body::new().velocity([8.0, 0.0]))?;
/// world.advance(0.2)?;
/// assert!(matches!(world.events(), [Event::Cross(cross)] if cross.entering));
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cross<const D: usize> {
    /// When, in seconds since the world began.
    pub time: f64,
    /// The body. If it left bounds that remove, it is gone.
    pub body: BodyId,
    /// The sensor, or the bounds.
    pub other: Party,
    /// Where the body's centre was.
    pub point: Vector<D>,
    /// The body's velocity.
    pub velocity: Vector<D>,
    /// Whether it went into a solid shape or a closed line. Over an open line, whether it went to
    /// the left, looking from the first point to the next.
    pub entering: bool,
    /// The body's [`data`](crate::Body::data).
    pub data: u64,
}

/// A body reached its own goal, or the end of a route: it touched that point or body, or all but did.
/// There is one for each goal that it is given.
///
/// [`Goal`](crate::Goal) has an example.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Arrival<const D: usize> {
    /// When, in seconds since the world began.
    pub time: f64,
    /// The body.
    pub body: BodyId,
    /// Where its centre was.
    pub point: Vector<D>,
    /// Its [`data`](crate::Body::data).
    pub data: u64,
}

/// A body under `navigate` has no route to its goal, and will wait as near as it can get. There is one
/// for each goal, however often doors shut.
///
/// ```
/// use impel::forces::Navigate;
/// use impel::{Body, Event, Wall, World2};
///
/// let mut world = World2::new();
/// world.add_wall(Wall::round([5.0, 0.0], 2.0))?;
/// let miner = world.add_body(Body::new().max_speed(1.0))?;
/// world.add_force(Navigate::new([5.0, 0.0]))?;
/// world.step()?;
/// assert!(matches!(world.events(), [Event::Unreachable(event)] if event.body == miner));
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Unreachable<const D: usize> {
    /// When, in seconds since the world began.
    pub time: f64,
    /// The body.
    pub body: BodyId,
    /// Where its centre was.
    pub point: Vector<D>,
    /// Its [`data`](crate::Body::data).
    pub data: u64,
}

/// A body's lifetime ended.
///
/// ```
/// use impel::{Body, Event, World2};
///
/// let mut world = World2::new();
/// world.add_body(Body::new().lifetime(0.1).data(7))?;
/// world.advance(0.2)?;
/// assert!(matches!(world.events(), [Event::Expire(expiry)] if expiry.data == 7));
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Expiry<const D: usize> {
    /// When, in seconds since the world began. It is the end of a step.
    pub time: f64,
    /// The body, which is gone.
    pub body: BodyId,
    /// Where it was.
    pub point: Vector<D>,
    /// How it was moving.
    pub velocity: Vector<D>,
    /// Its [`data`](crate::Body::data).
    pub data: u64,
}

/// A spring tore.
///
/// ```
/// use impel::{Body, Event, Spring, World2};
///
/// let mut world = World2::new();
/// let [a, b] = [world.add_body(Body::new())?, world.add_body(Body::at([3.0, 0.0]))?];
/// world.add_spring(Spring::between(a, b).rest(1.0).stiffness(10.0).break_force(15.0))?;
/// world.step()?;
/// assert!(matches!(world.events(), [Event::Break(tear)] if tear.force == 20.0));
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Break<const D: usize> {
    /// When, in seconds since the world began.
    pub time: f64,
    /// The spring.
    pub spring: SpringId,
    /// The body at one end.
    pub a: BodyId,
    /// The body at the other end.
    pub b: BodyId,
    /// The size of the force that tore it.
    pub force: f32,
    /// Its middle.
    pub point: Vector<D>,
}

impl<const D: usize> Event<D> {
    /// When it happened, in seconds since the world began.
    pub fn time(&self) -> f64 {
        match self {
            Self::Break(event) => event.time,
            Self::Hit(event) => event.time,
            Self::Cross(event) => event.time,
            Self::Arrive(event) => event.time,
            Self::Unreachable(event) => event.time,
            Self::Expire(event) => event.time,
        }
    }
}
