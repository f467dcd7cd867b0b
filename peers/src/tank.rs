//! The tank of `water.toml`, and how the water in it is judged, whichever engine moves it.

use std::fmt;

use crate::Point;
use crate::compression::compression;

/// The particles' distance at rest, as in the scene.
pub const SPACING: f32 = 0.2;
/// Downwards, as in the scene.
pub const GRAVITY: f32 = 10.0;
/// The tank's far corner, as in the scene. The near one is the origin.
pub const CORNER: Point = [50.0, 50.0];

/// Water only loses energy. This much over the start allows for a solver's jolts, but not a burst.
const MOST_ENERGY: f64 = 1.05;
/// One particle in 2,000. So few cannot change the time or the compression.
const MOST_LEAKED: usize = 10;

pub struct State {
    pub positions: Vec<Point>,
    pub velocities: Vec<Point>,
}

impl State {
    /// For a unit of mass in each particle.
    fn energy(&self) -> f64 {
        let potential = self.positions.iter().map(|[_, height]| GRAVITY * height);
        let kinetic = self.velocities.iter().map(|[x, y]| (x * x + y * y) / 2.0);
        potential.chain(kinetic).map(f64::from).sum()
    }

    /// A wall of particles is soft, so one that is less than a spacing into it has not leaked.
    fn leaked(&self) -> usize {
        let holds =
            |point: &Point, axis: usize| (-SPACING..=CORNER[axis] + SPACING).contains(&point[axis]);
        self.positions.iter().filter(|point| !(holds(point, 0) && holds(point, 1))).count()
    }

    fn centre(&self) -> Point {
        let count = self.positions.len() as f32;
        [0, 1].map(|axis| self.positions.iter().map(|point| point[axis]).sum::<f32>() / count)
    }
}

/// How a run went.
#[derive(Clone, Copy, Default)]
pub struct Verdict {
    /// The mean over the run.
    pub compression: f64,
    /// The greatest, as a share of that at the start.
    energy: f64,
    leaked: usize,
    centre: Point,
}

impl Verdict {
    /// Judges states that were taken evenly through a run, up to its end.
    pub fn of(start: &State, samples: &[State]) -> Self {
        let compressions = samples.iter().map(|state| compression(&state.positions, SPACING));
        let end = samples.last().unwrap_or(start);
        Self {
            compression: compressions.sum::<f64>() / samples.len() as f64,
            energy: samples.iter().map(State::energy).fold(0.0, f64::max) / start.energy(),
            leaked: end.leaked(),
            centre: end.centre(),
        }
    }

    pub fn is_sound(&self) -> bool {
        self.energy <= MOST_ENERGY && self.leaked <= MOST_LEAKED
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { compression, energy, leaked, centre } = self;
        write!(out, "{:.2}% compressed, ", 100.0 * compression)?;
        write!(out, "at most {:.0}% of its first energy, ", 100.0 * energy)?;
        write!(out, "{leaked} leaked, ends centred on {centre:.1?}")
    }
}
