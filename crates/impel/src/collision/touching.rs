//! What a body is touching now. It goes by where things are, so it needs no step first.

use super::Scenery;
use super::edge::Edge;
use super::geometry::Gap;
use super::tolerances::{PARALLEL, SKIN, STILL_TOUCHING};
use super::walls::Placed;
use crate::math::{Precise, Space, lesser, sort_by};
use crate::{BodyView, Found, Party};

/// In skins: a body at rest lies about one clear of a surface, and its position is then rounded.
const RESTING_GAP: f64 = 4.0;

/// The widest gap from a body's surface that counts as a touch.
fn leeway<const D: usize>(body: BodyView<'_, D>) -> f64 {
    let radius = f64::from(body.radius());
    let scale = Precise::from(body.position()).largest() + radius;
    STILL_TOUCHING * radius + RESTING_GAP * SKIN * scale
}

/// How far from a body's centre a surface counts as touched.
pub(crate) fn touch_reach<const D: usize>(body: BodyView<'_, D>) -> f64 {
    f64::from(body.radius()) + leeway(body)
}

/// `gap` is how the body's centre stands to the other's surface.
fn touch<const D: usize>(body: BodyView<'_, D>, other: Party, gap: Gap<D>) -> Found<D> {
    Found::new(other, gap.distance - f64::from(body.radius()), body.position().into(), gap)
}

/// The touch of two bodies, as the first sees it, if they meet and are near enough.
pub(crate) fn touch_of_body<const D: usize>(
    space: &Space<D>,
    body: BodyView<'_, D>,
    other: BodyView<'_, D>,
) -> Option<Found<D>> {
    let offset = Precise::from(space.offset(other.position(), body.position()));
    let (normal, apart) = offset.direction_and_length();
    let distance = apart - f64::from(other.radius());
    let is_touching = match body.is_sensor() || other.is_sensor() {
        true => body.overlaps(other, space),
        // It goes by the lesser leeway, to be the same from either side.
        false => {
            apart <= f64::from(body.radius() + other.radius()) + lesser(leeway(body), leeway(other))
        }
    };
    (is_touching && body.row != other.row && body.bodies.meet(body.row, other.row))
        .then(|| touch(body, Party::Body(other.id()), Gap { distance, normal }))
}

/// The walls and bounds that stop a body and that it is touching, once for each way that they face.
pub(crate) fn touched_surfaces<const D: usize>(
    scenery: &Scenery<D>,
    dt: f64,
    body: BodyView<'_, D>,
) -> Vec<Found<D>> {
    let (center, mut reach) = (Precise::from(body.position()), touch_reach(body));
    let (walls, mut gaps) = (&scenery.walls, Vec::new());
    walls.index(dt).tree.near(center, &mut reach, |reach, place| {
        let placed @ Placed { id, pose, shape, .. } = &walls.list[place];
        if !placed.is_solid() || !placed.applies_to(body.bodies, body.row) {
            return;
        }
        let own = pose.point_in(center);
        let mut reach = *reach + RESTING_GAP * SKIN * placed.scale();
        shape.tree.near(own, &mut reach, |reach, piece| {
            let gap = pose.gap_out(shape.pieces[piece].gap(own));
            gaps.extend((gap.distance <= *reach).then_some((Party::Wall(*id), piece, gap)));
        });
    });
    if let Some(edge) = scenery.bounds().map(Edge::of).filter(Edge::is_solid) {
        let sides =
            (0..edge.side_count()).map(|side| (Party::Bounds, side, edge.gap(side, center)));
        gaps.extend(sides.filter(|side| side.2.distance <= reach && !body.is_fixed()));
    }
    sort_by(&mut gaps, |a, b| (a.0, a.1).cmp(&(b.0, b.1)));
    // Both pieces at a corner of a line give the same point.
    gaps.dedup_by(|a, b| a.0 == b.0 && 1.0 - a.2.normal.dot(b.2.normal) < PARALLEL);
    gaps.into_iter().map(|(other, _, gap)| touch(body, other, gap)).collect()
}
