//! What a force may know of the world.

use fearless_simd::Level;

use std::sync::{Mutex, MutexGuard};

use super::Slot;
use crate::bodies::{Bodies, Kinematics};
use crate::collision::{Finder, Scenery, cast, nearest_wall};
use crate::math::Space;
use crate::routes::Atlas;
use crate::spatial::{BodyIndex, Points};
use crate::variables::{Scope, Variables};
use crate::{
    BodyKey, BodyView, Evaluator, Filter, Formula, Found, Random, Ray, Result, Settings, Vector,
    WallView,
};

/// The world as a force sees it. It is `Copy`, so that closures can take it along.
///
/// ```
/// use impel::{Body, World2};
///
/// let mut world = World2::new();
/// let ball = world.add_body(Body::new())?;
/// world.add_force(impel::forces::from_fn(|body, context| {
///     context.offset(body.position(), [3.0, 0.0].into()) + context.random(body).direction()
/// }))?;
/// let jitter = world.explain()?.total(ball).unwrap() - [3.0, 0.0].into();
/// assert!((jitter.length() - 1.0).abs() < 1e-5);
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Context<'a, const D: usize> {
    pub(crate) settings: &'a Settings,
    pub(crate) scenery: &'a Scenery<D>,
    /// Every force of the world, in order.
    pub(crate) forces: &'a [Slot<D>],
    pub(crate) bodies: &'a Bodies<D>,
    /// The index of `bodies`.
    pub(crate) index: &'a BodyIndex<D>,
    /// Read motion from here and not from `bodies`: `rk4` shows forces its trial states.
    pub(crate) state: &'a Kinematics<D>,
    pub(crate) space: Space<D>,
    pub(crate) level: Level,
    pub(crate) time: f64,
    /// How many steps the world has taken.
    pub(crate) steps: u64,
    /// Rises whenever the settings, the bounds or the names in `variables` change.
    pub(crate) revision: u64,
    pub(crate) dt: f32,
    /// From the world's seed and the force's name.
    pub(crate) seed: u64,
    /// The force's weight, which the world applies afterwards.
    pub(crate) weight: f32,
    /// Whether each row has settled round its goal, if any bodies avoid each other. It may end early.
    pub(crate) settled: Option<&'a [bool]>,
    pub(crate) atlas: &'a Mutex<Atlas>,
    pub(crate) variables: &'a Variables<D>,
}

impl<'a, const D: usize> Context<'a, D> {
    /// Seconds since the world began.
    #[inline]
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The length of a step, in seconds.
    #[inline]
    pub fn dt(&self) -> f32 {
        self.dt
    }

    /// The offset from one point to another: the shortest one, if the world wraps.
    #[inline(always)]
    pub fn offset(&self, from: Vector<D>, to: Vector<D>) -> Vector<D> {
        self.space.offset(from, to)
    }

    /// Any body of the world, by id or name.
    pub fn body(&self, key: &BodyKey) -> Option<BodyView<'a, D>> {
        self.bodies.find(key).map(|row| self.view(row))
    }

    /// Random numbers that depend only on the world's seed, this force's name, the body and the step.
    #[inline]
    pub fn random(&self, body: BodyView<'_, D>) -> Random {
        Random::new(self.seed).fork(body.id().0).fork(self.steps)
    }

    /// [`random`](Self::random) for some rows. Taken stage by stage, the bodies need not wait for each other.
    #[inline(always)]
    pub(crate) fn randoms<const N: usize>(&self, rows: &[usize; N]) -> [Random; N] {
        let source = Random::new(self.seed);
        let mut randoms = std::array::from_fn(|_| Random::new(0));
        for lane in 0..N {
            randoms[lane] = source.fork(self.bodies.id[rows[lane]].0);
        }
        for random in &mut randoms {
            *random = random.fork(self.steps);
        }
        randoms
    }

    /// As [`World::evaluator`](crate::World::evaluator). Call it in [`accepts`](crate::Force::accepts)
    /// too, so that an unknown name is refused there.
    pub fn evaluator<'b>(&self, formula: &'b Formula) -> Result<Evaluator<'b, D>>
    where
        'a: 'b,
    {
        let Self { variables, time, settings, .. } = *self;
        Scope { variables, time, seed: settings.seed, has_body: true }.bind(formula, &[])
    }

    /// Gets the formulas of the keys `x`, `y` and `z` ready.
    pub(crate) fn evaluators<'b>(&self, parts: [&'b Formula; 3]) -> Result<[Evaluator<'b, D>; 3]>
    where
        'a: 'b,
    {
        let part = |axis: usize, key| self.evaluator(parts[axis]).map_err(|error| error.at(key));
        Ok([part(0, "x")?, part(1, "y")?, part(2, "z")?])
    }

    /// As [`World::cast`](crate::World::cast). Under `rk4` too, it sees things as they were when the step began.
    pub fn cast(&self, ray: Ray<D>) -> Option<Found<D>> {
        self.cast_among(ray, &Filter::new())
    }

    /// As [`cast`](Self::cast), but it meets only the filter's bodies. Walls and bounds still stop it.
    pub fn cast_among(&self, ray: Ray<D>, filter: &Filter) -> Option<Found<D>> {
        let Self { bodies, index, space, level, .. } = *self;
        cast(self.scenery, &Finder { bodies, index, space, level }, self.settings.dt(), ray, filter)
    }

    /// The nearest point to a body's centre, within `reach`, of the walls and bounds that stop it.
    pub fn nearest_wall(&self, body: BodyView<'_, D>, reach: f32) -> Option<Found<D>> {
        let dt = self.settings.dt();
        nearest_wall(self.scenery, self.bodies, dt, body.position(), reach, Some(body.id()))
    }

    /// Every wall, in order of id.
    pub fn walls(&self) -> impl ExactSizeIterator<Item = WallView<'a, D>> + Clone + use<'a, D> {
        self.scenery.walls.views()
    }

    /// The world's routes, ready to be asked.
    pub(crate) fn routes(&self) -> MutexGuard<'a, Atlas> {
        // A panic may have left it half mended, and it is only a cache.
        let mut atlas = self.atlas.lock().unwrap_or_else(|poisoned| {
            let mut atlas = poisoned.into_inner();
            *atlas = Atlas::default();
            atlas
        });
        atlas.tidy(self.scenery, self.settings.dt(), self.revision, self.steps);
        atlas
    }

    /// The bodies, as a grid takes them.
    pub(crate) fn points(&self) -> Points<'a, D> {
        Points { state: self.state, space: self.space, level: self.level }
    }

    #[inline(always)]
    pub(crate) fn view(&self, row: usize) -> BodyView<'a, D> {
        BodyView { bodies: self.bodies, state: self.state, row }
    }
}

impl<const D: usize> std::fmt::Debug for Context<'_, D> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Context").field("time", &self.time).finish_non_exhaustive()
    }
}
