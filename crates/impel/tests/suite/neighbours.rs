//! The rules of flocking give what their formulas say, as a plain loop over all pairs finds it.

use std::f32::consts::{PI, TAU};

use impel::forces::{Alignment, Cohesion, Flock, Separation};
use impel::{
    AppliedForce, Body, BodyView, Bounds, BoundsKind, Curve, Ends, Force, Random, Region, Simd,
    Vector, World, World2,
};

use crate::support::{assert_close, assert_near, on_threads, position, run, velocity};

/// Every third body is a hawk, and the rest are doves.
fn scatter<const D: usize>(count: usize, side: f32) -> World<D> {
    let (mut world, mut random) = (World::new(), Random::new(count as u64));
    for index in 0..count {
        let body = Body::at(Vector::from_fn(|_| random.between(0.0, side)))
            .velocity(random.in_ball::<D>() * 5.0)
            .mass(random.between(0.5, 2.0));
        world.add_body(body.group(if index % 3 == 0 { "hawks" } else { "doves" })).unwrap();
    }
    world
}

fn wrapped<const D: usize>(mut world: World<D>, side: f32) -> World<D> {
    world.set_bounds(Bounds::new(BoundsKind::Wrap, Region::boxed([0.0; D], [side; D]))).unwrap();
    world
}

/// The forces of separation, alignment and cohesion on one body.
fn plain<const D: usize>(
    world: &World<D>,
    me: BodyView<'_, D>,
    radius: f32,
    curve: &Curve,
    counts: impl Fn(BodyView<'_, D>) -> bool,
) -> [Vector<D>; 3] {
    let ([mut apart, mut align, mut gather], mut total) = ([Vector::ZERO; 3], 0.0f32);
    for other in world.bodies().filter(|other| other.id() != me.id() && counts(*other)) {
        let offset = world.offset(me.position(), other.position());
        let (toward, distance) = offset.direction_and_length();
        if distance < radius {
            let weight = 1.0 - distance * distance / (radius * radius);
            apart -= toward * curve.at(distance);
            align += (other.velocity() - me.velocity()) * weight;
            gather += offset * weight;
            total += weight;
        }
    }
    [apart, align / total.max(1.0), gather / total.max(1.0)].map(|rule| rule * me.mass())
}

fn usual_curve(radius: f32) -> Curve {
    Curve::new().shift(radius / 10.0).cutoff(radius)
}

#[track_caller]
fn assert_totals<const D: usize>(world: &World<D>, want: impl Fn(BodyView<'_, D>) -> Vector<D>) {
    let explanation = world.explain().unwrap();
    for body in world.bodies() {
        let want = want(body);
        let found = explanation.total(body.id()).unwrap();
        assert_close(found, want.to_array(), 2e-4 * (1.0 + want.length()));
    }
}

fn totals<const D: usize>(world: &World<D>) -> Vec<Vector<D>> {
    let explanation = world.explain().unwrap();
    world.bodies().map(|body| explanation.total(body.id()).unwrap()).collect()
}

fn check_flock<const D: usize>(mut world: World<D>) {
    world.add_force(Flock::new(10.0).separation(2.0).alignment(3.0).cohesion(0.5)).unwrap();
    let parts = |body: BodyView<'_, D>| {
        let [apart, align, gather] = plain(&world, body, 10.0, &usual_curve(10.0), |_| true);
        [apart * 2.0, align * 3.0, gather * 0.5]
    };
    assert_totals(&world, |body| parts(body).into_iter().sum());
    let (explanation, body) = (world.explain().unwrap(), world.bodies().next().unwrap());
    for (name, want) in ["separation", "alignment", "cohesion"].into_iter().zip(parts(body)) {
        let found = explanation.forces_on(body.id()).find(|part| part.0 == format!("flock.{name}"));
        assert_close(found.unwrap().1, want.to_array(), 1e-3);
    }
}

#[test]
fn a_flock_at_any_density_matches_the_formulas() {
    for (count, side) in [(1, 1.0), (9, 5.0), (700, 15.0), (1500, 90.0), (1500, 2000.0)] {
        check_flock(scatter::<2>(count, side));
        check_flock(scatter::<3>(count, side));
    }
}

#[test]
fn a_flock_sees_across_the_seam_and_each_neighbour_once() {
    fn check<const D: usize>(count: usize, side: f32) {
        check_flock(wrapped(scatter::<D>(count, side), side));
    }
    for (count, side) in [(40, 7.0), (300, 21.0), (300, 35.0), (900, 90.0), (900, 700.0)] {
        check::<2>(count, side);
        check::<3>(count, side);
    }
}

#[test]
fn each_rule_has_its_own_radius_apart_or_in_a_flock() {
    let (mut apart, mut together) = (scatter::<3>(400, 30.0), scatter(400, 30.0));
    apart.add_force(Separation::new(3.0)).unwrap();
    apart.add_force(Alignment::new(6.0)).unwrap();
    apart.add_force(Cohesion::new(9.0)).unwrap();
    together.add_force(Flock::new(6.0).separation_radius(3.0).cohesion_radius(9.0)).unwrap();
    for world in [apart, together] {
        assert_totals(&world, |body| {
            let rule =
                |(rule, radius)| plain(&world, body, radius, &usual_curve(3.0), |_| true)[rule];
            [(0, 3.0), (1, 6.0), (2, 9.0)].map(rule).into_iter().sum()
        });
    }
}

/// The world's hash after some steps of three rules. With `are_parted`, a force that does nothing stands
/// between them, so that each makes a scan of its own.
fn hash_of_rules<const D: usize>(rules: &[AppliedForce<D>], are_parted: bool) -> u64 {
    let mut world = wrapped(scatter::<D>(400, 50.0), 50.0);
    for rule in rules {
        world.add_force(rule.clone()).unwrap();
        if are_parted {
            world.add_force(Cohesion::new(1.0).enabled(false)).unwrap();
        }
    }
    run(&mut world, 5);
    world.hash()
}

fn check_shared_scans<const D: usize>() {
    let curve = Curve::new().power(2.0).shift(1.0);
    let region = Region::boxed([0.0; D], [30.0; D]);
    let (apart, align, gather) = (Separation::new(8.0), Alignment::new(8.0), Cohesion::new(8.0));
    let lists: [Vec<AppliedForce<D>>; 7] = [
        vec![apart.clone().into(), align.clone().into(), gather.clone().weight(3.0).into()],
        vec![
            gather.clone().into(),
            align.clone().into(),
            apart.clone().curve(curve.clone()).into(),
        ],
        vec![align.clone().fov(3.0).into(), apart.clone().fov(3.0).curve(curve.clone()).into()],
        vec![apart.clone().max_neighbours(2).into(), align.clone().max_neighbours(2).into()],
        vec![
            apart.clone().of("hawks").region(region).into(),
            align.clone().of("hawks").region(region).into(),
        ],
        // These differ, and so must not share.
        vec![
            apart.clone().into(),
            apart.clone().curve(curve).into(),
            align.clone().fov(3.0).into(),
        ],
        vec![apart.on("hawks").into(), align.into(), gather.of("hawks").into()],
    ];
    for (number, rules) in lists.iter().enumerate() {
        assert_eq!(hash_of_rules(rules, false), hash_of_rules(rules, true), "list {number}");
    }
}

#[test]
fn rules_that_share_a_scan_give_the_bits_that_they_would_alone() {
    check_shared_scans::<2>();
    check_shared_scans::<3>();
}

#[test]
fn any_curve_is_cut_off_at_the_radius() {
    let curves = [
        Curve::new().power(2.0).max(3.0),
        Curve::new().power(1.5).shift(1.0).ends(Ends::Flat),
        Curve::new().power(3.0).scale(0.5).shift(1.0).ends(Ends::Flat),
        Curve::new().power(0.0).ends(Ends::Raw),
        Curve::through([[0.0, 3.0], [2.0, 1.0], [9.0, 0.5]]),
    ];
    for curve in curves {
        let mut world = scatter::<2>(200, 30.0);
        world.add_force(Separation::new(5.0).curve(curve.clone())).unwrap();
        let cut = curve.cutoff(5.0);
        assert_totals(&world, |body| plain(&world, body, 5.0, &cut, |_| true)[0]);
    }
}

#[test]
fn neighbours_come_from_of_and_from_outside_the_region() {
    let is_in = |body: BodyView<'_, 2>, group: &str| body.groups()[0] == group;
    let rules = |world: &World2, body: BodyView<'_, 2>, group| -> Vector<2> {
        let counts = |other: BodyView<'_, 2>| is_in(other, group);
        plain(world, body, 8.0, &usual_curve(8.0), counts).into_iter().sum()
    };
    let mut world = scatter::<2>(600, 80.0);
    world.add_force(Flock::new(8.0).of("hawks").on("doves")).unwrap();
    world.add_force(Flock::new(8.0).on("hawks").region(Region::round([0.0; 2], 50.0))).unwrap();
    assert_totals(&world, |body| match is_in(body, "doves") || body.position().length() < 50.0 {
        true => rules(&world, body, "hawks"),
        false => Vector::ZERO,
    });
}

/// The pull on a body at the origin from one at distance 2.
fn pull_seen(speed: f32, bearing: f32, fov: f32) -> f32 {
    let mut world = World2::new();
    world.add_body(Body::at([0.0; 2]).velocity([speed, 0.0])).unwrap();
    world.add_body(Body::at(Vector::new([2.0, 0.0]).rotate(bearing))).unwrap();
    world.add_force(Cohesion::new(4.0).fov(fov)).unwrap();
    totals(&world)[0].length()
}

#[test]
fn a_field_of_view_has_a_soft_edge_and_opens_at_rest() {
    for (speed, bearing, fov, pull) in [
        (1.0, 0.0, PI, 1.5),
        (1.0, -1.3, PI, 1.5),
        (1.0, 1.6, PI, 0.0),
        (1.0, 2.0, 1.5 * PI, 1.5),
        (1.0, PI, TAU, 1.5),
        (0.0, PI, 1.0, 1.5),
    ] {
        assert_near(pull_seen(speed, bearing, fov), pull, 1e-5);
    }
    let by_bearing = (0..400).map(|at| pull_seen(1.0, 1.3 + at as f32 / 1000.0, PI));
    let by_speed = (0..400).map(|at| pull_seen(at as f32 / 4000.0, PI, PI));
    for sweep in [by_bearing.collect::<Vec<_>>(), by_speed.collect()] {
        assert!(sweep[0] > 1.49 && sweep[399] == 0.0);
        assert!(sweep.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.02));
    }
}

fn part_from_one_spot<const D: usize>(count: usize, rule: Separation) {
    let mut world = World::<D>::new();
    let ids: Vec<_> = (0..count).map(|_| world.add_body(Body::at([3.0; D])).unwrap()).collect();
    world.add_force(rule).unwrap();
    run(&mut world, 120);
    for (index, &a) in ids.iter().enumerate() {
        let gap = |&b| (position(&world, a) - position(&world, b)).length();
        assert!(ids[..index].iter().all(|b| gap(b) > 0.1));
    }
    assert_close(ids.iter().map(|&id| velocity(&world, id)).sum(), [0.0; D], 1e-2);
}

#[test]
fn bodies_on_one_spot_part_without_gaining_momentum() {
    for count in [2, 3, 20] {
        part_from_one_spot::<2>(count, Separation::new(2.0));
        part_from_one_spot::<3>(count, Separation::new(2.0).curve(Curve::new()));
    }
}

#[test]
fn a_neighbour_on_the_same_spot_counts_in_full() {
    let mut world = World2::new();
    world.add_body(Body::at([1.0; 2])).unwrap();
    world.add_body(Body::at([1.0; 2]).velocity([0.0, 3.0])).unwrap();
    world.add_force(Alignment::new(1.0)).unwrap();
    assert_eq!(totals(&world), [[0.0, 3.0].into(), [0.0, -3.0].into()]);
}

#[test]
fn a_dense_crowd_is_sampled_but_a_body_beside_it_stays_exact() {
    let mut world = scatter::<2>(4000, 1.0);
    let loner = world.add_body(Body::at([10.9, 2.2])).unwrap();
    let edge = world.add_body(Body::at([-9.996, 0.5])).unwrap();
    let outside = world.add_body(Body::at([0.5, -5.0])).unwrap();
    world.add_force(Separation::new(10.0).max_neighbours(100)).unwrap();
    let explanation = world.explain().unwrap();
    let error = |id| {
        let want = plain(&world, world.body(id).unwrap(), 10.0, &usual_curve(10.0), |_| true)[0];
        assert_ne!(want, Vector::ZERO);
        (explanation.total(id).unwrap() - want).length() / want.length()
    };
    assert!(error(loner) < 1e-3 && error(edge) < 1e-2, "{} {}", error(loner), error(edge));
    assert!((1e-4..0.05).contains(&error(outside)), "{}", error(outside));
}

#[test]
fn the_same_bits_on_any_threads_and_vector_width() {
    fn check<const D: usize>(side: f32) {
        let mut world = wrapped(scatter::<D>(20_000, side), side);
        world.add_force(Flock::new(10.0)).unwrap();
        let wary = Separation::new(25.0).curve(Curve::new().power(2.0).max(1.0)).fov(4.0);
        world.add_force(wary.max_neighbours(8).of("hawks").on("doves")).unwrap();
        let hash = |threads, simd| {
            let mut world = world.clone();
            world.set_simd(simd);
            on_threads(threads, || run(&mut world, 3));
            world.hash()
        };
        assert_eq!([hash(3, Simd::Auto), hash(1, Simd::Baseline)], [hash(1, Simd::Auto); 2]);
    }
    check::<2>(560.0);
    check::<3>(160.0);
}

#[test]
fn values_that_will_misbehave_are_warned_of() {
    let keys = |flock: Flock| {
        let mut world = scatter::<2>(200, 100.0);
        world.add_force(flock).unwrap();
        world.warnings().iter().map(|warning| warning.key).collect::<Vec<_>>()
    };
    assert!(keys(Flock::new(10.0).alignment(60.0)).is_empty());
    assert_eq!(keys(Flock::new(120.0)), ["radius"]);
    assert_eq!(keys(Flock::new(10.0).cohesion_radius(500.0)), ["cohesion_radius"]);
    assert_eq!(keys(Flock::new(10.0).curve(Curve::new().ends(Ends::Raw))), ["curve"]);
    assert_eq!(keys(Flock::new(10.0).alignment(200.0)), ["alignment"]);
}
