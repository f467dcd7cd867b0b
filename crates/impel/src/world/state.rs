//! The state that no description holds, for saving; and the hash of all state.

use super::World;
use crate::math::Hasher;
use crate::params::{Kind, ParamType, Params, Value};
use crate::{BodyId, Error, Result, SpringId, Vector, limits, step};

/// Far beyond any real run, and low enough that counting on cannot overflow.
const COUNT_LIMIT: f64 = 4e18;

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
    #[param(default, range = between(0.0, COUNT_LIMIT))]
    next_spring: u64,
    /// Only if they are not 0, 1, 2, …
    #[param(default)]
    spring_ids: Vec<u64>,
    #[param(default)]
    remainders: Vec<PerBody<D>>,
    #[param(default)]
    pushes: Vec<PerBody<D>>,
    #[param(default)]
    memories: Vec<Memories>,
    collisions: Option<Unread>,
}

/// A table that its owner reads.
struct Unread(Value);

impl ParamType for Unread {
    fn kind() -> Kind {
        Kind::Table(Vec::new())
    }

    fn read(value: &Value) -> Result<Self> {
        Ok(Self(value.clone()))
    }

    fn write(&self) -> Option<Value> {
        Some(self.0.clone())
    }
}

#[derive(Params)]
struct PerBody<const N: usize> {
    body: u64,
    value: Vector<N>,
    torque: Option<f32>,
}

#[derive(Params)]
struct Memories {
    force: String,
    bodies: Vec<PerBody<4>>,
}

fn is_set<const N: usize>(vector: Vector<N>) -> bool {
    vector.to_array().iter().any(|part| part.to_bits() != 0)
}

impl<const D: usize> World<D> {
    /// A hash of the state, for telling whether two runs agree. It is the same on every platform.
    ///
    /// It covers what steps change: the step count, each body's motion, the number of springs, the
    /// walls' places and the contacts. A different mass, force or seed shows once it has moved a body.
    pub fn hash(&self) -> u64 {
        let mut hasher = Hasher::default();
        hasher.word(self.steps);
        for body in self.bodies() {
            hasher.word(body.id().0);
            let heading = self.bodies.heading.get(body.row).copied();
            let vectors = [body.position(), body.velocity()].into_iter().chain(heading);
            hasher.numbers(vectors.flat_map(Vector::to_array).chain([body.angle(), body.spin()]));
        }
        hasher.word(self.spring_count() as u64);
        self.scenery.hash(&mut hasher);
        hasher.finish()
    }

    pub(crate) fn hidden_state(&self) -> Value {
        let remainder = &self.bodies.remainder;
        let remainders =
            (self.bodies().filter(|body| remainder.rows() > 0 && is_set(remainder.get(body.row))))
                .map(|body| PerBody::new(body.id().0, remainder.get(body.row)));
        let pushes = (self.pushes.iter().filter(|push| self.bodies.row(push.body).is_some()))
            .map(|push| PerBody::new(push.body.0, push.force).torque(push.torque));
        let memories = self.forces.iter().filter(|slot| !slot.memory.is_empty()).map(|slot| {
            let each = self.bodies().filter_map(|body| {
                Some(PerBody::<4>::new(body.id().0, *slot.memory.get(body.row)?))
            });
            Memories::new(slot.applied.name(), each.filter(|entry| is_set(entry.value)))
        });
        let spring_ids = || self.springs().map(|spring| spring.id().0);
        let renumbered = spring_ids().zip(0..).any(|(id, place)| id != place);
        let state = State::<D>::new()
            .step(self.steps)
            .rate(self.rate())
            .rate_since_step(self.epoch.0)
            .rate_since_time(self.epoch.1)
            .next_body(self.bodies.next_id)
            .next_spring(self.links.next_spring)
            .spring_ids(spring_ids().filter(|_| renumbered))
            .remainders(remainders)
            .pushes(pushes)
            .memories(memories);
        state.to_value().with("collisions", self.scenery.hidden_state())
    }

    /// It takes the world by value, because a fault may be found when part is already changed.
    pub(crate) fn restored(mut self, state: &Value) -> Result<Self> {
        let state = State::from_value(state)?;
        step::tidy(&mut self);
        self.restore_own(&state)?;
        if let Some(Unread(part)) = &state.collisions {
            self.scenery.restore(part).map_err(|error| error.at("collisions"))?;
        }
        Ok(self)
    }

    fn restore_own(&mut self, state: &State<D>) -> Result<()> {
        if state.rate_since_step > state.step {
            return Err(Error::invalid("must not be after `step`").at("rate_since_step"));
        }
        if !state.spring_ids.is_sorted_by(|a, b| a < b) {
            return Err(Error::invalid("must rise").at("spring_ids"));
        }
        for details in self.bodies.details.mortal_mut() {
            details.last_step = (details.last_step - self.steps).saturating_add(state.step);
        }
        self.steps = state.step;
        self.epoch = (state.rate_since_step, state.rate_since_time);
        if let Some(rate) = state.rate.filter(|&rate| rate != self.rate()) {
            self.epoch = (self.steps, self.epoch.1 + (self.steps - self.epoch.0) as f64 / rate);
        }
        self.bodies.next_id = self.bodies.next_id.max(state.next_body);
        self.bodies.revision += 1;

        if state.spring_ids.len() == self.links.springs.len() {
            let springs = self.links.springs.iter_mut().zip(&state.spring_ids);
            springs.for_each(|(spring, &id)| spring.id = SpringId(id));
        }
        let after_last = self.links.springs.last().map_or(0, |spring| spring.id.0 + 1);
        self.links.next_spring = state.next_spring.max(after_last);

        let rows = self.bodies.len();
        self.bodies.remainder.zero(if state.remainders.is_empty() { 0 } else { rows });
        for entry in &state.remainders {
            if let Some(row) = self.bodies.row(BodyId(entry.body)) {
                self.bodies.remainder.set(row, entry.value);
            }
        }
        self.pushes.clear();
        for entry in &state.pushes {
            if self.bodies.row(BodyId(entry.body)).is_some() {
                self.push(BodyId(entry.body), entry.value, entry.torque.unwrap_or(0.0))?;
            }
        }
        for slot in &mut self.forces {
            slot.memory.clear();
            let own =
                state.memories.iter().filter(|memories| memories.force == slot.applied.name());
            for entry in own.flat_map(|memories| &memories.bodies) {
                if let Some(row) = self.bodies.row(BodyId(entry.body)) {
                    slot.memory.resize(rows, [0.0; 4]);
                    slot.memory[row] = entry.value.to_array();
                }
            }
        }
        Ok(())
    }
}
