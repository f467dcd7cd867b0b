//! Fourth-order Runge-Kutta for physical forces and links, with steering held.
//!
//! It gives a mean velocity for the substep and a final one. Bodies are swept at the mean, as Euler's
//! are at theirs, and the difference is added afterwards. Damping, resistance and the speed limit act
//! once on the final velocity, as in Euler, so they are only first order.

use fearless_simd::Level;

use super::cohort::{Cohort, Shared};
use super::{Inputs, Loads, kick};
use crate::bodies::Kinematics;
use crate::solver::{Motion, Substep};

use crate::math::{RK4_STAGES, clamp};
use crate::{Context, Vector};

#[derive(Default)]
pub(super) struct Rk4<const D: usize> {
    bodies: Vec<Stages<D>>,
    trial: Kinematics<D>,
}

/// A linear quantity with its angular twin.
#[derive(Clone, Copy, Default)]
struct Twin<const D: usize>(Vector<D>, f32);

impl<const D: usize> Twin<D> {
    fn plus(self, other: Self, times: f32) -> Self {
        Self(self.0 + other.0 * times, self.1 + other.1 * times)
    }

    fn velocity(motion: &Motion<D>, index: usize) -> Self {
        Self(motion.velocity.get(index), motion.spin[index])
    }

    fn within_speed_limit(self, motion: &Motion<D>, index: usize) -> Self {
        motion.max_speed.get(index).map_or(self, |&most| Self(self.0.limit(most), self.1))
    }

    fn set_velocity(self, motion: &mut Motion<D>, index: usize) {
        motion.velocity.set(index, self.0);
        motion.spin[index] = self.1;
    }

    fn set_place(self, motion: &mut Motion<D>, index: usize) {
        motion.offset.set(index, self.0);
        motion.angle[index] = self.1;
    }
}

#[derive(Clone, Copy, Default)]
struct Stages<const D: usize> {
    /// As the substep starts.
    place: Twin<D>,
    velocity: Twin<D>,
    /// At the latest stage.
    acceleration: Twin<D>,
    /// Weighted sums over the stages.
    mean_gain: Twin<D>,
    mean_acceleration: Twin<D>,
    /// The velocity of the sweep, and the final velocity less that.
    swept: Twin<D>,
    extra: Twin<D>,
}

impl<const D: usize> Rk4<D> {
    /// The cohort holds every body but matter. An error is the row of one that went wrong.
    pub fn run(
        &mut self,
        cohort: &mut Cohort<D>,
        loads: &mut Loads<D>,
        shared: &mut Shared<'_, D>,
    ) -> Result<(), usize> {
        let context = shared.inputs.context;
        self.trial.columns_mut().for_each(|column| column.resize(context.bodies.len(), 0.0));
        if shared.inputs.has_matter() {
            // Matter is in cohorts of its own, and forces see it as the step began.
            self.trial.clone_from(context.state);
        }
        for substep in
            Substep::all(context.time, context.settings.dt(), cohort.pace.substeps, false)
        {
            let known_tears = cohort.network.tears.len();
            self.find_means(shared.inputs, cohort, loads, substep)?;
            self.prepare_sweep(cohort, substep, context.level);
            cohort.report_tears(known_tears, substep.start, shared);
            shared.context.enter(substep);
            cohort.travel(shared)?;
            self.finish_sweep(&mut cohort.motion, substep);
        }
        kick::check_state(&cohort.motion, context.level)
    }

    fn find_means(
        &mut self,
        inputs: &Inputs<'_, D>,
        cohort: &mut Cohort<D>,
        loads: &mut Loads<D>,
        substep: Substep,
    ) -> Result<(), usize> {
        let level = inputs.context.level;
        let motion = &cohort.motion;
        self.bodies.clear();
        self.bodies.extend((0..motion.len()).map(|index| Stages {
            place: Twin(motion.offset.get(index), motion.angle[index]),
            velocity: Twin::velocity(motion, index),
            ..Stages::default()
        }));
        for (reach, weight) in RK4_STAGES {
            let (ahead, is_start) = (reach * substep.h, reach == 0.0);
            let time = substep.start + f64::from(ahead);
            let motion = &mut cohort.motion;
            for (index, body) in self.bodies.iter_mut().enumerate() {
                body.place.plus(Twin::velocity(motion, index), ahead).set_place(motion, index);
                body.velocity.plus(body.acceleration, ahead).set_velocity(motion, index);
                body.mean_gain = body.mean_gain.plus(body.acceleration, ahead * weight);
            }
            if !(is_start && substep.is_first) {
                // Forces must never see a state that is not finite.
                kick::check_state(motion, level)?;
                motion.store(&mut self.trial);
                let trial = Context { state: &self.trial, time, ..inputs.context };
                loads.find_physical(trial, inputs.lent);
                loads.hand_to(cohort);
            }
            cohort.add_link_forces(inputs, time, substep, is_start);
            let (motion, total) = (&cohort.motion, &mut cohort.total);
            kick::limit(total.linear.slices_mut(), &motion.max_force, level);
            for (index, body) in self.bodies.iter_mut().enumerate() {
                let linear = Vector::from_fn(|axis| {
                    kick::response(total.linear[axis][index], motion.inverse_mass[index])
                });
                let torque = total.torque.get(index).copied().unwrap_or(0.0);
                body.acceleration =
                    Twin(linear, kick::response(torque, motion.inverse_inertia[index]));
                body.mean_acceleration = body.mean_acceleration.plus(body.acceleration, weight);
            }
        }
        Ok(())
    }

    fn prepare_sweep(&mut self, cohort: &mut Cohort<D>, substep: Substep, level: Level) {
        let (motion, h) = (&mut cohort.motion, substep.h);
        for (index, body) in self.bodies.iter().enumerate() {
            body.place.set_place(motion, index);
            body.velocity.plus(body.mean_acceleration, h).set_velocity(motion, index);
            motion.acceleration.set(index, body.mean_acceleration.0);
        }
        kick::brake(motion, &cohort.brakes, substep, level);
        for (index, body) in self.bodies.iter_mut().enumerate() {
            let last = Twin::velocity(motion, index);
            let braking = last.plus(body.velocity.plus(body.mean_acceleration, h), -1.0);
            body.swept = body
                .velocity
                .plus(body.mean_gain, 1.0)
                .plus(braking, 0.5)
                .within_speed_limit(motion, index);
            body.extra = last.plus(body.swept, -1.0);
            body.swept.set_velocity(motion, index);
        }
    }

    /// A resting contact has cancelled only the half of the substep's acceleration that is in the
    /// mean velocity, so it pushes as much again on the other half. A bounce does not.
    fn finish_sweep(&self, motion: &mut Motion<D>, substep: Substep) {
        for (index, body) in self.bodies.iter().enumerate() {
            let after = Twin::velocity(motion, index);
            let contact = after.plus(body.swept, -1.0);
            let size = contact.0.length();
            let resting =
                size > 0.0 && size <= 2.0 * motion.acceleration.get(index).length() * substep.h;
            let again = if resting {
                clamp(-body.extra.0.dot(contact.0) / (size * size), 0.0, 1.0)
            } else {
                0.0
            };
            let mut last = after.plus(body.extra, 1.0).plus(contact, again);
            if resting && after.0 == Vector::ZERO {
                // It is wedged, so the contacts hold it in every direction.
                last.0 = Vector::ZERO;
            }
            last.within_speed_limit(motion, index).set_velocity(motion, index);
        }
    }
}
