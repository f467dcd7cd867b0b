//! Solves a substep's lasting contacts and hard links, together wherever they meet.

use super::cohort::{Cohort, Shared};
use crate::collision::Knot;
use crate::links::HardLinks;
use crate::solver::{Effort, Motion, System};

/// The times that a knot is solved for its links' curves to settle. One is usual.
const MOST_SOLUTIONS: usize = 6;

/// The times that it is built again for more steadying, which changes the tensions a little each time.
const MOST_REBUILDS: usize = 2;

/// Following its links' curves gives a knot no energy, unless they turn too fast to be followed. If it
/// would give this share of the knot's kinetic energy, the curves are left out.
const MOST_GAIN: f64 = 0.1;

/// Changes the velocities so that they hold through the drift, and pushes out errors of position.
pub(super) fn solve_constraints<const D: usize>(
    cohort: &mut Cohort<D>,
    shared: &mut Shared<'_, D>,
) {
    cohort.collider.contacts.solve_plain(
        &shared.context,
        &mut cohort.motion,
        &cohort.network.hard,
        shared.inputs.contacts,
    );
    for index in 0..cohort.collider.contacts.knots.all.len() {
        let knot = cohort.collider.contacts.knots.all[index].clone();
        solve_knot(cohort, &knot, shared);
    }
}

fn solve_knot<const D: usize>(cohort: &mut Cohort<D>, knot: &Knot, shared: &mut Shared<'_, D>) {
    let mut effort = find_impulses(cohort, knot, shared);
    for _ in 0..MOST_REBUILDS {
        if !cohort.network.hard.is_unsteady(&cohort.motion, shared.context.substep, shared.system) {
            break;
        }
        effort = find_impulses(cohort, knot, shared);
    }

    let Cohort { motion, network, collider, .. } = cohort;
    let Shared { context, system, .. } = shared;
    collider.contacts.take_knot(knot, system);
    network.hard.take_solution(motion, context.substep, system, &mut network.tears);
    for body in system.bodies() {
        motion.velocity.add(body.place as usize, body.change.narrow());
        motion.spin[body.place as usize] += body.spin_change as f32;
    }
    if !context.substep.is_closing && system.solve_pushes(effort) {
        for body in system.bodies().iter().filter(|body| body.change.largest().is_finite()) {
            collider.contacts.crowd.push(
                context,
                motion,
                body.place as usize,
                body.change.narrow(),
            );
            motion.angle[body.place as usize] += body.spin_change as f32;
        }
    }
}

/// Builds the knot's system and solves it. Returns the effort that it is allowed.
fn find_impulses<const D: usize>(
    cohort: &mut Cohort<D>,
    knot: &Knot,
    shared: &mut Shared<'_, D>,
) -> Effort {
    let Cohort { motion, network, collider, .. } = cohort;
    let (hard, system, substep) = (&mut network.hard, &mut *shared.system, shared.context.substep);
    system.clear();
    collider.contacts.add_knot(knot, motion, hard, system);
    let linkages = collider.contacts.knots.linkages(knot);
    hard.add_to(linkages, motion, &shared.context.space, substep, system);
    let effort =
        if linkages.is_empty() { knot.effort() } else { HardLinks::<D>::effort(system.len()) };
    system.solve(effort);

    if linkages.is_empty() || substep.is_closing {
        return effort;
    }
    let mut last_change = f64::INFINITY;
    for _ in 1..MOST_SOLUTIONS {
        if !system.is_exact() {
            break;
        }
        let change = hard.find_curves(motion, substep, system);
        if change <= 1.0 {
            break;
        }
        system.solve(effort);
        if change > std::mem::replace(&mut last_change, change) {
            break;
        }
    }
    if system.energy_given() + hard.work_of_curves(system)
        > MOST_GAIN * kinetic_energy(motion, system)
    {
        hard.drop_curves(system);
        system.solve(effort);
    }
    effort
}

/// That of the system's bodies, before its impulses.
fn kinetic_energy<const D: usize>(motion: &Motion<D>, system: &System<D>) -> f64 {
    system.bodies().iter().map(|body| f64::from(motion.kinetic_energy(body.place as usize))).sum()
}
