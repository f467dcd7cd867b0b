//! Moves that take no time: out of a wall, away from another body, or along with a wall.
//! Each is swept, so that none carries a body's centre through a wall.

use super::course::Course;
use super::flight::{Flight, Phase};
use super::search::{Fit, Stop, Target};
use crate::collision::geometry::{Gap, Track, Wide, greater, lesser};
use crate::collision::walls::{Placed, SKIN};

const MOST_PUSHES: usize = 8;

impl<const D: usize> Course<'_, D> {
    /// Visits each piece of the walls that stop a body, within `margin` of its surface: the wall's
    /// place, the piece's, how the centre stands to it, and how thick the body is to it.
    pub fn touching(
        &self,
        flight: &Flight<D>,
        margin: f64,
        mut visit: impl FnMut(usize, usize, Gap<D>, Fit),
    ) {
        let scale = self.scale(flight);
        self.index.tree.near(
            flight.position,
            &mut (flight.radius + margin + SKIN * scale),
            |_, place| {
                let placed = &self.walls[place];
                if !placed.is_solid() || !placed.applies_to(&self.world.bodies, flight.row) {
                    return;
                }
                let (pose, fit) =
                    (self.pose(placed, flight.time), Fit::new(placed, flight.radius, scale));
                let own = pose.point_in(flight.position);
                placed.shape.tree.near(own, &mut (fit.radius + margin), |reach, piece| {
                    let gap = placed.shape.pieces[piece].gap(own);
                    if gap.distance < *reach {
                        visit(place, piece, pose.gap_out(gap), fit);
                    }
                });
            },
        );
    }

    /// Pushes a body out of the walls that it overlaps. Its velocity is left alone.
    pub(super) fn free(&self, flight: &mut Flight<D>) {
        for _ in 0..MOST_PUSHES {
            let Some((depth, normal, fit)) = self.deepest(flight, Wide::ZERO) else { break };
            let mut shift = normal * depth;
            // In a corner, it must leave both sides at once, or the second would block the move.
            if let Some((excess, other, _)) = self.deepest(flight, shift) {
                let crease = other - normal * normal.dot(other);
                if crease.dot(crease) > 1e-10 {
                    shift += crease * (excess / crease.dot(crease));
                    let farthest = depth + 2.0 * fit.radius + 1e3 * fit.skin;
                    shift = shift * lesser(farthest / shift.length(), 1.0);
                } else if normal.dot(other) < 0.0 {
                    // The gap is too narrow for it, so it keeps to the middle.
                    return self.shove(flight, normal * (depth - 0.5 * excess), 0.0);
                }
            }
            self.shove(flight, shift, 0.0);
        }
    }

    /// The depth and normal of the worst overlap that would be left after a move of `shift`.
    fn deepest(&self, flight: &Flight<D>, shift: Wide<D>) -> Option<(f64, Wide<D>, Fit)> {
        let mut deepest: Option<((f64, usize, usize), Wide<D>, Fit)> = None;
        let mut offer = |place, piece, gap: Gap<D>, fit: Fit| {
            let rank = (fit.radius - gap.distance - gap.normal.dot(shift), place, piece);
            if rank.0 > 0.1 * fit.skin && deepest.is_none_or(|old| rank > old.0) {
                deepest = Some((rank, gap.normal, fit));
            }
        };
        self.touching(flight, shift.length(), &mut offer);
        if let Some(edge) = self.solid_edge(flight) {
            let fit = Fit { radius: flight.radius, skin: SKIN * self.scale(flight) };
            (0..edge.side_count())
                .for_each(|side| offer(usize::MAX, side, edge.gap(side, flight.position), fit));
        }
        deepest.map(|(rank, normal, fit)| (rank.0, normal, fit))
    }

    /// Moves a body by `shift`, or until a wall is at the share `core` of its radius.
    #[inline]
    pub fn shove(&self, flight: &mut Flight<D>, shift: Wide<D>, core: f64) {
        let share = if self.walls.is_empty() {
            1.0
        } else {
            self.clear_share(flight, shift, |_, fit| {
                Some(greater(core * fit.radius, 0.5 * fit.skin))
            })
        };
        flight.position += shift * share;
        flight.deflect();
    }

    /// How much of `shift` is clear of the walls as they now stand. `radius` says how thick the
    /// body is to each, or that it passes through.
    fn clear_share(
        &self,
        flight: &Flight<D>,
        shift: Wide<D>,
        radius: impl Fn(&Placed<D>, Fit) -> Option<f64>,
    ) -> f64 {
        let scale = greater(self.scale(flight), flight.position.largest() + shift.largest());
        let track =
            Track { from: flight.position, velocity: shift, radius: flight.radius + SKIN * scale };
        let mut share = 1.0;
        self.index.tree.along(&track, &mut share, |share, place| {
            let placed = &self.walls[place];
            let fit = Fit::new(placed, flight.radius, scale);
            let stops = placed.is_solid() && placed.applies_to(&self.world.bodies, flight.row);
            let Some(radius) = radius(placed, fit).filter(|_| stops) else { return };
            let pose = self.pose(placed, flight.time);
            let own = Track {
                from: pose.point_in(flight.position),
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

    /// Spends the rest of the substep for a body that has used up its stops. It waits where it is,
    /// and goes along with any moving wall that reaches it. A still wall has the last word.
    pub(super) fn ride_out(&self, flight: &mut Flight<D>) {
        let is_wedged = flight.time <= 1e-9 * self.h && flight.touches[1].is_some();
        let mut carried = Wide::ZERO;
        if flight.bead.is_none() && !self.index.moving.is_empty() {
            let waiting = Flight {
                velocity: Wide::ZERO,
                phase: Phase::Deflected,
                stops: 1,
                ..flight.clone()
            };
            if let Some(Stop { time, target: Target::Wall { place, .. }, .. }) =
                self.next_stop(&waiting)
            {
                let placed = &self.walls[place as usize];
                let pose = self.pose(placed, time);
                let shift = self.pose(placed, self.h).point_out(pose.point_in(flight.position))
                    - flight.position;
                let still =
                    |other: &Placed<D>, fit: Fit| (!other.pose.is_moving()).then_some(fit.radius);
                carried = pose.velocity_at(flight.position);
                flight.position += shift * self.clear_share(flight, shift, still);
            }
        }
        if is_wedged {
            flight.velocity = carried;
        }
        let wraps = self.world.collisions.space().wraps();
        if wraps
            && self.walls.is_empty()
            && flight.bead.is_none()
            && !self.world.bodies.details[flight.row].collide
        {
            // Only the seams have stopped it, so there is nothing to miss.
            flight.position += flight.velocity * (self.h - flight.time);
        }
    }
}
