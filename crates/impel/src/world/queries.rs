//! Questions about where things are, for games and editors.

use super::World;
use crate::collision::{Finder, cast, finder, nearest_wall};
use crate::{BodyView, Filter, Found, Ray, Vector};

impl<const D: usize> World<D> {
    /// The body whose surface is nearest to `point`, and the distance to that; negative from inside.
    /// A tie goes to the lower id.
    ///
    /// [`Filter`] has an example.
    pub fn nearest(
        &self,
        point: impl Into<Vector<D>>,
        filter: &Filter,
    ) -> Option<(BodyView<'_, D>, f32)> {
        let (distance, row) = finder::nearest(&self.finder(), point.into(), filter)?;
        Some((self.bodies.view(row), distance))
    }

    /// Up to `count` bodies, each with the distance to its surface, in order of distance and then of id.
    pub fn k_nearest(
        &self,
        point: impl Into<Vector<D>>,
        count: usize,
        filter: &Filter,
    ) -> Vec<(BodyView<'_, D>, f32)> {
        let found = finder::k_nearest(&self.finder(), point.into(), count, filter);
        found.into_iter().map(|(distance, row)| (self.bodies.view(row), distance)).collect()
    }

    /// The bodies of which any part is within `radius` of `center`, in order of id.
    pub fn within_ball(
        &self,
        center: impl Into<Vector<D>>,
        radius: f32,
        filter: &Filter,
    ) -> Within<'_, D> {
        self.views_of(finder::within_ball(&self.finder(), center.into(), radius, filter))
    }

    /// The bodies of which any part is in the box between two opposite corners, in order of id. In a
    /// world that wraps, a box that reaches past one side comes back by the other.
    pub fn within_box(
        &self,
        corner: impl Into<Vector<D>>,
        opposite: impl Into<Vector<D>>,
        filter: &Filter,
    ) -> Within<'_, D> {
        self.views_of(finder::within_box(&self.finder(), [corner.into(), opposite.into()], filter))
    }

    /// The first thing that a ray meets from outside: a body, a wall, or bounds that bounce or clamp.
    /// Sensors are passed through, and the ray does not wrap unless it is [`wrapping`](Ray::wrapping).
    pub fn cast(&self, ray: Ray<D>) -> Option<Found<D>> {
        self.cast_among(ray, &Filter::new())
    }

    /// As [`cast`](Self::cast), but it meets only the filter's bodies. Walls and bounds still stop it.
    /// A sensor in the filter's `group` is met like any other body.
    pub fn cast_among(&self, ray: Ray<D>, filter: &Filter) -> Option<Found<D>> {
        cast(&self.scenery, &self.finder(), self.dt(), ray, filter)
    }

    /// The point of any enabled wall, sensors too, that is nearest to `point`.
    pub fn nearest_wall(&self, point: impl Into<Vector<D>>) -> Option<Found<D>> {
        nearest_wall(&self.scenery, &self.bodies, self.dt(), point.into(), f32::INFINITY, None)
    }

    /// As [`nearest`](Self::nearest), among all bodies.
    pub fn nearest_body(&self, point: impl Into<Vector<D>>) -> Option<(BodyView<'_, D>, f32)> {
        self.nearest(point, &Filter::new())
    }

    /// As [`within_ball`](Self::within_ball), among all bodies.
    pub fn bodies_within(
        &self,
        center: impl Into<Vector<D>>,
        radius: f32,
    ) -> impl Iterator<Item = BodyView<'_, D>> {
        self.within_ball(center, radius, &Filter::new())
    }

    #[inline]
    fn finder(&self) -> Finder<'_, D> {
        let (space, level) = (self.scenery.space(), self.simd.level());
        Finder { bodies: &self.bodies, index: &self.index, space, level }
    }

    fn views_of(&self, rows: Vec<u32>) -> Within<'_, D> {
        Within { world: self, rows: rows.into_iter() }
    }
}

/// The bodies that are in a ball or a box, in order of id.
///
/// ```
/// use impel::{Body, Filter, World2};
///
/// let mut world = World2::new();
/// let inside = world.add_body(Body::at([1.0, 1.0]))?;
/// world.add_body(Body::at([3.0, 1.0]))?;
/// let found = world.within_box([0.0, 0.0], [2.0, 2.0], &Filter::new());
/// assert!(found.map(|body| body.id()).eq([inside]));
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Within<'a, const D: usize> {
    world: &'a World<D>,
    rows: std::vec::IntoIter<u32>,
}

impl<'a, const D: usize> Iterator for Within<'a, D> {
    type Item = BodyView<'a, D>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.rows.next().map(|row| self.world.bodies.view(row as usize))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.rows.size_hint()
    }
}

impl<const D: usize> ExactSizeIterator for Within<'_, D> {}
