//! Queries and sensors go by a shape's outline, and not by the disc around it.

use impel::{Event, Filter, Party, Ray, Spring, World2};

use super::{add_box, dead, on_ground};
use crate::support::{assert_close, assert_near, run};

#[test]
fn casts_and_searches_see_a_plank() {
    let mut world = World2::new();
    let plank = add_box(&mut world, [0.0, 0.0], [8.0, 0.2], dead());
    let found = world.cast(Ray::new([1.0, 3.0], [0.0, -1.0])).unwrap();
    assert_eq!(found.other, Party::Body(plank));
    assert_close(found.point, [1.0, 0.1], 1e-5);
    assert!(world.cast(Ray::new([-9.0, 0.5], [1.0, 0.0])).is_none());
    assert_near(world.nearest_body([1.0, 3.0]).unwrap().1, 2.9, 1e-5);
    assert_near(world.nearest_body([1.0, 0.05]).unwrap().1, -0.05, 1e-5);
    assert_eq!([2.8, 3.0].map(|radius| world.bodies_within([1.0, 3.0], radius).count()), [0, 1]);
    assert_eq!(
        [0.2, 0.05].map(|low| world.within_box([0.0, low], [1.0, 1.0], &Filter::new()).len()),
        [0, 1]
    );
}

#[test]
fn touching_knows_floors_crates_and_bridges() {
    let mut world = on_ground(1.0);
    let plank = add_box(&mut world, [0.0, 0.1], [8.0, 0.2], dead());
    let [rider, flier] =
        [0.7, 2.0].map(|y| world.add_body(dead().position([y, y]).radius(0.5)).unwrap());
    let posts = [0.0, 4.0]
        .map(|x| world.add_body(dead().position([x, 1.45]).radius(0.05).fixed()).unwrap());
    world.add_spring(Spring::between(posts[0], posts[1]).rigid(true).solid(true)).unwrap();
    run(&mut world, 10);
    let touched =
        |id| Vec::from_iter(world.touching(id).iter().map(|it| (it.other, it.normal.y().round())));
    let floor = Party::Wall(world.walls().next().unwrap().id());
    assert_eq!(touched(plank), [(floor, 1.0), (Party::Body(rider), -1.0)]);
    assert_eq!(touched(rider), [(Party::Body(plank), 1.0)]);
    assert_eq!(touched(flier), [(Party::Body(posts[0]), 1.0)]);
}

#[test]
fn a_thin_shape_senses_only_what_crosses_it_at_any_speed() {
    let mut world = World2::new();
    add_box(&mut world, [0.0, 0.0], [0.1, 8.0], dead().sensor(true).fixed());
    world.add_body(dead().position([1.0, -9.0]).velocity([0.0, 600.0]).radius(0.2)).unwrap();
    let runner =
        world.add_body(dead().position([-5.0, 3.0]).velocity([600.0, 0.0]).radius(0.2)).unwrap();
    world.advance(0.05).unwrap();
    let crossing = |event: &Event<2>| {
        if let Event::Cross(it) = event { Some((it.body, it.entering)) } else { None }
    };
    assert_eq!(
        Vec::from_iter(world.events().iter().filter_map(crossing)),
        [(runner, true), (runner, false)]
    );
}
