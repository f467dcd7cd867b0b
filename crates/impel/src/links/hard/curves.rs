//! What each hard link's length gains as it turns in a drift: the `curve` of [`linkage`](super::linkage).
//!
//! It depends on the velocities that the system finds, so it is taken from one solution for the next.

use super::linkage::{Duty, Strand};
use super::{Element, HardLinks};
use crate::links::spring_element::{Span, SpringElement};
use crate::math::{Precise, greater, lesser};
use crate::solver::{Motion, Substep, System};

/// The curves have settled when none changes by this share of its link's length, near `f32`'s rounding.
const SETTLED_STRAIN: f64 = 2e-7;

/// The most curve that a link allows for, over its length. One that turns further in a substep is left
/// long, and is shortened along its new line, which loses energy but is stable.
const MOST_CURVE: f64 = 0.25;

impl<const D: usize> Strand<D> {
    /// How much more its error will grow in the drift than its speed says, with the system's changes.
    #[inline]
    fn find_curve(
        &self,
        spring: &SpringElement,
        motion: &Motion<D>,
        system: &System<D>,
        h: f64,
    ) -> f64 {
        let (mut travel, mut arm_curve) = (Precise::ZERO, Precise::ZERO);
        for (end, place, sign) in [(0, spring.a, -1.0), (1, spring.b, 1.0)] {
            let (change, spin_change) = system.change(place);
            travel += (Precise::from(motion.velocity.get(place)) + change) * (sign * h);
            if spring.offsets.is_some() {
                let arm = Precise::from(self.span.arms[end]) * sign;
                let turn = (f64::from(motion.spin[place]) + spin_change) * h;
                let (sin, cos) = libm::sincos(turn);
                travel += arm.perpendicular() * turn;
                arm_curve += arm.perpendicular() * (sin - turn) + arm * (cos - 1.0);
            }
        }
        if self.duty == Duty::Pin {
            return arm_curve.dot(self.direction);
        }
        let (length, shift) = (f64::from(self.span.length), travel + arm_curve);
        let along = shift.dot(self.direction);
        let across_squared = greater(shift.dot(shift) - along * along, 0.0);
        let ahead = greater(length + along, 0.5 * length);
        let turning = across_squared / ((ahead * ahead + across_squared).sqrt() + ahead);
        lesser(turning, MOST_CURVE * length) + arm_curve.dot(self.direction)
    }

    #[inline]
    fn set_curve(&mut self, curve: f64, system: &mut System<D>) {
        self.curve = curve;
        system.want(self.constraint, self.wanted - self.pull_rate * curve);
    }
}

impl<const D: usize> HardLinks<D> {
    /// Takes the curves from the system's present solution. Returns the largest change in one, over
    /// what counts as settled.
    pub fn find_curves(
        &mut self,
        motion: &Motion<D>,
        substep: Substep,
        system: &mut System<D>,
    ) -> f64 {
        let mut unsettled = 0.0;
        for strand in self.strands.iter_mut().filter(|strand| strand.pull_rate > 0.0) {
            if let Element::Spring(spring) = &self.links[strand.link].element {
                let curve = strand.find_curve(spring, motion, system, substep.h.into());
                let change = (curve - strand.curve).abs();
                strand.set_curve(curve, system);
                let Span { arms, length, .. } = strand.span;
                let size = f64::from(length + arms[0].length() + arms[1].length());
                unsettled = greater(change / (SETTLED_STRAIN * size), unsettled);
            }
        }
        unsettled
    }

    /// The part of the system's [`energy_given`](System::energy_given) that it leaves out, as it takes the
    /// curves for something that drives the links.
    pub fn work_of_curves(&self, system: &System<D>) -> f64 {
        self.strands
            .iter()
            .map(|strand| -strand.pull_rate * strand.curve * system.impulse(strand.constraint))
            .sum()
    }

    /// Makes every link want what it would with no curve, which can only lose energy.
    pub fn drop_curves(&mut self, system: &mut System<D>) {
        self.strands.iter_mut().for_each(|strand| strand.set_curve(0.0, system));
    }
}
