//! Forces between all pairs match a plain loop in `f64`: exactly, or for the tree to within 1%.

use std::f64::consts::FRAC_PI_4;

use impel::forces::{Gravitation, Method, Pair};
use impel::{
    AppliedForce, Body, Bounds, BoundsKind, Curve, Ends, Random, Region, Simd, Vector, World,
    World2,
};

use crate::support::{assert_close, assert_near, on_threads, run};

fn cloud<const D: usize>(count: usize, place: impl Fn(&mut Random) -> Vector<D>) -> World<D> {
    let (mut world, mut random) = (World::new(), Random::new(count as u64));
    for _ in 0..count {
        world.add_body(Body::at(place(&mut random)).mass(random.between(0.5, 2.0))).unwrap();
    }
    world
}

/// Twelve clumps of very different sizes, each dense in the middle and with a long tail.
fn clustered<const D: usize>(random: &mut Random) -> Vector<D> {
    let mut clump = Random::new(random.bits() % 12);
    let (center, size) = (clump.in_ball(), libm::powf(10.0, clump.between(-2.5, -1.0)));
    let inside = random.unit();
    center + random.direction() * (size * (inside / (1.0 - inside)).sqrt())
}

fn with<const D: usize>(world: &World<D>, force: impl Into<AppliedForce<D>>) -> World<D> {
    let mut world = world.clone();
    world.add_force(force).unwrap();
    world
}

/// The r.m.s. relative error on up to about 400 bodies. `law` takes two masses and a distance, and
/// gives the size of the pull.
fn error<const D: usize>(world: &World<D>, law: impl Fn(f64, f64, f64) -> f64) -> f64 {
    let explanation = world.explain().unwrap();
    let bodies: Vec<_> = (world.bodies())
        .map(|body| (body.id(), body.position().to_array().map(f64::from), f64::from(body.mass())))
        .collect();
    let length = |vector: [f64; D]| vector.iter().map(|part| part * part).sum::<f64>().sqrt();
    let sample = bodies.iter().step_by(bodies.len().div_ceil(400));
    let squares = sample.clone().map(|&(id, here, mass)| {
        let mut want = [0.0; D];
        for &(_, there, other) in &bodies {
            let mut offset = there;
            (0..D).for_each(|axis| offset[axis] -= here[axis]);
            let distance = length(offset);
            let size = if distance > 0.0 { law(mass, other, distance) / distance } else { 0.0 };
            (0..D).for_each(|axis| want[axis] += offset[axis] * size);
        }
        let found = explanation.total(id).unwrap();
        let miss = length(std::array::from_fn(|axis| f64::from(found[axis]) - want[axis]));
        if miss == 0.0 { 0.0 } else { (miss / length(want)) * (miss / length(want)) }
    });
    (squares.sum::<f64>() / sample.count() as f64).sqrt()
}

fn newton(softening: f64) -> impl Fn(f64, f64, f64) -> f64 {
    move |a, b, d| {
        let softened = (d * d + softening * softening).max(1e-4);
        a * b * d / (softened * softened.sqrt())
    }
}

fn check_laws<const D: usize>(world: &World<D>, method: Method, most: f64) {
    let (curve, capped) = (Curve::new().shift(0.01), Curve::new().power(2.0).max(400.0));
    let errors = [
        error(&with(world, Gravitation::new().min_distance(0.01).method(method)), newton(0.0)),
        error(&with(world, Gravitation::new().softening(0.01).method(method)), newton(0.01)),
        error(&with(world, Pair::new(-2.0).softening(0.1).method(method)), |_, _, d| {
            -2.0 / (d * d + 0.01)
        }),
        error(&with(world, Pair::new(3.0).curve(curve).method(method)), |_, _, d| 3.0 / (d + 0.01)),
        error(&with(world, Pair::new(1.0).curve(capped).method(method)), |_, _, d| {
            (1.0 / (d * d)).min(400.0)
        }),
    ];
    assert!(errors.iter().all(|&error| error <= most), "{errors:?} in {D}D");
}

#[test]
fn the_exact_sum_matches_the_formulas() {
    for count in [1, 2, 7, 8, 9, 390, 1203] {
        check_laws(&cloud::<2>(count, Random::in_ball), Method::Exact, 2e-5);
        check_laws(&cloud::<3>(count, Random::in_ball), Method::Auto, 2e-5);
    }
}

#[test]
fn the_tree_is_within_one_percent() {
    for count in [1, 2, 100, 8000] {
        check_laws(&cloud::<2>(count, Random::in_ball), Method::Tree, 0.01);
        check_laws(&cloud::<3>(count, Random::in_ball), Method::Tree, 0.01);
        check_laws(&cloud::<2>(count, clustered), Method::Tree, 0.01);
        check_laws(&cloud::<3>(count, clustered), Method::Tree, 0.01);
    }
}

#[test]
fn the_tree_grows_exact_as_theta_shrinks() {
    let world = cloud::<2>(4000, clustered);
    let [coarse, fine, exact] = [0.6, 0.15, 0.0].map(|theta| {
        error(&with(&world, Gravitation::new().softening(0.01).theta(theta)), newton(0.01))
    });
    // With quadrupoles the error goes as the cube of theta, or better; without, as the square.
    assert!(fine < coarse / 40.0 && exact < 2e-5, "{coarse} {fine} {exact}");
}

#[test]
fn the_tree_copes_with_an_outlier_and_with_bodies_on_one_spot() {
    let mut world = cloud::<2>(3000, Random::in_ball);
    for place in std::iter::repeat_n([0.25, 0.5], 2000).chain([[1e12, -1e12]]) {
        world.add_body(Body::at(place)).unwrap();
    }
    check_laws(&world, Method::Tree, 0.01);
    for method in [Method::Tree, Method::Exact] {
        let spot = cloud::<3>(500, |_| [1.0; 3].into());
        let spot = with(&spot, Gravitation::new().min_distance(0.0).method(method));
        assert_eq!(error(&spot, newton(0.0)), 0.0);
    }
}

#[test]
fn a_cut_off_is_exact() {
    let curves = [
        Curve::new().power(2.0).cutoff(0.1).ends(Ends::Flat),
        Curve::through([[0.0, -3.0], [0.05, 1.0], [0.2, 0.0]]),
    ];
    for curve in curves {
        let force = Pair::new(2.0).curve(curve.clone()).method(Method::Tree);
        let law = |_, _, d: f64| 2.0 * f64::from(curve.at(d as f32));
        assert!(error(&with(&cloud::<2>(2000, Random::in_ball), force.clone()), law) < 1e-3);
        assert!(error(&with(&cloud::<3>(2000, clustered), force), law) < 1e-3);
    }
}

#[test]
fn a_world_that_wraps_is_summed_exactly_by_the_short_way() {
    let mut world = World2::new();
    world.set_bounds(Bounds::new(BoundsKind::Wrap, Region::boxed([0.0; 2], [10.0; 2]))).unwrap();
    let left = world.add_body(Body::at([1.0, 5.0])).unwrap();
    world.add_body(Body::at([9.0, 5.0])).unwrap();
    world.add_force(Gravitation::new().method(Method::Tree)).unwrap();
    world.add_force(Pair::new(4.0).curve(Curve::new().cutoff(4.0))).unwrap();
    assert_close(world.explain().unwrap().total(left).unwrap(), [-0.25 - 1.0, 0.0], 1e-6);
    assert_eq!(world.warnings()[0].key, "method");
}

#[test]
fn the_solar_system_works_in_metres_and_kilograms() {
    let mut world = World2::new();
    world.add_body(Body::at([0.0, 0.0]).mass(2e30)).unwrap();
    let sedna = world.add_body(Body::at([1e14, 0.0]).mass(1e21)).unwrap();
    world.add_force(Gravitation::new().constant(6.674e-11)).unwrap();
    assert_close(world.explain().unwrap().total(sedna).unwrap(), [-1.3348e13, 0.0], 1e8);
}

#[test]
fn the_exact_sum_keeps_momentum() {
    let mut world = with(&cloud::<3>(500, Random::in_ball), Gravitation::new().constant(0.002));
    world.add_force(Pair::new(-0.001)).unwrap();
    run(&mut world, 30);
    let totals = world.totals().unwrap();
    assert!(totals.kinetic > 10.0);
    totals.momentum.into_iter().for_each(|part| assert_near(part, 0.0, 1e-3));
}

#[test]
fn potential_energy() {
    let mut two = World2::new();
    two.add_body(Body::at([0.0, 0.0]).mass(2.0)).unwrap();
    two.add_body(Body::at([3.0, 0.0]).mass(5.0)).unwrap();
    let potential = |world: World2| world.totals().unwrap().potential;
    assert_near(potential(with(&two, Gravitation::new().softening(4.0))), -2.0, 1e-9);
    assert_near(potential(with(&two, Pair::new(-6.0).softening(3.0))), 2.0 * FRAC_PI_4, 1e-9);
    // -10 / 6 at the floor, less the work of a spring of stiffness 10 / 6³ from there.
    let inside = -10.0 / 6.0 - 0.5 * 10.0 / 216.0 * (36.0 - 9.0);
    assert_near(potential(with(&two, Gravitation::new().min_distance(6.0))), inside, 1e-9);

    let stars = cloud::<2>(2000, clustered);
    let [exact, tree] = [Method::Exact, Method::Tree]
        .map(|method| potential(with(&stars, Gravitation::new().softening(0.01).method(method))));
    assert_near(tree / exact, 1.0, 1e-3);
}

#[test]
fn the_same_bits_on_any_threads_and_vector_width() {
    fn check<const D: usize>(count: usize, method: Method) {
        let mut world = with(&cloud::<D>(count, clustered), Gravitation::new().method(method));
        world.add_force(Pair::new(1.0).method(method)).unwrap();
        let hash = |threads, simd| {
            let mut world = world.clone();
            world.set_simd(simd);
            on_threads(threads, || run(&mut world, 2));
            world.hash()
        };
        assert_eq!([hash(3, Simd::Auto), hash(1, Simd::Baseline)], [hash(1, Simd::Auto); 2]);
    }
    for (count, method) in [(2001, Method::Exact), (20_000, Method::Tree)] {
        check::<2>(count, method);
        check::<3>(count, method);
    }
}
