//! Shores: where a liquid meets a surface.
//!
//! A body of liquid by a surface is short of neighbours. Left so, the liquid would crowd against every
//! surface, and a film of it would hold up a sunken crate. So a surface counts as the row of neighbours
//! that a mirror would show, and is pressed as that row would be. The contact behind it stops any leak.

use super::Solver;
use super::contact::Contact;
use super::grip::Grips;
use super::notes::{mark, weigh};
use crate::Vector;
use crate::collision::SweepContext;
use crate::math::{max, min};
use crate::matter::Liquids;
use crate::matter::features::{Catalogue, Feature, Form};
use crate::matter::spin::Twist;
use crate::solver::{Forces, Motion};

/// Something counts in full while the liquid that may press on it is no more than this many times its mass.
/// A lighter one would be shaken, so it counts for less, and is held up more by its contacts.
const MOST_WETTING: f32 = 2.0;

#[derive(Clone, Copy)]
pub(super) struct Shore<const D: usize> {
    pub contact: u32,
    /// Which of the contact's sides is the liquid, and its row.
    side: u8,
    pub row: u32,
    /// How much the surface counts for, from 0 to 1.
    weight: f32,
    grips: Grips<D>,
    /// The force on the contact's second side, for each unit of the liquid's pressure.
    push: Twist<D>,
}

impl<const D: usize> Solver<D> {
    pub(super) fn list_shores(&mut self, catalogue: Catalogue<'_, D>) {
        let Catalogue { outset, survey } = catalogue;
        self.shores.clear();
        self.wetting.resize(self.movers.places.len(), 0.0);
        let is_liquid = |mover: u32| self.movers.owns(mover) && survey.is_liquid(mover as usize);
        for (contact, index) in self.contacts.iter().zip(0..) {
            let sides = contact.features.each_ref().map(|it| it.ends[0].mover);
            if let Some(side) =
                (0..2).find(|&side| is_liquid(sides[side]) && contact.features[side].is_point())
            {
                let row = sides[side];
                self.wetting[sides[1 - side] as usize] += outset.bodies.mass[row as usize];
                let (grips, push) = Default::default();
                self.shores.push(Shore {
                    contact: index,
                    side: side as u8,
                    row,
                    weight: 1.0,
                    grips,
                    push,
                });
            }
        }
        for shore in &mut self.shores {
            let feature = shore.surface(&self.contacts);
            let give = feature
                .ends
                .iter()
                .map(|end| self.movers.gives[end.mover as usize][0])
                .fold(0.0, max);
            let wetting = self.wetting[feature.ends[0].mover as usize] * give;
            shore.weight = min(MOST_WETTING / wetting, 1.0).sqrt();
            // A small ball fills less than a whole side of a body's view.
            if matches!(feature.form, Form::Point(None)) {
                shore.weight *=
                    min(0.5 * feature.radius / survey.outlooks[shore.row as usize].radius, 1.0);
            }
        }
        self.shores.iter().for_each(|shore| {
            self.wetting[shore.surface(&self.contacts).ends[0].mover as usize] = 0.0
        });
    }

    /// Adds the forces of the liquids, on themselves and on their shores, as a substep begins.
    pub fn add_liquid_forces(
        &mut self,
        catalogue: Catalogue<'_, D>,
        context: &SweepContext<'_, D>,
        liquids: &mut Liquids<D>,
        motion: &mut Motion<D>,
        total: &mut Forces<D>,
    ) {
        let Self { shores, contacts, movers, .. } = self;
        liquids.clear_cover();
        for shore in shores.iter_mut() {
            let contact = &contacts[shore.contact as usize];
            let pairing = contact.pairing(context, movers);
            let meeting = pairing.at(0.0);
            let distance = meeting.gap as f32 + contact.features[usize::from(shore.side)].radius;
            let weight = if meeting.counts { shore.weight } else { 0.0 };
            let slope = liquids.cover(shore.row, distance, weight);
            shore.push = Twist::linear(meeting.normal.narrow() * slope);
            if slope > 0.0 {
                shore.grips = Grips::at(movers, &pairing, &meeting);
            }
        }

        liquids.add_forces(catalogue.outset, motion, context.substep, total);
        for shore in self.shores.iter().filter(|shore| shore.push != Twist::default()) {
            let force = shore.force(liquids);
            self.press(catalogue, &shore.grips, Twist::linear(force), motion, total);
            let impulse = force.length() * context.substep.kick;
            weigh(catalogue, shore.surface(&self.contacts).owner, shore.row, impulse);
        }
        self.add_seepage(catalogue, context, liquids, (motion, total));
    }

    /// Adds a force along a contact's normal to those of the kick.
    #[inline]
    pub(super) fn press(
        &self,
        catalogue: Catalogue<'_, D>,
        grips: &Grips<D>,
        force: Twist<D>,
        motion: &mut Motion<D>,
        total: &mut Forces<D>,
    ) {
        grips.share_out(force, |mover, part| {
            let place = self.movers.places[mover] as usize;
            if place < motion.len() {
                total.linear.add(place, part.linear);
                mark(&self.movers, motion, mover as u32, |marks| marks.is_wet = true);
                if D == 2 && catalogue.outset.bodies.traits[mover].is_shape() {
                    total.torque.resize(motion.len(), 0.0);
                    total.torque[place] += part.angular.z();
                }
            }
        });
    }
}

impl<const D: usize> Shore<D> {
    /// That on its contact's second side, in this substep.
    #[inline]
    pub fn force(&self, liquids: &Liquids<D>) -> Vector<D> {
        self.push.linear * liquids.pressure(self.row)
    }

    pub fn surface<'a>(&self, contacts: &'a [Contact<D>]) -> &'a Feature<D> {
        &contacts[self.contact as usize].features[1 - usize::from(self.side)]
    }
}
