//! Reading one spring.

use super::census::is_hard;
use super::record::{arm, thickness};
use super::stability::Coupling;
use super::{Acts, LinkKey, Links, SpringRecord};
use crate::bodies::Bodies;
use crate::math::Space;
use crate::{BodyView, Settings, SpringId, Vector};

/// A spring as it is now, borrowed from a world.
///
/// ```
/// use impel::{Body, Spring, World2};
///
/// let mut world = World2::new();
/// let [a, b] = [world.add_body(Body::new())?, world.add_body(Body::at([3.0, 4.0]))?];
/// let id = world.add_spring(Spring::between(a, b).stiffness(9.0))?;
/// world.edit_spring(id, |spring| spring.rest(2.0))?;
/// let spring = world.spring(id).unwrap();
/// assert_eq!((spring.length(), spring.rest()), (5.0, 2.0));
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct SpringView<'a, const D: usize> {
    surroundings: Surroundings<'a, D>,
    links: &'a Links,
    place: usize,
    record: &'a SpringRecord,
    rows: [usize; 2],
}

/// What a view needs besides the links.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a, const D: usize> {
    pub bodies: &'a Bodies<D>,
    pub space: Space<D>,
    pub time: f64,
    pub settings: &'a Settings,
}

impl<'a, const D: usize> SpringView<'a, D> {
    /// The spring at a place in the list, which must be alive.
    #[inline]
    pub(crate) fn of(links: &'a Links, place: usize, surroundings: Surroundings<'a, D>) -> Self {
        let record = &links.springs.all[place].link;
        Self { surroundings, links, place, record, rows: links.spring_rows(place) }
    }

    /// Its id.
    pub fn id(self) -> SpringId {
        SpringId(self.links.springs.all[self.place].id)
    }

    /// Its name.
    pub fn name(self) -> Option<&'a str> {
        self.record.special.as_ref()?.name.as_deref()
    }

    /// The body at one end.
    pub fn a(self) -> BodyView<'a, D> {
        self.surroundings.bodies.view(self.rows[0])
    }

    /// The body at the other end.
    pub fn b(self) -> BodyView<'a, D> {
        self.surroundings.bodies.view(self.rows[1])
    }

    /// Where it is tied to `a` and to `b`. If it crosses a wrapped edge, the second lies past it.
    pub fn ends(self) -> [Vector<D>; 2] {
        let (a, b, special) = (self.a(), self.b(), self.record.special.as_deref());
        let far = a.position() + self.surroundings.space.offset(a.position(), b.position());
        [
            a.position() + arm(special.and_then(|spring| spring.a_offset), a.angle()),
            far + arm(special.and_then(|spring| spring.b_offset), b.angle()),
        ]
    }

    /// Its length.
    pub fn length(self) -> f32 {
        let [a, b] = self.ends();
        (b - a).length()
    }

    /// Its rest length at this moment, which a drive changes.
    pub fn rest(self) -> f32 {
        let drive = self.record.drive();
        self.record.rest * drive.map_or(1.0, |drive| drive.factor(self.surroundings.time))
    }

    /// Force for each unit of stretch, however it was given.
    pub fn stiffness(self) -> f32 {
        self.coefficients().0
    }

    /// Force for each unit of speed between its ends, however it was given.
    pub fn damping(self) -> f32 {
        self.coefficients().1
    }

    /// Which way it acts.
    pub fn acts(self) -> Acts {
        self.record.special.as_ref().map_or(Acts::Both, |spring| spring.acts)
    }

    /// Whether it is a muscle.
    pub fn is_driven(self) -> bool {
        self.record.drive().is_some()
    }

    /// Whether it is a rod: one that was given `rigid`.
    pub fn is_rigid(self) -> bool {
        self.record.special.as_ref().is_some_and(|spring| spring.rigid)
    }

    /// If it is solid, the radius of its capsule.
    pub fn solid_radius(self) -> Option<f32> {
        self.record.is_solid().then(|| thickness(self.surroundings.bodies, self.rows))
    }

    /// The pull or push past which it tears, if it has one.
    pub fn break_force(self) -> Option<f32> {
        Some(self.record.break_force).filter(|limit| limit.is_finite())
    }

    /// Its force along its length, with damping: positive when it pulls, and negative when it pushes.
    ///
    /// That is Hooke's law at this moment. A rod, or a spring so stiff that its stretch says little,
    /// gives the mean force that the solver found over the last step, so a new rod has none.
    ///
    /// ```
    /// use impel::forces::Gravity;
    /// use impel::{Body, Spring, World2};
    ///
    /// let mut world = World2::new();
    /// let hook = world.add_body(Body::new().fixed())?;
    /// let lamp = world.add_body(Body::at([0.0, -2.0]).mass(3.0))?;
    /// let rod = world.add_spring(Spring::between(hook, lamp).rigid(true))?;
    /// world.add_force(Gravity::new([0.0, -10.0]))?;
    /// world.step()?;
    /// assert!((world.spring(rod).unwrap().tension() - 30.0).abs() < 0.1);
    /// # Ok::<(), impel::Error>(())
    /// ```
    pub fn tension(self) -> f32 {
        // An edit may have made it soft since the solver last had it.
        match self.record.solved_pull().filter(|_| self.is_hard()) {
            Some(pull) => pull,
            None if self.is_rigid() => 0.0,
            None => self.pull_by_hooke(),
        }
    }

    fn is_hard(self) -> bool {
        let Surroundings { bodies, settings, .. } = self.surroundings;
        is_hard(
            &Coupling { links: self.links, bodies, link: LinkKey::spring(self.place) },
            settings,
        )
    }

    fn pull_by_hooke(self) -> f32 {
        let (a, b) = (self.a(), self.b());
        let mut between = self.surroundings.space.offset(a.position(), b.position());
        let mut parting = b.velocity() - a.velocity();
        if let Some([on_a, on_b]) = self.record.offsets() {
            let arms: [Vector<D>; 2] = [arm(Some(on_a), a.angle()), arm(Some(on_b), b.angle())];
            between += arms[1] - arms[0];
            parting += arms[1].perpendicular() * b.spin() - arms[0].perpendicular() * a.spin();
        }
        let (direction, length) = between.direction_and_length();
        let (stiffness, damping) = self.coefficients();
        let stretch = length - self.rest();
        let pull = stiffness * stretch + damping * parting.dot(direction);
        // At zero length it has no line to act along.
        self.acts().allow(stretch, pull).filter(|_| length > 0.0).unwrap_or(0.0)
    }

    fn coefficients(self) -> (f32, f32) {
        let [a, b] = self.rows.map(|row| self.surroundings.bodies.inverse_mass(row));
        self.record.coefficients(a + b, self.surroundings.settings.dt())
    }
}

impl<const D: usize> std::fmt::Debug for SpringView<'_, D> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("SpringView").field(&self.id()).field(&self.record.describe()).finish()
    }
}
