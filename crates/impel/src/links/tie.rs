//! A spring, compiled for stepping.

use super::{Acts, DampingMode, SpringRecord};
use crate::Vector;
use crate::math::{max, min};

/// A spring between two nodes.
#[derive(Clone, Debug)]
pub(super) struct Tie {
    pub a: usize,
    pub b: usize,
    /// At this moment, if it is driven.
    pub rest: f32,
    pub stiffness: f32,
    pub damping: f32,
    pub acts: Acts,
    pub full_damping: bool,
    pub driven: bool,
    pub offsets: Option<[Vector<2>; 2]>,
    pub break_force: f32,
    /// The force that tore it in this step. From then on it does nothing.
    pub torn_by: Option<f32>,
}

/// A tie's geometry at one moment.
pub(super) struct Pose<const D: usize> {
    /// From each body's centre to where the spring is tied.
    pub arms: [Vector<D>; 2],
    /// From `a` to `b`.
    pub direction: Vector<D>,
    pub stretch: f32,
}

impl Tie {
    pub fn new(
        spring: &SpringRecord,
        [a, b]: [usize; 2],
        (stiffness, damping): (f32, f32),
    ) -> Self {
        let special = spring.special.as_deref();
        let offsets = special
            .map(|spring| [spring.a_offset, spring.b_offset])
            .filter(|offsets| *offsets != [None; 2]);
        Self {
            a,
            b,
            rest: spring.rest,
            stiffness,
            damping,
            acts: special.map_or(Acts::Both, |spring| spring.acts),
            full_damping: special.is_some_and(|spring| spring.damping_mode == DampingMode::Full),
            driven: special.is_some_and(|spring| spring.drive.is_some()),
            offsets: offsets.map(|offsets| offsets.map(Option::unwrap_or_default)),
            break_force: special.and_then(|spring| spring.break_force).unwrap_or(f32::INFINITY),
            torn_by: None,
        }
    }

    /// Whether the vector kernel can take it.
    pub fn is_plain(&self) -> bool {
        self.acts == Acts::Both
            && !self.full_damping
            && !self.driven
            && self.offsets.is_none()
            && self.break_force.is_infinite()
    }

    /// What is left of a pull, positive or negative, once a rope or a strut has had its say.
    /// Nothing at all if it is slack.
    #[inline]
    pub fn allow(&self, stretch: f32, pull: f32) -> Option<f32> {
        match self.acts {
            Acts::Both => Some(pull),
            Acts::Pull => (stretch > 0.0).then_some(max(pull, 0.0)),
            Acts::Push => (stretch < 0.0).then_some(min(pull, 0.0)),
        }
    }

    /// `separation` is from centre to centre, and `angle` gives a node's.
    #[inline(always)]
    pub fn pose<const D: usize>(
        &self,
        separation: Vector<D>,
        angle: impl Fn(usize) -> f32,
    ) -> Pose<D> {
        let (arms, span) = match self.offsets {
            Some([a, b]) => {
                let arms: [Vector<D>; 2] =
                    [a.rotate(angle(self.a)).resize(), b.rotate(angle(self.b)).resize()];
                (arms, separation + (arms[1] - arms[0]))
            }
            None => ([Vector::ZERO; 2], separation),
        };
        let (direction, length) = span.direction_and_length();
        Pose { arms, direction, stretch: length - self.rest }
    }
}
