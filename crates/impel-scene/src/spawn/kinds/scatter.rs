use impel::params::Params;
use impel::{Error, Region};

use crate::entry::Fault;
use crate::spawn::apart::Apart;
use crate::spawn::layout::{Layout, Site, SpawnKind, Spread};

/// Bodies at random, spread evenly over a region.
#[derive(Params)]
pub(crate) struct Scatter<const D: usize> {
    /// How many bodies.
    count: u64,
    /// Where they go.
    region: Region<D>,
    /// A speed in a random direction, added to `velocity`.
    #[param(default = Spread::ZERO, unit = "length/s", range = LENGTH)]
    speed: Spread,
    /// A turning of the whole region about its middle, counter-clockwise and added to `velocity`.
    #[param(default = 0.0, unit = "rad/s")]
    swirl: f32,
    /// Starts the bodies clear of each other, of other bodies and of walls, or says that they do not fit.
    #[param(default = false)]
    apart: bool,
}

impl<const D: usize> SpawnKind<D> for Scatter<D> {
    fn lay_out(&self, site: &mut Site<'_, '_>) -> Result<Layout<D>, Fault> {
        let count = site.admit("count", &[self.count])?;
        let (low, high) = self.region.corners();
        let middle = (low + high) * 0.5;
        if self.apart && site.entry.get("rail").is_some() {
            return Err(Error::invalid("cannot go with `rail`").at("apart").into());
        }
        let apart = self.apart.then(|| Apart::new(&self.region, self.swirl));
        let mut layout = Layout { apart, ..Layout::default() };
        for index in 0..count as u64 {
            let mut random = site.random.fork(index);
            let position = self.region.sample(&mut random);
            layout.skeleton.positions.push(position);
            if !self.speed.is_zero() || self.swirl != 0.0 {
                let own = random.direction::<D>() * self.speed.draw(&mut random);
                let outward = (position - middle).resize::<2>();
                layout.velocities.push(own + outward.perpendicular().resize() * self.swirl);
            }
        }
        Ok(layout)
    }
}
