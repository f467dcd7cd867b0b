//! Chains, cloth, balloons and shapes: many bodies, and the links between them, in one call.
//!
//! ```
//! use impel::structures::Chain;
//! use impel::{Acts, Body, Spring, World2};
//!
//! let mut world = World2::new();
//! let hook = world.add_body(Body::new().fixed())?;
//! let cable = Spring::new().rigid(true).acts(Acts::Pull);
//! let rope = world.add_chain(Chain::new(20, hook, [19.0, 0.0], cable))?;
//! world.edit_body(rope.last, |end| end.mass(50.0))?;
//! # Ok::<(), impel::Error>(())
//! ```
//!
//! They are laid out as a scene's spawns `chain`, `cloth`, `blob` and `shape` are, and give the same
//! bits. What they add are ordinary bodies and links, which can be edited and removed one by one.

pub(crate) mod apart;
mod balloon;
mod chain;
mod cloth;
mod figure;
mod jelly;
mod plan;
mod shape;
mod sheet;
mod skeleton;
mod skin;

pub use balloon::{Balloon, BalloonIds};
pub use chain::{Chain, ChainEnd, ChainIds};
pub use cloth::{Cloth, ClothIds};
pub(crate) use plan::{Plan, Room};
pub(crate) use shape::ShapePlan;
pub use shape::{Shape, ShapeIds};
pub use sheet::Border;

/// What scenes share with the builders. See [`crate::internal`].
pub(crate) mod shared {
    pub use super::apart::{Misfit, Scattering};
    pub use super::figure::{Figure, Filling};
    pub use super::sheet::{Sheet, cloth_links};
    pub use super::skeleton::Skeleton;
    pub use super::skin::{skin_count, spoke};
}
