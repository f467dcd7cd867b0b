//! Warnings about walls and bodies that will not behave as their author may think.

use super::Scenery;
use super::geometry::Piece;
use super::walls::Placed;
use crate::bodies::Bodies;
use crate::math::Precise;
use crate::{Subject, Warning};

/// Past a quarter turn in a step, a body near the wall soon uses up its stops.
const FASTEST_TURN: f64 = std::f64::consts::FRAC_PI_2;

/// At most one warning of each kind, about the first thing that has the fault.
pub(crate) fn warnings<const D: usize>(
    scenery: &Scenery<D>,
    bodies: &Bodies<D>,
    dt: f64,
) -> Vec<Warning> {
    let walls = || scenery.walls.list.iter().filter(|placed| placed.wall.enabled);
    let about_wall = |test: &dyn Fn(&Placed<D>) -> bool, warning: Warning| {
        walls().find(|placed| test(placed)).map(|placed| warning.about(Subject::Wall(placed.id)))
    };
    let is_point =
        |piece: &Piece<D>| matches!(piece, Piece::Segment { span, .. } if *span == Precise::ZERO);
    let can_meet = |body: &crate::BodyView<'_, D>| bodies.traits[body.row].meets_bodies();
    let are_all_points = || bodies.views().filter(can_meet).all(|body| body.radius() == 0.0);
    let points = bodies.views().find(can_meet).filter(|_| are_all_points());
    let blind = bodies.views().find(|body| body.is_sensor() && !can_meet(body));
    let gains = || {
        let message = "a restitution above 1 adds energy at every bounce";
        Warning::new("restitution", message, "give the bodies a `max_speed`, or use 1 or less")
    };
    let has_no_limit =
        bodies.views().any(|body| !body.is_fixed() && body.max_speed().is_infinite());
    let lively = |body: &crate::BodyView<'_, D>| {
        bodies.details[body.row].restitution > 1.0 && body.max_speed().is_infinite()
    };
    [
        about_wall(
            &|placed| placed.shape.pieces.iter().all(is_point),
            Warning::new("points", "this wall has no length, so it is only a point", "move its points apart"),
        ),
        about_wall(
            &|placed| placed.pose.spin.abs() * dt > FASTEST_TURN,
            Warning::new(
                "spin",
                "this wall turns by more than a quarter turn in a step, so it may carry bodies along and not bounce them",
                "`spin` is in radians a second; lower it, or raise `rate`",
            ),
        ),
        about_wall(&|placed| placed.wall.restitution > 1.0 && has_no_limit, gains()),
        bodies.views().find(lively).map(|body| gains().about(Subject::Body(body.id()))),
        points.map(|body| {
            let message = "every body that collides has radius 0, so none can touch another";
            Warning::new("collide", message, "give them a `radius`").about(Subject::Body(body.id()))
        }),
        blind.map(|body| {
            let message = "this sensor has no `collide`, so it senses nothing";
            let help = "give it `collide = true`, or a list of the groups to sense";
            Warning::new("sensor", message, help).about(Subject::Body(body.id()))
        }),
        buried(scenery, bodies, dt), lopsided(bodies),
        stranded(scenery, bodies),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// A body whose centre is inside a solid wall.
fn buried<const D: usize>(scenery: &Scenery<D>, bodies: &Bodies<D>, dt: f64) -> Option<Warning> {
    let walls = &scenery.walls;
    bodies.views().take_while(|_| !walls.list.is_empty()).find_map(|body| {
        let inside = &walls.burying(bodies, body.row, body.position(), dt)?.wall;
        let name = inside.name.as_ref();
        let wall =
            name.map_or_else(|| "a solid wall".to_owned(), |name| format!("the wall `{name}`"));
        let fate = if inside.filled { "trapped there" } else { "moved out by the shortest way" };
        let message = format!("{} starts inside {wall}, and will be {fate}", body.id());
        let help = "start it outside; for a hollow container, use bounds or closed `points`";
        Some(Warning::new("position", message, help).about(Subject::Body(body.id())))
    })
}

/// A free body whose centre is outside solid bounds.
fn stranded<const D: usize>(scenery: &Scenery<D>, bodies: &Bodies<D>) -> Option<Warning> {
    let bounds = scenery.bounds().filter(|bounds| bounds.is_solid())?;
    let body = bodies.views().find(|body| !body.is_fixed() && bounds.exclude(body.position()))?;
    let message = format!("{} starts outside the bounds, and will jump inside them", body.label());
    let warning = Warning::new("position", message, "start it inside, or widen the bounds");
    Some(warning.about(Subject::Body(body.id())))
}

/// A free shape whose outline is not about its own middle.
fn lopsided<const D: usize>(bodies: &Bodies<D>) -> Option<Warning> {
    let mut free = bodies.views().filter(|body| body.is_shape() && !body.is_fixed());
    let (body, outline) = free.find_map(|body| {
        let outline = bodies.outline(body.row)?;
        (outline.core == 0.0 && outline.centroid.length() > 0.5 * f64::from(outline.size))
            .then_some((body, outline))
    })?;
    let message = format!(
        "the mass of {} is at its `position`, which is not inside its outline, whose middle is at {:?} from there",
        body.label(),
        outline.centroid.narrow().to_array()
    );
    let help =
        "give the corners from its middle, or use the spawn `shape`, whose points are in the world";
    Some(Warning::new("outline", message, help).about(Subject::Body(body.id())))
}
