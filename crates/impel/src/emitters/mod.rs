//! Sources of new bodies.

mod spread;

use std::collections::BTreeMap;

use crate::bodies::serial_id;
use crate::math::hash_text;
use crate::params::{Params, Value};
use crate::{Body, BodyId, BodyTemplate, Error, Random, Ray, Result, Vector, World, step};
use spread::Spread;

serial_id!(
    /// An emitter's id. A world numbers its emitters from 0 and never reuses a number.
    EmitterId,
    "emitter"
);

/// Adds a body at a steady beat. With a `name`, its bodies are called `name/0`, `name/1`, … and
/// their group defaults to that name.
///
/// ```
/// use impel::{Body, Emitter, World2};
///
/// let mut world = World2::new();
/// world.add_emitter(Emitter::new(0.5, Body::at([0.0, 9.0]).radius(0.1).lifetime(4.0)))?;
/// assert_eq!(world.body_count(), 1);
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Params)]
#[param(constructor = with_spread)]
pub struct Emitter<const D: usize> {
    /// The time from one body to the next.
    #[param(unit = "s", range = between(1e-6, 1e15), no_builder)]
    every: Spread,
    /// How many bodies it makes in all.
    count: Option<u64>,
    /// The world's time at which its next body is due; by default, at once.
    #[param(unit = "s", range = NON_NEGATIVE)]
    start: Option<f64>,
    /// How many bodies it has made so far.
    #[param(default = 0, range = between(0.0, 4e18))]
    emitted: u64,
    /// A speed in a random direction, added to `velocity`.
    #[param(default, unit = "length/s", range = LENGTH, no_builder)]
    speed: Spread,
    /// If false, it makes nothing.
    #[param(default = true)]
    enabled: bool,
    /// The body that it makes.
    #[param(flatten)]
    body: BodyTemplate<D>,
}

/// An emitter as it is now, borrowed from a world.
///
/// ```
/// use impel::{Body, Emitter, World2};
///
/// let mut world = World2::new();
/// world.add_emitter(Emitter::new(0.5, Body::new()))?;
/// (0..70).try_for_each(|_| world.step())?;
/// assert_eq!(world.emitters().map(|source| source.emitted()).sum::<u64>(), 3);
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct EmitterView<'a, const D: usize>(EmitterId, &'a Emitter<D>);

impl<'a, const D: usize> EmitterView<'a, D> {
    /// Its id.
    pub fn id(self) -> EmitterId {
        self.0
    }

    /// Its name.
    pub fn name(self) -> Option<&'a str> {
        self.1.body.body.name.as_deref()
    }

    /// Where its bodies start; the middle, if that is a range.
    pub fn position(self) -> Vector<D> {
        (self.1.body.body.position + self.1.body.highest().position) * 0.5
    }

    /// How many bodies it has made.
    pub fn emitted(self) -> u64 {
        self.1.emitted
    }

    pub(crate) fn largest_radius(self) -> f32 {
        self.1.body.highest().radius
    }
}

/// Each description holds all its emitter's state, so saving needs nothing else.
#[derive(Clone, Debug, Default)]
pub(crate) struct Emitters<const D: usize> {
    /// In order of id.
    list: Vec<(EmitterId, Emitter<D>)>,
    names: BTreeMap<String, EmitterId>,
    next_id: u64,
}

impl<const D: usize> Emitter<D> {
    /// One that makes `body` every so many seconds, for ever.
    pub fn new(every: f64, body: impl Into<BodyTemplate<D>>) -> Self {
        Self::with_spread(every, body)
    }

    /// The time from one body to the next, in seconds.
    #[must_use]
    pub fn every(self, every: f64) -> Self {
        Self { every: every.into(), ..self }
    }

    /// A speed in a random direction, added to each body's `velocity`.
    #[must_use]
    pub fn speed(self, speed: f32) -> Self {
        Self { speed: f64::from(speed).into(), ..self }
    }

    /// Makes `every`, `speed` or a number of the body a range, drawn from anew for each body.
    pub fn between(mut self, key: &str, low: f32, high: f32) -> Result<Self> {
        self.set(key, Some(Value::table([("between", [low, high].into_iter().collect())])))?;
        Ok(self)
    }

    fn named(&self, mut body: Body<D>) -> Body<D> {
        if let Some(name) = body.name.take() {
            body.name = Some(format!("{name}/{}", self.emitted));
            body.group.get_or_insert_with(|| name.into());
        }
        body
    }

    fn draw(&self, random: &mut Random) -> Body<D> {
        let mut body = self.body.draw(random);
        if self.speed.high > 0.0 {
            body.velocity += random.direction() * self.speed.draw(random) as f32;
        }
        self.named(body)
    }
}

impl<const D: usize> World<D> {
    /// Adds an emitter. Unless it has a later `start`, its first body comes at once.
    pub fn add_emitter(&mut self, emitter: Emitter<D>) -> Result<EmitterId> {
        let id = EmitterId(self.emitters.next_id);
        let emitter = self.accept_emitter(id, emitter)?;
        let is_new = emitter.emitted == 0;
        self.emitters.names.extend(emitter.body.body.name.clone().map(|name| (name, id)));
        self.emitters.list.push((id, emitter));
        self.emitters.next_id += 1;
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
        let old = self.emitters.list[place].1.clone();
        let (every, start) = (old.every.high, old.start);
        let mut emitter = self.accept_emitter(id, edit(old))?;
        let soon = self.time() + emitter.every.high;
        if emitter.every.high < every
            && emitter.emitted > 0
            && emitter.start == start
            && start > Some(soon)
        {
            emitter.start = Some(soon);
        }
        self.emitters.names.retain(|_, owner| *owner != id);
        self.emitters.names.extend(emitter.body.body.name.clone().map(|name| (name, id)));
        self.emitters.list[place].1 = emitter;
        Ok(())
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
        if let Some(name) = &emitter.body.body.name
            && self.find_emitter(name).is_some_and(|owner| owner != id)
        {
            return Err(Error::invalid(format!("another emitter is called `{name}`")).at("name"));
        }
        let mut largest = emitter.named(emitter.body.highest());
        // One that is under way passes over a name that is taken, so a saved one must load too.
        largest.name.take_if(|_| emitter.emitted > 0);
        self.bodies.check_names(self.next_body_id(), &largest)?;
        self.collisions.admit(&mut largest)?;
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
    if world.forces.is_empty() || waiting.peek().is_none() {
        return Ok(());
    }
    let mut trial = world.clone();
    for (_, emitter) in waiting {
        let (bodies, body) = (&mut trial.bodies, emitter.named(emitter.body.highest()));
        let id = BodyId(bodies.next_id);
        bodies.write(bodies.len(), id, Body { name: None, ..body }, u64::MAX);
        bodies.next_id += 1;
    }
    step::validate(&mut trial).map_err(|error| {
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
        let source = Random::new(world.seed()).fork(hash_text("emitter"));
        let mut random = source.fork(world.next_body_id().number());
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
