//! What a spawn kind works out: where its bodies go, and which of them are joined.

use std::sync::Arc;

use impel::internal::Skeleton;
use impel::params::{Interval, Kind, ParamType, Params, Value};
use impel::{Random, Result, Vector};

use super::apart::Apart;
use super::joints::Joint;
use super::shapes::Shapes;
use crate::entry::{Context, Fault, admit};

/// One way to place many bodies.
pub(crate) trait SpawnKind<const D: usize>: Params {
    /// The tables that it takes for what joins its bodies, and whether each is required.
    const JOINTS: &'static [(Joint, bool)] = &[];

    fn lay_out(&self, site: &mut Site<'_, '_>) -> Result<Layout<D>, Fault>;
}

/// What a kind may know of the scene round it.
pub(crate) struct Site<'a, 'b> {
    pub context: &'a mut Context<'b>,
    /// All the spawn's keys.
    pub entry: &'a Value,
    /// The spawn's generator for placement. Fork it by the body's index.
    pub random: Random,
    /// The springs' `rest`, if it is given as one number.
    pub rest: Option<f32>,
    /// Whether the spawn has `bend`.
    pub bends: bool,
    pub max_bodies: usize,
    pub bodies_before: usize,
}

impl Site<'_, '_> {
    /// Refuses more bodies than the world has room for, before any memory is spent on them.
    pub fn admit(&self, key: &str, factors: &[u64]) -> Result<usize> {
        let count = factors.iter().fold(1_u64, |count, &factor| count.saturating_mul(factor));
        let total = count.saturating_add(self.bodies_before as u64);
        admit(total, self.max_bodies).map_err(|error| error.at(key))?;
        self.context.limits.admit_memory(count as usize, 0).map_err(|error| error.at(key))?;
        Ok(count as usize)
    }
}

/// Bodies are known by their index in the spawn.
#[derive(Default)]
pub(crate) struct Layout<const D: usize> {
    pub skeleton: Skeleton<D>,
    /// What is added to each body's `velocity`; empty if nothing is.
    pub velocities: Vec<Vector<D>>,
    /// Empty unless the bodies come from a file.
    pub details: Vec<Details>,
    /// What multiplies the stiffness of each link; empty if nothing does.
    pub weights: Arc<[f32]>,
    /// In place of all the above: polygons, whose bodies depend on the keys that each draws.
    pub shapes: Option<Shapes>,
    /// Given if the bodies are still to be moved apart.
    pub apart: Option<Apart>,
}

/// What a file says of one body, in place of the spawn's own keys.
#[derive(Default)]
pub(crate) struct Details {
    pub name: Option<String>,
    pub group: Option<String>,
    pub mass: Option<f32>,
    pub radius: Option<f32>,
}

impl<const D: usize> From<Skeleton<D>> for Layout<D> {
    fn from(skeleton: Skeleton<D>) -> Self {
        Self { skeleton, ..Self::default() }
    }
}

/// The keys of any kind that are a [`Spread`].
pub(crate) const PER_BODY: [&str; 2] = ["speed", "ring_radius"];

/// A number, or a range from which each body draws its own.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spread {
    low: f32,
    high: f32,
}

impl Spread {
    pub const ZERO: Self = Self { low: 0.0, high: 0.0 };

    pub fn is_zero(self) -> bool {
        self.low == 0.0 && self.high == 0.0
    }

    pub fn draw(self, random: &mut Random) -> f32 {
        random.between(self.low, self.high)
    }
}

impl ParamType for Spread {
    fn kind() -> Kind {
        Kind::Number
    }

    fn read(value: &Value) -> Result<Self> {
        match super::ranges::ends(value, "")? {
            Some([low, high]) => Ok(Self { low: low as f32, high: high as f32 }),
            None => f32::read(value).map(|only| Self { low: only, high: only }),
        }
    }

    fn write(&self) -> Option<Value> {
        let range = Value::table([("between", [self.low, self.high].into_iter().collect())]);
        Some(if self.low == self.high { self.low.into() } else { range })
    }

    fn check(&self, range: Interval) -> Result<()> {
        self.low.check(range).and(self.high.check(range))
    }
}
