//! Queries, against hand arithmetic and against trying every segment.

use impel::{Body, BoundsKind, Party, Random, Ray, Vector, Wall, World2, sweep_segment};

use super::{boxed, floor};
use crate::support::*;

#[test]
fn a_ray_meets_the_first_of_bodies_walls_and_bounds() {
    let mut world = World2::new();
    world.set_bounds(boxed(BoundsKind::Bounce, [50.0; 2])).unwrap();
    let shooter = world.add_body(Body::at([5.0, 5.0]).radius(1.0)).unwrap();
    let target = world.add_body(Body::at([15.0, 5.0]).radius(2.0)).unwrap();
    world.add_wall(Wall::round([10.0, 5.0], 1.0).sensor(true)).unwrap();
    let wall = world.add_wall(Wall::boxed([20.0, 0.0], [21.0, 9.0]).on(target)).unwrap();
    let ray = Ray::new([1.0, 5.0], [7.0, 0.0]);
    let first = |ray| world.cast(ray).map(|found| (found.other, found.distance));
    assert_eq!(first(ray), Some((Party::Body(shooter), 3.0)));
    assert_eq!(first(ray.cast_by(shooter).radius(0.5)), Some((Party::Body(target), 11.5)));
    assert_eq!(first(ray.past_bodies()), Some((Party::Wall(wall), 19.0)));
    assert_eq!(first(ray.past_bodies().cast_by(shooter)), Some((Party::Bounds, 49.0)));
    assert_eq!(first(ray.reach(2.9)), None);
    assert_eq!(first(Ray::new([1.0, 5.0], [0.0, 0.0])), None);
    assert_eq!(first(Ray::new([f32::NAN, 5.0], [1.0, 0.0])), None);
}

#[test]
fn nearness_goes_by_surfaces_and_across_a_seam() {
    let mut world = World2::new();
    assert!(world.nearest_body([0.0, 0.0]).is_none() && world.nearest_wall([0.0, 0.0]).is_none());
    world.set_bounds(boxed(BoundsKind::Wrap, [50.0; 2])).unwrap();
    let small = world.add_body(Body::at([4.0, 5.0])).unwrap();
    let large = world.add_body(Body::at([46.0, 5.0]).radius(3.0)).unwrap();
    assert_eq!(
        world.nearest_body([1.0, 5.0]).map(|(body, distance)| (body.id(), distance)),
        Some((large, 2.0))
    );
    let within =
        |radius| world.bodies_within([1.0, 5.0], radius).map(|body| body.id()).collect::<Vec<_>>();
    assert_eq!((within(2.5), within(3.0)), (vec![large], vec![small, large]));

    world.add_wall(floor()).unwrap();
    let disc = world.add_wall(Wall::round([0.0, 0.0], 2.0).position([9.0, 9.0])).unwrap();
    let found = world.nearest_wall([9.5, 9.0]).unwrap();
    assert_eq!((found.other, found.distance), (Party::Wall(disc), -1.5));
    assert_close(found.point, [11.0, 9.0], 0.0);
}

#[test]
fn the_index_agrees_with_trying_every_segment() {
    let (mut world, mut random) = (World2::new(), Random::new(8));
    for _ in 0..70 {
        let start = random.in_ball() * 100.0;
        let points: Vec<_> =
            (0..30).map(|step| start + random.in_ball() * step as f32 * 0.3).collect();
        world.add_wall(Wall::polyline(points).spin(random.between(-1.0, 1.0))).unwrap();
    }
    run(&mut world, 30);
    let lines: Vec<Vec<_>> = world.walls().map(|wall| wall.paths().flatten().collect()).collect();
    let segments = || lines.iter().flat_map(|line| line.windows(2)).map(|ends| [ends[0], ends[1]]);
    for _ in 0..100 {
        let (from, direction): (Vector<2>, Vector<2>) =
            (random.in_ball() * 120.0, random.direction());
        let distance = |[a, b]: [Vector<2>; 2]| {
            let share = ((from - a).dot(b - a) / (b - a).length_squared()).clamp(0.0, 1.0);
            (from - a - (b - a) * share).length()
        };
        assert_near(
            world.nearest_wall(from).unwrap().distance,
            segments().map(distance).fold(1e9, f32::min),
            1e-3,
        );

        let shares =
            segments().filter_map(|ends| sweep_segment(from, from + direction * 300.0, 0.3, ends));
        let expected = shares.map(|(share, _)| 300.0 * share).fold(1e9, f32::min);
        let found =
            world.cast(Ray::new(from, direction).radius(0.3)).map_or(1e9, |found| found.distance);
        assert_near(found, expected, 1e-2);
    }
}

#[test]
fn the_plain_sweep_handles_ends_misses_and_parallel_motion() {
    let segment = [[0.0, 0.0], [10.0, 0.0]];
    let (share, normal) = sweep_segment([-0.6, 4.8], [-0.6, -3.2], 1.0, segment).unwrap();
    assert_near(share, 0.5, 1e-6);
    assert_close(normal, [-0.6, 0.8], 1e-6);
    assert_eq!(
        sweep_segment([5.0, -1.0], [5.0, 3.0], 0.0, segment),
        Some((0.25, [0.0, -1.0].into()))
    );
    assert_eq!(sweep_segment([1.0, 1.0], [9.0, 1.0], 1.0, segment), None);
    assert_eq!(sweep_segment([5.0, 0.5], [5.0, 3.0], 1.0, segment), None);
    assert_eq!(sweep_segment([-1.1, 5.0], [-1.1, -5.0], 1.0, segment), None);
}
