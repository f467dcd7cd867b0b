//! A world of either dimension, and the only match on which it is.

use std::any::Any;

use impel::{Clock, Simd, Tick, World};

pub(crate) const HAS_3D: bool = !cfg!(feature = "only-2d");

/// Evaluates an expression with the [`World`] inside an [`AnyWorld`], whatever its dimension.
///
/// ```
/// use impel_scene::{Loader, Source, in_world};
///
/// let scene = Loader::new().load(&Source::new("two.toml", "body = [{ mass = 2 }, { mass = 3 }]"))?;
/// let mass: f32 = in_world!(scene.world(), world => world.bodies().map(|body| body.mass()).sum());
/// assert_eq!(mass, 5.0);
/// # Ok::<(), impel_scene::Error>(())
/// ```
#[macro_export]
macro_rules! in_world {
    ($any:expr, $world:ident => $then:expr) => {
        match $any {
            $crate::AnyWorld::Two($world) => $then,
            $crate::AnyWorld::Three($world) => {
                $crate::internal::assume_3d();
                $then
            }
        }
    };
}

/// Lets the compiler drop the code that follows, in a build that loads no 3D scenes.
#[inline(always)]
pub fn assume_3d() {
    if !HAS_3D {
        unreachable!("`only-2d` makes no 3D worlds");
    }
}

/// A world whose number of dimensions is known only at run time.
///
/// Its methods take and give [`Value`](impel::params::Value)s and slices of numbers. For anything
/// else, [`in_world!`](crate::in_world) or [`get`](Self::get) reaches the [`World`] inside. There will
/// never be a third case, so a `match` needs no wildcard.
///
/// ```
/// use impel::params::Value;
/// use impel_scene::{Loader, Source};
///
/// let mut scene = Loader::new().load(&Source::new("space.toml", "world.dimensions = 3"))?;
/// let world = scene.world_mut();
/// let id = world.add("body", &Value::table([("name", "dot".into())]))?;
/// world.edit("body", &"dot".into(), &[("velocity", Some(&Value::from_iter([60.0, 0.0, 0.0])))])?;
/// world.step()?;
///
/// let dot = world.describe("body", &Value::Integer(id as i64))?.unwrap();
/// assert_eq!(dot.get("position"), Some(&Value::from_iter([1.0, 0.0, 0.0])));
/// assert_eq!(world.totals()?.get("kinetic"), Some(&Value::Number(1800.0)));
/// assert_eq!(world.get::<3>().map(|solid| solid.steps()), Some(1));
/// assert!(world.get_mut::<2>().is_none());
/// # Ok::<(), impel_scene::Error>(())
/// ```
#[derive(Debug)]
#[allow(clippy::large_enum_variant)]
pub enum AnyWorld {
    /// A world of 2 dimensions.
    Two(World<2>),
    /// A world of 3 dimensions.
    Three(World<3>),
}

/// A derived one would be compiled again in every crate that uses it, and it is large.
impl Clone for AnyWorld {
    #[inline(never)]
    fn clone(&self) -> Self {
        match self {
            Self::Two(world) => Self::Two(world.clone()),
            Self::Three(world) => {
                assume_3d();
                Self::Three(world.clone())
            }
        }
    }
}

impl AnyWorld {
    /// An empty world.
    pub(crate) fn new(dimensions: usize) -> impel::Result<Self> {
        match dimensions {
            2 => Ok(Self::Two(World::new())),
            _ if HAS_3D => Ok(Self::Three(World::new())),
            _ => {
                let error = impel::Error::invalid("must be 2, since this build of impel has no 3D");
                Err(error.at("dimensions").at("world"))
            }
        }
    }

    /// 2 or 3.
    pub fn dimensions(&self) -> usize {
        if matches!(self, Self::Two(_)) { 2 } else { 3 }
    }

    /// The world, if it has `D` dimensions.
    pub fn get<const D: usize>(&self) -> Option<&World<D>> {
        in_world!(self, world => (world as &dyn Any).downcast_ref())
    }

    /// The world, to step or to change, if it has `D` dimensions.
    pub fn get_mut<const D: usize>(&mut self) -> Option<&mut World<D>> {
        in_world!(self, world => (world as &mut dyn Any).downcast_mut())
    }

    /// See [`World::step`].
    pub fn step(&mut self) -> impel::Result<()> {
        in_world!(self, world => world.step())
    }

    /// See [`World::advance`].
    pub fn advance(&mut self, seconds: f64) -> impel::Result<Tick> {
        in_world!(self, world => world.advance(seconds))
    }

    /// See [`World::clock`].
    pub fn clock(&self) -> &Clock {
        in_world!(self, world => world.clock())
    }

    /// How many steps it has taken.
    pub fn steps(&self) -> u64 {
        in_world!(self, world => world.steps())
    }

    /// Seconds since it began.
    pub fn time(&self) -> f64 {
        in_world!(self, world => world.time())
    }

    /// Steps in a second.
    pub fn rate(&self) -> f64 {
        in_world!(self, world => world.rate())
    }

    /// See [`World::hash`].
    pub fn hash(&self) -> u64 {
        in_world!(self, world => world.hash())
    }

    /// How many bodies there are.
    pub fn body_count(&self) -> usize {
        in_world!(self, world => world.body_count())
    }

    /// How many springs there are.
    pub fn spring_count(&self) -> usize {
        in_world!(self, world => world.spring_count())
    }

    /// Chooses the vector instructions. It changes speed only, never a result.
    pub fn set_simd(&mut self, simd: Simd) {
        in_world!(self, world => world.set_simd(simd))
    }
}
