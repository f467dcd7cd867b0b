//! A spring, compiled for a working copy of the bodies.

use super::{Acts, DampingMode, Drive, SpringRecord};
use crate::Vector;
use crate::math::Space;
use crate::solver::Motion;

#[derive(Clone, Debug)]
pub(super) struct SpringElement {
    /// The places of its bodies.
    pub a: usize,
    pub b: usize,
    rest: f32,
    pub drive: Option<Drive>,
    pub stiffness: f32,
    pub damping: f32,
    pub is_rigid: bool,
    pub acts: Acts,
    pub full_damping: bool,
    pub offsets: Option<[Vector<2>; 2]>,
    pub break_force: f32,
    /// Whether it has torn in this step. From then on it does nothing.
    pub is_torn: bool,
}

/// Where a spring lies at one moment.
#[derive(Clone, Copy)]
pub(super) struct Span<const D: usize> {
    /// From each body's centre to where the spring is tied.
    pub arms: [Vector<D>; 2],
    /// From its end on `a` to its end on `b`.
    pub direction: Vector<D>,
    pub length: f32,
}

/// A spring that has torn in this step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tear {
    /// Its place in the world's list.
    pub spring: usize,
    pub bodies: [usize; 2],
    pub force: f32,
}

impl SpringElement {
    pub fn new(
        spring: &SpringRecord,
        [a, b]: [usize; 2],
        (stiffness, damping): (f32, f32),
    ) -> Self {
        let special = spring.special.as_deref();
        Self {
            a,
            b,
            rest: spring.rest,
            drive: spring.drive(),
            stiffness,
            damping,
            is_rigid: special.is_some_and(|spring| spring.rigid),
            acts: special.map_or(Acts::Both, |spring| spring.acts),
            full_damping: special.is_some_and(|spring| spring.damping_mode == DampingMode::Full),
            offsets: spring.offsets(),
            break_force: spring.break_force,
            is_torn: false,
        }
    }

    /// Whether the vector kernel can take it.
    pub fn is_plain(&self) -> bool {
        self.acts == Acts::Both
            && !self.full_damping
            && self.drive.is_none()
            && self.offsets.is_none()
    }

    #[inline(always)]
    pub fn rest_at(&self, time: f64) -> f32 {
        self.drive.map_or(self.rest, |drive| self.rest * drive.factor(time))
    }

    /// As [`Acts::allow`], and nothing once it has torn.
    #[inline]
    pub fn allow(&self, stretch: f32, pull: f32) -> Option<f32> {
        if self.is_torn { None } else { self.acts.allow(stretch, pull) }
    }

    /// `separation` is from centre to centre, and `angle` gives the angle of the body at a place.
    #[inline(always)]
    pub fn span<const D: usize>(
        &self,
        separation: Vector<D>,
        angle: impl Fn(usize) -> f32,
    ) -> Span<D> {
        let mut arms = [Vector::ZERO; 2];
        let mut between = separation;
        if let Some([a, b]) = self.offsets {
            arms = [a.rotate(angle(self.a)).resize(), b.rotate(angle(self.b)).resize()];
            between += arms[1] - arms[0];
        }
        let (direction, length) = between.direction_and_length();
        Span { arms, direction, length }
    }

    #[inline(always)]
    pub fn span_in<const D: usize>(&self, motion: &Motion<D>, space: &Space<D>) -> Span<D> {
        self.span(motion.separation(space, self.a, self.b), |place| motion.angle[place])
    }

    /// The velocity of its end on `b`, as seen from its end on `a`.
    #[inline(always)]
    pub fn parting<const D: usize>(&self, span: &Span<D>, motion: &Motion<D>) -> Vector<D> {
        let at = |place, arm: Vector<D>| {
            motion.velocity.get(place) + arm.perpendicular() * motion.spin[place]
        };
        at(self.b, span.arms[1]) - at(self.a, span.arms[0])
    }

    /// The force on `a`, by Hooke's law.
    #[inline]
    pub fn force<const D: usize>(
        &self,
        span: &Span<D>,
        stretch: f32,
        motion: &Motion<D>,
    ) -> Vector<D> {
        let parting = self.parting(span, motion);
        let along = parting.dot(span.direction);
        match self.allow(stretch, self.stiffness * stretch + self.damping * along) {
            Some(pull) if self.full_damping => {
                span.direction * pull + (parting - span.direction * along) * self.damping
            }
            Some(pull) => span.direction * pull,
            None => Vector::ZERO,
        }
    }

    /// How fast its length changes for a unit impulse along `direction`.
    #[inline(always)]
    pub fn give<const D: usize>(
        &self,
        span: &Span<D>,
        direction: Vector<D>,
        motion: &Motion<D>,
    ) -> f32 {
        let mut give = motion.inverse_mass[self.a] + motion.inverse_mass[self.b];
        if self.offsets.is_some() {
            for (place, arm) in [self.a, self.b].into_iter().zip(span.arms) {
                let lever = arm.cross(direction).z();
                give += motion.inverse_inertia[place] * lever * lever;
            }
        }
        give
    }
}
