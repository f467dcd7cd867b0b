//! What a body is touching.

use impel::forces::Gravity;
use impel::{Body, BoundsKind, Party, Wall, World2};

use super::bounded;
use crate::support::{assert_close, run};

#[test]
fn a_ball_at_rest_in_a_corner_touches_both_sides_and_what_lies_on_it() {
    for (radius, shift) in [(0.5, 0.0), (0.0, 0.0), (0.5, 3000.0), (0.0, 3000.0)] {
        let mut world = World2::new();
        let points = [[shift, 9.0], [shift, 0.0], [shift + 9.0, 0.0]];
        let corner = world.add_wall(Wall::polyline(points).restitution(0.0)).unwrap();
        world.add_wall(Wall::round([shift, 0.0], 3.0).sensor(true)).unwrap();
        world.add_force(Gravity::new([-4.0, -10.0])).unwrap();
        let ball = Body::at([shift + 1.0, 1.0]).restitution(0.0).collide(true);
        let id = world.add_body(ball.clone().radius(radius)).unwrap();
        assert_eq!(world.touching(id), []);
        run(&mut world, 120);
        let [side, floor] = world.touching(id)[..] else { panic!("{:?}", world.touching(id)) };
        assert_eq!([side.other, floor.other], [Party::Wall(corner); 2]);
        assert_close(side.normal, [1.0, 0.0], 1e-5);
        assert_close(floor.point, [shift + radius, 0.0], 0.02);

        if radius > 0.0 {
            let upper = world.add_body(ball.radius(radius).position([shift + 0.5, 2.0])).unwrap();
            run(&mut world, 60);
            let last = world.touching(id)[2];
            assert_eq!(last.other, Party::Body(upper));
            assert_close(last.normal, [0.0, -1.0], 0.02);
            world.remove_body(upper).unwrap();
            assert_eq!((world.touching(id).len(), world.touching(upper).len()), (2, 0));
        }
    }
}

#[test]
fn it_heeds_groups_bounds_and_seams() {
    let ball = |x: f32| Body::at([x, 5.0, 5.0]).radius(0.5).collide(true);
    let mut world = bounded::<3>(BoundsKind::Wrap, 10.0);
    let id = world.add_body(ball(0.25)).unwrap();
    let across = world.add_body(ball(9.5)).unwrap();
    world.add_body(ball(0.5).collide(["others"])).unwrap();
    world.add_body(ball(0.5).collide(false)).unwrap();
    let [touch] = world.touching(id)[..] else { panic!("{:?}", world.touching(id)) };
    assert_eq!((touch.other, touch.distance, touch.normal.x()), (Party::Body(across), -0.25, 1.0));

    let mut world = bounded::<3>(BoundsKind::Clamp, 10.0);
    let id = world.add_body(ball(9.5)).unwrap();
    let [touch] = world.touching(id)[..] else { panic!("{:?}", world.touching(id)) };
    assert_eq!((touch.other, touch.normal.x()), (Party::Bounds, -1.0));
}
