//! Some links, compiled for one working copy of the bodies. They can be added and removed one by one.

use std::collections::BTreeMap;

use fearless_simd::Level;

use super::Links;
use super::graph::{LinkKey, LinkKind};
use super::hard::{Element, HardLinks};
use super::lanes::Lanes;
use super::shape_element::ShapeElement;
use super::spring_element::{SpringElement, Tear};
use crate::Vector;
use crate::bodies::Bodies;
use crate::math::Space;
use crate::solver::{Forces, Motion};

/// The moment at which links are asked for their forces.
pub(crate) struct Reading<'a, const D: usize> {
    pub motion: &'a Motion<D>,
    pub space: Space<D>,
    pub level: Level,
    pub time: f64,
    /// Whether a spring past its limit tears, after one last pull at that limit.
    pub may_tear: bool,
}

#[derive(Default)]
pub(crate) struct Network<const D: usize> {
    /// The soft springs that are plain.
    lanes: Lanes,
    /// The other soft links, in the order in which their forces are added.
    springs: BTreeMap<LinkKey, SpringElement>,
    shapes: BTreeMap<LinkKey, ShapeElement>,
    pub hard: HardLinks<D>,
    /// The springs that have torn in this step.
    pub tears: Vec<Tear>,
    gradient: Vec<Vector<D>>,
}

impl<const D: usize> Network<D> {
    /// Adds a link whose bodies are at `places`, or changes it if it is here with the same bodies.
    pub fn set(
        &mut self,
        link: LinkKey,
        places: &[usize],
        is_hard: bool,
        links: &Links,
        bodies: &Bodies<D>,
        dt: f64,
    ) {
        let element = match link.kind() {
            LinkKind::Spring => {
                let record = &links.springs.all[link.place()].link;
                let inverse_mass = links.rows(link).map(|row| bodies.inverse_mass(row)).sum();
                let coefficients = record.coefficients(inverse_mass, dt);
                Element::Spring(SpringElement::new(record, [places[0], places[1]], coefficients))
            }
            LinkKind::Bend => Element::Shape(ShapeElement::bend(
                &links.bends.all[link.place()].link,
                places.into(),
            )),
            LinkKind::Blob => Element::Shape(ShapeElement::blob(
                &links.blobs.all[link.place()].link,
                places.into(),
            )),
        };
        if let Element::Spring(spring) = &element
            && spring.is_plain()
            && !is_hard
        {
            self.remove_unless_in_lanes(link);
            return self.lanes.set(link.place(), spring);
        }
        self.remove(link, [places[0], places[1]]);
        match element {
            _ if is_hard => self.hard.insert(link, element),
            Element::Spring(spring) => drop(self.springs.insert(link, spring)),
            Element::Shape(shape) => drop(self.shapes.insert(link, shape)),
        }
    }

    /// Removes a link, if it is here. `places` are those of its first two bodies.
    pub fn remove(&mut self, link: LinkKey, places: [usize; 2]) {
        self.remove_unless_in_lanes(link);
        if link.kind() == LinkKind::Spring {
            self.lanes.remove(link.place(), places);
        }
    }

    fn remove_unless_in_lanes(&mut self, link: LinkKey) {
        self.springs.remove(&link);
        self.shapes.remove(&link);
        self.hard.remove(link);
    }

    /// To be called after links or bodies have been added or removed.
    pub fn arrange(&mut self, motion: &Motion<D>, bodies: &Bodies<D>) {
        self.lanes.arrange(motion, &|place| bodies.id[motion.rows.get(place)].0);
        self.hard.arrange(motion);
    }

    /// Undoes the tears of the last attempt at a step. Those that stood are then removed like any other.
    pub fn mend(&mut self) {
        self.lanes.mend();
        for tear in self.tears.drain(..) {
            let spring = self.springs.get_mut(&LinkKey::spring(tear.spring));
            spring.into_iter().for_each(|spring| spring.is_torn = false);
        }
    }

    /// Sets `total` to `held` plus the forces of the soft links. If `energy` is not empty, what each
    /// stores is added to one of its free bodies.
    pub fn add_forces(
        &mut self,
        reading: &Reading<'_, D>,
        held: &Forces<D>,
        total: &mut Forces<D>,
        energy: &mut [f32],
    ) {
        let Reading { motion, space, time, may_tear, .. } = reading;
        total.linear.resize(motion.len());
        total.torque.clone_from(&held.torque);
        self.lanes.add_forces(reading, &held.linear, &mut total.linear, energy, &mut self.tears);

        for (link, spring) in &mut self.springs {
            let span = spring.span_in(motion, space);
            let stretch = span.length - spring.rest_at(*time);
            let mut force = spring.force(&span, stretch, motion);
            let taut = spring.allow(stretch, stretch).unwrap_or(0.0);
            store(energy, motion, &[spring.a, spring.b], 0.5 * spring.stiffness * taut * taut);
            let load = force.dot(span.direction).abs();
            if *may_tear && load > spring.break_force {
                spring.is_torn = true;
                self.tears.push(Tear {
                    spring: link.place(),
                    bodies: [spring.a, spring.b],
                    force: load,
                });
                force = force.limit(spring.break_force);
            }
            pull_together(total, spring, span.arms, force);
        }
        for shape in self.shapes.values() {
            let error = shape.error_in(motion, space, &mut self.gradient);
            store(energy, motion, &shape.bodies, 0.5 * shape.stiffness * error * error);
            push_shape(total, shape, error, &self.gradient, motion);
        }
    }
}

/// Adds `force` to a spring's end on `a`, and its opposite to the end on `b`.
#[inline]
pub(super) fn pull_together<const D: usize>(
    total: &mut Forces<D>,
    spring: &SpringElement,
    arms: [Vector<D>; 2],
    force: Vector<D>,
) {
    total.linear.add(spring.a, force);
    total.linear.add(spring.b, -force);
    if spring.offsets.is_some() {
        total.torque.resize(total.linear.rows(), 0.0);
        total.torque[spring.a] += arms[0].cross(force).z();
        total.torque[spring.b] -= arms[1].cross(force).z();
    }
}

/// Adds the forces of a shape that has this error and gradient.
#[inline]
pub(super) fn push_shape<const D: usize>(
    total: &mut Forces<D>,
    shape: &ShapeElement,
    error: f32,
    gradient: &[Vector<D>],
    motion: &Motion<D>,
) {
    let rate = shape.rate(gradient, |place| motion.velocity.get(place));
    let push = -shape.stiffness * error - shape.damping * rate;
    shape
        .bodies
        .iter()
        .zip(gradient)
        .for_each(|(&place, &slope)| total.linear.add(place, slope * push));
}

/// Adds a link's energy to the first of its bodies that is free, if energy is wanted.
#[inline]
pub(super) fn store<const D: usize>(
    energy: &mut [f32],
    motion: &Motion<D>,
    bodies: &[usize],
    amount: f32,
) {
    if !energy.is_empty() {
        let keeper = bodies.iter().find(|&&place| motion.inverse_mass[place] > 0.0);
        energy[*keeper.unwrap_or(&bodies[0])] += amount;
    }
}
