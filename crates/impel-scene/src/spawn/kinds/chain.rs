use impel::Vector;
use impel::internal::Skeleton;
use impel::params::Params;

use crate::entry::Fault;
use crate::spawn::joints::Joint;
use crate::spawn::layout::{Layout, Site, SpawnKind};

/// Bodies evenly along a line, each joined to the next.
#[derive(Params)]
pub(crate) struct Chain<const D: usize> {
    /// How many bodies.
    count: u64,
    /// The first body.
    #[param(key = "from", unit = "length", range = COORDINATE)]
    start: Vector<D>,
    /// The last body.
    #[param(key = "to", unit = "length", range = COORDINATE)]
    end: Vector<D>,
    /// The indices of the bodies to fix; -1 is the last.
    #[param(default)]
    pin: Vec<i64>,
}

impl<const D: usize> SpawnKind<D> for Chain<D> {
    const JOINTS: &'static [(Joint, bool)] = &[(Joint::Spring, true), (Joint::Bend, false)];

    fn lay_out(&self, site: &mut Site<'_, '_>) -> Result<Layout<D>, Fault> {
        let count = site.admit("count", &[self.count])?;
        Ok(Skeleton::chain(count, self.start, self.end).pinned(&self.pin)?.into())
    }
}
