use impel::Vector;
use impel::internal::{Skeleton, skin_count};
use impel::params::Params;

use crate::entry::Fault;
use crate::spawn::joints::Joint;
use crate::spawn::layout::{Layout, Site, SpawnKind};

/// A skin of bodies and springs round a gas: a ring in 2D, and a sphere in 3D.
#[derive(Params)]
pub(crate) struct Blob<const D: usize> {
    /// How many bodies. In 3D it is raised to the next of 6, 18, 38, 66, … (4n² + 2).
    #[param(range = at_least(3.0))]
    count: u64,
    /// Its middle.
    #[param(default, unit = "length", range = COORDINATE)]
    center: Vector<D>,
    /// Its radius.
    #[param(unit = "length", range = POSITIVE_LENGTH)]
    blob_radius: f32,
    /// The indices of the bodies to fix; -1 is the last.
    #[param(default)]
    pin: Vec<i64>,
}

impl<const D: usize> SpawnKind<D> for Blob<D> {
    const JOINTS: &'static [(Joint, bool)] =
        &[(Joint::Spring, true), (Joint::Gas, true), (Joint::Bend, false)];

    fn lay_out(&self, site: &mut Site<'_, '_>) -> Result<Layout<D>, Fault> {
        let count = site.admit("count", &[self.count])?;
        site.admit("count", &[skin_count::<D>(self.count)])?;
        let skin = Skeleton::skin(count, self.center, self.blob_radius, site.bends)?;
        Ok(skin.pinned(&self.pin)?.into())
    }
}
