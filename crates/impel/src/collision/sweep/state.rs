//! One body's way through one drift, and the columns that it starts from and ends in.

use super::rail::Bead;
use crate::Vector;
use crate::exec::Split;
use crate::math::Precise;
use crate::solver::{Marks, Motion};
use crate::spatial::BallPath;

/// A body that has met this many walls in a drift loses the rest of it.
const MOST_STOPS: u32 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    /// Nothing has changed its course.
    Untouched,
    Deflected,
    /// It has used up its stops.
    Halted,
    /// It left bounds that remove.
    Gone,
}

/// A surface that a body has just met.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Touch<const D: usize> {
    pub normal: Precise<D>,
    /// The surface's speed along its normal.
    pub speed: f64,
    pub time: f64,
    pub is_resting: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Sweep<const D: usize> {
    pub row: usize,
    pub radius: f64,
    /// Where it is at `time`.
    pub position: Precise<D>,
    pub time: f64,
    pub velocity: Precise<D>,
    /// Less what the walls that it rests on hold back.
    pub acceleration: Precise<D>,
    /// A slower impact is resting contact.
    pub calm: f64,
    pub spin: f64,
    /// What to add to its angle because its spin changed part of the way through.
    pub turn: f64,
    pub phase: Phase,
    pub is_fixed: bool,
    pub marks: Marks,
    pub stops: u32,
    /// The corners of its rail that it has turned.
    pub corners: u32,
    /// The last two surfaces, the latest first.
    pub touches: [Option<Touch<D>>; 2],
    /// Whether it is sliding round the inside of round bounds.
    pub glides: bool,
    pub bead: Option<Bead<D>>,
    /// Where and when the sensors last saw it.
    pub sensed: (Vector<D>, f64),
}

impl<const D: usize> Sweep<D> {
    #[inline(always)]
    pub fn is_moving(&self) -> bool {
        matches!(self.phase, Phase::Untouched | Phase::Deflected)
    }

    /// The velocity that is carrying it.
    #[inline(always)]
    pub fn drift(&self) -> Precise<D> {
        if self.is_moving() { self.velocity } else { Precise::ZERO }
    }

    #[inline(always)]
    pub fn position_at(&self, time: f64) -> Precise<D> {
        self.position + self.drift() * (time - self.time)
    }

    #[inline(always)]
    pub fn path(&self) -> BallPath<D> {
        BallPath { from: self.position, velocity: self.velocity, radius: self.radius }
    }

    /// The part of a push along `normal` that can move it.
    #[inline(always)]
    pub fn yielding(&self, normal: Precise<D>) -> Precise<D> {
        self.bead.map_or(normal, |bead| bead.tangent * bead.tangent.dot(normal))
    }

    #[inline(always)]
    pub fn deflect(&mut self) {
        if self.phase == Phase::Untouched {
            self.phase = Phase::Deflected;
        }
    }

    /// Counts a stop against its allowance.
    pub fn count_stop(&mut self) {
        self.deflect();
        self.stops += 1;
        if self.stops >= MOST_STOPS {
            self.halt();
        }
    }

    /// Takes a blow from another body, which lifts it off whatever it was resting on.
    #[inline]
    pub fn strike(&mut self, change: Precise<D>) {
        self.velocity += change;
        self.touches = [None; 2];
        self.glides = false;
        self.stops = self.stops.max(1);
        self.deflect();
    }

    pub fn halt(&mut self) {
        if self.is_moving() {
            self.phase = Phase::Halted;
        }
    }

    pub fn set_spin(&mut self, spin: f64) {
        self.turn -= (spin - self.spin) * self.time;
        self.spin = spin;
    }

    /// Notes that it has touched something immovable, which had this velocity and bounce.
    #[inline]
    pub fn brace(&mut self, velocity: Precise<D>, restitution: f64) {
        self.marks.is_braced = true;
        self.marks.is_driven |= velocity != Precise::ZERO || restitution > 1.0;
    }
}

/// The columns that sweeps read and write, for some of the bodies of a working copy.
pub(crate) struct StateColumns<'a, const D: usize> {
    pub origin: [&'a mut [f32]; D],
    pub offset: [&'a mut [f32]; D],
    pub velocity: [&'a mut [f32]; D],
    pub acceleration: [&'a mut [f32]; D],
    pub spin: &'a mut [f32],
    pub angle: &'a mut [f32],
    pub marks: &'a mut [Marks],
}

impl<'a, const D: usize> StateColumns<'a, D> {
    /// All of a working copy's, with its rows.
    pub fn of(motion: &'a mut Motion<D>) -> (Self, &'a crate::bodies::Rows) {
        let columns = Self {
            origin: motion.origin.slices_mut(),
            offset: motion.offset.slices_mut(),
            velocity: motion.velocity.slices_mut(),
            acceleration: motion.acceleration.slices_mut(),
            spin: &mut motion.spin,
            angle: &mut motion.angle,
            marks: &mut motion.marks,
        };
        (columns, &motion.rows)
    }
}

impl<const D: usize> Split for StateColumns<'_, D> {
    fn split(self, row: usize) -> (Self, Self) {
        let vectors = (self.origin, self.offset, self.velocity, self.acceleration);
        let (head, tail) = (vectors, self.spin, self.angle, self.marks).split(row);
        let whole = |((origin, offset, velocity, acceleration), spin, angle, marks)| Self {
            origin,
            offset,
            velocity,
            acceleration,
            spin,
            angle,
            marks,
        };
        (whole(head), whole(tail))
    }
}

#[inline(always)]
pub(super) fn read<const D: usize>(columns: &[&mut [f32]; D], place: usize) -> Vector<D> {
    Vector::from_fn(|axis| columns[axis][place])
}

#[inline(always)]
pub(super) fn write<const D: usize>(
    columns: &mut [&mut [f32]; D],
    place: usize,
    vector: Vector<D>,
) {
    (0..D).for_each(|axis| columns[axis][place] = vector[axis]);
}
