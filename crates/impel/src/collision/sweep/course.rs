//! What all the sweeps of a substep share, and how one starts, goes on and ends.

use super::clearance::Clearance;
use super::flight::{BodyState, Phase, Sweep};
use super::search::{Obstacle, Stop};
use crate::collision::BoundsKind;
use crate::collision::edge::Edge;
use crate::collision::geometry::Pose;
use crate::collision::walls::{Index, Placed};
use crate::math::Precise;
use crate::step::Substep;
use crate::{BodyId, Event, Party, Vector, World};

/// What is the same for every sweep of a substep. Times are from the substep's start.
pub(crate) struct SweepContext<'a, const D: usize> {
    pub world: &'a World<D>,
    pub walls: &'a [Placed<D>],
    pub index: &'a Index<D>,
    pub clearance: &'a Clearance<D>,
    pub edge: Option<Edge<D>>,
    pub substep: Substep,
    pub h: f64,
    pub dt: f64,
    /// The time from the step's start to the substep's.
    elapsed: f64,
    /// If not, a launch is spared reading the body's details.
    has_rails: bool,
}

impl<'a, const D: usize> SweepContext<'a, D> {
    pub fn new(
        world: &'a World<D>,
        clearance: &'a Clearance<D>,
        has_rails: bool,
        substep: Substep,
    ) -> Self {
        let walls = &world.scenery.walls;
        Self {
            world,
            walls: &walls.list,
            index: walls.index(world.dt()),
            clearance,
            edge: world.bounds().map(Edge::of),
            substep,
            h: substep.h.into(),
            dt: substep.dt.into(),
            has_rails,
            elapsed: substep.start - world.time(),
        }
    }

    #[inline(always)]
    pub fn id(&self, sweep: &Sweep<D>) -> BodyId {
        self.world.bodies.id[sweep.row]
    }

    #[inline(always)]
    pub fn pose(&self, placed: &Placed<D>, time: f64) -> Pose<D> {
        match placed.pose.is_moving() {
            false => placed.pose,
            // As rounded, so that a body is in the same place on the wall when the next step starts.
            true if self.substep.is_last && time == self.h => placed.next_pose(self.world.dt()),
            true => placed.pose.after(self.elapsed + time),
        }
    }

    /// The bounds, if they hold this body in.
    #[inline(always)]
    pub fn solid_edge(&self, sweep: &Sweep<D>) -> Option<&Edge<D>> {
        self.edge.as_ref().filter(|edge| edge.is_solid() && !sweep.is_fixed)
    }

    /// How far the true velocity at `time` is from the one that carries a body through the substep,
    /// which is the true one at its middle.
    #[inline(always)]
    pub fn lag(&self, sweep: &Sweep<D>, time: f64) -> Precise<D> {
        sweep.acceleration * (time - 0.5 * self.h)
    }

    #[inline(always)]
    pub fn launch(&self, row: usize, slot: &BodyState<D>, acceleration: Vector<D>) -> Sweep<D> {
        let (bodies, acceleration) = (&self.world.bodies, Precise::from(acceleration));
        let mut sweep = Sweep {
            row,
            radius: bodies.radius[row].into(),
            position: Precise::from(slot.origin) + slot.offset.into(),
            time: 0.0,
            velocity: slot.velocity.into(),
            acceleration,
            calm: 2.0 * acceleration.length() * self.dt,
            spin: slot.spin.into(),
            turn: 0.0,
            phase: Phase::Untouched,
            is_fixed: bodies.fixed[row],
            stops: 0,
            corners: 0,
            touches: [None; 2],

            glides: false,
            bead: None,
            sensed: (slot.origin + slot.offset, 0.0),
        };
        if self.has_rails
            && let Some(rail) = &bodies.details[row].rail
        {
            self.board(&mut sweep, rail);
        }
        if self.confine(&mut sweep) {
            sweep.sensed.0 = sweep.position.narrow();
        }
        sweep
    }

    /// Carries a body in a straight line until `time`.
    #[inline]
    pub fn travel(&self, sweep: &mut Sweep<D>, time: f64, events: &mut Vec<Event<D>>) {
        if sweep.is_moving() {
            (sweep.position, sweep.time) = (sweep.position_at(time), time);
            self.sense(sweep, events);
        }
    }

    /// Carries a body to a stop, and deals with it.
    pub fn meet(&self, sweep: &mut Sweep<D>, stop: Stop<D>, events: &mut Vec<Event<D>>) {
        self.travel(sweep, stop.time, events);
        match stop.target {
            Obstacle::Overlap => self.free(sweep),
            Obstacle::Wall { place, piece } => {
                self.meet_wall(sweep, place, piece, stop.gap, events)
            }
            Obstacle::Side(side) => self.meet_side(sweep, side, events),
            Obstacle::Corner => self.turn_corner(sweep),
        }
        sweep.count_stop();
    }

    /// Ends the substep, and writes where the body has got to.
    #[inline]
    pub fn land(&self, sweep: &mut Sweep<D>, slot: &mut BodyState<D>, events: &mut Vec<Event<D>>) {
        match sweep.phase {
            // The same sum as for a body that was never swept, so that which are swept cannot matter.
            Phase::Untouched => {
                slot.offset += slot.velocity * self.substep.h;
                sweep.position = Precise::from(slot.origin) + slot.offset.into();
            }
            Phase::Deflected => sweep.position = sweep.position_at(self.h),
            Phase::Halted => self.ride_out(sweep),
            Phase::Gone => {}
        }
        sweep.time = self.h;
        if sweep.glides {
            self.end_glide(sweep);
        }
        if sweep.phase != Phase::Gone {
            self.sense(sweep, events);
            let end = sweep.position;
            if self.confine(sweep) && self.is_across_seam(end, sweep.position) {
                events.push(self.crossing(sweep, Party::Bounds, end, self.h, false));
            }
        }
        if sweep.phase != Phase::Untouched {
            // Moving the origin keeps the rounding in proportion to where the body now is.
            slot.origin = sweep.position.narrow();
            slot.offset = (sweep.position - slot.origin.into()).narrow();
            slot.velocity = sweep.velocity.narrow();
            (slot.spin, slot.angle) = (sweep.spin as f32, slot.angle + sweep.turn as f32);
        }
    }

    /// Whether only rounding took a body over a seam, so that no stop has reported it.
    fn is_across_seam(&self, from: Precise<D>, to: Precise<D>) -> bool {
        let period = self.world.scenery.space().period;
        (0..D).any(|axis| from[axis] - to[axis] > 0.99 * f64::from(period[axis]))
    }

    /// Puts a body that is outside the bounds, or past the end of its rail's segment, back. Returns whether it had to.
    #[inline]
    pub fn confine(&self, sweep: &mut Sweep<D>) -> bool {
        let inside = match &self.edge {
            _ if sweep.bead.is_some() => self.seat(sweep),
            Some(edge) if edge.kind == BoundsKind::Wrap => {
                edge.wrapped(sweep.position, sweep.velocity)
            }
            Some(edge) if edge.is_solid() && !sweep.is_fixed => {
                edge.clamped(sweep.position, sweep.radius)
            }
            _ => return false,
        };
        let is_moved = inside != sweep.position;
        if is_moved {
            sweep.position = inside;
            sweep.deflect();
        }
        is_moved
    }
}
