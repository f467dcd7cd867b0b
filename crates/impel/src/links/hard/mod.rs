//! Links that are too stiff to give forces, and so are solved as constraints.
//!
//! Those that share free bodies make a linkage, such as a rope, a truss or a crate. A linkage is solved
//! exactly, together with the contacts that it has, and keeps its energy. A mesh that is too large for
//! that, such as a stiff cloth, is relaxed link by link instead, which is softer than asked, and damps.

mod bracing;
mod curves;
mod linkage;
mod mesh;
mod tensions;

use std::collections::BTreeMap;
use std::ops::Range;

use super::Links;
use super::graph::{LinkKey, LinkKind};
use super::network::{Reading, pull_together, push_shape, store};
use super::shape_element::ShapeElement;
use super::spring_element::SpringElement;
use crate::Vector;
use crate::math::{DisjointSets, Precise, sort_by, sort_by_key};
use crate::solver::{Constraint, Effort, Forces, Limits, Mobility, Motion, Substep, System, Term};
use linkage::Strand;
use mesh::Mesh;

/// The multiplications that factorising a linkage may take: this many, and so many more for each link.
/// That covers any rope or tree, a long truss, and a braced sheet of about 8 by 8.
const FACTORISING: usize = 100_000;
const FACTORISING_FOR_A_LINK: usize = 100;

/// The passes for a linkage that its contacts, or a hub of many links, have made too costly to factorise.
const PASSES: usize = 48;

/// A link with `k h² w` past this is so stiff that Hooke's law says little about its force.
const SATURATED: f32 = 4.0;

/// The same for a spring in a mesh, which stretches more than Hooke's law says by about this share.
const SATURATED_IN_A_MESH: f32 = 0.01;

#[derive(Clone, Debug)]
pub(super) enum Element {
    Spring(SpringElement),
    Shape(ShapeElement),
}

impl Element {
    fn bodies(&self) -> impl Iterator<Item = usize> + Clone {
        let (ends, more) = match self {
            Self::Spring(spring) => (Some([spring.a, spring.b]), &[][..]),
            Self::Shape(shape) => (None, &shape.bodies[..]),
        };
        ends.into_iter().flatten().chain(more.iter().copied())
    }

    fn free_bodies<'a, const D: usize>(
        &'a self,
        motion: &'a Motion<D>,
    ) -> impl Iterator<Item = usize> {
        self.bodies().filter(|&place| motion.inverse_mass[place] > 0.0)
    }
}

/// A hard link during a step.
#[derive(Clone, Debug)]
struct HardLink {
    key: LinkKey,
    element: Element,
    /// Its pull in the last substep.
    tension: f32,
    /// For a spring whose force only the solver can tell: its impulse so far, over the step's length.
    mean_pull: Option<f32>,
}

impl HardLink {
    fn add_to_mean(&mut self, pull: f32, substep: Substep) {
        *self.mean_pull.get_or_insert(0.0) += pull * (substep.kick / substep.dt);
    }
}

#[derive(Clone, Debug)]
struct Linkage {
    links: Range<usize>,
    bodies: Range<usize>,
}

#[derive(Default)]
pub(crate) struct HardLinks<const D: usize> {
    elements: BTreeMap<LinkKey, Element>,
    is_changed: bool,

    /// Those of each linkage in turn, in order of key; then those of the meshes.
    links: Vec<HardLink>,
    linkages: Vec<Linkage>,
    /// The free bodies of each linkage in turn.
    bodies: Vec<u32>,
    mesh_start: usize,
    mesh: Mesh<D>,

    /// The constraints that have been added to the system in hand.
    strands: Vec<Strand<D>>,
    gradient: Vec<Vector<D>>,
    /// For `explain`: the impulses of the saturated links so far. Empty unless it is wanted.
    pub impulses: Forces<D>,
}

impl<const D: usize> HardLinks<D> {
    /// What solving a system of linkages with this many constraints may take.
    pub fn effort(constraints: usize) -> Effort {
        Effort { factorising: FACTORISING + FACTORISING_FOR_A_LINK * constraints, passes: PASSES }
    }

    pub(super) fn insert(&mut self, link: LinkKey, element: Element) {
        self.elements.insert(link, element);
        self.is_changed = true;
    }

    pub(super) fn remove(&mut self, link: LinkKey) {
        self.is_changed |= self.elements.remove(&link).is_some();
    }

    /// Sorts the links into linkages and meshes, if they have changed.
    pub(super) fn arrange(&mut self, motion: &Motion<D>) {
        if !std::mem::take(&mut self.is_changed) {
            return;
        }
        let all = self.elements.iter().map(|(&key, element)| HardLink {
            key,
            element: element.clone(),
            tension: 0.0,
            mean_pull: None,
        });
        let all = connected_parts(all.collect(), motion);
        let mut degrees = vec![0_u32; motion.len()];
        all.iter()
            .flatten()
            .flat_map(|link| link.element.free_bodies(motion))
            .for_each(|place| degrees[place] += 1);
        // A rope that hangs from a mesh is still a linkage.
        let is_slender =
            |link: &HardLink| link.element.free_bodies(motion).any(|place| degrees[place] <= 2);

        let (mut linkages, mut meshed, mut system) = (Vec::new(), Vec::new(), System::default());
        for part in all {
            if can_factorise(&part, motion, &mut system) {
                linkages.push(part);
            } else {
                let is_rope =
                    |link: &HardLink| link.key.kind() == LinkKind::Spring && is_slender(link);
                let (ropes, rest): (Vec<_>, Vec<_>) = part.into_iter().partition(is_rope);
                linkages.extend(connected_parts(ropes, motion));
                meshed.extend(rest);
            }
        }
        // Where two meet in one system, their order must not depend on what else is here.
        sort_by_key(&mut linkages, |links| links[0].key);
        self.list_linkages(linkages, motion);
        self.mesh_start = self.links.len();
        self.mesh.arrange(&meshed, motion);
        self.links.extend(meshed);
    }

    fn list_linkages(&mut self, linkages: Vec<Vec<HardLink>>, motion: &Motion<D>) {
        let mut is_listed = vec![false; motion.len()];
        self.links.clear();
        self.linkages.clear();
        self.bodies.clear();
        for links in linkages {
            let (first_link, first_body) = (self.links.len(), self.bodies.len());
            let bodies = links.iter().flat_map(|link| link.element.free_bodies(motion));
            let unlisted = bodies.filter(|&place| !std::mem::replace(&mut is_listed[place], true));
            self.bodies.extend(unlisted.map(|place| place as u32));
            self.links.extend(links);
            self.linkages.push(Linkage {
                links: first_link..self.links.len(),
                bodies: first_body..self.bodies.len(),
            });
        }
    }

    /// Takes up the tensions that the last step left, and undoes the tears of an attempt that failed.
    pub fn begin_step(&mut self, links: &Links) {
        for link in &mut self.links {
            link.tension = 0.0;
            link.mean_pull = None;
            if let Element::Spring(spring) = &mut link.element {
                link.tension = links.springs.all[link.key.place()].link.tension;
                spring.is_torn = false;
            }
        }
    }

    /// Keeps the tensions for the next step, and the mean pulls for whoever asks.
    pub fn remember(&self, links: &mut Links) {
        for (index, link) in
            self.links.iter().enumerate().filter(|(_, link)| link.key.kind() == LinkKind::Spring)
        {
            let spring = &mut links.springs.all[link.key.place()].link;
            spring.tension = if index < self.mesh_start { link.tension } else { 0.0 };
            spring.set_solved_pull(link.mean_pull);
        }
    }

    /// Adds what each link stores to one of its free bodies.
    ///
    /// A mesh acts as if it were softer, and it is that softer one's energy that can come back as motion.
    /// In a linkage, a saturated link's error is mostly rounding, so a spring goes by its tension. A rigid
    /// one stores nothing, and nor does a saturated bend or blob.
    pub fn add_energy(&mut self, reading: &Reading<'_, D>, h: f32, energy: &mut [f32]) {
        let Reading { motion, space, time, .. } = reading;
        for (index, link) in self.links.iter().enumerate() {
            let is_meshed = index >= self.mesh_start;
            let stored = |stiffness: f32, give: f32, error: f32, tension: f32| match is_meshed {
                true => 0.5 * error * error / (1.0 / stiffness + mesh::SOFTNESS * h * h * give),
                false if saturates(stiffness, give, h) => 0.5 * tension * (tension / stiffness),
                false => 0.5 * stiffness * error * error,
            };
            match &link.element {
                Element::Spring(spring) => {
                    let span = spring.span_in(motion, space);
                    let stretch = span.length - spring.rest_at(*time);
                    let taut = spring.allow(stretch, stretch).unwrap_or(0.0);
                    let tension = if spring.is_rigid { 0.0 } else { link.tension };
                    let amount = stored(
                        spring.stiffness,
                        spring.give(&span, span.direction, motion),
                        taut,
                        tension,
                    );
                    store(energy, motion, &[spring.a, spring.b], amount);
                }
                Element::Shape(shape) => {
                    let error = shape.error_in(motion, space, &mut self.gradient);
                    let amount =
                        stored(shape.stiffness, shape.give(&self.gradient, motion), error, 0.0);
                    store(energy, motion, &shape.bodies, amount);
                }
            }
        }
    }

    /// For `explain`: adds the forces of the links that Hooke's law describes. Returns whether there
    /// are others, whose forces only a step can tell.
    pub fn add_unsaturated_forces(
        &mut self,
        reading: &Reading<'_, D>,
        h: f32,
        total: &mut Forces<D>,
    ) -> bool {
        let Reading { motion, space, time, .. } = reading;
        let mut has_others = false;
        for (index, link) in self.links.iter().enumerate() {
            let limit = if index < self.mesh_start { SATURATED } else { SATURATED_IN_A_MESH };
            match &link.element {
                Element::Spring(spring) if is_past_hooke(spring, motion, h, limit) => {
                    has_others = true;
                }
                Element::Spring(spring) => {
                    let span = spring.span_in(motion, space);
                    let force = spring.force(&span, span.length - spring.rest_at(*time), motion);
                    pull_together(total, spring, span.arms, force);
                }
                Element::Shape(shape) => {
                    let error = shape.error_in(motion, space, &mut self.gradient);
                    push_shape(total, shape, error, &self.gradient, motion);
                }
            }
        }
        has_others
    }
}

fn saturates(stiffness: f32, give: f32, h: f32) -> bool {
    stiffness * h * h * give > SATURATED
}

/// Whether a spring's stiffness or damping is so high that only the solver can tell its force.
#[inline]
fn is_past_hooke<const D: usize>(
    spring: &SpringElement,
    motion: &Motion<D>,
    h: f32,
    limit: f32,
) -> bool {
    let give = motion.inverse_mass[spring.a] + motion.inverse_mass[spring.b];
    spring.stiffness * h * h * give > limit || spring.damping * h * give > SATURATED
}

/// Whether a spring's tension is read from the solver. That goes by the whole step, since shorter
/// substeps do not make its stretch any easier to tell from rounding.
#[inline]
fn is_read_from_solver<const D: usize>(
    spring: &SpringElement,
    motion: &Motion<D>,
    substep: Substep,
) -> bool {
    is_past_hooke(spring, motion, substep.dt, SATURATED)
}

/// Groups links that share free bodies. Each group keeps their order.
fn connected_parts<const D: usize>(links: Vec<HardLink>, motion: &Motion<D>) -> Vec<Vec<HardLink>> {
    let mut sets = DisjointSets::default();
    sets.reset(links.len());
    let mut ends: Vec<(usize, usize)> = (links.iter().enumerate())
        .flat_map(|(index, link)| link.element.free_bodies(motion).map(move |place| (place, index)))
        .collect();
    sort_by(&mut ends, Ord::cmp);
    ends.windows(2)
        .filter(|pair| pair[0].0 == pair[1].0)
        .for_each(|pair| sets.join(pair[0].1, pair[1].1));

    let mut parts: Vec<Vec<HardLink>> = vec![Vec::new(); links.len()];
    links.into_iter().enumerate().for_each(|(index, link)| parts[sets.root(index)].push(link));
    parts.retain(|part| !part.is_empty());
    parts
}

/// Only the pattern of the links matters here.
fn can_factorise<const D: usize>(
    links: &[HardLink],
    motion: &Motion<D>,
    system: &mut System<D>,
) -> bool {
    system.clear();
    for link in links {
        let mobility = Mobility { inverse_mass: 1.0, inverse_inertia: 0.0, rail: None };
        link.element.free_bodies(motion).for_each(|place| system.add_body(place, mobility));
        let term = |place: usize| Term { body: place as u32, linear: Precise::ZERO, angular: 1.0 };
        system.add(Constraint::new(0.0, Limits::NONE), link.element.bodies().map(term));
    }
    system.can_factorise(HardLinks::<D>::effort(links.len()).factorising)
}
