//! Queries whose answers can be worked out by hand.

use impel::params::Value;
use impel::{
    Body, BodyId, BodyView, Bounds, BoundsKind, Filter, Params, Party, Ray, Region, Vector, Wall,
    World2, forces,
};

use crate::support::*;

/// Bodies of radius 0.25 at x = 0, 1, 2 and so on, in the groups "even" and "odd".
fn row_of(count: usize) -> (World2, Vec<BodyId>) {
    let mut world = World2::new();
    let body = |x: usize| Body::at([x as f32, 0.0]).radius(0.25).group(["even", "odd"][x % 2]);
    let ids = (0..count).map(|x| world.add_body(body(x)).unwrap()).collect();
    (world, ids)
}

fn nearest(world: &World2, point: [f32; 2], filter: &Filter) -> Option<(BodyId, f32)> {
    world.nearest(point, filter).map(|(body, distance)| (body.id(), distance))
}

#[test]
fn a_filter_can_be_given_as_a_value() {
    let (world, ids) = row_of(9);
    let table = Value::table([("group", "odd".into()), ("range", 2.0.into())]);
    let filter = Filter::from_value(&table).unwrap();
    assert_eq!(nearest(&world, [4.0, 0.0], &filter), Some((ids[3], 0.75)));
    assert_eq!(nearest(&world, [4.0, 0.0], &filter.clone().skip(ids[3])), Some((ids[5], 0.75)));
    assert_eq!(nearest(&world, [9.25, 0.0], &filter), Some((ids[7], 2.0)));
    assert_eq!(nearest(&world, [9.5, 0.0], &filter), None);
    let error = Filter::from_value(&table.with("range", Some((-1.0).into()))).unwrap_err();
    assert!(error.to_string().contains("range"), "{error}");
}

#[test]
fn numbers_that_are_not_finite_find_nothing_or_everything() {
    let (world, ids) = row_of(100);
    let (all, endless) = (Filter::new(), f32::INFINITY);
    // Often enough that the index is sorted on the way.
    for _ in 0..4 {
        for bad in [[f32::NAN, 0.0], [endless, 0.0]] {
            assert!(world.nearest(bad, &all).is_none() && world.k_nearest(bad, 3, &all).is_empty());
            assert_eq!(world.within_ball(bad, 9.0, &all).len(), 0);
        }
        assert_eq!(world.within_ball([0.0; 2], f32::NAN, &all).len(), 0);
        assert_eq!(world.within_box([f32::NAN; 2], [9.0; 2], &all).len(), 0);
        assert_eq!(nearest(&world, [0.0; 2], &Filter::new().range(f32::NAN)), None);
        assert_eq!(world.within_ball([0.0; 2], endless, &all).len(), 100);
        assert_eq!(world.within_box([89.5, -endless], [endless; 2], &all).len(), 10);
        // From so far away, every distance rounds to the same number.
        assert_eq!(nearest(&world, [3e38, 0.0], &all), Some((ids[0], 3e38)));
    }
}

#[test]
fn a_filter_hides_bodies_from_a_ray_but_not_walls() {
    let (mut world, ids) = row_of(4);
    let wall = world.add_wall(Wall::polyline([[6.0, -1.0], [6.0, 1.0]])).unwrap();
    let ray = Ray::new([-1.0, 0.0], [1.0, 0.0]);
    let first = |filter| world.cast_among(ray, &filter).map(|found| (found.other, found.distance));
    assert_eq!(first(Filter::new().group("odd")), Some((Party::Body(ids[1]), 1.75)));
    assert_eq!(first(Filter::new().group("odd").skip(ids[1])), Some((Party::Body(ids[3]), 3.75)));
    assert_eq!(first(Filter::new().group("nobody")), Some((Party::Wall(wall), 7.0)));
    assert_eq!(first(Filter::new().group("nobody").range(6.5)), None);
}

#[test]
fn a_wrapping_ray_goes_once_round() {
    let mut world = World2::new();
    world.set_bounds(Bounds::new(BoundsKind::Wrap, Region::boxed([0.0; 2], [10.0; 2]))).unwrap();
    let ball = world.add_body(Body::at([2.0, 5.0]).radius(1.0)).unwrap();
    let wall = world.add_wall(Wall::polyline([[4.0, 7.0], [4.0, 9.0]])).unwrap();
    let ray = |height: f32| Ray::new([8.0, height], [1.0, 0.0]);
    assert_eq!(world.cast(ray(5.0)), None);
    let found = world.cast(ray(5.0).wrapping()).unwrap();
    assert_eq!((found.other, found.distance), (Party::Body(ball), 3.0));
    assert_close(found.point, [1.0, 5.0], 1e-6);
    let found = world.cast(ray(8.0).wrapping()).unwrap();
    assert_eq!((found.other, found.distance), (Party::Wall(wall), 6.0));
    assert_eq!(world.cast(ray(1.0).wrapping()), None);
}

#[test]
fn threads_may_query_one_world_at_once() {
    let (world, ids) = row_of(2000);
    std::thread::scope(|scope| {
        for (group, first) in [("even", 0), ("odd", 1), ("even", 0), ("odd", 1)] {
            let (world, ids, filter) = (&world, &ids, Filter::new().group(group));
            scope.spawn(move || {
                for x in (first..2000).step_by(2) {
                    assert_eq!(nearest(world, [x as f32, 1.0], &filter), Some((ids[x], 0.75)));
                }
            });
        }
    });
}

#[test]
fn a_force_may_cast_among_bodies_on_many_threads() {
    let (mut world, ids) = row_of(9000);
    let odd = Filter::new().group("odd");
    let feeler = forces::from_fn(move |body, context| {
        let ray = Ray::new(body.position(), [1.0, 0.0]).cast_by(body.id());
        Vector::new([0.0, context.cast_among(ray, &odd).map_or(0.0, |found| found.distance)])
    });
    world.add_force(feeler).unwrap();
    on_threads(3, || run(&mut world, 1));
    for (x, &id) in ids.iter().enumerate().take(8999) {
        assert_near(velocity(&world, id).y() * 60.0, [0.75, 1.75][x % 2], 1e-3);
    }
}

#[test]
fn a_clone_and_its_original_do_not_share_an_index() {
    let (mut world, ids) = row_of(100);
    let within =
        |world: &World2| Vec::from_iter(world.bodies_within([50.0, 0.0], 0.5).map(BodyView::id));
    (0..20).for_each(|_| assert_eq!(within(&world), [ids[50]]));
    let mut clone = world.clone();
    clone.set_position(ids[3], [50.0, 0.0]).unwrap();
    world.set_position(ids[4], [50.0, 0.0]).unwrap();
    assert_eq!((within(&clone), within(&world)), (vec![ids[3], ids[50]], vec![ids[4], ids[50]]));
    world.clone_from(&clone);
    assert_eq!(within(&world), [ids[3], ids[50]]);
}

#[test]
fn a_ray_passes_through_a_sensor_unless_the_filter_names_it() {
    let mut world = World2::new();
    let coin = Body::at([2.0, 0.0]).radius(0.5).group("coins").sensor(true).collide(true);
    let coin = world.add_body(coin).unwrap();
    let rock = world.add_body(Body::at([5.0, 0.0]).radius(0.5)).unwrap();
    let ray = Ray::new([0.0, 0.0], [1.0, 0.0]);
    assert_eq!(world.cast(ray).unwrap().other, Party::Body(rock));
    let coins = Filter::new().group("coins");
    assert_eq!(world.cast_among(ray, &coins).unwrap().other, Party::Body(coin));
    assert_eq!(nearest(&world, [0.0, 0.0], &Filter::new()), Some((coin, 1.5)));
}

#[test]
fn a_group_is_listed_in_order_of_id_with_no_step_after_an_edit() {
    let (mut world, ids) = row_of(6);
    world.remove_body(ids[3]).unwrap();
    world.edit_body(ids[2], |body| body.group(["odd", "even", "odd"])).unwrap();
    let late = world.add_body(Body::new().group("odd")).unwrap();
    let odd = Vec::from_iter(world.bodies_in("odd").map(BodyView::id));
    assert_eq!(odd, [ids[1], ids[2], ids[5], late]);
    assert!(world.bodies().all(|body| body.is_in("odd") == odd.contains(&body.id())));
    assert_eq!(world.bodies_in("none").count(), 0);
}
