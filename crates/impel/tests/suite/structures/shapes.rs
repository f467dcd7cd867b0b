//! Shapes are laid out as their polygons say.

use std::f32::consts::TAU;

use impel::forces::Gravity;
use impel::structures::{Shape, ShapeIds};
use impel::{Blob, Body, ErrorKind, Params, Random, Spring, Vector, Wall, World2};

use crate::support::*;

const ELL: [[f32; 2]; 6] = [[0.0, 0.0], [3.0, 0.0], [3.0, 1.0], [1.0, 1.0], [1.0, 3.0], [0.0, 3.0]];

fn soft() -> Spring {
    Spring::new().stiffness(40.0)
}

fn made(shape: Shape) -> (World2, ShapeIds) {
    let mut world = World2::new();
    let ids = world.add_shape(shape).unwrap();
    (world, ids)
}

/// Corners round the origin, each as far out as `radius` says.
fn round(count: usize, mut radius: impl FnMut(usize) -> f32) -> Vec<Vector<2>> {
    let corner = |at| Vector::new([radius(at), 0.0]).rotate(TAU * at as f32 / count as f32);
    (0..count).map(corner).collect()
}

fn washer() -> Shape {
    Shape::polygon(round(200, |_| 2.0)).holes([round(100, |_| 1.0)])
}

fn gas_of(world: &World2, key: &str) -> f64 {
    world.blobs().next().unwrap().1.get(key).unwrap().as_number().unwrap()
}

/// The ways in which the bodies can move without stretching a spring, by Gaussian elimination.
fn freedoms(world: &World2) -> usize {
    let count = 2 * world.body_count();
    let mut pivots: Vec<(usize, Vec<f64>)> = Vec::new();
    for spring in world.springs() {
        let along = (spring.b().position() - spring.a().position()).direction();
        let mut row = vec![0.0; count];
        for axis in 0..2 {
            row[2 * spring.a().id().number() as usize + axis] = -f64::from(along[axis]);
            row[2 * spring.b().id().number() as usize + axis] = f64::from(along[axis]);
        }
        for (column, pivot) in &pivots {
            let factor = row[*column] / pivot[*column];
            if factor != 0.0 {
                row.iter_mut().zip(pivot).for_each(|(own, other)| *own -= factor * other);
            }
        }
        let column = (0..count).max_by(|&a, &b| row[a].abs().total_cmp(&row[b].abs())).unwrap();
        if row[column].abs() > 1e-3 {
            pivots.push((column, row));
        }
    }
    count - pivots.len()
}

#[test]
fn a_rigid_shape_is_one_body_at_its_centroid() {
    let (world, ids) = made(Shape::polygon(ELL).body(Body::new().mass(5.0).name("ell")));
    let body = world.body("ell/0").unwrap();
    assert_eq!((world.body_count(), body.id()), (1, ids.body));
    // Three unit squares about (1.5, 0.5), and two about (0.5, 2).
    assert_close(body.position(), [1.1, 1.1], 1e-6);
    let about_origin = 2.0 * (27.0 / 3.0 + 2.0 / 3.0);
    assert_near(body.inertia(), about_origin - 5.0 * 2.0 * 1.1 * 1.1, 1e-4);
    assert!(body.collides() && body.contains([0.5, 2.9]) && !body.contains([1.5, 1.5]));
    let (world, ids) = made(Shape::polygon(ELL).ghost());
    assert!(!world.body(ids.body).unwrap().collides());
}

#[test]
fn a_spring_ties_to_a_rigid_shape_by_its_plain_name() {
    let named = Body::new().name("car");
    let (mut world, car) = made(Shape::rectangle([0.0, 0.0], [4.0, 2.0]).body(named));
    let wheel = world.add_body(Body::at([5.0, 5.0]).group("wheels")).unwrap();
    let axle = world.add_spring(soft().a("car").b(wheel)).unwrap();
    assert_eq!(
        (world.spring(axle).unwrap().a().id(), world.spring(axle).unwrap().rest()),
        (car.body, 5.0)
    );
    let error = world.add_spring(soft().a("car").b("wheels")).unwrap_err();
    assert!(error.message().contains("is a group"));
}

#[test]
fn a_jelly_has_the_polygon_as_its_surface() {
    let (world, _) = made(Shape::rectangle([1.0, 1.0], [5.0, 3.0]).jelly(soft()).spacing(0.5));
    let radius = 0.15 * 0.5;
    let solid = Vec::from_iter(world.springs().filter(|spring| spring.solid_radius().is_some()));
    assert_eq!(solid.len(), 2 * (8 + 4));
    assert_eq!(world.bodies().filter(|body| body.collides()).count(), 24);
    for spring in solid {
        let [x, y] = spring.a().position().to_array();
        let depth = [x - 1.0, 5.0 - x, y - 1.0, 3.0 - y].into_iter().min_by(f32::total_cmp);
        assert_near(depth.unwrap(), radius, 1e-5);
        assert_near(spring.solid_radius().unwrap(), radius, 1e-6);
    }
    assert_near(gas_of(&world, "volume"), (4.0 - 2.0 * radius) * (2.0 - 2.0 * radius), 1e-4);
}

#[test]
fn a_jelly_is_braced_and_keeps_inside_its_polygon() {
    let mut random = Random::new(1);
    let mut shapes = vec![
        Shape::polygon(ELL),
        Shape::polygon(round(10, |at| [2.0, 0.76][at % 2])),
        Shape::polygon([[0.0, 0.0], [10.0, 0.0], [10.0, 1.5]]),
        Shape::rectangle([0.0, 0.0], [20.0, 1.0]),
        washer(),
    ];
    shapes.extend((0..12).map(|_| Shape::polygon(round(12, |_| random.between(0.4, 2.0)))));
    let limbs = (7..26).map(|tenths| Shape::rectangle([0.0, 0.0], [9.0, 0.1 * tenths as f32]));
    let limbs = limbs.map(|limb| (limb.clone(), limb.spacing(1.0)));
    for (whole, shape) in shapes.into_iter().map(|shape| (shape.clone(), shape)).chain(limbs) {
        let ((rigid, ids), (world, _)) = (made(whole), made(shape.clone().jelly(soft())));
        let polygon = rigid.body(ids.body).unwrap();
        // Two ways to slide, and one to turn.
        assert_eq!(freedoms(&world), 3, "{shape:?}");
        assert!(worst_overlap(&world) <= 0.0, "{shape:?}");
        for [a, b] in world.springs().map(|spring| spring.ends()) {
            assert!((0..=8).all(|eighth| polygon.contains(a + (b - a) * (eighth as f32 / 8.0))));
        }
    }
}

#[test]
fn the_default_spacing_gives_some_tens_of_bodies_at_any_scale() {
    for size in [1e-3, 1.0, 1e4] {
        let ell = Shape::polygon(ELL.map(|corner| Vector::new(corner) * size));
        for shape in [ell, Shape::polygon(round(300, |_| size))] {
            let count = made(shape.jelly(soft())).1.bodies.len();
            assert!((30..=100).contains(&count), "{count}");
        }
    }
}

#[test]
fn a_jelly_has_the_mass_and_the_motion_of_the_whole() {
    let body = Body::new().mass(6.0).velocity([1.0, 2.0]).spin(3.0).angle(TAU / 4.0);
    let (world, ids) = made(Shape::rectangle([-2.0, -0.5], [2.0, 0.5]).body(body).jelly(soft()));
    assert_near(world.bodies().map(|body| body.mass()).sum::<f32>(), 6.0, 1e-4);
    assert_close(world.bodies().map(|body| body.velocity() * body.mass()).sum(), [6.0, 12.0], 1e-4);
    for body in world.bodies() {
        let arm = body.position() - position(&world, ids.body);
        assert_close(
            body.velocity() - velocity(&world, ids.body),
            [-3.0 * arm.y(), 3.0 * arm.x()],
            1e-4,
        );
        assert!(body.position().x().abs() < 0.5);
    }
}

#[test]
fn the_gas_of_a_jelly_leaves_out_its_holes() {
    let (mut world, ids) = made(washer().jelly(soft().damping(0.1)).spacing(0.2).ghost());
    // Between circles of radius 1.97 and 1.03.
    assert_near(gas_of(&world, "volume"), 0.5 * TAU * 3.0 * 0.94, 0.02);
    let start = position(&world, ids.body);
    run(&mut world, 5);
    assert_close(position(&world, ids.body), start.to_array(), 1e-4);

    let skin = Vec::from_iter(world.blobs().next().unwrap().1.ids());
    let twice = skin.iter().filter(|id| skin.iter().filter(|other| other == id).count() == 2);
    let twice = Vec::from_iter(twice.copied());
    assert_eq!(twice.len(), 4);
    world.remove_body(twice[0]).unwrap();
    run(&mut world, 1);
    assert_eq!(world.blobs().count(), 0);
}

#[test]
fn the_default_gas_follows_the_spring() {
    let gas = |shape: Shape| gas_of(&made(shape).0, "stiffness");
    let ell = |size: f32| Shape::polygon(ELL.map(|corner| Vector::new(corner) * size));
    let usual = gas(ell(1.0).jelly(soft()));
    assert_near(gas(ell(64.0).jelly(Spring::new().stiffness(80.0))) / usual, 2.0, 1e-5);
    let count = made(ell(1.0).jelly(soft())).1.bodies.len() as f32;
    let same = Spring::new().frequency((40.0 * 2.0 * count).sqrt() / TAU);
    assert_near(gas(ell(1.0).jelly(same)) / usual, 1.0, 1e-5);
    assert_eq!(gas(ell(1.0).jelly(soft()).gas(Blob::with_stiffness(7.0))), 7.0);
}

#[test]
fn a_refusal_names_the_cause_and_changes_nothing() {
    let ell = || Shape::polygon(ELL).jelly(soft());
    let pan = [[0.0, 0.0], [9.0, 0.0], [9.0, 0.2], [3.0, 0.2], [3.0, 3.0], [0.0, 3.0]];
    let cases = [
        (
            Shape::polygon([[0.0, 0.0], [1.0, 1.0], [1.0, 0.0], [0.0, 1.0]]),
            "points",
            "crosses itself",
        ),
        (Shape::polygon([[0.0, 0.0], [1.0, f32::NAN], [1.0, 0.0]]), "points", ""),
        (Shape::polygon(ELL).holes([round(5, |_| 9.0)]), "holes", "inside"),
        (Shape::polygon(ELL).spacing(0.1), "spacing", "only to a jelly"),
        (Shape::polygon(pan).jelly(soft()).spacing(1.0), "spacing", "too coarse"),
        (ell().spacing(50.0), "spacing", "too coarse"),
        (ell().spacing(1e-9), "spacing", "too fine"),
        (ell().spacing(0.0), "spacing", ""),
        (ell().spacing(0.2).body(Body::new().radius(0.1)), "radius", "too large"),
        (ell().body(Body::new().radius(0.4)), "radius", "too large"),
        (ell().jelly(soft().rest(1.0)), "spring", "starting lengths"),
        (ell().pin([1000]), "pin", "no body 1000"),
    ];
    let mut world = World2::new();
    for (shape, key, words) in cases {
        let error = world.add_shape(shape).unwrap_err();
        assert!(error.path()[0] == key.into() && error.message().contains(words), "{error}");
    }
    assert_eq!(world.add_shape(ell().spacing(1e-3)).unwrap_err().kind(), ErrorKind::Limit);
    assert_eq!(world.next_body_id().number(), 0);
    assert!(world.add_shape(Shape::polygon(pan).jelly(soft())).is_ok());
}

#[test]
fn a_jelly_lands_and_stands_with_its_surface_on_the_floor() {
    let shape =
        Shape::rectangle([0.0, 0.2], [1.0, 1.2]).body(Body::new().restitution(0.0).damping(3.0));
    let (mut world, _) = made(shape.jelly(Spring::new().stiffness(100.0)).ghost());
    world.add_wall(Wall::plane([0.0, 0.0], [0.0, 1.0])).unwrap();
    world.add_force(Gravity::new([0.0, -10.0])).unwrap();
    run(&mut world, 120);
    let top = world.bodies().map(|body| body.position().y() + body.radius()).max_by(f32::total_cmp);
    // A column sags by its weight over twice its modulus, which is a few times the stiffness.
    assert!((0.95..1.0).contains(&top.unwrap()), "{top:?}");
}
