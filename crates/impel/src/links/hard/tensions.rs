//! Reads a solved system back into its hard links: their tensions, and their tears.

use super::linkage::{Duty, Strand, limits, steadying};
use super::{Element, HardLink, HardLinks, SATURATED, is_past_hooke, is_read_from_solver};
use crate::links::network::pull_together;
use crate::links::spring_element::Tear;
use crate::solver::{Motion, Substep, System};

impl<const D: usize> HardLinks<D> {
    /// Whether the solution has put a link under far more tension than it was steadied for, as when a
    /// rope snaps taut. If so, the tensions are taken from it, and the system should be built again.
    pub fn is_unsteady(
        &mut self,
        motion: &Motion<D>,
        substep: Substep,
        system: &System<D>,
    ) -> bool {
        let is_unsteady =
            self.strands.iter().filter(|strand| strand.duty == Duty::Length).any(|strand| {
                let Element::Spring(spring) = &self.links[strand.link].element else {
                    return false;
                };
                let tension = system.impulse(strand.constraint) / f64::from(substep.kick);
                // Half of the usual inertia is the least that is stable.
                steadying(spring, &strand.span, 0.5 * tension, motion, substep.h) > strand.steadying
            });
        if is_unsteady {
            self.take_tensions(substep, system);
        }
        is_unsteady
    }

    fn take_tensions(&mut self, substep: Substep, system: &System<D>) {
        for strands in self.strands.chunk_by(|a, b| a.link == b.link) {
            let impulse = |strand: &Strand<D>| system.impulse(strand.constraint);
            let pull = match strands[0].duty {
                Duty::Length => -impulse(&strands[0]),
                _ => strands
                    .iter()
                    .map(|strand| impulse(strand) * impulse(strand))
                    .sum::<f64>()
                    .sqrt(),
            };
            self.links[strands[0].link].tension = (pull / f64::from(substep.kick)) as f32;
        }
    }

    /// Takes the system's solution: the tensions, the tears, and the springs' part in each acceleration.
    pub fn take_solution(
        &mut self,
        motion: &mut Motion<D>,
        substep: Substep,
        system: &System<D>,
        tears: &mut Vec<Tear>,
    ) {
        self.take_tensions(substep, system);
        for strands in self.strands.chunk_by(|a, b| a.link == b.link) {
            let link = &mut self.links[strands[0].link];
            if let Element::Spring(spring) = &link.element
                && is_read_from_solver(spring, motion, substep)
            {
                link.add_to_mean(link.tension, substep);
            }
        }
        for strand in &self.strands {
            let HardLink { key, element: Element::Spring(spring), .. } =
                &mut self.links[strand.link]
            else {
                continue;
            };
            let impulse = system.impulse(strand.constraint);
            let on_a = (strand.direction * -impulse).narrow();
            motion
                .acceleration
                .add(spring.a, on_a * (motion.inverse_mass[spring.a] / substep.kick));
            motion
                .acceleration
                .add(spring.b, on_a * (-motion.inverse_mass[spring.b] / substep.kick));
            if self.impulses.linear.rows() > 0
                && is_past_hooke(spring, motion, substep.h, SATURATED)
            {
                pull_together(&mut self.impulses, spring, strand.span.arms, on_a);
            }

            // It has given no more than its limit, so a thread cannot stop a bullet.
            let most = f64::from(spring.break_force) * f64::from(substep.kick);
            if impulse.abs() >= most && strand.duty != Duty::Across && !spring.is_torn {
                let load = limits(spring.acts, f64::INFINITY)
                    .clamp(system.unlimited_impulse(strand.constraint))
                    .abs();
                spring.is_torn = load > most;
                let force = (load / f64::from(substep.kick)) as f32;
                tears.extend(spring.is_torn.then_some(Tear {
                    spring: key.place(),
                    bodies: [spring.a, spring.b],
                    force,
                }));
            }
        }
    }
}
