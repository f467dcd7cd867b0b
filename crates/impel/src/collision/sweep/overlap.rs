//! Moves that take no time: out of a wall, away from another body, or along with a wall.
//! Each is swept, so that none carries a body's centre through a wall.

use super::course::SweepContext;
use super::flight::{Phase, Sweep};
use super::search::{Fit, Obstacle, Stop};
use crate::collision::geometry::Gap;
use crate::collision::walls::{Placed, SKIN};
use crate::math::{Precise, greater, lesser};
use crate::spatial::BallPath;

const MOST_PUSHES: usize = 8;

impl<const D: usize> SweepContext<'_, D> {
    /// Visits each piece of the walls that stop a body, within `margin` of its surface: the wall's
    /// place, the piece's, how the centre stands to it, and how thick the body is to it.
    pub fn touching(
        &self,
        sweep: &Sweep<D>,
        margin: f64,
        mut visit: impl FnMut(usize, usize, Gap<D>, Fit),
    ) {
        let scale = self.scale(sweep);
        self.index.tree.near(
            sweep.position,
            &mut (sweep.radius + margin + SKIN * scale),
            |_, place| {
                let placed = &self.walls[place];
                if !placed.is_solid() || !placed.applies_to(&self.world.bodies, sweep.row) {
                    return;
                }
                let (pose, fit) =
                    (self.pose(placed, sweep.time), Fit::new(placed, sweep.radius, scale));
                let own = pose.point_in(sweep.position);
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
    pub(super) fn free(&self, sweep: &mut Sweep<D>) {
        for _ in 0..MOST_PUSHES {
            let Some((depth, normal, fit)) = self.deepest(sweep, Precise::ZERO) else { break };
            let mut shift = normal * depth;
            // In a corner, it must leave both sides at once, or the second would block the move.
            if let Some((excess, other, _)) = self.deepest(sweep, shift) {
                let crease = other - normal * normal.dot(other);
                if crease.dot(crease) > 1e-10 {
                    shift += crease * (excess / crease.dot(crease));
                    let farthest = depth + 2.0 * fit.radius + 1e3 * fit.skin;
                    shift = shift * lesser(farthest / shift.length(), 1.0);
                } else if normal.dot(other) < 0.0 {
                    // The gap is too narrow for it, so it keeps to the middle.
                    return self.shove(sweep, normal * (depth - 0.5 * excess), 0.0);
                }
            }
            self.shove(sweep, shift, 0.0);
        }
    }

    /// The depth and normal of the worst overlap that would be left after a move of `shift`.
    fn deepest(&self, sweep: &Sweep<D>, shift: Precise<D>) -> Option<(f64, Precise<D>, Fit)> {
        let mut deepest: Option<((f64, usize, usize), Precise<D>, Fit)> = None;
        let mut offer = |place, piece, gap: Gap<D>, fit: Fit| {
            let rank = (fit.radius - gap.distance - gap.normal.dot(shift), place, piece);
            if rank.0 > 0.1 * fit.skin && deepest.is_none_or(|old| rank > old.0) {
                deepest = Some((rank, gap.normal, fit));
            }
        };
        self.touching(sweep, shift.length(), &mut offer);
        if let Some(edge) = self.solid_edge(sweep) {
            let fit = Fit { radius: sweep.radius, skin: SKIN * self.scale(sweep) };
            (0..edge.side_count())
                .for_each(|side| offer(usize::MAX, side, edge.gap(side, sweep.position), fit));
        }
        deepest.map(|(rank, normal, fit)| (rank.0, normal, fit))
    }

    /// Moves a body by `shift`, or until a wall is at the share `core` of its radius.
    #[inline]
    pub fn shove(&self, sweep: &mut Sweep<D>, shift: Precise<D>, core: f64) {
        let share = if self.walls.is_empty() {
            1.0
        } else {
            self.clear_share(sweep, shift, |_, fit| {
                Some(greater(core * fit.radius, 0.5 * fit.skin))
            })
        };
        sweep.position += shift * share;
        sweep.deflect();
    }

    /// How much of `shift` is clear of the walls as they now stand. `radius` says how thick the
    /// body is to each, or that it passes through.
    fn clear_share(
        &self,
        sweep: &Sweep<D>,
        shift: Precise<D>,
        radius: impl Fn(&Placed<D>, Fit) -> Option<f64>,
    ) -> f64 {
        let scale = greater(self.scale(sweep), sweep.position.largest() + shift.largest());
        let path =
            BallPath { from: sweep.position, velocity: shift, radius: sweep.radius + SKIN * scale };
        let mut share = 1.0;
        self.index.tree.along(&path, &mut share, |share, place| {
            let placed = &self.walls[place];
            let fit = Fit::new(placed, sweep.radius, scale);
            let stops = placed.is_solid() && placed.applies_to(&self.world.bodies, sweep.row);
            let Some(radius) = radius(placed, fit).filter(|_| stops) else { return };
            let pose = self.pose(placed, sweep.time);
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

    /// Spends the rest of the substep for a body that has used up its stops. It waits where it is,
    /// and goes along with any moving wall that reaches it. A still wall has the last word.
    pub(super) fn ride_out(&self, sweep: &mut Sweep<D>) {
        let is_wedged = sweep.time <= 1e-9 * self.h && sweep.touches[1].is_some();
        let mut carried = Precise::ZERO;
        if sweep.bead.is_none() && !self.index.moving.is_empty() {
            let waiting = Sweep {
                velocity: Precise::ZERO,
                phase: Phase::Deflected,
                stops: 1,
                ..sweep.clone()
            };
            if let Some(Stop { time, target: Obstacle::Wall { place, .. }, .. }) =
                self.next_stop(&waiting)
            {
                let placed = &self.walls[place as usize];
                let pose = self.pose(placed, time);
                let shift = self.pose(placed, self.h).point_out(pose.point_in(sweep.position))
                    - sweep.position;
                let still =
                    |other: &Placed<D>, fit: Fit| (!other.pose.is_moving()).then_some(fit.radius);
                carried = pose.velocity_at(sweep.position);
                sweep.position += shift * self.clear_share(sweep, shift, still);
            }
        }
        if is_wedged {
            sweep.velocity = carried;
        }
        let wraps = self.world.scenery.space().wraps();
        if wraps
            && self.walls.is_empty()
            && sweep.bead.is_none()
            && !self.world.bodies.details[sweep.row].collide
        {
            // Only the seams have stopped it, so there is nothing to miss.
            sweep.position += sweep.velocity * (self.h - sweep.time);
        }
    }
}
