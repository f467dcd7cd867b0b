//! `speed = max(0, speed - magnitude * dt / mass)`, after the other forces.
//!
//! As a plain force against the motion, friction would chatter and creep about zero speed.

use crate::{Batch, Force, Params, Resistance, Role};

/// Dry friction: a constant force against the motion. It stops a body, and holds it against any
/// weaker force.
///
/// ```
/// use impel::forces::Friction;
/// use impel::{Body, World2};
///
/// let mut world = World2::new();
/// let puck = world.add_body(Body::new().velocity([1.0, 0.0]))?;
/// world.add_force(Friction::new(3.0))?;
/// (0..30).try_for_each(|_| world.step())?;
/// assert_eq!(world.body(puck).unwrap().velocity().length(), 0.0);
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Params)]
pub struct Friction {
    /// The size of the force.
    #[param(unit = "force", range = NON_NEGATIVE)]
    magnitude: f32,
}

impl<const D: usize> Force<D> for Friction {
    fn apply(&self, batch: &mut Batch<'_, D>) {
        batch.resist(|_| Resistance::linear(0.0, self.magnitude));
    }

    fn role(&self) -> Role {
        Role::Resistive
    }
}
