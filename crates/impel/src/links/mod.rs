//! What ties bodies together: springs, bends and blobs.
//!
//! The world keeps their descriptions in [`Links`], whose graph knows which bodies they join into one
//! structure. A [`Census`] works out what each link and structure needs of a step. A [`Network`] holds
//! some links, compiled for one working copy of the bodies: soft ones give forces, and hard ones,
//! which are too stiff for that, become constraints.

mod bend;
mod blob;
mod census;
mod changes;
mod graph;
mod hard;
mod lanes;
mod network;
mod record;
mod shape_element;
mod spring;
mod spring_element;
mod stability;
mod table;
mod two_point;
mod view;

pub use bend::Bend;
pub use blob::Blob;
pub(crate) use census::{Census, Needs};
pub(crate) use changes::Changes;
pub(crate) use graph::{LinkKey, LinkKind, PerLink};
pub(crate) use hard::HardLinks;
pub(crate) use network::{Network, Reading};
pub(crate) use record::{SpringRecord, thickness};
pub use spring::{Acts, DampingMode, Drive, Motor, Spring};
pub(crate) use stability::{instability, rung_above, rung_below};
pub(crate) use table::{LinkList, Links};
pub use two_point::{SpringEnd, TwoPointSpring};
pub use view::SpringView;
pub(crate) use view::Surroundings;

use crate::bodies::Bodies;
use crate::{BodyId, BodyKey, Result};

/// Replaces a name by its body's id, which a link then keeps whatever the body is called.
fn settle<const D: usize>(bodies: &Bodies<D>, key: &mut BodyKey) -> Result<usize> {
    let row = bodies.require_end(key)?;
    *key = bodies.id[row].into();
    Ok(row)
}

/// The id in a key that has been settled.
fn settled_id(key: &BodyKey) -> Option<BodyId> {
    if let BodyKey::Id(id) = key { Some(*id) } else { None }
}
