//! What a body is touching now. It goes by where things are, so it needs no step first.

use super::Scenery;
use super::edge::Edge;
use super::geometry::{Figure, Gap, Piece, Polygon};
use super::tolerances::{PARALLEL, SKIN, STILL_TOUCHING};
use super::walls::Placed;
use crate::math::{Precise, Space, lesser, sort_by};
use crate::{BodyId, BodyView, Found, Party, Vector};

/// In skins: a body at rest lies about one clear of a surface, and its position is then rounded.
const RESTING_GAP: f64 = 4.0;

/// The widest gap from a body's surface that counts as a touch.
fn leeway<const D: usize>(body: BodyView<'_, D>) -> f64 {
    let radius = f64::from(body.radius());
    let scale = Precise::from(body.position()).largest() + radius;
    let size = body.bodies.outline(body.row).map_or(radius, |outline| outline.size.into());
    STILL_TOUCHING * size + RESTING_GAP * SKIN * scale
}

/// How far from a body's centre a surface counts as touched.
pub(crate) fn touch_reach<const D: usize>(body: BodyView<'_, D>) -> f64 {
    f64::from(body.radius()) + leeway(body)
}

/// A body's touch of something convex that has a `radius` about it, if they are near enough. `gap` says
/// how a point stands to that.
fn touch<const D: usize>(
    body: BodyView<'_, D>,
    (other, radius): (Party, f64),
    spare: f64,
    gap: impl Fn(Precise<D>) -> Gap<D>,
) -> Option<Found<D>> {
    let center = Precise::from(body.position());
    let ((point, gap), own_radius) = match Polygon::of(body) {
        Some(polygon) => (polygon.nearest_to(gap), 0.0),
        None => ((center, gap(center)), f64::from(body.radius())),
    };
    let gap = Gap { distance: gap.distance - radius, ..gap };
    let distance = gap.distance - own_radius;
    (distance <= leeway(body) + spare).then(|| Found::new(other, distance, point, gap))
}

/// The touch of a solid spring, which is known by the nearer of its two `bodies`.
pub(crate) fn touch_of_capsule<const D: usize>(
    space: &Space<D>,
    body: BodyView<'_, D>,
    bodies: [BodyId; 2],
    (ends, radius): ([Vector<D>; 2], f32),
) -> Option<Found<D>> {
    let center = Precise::from(body.position());
    let lap = space.lap(center, ends[0].into());
    let [start, end] = ends.map(|end| lap + end.into());
    let line = Piece::segment(start, end);
    let nearer = bodies[usize::from((end - center).length() < (start - center).length())];
    let is_near = line.gap(center).distance <= touch_reach(body) + f64::from(radius);
    is_near
        .then(|| touch(body, (Party::Body(nearer), radius.into()), 0.0, |point| line.gap(point)))?
}

/// The touch of two bodies, as the first sees it, if they meet and are near enough.
pub(crate) fn touch_of_body<const D: usize>(
    space: &Space<D>,
    body: BodyView<'_, D>,
    other: BodyView<'_, D>,
) -> Option<Found<D>> {
    let offset = Precise::from(space.offset(other.position(), body.position()));
    if body.is_shape() || other.is_shape() {
        return touch_with_a_shape(body, other, offset);
    }
    let (normal, apart) = offset.direction_and_length();
    let distance = apart - f64::from(other.radius());
    let is_touching = match body.is_sensor() || other.is_sensor() {
        true => body.overlaps(other, space),
        // It goes by the lesser leeway, to be the same from either side.
        false => {
            apart <= f64::from(body.radius() + other.radius()) + lesser(leeway(body), leeway(other))
        }
    };
    (is_touching && body.row != other.row && body.bodies.meet(body.row, other.row)).then(|| {
        let between = distance - f64::from(body.radius());
        Found::new(
            Party::Body(other.id()),
            between,
            body.position().into(),
            Gap { distance, normal },
        )
    })
}

/// `offset` is from the other to the body.
fn touch_with_a_shape<const D: usize>(
    body: BodyView<'_, D>,
    other: BodyView<'_, D>,
    offset: Precise<D>,
) -> Option<Found<D>> {
    if body.row == other.row || !body.bodies.meet(body.row, other.row) {
        return None;
    }
    let center = Precise::from(body.position());
    let figure = |body, center| Figure::placed(body, center, body.angle().into());
    let (point, gap) = figure(body, center).gap_to(figure(other, center - offset));
    let leeway = if body.is_sensor() || other.is_sensor() {
        0.0
    } else {
        lesser(leeway(body), leeway(other))
    };
    let on_surface = Gap { distance: 0.0, ..gap };
    (gap.distance <= leeway)
        .then(|| Found::new(Party::Body(other.id()), gap.distance, point, on_surface))
}

/// The walls and bounds that stop a body and that it is touching, once for each way that they face.
pub(crate) fn touched_surfaces<const D: usize>(
    scenery: &Scenery<D>,
    dt: f64,
    body: BodyView<'_, D>,
) -> Vec<Found<D>> {
    let (center, mut reach) = (Precise::from(body.position()), touch_reach(body));
    let (walls, mut touches) = (&scenery.walls, Vec::new());
    walls.index(dt).tree.near(center, &mut reach, |reach, place| {
        let placed @ Placed { id, pose, shape, .. } = &walls.list[place];
        if !placed.is_solid() || !placed.applies_to(body.bodies, body.row) {
            return;
        }
        let spare = RESTING_GAP * SKIN * placed.scale();
        shape.tree.near(pose.point_in(center), &mut (*reach + spare), |_, piece| {
            let gap = |point| pose.gap_out(shape.pieces[piece].gap(pose.point_in(point)));
            touches.extend(
                touch(body, (Party::Wall(*id), 0.0), spare, gap).map(|found| (piece, found)),
            );
        });
    });
    if let Some(edge) =
        scenery.bounds().map(Edge::of).filter(|edge| edge.is_solid() && !body.is_fixed())
    {
        for side in 0..edge.side_count() {
            let found = touch(body, (Party::Bounds, 0.0), 0.0, |point| edge.gap(side, point));
            touches.extend(found.map(|found| (side, found)));
        }
    }
    sort_by(&mut touches, |a, b| (a.1.other, a.0).cmp(&(b.1.other, b.0)));
    // Both pieces at a corner of a line give the same point.
    touches.dedup_by(|(_, a), (_, b)| {
        a.other == b.other && 0.5 * f64::from((a.normal - b.normal).length_squared()) < PARALLEL
    });
    touches.into_iter().map(|(_, found)| found).collect()
}
