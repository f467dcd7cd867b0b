//! Ids are stable and never reused, and a refused edit changes nothing.

use impel::forces::{Gravity, Radial};
use impel::{Body, ErrorKind, Force, Settings, Spring, World2, World3};

use crate::support::{assert_close, position, run, velocity};

#[test]
fn ids_outlive_the_removal_of_other_bodies() {
    let mut world = World2::new();
    let ids: Vec<_> = (0..50).map(|n| world.add_body(Body::at([n as f32, 0.0])).unwrap()).collect();
    ids.iter().step_by(2).for_each(|&id| world.remove_body(id).unwrap());
    for steps in [0, 1] {
        run(&mut world, steps);
        for (n, &id) in ids.iter().enumerate() {
            let x = world.body(id).map(|body| body.position().x());
            assert_eq!(x, (n % 2 == 1).then_some(n as f32));
        }
        assert_eq!(world.body_count(), 25);
    }
    assert_eq!(world.add_body(Body::new()).unwrap().number(), 50);
}

#[test]
fn a_stale_id_is_an_error_everywhere() {
    let mut world = World2::new();
    let gone = world.add_body(Body::new()).unwrap();
    world.remove_body(gone).unwrap();
    let other = world.add_body(Body::new()).unwrap();
    let outcomes = [
        world.remove_body(gone),
        world.set_position(gone, [1.0, 1.0]),
        world.set_velocity(gone, [1.0, 1.0]),
        world.apply_force(gone, [1.0, 1.0]),
        world.apply_impulse(gone, [1.0, 1.0]),
        world.edit_body(gone, |body| body),
        world.add_spring(Spring::between(gone, other).stiffness(1.0)).map(|_| ()),
    ];
    for outcome in outcomes {
        assert_eq!(outcome.unwrap_err().kind(), ErrorKind::NotFound);
    }
}

#[test]
fn a_bad_value_is_named_and_changes_nothing() {
    let mut world = World2::new();
    let ball = world.add_body(Body::at([1.0, 2.0]).name("ball").group("toys")).unwrap();
    let before = world.describe_body(ball);
    let mistakes = [
        ("mass", Body::new().mass(0.0)),
        ("mass", Body::new().mass(f32::NAN)),
        ("radius", Body::new().radius(-1.0)),
        ("position", Body::at([f32::INFINITY, 0.0])),
        ("velocity", Body::new().velocity([2e15, 0.0])),
    ];
    for (key, body) in mistakes {
        assert!(world.add_body(body.clone()).unwrap_err().to_string().contains(key));
        assert!(world.edit_body(ball, |_| body).unwrap_err().to_string().contains(key));
    }
    for clash in [Body::new().name("ball"), Body::new().name("toys"), Body::new().group("ball")] {
        assert!(world.add_body(clash).is_err());
    }
    assert_eq!((world.body_count(), world.describe_body(ball)), (1, before));
    assert!(World3::new().add_body(Body::new().spin(1.0)).is_err());
}

#[test]
fn the_body_cap_is_hard() {
    let mut world = World2::with_settings(Settings::new().max_bodies(2_usize)).unwrap();
    let first = world.add_body(Body::new()).unwrap();
    world.add_body(Body::new()).unwrap();
    assert_eq!(world.add_body(Body::new()).unwrap_err().kind(), ErrorKind::Limit);
    world.remove_body(first).unwrap();
    assert!(world.add_body(Body::new()).is_ok());
}

#[test]
fn a_lifetime_ends_on_its_step() {
    let mut world = World2::new();
    let spark = world.add_body(Body::new().lifetime(0.5)).unwrap();
    run(&mut world, 29);
    assert!(world.body(spark).is_some());
    run(&mut world, 1);
    assert!(world.body(spark).is_none());
}

#[test]
fn removing_a_body_takes_its_springs_and_its_pull() {
    let mut world = World2::new();
    let sun = world.add_body(Body::at([5.0, 0.0]).fixed()).unwrap();
    let moon = world.add_body(Body::new()).unwrap();
    let spring = world.add_spring(Spring::between(sun, moon).rest(1.0).stiffness(3.0)).unwrap();
    world.add_force(Radial::new(sun, 10.0)).unwrap();
    world.remove_body(sun).unwrap();
    assert!(world.spring(spring).is_none());
    run(&mut world, 5);
    assert_eq!((world.spring_count(), velocity(&world, moon).length()), (0, 0.0));
}

#[test]
fn a_body_feels_a_group_force_only_while_it_is_a_member() {
    let mut world = World2::new();
    world.declare("heavy");
    world.add_force(Gravity::new([0.0, -60.0]).on("heavy")).unwrap();
    let ball = world.add_body(Body::new()).unwrap();
    for group in ["light", "heavy", "light"] {
        world.edit_body(ball, |body| body.group(group)).unwrap();
        run(&mut world, 2);
    }
    assert_close(velocity(&world, ball), [0.0, -2.0], 1e-5);
}

#[test]
fn a_fixed_body_keeps_its_velocity_whatever_acts() {
    let mut world = World2::new();
    let lift = world.add_body(Body::new().velocity([0.0, 2.0]).damping(5.0).fixed()).unwrap();
    world.add_force(Gravity::new([0.0, -9.0])).unwrap();
    world.apply_impulse(lift, [7.0, 0.0]).unwrap();
    run(&mut world, 60);
    assert_close(position(&world, lift), [0.0, 2.0], 1e-5);
}
