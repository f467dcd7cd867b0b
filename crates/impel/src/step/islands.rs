//! Finds the islands of a step, and the substeps that each needs.
//!
//! An island is made of units: structures, and bodies with no links that a close pass or a possible
//! contact draws in. Every other body needs no substeps, and is in no island.

use super::Inputs;
use crate::forces::{ClosePass, Partner};
use crate::links::{Census, Needs, rung_below};
use crate::math::DisjointSets;
use crate::{Integrator, Settings};

const NONE: u32 = u32::MAX;

/// The work that an island may spend in a step on accuracy, as against stability. It is some twenty
/// microseconds, and gives a rope of 40 links 32 substeps.
const WORK_FOR_ACCURACY: u64 = 4096;

/// That of an island with hard links. Too few substeps cost it energy, and not just a little frequency.
const WORK_FOR_HARD_LINKS: u64 = 4 * WORK_FOR_ACCURACY;

/// The work that it may spend on a close pass, which is rare, and throws a body away if it is missed.
const WORK_FOR_A_PASS: u64 = 1 << 20;

/// The substeps of `stiff`, unless it is told.
const STIFF_SUBSTEPS: u32 = 8;

/// How an island steps. Those with the same pace can step together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Pace {
    pub substeps: u32,
    pub has_hard_links: bool,
    pub has_matter: bool,
}

impl Pace {
    /// That of the bodies that are asleep.
    pub const ASLEEP: Self = Self { substeps: 0, has_hard_links: false, has_matter: false };
}

#[derive(Default)]
pub(super) struct Islands {
    /// Of units: first the structures, by label, and then those of `lone_rows`.
    sets: DisjointSets,
    structures: usize,
    pub lone_rows: Vec<u32>,
    /// By row, the unit of each of those.
    lone_units: Vec<u32>,
    /// For each unit: what it needs, and the substeps that its close passes need.
    needs: Vec<(Needs, u32)>,
    /// For each unit, once they are settled: its island, which is one of its units.
    roots: Vec<u32>,
    paces: Vec<Pace>,
    /// The one unit that all sleeping bodies share.
    asleep: Option<usize>,
}

impl Islands {
    /// Starts with the structures and the close passes.
    pub fn begin<const D: usize>(
        &mut self,
        inputs: &Inputs<'_, D>,
        census: &Census,
        passes: &[ClosePass<D>],
    ) {
        let (bodies, settings) = (inputs.context.bodies, inputs.context.settings);
        self.lone_rows.drain(..).for_each(|row| self.lone_units[row as usize] = NONE);
        self.needs.clear();
        self.asleep = None;
        self.needs.extend(census.needs().map(|needs| (needs, 0)));
        self.structures = self.needs.len();
        self.sets.reset(self.structures);

        if settings.integrator == Integrator::Auto {
            for (structure, substeps) in census.passing_needs(inputs.links, bodies, settings.dt()) {
                let needs = &mut self.needs[structure].0;
                needs.accurate = needs.accurate.max(substeps);
            }
        }
        if settings.integrator == Integrator::Rk4 {
            // Its forces are found on all the bodies at once.
            bodies.live.iter().flatten().for_each(|row| _ = self.draw_in(inputs, row));
        }
        for pass in passes {
            let unit = self.draw_in(inputs, pass.row);
            self.needs[unit].1 = self.needs[unit].1.max(pass.substeps);
            if let Partner::Body(other) = pass.partner {
                let other = self.draw_in(inputs, other);
                self.sets.join(unit, other);
            }
        }
    }

    /// Whether any island has a body that collides, and could meet one of another.
    pub fn may_collide(&self, settings: &Settings) -> bool {
        settings.integrator != Integrator::Rk4 && self.needs.iter().any(|(needs, _)| needs.collides)
    }

    /// A body's unit, if it has one.
    #[inline]
    pub fn unit<const D: usize>(&self, inputs: &Inputs<'_, D>, row: usize) -> Option<usize> {
        let lone =
            || self.lone_units.get(row).filter(|&&unit| unit != NONE).map(|&unit| unit as usize);
        inputs.links.graph.structure(row).or_else(lone)
    }

    /// A body's unit, which is made if it has none.
    pub fn draw_in<const D: usize>(&mut self, inputs: &Inputs<'_, D>, row: usize) -> usize {
        self.unit(inputs, row).unwrap_or_else(|| {
            let unit = self.add_unit(Needs::of_body(inputs.context.bodies.traits[row].collides()));
            self.put(row, unit);
            unit
        })
    }

    fn add_unit(&mut self, needs: Needs) -> usize {
        self.needs.push((needs, 0));
        self.sets.add()
    }

    #[inline]
    fn put(&mut self, row: usize, unit: usize) {
        self.lone_rows.push(row as u32);
        self.lone_units.resize(self.lone_units.len().max(row + 1), NONE);
        self.lone_units[row] = unit as u32;
    }

    /// One unit for all that have been joined so far to that of a body.
    #[inline]
    pub fn joined_unit<const D: usize>(
        &mut self,
        inputs: &Inputs<'_, D>,
        row: usize,
    ) -> Option<usize> {
        self.unit(inputs, row).map(|unit| self.sets.root(unit))
    }

    /// Makes one island of some bodies that have matter among them.
    pub fn add_isle<const D: usize>(
        &mut self,
        inputs: &Inputs<'_, D>,
        rows: &[u32],
        substeps: u32,
    ) {
        let isle = self.add_unit(Needs { for_matter: substeps, ..Needs::default() });
        for row in rows.iter().map(|&row| row as usize) {
            match self.unit(inputs, row) {
                Some(unit) => self.sets.join(unit, isle),
                None => {
                    self.needs[isle].0.merge(Needs::of_body(true));
                    self.put(row, isle);
                }
            }
        }
    }

    pub fn add_sleepers(&mut self, rows: &[u32]) {
        let unit = self.add_unit(Needs::default());
        rows.iter().for_each(|&row| self.put(row as usize, unit));
        self.asleep = Some(unit);
    }

    pub fn join(&mut self, one: usize, other: usize) {
        self.sets.join(one, other);
    }

    /// Gives each island its pace, once all are joined.
    pub fn settle(&mut self, settings: &Settings) {
        self.roots.clear();
        for unit in 0..self.sets.len() {
            let root = self.sets.root(unit);
            self.roots.push(root as u32);
            if root != unit {
                let (needs, for_passes) = self.needs[unit];
                self.needs[root].0.merge(needs);
                self.needs[root].1 = self.needs[root].1.max(for_passes);
            }
        }
        self.paces.clear();
        for (unit, &root) in self.roots.iter().enumerate() {
            let (needs, for_passes) = self.needs[unit];
            let pace = if self.asleep == Some(unit) {
                Pace::ASLEEP
            } else if root as usize == unit {
                pace(settings, needs, for_passes)
            } else {
                self.paces[root as usize]
            };
            self.paces.push(pace);
        }
    }

    /// One more than the highest number of an island.
    pub fn len(&self) -> usize {
        self.roots.len()
    }

    #[inline]
    pub fn island(&self, unit: usize) -> usize {
        self.roots[unit] as usize
    }

    pub fn pace(&self, unit: usize) -> Pace {
        self.paces[unit]
    }

    /// The pace of each structure, by label.
    pub fn structure_paces(&self) -> &[Pace] {
        &self.paces[..self.structures]
    }

    /// What an island needs, and whether it has a close pass.
    pub fn needs(&self, island: usize) -> (Needs, bool) {
        (self.needs[island].0, self.needs[island].1 > 0)
    }
}

fn pace(settings: &Settings, needs: Needs, for_passes: u32) -> Pace {
    let affordable = |budget: u64| rung_below(budget / needs.work.max(1));
    let substeps = match settings.integrator {
        Integrator::Auto => {
            let accurate = needs.accurate.min(affordable(if needs.has_hard_links {
                WORK_FOR_HARD_LINKS
            } else {
                WORK_FOR_ACCURACY
            }));
            let passing =
                if for_passes > 0 { for_passes.min(affordable(WORK_FOR_A_PASS)) } else { 0 };
            needs.stable.max(accurate).max(passing).max(settings.substeps.unwrap_or(1))
        }
        Integrator::Euler | Integrator::Rk4 => settings.substeps.unwrap_or(1),
        Integrator::Stiff => settings.substeps.unwrap_or(STIFF_SUBSTEPS),
    };
    Pace {
        substeps: substeps.max(needs.for_matter),
        has_hard_links: needs.has_hard_links,
        has_matter: needs.for_matter > 0,
    }
}
