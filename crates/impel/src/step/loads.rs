//! Runs every force, and adds up what each body feels.

use super::corrector::Corrector;
use super::{Motion, Runner, kick};
use crate::bodies::{Columns, Kinematics, Rows};
use crate::forces::Slot;
use crate::math::max;
use crate::{Cap, Combine, Context, Resistance, Result, Role, World, exec};

/// Sums with a row for each body of the table. One that nothing added to is empty.
#[derive(Default)]
pub(crate) struct Loads<const D: usize> {
    /// One for each of the world's forces.
    pub runners: Vec<Runner<D>>,
    pub physical: Sum<D>,
    /// Within `max_force`, unless the cap is on all forces.
    pub steering: Sum<D>,
    resistance: Vec<Resistance>,
    corrector: Corrector<D>,
    /// Each body's steering gains, added up; and then what is left of its force budget.
    tally: Vec<f32>,
}

#[derive(Default)]
pub(crate) struct Sum<const D: usize> {
    pub force: Columns<D>,
    pub torque: Vec<f32>,
}

/// Adds a force's column, if it used it, to the sum for a table of `len` rows.
pub(super) fn accumulate(sum: &mut Vec<f32>, len: usize, rows: &Rows, part: &[f32]) {
    if sum.is_empty() && part.len() == len {
        exec::copy(part, sum);
    } else if !part.is_empty() {
        exec::resize(sum, len);
        rows.merge([part], sum, |sum, [part]| *sum += part);
    }
}

/// Fills `sum` with some rows of two columns added together. Either may be unused.
fn gather_sum(rows: &Rows, one: &[f32], other: &[f32], sum: &mut Vec<f32>) {
    rows.gather(if one.is_empty() { other } else { one }, sum);
    match rows.as_range() {
        _ if one.is_empty() || other.is_empty() => {}
        Some(range) => exec::update(sum, [&other[range]], |sum, [part]| *sum += part),
        None => sum.iter_mut().zip(rows.iter()).for_each(|(sum, row)| *sum += other[row]),
    }
}

impl<const D: usize> Sum<D> {
    fn clear(&mut self) {
        self.force.resize(0);
        self.torque.clear();
    }

    fn add(&mut self, len: usize, runner: &Runner<D>) {
        (0..D).for_each(|axis| {
            accumulate(&mut self.force[axis], len, runner.rows(), &runner.output.force[axis])
        });
        accumulate(&mut self.torque, len, runner.rows(), &runner.output.torque);
    }
}

/// The forces that are switched on and have one of `roles`, with their runners.
pub(super) fn active<'a, const D: usize>(
    world: &'a World<D>,
    runners: &'a mut [Runner<D>],
    roles: &'a [Role],
) -> impl Iterator<Item = (&'a Slot<D>, &'a mut Runner<D>)> {
    world
        .forces
        .iter()
        .zip(runners)
        .filter(|(slot, _)| slot.applied.is_enabled() && roles.contains(&slot.applied.role()))
}

impl<const D: usize> Loads<D> {
    pub(super) fn refresh(&mut self, world: &World<D>) -> Result<()> {
        self.runners.resize_with(world.forces.len(), Runner::default);
        world
            .forces
            .iter()
            .zip(&mut self.runners)
            .try_for_each(|(slot, runner)| runner.refresh(world, slot))
    }

    /// Finds every force from the world's own state.
    pub fn find(&mut self, world: &World<D>) {
        self.find_physical(world, &world.bodies.state, world.time());
        for (slot, runner) in active(world, &mut self.runners, &[Role::Steering, Role::Resistive]) {
            match slot.applied.force.correction_rank() {
                None => runner.run(world.context(), slot, &*slot.applied.force),
                Some(_) => runner.output.clear(),
            }
        }
        self.resistance.clear();
        for (_, runner) in
            active(world, &mut self.runners, &[Role::Physical, Role::Steering, Role::Resistive])
        {
            if !runner.output.resistance.is_empty() {
                self.resistance.resize(world.bodies.len(), Resistance::default());
                runner.rows().scatter(
                    &runner.output.resistance,
                    &mut self.resistance,
                    |sum, part| sum.add(*part),
                );
            }
        }
        self.share_gains(world);
        self.corrector.run(world, &mut self.runners, &self.physical.force);
        self.combine_steering(world);
    }

    /// Finds the physical forces, for a state that may be a trial.
    pub(super) fn find_physical(&mut self, world: &World<D>, state: &Kinematics<D>, time: f64) {
        let (context, len) = (Context { state, time, ..world.context() }, world.bodies.len());
        self.physical.clear();
        for (slot, runner) in active(world, &mut self.runners, &[Role::Physical]) {
            runner.run(context, slot, &*slot.applied.force);
            self.physical.add(len, runner);
        }
        for (row, push) in
            world.pushes.iter().filter_map(|push| Some((world.bodies.row(push.body)?, push)))
        {
            self.physical.force.resize(len);
            self.physical.torque.resize(len, 0.0);
            self.physical.force.add(row, push.force);
            self.physical.torque[row] += push.torque;
        }
    }

    /// Where a body's requests would together remove more than all of its velocity error in one
    /// step, and so overshoot and jitter, divides each by the sum of their gains.
    fn share_gains(&mut self, world: &World<D>) {
        self.tally.clear();
        for (_, runner) in active(world, &mut self.runners, &[Role::Steering]) {
            accumulate(&mut self.tally, world.bodies.len(), runner.rows(), &runner.output.gain);
        }
        for (_, runner) in active(world, &mut self.runners, &[Role::Steering]) {
            let (rows, output) = runner.rows_and_output();
            for (index, _) in output.gain.iter().enumerate().filter(|(_, gain)| **gain > 0.0) {
                let total = self.tally[rows.get(index)];
                if total > 1.0 {
                    output.force.set(index, output.force.get(index) / total);
                }
            }
        }
    }

    fn combine_steering(&mut self, world: &World<D>) {
        let (len, budgets) = (world.bodies.len(), &world.bodies.max_force);
        self.steering.clear();
        if world.settings.combine == Combine::Sum {
            active(world, &mut self.runners, &[Role::Steering])
                .for_each(|(_, runner)| self.steering.add(len, runner));
            if world.settings.cap == Cap::Steering && self.steering.force.rows() > 0 {
                kick::limit(self.steering.force.slices_mut(), budgets, world.simd.level());
            }
            return;
        }
        self.tally.clone_from(budgets);
        self.steering.force.resize(len);
        for (_, runner) in active(world, &mut self.runners, &[Role::Steering]) {
            for (index, row) in runner.rows().iter().enumerate().take(runner.output.force.rows()) {
                let taken = runner.output.force.get(index).limit(self.tally[row]);
                self.tally[row] = max(self.tally[row] - taken.length(), 0.0);
                self.steering.force.add(row, taken);
            }
            accumulate(&mut self.steering.torque, len, runner.rows(), &runner.output.torque);
        }
    }

    /// The sum of the physical forces or of the steering, if there is just one of them.
    pub(super) fn only_forces(&mut self) -> Option<&mut Columns<D>> {
        match (self.physical.force.rows(), self.steering.force.rows()) {
            (1.., 0) => Some(&mut self.physical.force),
            (0, 1..) => Some(&mut self.steering.force),
            _ => None,
        }
    }

    /// Gives an island the loads on its bodies.
    pub(super) fn hand_to(&self, motion: &mut Motion<D>) {
        for (axis, sum) in motion.force.iter_mut().enumerate() {
            gather_sum(&motion.rows, &self.physical.force[axis], &self.steering.force[axis], sum);
        }
        motion.force.resize(motion.len());
        self.hand_rest_to(motion);
    }

    /// Gives an island all but the forces.
    pub(super) fn hand_rest_to(&self, motion: &mut Motion<D>) {
        gather_sum(&motion.rows, &self.physical.torque, &self.steering.torque, &mut motion.torque);
        motion.rows.gather(&self.resistance, &mut motion.resistance);
    }

    /// Keeps what the forces want to remember, once the step has gone through.
    pub(super) fn remember(&self, slots: &mut [Slot<D>], len: usize) {
        for (slot, runner) in slots.iter_mut().zip(&self.runners) {
            if slot.applied.is_enabled() && !runner.output.memory.is_empty() {
                slot.memory.resize(len, [0.0; 4]);
                runner
                    .rows()
                    .scatter(&runner.output.memory, &mut slot.memory, |kept, new| *kept = *new);
            }
        }
    }
}
