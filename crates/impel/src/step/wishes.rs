//! Adds up what the steering forces say of each body, for the stage of limits.

use super::loads::active;
use super::{Inputs, Runner};
use crate::bodies::Columns;
use crate::forces::End;
use crate::math::{max, min};
use crate::{Combine, Role};

/// Columns with a row for each body of the table. One that nothing added to is empty.
#[derive(Default)]
pub(super) struct Wishes<const D: usize> {
    /// The least of a body's ranges, and the nearest of its ends.
    pub range: Vec<f32>,
    pub ends: Vec<End<D>>,
    /// The pushes of this step.
    pub pushes: Columns<D>,
    /// Under priority only: the steering before any cap, where each force counts by the share of the
    /// budget that is left for it.
    pub prioritised: Columns<D>,
    budget: Vec<f32>,
}

impl<const D: usize> Wishes<D> {
    pub fn gather(&mut self, inputs: &Inputs<'_, D>, runners: &mut [Runner<D>]) {
        let context = inputs.context;
        let len = context.bodies.len();
        self.range.clear();
        self.ends.clear();
        for (_, runner) in active(context.forces, runners, &[Role::Steering]) {
            let (rows, output) = (runner.rows(), &runner.output);
            if !output.range.is_empty() {
                self.range.resize(len, f32::INFINITY);
                rows.scatter(&output.range, &mut self.range, |least, own| {
                    *least = min(*least, *own)
                });
            }
            if !output.ends.is_empty() {
                self.ends.resize(len, End::NONE);
                rows.scatter(&output.ends, &mut self.ends, |nearest, own| {
                    *nearest = if own.distance < nearest.distance { *own } else { *nearest };
                });
            }
        }
        self.pushes.zero(if inputs.pushes.is_empty() { 0 } else { len });
        for push in inputs.pushes {
            context
                .bodies
                .row(push.body)
                .into_iter()
                .for_each(|row| self.pushes.add(row, push.force));
        }
        if context.settings.combine == Combine::Priority {
            self.prioritise(inputs, runners);
        }
    }

    fn prioritise(&mut self, inputs: &Inputs<'_, D>, runners: &mut [Runner<D>]) {
        let max_force = &inputs.context.bodies.max_force;
        self.prioritised.zero(max_force.len());
        self.budget.clone_from(max_force);
        for (_, runner) in active(inputs.context.forces, runners, &[Role::Steering]) {
            let output = &runner.output;
            for (index, row) in runner.rows().iter().enumerate().take(output.force.rows()) {
                let (force, left) = (output.force.get(index), self.budget[row]);
                let share = if left < max_force[row] { left / max_force[row] } else { 1.0 };
                self.prioritised.add(row, force * share);
                self.budget[row] = max(left - force.length(), 0.0);
            }
        }
    }
}
