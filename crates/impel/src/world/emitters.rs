//! Adding, reading, changing and removing emitters, and making their bodies.

use super::World;
use crate::bodies::NEVER;
use crate::math::hash_text;
use crate::params::Params;
use crate::step::Loads;
use crate::{
    Body, BodyId, Context, Emitter, EmitterId, EmitterView, Error, Random, Ray, Result, Vector,
};

impl<const D: usize> World<D> {
    /// Adds an emitter. Unless it has a later `start`, its first body comes at once.
    pub fn add_emitter(&mut self, emitter: Emitter<D>) -> Result<EmitterId> {
        let id = EmitterId(self.emitters.next_id);
        let emitter = self.accept_emitter(id, emitter)?;
        let is_new = emitter.emitted == 0;
        self.emitters.add(emitter);
        if is_new {
            emit_due(self, self.emitters.list.len() - 1);
        }
        Ok(id)
    }

    /// Changes anything about an emitter. A shorter `every` also shortens the present wait.
    pub fn edit_emitter(
        &mut self,
        id: EmitterId,
        edit: impl FnOnce(Emitter<D>) -> Emitter<D>,
    ) -> Result<()> {
        let place = self.emitter_place(id)?;
        let old = &self.emitters.list[place].1;
        let (every, start) = (old.every.high, old.start);
        let mut emitter = edit(old.clone());
        // Its bodies were checked when it was added, and a track may change its beat on every step.
        if (&emitter.body, emitter.emitted) == (&old.body, old.emitted) && emitter.start.is_some() {
            emitter.validate()?;
        } else {
            emitter = self.accept_emitter(id, emitter)?;
        }
        let soon = self.time() + emitter.every.high;
        if emitter.every.high < every
            && emitter.emitted > 0
            && emitter.start == start
            && start > Some(soon)
        {
            emitter.start = Some(soon);
        }
        if emitter.body.body.name != self.emitters.list[place].1.body.body.name {
            self.emitters.names.retain(|_, owner| *owner != id);
            self.emitters.names.extend(emitter.body.body.name.clone().map(|name| (name, id)));
        }
        self.emitters.list[place].1 = emitter;
        Ok(())
    }

    /// Has an emitter make `count` bodies now, even if it is switched off, and gives how many it did: its
    /// own `count` and `max_bodies` still hold. With `at`, they start round that point, and not round its own.
    ///
    /// ```
    /// use impel::{Body, Emitter, World2};
    ///
    /// let mut world = World2::new();
    /// let sparks = world.add_emitter(Emitter::new(1.0, Body::new()).speed(5.0).enabled(false))?;
    /// assert_eq!(world.emit(sparks, 20, Some([3.0, 4.0].into()))?, 20);
    /// assert!(world.bodies().all(|spark| spark.position() == [3.0, 4.0].into()));
    /// # Ok::<(), impel::Error>(())
    /// ```
    pub fn emit(&mut self, id: EmitterId, count: u64, at: Option<Vector<D>>) -> Result<u64> {
        let place = self.emitter_place(id)?;
        let at = at.map(|at| super::bodies::coordinates(at, "at")).transpose()?;
        let emitter = &self.emitters.list[place].1;
        let middle = EmitterView(id, emitter).position();
        let left = emitter.count.map_or(u64::MAX, |all| all.saturating_sub(emitter.emitted));
        let room = (self.settings.max_bodies - self.body_count()) as u64;
        let mut made = 0;
        for _ in 0..count.min(left).min(room) {
            let mut random = self.random_for_next_body();
            let emitter = &mut self.emitters.list[place].1;
            let mut body = emitter.draw(&mut random);
            emitter.emitted += 1;
            body.position = at.map_or(body.position, |at| at + (body.position - middle));
            made += u64::from(self.add_body(body).is_ok());
        }
        Ok(made)
    }

    fn random_for_next_body(&self) -> Random {
        Random::new(self.seed()).fork(hash_text("emitter")).fork(self.next_body_id().number())
    }

    /// Removes an emitter. Its bodies stay.
    pub fn remove_emitter(&mut self, id: EmitterId) -> Result<()> {
        self.emitters.list.remove(self.emitter_place(id)?);
        self.emitters.names.retain(|_, owner| *owner != id);
        Ok(())
    }

    /// The emitter with this name.
    pub fn find_emitter(&self, name: &str) -> Option<EmitterId> {
        self.emitters.names.get(name).copied()
    }

    /// Every emitter, in order of id.
    pub fn emitters(&self) -> impl ExactSizeIterator<Item = EmitterView<'_, D>> + Clone {
        self.emitters.list.iter().map(|(id, emitter)| EmitterView(*id, emitter))
    }

    /// The description from which an emitter could be added again as it is now.
    pub fn describe_emitter(&self, id: EmitterId) -> Option<Emitter<D>> {
        Some(self.emitters.list[self.emitter_place(id).ok()?].1.clone())
    }

    fn emitter_place(&self, id: EmitterId) -> Result<usize> {
        self.emitters.list.binary_search_by_key(&id, |entry| entry.0).map_err(|_| Error::stale(id))
    }

    /// Refuses now what would stop it from making bodies later.
    fn accept_emitter(&mut self, id: EmitterId, mut emitter: Emitter<D>) -> Result<Emitter<D>> {
        emitter.validate()?;
        self.emitters.check_name(id, &emitter)?;
        let mut largest = emitter.named(emitter.body.highest());
        // One that is under way passes over a name that is taken, so a saved one must load too.
        largest.name.take_if(|_| emitter.emitted > 0);
        self.bodies.check_names(self.next_body_id(), &largest)?;
        self.scenery.admit(&mut largest)?;
        largest
            .group
            .iter()
            .flat_map(|groups| &groups.0)
            .for_each(|group| self.declare(group.as_str()));
        emitter.start.get_or_insert(self.time());
        Ok(emitter)
    }
}

/// Asks the forces whether they could act on the bodies that are still to come.
pub(crate) fn check_future_bodies<const D: usize>(world: &World<D>) -> Result<()> {
    let is_spent = |emitter: &Emitter<D>| emitter.count.is_some_and(|all| emitter.emitted >= all);
    let mut waiting = world.emitters.list.iter().filter(|entry| !is_spent(&entry.1)).peekable();
    if world.forces.slots.is_empty() || waiting.peek().is_none() {
        return Ok(());
    }
    let mut bodies = world.bodies.clone();
    for (_, emitter) in waiting {
        let body = emitter.named(emitter.body.highest());
        let id = BodyId(bodies.next_id);
        bodies.write(bodies.len(), id, Body { name: None, ..body }, NEVER);
        bodies.next_id += 1;
    }
    let index = &Default::default();
    let trial = Context { bodies: &bodies, index, state: &bodies.state, ..world.context() };
    Loads::default().check(trial).map_err(|error| {
        let help = error.help().map_or_else(String::new, |help| format!(": {help}"));
        error.with_help(format!("an emitter will make that body{help}"))
    })
}

/// Adds the bodies that have fallen due. It is called after each step that went through.
pub(crate) fn emit<const D: usize>(world: &mut World<D>) {
    (0..world.emitters.list.len()).for_each(|place| emit_due(world, place));
}

fn emit_due<const D: usize>(world: &mut World<D>, place: usize) {
    let (now, dt) = (world.time(), world.dt());
    loop {
        let emitter = &world.emitters.list[place].1;
        // What fell due while it was off or waiting is not made up for.
        let due = emitter.start.filter(|&due| due > now - dt).unwrap_or(now);
        if !emitter.enabled || emitter.count.is_some_and(|count| emitter.emitted >= count) {
            return;
        }
        if due > now + 1e-4 * dt || world.body_count() >= world.settings.max_bodies {
            return;
        }
        let mut random = world.random_for_next_body();
        let mut body = emitter.draw(&mut random);
        catch_up(world, &mut body, now - due);
        // A body may since have taken the name, and then this one is passed over.
        let is_added = world.add_body(body).is_ok();
        let emitter = &mut world.emitters.list[place].1;
        (emitter.start, emitter.emitted) =
            (Some(due + emitter.every.draw(&mut random)), emitter.emitted + 1);
        if !is_added {
            return;
        }
    }
}

/// Moves a body that was due `late` seconds ago as far as it would have gone, so that a stream is
/// even and not bunched by steps. If a wall is in the way, it stays at the source.
fn catch_up<const D: usize>(world: &World<D>, body: &mut Body<D>, late: f64) {
    if late > 1e-4 * world.dt() && body.rail.is_none() {
        let travel = body.velocity * late as f32;
        let ray = Ray::new(body.position, travel).radius(body.radius).past_bodies();
        if world.cast(ray.reach(1.01 * travel.length())).is_none() {
            body.position += travel;
        }
    }
}
