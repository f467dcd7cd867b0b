//! A cohort: the islands that take the same substeps, in one working copy.

use std::collections::BTreeMap;

use super::constraints::solve_constraints;
use super::energy::Energies;
use super::islands::Pace;
use super::kick::{self, Brakes};
use super::materials::{Materials, Workshop};
use super::passes::Passes;
use super::{Inputs, Loads};
use crate::bodies::{Bodies, Closing, Rows};
use crate::collision::{Collider, SweepContext};
use crate::links::{Network, Reading};
use crate::math::sort_by_key;
use crate::solver::{Forces, Marks, Motion, Presence, Substep, System};
use crate::{Break, Cap, Event, Integrator, SpringId, exec};

/// How a cohort's substeps turn forces into motion.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Scheme {
    #[default]
    Euler,
    Verlet,
    Rk4,
    /// They take none, and stay as they are.
    Asleep,
}

impl Scheme {
    /// That of the bodies that take substeps. Free ones always take Euler's step, but under `rk4` none
    /// is free.
    pub fn of(integrator: Integrator, pace: Pace) -> Self {
        match integrator {
            _ if pace == Pace::ASLEEP => Self::Asleep,
            // Contacts that are solved in every substep would undo its order anyway.
            Integrator::Rk4 if pace.has_matter => Self::Euler,
            Integrator::Auto | Integrator::Stiff => Self::Verlet,
            Integrator::Euler => Self::Euler,
            Integrator::Rk4 => Self::Rk4,
        }
    }
}

/// What the cohorts of a step share as they run.
pub(super) struct Shared<'a, const D: usize> {
    pub inputs: &'a Inputs<'a, D>,
    pub context: SweepContext<'a, D>,
    pub system: &'a mut System<D>,
    pub events: &'a mut Vec<Event<D>>,
    /// For a cohort that has matter.
    pub workshop: Option<Workshop<'a, D>>,
}

#[derive(Default)]
pub(super) struct Cohort<const D: usize> {
    pub pace: Pace,
    pub scheme: Scheme,
    /// The row at each place, from which the working copy's list is made.
    rows: Vec<u32>,
    vacancies: usize,
    /// The place of each fixed body that it has, by row; and the places of those that can be struck.
    guests: BTreeMap<u32, u32>,
    obstacles: Vec<u32>,
    /// Whether its bodies have changed since it was refreshed, and whether its links have.
    pub is_reseated: bool,
    is_relinked: bool,
    are_rows_stale: bool,
    spare_rows: Rows,
    spare_places: Vec<u32>,

    pub motion: Motion<D>,
    pub brakes: Brakes,
    /// The forces that are held through the step, and those with the links' added.
    pub held: Forces<D>,
    pub total: Forces<D>,
    pub network: Network<D>,
    pub passes: Passes<D>,
    pub collider: Collider<D>,
    pub energies: Energies,
}

impl<const D: usize> Cohort<D> {
    pub fn new(pace: Pace, scheme: Scheme) -> Self {
        let mut cohort = Self { pace, scheme, is_reseated: true, ..Self::default() };
        cohort.collider.only_guards = pace.has_matter;
        cohort
    }

    fn add_place(&mut self, row: usize, presence: Presence) -> usize {
        self.rows.push(row as u32);
        self.motion.presence.push(presence);
        self.is_reseated = true;
        self.are_rows_stale = true;
        self.rows.len() - 1
    }

    /// Takes a body as its own, and returns its place.
    pub fn admit(&mut self, row: usize) -> usize {
        self.add_place(row, Presence::Owned)
    }

    /// The place of a fixed body, which is given one if it has none.
    pub fn guest(&mut self, row: usize) -> usize {
        self.guests.get(&(row as u32)).map(|&place| place as usize).unwrap_or_else(|| {
            self.guests.insert(row as u32, self.rows.len() as u32);
            self.add_place(row, Presence::Guest)
        })
    }

    pub fn vacate(&mut self, place: usize) {
        self.motion.presence[place] = Presence::Vacant;
        self.vacancies += 1;
        self.is_reseated = true;
    }

    /// Lets go of the guests that have been removed or freed.
    pub fn dismiss_guests(&mut self, bodies: &Bodies<D>) {
        let mut guests = std::mem::take(&mut self.guests);
        guests.retain(|&row, &mut place| {
            let stays = bodies.alive[row as usize] && bodies.fixed[row as usize];
            if !stays {
                self.vacate(place as usize);
            }
            stays
        });
        self.guests = guests;
    }

    /// Takes the rows of the fixed bodies that its own may strike in this step.
    pub fn invite(&mut self, rows: impl Iterator<Item = usize>) {
        let mut places = std::mem::take(&mut self.spare_places);
        places.clear();
        places.extend(rows.map(|row| self.guest(row) as u32));
        places.sort_unstable();
        places.dedup();
        if places != self.obstacles {
            self.collider.forget_bodies();
        }
        self.spare_places = std::mem::replace(&mut self.obstacles, places);
    }

    /// Whether less than half of it is in use. Guests are kept for as long as any body of its own is.
    pub fn is_mostly_vacant(&self) -> bool {
        self.vacancies > 0 && 2 * self.vacancies >= self.rows.len() - self.guests.len()
    }

    pub fn owned_rows(&self) -> impl Iterator<Item = usize> {
        let each = self.rows.iter().zip(&self.motion.presence);
        each.filter(|(_, presence)| **presence == Presence::Owned).map(|(&row, _)| row as usize)
    }

    pub fn guest_rows(&self) -> impl Iterator<Item = usize> {
        self.guests.keys().map(|&row| row as usize)
    }

    pub fn network_mut(&mut self) -> &mut Network<D> {
        self.is_relinked = true;
        &mut self.network
    }

    /// Follows the table as it closes up. A vacant place needs only some row to read.
    pub fn close_up(&mut self, closing: &Closing) {
        let first = closing.first_changed();
        if self.motion.rows.runs().any(|(_, run)| run.end > first) {
            let new_row = |row: u32| closing.new_row(row as usize).unwrap_or(0) as u32;
            self.rows
                .iter_mut()
                .filter(|row| **row as usize >= first)
                .for_each(|row| *row = new_row(*row));
            self.guests = self.guests.iter().map(|(&row, &place)| (new_row(row), place)).collect();
            self.is_reseated = true;
            self.are_rows_stale = true;
        }
    }

    /// Brings the working copy's lists of rows up to date.
    pub fn list_rows(&mut self) {
        if std::mem::take(&mut self.are_rows_stale) {
            self.motion.rows.set(self.rows.iter().map(|&row| row as usize));
        }
        if self.is_reseated {
            self.motion.list_owned();
        }
    }

    /// For the free cohort, which has no fixed places: makes its bodies those that `list` adds.
    pub fn own_only(&mut self, list: impl FnOnce(&mut Rows)) {
        self.spare_rows.clear();
        list(&mut self.spare_rows);
        std::mem::swap(&mut self.spare_rows, &mut self.motion.rows);
        self.motion.list_owned();
        self.is_reseated = true;
    }

    /// Works out again whatever depends on its bodies or links, if they have changed.
    pub fn refresh(&mut self, inputs: &Inputs<'_, D>, are_bodies_edited: bool) {
        let (bodies, settings) = (inputs.context.bodies, inputs.context.settings);
        let is_changed = std::mem::take(&mut self.is_reseated) || are_bodies_edited;
        if is_changed {
            self.motion.load_properties(bodies, settings.cap == Cap::All);
            let h = (settings.dt() / f64::from(self.pace.substeps)) as f32;
            self.brakes.load_damping(&self.motion, bodies, h, self.scheme == Scheme::Verlet);
        }
        if std::mem::take(&mut self.is_relinked) || is_changed {
            self.network.arrange(&self.motion, bodies);
            self.collider.forget_bodies();
        }
    }

    /// Copies in the state, and forgets any earlier attempt at this step.
    pub fn begin_step(
        &mut self,
        inputs: &Inputs<'_, D>,
        context: &SweepContext<'_, D>,
        keeps_ranges: bool,
    ) {
        self.motion.load_state(inputs.context.bodies);
        self.motion.marks.clear();
        if self.scheme == Scheme::Verlet {
            self.motion.marks.resize(self.motion.len(), Marks::default());
        }
        if self.scheme == Scheme::Asleep {
            return;
        }
        self.network.hard.begin_step(inputs.links);
        self.collider.begin_step(
            context,
            &self.motion,
            &self.obstacles,
            &self.network.hard,
            keeps_ranges,
        );
    }

    /// Takes the one substep of the bodies that are in no island. An error is the row of one that went wrong.
    pub fn run_free(&mut self, loads: &Loads<D>, shared: &mut Shared<'_, D>) -> Result<(), usize> {
        let context = shared.inputs.context;
        let substep = Substep::whole(context.time, context.settings.dt(), 1, 0);
        loads.hand_rest_to(self);
        // Where it can, it reads the sum as it is, which saves a column and a copy.
        let force = match loads
            .only_force_on(&self.motion.rows)
            .filter(|_| self.motion.max_force.is_empty())
        {
            Some(force) => force,
            None => {
                loads.hand_force_to(self);
                kick::limit(self.held.linear.slices_mut(), &self.motion.max_force, context.level);
                self.held.linear.slices()
            }
        };
        kick::accelerate(&mut self.motion, force, &self.held.torque, substep.kick, context.level);
        self.finish_substep(substep, shared)?;
        kick::check_state(&self.motion, context.level)
    }

    /// Takes its substeps, by Euler's scheme or Verlet's. The held forces must have been handed to it.
    pub fn run(&mut self, shared: &mut Shared<'_, D>) -> Result<(), usize> {
        let context = shared.inputs.context;
        let (dt, count) = (context.settings.dt(), self.pace.substeps);
        let mut is_unhindered = self.is_unhindered(&shared.context);
        for substep in Substep::all(context.time, dt, count, self.scheme == Scheme::Verlet) {
            let known_tears = self.network.tears.len();
            self.add_link_forces(shared.inputs, substep.start, substep, true);
            self.passes.add_forces(shared.inputs, &self.motion, substep, &mut self.total);
            if let Some(workshop) = &mut shared.workshop {
                shared.context.enter(substep);
                workshop.add_forces(&shared.context, &mut self.motion, &mut self.total);
            }
            kick::limit(self.total.linear.slices_mut(), &self.motion.max_force, context.level);
            let (force, torque) = (self.total.linear.slices(), &self.total.torque);
            is_unhindered &= torque.is_empty();
            if is_unhindered && !substep.is_closing {
                kick::accelerate_and_drift(&mut self.motion, force, substep, context.level);
            } else {
                kick::accelerate(&mut self.motion, force, torque, substep.kick, context.level);
                self.finish_substep(substep, shared)?;
            }
            if shared.workshop.as_ref().is_some_and(|it| it.materials.liquids.are_in_hand()) {
                let forces = [&self.held, &self.total];
                self.energies.allow_for_liquid(&self.motion, forces, substep.kick);
            }
            self.report_tears(known_tears, substep.start, shared);
        }
        if let Some(Workshop { outset, materials: Materials { survey, solver, .. } }) =
            &mut shared.workshop
        {
            let spun = |place, energies| self.energies.add(place, energies);
            solver.end_cohort(survey.catalogue(outset), &mut self.motion, spun);
        }
        kick::check_state(&self.motion, context.level)
    }

    /// Whether nothing can come between a kick and its drift, and no body is spinning.
    fn is_unhindered(&self, context: &SweepContext<'_, D>) -> bool {
        !(self.pace.has_hard_links || self.pace.has_matter || self.collider.is_needed(context))
            && self.brakes.are_off(&self.motion)
            && self.motion.spin.iter().fold(true, |all, &spin| all & (spin == 0.0))
    }

    /// Sets the total forces to the held ones plus those of the soft links at `time`.
    pub fn add_link_forces(
        &mut self,
        inputs: &Inputs<'_, D>,
        time: f64,
        substep: Substep,
        may_tear: bool,
    ) {
        let reading = Reading { may_tear, ..inputs.reading(&self.motion, time) };
        let energy = self.energies.stored_at(substep);
        self.network.add_forces(&reading, &self.held, &mut self.total, energy);
        if substep.is_first && !energy.is_empty() {
            self.network.hard.add_energy(&reading, substep.h, energy);
        }
    }

    /// Does all of a substep that follows the kick of its forces.
    fn finish_substep(
        &mut self,
        substep: Substep,
        shared: &mut Shared<'_, D>,
    ) -> Result<(), usize> {
        let level = shared.context.level;
        shared.context.enter(substep);
        if !self.pace.has_hard_links {
            kick::brake(&mut self.motion, &self.brakes, substep, level);
            return self.travel(shared);
        }
        // Friction and the limits must see what the hard links do, or a light pull would creep past them.
        kick::check_velocities(&self.motion, level)?;
        self.network.hard.relax_meshes(
            &mut self.motion,
            &shared.context.space,
            substep,
            &mut self.network.tears,
        );
        kick::check_velocities(&self.motion, level)?;
        solve_constraints(self, shared);
        kick::cap_acceleration(&mut self.motion, substep.kick);
        kick::brake(&mut self.motion, &self.brakes, substep, level);
        kick::check_velocities(&self.motion, level)?;
        self.drift(shared);
        Ok(())
    }

    /// Solves the contacts of a cohort with no hard links, and carries it through the drift.
    pub fn travel(&mut self, shared: &mut Shared<'_, D>) -> Result<(), usize> {
        if self.collider.is_needed(&shared.context) || self.pace.has_matter {
            // A sweep must never see a velocity that is not finite.
            kick::check_velocities(&self.motion, shared.context.level)?;
        }
        solve_constraints(self, shared);
        if self.pace.has_matter {
            kick::check_velocities(&self.motion, shared.context.level)?;
        }
        self.drift(shared);
        Ok(())
    }

    fn drift(&mut self, shared: &mut Shared<'_, D>) {
        let (motion, substep) = (&mut self.motion, shared.context.substep);
        self.collider.contacts.report(&shared.context);
        if substep.is_closing {
            return self.collider.settle(&shared.context, motion);
        }
        let mut solver = shared.workshop.as_mut().map(|workshop| &mut workshop.materials.solver);
        solver.iter_mut().for_each(|solver| solver.begin_drift(motion, substep.h));
        self.collider.travel(&shared.context, motion, &self.network.hard, shared.events);
        solver.iter().for_each(|solver| solver.end_drift(motion));
        if D == 2 {
            exec::update(&mut motion.angle, [&motion.spin], move |angle, [spin]| {
                // Adding zero would turn an angle of -0 into 0, which an unhindered drift does not.
                *angle = if spin == 0.0 { *angle } else { *angle + spin * substep.h }
            });
        }
    }

    /// Raises an event for each spring that has torn, from number `first` of the tears.
    pub fn report_tears(&self, first: usize, time: f64, shared: &mut Shared<'_, D>) {
        for tear in &self.network.tears[first..] {
            let stored = &shared.inputs.links.springs.all[tear.spring];
            let mut ends = tear.bodies;
            sort_by_key(&mut ends, |&place| self.motion.rows.get(place));
            let across = self.motion.separation(&shared.context.space, ends[0], ends[1]);
            shared.events.push(Event::Break(Break {
                time,
                spring: SpringId(stored.id),
                a: stored.link.a,
                b: stored.link.b,
                force: tear.force,
                point: self.motion.position(ends[0]) + across * 0.5,
            }));
        }
    }
}
