//! A tank of water in salva, set up as cheaply as it stays sound.
//!
//! It uses DFSPH with no viscosity. In this tank IISPH costs more for the same compression.

use salva2d::LiquidWorld;
use salva2d::kernel::{CubicSplineKernel, Kernel};
use salva2d::math::Vector;
use salva2d::object::{Boundary, Fluid, FluidHandle};
use salva2d::solver::DFSPHSolver;

use crate::Point;
use crate::tank::{CORNER, GRAVITY, SPACING, State};

/// The share of the square round a particle that salva takes for its volume.
const FILL: f32 = 0.8;
/// That of water. It changes nothing in a tank of one fluid.
const DENSITY: f32 = 1000.0;
/// The kernel's reach, in diameters. The usual 2 has more neighbours to find, and is slower.
const SMOOTHING: f32 = 1.5;
/// The passes against divergence. With none the water bursts, and more cost more than they gain.
const DIVERGENCE_PASSES: usize = 1;
/// How far outside the tank the walls' particles lie. The row beside them is then at rest density.
const WALL_GAP: f32 = 0.55 * SPACING;

#[derive(Clone, Copy)]
pub struct Setting {
    /// Its steps to each of impel's.
    pub substeps: usize,
    /// The mean error in density at which the solver stops.
    pub tolerance: f32,
}

pub struct Tank {
    world: LiquidWorld,
    water: FluidHandle,
    substeps: usize,
}

impl Tank {
    pub fn new(starts: &[Point], setting: Setting) -> Self {
        // Each particle then takes up one square of the lattice, as it does in impel.
        let radius = SPACING / (2.0 * FILL.sqrt());
        let mut solver: DFSPHSolver = DFSPHSolver::new();
        solver.max_density_error = setting.tolerance;
        solver.max_divergence_iter = DIVERGENCE_PASSES;
        let mut world = LiquidWorld::new(solver, radius, SMOOTHING, 1.0);
        let starts = starts.iter().map(|&start| start.into()).collect();
        let mut water = Fluid::new(starts, radius, DENSITY, Default::default());
        water.volumes.fill(rest_volume(world.h()));
        world.add_boundary(Boundary::new(walls(), Default::default()));
        Self { water: world.add_fluid(water), world, substeps: setting.substeps }
    }

    pub fn step(&mut self, dt: f32) {
        for _ in 0..self.substeps {
            self.world.step(dt / self.substeps as f32, &Vector::new(0.0, -GRAVITY));
        }
    }

    pub fn state(&self) -> State {
        let water = &self.world.fluids()[self.water];
        let points = |all: &[Vector<f32>]| all.iter().map(|&one| one.into()).collect();
        State { positions: points(&water.positions), velocities: points(&water.velocities) }
    }
}

/// One row of particles all round the tank.
fn walls() -> Vec<Vector<f32>> {
    let ([left, bottom], [right, top]) = ([-WALL_GAP; 2], CORNER.map(|far| far + WALL_GAP));
    let corners = [[left, bottom], [right, bottom], [right, top], [left, top]].map(Vector::from);
    let mut particles = Vec::new();
    for (side, from) in corners.iter().enumerate() {
        let span = corners[(side + 1) % 4] - from;
        let count = (span.norm() / SPACING).round();
        particles.extend((0..count as usize).map(|at| from + span * (at as f32 / count)));
    }
    particles
}

/// The volume of a particle at which salva's kernel finds the starting lattice exactly at rest.
fn rest_volume(reach: f32) -> f32 {
    let rows = (reach / SPACING) as i32;
    let offsets = || (-rows..=rows).map(|row| row as f32 * SPACING);
    let distances = offsets().flat_map(|x| offsets().map(move |y| Vector::new(x, y).norm()));
    1.0 / distances.map(|distance| CubicSplineKernel::scalar_apply(distance, reach)).sum::<f32>()
}
