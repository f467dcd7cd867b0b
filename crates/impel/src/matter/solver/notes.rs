//! What contacts tell the rest of the step: the marks that its energy accounts go by, and the walls' loads.

use super::contact::Contact;
use super::movers::Movers;
use crate::Party;
use crate::matter::carried::Owner;
use crate::matter::features::Catalogue;
use crate::matter::spin::Twist;
use crate::solver::{Marks, Motion};

#[inline(always)]
pub(super) fn mark<const D: usize>(
    movers: &Movers<D>,
    motion: &mut Motion<D>,
    mover: u32,
    change: impl Fn(&mut Marks),
) {
    motion.marks.get_mut(movers.places[mover as usize] as usize).map(change);
}

/// Marks each of two movers that the other one, being immovable, holds or drives.
#[inline(always)]
pub(super) fn note_bracing<const D: usize>(
    movers: &Movers<D>,
    motion: &mut Motion<D>,
    pair: [u32; 2],
) {
    for [own, other] in [pair, [pair[1], pair[0]]] {
        if !movers.owns(other) {
            let is_moving = movers.velocities[other as usize] != Twist::default();
            mark(movers, motion, own, |marks| {
                marks.is_braced = true;
                marks.is_driven |= is_moving;
            });
        }
    }
}

/// Takes note of an impulse along a contact's normal.
#[inline]
pub(super) fn note_touch<const D: usize>(
    catalogue: Catalogue<'_, D>,
    movers: &Movers<D>,
    motion: &mut Motion<D>,
    contact: &Contact<D>,
    impulse: f32,
) {
    let nearest = contact.grips.0.map(|grip| grip.nearest());
    note_bracing(movers, motion, nearest);
    for side in 0..2 {
        weigh(catalogue, contact.features[side].owner, nearest[1 - side], impulse);
    }
}

/// Tells the gauge of an impulse between the body in `row` and something else, if that is a wall.
#[inline]
pub(super) fn weigh<const D: usize>(
    catalogue: Catalogue<'_, D>,
    other: Owner,
    row: u32,
    impulse: f32,
) {
    let outset = catalogue.outset;
    if outset.scenery.gauge.is_on()
        && let Some(party @ (Party::Wall(_) | Party::Bounds)) = other.party()
    {
        outset.scenery.gauge.add(party, outset.bodies.id[row as usize], impulse.into());
    }
}
