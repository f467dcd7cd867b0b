//! `force = constant * m1 * m2 * r / max(d² + softening², min_distance²)^1.5` between every two
//! bodies, where `r` is the offset between them. At zero distance there is no force.

use super::Method;
use super::law::{Plummer, TOUCHING};
use super::sum::AllPairs;
use crate::exec::precompiled;
use crate::forces::passes::{Pull, core_rate_squared, follows_passes};
use crate::math::{greater, max};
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
    /// Inside this distance the force falls to zero, rather than growing without limit. With neither
    /// this nor `softening`, it is the distance at which a step, with any substeps, could no longer follow a pass.
    #[param(unit = "length", range = LENGTH)]
    min_distance: Option<f32>,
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

    /// The distance inside which the force falls to zero. Unless it or a softening is given, it is that at which the
    /// lightest body would circle one as light at the core's rate.
    fn floor<const D: usize>(&self, batch: &Batch<'_, D>, is_followed: bool) -> f32 {
        self.min_distance.or((self.softening > 0.0).then_some(0.0)).unwrap_or_else(|| {
            let lightest =
                Some(batch.lightest_mass()).filter(|mass| mass.is_finite()).unwrap_or(0.0);
            let vigour = (f64::from(self.constant) * f64::from(batch.context.weight)).abs()
                * f64::from(lightest);
            libm::cbrt(vigour / core_rate_squared(batch.context.dt, is_followed)) as f32
        })
    }

    fn law(&self, floor: f32, zoom: f32) -> Plummer {
        let [softening, floor] = [self.softening, floor].map(|length| length * zoom);
        Plummer { softening: softening * softening, floor: max(floor * floor, TOUCHING) }
    }

    fn pull(&self, distance: f64, floor: f32) -> f64 {
        let (softening, floor) = (f64::from(self.softening), f64::from(floor));
        let squared = greater(
            distance * distance + softening * softening,
            greater(floor * floor, TOUCHING.into()),
        );
        distance / (squared * squared.sqrt())
    }

    fn report_passes<const D: usize>(&self, batch: &mut Batch<'_, D>, floor: f32) {
        let given = self.min_distance.unwrap_or(0.0);
        let pull = Pull {
            law: &|distance| self.pull(distance, given),
            softening: max(self.softening, given).into(),
        };
        let heaviest = batch.bodies().fold(0.0, |most, body| max(most, body.mass()));
        let vigour =
            f64::from(self.constant * batch.context.weight).abs() * 2.0 * f64::from(heaviest);
        if pull.reach(vigour, batch.context.dt).is_some() {
            batch.with_pass_finder(|batch, finder| {
                finder.consider_pairs(batch, &pull, self.constant.into());
                finder.finish(batch, &pull, |_, distance| self.pull(distance, floor));
            });
        }
    }
}

impl<const D: usize> Force<D> for Gravitation {
    fn apply(&self, batch: &mut Batch<'_, D>) {
        attract(self, batch);
    }

    fn pull_at(&self, distance: f64) -> f64 {
        self.pull(distance, self.min_distance.unwrap_or(0.0))
    }

    fn warnings(&self, batch: &Batch<'_, D>) -> Vec<Warning> {
        Vec::from_iter(self.method.warning(batch))
    }

    fn potential_energy(&self, batch: &Batch<'_, D>) -> Option<f64> {
        let law = self.law(self.floor(batch, follows_passes(&batch.context)), 1.0);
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
        const VAST: f32 = 1e11;
        let floor = force.floor(batch, false);
        let columns = batch.context.state.position.iter();
        let own = columns.flat_map(|column| batch.rows.runs().flat_map(move |(_, run)| &column[run]));
        let is_vast = own.fold(max(force.softening, floor) > VAST, |any, x| any | (x.abs() > VAST));
        let zoom = if is_vast { 1.0 / 65_536.0 } else { 1.0 };
        let strength = f64::from(force.constant) * f64::from(zoom * zoom);
        AllPairs { strength, zoom, ..force.pairs() }.push(batch, None, force.law(floor, zoom));
        if follows_passes(&batch.context) {
            force.report_passes(batch, floor);
        }
    }
}
