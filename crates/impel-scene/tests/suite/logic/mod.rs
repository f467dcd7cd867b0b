//! Values, tracks, measures, rules and grids. Bodies move steadily, so each expected value is arithmetic.

mod grids;
mod measures;
mod mistakes;
mod resuming;
mod rules;
mod tracks;

use impel_scene::Scene;

/// A measure or a value.
#[track_caller]
fn read(scene: &Scene, name: &str) -> f64 {
    scene.measures().into_iter().find(|measure| measure.0 == name).expect(name).1
}

#[track_caller]
fn near(found: impl Into<f64>, expected: f64) {
    let found = found.into();
    assert!(
        (found - expected).abs() <= 1e-4 * expected.abs().max(1.0),
        "{found} is not {expected}"
    );
}
