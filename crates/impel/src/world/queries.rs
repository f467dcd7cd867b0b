//! Questions about where things are, for games and editors.

use super::World;
use crate::collision::{cast, nearest_wall};
use crate::{BodyView, Found, Ray, Vector};

impl<const D: usize> World<D> {
    /// The first thing that a ray meets from outside: a body, a wall, or bounds that bounce or clamp.
    /// Sensors are passed through, and the ray does not wrap.
    pub fn cast(&self, ray: Ray<D>) -> Option<Found<D>> {
        cast(&self.scenery, &self.bodies, self.dt(), ray)
    }

    /// The point of any enabled wall, sensors too, that is nearest to `point`.
    pub fn nearest_wall(&self, point: impl Into<Vector<D>>) -> Option<Found<D>> {
        nearest_wall(&self.scenery, &self.bodies, self.dt(), point.into(), f32::INFINITY, None)
    }

    /// The body whose surface is nearest to `point`, and the distance to that; negative from inside.
    pub fn nearest_body(&self, point: impl Into<Vector<D>>) -> Option<(BodyView<'_, D>, f32)> {
        let each = self.distances_from(point.into()).filter(|(_, distance)| !distance.is_nan());
        each.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The bodies of which any part is within `radius` of `center`, in order of id.
    pub fn bodies_within(
        &self,
        center: impl Into<Vector<D>>,
        radius: f32,
    ) -> impl Iterator<Item = BodyView<'_, D>> {
        self.distances_from(center.into()).filter(move |body| body.1 <= radius).map(|body| body.0)
    }

    fn distances_from(&self, point: Vector<D>) -> impl Iterator<Item = (BodyView<'_, D>, f32)> {
        let space = self.scenery.space();
        self.bodies()
            .map(move |body| (body, space.offset(point, body.position()).length() - body.radius()))
    }
}
