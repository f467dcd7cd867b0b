use impel::Vector;
use impel::internal::spoke;
use impel::params::Params;

use crate::entry::Fault;
use crate::spawn::joints::Joint;
use crate::spawn::layout::{Layout, Site, SpawnKind, Spread};

/// Bodies evenly round a circle in the xy plane, counter-clockwise from the right. With `spring`,
/// each is joined to the next.
#[derive(Params)]
pub(crate) struct Ring<const D: usize> {
    /// How many bodies.
    count: u64,
    /// The middle of the circle.
    #[param(default, unit = "length", range = COORDINATE)]
    center: Vector<D>,
    /// The radius of the circle. A range makes a belt.
    #[param(unit = "length", range = LENGTH)]
    ring_radius: Spread,
    /// A speed along the circle, counter-clockwise and added to `velocity`.
    #[param(default = Spread::ZERO, unit = "length/s", range = COORDINATE)]
    speed: Spread,
    /// The indices of the bodies to fix; -1 is the last.
    #[param(default)]
    pin: Vec<i64>,
}

impl<const D: usize> SpawnKind<D> for Ring<D> {
    const JOINTS: &'static [(Joint, bool)] = &[(Joint::Spring, false), (Joint::Bend, false)];

    fn lay_out(&self, site: &mut Site<'_, '_>) -> Result<Layout<D>, Fault> {
        let count = site.admit("count", &[self.count])?;
        let mut layout = Layout::default();
        for index in 0..count {
            let mut random = site.random.fork(index as u64);
            let outward = spoke(index, count);
            let radius = self.ring_radius.draw(&mut random);
            layout.skeleton.positions.push(self.center + outward.resize() * radius);
            layout.velocities.push(outward.perpendicular().resize() * self.speed.draw(&mut random));
        }
        layout.skeleton = layout.skeleton.strung(true).pinned(&self.pin)?;
        Ok(layout)
    }
}
