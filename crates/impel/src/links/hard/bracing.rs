//! Linkages as impacts see them: rigid frames that pass a blow on at once.

use super::linkage::{limits, shape_terms, terms};
use super::{Element, HardLinks, saturates};
use crate::links::Acts;
use crate::links::shape_element::ShapeElement;
use crate::math::{Precise, Space};
use crate::solver::{Brace, Limits, Linkages, Motion, Substep};

impl<const D: usize> Linkages<D> for HardLinks<D> {
    fn count(&self) -> usize {
        self.linkages.len()
    }

    fn bodies(&self, linkage: usize) -> &[u32] {
        &self.bodies[self.linkages[linkage].bodies.clone()]
    }

    /// In a drift, a link's ends part only across its line at the drift's middle. So a blow that is
    /// passed on along that line does no work on the link.
    fn brace(
        &self,
        linkage: usize,
        motion: &Motion<D>,
        space: &Space<D>,
        substep: Substep,
        add: &mut Brace<'_, D>,
    ) {
        let h = substep.h;
        for link in &self.links[self.linkages[linkage].links.clone()] {
            let spring = match &link.element {
                Element::Spring(spring) => spring,
                Element::Shape(shape) => {
                    brace_shape(shape, motion, space, h, add);
                    continue;
                }
            };
            let is_slack = spring.acts != Acts::Both && link.tension == 0.0;
            let give = motion.inverse_mass[spring.a] + motion.inverse_mass[spring.b];
            if is_slack || spring.is_torn || !saturates(spring.stiffness, give, h) {
                continue;
            }
            let travel =
                (motion.velocity.get(spring.b) - motion.velocity.get(spring.a)) * (0.5 * h);
            let separation = motion.separation(space, spring.a, spring.b) + travel;
            let span = spring
                .span(separation, |place| motion.angle[place] + motion.spin[place] * (0.5 * h));
            let limits = limits(spring.acts, f64::from(spring.break_force * h));
            let rest = spring.rest_at(substep.start);
            if rest > 0.0 {
                let growth = (spring.rest_at(substep.start + f64::from(h)) - rest) / h;
                add(growth.into(), limits, &terms(spring, &span, span.direction.into()));
            } else {
                (0..D).for_each(|axis| {
                    add(0.0, limits, &terms(spring, &span, Precise::along(axis, 1.0)))
                });
            }
        }
    }
}

fn brace_shape<const D: usize>(
    shape: &ShapeElement,
    motion: &Motion<D>,
    space: &Space<D>,
    h: f32,
    add: &mut Brace<'_, D>,
) {
    let first = shape.bodies[0];
    let travel =
        |place: usize| (motion.velocity.get(place) - motion.velocity.get(first)) * (0.5 * h);
    let mut gradient = Vec::new();
    let error =
        shape.error(|place| motion.separation(space, first, place) + travel(place), &mut gradient);
    shape.each_direction(error, &gradient, |_, slopes| {
        if saturates(shape.stiffness, shape.give(slopes, motion), h) {
            add(0.0, Limits::NONE, &shape_terms(shape, slopes).collect::<Vec<_>>());
        }
    });
}
