//! Reading one body.

use std::borrow::Cow;
use std::fmt;

use super::{Bodies, Body, BodyId, Color, Goal, Groups, Kinematics, UserData};
use crate::Vector;
use crate::math::{Precise, Space};

/// A body as it is now, borrowed from a world. See [`Body`] for meanings and units.
///
/// ```
/// use impel::{Body, World2};
///
/// let mut world = World2::new();
/// let id = world.add_body(Body::at([1.0, 2.0]).mass(3.0))?;
/// let body = world.body(id).unwrap();
/// assert_eq!((body.position().y(), body.mass(), body.is_fixed()), (2.0, 3.0, false));
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct BodyView<'a, const D: usize> {
    pub(crate) bodies: &'a Bodies<D>,
    /// Not always the table's own state: `rk4` shows forces its trial states.
    pub(crate) state: &'a Kinematics<D>,
    pub(crate) row: usize,
}

impl<'a, const D: usize> BodyView<'a, D> {
    /// Its id.
    #[inline]
    pub fn id(self) -> BodyId {
        self.bodies.id[self.row]
    }

    /// Its name.
    pub fn name(self) -> Option<Cow<'a, str>> {
        self.bodies.names.of(self.id())
    }

    /// The groups that it belongs to.
    #[inline]
    pub fn groups(self) -> &'a [String] {
        self.bodies.groups.list(self.bodies.details[self.row].groups)
    }

    /// Whether it is a member of a group.
    pub fn is_in(self, group: &str) -> bool {
        self.groups().iter().any(|own| own == group)
    }

    /// Its own colour, if it has one.
    #[inline]
    pub fn color(self) -> Option<Color> {
        self.bodies.details[self.row].color
    }

    /// Where its centre is.
    #[inline(always)]
    pub fn position(self) -> Vector<D> {
        self.state.position.get(self.row)
    }

    /// How it is moving.
    #[inline(always)]
    pub fn velocity(self) -> Vector<D> {
        self.state.velocity.get(self.row)
    }

    /// Its mass.
    #[inline]
    pub fn mass(self) -> f32 {
        self.bodies.mass[self.row]
    }

    /// Its radius.
    #[inline]
    pub fn radius(self) -> f32 {
        self.bodies.radius[self.row]
    }

    /// The fastest that it may move; infinite if it has no limit.
    #[inline]
    pub fn max_speed(self) -> f32 {
        self.bodies.max_speed[self.row]
    }

    /// The speed that steering aims for: its `cruise` or its `max_speed`, whichever is less.
    #[inline]
    pub fn cruise(self) -> f32 {
        self.bodies.cruise(self.row)
    }

    /// The most force that it may use; infinite if it has no limit.
    #[inline]
    pub fn max_force(self) -> f32 {
        self.bodies.max_force[self.row]
    }

    /// The rate at which its velocity dies away, per second.
    #[inline]
    pub fn damping(self) -> f32 {
        self.bodies.damping[self.row]
    }

    /// Whether it ignores forces.
    #[inline]
    pub fn is_fixed(self) -> bool {
        self.bodies.fixed[self.row]
    }

    /// Whether it stops the bodies that it meets. A sensor does not.
    #[inline]
    pub fn collides(self) -> bool {
        self.bodies.traits[self.row].collides()
    }

    /// Whether it only reports the bodies that it meets.
    #[inline]
    pub fn is_sensor(self) -> bool {
        self.bodies.traits[self.row].is_sensor()
    }

    /// Where it wants to go. A goal that was given by id ends when that body is removed.
    pub fn goal(self) -> Option<Goal<D>> {
        self.bodies.goal(self.row)
    }

    /// Whether it has reached its present goal. It may have been pushed away since.
    pub fn has_arrived(self) -> bool {
        self.bodies.goals.is_reached(self.row) && self.bodies.has_goal(self.row)
    }

    /// The number that it carries for you; 0 if it was given none.
    #[inline]
    pub fn data(self) -> u64 {
        self.bodies.data.get(self.row).copied().unwrap_or(0)
    }

    /// The world's time when it was added.
    pub fn born(self) -> f64 {
        self.bodies.births.of(self.id())
    }

    /// Whether it turns to face its velocity.
    #[inline]
    pub fn faces_velocity(self) -> bool {
        self.bodies.traits[self.row].faces_velocity()
    }

    /// Which way it is turned, in radians; 0 in 3D.
    #[inline]
    pub fn angle(self) -> f32 {
        self.state.angle[self.row]
    }

    /// How fast it is turning, in radians per second; 0 in 3D.
    #[inline]
    pub fn spin(self) -> f32 {
        self.state.spin[self.row]
    }

    /// The axis that it spins about, times its rate. In 2D, that is its spin along z.
    #[inline]
    pub fn angular_velocity(self) -> Vector<3> {
        if D == 2 { Vector::new([0.0, 0.0, self.spin()]) } else { self.bodies.spin(self.row) }
    }

    /// Its Coulomb friction.
    #[inline]
    pub fn friction(self) -> f32 {
        self.bodies.details[self.row].friction
    }

    /// How it resists rolling, as a share of its radius.
    #[inline]
    pub fn rolling(self) -> f32 {
        self.bodies.details[self.row].rolling
    }

    /// Whether it is a rigid polygon.
    #[inline]
    pub fn is_shape(self) -> bool {
        self.bodies.traits[self.row].is_shape()
    }

    /// If it is a shape: where its corners are now, for its outline and then for each hole.
    pub fn rings(self) -> impl Iterator<Item = impl Iterator<Item = Vector<D>> + Clone> + Clone {
        let rings = self.bodies.outline(self.row).map_or(&[][..], |outline| &outline.rings);
        let place =
            move |corner: &Vector<2>| self.position() + corner.rotate(self.angle()).resize();
        rings.iter().map(move |ring| ring.iter().map(place))
    }

    /// Whether a point is inside its disc, ball or polygon.
    pub fn contains(self, point: impl Into<Vector<D>>) -> bool {
        let offset = point.into() - self.position();
        match self.bodies.outline(self.row) {
            Some(outline) => outline.contains(offset.resize().rotate(-self.angle()).into()),
            None => offset.length() <= self.radius(),
        }
    }

    /// Its resistance to torque. In 3D that is 0, unless it has `friction` or `rolling`.
    #[inline]
    pub fn inertia(self) -> f32 {
        self.bodies.inertia(self.row)
    }

    /// The unit vector that it faces: along its angle in 2D, and its `heading` in 3D.
    #[inline]
    pub fn heading(self) -> Vector<D> {
        match self.bodies.heading.get(self.row) {
            Some(heading) => heading.direction(),
            None => Vector::new([1.0]).resize().rotate(self.angle()),
        }
    }

    /// The points of its rail, if it has one.
    #[inline]
    pub fn rail(self) -> Option<&'a [Vector<D>]> {
        self.bodies.details[self.row].rail.as_deref().map(Vec::as_slice)
    }

    /// Where it was at a `fraction` of the last step, going the short way if it wrapped.
    #[inline]
    pub(crate) fn position_within_step(self, space: &Space<D>, fraction: f32) -> Vector<D> {
        let now = self.position();
        now - space.offset(self.bodies.previous.position.get(self.row), now) * (1.0 - fraction)
    }

    /// Whether it overlaps another body. Sensors go by this alone, so all agree on what they touch.
    #[inline]
    pub(crate) fn overlaps(self, other: Self, space: &Space<D>) -> bool {
        let offset = Precise::from(space.offset(self.position(), other.position()));
        let reach = f64::from(self.radius()) + f64::from(other.radius());
        offset.dot(offset) < reach * reach
    }

    /// How an error or warning names it.
    pub(crate) fn label(self) -> String {
        self.name().map_or_else(|| self.id().to_string(), |name| format!("body `{name}`"))
    }

    /// Its description, less the lifetime, which only the world can tell.
    pub(crate) fn describe(self) -> Body<D> {
        let rings = self.bodies.outline(self.row).and_then(|outline| outline.rings.split_first());
        Body {
            outline: rings.map(|(outer, _)| outer.clone()),
            holes: rings.map(|(_, holes)| holes.to_vec()).filter(|holes| !holes.is_empty()),
            name: self.name().map(Cow::into_owned),
            group: Some(Groups(self.groups().to_vec())).filter(|groups| !groups.0.is_empty()),
            rail: self.rail().map(<[_]>::to_vec),
            collide: self.bodies.collide(self.row),
            goal: self.goal(),
            ..self.describe_without_lists()
        }
    }

    /// The same without any name or list, which would take an allocation.
    #[inline]
    pub(crate) fn describe_without_lists(self) -> Body<D> {
        let details = &self.bodies.details[self.row];
        let limit = |value: f32| value.is_finite().then_some(value);
        Body {
            name: None,
            group: None,
            color: details.color,
            position: self.position(),
            velocity: self.velocity(),
            mass: self.mass(),
            radius: if self.is_shape() { 0.0 } else { self.radius() },
            max_speed: limit(self.max_speed()),
            cruise: self.bodies.given_cruise.get(self.row).copied().and_then(limit),
            max_force: limit(self.max_force()),
            damping: self.damping(),
            lifetime: None,
            fixed: self.is_fixed(),
            restitution: details.restitution,
            friction: details.friction,
            rolling: details.rolling,
            outline: None,
            holes: None,
            angular_velocity: self
                .bodies
                .angular_velocity
                .get(self.row)
                .copied()
                .filter(|&spin| spin != Vector::ZERO),
            collide: self.bodies.traits[self.row].meets_bodies().into(),
            sensor: self.is_sensor(),
            angle: self.angle(),
            spin: self.spin(),
            inertia: (details.inertia >= 0.0).then_some(details.inertia),
            face_velocity: self.faces_velocity(),
            turn_rate: limit(details.turn_rate),
            heading: self.bodies.heading.get(self.row).copied(),
            rail: None,
            goal: self.bodies.goals.name_number(self.row).map_or_else(|| self.goal(), |_| None),
            data: UserData(self.data()),
        }
    }
}

impl<const D: usize> fmt::Debug for BodyView<'_, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("BodyView").field(&self.id()).field(&self.describe()).finish()
    }
}
