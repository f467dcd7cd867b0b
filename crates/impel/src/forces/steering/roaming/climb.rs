//! `desired = cruise * gradient / |gradient|`, slowed so as to stop where the way ahead stops
//! rising. On level ground it wants to stand still.

use crate::forces::steering::abilities::Abilities;
use crate::{Batch, Force, Formula, Result, Role, Vector, Wish};

behaviour! {
    /// Goes up the gradient of a formula, and stops on the summit: chemotaxis.
    ///
    /// ```
    /// use impel::forces::Climb;
    /// use impel::{Body, World2};
    ///
    /// let mut world = World2::new();
    /// let agent = world.add_body(Body::new().max_speed(5.0).max_force(20.0))?;
    /// world.add_force(Climb::new("-(x - 3)^2 - y^2"))?;
    /// (0..600).try_for_each(|_| world.step())?;
    /// assert!((world.body(agent).unwrap().position() - [3.0, 0.0].into()).length() < 0.1);
    /// # Ok::<(), impel::Error>(())
    /// ```
    Climb {
        /// What it wants more of, such as the strength of a scent.
        height: Formula,
    }
}

impl<const D: usize> Force<D> for Climb {
    fn apply(&self, batch: &mut Batch<'_, D>) {
        let Ok(height) = batch.context().evaluator(&self.height) else { return };
        let limits = Abilities::under(batch.context(), self.response);
        batch.steer(self.response, |body| {
            let slope_along = |way: Vector<D>, distance: f32| {
                height.slope(body, body.position() + way * distance, way)
            };
            let gradient = Vector::from_fn(|axis| {
                slope_along(Vector::from_fn(|other| f32::from(other == axis)), 0.0)
            });
            let ((up, slope), limits) = (gradient.direction_and_length(), limits(body));
            let slope_at = |distance: f32| slope_along(up, distance);
            let speed = crest(slope, slope_at, limits.stopping_distance())
                .map_or(limits.speed, |distance| limits.stopping_speed(distance));
            Some(Wish::new(up * speed))
        });
    }

    fn role(&self) -> Role {
        Role::Steering
    }

    fn accepts(&self, batch: &Batch<'_, D>) -> Result<()> {
        batch.context().evaluator(&self.height).map_err(|error| error.at("height"))?;
        batch.require_max_speed(None)
    }
}

/// The distance at which a slope that starts as `slope` turns downhill, if that is within `reach`.
fn crest(slope: f32, slope_at: impl Fn(f32) -> f32, reach: f32) -> Option<f32> {
    /// Halving finds even the point of a cone, where the slope gives no warning.
    const HALVINGS: usize = 16;
    let (mut rising, mut falling) = ((0.0, slope), (reach, slope_at(reach)));
    if !(slope > 0.0 && falling.1 <= 0.0) {
        return None;
    }
    for _ in 0..HALVINGS {
        let middle = 0.5 * (rising.0 + falling.0);
        let found = (middle, slope_at(middle));
        *(if found.1 > 0.0 { &mut rising } else { &mut falling }) = found;
    }
    Some(rising.0)
}
