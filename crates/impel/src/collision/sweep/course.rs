//! What all the flights of a substep share, and how one starts, goes on and ends.

use super::clearance::Clearance;
use super::flight::{Flight, Phase, Slot};
use super::search::{Stop, Target};
use crate::collision::BoundsKind;
use crate::collision::edge::Edge;
use crate::collision::geometry::{Pose, Wide};
use crate::collision::walls::{Index, Placed};
use crate::step::Substep;
use crate::{BodyId, Event, Party, Vector, World};

/// What is the same for every flight of a substep. Times are from the substep's start.
pub(crate) struct Course<'a, const D: usize> {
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

impl<'a, const D: usize> Course<'a, D> {
    pub fn new(
        world: &'a World<D>,
        clearance: &'a Clearance<D>,
        has_rails: bool,
        substep: Substep,
    ) -> Self {
        let walls = &world.collisions.walls;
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
    pub fn id(&self, flight: &Flight<D>) -> BodyId {
        self.world.bodies.id[flight.row]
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
    pub fn solid_edge(&self, flight: &Flight<D>) -> Option<&Edge<D>> {
        self.edge.as_ref().filter(|edge| edge.is_solid() && !flight.is_fixed)
    }

    /// How far the true velocity at `time` is from the one that carries a body through the substep,
    /// which is the true one at its middle.
    #[inline(always)]
    pub fn lag(&self, flight: &Flight<D>, time: f64) -> Wide<D> {
        flight.acceleration * (time - 0.5 * self.h)
    }

    #[inline(always)]
    pub fn launch(&self, row: usize, slot: &Slot<D>, acceleration: Vector<D>) -> Flight<D> {
        let (bodies, acceleration) = (&self.world.bodies, Wide::from(acceleration));
        let mut flight = Flight {
            row,
            radius: bodies.radius[row].into(),
            position: Wide::from(slot.origin) + slot.offset.into(),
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
            self.board(&mut flight, rail);
        }
        if self.confine(&mut flight) {
            flight.sensed.0 = flight.position.narrow();
        }
        flight
    }

    /// Carries a body in a straight line until `time`.
    #[inline]
    pub fn travel(&self, flight: &mut Flight<D>, time: f64, events: &mut Vec<Event<D>>) {
        if flight.is_moving() {
            (flight.position, flight.time) = (flight.position_at(time), time);
            self.sense(flight, events);
        }
    }

    /// Carries a body to a stop, and deals with it.
    pub fn meet(&self, flight: &mut Flight<D>, stop: Stop<D>, events: &mut Vec<Event<D>>) {
        self.travel(flight, stop.time, events);
        match stop.target {
            Target::Overlap => self.free(flight),
            Target::Wall { place, piece } => self.meet_wall(flight, place, piece, stop.gap, events),
            Target::Side(side) => self.meet_side(flight, side, events),
            Target::Corner => self.turn_corner(flight),
        }
        flight.count_stop();
    }

    /// Ends the substep, and writes where the body has got to.
    #[inline]
    pub fn land(&self, flight: &mut Flight<D>, slot: &mut Slot<D>, events: &mut Vec<Event<D>>) {
        match flight.phase {
            // The same sum as for a body that was never swept, so that which are swept cannot matter.
            Phase::Untouched => {
                slot.offset += slot.velocity * self.substep.h;
                flight.position = Wide::from(slot.origin) + slot.offset.into();
            }
            Phase::Deflected => flight.position = flight.position_at(self.h),
            Phase::Halted => self.ride_out(flight),
            Phase::Gone => {}
        }
        flight.time = self.h;
        if flight.glides {
            self.end_glide(flight);
        }
        if flight.phase != Phase::Gone {
            self.sense(flight, events);
            let end = flight.position;
            if self.confine(flight) && self.is_across_seam(end, flight.position) {
                events.push(self.crossing(flight, Party::Bounds, end, self.h, false));
            }
        }
        if flight.phase != Phase::Untouched {
            // Moving the origin keeps the rounding in proportion to where the body now is.
            slot.origin = flight.position.narrow();
            slot.offset = (flight.position - slot.origin.into()).narrow();
            slot.velocity = flight.velocity.narrow();
            (slot.spin, slot.angle) = (flight.spin as f32, slot.angle + flight.turn as f32);
        }
    }

    /// Whether only rounding took a body over a seam, so that no stop has reported it.
    fn is_across_seam(&self, from: Wide<D>, to: Wide<D>) -> bool {
        let period = self.world.collisions.space().period;
        (0..D).any(|axis| from[axis] - to[axis] > 0.99 * f64::from(period[axis]))
    }

    /// Puts a body that is outside the bounds, or past the end of its rail's segment, back. Returns whether it had to.
    #[inline]
    pub fn confine(&self, flight: &mut Flight<D>) -> bool {
        let inside = match &self.edge {
            _ if flight.bead.is_some() => self.seat(flight),
            Some(edge) if edge.kind == BoundsKind::Wrap => {
                edge.wrapped(flight.position, flight.velocity)
            }
            Some(edge) if edge.is_solid() && !flight.is_fixed => {
                edge.clamped(flight.position, flight.radius)
            }
            _ => return false,
        };
        let is_moved = inside != flight.position;
        if is_moved {
            flight.position = inside;
            flight.deflect();
        }
        is_moved
    }
}
