//! Sequential impulses, for the lasting contacts of bodies that are alike in mass.
//!
//! Each contact in turn gives just the impulse that stops it closing, `mass * (least speed - speed)`,
//! while its total stays positive. It starts from what it gave in the last substep, so a pile that is at
//! rest begins with its answer. Overlap is removed by a second set of passes that move the bodies and
//! leave their velocities alone, so that it launches nothing.
//!
//! Contacts are coloured so that no two of a colour share a body, and taken colour by colour. The
//! processor can then work on several at once, and a pile's order owes nothing to any other pile.

use super::Crowd;
use super::knots::Knots;
use super::lasting::{Lasting, Normal, PairContact, WallContact};
use crate::Vector;
use crate::collision::sweep::SweepContext;
use crate::math::max;
use crate::solver::Motion;

/// A pass carries a change about one body further. These settle a pile 40 deep in a few seconds.
const VELOCITY_PASSES: usize = 16;
const PUSH_PASSES: usize = 2;

/// The last colour takes the contacts of a body that has used up the others.
const COLOURS: usize = 32;

#[derive(Clone, Copy)]
pub(super) struct SolverBody<const D: usize> {
    pub velocity: Vector<D>,
    /// How far it is moved to remove overlap.
    push: Vector<D>,
    pub spin: f32,
}

impl<const D: usize> SolverBody<D> {
    pub fn new(velocity: Vector<D>, spin: f32) -> Self {
        Self { velocity, push: Vector::ZERO, spin }
    }

    /// Takes what a contact starts from.
    #[inline(always)]
    fn start(&mut self, yields: Vector<D>, along: &Normal) {
        self.velocity += yields * along.impulse;
        self.push += yields * along.push;
    }
}

#[derive(Default)]
pub(super) struct Sequential<const D: usize> {
    bodies: Vec<SolverBody<D>>,
    /// For each member, a bit for each colour that it has.
    used: Vec<u32>,
    /// For each colour, its contacts, each with its place among the lasting ones.
    colours: Vec<Vec<(PairContact<D>, u32)>>,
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
        self.bodies.clear();
        self.bodies.extend(crowd.places.iter().map(|&place| {
            SolverBody::new(motion.velocity.get(place as usize), motion.spin[place as usize])
        }));
        self.colour(crowd, lasting, knots);
        self.walls.clear();
        self.walls.extend(
            (0..lasting.walls.len() as u32)
                .filter(|&index| !knots.has(lasting.walls[index as usize].body)),
        );

        self.find_velocities(&mut lasting.walls);
        if !context.substep.is_closing {
            self.find_pushes(&mut lasting.walls);
        }
        for (contact, index) in self.colours.iter().flatten() {
            lasting.pairs[*index as usize].along = contact.along;
        }
        for (member, body) in self.bodies.iter().enumerate() {
            let is_solved =
                lasting.is_held[member] && !knots.has(member) && crowd.balls[member].is_free;
            // What overflows `f32` is left to the impacts.
            if is_solved && body.velocity.is_finite() && body.push.is_finite() {
                let place = crowd.places[member] as usize;
                motion.velocity.set(place, body.velocity);
                motion.spin[place] = body.spin;
                if body.push != Vector::ZERO && !context.substep.is_closing {
                    crowd.push(context, motion, place, body.push);
                }
            }
        }
    }

    fn colour(&mut self, crowd: &Crowd<D>, lasting: &Lasting<D>, knots: &Knots) {
        self.used.clear();
        self.used.resize(crowd.len(), 0);
        self.colours.iter_mut().for_each(Vec::clear);
        for (contact, index) in lasting.pairs.iter().zip(0..) {
            let [a, b] = contact.bodies.map(|member| member as usize);
            if knots.has(a) || knots.has(b) {
                continue;
            }
            let colour = ((self.used[a] | self.used[b]).trailing_ones() as usize).min(COLOURS - 1);
            // A fixed body is only read, so any number of a colour may share it.
            self.used[a] |= u32::from(contact.yields[0] != Vector::ZERO) << colour;
            self.used[b] |= u32::from(contact.yields[1] != Vector::ZERO) << colour;
            if self.colours.len() <= colour {
                self.colours.resize_with(colour + 1, Vec::new);
            }
            self.colours[colour].push((*contact, index));
        }
    }

    fn find_velocities(&mut self, walls: &mut [WallContact<D>]) {
        let bodies = &mut self.bodies[..];
        for (PairContact { bodies: [a, b], yields, along, .. }, _) in self.colours.iter().flatten()
        {
            bodies[*a as usize].start(-yields[0], along);
            bodies[*b as usize].start(yields[1], along);
        }
        for contact in self.walls.iter().map(|&index| &walls[index as usize]) {
            bodies[contact.body].start(contact.yields, &contact.along);
        }
        // Walls come last in each pass, so that what is left unsolved is between bodies.
        for _ in 0..VELOCITY_PASSES {
            for colour in &mut self.colours {
                for (PairContact { bodies: [a, b], normal, yields, along }, _) in colour {
                    let (first, second) =
                        (bodies[*a as usize].velocity, bodies[*b as usize].velocity);
                    let added = raise(
                        &mut along.impulse,
                        along.mass * (along.least_speed - (second - first).dot(*normal)),
                    );
                    bodies[*a as usize].velocity = first - yields[0] * added;
                    bodies[*b as usize].velocity = second + yields[1] * added;
                }
            }
            for &index in &self.walls {
                let contact = &mut walls[index as usize];
                hold(contact, &mut bodies[contact.body]);
            }
        }
    }

    fn find_pushes(&mut self, walls: &mut [WallContact<D>]) {
        let bodies = &mut self.bodies[..];
        for _ in 0..PUSH_PASSES {
            for colour in &mut self.colours {
                for (PairContact { bodies: [a, b], normal, yields, along }, _) in colour {
                    let (first, second) = (bodies[*a as usize].push, bodies[*b as usize].push);
                    let added = raise(
                        &mut along.push,
                        along.mass * (along.least_push - (second - first).dot(*normal)),
                    );
                    bodies[*a as usize].push = first - yields[0] * added;
                    bodies[*b as usize].push = second + yields[1] * added;
                }
            }
            for &index in &self.walls {
                let WallContact { body, normal, yields, along, .. } = &mut walls[index as usize];
                let push = &mut bodies[*body].push;
                *push += *yields
                    * raise(&mut along.push, along.mass * (along.least_push - push.dot(*normal)));
            }
        }
    }
}

/// Adds to a total that can never pull, and returns what was added.
#[inline(always)]
fn raise(total: &mut f32, by: f32) -> f32 {
    let raised = max(*total + by, 0.0);
    raised - std::mem::replace(total, raised)
}

/// One visit to a contact with a wall. Friction stops the slip, up to its share of the normal impulse.
#[inline(always)]
pub(super) fn hold<const D: usize>(contact: &mut WallContact<D>, body: &mut SolverBody<D>) {
    let Normal { mass, least_speed, impulse, .. } = &mut contact.along;
    let parting = (body.velocity - contact.velocity).dot(contact.normal);
    body.velocity += contact.yields * raise(impulse, *mass * (*least_speed - parting));
    if contact.friction > 0.0 {
        let relative = body.velocity + contact.lever * body.spin - contact.velocity;
        let slip = relative - contact.normal * relative.dot(contact.normal);
        let give = contact.inverse_mass + contact.inverse_inertia * contact.lever.length_squared();
        let rubbed = (contact.rubbed - slip / give).limit(contact.friction * *impulse);
        let added = rubbed - std::mem::replace(&mut contact.rubbed, rubbed);
        body.velocity += added * contact.inverse_mass;
        body.spin += contact.lever.dot(added) * contact.inverse_inertia;
    }
}
