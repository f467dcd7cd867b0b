//! Lets forces be held through the substeps without feeding in energy.
//!
//! Forces are found once a step. A free body takes the whole kick `a dt` as the step starts, which keeps
//! energy. A body in an island must take it evenly, or a hanging weight would be jolted in every step.
//! But an even force from the step's start is half a step late on average, and a spring force that
//! comes late drives its own vibration.
//!
//! Verlet's scheme says what is right: `a dt / 2` at each end of the step, with each end's own `a`. So
//! the second half of an even kick is a prepayment of the next step's first half, made with an old `a`.
//! The next step settles the difference. If the body is free by then, it hands the prepayment back.
//!
//! A body that is only flying through an island hands it back at once. Its velocity then means what a
//! free body's does, so the momentum of bodies that pull on one another adds up.

use super::Inputs;
use super::kick::response;
use crate::Vector;
use crate::bodies::{Bodies, Prepaid};
use crate::links::Links;
use crate::math::max;
use crate::solver::{Forces, Motion};

/// Half of a step's kick from the physical forces.
#[inline(always)]
fn half_kick<const D: usize>(
    motion: &Motion<D>,
    physical: &Forces<D>,
    (place, row): (usize, usize),
    dt: f32,
) -> Prepaid<D> {
    let half = |column: &[f32], inverse: f32| {
        column.get(row).map_or(0.0, |&load| response(load, inverse) * (0.5 * dt))
    };
    let velocity = Vector::from_fn(|axis| half(&physical.linear[axis], motion.inverse_mass[place]));
    Prepaid { velocity, spin: half(&physical.torque, motion.inverse_inertia[place]) }
}

/// What a body still has of that half kick as the step ends. At its `max_speed`, it never got the part that
/// would have made it faster.
#[inline(always)]
fn received<const D: usize>(
    motion: &Motion<D>,
    physical: &Forces<D>,
    (place, row): (usize, usize),
    dt: f32,
) -> Prepaid<D> {
    /// A speed that was cut to the limit is within rounding of it.
    const AT_LIMIT: f32 = 1.0 - 1e-5;
    let mut paid = half_kick(motion, physical, (place, row), dt);
    if let Some(&most) = motion.max_speed.get(place) {
        let (direction, speed) = motion.velocity.get(place).direction_and_length();
        if speed >= most * AT_LIMIT {
            paid.velocity -= direction * max(paid.velocity.dot(direction), 0.0);
        }
    }
    paid
}

/// Brings the velocities of a Verlet cohort to the moment at which the step starts.
pub(super) fn settle<const D: usize>(
    inputs: &Inputs<'_, D>,
    physical: &Forces<D>,
    motion: &mut Motion<D>,
) {
    let (bodies, dt) = (inputs.context.bodies, inputs.context.dt);
    motion.change_owned(|motion, place, row| {
        let paid = match bodies.prepaid.get(row).copied().flatten() {
            _ if is_capped(motion, place) => return,
            Some(paid) => paid,
            // A linked body that is new has the velocity that it was given, which is of this moment.
            // So has one that was asleep.
            None if keeps(inputs.links, motion, (place, row)) => return,
            None => Prepaid { velocity: Vector::ZERO, spin: 0.0 },
        };
        let due = half_kick(motion, physical, (place, row), dt);
        motion.velocity.add(place, due.velocity - paid.velocity);
        motion.spin[place] += due.spin - paid.spin;
    });
}

/// A cap on all forces is not to be got round.
#[inline(always)]
fn is_capped<const D: usize>(motion: &Motion<D>, place: usize) -> bool {
    motion.max_force.get(place).is_some_and(|most| most.is_finite())
}

/// Takes back what the bodies of the free cohort were prepaid while they were in an island.
pub(super) fn refund<const D: usize>(bodies: &Bodies<D>, motion: &mut Motion<D>) {
    for index in 0..motion.owned.len() {
        let stretch = motion.owned[index].clone();
        let prepaid = bodies.prepaid.get(stretch.rows.start..).unwrap_or_default();
        for (place, paid) in stretch.places.zip(prepaid) {
            if let Some(paid) = paid.filter(|_| !bodies.fixed[motion.rows.get(place)]) {
                motion.velocity.add(place, -paid.velocity);
                motion.spin[place] -= paid.spin;
            }
        }
    }
}

/// Whether a body keeps its prepayment until the next step. One that is held up would seem to rise without it.
#[inline(always)]
fn keeps<const D: usize>(links: &Links, motion: &Motion<D>, (place, row): (usize, usize)) -> bool {
    links.graph.degree(row) > 0 || motion.marks[place].is_leaning
}

/// As a Verlet cohort's step ends, takes back the prepayments that are not kept.
pub(super) fn refund_passers<const D: usize>(
    inputs: &Inputs<'_, D>,
    physical: &Forces<D>,
    motion: &mut Motion<D>,
) {
    motion.change_owned(|motion, place, row| {
        if !keeps(inputs.links, motion, (place, row)) && !is_capped(motion, place) {
            let paid = received(motion, physical, (place, row), inputs.context.dt);
            let velocity = motion.velocity.get(place) - paid.velocity;
            let most = motion.max_speed.get(place);
            motion.velocity.set(place, most.map_or(velocity, |&most| velocity.limit(most)));
            motion.spin[place] -= paid.spin;
        }
    });
}

/// Notes what the bodies of a Verlet cohort have been prepaid.
pub(super) fn record<const D: usize>(
    prepaid: &mut Vec<Option<Prepaid<D>>>,
    links: &Links,
    physical: &Forces<D>,
    motion: &Motion<D>,
    dt: f32,
) {
    let end = motion.owned.last().map_or(0, |stretch| stretch.rows.end);
    prepaid.resize(prepaid.len().max(end), None);
    // Plain loops, since this is slower through `each_owned`.
    for stretch in &motion.owned {
        for (place, row) in stretch.places.clone().zip(stretch.rows.clone()) {
            if keeps(links, motion, (place, row)) && !is_capped(motion, place) {
                prepaid[row] = Some(received(motion, physical, (place, row), dt));
            }
        }
    }
}
