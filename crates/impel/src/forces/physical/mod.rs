//! Forces that the world exerts on each body by itself.

mod angular_friction;
mod angular_spring;
mod constant;
mod drag;
mod field;
mod fluid;
mod friction;
mod gravity;
mod magnus;
mod radial;
mod torque;
mod vortex;
mod wind;

pub use angular_friction::AngularFriction;
pub use angular_spring::AngularSpring;
pub use constant::Constant;
pub use drag::Drag;
pub use field::Field;
pub use fluid::Fluid;
pub use friction::Friction;
pub use gravity::Gravity;
pub use magnus::Magnus;
pub use radial::Radial;
pub use torque::Torque;
pub use vortex::Vortex;
pub use wind::Wind;

use super::Registry;
use crate::{Error, Result};

pub(super) fn register<const D: usize>(registry: &mut Registry<D>) {
    registry.register::<Gravity<D>>();
    registry.register::<Constant<D>>();
    registry.register::<Wind<D>>();
    registry.register::<Field>();
    registry.register::<Radial<D>>();
    registry.register::<Vortex<D>>();
    registry.register::<Friction>();
    registry.register::<Drag>();
    registry.register::<Magnus>();
    registry.register::<Torque>();
    registry.register::<AngularSpring>();
    registry.register::<AngularFriction>();
    registry.register::<Fluid>();
}

fn require_2d<const D: usize>() -> Result<()> {
    if D == 2 { Ok(()) } else { Err(Error::invalid("bodies rotate only in 2D")) }
}
