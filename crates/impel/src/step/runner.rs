//! Runs one force: finds its bodies, calls it, and applies its weight and fade.

use crate::bodies::{Members, Rows};
use crate::forces::{AnyForce, Company, Notes, Output, Slot};
use crate::math::{hash_text, max};
use crate::{AppliedForce, Batch, Context, ForceId, Random, Resistance, Result, Role};

#[derive(Default)]
pub(crate) struct Runner<const D: usize> {
    /// The force and its revision, and the revisions of the settings and bodies, that it accepted.
    accepted: Option<(ForceId, [u64; 3])>,
    members: Members,
    has_region: bool,
    /// The members that are in the region, and its strength at each.
    inside: Rows,
    fade: Vec<f32>,
    /// After the weight and fade.
    pub output: Output<D>,
}

/// Asks a force whether it can work in a tidy world.
pub(crate) fn check_force<const D: usize>(
    context: Context<'_, D>,
    force: &AppliedForce<D>,
) -> Result<()> {
    Runner::default().check(context, force)
}

impl<const D: usize> Runner<D> {
    /// Checks the force again if anything has changed.
    pub fn refresh(&mut self, context: Context<'_, D>, slot: &Slot<D>) -> Result<()> {
        let now = Some((slot.id, [slot.revision, context.revision, context.bodies.revision]));
        if self.accepted != now && slot.applied.is_enabled() {
            self.check(context, &slot.applied)
                .map_err(|error| error.at(slot.applied.name()).at("force"))?;
            self.accepted = now;
        }
        Ok(())
    }

    fn check(&mut self, context: Context<'_, D>, force: &AppliedForce<D>) -> Result<()> {
        force.force.check_batch(&self.batch(context, force, &Notes::default()))
    }

    /// The bodies that the force acts on, with nothing found for them yet.
    pub fn batch<'a>(
        &'a mut self,
        context: Context<'a, D>,
        applied: &AppliedForce<D>,
        notes: &'a Notes,
    ) -> Batch<'a, D> {
        let members = self.members.refresh(context.bodies, applied.options.on.as_ref());
        self.has_region = applied.options.region.is_some();
        self.fade.clear();
        if let Some(region) = &applied.options.region {
            let strengths =
                members.iter().map(|row| (row, region.strength(context.state.position.get(row))));
            self.inside.set(strengths.filter(|body| body.1 > 0.0).map(|(row, strength)| {
                self.fade.push(strength);
                row
            }));
        }
        self.output.clear();
        // By name and not by id, so that adding another force leaves this one's randomness alone.
        let seed = Random::new(context.seed).fork(hash_text(applied.name())).bits();
        let rows = if self.has_region { &self.inside } else { members };
        Batch {
            context: Context { seed, weight: applied.options.weight, ..context },
            rows,
            members,
            fade: &self.fade,
            notes,
            output: &mut self.output,
        }
    }

    /// Runs `force`, which is the slot's own or a part of it.
    pub fn run(&mut self, context: Context<'_, D>, slot: &Slot<D>, force: &dyn AnyForce<D>) {
        let mut batch = self.batch(context, &slot.applied, &slot.notes);
        if !batch.rows.is_empty() {
            force.run(&mut batch);
        }
        let (weight, fade) = (slot.applied.options.weight, &self.fade);
        if self.has_region {
            self.output.scale(|index| weight * fade[index]);
        } else if weight != 1.0 {
            self.output.scale(|_| weight);
        }
        if force.erased_role() == Role::Resistive {
            self.force_to_drag(context);
        }
    }

    /// Runs the slot's force, and lends it the `company` that it is one of.
    pub fn run_in(
        &mut self,
        mut company: Option<&mut Company<D>>,
        context: Context<'_, D>,
        slot: &Slot<D>,
    ) {
        let mut exchange = |output: &mut Output<D>| {
            company.iter_mut().for_each(|company| std::mem::swap(*company, &mut output.company));
        };
        exchange(&mut self.output);
        self.run(context, slot, &*slot.applied.force);
        exchange(&mut self.output);
    }

    /// Turns what a resistive force pushed into the drag that would give its part against the motion.
    fn force_to_drag(&mut self, context: Context<'_, D>) {
        let (rows, output) = self.rows_and_output();
        for index in 0..output.force.rows() {
            let (direction, speed) =
                context.state.velocity.get(rows.get(index)).direction_and_length();
            output.resistance.resize(rows.len(), Resistance::default());
            if speed > 0.0 {
                output.resistance[index].drag +=
                    max(0.0, -output.force.get(index).dot(direction) / speed);
            }
        }
        output.force.resize(0);
    }

    /// The bodies of its last batch.
    pub fn rows(&self) -> &Rows {
        if self.has_region { &self.inside } else { self.members.rows() }
    }

    /// Those bodies and their output, to change it.
    pub fn rows_and_output(&mut self) -> (&Rows, &mut Output<D>) {
        (if self.has_region { &self.inside } else { self.members.rows() }, &mut self.output)
    }

    pub fn has_region(&self) -> bool {
        self.has_region
    }

    /// The strength of the force's region at a body of its last batch, and 0 at any other body.
    pub fn fade_at(&self, row: usize) -> f32 {
        self.rows().position(row).map_or(0.0, |index| self.fade.get(index).copied().unwrap_or(1.0))
    }

    /// The bodies of the force's `on`, in its region or not.
    pub fn members(&self) -> &Rows {
        self.members.rows()
    }
}
