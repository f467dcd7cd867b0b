//! A world's settings.

use crate::limits;
use crate::params::{Choice, Params};

/// How a step turns forces into motion.
///
/// [`Settings`] has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Choice)]
#[non_exhaustive]
pub enum Integrator {
    /// Free bodies take `Euler`'s step. Each connected part takes the substeps that it needs, and
    /// a link that would need more than 32 is solved as a constraint.
    Auto,
    /// Semi-implicit Euler. It does as it is told, even if that is unstable.
    Euler,
    /// Fourth-order Runge-Kutta for physical forces and springs, with steering held. It does as it
    /// is told, even if that is unstable.
    Rk4,
    /// Solves every link as a constraint. It stays bounded at any stiffness, but damps vibration.
    Stiff,
}

/// What a body's `max_force` limits.
///
/// ```
/// use impel::{Cap, Settings};
///
/// let settings = Settings::new().cap(Cap::All);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Choice)]
#[non_exhaustive]
pub enum Cap {
    /// Its steering alone.
    Steering,
    /// All of its forces together. This breaks the conservation of momentum.
    All,
}

/// How a body's steering forces share its `max_force`.
///
/// ```
/// use impel::{Combine, Settings};
///
/// let settings = Settings::new().combine(Combine::Priority);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Choice)]
#[non_exhaustive]
pub enum Combine {
    /// They are added, and the sum is limited.
    Sum,
    /// Each, in the order that they were added, takes what is left.
    Priority,
}

/// How a world steps.
///
/// ```
/// use impel::{Integrator, Settings, World2};
///
/// let world = World2::with_settings(Settings::new().rate(120.0).integrator(Integrator::Rk4))?;
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Params)]
#[param(kind = "world")]
pub struct Settings {
    /// Steps in a second.
    #[param(default = 60.0, unit = "1/s", range = between(1e-9, limits::RATE))]
    pub(crate) rate: f64,
    /// The source of all randomness.
    #[param(default = 0)]
    pub(crate) seed: u64,
    /// How forces become motion.
    #[param(default = Integrator::Auto)]
    pub(crate) integrator: Integrator,
    /// Substeps in a step for linked bodies: by default 1, or 8 for `stiff`. It is the least that `auto` uses.
    #[param(range = between(1.0, limits::SUBSTEPS as f64))]
    pub(crate) substeps: Option<u32>,
    /// What a body's `max_force` limits: its steering, or all its forces.
    #[param(default = Cap::Steering)]
    pub(crate) cap: Cap,
    /// Whether steering forces are added, or each in turn takes what is left of `max_force`.
    #[param(default = Combine::Sum)]
    pub(crate) combine: Combine,
    /// Slower impacts raise no event.
    #[param(default = 0.0, unit = "length/s", range = NON_NEGATIVE)]
    pub(crate) hit_speed: f32,
    /// The most bodies at one time. More are refused, and emitters wait.
    #[param(default = limits::BODIES, range = between(0.0, limits::BODIES as f64))]
    pub(crate) max_bodies: usize,
}

impl Settings {
    /// The length of a step, in seconds.
    pub(crate) fn dt(&self) -> f64 {
        1.0 / self.rate
    }
}
