//! Bodies that collide conserve momentum, cannot pass through each other, and settle.

use impel::{
    Body, BoundsKind, Integrator, Party, Random, Region, Spring, Vector, Wall, World, World2,
};

use super::{ball, boxed, energy, falling, floor, hits};
use crate::support::*;

fn disc(position: [f32; 2], velocity: [f32; 2], radius: f32) -> Body<2> {
    ball(position, velocity, radius).collide(true)
}

fn closest<const D: usize>(world: &World<D>) -> f32 {
    let places: Vec<_> = world.positions(1.0).collect();
    let pairs = places
        .iter()
        .enumerate()
        .flat_map(|(index, &a)| places[..index].iter().map(move |&b| (a - b).length()));
    pairs.fold(f32::INFINITY, f32::min)
}

#[test]
fn a_head_on_collision_follows_the_textbook() {
    for integrator in INTEGRATORS {
        for (restitution, after) in [(1.0, [2.0, 6.0]), (0.5, [2.5, 4.5]), (0.0, [3.0, 3.0])] {
            let mut world = world_with(integrator);
            let a = world.add_body(disc([-5.1, 0.0], [4.0, 0.0], 1.0).mass(3.0)).unwrap();
            let b =
                world.add_body(disc([0.0, 0.0], [0.0, 0.0], 1.0).restitution(restitution)).unwrap();
            let [hit] = &hits(&mut world, 120)[..] else { panic!("expected one hit") };
            assert_eq!((hit.body, hit.other, hit.speed), (a, Party::Body(b), 4.0));
            assert_near(hit.time, 0.775, 1e-5);
            assert_close(hit.point, [-1.0, 0.0], 1e-4);
            assert_close(hit.normal, [-1.0, 0.0], 0.0);
            assert_close(velocity(&world, a), [after[0], 0.0], 1e-5);
            assert_close(position(&world, b), [after[1] * 1.225, 0.0], 1e-3);
        }
    }
}

#[test]
fn a_bullet_cannot_pass_through_a_body_even_after_a_ricochet() {
    let mut world = World2::new();
    world.add_wall(floor()).unwrap();
    let bullet = world.add_body(disc([-50.0, 50.1], [1e6, -1e6], 0.1)).unwrap();
    let target = world.add_body(disc([30.0, 30.1], [0.0, 0.0], 0.1)).unwrap();
    let bystander = world.add_body(disc([0.2, -0.11], [0.0, 0.0], 0.1)).unwrap();
    assert_eq!(hits(&mut world, 1).len(), 2);
    assert_close(velocity(&world, target) / 1e6, [1.0, 1.0], 1e-3);
    assert_close(velocity(&world, bullet) / 1e6, [0.0, 0.0], 1e-3);
    assert_close(velocity(&world, bystander), [0.0, 0.0], 0.0);
}

#[test]
fn a_blow_passes_down_a_touching_row_to_the_last_ball() {
    let mut world = World2::new();
    world.add_body(disc([-1.7, 0.0], [3.0, 0.0], 0.5)).unwrap();
    (0..40)
        .for_each(|place| _ = world.add_body(disc([place as f32, 0.0], [0.0, 0.0], 0.5)).unwrap());
    run(&mut world, 60);
    for body in world.bodies() {
        assert_close(
            body.velocity(),
            [if body.id().number() == 40 { 3.0 } else { 0.0 }, 0.0],
            1e-4,
        );
    }
}

#[test]
fn a_cradle_on_strings_sends_one_ball_up_for_one() {
    let mut world = falling(Integrator::Auto);
    let balls = [0.0, 1.0, 2.0, 3.0, 4.0].map(|x| {
        let hook = world.add_body(Body::at([x, 5.0]).fixed()).unwrap();
        let start = if x == 0.0 { [-3.0, 1.0] } else { [x, 0.0] };
        let id = world.add_body(disc(start, [0.0, 0.0], 0.5)).unwrap();
        world.add_spring(Spring::between(hook, id).stiffness(1e5)).unwrap();
        id
    });
    // Half a period of this pendulum is 2.28 s.
    run(&mut world, 137);
    assert_close(position(&world, balls[4]), [7.0, 1.0], 0.05);
    (0..4)
        .for_each(|place| assert_close(position(&world, balls[place]), [place as f32, 0.0], 0.03));
}

#[test]
fn an_elastic_gas_keeps_its_momentum_and_energy_across_the_seams() {
    fn check<const D: usize>(side: f32, speed: f32) {
        let (mut world, mut random) = (World::<D>::new(), Random::new(1));
        world.set_bounds(boxed(BoundsKind::Wrap, [side; D])).unwrap();
        while world.body_count() < 200 {
            let place = Region::boxed([0.0; D], [side; D]).sample(&mut random);
            if world.bodies_within(place, 0.5).next().is_none() {
                world
                    .add_body(
                        Body::at(place)
                            .velocity(random.direction() * speed)
                            .radius(0.5)
                            .collide(true),
                    )
                    .unwrap();
            }
        }
        let momentum =
            |world: &World<D>| world.bodies().map(|body| body.velocity()).sum::<Vector<D>>();
        let before = (momentum(&world), energy(&world));
        for _ in 0..20 {
            assert!(!hits(&mut world, 10).is_empty());
            for body in world.bodies() {
                assert_eq!(world.bodies_within(body.position(), 0.499).count(), 1);
            }
        }
        assert_close(momentum(&world), before.0.into(), 1e-3 * speed);
        assert_near(energy(&world) / before.1, 1.0, 1e-4);
    }
    check::<2>(25.0, 5.0);
    check::<2>(40.0, 200.0);
    check::<3>(10.0, 20.0);
}

#[test]
fn a_pile_settles_silently_without_sinking() {
    fn check<const D: usize>(integrator: Integrator, restitution: f32, jar: [f32; D]) {
        let (mut world, mut random) = (falling(integrator), Random::new(2));
        world.set_bounds(boxed(BoundsKind::Bounce, jar)).unwrap();
        for _ in 0..200 {
            let body =
                Body::at(Region::boxed([0.5; D], jar.map(|side| side - 0.5)).sample(&mut random));
            world
                .add_body(body.radius(0.5).collide(true).restitution(restitution).damping(0.5))
                .unwrap();
        }
        run(&mut world, 900);
        let case = format!("{integrator:?} in {D}D at {restitution}");
        assert_eq!(hits(&mut world, 60), [], "{case}");
        assert!(closest(&world) > 0.97, "{case}: {}", closest(&world));
        let speed = (2.0 * energy(&world) / 200.0).sqrt();
        assert!(speed < 0.02, "{case}: {speed}");
    }
    check(Integrator::Auto, 0.0, [12.5, 50.0]);
    check(Integrator::Auto, 0.7, [12.5, 50.0]);
    check(Integrator::Rk4, 0.3, [12.5, 50.0]);
    check(Integrator::Stiff, 0.0, [4.3, 30.0, 4.3]);
}

/// Nothing damps it but its own dead impacts. With no friction, one pile may have a late slide.
#[test]
fn a_deep_pile_comes_to_rest() {
    const DISCS: usize = 900;
    let mut speeds = [0, 1, 2].map(|seed| {
        let (mut world, mut random) = (falling(Integrator::Auto), Random::new(seed));
        world.set_bounds(boxed(BoundsKind::Bounce, [20.0, 160.0])).unwrap();
        for _ in 0..DISCS {
            let body = Body::at(Region::boxed([1.0, 1.0], [19.0, 150.0]).sample(&mut random));
            world.add_body(body.radius(0.5).collide(true).restitution(0.0)).unwrap();
        }
        run(&mut world, 1500);
        assert!(closest(&world) > 0.98, "seed {seed}: {}", closest(&world));
        (2.0 * energy(&world) / DISCS as f64).sqrt()
    });
    speeds.sort_by(f64::total_cmp);
    assert!(speeds[1] < 0.005, "{speeds:?}");
}

#[test]
fn a_heavy_ball_rests_on_a_light_one() {
    let mut world = falling(Integrator::Auto);
    world.add_wall(floor()).unwrap();
    world.add_body(disc([0.0, 0.5], [0.0, 0.0], 0.5).restitution(0.0)).unwrap();
    let heavy = world.add_body(disc([0.0, 2.0], [0.0, 0.0], 0.5).mass(100.0)).unwrap();
    run(&mut world, 600);
    assert_close(position(&world, heavy), [0.0, 1.5], 0.02);
    assert_close(velocity(&world, heavy), [0.0, 0.0], 0.01);
}

/// On a slope with friction, the two roll together at `2/3 g sin θ`.
#[test]
fn touching_discs_feel_a_walls_friction() {
    let mut world = falling(Integrator::Auto);
    world.add_wall(Wall::plane([0.0, 0.0], [0.6, 0.8]).friction(0.8)).unwrap();
    let pair =
        [[0.6, 0.8], [2.2, -0.4]].map(|at| world.add_body(disc(at, [0.0, 0.0], 1.0)).unwrap());
    run(&mut world, 120);
    pair.into_iter().for_each(|id| assert_close(velocity(&world, id), [6.4, -4.8], 0.02));
}

#[test]
fn a_fixed_body_bats_others_and_only_those_that_collide() {
    let mut world = World2::new();
    let bat = world.add_body(disc([-3.0, 0.0], [2.0, 0.0], 1.0).fixed()).unwrap();
    let struck = world.add_body(disc([0.0, 0.0], [0.0, 0.0], 0.0)).unwrap();
    let ghost = world.add_body(ball([0.0, 0.0], [0.0, 0.0], 1.0)).unwrap();
    run(&mut world, 120);
    assert_close(position(&world, bat), [1.0, 0.0], 1e-4);
    assert_close(velocity(&world, struck), [4.0, 0.0], 1e-5);
    assert_close(position(&world, ghost), [0.0, 0.0], 0.0);
}

#[test]
fn bodies_born_on_one_spot_part_without_gaining_speed() {
    for (count, steps) in [(20, 200), (3000, 2)] {
        let mut world = World2::new();
        (0..count).for_each(|_| _ = world.add_body(disc([0.0, 0.0], [0.0, 0.0], 0.5)).unwrap());
        assert_eq!(hits(&mut world, steps), []);
        assert_eq!(energy(&world), 0.0);
        assert!(closest(&world) > if count == 20 { 0.98 } else { 0.0 });
        assert_close(world.positions(1.0).sum::<Vector<2>>() / count as f32, [0.0, 0.0], 1e-3);
    }
}
