//! What ties bodies together: springs, bends and blobs.
//!
//! The world keeps their descriptions. Before a step they are compiled into a [`Network`] on compact
//! indices, which gives forces to the explicit integrators or is solved by the stiff one.

mod bend;
mod blob;
mod easing;
mod explicit;
mod explicit_lanes;
mod network;
mod numbering;
mod record;
mod shape;
mod spring;
mod stability;
mod stiff;
mod tie;
mod two_point;
mod view;

use std::collections::{BTreeMap, BTreeSet};

use crate::{BendId, BlobId, SpringId};
pub use bend::Bend;
pub use blob::Blob;
pub(crate) use network::{Method, Network};
pub(crate) use record::SpringRecord;
pub use spring::{Acts, DampingMode, Drive, Spring};
pub(crate) use stability::instability;
pub use two_point::{SpringEnd, TwoPointSpring};
pub use view::SpringView;

use crate::bodies::Bodies;
use crate::{BodyId, BodyKey, Error, ErrorKind, Result, limits};

#[derive(Clone, Debug, Default)]
pub(crate) struct Links<const D: usize> {
    /// In order of id. Like bodies, removed ones are marked and then swept up before a step.
    pub springs: Vec<SpringRecord>,
    pub dead: usize,
    pub bends: BTreeMap<BendId, Bend>,
    pub blobs: BTreeMap<BlobId, Blob>,
    pub next_spring: u64,
    pub next_bend: u64,
    pub next_blob: u64,
    /// Rises whenever the network must be compiled again.
    pub revision: u64,
}

impl<const D: usize> Links<D> {
    fn count(&self) -> usize {
        self.springs.len() - self.dead + self.bends.len() + self.blobs.len()
    }

    pub fn make_room(&self) -> Result<()> {
        if self.count() >= limits::SPRINGS {
            let message =
                format!("a world can have at most {} springs, bends and blobs", limits::SPRINGS);
            return Err(Error::new(ErrorKind::Limit, message));
        }
        Ok(())
    }

    pub fn mark_removed(&mut self, index: usize) {
        self.dead += usize::from(std::mem::take(&mut self.springs[index].alive));
        self.revision += 1;
    }

    /// Drops removed springs, and whatever is tied to a removed body.
    pub fn sweep(&mut self, bodies: &Bodies<D>) {
        let before = self.count();
        self.springs
            .retain(|spring| spring.alive && bodies.has_all([spring.a, spring.b].into_iter()));
        self.bends.retain(|_, bend| bodies.has_all(bend.ids()));
        self.blobs.retain(|_, blob| bodies.has_all(blob.ids()));
        self.dead = 0;
        self.revision += u64::from(self.count() != before);
    }

    /// Removes springs that tore. A bend across a tear goes too, and a blob with a torn skin bursts.
    pub fn tear(&mut self, indices: impl Iterator<Item = usize>) {
        let mut gaps = BTreeSet::new();
        for index in indices {
            let SpringRecord { a, b, .. } = self.springs[index];
            gaps.extend([(a, b), (b, a)]);
            self.mark_removed(index);
        }
        if !gaps.is_empty() {
            self.bends.retain(|_, bend| !bend.edges().any(|edge| gaps.contains(&edge)));
            self.blobs.retain(|_, blob| !blob.edges().any(|edge| gaps.contains(&edge)));
        }
    }
}

/// Replaces a name by its body's id, which a link then keeps whatever the body is called.
fn settle<const D: usize>(bodies: &Bodies<D>, key: &mut BodyKey) -> Result<usize> {
    let row = bodies.require(key)?;
    *key = bodies.id[row].into();
    Ok(row)
}

/// The id in a key that has been settled.
fn settled_id(key: &BodyKey) -> Option<BodyId> {
    if let BodyKey::Id(id) = key { Some(*id) } else { None }
}
