//! Runs the steering forces that correct the others, such as avoidance.

use super::loads::{accumulate, active};
use super::{Inputs, Runner};
use crate::bodies::Columns;
use crate::forces::{Intents, rank};
use crate::math::{clamp, max, min, sort_by};
use crate::{Combine, Context, Role, Vector};

/// Columns with a row for each body of the table.
#[derive(Default)]
pub(super) struct Corrector<const D: usize> {
    /// The rank and place of each correcting force, in the order that they run.
    order: Vec<(u8, usize)>,
    steering: Columns<D>,
    range: Vec<f32>,
    gain: Vec<f32>,
    budget: Vec<f32>,
    /// The first of two corrections by one force, with a row for each of its bodies.
    earlier: Columns<D>,
}

impl<const D: usize> Corrector<D> {
    /// The other steering forces must have run. Each correction sees those made before it.
    pub fn run(
        &mut self,
        inputs: &Inputs<'_, D>,
        runners: &mut [Runner<D>],
        physical: &Columns<D>,
    ) {
        let context = inputs.context;
        let enabled =
            context.forces.iter().enumerate().filter(|(_, slot)| slot.applied.is_enabled());
        self.order.clear();
        self.order.extend(
            enabled.filter_map(|(at, slot)| Some((slot.applied.force.correction_rank()?, at))),
        );
        if self.order.is_empty() {
            return;
        }
        match context.settings.combine {
            Combine::Sum => sort_by(&mut self.order, Ord::cmp),
            Combine::Priority => self.order.reverse(),
        }
        self.gather_wishes(context, runners);
        for push in inputs.pushes {
            context
                .bodies
                .row(push.body)
                .into_iter()
                .for_each(|row| self.steering.add(row, push.force));
        }
        // Walls go first, so that the others make way along a route that is clear. They go again last,
        // with no range to look ahead. Then they can only brake, and cannot undo the others' swerves.
        let is_walls = |&(rank, _): &(u8, usize)| Some(rank) == rank::WALLS;
        let order = std::mem::take(&mut self.order);
        let (walls, others) = (
            order.iter().copied().filter(is_walls),
            order.iter().copied().filter(|entry| !is_walls(entry)),
        );
        for (_, at) in walls.clone() {
            self.correct(context, at, &mut runners[at], physical);
        }
        for (_, at) in others.clone() {
            self.correct(context, at, &mut runners[at], physical);
            self.claim_budget(context, &mut runners[at]);
        }
        self.range.fill(0.0);
        for (_, at) in walls {
            let runner = &mut runners[at];
            if others.clone().next().is_some() {
                std::mem::swap(&mut self.earlier, &mut runner.output.force);
                self.correct(context, at, runner, physical);
                (0..self.earlier.rows())
                    .for_each(|index| runner.output.force.add(index, self.earlier.get(index)));
            }
            self.claim_budget(context, runner);
        }
        self.order = order;
    }

    fn correct(
        &mut self,
        context: Context<'_, D>,
        at: usize,
        runner: &mut Runner<D>,
        physical: &Columns<D>,
    ) {
        let Self { steering, range, gain, .. } = self;
        let (slot, intents) =
            (&context.forces[at], Some(Intents { steering, physical, range, gain }));
        runner.run(Context { intents, ..context }, slot, &*slot.applied.force);
        for (sum, part) in steering.iter_mut().zip(runner.output.force.iter()) {
            accumulate(sum, context.bodies.len(), runner.rows(), part);
        }
    }

    /// Under priority, turns a correction that has been made into its claim on the budget.
    fn claim_budget(&self, context: Context<'_, D>, runner: &mut Runner<D>) {
        if context.settings.combine != Combine::Priority {
            return;
        }
        let (rows, output) = runner.rows_and_output();
        for (index, row) in rows.iter().enumerate().take(output.force.rows()) {
            let correction = output.force.get(index);
            if correction != Vector::ZERO {
                let others = self.steering.get(row) - correction;
                output
                    .force
                    .set(index, first_claim(others, correction, context.bodies.max_force[row]));
            }
        }
    }

    /// Adds up the steering before any cap, since a stiff wish shows its velocity only so. Under
    /// priority, a force counts by the share of the budget that is left for it.
    fn gather_wishes(&mut self, context: Context<'_, D>, runners: &mut [Runner<D>]) {
        let (len, max_force) = (context.bodies.len(), &context.bodies.max_force);
        self.steering.zero(len);
        self.range.clear();
        self.range.resize(len, f32::INFINITY);
        self.gain.clear();
        self.gain.resize(len, 0.0);
        if context.settings.combine == Combine::Priority {
            self.budget.clone_from(max_force);
        }
        for (_, runner) in active(context.forces, runners, &[Role::Steering]) {
            let (rows, output) = (runner.rows(), &runner.output);
            rows.scatter(&output.range, &mut self.range, |least, own| *least = min(*least, *own));
            accumulate(&mut self.gain, len, rows, &output.gain);
            if context.settings.combine == Combine::Sum {
                for (sum, part) in self.steering.iter_mut().zip(output.force.iter()) {
                    accumulate(sum, len, rows, part);
                }
                continue;
            }
            for (index, row) in rows.iter().enumerate().take(output.force.rows()) {
                let (force, left) = (output.force.get(index), self.budget[row]);
                let share = if left < max_force[row] { left / max_force[row] } else { 1.0 };
                self.steering.add(row, force * share);
                self.budget[row] = max(left - force.length(), 0.0);
            }
        }
    }
}

/// The force to take from `budget`, such that with what is left spent on `others`, the total is
/// `others + correction` within the budget.
fn first_claim<const D: usize>(others: Vector<D>, correction: Vector<D>, budget: f32) -> Vector<D> {
    /// The claim fades with the correction, or a slight turn would take the whole budget at once.
    const LEVERAGE: f32 = 4.0;
    let (along, wanted) = others.direction_and_length();
    if wanted + correction.length() <= budget || wanted == 0.0 || budget == 0.0 {
        return correction;
    }
    // In units of the budget, `left` solves |total - along * left| = 1 - left.
    let total = (others + correction).limit(budget) / budget;
    let left = (1.0 - total.length_squared()) / max(2.0 * (1.0 - total.dot(along)), 1e-4);
    let claim = (total - along * clamp(left, 0.0, wanted / budget)) * budget;
    claim.limit(LEVERAGE * correction.length())
}
