//! What many tests need.

use impel::{BodyId, Integrator, Settings, Vector, World};
use proptest::test_runner::{Config, RngSeed};

pub const INTEGRATORS: [Integrator; 4] =
    [Integrator::Auto, Integrator::Euler, Integrator::Rk4, Integrator::Stiff];

pub fn world_with<const D: usize>(integrator: Integrator) -> World<D> {
    World::with_settings(Settings::new().integrator(integrator)).unwrap()
}

#[track_caller]
pub fn run<const D: usize>(world: &mut World<D>, steps: usize) {
    for _ in 0..steps {
        world.step().unwrap();
    }
}

pub fn position<const D: usize>(world: &World<D>, id: BodyId) -> Vector<D> {
    world.body(id).unwrap().position()
}

pub fn velocity<const D: usize>(world: &World<D>, id: BodyId) -> Vector<D> {
    world.body(id).unwrap().velocity()
}

#[track_caller]
pub fn assert_near(found: impl Into<f64>, expected: impl Into<f64>, tolerance: f64) {
    let (found, expected) = (found.into(), expected.into());
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected} ± {tolerance}");
}

#[track_caller]
pub fn assert_close<const D: usize>(found: Vector<D>, expected: [f32; D], tolerance: f32) {
    let error = (found - Vector::new(expected)).length();
    assert!(error <= tolerance, "{found:?} is not {expected:?} ± {tolerance}");
}

/// The same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Runs `work` on a pool of this many threads.
pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}
