//! Reading one spring.

use super::record::arm;
use super::{Acts, Links, SpringRecord};
use crate::bodies::Bodies;
use crate::math::Space;
use crate::{BodyView, SpringId, Vector};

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
    id: SpringId,
    record: &'a SpringRecord,
    rows: [usize; 2],
}

/// What a view needs besides the links.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a, const D: usize> {
    pub bodies: &'a Bodies<D>,
    pub space: Space<D>,
    pub time: f64,
    pub dt: f64,
}

impl<'a, const D: usize> SpringView<'a, D> {
    /// The spring at a place in the list, which must be alive.
    #[inline]
    pub(crate) fn of(links: &'a Links, place: usize, surroundings: Surroundings<'a, D>) -> Self {
        let stored = &links.springs.all[place];
        Self {
            surroundings,
            id: SpringId(stored.id),
            record: &stored.link,
            rows: links.spring_rows(place),
        }
    }

    /// Its id.
    pub fn id(self) -> SpringId {
        self.id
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

    fn coefficients(self) -> (f32, f32) {
        let [a, b] = self.rows.map(|row| self.surroundings.bodies.inverse_mass(row));
        self.record.coefficients(a + b, self.surroundings.dt)
    }
}

impl<const D: usize> std::fmt::Debug for SpringView<'_, D> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("SpringView").field(&self.id()).field(&self.record.describe()).finish()
    }
}
