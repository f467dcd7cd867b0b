use impel::structures::{Chain, ChainIds};
use impel::{Event, Motor, Party, Spring, Vector, Wall, World, World2, World3};

use super::shapes::add_car;
use super::{dead, fastest, point, with_gravity};
use crate::support::{assert_near, position, run, velocity};

fn add_rope<const D: usize>(
    world: &mut World<D>,
    count: usize,
    ends: [Vector<D>; 2],
    is_pinned: bool,
) -> ChainIds {
    let chain = Chain::new(count, ends[0], ends[1], Spring::new().rigid(true).solid(true));
    let chain = chain.body(dead().radius(0.02).friction(1.0).damping(1.0));
    world.add_chain(chain.pin([0, -1].into_iter().filter(|_| is_pinned))).unwrap()
}

#[test]
fn a_ball_of_any_mass_and_speed_is_stopped_between_two_beads() {
    for (mass, speed) in [(0.1, 0.0), (0.1, 300.0), (0.1, 1e5), (100.0, 0.0), (100.0, 3000.0)] {
        let mut world: World2 = with_gravity();
        add_rope(&mut world, 6, [point(-5.0, 0.0), point(5.0, 0.0)], true);
        let ball = world
            .add_body(dead().position([0.1, 2.0]).velocity([0.0, -speed]).radius(0.1).mass(mass))
            .unwrap();
        for _ in 0..60 {
            world.step().unwrap();
            assert!(position(&world, ball).y() > -1.0, "{mass} at {speed}");
        }
    }
}

/// The ball that is struck is at rest as the step begins, and is far from the rod.
#[test]
fn a_ball_that_is_struck_toward_a_rod_does_not_pass_it() {
    let mut world = World2::new();
    add_rope(&mut world, 2, [point(0.0, -2.0), point(0.0, 2.0)], true);
    let ball = dead().radius(0.1).friction(0.1);
    world
        .add_body(ball.clone().position([-5.0, 0.0]).velocity([250.0, 0.0]).restitution(1.0))
        .unwrap();
    let struck = world.add_body(ball.position([-2.2, 0.0]).mass(0.01).restitution(1.0)).unwrap();

    run(&mut world, 1);
    assert!(position(&world, struck).x() < 0.0 && position(&world, struck).x() > -2.0);
}

/// A ball of mass 1 sticks a quarter of the way along a rod with a mass of 1 at each end. The rod gives
/// by `0.75² + 0.25²` there, so the impulse is `4 / 1.625`.
#[test]
fn a_blow_is_shared_between_the_ends_by_its_place() {
    let mut world = World2::new();
    let ends = [0.0, 4.0].map(|x| world.add_body(dead().position([x, 0.0]).radius(0.05)).unwrap());
    world.add_spring(Spring::between(ends[0], ends[1]).stiffness(1.0).solid(true)).unwrap();
    world.add_body(dead().position([1.0, 0.2]).velocity([0.0, -4.0]).radius(0.1)).unwrap();
    run(&mut world, 1);
    assert_near(velocity(&world, ends[0]).y(), -0.75 * 4.0 / 1.625, 0.01);
    assert_near(velocity(&world, ends[1]).y(), -0.25 * 4.0 / 1.625, 0.01);
    assert!(
        matches!(world.events(), [Event::Hit(hit)] if hit.body == ends[0] && matches!(hit.other, Party::Body(_)))
    );
}

#[test]
fn a_rope_hangs_on_a_peg_a_corner_or_the_end_of_a_line() {
    let pegs = [
        Wall::round([0.0, 0.0], 0.1),
        Wall::boxed([-0.1, -0.1], [0.1, 0.1]),
        Wall::polyline([[0.0, 0.1], [0.0, -0.5]]),
    ];
    for peg in pegs {
        let mut world: World2 = with_gravity();
        world.add_wall(peg.friction(1.0)).unwrap();
        add_rope(&mut world, 10, [point(-4.5, 0.5), point(4.5, 0.5)], false);
        run(&mut world, 600);
        assert_near(
            world.bodies().map(|body| body.position().y()).fold(f32::MIN, f32::max),
            0.12,
            0.5,
        );
    }
}

#[test]
fn a_rope_hangs_over_another_in_3d() {
    let mut world: World3 = with_gravity();
    add_rope(&mut world, 4, [[-3.0, 0.0, 0.0], [3.0, 0.0, 0.0]].map(Vector::new), true);
    let rope = add_rope(&mut world, 6, [[0.3, 1.0, -2.5], [0.3, 1.0, 2.5]].map(Vector::new), false);
    run(&mut world, 300);
    assert!(position(&world, rope.bodies[2]).y() > -0.6);
}

/// The wheels turn at 5 and have the radius 0.4, so with no slip the car makes 2.
#[test]
fn a_car_drives_over_a_bridge_far_lighter_than_itself() {
    for mass in [4.0, 100.0] {
        let mut world: World2 = with_gravity();
        let deck = Chain::new(
            30,
            [-4.0, 0.0],
            [16.0, 0.0],
            Spring::new().rigid(true).solid(true).rest(0.7),
        );
        world
            .add_chain(
                deck.body(dead().radius(0.08).friction(1.0).mass(0.3).damping(0.5)).pin([0, -1]),
            )
            .unwrap();
        let car = add_car(&mut world, mass, Motor::new(-5.0, 2.0 * mass));
        run(&mut world, 180);
        let before = position(&world, car).x();
        run(&mut world, 180);
        assert_near(position(&world, car).x() - before, 6.0, 0.15);
        assert!(fastest(&world) < 5.0);
    }
}
