//! Fourth-order Runge-Kutta for physical forces and links, with steering held.
//!
//! It gives a mean velocity for the substep and a final one. Bodies are swept at the mean, as Euler's
//! are at theirs, and the difference is added afterwards. Damping, resistance and the speed limit act
//! once on the final velocity, as in Euler, so they are only first order.

use super::island::{Island, substeps};
use super::{Loads, Motion, Substep, kick};
use crate::bodies::Kinematics;
use crate::links::Network;
use crate::math::{RK4_STAGES, clamp};
use crate::{Event, Vector, World};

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
    /// The island holds every body. An error is the row of one that went wrong.
    pub fn run(
        &mut self,
        world: &World<D>,
        island: &mut Island<D>,
        network: &mut Network<D>,
        loads: &mut Loads<D>,
        events: &mut Vec<Event<D>>,
    ) -> Result<(), usize> {
        self.trial.columns_mut().for_each(|column| column.resize(world.bodies.len(), 0.0));
        for substep in substeps(world, network.substeps) {
            self.find_means(world, &mut island.motion, network, loads, substep)?;
            self.prepare_sweep(&mut island.motion, world, substep.h);
            network.report_tears(world, &island.motion, substep.start, events);
            island.travel(world, substep, events)?;
            self.finish_sweep(&mut island.motion, substep);
        }
        kick::check_velocities(&island.motion, world.simd.level())
    }

    fn find_means(
        &mut self,
        world: &World<D>,
        motion: &mut Motion<D>,
        network: &mut Network<D>,
        loads: &mut Loads<D>,
        substep: Substep,
    ) -> Result<(), usize> {
        let level = world.simd.level();
        self.bodies.clear();
        self.bodies.extend((0..motion.len()).map(|index| Stages {
            place: Twin(motion.offset.get(index), motion.angle[index]),
            velocity: Twin::velocity(motion, index),
            ..Stages::default()
        }));
        for (reach, weight) in RK4_STAGES {
            let (ahead, is_start) = (reach * substep.h, reach == 0.0);
            let time = substep.start + f64::from(ahead);
            for (index, body) in self.bodies.iter_mut().enumerate() {
                body.place.plus(Twin::velocity(motion, index), ahead).set_place(motion, index);
                body.velocity.plus(body.acceleration, ahead).set_velocity(motion, index);
                body.mean_gain = body.mean_gain.plus(body.acceleration, ahead * weight);
            }
            if !(is_start && substep.is_first) {
                // Forces must never see a state that is not finite.
                kick::check_velocities(motion, level)
                    .and_then(|()| kick::check_positions(motion, level))?;
                motion.store(&mut self.trial);
                loads.find_physical(world, &self.trial, time);
                loads.hand_to(motion);
            }
            network.drive_muscles(time);
            network.add_forces(motion, &world.scenery.space(), level, is_start);
            kick::limit(network.force.slices_mut(), &motion.max_force, level);
            for (index, body) in self.bodies.iter_mut().enumerate() {
                let linear = Vector::from_fn(|axis| {
                    kick::response(network.force[axis][index], motion.inverse_mass[index])
                });
                let torque = network.torque.get(index).copied().unwrap_or(0.0);
                body.acceleration =
                    Twin(linear, kick::response(torque, motion.inverse_inertia[index]));
                body.mean_acceleration = body.mean_acceleration.plus(body.acceleration, weight);
            }
        }
        Ok(())
    }

    fn prepare_sweep(&mut self, motion: &mut Motion<D>, world: &World<D>, h: f32) {
        for (index, body) in self.bodies.iter().enumerate() {
            body.place.set_place(motion, index);
            body.velocity.plus(body.mean_acceleration, h).set_velocity(motion, index);
            motion.acceleration.set(index, body.mean_acceleration.0);
        }
        kick::brake(motion, h, world.simd.level());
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
                size > 0.0 && size <= 2.0 * motion.acceleration.get(index).length() * substep.dt;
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
