//! `force = constant * m1 * m2 * r / max(d² + softening², min_distance²)^1.5` between every two
//! bodies, where `r` is the offset between them. At zero distance there is no force.

use super::Method;
use super::law::{Plummer, TOUCHING};
use super::sum::AllPairs;
use crate::exec::precompiled;
use crate::math::max;
use crate::{Batch, Force, Params, Warning};

/// Newton's attraction between every two bodies, by their masses.
///
/// ```
/// use impel::{Body, World2, forces::Gravitation};
///
/// let mut world = World2::new();
/// world.add_body(Body::at([0.0, 0.0]).mass(100.0))?;
/// let moon = world.add_body(Body::at([2.0, 0.0]))?;
/// world.add_force(Gravitation::new())?;
/// assert_eq!(world.explain()?.total(moon), Some([-25.0, 0.0].into()));
/// # Ok::<(), impel::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Params)]
pub struct Gravitation {
    /// The constant of gravitation.
    #[param(default = 1.0, unit = "force·length²/mass²")]
    constant: f32,
    /// Blurs each mass over about this distance, which calms close passes.
    #[param(default = 0.0, unit = "length", range = LENGTH)]
    softening: f32,
    /// Inside this distance the force falls to zero, rather than growing without limit.
    #[param(default = 0.01, unit = "length", range = LENGTH)]
    min_distance: f32,
    /// How the pairs are summed.
    #[param(default = Method::Auto)]
    method: Method,
    /// The tree takes a cluster as one if its radius is at most this times its distance. Less is
    /// slower and more accurate. By default it is 0.36 in 2D and 0.55 in 3D.
    #[param(range = between(0.0, 0.9))]
    theta: Option<f32>,
}

impl Gravitation {
    fn pairs(&self) -> AllPairs {
        let (method, theta) = (self.method, self.theta);
        AllPairs { method, theta, strength: self.constant.into(), by_mass: true, zoom: 1.0 }
    }

    fn law(&self, zoom: f32) -> Plummer {
        let [softening, floor] = [self.softening, self.min_distance].map(|length| length * zoom);
        Plummer { softening: softening * softening, floor: max(floor * floor, TOUCHING) }
    }
}

impl<const D: usize> Force<D> for Gravitation {
    fn apply(&self, batch: &mut Batch<'_, D>) {
        attract(self, batch);
    }

    fn warnings(&self, batch: &Batch<'_, D>) -> Vec<Warning> {
        Vec::from_iter(self.method.warning(batch))
    }

    fn potential_energy(&self, batch: &Batch<'_, D>) -> Option<f64> {
        let law = self.law(1.0);
        let (softening, floor) = (f64::from(law.softening), f64::from(law.floor));
        let well = |squared: f64| match squared + softening {
            // Inside the floor the force is a spring's.
            softened if softened < floor => (0.5 * softened / floor - 1.5) / floor.sqrt(),
            softened => -1.0 / softened.sqrt(),
        };
        Some(self.pairs().energy(batch, &well))
    }
}

precompiled! {
    fn attract<const D: usize>(force: &Gravitation, batch: &mut Batch<'_, D>) {
        // The cube of a distance past 7e12, as in a solar system in metres, does not fit an `f32`.
        let columns = batch.context.state.position.iter();
        let is_vast = columns.flatten().fold(force.softening > 1e11, |any, x| any | (x.abs() > 1e11));
        let zoom = if is_vast { 1.0 / 65_536.0 } else { 1.0 };
        let strength = f64::from(force.constant) * f64::from(zoom * zoom);
        AllPairs { strength, zoom, ..force.pairs() }.push(batch, force.law(zoom));
    }
}
