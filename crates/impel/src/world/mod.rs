//! The world, and its methods by topic.

mod bodies;
mod bulk;
mod emitters;
mod forces;
mod goals;
mod links;
mod pushes;
mod queries;
mod references;
mod routes;
mod scenery;
mod snapshot;
mod state;
mod stepping;
mod structures;
mod touching;
mod variables;

pub use bulk::Which;
pub use queries::Within;
pub use snapshot::Snapshot;
pub use state::{COUNT_LIMIT, Series};
pub use structures::Joiner;

use std::any::Any;
use std::sync::Mutex;

use crate::Settings;
use crate::routes::Atlas;

use crate::bodies::Bodies;
use crate::collision::{ContactCache, Scenery};
use crate::emitters::Emitters;
use crate::exec::Scratch;
use crate::forces::ForceTable;
use crate::links::Links;
use crate::matter::Carried;
use crate::spatial::BodyIndex;
use crate::step::{Credits, Lent, Push, Touch};
use crate::variables::{Deposits, Variables};
use crate::{Clock, Error, ErrorKind, Event, Params, Result, Simd, Tick, Vector};

/// A world in two dimensions. [`World`] has an example.
pub type World2 = World<2>;
/// A world in three dimensions.
///
/// ```
/// let mut world = impel::World3::new();
/// world.add_body(impel::Body::at([1.0, 2.0, 3.0]))?;
/// # Ok::<(), impel::Error>(())
/// ```
pub type World3 = World<3>;

/// Bodies, and everything that moves them. `D` is 2 or 3.
///
/// The same contents give the same bits on any platform, vector width and thread count, and a
/// clone continues bit for bit. Large worlds use the current rayon pool. A method that returns an
/// error has changed nothing.
///
/// ```
/// use impel::forces::Gravity;
/// use impel::{Body, Wall, World2};
///
/// let mut world = World2::new();
/// let ball = world.add_body(Body::at([0.0, 5.0]).radius(0.5))?;
/// world.add_wall(Wall::polyline([[-9.0, 0.0], [9.0, 0.0]]))?;
/// world.add_force(Gravity::new([0.0, -9.81]))?;
///
/// let checkpoint = world.clone();
/// world.apply_impulse(ball, [2.0, 0.0])?;
/// world.advance(0.1)?;
/// assert_eq!(world.body(ball).unwrap().velocity().x(), 2.0);
/// assert_eq!(world.bodies_within([0.0, 5.0], 1.0).count(), 1);
///
/// world.remove_body(ball)?;
/// assert!(world.body(ball).is_none() && checkpoint.body(ball).is_some());
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone)]
pub struct World<const D: usize> {
    pub(crate) settings: Settings,
    pub(crate) bodies: Bodies<D>,
    pub(crate) links: Links,
    pub(crate) forces: ForceTable<D>,
    pub(crate) pushes: Vec<Push<D>>,
    pub(crate) lent: Option<Lent<D>>,
    pub(crate) scenery: Scenery<D>,
    pub(crate) contacts: ContactCache,
    pub(crate) credits: Credits,
    pub(crate) carried: Carried,
    /// The bodies that are touching sensors.
    pub(crate) touches: Vec<Touch<D>>,
    pub(crate) emitters: Emitters<D>,
    pub(crate) variables: Variables<D>,
    pub(crate) events: Vec<Event<D>>,
    pub(crate) simd: Simd,
    pub(crate) steps: u64,
    /// Rises whenever the settings, the bounds or the names in `variables` change.
    pub(crate) revision: u64,
    /// The step's `Workspace`. If its type showed, every crate that drops a world would compile the code
    /// to drop all of its parts.
    workspace: Scratch<Option<Box<dyn Any + Send + Sync>>>,
    pub(crate) index: Scratch<BodyIndex<D>>,
    pub(crate) atlas: Scratch<Mutex<Atlas>>,
    deposits: Scratch<Vec<Deposits>>,

    /// The step count and time at which the rate was last changed.
    epoch: (u64, f64),
    clock: Clock,
}

impl<const D: usize> World<D> {
    /// An empty world with the default [`Settings`].
    pub fn new() -> Self {
        const { assert!(D == 2 || D == 3, "a world has 2 or 3 dimensions") };
        Self {
            settings: Settings::new(),
            bodies: Bodies::default(),
            links: Links::default(),
            forces: ForceTable::default(),
            pushes: Vec::new(),
            lent: None,
            scenery: Scenery::default(),
            contacts: ContactCache::default(),
            credits: Credits::new(),
            carried: Carried::default(),
            touches: Vec::new(),
            emitters: Emitters::default(),
            variables: Variables::default(),
            events: Vec::new(),
            simd: Simd::Auto,
            steps: 0,
            revision: 0,
            workspace: Scratch::default(),
            index: Scratch::default(),
            atlas: Scratch::default(),
            deposits: Scratch::default(),

            epoch: (0, 0.0),
            clock: Clock::new(),
        }
    }

    /// An empty world.
    pub fn with_settings(settings: Settings) -> Result<Self> {
        let mut world = Self::new();
        world.edit_settings(|_| settings)?;
        Ok(world)
    }

    /// How it steps.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Changes how it steps, at any time.
    pub fn edit_settings(&mut self, edit: impl FnOnce(Settings) -> Settings) -> Result<()> {
        let settings = edit(self.settings.clone());
        settings.validate()?;
        if settings.max_bodies < self.body_count() {
            let message = format!("is below the {} bodies already in the world", self.body_count());
            return Err(Error::new(ErrorKind::Limit, message).at("max_bodies"));
        }
        let old_rate = self.rate();
        if settings.rate != old_rate {
            self.epoch = (self.steps, self.time());
        }
        self.settings = settings;
        if self.rate() != old_rate {
            self.scenery.walls.forget_index();
            self.rescale_lifetimes(old_rate);
        }
        self.revision += 1;
        Ok(())
    }

    /// Chooses the vector instructions. It changes speed only, never a result.
    pub fn set_simd(&mut self, simd: Simd) {
        self.simd = simd;
    }

    /// Steps in a second.
    pub fn rate(&self) -> f64 {
        self.settings.rate
    }

    /// The length of a step, in seconds.
    pub fn dt(&self) -> f64 {
        self.settings.dt()
    }

    /// The source of all randomness.
    pub fn seed(&self) -> u64 {
        self.settings.seed
    }

    /// How many steps it has taken.
    #[inline]
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Seconds since it began. It comes from the step count, so it does not drift.
    pub fn time(&self) -> f64 {
        self.epoch.1 + (self.steps - self.epoch.0) as f64 / self.settings.rate
    }

    /// The offset from one point to another: the shortest one, if the world wraps.
    pub fn offset(&self, from: impl Into<Vector<D>>, to: impl Into<Vector<D>>) -> Vector<D> {
        self.scenery.space().offset(from.into(), to.into())
    }

    /// Takes one step.
    ///
    /// A step that would make a position or velocity non-finite, or larger than 1e15, is refused
    /// with an error that names the step, the body and the likely cause.
    pub fn step(&mut self) -> Result<()> {
        stepping::step(self, false)
    }

    /// Takes the steps that fall due in a frame of `seconds`, by the world's [`Clock`].
    ///
    /// If one is refused, those before it stand, and the rest of the frame is dropped.
    pub fn advance(&mut self, seconds: impl Into<f64>) -> Result<Tick> {
        self.advance_with(seconds, |_| Ok(()))
    }

    /// As [`advance`](Self::advance), and calls `before_step` before each step. Input that is applied
    /// there has the same effect at any frame rate.
    ///
    /// ```
    /// use impel::{Body, World2};
    ///
    /// let mut world = World2::new();
    /// let rocket = world.add_body(Body::new())?;
    /// world.advance_with(0.1, |world| world.apply_force(rocket, [0.0, 20.0]))?;
    /// assert!((world.body(rocket).unwrap().velocity().y() - 2.0).abs() < 1e-5);
    /// # Ok::<(), impel::Error>(())
    /// ```
    pub fn advance_with(
        &mut self,
        seconds: impl Into<f64>,
        mut before_step: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<Tick> {
        let tick = self.begin_frame(seconds.into())?;
        for _ in 0..tick.steps {
            before_step(self)?;
            self.step_in_frame()?;
        }
        Ok(tick)
    }

    /// Finds the steps that fall due in a frame, and forgets the events of the last.
    pub(crate) fn begin_frame(&mut self, seconds: f64) -> Result<Tick> {
        let tick = self.clock.tick(seconds, self.rate())?;
        self.events.clear();
        Ok(tick)
    }

    /// Takes a step, and adds its events to those of the frame.
    pub(crate) fn step_in_frame(&mut self) -> Result<()> {
        stepping::step(self, true)
    }

    /// The clock behind [`advance`](Self::advance).
    pub fn clock(&self) -> &Clock {
        &self.clock
    }

    /// The clock, to pause or clear it, or to change how far it catches up.
    pub fn clock_mut(&mut self) -> &mut Clock {
        &mut self.clock
    }

    /// What happened in the last [`step`](Self::step) or [`advance`](Self::advance), in order of time.
    pub fn events(&self) -> &[Event<D>] {
        &self.events
    }

    /// Gives now any error that a step would give before it moved a body, such as for a body that
    /// lacks the `max_speed` that a force needs. It also tries the bodies that emitters will make.
    pub fn validate(&mut self) -> Result<()> {
        stepping::validate(self)?;
        emitters::check_future_bodies(self)
    }
}

impl<const D: usize> Default for World<D> {
    fn default() -> Self {
        Self::new()
    }
}

impl<const D: usize> std::fmt::Debug for World<D> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (f.debug_struct("World").field("dimensions", &D).field("steps", &self.steps))
            .field("bodies", &self.body_count())
            .field("forces", &self.forces.slots.len())
            .finish_non_exhaustive()
    }
}
