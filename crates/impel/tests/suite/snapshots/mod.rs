//! A snapshot keeps the whole of a world.

mod damage;
mod keys;
mod stored;
mod worlds;

use impel::forces::{Flock, Gravity, Seek, Wander, from_fn};
use impel::params::Value;
use impel::{
    Batch, Body, BodyId, Bounds, BoundsKind, Emitter, Force, Params, Random, Region, Registry,
    Snapshot, Spring, Vector, World, World2, World3,
};

use crate::support::{position, run};
use worlds::{everything, listing, restored};

#[track_caller]
fn check_resumes<const D: usize>(mut world: World<D>, mut copy: World<D>) {
    for _ in 0..60 {
        assert_eq!(copy.advance(0.013), world.advance(0.013));
        assert_eq!((copy.hash(), copy.events()), (world.hash(), world.events()));
    }
    assert_eq!(listing(&copy), listing(&world));
}

#[test]
fn a_world_of_everything_resumes_bit_for_bit() {
    check_resumes(everything::<2>(), restored(&everything()));
    check_resumes(everything::<3>(), restored(&everything()));
    check_resumes(World2::new(), restored(&World2::new()));
}

#[test]
fn ids_are_never_given_again() {
    let mut world = World2::new();
    let [a, b, last] = [0.0, 1.0, 2.0].map(|x| world.add_body(Body::at([x, 0.0])).unwrap());
    world.add_spring(Spring::between(a, last).stiffness(1.0)).unwrap();
    world.remove_body(last).unwrap();

    let mut copy = restored(&world);
    assert_eq!(copy.add_body(Body::new()).unwrap().number(), 3);
    assert_eq!(copy.add_spring(Spring::between(a, b).stiffness(1.0)).unwrap().number(), 1);
}

fn bytes_for_a_boid<const D: usize>() -> usize {
    const COUNT: usize = 5000;
    let mut world = World::<D>::new();
    let mut random = Random::new(1);
    let room = Region::boxed(Vector::ZERO, Vector::new([200.0; D]));
    world.set_bounds(Bounds::new(BoundsKind::Wrap, room)).unwrap();
    for number in 0..COUNT {
        let boid = Body::at(Vector::from_fn(|_| random.between(0.0, 200.0))).max_speed(9.0);
        let boid = boid.name(format!("boids/{number}")).group("boids");
        world.add_body(boid.velocity(random.direction() * 9.0)).unwrap();
    }
    world.add_force(Flock::new(5.0)).unwrap();
    world.add_force(Wander::new()).unwrap();
    run(&mut world, 3);
    for number in (0..COUNT as u64).step_by(100) {
        world.remove_body(BodyId::from_number(number)).unwrap();
    }
    restored(&world).snapshot().unwrap().len() / world.body_count()
}

/// A position, a velocity, a remainder and a direction have four bytes an axis, and a speed has four.
#[test]
fn a_boid_takes_little_more_than_its_motion() {
    let found = [bytes_for_a_boid::<2>(), bytes_for_a_boid::<3>()];
    assert!(found[0] <= 36 + 4 && found[1] <= 52 + 4, "{found:?}");
}

/// A point has four bytes an axis. The data differs only in its two lowest bytes.
#[test]
fn a_goal_and_data_for_each_body_take_only_their_own_bytes() {
    const COUNT: usize = 4000;
    let mut world = World2::new();
    let mut random = Random::new(2);
    for number in 0..COUNT as u64 {
        let unit = Body::new().goal(random.in_ball::<2>() * 500.0).data(u64::MAX - 16 * number);
        world.add_body(unit).unwrap();
    }
    let length = restored(&world).snapshot().unwrap().len();
    assert!(length < (8 + 2 + 1) * COUNT, "{length}");
}

/// They pack into less than a byte each, so the table is padded.
#[test]
fn bodies_that_are_all_alike_come_back() {
    let rail: Vec<_> = (0..100).map(|x| [x as f32, 0.0]).collect();
    for body in [Body::new(), Body::new().rail(rail)] {
        let mut world = World2::new();
        (0..1000).for_each(|_| drop(world.add_body(body.clone())));
        assert_eq!(restored(&world).body_count(), 1000);
    }
}

#[test]
fn names_come_back_whatever_their_form() {
    let mut world = World2::new();
    let names = ["a/1", "a/2", "a/0", "a", "a/03", "/7", "a/1/1", "é", "b/999999999999999999"];
    for name in names.into_iter().chain(["b/1000000000000000000"]) {
        world.add_body(Body::new().name(name)).unwrap();
    }
    let copy = restored(&world);
    for (number, name) in names.into_iter().enumerate() {
        assert_eq!(copy.body(name).unwrap().id().number(), number as u64);
    }
}

/// Each of these would be changed or refused if it were added to a world afresh.
#[test]
fn loading_acts_on_nothing() {
    let mut world = World2::new();
    let bead = world.add_body(Body::new().rail([[0.0, 0.0], [9.0, 0.0]]).max_speed(1.0)).unwrap();
    world.set_position(bead, [1.0, 5.0]).unwrap();
    let emitter = world.add_emitter(Emitter::new(1.0, Body::new()).enabled(false)).unwrap();
    world.edit_emitter(emitter, |emitter| emitter.enabled(true)).unwrap();
    world.add_force(Seek::new([3.0, 3.0])).unwrap();
    let unable_to_steer = world.add_body(Body::new()).unwrap();
    world.apply_force(unable_to_steer, [1e9, 0.0]).unwrap();
    world.edit_body(unable_to_steer, |body| body.mass(1e-20)).unwrap();

    let mut copy = restored(&world);
    assert_eq!((position(&copy, bead), copy.body_count()), ([1.0, 5.0].into(), 2));
    assert_eq!(copy.step().unwrap_err(), world.step().unwrap_err());
}

#[test]
fn a_host_can_look_before_it_loads() {
    let bytes = everything::<3>().snapshot_with(b"score = 3").unwrap();
    let snapshot = Snapshot::open(&bytes).unwrap();
    assert_eq!((snapshot.dimensions(), snapshot.attachment()), (3, &b"score = 3"[..]));
    // Six springs, a bend and a blob.
    assert_eq!((snapshot.body_count(), snapshot.link_count()), (everything::<3>().body_count(), 8));
    assert!(World3::from_snapshot(&bytes).is_ok());
    let error = World2::from_snapshot(&bytes).unwrap_err();
    assert_eq!(error.message(), "this is a snapshot of a 3D world, not 2D");

    assert!(Snapshot::has_signature(&bytes[..8]) && !Snapshot::has_signature(b"[world]\nrate = 9"));
    assert_eq!(Snapshot::open(b"").unwrap_err().message(), "this is not a snapshot of a world");
    let as_unix_text = Vec::from_iter(bytes.iter().copied().filter(|&byte| byte != b'\r'));
    assert!(Snapshot::open(&as_unix_text).unwrap_err().message().contains("copied as text"));
}

#[derive(Clone, Params)]
struct Tether {
    /// A key that tables of the snapshot's own also have.
    id: f32,
    #[param(skip)]
    notes: Vec<u8>,
}

impl Force<2> for Tether {
    fn apply(&self, batch: &mut Batch<'_, 2>) {
        batch.push(|body| body.position() * -self.id);
    }
}

#[test]
fn forces_of_your_own_need_a_registry() {
    let mut registry = Registry::new();
    registry
        .register::<Tether>()
        .register_fn("swirl", from_fn(|body, _| body.position().perpendicular()));
    let mut world = World2::new();
    world.add_body(Body::at([1.0, 2.0])).unwrap();
    world.add_force(Tether::new(2.0)).unwrap();
    world.add_force(registry.build(&Value::table([("kind", "swirl".into())])).unwrap()).unwrap();
    let bytes = world.snapshot().unwrap();

    let error = World2::from_snapshot(&bytes).unwrap_err();
    assert_eq!(error.headline(), "forces[0].kind: there is no force of the kind `tether`");
    assert!(error.help().unwrap().contains("register"));
    check_resumes(world, Snapshot::open(&bytes).unwrap().restore(&registry).unwrap());
}

#[test]
fn what_cannot_be_stored_is_named() {
    let mut world = World2::new();
    let id = world.add_force(from_fn(|body, _| body.velocity()).named("boost")).unwrap();
    let refusal = |world: &World2| world.snapshot().unwrap_err().headline();
    assert_eq!(refusal(&world), "a snapshot cannot hold the force `boost`: it is a closure");
    world.replace_force(id, Tether { id: 1.0, notes: vec![1] }).unwrap();
    assert!(refusal(&world).ends_with("`boost`: its skipped field `notes` would be lost"));
    world.replace_force(id, Gravity::new([0.0, -1.0])).unwrap();
    restored(&world);
}
