//! Collisions give the same bits however a run is split, copied or threaded.
//!
//! A copy starts with no trees or grids, so these also show that no result depends on them.

use impel::{Body, BoundsKind, Emitter, Integrator, Random, Region, Simd, Vector, Wall, World2};

use super::{boxed, events, falling};
use crate::support::{rebuilt, world_with, *};

fn busy(integrator: Integrator, loners: usize) -> World2 {
    let (mut world, mut random) = (falling(integrator), Random::new(6));
    world.set_bounds(boxed(BoundsKind::Bounce, [30.0; 2]).friction(0.1)).unwrap();
    let first = world.add_wall(Wall::round([1.0, 1.0], 1.0)).unwrap();
    for _ in 0..20 {
        let start = Vector::new([15.0, 15.0]) + random.in_ball() * 14.0;
        let wall = Wall::polyline([start, start + random.direction() * 4.0]);
        world.add_wall(wall.friction(0.3).sensor(random.unit() < 0.2)).unwrap();
    }
    world.remove_wall(first).unwrap();
    world.add_wall(Wall::boxed([10.0, 2.0], [16.0, 3.0]).spin(2.0).velocity([0.3, 0.0])).unwrap();
    world.add_wall(Wall::plane([0.0, 2.0], [1.0, 3.0])).unwrap();
    for index in 0..300 + loners {
        let body = Body::at(Region::boxed([1.0; 2], [29.0; 2]).sample(&mut random))
            .radius(random.between(0.1, 0.5));
        world
            .add_body(body.velocity(random.in_ball() * 9.0).restitution(0.4).collide(index < 300))
            .unwrap();
    }
    let bead =
        Body::at([3.0, 9.0]).radius(0.4).collide(true).rail([[3.0, 9.0], [9.0, 1.0], [20.0, 4.0]]);
    world.add_emitter(Emitter::new(0.27, bead.name("bead").lifetime(2.0)).speed(3.0)).unwrap();
    world
}

#[test]
fn a_clone_and_a_rebuilt_world_continue_bit_for_bit() {
    for integrator in [Integrator::Auto, Integrator::Rk4] {
        let mut world = busy(integrator, 300);
        for _ in 0..20 {
            let (mut clone, mut copy) = (world.clone(), rebuilt(&world, world_with(integrator)));
            assert_eq!(copy.hash(), world.hash());
            world.explain().unwrap();
            assert_eq!(events(&mut world, 11), events(&mut clone, 11));
            run(&mut copy, 11);
            assert_eq!([clone.hash(), copy.hash()], [world.hash(); 2]);
        }
    }
}

#[test]
fn threads_and_vector_width_change_nothing() {
    let outcome = |threads, simd| {
        let mut world = busy(Integrator::Auto, 5000);
        world.set_simd(simd);
        on_threads(threads, || (events(&mut world, 30), world.hash()))
    };
    let plain = outcome(1, Simd::Baseline);
    assert!(plain.0.is_sorted_by_key(|event| event.time()));
    assert!(plain == outcome(3, Simd::Auto));
}
