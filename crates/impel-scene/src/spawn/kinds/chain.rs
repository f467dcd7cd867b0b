use impel::Vector;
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
        let gaps = count.saturating_sub(1).max(1) as f64;
        let layout = Layout::of((0..count).map(|index| {
            Vector::from_fn(|axis| {
                let (start, end) = (f64::from(self.start[axis]), f64::from(self.end[axis]));
                (start + (end - start) * index as f64 / gaps) as f32
            })
        }));
        Ok(layout.strung(false).pinned(&self.pin)?)
    }
}
