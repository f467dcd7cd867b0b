//! Moves one set of bodies through a step, by semi-implicit Euler or the stiff method.

use super::{Loads, Motion, Substep, kick};
use crate::collision::Sweeper;
use crate::links::{Method, Network};
use crate::{Event, World, exec};

/// Bodies that share their substeps.
#[derive(Default)]
pub(crate) struct Island<const D: usize> {
    pub motion: Motion<D>,
    pub sweeper: Sweeper<D>,
}

/// The substeps of the world's next step.
pub(super) fn substeps<const D: usize>(
    world: &World<D>,
    count: u32,
) -> impl Iterator<Item = Substep> + use<D> {
    let (time, dt) = (world.time(), world.dt());
    let h = dt / f64::from(count);
    (0..count).map(move |index| Substep {
        start: time + h * f64::from(index),
        h: h as f32,
        dt: dt as f32,
        is_first: index == 0,
        is_last: index + 1 == count,
    })
}

impl<const D: usize> Island<D> {
    pub(super) fn load(&mut self, world: &World<D>, loads: &Loads<D>, nodes: usize) {
        self.motion.load_state(&world.bodies, nodes);
        loads.hand_to(&mut self.motion);
    }

    /// An error is the row of a body that went wrong.
    pub(super) fn run(
        &mut self,
        world: &World<D>,
        mut network: Option<&mut Network<D>>,
        events: &mut Vec<Event<D>>,
    ) -> Result<(), usize> {
        let (space, level) = (world.scenery.space(), world.simd.level());
        let count = network.as_ref().map_or(1, |network| network.substeps);
        for substep in substeps(world, count) {
            let (motion, h) = (&mut self.motion, substep.h);
            match network.as_deref_mut() {
                Some(network) if network.method == Method::Stiff => {
                    network.drive_muscles(substep.start + f64::from(h));
                    kick::accelerate_by_held(motion, h, level);
                    network.solve(motion, &space, h, substep.is_first);
                    kick::cap_acceleration(motion, h);
                    network.report_tears(world, motion, substep.start, events);
                }
                Some(network) => {
                    network.drive_muscles(substep.start);
                    network.add_forces(motion, &space, level, true);
                    kick::limit(network.force.slices_mut(), &motion.max_force, level);
                    kick::accelerate(motion, &network.force, &network.torque, h, level);
                    network.report_tears(world, motion, substep.start, events);
                }
                None => {
                    kick::limit(motion.force.slices_mut(), &motion.max_force, level);
                    kick::accelerate_by_held(motion, h, level);
                }
            }
            kick::brake(motion, h, level);
            self.travel(world, substep, events)?;
        }
        Ok(())
    }

    /// Carries the bodies through a substep at their velocities, as far as walls and contacts allow.
    pub(super) fn travel(
        &mut self,
        world: &World<D>,
        substep: Substep,
        events: &mut Vec<Event<D>>,
    ) -> Result<(), usize> {
        let (motion, level) = (&mut self.motion, world.simd.level());
        // A sweep must never see a velocity that is not finite.
        kick::check_velocities(motion, level)?;
        self.sweeper.advance(world, motion, substep, events);
        if D == 2 {
            let h = substep.h;
            exec::update(&mut motion.angle, [&motion.spin], move |angle, [spin]| {
                *angle += spin * h
            });
        }
        if substep.is_last {
            kick::check_velocities(motion, level)?;
            kick::check_positions(motion, level)?;
        }
        Ok(())
    }
}
