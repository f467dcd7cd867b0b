//! Forces between a body and those near it: Reynolds' three rules of flocking.
//!
//! With `r` the offset to a neighbour, `d` its length and `w = 1 - d² / radius²`, no force jumps as a
//! neighbour crosses the radius. Each rule gives an acceleration, so heavy and light bodies flock alike.

/// Declares a rule with the parameters that all of them have, and then its own.
macro_rules! neighbour_rule {
    ($(#[$meta:meta])* $Rule:ident { $($own:tt)* }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, crate::Params)]
        pub struct $Rule {
            /// How far a body sees.
            #[param(unit = "length", range = POSITIVE_LENGTH)]
            radius: f32,
            $($own)*
            /// Whose bodies count as neighbours; by default, those that it is `on`.
            of: Option<crate::Selection>,
            /// The whole angle that a body sees, about its velocity, with a soft edge. By default, and
            /// at rest, it sees all round.
            #[param(unit = "rad", range = between(0.0, std::f64::consts::TAU))]
            fov: Option<f32>,
            /// The rule is exact up to this many neighbours. A denser crowd is sampled.
            #[param(default = 1000, range = at_least(1.0))]
            max_neighbours: u32,
        }

        impl $Rule {
            fn neighbourhood(&self) -> super::Neighbourhood<'_> {
                super::Neighbourhood {
                    radius: self.radius,
                    of: self.of.as_ref(),
                    fov: self.fov,
                    limit: self.max_neighbours,
                }
            }
        }
    };
}

mod alignment;
mod cohesion;
mod company;
mod flock;
mod kernel;
mod neighbourhood;
mod separation;
mod sight;

pub use alignment::Alignment;
pub use cohesion::Cohesion;
pub(crate) use company::Company;
use company::Request;
pub use flock::Flock;
use kernel::Weights;
use neighbourhood::Neighbourhood;
pub use separation::Separation;

use super::Registry;

pub(super) fn register<const D: usize>(registry: &mut Registry<D>) {
    registry.register::<Separation>();
    registry.register::<Alignment>();
    registry.register::<Cohesion>();
    registry.register::<Flock>();
}
