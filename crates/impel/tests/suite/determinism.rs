//! The same world gives the same bits on any thread count and vector width, and after a clone.

use impel::forces::{Drag, Gravity, Vortex, Wind};
use impel::{Body, Integrator, Random, Simd, Spring, World3};

use crate::support::*;

/// A tearing net in the wind, among loose bodies: large enough to be split between threads.
fn storm(integrator: Integrator) -> World3 {
    let (mut world, mut random) = (world_with(integrator), Random::new(9));
    let body = |n: usize| {
        let body = Body::at([(n % 150) as f32, 0.0, (n / 150) as f32]).max_speed(20.0);
        world.add_body(body.velocity(random.in_ball::<3>()).damping(0.1)).unwrap()
    };
    let ids: Vec<_> = (0..40_003).map(body).collect();
    for n in 0..20_000 {
        let spring = Spring::between(ids[n], ids[n + 150]).stiffness(900.0).damping(1.0);
        world.add_spring(if n % 97 == 0 { spring.break_force(10.0) } else { spring }).unwrap();
        world
            .add_spring(Spring::between(ids[n], ids[(n * 7 + 1) % 20_000]).stiffness(5.0))
            .unwrap();
    }
    world.add_force(Gravity::new([0.0, -9.81, 0.0])).unwrap();
    world.add_force(Wind::new([3.0, 0.0, 0.0]).size(20.0)).unwrap();
    world.add_force(Vortex::new([50.0; 3], 40.0)).unwrap();
    world.add_force(Drag::new().quadratic(0.05)).unwrap();
    world
}

#[test]
fn threads_and_vector_width_change_nothing() {
    for integrator in INTEGRATORS {
        let start = storm(integrator);
        let hashes =
            [(1, Simd::Auto), (3, Simd::Auto), (2, Simd::Baseline)].map(|(threads, simd)| {
                let mut world = start.clone();
                world.set_simd(simd);
                on_threads(threads, || run(&mut world, 3));
                world.hash()
            });
        assert_eq!(hashes, [hashes[0]; 3], "{integrator:?}");
        assert_ne!(hashes[0], start.hash());
    }
}

#[test]
fn a_clone_continues_bit_for_bit_and_looking_changes_nothing() {
    for integrator in [Integrator::Auto, Integrator::Stiff] {
        let mut world = storm(integrator);
        run(&mut world, 3);
        let gone = world.bodies().nth(400).unwrap().id();
        world.remove_body(gone).unwrap();
        let mut copy = world.clone();
        copy.explain().unwrap();
        copy.totals().unwrap();
        run(&mut world, 3);
        run(&mut copy, 3);
        assert_eq!(world.hash(), copy.hash());
        assert!(world.spring_count() < 39_990);
    }
}
