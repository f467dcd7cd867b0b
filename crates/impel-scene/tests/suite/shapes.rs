//! The spawn `shape`.

use impel::structures::Shape;
use impel::{Body, Params, Spring, World2};
use impel_scene::{Scene, Update};

use crate::{flat, load, names, refused, run, try_load};

const FRAME: &str = "points = [[0, 0], [4, 0], [4, 3], [0, 3]]\nholes = [[[1, 1], [2, 1], [2, 2]]]";

fn text(keys: &str) -> String {
    format!("[[spawn]]\nkind = 'shape'\nname = 'it'\n{keys}\n")
}

fn frame(keys: &str) -> Scene {
    load(&text(&format!("{FRAME}\n{keys}")))
}

fn described(world: &World2) -> impl PartialEq + std::fmt::Debug + use<> {
    let bodies = Vec::from_iter(world.bodies().map(|body| world.describe_body(body.id())));
    let springs = Vec::from_iter(world.springs().map(|spring| world.describe_spring(spring.id())));
    (bodies, springs, Vec::from_iter(world.blobs().map(|(_, blob)| blob.to_value())))
}

#[test]
fn a_shape_is_what_the_builder_makes_and_can_be_saved() {
    let body = Body::new().name("it").mass(30.0).angle(0.5).spin(1.0).friction(0.5);
    let rigid = Shape::rectangle([0.0, 0.0], [4.0, 3.0]).body(body);
    let rigid = rigid.holes([[[1.0, 1.0], [2.0, 1.0], [2.0, 2.0]]]);
    let jelly = rigid.clone().jelly(Spring::new().stiffness(90.0)).pin([0]);
    for (shape, keys) in [(rigid, "rigid = true"), (jelly, "spring.stiffness = 90\npin = [0]")] {
        let mut scene = frame(&format!("mass = 30\nangle = 0.5\nspin = 1\nfriction = 0.5\n{keys}"));
        let mut world = World2::new();
        world.add_shape(shape).unwrap();
        assert_eq!(described(flat(&scene)), described(&world));
        let mut resumed = load(&scene.save().unwrap());
        (0..5).for_each(|_| world.step().unwrap());
        assert_eq!([run(&mut scene, 5), run(&mut resumed, 5)], [world.hash(); 2]);
    }
}

#[test]
fn a_shape_collides_unless_it_is_told_not_to() {
    let collides = |keys| flat(&frame(keys)).body("it/0").unwrap().collides();
    assert!(collides("rigid = true") && !collides("rigid = true\ncollide = false"));
}

#[test]
fn a_spring_ties_to_a_rigid_shape_by_its_plain_name() {
    let tie = "[[body]]\nname = 'hook'\n[[spring]]\na = 'it'\nb = 'hook'\nrigid = true";
    let scene = frame(&format!("rigid = true\n{tie}"));
    assert_eq!(flat(&scene).springs().next().unwrap().a().name().unwrap(), "it/0");
    refused(
        try_load(&text(&format!("{FRAME}\nspring.stiffness = 9\n{tie}")), &[]),
        &["is a group"],
    );
}

#[test]
fn a_live_edit_gives_what_loading_would_or_restarts() {
    let start = "mass = 2\nspring.stiffness = 10";
    let mut scene = frame(start);
    assert_eq!(scene.set("spawn.it.spring.stiffness", 25.0).unwrap(), Update::Applied);
    assert_eq!(scene.set("spawn.it.friction", 0.5).unwrap(), Update::Applied);
    let loaded = frame("mass = 2\nspring.stiffness = 25\nfriction = 0.5");
    assert_eq!(described(flat(&scene)), described(flat(&loaded)));
    for key in ["mass", "radius", "spacing"] {
        let edit = frame(start).set(&format!("spawn.it.{key}"), 0.1);
        assert_eq!(edit.unwrap(), Update::NeedsReload, "{key}");
    }
    let mut scene = frame("rigid = true");
    assert_eq!(scene.set("spawn.it.mass", 7.0).unwrap(), Update::Applied);
    assert_eq!(described(flat(&scene)), described(flat(&frame("rigid = true\nmass = 7"))));
}

#[test]
fn a_rule_cannot_give_each_body_of_a_jelly_the_whole_mass() {
    let rule = "[[rule]]\nwhen = 'hit'\nset = { 'spawn.it.mass' = 3 }";
    assert!(try_load(&text(&format!("{FRAME}\nrigid = true\n{rule}")), &[]).is_ok());
    let jelly = text(&format!("{FRAME}\nspring.stiffness = 9\n{rule}"));
    refused(try_load(&jelly, &[]), &["`mass` cannot change"]);
}

#[test]
fn mistakes_are_named() {
    let cases: [(&str, &[&str]); 6] = [
        ("", &["either `rigid` or `spring`"]),
        ("rigid = true\nspring.stiffness = 1", &["cannot go with `rigid`"]),
        ("rigid = true\nspacing = 1", &["spacing", "only to a jelly"]),
        ("rigid = true\nscale = 2", &["scale", "`svg`"]),
        ("spring.stiffness = 1\nspacing = 3", &["spacing", "too coarse"]),
        ("spring.stiffness = 1\nspacing = 1e-6", &["spacing", "too fine"]),
    ];
    for (keys, words) in cases {
        refused(try_load(&text(&format!("{FRAME}\n{keys}")), &[]), words);
    }
    let bow = text("rigid = true\npoints = [[0, 0], [1, 1], [1, 0], [0, 1]]");
    refused(try_load(&bow, &[]), &["points", "crosses itself"]);
    refused(try_load(&format!("world.dimensions = 3\n{bow}"), &[]), &["only in 2D"]);
}

#[cfg(feature = "svg")]
#[test]
fn the_outlines_of_a_drawing_nest_by_turns() {
    let drawn = |keys: &str, drawing: &str| {
        let file =
            format!("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 99 99'>{drawing}</svg>");
        try_load(&text(&format!("svg = 'a.svg'\n{keys}")), &[("a.svg", file.as_bytes())])
    };
    // A frame with an island in its hole, and a disc.
    let drawing =
        "<path d='M0 0h30v30h-30z M5 5h20v20h-20z M10 10h4v4h-4z'/><circle cx='60' cy='20' r='9'/>";
    let scene = drawn("rigid = true\nscale = 0.5\noffset = [1, 2]", drawing).unwrap();
    assert_eq!(names(&scene), ["it/0", "it/1", "it/2"]);
    let expected = [([8.5, -5.5], 2), ([7.0, -4.0], 1), ([31.0, -8.0], 1)];
    for (body, (centroid, rings)) in flat(&scene).bodies().zip(expected) {
        assert!((body.position() - centroid.into()).length() < 1e-3);
        assert_eq!(body.rings().count(), rings);
    }
    let jellies = drawn("spring.stiffness = 9\nmass = 2", drawing).unwrap();
    assert_eq!(flat(&jellies).blobs().count(), 3);
    assert!((flat(&jellies).bodies().map(|body| body.mass()).sum::<f32>() - 6.0).abs() < 1e-3);

    let open = "<path d='M0 0L9 0L9 9' fill='none' stroke='red'/>";
    refused(drawn("rigid = true", open), &["no closed outline"]);
    refused(drawn("rigid = true", "<path d='M0 0L9 9L9 0L0 9z'/>"), &["svg", "crosses itself"]);
}
