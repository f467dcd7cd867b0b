//! What a body is touching.

use super::World;
use crate::collision::{touch_of_body, touch_of_capsule, touch_reach, touched_surfaces};
use crate::{BodyId, BodyView, Found, SpringId};

/// The search looks this many times as far as a touch reaches, since it rounds in another way.
const SPARE: f32 = 1.1;

impl<const D: usize> World<D> {
    /// What a body is touching now: the walls and bounds that stop it, and then the bodies that it
    /// meets, sensors included, in order of id. A body that is gone touches nothing.
    /// Solid springs come last, each as the nearer of its two bodies.
    ///
    /// Each `normal` points at the body, and `distance` is the gap between the two surfaces. A gap of up
    /// to 1% of the smaller radius counts as touching, except with a sensor.
    ///
    /// ```
    /// use impel::{Body, Wall, World2};
    ///
    /// let mut world = World2::new();
    /// world.add_wall(Wall::polyline([[-5.0, 0.0], [5.0, 0.0]]))?;
    /// let hero = world.add_body(Body::at([0.0, 0.5]).radius(0.5))?;
    /// let can_jump = world.touching(hero).iter().any(|touch| touch.normal.y() > 0.7);
    /// assert!(can_jump);
    /// # Ok::<(), impel::Error>(())
    /// ```
    pub fn touching(&self, id: BodyId) -> Vec<Found<D>> {
        let Some(body) = self.body(id) else { return Vec::new() };
        let mut touches = touched_surfaces(&self.scenery, self.dt(), body);
        if self.bodies.traits[body.row].meets_bodies() {
            let (space, reach) = (self.scenery.space(), touch_reach(body) as f32);
            let near = self.bodies_within(body.position(), reach * SPARE);
            touches.extend(near.filter_map(|other| touch_of_body(&space, body, other)));
            let springs = self.links.matter_springs().filter_map(|place| {
                let spring = self.spring(SpringId(self.links.springs.all[place].id))?;
                let ends = [spring.a(), spring.b()];
                let meets =
                    |end: &BodyView<'_, D>| body.collides() && self.bodies.meet(body.row, end.row);
                let is_other = ends.iter().all(|end| end.row != body.row) && ends.iter().any(meets);
                let capsule = (spring.ends(), spring.solid_radius().filter(|_| is_other)?);
                touch_of_capsule(&space, body, ends.map(BodyView::id), capsule)
            });
            touches.extend(springs);
        }
        touches
    }
}
