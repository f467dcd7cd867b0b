//! What many tests need.

use impel::internal::Series;
use impel::{
    BodyId, Emitter, EmitterId, ForceId, Integrator, Params, Settings, SpringId, Vector, Wall,
    WallId, World, internal,
};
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

/// Fills an empty world from the descriptions of another, as a saved scene is loaded.
pub fn rebuilt<const D: usize>(world: &World<D>, mut copy: World<D>) -> World<D> {
    world.bounds().into_iter().for_each(|bounds| copy.set_bounds(bounds.clone()).unwrap());
    internal::declared(world).for_each(|key| copy.declare(key.clone()));
    for id in world.bodies().map(|body| body.id()) {
        internal::add_body_with_id(&mut copy, id, world.describe_body(id).unwrap()).unwrap();
    }
    let mut add_all = |series, add: &dyn Fn(&mut World<D>, u64)| {
        let (ids, next) = internal::ids(world, series);
        for id in ids {
            internal::skip_ids(&mut copy, series, id);
            add(&mut copy, id);
        }
        internal::skip_ids(&mut copy, series, next);
    };
    add_all(Series::Springs, &|copy, id| {
        copy.add_spring(world.describe_spring(SpringId::from_number(id)).unwrap()).unwrap();
    });
    add_all(Series::Bends, &|copy, id| {
        copy.add_bend(world.bends().find(|(own, _)| own.number() == id).unwrap().1.clone())
            .unwrap();
    });
    add_all(Series::Blobs, &|copy, id| {
        copy.add_blob(world.blobs().find(|(own, _)| own.number() == id).unwrap().1.clone())
            .unwrap();
    });
    add_all(Series::Walls, &|copy, id| {
        let wall = world.describe_wall(WallId::from_number(id)).unwrap();
        copy.add_wall(Wall::from_value(&wall.to_value()).unwrap()).unwrap();
    });
    add_all(Series::Emitters, &|copy, id| {
        let emitter = world.describe_emitter(EmitterId::from_number(id)).unwrap();
        copy.add_emitter(Emitter::from_value(&emitter.to_value()).unwrap()).unwrap();
    });
    add_all(Series::Forces, &|copy, id| {
        copy.add_force(world.force(ForceId::from_number(id)).unwrap().clone()).unwrap();
    });
    internal::restore(copy, &internal::hidden_state(world)).unwrap()
}

/// The deepest overlap of two bodies, as a share of the distance at which they would touch.
pub fn worst_overlap<const D: usize>(world: &World<D>) -> f32 {
    let overlaps = world.bodies().flat_map(|body| {
        let others = world.bodies_within(body.position(), body.radius());
        others.filter(move |other| other.id() != body.id()).map(move |other| {
            1.0 - world.offset(body.position(), other.position()).length()
                / (body.radius() + other.radius())
        })
    });
    overlaps.fold(0.0, f32::max)
}
