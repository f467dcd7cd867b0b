//! Everything that a step works out from the world's contents, and the order of its work.
//!
//! All of it is a cache: an empty one gives the same bits.

use super::cohort::{Cohort, Scheme, Shared};
use super::energy::{Accounts, Credits};
use super::islands::Islands;
use super::materials::{Materials, Workshop};
use super::reach::Reach;
use super::rk4::Rk4;
use super::roster::{FREE, Roster};
use super::watch::{Sensors, Stride, Touch, find_arrivals, take_reports};
use super::{Inputs, Loads, facing, kick, passes, prepayment};
use crate::bodies::{Bodies, Closing};
use crate::collision::{Clearance, ContactCache, SweepContext};
use crate::forces::Slot;
use crate::links::{Census, Changes, Links};
use crate::math::{sort_by, sort_by_key};
use crate::matter::Carried;
use crate::solver::{Forces, Substep, System};
use crate::{BodyId, Cap, Event, Integrator, Result, Settings, Vector};

/// The times that a step may be taken, if bodies keep meeting that were stepped apart. Any that still
/// do have overlapped a little, and the next step has them in one island.
const MOST_ATTEMPTS: usize = 3;

/// Those for a blow that throws things about among shapes or solid springs, where a miss would be a leak.
const MOST_ATTEMPTS_FOR_MATTER: usize = 6;

/// What a step writes.
pub(crate) struct Outputs<'a, const D: usize> {
    pub bodies: &'a mut Bodies<D>,
    pub links: &'a mut Links,
    pub forces: &'a mut [Slot<D>],
    pub contacts: &'a mut ContactCache,
    pub credits: &'a mut Credits,
    pub carried: &'a mut Carried,
    pub touches: &'a mut Vec<Touch<D>>,
    pub events: &'a mut Vec<Event<D>>,
}

/// What the census and the roster depend on besides the changes that they are told of.
#[derive(Clone, Copy, PartialEq)]
struct Basis {
    rate: f64,
    integrator: Integrator,
    substeps: Option<u32>,
    cap: Cap,
    link_generation: u64,
}

#[derive(Default)]
pub(crate) struct Workspace<const D: usize> {
    pub loads: Loads<D>,
    basis: Option<Basis>,
    /// What has changed in the links, as taken from their graph.
    pub changes: Changes,
    census: Census,
    islands: Islands,
    reach: Reach<D>,
    roster: Roster<D>,
    /// Only a world that has matter has any.
    materials: Option<Box<Materials<D>>>,
    pub clearance: Clearance<D>,
    system: System<D>,
    accounts: Accounts<D>,
    rk4: Rk4<D>,
    sensors: Sensors<D>,
    closing: Closing,
    events: Vec<Event<D>>,
    event_order: Vec<(f64, u64, usize)>,
    /// The springs that tore in the step, and the bodies that left the bounds.
    torn: Vec<usize>,
    gone: Vec<BodyId>,
}

impl<const D: usize> Workspace<D> {
    /// Takes in the [`changes`](Self::changes). The bodies must then be seated, as any of the methods
    /// below does.
    pub fn take_in(&mut self, inputs: &Inputs<'_, D>) {
        let Settings { rate, integrator, substeps, cap, .. } = *inputs.context.settings;
        let basis = Some(Basis {
            rate,
            integrator,
            substeps,
            cap,
            link_generation: inputs.links.generation,
        });
        if std::mem::replace(&mut self.basis, basis) != basis {
            self.census = Census::default();
            self.roster = Roster::default();
            self.changes.clear();
            self.changes.links.extend(inputs.links.keys());
        }
        self.roster.cohorts.iter_mut().for_each(|cohort| cohort.network.mend());
        self.census.update(
            inputs.links,
            inputs.context.bodies,
            inputs.context.settings,
            &mut self.changes,
        );
    }

    /// Finds the islands, and seats them. Returns whether any may meet a body that is not in it.
    fn seat(&mut self, inputs: &Inputs<'_, D>) -> bool {
        let settings = inputs.context.settings;
        self.islands.begin(inputs, &self.census, &self.loads.passes);
        let may_collide = self.islands.may_collide(settings);
        if may_collide {
            self.reach.spread(inputs, &self.loads.physical.linear, &mut self.islands);
        }
        match inputs.has_matter() {
            true => {
                self.materials.get_or_insert_default().join(inputs, &self.loads, &mut self.islands)
            }
            false => self.materials = None,
        }
        self.islands.settle(settings);
        self.reach.settle(&self.islands);
        self.roster.seat(
            inputs,
            &self.census,
            &self.islands,
            &self.reach.guests,
            &mut self.changes,
        );
        passes::hand_out(&self.loads.passes, &mut self.roster);
        may_collide
    }

    /// Seats the islands as they would be with no forces, so that the first step is no slower than the rest.
    pub fn warm_up(&mut self, inputs: &Inputs<'_, D>) {
        self.loads.forget();
        self.reach.begin_step();
        self.seat(inputs);
    }

    /// Moves the working copies through a step, or gives the row of a body that went wrong.
    /// The loads must have been found.
    pub fn simulate(&mut self, inputs: &Inputs<'_, D>) -> Result<(), usize> {
        let context = inputs.context;
        self.clearance.refresh(&context.scenery.walls, context.settings.dt(), context.bodies.len());
        self.loads.leave_out_passes();
        self.reach.begin_step();
        self.materials.iter_mut().for_each(|materials| materials.survey.begin_step());
        for attempt in 1..=MOST_ATTEMPTS_FOR_MATTER {
            let may_collide = self.seat(inputs);
            self.attempt(inputs, may_collide)?;
            let may_have_met = may_collide && attempt < MOST_ATTEMPTS;
            if attempt == MOST_ATTEMPTS_FOR_MATTER || !self.has_missed(inputs, may_have_met) {
                break;
            }
            self.roster.cohorts.iter_mut().for_each(|cohort| cohort.network.mend());
        }
        Ok(())
    }

    /// Whether anything met, or may have, that the attempt had not foreseen.
    fn has_missed(&mut self, inputs: &Inputs<'_, D>, may_collide: bool) -> bool {
        let cohorts = self.roster.cohorts.iter().filter(|cohort| cohort.scheme != Scheme::Asleep);
        let ranges = cohorts.flat_map(|cohort| cohort.collider.ranges(&cohort.motion));
        let has_met = may_collide && self.reach.has_missed(inputs, &self.islands, ranges);
        // `rk4` has written over the loads, so it cannot start again.
        let may_repeat = inputs.context.settings.integrator != Integrator::Rk4;
        let materials = self.materials.as_deref_mut().filter(|_| may_repeat);
        let outset = inputs.outset(&self.loads);
        has_met | materials.is_some_and(|it| it.survey.has_strays(&outset, &it.solver))
    }

    fn attempt(&mut self, inputs: &Inputs<'_, D>, keeps_ranges: bool) -> Result<(), usize> {
        let Self { loads, islands, roster, accounts, system, events, materials, .. } = self;
        let crate::Context { bodies, scenery, settings, level, time, .. } = inputs.context;
        let context = SweepContext::new(bodies, scenery, &self.clearance, settings, level, time);
        events.clear();
        scenery.gauge.clear();
        accounts.begin_step(inputs, islands);
        let outset = inputs.outset(loads);
        materials.iter_mut().for_each(|materials| materials.begin_attempt(&outset));
        let mut first_fault = None;
        for (index, cohort) in roster.cohorts.iter_mut().enumerate() {
            cohort.begin_step(inputs, &context, keeps_ranges);
            if cohort.motion.len() == 0 || matches!(cohort.scheme, Scheme::Asleep | Scheme::Rk4) {
                continue;
            }
            let materials = materials.as_deref_mut().filter(|_| cohort.pace.has_matter);
            let mut workshop = materials.map(|materials| Workshop { outset: &outset, materials });
            workshop.iter_mut().for_each(|workshop| workshop.begin_cohort(cohort, &context));
            let mut shared = Shared { inputs, context, system, events, workshop };
            let outcome = if index == FREE {
                prepayment::refund(bodies, &mut cohort.motion);
                cohort.run_free(loads, &mut shared)
            } else if cohort.scheme == Scheme::Euler {
                loads.hand_to(cohort);
                cohort.run(&mut shared)
            } else {
                loads.hand_to(cohort);
                prepayment::settle(inputs, &loads.physical, &mut cohort.motion);
                cohort.passes.shift_lag(inputs, &mut cohort.motion, false);
                cohort.energies.begin(&cohort.motion);
                cohort.run(&mut shared).and_then(|()| {
                    accounts.settle(inputs, islands, cohort);
                    cohort.passes.shift_lag(inputs, &mut cohort.motion, true);
                    prepayment::refund_passers(inputs, &loads.physical, &mut cohort.motion);
                    kick::check_velocities(&cohort.motion, level)
                })
            };
            first_fault = first_fault.into_iter().chain(outcome.err()).min();
        }
        // It comes last, since it finds the loads again.
        let is_rk4 =
            |cohort: &&mut Cohort<D>| cohort.scheme == Scheme::Rk4 && cohort.motion.len() > 0;
        for cohort in roster.cohorts.iter_mut().filter(is_rk4) {
            let mut shared = Shared { inputs, context, system, events, workshop: None };
            loads.hand_to(cohort);
            let outcome = self.rk4.run(cohort, loads, &mut shared);
            first_fault = first_fault.into_iter().chain(outcome.err()).min();
        }
        first_fault.map_or(Ok(()), Err)
    }

    /// Keeps a step that went through.
    pub fn commit(&mut self, outputs: Outputs<'_, D>, stride: Stride<D>) {
        let Outputs { bodies, links, forces, contacts, credits, carried, touches, events } =
            outputs;
        let dt = stride.dt as f32;
        std::mem::swap(&mut *bodies.state, &mut bodies.previous);
        bodies.prepaid.clear();
        contacts.clear();
        let mut with_contacts = 0;
        for cohort in &self.roster.cohorts {
            cohort.motion.store(&mut bodies.state);
            cohort.motion.store_remainders(&mut bodies.remainder);
            if cohort.scheme == Scheme::Verlet {
                prepayment::record(
                    &mut bodies.prepaid,
                    links,
                    &self.loads.physical,
                    &cohort.motion,
                    dt,
                );
            }
            cohort.network.hard.remember(links);
            with_contacts += usize::from(contacts.extend(&cohort.collider.contacts.cache));
            self.torn.extend(cohort.network.tears.iter().map(|tear| tear.spring));
            self.gone.extend(cohort.collider.gone.iter().map(|&row| bodies.id[row]));
        }
        match self.materials.as_deref_mut() {
            Some(Materials { survey, solver, .. }) => survey.commit(solver, bodies, carried, dt),
            None => carried.clear(),
        }
        if with_contacts > 1 {
            contacts.sort();
        }
        sort_by_key(&mut self.accounts.credits, |credit| credit.0);
        std::mem::swap(credits, &mut self.accounts.credits);
        facing::turn(bodies, &self.loads.limiter, dt);
        self.loads.remember(forces, bodies);
        self.sensors.follow(bodies, &stride, touches, &mut self.events);
        let reports =
            super::loads::active(forces, &mut self.loads.runners, &[crate::Role::Steering]);
        let reports = reports.flat_map(|(_, runner)| runner.output.reports.iter().copied());
        take_reports(bodies, &stride, reports, &mut self.events, &mut self.gone);
        find_arrivals(bodies, &stride, &mut self.events);
        self.sort_events_into(events);

        // No cache has a dead row just now, so this is when the table can close up.
        if bodies.is_worth_closing_up() {
            bodies.close_up(&mut self.closing);
            links.graph.close_up(&self.closing);
            self.census.close_up(&self.closing);
            self.roster.close_up(&self.closing);
        }
        self.torn.drain(..).for_each(|spring| links.tear(spring));
        self.gone.drain(..).for_each(|id| {
            bodies.row(id).into_iter().for_each(|row| links.remove_body(bodies, row))
        });
    }

    /// Adds the step's events in order of time, and then of their body or spring. Unlike the standard
    /// stable sort, it allocates nothing.
    fn sort_events_into(&mut self, events: &mut Vec<Event<D>>) {
        let subject = |event: &Event<D>| match event {
            Event::Break(event) => event.spring.number(),
            Event::Hit(event) => event.body.number() | 1 << 63,
            Event::Cross(event) => event.body.number() | 1 << 63,
            Event::Arrive(event) => event.body.number() | 1 << 63,
            Event::Unreachable(event) => event.body.number() | 1 << 63,
            Event::Expire(event) => event.body.number() | 1 << 63,
        };
        self.event_order.clear();
        self.event_order.extend(
            self.events
                .iter()
                .enumerate()
                .map(|(index, event)| (event.time(), subject(event), index)),
        );
        sort_by(&mut self.event_order, |a, b| {
            a.0.total_cmp(&b.0).then_with(|| (a.1, a.2).cmp(&(b.1, b.2)))
        });
        events.extend(self.event_order.iter().map(|&(.., index)| self.events[index].clone()));
    }

    /// For `explain`, once the loads are found: visits each row with the force that its liquid gives it.
    pub fn read_liquids(
        &mut self,
        inputs: &Inputs<'_, D>,
        mut visit: impl FnMut(usize, Vector<D>),
    ) {
        self.reach.begin_step();
        self.seat(inputs);
        let Some(materials) = self.materials.as_deref_mut() else { return };
        let crate::Context { bodies, scenery, settings, level, time, .. } = inputs.context;
        let mut context =
            SweepContext::new(bodies, scenery, &self.clearance, settings, level, time);
        let mut workshop = Workshop { outset: &inputs.outset(&self.loads), materials };
        for cohort in self.roster.cohorts.iter_mut().filter(|cohort| cohort.pace.has_matter) {
            // With no kick, it tells the walls' gauge of nothing.
            context.enter(Substep {
                kick: 0.0,
                ..Substep::whole(time, settings.dt(), cohort.pace.substeps, 0)
            });
            let mut total = Forces::default();
            total.linear.resize(cohort.motion.len());
            cohort.motion.load_state(bodies);
            workshop.begin_cohort(cohort, &context);
            workshop.add_forces(&context, &mut cohort.motion, &mut total);
            cohort.motion.each_owned().for_each(|(place, row)| visit(row, total.linear.get(place)));
        }
    }

    /// For the readouts, on a workspace that is then thrown away: visits each row that has links with
    /// their force, torque and energy.
    ///
    /// The force is Hooke's, but for links so stiff that it says little. With `may_simulate`, theirs is
    /// the mean that the solver gives over the next step.
    pub fn read_links(
        &mut self,
        inputs: &Inputs<'_, D>,
        may_simulate: bool,
        mut visit: impl FnMut(usize, Vector<D>, f32, f32),
    ) {
        let context = inputs.context;
        self.reach.begin_step();
        self.seat(inputs);
        let mut has_saturated = false;
        for cohort in self.roster.cohorts.iter_mut().skip(FREE + 1) {
            let h = context.dt / cohort.pace.substeps as f32;
            let (motion, mut energy) = (&mut cohort.motion, Vec::new());
            motion.load_state(context.bodies);
            energy.resize(motion.len(), 0.0);
            cohort.held = Forces::default();
            cohort.held.linear.resize(motion.len());
            let reading = inputs.reading(motion, context.time);
            let network = &mut cohort.network;
            network.hard.begin_step(inputs.links);
            network.add_forces(&reading, &cohort.held, &mut cohort.total, &mut energy);
            network.hard.add_energy(&reading, h, &mut energy);
            has_saturated |= network.hard.add_unsaturated_forces(&reading, h, &mut cohort.total);
            for (place, row) in motion.rows.iter().enumerate() {
                visit(
                    row,
                    cohort.total.linear.get(place),
                    cohort.total.torque.get(place).copied().unwrap_or(0.0),
                    energy[place],
                );
            }
            network.hard.impulses.linear.resize(motion.len());
        }
        self.loads.leave_out_passes();
        if !(has_saturated && may_simulate && self.attempt(inputs, false).is_ok()) {
            return;
        }
        for cohort in self.roster.cohorts.iter().skip(FREE + 1) {
            let impulses = &cohort.network.hard.impulses;
            for (place, row) in cohort.motion.rows.iter().enumerate() {
                let torque = impulses.torque.get(place).map_or(0.0, |impulse| impulse / context.dt);
                visit(row, impulses.linear.get(place) / context.dt, torque, 0.0);
            }
        }
    }
}
