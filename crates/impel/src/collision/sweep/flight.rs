//! One body's way through one substep: straight legs, with a stop between each and the next.

use super::rail::Bead;
use crate::Vector;
use crate::math::Precise;
use crate::spatial::BallPath;

/// A body that has met this many things in a substep loses the rest of it.
const MOST_STOPS: u32 = 32;

/// A body's columns in the working copy.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BodyState<const D: usize> {
    pub origin: Vector<D>,
    pub offset: Vector<D>,
    pub velocity: Vector<D>,
    pub spin: f32,
    pub angle: f32,
}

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
    /// Less what resting contacts hold back.
    pub acceleration: Precise<D>,
    /// A slower impact is resting contact.
    pub calm: f64,
    pub spin: f64,
    /// What to add to its angle because its spin changed part of the way through.
    pub turn: f64,
    pub phase: Phase,
    pub is_fixed: bool,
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

    pub fn halt(&mut self) {
        if self.is_moving() {
            self.phase = Phase::Halted;
        }
    }

    pub fn set_spin(&mut self, spin: f64) {
        self.turn -= (spin - self.spin) * self.time;
        self.spin = spin;
    }
}
