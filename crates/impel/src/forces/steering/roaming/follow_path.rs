//! Each body chases a lure that runs along the path, a little ahead of it.
//!
//! The lure only moves forward, and by local steps, so a crossing cannot make it skip. The body slows
//! for a corner as much as its `max_force` needs, and at the end of an open path it arrives.

use super::route::Route;
use crate::forces::steering::abilities::Abilities;
use crate::forces::steering::formulas::BRAKING;
use crate::math::{clamp, max, min};
use crate::params::Choice;
use crate::{Batch, BodyView, Context, Error, Force, Memory, Result, Role, Vector, Wish};

/// Where a body first joins a path.
///
/// ```
/// use impel::forces::{FollowPath, Join};
///
/// let patrol = FollowPath::new([[0.0, 0.0], [9.0, 0.0]]).join(Join::Nearest);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Choice)]
#[non_exhaustive]
pub enum Join {
    /// On its first leg, so that none of it is missed.
    Start,
    /// Wherever is nearest.
    Nearest,
}

behaviour! {
    /// Follows a line of points in order, even where it crosses itself, and arrives at its end.
    ///
    /// ```
    /// use impel::forces::FollowPath;
    /// use impel::{Body, World2};
    ///
    /// let mut world = World2::new();
    /// let agent = world.add_body(Body::new().max_speed(5.0).max_force(20.0))?;
    /// world.add_force(FollowPath::new([[0.0, 0.0], [9.0, 0.0], [9.0, 9.0]]))?;
    /// (0..600).try_for_each(|_| world.step())?;
    /// assert!((world.body(agent).unwrap().position() - [9.0, 9.0].into()).length() < 0.1);
    /// # Ok::<(), impel::Error>(())
    /// ```
    #[param(check = Self::check_points)]
    FollowPath<const D: usize> {
        /// The path. In a wrapped world, each leg goes the short way.
        #[param(unit = "length", range = COORDINATE)]
        points: Vec<Vector<D>>,
        /// Whether it goes on from the last point to the first, for ever.
        #[param(default = false)]
        closed: bool,
        /// The whole width of a corridor, inside which a body is not drawn to the middle.
        #[param(default = 0.0, unit = "length", range = LENGTH)]
        width: f32,
        /// How far ahead it aims: more rounds the corners, and takes them faster. By default, it comes
        /// from the body's speed and the width.
        #[param(unit = "length", range = POSITIVE_LENGTH)]
        lookahead: Option<f32>,
        /// Where a body first joins: by default the start of an open path, and the nearest point of a
        /// closed one.
        join: Option<Join>,
    }
}

/// Seconds at full speed that the default lookahead covers.
const LOOKAHEAD_TIME: f32 = 0.12;
/// The lure's top speed, over the body's. With no limit it would spin round a body at a loop's centre.
const LURE_SPEED: f32 = 3.0;
/// In radii, the furthest that walls keep a body from a waypoint. That is in a square corner, with a margin.
const ELBOW: f32 = 2.0;
/// Below this share of its cruising speed, a body beside a wall may be held up by it.
const STALLED: f32 = 0.5;

impl<const D: usize> Force<D> for FollowPath<D> {
    fn apply(&self, batch: &mut Batch<'_, D>) {
        let context = batch.context();
        let limits = Abilities::under(context, self.response);
        batch.with_scratch(|batch, route: &mut Route<D>| {
            route.lay(&self.points, self.closed, &context.space);
            batch.steer_with_memory(self.response, |body, memory| {
                (route.legs() > 0).then(|| self.wish(context, route, body, limits(body), memory))
            });
        });
    }

    fn role(&self) -> Role {
        Role::Steering
    }

    fn accepts(&self, batch: &Batch<'_, D>) -> Result<()> {
        batch.require_max_speed(None)
    }
}

impl<const D: usize> FollowPath<D> {
    /// The memory holds how far along the lure is, and then whether the body has joined.
    fn wish(
        &self,
        context: Context<'_, D>,
        route: &Route<D>,
        body: BodyView<'_, D>,
        limits: Abilities,
        memory: &mut Memory,
    ) -> Wish<D> {
        let lead = self.lookahead.unwrap_or_else(|| {
            let travel = limits.speed * max(LOOKAHEAD_TIME, self.response);
            max(min(travel, route.length() / 20.0), min(0.5 * self.width, route.length() / 8.0))
        });
        let lead = clamp(lead, 1e-6 * route.length(), route.length() / 4.0);
        let sight = |lure: f32| {
            let point = route.point(lure);
            (context.offset(body.position(), point), (point - route.point(lure - lead)).direction())
        };

        let mut lure = route.settle(match memory[1] {
            0.0 => route.nearest(body.position(), self.legs_to_join(route), &context.space) + lead,
            _ => memory[0],
        });
        let (offset, tangent) = sight(lure);
        let stride = min(LURE_SPEED * limits.speed * context.dt(), lead);
        let wanted = lead - offset.dot(tangent);
        lure = route.settle(lure + clamp(wanted + leeway(context, body, wanted), 0.0, stride));
        *memory = [lure, 1.0, 0.0, 0.0];

        let (offset, tangent) = sight(lure);
        let beyond = if self.closed { 1e15 } else { route.length() - lure };
        // The corridor narrows to the end point. Rounding a corner uses up part of its width.
        let slack = min(max(0.5 * self.width - 0.2 * lead, 0.0), 0.5 * beyond);
        let (inward, stray) = (offset - tangent * offset.dot(tangent)).direction_and_length();
        let stray = max(stray - slack, 0.0);
        // A body that has got past its lure aims on along the path, unless that has ended.
        let behind = offset.dot(tangent);
        let ahead = behind + clamp(lead - behind, 0.0, beyond);
        let (aim, gap) = Vector::new([ahead, stray]).direction_and_length();

        let to_end = Vector::new([behind + beyond, stray]).length();
        let speed = min(limits.stopping_speed(to_end), lead / context.dt());
        let speed = min(speed, cornering_speed(route, lure, gap, lead, limits));
        let sideways = min(aim.y() * speed, limits.stopping_speed(stray));
        // A wall past the next corner is not in its way.
        let sight = min(beyond, 2.0 * (lead + limits.stopping_distance()));
        let corner = route.corners(lure - lead, lure + sight).next();
        let straight = corner.map_or(sight, |corner| max(corner - lure, 0.0));
        let range = max(gap + straight - corner.map_or(0.0, |_| ELBOW * body.radius()), 0.0);
        Wish::new(tangent * (aim.x() * speed) + inward * sideways).range(range)
    }

    fn legs_to_join(&self, route: &Route<D>) -> usize {
        match (self.join, self.closed) {
            (Some(Join::Start), _) | (None, false) => 1,
            _ => route.legs(),
        }
    }

    fn check_points(&self) -> Result<()> {
        if self.points.iter().all(|point| *point == self.points[0]) {
            let error = Error::invalid("a path needs at least two different points");
            return Err(error.with_help("to go to one point, use `arrive`").at("points"));
        }
        Ok(())
    }
}

/// How much further ahead the lure may get. A wall may keep a body from a waypoint that is close to it,
/// and the lure would then wait there for ever.
fn leeway<const D: usize>(context: Context<'_, D>, body: BodyView<'_, D>, wanted: f32) -> f32 {
    let stalled = 1.0 - body.velocity().length() / (STALLED * body.cruise());
    let elbow = ELBOW * body.radius();
    let is_wanted = stalled > 0.0 && wanted < elbow && elbow > 0.0;
    if is_wanted && context.nearest_wall(body, elbow).is_some() { stalled * elbow } else { 0.0 }
}

/// The fastest that a body `gap` short of its lure may go, and still round each corner near it.
fn cornering_speed<const D: usize>(
    route: &Route<D>,
    lure: f32,
    gap: f32,
    lead: f32,
    limits: Abilities,
) -> f32 {
    let (place, reach) = (lure - lead, limits.stopping_distance());
    let detour = max(gap - lead, 0.0);
    route.corners(place - 2.0 * lead, lure + reach).fold(limits.speed, |speed, corner| {
        let [before, at, after] = [-lead, 0.0, lead].map(|step| route.point(corner + step));
        // Twice the sine of half the turn; over `lead`, the curvature of the rounded corner.
        let bend = ((after - at).direction() - (at - before).direction()).length();
        let radius = lead / max(bend, 1e-6);
        let turning =
            min((BRAKING * limits.acceleration * radius).sqrt(), 2.0 * radius / limits.settling);
        // The turn begins as the lure passes the corner. Afterwards, the limit lifts smoothly.
        let braking = limits.stopping_speed(max(corner - lure, 0.0) + detour);
        let lifted = limits.speed * max(place - corner - lead, 0.0) / lead;
        min(speed, libm::hypotf(turning, braking) + lifted)
    })
}
