//! Physics under default settings, against closed forms and the laws of conservation.

mod contacts;
mod links;
mod orbits;

use impel::World;

use crate::support::run;

/// The least and the most that `measure` reads after each of some steps.
fn range<const D: usize>(
    world: &mut World<D>,
    steps: usize,
    measure: impl Fn(&World<D>) -> f64,
) -> (f64, f64) {
    (0..steps).fold((f64::INFINITY, f64::NEG_INFINITY), |(least, most), _| {
        run(world, 1);
        let value = measure(world);
        (least.min(value), most.max(value))
    })
}

fn energy<const D: usize>(world: &World<D>) -> f64 {
    world.totals().unwrap().energy()
}

#[track_caller]
fn assert_within((least, most): (f64, f64), expected: f64, tolerance: f64) {
    let is_within = least >= expected - tolerance && most <= expected + tolerance;
    assert!(is_within, "{least} to {most} is not {expected} ± {tolerance}");
}
