//! Each body's own goal, and arriving there.

use impel::forces::{Arrive, Pursue, Seek};
use impel::params::Value;
use impel::{
    Arrival, Body, BodyTemplate, BoundsKind, Event, Goal, Params, Random, World, World2, World3,
};

use super::{bounded, events_of};
use crate::support::{assert_close, assert_near, position, rebuilt, run, velocity};

fn arrivals<const D: usize>(world: &mut World<D>, steps: usize) -> Vec<Arrival<D>> {
    let arrival = |event| if let Event::Arrive(arrival) = event { Some(arrival) } else { None };
    events_of(world, steps).into_iter().filter_map(arrival).collect()
}

fn unit<const D: usize>() -> Body<D> {
    Body::new().cruise(5.0).max_force(20.0)
}

#[test]
fn an_own_goal_gives_the_bits_of_a_target() {
    let prey = Body::at([4.0, 3.0, 1.0]).name("prey").fixed().velocity([0.0, 1.0, 0.0]);
    let forces: [[impel::AppliedForce<3>; 2]; 3] = [
        [Seek::own_goal().into(), Seek::new("prey").into()],
        [Arrive::own_goal().into(), Arrive::new("prey").into()],
        [Pursue::own_goal().into(), Pursue::new("prey").into()],
    ];
    for pair in forces {
        let [own, targeted] = pair.map(|force| {
            let mut world = World3::new();
            world.add_body(unit().goal("prey")).unwrap();
            world.add_body(prey.clone()).unwrap();
            world.add_force(force).unwrap();
            run(&mut world, 200);
            world.hash()
        });
        assert_eq!(own, targeted);
    }
}

#[test]
fn each_goal_is_reached_once_even_through_edits_and_saves() {
    let mut world = World2::new();
    let id = world.add_body(unit().goal([3.0, 0.0]).data(4)).unwrap();
    let drifter = world.add_body(Body::new().velocity([0.0, 1.0])).unwrap();
    world.add_force(Arrive::own_goal()).unwrap();
    let [first] = &arrivals(&mut world, 200)[..] else { panic!("it arrives once") };
    assert_eq!((first.body, first.data), (id, 4));
    assert_close(first.point, [2.95, 0.0], 1e-4);
    assert_eq!(velocity(&world, drifter).to_array(), [0.0, 1.0]);

    world.set_goal(id, [3.0, 0.0]).unwrap();
    world.edit_body(id, |body| body.mass(2.0)).unwrap();
    world = rebuilt(&world, World2::new());
    assert!(arrivals(&mut world, 10).is_empty() && world.body(id).unwrap().has_arrived());

    world.set_goal(id, [0.0, 0.0]).unwrap();
    assert!(!world.body(id).unwrap().has_arrived());
    assert_eq!(arrivals(&mut world, 200).len(), 1);
    assert_close(position(&world, id), [0.0, 0.0], 1e-3);
}

#[test]
fn a_top_speed_that_is_never_reached_does_not_bring_an_arrival_forward() {
    let mut world = World2::new();
    world.add_body(Body::new().max_speed(1e4).max_force(10.0).goal([9.0, 0.0])).unwrap();
    world.add_force(Arrive::own_goal()).unwrap();
    assert_close(arrivals(&mut world, 300)[0].point, [9.0, 0.0], 0.051);
}

#[test]
fn a_goal_is_reached_in_passing_in_a_bounce_and_across_a_seam() {
    let mut world = bounded::<2>(BoundsKind::Wrap, 100.0);
    let ball = Body::new().radius(0.5).velocity([600.0, 0.0]).collide(true);
    world.add_body(ball.clone().position([96.0, 10.0]).goal([2.5, 10.0])).unwrap();
    world.add_body(ball.position([50.0, 50.0]).goal("post")).unwrap();
    world.add_body(Body::at([55.0, 50.0]).name("post").radius(0.5).fixed().collide(true)).unwrap();
    let [bounce, pass] = &arrivals(&mut world, 1)[..] else { panic!("both arrive") };
    assert_near(bounce.time, 4.0 / 600.0, 1e-6);
    assert_near(pass.time, 6.0 / 600.0, 1e-6);
    assert_close(pass.point, [2.0, 10.0], 1e-4);
}

#[test]
fn a_name_follows_a_respawn_and_an_id_does_not() {
    let mut world = World2::new();
    let player = world.add_body(Body::at([9.0, 0.0]).name("player")).unwrap();
    let by_name = world.add_body(unit().goal("player")).unwrap();
    let by_id = world.add_body(unit().goal(player)).unwrap();
    world.add_force(Arrive::own_goal()).unwrap();
    world.remove_body(player).unwrap();
    run(&mut world, 5);
    assert_eq!(velocity(&world, by_name).length(), 0.0);

    let player = world.add_body(Body::at([0.0, 4.0]).name("player")).unwrap();
    run(&mut world, 200);
    assert_close(position(&world, by_name), [0.0, 4.0], 1e-3);
    assert_eq!((position(&world, by_id).length(), world.body(by_id).unwrap().goal()), (0.0, None));

    world.edit_body(player, |body| body.name("ghost").position([7.0, 7.0])).unwrap();
    run(&mut world, 60);
    assert_close(position(&world, by_name), [0.0, 4.0], 1e-3);
}

#[test]
fn a_bad_goal_is_refused_and_a_goal_needs_a_speed() {
    let mut world = World2::new();
    let id = world.add_body(Body::new().group("squad")).unwrap();
    world.add_body(Body::new().name("flag")).unwrap();
    world.add_force(Seek::own_goal()).unwrap();
    assert!(world.warnings()[0].message.contains("none of its bodies has a `goal`"));
    run(&mut world, 1);
    for (goal, fault) in [
        (Goal::from([f32::NAN, 0.0]), "finite"),
        ("flog".into(), "`flag`"),
        ("squad".into(), "is a group"),
    ] {
        let error = world.set_goal(id, goal).unwrap_err().to_string();
        assert!(error.contains("goal") && error.contains(fault), "{error}");
    }
    world.set_goal(id, "flag").unwrap();
    assert!(world.step().unwrap_err().to_string().contains("has no `max_speed`"));
    world.clear_goal(id).unwrap();
    run(&mut world, 1);
}

#[test]
fn a_template_draws_goals_from_ranges() {
    let range = Value::table([("between", [2.0, 3.0].into_iter().collect())]);
    let table =
        Value::table([("goal", Value::List(vec![7.0.into(), range.clone()])), ("cruise", range)]);
    let mut world = World2::new();
    let body = BodyTemplate::from_value(&table).unwrap().draw(&mut Random::new(1));
    let id = world.add_body(body).unwrap();
    let body = world.body(id).unwrap();
    let Some(Goal::Point(goal)) = body.goal() else { panic!("it has a point") };
    assert!(goal.x() == 7.0 && goal.y() > 2.0 && goal.y() < 3.0 && body.cruise() > 2.0);
}

#[test]
fn a_probe_goes_by_the_goal_of_its_model() {
    let mut world = World2::new();
    world.add_body(Body::new()).unwrap();
    world.add_body(unit().goal([0.0, 9.0])).unwrap();
    let force = world.add_force(Seek::own_goal().response(0.5)).unwrap();
    assert_close(world.probe(force).unwrap().field(&[[9.0, 9.0].into()])[0], [-10.0, 0.0], 1e-4);
}

#[test]
fn each_new_owner_of_a_name_is_arrived_at_once() {
    let mut world = World2::new();
    world.add_force(Arrive::own_goal()).unwrap();
    let chaser = world.add_body(unit().goal("player")).unwrap();
    for place in [[3.0, 0.0], [3.0, 9.0], [3.0, 9.0]] {
        let player = world.add_body(Body::at(place).name("player").radius(0.5)).unwrap();
        assert!(!world.body(chaser).unwrap().has_arrived());
        assert_eq!(arrivals(&mut world, 300).len(), 1);
        // Neither an edit nor a copy makes it another player.
        world.edit_body(player, |body| body.mass(2.0)).unwrap();
        world = World2::from_snapshot(&world.snapshot().unwrap()).unwrap();
        assert_eq!(arrivals(&mut world, 5), []);
        world.remove_body(player).unwrap();
    }
}
