//! Moves that take no time: out of a wall, away from another body, or along with a wall.
//! Each is swept, so that none carries a body's centre through a wall.

use super::context::SweepContext;
use super::nearby::{Nearby, pieces_near};
use super::search::{Fit, Obstacle, Stop, next_stop};
use super::state::{Phase, Sweep};
use crate::collision::geometry::{Gap, Piece};
use crate::collision::tolerances::{FREED, PARALLEL, SKIN, TOO_DEEP};
use crate::collision::walls::Placed;
use crate::math::{Precise, greater, lesser};
use crate::spatial::BallPath;

/// The moves that may be tried to free a body in one drift.
const MOST_PUSHES: usize = 8;

/// The solids that a way out of a building of tiles may pass through.
const MOST_SOLIDS: usize = 4096;

/// An overlap with a wall or a side.
#[derive(Clone, Copy)]
struct Overlap<const D: usize> {
    depth: f64,
    gap: Gap<D>,
    fit: Fit,
    /// The wall's place and the piece, which break ties.
    key: (usize, usize),
}

/// Pushes a body out of the walls that it overlaps. Its velocity is left alone.
pub(super) fn free<const D: usize>(context: &SweepContext<'_, D>, sweep: &mut Sweep<D>) {
    /// In skins: a point has no radius by which to limit how far a narrow corner moves it.
    const FARTHEST_FOR_A_POINT: f64 = 1e3;
    sweep.marks.is_braced = true;
    leave_solids(context, sweep);
    for _ in 0..MOST_PUSHES {
        let Some(Overlap { depth, gap: Gap { normal, .. }, fit, .. }) =
            deepest(context, sweep, Precise::ZERO)
        else {
            break;
        };
        let mut shift = normal * depth;
        // In a corner, it must leave both sides at once, or the second would block the move.
        if let Some(other) = deepest(context, sweep, shift) {
            let crease = other.gap.normal - normal * normal.dot(other.gap.normal);
            if crease.dot(crease) > PARALLEL {
                shift += crease * (other.depth / crease.dot(crease));
                let farthest = depth + 2.0 * fit.radius + FARTHEST_FOR_A_POINT * fit.skin;
                shift = shift * lesser(farthest / shift.length(), 1.0);
            } else if normal.dot(other.gap.normal) < 0.0 {
                // The gap is too narrow for it, so it keeps to the middle.
                sweep.position +=
                    clear_shift(context, sweep, normal * (depth - 0.5 * other.depth), 0.0);
                return;
            }
        }
        sweep.position += clear_shift(context, sweep, shift, 0.0);
    }
}

/// The worst overlap that would be left after a move of `shift`.
fn deepest<const D: usize>(
    context: &SweepContext<'_, D>,
    sweep: &Sweep<D>,
    shift: Precise<D>,
) -> Option<Overlap<D>> {
    let mut deepest: Option<Overlap<D>> = None;
    let mut offer = |key, gap: Gap<D>, fit: Fit| {
        let depth = fit.radius - gap.distance - gap.normal.dot(shift);
        if depth > FREED * fit.skin && deepest.is_none_or(|old| (depth, key) > (old.depth, old.key))
        {
            deepest = Some(Overlap { depth, gap, fit, key });
        }
    };
    pieces_near(context, sweep, shift.length(), |near| {
        offer((near.place, near.piece), near.gap, near.fit)
    });
    if let Some(edge) = context.solid_edge(sweep) {
        let fit = Fit { radius: sweep.radius, skin: SKIN * context.scale(sweep) };
        (0..edge.side_count())
            .for_each(|side| offer((usize::MAX, side), edge.gap(side, sweep.position), fit));
    }
    deepest
}

/// Moves a centre that is inside a solid to the outside of all the solids that touch it. The nearest
/// face may be against the next tile, so it tries each way along the solid's axes too.
fn leave_solids<const D: usize>(context: &SweepContext<'_, D>, sweep: &mut Sweep<D>) {
    let Some(inside) = solid_around(context, sweep) else { return };
    let pose = context.pose(&context.walls[inside.place], sweep.time);
    let axes =
        (0..2 * D).map(|side| pose.direction_out(Precise::along(side / 2, [1.0, -1.0][side % 2])));
    let mut shortest = (f64::INFINITY, Precise::ZERO);
    for direction in [inside.gap.normal].into_iter().chain(axes) {
        if let Some(distance) = way_out(context, sweep, direction, shortest.0) {
            shortest = (distance, direction * distance);
        }
    }
    let lines = |placed: &Placed<D>, fit: Fit| {
        is_line(&placed.shape.pieces[0]).then_some(TOO_DEEP * fit.skin)
    };
    sweep.position += shortest.1 * clear_share(context, sweep, shortest.1, lines);
}

fn is_line<const D: usize>(piece: &Piece<D>) -> bool {
    matches!(piece, Piece::Segment { .. })
}

/// The first solid that has a body's centre in it, or on a face that it may share with another.
fn solid_around<const D: usize>(
    context: &SweepContext<'_, D>,
    sweep: &Sweep<D>,
) -> Option<Nearby<D>> {
    let mut first: Option<Nearby<D>> = None;
    pieces_near(context, sweep, 0.0, |near| {
        let is_solid = !is_line(&context.walls[near.place].shape.pieces[near.piece]);
        if is_solid
            && near.gap.distance < FREED * near.fit.skin
            && first.is_none_or(|old| near.place < old.place)
        {
            first = Some(near);
        }
    });
    first
}

/// How far a body must go in one direction for its centre to be in no solid, if that is within the
/// bounds and less than `limit`.
fn way_out<const D: usize>(
    context: &SweepContext<'_, D>,
    sweep: &Sweep<D>,
    direction: Precise<D>,
    limit: f64,
) -> Option<f64> {
    let mut probe = sweep.clone();
    let mut distance = 0.0;
    for _ in 0..MOST_SOLIDS {
        let Some(inside) = solid_around(context, &probe) else {
            let is_outside = context
                .solid_edge(sweep)
                .is_some_and(|edge| edge.clamped(probe.position, 0.0) != probe.position);
            return (!is_outside).then_some(distance);
        };
        let placed = &context.walls[inside.place];
        let pose = context.pose(placed, sweep.time);
        let piece = &placed.shape.pieces[inside.piece];
        distance +=
            piece.exit(pose.point_in(inside.center), pose.direction_in(direction), inside.fit.skin);
        if distance >= limit {
            break;
        }
        probe.position = sweep.position + direction * distance;
    }
    None
}

/// As much of `shift` as keeps the walls out of the share `core` of a body's radius.
#[inline]
pub(crate) fn clear_shift<const D: usize>(
    context: &SweepContext<'_, D>,
    sweep: &Sweep<D>,
    shift: Precise<D>,
    core: f64,
) -> Precise<D> {
    if context.walls.is_empty() {
        return shift;
    }
    shift
        * clear_share(context, sweep, shift, |_, fit| {
            Some(greater(core * fit.radius, TOO_DEEP * fit.skin))
        })
}

/// How much of `shift` is clear of the walls as they now stand. `radius` says how thick the body is to
/// each, or that it passes through.
fn clear_share<const D: usize>(
    context: &SweepContext<'_, D>,
    sweep: &Sweep<D>,
    shift: Precise<D>,
    radius: impl Fn(&Placed<D>, Fit) -> Option<f64>,
) -> f64 {
    let scale = greater(context.scale(sweep), sweep.position.largest() + shift.largest());
    let path =
        BallPath { from: sweep.position, velocity: shift, radius: sweep.radius + SKIN * scale };
    let mut share = 1.0;
    context.index.tree.along(&path, &mut share, |share, place| {
        let placed = &context.walls[place];
        let fit = Fit::new(placed, sweep.radius, scale);
        let Some(radius) = radius(placed, fit).filter(|_| context.stops(placed, sweep)) else {
            return;
        };
        let pose = context.pose(placed, sweep.time);
        let own = BallPath {
            from: pose.point_in(sweep.position),
            velocity: pose.direction_in(shift),
            radius,
        };
        placed.shape.tree.along(&own, share, |share, piece| {
            // A solid that the centre is already in cannot be crossed any further.
            let touch = placed.shape.pieces[piece].first_touch(&own, 1.0, fit.slack());
            if let Some((at, _)) = touch.filter(|(_, gap)| gap.distance >= 0.0) {
                *share = lesser(*share, at);
            }
        });
    });
    share
}

/// Spends the rest of the drift for a body that has used up its stops. It waits where it is, and goes
/// along with any moving wall that reaches it. A still wall has the last word.
pub(super) fn ride_out<const D: usize>(context: &SweepContext<'_, D>, sweep: &mut Sweep<D>) {
    /// A body that used them up within this share of the drift has not moved at all.
    const AT_ONCE: f64 = 1e-9;
    let left = context.h - sweep.time;
    let collides = context.bodies.traits[sweep.row].collides();
    if context.space.wraps() && context.walls.is_empty() && sweep.bead.is_none() && !collides {
        // Only the seams have stopped it, so there is nothing to miss.
        return sweep.position += sweep.velocity * left;
    }

    // Its kick has already paid it for the way that it was going to fall. Were it to keep that, a body
    // that is halted in every drift would gain speed for ever.
    let unearned = 2.0 * sweep.acceleration.dot(sweep.velocity) * left;
    if unearned > 0.0 {
        sweep.velocity = sweep.velocity
            * greater(1.0 - unearned / sweep.velocity.dot(sweep.velocity), 0.0).sqrt();
    }
    let carried = ride_with_wall(context, sweep);
    if sweep.time <= AT_ONCE * context.h && sweep.touches[1].is_some() {
        sweep.velocity = carried;
    }
}

/// Returns the velocity of the wall that carried it, if one did.
fn ride_with_wall<const D: usize>(
    context: &SweepContext<'_, D>,
    sweep: &mut Sweep<D>,
) -> Precise<D> {
    if sweep.bead.is_some() || context.index.moving.is_empty() {
        return Precise::ZERO;
    }
    let waiting =
        Sweep { velocity: Precise::ZERO, phase: Phase::Deflected, stops: 1, ..sweep.clone() };
    let Some(Stop { time, obstacle: Obstacle::Wall { place, .. }, image, .. }) =
        next_stop(context, &waiting)
    else {
        return Precise::ZERO;
    };
    let placed = &context.walls[place as usize];
    let pose = context.pose(placed, time);
    let center = sweep.position + image.shift(&context.space);
    let shift = context.pose(placed, context.h).point_out(pose.point_in(center)) - center;
    let still = |other: &Placed<D>, fit: Fit| (!other.pose.is_moving()).then_some(fit.radius);
    sweep.position += shift * clear_share(context, sweep, shift, still);
    pose.velocity_at(center)
}
