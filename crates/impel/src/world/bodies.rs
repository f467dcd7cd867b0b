//! Adding, reading, changing and removing bodies.

use super::World;
use crate::bodies::{Bodies, NEVER};
use crate::exec::precompiled;
use crate::params::{Interval, ParamType, Params};
use crate::{Body, BodyId, BodyKey, BodyView, Error, ErrorKind, Result, Vector};

impl<const D: usize> World<D> {
    /// Adds a body.
    pub fn add_body(&mut self, body: Body<D>) -> Result<BodyId> {
        self.add_body_with_id(self.next_body_id(), body)
    }

    pub(crate) fn add_body_with_id(&mut self, id: BodyId, body: Body<D>) -> Result<BodyId> {
        let (next, most) = (self.bodies.next_id, self.settings.max_bodies);
        if !(next..1 << 62).contains(&id.0) {
            return Err(
                Error::invalid(format!("must be from {next} to 2^62, as ids only rise")).at("id")
            );
        }
        if self.body_count() >= most {
            return Err(Error::new(
                ErrorKind::Limit,
                format!("the world is full: `max_bodies` is {most}"),
            ));
        }
        write_body(self, self.bodies.len(), id, body)?;
        self.bodies.births.add(id, self.time());
        self.bodies.next_id = id.0 + 1;
        Ok(id)
    }

    /// The id that the next body will get.
    pub fn next_body_id(&self) -> BodyId {
        BodyId(self.bodies.next_id)
    }

    /// Changes anything about a body.
    ///
    /// ```
    /// # let mut world = impel::World2::new();
    /// # let ball = world.add_body(impel::Body::new())?;
    /// world.edit_body(ball, |body| body.mass(2.0).group("heavy"))?;
    /// # Ok::<(), impel::Error>(())
    /// ```
    pub fn edit_body(&mut self, id: BodyId, edit: impl FnOnce(Body<D>) -> Body<D>) -> Result<()> {
        let row = self.row_of(id)?;
        // What the links, and the substeps that they need, depend on.
        let response = |bodies: &Bodies<D>| {
            (bodies.inverse_mass(row), bodies.inverse_inertia[row], bodies.traits[row])
        };
        let before = response(&self.bodies);
        write_body(self, row, id, edit(self.describe_row(row)))?;
        if response(&self.bodies) != before {
            self.links.graph.edit_body(row, self.bodies.fixed[row]);
        }
        Ok(())
    }

    /// Removes a body, and its springs, bends and blobs. Forces that aim at it stop pulling.
    pub fn remove_body(&mut self, id: BodyId) -> Result<()> {
        let row = self.row_of(id)?;
        self.links.remove_body(&mut self.bodies, row);
        Ok(())
    }

    /// A body, by id or by name.
    #[inline]
    pub fn body(&self, key: impl Into<BodyKey>) -> Option<BodyView<'_, D>> {
        self.bodies.find(&key.into()).map(|row| self.bodies.view(row))
    }

    /// Every body, in order of id.
    pub fn bodies(&self) -> impl DoubleEndedIterator<Item = BodyView<'_, D>> + Clone {
        self.bodies.views()
    }

    /// The members of a group, in order of id. Its cost follows the group, and not the world.
    pub fn bodies_in(
        &self,
        group: &str,
    ) -> impl Iterator<Item = BodyView<'_, D>> + Clone + use<'_, D> {
        let mut runs = Vec::new();
        let lists = self.bodies.groups.lists_with(group).unwrap_or_default();
        self.bodies.find_runs_of(Some(lists), &mut runs);
        runs.into_iter().flatten().map(|row| self.bodies.view(row))
    }

    /// Whether a body is in a heap or a stack that has come to rest, and so costs a step almost nothing.
    /// Whatever would move it wakes it, in the next step.
    pub fn is_asleep(&self, id: BodyId) -> bool {
        self.bodies.row(id).is_some() && self.carried.is_asleep(id)
    }

    /// How many bodies there are.
    pub fn body_count(&self) -> usize {
        self.bodies.len() - self.bodies.dead
    }

    /// The name of every group that has ever had a body, in alphabetical order.
    pub fn groups(&self) -> impl Iterator<Item = &str> {
        self.bodies.groups.names()
    }

    /// The description from which a body could be added again as it is now.
    pub fn describe_body(&self, id: BodyId) -> Option<Body<D>> {
        self.bodies.row(id).map(|row| self.describe_row(row))
    }

    /// Moves a body at once, through any wall. It is cheap enough to call on every frame.
    pub fn set_position(&mut self, id: BodyId, position: impl Into<Vector<D>>) -> Result<()> {
        let (row, position) = (self.row_of(id)?, coordinates(position.into(), "position")?);
        self.bodies.place(row, position);
        Ok(())
    }

    /// Sets a body's velocity. It is cheap enough to call on every frame.
    pub fn set_velocity(&mut self, id: BodyId, velocity: impl Into<Vector<D>>) -> Result<()> {
        let (row, velocity) = (self.row_of(id)?, coordinates(velocity.into(), "velocity")?);
        self.bodies.state.velocity_mut().set(row, velocity);
        Ok(())
    }

    /// Every body's position, in order of id, at a `fraction` of the way through the last step.
    ///
    /// Draw with `world.clock().fraction()` for smooth motion at any frame rate; 1 is the present.
    pub fn positions(&self, fraction: f32) -> impl Iterator<Item = Vector<D>> + Clone {
        let space = self.scenery.space();
        self.bodies().map(move |body| body.position_within_step(&space, fraction))
    }

    /// One body's position at a `fraction` of the way through the last step.
    #[inline]
    pub fn interpolated_position(&self, id: BodyId, fraction: f32) -> Option<Vector<D>> {
        Some(self.body(id)?.position_within_step(&self.scenery.space(), fraction))
    }

    /// Refuses a body that cannot be in this world under `id`, and fits one that can to it.
    pub(super) fn admit_body(&self, id: BodyId, body: &mut Body<D>) -> Result<()> {
        body.validate()?;
        self.bodies.check_names(id, body)?;
        self.scenery.admit(body)
    }

    pub(crate) fn row_of(&self, id: BodyId) -> Result<usize> {
        self.bodies.row(id).ok_or_else(|| Error::stale(id))
    }

    fn describe_row(&self, row: usize) -> Body<D> {
        let last_step = Some(self.bodies.details[row].last_step).filter(|&step| step != NEVER);
        let lifetime = last_step.map(|step| (step - self.steps) as f64 / self.rate());
        Body { lifetime, ..self.bodies.view(row).describe() }
    }

    /// Keeps lifetimes, which are counted in steps, the same in seconds after a change of rate.
    pub(super) fn rescale_lifetimes(&mut self, old_rate: f64) {
        let (now, rate) = (self.steps, self.rate());
        self.bodies.move_deadlines(|deadline| {
            last_step(now, deadline.saturating_sub(now) as f64 / old_rate, rate)
        });
    }
}

/// The first step count by which `lifetime` seconds will have passed.
fn last_step(now: u64, lifetime: f64, rate: f64) -> u64 {
    now.saturating_add(((lifetime * rate - 1e-4).ceil() as u64).max(1))
}

pub(super) fn coordinates<const D: usize>(vector: Vector<D>, key: &str) -> Result<Vector<D>> {
    vector.check(Interval::COORDINATE).map(|()| vector).map_err(|error| error.at(key))
}

precompiled! {
    fn write_body<const D: usize>(world: &mut World<D>, row: usize, id: BodyId, body: Body<D>) -> Result<()> {
        let mut body = body;
        world.admit_body(id, &mut body)?;
        let last = body.lifetime.map_or(NEVER, |lifetime| last_step(world.steps, lifetime, world.rate()));
        world.bodies.write(row, id, body, last);
        Ok(())
    }
}
