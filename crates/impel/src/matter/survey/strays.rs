//! Finds the bodies that went so much further than foreseen that they may have passed through something.
//!
//! A ball at rest that is struck hard can cross a rope within the same step. The step is then taken again,
//! with a wider outlook for that ball. Between plain balls nothing is lost but an overlap, so those are let be.

use super::Survey;
use super::outlook::Thing;
use crate::Vector;
use crate::math::{clamp, min};
use crate::matter::{Outset, Solver};

/// In sizes: what has gone less far than this into something is still put out on the side that it came from.
const HARMLESS: f32 = 0.25;
/// How far it is expected to go in the next attempt, over how far it went.
const FURTHER: f32 = 1.5;

impl<const D: usize> Survey<D> {
    /// Whether there are any shapes or solid springs.
    #[inline]
    pub(in crate::matter) fn has_lines(&self) -> bool {
        self.has_shapes || !self.capsules.is_empty() || !self.sleeping_shapes.is_empty()
    }

    /// How far a body that has moved and turned so is from its expected path, if that is too far. Otherwise 0.
    #[inline]
    pub(in crate::matter) fn strayed(
        &self,
        outset: &Outset<'_, D>,
        row: usize,
        moved: Vector<D>,
        turned: f32,
    ) -> f32 {
        let (outlook, rigging) = (&self.outlooks[row], &self.riggings[row]);
        let is_shape = outset.bodies.traits[row].is_shape();
        let swing = if is_shape { outlook.radius * min(turned.abs(), 2.0) } else { 0.0 };
        let share = clamp(moved.dot(outlook.travel) / outlook.travel.length_squared(), 0.0, 1.0);
        let strayed = (moved - outlook.travel * share).length() + swing;
        let allowed = outlook.leeway + rigging.doubt + HARMLESS * outlook.trappings.size;
        if strayed > allowed { strayed } else { 0.0 }
    }

    /// Returns whether the step should be taken again.
    pub fn has_strays(&mut self, outset: &Outset<'_, D>, solver: &Solver<D>) -> bool {
        let bodies = outset.bodies;
        let known = self.strays.len();
        for &(row, strayed) in &solver.findings.strays {
            let rigging = &self.riggings[row as usize];
            let is_shape = bodies.traits[row as usize].is_shape();
            let extent = self.extents[row as usize].swept(Vector::ZERO, strayed);
            let mut is_near_a_line = is_shape || rigging.span > 0.0;
            self.each_awake(outset, extent, |thing| {
                is_near_a_line |= match thing {
                    Thing::Body(other) => bodies.traits[other as usize].is_shape(),
                    Thing::Capsule(_) => true,
                };
            });
            is_near_a_line =
                is_near_a_line || self.sleeping_shapes.iter().any(|shapes| shapes.overlaps(extent));
            if is_near_a_line {
                self.strays.push((row, FURTHER * strayed));
            }
        }
        self.strays.len() > known
    }
}
