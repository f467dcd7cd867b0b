//! One step: find every force, move working copies of the bodies, and keep them if all is well.

mod corrector;
mod facing;
mod island;
mod kick;
mod loads;
mod motion;
mod refusal;
mod rk4;
mod runner;
mod workspace;

pub(crate) use loads::Loads;
pub(crate) use motion::{Motion, Substep};

pub(crate) use runner::{Runner, check_force};
pub(crate) use workspace::Workspace;

use crate::bodies::retain_rows;
use crate::exec::{in_pool, precompiled};
use crate::{Result, World, collision, world::emitters};

precompiled! {
    pub(crate) fn step<const D: usize>(world: &mut World<D>, keep_events: bool) -> Result<()> {
        in_pool(world.bodies.len(), || with_workspace(world, |world, workspace| {
            workspace.loads.find(world);
            workspace.simulate(world).map_err(|row| refusal::explain(world, row))?;
            if !keep_events {
                world.events.clear();
            }
            commit(world, workspace);
            Ok(())
        }))
    }
}

precompiled! {
    pub(crate) fn validate<const D: usize>(world: &mut World<D>) -> Result<()> {
        with_workspace(world, |_, _| Ok(()))
    }
}

/// Calls `work` with the world tidy, and its workspace up to date.
pub(crate) fn with_workspace<T, const D: usize>(
    world: &mut World<D>,
    work: impl FnOnce(&mut World<D>, &mut Workspace<D>) -> Result<T>,
) -> Result<T> {
    tidy(world);
    let mut workspace = world.workspace.take().unwrap_or_default();
    let outcome = workspace.refresh(world).and_then(|()| work(world, &mut workspace));
    *world.workspace = Some(workspace);
    outcome
}

/// Closes up what has been marked as removed. Nothing that a user can see changes.
pub(crate) fn tidy<const D: usize>(world: &mut World<D>) {
    if world.bodies.dead > 0 || world.links.dead > 0 {
        world.links.sweep(&world.bodies);
    }
    if world.bodies.dead > 0 {
        world.forces.iter_mut().for_each(|slot| retain_rows(&mut slot.memory, &world.bodies.alive));
        world.bodies.compact();
    }
}

fn commit<const D: usize>(world: &mut World<D>, workspace: &mut Workspace<D>) {
    let bodies = &mut world.bodies;
    std::mem::swap(&mut bodies.state, &mut bodies.previous);
    let (linked, free, nodes) =
        (&mut workspace.linked, &mut workspace.free, workspace.network.ids.len());
    linked.motion.store(&mut bodies.state);
    free.motion.store(&mut bodies.state);
    if nodes > 0 {
        bodies.remainder.resize(bodies.len());
        linked.motion.store_remainders(&mut bodies.remainder, nodes);
    }
    facing::turn(bodies, &workspace.facing, (1.0 / world.settings.rate) as f32);
    workspace.loads.remember(&mut world.forces, bodies.len());
    world.pushes.clear();
    world.links.tear(workspace.network.torn());
    world.steps += 1;

    let earlier = world.events.len();
    world.events.append(&mut workspace.events);
    collision::commit(world, [&mut linked.sweeper, &mut free.sweeper]);
    if world.steps >= workspace.next_expiry {
        for row in 0..world.bodies.len() {
            if world.bodies.details[row].last_step <= world.steps {
                world.bodies.mark_removed(row);
            }
        }
    }
    emitters::emit(world);
    workspace.sort_events(&mut world.events, earlier);
    tidy(world);
}
