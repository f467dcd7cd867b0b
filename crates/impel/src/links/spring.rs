//! The description of a spring.
//!
//! `force on a = u * (stiffness * (d - rest) + damping * dot(v_b - v_a, u))`, where `u` points from
//! `a` to `b`, and `b` feels the opposite. At zero length there is no direction, and no force along it.

use std::f64::consts::TAU;

use crate::math::{max, min};
use crate::params::{Choice, Params};
use crate::{BodyKey, Error, Result, Vector};

/// Which motion a spring's damping resists.
///
/// ```
/// use impel::{DampingMode, Spring};
///
/// let spring = Spring::between("a", "b").stiffness(9.0).damping_mode(DampingMode::Full);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Choice)]
#[non_exhaustive]
pub enum DampingMode {
    /// Only stretching and shortening, so a spinning pair keeps spinning.
    Axial,
    /// All motion of one end against the other.
    Full,
}

/// Which way a spring acts.
///
/// ```
/// use impel::{Acts, Spring};
///
/// let rope = Spring::between("hook", "load").rigid(true).acts(Acts::Pull);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Choice)]
#[non_exhaustive]
pub enum Acts {
    /// It pulls and pushes.
    Both,
    /// A rope: it goes slack when shorter than its rest length.
    Pull,
    /// A strut: it lets go when longer than its rest length.
    Push,
}

impl Acts {
    /// What is left of a pull, positive or negative, once a rope or a strut has had its say.
    /// Nothing at all if it is slack.
    #[inline]
    pub(super) fn allow(self, stretch: f32, pull: f32) -> Option<f32> {
        match self {
            Self::Both => Some(pull),
            Self::Pull => (stretch > 0.0).then_some(max(pull, 0.0)),
            Self::Push => (stretch < 0.0).then_some(min(pull, 0.0)),
        }
    }
}

/// Makes a spring a muscle: its rest length is multiplied by
/// `1 + amplitude * sin(2π * frequency * time + phase)`.
///
/// ```
/// use impel::{Drive, Spring};
///
/// // From 80% to 120% of its length, twice a second.
/// let muscle = Spring::between("hip", "knee").stiffness(900.0).drive(Drive::new(0.2, 2.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Params)]
pub struct Drive {
    /// The most that the rest length changes, as a share of itself.
    #[param(range = UNIT)]
    pub(crate) amplitude: f32,
    /// Cycles in a second.
    #[param(unit = "Hz", range = NON_NEGATIVE)]
    pub(crate) frequency: f32,
    /// Where in its cycle it is at time 0.
    #[param(default = 0.0, unit = "rad")]
    pub(crate) phase: f32,
}

impl Drive {
    pub(super) fn factor(&self, time: f64) -> f32 {
        let turn = (TAU * (f64::from(self.frequency) * time).fract()) as f32;
        1.0 + self.amplitude * libm::sinf(turn + self.phase)
    }
}

/// Turns a spring's body `b` against its body `a`, which feels the opposite torque.
///
/// ```
/// use impel::{Motor, Spring};
///
/// // A wheel on an axle, which rolls the car to the right.
/// let axle = Spring::between("car", "wheel").a_offset([1.0, -0.5]).rest(0.0).rigid(true);
/// let driven = axle.motor(Motor::new(-10.0, 40.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Params)]
pub struct Motor {
    /// The spin of `b` less that of `a` that it aims for, counter-clockwise. At 0 it is a brake.
    #[param(unit = "rad/s", range = COORDINATE)]
    pub(crate) speed: f32,
    /// The most torque that it uses. At 0, `b` turns freely.
    #[param(unit = "force·length", range = NON_NEGATIVE)]
    pub(crate) torque: f32,
}

/// A spring between two bodies. Give it one of `stiffness`, `frequency` and `rigid`.
///
/// ```
/// use impel::{Acts, Spring};
///
/// let bouncy = Spring::between("hook", "weight").rest(10.0).stiffness(16.0);
/// let tuned = Spring::between("camera", "player").frequency(2.0).damping_ratio(1.0);
/// let rope = Spring::between("crane", "crate").rigid(true).acts(Acts::Pull);
/// ```
#[derive(Clone, Debug, PartialEq, Params)]
#[param(check = Self::check_together)]
pub struct Spring {
    /// What `--set` calls it.
    pub(crate) name: Option<String>,
    /// The body at one end.
    pub(crate) a: Option<BodyKey>,
    /// The body at the other end.
    pub(crate) b: Option<BodyKey>,
    /// The length at which it gives no force; by default, its starting length.
    #[param(unit = "length", range = NON_NEGATIVE)]
    pub(crate) rest: Option<f32>,
    /// Force for each unit of stretch.
    #[param(unit = "force/length", range = NON_NEGATIVE)]
    pub(crate) stiffness: Option<f32>,
    /// In place of `stiffness`: how fast its two bodies would vibrate on it alone, whatever their masses.
    #[param(unit = "Hz", range = between(0.0, 1e9))]
    pub(crate) frequency: Option<f32>,
    /// In place of `stiffness`: as stiff as the solver can make it, like a rod or a steel cable.
    #[param(default = false)]
    pub(crate) rigid: bool,
    /// Force for each unit of speed between its ends.
    #[param(default = 0.0, unit = "force/speed", range = NON_NEGATIVE)]
    pub(crate) damping: f32,
    /// In place of `damping`: 0 rings for ever, and 1 is the least that does not overshoot.
    #[param(range = NON_NEGATIVE)]
    pub(crate) damping_ratio: Option<f32>,
    /// Whether damping resists only stretching, or all motion between the ends.
    #[param(default = DampingMode::Axial)]
    pub(crate) damping_mode: DampingMode,
    /// `pull` makes it a rope, and `push` a strut.
    #[param(default = Acts::Both)]
    pub(crate) acts: Acts,
    /// It tears under a larger pull or push than this.
    #[param(unit = "force", range = NON_NEGATIVE)]
    pub(crate) break_force: Option<f32>,
    /// 2D only: where it is tied to `a`, in that body's own frame.
    #[param(unit = "length", range = COORDINATE)]
    pub(crate) a_offset: Option<Vector<2>>,
    /// 2D only: where it is tied to `b`, in that body's own frame.
    #[param(unit = "length", range = COORDINATE)]
    pub(crate) b_offset: Option<Vector<2>>,
    /// Makes it a muscle, whose rest length rises and falls.
    pub(crate) drive: Option<Drive>,
    /// Makes it a capsule as thick as its thinner body. It meets walls, other solid springs, and the
    /// bodies that its own collide with.
    #[param(default = false)]
    pub(crate) solid: bool,
    /// 2D only: turns `b` against `a`, as a wheel turns on a car.
    pub(crate) motor: Option<Motor>,
}

impl Spring {
    /// A spring between two bodies, given by id or by name.
    pub fn between(a: impl Into<BodyKey>, b: impl Into<BodyKey>) -> Self {
        Self::new().a(a).b(b)
    }

    fn check_together(&self) -> Result<()> {
        let ways = [
            ("stiffness", self.stiffness.is_some()),
            ("frequency", self.frequency.is_some()),
            ("rigid", self.rigid),
        ];
        let mut given = ways.into_iter().filter(|way| way.1).map(|way| way.0);
        match (given.next(), given.next()) {
            (None, _) => Err(Error::missing("stiffness")
                .with_help("give a `stiffness`, a `frequency`, or `rigid = true`")),
            (Some(first), Some(second)) => {
                Err(Error::invalid(format!("cannot go with `{first}`")).at(second))
            }
            _ if self.damping != 0.0 && self.damping_ratio.is_some() => {
                Err(Error::invalid("cannot go with `damping`").at("damping_ratio"))
            }
            _ => Ok(()),
        }
    }
}
