//! A structure that is made from Rust is the world that its spawn gives.

use impel::forces::Gravity;
use impel::structures::{Balloon, Border, Chain, Cloth};
use impel::{Bend, Blob, Body, Spring, Vector, World};

use crate::load;

/// Every description in a world, in order of id.
fn contents<const D: usize>(world: &World<D>) -> String {
    let bodies = Vec::from_iter(world.bodies().map(|body| world.describe_body(body.id())));
    let springs = Vec::from_iter(world.springs());
    format!("{:?}", (bodies, springs, Vec::from_iter(world.bends()), Vec::from_iter(world.blobs())))
}

#[track_caller]
fn assert_same<const D: usize, T>(keys: &str, add: impl Fn(&mut World<D>) -> impel::Result<T>) {
    let spawn = format!("{{ name = 'part', mass = 0.5, spring.stiffness = 900, {keys} }}");
    let text = format!("world.dimensions = {D}\nspawn = [{spawn}]");
    let spawned: World<D> = load(&text).into_world().unwrap();
    let mut built = World::new();
    add(&mut built).unwrap();
    assert!(built.spring_count() > 0);
    assert_eq!(contents(&built), contents(&spawned));

    let [built, spawned] = [built, spawned].map(|mut world| {
        world.add_force(Gravity::new(Vector::new([1.0, -9.81]).resize::<D>())).unwrap();
        (0..30).for_each(|_| world.step().unwrap());
        world.hash()
    });
    assert_eq!(built, spawned);
}

fn part<const D: usize>() -> Body<D> {
    Body::new().name("part").mass(0.5)
}

fn spring() -> Spring {
    Spring::new().stiffness(900.0)
}

#[test]
fn a_chain_is_the_same() {
    let keys = "kind = 'chain', count = 7, from = [0.1, 0], to = [9, 1.3], pin = [0, -2], \
                bend = { stiffness = 5, damping = 0.1 }";
    let chain = Chain::new(7, [0.1, 0.0], [9.0, 1.3], spring()).pin([0, -2]).body(part());
    let chain = chain.bend(Bend::with_stiffness(5.0).damping(0.1));
    assert_same(keys, |world| world.add_chain(chain.clone()));
}

#[test]
fn a_cloth_is_the_same() {
    let keys = "kind = 'cloth', columns = 5, rows = 4, origin = [1, 2, 3], spacing = 0.3, \
                across = [1, 0.1, 0], down = [0, 0, 1], braced = true, pin = 'corners', bend.stiffness = 2";
    let cloth = Cloth::new(5, 4, spring()).origin([1.0, 2.0, 3.0]).spacing(0.3).body(part());
    let cloth = cloth.across([1.0, 0.1, 0.0]).down([0.0, 0.0, 1.0]).braced(true);
    let cloth = cloth.pin([Border::Corners]).bend(Bend::with_stiffness(2.0));
    assert_same(keys, |world| world.add_cloth(cloth.clone()));

    let cloth = Cloth::<2>::new(3, 2, spring()).pin_at([[1, 1]]).body(part());
    let keys = "kind = 'cloth', columns = 3, rows = 2, pin = [4]";
    assert_same(keys, |world| world.add_cloth(cloth.clone()));
}

#[test]
fn a_blob_is_the_same() {
    fn balloon<const D: usize>() -> Balloon<D> {
        let gas = Blob::with_stiffness(200.0).inflate(1.2);
        Balloon::new(11, 1.7, spring(), gas).pin([-1]).body(part())
    }
    let keys = "kind = 'blob', count = 11, blob_radius = 1.7, pin = [-1], \
                gas = { stiffness = 200, inflate = 1.2 }";
    assert_same(keys, |world| world.add_balloon(balloon::<3>()));
    assert_same(&format!("{keys}, center = [3, 0.1], bend.stiffness = 4"), |world| {
        world.add_balloon(balloon().center([3.0, 0.1]).bend(Bend::with_stiffness(4.0)))
    });
}
