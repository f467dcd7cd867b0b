//! A whole route, for a user.

use std::f64::consts::{FRAC_PI_2, TAU};

use super::geometry::{Point, Turn, cross};
use super::posts::direction;
use super::{Leg, Planner};
use crate::Vector;

/// An arc is drawn in steps of at most this angle, which cut into its circle by under 0.5%.
const ARC_STEP: f64 = TAU / 32.0;

/// A way round the walls. See [`World::route`](crate::World::route).
///
/// ```
/// use impel::{Wall, World2};
///
/// let mut world = World2::new();
/// world.add_wall(Wall::polyline([[3.0, -9.0], [3.0, 4.0]]))?;
/// let route = world.route([0.0, 0.0], [6.0, 0.0], 0.0)?;
/// // Over the top of the wall, by two sides of 5.
/// assert!(route.is_complete() && (route.length() - 10.0).abs() < 1e-4);
/// assert_eq!(route.points().last(), Some(&[6.0, 0.0].into()));
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Route<const D: usize> {
    points: Vec<Vector<D>>,
    length: f32,
    is_complete: bool,
}

impl<const D: usize> Route<D> {
    /// The line that the body's centre follows, from its start. In a world that wraps, it runs on
    /// past the edge.
    pub fn points(&self) -> &[Vector<D>] {
        &self.points
    }

    /// How long it is.
    pub fn length(&self) -> f32 {
        self.length
    }

    /// Whether it reaches the goal. If no route does, it ends as near to the goal as any can.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }
}

impl Route<2> {
    pub(crate) fn resized<const D: usize>(self) -> Route<D> {
        let points = self.points.into_iter().map(Vector::resize).collect();
        Route { points, length: self.length, is_complete: self.is_complete }
    }

    /// The route of one that cannot move at all.
    pub(crate) fn nowhere(start: Point) -> Self {
        Self { points: vec![start.narrow()], length: 0.0, is_complete: false }
    }

    /// The route from `start`, by way of the free place `from`, that begins with `first`.
    pub(crate) fn along(
        planner: &mut Planner<'_>,
        [start, from]: [Point; 2],
        first: Leg,
        is_complete: bool,
    ) -> Self {
        let mut points = vec![start, from];
        let mut length = (from - start).length();
        let mut turn = Turn::at(from);
        let mut arriving = None;
        for leg in taut(planner, from, first) {
            let heading = turn.heading_to(leg.turn).or(arriving).unwrap_or(leg.exit);
            if let Some(arriving) = arriving {
                length += add_arc(&mut points, turn, [arriving, heading]);
            }
            points.push(leg.turn.touch(heading));
            length += (leg.turn.touch(heading) - turn.touch(heading)).length();
            turn = leg.turn;
            arriving = Some(heading);
        }
        let mut points: Vec<_> = points.into_iter().map(Point::narrow).collect();
        points.dedup();
        Self { points, length: length as f32, is_complete }
    }
}

/// The legs from `first` on, without any turn that the route need not make. The search finds a few of
/// those, since it knows each corner only by its posts.
fn taut(planner: &mut Planner<'_>, from: Point, first: Leg) -> Vec<Leg> {
    let mut legs: Vec<Leg> = Vec::new();
    let mut coming = Some(first);
    while let Some(next) = coming {
        while let Some(last) = legs.last() {
            let before = legs.len().checked_sub(2).map(|at| legs[at]);
            let start = before.map_or(Turn::at(from), |leg| leg.turn);
            let stays_on_arcs = |planner: &mut Planner<'_>| {
                let heading = start.heading_to(next.turn).unwrap_or_default();
                before.iter().chain([&next]).all(|leg| is_on_arc(planner, leg, heading))
            };
            if !(planner.can_skip(start, last, &next) && stays_on_arcs(planner)) {
                break;
            }
            legs.pop();
        }
        legs.push(next);
        coming = planner.after(&next).map(|(leg, _)| leg);
    }
    legs
}

/// Whether a line with some heading touches a leg's turn on the same free arc as the leg does.
fn is_on_arc(planner: &mut Planner<'_>, leg: &Leg, heading: Point) -> bool {
    let Some(index) = leg.post else { return true };
    let graph = &mut *planner.graph;
    let posts = graph.posts_at(leg.home);
    let own = graph.post(posts.start + u32::from(index));
    graph
        .post_touched(posts, own.side, -heading)
        .is_some_and(|post| graph.post(post).arc == own.arc)
}

/// Adds the points round a turn from one heading to another, and gives the length that this adds.
fn add_arc(points: &mut Vec<Point>, turn: Turn, [from, to]: [Point; 2]) -> f64 {
    let side = turn.radius.signum();
    let mut angle = libm::atan2(side * cross(from, to), from.dot(to));
    // A route may go more than half way round a corner, but never backward by a quarter.
    if angle < -FRAC_PI_2 {
        angle += TAU;
    }
    if angle < 0.0 && turn.radius != 0.0 {
        // The route does not bend round it, and the two lines cross just short of it.
        let early = (turn.radius * libm::tan(0.5 * angle)).abs();
        points.pop();
        points.push(turn.touch(from) - from * early);
        return -2.0 * early;
    }
    let steps = if turn.radius == 0.0 { 0 } else { (angle.abs() / ARC_STEP).ceil() as u32 };
    for step in 1..=steps {
        let turned = direction(side * angle * f64::from(step) / f64::from(steps));
        points.push(turn.touch(from * turned[0] + from.perpendicular() * turned[1]));
    }
    (angle * turn.radius).abs()
}
