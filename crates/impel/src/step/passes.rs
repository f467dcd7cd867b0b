//! The close passes of a cohort, whose pulls are found again in every substep.
//!
//! A free body's velocity is half a step behind its position, and a body in an island has both of one
//! moment. So as a pair comes near, the lag in its own pull must fade from half a step to nothing. It
//! does so as a function of distance alone, and what is lost on the way in is given back on the way out.

use super::Inputs;
use super::roster::Roster;
use crate::Vector;
use crate::forces::{ClosePass, Partner};
use crate::solver::{Forces, Motion, Substep};

struct SeatedPass<const D: usize> {
    pass: ClosePass<D>,
    place: usize,
    /// The partner's place, if it is pulled too.
    other: Option<usize>,
}

#[derive(Default)]
pub(super) struct Passes<const D: usize>(Vec<SeatedPass<D>>);

/// Gives each cohort its passes.
pub(super) fn hand_out<const D: usize>(passes: &[ClosePass<D>], roster: &mut Roster<D>) {
    roster.cohorts.iter_mut().for_each(|cohort| cohort.passes.0.clear());
    for &pass in passes {
        let Some(seat) = roster.seat_of(pass.row) else { continue };
        let other = match pass.partner {
            Partner::Body(row) => roster.seat_of(row).map(|seat| seat.place as usize),
            Partner::Path { .. } => None,
        };
        roster.cohorts[seat.cohort as usize].passes.0.push(SeatedPass {
            pass,
            place: seat.place as usize,
            other,
        });
    }
}

impl<const D: usize> SeatedPass<D> {
    /// From its body to the partner, `elapsed` seconds into the step.
    #[inline]
    fn offset(&self, inputs: &Inputs<'_, D>, motion: &Motion<D>, elapsed: f32) -> Vector<D> {
        let space = &inputs.context.space;
        match (self.other, self.pass.partner) {
            (Some(other), _) => motion.separation(space, self.place, other),
            (None, Partner::Path { position, velocity }) => {
                space.offset(motion.origin.get(self.place), position)
                    + (velocity * elapsed - motion.offset.get(self.place))
            }
            (None, Partner::Body(_)) => Vector::ZERO,
        }
    }

    #[inline]
    fn bodies(&self) -> impl Iterator<Item = (usize, f32)> {
        [(self.place, 1.0)].into_iter().chain(self.other.map(|other| (other, -1.0)))
    }
}

impl<const D: usize> Passes<D> {
    #[inline]
    pub fn add_forces(
        &self,
        inputs: &Inputs<'_, D>,
        motion: &Motion<D>,
        substep: Substep,
        total: &mut Forces<D>,
    ) {
        let elapsed = (substep.start - inputs.context.time) as f32;
        for seated in &self.0 {
            let force = &*inputs.context.forces[seated.pass.force].applied.force;
            let pull = seated.pass.pull(
                &|distance| force.erased_pull(distance),
                seated.offset(inputs, motion, elapsed),
                substep.h,
                substep.dt,
            );
            seated.bodies().for_each(|(place, sign)| total.linear.add(place, pull * sign));
        }
    }

    /// Makes up the lag as the step starts, or takes it off again as it ends.
    pub fn shift_lag(&self, inputs: &Inputs<'_, D>, motion: &mut Motion<D>, is_end: bool) {
        let dt = inputs.context.dt;
        for seated in &self.0 {
            // A body that is held up is not falling, and would only seem to rise.
            if is_end && seated.bodies().any(|(place, _)| motion.marks[place].is_leaning) {
                continue;
            }
            let force = &*inputs.context.forces[seated.pass.force].applied.force;
            let offset = seated.offset(inputs, motion, if is_end { dt } else { 0.0 });
            let impulse =
                seated.pass.lagging_impulse(&|distance| force.erased_pull(distance), offset, dt);
            for (place, sign) in seated.bodies() {
                motion.velocity.add(
                    place,
                    impulse * (motion.inverse_mass[place] * if is_end { -sign } else { sign }),
                );
            }
        }
    }
}
