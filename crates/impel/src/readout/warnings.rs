//! Gathers the warnings of a world.

use crate::exec::precompiled;
use crate::links::instability;
use crate::step::Runner;
use crate::{Goal, Subject, Warning, World, collision};

impl<const D: usize> World<D> {
    /// Looks for values that are legal but will misbehave, such as a spring that is too stiff for
    /// its integrator, or a force that jumps at its cut-off.
    pub fn warnings(&self) -> Vec<Warning> {
        warnings(self)
    }
}

precompiled! {
    fn warnings<const D: usize>(world: &World<D>) -> Vec<Warning> {
        let world = world.tidied();
        let mut warnings = Vec::from_iter(instability(&world.links, &world.bodies, &world.settings));

        let mut runner = Runner::default();
        for slot in world.forces.slots.iter().filter(|slot| slot.applied.is_enabled()) {
            let advice = slot.applied.force.advice(&runner.batch(world.context(), &slot.applied, &slot.notes));
            warnings.extend(advice.into_iter().map(|warning| warning.about(Subject::Force(slot.id))));
        }
        warnings.extend(collision::warnings(&world.scenery, &world.bodies, world.dt()));
        warnings.extend(unknown_name(&world));
        warnings
    }
}

/// The first `goal` or `collide` that names something that the world has never heard of.
fn unknown_name<const D: usize>(world: &World<D>) -> Option<Warning> {
    world.bodies().find_map(|body| {
        let goal = match body.goal() {
            Some(Goal::Body(key)) => world.require_body(&key).err(),
            _ => None,
        };
        let accepted = world.bodies.accepted(body.row);
        let collide = accepted.and_then(|list| world.require_selection(list).err());
        let (key, error) =
            goal.map(|error| ("goal", error)).or(collide.map(|error| ("collide", error)))?;
        let help = error.help().unwrap_or("add it, or `declare` it if it comes later");
        Some(Warning::new(key, error.message(), help).about(Subject::Body(body.id())))
    })
}
