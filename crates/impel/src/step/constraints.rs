//! Solves a substep's lasting contacts and hard links, together wherever they meet.

use super::cohort::{Cohort, Shared};
use super::materials::{Materials, Workshop};
use crate::Vector;
use crate::collision::{Contacts, Knot, SweepContext};
use crate::links::{HardLinks, Network};
use crate::matter::Solver;
use crate::solver::{Effort, Motion, Substep, System};

/// The times that a knot is solved for its links' curves to settle. One is usual.
const MOST_SOLUTIONS: usize = 6;

/// The times that it is built again for more steadying, which changes the tensions a little each time.
const MOST_REBUILDS: usize = 2;

/// Following its links' curves gives a knot no energy, unless they turn too fast to be followed. If it
/// would give this share of the knot's kinetic energy, the curves are left out.
const MOST_GAIN: f64 = 0.1;

/// The contacts of one knot. They are either between smooth balls, or matter's.
trait KnotContacts<const D: usize> {
    fn linkages(&self) -> &[u32];
    /// What solving it may take, if it has no linkage.
    fn effort(&self) -> Option<Effort>;
    /// Adds its bodies and contacts to an empty system.
    fn add_to(&mut self, motion: &Motion<D>, hard: &HardLinks<D>, system: &mut System<D>);
    /// Whether any of them wants to part, and not only to stop.
    fn has_bounces(&self) -> bool {
        false
    }
    /// Stops dead any bounces that would add energy, and returns whether there were any. The solution in
    /// hand gives `gain` to bodies that had `kinetic`, apart from the work of these contacts.
    fn drop_wedged_bounces(&mut self, _: &System<D>, _gain: f64, _kinetic: f64) -> bool {
        false
    }
    fn take_from(&mut self, system: &System<D>);
    fn push(
        &mut self,
        context: &SweepContext<'_, D>,
        motion: &mut Motion<D>,
        place: usize,
        by: Vector<D>,
    );
}

impl<const D: usize> KnotContacts<D> for (&mut Contacts<D>, Knot) {
    fn linkages(&self) -> &[u32] {
        self.0.knots.linkages(&self.1)
    }

    fn effort(&self) -> Option<Effort> {
        self.linkages().is_empty().then(|| self.1.effort())
    }

    fn add_to(&mut self, motion: &Motion<D>, hard: &HardLinks<D>, system: &mut System<D>) {
        self.0.add_knot(&self.1, motion, hard, system);
    }

    fn take_from(&mut self, system: &System<D>) {
        self.0.take_knot(&self.1, system);
    }

    fn push(
        &mut self,
        context: &SweepContext<'_, D>,
        motion: &mut Motion<D>,
        place: usize,
        by: Vector<D>,
    ) {
        self.0.crowd.push(context, motion, place, by);
    }
}

impl<const D: usize> KnotContacts<D> for (&mut Solver<D>, usize) {
    fn linkages(&self) -> &[u32] {
        self.0.linkages_in(self.1)
    }

    fn effort(&self) -> Option<Effort> {
        None
    }

    fn add_to(&mut self, motion: &Motion<D>, hard: &HardLinks<D>, system: &mut System<D>) {
        self.0.add_knot(self.1, motion, hard, system);
    }

    fn has_bounces(&self) -> bool {
        self.0.has_bounces(self.1)
    }

    fn drop_wedged_bounces(&mut self, system: &System<D>, gain: f64, kinetic: f64) -> bool {
        self.0.drop_wedged_bounces(self.1, system, gain, kinetic)
    }

    fn take_from(&mut self, system: &System<D>) {
        self.0.take_knot(self.1, system);
    }

    fn push(
        &mut self,
        _: &SweepContext<'_, D>,
        motion: &mut Motion<D>,
        place: usize,
        by: Vector<D>,
    ) {
        self.0.shift(motion.rows.get(place), by);
    }
}

/// Changes the velocities so that they hold through the drift, and pushes out errors of position.
pub(super) fn solve_constraints<const D: usize>(
    cohort: &mut Cohort<D>,
    shared: &mut Shared<'_, D>,
) {
    let Cohort { motion, network, collider, .. } = cohort;
    let Shared { inputs, context, system, events, workshop } = shared;
    if let Some(Workshop { outset, materials: Materials { survey, solver, .. } }) = workshop {
        solver.begin_substep(survey.catalogue(outset), context, motion, events);
        for knot in 0..solver.knot_count() {
            solve_knot(&mut (&mut *solver, knot), motion, network, context, system);
        }
        return solver.end_substep(survey.catalogue(outset), context, motion);
    }
    let contacts = &mut collider.contacts;
    contacts.solve_plain(context, motion, &network.hard, inputs.contacts);
    for index in 0..contacts.knots.all.len() {
        let knot = contacts.knots.all[index].clone();
        solve_knot(&mut (&mut *contacts, knot), motion, network, context, system);
    }
}

fn solve_knot<const D: usize>(
    knot: &mut dyn KnotContacts<D>,
    motion: &mut Motion<D>,
    network: &mut Network<D>,
    context: &SweepContext<'_, D>,
    system: &mut System<D>,
) {
    let mut effort = find_impulses(knot, motion, &mut network.hard, context, system);
    for _ in 0..MOST_REBUILDS {
        if !network.hard.is_unsteady(motion, context.substep, system) {
            break;
        }
        effort = find_impulses(knot, motion, &mut network.hard, context, system);
    }
    knot.take_from(system);
    network.hard.take_solution(motion, context.substep, system, &mut network.tears);
    for body in system.bodies() {
        motion.velocity.add(body.place as usize, body.change.narrow());
        motion.spin[body.place as usize] += body.spin_change as f32;
    }

    if !context.substep.is_closing && system.solve_pushes(effort) {
        for body in system.bodies().iter().filter(|body| body.change.largest().is_finite()) {
            knot.push(context, motion, body.place as usize, body.change.narrow());
            motion.angle[body.place as usize] += body.spin_change as f32;
        }
    }
}

/// Builds the knot's system and solves it. Returns the effort that it is allowed.
fn find_impulses<const D: usize>(
    knot: &mut dyn KnotContacts<D>,
    motion: &Motion<D>,
    hard: &mut HardLinks<D>,
    context: &SweepContext<'_, D>,
    system: &mut System<D>,
) -> Effort {
    let substep = context.substep;
    system.clear();
    knot.add_to(motion, hard, system);
    let linkages = knot.linkages();
    hard.add_to(linkages, motion, &context.space, substep, system);
    let effort = knot.effort().unwrap_or_else(|| HardLinks::<D>::effort(system.len()));
    system.solve(effort);

    if linkages.is_empty() || substep.is_closing && !knot.has_bounces() {
        return effort;
    }
    let kinetic = kinetic_energy(motion, system);
    let gain = match substep.is_closing {
        true => system.energy_given(),
        false => follow_curves(hard, motion, substep, system, effort, kinetic),
    };
    if knot.drop_wedged_bounces(system, gain, kinetic) {
        // The bounces may have had no solution at all, so it starts afresh.
        return find_impulses(knot, motion, hard, context, system);
    }
    effort
}

/// Solves again until the links' curves have settled. Returns the energy that the solution gives.
fn follow_curves<const D: usize>(
    hard: &mut HardLinks<D>,
    motion: &Motion<D>,
    substep: Substep,
    system: &mut System<D>,
    effort: Effort,
    kinetic: f64,
) -> f64 {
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
    let gain = system.energy_given() + hard.work_of_curves(system);
    if gain > MOST_GAIN * kinetic {
        hard.drop_curves(system);
        system.solve(effort);
        return system.energy_given();
    }
    gain
}

/// That of the system's bodies, before its impulses.
fn kinetic_energy<const D: usize>(motion: &Motion<D>, system: &System<D>) -> f64 {
    system.bodies().iter().map(|body| f64::from(motion.kinetic_energy(body.place as usize))).sum()
}
