//! Brings matter into the step: its isles become islands, and its solver does their contacts.

use super::cohort::Cohort;
use super::islands::Islands;

use super::{Inputs, Loads};
use crate::collision::SweepContext;
use crate::matter::{Droplet, Liquids, Outset, Solver, Survey};
use crate::solver::{Forces, Motion};

#[derive(Default)]
pub(super) struct Materials<const D: usize> {
    pub survey: Survey<D>,
    pub solver: Solver<D>,
    pub liquids: Liquids<D>,
}

/// What a cohort with matter works with.
pub(super) struct Workshop<'a, const D: usize> {
    pub outset: &'a Outset<'a, D>,
    pub materials: &'a mut Materials<D>,
}

impl<'a, const D: usize> Inputs<'a, D> {
    pub(super) fn has_matter(&self) -> bool {
        self.context.bodies.counts.matter > 0
            || self.links.matter_springs().len() > 0
            || self.context.forces.iter().any(|slot| slot.applied.fluid().is_some())
    }

    pub(super) fn outset(&self, loads: &'a Loads<D>) -> Outset<'a, D> {
        let context = self.context;
        Outset {
            bodies: context.bodies,
            links: self.links,
            scenery: context.scenery,
            carried: self.carried,
            forces: [&loads.physical, &loads.steering],
            space: context.space,
            level: context.level,
            time: context.time,
            dt: context.settings.dt(),
            hit_speed: context.settings.hit_speed,
        }
    }
}

impl<const D: usize> Materials<D> {
    /// Finds the isles and the sleepers, and adds them to the islands.
    pub fn join(&mut self, inputs: &Inputs<'_, D>, loads: &Loads<D>, islands: &mut Islands) {
        let context = inputs.context;
        self.liquids.clear();
        for (slot, runner) in context.forces.iter().zip(&loads.runners) {
            if let Some(fluid) = slot.applied.fluid() {
                let rows =
                    runner.members().iter().filter(|&row| slot.applied.melts(context.view(row)));
                let (viscosity, tension) = (fluid.viscosity, fluid.tension);
                self.liquids.add(
                    fluid.spacing,
                    rows.map(|row| Droplet { row: row as u32, viscosity, tension }),
                );
            }
        }
        let outset = inputs.outset(loads);
        self.survey.take(&outset, &mut self.liquids, &mut |row| islands.joined_unit(inputs, row));
        for isle in &self.survey.isles {
            islands.add_isle(inputs, self.survey.members(isle), isle.substeps);
        }
        islands.add_sleepers(&self.survey.sleepers);
    }

    /// Gets ready for an attempt at the step, once the bodies are seated and their state is loaded.
    pub fn begin_attempt(&mut self, outset: &Outset<'_, D>) {
        self.solver.begin_step();
        self.survey.weigh_sleepers(outset);
    }
}

impl<const D: usize> Workshop<'_, D> {
    /// Adds to the forces of a substep's kick.
    pub fn add_forces(
        &mut self,
        context: &SweepContext<'_, D>,
        motion: &mut Motion<D>,
        total: &mut Forces<D>,
    ) {
        let Materials { survey, solver, liquids } = self.materials;
        let catalogue = survey.catalogue(self.outset);
        solver.locate(catalogue, context, motion);
        solver.add_liquid_forces(catalogue, context, liquids, motion, total);
    }

    pub fn begin_cohort(&mut self, cohort: &mut Cohort<D>, context: &SweepContext<'_, D>) {
        let Materials { survey, solver, liquids } = self.materials;
        let motion = &mut cohort.motion;
        motion.each_owned().for_each(|(_, row)| survey.foresee_if_new(self.outset, row));
        solver.begin_cohort(survey.catalogue(self.outset), context, motion, &cohort.network.hard);
        liquids.begin_cohort(self.outset, |row| solver.place_of(row));
        solver.meet_liquids(survey.catalogue(self.outset), context, liquids);
        for place in liquids.places() {
            if let Some(marks) = motion.marks.get_mut(place) {
                (marks.is_wet, marks.is_liquid) = (true, true);
            }
        }
        // What was asleep was held up, so it is owed nothing of the last step's kick.
        for place in survey.woken(self.outset).filter_map(|row| solver.place_of(row)) {
            motion
                .marks
                .get_mut(place as usize)
                .into_iter()
                .for_each(|marks| marks.is_leaning = true);
        }
    }
}
