use impel::forces::Gravity;
use impel::structures::Shape;
use impel::{Body, BodyId, Bounds, BoundsKind, Event, Motor, Region, Spring, Vector, Wall, World2};

use super::{G, add_box, dead, fastest, on_ground, with_gravity};
use crate::support::{INTEGRATORS, assert_close, assert_near, position, run, velocity, world_with};

/// A floor, under gravity that is tilted in its place.
fn slope(degrees: f32, floor: Wall<2>) -> (World2, Vector<2>) {
    let mut world = World2::new();
    let gravity = Vector::from([0.0, -G]).rotate(degrees.to_radians());
    world.add_force(Gravity::new(gravity)).unwrap();
    world.add_wall(floor).unwrap();
    (world, gravity)
}

/// `tan 26.6°` is 0.5. The seams of a floor, whatever it is made of, must not catch it.
#[test]
fn a_crate_holds_or_slides_as_coulomb_says() {
    let seamed = Wall::polyline((-4..40).map(|x| [0.5 * x as f32, 0.0]));
    for floor in
        [Wall::plane([0.0, 0.0], [0.0, 1.0]), Wall::boxed([-9.0, -1.0], [99.0, 0.0]), seamed]
    {
        for degrees in [26.0, 27.5, 40.0] {
            let (mut world, gravity) = slope(degrees, floor.clone().friction(0.5));
            let id = add_box(&mut world, [0.0, 0.5], [1.0, 1.0], dead());
            run(&mut world, 120);
            let speed = 2.0 * f32::max(gravity.x() + 0.5 * gravity.y(), 0.0);
            assert_close(velocity(&world, id), [speed, 0.0], 0.03);
            assert_near(world.body(id).unwrap().angle(), 0.0, 1e-3);
        }
    }
}

#[test]
fn a_crate_slides_from_one_line_onto_the_next() {
    for overlap in [-0.2, 0.0, 0.5] {
        let mut world = with_gravity();
        for left in [-5.0, 5.0] {
            world.add_wall(Wall::polyline([[left, 0.0], [left + 10.0 + overlap, 0.0]])).unwrap();
        }
        let id = add_box(&mut world, [0.0, 0.5], [2.0, 1.0], dead().velocity([5.0, 0.0]));
        run(&mut world, 120);
        assert_close(position(&world, id), [10.0, 0.5], 0.01);
    }
}

#[test]
fn a_crate_slides_over_a_row_of_others() {
    let mut world = with_gravity();
    (0..30).for_each(|place| {
        _ = add_box(&mut world, [place as f32, -0.5], [1.0, 1.0], dead().fixed())
    });
    let id = add_box(&mut world, [0.0, 0.5], [1.0, 1.0], dead().velocity([10.0, 0.0]));
    run(&mut world, 120);
    assert_close(position(&world, id), [20.0, 0.5], 0.01);
}

/// It tips when the slope passes its width over its height, which is 18.4°.
#[test]
fn a_tall_crate_tips_when_its_weight_passes_its_corner() {
    for (degrees, angle) in [(17.5, 0.0), (19.5, -std::f32::consts::FRAC_PI_2)] {
        let (mut world, _) = slope(degrees, Wall::plane([0.0, 0.0], [0.0, 1.0]).friction(1.0));
        let id = add_box(&mut world, [0.0, 1.5], [1.0, 3.0], dead());
        run(&mut world, 360);
        assert_near(world.body(id).unwrap().angle(), angle, 0.01);
    }
}

#[test]
fn tall_stacks_and_heavy_loads_stand() {
    for (count, load) in [(30, 1.0), (5, 100.0), (2, 1000.0)] {
        let mut world = on_ground(1.0);
        let mut add = |level: i32, mass: f32| {
            add_box(
                &mut world,
                [0.0, 0.5 + 1.01 * level as f32],
                [1.0, 1.0],
                dead().friction(0.6).mass(mass),
            )
        };
        (0..count - 1).for_each(|level| _ = add(level, 1.0));
        let top = add(count - 1, load);
        run(&mut world, 600);
        assert_close(position(&world, top), [0.0, count as f32 - 0.5], 0.05);
        assert_eq!(fastest(&world), 0.0);
    }
}

#[test]
fn a_crate_rests_under_every_integrator() {
    for integrator in INTEGRATORS {
        let mut world: World2 = world_with(integrator);
        world.add_force(Gravity::new([0.0, -G])).unwrap();
        world.add_wall(Wall::polyline([[-9.0, 0.0], [9.0, 0.0]])).unwrap();
        let id = add_box(&mut world, [0.0, 2.0], [1.0, 1.0], dead());
        let ball = world.add_body(dead().position([0.0, 4.0]).radius(0.25)).unwrap();
        run(&mut world, 120);
        assert_close(position(&world, id), [0.0, 0.5], 0.01);
        assert_close(position(&world, ball), [0.0, 1.25], 0.02);
    }
}

/// From a height of 4.5, it lands at the root of 90, and rises again to a quarter of that height.
#[test]
fn a_crate_that_lands_flat_makes_one_hit_and_does_not_spin() {
    let mut world = with_gravity();
    world.add_wall(Wall::plane([0.0, 0.0], [0.0, 1.0]).friction(1.0)).unwrap();
    let id = add_box(&mut world, [0.0, 5.0], [1.0, 1.0], Body::new().restitution(0.5));
    let (mut events, mut highest) = (Vec::new(), 0.0);
    for _ in 0..100 {
        world.step().unwrap();
        events.extend_from_slice(world.events());
        highest = if events.is_empty() { 0.0 } else { position(&world, id).y().max(highest) };
    }
    let [Event::Hit(hit)] = &events[..] else { panic!("{events:?}") };
    assert_near(hit.speed, 90_f32.sqrt(), 0.01);
    assert_close(hit.point, [0.0, 0.0], 1e-3);
    assert_near(highest, 0.5 + 4.5 / 4.0, 0.01);
    assert_near(world.body(id).unwrap().angle(), 0.0, 1e-4);
}

#[test]
fn a_dead_crate_does_not_bounce_off_another() {
    let mut world = on_ground(1.0);
    add_box(&mut world, [0.0, 0.5], [1.0, 1.0], dead());
    run(&mut world, 10);
    let id = add_box(&mut world, [0.0, 1.6], [1.0, 1.0], dead().velocity([0.0, -20.0]));
    for _ in 0..30 {
        world.step().unwrap();
        assert!(position(&world, id).y() < 1.52);
    }
}

#[test]
fn a_plank_lands_evenly_on_two_posts() {
    let mut world = with_gravity();
    [-1.5, 1.5].into_iter().for_each(|x| _ = world.add_wall(Wall::round([x, 0.0], 0.2)));
    let id = add_box(&mut world, [0.0, 2.0], [4.0, 0.2], dead());
    run(&mut world, 300);
    assert_close(position(&world, id), [0.0, 0.3], 0.02);
}

#[test]
fn an_outline_that_is_not_about_its_position_gets_a_warning() {
    for (corner, count) in [(0.0, 1), (-0.5, 0)] {
        let mut world = World2::new();
        let square =
            [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(|at| at.map(|part| part + corner));
        world.add_body(Body::new().outline(square)).unwrap();
        assert_eq!(world.warnings().len(), count);
    }
}

#[test]
fn a_cup_holds_a_ball_and_a_ring_hangs_on_a_peg() {
    let mut world = on_ground(1.0);
    let cup = [
        [-2.0, 0.0],
        [2.0, 0.0],
        [2.0, 2.0],
        [1.8, 2.0],
        [1.8, 0.2],
        [-1.8, 0.2],
        [-1.8, 2.0],
        [-2.0, 2.0],
    ];
    world.add_shape(Shape::polygon(cup).body(dead().mass(10.0))).unwrap();
    let ball = world.add_body(dead().position([0.0, 5.0]).radius(0.3)).unwrap();
    let hole = [[9.0, 4.0], [11.0, 4.0], [11.0, 6.0], [9.0, 6.0]];
    let ring = Shape::rectangle([8.8, 3.8], [11.2, 6.2]).holes([hole]).body(dead());
    let ring = world.add_shape(ring).unwrap().bodies[0];
    world.add_wall(Wall::round([10.0, 5.0], 0.1).friction(1.0)).unwrap();
    run(&mut world, 120);
    assert_close(position(&world, ball), [0.0, 0.5], 0.01);
    assert_close(position(&world, ring), [10.0, 4.1], 0.01);
}

#[test]
fn crates_that_start_in_each_other_ease_apart() {
    let mut world = World2::new();
    let ids =
        [[0.0, 0.0], [0.6, 0.2]].map(|center| add_box(&mut world, center, [1.0, 1.0], dead()));
    let ball = world.add_body(dead().position([-0.3, 0.0]).radius(0.1)).unwrap();
    run(&mut world, 120);
    let is_clear = |id| world.touching(id).iter().all(|touch| touch.distance > -0.01);
    assert!(ids.into_iter().chain([ball]).all(is_clear));
    assert_eq!(fastest(&world), 0.0);
}

#[test]
fn crates_meet_across_a_seam() {
    let mut world = World2::new();
    world
        .set_bounds(Bounds::new(BoundsKind::Wrap, Region::boxed([0.0, 0.0], [10.0, 10.0])))
        .unwrap();
    let ids = [(9.0, 2.0), (0.3, 0.0)]
        .map(|(x, speed)| add_box(&mut world, [x, 5.0], [1.0, 1.0], dead().velocity([speed, 0.0])));
    run(&mut world, 120);
    ids.into_iter().for_each(|id| assert_close(velocity(&world, id), [1.0, 0.0], 1e-3));
}

#[test]
fn a_shape_as_wide_as_a_wrapped_world_is_refused_but_a_plank_fits_a_corridor() {
    let bounds = |kind, size| Bounds::new(kind, Region::boxed([0.0, 0.0], size));
    let plank = || Body::new().outline([[-3.0, -0.1], [3.0, -0.1], [3.0, 0.1], [-3.0, 0.1]]);
    let mut world = World2::new();
    world.set_bounds(bounds(BoundsKind::Wrap, [6.0, 6.0])).unwrap();
    assert!(world.add_body(plank()).unwrap_err().to_string().contains("narrower than bounds"));

    world.set_bounds(bounds(BoundsKind::Wrap, [7.0, 7.0])).unwrap();
    world.add_body(plank().position([3.5, 1.0])).unwrap();
    let refusal = world.set_bounds(bounds(BoundsKind::Wrap, [6.0, 7.0])).unwrap_err();
    assert!(refusal.to_string().contains("narrower than bounds"));

    world.set_bounds(bounds(BoundsKind::Bounce, [20.0, 2.0])).unwrap();
}

#[test]
fn a_moving_floor_carries_a_crate_by_friction() {
    let mut world = with_gravity();
    world
        .add_wall(Wall::boxed([-50.0, -1.0], [50.0, 0.0]).velocity([3.0, 0.0]).friction(0.5))
        .unwrap();
    let id = add_box(&mut world, [0.0, 0.5], [1.0, 1.0], dead());
    run(&mut world, 18);
    assert_near(velocity(&world, id).x(), 0.5 * G * 0.3, 0.06);
    run(&mut world, 60);
    assert_close(velocity(&world, id), [3.0, 0.0], 1e-3);
}

/// Its wheels have the radius 0.4, and it is 1 high.
pub(super) fn add_car(world: &mut World2, mass: f32, motor: Motor) -> BodyId {
    let car = add_box(world, [0.0, 1.0], [2.4, 0.5], dead().mass(mass));
    for x in [-0.9, 0.9] {
        let wheel = world
            .add_body(dead().position([x, 0.6]).radius(0.4).mass(mass / 8.0).friction(1.0))
            .unwrap();
        let axle = Spring::between(car, wheel).a_offset([x, -0.4]).rest(0.0).rigid(true);
        world.add_spring(axle.motor(motor)).unwrap();
    }
    car
}

/// Two torques of 1 push with 5. The mass of 10 counts as 11, with the turning of the wheels.
#[test]
fn a_motor_drives_a_car_by_its_torque_up_to_its_speed() {
    let mut world = on_ground(1.0);
    let car = add_car(&mut world, 8.0, Motor::new(-5.0, 1.0));
    run(&mut world, 60);
    let before = velocity(&world, car).x();
    run(&mut world, 120);
    assert_near(velocity(&world, car).x() - before, 2.0 * 5.0 / 11.0, 0.01);
    run(&mut world, 240);
    assert_close(velocity(&world, car), [5.0 * 0.4, 0.0], 1e-3);
}

#[test]
fn a_motor_pushes_back_on_its_car() {
    let mut world = World2::new();
    let car = add_car(&mut world, 8.0, Motor::new(-5.0, 1.0));
    run(&mut world, 120);
    assert!(world.body(car).unwrap().spin() > 0.05);
    assert_near(world.totals().unwrap().angular_momentum[2], 0.0, 1e-3);
}

#[test]
fn an_outline_that_cannot_work_is_refused() {
    let refusal = |body: Body<2>| World2::new().add_body(body).unwrap_err().to_string();
    let square = Body::new().outline([[0.0, 0.0], [4.0, 0.0], [4.0, 4.0], [0.0, 4.0]]);
    assert!(
        refusal(Body::new().outline([[0.0, 0.0], [1.0, 1.0], [1.0, 0.0], [0.0, 1.0]]))
            .contains("crosses itself")
    );
    assert!(refusal(Body::new().outline([[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]])).contains("no area"));
    assert!(refusal(Body::new().outline([[0.0, 0.0], [1.0, 1.0]])).contains("three"));
    assert!(
        refusal(square.holes([[[5.0, 5.0], [6.0, 5.0], [5.0, 6.0]]]))
            .contains("inside the outline")
    );
}
