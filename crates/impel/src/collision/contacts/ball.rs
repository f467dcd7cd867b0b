//! What is read of a member for each of its pairs, kept small so that it stays in the cache.

use crate::collision::sweep::{Phase, Sweep, SweepContext};
use crate::collision::tolerances::{LEAST_SIZE, NEAR, SPEED_ROUNDING};
use crate::math::{Precise, Space, greater, lesser};
use crate::spatial::Aabb;

#[derive(Clone, Copy, Debug)]
pub(super) struct Ball<const D: usize> {
    /// Where its present leg would have been at the drift's start.
    pub origin: Precise<D>,
    pub drift: Precise<D>,
    pub radius: f32,
    /// A surface within this of its own is near enough for the solver.
    pub margin: f32,
    calm: f32,
    restitution: f32,
    pub inverse_mass: f32,
    /// Whether an impact can change where it goes.
    pub is_free: bool,
    /// Whether it meets other bodies. One that has left the world does not.
    pub collides: bool,
    pub is_on_rail: bool,
}

impl<const D: usize> Ball<D> {
    #[inline]
    pub fn of(context: &SweepContext<'_, D>, sweep: &Sweep<D>) -> Self {
        let bodies = context.bodies;
        // Half of a resting contact's drift is what one kick can close.
        let margin = lesser(NEAR * sweep.radius + 0.5 * sweep.calm * context.h, sweep.radius);
        let mut ball = Self {
            origin: Precise::ZERO,
            drift: Precise::ZERO,
            radius: sweep.radius as f32,
            margin: margin as f32,
            calm: sweep.calm as f32,
            restitution: bodies.details[sweep.row].restitution,
            inverse_mass: bodies.inverse_mass(sweep.row),
            is_free: false,
            collides: bodies.traits[sweep.row].collides(),
            is_on_rail: sweep.bead.is_some(),
        };
        ball.follow(sweep);
        ball
    }

    /// Takes up a sweep's present leg.
    #[inline(always)]
    pub fn follow(&mut self, sweep: &Sweep<D>) {
        self.origin = sweep.position_at(0.0);
        self.drift = sweep.drift();
        self.is_free = sweep.is_moving() && !sweep.is_fixed;
        self.collides &= sweep.phase != Phase::Gone;
    }

    /// The box of its path between two times, and of all within `margin` of it.
    #[inline(always)]
    pub fn path_box(&self, [from, until]: [f64; 2], margin: f32) -> Aabb<D> {
        if !self.collides {
            return Aabb::EMPTY;
        }
        Aabb::around(
            self.origin + self.drift * from,
            self.origin + self.drift * until,
            (self.radius + margin).into(),
        )
    }
}

/// Two balls at one moment, as the first sees the second.
pub(super) struct Encounter<const D: usize> {
    pub offset: Precise<D>,
    pub velocity: Precise<D>,
    /// The distance at which they touch.
    pub reach: f64,
    /// The length that overlaps are measured against.
    pub size: f64,
    margin: f64,
    /// A slower impact is resting contact.
    pub calm: f64,
    pub restitution: f64,
}

impl<const D: usize> Encounter<D> {
    #[inline(always)]
    pub fn new(a: &Ball<D>, b: &Ball<D>, space: &Space<D>, time: f64) -> Self {
        let velocity = b.drift - a.drift;
        let mut offset = b.origin - a.origin + velocity * time;
        for axis in 0..D {
            let period = f64::from(space.period[axis]);
            if offset[axis].abs() > 0.5 * period {
                offset[axis] -= period * libm::round(offset[axis] / period);
            }
        }
        let (first, second) = (f64::from(a.radius), f64::from(b.radius));
        let rounding = SPEED_ROUNDING * greater(a.drift.largest(), b.drift.largest());
        Self {
            offset,
            velocity,
            reach: first + second,
            size: greater(lesser(first, second), LEAST_SIZE * (first + second)),
            margin: f64::from(a.margin + b.margin),
            calm: greater(a.calm.into(), b.calm.into()) + rounding,
            restitution: f64::from(a.restitution) * f64::from(b.restitution),
        }
    }

    #[inline(always)]
    pub fn is_near(&self) -> bool {
        self.offset.dot(self.offset) < (self.reach + self.margin) * (self.reach + self.margin)
    }
}
