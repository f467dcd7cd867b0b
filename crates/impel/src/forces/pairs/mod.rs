//! Forces between every two bodies.
//!
//! A force here is a [`Law`](law::Law) of distance. It is summed exactly, in tiles, or by a
//! Barnes-Hut tree; a law with a cut-off goes by the grid, which is both exact and quick.

mod exact;
mod gravitation;
mod law;
mod pair;
mod species;
mod sum;
mod tree;

pub use gravitation::Gravitation;
pub use pair::Pair;
pub use species::Species;
pub use sum::Method;

use super::Registry;

pub(super) fn register<const D: usize>(registry: &mut Registry<D>) {
    registry.register::<Pair>();
    registry.register::<Gravitation>();
    registry.register::<Species>();
}
