//! Chains, cloth and balloons that are made in one call.

use std::f32::consts::TAU;

use impel::forces::Gravity;
use impel::internal::{self, Series};
use impel::structures::{Balloon, Border, Chain, Cloth};
use impel::{Bend, Blob, Body, BodyId, Bounds, BoundsKind, Error, ErrorKind, Region, Spring};
use impel::{Vector, World, World2, World3};

use crate::support::*;

fn rod() -> Spring {
    Spring::new().rigid(true)
}

fn soft() -> Spring {
    Spring::new().stiffness(300.0)
}

fn balloon<const D: usize>(count: usize, radius: f32) -> Balloon<D> {
    Balloon::new(count, radius, soft(), Blob::with_stiffness(200.0))
}

fn is_fixed<const D: usize>(world: &World<D>, id: BodyId) -> bool {
    world.body(id).unwrap().is_fixed()
}

#[test]
fn a_chain_between_two_bodies_hangs_one_from_the_other() {
    let mut world = World3::new();
    let lamp = world.add_body(Body::at([0.0, -4.0, 0.0]).mass(5.0)).unwrap();
    let hook = world.add_body(Body::new().fixed().name("hook")).unwrap();
    let chain = Chain::new(5, "hook", lamp, rod()).body(Body::new().mass(2.0).name("link"));
    let chain = world.add_chain(chain.bend(Bend::with_stiffness(1.0))).unwrap();
    assert_eq!((chain.first, chain.last), (hook, lamp));
    assert_eq!((chain.bodies.len(), chain.bends.len(), world.body_count()), (3, 3, 5));
    assert_eq!(world.body("link/2").map(|link| link.id()), Some(chain.bodies[1]));
    assert_eq!(world.body("link/2").unwrap().groups(), ["link"]);
    assert_eq!(position(&world, chain.bodies[1]), [0.0, -2.0, 0.0].into());

    world.add_force(Gravity::new([0.0, -10.0, 0.0])).unwrap();
    run(&mut world, 10);
    assert_eq!(chain.springs.len(), 4);
    for (&id, weight_below) in chain.springs.iter().zip([110.0, 90.0, 70.0, 50.0]) {
        assert_near(world.spring(id).unwrap().tension(), weight_below, 0.2);
    }
}

#[test]
fn a_loose_end_is_a_new_body_that_may_be_pinned() {
    let mut world = World2::new();
    let chain = world.add_chain(Chain::new(3, [0.0, 0.0], [4.0, 2.0], rod()).pin([-1])).unwrap();
    assert_eq!([chain.first, chain.last], [chain.bodies[0], chain.bodies[2]]);
    assert_eq!(position(&world, chain.last), [4.0, 2.0].into());
    assert_eq!([chain.first, chain.last].map(|end| is_fixed(&world, end)), [false, true]);
    assert!(chain.bends.is_empty());
}

#[test]
fn a_cloth_is_read_by_column_and_row() {
    let mut world = World2::new();
    let peg = world.add_body(Body::at([16.5, 1.0])).unwrap();
    let cloth = Cloth::new(4, 3, soft()).origin([10.0, 1.0]).spacing(2.0).braced(true);
    let cloth = cloth.pin([Border::Top]).pin_at([[1, 2]]).tie([3, 0], peg);
    let cloth = world.add_cloth(cloth.bend(Bend::with_stiffness(1.0))).unwrap();
    assert_eq!(cloth.bodies.len(), 11);
    assert_eq!((cloth.springs.len(), cloth.bends.len()), (9 + 8 + 2 * 6, 6 + 4));
    for (column, row) in (0..4).flat_map(|column| (0..3).map(move |row| (column, row))) {
        let id = cloth.body(column, row).unwrap();
        assert_eq!((cloth.row(row)[column], cloth.column(column).nth(row)), (id, Some(id)));
        if (column, row) == (3, 0) {
            assert_eq!((id, is_fixed(&world, id)), (peg, false));
            continue;
        }
        let expected = [10.0 + 2.0 * column as f32, 1.0 - 2.0 * row as f32];
        assert_eq!(position(&world, id), expected.into());
        assert_eq!(is_fixed(&world, id), row == 0 || (column, row) == (1, 2));
    }
    assert_eq!([cloth.body(4, 0), cloth.body(0, 3), cloth.body(0, usize::MAX)], [None; 3]);
    assert_eq!(cloth.column(4).count(), 0);
    assert_eq!(world.spring(cloth.springs[2]).unwrap().rest(), 2.5);
}

#[test]
fn a_balloon_is_round_and_closed() {
    let mut flat = World2::new();
    let ring = flat.add_balloon(balloon(12, 2.0).center([1.0, 1.0])).unwrap();
    let quarter_turn = position(&flat, ring.bodies[3]);
    assert_eq!((quarter_turn, ring.springs.len()), ([1.0, 3.0].into(), 12));
    assert_near(flat.spring(ring.springs[11]).unwrap().rest(), 4.0 * libm::sinf(TAU / 24.0), 1e-5);

    let mut solid = World3::new();
    solid.add_balloon(balloon(3, 1.0)).unwrap();
    let ball = solid.add_balloon(balloon(19, 2.0)).unwrap();
    let (_, gas) = solid.blobs().find(|(id, _)| *id == ball.blob).unwrap();
    // By Euler's formula, a closed skin of triangles has 3V - 6 edges and 2V - 4 faces.
    assert_eq!((ball.bodies.len(), ball.springs.len(), gas.triangles().count()), (38, 108, 72));
    ball.bodies.iter().for_each(|&id| assert_near(position(&solid, id).length(), 2.0, 1e-5));
}

/// A world with something for each kind of mistake to run into.
fn furnished() -> World2 {
    let mut world = World2::new();
    let bounds = Bounds::new(BoundsKind::Bounce, Region::boxed([-50.0; 2], [50.0; 2]));
    world.set_bounds(bounds).unwrap();
    world.add_body(Body::new().name("rope/2")).unwrap();
    world
}

#[track_caller]
fn refused<T>(start: &str, add: impl FnOnce(&mut World2) -> Result<T, Error>) -> ErrorKind {
    let contents = |world: &World2| {
        let ids = [Series::Springs, Series::Bends, Series::Blobs].map(|s| internal::ids(world, s));
        (world.hash(), world.next_body_id(), ids, world.groups().count())
    };
    let mut world = furnished();
    let error = add(&mut world).err().expect("it should be refused");
    assert!(error.to_string().starts_with(start), "{error}");
    assert_eq!(contents(&world), contents(&furnished()));
    error.kind()
}

#[test]
fn a_mistake_is_named_and_changes_nothing() {
    let chain = |count, spring| Chain::new(count, [0.0, 0.0], [4.0, 0.0], spring);
    let body = |body: Body<2>| chain(5, rod()).body(body.group("new"));
    let bend = Bend::with_stiffness(1.0);
    for (start, chain) in [
        ("count", chain(1, rod())),
        ("spring", chain(5, Spring::new())),
        ("spring.name", chain(5, rod().name("one"))),
        ("pin[1]", chain(5, rod()).pin([0, 5])),
        ("from", Chain::new(5, [f32::NAN, 0.0], [0.0, 0.0], rod())),
        ("to", Chain::new(5, [0.0, 0.0], "nobody", rod())),
        ("body.mass", body(Body::new().mass(-1.0))),
        ("body.radius", body(Body::new().radius(60.0))),
        ("body.name", body(Body::new().name("rope"))),
        ("spring.b", Chain::new(2, "rope/2", "rope/2", rod())),
        ("bend", Chain::new(5, [1.0, 1.0], [1.0, 1.0], rod()).bend(bend)),
    ] {
        refused(start, |world| world.add_chain(chain));
    }
    let cloth = || Cloth::new(3, 3, soft());
    for (start, cloth) in [
        ("rows", Cloth::new(3, 0, soft())),
        ("spacing", cloth().spacing(0.0)),
        ("body.position", cloth().spacing(1e15)),
        ("pin_at", cloth().pin_at([[3, 0]])),
        ("tie", cloth().tie([0, 3], "rope/2")),
        ("tie", cloth().tie([0, 0], BodyId::from_number(1))),
    ] {
        refused(start, |world| world.add_cloth(cloth));
    }
    for (start, balloon) in [
        ("count", balloon(2, 1.0)),
        ("radius", balloon(9, -1.0)),
        ("gas", balloon(9, 1e-3).center(Vector::new([1e9; 2]))),
    ] {
        refused(start, |world| world.add_balloon(balloon));
    }
}

#[test]
fn a_size_past_the_limits_is_refused() {
    let most = usize::MAX;
    let kinds = [
        refused("count", |world| world.add_chain(Chain::new(most, [0.0; 2], [1.0; 2], rod()))),
        refused("columns", |world| world.add_cloth(Cloth::new(most, most, rod()))),
        refused("count", |world| world.add_balloon(balloon(most, 1.0))),
        World3::new().add_balloon(balloon(most, 1.0)).unwrap_err().kind(),
        refused("spring", |world| {
            let cloth = Cloth::new(3000, 3000, rod()).braced(true);
            world.add_cloth(cloth.bend(Bend::with_stiffness(1.0)))
        }),
    ];
    assert_eq!(kinds, [ErrorKind::Limit; 5]);

    let mut world = furnished();
    world.edit_settings(|settings| settings.max_bodies(5)).unwrap();
    assert!(world.add_chain(Chain::new(6, "rope/2", [4.0, 0.0], rod())).is_err());
    assert!(world.add_chain(Chain::new(5, "rope/2", [4.0, 0.0], rod())).is_ok());
}
