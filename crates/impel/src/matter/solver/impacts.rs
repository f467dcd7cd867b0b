//! Impacts: contacts that will shut within the drift, faster than resting contact does.
//!
//! Each is taken alone, by Newton's law and Coulomb's, so none can add energy. An impulse at the time `t`
//! of the drift changes the velocity, and moves the body back by that change times `t`. Its straight
//! drift then ends just where the bent path would have. Whatever is still closing afterwards is left to
//! the lasting contacts, which stop it with no bounce.

use fearless_simd::{f32x8, prelude::*};

use super::contact::Contact;
use super::gathering::texture_between;
use super::grip::mass_of;
use super::movers::Movers;
use super::notes::{mark, note_touch};
use super::packs::Pack;
use crate::collision::SweepContext;
use crate::exec::dispatch;
use crate::math::{LANES, max, min, sort_by};
use crate::matter::features::Catalogue;
use crate::matter::spin::Twist;
use crate::matter::tolerances::TOGETHER;
use crate::solver::Motion;
use crate::{Event, Hit, Party, Vector};

/// A bounce may set off another within the drift, as in Newton's cradle. This many are followed in turn.
const MOST_ROUNDS: usize = 12;
/// The cosine within which two corners strike the same face.
const SAME_FACE: f32 = 0.99;

/// What an impact reads and writes.
pub(super) struct Scene<'a, 'b, const D: usize> {
    pub catalogue: Catalogue<'a, D>,
    pub context: &'a SweepContext<'b, D>,
    pub motion: &'a mut Motion<D>,
    pub movers: &'a mut Movers<D>,
    pub events: &'a mut Vec<Event<D>>,
}

/// Where an impact's contact is. One between plain balls is made for the occasion.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    Balls { pair: u32, made: u32 },
    Listed(u32),
}

#[derive(Default)]
pub(super) struct Impacts<const D: usize> {
    /// The pairs of plain balls that are about to strike, and the contacts that are made for them.
    pairs: Vec<u32>,
    made: Vec<Contact<D>>,
    due: Vec<(f64, Source)>,
    /// By mover, whether it has been struck in this round; and a list of those.
    is_struck: Vec<bool>,
    struck: Vec<u32>,
}

impl<const D: usize> Impacts<D> {
    /// Leaves every contact prepared for the velocities that the impacts have given, and for a kick that is
    /// `ratio` times as long as the last.
    pub fn prepare_and_strike(
        &mut self,
        scene: &mut Scene<'_, '_, D>,
        packs: &mut [Pack<D>],
        contacts: &mut [Contact<D>],
        ratio: f32,
    ) {
        contacts.iter_mut().for_each(|contact| contact.carry_over(ratio));
        self.is_struck.resize(scene.movers.places.len(), false);
        for round in 0..=MOST_ROUNDS {
            self.prepare(scene, packs, contacts, ratio, round == 0);
            self.struck.drain(..).for_each(|mover| self.is_struck[mover as usize] = false);
            if round < MOST_ROUNDS {
                self.strike_all(scene, contacts);
            }
            if self.struck.is_empty() {
                break;
            }
        }
        for contact in contacts {
            if let Some(speed) = contact.bounce.filter(|&speed| speed > 0.0) {
                contact.least_speed = max(contact.least_speed, speed);
            }
        }
    }

    /// Prepares all the contacts, or those of the movers that were struck, and lists their impacts.
    /// After the first round, only those that would bounce count. Any other would be one of a cascade.
    fn prepare(
        &mut self,
        scene: &Scene<'_, '_, D>,
        packs: &mut [Pack<D>],
        contacts: &mut [Contact<D>],
        ratio: f32,
        is_first: bool,
    ) {
        let Scene { catalogue, context, movers, .. } = scene;
        let is_struck = |mover: u32| self.is_struck[mover as usize];
        self.pairs.clear();
        dispatch!(context.level, simd => {
            for pack in packs.iter_mut() {
                let mut stale = u32::MAX;
                if is_first {
                    pack.scale(simd, f32x8::splat(simd, ratio));
                } else {
                    let bit = |lane: usize| is_struck(pack.rows[0][lane]) | is_struck(pack.rows[1][lane]);
                    stale = (0..LANES).fold(0, |bits, lane| bits | u32::from(bit(lane)) << lane);
                }
                let mut hits = if stale == 0 { 0 } else { pack.prepare(simd, movers, context.substep) & stale };
                while hits != 0 {
                    self.pairs.push(pack.pairs[hits.trailing_zeros() as usize]);
                    hits &= hits - 1;
                }
            }
        });

        self.due.clear();
        self.made.clear();
        for &pair in &self.pairs {
            let rows = catalogue.survey.ball_pairs[pair as usize].map(|row| row as usize);
            let [one, other] = rows.map(|row| &catalogue.survey.outlooks[row].trappings);
            let texture = texture_between(one, other, context.substep.dt);
            if is_first || texture.restitution > 0.0 {
                let features = rows.map(|row| catalogue.ball(row));
                let lap = catalogue.outset.space.lap(features[0].at[0], features[1].at[0]).narrow();
                let mut contact = Contact::new(features, [[Vector::ZERO; 2], [lap; 2]], texture);
                if contact.prepare(context, movers) {
                    self.due.push((
                        contact.meeting.time,
                        Source::Balls { pair, made: self.made.len() as u32 },
                    ));
                    self.made.push(contact);
                }
            }
        }
        for (contact, index) in contacts.iter_mut().zip(0..) {
            let is_stale = is_first || contact.movers().any(is_struck);
            let is_impact = is_stale && contact.prepare(context, movers);
            if is_impact && (is_first || contact.texture.restitution > 0.0) {
                self.due.push((contact.meeting.time, Source::Listed(index)));
            }
        }
    }

    fn strike_all(&mut self, scene: &mut Scene<'_, '_, D>, contacts: &mut [Contact<D>]) {
        sort_by(&mut self.due, |a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        for &(_, source) in &self.due {
            let (list, index) = match source {
                Source::Balls { made, .. } => (&mut self.made[..], made as usize),
                Source::Listed(index) => (&mut *contacts, index as usize),
            };
            let contact = &mut list[index];
            let is_stale = contact.movers().any(|mover| self.is_struck[mover as usize]);
            if contact.bounce.is_some() || is_stale && !contact.prepare(scene.context, scene.movers)
            {
                continue;
            }
            if !is_stale && matches!(source, Source::Listed(_)) {
                center_on_face(list, index);
            }
            let contact = &mut list[index];
            strike(scene, contact);
            for mover in
                contact.movers().filter(|&it| scene.movers.owns(it) && !contact.is_on_linkage)
            {
                if !std::mem::replace(&mut self.is_struck[mover as usize], true) {
                    self.struck.push(mover);
                }
            }
        }
    }
}

/// Moves an impact to the middle of the corners that strike together. Taken in turn, they would set a
/// crate spinning that had landed flat.
fn center_on_face<const D: usize>(contacts: &mut [Contact<D>], index: usize) {
    let own = &contacts[index];
    if own.grips.0.iter().any(|grip| grip.is_link()) || own.is_on_linkage {
        return;
    }
    let is_same_pair = |other: &&Contact<D>| other.between == own.between;
    let before = contacts[..index].iter().rev().take_while(is_same_pair);
    let after = contacts[index + 1..].iter().take_while(is_same_pair);
    let across = own.meeting.normal.perpendicular();
    let mut span = [0.0; 2];
    for other in before.chain(after).filter(|other| other.meeting.counts) {
        let meeting = &other.meeting;
        let left_to_go = meeting.gap + meeting.parting * (own.meeting.time - meeting.time);
        let is_together = meeting.parting < 0.0 && left_to_go as f32 <= TOGETHER * own.texture.size;
        if is_together && other.normal.dot(own.normal).abs() > SAME_FACE {
            let place = across.dot(meeting.point - own.meeting.point) as f32;
            span = [min(span[0], place), max(span[1], place)];
        }
    }
    let to_middle = across * f64::from(0.5 * (span[0] + span[1]));
    let own = &mut contacts[index];
    own.meeting.point += to_middle;
    own.grips.0.iter_mut().for_each(|grip| grip.arms[0] += to_middle.narrow());
}

fn strike<const D: usize>(scene: &mut Scene<'_, '_, D>, contact: &mut Contact<D>) {
    let Contact { normal, grips, texture, .. } = *contact;
    let time = contact.meeting.time as f32;
    // The velocity that carries a body through the drift is its true one only at the drift's middle.
    let lags = grips.0.map(|grip| {
        let place = scene.movers.places[grip.nearest() as usize] as usize;
        let acceleration = if place < scene.motion.len() {
            scene.motion.acceleration.get(place)
        } else {
            Vector::ZERO
        };
        acceleration * (time - 0.5 * scene.context.substep.h)
    });
    let closing = -grips.motion(&scene.movers.velocities).linear.dot(normal);
    let lag = (lags[1] - lags[0]).dot(normal);
    let approach = closing - lag;
    let leaving = if texture.restitution > 0.0 {
        max(texture.restitution * approach - lag, 0.0)
    } else {
        0.0
    };
    report(scene, contact, approach, lags);
    for mover in contact.movers().filter(|_| texture.restitution > 1.0) {
        mark(scene.movers, scene.motion, mover, |marks| marks.is_driven = true);
    }
    if contact.is_on_linkage {
        // Its links share the blow, so it is left for them to solve together.
        contact.bounce = Some(leaving);
        return;
    }

    let movers = &mut *scene.movers;
    let mut give = |unit: Twist<D>, change: f32, most: f32| {
        let size = min(max(change, 0.0) * mass_of(grips.give(unit, &movers.gives)), most);
        let impulse = Twist { linear: unit.linear * size, angular: unit.angular * size };
        grips.share_out(impulse, |mover, part| movers.strike(mover, part, time));
        (size, grips.motion(&movers.velocities))
    };
    let (pressed, mut relative) = give(Twist::linear(normal), closing + leaving, f32::INFINITY);
    if texture.friction > 0.0 {
        let slip = relative.linear - normal * relative.linear.dot(normal);
        let (direction, speed) = slip.direction_and_length();
        relative = give(Twist::linear(-direction), speed, texture.friction * pressed).1;
    }
    if texture.rolling > 0.0 {
        let (axis, rate) = relative.angular.direction_and_length();
        give(Twist::angular(-axis), rate, texture.rolling * pressed);
    }
    note_touch(scene.catalogue, scene.movers, scene.motion, contact, pressed);
}

/// Raises the event, unless it is too slow to report. A solid spring goes by its nearer body.
fn report<const D: usize>(
    scene: &mut Scene<'_, '_, D>,
    contact: &Contact<D>,
    approach: f32,
    lags: [Vector<D>; 2],
) {
    let outset = scene.catalogue.outset;
    let party = |side: usize| {
        let nearest = || Party::Body(outset.bodies.id[contact.grips.0[side].nearest() as usize]);
        contact.features[side].owner.party().unwrap_or_else(nearest)
    };
    let (own, body) = match [party(0), party(1)] {
        [Party::Body(first), Party::Body(second)] if second < first => (1, second),
        [Party::Body(first), _] => (0, first),
        [_, Party::Body(second)] => (1, second),
        _ => return,
    };
    let velocity = |side: usize| {
        let grip = &contact.grips.0[side];
        let velocities = &scene.movers.velocities;
        let at_point = side != own || grip.is_link();
        lags[side]
            + if at_point { grip.motion(velocities) } else { velocities[grip.nearest() as usize] }
                .linear
    };
    if approach >= outset.hit_speed {
        scene.events.push(Event::Hit(Hit {
            time: scene.context.substep.start + contact.meeting.time,
            body,
            other: party(1 - own),
            speed: approach,
            point: outset.space.wrapped(contact.meeting.point.narrow()),
            normal: if own == 1 { contact.normal } else { Vector::ZERO - contact.normal },
            velocity: velocity(own),
            other_velocity: velocity(1 - own),
        }));
    }
}
