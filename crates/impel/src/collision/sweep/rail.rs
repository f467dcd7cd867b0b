//! Bodies that slide along a line of points, like beads on a wire.
//!
//! Nothing is remembered between steps. A bead is on the nearest segment, and where two are as
//! near, as at a crossing, on the one that it was moving along.

use super::context::SweepContext;
use super::state::Sweep;
use crate::Vector;
use crate::collision::tolerances::SKIN;
use crate::math::{Precise, greater, lesser};

/// The corners that a bead may turn in one drift, before they start to count as stops.
const MOST_CORNERS: u32 = 4096;

/// Where on its rail a body is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bead<const D: usize> {
    /// It runs from the point of this number to the next.
    segment: usize,
    pub tangent: Precise<D>,
}

impl<const D: usize> Bead<D> {
    /// Nothing, if the segment has no length.
    fn on(rail: &[Vector<D>], segment: usize) -> Option<(Self, f64)> {
        let (tangent, length) =
            (Precise::from(rail[segment + 1]) - rail[segment].into()).direction_and_length();
        (length > 0.0).then_some((Self { segment, tangent }, length))
    }
}

/// For each segment of a rail: the bead on it, its nearest point to `position`, and how far that is.
fn seats<const D: usize>(
    rail: &[Vector<D>],
    position: Precise<D>,
) -> impl Iterator<Item = (Bead<D>, Precise<D>, f64)> + Clone {
    (0..rail.len() - 1).filter_map(|segment| Bead::on(rail, segment)).map(move |(bead, length)| {
        let start = Precise::from(rail[bead.segment]);
        let seat = start
            + bead.tangent * lesser(greater((position - start).dot(bead.tangent), 0.0), length);
        (bead, seat, (position - seat).length())
    })
}

/// The nearest point of a rail. A point that is off it only by rounding is left as it is.
pub(crate) fn onto_rail<const D: usize>(rail: &[Vector<D>], position: Vector<D>) -> Vector<D> {
    let nearest = seats(rail, position.into()).min_by(|a, b| a.2.total_cmp(&b.2));
    let is_off = |&(bead, seat, distance): &(Bead<D>, Precise<D>, f64)| {
        distance > SKIN * (seat.largest() + SKIN * Precise::from(rail[bead.segment]).largest())
    };
    nearest.filter(is_off).map_or(position, |(_, seat, _)| seat.narrow())
}

/// Puts a body on its rail, and takes away its velocity across it.
pub(super) fn board<const D: usize>(context: &SweepContext<'_, D>, sweep: &mut Sweep<D>) {
    /// A bead at rest on a corner has only the kick to choose by, which counts for this much.
    const KICK_WEIGHT: f64 = 1e-3;
    let rail = rail(context, sweep);
    let before = sweep.velocity - sweep.acceleration * f64::from(context.substep.kick);
    let fit = |bead: Bead<D>| {
        bead.tangent.dot(before).abs() + KICK_WEIGHT * bead.tangent.dot(sweep.velocity).abs()
    };
    let near = SKIN * sweep.position.largest();
    let best = seats(rail, sweep.position).reduce(|best, next| {
        let is_tie = (next.2 - best.2).abs() <= near;
        if if is_tie { fit(next.0) > fit(best.0) } else { next.2 < best.2 } { next } else { best }
    });
    let Some((bead, seat, _)) = best else { return };
    (sweep.bead, sweep.position) = (Some(bead), seat);
    sweep.velocity = sweep.yielding(sweep.velocity);
    sweep.marks.is_braced = true;
    sweep.deflect();
}

fn rail<'a, const D: usize>(context: &SweepContext<'a, D>, sweep: &Sweep<D>) -> &'a [Vector<D>] {
    context.bodies.details[sweep.row].rail.as_deref().map_or(&[], Vec::as_slice)
}

/// The nearest point of the segment that a bead is on.
pub(super) fn seat<const D: usize>(context: &SweepContext<'_, D>, sweep: &Sweep<D>) -> Precise<D> {
    let segment = sweep.bead.map_or(0, |bead| bead.segment);
    let seat = seats(&rail(context, sweep)[segment..segment + 2], sweep.position).next();
    seat.map_or(sweep.position, |seat| seat.1)
}

/// How long until a bead reaches the end of its segment.
#[inline]
pub(super) fn next_corner<const D: usize>(
    context: &SweepContext<'_, D>,
    sweep: &Sweep<D>,
) -> Option<f64> {
    let Bead { segment, tangent } = sweep.bead?;
    let speed = tangent.dot(sweep.velocity);
    let end = Precise::from(rail(context, sweep)[segment + usize::from(speed > 0.0)]);
    (speed != 0.0).then(|| greater((end - sweep.position).dot(tangent) / speed, 0.0))
}

/// Takes a bead round a corner at the speed that it has at that moment. At an end, it stops.
pub(super) fn turn_corner<const D: usize>(context: &SweepContext<'_, D>, sweep: &mut Sweep<D>) {
    let (Some(old), rail) = (sweep.bead, rail(context, sweep)) else { return };
    let (count, is_loop) = (rail.len() - 1, rail.first() == rail.last());
    let is_forward = old.tangent.dot(sweep.velocity) > 0.0;
    let (ahead, sign) =
        if is_forward { (count - 1 - old.segment, 1.0) } else { (old.segment, -1.0) };
    let onward = |step: usize| (old.segment + if is_forward { step } else { count - step }) % count;
    let next =
        (1..=if is_loop { count } else { ahead }).find_map(|step| Bead::on(rail, onward(step)));

    let lag = context.lag(sweep, sweep.time);
    let speed = sign * old.tangent.dot(sweep.velocity + lag);
    sweep.position = rail[old.segment + usize::from(is_forward)].into();
    sweep.velocity = Precise::ZERO;
    if let Some((bead, _)) = next {
        let onwards = bead.tangent * sign;
        sweep.velocity = onwards * greater(speed - onwards.dot(lag), 0.0);
        sweep.bead = Some(bead);
        // A corner is progress, so a finely drawn rail does not use up a bead's stops.
        sweep.stops -= u32::from(sweep.stops > 0 && sweep.corners < MOST_CORNERS);
        sweep.corners += 1;
    }
}
