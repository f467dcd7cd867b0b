//! A sensor reports each crossing once, and changes nothing.

use impel::{Body, Party, Random, Wall, World2, World3};

use super::{ball, boxed, crossings, floor};
use crate::support::*;

#[test]
fn a_line_is_reported_once_even_from_a_step_that_ends_on_it_or_at_a_joint() {
    let mut world = World2::new();
    let line =
        world.add_wall(Wall::polyline([[-9.0, 0.0], [0.0, 0.0], [9.0, 0.0]]).sensor(true)).unwrap();
    let id = world.add_body(ball([0.0, -3.0], [0.0, 60.0], 2.0)).unwrap();
    let [crossing] = &crossings(&mut world, 10)[..] else { panic!("expected one crossing") };
    assert_eq!((crossing.body, crossing.other, crossing.entering), (id, Party::Wall(line), true));
    assert_near(crossing.time, 0.05, 1e-6);
    assert_close(position(&world, id), [0.0, 7.0], 1e-5);
}

#[test]
fn a_bullet_enters_and_leaves_a_solid_within_a_step() {
    for sensor in [Wall::round([0.0; 3], 1.0), Wall::boxed([-1.0; 3], [1.0; 3])] {
        let mut world = World3::new();
        world.add_wall(sensor.sensor(true)).unwrap();
        world.add_body(ball([0.0, 0.0, -10.0], [0.0, 0.0, 6000.0], 0.5)).unwrap();
        let [enter, leave] = &crossings(&mut world, 2)[..] else {
            panic!("expected two crossings")
        };
        assert_eq!((enter.entering, leave.entering), (true, false));
        assert_close(enter.point, [0.0, 0.0, -1.0], 1e-4);
        assert_near(leave.time, 11.0 / 6000.0, 1e-7);
    }
}

#[test]
fn a_sensor_sees_both_legs_of_a_bounce() {
    let mut world = World2::new();
    world.add_wall(floor()).unwrap();
    world.add_wall(floor().position([0.0, 1.0]).sensor(true)).unwrap();
    world.add_body(ball([0.0, 5.0], [0.0, -600.0], 0.0)).unwrap();
    assert_eq!(crossings(&mut world, 1).len(), 2);
}

#[test]
fn entering_and_leaving_alternate_however_a_loop_is_wound_or_moves() {
    let square = [[3.0, 3.0], [3.0, 7.0], [7.0, 7.0], [7.0, 3.0]];
    for spin in [0.0, 2.0] {
        let (mut world, mut random) = (World2::new(), Random::new(4));
        world.set_bounds(boxed(impel::BoundsKind::Bounce, [10.0; 2])).unwrap();
        world.add_wall(Wall::polyline(square).closed(true).sensor(true).spin(spin)).unwrap();
        for _ in 0..100 {
            let velocity = random.direction() * random.between(1.0, 300.0);
            world.add_body(Body::at([1.0, 1.0]).velocity(velocity)).unwrap();
        }
        let (crossed, mut inside) = (crossings(&mut world, 300), [false; 100]);
        assert!(crossed.len() > 1000);
        for crossing in crossed {
            let was_inside = &mut inside[crossing.body.number() as usize];
            assert_ne!(std::mem::replace(was_inside, crossing.entering), crossing.entering);
        }
    }
}
