//! Whatever stops a body from moving in a straight line.

mod advice;
mod bounds;
mod collider;
mod contacts;
mod edge;
mod filter;
pub(crate) mod finder;
mod geometry;
mod layers;
mod queries;
mod row_order;
mod scenery;
mod surfaces;
mod sweep;
mod tolerances;
mod touching;
mod wall_gauge;
mod walls;

pub(crate) use advice::warnings;
pub use bounds::{Bounds, BoundsKind, Side};
pub(crate) use collider::Collider;
pub(crate) use contacts::{Bearing, ContactCache, Knot, Support};
pub use filter::Filter;
pub(crate) use finder::Finder;
pub(crate) use layers::{Layers, Meeting};
pub use queries::{Found, Ray, sweep_segment};
pub(crate) use queries::{cast, nearest_wall};
pub(crate) use scenery::Scenery;
pub(crate) use surfaces::{Surface, Surfaces};
pub(crate) use sweep::{Clearance, SweepContext};
pub(crate) use touching::{touch_of_body, touch_reach, touched_surfaces};
pub(crate) use wall_gauge::WallGauge;
pub use wall_gauge::WallImpulse;
pub use walls::{Tiles, Wall, WallShape, WallView};
