//! `pedestrian`, against what has been measured of people. The benchmark `pedestrians` does more.

use impel::forces::{FollowFlow, Navigate, Pedestrian};
use impel::{
    Body, BodyView, Bounds, BoundsKind, Event, Force, Random, Region, Vector, Wall, World2,
};

use crate::support::{assert_near, run};

fn person(at: [f32; 2]) -> Body<2> {
    Body::at(at).radius(0.2).mass(80.0).max_speed(1.34).max_force(400.0)
}

/// A corridor that is 4 m wide and wraps, with a share of its people going west.
fn corridor([columns, rows]: [u8; 2], length: f32, westward: f32) -> World2 {
    let (mut world, mut random) = (World2::new(), Random::new(1));
    world
        .set_bounds(Bounds::new(BoundsKind::Wrap, Region::boxed([0.0, -3.0], [length, 7.0])))
        .unwrap();
    for y in [0.0, 4.0] {
        world.add_wall(Wall::polyline([[0.0, y], [length, y]])).unwrap();
    }
    for (column, row) in (0..columns).flat_map(|column| (0..rows).map(move |row| (column, row))) {
        let x = (f32::from(column) + 0.5 * f32::from(row % 2) + random.between(0.15, 0.35))
            / f32::from(columns);
        let y = (f32::from(row) + random.between(0.45, 0.55)) / f32::from(rows);
        let group = if random.unit() < westward { "west" } else { "east" };
        world.add_body(person([x * length, y * 4.0]).group(group)).unwrap();
    }
    world.add_force(FollowFlow::new().x("1").on("east")).unwrap();
    if westward > 0.0 {
        world.add_force(FollowFlow::new().x("-1").on("west")).unwrap();
    }
    world.add_force(Pedestrian::new()).unwrap();
    world
}

#[test]
fn speed_falls_with_density_as_weidmann_found() {
    for size in [[8, 3], [12, 4], [16, 6], [21, 7]] {
        let mut world = corridor(size, 12.0, 0.0);
        run(&mut world, 900);
        let mut sum = 0.0;
        for _ in 0..60 {
            run(&mut world, 10);
            sum += world.bodies().map(|body| body.velocity().x()).sum::<f32>();
        }
        let count = world.body_count() as f32;
        assert_near(
            sum / count / 60.0,
            1.34 * (1.0 - libm::expf(-1.913 * (48.0 / count - 1.0 / 5.4))),
            0.12,
        );
    }
}

#[test]
fn opposing_streams_form_lanes() {
    let mut world = corridor([16, 4], 20.0, 0.5);
    // The share of those on one's own line who go one's own way.
    let order = |world: &World2| {
        let alike = |body: BodyView<'_, 2>| {
            let line = world
                .bodies()
                .filter(|other| (other.position().y() - body.position().y()).abs() < 0.2);
            line.clone().filter(|other| other.groups() == body.groups()).count() as f32
                / line.count() as f32
        };
        world.bodies().map(alike).sum::<f32>() / 64.0
    };
    assert!(order(&world) < 0.65);
    run(&mut world, 2400);
    assert!(order(&world) > 0.9, "{}", order(&world));
}

#[test]
fn doors_pass_people_at_the_measured_rate_and_those_who_wait_face_them() {
    for width in [0.8, 1.6] {
        let mut world = World2::new();
        let [left, right] = [-0.5, 0.5].map(|side| [side * width, 0.0]);
        world
            .add_wall(Wall::polyline([
                left,
                [-5.0, 0.0],
                [-5.0, 9.0],
                [5.0, 9.0],
                [5.0, 0.0],
                right,
            ]))
            .unwrap();
        for index in 0..70_u8 {
            let place = [0.7 * f32::from(index % 10) - 3.2, 0.7 * f32::from(index / 10) + 2.0];
            world.add_body(person(place).face_velocity(true)).unwrap();
        }
        world.add_force(Navigate::new([0.0, -5.0]).within(3.0).leave(true)).unwrap();
        world.add_force(Pedestrian::new()).unwrap();
        let (mut times, mut facing, mut backward) = (Vec::new(), Vec::new(), 0);
        while world.body_count() > 0 && world.time() < 100.0 {
            run(&mut world, 1);
            times.extend(
                world.events().iter().filter(|it| matches!(it, Event::Arrive(_))).map(Event::time),
            );
            let is_waiting = |body: &BodyView<'_, 2>| {
                body.velocity().length() < 0.3 && body.position().y() > 1.5
            };
            let backs_away = |body: &BodyView<'_, 2>| {
                body.position().y() > 0.0 && body.velocity().dot(body.position().direction()) > 0.2
            };
            backward += world.bodies().filter(backs_away).count();
            let waiting = world.bodies().filter(is_waiting).filter(|_| world.time() > 2.0);
            facing.extend(
                waiting
                    .map(|body| body.heading().dot((Vector::ZERO - body.position()).direction())),
            );
        }
        assert!(backward < facing.len() / 50, "{backward} of {}", facing.len());
        assert_near(50.0 / (times[60] - times[10]) / f64::from(width), 1.65, 0.4);
        assert!(
            facing.iter().filter(|&&cosine| cosine > 0.8).count() as f32
                > 0.95 * facing.len() as f32
        );
    }
}
