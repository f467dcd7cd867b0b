//! Worlds that hold one of everything, and a way to tell whether two hold the same.

use impel::forces::{Arrive, Flock, Gravity, Seek, Wander};
use impel::internal::{self, Series};
use impel::params::{ParamType, Params, Value};
use impel::{
    Acts, Bend, Blob, Body, BodyId, Bounds, BoundsKind, Drive, Emitter, Force, Region, Settings,
    Spring, Vector, Wall, World,
};

use crate::support::run;

pub fn point<const D: usize>(x: f32, y: f32) -> Vector<D> {
    Vector::new([x, y]).resize()
}

/// A world that is under way, with gaps in every series of ids, and a row for every table of a snapshot.
pub fn everything<const D: usize>() -> World<D> {
    let mut world = World::with_settings(Settings::new().seed(7).hit_speed(0.1)).unwrap();
    let room = Region::boxed(Vector::new([-40.0; D]), Vector::new([40.0; D]));
    world.set_bounds(Bounds::new(BoundsKind::Bounce, room)).unwrap();
    add_pile(&mut world);
    add_links(&mut world);
    add_agents(&mut world);
    add_game(&mut world);
    run(&mut world, 20);
    world.edit_settings(|settings| settings.rate(50.0)).unwrap();
    run(&mut world, 9);
    world.advance(0.03).unwrap();
    world.apply_force(id(&world, "top"), point(3.0, 0.5)).unwrap();
    world.remove_body(id(&world, "boid/2")).unwrap();
    world
}

fn id<const D: usize>(world: &World<D>, name: &str) -> BodyId {
    world.body(name).unwrap().id()
}

fn add_pile<const D: usize>(world: &mut World<D>) {
    let gone = world.add_wall(Wall::round(point(0.0, 30.0), 1.0)).unwrap();
    world.remove_wall(gone).unwrap();
    let floor = Wall::boxed(Vector::new([-9.0; D]), Vector::from_fn(|axis| [9.0, 0.0, 9.0][axis]));
    world.add_wall(floor.name("floor").friction(0.5).color([9, 80, 200])).unwrap();
    world
        .add_wall(Wall::round(point(30.0, 30.0), 2.0).velocity(point(1.0, 0.0)).spin(1.0))
        .unwrap();
    if D == 2 {
        world.add_wall(Wall::polyline([point(20.0, 9.0), point(25.0, 8.5)]).sensor(true)).unwrap();
    }
    let stone = Body::new().radius(0.5).collide(true).restitution(0.0).group(["heavy", "stones"]);
    world.add_body(stone.clone().position(point(0.0, 0.5)).mass(3.0)).unwrap();
    world
        .add_body(stone.clone().position(point(0.0, 1.5)).name("top").color([255, 99, 0]))
        .unwrap();
    world.add_body(stone.position(point(20.0, -39.5)).velocity(point(2.0, 0.0))).unwrap();
    let bead = Body::at(point(-20.0, 9.0)).group("heavy").damping(0.1).lifetime(7.3);
    world.add_body(bead.rail([point(-20.0, 9.0), point(-30.0, 0.0)])).unwrap();
    let gone = world.add_force(Wander::new().on("stones").enabled(false).named("gone"));
    gone.into_iter().for_each(|id| drop(world.remove_force(id)));
    world.add_force(Gravity::new(point(0.0, -9.81)).on("heavy")).unwrap();
}

/// A tetrahedron in 3D and a quadrilateral in 2D, which hangs from a hook by a rod.
fn add_links<const D: usize>(world: &mut World<D>) {
    let hook = world.add_body(Body::at(point(0.0, 30.0)).fixed().name("hook")).unwrap();
    let corners = [[1.0, 28.0, 0.0], [0.0, 26.0, 0.0], [1.5, 25.0, 2.0], [3.0, 26.5, 0.0]];
    let [a, b, c, d] = corners.map(|corner| {
        world.add_body(Body::at(Vector::new(corner).resize()).radius(0.2).group("heavy")).unwrap()
    });
    let tail = world.add_body(Body::at(point(5.0, 26.0))).unwrap();
    let soft = |a, b| Spring::between(a, b).stiffness(400.0);
    let wheel = if D == 2 { soft(d, a).a_offset([0.1, 0.0]) } else { soft(d, a) };
    for spring in [
        soft(tail, a),
        Spring::between(hook, a).rigid(true).name("rod"),
        soft(a, b).damping(0.5).break_force(1e4),
        soft(b, c).drive(Drive::new(0.1, 2.0).phase(0.5)),
        Spring::between(c, d).frequency(3.0).damping_ratio(0.2).acts(Acts::Pull),
        wheel,
    ] {
        world.add_spring(spring).unwrap();
    }
    world.add_bend(Bend::new(tail, a, b, 1.0)).unwrap();
    world.add_bend(Bend::new(a, b, c, 20.0).damping(0.1)).unwrap();
    for corners in [[tail, a, b, c], [a, b, c, d]] {
        let blob = Blob::new(corners, 50.0).inflate(1.1);
        let faces = [[0, 1, 2], [0, 3, 1], [1, 3, 2], [2, 3, 0]];
        world.add_blob(if D == 3 { blob.faces(faces) } else { blob }).unwrap();
    }
    world.remove_body(tail).unwrap();

    // With no muscle, this one keeps an account of its energy.
    let weight = world.add_body(Body::at(point(0.0, 35.0)).velocity(point(1.0, 0.0))).unwrap();
    world.add_spring(soft(hook, weight).damping(0.3)).unwrap();
}

fn add_agents<const D: usize>(world: &mut World<D>) {
    let boid = Body::new().group("boids").max_speed(4.0).max_force(9.0).face_velocity(true);
    for number in 0..5 {
        let boid = boid.clone().name(format!("boid/{number}")).turn_rate(3.0);
        world.add_body(boid.position(point(20.0 + number as f32, 15.0))).unwrap();
    }
    let prey = world.add_body(Body::new().name("prey").group("extinct")).unwrap();
    world.add_force(Flock::new(3.0).on("boids").weight(0.5)).unwrap();
    world.add_force(Wander::new().on("boids")).unwrap();
    world.add_force(Seek::new("prey").on("boids").named("hunt")).unwrap();
    world.remove_body(prey).unwrap();

    let spark = Body::at(point(-20.0, 20.0)).name("spark").lifetime(0.25);
    let gone = world.add_emitter(Emitter::new(1.0, Body::new()).start(9.0)).unwrap();
    world.remove_emitter(gone).unwrap();
    let emitter = Emitter::new(0.1, spark).speed(3.0).between("mass", 1.0, 2.0).unwrap();
    world.add_emitter(emitter).unwrap();
}

/// Units with each form of goal, of which two have arrived; a coin that is touched; and a bullet.
fn add_game<const D: usize>(world: &mut World<D>) {
    let unit = |x| Body::at(point(x, -20.0)).group("units").radius(0.5).cruise(3.0).collide(true);
    let leader = world.add_body(unit(-30.0).goal(point(-30.0, -19.5)).data(u64::MAX)).unwrap();
    world.add_body(unit(-20.0).goal(point(-20.0, -35.0)).data(12)).unwrap();
    world.add_body(unit(-10.0).goal(leader)).unwrap();
    world.add_body(unit(-15.0).goal("coin")).unwrap();
    world.add_body(unit(10.0).goal("coin")).unwrap();
    let coin = Body::at(point(-15.0, -19.0)).name("coin").radius(1.0).collide(["units"]);
    world.add_body(coin.sensor(true).fixed()).unwrap();
    let bullet = Body::at(point(-12.0, -25.0)).radius(0.1).collide(["units", "stones"]);
    world.add_body(bullet.velocity(point(-8.0, 0.0)).lifetime(1.0).data(1 << 40)).unwrap();
    world.add_force(Arrive::own_goal().on("units")).unwrap();
}

/// A line for each thing in a world: its label, and then its keys. Tabs divide them.
pub fn listing<const D: usize>(world: &World<D>) -> Vec<String> {
    let mut lines = Vec::new();
    let mut list = |label: &dyn std::fmt::Display, table: Value| {
        let keys =
            table.as_table().unwrap().iter().map(|(key, value)| format!("\t{key} = {value}"));
        lines.push(format!("{label}{}", keys.collect::<String>()));
    };
    list(&"settings", world.settings().to_value());
    world.bounds().into_iter().for_each(|bounds| list(&"bounds", bounds.to_value()));
    for id in world.bodies().map(|body| body.id()) {
        list(&id, world.describe_body(id).unwrap().to_value());
    }
    for id in world.springs().map(|spring| spring.id()) {
        list(&id, world.describe_spring(id).unwrap().to_value());
    }
    world.bends().for_each(|(id, bend)| list(&id, bend.to_value()));
    world.blobs().for_each(|(id, blob)| list(&id, blob.to_value()));
    for id in world.walls().map(|wall| wall.id()) {
        list(&id, world.describe_wall(id).unwrap().to_value());
    }
    for id in world.emitters().map(|emitter| emitter.id()) {
        list(&id, world.describe_emitter(id).unwrap().to_value());
    }
    world.forces().for_each(|(id, force)| list(&id, force.to_value()));
    for series in [
        Series::Springs,
        Series::Bends,
        Series::Blobs,
        Series::Walls,
        Series::Emitters,
        Series::Forces,
    ] {
        let next = internal::ids(world, series).1.write().unwrap();
        list(&format!("{series:?}"), Value::table([("next", next)]));
    }
    let others = [
        ("groups", world.groups().collect()),
        ("departed", internal::declared(world).filter_map(ParamType::write).collect()),
        ("fraction", world.clock().fraction().into()),
    ];
    list(&"world", Value::table(others));
    list(&"state", internal::hidden_state(world));
    lines
}

/// A copy by way of a snapshot. It must hold the same, and give the same snapshot.
#[track_caller]
pub fn restored<const D: usize>(world: &World<D>) -> World<D> {
    let bytes = world.snapshot().unwrap();
    let copy = World::from_snapshot(&bytes).unwrap();
    let [found, expected] = [&copy, world].map(listing);
    found.iter().zip(&expected).for_each(|(found, expected)| assert_eq!(found, expected));
    assert_eq!((found.len(), copy.hash()), (expected.len(), world.hash()));
    assert!(copy.snapshot().unwrap() == bytes, "the copy's snapshot differs");
    copy
}
