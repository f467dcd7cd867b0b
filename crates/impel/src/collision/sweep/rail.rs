//! Bodies that slide along a line of points, like beads on a wire.
//!
//! Nothing is remembered between steps. A bead is on the nearest segment, and where two are as
//! near, as at a crossing, on the one that it was moving along.

use super::course::Course;
use super::flight::Flight;
use crate::Vector;
use crate::collision::geometry::{Wide, greater, lesser};
use crate::collision::walls::SKIN;

/// Where on its rail a body is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bead<const D: usize> {
    /// It runs from the point of this number to the next.
    segment: usize,
    pub tangent: Wide<D>,
}

impl<const D: usize> Bead<D> {
    /// Nothing, if the segment has no length.
    fn on(rail: &[Vector<D>], segment: usize) -> Option<(Self, f64)> {
        let (tangent, length) =
            (Wide::from(rail[segment + 1]) - rail[segment].into()).direction_and_length();
        (length > 0.0).then_some((Self { segment, tangent }, length))
    }
}

/// For each segment of a rail: the bead on it, its nearest point to `position`, and how far that is.
fn seats<const D: usize>(
    rail: &[Vector<D>],
    position: Wide<D>,
) -> impl Iterator<Item = (Bead<D>, Wide<D>, f64)> + Clone {
    (0..rail.len() - 1).filter_map(|segment| Bead::on(rail, segment)).map(move |(bead, length)| {
        let start = Wide::from(rail[bead.segment]);
        let seat = start
            + bead.tangent * lesser(greater((position - start).dot(bead.tangent), 0.0), length);
        (bead, seat, (position - seat).length())
    })
}

/// The nearest point of a rail. A point that is off it only by rounding is left as it is.
pub(crate) fn onto_rail<const D: usize>(rail: &[Vector<D>], position: Vector<D>) -> Vector<D> {
    let nearest = seats(rail, position.into()).min_by(|a, b| a.2.total_cmp(&b.2));
    let is_off = |&(bead, seat, distance): &(Bead<D>, Wide<D>, f64)| {
        distance > SKIN * (seat.largest() + 1e-6 * Wide::from(rail[bead.segment]).largest())
    };
    nearest.filter(is_off).map_or(position, |(_, seat, _)| seat.narrow())
}

impl<const D: usize> Course<'_, D> {
    /// Puts a body on its rail, and takes away its velocity across it.
    pub(super) fn board(&self, flight: &mut Flight<D>, rail: &[Vector<D>]) {
        let before = flight.velocity - flight.acceleration * self.h;
        let fit = |bead: Bead<D>| {
            bead.tangent.dot(before).abs() + 1e-3 * bead.tangent.dot(flight.velocity).abs()
        };
        let near = SKIN * flight.position.largest();
        let best = seats(rail, flight.position).reduce(|best, next| {
            let is_tie = (next.2 - best.2).abs() <= near;
            if if is_tie { fit(next.0) > fit(best.0) } else { next.2 < best.2 } {
                next
            } else {
                best
            }
        });
        let Some((bead, seat, _)) = best else { return };
        (flight.bead, flight.position) = (Some(bead), seat);
        flight.velocity = flight.yielding(flight.velocity);
        flight.deflect();
    }

    fn rail(&self, flight: &Flight<D>) -> &[Vector<D>] {
        self.world.bodies.details[flight.row].rail.as_deref().map_or(&[], Vec::as_slice)
    }

    /// The nearest point of the segment that a bead is on.
    pub(super) fn seat(&self, flight: &Flight<D>) -> Wide<D> {
        let segment = flight.bead.map_or(0, |bead| bead.segment);
        let seat = seats(&self.rail(flight)[segment..segment + 2], flight.position).next();
        seat.map_or(flight.position, |seat| seat.1)
    }

    /// How long until a bead reaches the end of its segment.
    #[inline]
    pub(super) fn next_corner(&self, flight: &Flight<D>) -> Option<f64> {
        let Bead { segment, tangent } = flight.bead?;
        let speed = tangent.dot(flight.velocity);
        let end = Wide::from(self.rail(flight)[segment + usize::from(speed > 0.0)]);
        (speed != 0.0).then(|| greater((end - flight.position).dot(tangent) / speed, 0.0))
    }

    /// Takes a bead round a corner at the speed that it has at that moment. At an end, it stops.
    pub(super) fn turn_corner(&self, flight: &mut Flight<D>) {
        let (Some(old), rail) = (flight.bead, self.rail(flight)) else { return };
        let (count, is_loop) = (rail.len() - 1, rail.first() == rail.last());
        let is_forward = old.tangent.dot(flight.velocity) > 0.0;
        let (ahead, sign) =
            if is_forward { (count - 1 - old.segment, 1.0) } else { (old.segment, -1.0) };
        let onward =
            |step: usize| (old.segment + if is_forward { step } else { count - step }) % count;
        let next =
            (1..=if is_loop { count } else { ahead }).find_map(|step| Bead::on(rail, onward(step)));

        let lag = self.lag(flight, flight.time);
        let speed = sign * old.tangent.dot(flight.velocity + lag);
        flight.position = rail[old.segment + usize::from(is_forward)].into();
        flight.velocity = Wide::ZERO;
        if let Some((bead, _)) = next {
            let onwards = bead.tangent * sign;
            flight.velocity = onwards * greater(speed - onwards.dot(lag), 0.0);
            flight.bead = Some(bead);
            // A corner is progress, so a finely drawn rail does not use up a bead's stops.
            flight.stops -= u32::from(flight.stops > 0 && flight.corners < 4096);
            flight.corners += 1;
        }
    }
}
