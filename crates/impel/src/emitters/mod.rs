//! Sources of new bodies.

mod spread;

use crate::EmitterId;
use std::collections::BTreeMap;

use crate::params::{Params, Value};
use crate::{Body, BodyTemplate, Error, Random, Result, Vector};
use spread::Spread;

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
    pub(crate) every: Spread,
    /// How many bodies it makes in all.
    pub(crate) count: Option<u64>,
    /// The world's time at which its next body is due; by default, at once.
    #[param(unit = "s", range = NON_NEGATIVE)]
    pub(crate) start: Option<f64>,
    /// How many bodies it has made so far.
    #[param(default = 0, range = between(0.0, 4e18))]
    pub(crate) emitted: u64,
    /// A speed in a random direction, added to `velocity`.
    #[param(default, unit = "length/s", range = LENGTH, no_builder)]
    speed: Spread,
    /// If false, it makes nothing.
    #[param(default = true)]
    pub(crate) enabled: bool,
    /// The body that it makes.
    ///
    /// It replaces the whole of the one before, with any ranges that [`between`](Emitter::between) gave that.
    #[param(flatten)]
    pub(crate) body: BodyTemplate<D>,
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
pub struct EmitterView<'a, const D: usize>(pub(crate) EmitterId, pub(crate) &'a Emitter<D>);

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

    /// The radius of its bodies; the largest, if that is a range.
    pub fn largest_radius(self) -> f32 {
        self.1.body.highest().radius
    }
}

/// Each description holds all its emitter's state, so saving needs nothing else.
#[derive(Clone, Debug, Default)]
pub(crate) struct Emitters<const D: usize> {
    /// In order of id.
    pub(crate) list: Vec<(EmitterId, Emitter<D>)>,
    pub(crate) names: BTreeMap<String, EmitterId>,
    pub(crate) next_id: u64,
}

impl<const D: usize> Emitters<D> {
    /// Refuses a name that the emitter `id` cannot have.
    pub(crate) fn check_name(&self, id: EmitterId, emitter: &Emitter<D>) -> Result<()> {
        match &emitter.body.body.name {
            Some(name) if self.names.get(name).is_some_and(|&owner| owner != id) => {
                Err(Error::invalid(format!("another emitter is called `{name}`")).at("name"))
            }
            _ => Ok(()),
        }
    }

    /// Adds a checked emitter, with the next id.
    pub(crate) fn add(&mut self, emitter: Emitter<D>) {
        let id = EmitterId(self.next_id);
        self.names.extend(emitter.body.body.name.clone().map(|name| (name, id)));
        self.list.push((id, emitter));
        self.next_id += 1;
    }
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

    pub(crate) fn named(&self, body: Body<D>) -> Body<D> {
        body.numbered(self.emitted)
    }

    pub(crate) fn draw(&self, random: &mut Random) -> Body<D> {
        let mut body = self.body.draw(random);
        if self.speed.high > 0.0 {
            body.velocity += random.direction() * self.speed.draw(random) as f32;
        }
        self.named(body)
    }
}
