//! Sequential impulses for contacts that last.
//!
//! Each contact in turn gives just the impulse that stops it closing, starting from what it gave in
//! the last step. Overlap is removed by a second set of passes that move the bodies and leave their
//! velocities alone, so that it adds no energy.

use crate::math::max;
use crate::{Party, Vector};

const VELOCITY_PASSES: usize = 16;
const PUSH_PASSES: usize = 2;

#[derive(Clone, Copy)]
pub(super) struct Node<const D: usize> {
    pub velocity: Vector<D>,
    /// How far it is moved to remove overlap.
    pub push: Vector<D>,
    pub spin: f32,
}

impl<const D: usize> Node<D> {
    pub fn new(velocity: Vector<D>, spin: f32) -> Self {
        Self { velocity, push: Vector::ZERO, spin }
    }

    /// Takes what a contact starts from.
    #[inline(always)]
    fn start(&mut self, yields: Vector<D>, row: &Row) {
        self.velocity += yields * row.impulse;
        self.push += yields * row.push;
    }
}

/// What any contact asks for along its normal, and the totals that it has given.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub mass: f32,
    pub least_speed: f32,
    pub least_push: f32,
    pub impulse: f32,
    pub push: f32,
}

/// Adds to a total that can never pull, and returns what was added.
#[inline(always)]
fn raise(total: &mut f32, by: f32) -> f32 {
    let raised = max(*total + by, 0.0);
    raised - std::mem::replace(total, raised)
}

/// A contact between two bodies. The normal leads from the first to the second.
pub(super) struct Link<const D: usize> {
    pub bodies: [u32; 2],
    pub normal: Vector<D>,
    /// The velocity that a unit impulse along the normal gives each.
    pub yields: [Vector<D>; 2],
    pub row: Row,
}

/// A contact with a wall or the bounds.
pub(super) struct Support<const D: usize> {
    pub body: usize,
    pub party: Party,
    pub piece: u32,
    pub normal: Vector<D>,
    pub yields: Vector<D>,
    pub velocity: Vector<D>,
    pub friction: f32,
    /// The velocity that a unit of spin gives the point of contact.
    pub lever: Vector<D>,
    pub inverse_mass: f32,
    pub inverse_inertia: f32,
    /// The total impulse of friction.
    pub rubbed: Vector<D>,
    pub row: Row,
}

#[derive(Default)]
pub(super) struct Solver<const D: usize> {
    pub nodes: Vec<Node<D>>,
    pub is_linked: Vec<bool>,
    /// In rising order of their bodies.
    pub links: Vec<Link<D>>,
    pub supports: Vec<Support<D>>,
}

impl<const D: usize> Solver<D> {
    pub fn clear(&mut self, nodes: impl Iterator<Item = Node<D>>) {
        self.nodes.clear();
        self.nodes.extend(nodes);
        self.is_linked.clear();
        self.is_linked.resize(self.nodes.len(), false);
        self.links.clear();
        self.supports.clear();
    }

    #[inline(always)]
    pub fn link(&mut self, link: Link<D>) {
        link.bodies.into_iter().for_each(|body| self.is_linked[body as usize] = true);
        self.links.push(link);
    }

    pub fn solve(&mut self) {
        let nodes = &mut self.nodes[..];
        for Link { bodies, yields, row, .. } in &self.links {
            nodes[bodies[0] as usize].start(-yields[0], row);
            nodes[bodies[1] as usize].start(yields[1], row);
        }
        self.supports
            .iter()
            .for_each(|support| nodes[support.body].start(support.yields, &support.row));
        // Walls come last in each pass, so that what is left unsolved is between bodies.
        for _ in 0..VELOCITY_PASSES {
            interleaved(
                &mut self.links,
                #[inline(always)]
                |Link { bodies, normal, yields, row }| {
                    let (a, b) =
                        (nodes[bodies[0] as usize].velocity, nodes[bodies[1] as usize].velocity);
                    let added = raise(
                        &mut row.impulse,
                        row.mass * (row.least_speed - (b - a).dot(*normal)),
                    );
                    nodes[bodies[0] as usize].velocity = a - yields[0] * added;
                    nodes[bodies[1] as usize].velocity = b + yields[1] * added;
                },
            );
            self.supports.iter_mut().for_each(|support| support.hold(&mut nodes[support.body]));
        }
        for _ in 0..PUSH_PASSES {
            interleaved(
                &mut self.links,
                #[inline(always)]
                |Link { bodies, normal, yields, row }| {
                    let (a, b) = (nodes[bodies[0] as usize].push, nodes[bodies[1] as usize].push);
                    let added =
                        raise(&mut row.push, row.mass * (row.least_push - (b - a).dot(*normal)));
                    nodes[bodies[0] as usize].push = a - yields[0] * added;
                    nodes[bodies[1] as usize].push = b + yields[1] * added;
                },
            );
            for Support { body, normal, yields, row, .. } in &mut self.supports {
                let push = &mut nodes[*body].push;
                *push +=
                    *yields * raise(&mut row.push, row.mass * (row.least_push - push.dot(*normal)));
            }
        }
    }
}

impl<const D: usize> Support<D> {
    #[inline(always)]
    fn hold(&mut self, node: &mut Node<D>) {
        let Row { mass, least_speed, impulse, .. } = &mut self.row;
        let parting = (node.velocity - self.velocity).dot(self.normal);
        node.velocity += self.yields * raise(impulse, *mass * (*least_speed - parting));
        if self.friction > 0.0 {
            let relative = node.velocity + self.lever * node.spin - self.velocity;
            let slip = relative - self.normal * relative.dot(self.normal);
            let give = self.inverse_mass + self.inverse_inertia * self.lever.length_squared();
            let rubbed = (self.rubbed - slip / give).limit(self.friction * *impulse);
            let added = rubbed - std::mem::replace(&mut self.rubbed, rubbed);
            node.velocity += added * self.inverse_mass;
            node.spin += self.lever.dot(added) * self.inverse_inertia;
        }
    }
}

/// Visits the four quarters of a list in step. Neighbouring contacts share a body, so taken in
/// order, each would wait for the one before.
#[inline(always)]
fn interleaved<T>(items: &mut [T], mut visit: impl FnMut(&mut T)) {
    let quarter = items.len() / 4;
    for index in 0..quarter {
        for part in 0..4 {
            visit(&mut items[part * quarter + index]);
        }
    }
    items[4 * quarter..].iter_mut().for_each(visit);
}
