//! Relaxes the hard links of a mesh that is too large to solve exactly.
//!
//! Each substep goes through the links forward and then backward, at half strength each way. With
//! `K = k h² / 2`, `C = c h / 2` and `w` the ends' inverse masses, a visit moves them together by
//! `λ = (K * stretch + C * parting) / (1 + (K + C) w)`, which is backward Euler for that link alone.
//! Going both ways is what keeps it bounded: one forward pass, as in ordinary XPBD, gains energy on a
//! large braced cloth.
//!
//! A visit passes on only as much force as the lighter end can take up. So the mesh is softer than it
//! was asked to be, and a heavy load stretches it.

use super::{
    Element, HardLink, HardLinks, SATURATED_IN_A_MESH, is_past_hooke, is_read_from_solver,
};
use crate::Vector;
use crate::links::network::pull_together;
use crate::links::shape_element::ShapeElement;
use crate::links::spring_element::{Span, SpringElement, Tear};
use crate::math::Space;
use crate::solver::{Motion, Substep};

/// The compliance that this gives a rigid link, over `h² w`: two visits, each of which mends it whole.
pub(super) const SOFTNESS: f32 = 0.5;

/// A link pulls along its starting line until its kick or its turn, over its length, nears one over this.
const CAUTION: f32 = 64.0;

#[derive(Default)]
pub(super) struct Mesh<const D: usize> {
    /// The places of its bodies, fixed ones too.
    bodies: Vec<usize>,
    /// By place. Only those of its bodies are used.
    moves: Vec<Move<D>>,
    /// One for each link.
    pulls: Vec<Pull<D>>,
}

/// How far a body will move and turn in this substep.
#[derive(Clone, Copy, Default)]
struct Move<const D: usize> {
    travel: Vector<D>,
    turn: f32,
}

#[derive(Clone, Copy, Default)]
struct Pull<const D: usize> {
    /// From centre to centre, as the substep starts.
    separation: Vector<D>,
    /// The rest length as it ends.
    rest: f32,
    /// The sum of its `λ`.
    total: f32,
}

impl<const D: usize> Mesh<D> {
    pub fn arrange(&mut self, links: &[HardLink], motion: &Motion<D>) {
        self.bodies = links.iter().flat_map(|link| link.element.bodies()).collect();
        self.bodies.sort_unstable();
        self.bodies.dedup();
        self.moves.resize(if links.is_empty() { 0 } else { motion.len() }, Move::default());
        self.pulls.resize(links.len(), Pull::default());
    }

    #[inline(always)]
    fn span(&self, spring: &SpringElement, index: usize, motion: &Motion<D>) -> Span<D> {
        let travel = self.moves[spring.b].travel - self.moves[spring.a].travel;
        spring.span(self.pulls[index].separation + travel, |place| {
            motion.angle[place] + self.moves[place].turn
        })
    }

    #[inline(always)]
    fn relax_spring(&mut self, spring: &SpringElement, index: usize, motion: &Motion<D>, h: f32) {
        let (a, b) = (self.moves[spring.a], self.moves[spring.b]);
        let span = self.span(spring, index, motion);
        let stretch = span.length - self.pulls[index].rest;
        let mut parting = b.travel - a.travel;
        if spring.offsets.is_some() {
            parting +=
                span.arms[1].perpendicular() * b.turn - span.arms[0].perpendicular() * a.turn;
        }
        let stiffness = 0.5 * h * h * spring.stiffness;
        let damping = 0.5 * h * spring.damping;
        let along = parting.dot(span.direction);
        let give = spring.give(&span, span.direction, motion);
        let yielding = 1.0 / (1.0 + (stiffness + damping) * give);
        let wanted = stiffness * yielding * stretch + damping * yielding * along;
        let Some(pull) = spring.allow(stretch, wanted) else { return };
        self.pulls[index].total += pull;

        let across = parting - span.direction * along;
        let kick = self.pulls[index].total.abs() * give;
        let mut impulse = (span.direction - across * lag(span.length, across, kick)) * pull;
        if spring.full_damping {
            let (across, speed) = across.direction_and_length();
            impulse +=
                across * (damping / (1.0 + damping * spring.give(&span, across, motion)) * speed);
        }
        self.apply(spring, span.arms, impulse, motion);
    }

    #[inline(always)]
    fn apply(
        &mut self,
        spring: &SpringElement,
        arms: [Vector<D>; 2],
        impulse: Vector<D>,
        motion: &Motion<D>,
    ) {
        for (place, arm, impulse) in [(spring.a, arms[0], impulse), (spring.b, arms[1], -impulse)] {
            self.moves[place].travel += impulse * motion.inverse_mass[place];
            if spring.offsets.is_some() {
                self.moves[place].turn += arm.cross(impulse).z() * motion.inverse_inertia[place];
            }
        }
    }

    fn relax_shape(
        &mut self,
        shape: &ShapeElement,
        motion: &Motion<D>,
        space: &Space<D>,
        h: f32,
        gradient: &mut Vec<Vector<D>>,
    ) {
        let (first, moves) = (shape.bodies[0], &mut self.moves);
        let from_first = |place: usize| {
            motion.separation(space, first, place) + (moves[place].travel - moves[first].travel)
        };
        let error = shape.error(from_first, gradient);
        let change = shape.rate(gradient, |place| moves[place].travel);
        let stiffness = 0.5 * h * h * shape.stiffness;
        let damping = 0.5 * h * shape.damping;
        let push = (stiffness * error + damping * change)
            / (1.0 + (stiffness + damping) * shape.give(gradient, motion));
        for (&place, &slope) in shape.bodies.iter().zip(gradient.iter()) {
            moves[place].travel -= slope * (push * motion.inverse_mass[place]);
        }
    }
}

/// What to multiply a link's sideways travel by, to turn its pull back toward its line as the substep
/// started. Pulling along the line at the end, as backward Euler does, would damp every swing and spin.
/// But only that is stable when the link turns fast, or its `kick` nears its length, so the lag fades.
#[inline(always)]
fn lag<const D: usize>(length: f32, across: Vector<D>, kick: f32) -> f32 {
    let inverse = 1.0 / length;
    let share = 1.0 - CAUTION * (kick + across.length_squared() * inverse) * inverse;
    if share > 0.0 && inverse.is_finite() { share * inverse } else { 0.0 }
}

impl<const D: usize> HardLinks<D> {
    /// Changes the velocities of the meshes' bodies, so that their links hold through a substep.
    pub fn relax_meshes(
        &mut self,
        motion: &mut Motion<D>,
        space: &Space<D>,
        substep: Substep,
        tears: &mut Vec<Tear>,
    ) {
        let (mesh, links, h) = (&mut self.mesh, &mut self.links[self.mesh_start..], substep.h);
        for &place in &mesh.bodies {
            mesh.moves[place] =
                Move { travel: motion.velocity.get(place) * h, turn: motion.spin[place] * h };
        }
        for (pull, link) in mesh.pulls.iter_mut().zip(links.iter()) {
            if let Element::Spring(spring) = &link.element {
                let rest = spring.rest_at(substep.start + f64::from(h));
                *pull = Pull {
                    separation: motion.separation(space, spring.a, spring.b),
                    rest,
                    total: 0.0,
                };
            }
        }

        // Shapes come after springs, and so in the middle. The springs have the last word on lengths.
        for index in (0..links.len()).chain((0..links.len()).rev()) {
            match &links[index].element {
                Element::Spring(spring) => mesh.relax_spring(spring, index, motion, h),
                Element::Shape(shape) => {
                    mesh.relax_shape(shape, motion, space, h, &mut self.gradient)
                }
            }
        }

        // A half kick takes half of the change, so that a mesh at rest stays so.
        let per_travel = substep.kick / (h * h);
        let wants_impulses = self.impulses.linear.rows() > 0;
        for (index, link) in links.iter_mut().enumerate() {
            let Element::Spring(spring) = &mut link.element else { continue };
            let (pull, most) = (mesh.pulls[index].total, spring.break_force * h * h);
            if pull.abs() > most {
                // The excess is taken back, so that a thread cannot stop a bullet.
                let span = mesh.span(spring, index, motion);
                mesh.apply(
                    spring,
                    span.arms,
                    span.direction * (most.copysign(pull) - pull),
                    motion,
                );
                spring.is_torn = true;
                tears.push(Tear {
                    spring: link.key.place(),
                    bodies: [spring.a, spring.b],
                    force: pull.abs() / (h * h),
                });
            } else if is_past_hooke(spring, motion, h, SATURATED_IN_A_MESH) {
                if wants_impulses {
                    let span = mesh.span(spring, index, motion);
                    let impulse = span.direction * (pull * per_travel);
                    pull_together(&mut self.impulses, spring, span.arms, impulse);
                }
                link.add_to_mean(pull / (h * h), substep);
            } else if is_read_from_solver(spring, motion, substep) {
                link.add_to_mean(pull / (h * h), substep);
            }
        }
        for &place in &mesh.bodies {
            // Adding the change, rather than dividing the travel, leaves an untouched velocity exact.
            let Move { travel, turn } = mesh.moves[place];
            let gain = (travel - motion.velocity.get(place) * h) * per_travel;
            motion.velocity.add(place, gain);
            motion.acceleration.add(place, gain / substep.kick);
            motion.spin[place] += (turn - motion.spin[place] * h) * per_travel;
        }
    }
}
