//! Knots: linkages that touch each other, with the normals of all their contacts.
//!
//! To sequential impulses, a rope seems as light as the one bead that is touched, and a heavy wheel would
//! sink through it. So each knot is solved exactly, as one [`System`]. Friction is left to the passes.

use std::ops::Range;

use super::Solver;
use super::contact::Contact;
use super::movers::{ABSENT, Movers};
use crate::Vector;
use crate::math::{DisjointSets, Precise, lesser, max, min, sort_by};
use crate::matter::spin::Twist;
use crate::matter::tolerances::LEEWAY;
use crate::solver::{Constraint, Limits, Linkages, Mobility, Motion, Substep, System, Term};

/// A bounce only gives back what its impact took. A body that is wedged would have to throw whatever holds
/// it, and half of that work would be new energy. Past this share, it stops dead.
const MOST_GAIN_IN_A_BOUNCE: f64 = 0.1;

#[derive(Default)]
pub(super) struct Knots {
    /// By place in the working copy, each body's linkage.
    linkage_at: Vec<u32>,
    count: usize,
    sets: DisjointSets,
    /// Each linkage and each contact that is in a knot, after that knot's first linkage.
    linkages: Vec<(u32, u32)>,
    contacts: Vec<(u32, u32)>,
    /// The linkages alone, in the same order.
    numbers: Vec<u32>,
    /// Each knot's part of the two lists.
    all: Vec<[Range<usize>; 2]>,
}

impl Knots {
    pub fn begin<const D: usize>(
        &mut self,
        movers: &Movers<D>,
        motion: &Motion<D>,
        linkages: &dyn Linkages<D>,
        contacts: &mut [Contact<D>],
    ) {
        self.count = linkages.count();
        self.all.clear();
        self.linkage_at.clear();
        self.linkage_at.resize(if self.count == 0 { 0 } else { motion.len() }, ABSENT);
        for linkage in 0..self.count {
            linkages
                .bodies(linkage)
                .iter()
                .for_each(|&place| self.linkage_at[place as usize] = linkage as u32);
        }
        for contact in contacts.iter_mut().take_while(|_| self.count > 0) {
            let is_on_linkage = linkages_of(&self.linkage_at, movers, contact).next().is_some();
            contact.is_on_linkage = is_on_linkage;
        }
    }

    /// Finds the knots of a substep. If there are any, it writes the velocities to the working copy.
    pub fn find<const D: usize>(
        &mut self,
        movers: &mut Movers<D>,
        motion: &mut Motion<D>,
        contacts: &[Contact<D>],
        substep: Substep,
    ) {
        if self.count == 0 {
            return;
        }
        self.sets.reset(self.count);
        self.contacts.clear();
        for (contact, index) in
            contacts.iter().zip(0..).filter(|(it, _)| it.is_on_linkage && it.meeting.counts)
        {
            let spare_speed =
                LEEWAY * contact.texture.size / substep.h + 0.5 * contact.least_speed.abs();
            let may_act =
                contact.impulse > 0.0 || contact.shortfall(&movers.velocities) > -spare_speed;
            let mut linkages = linkages_of(&self.linkage_at, movers, contact);
            if let Some(first) = linkages.next().filter(|_| may_act) {
                linkages.for_each(|other| self.sets.join(first as usize, other as usize));
                self.contacts.push((first, index));
            }
        }
        // The system gives their normal impulses whole, so that its links can see all that they bear.
        for &(_, index) in &self.contacts {
            let contact = &contacts[index as usize];
            let taken_back = Twist::linear(contact.normal * -contact.impulse);
            contact.grips.apply(taken_back, &movers.gives, &mut movers.velocities);
        }
        // Any other impulse is to them a part of the kick.
        motion.change_owned(|motion, place, row| {
            let change = movers.velocities[row].linear - motion.velocity.get(place);
            if self.linkage_at[place] != ABSENT {
                motion.acceleration.add(place, change / substep.kick);
            }
        });
        movers.store_velocities(motion);

        self.linkages.clear();
        self.linkages.extend((0..self.count as u32).map(|linkage| (linkage, linkage)));
        for list in [&mut self.linkages, &mut self.contacts] {
            list.iter_mut().for_each(|entry| entry.0 = self.sets.root(entry.0 as usize) as u32);
            sort_by(list, Ord::cmp);
        }
        self.numbers.clear();
        self.numbers.extend(self.linkages.iter().map(|entry| entry.1));
        self.all.clear();
        let (mut linkage, mut contact) = (0, 0);
        for knot in self.linkages.chunk_by(|a, b| a.0 == b.0) {
            let contacts =
                self.contacts[contact..].iter().take_while(|it| it.0 == knot[0].0).count();
            self.all.push([linkage..linkage + knot.len(), contact..contact + contacts]);
            linkage += knot.len();
            contact += contacts;
        }
    }
}

fn linkages_of<'a, const D: usize>(
    linkage_at: &'a [u32],
    movers: &'a Movers<D>,
    contact: &Contact<D>,
) -> impl Iterator<Item = u32> + use<'a, D> {
    let places = contact.movers().map(|mover| movers.places[mover as usize] as usize);
    places.filter_map(|place| linkage_at.get(place).copied()).filter(|&linkage| linkage != ABSENT)
}

impl<const D: usize> Solver<D> {
    pub fn knot_count(&self) -> usize {
        self.knots.all.len()
    }

    pub fn linkages_in(&self, knot: usize) -> &[u32] {
        &self.knots.numbers[self.knots.all[knot][0].clone()]
    }

    /// Adds a knot's bodies to an empty system, and then a constraint for each of its contacts.
    pub fn add_knot(
        &self,
        knot: usize,
        motion: &Motion<D>,
        linkages: &dyn Linkages<D>,
        system: &mut System<D>,
    ) {
        let movers = &self.movers;
        let enter = |place: usize, system: &mut System<D>| {
            let row = motion.rows.get(place) as u32;
            let bead = movers.beads.binary_search_by_key(&row, |bead| bead.0).ok();
            let rail = bead.map(|bead| Precise::from(movers.beads[bead].1));
            system.add_body(place, Mobility { rail, ..motion.mobility(place) });
        };
        for &linkage in self.linkages_in(knot) {
            linkages
                .bodies(linkage as usize)
                .iter()
                .for_each(|&place| enter(place as usize, system));
        }
        for &(_, index) in &self.knots.contacts[self.knots.all[knot][1].clone()] {
            let contact = &self.contacts[index as usize];
            let mut terms = [Term::along(ABSENT as usize, Precise::ZERO); 4];
            let (mut count, mut parting) = (0, 0.0);
            contact.grips.share_out(Twist::linear(contact.normal), |mover, part| {
                let mut velocity = movers.velocities[mover];
                let angular = if D == 2 { part.angular.z() } else { 0.0 };
                let place = movers.places[mover];
                if place != ABSENT {
                    enter(place as usize, system);
                    velocity.linear = motion.velocity.get(place as usize);
                    velocity.angular = Vector::new([0.0, 0.0, motion.spin[place as usize]]);
                    terms[count] =
                        Term { body: place, linear: part.linear.into(), angular: angular.into() };
                    count += 1;
                }
                parting += part.linear.dot(velocity.linear) + part.angular.dot(velocity.angular);
            });

            let mut constraint =
                Constraint::new((contact.least_speed - parting).into(), Limits::PUSH_ONLY);
            constraint.impulse = contact.impulse.into();
            // The pushes that mend its links may not press it in further.
            constraint.wanted_push = min(contact.least_push(), 0.0).into();
            constraint.push_limits = Limits::PUSH_ONLY;
            system.add(constraint, terms.into_iter().take(count));
        }
    }

    pub fn has_bounces(&self, knot: usize) -> bool {
        let listed = &self.knots.contacts[self.knots.all[knot][1].clone()];
        listed.iter().any(|&(_, index)| self.contacts[index as usize].least_speed > 0.0)
    }

    /// Makes a knot's bounces want a dead stop if they would add energy, and returns whether they would.
    /// The solution gives `gain` to bodies that had `kinetic`, apart from the work of its contacts.
    pub fn drop_wedged_bounces(
        &mut self,
        knot: usize,
        system: &System<D>,
        mut gain: f64,
        kinetic: f64,
    ) -> bool {
        let listed = &self.knots.contacts[self.knots.all[knot][1].clone()];
        // What the bounces do, and what they would do to their own bodies alone.
        let (mut work, mut lone_work) = (0.0, 0.0);
        for (constraint, &(_, index)) in listed.iter().enumerate() {
            let contact = &self.contacts[index as usize];
            let speed = f64::from(contact.least_speed);
            gain += system.impulse(constraint) * speed;
            if speed > 0.0 {
                work += system.impulse(constraint) * speed;
                lone_work += f64::from(contact.masses[0]) * speed * speed;
            }
        }
        let is_wedged =
            work > 0.0 && gain > MOST_GAIN_IN_A_BOUNCE * lesser(work, kinetic + lone_work);
        for &(_, index) in listed.iter().filter(|_| is_wedged) {
            let contact = &mut self.contacts[index as usize];
            contact.least_speed = min(contact.least_speed, 0.0);
        }
        is_wedged
    }

    /// Keeps the impulses that the system found for a knot's contacts.
    pub fn take_knot(&mut self, knot: usize, system: &System<D>) {
        let listed = &self.knots.contacts[self.knots.all[knot][1].clone()];
        for (constraint, &(_, index)) in listed.iter().enumerate() {
            let contact = &mut self.contacts[index as usize];
            contact.impulse = max(system.impulse(constraint) as f32, 0.0);
        }
    }

    /// Adds to the shift of the body in `row`.
    pub fn shift(&mut self, row: usize, shift: Vector<D>) {
        self.movers.shifts[row].linear += shift;
        self.movers.shifted.push(row as u32);
    }
}
