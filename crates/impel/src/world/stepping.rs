//! Hands the sets of a world to the step, and keeps what it gives back.

use std::borrow::Cow;

use super::{World, emitters, variables};
use crate::exec::{in_pool, precompiled};
use crate::readout::refusal;
use crate::step::{Inputs, Outputs, Stride, Workspace};
use crate::{Context, Event, Expiry, Result};

impl<const D: usize> World<D> {
    /// What a step reads. The table of bodies must be tidy.
    pub(crate) fn inputs(&self) -> Inputs<'_, D> {
        Inputs {
            context: self.context(),
            links: &self.links,
            pushes: &self.pushes,
            lent: self.lent.as_ref(),
            contacts: &self.contacts,
            credits: &self.credits,
            carried: &self.carried,
        }
    }

    /// The world with its table tidy. That takes a copy only if a body has been removed or regrouped by
    /// hand since the last step.
    pub(crate) fn tidied(&self) -> Cow<'_, Self> {
        let mut world = Cow::Borrowed(self);
        if !self.bodies.is_tidy() {
            world.to_mut().bodies.tidy();
        }
        world
    }

    /// Calls `work` with the workspace up to date, once every force has said that it can work.
    fn with_workspace(
        &mut self,
        work: impl FnOnce(&mut Self, &mut Workspace<D>) -> Result<()>,
    ) -> Result<()> {
        self.check_grids()?;
        self.bodies.tidy();
        let kept = self.workspace.take().and_then(|workspace| workspace.downcast().ok());
        let mut workspace: Box<Workspace<D>> = kept.unwrap_or_default();
        let outcome = workspace.loads.check(self.context()).and_then(|()| {
            self.links.close_up(&self.bodies);
            self.links.graph.take_changes(&mut workspace.changes);
            workspace.take_in(&self.inputs());
            work(self, &mut workspace)
        });
        *self.workspace = Some(workspace);
        outcome
    }

    fn commit(&mut self, workspace: &mut Workspace<D>) {
        let Context { time, space, level, .. } = self.context();
        let dt = self.dt();
        let Self { bodies, links, forces, contacts, credits, carried, touches, events, .. } = self;
        let forces = &mut forces.slots;
        workspace.commit(
            Outputs { bodies, links, forces, contacts, credits, carried, touches, events },
            Stride { start: time, dt, space, level },
        );
        self.scenery.walls.advance(dt);
        self.pushes.clear();
        self.steps += 1;
        self.advance_grids();
        self.remove_expired();
        emitters::emit(self);
        self.bodies.tidy();
    }

    fn advance_grids(&mut self) {
        if !self.variables.grids.is_empty() {
            self.bodies.tidy();
            let mut deposits = std::mem::take(&mut *self.deposits);
            variables::advance_grids(self, &mut deposits);
            *self.deposits = deposits;
        }
    }

    fn remove_expired(&mut self) {
        while let Some(row) = self.bodies.next_expired(self.steps) {
            let body = self.bodies.view(row);
            self.events.push(Event::Expire(Expiry {
                time: self.time(),
                body: body.id(),
                point: body.position(),
                velocity: body.velocity(),
                data: body.data(),
            }));
            self.links.remove_body(&mut self.bodies, row);
        }
    }
}

precompiled! {
    pub(super) fn step<const D: usize>(world: &mut World<D>, keep_events: bool) -> Result<()> {
        in_pool(world.bodies.len(), || world.with_workspace(|world, workspace| {
            let inputs = world.inputs();
            workspace.loads.find(&inputs, &workspace.clearance);
            let outcome = workspace.simulate(&inputs);
            workspace.loads.failure.take().map_or(Ok(()), Err)?;
            outcome.map_err(|row| refusal(world, row))?;
            if !keep_events {
                world.events.clear();
            }
            world.commit(workspace);
            Ok(())
        }))
    }
}

precompiled! {
    pub(super) fn validate<const D: usize>(world: &mut World<D>) -> Result<()> {
        world.with_workspace(|world, workspace| {
            workspace.warm_up(&world.inputs());
            Ok(())
        })
    }
}
