//! Solves the contacts of one cohort at a time.
//!
//! In each substep, after the kick:
//!
//! 1. Each contact finds how its features stand, and whether they are about to strike.
//! 2. Those *impacts* are taken in order of time, each at its own moment within the drift.
//! 3. Each contact gives the impulse that it gave in the last substep, so a heap at rest begins with its answer.
//! 4. Linkages are solved exactly, together with the normals of their contacts. The step does that.
//! 5. Sequential impulses: each contact in turn gives just what it still wants, within its limits.
//! 6. Once in a step, overlap is removed by pushes, which move bodies and launch nothing.
//!
//! Contacts are rigid, and two passes carry a load only two bodies further. Short substeps make up for
//! that, as they do in Box2D. Unlike its soft contacts, these let no pile sink, whatever its scale.

mod contact;
mod gathering;
mod grip;
mod impacts;
mod knots;
mod lanes;
mod motors;
mod movers;
mod notes;
mod packs;
mod seepage;
mod shores;

use super::carried::{Key, Load, merge_loads};
use super::features::Catalogue;
use super::spin::Twist;
use crate::collision::SweepContext;
use crate::exec::dispatch;
use crate::math::{LANES, max};
use crate::solver::{Linkages, Motion};
use crate::{Event, Vector};
use contact::Contact;
use gathering::Gathering;
use impacts::Impacts;
use knots::Knots;
use motors::Drive;
use movers::{ABSENT, Movers, keep_on_rails};
use notes::{mark, note_bracing, note_touch};
use packs::Pack;
use seepage::Seepage;
use shores::Shore;

/// The share that each pass adds to its impulses. An exact impulse is too little in a heap, where each body
/// has others behind it. The last is exact, so that a lone contact comes out so.
///
/// Only a calm approach is overshot. The two sides of a wedged body would outbid each other without end.
const OVERSHOOTS: [f32; 2] = [0.5, 0.0];
const PUSH_PASSES: usize = 2;

/// What the cohorts of a step have found.
#[derive(Default)]
pub(super) struct Findings<const D: usize> {
    /// Those between plain balls are in order.
    pub pairs: Vec<(Key, Load)>,
    pub others: Vec<(Key, Load)>,
    /// The rows of the bodies that left their expected paths, with how far.
    pub strays: Vec<(u32, f32)>,
    /// In 3D, the rows and spins of the balls that can spin.
    pub spins: Vec<(u32, Vector<3>)>,
}

#[derive(Default)]
pub(crate) struct Solver<const D: usize> {
    movers: Movers<D>,
    packs: Vec<Pack<D>>,
    contacts: Vec<Contact<D>>,
    drives: Vec<Drive>,
    shores: Vec<Shore<D>>,
    seepage: Seepage,
    /// By mover, the mass of the liquid that may press on it. It is zero between uses.
    wetting: Vec<f32>,
    gathering: Gathering<D>,
    impacts: Impacts<D>,
    knots: Knots,
    pushes: Vec<Twist<D>>,
    /// The length of the kick that the contacts' totals are for.
    kick: f32,
    /// The velocity of each body that has a shift, as it was before the drift, and as the drift had it.
    shifted: Vec<(u32, Vector<D>, Vector<D>)>,
    pub(super) findings: Findings<D>,
    spare_loads: Vec<(Key, Load)>,
}

impl<const D: usize> Solver<D> {
    /// Forgets any earlier attempt at this step.
    pub fn begin_step(&mut self) {
        let Findings { pairs, others, strays, spins } = &mut self.findings;
        pairs.clear();

        others.clear();
        strays.clear();
        spins.clear();
    }

    /// Lists the contacts of a cohort's bodies.
    pub fn begin_cohort(
        &mut self,
        catalogue: Catalogue<'_, D>,
        context: &SweepContext<'_, D>,
        motion: &Motion<D>,
        linkages: &dyn Linkages<D>,
    ) {
        self.movers.begin(catalogue.outset, motion, &catalogue.survey.fixed);
        self.gathering.pack(catalogue, &self.movers, &mut self.packs);
        self.gathering.list(catalogue, context, &mut self.movers, &mut self.contacts);
        motors::list(catalogue, &self.movers, &mut self.drives);
        self.knots.begin(&self.movers, motion, linkages, &mut self.contacts);
        self.pushes.resize(self.movers.shifts.len(), Twist::default());
        // Those of what cannot move stay zero, unless a step that was refused has spoilt them.
        let unmoved = catalogue.survey.fixed.iter().map(|&row| row as usize);
        unmoved
            .chain(self.movers.ground as usize..self.pushes.len())
            .for_each(|mover| self.pushes[mover] = Twist::default());

        self.kick = 1.0;
    }

    /// Lists where its liquids meet other things. They must have taken up the cohort.
    pub fn meet_liquids(
        &mut self,
        catalogue: Catalogue<'_, D>,
        context: &SweepContext<'_, D>,
        liquids: &super::Liquids<D>,
    ) {
        self.list_shores(catalogue);
        self.list_seams(catalogue, context, liquids);
    }

    /// The place of a body in the working copy, if it is one of the cohort's own.
    #[inline]
    pub fn place_of(&self, row: usize) -> Option<u32> {
        Some(self.movers.places[row]).filter(|&place| place != ABSENT)
    }

    /// Reads where everything is, before a substep's kick.
    pub fn locate(
        &mut self,
        catalogue: Catalogue<'_, D>,
        context: &SweepContext<'_, D>,
        motion: &mut Motion<D>,
    ) {
        self.movers.load(context, catalogue.outset, motion);
        if catalogue.survey.has_lines() {
            self.note_strays(catalogue, motion);
        }
    }

    /// Takes note of how far each body now is from where it was expected to go.
    fn note_strays(&mut self, catalogue: Catalogue<'_, D>, motion: &Motion<D>) {
        let Catalogue { outset, survey } = catalogue;
        let state = &outset.bodies.state;
        for (place, row) in motion.each_owned() {
            let moved = outset.space.offset(state.position.get(row), motion.position(place));
            let strayed =
                survey.strayed(outset, row, moved, motion.angle[place] - state.angle[row]);
            let frame = &mut self.movers.frames[row];
            frame.strayed = max(frame.strayed, strayed);
        }
    }

    /// Takes the impacts, and gives the impulses that the contacts start from.
    pub fn begin_substep(
        &mut self,
        catalogue: Catalogue<'_, D>,
        context: &SweepContext<'_, D>,
        motion: &mut Motion<D>,
        events: &mut Vec<Event<D>>,
    ) {
        let ratio = context.substep.kick / std::mem::replace(&mut self.kick, context.substep.kick);

        self.drives.iter_mut().for_each(|drive| drive.impulse *= ratio);
        self.movers.load_velocities(motion);
        let Self { movers, packs, contacts, .. } = self;
        let mut scene = impacts::Scene { catalogue, context, motion, movers, events };
        self.impacts.prepare_and_strike(&mut scene, packs, contacts, ratio);

        let Movers { velocities, gives, beads, .. } = movers;
        dispatch!(context.level, simd => {
            for pack in packs.iter_mut() {
                pack.warm(simd, velocities);
            }
        });
        contacts.iter().for_each(|contact| contact.warm(gives, velocities));
        self.drives.iter().for_each(|drive| drive.apply(drive.impulse, gives, velocities));
        keep_on_rails(beads, velocities);
        self.knots.find(movers, motion, contacts, context.substep);
    }

    /// Finds the rest of the impulses, and writes the velocities to the working copy.
    pub fn end_substep(
        &mut self,
        catalogue: Catalogue<'_, D>,
        context: &SweepContext<'_, D>,
        motion: &mut Motion<D>,
    ) {
        if self.knot_count() > 0 {
            self.movers.load_velocities(motion);
        }
        let Movers { velocities, gives, beads, .. } = &mut self.movers;
        // The closing kick is only half of one, and moves nothing.
        for (pass, &overshoot) in
            OVERSHOOTS.iter().enumerate().skip(context.substep.is_closing.into())
        {
            self.drives.iter_mut().for_each(|drive| drive.solve(self.kick, gives, velocities));
            dispatch!(context.level, simd => {
                for pack in &mut self.packs {
                    if !(context.substep.is_closing && pack.is_idle(simd)) {
                        pack.solve(simd, overshoot, velocities);
                    }
                    if pass + 1 == OVERSHOOTS.len() {
                        pack.forget_blows(simd);
                    }
                }
            });
            for contact in self.contacts.iter_mut().filter(|contact| contact.meeting.counts) {
                contact.solve(overshoot, gives, velocities);
            }
            keep_on_rails(beads, velocities);
        }
        if context.substep.is_last {
            self.find_pushes(context);
        }
        self.movers.store_velocities(motion);
        self.report(catalogue, motion);
        self.contacts.iter_mut().for_each(Contact::forget_blow);
    }

    fn find_pushes(&mut self, context: &SweepContext<'_, D>) {
        let Movers { shifts, shifted, gives, owned, beads, .. } = &mut self.movers;
        let pushes = &mut self.pushes[..];
        for pass in 0..=PUSH_PASSES {
            dispatch!(context.level, simd => {
                for pack in &mut self.packs {
                    pack.push(simd, pass == 0, pushes);
                }
            });
            let acting = self.contacts.iter_mut().filter(|contact| contact.meeting.counts);
            acting.for_each(|contact| contact.push(pass == 0, gives, pushes));
            keep_on_rails(beads, pushes);
        }
        for &row in owned.iter() {
            if pushes[row as usize] != Twist::default() {
                shifts[row as usize].add(std::mem::take(&mut pushes[row as usize]), [1.0; 2]);
                shifted.push(row);
            }
        }
    }

    /// Tells the accounts what has touched something immovable, and the gauge what the walls bore.
    fn report(&self, catalogue: Catalogue<'_, D>, motion: &mut Motion<D>) {
        for contact in self.contacts.iter().filter(|contact| contact.impulse > 0.0) {
            note_touch(catalogue, &self.movers, motion, contact, contact.impulse);
        }
        for row in self.drives.iter().filter(|drive| drive.may_work()).flat_map(|drive| drive.rows)
        {
            mark(&self.movers, motion, row, |marks| marks.is_driven = true);
        }
    }

    /// Puts the shifts into the velocities, so that the drift carries them past the walls like any other move.
    pub fn begin_drift(&mut self, motion: &mut Motion<D>, h: f32) {
        self.shifted.clear();
        for row in self.movers.shifted.drain(..).map(|row| row as usize) {
            let (shift, place) =
                (std::mem::take(&mut self.movers.shifts[row]), self.movers.places[row]);
            if shift != Twist::default() && (shift.linear / h).is_finite() {
                let velocity = motion.velocity.get(place as usize);
                let carried = velocity + shift.linear / h;
                self.shifted.push((place, velocity, carried));
                motion.velocity.set(place as usize, carried);
                motion.angle[place as usize] += if D == 2 { shift.angular.z() } else { 0.0 };
            }
        }
    }

    /// Takes the shifts out again, but for any part that a wall has stopped.
    pub fn end_drift(&self, motion: &mut Motion<D>) {
        /// Of a speed: a smaller change is the rounding of a sweep, and no deflection.
        const ROUNDING: f32 = 1e-5;

        for &(place, velocity, carried) in &self.shifted {
            let after = motion.velocity.get(place as usize);
            let (normal, deflection) = (after - carried).direction_and_length();
            let is_deflected = deflection > ROUNDING * carried.length();
            let shift = carried - velocity;
            let unstopped = shift - normal * shift.dot(normal);
            motion
                .velocity
                .set(place as usize, if is_deflected { after - unstopped } else { velocity });
        }
    }

    /// Keeps what a cohort's contacts bore, once it has taken its substeps.
    ///
    /// The working copy has no spin in 3D, so `spun` is told each ball's place, and the energy of its spin before and after.
    pub fn end_cohort(
        &mut self,
        catalogue: Catalogue<'_, D>,
        motion: &mut Motion<D>,
        mut spun: impl FnMut(usize, [f32; 2]),
    ) {
        if catalogue.survey.has_lines() {
            self.note_strays(catalogue, motion);
        }
        let Self { movers, findings, kick, .. } = self;
        let (known, ids) = (findings.pairs.len(), &catalogue.outset.bodies.id);
        for place in self.gathering.places.iter().map(|&place| place as usize) {
            let (pack, lane) = (&self.packs[place / LANES], place % LANES);
            if pack.impulse(lane) > 0.0 {
                let rows = [pack.rows[0][lane], pack.rows[1][lane]];
                let load = pack.load(lane, 1.0 / *kick);
                if load.is_worth_keeping() {
                    findings.pairs.push((
                        Key::of_balls([ids[rows[0] as usize], ids[rows[1] as usize]]),
                        load,
                    ));
                }
                if !catalogue.survey.fixed.is_empty() {
                    note_bracing(movers, motion, rows);
                }
                rows.into_iter()
                    .for_each(|row| mark(movers, motion, row, |it| it.is_leaning = true));
            }
        }
        merge_loads(&mut findings.pairs, known, &mut self.spare_loads);
        for contact in self.contacts.iter().filter(|contact| contact.impulse > 0.0) {
            findings.others.push((contact.key(), contact.load(*kick)));
            contact.movers().for_each(|row| mark(movers, motion, row, |it| it.is_leaning = true));
        }
        findings.others.extend(self.drives.iter().map(|drive| drive.load(*kick)));

        motion.change_owned(|motion, place, row| {
            let strayed =
                if catalogue.survey.has_lines() { movers.frames[row].strayed } else { 0.0 };
            findings.strays.extend((strayed > 0.0).then_some((row as u32, strayed)));
            if D == 3 && movers.gives[row][1] > 0.0 {
                let spins = [catalogue.outset.bodies.spin(row), movers.velocities[row].angular];
                findings.spins.push((row as u32, spins[1]));
                spun(place, spins.map(|spin| 0.5 * spin.length_squared() / movers.gives[row][1]));
            }
            mark(movers, motion, row as u32, |marks| marks.is_leaning |= marks.is_wet);
        });
    }
}
