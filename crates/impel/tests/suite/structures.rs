//! Stiff structures stay bounded and keep their shape. The figures in `docs/structures.md` are held here.

mod building;
mod shapes;

use std::f32::consts::TAU;

use impel::forces::{Constant, Gravity};
use impel::{
    Acts, Bend, Blob, Body, BodyId, Force, Integrator, Random, Spring, Vector, World, World2,
};
use proptest::prelude::*;

use crate::support::*;

/// Unit masses a unit apart, from a hook at the origin to a load at the end.
fn rope(links: usize, load: f32, direction: [f32; 2], spring: &Spring) -> World2 {
    let mut world = World2::new();
    let mut last = world.add_body(Body::new().fixed()).unwrap();
    for link in 1..=links {
        let body = Body::at(Vector::new(direction) * link as f32);
        let next = world.add_body(body.mass(if link == links { load } else { 1.0 })).unwrap();
        world.add_spring(spring.clone().a(last).b(next)).unwrap();
        last = next;
    }
    world.add_force(Gravity::new([0.0, -9.81])).unwrap();
    world
}

fn worst_stretch<const D: usize>(world: &mut World<D>, steps: usize) -> f32 {
    let rest: f32 = world.springs().map(|spring| spring.rest()).sum();
    let stretch = |_| {
        run(world, 1);
        world.springs().map(|spring| spring.length()).sum::<f32>() / rest - 1.0
    };
    (0..steps).map(stretch).max_by(f32::total_cmp).unwrap()
}

#[test]
fn a_rope_holds_a_heavy_load_hanging_or_swinging() {
    let stiff = Spring::new().stiffness(1e9);
    for spring in [stiff.clone(), stiff.acts(Acts::Pull), Spring::new().rigid(true)] {
        for (links, direction) in [(20, [0.0, -1.0]), (20, [1.0, 0.0]), (100, [0.0, -1.0])] {
            let stretch = worst_stretch(&mut rope(links, 100.0, direction, &spring), 300);
            assert!(stretch < 0.05, "{links} links toward {direction:?} stretched by {stretch}");
        }
    }
}

#[test]
fn a_rigid_pendulum_keeps_its_period_and_its_swing() {
    let mut world = rope(1, 1.0, [libm::sinf(0.1), -libm::cosf(0.1)], &Spring::new().rigid(true));
    let bob = world.bodies().last().unwrap().id();
    let five_periods = 5.0 * TAU / 9.81_f32.sqrt() * (1.0 + 0.01 / 16.0);
    run(&mut world, (five_periods * 60.0).round() as usize);
    assert_near(position(&world, bob).x(), libm::sinf(0.1), 1e-3);
}

#[test]
fn a_braced_cloth_never_gains_energy() {
    for stiffness in [1e5, 1e7, 1e12] {
        let mut world = World2::new();
        let place = |n: usize| Body::at([(n % 20) as f32, -((n / 20) as f32)]);
        let body = |n| if n == 0 { place(n).fixed() } else { place(n) };
        let ids: Vec<_> = (0..400).map(|n| world.add_body(body(n)).unwrap()).collect();
        for n in 0..400 {
            let pairs = [(n, n + 1), (n, n + 20), (n, n + 21), (n + 1, n + 20)];
            for (a, b) in
                pairs.into_iter().filter(|&(a, b)| b < 400 && (n % 20 < 19 || b - a == 20))
            {
                world.add_spring(Spring::between(ids[a], ids[b]).stiffness(stiffness)).unwrap();
            }
        }
        world.add_force(Gravity::new([0.0, -9.81])).unwrap();
        let start = world.totals().unwrap().energy();
        for _ in 0..20 {
            run(&mut world, 15);
            let now = world.totals().unwrap();
            // The swing trades about 15,000 between height and speed.
            assert!(now.kinetic + now.potential < start + 150.0, "{stiffness}: {now:?}");
        }
        assert!(world.springs().all(|spring| spring.length() < 1.2 * spring.rest()));
    }
}

/// Random bodies and springs, with masses up to 10,000 times apart.
fn tangle<const D: usize>(seed: u64, top_stiffness: f32) -> World<D> {
    let (mut world, mut random) = (World::new(), Random::new(seed));
    let count = 3 + random.bits() as usize % 25;
    let body = |_| {
        let body = Body::at(random.in_ball::<D>() * 5.0).velocity(random.in_ball::<D>());
        world.add_body(body.mass(libm::exp10f(random.between(-2.0, 2.0)))).unwrap()
    };
    let ids: Vec<_> = (0..count).map(body).collect();
    let prestressed = random.unit() < 0.5;
    for _ in 0..count * (1 + random.bits() as usize % 4) {
        let [a, b] = [0; 2].map(|_| ids[random.bits() as usize % count]);
        let spring = Spring::between(a, b)
            .stiffness(libm::exp10f(random.between(0.0, top_stiffness)))
            .damping(if random.unit() < 0.3 {
                libm::exp10f(random.between(-2.0, 2.0))
            } else {
                0.0
            })
            .acts([Acts::Both, Acts::Both, Acts::Pull, Acts::Push][random.bits() as usize % 4]);
        if a != b {
            let spring = if prestressed { spring.rest(random.between(0.0, 8.0)) } else { spring };
            world.add_spring(spring).unwrap();
        }
    }
    world
}

fn stays_bounded<const D: usize>(mut world: World<D>) -> Result<(), TestCaseError> {
    let start = world.totals().unwrap().kinetic
        + (world
            .springs()
            .map(|s| s.stiffness() * (s.length() - s.rest()) * (s.length() - s.rest())))
        .map(|twice| 0.5 * f64::from(twice))
        .sum::<f64>();
    for _ in 0..20 {
        run(&mut world, 30);
        let kinetic = world.totals().unwrap().kinetic;
        prop_assert!(kinetic <= 3.0 * start, "{kinetic} from {start} at step {}", world.steps());
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn no_random_network_diverges(seed: u64, top_stiffness in 1.0..10.0_f32) {
        stays_bounded(tangle::<2>(seed, top_stiffness))?;
        stays_bounded(tangle::<3>(seed, top_stiffness))?;
    }
}

#[test]
fn a_cantilever_sags_by_the_sum_of_its_joints() {
    for integrator in [Integrator::Auto, Integrator::Stiff] {
        let mut world = world_with(integrator);
        let body = |n: usize| {
            let body = Body::at([n as f32, 0.0]).damping(4.0);
            world.add_body(if n < 2 { body.fixed() } else { body }).unwrap()
        };
        let ids: Vec<_> = (0..6).map(body).collect();
        for joint in ids.windows(3) {
            world.add_spring(Spring::between(joint[1], joint[2]).stiffness(1e4)).unwrap();
            world.add_bend(Bend::new(joint[0], joint[1], joint[2], 500.0)).unwrap();
        }
        world.add_force(Constant::new([0.0, -1.0]).on(ids[5])).unwrap();
        run(&mut world, 600);
        // A joint at `r` from the load turns by `r / k`, and lowers it by `r² / k`.
        assert_near(position(&world, ids[5]).y(), -30.0 / 500.0, 2e-3);
    }
}

fn balloon(integrator: Integrator, skin: Spring) -> (World2, Vec<BodyId>) {
    let mut world = world_with(integrator);
    let place = |n: usize| Vector::new([1.0, 0.0]).rotate(TAU * n as f32 / 12.0);
    let ids: Vec<_> =
        (0..12).map(|n| world.add_body(Body::at(place(n)).damping(3.0)).unwrap()).collect();
    for n in 0..12 {
        world.add_spring(skin.clone().a(ids[n]).b(ids[(n + 1) % 12])).unwrap();
    }
    world.add_blob(Blob::new(ids.clone(), 100.0).inflate(2.0)).unwrap();
    (world, ids)
}

#[test]
fn a_blob_swells_until_its_skin_balances_the_pressure() {
    for integrator in INTEGRATORS {
        let (mut world, ids) = balloon(integrator, Spring::new().stiffness(200.0));
        run(&mut world, 600);
        let radius = (position(&world, ids[0]) - position(&world, ids[6])).length() / 2.0;
        // Laplace's law for a polygon: tension = pressure * apothem.
        let tension = 200.0 * 2.0 * libm::sinf(TAU / 24.0) * (radius - 1.0);
        let pressure = 100.0 * (1.0 - radius * radius / 2.0);
        assert_near(tension, pressure * radius * libm::cosf(TAU / 24.0), 0.3);
    }
}

#[test]
fn a_blob_bursts_when_its_skin_tears() {
    let (mut world, _) =
        balloon(Integrator::Auto, Spring::new().stiffness(200.0).break_force(10.0));
    run(&mut world, 60);
    assert_eq!(world.blobs().count(), 0);
}

#[test]
fn a_blob_in_3d_fills_its_volume() {
    let mut world = world_with(Integrator::Auto);
    let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    let ids = corners.map(|corner| world.add_body(Body::at(corner).damping(5.0)).unwrap());
    let faces = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]].map(Vec::<u32>::from);
    assert!(world.add_blob(Blob::new(ids, 100.0).faces(faces[..3].to_vec())).is_err());
    world.add_blob(Blob::new(ids, 100.0).faces(faces).inflate(3.0)).unwrap();
    run(&mut world, 600);
    let [a, b, c] = [1, 2, 3].map(|n| position(&world, ids[n]) - position(&world, ids[0]));
    assert_near(a.cross(b).dot(c) / 6.0, 0.5, 1e-3);
}
