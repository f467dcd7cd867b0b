use impel::forces::{Constant, Gravity};
use impel::{Body, BodyId, Force, Party, Spring, Wall, WallId, World2, internal};

use super::{G, add_box, dead, with_gravity};
use crate::support::{assert_near, position, rebuilt, run};

struct Heap {
    world: World2,
    floor: WallId,
    prop: BodyId,
    lower: BodyId,
    upper: BodyId,
    aside: BodyId,
}

/// Two crates on a floor, and far off a ball on a fixed crate. All are asleep.
fn heap() -> Heap {
    let mut world = with_gravity();
    let floor = Wall::polyline([[-5.0, 0.0], [5.0, 0.0]]).friction(0.5).on("crates");
    let wood = dead().friction(0.5).group("crates");
    let [lower, upper] =
        [0.5, 1.5].map(|y| add_box(&mut world, [0.0, y], [1.0, 1.0], wood.clone()));
    let floor = world.add_wall(floor).unwrap();
    let prop = add_box(&mut world, [20.0, 0.5], [1.0, 1.0], dead().fixed());
    let aside = world.add_body(dead().position([20.0, 1.2]).radius(0.2).friction(0.5)).unwrap();
    run(&mut world, 90);
    assert!([lower, upper, aside].iter().all(|&id| world.is_asleep(id)));
    Heap { world, floor, prop, lower, upper, aside }
}

#[test]
fn whatever_would_move_a_sleeper_wakes_it_and_no_other() {
    let edits: [fn(&mut Heap) -> impel::Result<()>; 11] = [
        |it| it.world.remove_body(it.lower),
        |it| it.world.remove_wall(it.floor),
        |it| it.world.edit_wall(it.floor, |wall| wall.enabled(false)),
        |it| it.world.edit_wall(it.floor, |wall| wall.velocity([0.0, 1.0])),
        |it| it.world.set_position(it.lower, [3.0, 0.5]),
        |it| it.world.apply_impulse(it.upper, [3.0, 0.0]),
        |it| it.world.apply_force(it.upper, [300.0, 0.0]),
        |it| it.world.edit_body(it.lower, |body| body.collide(false)),
        |it| it.world.edit_body(it.lower, |body| body.group("ghosts")),
        |it| it.world.add_force(Constant::new([0.0, 20.0]).on(it.upper)).map(drop),
        |it| {
            it.world
                .add_body(
                    dead().position([-3.0, 1.5]).velocity([200.0, 0.0]).radius(0.1).mass(0.02),
                )
                .map(drop)
        },
    ];
    for (number, edit) in edits.into_iter().enumerate() {
        let mut heap = heap();
        let before = position(&heap.world, heap.upper);
        edit(&mut heap).unwrap();
        let mut copies = [
            rebuilt(&heap.world, World2::new()),
            World2::from_snapshot(&heap.world.snapshot().unwrap()).unwrap(),
        ];
        run(&mut heap.world, 20);
        assert!((position(&heap.world, heap.upper) - before).length() > 0.1, "edit {number}");
        assert!(heap.world.is_asleep(heap.aside), "edit {number}");
        for copy in &mut copies {
            run(copy, 20);
            assert_eq!(copy.hash(), heap.world.hash(), "edit {number}");
        }
    }
}

#[test]
fn a_fixed_body_or_a_new_spring_wakes_what_rests_on_it() {
    let Heap { mut world, prop, aside, upper, .. } = heap();
    world.set_position(prop, [30.0, 0.0]).unwrap();
    let hook = world.add_body(Body::at([0.0, 9.0]).fixed()).unwrap();
    world.add_spring(Spring::between(hook, upper).rest(0.0).stiffness(5.0)).unwrap();
    run(&mut world, 30);
    assert!(position(&world, aside).y() < 0.0 && position(&world, upper).y() > 3.0);
}

#[test]
fn a_sleeper_stays_put_and_its_floor_still_bears_its_weight() {
    let Heap { mut world, floor, upper, .. } = heap();
    internal::watch_impulses(&mut world, vec![Party::Wall(floor)]);
    let before = position(&world, upper);
    run(&mut world, 100);
    assert_eq!(position(&world, upper), before);
    let impulse: f64 = internal::take_impulses(&world).iter().map(|found| found.2).sum();
    assert_near(impulse * 60.0, 2.0 * G, 0.1);
}

#[test]
fn what_is_slow_but_not_at_rest_never_sleeps() {
    let mut world = World2::new();
    let drifter = add_box(&mut world, [0.0, 9.0], [1.0, 1.0], dead().velocity([1e-3, 0.0]));
    let roller = world.add_body(dead().position([0.0, 0.5]).radius(0.5).friction(1.0)).unwrap();
    world.add_wall(Wall::plane([0.0, 0.0], [0.0, 1.0]).friction(1.0)).unwrap();
    world.add_force(Gravity::new([G / 300.0, -G]).on(roller)).unwrap();
    run(&mut world, 600);
    assert_near(position(&world, drifter).x(), 0.01, 1e-5);
    // A disc rolls down with two thirds of the pull along the slope.
    assert_near(position(&world, roller).x(), 0.5 * (2.0 / 3.0) * (G / 300.0) * 100.0, 0.01);
}
