//! The state that no description holds, for saving; and the hash of all state.

use super::World;
use crate::bodies::{Bodies, Prepaid, UserData};
use crate::collision::ContactCache;
use crate::forces::{JOURNEY, Jam, Memories, Notes, Slot};
use crate::links::LinkList;
use crate::math::{Hasher, sort_by_key};
use crate::matter::Carried;
use crate::params::{Params, Value};
use crate::step::Touch;
use crate::{BodyId, Error, Result, Vector, limits};

/// Far beyond any real run, and low enough that counting on cannot overflow.
pub const COUNT_LIMIT: f64 = 4e18;

#[derive(Params)]
struct State<const D: usize> {
    #[param(default, range = between(0.0, COUNT_LIMIT))]
    step: u64,
    /// The rate when it was saved, in case `[world]` has since been given another.
    #[param(range = between(1e-9, limits::RATE))]
    rate: Option<f64>,
    #[param(default)]
    rate_since_step: u64,
    #[param(default, range = NON_NEGATIVE)]
    rate_since_time: f64,
    #[param(default, range = between(0.0, COUNT_LIMIT))]
    next_body: u64,
    #[param(default)]
    remainders: Vec<PerBody<D>>,
    /// Velocity, with spin as the `torque`.
    #[param(default)]
    prepaid: Vec<PerBody<D>>,
    #[param(default)]
    credits: Vec<PerBody<1>>,
    #[param(default)]
    tensions: Vec<Tension>,
    /// What the solver found over the last step, so that a rod reads the same after loading.
    #[param(default)]
    solved_pulls: Vec<Tension>,
    #[param(default)]
    pushes: Vec<PerBody<D>>,
    #[param(default)]
    memories: Vec<ForceMemories>,
    /// The bodies that have reached their goals.
    arrived: Option<Vec<u64>>,
    touches: Option<Vec<SavedTouch<D>>>,
    births: Option<Vec<Birth>>,
    /// The contacts read it themselves.
    collisions: Option<Value>,
    /// And so does matter.
    matter: Option<Value>,
}

#[derive(Params)]
struct PerBody<const N: usize> {
    body: u64,
    value: Vector<N>,
    torque: Option<f32>,
}

/// When the bodies from this one on were added.
#[derive(Params)]
struct Birth {
    body: u64,
    #[param(range = NON_NEGATIVE)]
    time: f64,
}

#[derive(Params)]
struct Tension {
    spring: u64,
    force: f32,
}

#[derive(Params)]
struct SavedTouch<const D: usize> {
    body: u64,
    sensor: u64,
    #[param(range = COORDINATE)]
    point: Vector<D>,
    data: UserData,
}

#[derive(Params)]
struct ForceMemories {
    force: String,
    bodies: Vec<PerBody<4>>,
    journeys: Option<Vec<PerBody<JOURNEY>>>,
    jams: Option<Vec<Jam>>,
}

impl ForceMemories {
    fn of<const D: usize>(slot: &Slot<D>, bodies: &Bodies<D>) -> Option<Self> {
        let Notes { memories, journeys, jams } = &slot.notes;
        (!memories.is_empty() || !journeys.is_empty() || !jams.is_empty()).then(|| Self {
            force: slot.applied.name().to_owned(),
            bodies: save_memories(memories, bodies),
            journeys: Some(save_memories(journeys, bodies)).filter(|list| !list.is_empty()),
            jams: (!jams.is_empty()).then(|| jams.clone()),
        })
    }

    fn notes(&self) -> Notes {
        Notes {
            memories: restore_memories(&self.bodies),
            journeys: restore_memories(self.journeys.as_deref().unwrap_or_default()),
            jams: self.jams.clone().unwrap_or_default(),
        }
    }
}

fn save_memories<const N: usize, const D: usize>(
    memories: &Memories<N>,
    bodies: &Bodies<D>,
) -> Vec<PerBody<N>> {
    let alive = memories.iter().filter(|(id, _)| bodies.row(*id).is_some());
    let each = alive.map(|(id, memory)| PerBody::new(id.0, memory));
    each.filter(|entry| is_set(entry.value)).collect()
}

fn restore_memories<const N: usize>(saved: &[PerBody<N>]) -> Memories<N> {
    let mut list: Vec<_> = saved.iter().map(|it| (BodyId(it.body), it.value.to_array())).collect();
    sort_by_key(&mut list, |entry| entry.0);
    let mut memories = Memories::default();
    for (id, memory) in list {
        memories.push(id, memory);
    }
    memories
}

fn is_set<const N: usize>(vector: Vector<N>) -> bool {
    vector.to_array().iter().any(|part| part.to_bits() != 0)
}

/// The things, other than bodies, that a world numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Series {
    Springs,
    Bends,
    Blobs,
    Walls,
    Emitters,
    Forces,
}

impl<const D: usize> World<D> {
    /// The ids that are in use, in order, and the id that the next will get.
    pub(crate) fn ids(&self, series: Series) -> (Vec<u64>, u64) {
        fn of_links<T>(list: &LinkList<T>) -> (Vec<u64>, u64) {
            (list.alive().map(|(_, stored)| stored.id).collect(), list.next_id)
        }
        let Self { links, scenery, emitters, forces, .. } = self;
        match series {
            Series::Springs => of_links(&links.springs),
            Series::Bends => of_links(&links.bends),
            Series::Blobs => of_links(&links.blobs),
            Series::Walls => {
                (self.walls().map(|wall| wall.id().0).collect(), scenery.walls.next_id)
            }
            Series::Emitters => {
                (emitters.list.iter().map(|(id, _)| id.0).collect(), emitters.next_id)
            }
            Series::Forces => (forces.slots.iter().map(|slot| slot.id.0).collect(), forces.next_id),
        }
    }

    pub(crate) fn skip_ids(&mut self, series: Series, least: u64) {
        let next = self.next_id_mut(series);
        *next = least.max(*next);
    }

    pub(super) fn next_id_mut(&mut self, series: Series) -> &mut u64 {
        match series {
            Series::Springs => &mut self.links.springs.next_id,
            Series::Bends => &mut self.links.bends.next_id,
            Series::Blobs => &mut self.links.blobs.next_id,
            Series::Walls => &mut self.scenery.walls.next_id,
            Series::Emitters => &mut self.emitters.next_id,
            Series::Forces => &mut self.forces.next_id,
        }
    }

    /// A hash of the state, for telling whether two runs agree. It is the same on every platform.
    ///
    /// It covers what steps change: the step count, each body's motion, the number of springs, the
    /// walls' places, the contacts, the values and the grids. A different mass, force or seed shows once
    /// it has moved a body.
    pub fn hash(&self) -> u64 {
        let mut hasher = Hasher::default();
        hasher.word(self.steps);
        for body in self.bodies() {
            hasher.word(body.id().0);
            let heading = self.bodies.heading.get(body.row).copied();
            let vectors = [body.position(), body.velocity()].into_iter().chain(heading);
            hasher.numbers(vectors.flat_map(Vector::to_array).chain([body.angle(), body.spin()]));
            let spin =
                self.bodies.angular_velocity.get(body.row).filter(|&&spin| spin != Vector::ZERO);
            spin.into_iter().for_each(|spin| hasher.numbers(spin.to_array()));
        }
        hasher.word(self.spring_count() as u64);
        self.contacts.hash(&mut hasher);
        self.scenery.hash(&mut hasher);
        self.values().for_each(|(_, number)| hasher.word(number.to_bits()));
        self.grids().for_each(|grid| hasher.numbers(grid.cells().iter().copied()));
        hasher.finish()
    }

    pub(crate) fn hidden_state(&self) -> Value {
        let remainder = &self.bodies.remainder;
        let remainders = (self.bodies().filter(|body| is_set(remainder.get(body.row))))
            .map(|body| PerBody::new(body.id().0, remainder.get(body.row)));
        let pushes = (self.pushes.iter().filter(|push| self.bodies.row(push.body).is_some()))
            .map(|push| PerBody::new(push.body.0, push.force).torque(push.torque));
        let prepaid = self.bodies().filter_map(|body| {
            let Prepaid { velocity, spin } = (*self.bodies.prepaid.get(body.row)?)?;
            Some(PerBody {
                body: body.id().0,
                value: velocity,
                torque: (spin.to_bits() != 0).then_some(spin),
            })
        });
        let credits = self.credits.iter().map(|&(id, credit)| PerBody::<1>::new(id.0, [credit]));
        let taut = self.links.springs.alive().filter(|(_, stored)| stored.link.tension != 0.0);
        let tensions = taut.map(|(_, stored)| Tension::new(stored.id, stored.link.tension));
        let solved_pulls = (self.links.springs.alive())
            .filter_map(|(_, stored)| Some(Tension::new(stored.id, stored.link.solved_pull()?)));
        let memories =
            self.forces.slots.iter().filter_map(|slot| ForceMemories::of(slot, &self.bodies));

        let state = State::<D>::new()
            .step(self.steps)
            .rate(self.rate())
            .rate_since_step(self.epoch.0)
            .rate_since_time(self.epoch.1)
            .next_body(self.bodies.next_id)
            .remainders(remainders)
            .prepaid(prepaid)
            .credits(credits)
            .tensions(tensions)
            .solved_pulls(solved_pulls)
            .pushes(pushes)
            .memories(memories);
        let births = self.bodies.birth_runs().into_iter().map(|(id, time)| Birth::new(id.0, time));
        let births = Some(Vec::from_iter(births)).filter(|births| !births.is_empty());
        let state =
            State { arrived: self.arrived(), touches: self.saved_touches(), births, ..state };
        state
            .to_value()
            .with("collisions", self.contacts.save(&self.scenery.walls))
            .with("matter", self.carried.save(&self.scenery))
    }

    fn arrived(&self) -> Option<Vec<u64>> {
        let arrived = self.bodies().filter(|body| body.has_arrived());
        Some(Vec::from_iter(arrived.map(|body| body.id().0))).filter(|ids| !ids.is_empty())
    }

    fn saved_touches(&self) -> Option<Vec<SavedTouch<D>>> {
        let save = |&Touch { body, sensor, point, data }| {
            SavedTouch::new(body.0, sensor.0, point, UserData(data))
        };
        (!self.touches.is_empty()).then(|| self.touches.iter().map(save).collect())
    }

    /// It takes the world by value, because a fault may be found when part is already changed.
    pub(crate) fn restored(mut self, state: &Value) -> Result<Self> {
        let state = State::from_value(state)?;

        self.restore_own(&state)?;
        if let Some(part) = &state.collisions {
            self.contacts = ContactCache::load(part, &self.scenery.walls)
                .map_err(|error| error.at("collisions"))?;
        }
        if let Some(part) = &state.matter {
            self.carried =
                Carried::load(part, &self.scenery).map_err(|error| error.at("matter"))?;
        }
        Ok(self)
    }

    fn restore_own(&mut self, state: &State<D>) -> Result<()> {
        if state.rate_since_step > state.step {
            return Err(Error::invalid("must not be after `step`").at("rate_since_step"));
        }

        let steps = self.steps;
        self.bodies.move_deadlines(|deadline| (deadline - steps).saturating_add(state.step));
        self.steps = state.step;
        self.epoch = (state.rate_since_step, state.rate_since_time);
        if let Some(rate) = state.rate.filter(|&rate| rate != self.rate()) {
            self.epoch = (self.steps, self.epoch.1 + (self.steps - self.epoch.0) as f64 / rate);
        }
        self.bodies.next_id = self.bodies.next_id.max(state.next_body);
        self.bodies.revision += 1;

        self.restore_tensions(state);
        self.restore_bodies(state);
        self.restore_watched(state);
        self.pushes.clear();
        for entry in &state.pushes {
            if self.bodies.row(BodyId(entry.body)).is_some() {
                self.push(BodyId(entry.body), entry.value, entry.torque.unwrap_or(0.0))?;
            }
        }
        for saved in &state.memories {
            let place = self.forces.find(&saved.force).and_then(|id| self.forces.place(id).ok());
            place.into_iter().for_each(|place| self.forces.slots[place].notes = saved.notes());
        }
        Ok(())
    }

    fn restore_tensions(&mut self, state: &State<D>) {
        let springs = &mut self.links.springs;
        for tension in &state.tensions {
            if let Some(place) = springs.place(tension.spring) {
                springs.all[place].link.tension = tension.force;
            }
        }
        for pull in &state.solved_pulls {
            if let Some(place) = springs.place(pull.spring) {
                springs.all[place].link.set_solved_pull(Some(pull.force));
            }
        }
    }

    fn restore_watched(&mut self, state: &State<D>) {
        for &id in state.arrived.iter().flatten() {
            self.bodies.row(BodyId(id)).inspect(|&row| self.bodies.goals.mark_reached(row));
        }
        let restore = |&SavedTouch { body, sensor, point, data }| Touch {
            body: BodyId(body),
            sensor: BodyId(sensor),
            point,
            data: data.0,
        };
        self.touches = state.touches.iter().flatten().map(restore).collect();
        self.touches.retain(|touch| touch.body != touch.sensor);
        sort_by_key(&mut self.touches, Touch::pair);
        self.touches.dedup_by_key(|touch| touch.pair());
    }

    fn restore_bodies(&mut self, state: &State<D>) {
        let bodies = &mut self.bodies;
        for birth in state.births.iter().flatten() {
            bodies.births.add(BodyId(birth.body), birth.time);
        }
        for entry in &state.remainders {
            bodies
                .row(BodyId(entry.body))
                .into_iter()
                .for_each(|row| bodies.remainder.set(row, entry.value));
        }
        for entry in &state.prepaid {
            if let Some(row) = bodies.row(BodyId(entry.body)) {
                bodies.prepaid.resize(bodies.prepaid.len().max(row + 1), None);
                bodies.prepaid[row] =
                    Some(Prepaid { velocity: entry.value, spin: entry.torque.unwrap_or(0.0) });
            }
        }
        self.credits =
            state.credits.iter().map(|entry| (BodyId(entry.body), entry.value[0])).collect();
    }
}
