//! `force = -(linear + quadratic * speed) * velocity`.
//!
//! The step divides the new velocity by `1 + coefficient * dt / mass`, which is stable at any speed
//! and keeps the exact terminal speed. As a plain force, quadratic drag diverges.

use std::f32::consts::PI;

use crate::{Batch, Force, Params, Resistance, Role, Warning};

/// The resistance of air or water: `-(linear + quadratic * speed) * velocity`.
///
/// ```
/// use impel::forces::Drag;
/// use impel::{Body, World2};
///
/// let mut world = World2::new();
/// let ball = world.add_body(Body::new().velocity([4.0, 0.0]))?;
/// world.add_force(Drag::new().linear(0.5))?;
/// assert_eq!(world.explain()?.forces_on(ball).next(), Some(("drag", [-2.0, 0.0].into())));
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Params)]
pub struct Drag {
    /// Force for each unit of speed.
    #[param(default = 0.0, unit = "force/speed", range = NON_NEGATIVE)]
    linear: f32,
    /// Force for each unit of speed squared.
    #[param(default = 0.0, unit = "force/speed²", range = NON_NEGATIVE)]
    quadratic: f32,
    /// Multiplies the drag by the body's frontal area: `2 * radius` in 2D, `π * radius²` in 3D.
    #[param(default = false)]
    frontal_area: bool,
}

impl<const D: usize> Force<D> for Drag {
    fn apply(&self, batch: &mut Batch<'_, D>) {
        batch.resist(|body| {
            let area = match (self.frontal_area, D) {
                (false, _) => 1.0,
                (true, 2) => 2.0 * body.radius(),
                (true, _) => PI * body.radius() * body.radius(),
            };
            Resistance::linear(
                (self.linear + self.quadratic * body.velocity().length()) * area,
                0.0,
            )
        });
    }

    fn role(&self) -> Role {
        Role::Resistive
    }

    fn warnings(&self, batch: &Batch<'_, D>) -> Vec<Warning> {
        let point = batch
            .bodies()
            .find(|body| self.frontal_area && body.radius() == 0.0 && !body.is_fixed());
        Vec::from_iter(point.map(|body| {
            let message = format!(
                "{} has no radius, so it has no frontal area and feels no drag",
                body.label()
            );
            Warning::new("frontal_area", message, "give it a `radius`")
        }))
    }
}
