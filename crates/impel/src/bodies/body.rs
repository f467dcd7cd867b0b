//! The description of a body.

use super::{Collide, Color, Goal, Groups, Outline, UserData};
use crate::params::Params;
use crate::{Error, Result, Vector};

/// A point mass, with a radius if it is to meet walls or other bodies as a disc or ball.
///
/// ```
/// let ball = impel::Body::at([0.0, 5.0]).radius(0.5).restitution(0.8).group("balls");
/// ```
#[derive(Clone, Debug, PartialEq, Params)]
#[param(check = Self::check_together)]
pub struct Body<const D: usize> {
    /// What springs, forces and outputs call it. No other body or group may have it.
    pub(crate) name: Option<String>,
    /// The group, or list of groups, that it belongs to.
    pub(crate) group: Option<Groups>,
    /// Its colour in pictures, as in CSS.
    pub(crate) color: Option<Color>,
    /// Where its centre is.
    #[param(default, unit = "length", range = COORDINATE)]
    pub(crate) position: Vector<D>,
    /// How it is moving.
    #[param(default, unit = "length/s", range = COORDINATE)]
    pub(crate) velocity: Vector<D>,
    /// Its resistance to forces. For a body that nothing moves, use `fixed`.
    #[param(default = 1.0, unit = "mass", range = at_least(1e-30))]
    pub(crate) mass: f32,
    /// Its size. At 0 it is a point, drawn as a dot.
    #[param(default = 0.0, unit = "length", range = LENGTH)]
    pub(crate) radius: f32,
    /// The fastest that it may move, whatever pushes it.
    #[param(unit = "length/s", range = LENGTH)]
    pub(crate) max_speed: Option<f32>,
    /// The speed that steering aims for; by default `max_speed`. A blow can throw it faster.
    #[param(unit = "length/s", range = LENGTH)]
    pub(crate) cruise: Option<f32>,
    /// The most steering force that it may use; under `cap = "all"`, the most force of any kind.
    #[param(unit = "force", range = NON_NEGATIVE)]
    pub(crate) max_force: Option<f32>,
    /// How fast its velocity dies away: by the factor `exp(-damping)` each second.
    #[param(default = 0.0, unit = "1/s", range = NON_NEGATIVE)]
    pub(crate) damping: f32,
    /// How long until it is removed.
    #[param(unit = "s", range = POSITIVE)]
    pub(crate) lifetime: Option<f64>,
    /// If true, it ignores forces and keeps its velocity and spin.
    #[param(default = false, no_builder)]
    pub(crate) fixed: bool,
    /// The share of its approach speed that it keeps in a bounce, times the other side's.
    #[param(default = 1.0, range = NON_NEGATIVE)]
    pub(crate) restitution: f32,
    /// Coulomb friction against other bodies: the root of the product of the two. Against a wall, the
    /// wall's `friction` alone applies.
    #[param(default = 0.0, range = between(0.0, 1e6))]
    pub(crate) friction: f32,
    /// How it resists rolling: the most torque, as a share of its radius times the force on it.
    #[param(default = 0.0, range = between(0.0, 1e6))]
    pub(crate) rolling: f32,
    /// 2D only: makes it a rigid polygon with these corners, in its own frame. Its `radius` is then
    /// that of the farthest corner.
    #[param(unit = "length", range = COORDINATE)]
    pub(crate) outline: Option<Vec<Vector<2>>>,
    /// With `outline`: the corners of each hole in it.
    #[param(unit = "length", range = COORDINATE)]
    pub(crate) holes: Option<Vec<Vec<Vector<2>>>>,
    /// The bodies that it accepts: all, none, or a list of groups. Two meet if each accepts the other.
    #[param(default)]
    pub(crate) collide: Collide,
    /// With `collide`: it stops no body, and raises `cross` as each touch begins and ends.
    #[param(default = false)]
    pub(crate) sensor: bool,
    /// 2D only: which way it is turned, counter-clockwise from +x.
    #[param(default = 0.0, unit = "rad", range = COORDINATE)]
    pub(crate) angle: f32,
    /// 2D only: how fast it is turning.
    #[param(default = 0.0, unit = "rad/s", range = COORDINATE)]
    pub(crate) spin: f32,
    /// 2D only: its resistance to torque, by default that of an even disc or polygon. At 0, torque does nothing.
    #[param(unit = "mass·length²", range = NON_NEGATIVE)]
    pub(crate) inertia: Option<f32>,
    /// Whether it turns to face its velocity. It holds its heading below 1% of `cruise`.
    #[param(default = false)]
    pub(crate) face_velocity: bool,
    /// The fastest that `face_velocity` may turn it.
    #[param(unit = "rad/s", range = NON_NEGATIVE)]
    pub(crate) turn_rate: Option<f32>,
    /// 3D only: the direction that it faces, by default +x.
    #[param(range = COORDINATE)]
    pub(crate) heading: Option<Vector<D>>,
    /// 3D only: the axis that it spins about, times its rate. Only a ball with `friction` or `rolling` spins.
    #[param(unit = "rad/s", range = COORDINATE)]
    pub(crate) angular_velocity: Option<Vector<3>>,
    /// A line of points that it slides along and cannot leave. If the last is the first, a loop.
    #[param(unit = "length", range = COORDINATE)]
    pub(crate) rail: Option<Vec<Vector<D>>>,
    /// The point or body that a `seek`, `arrive`, `pursue` or `navigate` with no `target` takes it to.
    #[param(unit = "length", range = COORDINATE)]
    pub(crate) goal: Option<Goal<D>>,
    /// A whole number of your own, below 2^64. From 2^53, it is written in quotes.
    #[param(default, no_builder)]
    pub(crate) data: UserData,
}

impl<const D: usize> Body<D> {
    /// A body of unit mass, at rest at `position`.
    pub fn at(position: impl Into<Vector<D>>) -> Self {
        Self::new().position(position)
    }

    /// Makes it ignore forces and keep its velocity and spin.
    #[must_use]
    pub fn fixed(self) -> Self {
        Self { fixed: true, ..self }
    }

    /// Undoes [`fixed`](Self::fixed).
    #[must_use]
    pub fn free(self) -> Self {
        Self { fixed: false, ..self }
    }

    /// Makes it one of a series: its name gets a number, and its group defaults to the plain name.
    pub(crate) fn numbered(mut self, number: u64) -> Self {
        if let Some(name) = self.name.take() {
            self.name = Some(format!("{name}/{number}"));
            self.group.get_or_insert_with(|| name.into());
        }
        self
    }

    /// A number of your own, such as the id of an entity in a game. The engine only carries it.
    #[must_use]
    pub fn data(self, data: u64) -> Self {
        Self { data: UserData(data), ..self }
    }

    /// Its polygon, if it is a shape.
    pub(crate) fn polygon(&self) -> Result<Option<Outline>> {
        let holes = self.holes.as_deref().unwrap_or_default();
        self.outline.as_deref().map(|outer| Outline::new(outer, holes, "outline")).transpose()
    }

    fn check_together(&self) -> Result<()> {
        let turning = [
            ("angle", self.angle != 0.0),
            ("spin", self.spin != 0.0),
            ("inertia", self.inertia.is_some()),
        ];
        if let Some((key, _)) = turning.into_iter().find(|&(_, given)| given && D != 2) {
            return Err(Error::invalid("bodies rotate only in 2D").at(key));
        }
        if self.angular_velocity.is_some() && D == 2 {
            let error = Error::invalid("is for 3D").with_help("in 2D, use `spin`");
            return Err(error.at("angular_velocity"));
        }
        if self.outline.is_some() && D != 2 {
            return Err(Error::invalid("shapes are only in 2D").at("outline"));
        }
        if self.holes.is_some() && self.outline.is_none() {
            return Err(Error::invalid("applies only to a body with an `outline`").at("holes"));
        }
        self.polygon()?;
        if self.heading.is_some() && D == 2 {
            return Err(Error::invalid("is for 3D").with_help("in 2D, use `angle`").at("heading"));
        }
        if self.heading == Some(Vector::ZERO) {
            return Err(Error::invalid("must not be zero").at("heading"));
        }
        if self.name.as_deref() == Some("") {
            return Err(Error::invalid("must not be empty").at("name"));
        }
        if self.rail.as_ref().is_some_and(|rail| rail.iter().all(|point| *point == rail[0])) {
            return Err(Error::invalid("needs at least two different points").at("rail"));
        }
        Ok(())
    }
}
