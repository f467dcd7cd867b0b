//! Sequential impulses, for the lasting contacts of bodies that are alike in mass.
//!
//! Each contact in turn gives just the impulse that stops it closing, `mass * (least speed - speed)`,
//! while its total stays positive. It starts from what it gave in the last substep, so a pile that is at
//! rest begins with its answer. Overlap is removed in the same way, by pushes that move the bodies and
//! leave their velocities alone, so that it launches nothing.
//!
//! An exact impulse is too little in a pile, where each body has others behind it, and the pile would
//! sag and churn. So the early passes overshoot, which is known as successive over-relaxation: `ω` times
//! the impulse carries a change `ω / (2 - ω)` times as far, and any `ω` under 2 still converges.
//!
//! Contacts are coloured so that no two of a colour share a body, and taken colour by colour. Eight can
//! then go in the lanes of a vector, and a pile's order owes nothing to any other pile.

use fearless_simd::{Level, Simd, f32x8, prelude::*};

use super::knots::Knots;
use super::lasting::{Lasting, Normal, PairContact, WallContact};
use super::{Crowd, NONE};
use crate::Vector;
use crate::collision::sweep::SweepContext;
use crate::exec::dispatch;
use crate::math::{LANES, Wide, greatest, max, min};
use crate::solver::Motion;

/// A pass carries a change about one body further. These settle a pile 40 deep in a few seconds.
const VELOCITY_PASSES: usize = 16;
const PUSH_PASSES: usize = 2;

/// The largest `ω`. Nearer to 2, a pile a hundred deep goes on bouncing.
const MOST_OVERSHOOT: f32 = 1.8;

/// `ω` falls by this in each of the last passes, down to 1, so that short stacks come out exact too.
const OVERSHOOT_FALL: f32 = 0.1;

/// A contact whose bodies have used up all of these has a pack to itself, after the rest.
const COLOURS: usize = 32;

/// The two things that are solved for.
const VELOCITY: usize = 0;
const PUSH: usize = 1;

/// One visit to every contact between bodies.
#[derive(Clone, Copy)]
struct Pass {
    /// `VELOCITY` or `PUSH`.
    which: usize,
    /// The first only gives the totals that the contacts start from.
    is_first: bool,
    overshoot: f32,
}

/// Up to eight contacts of one colour. A lane that has none is on a spare body, and has no mass.
#[derive(Clone, Copy)]
struct ContactPack<const D: usize> {
    bodies: [[u32; LANES]; 2],
    normal: [[f32; LANES]; D],
    yields: [[[f32; LANES]; D]; 2],
    mass: [f32; LANES],
    /// For velocity and for push: the least parting, and the total given so far.
    least: [[f32; LANES]; 2],
    total: [[f32; LANES]; 2],
    /// Each one's place among the lasting contacts.
    contacts: [u32; LANES],
}

impl<const D: usize> ContactPack<D> {
    fn empty(spare: u32) -> Self {
        let (zero, zeros) = ([0.0; LANES], [[0.0; LANES]; D]);
        Self {
            bodies: [[spare; LANES]; 2],
            normal: zeros,
            yields: [zeros; 2],
            mass: zero,
            least: [zero; 2],
            total: [zero; 2],
            contacts: [NONE; LANES],
        }
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, contact: &PairContact<D>, index: u32) {
        let Normal { mass, least_speed, least_push, impulse, push } = contact.along;
        for end in 0..2 {
            self.bodies[end][lane] = contact.bodies[end];
            (0..D).for_each(|axis| self.yields[end][axis][lane] = contact.yields[end][axis]);
        }
        (0..D).for_each(|axis| self.normal[axis][lane] = contact.normal[axis]);
        self.mass[lane] = mass;
        (self.least[VELOCITY][lane], self.total[VELOCITY][lane]) = (least_speed, impulse);
        (self.least[PUSH][lane], self.total[PUSH][lane]) = (least_push, push);
        self.contacts[lane] = index;
    }

    /// One visit, to velocities or to pushes.
    #[inline(always)]
    fn visit<S: Simd>(&mut self, simd: S, vectors: &mut [Vector<D>], pass: Pass) {
        let Pass { which, is_first, overshoot } = pass;
        let bodies = self.bodies;
        let first = Wide::read(simd, vectors, &bodies[0]);
        let second = Wide::read(simd, vectors, &bodies[1]);
        let mut added = f32x8::load_array_ref(simd, &self.total[which]);
        if !is_first {
            let parting = (second - first).dot(Wide::load(simd, &self.normal));
            let shortfall = f32x8::load_array_ref(simd, &self.least[which]) - parting;
            let total = greatest(
                added + f32x8::load_array_ref(simd, &self.mass) * overshoot * shortfall,
                0.0,
            );
            self.total[which] = total.to_array();
            added = total - added;
        }
        (first - Wide::load(simd, &self.yields[0]) * added).write(vectors, &bodies[0]);
        (second + Wide::load(simd, &self.yields[1]) * added).write(vectors, &bodies[1]);
    }
}

#[derive(Default)]
pub(super) struct Sequential<const D: usize> {
    /// For each member, and then for the spare body.
    velocities: Vec<Vector<D>>,
    spins: Vec<f32>,
    pushes: Vec<Vector<D>>,
    /// For each member, a bit for each colour that it has; and each contact's colour.
    used: Vec<u32>,
    colours: Vec<u8>,
    packs: Vec<ContactPack<D>>,
    walls: Vec<u32>,
}

impl<const D: usize> Sequential<D> {
    /// Solves the contacts that are in no knot, and writes the results to the working copy.
    pub fn solve(
        &mut self,
        context: &SweepContext<'_, D>,
        crowd: &mut Crowd<D>,
        lasting: &mut Lasting<D>,
        knots: &Knots,
        motion: &mut Motion<D>,
    ) {
        if lasting.pairs.is_empty() && lasting.walls.is_empty() {
            return;
        }
        let places = crowd.places.iter().map(|&place| place as usize);
        self.velocities.clear();
        self.velocities
            .extend(places.clone().map(|place| motion.velocity.get(place)).chain([Vector::ZERO]));
        self.spins.clear();
        self.spins.extend(places.map(|place| motion.spin[place]));
        self.pushes.clear();
        self.pushes.resize(self.velocities.len(), Vector::ZERO);
        self.pack(crowd, lasting, knots);
        self.walls.clear();
        self.walls.extend(
            (0..lasting.walls.len() as u32)
                .filter(|&index| !knots.has(lasting.walls[index as usize].body)),
        );

        self.find_velocities(&mut lasting.walls, context.level);
        if !context.substep.is_closing {
            self.find_pushes(&mut lasting.walls, context.level);
        }
        for pack in &self.packs {
            for (lane, &index) in
                pack.contacts.iter().enumerate().take_while(|(_, index)| **index != NONE)
            {
                let along = &mut lasting.pairs[index as usize].along;
                (along.impulse, along.push) = (pack.total[VELOCITY][lane], pack.total[PUSH][lane]);
            }
        }
        for member in 0..crowd.len() {
            let is_solved =
                lasting.is_held[member] && !knots.has(member) && crowd.balls[member].is_free;
            let (velocity, push) = (self.velocities[member], self.pushes[member]);
            // What overflows `f32` is left to the impacts.
            if is_solved && velocity.is_finite() && push.is_finite() {
                let place = crowd.places[member] as usize;
                motion.velocity.set(place, velocity);
                motion.spin[place] = self.spins[member];
                if push != Vector::ZERO {
                    crowd.push(context, motion, place, push);
                }
            }
        }
    }

    /// Gives each contact the first colour that neither of its bodies has, and a lane in that colour's packs.
    fn pack(&mut self, crowd: &Crowd<D>, lasting: &Lasting<D>, knots: &Knots) {
        /// In `colours`, a contact that is in a knot.
        const KNOTTED: u8 = u8::MAX;
        let mut lanes = [0; COLOURS + 1];
        let width = |colour: usize| if colour < COLOURS { 1 } else { LANES };
        self.used.clear();
        self.used.resize(crowd.len(), 0);
        self.colours.clear();
        self.colours.extend(lasting.pairs.iter().map(|contact| {
            let [a, b] = contact.bodies.map(|member| member as usize);
            if knots.has(a) || knots.has(b) {
                return KNOTTED;
            }
            let colour = (self.used[a] | self.used[b]).trailing_ones();
            let bit = 1_u32.checked_shl(colour).unwrap_or(0);
            // A fixed body is only read, so any number of a colour may share it.
            self.used[a] |= if crowd.balls[a].inverse_mass > 0.0 { bit } else { 0 };
            self.used[b] |= if crowd.balls[b].inverse_mass > 0.0 { bit } else { 0 };
            lanes[colour as usize] += width(colour as usize);
            colour as u8
        }));

        let mut total = 0;
        for next in &mut lanes {
            total += std::mem::replace(next, total).next_multiple_of(LANES);
        }
        self.packs.clear();
        self.packs.resize(total / LANES, ContactPack::empty(crowd.len() as u32));
        for ((contact, &colour), index) in lasting.pairs.iter().zip(&self.colours).zip(0..) {
            if let Some(next) = lanes.get_mut(usize::from(colour)) {
                self.packs[*next / LANES].set(*next % LANES, contact, index);
                *next += width(colour.into());
            }
        }
    }

    /// Walls come last in each pass, so that what is left unsolved is between bodies.
    fn find_velocities(&mut self, walls: &mut [WallContact<D>], level: Level) {
        for pass in 0..=VELOCITY_PASSES {
            let left = (VELOCITY_PASSES - pass) as f32;
            let overshoot = min(1.0 + OVERSHOOT_FALL * left, MOST_OVERSHOOT);
            let this = Pass { which: VELOCITY, is_first: pass == 0, overshoot };
            visit_all(&mut self.packs, &mut self.velocities, this, level);
            for &index in &self.walls {
                let contact = &mut walls[index as usize];
                let velocity = &mut self.velocities[contact.body];
                match pass {
                    0 => {
                        // Friction is found afresh, as it takes few passes.
                        contact.rubbed = Vector::ZERO;
                        *velocity += contact.yields * contact.along.impulse;
                    }
                    _ => hold(contact, velocity, &mut self.spins[contact.body]),
                }
            }
        }
    }

    fn find_pushes(&mut self, walls: &mut [WallContact<D>], level: Level) {
        for pass in 0..=PUSH_PASSES {
            let this = Pass { which: PUSH, is_first: pass == 0, overshoot: 1.0 };
            visit_all(&mut self.packs, &mut self.pushes, this, level);
            for &index in &self.walls {
                let WallContact { body, normal, yields, along, .. } = &mut walls[index as usize];
                let push = &mut self.pushes[*body];
                let wanted = along.mass * (along.least_push - push.dot(*normal));
                *push +=
                    *yields * if pass == 0 { along.push } else { raise(&mut along.push, wanted) };
            }
        }
    }
}

fn visit_all<const D: usize>(
    packs: &mut [ContactPack<D>],
    vectors: &mut [Vector<D>],
    pass: Pass,
    level: Level,
) {
    dispatch!(level, simd => {
        for pack in packs {
            pack.visit(simd, vectors, pass);
        }
    });
}

/// Adds to a total that can never pull, and returns what was added.
#[inline(always)]
fn raise(total: &mut f32, by: f32) -> f32 {
    let raised = max(*total + by, 0.0);
    raised - std::mem::replace(total, raised)
}

/// One visit to a contact with a wall. Friction stops the slip, up to its share of the normal impulse.
#[inline(always)]
pub(super) fn hold<const D: usize>(
    contact: &mut WallContact<D>,
    velocity: &mut Vector<D>,
    spin: &mut f32,
) {
    let Normal { mass, least_speed, impulse, .. } = &mut contact.along;
    let parting = (*velocity - contact.velocity).dot(contact.normal);
    *velocity += contact.yields * raise(impulse, *mass * (*least_speed - parting));
    if contact.friction > 0.0 {
        let relative = *velocity + contact.lever * *spin - contact.velocity;
        let slip = relative - contact.normal * relative.dot(contact.normal);
        let give = contact.inverse_mass + contact.inverse_inertia * contact.lever.length_squared();
        let rubbed = (contact.rubbed - slip / give).limit(contact.friction * *impulse);
        let added = rubbed - std::mem::replace(&mut contact.rubbed, rubbed);
        *velocity += added * contact.inverse_mass;
        *spin += contact.lever.dot(added) * contact.inverse_inertia;
    }
}
