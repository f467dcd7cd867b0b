//! Forces that go one way between groups match a plain loop.

use impel::forces::{Method, Pair, Species};
use impel::{AppliedForce, Body, BodyView, Curve, Ends, Force, Random, Simd, Vector, World};

use crate::support::{on_threads, run};

const GROUPS: [&str; 4] = ["a", "b", "c", "none"];
const MATRIX: [[f32; 3]; 3] = [[1.0, -0.5, 0.2], [0.7, 0.0, -1.0], [-0.3, 0.4, 0.9]];

fn cloud<const D: usize>(force: impl Into<AppliedForce<D>>) -> World<D> {
    let (mut world, mut random) = (World::new(), Random::new(1));
    for index in 0..1200 {
        world.add_body(Body::at(random.in_ball() * 12.0).group(GROUPS[index % 4])).unwrap();
    }
    world.add_force(force).unwrap();
    world
}

fn group<const D: usize>(body: BodyView<'_, D>) -> usize {
    body.id().number() as usize % 4
}

/// The r.m.s. error as a share of the r.m.s. force. `law` takes two groups and a distance, and gives the pull.
fn error<const D: usize>(world: &World<D>, law: impl Fn(usize, usize, f32) -> f32) -> f32 {
    let (explanation, mut misses, mut sizes) = (world.explain().unwrap(), 0.0, 0.0);
    for body in world.bodies().take(100) {
        let others = world.bodies().filter(|other| other.id() != body.id());
        let want = others.fold(Vector::ZERO, |sum, other| {
            let offset = other.position() - body.position();
            sum + offset.direction() * law(group(body), group(other), offset.length())
        });
        misses += (explanation.total(body.id()).unwrap() - want).length_squared();
        sizes += want.length_squared();
    }
    (misses / sizes).sqrt()
}

fn species() -> Species {
    Species::new(["a", "b", "c"], 4.0, 3.0).core(0.25).matrix(MATRIX)
}

#[test]
fn species_follow_their_matrix() {
    let law = |own: usize, other: usize, distance: f32| match distance {
        _ if own == 3 || other == 3 || distance >= 4.0 => 0.0,
        ..1.0 => 3.0 * (distance - 1.0),
        _ => 3.0 * MATRIX[own][other] * (1.0 - (distance - 2.5).abs() / 1.5),
    };
    assert!(error(&cloud::<2>(species()), law) < 1e-4 && error(&cloud::<3>(species()), law) < 1e-4);
}

#[test]
fn pair_goes_one_way_by_every_method() {
    let law = |reach: f32| {
        move |own: usize, other: usize, distance: f32| {
            let acts = own < 2 && (1..3).contains(&other) && distance < reach;
            if acts { 2.0 / (distance + 1.0) } else { 0.0 }
        }
    };
    let curve = Curve::new().power(1.0).shift(1.0);
    fn pair<const D: usize>(curve: Curve, method: Method) -> AppliedForce<D> {
        Pair::new(2.0).curve(curve).method(method).of(["b", "c"]).on(["a", "b"]).into()
    }
    assert!(error(&cloud::<2>(pair(curve.clone(), Method::Exact)), law(99.0)) < 1e-4);
    assert!(error(&cloud::<3>(pair(curve.clone(), Method::Tree)), law(99.0)) < 0.01);
    assert!(
        error(&cloud::<2>(pair(curve.cutoff(3.0).ends(Ends::Raw), Method::Auto)), law(3.0)) < 1e-4
    );
}

#[test]
fn species_give_the_same_bits_on_any_threads_and_vectors() {
    let hashes = [(1, Simd::Baseline), (3, Simd::Auto)].map(|(threads, simd)| {
        let mut world = cloud::<2>(species());
        world.set_simd(simd);
        on_threads(threads, || run(&mut world, 20));
        world.hash()
    });
    assert_eq!(hashes[0], hashes[1]);
}
