//! A spring that needs no world.

use crate::math::RK4_STAGES;
use crate::params::{Interval, ParamType};
use crate::{Error, ErrorKind, Result, Vector};

/// One end of a [`TwoPointSpring`].
///
/// [`TwoPointSpring`] has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SpringEnd {
    /// The first point.
    A,
    /// The second point.
    B,
}

/// Two unit masses on a spring, stepped by fourth-order Runge-Kutta, for when you want no world.
///
/// With `x` and `v` the position and velocity of `B` less those of `A`, the force on `B` is
/// `-stiffness * (|x| - rest) * x / |x| - damping * v`, and `A` feels the opposite. When the ends
/// coincide, only the damping acts.
///
/// ```
/// use impel::{SpringEnd, TwoPointSpring};
///
/// let mut spring = TwoPointSpring::new([0.0, 0.0], [3.0, 0.0], 1.0, 16.0, 8.0)?;
/// spring.set_fixed(SpringEnd::A, true);
/// for _ in 0..600 {
///     spring.update()?;
/// }
/// assert!((spring.position(SpringEnd::B).x() - 1.0).abs() < 1e-4);
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct TwoPointSpring<const D: usize> {
    initial: [Vector<D>; 2],
    positions: [Vector<D>; 2],
    velocities: [Vector<D>; 2],
    fixed: [bool; 2],
    rest: f32,
    stiffness: f32,
    damping: f32,
    dt: f64,
    time: f64,
}

fn checked<T: ParamType>(value: T, range: Interval, key: &str) -> Result<T> {
    value.check(range).map(|()| value).map_err(|error| error.at(key))
}

impl<const D: usize> TwoPointSpring<D> {
    /// A spring at rest between two points, with both ends free and a time step of 1/60 s.
    pub fn new(
        a: impl Into<Vector<D>>,
        b: impl Into<Vector<D>>,
        rest: f32,
        stiffness: f32,
        damping: f32,
    ) -> Result<Self> {
        let initial = [
            checked(a.into(), Interval::COORDINATE, "a")?,
            checked(b.into(), Interval::COORDINATE, "b")?,
        ];
        Ok(Self {
            initial,
            positions: initial,
            velocities: [Vector::ZERO; 2],
            fixed: [false; 2],
            rest: checked(rest, Interval::NON_NEGATIVE, "rest")?,
            stiffness: checked(stiffness, Interval::NON_NEGATIVE, "stiffness")?,
            damping: checked(damping, Interval::NON_NEGATIVE, "damping")?,
            dt: 1.0 / 60.0,
            time: 0.0,
        })
    }

    /// Takes one time step. If the spring is too stiff for it and blows up, the step is refused.
    pub fn update(&mut self) -> Result<()> {
        let h = self.dt as f32;
        let shares = [-f32::from(!self.fixed[0]), f32::from(!self.fixed[1])];
        let along = |start: [Vector<D>; 2], rate: [Vector<D>; 2], time: f32| {
            [0, 1].map(|end| start[end] + rate[end] * time)
        };
        let (mut velocity, mut acceleration) = (self.velocities, [Vector::ZERO; 2]);
        let mut mean = [[Vector::ZERO; 2]; 2];
        for (reach, weight) in RK4_STAGES {
            let position = along(self.positions, velocity, reach * h);
            velocity = along(self.velocities, acceleration, reach * h);
            acceleration = shares.map(|share| self.force_at(position, velocity) * share);
            mean = [along(mean[0], velocity, weight), along(mean[1], acceleration, weight)];
        }
        let (positions, velocities) =
            (along(self.positions, mean[0], h), along(self.velocities, mean[1], h));
        if positions
            .iter()
            .chain(&velocities)
            .any(|vector| vector.check(Interval::COORDINATE).is_err())
        {
            return Err(Error::new(
                ErrorKind::Diverged,
                format!("the spring blew up at {} s", self.time),
            )
            .with_help("shorten the time step, or lower the stiffness or damping"));
        }
        (self.positions, self.velocities) = (positions, velocities);
        self.time += self.dt;
        Ok(())
    }

    /// Puts both ends back where they began, stops them, and zeroes the time.
    pub fn reset(&mut self) {
        (self.positions, self.velocities, self.time) = (self.initial, [Vector::ZERO; 2], 0.0);
    }

    /// The force on `B` now. `A` feels the opposite.
    pub fn force(&self) -> Vector<D> {
        self.force_at(self.positions, self.velocities)
    }

    fn force_at(&self, positions: [Vector<D>; 2], velocities: [Vector<D>; 2]) -> Vector<D> {
        let (direction, length) = (positions[1] - positions[0]).direction_and_length();
        direction * (-self.stiffness * (length - self.rest))
            - (velocities[1] - velocities[0]) * self.damping
    }

    /// Where an end is.
    pub fn position(&self, end: SpringEnd) -> Vector<D> {
        self.positions[end as usize]
    }

    /// Where an end began.
    pub fn initial_position(&self, end: SpringEnd) -> Vector<D> {
        self.initial[end as usize]
    }

    /// How an end is moving.
    pub fn velocity(&self, end: SpringEnd) -> Vector<D> {
        self.velocities[end as usize]
    }

    /// Moves an end, fixed or not. It keeps its velocity.
    pub fn set_position(&mut self, end: SpringEnd, position: impl Into<Vector<D>>) -> Result<()> {
        checked(position.into(), Interval::COORDINATE, "position")
            .map(|position| self.positions[end as usize] = position)
    }

    /// Whether an end is held still.
    pub fn is_fixed(&self, end: SpringEnd) -> bool {
        self.fixed[end as usize]
    }

    /// Stops an end and holds it, or lets it go.
    pub fn set_fixed(&mut self, end: SpringEnd, fixed: bool) {
        self.fixed[end as usize] = fixed;
        if fixed {
            self.velocities[end as usize] = Vector::ZERO;
        }
    }

    /// Seconds since it was made or reset.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The seconds that each update covers.
    pub fn dt(&self) -> f64 {
        self.dt
    }

    /// Sets the seconds that each update covers.
    pub fn set_dt(&mut self, seconds: f64) -> Result<()> {
        checked(seconds, Interval::POSITIVE, "dt").map(|seconds| self.dt = seconds)
    }

    /// The length at which it gives no force.
    pub fn rest(&self) -> f32 {
        self.rest
    }

    /// Sets the length at which it gives no force.
    pub fn set_rest(&mut self, rest: f32) -> Result<()> {
        checked(rest, Interval::NON_NEGATIVE, "rest").map(|rest| self.rest = rest)
    }

    /// Force for each unit of stretch.
    pub fn stiffness(&self) -> f32 {
        self.stiffness
    }

    /// Sets the force for each unit of stretch.
    pub fn set_stiffness(&mut self, stiffness: f32) -> Result<()> {
        checked(stiffness, Interval::NON_NEGATIVE, "stiffness")
            .map(|stiffness| self.stiffness = stiffness)
    }

    /// Force for each unit of speed between the ends.
    pub fn damping(&self) -> f32 {
        self.damping
    }

    /// Sets the force for each unit of speed between the ends.
    pub fn set_damping(&mut self, damping: f32) -> Result<()> {
        checked(damping, Interval::NON_NEGATIVE, "damping").map(|damping| self.damping = damping)
    }
}
