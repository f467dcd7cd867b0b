//! What a wall or the bounds do to a body that meets them.
//!
//! The velocity that carries a body through a drift is its true one only at the drift's middle. So a
//! bounce reflects the true velocity at the moment of impact, and then takes the lag off again. Under a
//! steady force that keeps the energy exactly, and a perfect bounce keeps its height for ever.

use super::context::SweepContext;
use super::nearby::pieces_near;
use super::search::{Fit, Stop, tie_distance};
use super::sensors::crossing;
use super::state::{Phase, Sweep, Touch};
use super::surface::{Surface, report_hit, surface_at};
use crate::collision::BoundsKind;
use crate::collision::tolerances::{
    PARALLEL, PINCHING, SKIN, SMOOTH, SPEED_ROUNDING, STILL_TOUCHING,
};
use crate::collision::walls::Placed;
use crate::math::{Precise, greater, lesser, sort_by_key};
use crate::{Event, Party};

pub(super) fn meet_wall<const D: usize>(
    context: &SweepContext<'_, D>,
    sweep: &mut Sweep<D>,
    stop: &Stop<D>,
    [place, piece]: [u32; 2],
    events: &mut Vec<Event<D>>,
) {
    sweep.glides = false;
    if let Some(mut surface) = surface_at(context, sweep, stop) {
        let rolls =
            rolls_onto(context, sweep, &context.walls[place as usize], piece as usize, &surface);
        if stop.is_tied && !rolls {
            join_normals(context, sweep, &mut surface);
        }
        bounce(context, sweep, &surface, rolls, events);
    }
}

/// Whether the body comes along the face next to this one, round a gentle bend.
fn rolls_onto<const D: usize>(
    context: &SweepContext<'_, D>,
    sweep: &Sweep<D>,
    placed: &Placed<D>,
    piece: usize,
    surface: &Surface<D>,
) -> bool {
    let normal = surface.gap.normal;
    let relative = sweep.velocity - surface.velocity;
    let closing = normal.dot(relative);
    let speed_squared = relative.dot(relative);
    if closing * closing > (1.0 - SMOOTH * SMOOTH) * speed_squared {
        return false;
    }
    let leads_here = |other: Precise<D>| {
        other.dot(normal) > SMOOTH
            && other.dot(relative).abs() <= surface.calm + SPEED_ROUNDING * speed_squared.sqrt()
    };
    let pose = context.pose(placed, sweep.time);
    let pieces = &placed.shape.pieces;
    let center = pose.point_in(surface.point + normal * surface.gap.distance);
    let neighbours = [1, pieces.len() - 1].map(|step| (piece + step) % pieces.len());
    let mut beside = neighbours
        .into_iter()
        .filter(|&other| other != piece)
        .map(|other| pose.gap_out(pieces[other].gap(center)));
    let fit = Fit::new(placed, sweep.radius, context.scale(sweep));
    let reach = fit.radius + 2.0 * fit.skin + surface.calm * context.dt;
    sweep.touches[0].is_some_and(|touch| touch.is_resting && leads_here(touch.normal))
        || beside.any(|gap| gap.distance <= reach && leads_here(gap.normal))
}

/// For a body that hits several surfaces at once, as in the middle of a V. Taken in turn, the first
/// would throw it to one side. So it bounces along the total impulse that would stop it on them all.
#[cold]
fn join_normals<const D: usize>(
    context: &SweepContext<'_, D>,
    sweep: &Sweep<D>,
    surface: &mut Surface<D>,
) {
    /// Enough for faces that are 30° apart to settle to rounding.
    const PASSES: usize = 64;
    if sweep.bead.is_some() || surface.approach(context, sweep) <= surface.calm {
        return;
    }
    let velocity = sweep.velocity - surface.velocity;
    let mut faces = Vec::new();
    pieces_near(context, sweep, 2.0 * tie_distance(sweep, context.scale(sweep)), |near| {
        if near.gap.normal.dot(velocity) < 0.0 {
            faces.push(((near.place, near.piece), near.gap.normal, 0.0));
        }
    });
    sort_by_key(&mut faces, |face| face.0);
    if surface.party == Party::Bounds {
        faces.push(((0, 0), surface.gap.normal, 0.0));
    }
    let mut total = Precise::ZERO;
    for _ in 0..PASSES {
        for (_, normal, impulse) in &mut faces {
            let added = greater(-normal.dot(velocity + total), -*impulse);
            *impulse += added;
            total += *normal * added;
        }
    }
    if faces.iter().filter(|face| face.2 > 0.0).count() > 1 {
        surface.gap.normal = total.direction_and_length().0;
    }
}

pub(super) fn meet_side<const D: usize>(
    context: &SweepContext<'_, D>,
    sweep: &mut Sweep<D>,
    stop: &Stop<D>,
    side: usize,
    events: &mut Vec<Event<D>>,
) {
    let Some(edge) = &context.edge else { return };
    let Some(mut surface) = Surface::of_side(context, sweep, side) else {
        events.push(crossing(context, sweep, Party::Bounds, sweep.position, sweep.time, false));
        match edge.kind {
            BoundsKind::Remove => sweep.phase = Phase::Gone,
            _ => sweep.position[side / 2] = edge.corners[1 - side % 2][side / 2],
        }
        sweep.sensed.0 = sweep.position.narrow();
        return;
    };
    if stop.is_tied {
        join_normals(context, sweep, &mut surface);
    }
    match edge.round.filter(|_| sweep.bead.is_none()) {
        Some((_, rim)) => meet_rim(context, sweep, &surface, rim - sweep.radius, events),
        None => drop(bounce(context, sweep, &surface, false, events)),
    }
}

/// A run of chords that are short and shallow is a slide round the rim. `radius` is that of its centre.
fn meet_rim<const D: usize>(
    context: &SweepContext<'_, D>,
    sweep: &mut Sweep<D>,
    surface: &Surface<D>,
    radius: f64,
    events: &mut Vec<Event<D>>,
) {
    /// The sine of the steepest chord that starts a slide, and of the steepest that a slide takes.
    const SHALLOW: f64 = 0.1;
    const STEEPEST: f64 = 0.25;
    let normal = surface.gap.normal;
    let closing = -normal.dot(sweep.velocity);
    let speed = sweep.velocity.length();
    let skims = closing < SHALLOW * speed && radius * closing < speed * speed * context.dt;
    sweep.glides = bounce(context, sweep, surface, skims || sweep.glides, events);
    if sweep.glides {
        // It takes the chord that ends on the rim as the drift does.
        let speed = sweep.velocity.length();
        let sin = lesser(speed * (context.h - sweep.time) / (2.0 * radius), STEEPEST);
        sweep.velocity = sweep.velocity * (1.0 - sin * sin).sqrt() + normal * (speed * sin);
    }
}

/// Turns the velocity of a body that slid round the rim from its chord to the rim.
pub(super) fn end_glide<const D: usize>(context: &SweepContext<'_, D>, sweep: &mut Sweep<D>) {
    if let Some(edge) = &context.edge {
        sweep.velocity = turned_along(sweep.velocity, edge.gap(0, sweep.position).normal);
    }
}

/// The surfaces that a body has met so lately that it is still touching them.
fn recent_touches<const D: usize>(
    context: &SweepContext<'_, D>,
    sweep: &Sweep<D>,
    speed: f64,
) -> [Option<Touch<D>>; 2] {
    /// A point has no radius, so it is also given this many skins, and this share of a resting drift.
    const SKINS: f64 = 10.0;
    const OF_RESTING: f64 = 1e-3;
    let near = STILL_TOUCHING * sweep.radius
        + SKINS * SKIN * sweep.position.largest()
        + OF_RESTING * sweep.calm * context.h;
    sweep.touches.map(|touch| touch.filter(|touch| speed * (sweep.time - touch.time) <= near))
}

/// Returns whether the body stays against the surface.
fn bounce<const D: usize>(
    context: &SweepContext<'_, D>,
    sweep: &mut Sweep<D>,
    surface: &Surface<D>,
    rolls: bool,
    events: &mut Vec<Event<D>>,
) -> bool {
    let normal = surface.gap.normal;
    let relative = sweep.velocity - surface.velocity;
    let closing = greater(-normal.dot(relative), 0.0);
    let lag = normal.dot(context.lag(sweep, sweep.time));
    let approach = closing - lag;
    let recent = recent_touches(context, sweep, relative.largest());
    let is_pinched = recent[0].is_some_and(|touch| touch.normal.dot(normal) < PINCHING);
    let is_calm = approach < surface.calm + SPEED_ROUNDING * relative.largest() || is_pinched;

    let mut leaving = 0.0;
    if !is_calm && !rolls {
        if surface.restitution > 0.0 {
            leaving = greater(surface.restitution * approach - lag, 0.0);
        }
        report_hit(context, sweep, surface, approach, events);
    }
    let touch = Touch {
        normal,
        speed: normal.dot(surface.velocity),
        time: sweep.time,
        is_resting: leaving == 0.0,
    };
    sweep.brace(surface.velocity, surface.restitution);

    let before = sweep.velocity;
    if sweep.bead.is_some() {
        /// A moving wall that is nearly along a rail would shoot its bead off at any speed. This
        /// keeps that to a hundred times the wall's own.
        const LEAST_SLOPE_SQUARED: f64 = 1e-4;
        let along = sweep.yielding(normal);
        let least = if touch.speed == 0.0 { f64::MIN_POSITIVE.sqrt() } else { LEAST_SLOPE_SQUARED };
        sweep.velocity += along * ((closing + leaving) / greater(along.dot(normal), least));
    } else {
        sweep.velocity += normal * (closing + leaving);
        // The part of the closing speed that this substep's kick gave is not the body's to keep.
        let is_supported = sweep.touches[0]
            .is_some_and(|touch| touch.is_resting && touch.normal.dot(normal) > SMOOTH);
        if rolls && (is_supported || !is_calm) {
            sweep.velocity = surface.velocity + turned_along(relative, normal);
        }
        rub(context, sweep, surface, closing + leaving);
        if touch.is_resting {
            sweep.acceleration -= normal * lesser(sweep.acceleration.dot(normal), 0.0);
            sweep.velocity = wedged(sweep.velocity, &touch, recent, surface.velocity);
        }
    }
    if context.gauge.is_on() {
        // A rail takes the part of the impulse that is across it.
        let change = (sweep.velocity - before).dot(normal) / sweep.yielding(normal).dot(normal);
        let mass = f64::from(context.bodies.mass[sweep.row]);
        context.gauge.add(surface.party, context.id(sweep), mass * change);
    }
    sweep.touches = [Some(touch), sweep.touches[0]];
    touch.is_resting
}

/// Coulomb friction. `pressed` is the change of speed along the normal.
fn rub<const D: usize>(
    context: &SweepContext<'_, D>,
    sweep: &mut Sweep<D>,
    surface: &Surface<D>,
    pressed: f64,
) {
    if surface.friction == 0.0 {
        return;
    }
    let normal = surface.gap.normal;
    let twist = f64::from(context.bodies.mass[sweep.row])
        * f64::from(context.bodies.inverse_inertia[sweep.row]);
    let lever = -normal.perpendicular() * sweep.radius;
    let relative = sweep.velocity + lever * sweep.spin - surface.grip_velocity();
    let (direction, slip) = (relative - normal * relative.dot(normal)).direction_and_length();
    let change =
        direction * -lesser(surface.friction * pressed, slip / (1.0 + twist * lever.dot(lever)));
    sweep.velocity += change;
    sweep.set_spin(sweep.spin + twist * lever.dot(change));
}

/// The same speed, along the surface with this normal, unless it is mostly into the surface.
fn turned_along<const D: usize>(velocity: Precise<D>, normal: Precise<D>) -> Precise<D> {
    let along = velocity - normal * velocity.dot(normal);
    let (kept, speed) = (along.length(), velocity.length());
    if kept > 0.5 * speed { along * (speed / kept) } else { along }
}

/// Keeps a body that slides along `touch` out of the surfaces that it has just left. Taking them in
/// turn would need hundreds of stops in a narrow V. `still` is the velocity of the surface.
fn wedged<const D: usize>(
    velocity: Precise<D>,
    touch: &Touch<D>,
    recent: [Option<Touch<D>>; 2],
    still: Precise<D>,
) -> Precise<D> {
    /// Walls that close like scissors would shoot it out at any speed. Past this many times the speeds
    /// in play, it is held instead.
    const MOST_LEVERAGE: f64 = 100.0;
    let shortfall =
        |velocity: Precise<D>, other: &Touch<D>| other.speed - other.normal.dot(velocity);
    let others = || {
        recent
            .into_iter()
            .flatten()
            .filter(|other| other.normal.dot(touch.normal).abs() < 1.0 - PARALLEL)
    };
    let Some(first) = others().find(|other| shortfall(velocity, other) > 0.0) else {
        return velocity;
    };
    let crease = first.normal - touch.normal * first.normal.dot(touch.normal);
    let slid = velocity + crease * (shortfall(velocity, &first) / crease.dot(crease));
    let is_still = first.speed == 0.0 && still == Precise::ZERO;
    let is_cornered = others().any(|other| shortfall(slid, &other) > PARALLEL * velocity.largest());
    let is_squeezed =
        slid.largest() > MOST_LEVERAGE * (velocity.largest() + still.largest() + first.speed.abs());
    if is_cornered || is_squeezed || (D == 2 && is_still) { still } else { slid }
}
