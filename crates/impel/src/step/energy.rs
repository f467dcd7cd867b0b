//! Keeps an island from gaining energy that nothing gave it.
//!
//! On smooth motion, Verlet's error in energy rises and falls but does not grow. An impact, a rope going
//! slack or a spring crushed through zero is not smooth, and leaves an error of either sign. Thousands
//! of those heat an undamped structure without limit, and shorter substeps only slow that.
//!
//! So each island keeps an account. Its gain in a step is the rise in its kinetic and stored energy, less
//! the work of the forces that were held. A loss is kept as credit, up to a small share of its energy, so
//! that the ordinary rise and fall goes untouched. A gain past that credit is taken from its velocities.
//! An island that floats free keeps its momentum and angular momentum, and pays from its vibration.
//!
//! An island with a muscle, a motor, a moving anchor, a moving wall or a close pass is driven by something
//! that the account cannot see, and is left alone. What a liquid stores is not known either, so an island
//! is let gain all the work that its liquid's forces could have done. Only its solids pay for more, or a
//! heavy one could stop a splash in the air.

use super::Inputs;
use super::cohort::Cohort;
use super::islands::Islands;
use super::rigid::{Momenta, RigidMotion};
use crate::math::{greater, lesser};
use crate::solver::{Forces, Marks, Motion, Substep};
use crate::{BodyId, Vector};

/// The credit that an island may build up, as a share of its kinetic and stored energy. Verlet's rise
/// and fall is `(ω h)² / 4` of a vibration's, which is 1% where `auto` is accurate.
const MOST_CREDIT: f64 = 0.05;

/// A debt below this share of that energy is rounding, and is carried over.
const ROUNDING: f64 = 2e-6;

/// Each island's credit, kept by its body of lowest id. They are in order of id.
pub(crate) type Credits = Vec<(BodyId, f32)>;

/// For each place of a cohort. They are empty in one that keeps no accounts.
#[derive(Default)]
pub(super) struct Energies {
    /// Its energy as the step starts, and then its gain.
    start: Vec<f32>,
    /// What its links store as the step ends, and then all its energy.
    end: Vec<f32>,
}

impl Energies {
    /// Starts with the kinetic energy.
    pub fn begin<const D: usize>(&mut self, motion: &Motion<D>) {
        for column in [&mut self.start, &mut self.end] {
            column.clear();
            column.resize(motion.len(), 0.0);
        }
        motion.add_kinetic_energies(&mut self.start);
    }

    /// Adds to what a body has as the step starts and as it ends, if accounts are kept.
    pub fn add(&mut self, place: usize, [start, end]: [f32; 2]) {
        if place < self.start.len() {
            self.start[place] += start;
            self.end[place] += end;
        }
    }

    /// Lets each wet body gain the work of the forces that were not held, in a substep that has just ended.
    /// Work of either sign counts, so that what floats is not slowed.
    pub fn allow_for_liquid<const D: usize>(
        &mut self,
        motion: &Motion<D>,
        [held, total]: [&Forces<D>; 2],
        kick: f32,
    ) {
        for (place, (start, marks)) in self.start.iter_mut().zip(&motion.marks).enumerate() {
            if marks.is_wet {
                let torque = |sum: &Forces<D>| sum.torque.get(place).copied().unwrap_or(0.0);
                let force = total.linear.get(place) - held.linear.get(place);
                let power = force.dot(motion.velocity.get(place)).abs()
                    + ((torque(total) - torque(held)) * motion.spin[place]).abs();
                *start += power * kick;
            }
        }
    }

    /// The column to which a substep should add what the links store. It may be empty.
    pub fn stored_at(&mut self, substep: Substep) -> &mut [f32] {
        match substep {
            Substep { is_first: true, .. } => &mut self.start,
            Substep { is_closing: true, .. } => &mut self.end,
            _ => &mut [],
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Account {
    /// Its body of lowest id, once any has been counted.
    keeper: Option<BodyId>,
    credit: f64,
    gain: f64,
    energy: f64,
    is_driven: bool,
    is_braced: bool,
    /// If it is in debt, its place among the debtors.
    debtor: Option<usize>,
}

#[derive(Default)]
struct Debtor<const D: usize> {
    debt: f64,
    is_anchored: bool,
    is_braced: bool,
    momenta: Momenta<D>,
    rigid: RigidMotion<D>,
    /// What to multiply the rigid part of each velocity by, and the rest.
    shares: [f64; 2],
}

#[derive(Default)]
pub(super) struct Accounts<const D: usize> {
    /// By island.
    accounts: Vec<Account>,
    debtors: Vec<Debtor<D>>,
    opened: Vec<usize>,
    /// For the next step.
    pub credits: Credits,
}

impl<const D: usize> Accounts<D> {
    pub fn begin_step(&mut self, inputs: &Inputs<'_, D>, islands: &Islands) {
        self.credits.clear();
        self.credits.reserve(islands.len());
        self.debtors.clear();
        self.debtors.reserve(islands.len());
        self.accounts.clear();
        self.accounts.resize(islands.len(), Account::default());
        for &(id, credit) in inputs.credits {
            if let Some(unit) =
                inputs.context.bodies.row(id).and_then(|row| islands.unit(inputs, row))
            {
                self.accounts[islands.island(unit)].credit += f64::from(credit);
            }
        }
    }

    /// Settles the accounts of a Verlet cohort that has taken its substeps.
    pub fn settle(&mut self, inputs: &Inputs<'_, D>, islands: &Islands, cohort: &mut Cohort<D>) {
        let island = |row: usize| islands.unit(inputs, row).map_or(0, |unit| islands.island(unit));
        find_gains(inputs, cohort);
        self.add_up(inputs, cohort, island);
        self.mark_moving_anchors(inputs, cohort, island);

        self.debtors.clear();
        for index in self.opened.drain(..) {
            let account = &mut self.accounts[index];
            let (needs, has_pass) = islands.needs(index);
            if account.is_driven || needs.has_muscles || has_pass {
                continue;
            }
            let mut credit = lesser(
                account.credit - account.gain,
                greater(account.credit, MOST_CREDIT * account.energy),
            );
            if credit < -ROUNDING * account.energy {
                account.debtor = Some(self.debtors.len());
                self.debtors.push(Debtor {
                    debt: -credit,
                    is_anchored: needs.is_anchored,
                    is_braced: account.is_braced,
                    ..Debtor::default()
                });
                credit = 0.0;
            }
            let credit = Some(credit as f32).filter(|credit| credit.is_normal());
            self.credits.extend(account.keeper.zip(credit));
        }
        if !self.debtors.is_empty() {
            self.collect(inputs, &mut cohort.motion, island);
        }
    }

    /// Sums in order of id, which is the same whatever cohort an island is in.
    fn add_up(
        &mut self,
        inputs: &Inputs<'_, D>,
        cohort: &Cohort<D>,
        island: impl Fn(usize) -> usize,
    ) {
        let (motion, energies) = (&cohort.motion, &cohort.energies);
        let mut open: Option<(usize, Account)> = None;
        for stretch in &motion.owned {
            for (place, row) in stretch.places.clone().zip(stretch.rows.clone()) {
                let index = island(row);
                if open.as_ref().is_none_or(|open| open.0 != index) {
                    open.into_iter().for_each(|(index, account)| self.accounts[index] = account);
                    let mut account = self.accounts[index];
                    if account.keeper.is_none() {
                        account.keeper = Some(inputs.context.bodies.id[row]);
                        self.opened.push(index);
                    }
                    open = Some((index, account));
                }
                let Some((_, account)) = &mut open else { continue };
                account.gain += f64::from(energies.start[place]);
                account.energy += f64::from(energies.end[place]);
                // A cap on all forces is no force of any kind.
                let is_capped = motion.max_force.get(place).is_some_and(|most| most.is_finite());
                account.is_driven |= motion.marks[place].is_driven | is_capped;
                account.is_braced |= motion.marks[place].is_braced;
            }
        }
        open.into_iter().for_each(|(index, account)| self.accounts[index] = account);
    }

    fn mark_moving_anchors(
        &mut self,
        inputs: &Inputs<'_, D>,
        cohort: &Cohort<D>,
        island: impl Fn(usize) -> usize,
    ) {
        let (links, bodies) = (inputs.links, inputs.context.bodies);
        let is_moving = |&row: &usize| {
            bodies.state.velocity.get(row) != Vector::ZERO || bodies.state.spin[row] != 0.0
        };
        for anchor in cohort.guest_rows().filter(is_moving) {
            links
                .graph
                .neighbours(anchor)
                .for_each(|row| self.accounts[island(row)].is_driven = true);
        }
    }

    /// Takes the debts from the velocities.
    fn collect(
        &mut self,
        inputs: &Inputs<'_, D>,
        motion: &mut Motion<D>,
        island: impl Fn(usize) -> usize,
    ) {
        let space = &inputs.context.space;
        let debtor_of = |marks: Marks, row: usize| {
            self.accounts[island(row)].debtor.filter(|_| !marks.is_liquid)
        };
        for (place, row) in motion.each_owned() {
            if let Some(debtor) = debtor_of(motion.marks[place], row) {
                self.debtors[debtor].momenta.add(motion, space, place);
            }
        }
        for debtor in &mut self.debtors {
            // An anchor's links allow a slower motion of the same shape, but not any rigid part of it.
            debtor.rigid = if debtor.is_anchored {
                RigidMotion::default()
            } else {
                debtor.momenta.rigid_motion()
            };
            let vibration = greater(debtor.momenta.kinetic - debtor.rigid.kinetic, 0.0);
            let unpaid = if debtor.is_braced { greater(debtor.debt - vibration, 0.0) } else { 0.0 };
            let share = |debt: f64, kinetic: f64| {
                if debt > 0.0 { greater(1.0 - debt / kinetic, 0.0).sqrt() } else { 1.0 }
            };
            debtor.shares = [share(unpaid, debtor.rigid.kinetic), share(debtor.debt, vibration)];
        }
        motion.change_owned(|motion, place, row| {
            if let Some(debtor) = debtor_of(motion.marks[place], row) {
                let Debtor { momenta, rigid, shares, .. } = &self.debtors[debtor];
                rigid.rescale(motion, momenta.arm(motion, space, place), place, *shares);
            }
        });
    }
}

/// Turns the cohort's energies into each body's gain, and each body's energy at the end.
fn find_gains<const D: usize>(inputs: &Inputs<'_, D>, cohort: &mut Cohort<D>) {
    let Cohort { motion, held, network, energies, pace, .. } = cohort;
    let context = inputs.context;
    let (bodies, dt) = (context.bodies, context.settings.dt());
    let reading = inputs.reading(motion, context.time + dt);
    network.hard.add_energy(&reading, (dt / f64::from(pace.substeps)) as f32, &mut energies.end);
    motion.add_kinetic_energies(&mut energies.end);

    for stretch in &motion.owned {
        let (places, rows) = (stretch.places.clone(), stretch.rows.clone());
        let gains = &mut energies.start[places.clone()];
        gains
            .iter_mut()
            .zip(&energies.end[places.clone()])
            .for_each(|(gain, end)| *gain = end - *gain);
        for axis in 0..D {
            let period = context.space.period[axis];
            let [force, origin, offset] =
                [&held.linear, &motion.origin, &motion.offset].map(|it| &it[axis][places.clone()]);
            let [start, remainder] =
                [&bodies.state.position, &bodies.remainder].map(|it| &it[axis][rows.clone()]);
            for index in 0..gains.len() {
                let mut travel = origin[index] - start[index];
                if period.is_finite() {
                    travel -= period * libm::roundf((travel + offset[index]) / period);
                }
                gains[index] -= force[index] * (travel + (offset[index] - remainder[index]));
            }
        }
        for (index, torque) in
            held.torque.get(places.clone()).unwrap_or_default().iter().enumerate()
        {
            let can_turn = motion.inverse_inertia[places.start + index] > 0.0;
            let turn = motion.angle[places.start + index] - bodies.state.angle[rows.start + index];
            gains[index] -= if can_turn { torque * turn } else { 0.0 };
        }
    }
}
