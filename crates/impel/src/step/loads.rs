//! Runs every force, and adds up what each body feels.

use std::sync::Arc;

use super::cohort::Cohort;
use super::limiting::{Demands, Limiter};
use super::wishes::Wishes;
use super::{Inputs, Runner, cruising, kick};
use crate::bodies::{Bodies, Rows};
use crate::collision::Clearance;
use crate::forces::{ClosePass, Company, Notes, Partner, Slot};
use crate::math::max;
use crate::solver::Forces;
use crate::{BodyId, Cap, Combine, Context, Error, Resistance, Result, Role, Vector, exec};

/// Sums with a row for each body of the table. One that nothing added to is empty.
#[derive(Default)]
pub(crate) struct Loads<const D: usize> {
    /// One for each of the world's forces.
    pub runners: Vec<Runner<D>>,
    pub physical: Forces<D>,
    /// The pulls among those that change too fast to be held.
    pub(super) passes: Vec<ClosePass<D>>,
    /// Steering, within `max_force` unless the cap is on all forces; and the pushes of this step.
    pub steering: Forces<D>,
    resistance: Vec<Resistance>,
    wishes: Wishes<D>,
    pub limiter: Limiter<D>,
    /// Each body's steering gains, added up.
    gains: Vec<f32>,
    /// Under priority, what is left of each body's force.
    budgets: Vec<f32>,
    spare_notes: Notes,
    company: Company<D>,
    /// Why the lent forces could not be found. The step must then be refused.
    pub failure: Option<Error>,
}

/// Physical forces that a host works out, such as those written in another language. It gives their
/// sum on each body, in order of id. It is no part of the world, and is not saved.
pub type Lent<const D: usize> = Arc<dyn Fn(Context<'_, D>) -> Result<Vec<f32>> + Send + Sync>;

/// A force and torque that act in the next step only.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Push<const D: usize> {
    pub body: BodyId,
    pub force: Vector<D>,
    pub torque: f32,
}

/// Adds a force's column, if it used it, to the sum for a table of `len` rows.
pub(super) fn accumulate(sum: &mut Vec<f32>, len: usize, rows: &Rows, part: &[f32]) {
    if sum.is_empty() && part.len() == len {
        exec::extend(sum, part);
    } else if !part.is_empty() {
        exec::resize(sum, len);
        rows.merge([part], sum, |sum, [part]| *sum += part);
    }
}

/// Fills `sum` with some rows of two columns added together. Either may be unused.
fn gather_sum(rows: &Rows, one: &[f32], other: &[f32], sum: &mut Vec<f32>) {
    rows.gather(if one.is_empty() { other } else { one }, sum);
    if !one.is_empty() && !other.is_empty() {
        for (place, run) in rows.runs() {
            exec::update(&mut sum[place..place + run.len()], [&other[run]], |sum, [part]| {
                *sum += part
            });
        }
    }
}

fn add_output<const D: usize>(sum: &mut Forces<D>, len: usize, runner: &Runner<D>) {
    for (sum, part) in sum.linear.iter_mut().zip(runner.output.force.iter()) {
        accumulate(sum, len, runner.rows(), part);
    }
    accumulate(&mut sum.torque, len, runner.rows(), &runner.output.torque);
}

/// The forces that are switched on and have one of `roles`, with their runners.
pub(super) fn active<'a, const D: usize>(
    forces: &'a [Slot<D>],
    runners: &'a mut [Runner<D>],
    roles: &'a [Role],
) -> impl Iterator<Item = (&'a Slot<D>, &'a mut Runner<D>)> {
    forces
        .iter()
        .zip(runners)
        .filter(|(slot, _)| slot.applied.is_enabled() && roles.contains(&slot.applied.role()))
}

impl<const D: usize> Loads<D> {
    /// Asks each force whether it can work, if anything has changed.
    pub fn check(&mut self, context: Context<'_, D>) -> Result<()> {
        self.runners.resize_with(context.forces.len(), Runner::default);
        context
            .forces
            .iter()
            .zip(&mut self.runners)
            .try_for_each(|(slot, runner)| runner.refresh(context, slot))
    }

    /// Forgets the forces of the last step.
    pub(super) fn forget(&mut self) {
        self.physical.clear();
        self.passes.clear();
    }

    /// Finds every force from the world's own state.
    pub fn find(&mut self, inputs: &Inputs<'_, D>, clearance: &Clearance<D>) {
        let context = inputs.context;
        self.failure = None;
        self.find_physical(context, inputs.lent);
        let settled = self.limiter.begin(context);
        self.company.disband();
        for (place, (slot, runner)) in context.forces.iter().zip(&mut self.runners).enumerate() {
            if slot.applied.is_enabled() && slot.applied.role() != Role::Physical {
                let company =
                    self.company.admits(context.forces, place).then_some(&mut self.company);
                runner.run_in(company, Context { settled, ..context }, slot);
            }
        }
        self.resistance.clear();
        for (_, runner) in active(
            context.forces,
            &mut self.runners,
            &[Role::Physical, Role::Steering, Role::Resistive],
        ) {
            if !runner.output.resistance.is_empty() {
                self.resistance.resize(context.bodies.len(), Resistance::default());
                runner.rows().scatter(
                    &runner.output.resistance,
                    &mut self.resistance,
                    |sum, part| sum.add(*part),
                );
            }
        }
        self.share_gains(context);
        self.combine_steering(context);
        if self.limiter.gather(context, &self.runners) {
            self.keep_to_limits(inputs, clearance);
        }
        if context.settings.combine == Combine::Sum
            && context.settings.cap == Cap::Steering
            && self.steering.linear.rows() > 0
        {
            kick::limit(
                self.steering.linear.slices_mut(),
                &context.bodies.max_force,
                context.level,
            );
        }
        cruising::hold(context.bodies, &mut self.steering.linear, context.dt);
        for push in inputs.pushes {
            if let Some(row) = context.bodies.row(push.body) {
                self.steering.linear.resize(context.bodies.len());
                self.steering.torque.resize(context.bodies.len(), 0.0);
                self.steering.linear.add(row, push.force);
                self.steering.torque[row] += push.torque;
            }
        }
    }

    /// Finds the physical forces, for a state that may be a trial.
    pub(super) fn find_physical(&mut self, context: Context<'_, D>, lent: Option<&Lent<D>>) {
        self.forget();
        for (index, (slot, runner)) in context.forces.iter().zip(&mut self.runners).enumerate() {
            if slot.applied.is_enabled() && slot.applied.role() == Role::Physical {
                runner.run(context, slot, &*slot.applied.force);
                add_output(&mut self.physical, context.bodies.len(), runner);
                self.passes.extend(runner.output.passes.iter().map(|pass| pass.of_force(index)));
            }
        }
        match lent.filter(|_| self.failure.is_none()).map(|lent| lent(context)) {
            Some(Ok(forces)) => {
                let bodies = context.bodies;
                self.physical.linear.resize(bodies.len());
                let rows = (0..bodies.len()).filter(|&row| bodies.alive[row]);
                for (row, &force) in rows.zip(forces.as_chunks::<D>().0) {
                    self.physical.linear.add(row, force.into());
                }
            }
            Some(Err(error)) => self.failure = Some(error),
            None => {}
        }
    }

    /// Takes the close passes out of the physical forces, which leaves those that can be held.
    pub(super) fn leave_out_passes(&mut self) {
        for pass in &self.passes {
            self.physical.linear.add(pass.row, -pass.held);
            if let Partner::Body(other) = pass.partner {
                self.physical.linear.add(other, pass.held);
            }
        }
    }

    /// Where a body's requests would together remove more than all of its velocity error in one
    /// step, and so overshoot and jitter, divides each by the sum of their gains.
    fn share_gains(&mut self, context: Context<'_, D>) {
        self.gains.clear();
        for (_, runner) in active(context.forces, &mut self.runners, &[Role::Steering]) {
            accumulate(&mut self.gains, context.bodies.len(), runner.rows(), &runner.output.gain);
        }
        if !self.gains.iter().fold(false, |any, &total| any | (total > 1.0)) {
            return;
        }
        for (_, runner) in active(context.forces, &mut self.runners, &[Role::Steering]) {
            let (rows, output) = runner.rows_and_output();
            for (index, _) in output.gain.iter().enumerate().filter(|(_, gain)| **gain > 0.0) {
                let total = self.gains[rows.get(index)];
                if total > 1.0 {
                    output.force.set(index, output.force.get(index) / total);
                }
            }
        }
    }

    fn keep_to_limits(&mut self, inputs: &Inputs<'_, D>, clearance: &Clearance<D>) {
        let context = inputs.context;
        self.wishes.gather(inputs, &mut self.runners);
        let Wishes { ends, pushes, prioritised, .. } = &self.wishes;
        let steering = &self.steering.linear;
        let wanted = if context.settings.combine == Combine::Sum { steering } else { prioritised };
        let outside = [&self.physical.linear, pushes];
        self.limiter
            .prepare(context, &Demands { wanted, steering, outside, gain: &self.gains, ends });
        self.limiter.enforce(
            context,
            &mut self.runners,
            &self.wishes,
            clearance,
            &mut self.steering.linear,
        );
    }

    fn combine_steering(&mut self, context: Context<'_, D>) {
        let (len, budgets) = (context.bodies.len(), &context.bodies.max_force);
        self.steering.clear();
        if context.settings.combine == Combine::Sum {
            active(context.forces, &mut self.runners, &[Role::Steering])
                .for_each(|(_, runner)| add_output(&mut self.steering, len, runner));
            return;
        }
        self.budgets.clone_from(budgets);
        self.steering.linear.resize(len);
        for (_, runner) in active(context.forces, &mut self.runners, &[Role::Steering]) {
            for (index, row) in runner.rows().iter().enumerate().take(runner.output.force.rows()) {
                let taken = runner.output.force.get(index).limit(self.budgets[row]);
                self.budgets[row] = max(self.budgets[row] - taken.length(), 0.0);
                self.steering.linear.add(row, taken);
            }
            accumulate(&mut self.steering.torque, len, runner.rows(), &runner.output.torque);
        }
    }

    /// The forces on some rows, if they are consecutive and only one of the sums is in use.
    pub(super) fn only_force_on(&self, rows: &Rows) -> Option<[&[f32]; D]> {
        let (_, run) = rows.runs().next().filter(|(_, run)| run.len() == rows.len())?;
        let sum = match (self.physical.linear.rows(), self.steering.linear.rows()) {
            (1.., 0) => &self.physical.linear,
            (0, 1..) => &self.steering.linear,
            _ => return None,
        };
        Some(sum.slices().map(|column| &column[run.clone()]))
    }

    /// Gives a cohort the loads on its bodies.
    pub(super) fn hand_to(&self, cohort: &mut Cohort<D>) {
        self.hand_force_to(cohort);
        self.hand_rest_to(cohort);
    }

    pub(super) fn hand_force_to(&self, cohort: &mut Cohort<D>) {
        for (axis, sum) in cohort.held.linear.iter_mut().enumerate() {
            gather_sum(
                &cohort.motion.rows,
                &self.physical.linear[axis],
                &self.steering.linear[axis],
                sum,
            );
        }
        cohort.held.linear.resize(cohort.motion.len());
    }

    /// Gives a cohort the torques and resistances.
    pub(super) fn hand_rest_to(&self, cohort: &mut Cohort<D>) {
        let rows = &cohort.motion.rows;
        gather_sum(rows, &self.physical.torque, &self.steering.torque, &mut cohort.held.torque);
        rows.gather(&self.resistance, &mut cohort.brakes.resistance);
    }

    /// Keeps what the forces want to remember, once the step has gone through.
    pub(super) fn remember(&mut self, slots: &mut [Slot<D>], bodies: &Bodies<D>) {
        let runners = slots.iter_mut().zip(&mut self.runners);
        for (slot, runner) in runners.filter(|(slot, _)| slot.applied.is_enabled()) {
            let (notes, spare) = (&mut slot.notes, &mut self.spare_notes);
            let (rows, output) = runner.rows_and_output();
            if !output.memory.is_empty() {
                notes.memories.update(bodies, rows, &mut output.memory, &mut spare.memories);
            }
            if !output.journeys.is_empty() {
                notes.journeys.update(bodies, rows, &mut output.journeys, &mut spare.journeys);
            }
            if let Some(jams) = output.jams.take() {
                notes.jams = jams;
            }
        }
    }
}
