//! An edit by path does just what the same edit of the text does.

use impel::params::Value;
use impel::{BodyId, Spring};
use impel_scene::internal::set_in_place;
use impel_scene::{Document, Error, Scene, Update};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{flat, load, run};

const TEXT: &str = r#"
world.rate = 60 # steps
bounds = { kind = "bounce", min = [-50, -50], max = [50, 50] }
body = [
    { name = "a", fixed = true },
    { name = "b", position = [3, 0], radius = 0.5, max_speed = 30 }, # the bob
    { name = "c", position = [9, 9] },
]
spring = [{ a = "a", b = "b", rest = 2, stiffness = 20 }]
emitter = [{ name = "tap", every = 0.2, position = [-5, 0] }]

[[force]]
kind = "gravity"
acceleration = [0, -9] # down

[[force]]
kind = "drag"
linear = 0.1

[[force]]
kind = "seek"
on = "b"
target = [4, 4]

[[wall]]
name = "floor"
points = [[-9, -4], [9, -4]]

[[wall]]
name = "disc"
center = [10, 2]
radius = 2

[[spawn]]
kind = "chain"
name = "rope"
count = 4
from = [10, 5]
to = [13, 5]
pin = [0]
spring = { stiffness = 300 }
"#;

const IN_PLACE: &[&str] = &[
    "world.rate = 90",
    "bounds.min.y = -2",
    "body.b.mass = 3",
    "body.b.position = [4, 1]",
    "body.c.velocity = [0.5, 7]",
    "spring[0].stiffness = 5",
    "force.gravity.acceleration.y = -2",
    "force.drag.weight = 2.5",
    "force.drag.enabled = false",
    "force.drag.region = { center = [0, 0], radius = 4 }",
    "force.seek.target = 'c'",
    "wall.floor.restitution = 0.3",
    "wall.floor.enabled = false",
    "wall.floor.points[1] = [9, -1]",
    "wall.disc.radius = 2.5",
    "emitter.tap.every = 0.1",
    "emitter.tap.velocity = [1, 1]",
    "spawn.rope.damping = 2",
    "spawn.rope.mass = { between = [1, 3] }",
    "spawn.rope.spring.stiffness = 50",
];
const OTHERS: &[&str] = &[
    "world.seed = 4",
    "title = 'Swing'",
    "body.c.fixed = true",
    "body.c.name = 'd'",
    "force.drag.name = 'air'",
    "force.drag.enabled = true",
    "force.drag.weight",
    "force.drag",
    "force[0]",
    "wall[0]",
    "spring[0]",
    "emitter.tap",
    "body.c",
    "spawn.rope.count = 5",
    "+wall = { center = [0, -3], radius = 1 }",
    "+force = { kind = 'drag', linear = 1 }",
    "+force = { kind = 'constant', name = 'drag', force = [1, 0] }",
    "+spring = { a = 'b', b = 3, stiffness = 1 }",
    "+body = { position = [1, 1] }",
];
const FAULTY: &[(&str, &str)] = &[
    ("force.drog.weight = 1", "did you mean `drag`"),
    ("force.drag.wieght = 1", "did you mean `weight`"),
    ("force.drag.on = 'nobody'", "nobody"),
    ("force.seek.on", "max_speed"),
    ("force.seek.on = ['b', 'tap']", "max_speed"),
    ("force.gravity.acceleration.z = 1", "no entry `z`"),
    ("body.b.mass = -1", "body.b.mass"),
    ("body.b.mass = 'heavy'", "body.b.mass"),
    ("body.b.max_speed", "max_speed"),
    ("body.b.radius = 99", "radius"),
    ("spawn.rope.radius = 99", "radius"),
    ("spawn.rope.radius = { between = [1, 99] }", "radius"),
    ("spring[0].stiffness = nan", "stiffness"),
    ("wall.disc.offset = [1, 1]", "svg"),
    ("world.rate = 0", "world.rate"),
    ("world.gravity = 1", "is a `[[force]]`"),
    ("bounds.max = [-60, 0]", "max"),
    ("+wall = { radius = 1 }", "wall"),
    ("body..mass = 1", "is not a path"),
];

/// The path and any value of `PATH = VALUE`, `PATH` to remove, or `+LIST = ENTRY` to add.
fn parse(edit: &str) -> (&str, Option<Value>) {
    let Some((path, value)) = edit.split_once(" = ") else { return (edit, None) };
    (path, Document::parse(&format!("value = {value}")).unwrap().get("value").cloned())
}

fn by_path(scene: &mut Scene, edit: &str) -> Result<Update, Error> {
    match parse(edit) {
        (path, None) => scene.remove(path),
        (path, Some(entry)) if path.starts_with('+') => scene.add(&path[1..], entry),
        (path, Some(value)) => scene.set(path, value),
    }
}

fn by_text(scene: &mut Scene, edit: &str) -> Result<Update, Error> {
    let mut document = Document::parse(scene.source().text())?;
    match parse(edit) {
        (path, None) => document.remove(path)?,
        (path, Some(entry)) if path.starts_with('+') => drop(document.add(&path[1..], entry)?),
        (path, Some(value)) => document.set(path, value)?,
    }
    scene.update(&scene.source().with_text(document.to_string()))
}

fn running() -> Scene {
    let mut scene = load(TEXT);
    run(&mut scene, 20);
    scene
}

#[test]
fn an_edit_in_place_gives_the_bits_and_the_text_of_the_text_edit() {
    let unedited = run(&mut running(), 90);
    for edit in IN_PLACE {
        let (mut typed, mut written) = (running(), running());
        let (path, value) = parse(edit);
        assert!(set_in_place(&mut typed, path, &value.unwrap()), "{edit}");
        assert_eq!(by_text(&mut written, edit), Ok(Update::Applied), "{edit}");
        assert_ne!(run(&mut typed, 90), unedited, "{edit}");
        run(&mut written, 90);
        assert_eq!(typed.save(), written.save(), "{edit}");
        assert_eq!(typed.source().text(), written.source().text(), "{edit}");
    }
}

#[test]
fn a_bad_path_or_value_is_named_and_changes_nothing() {
    let (mut scene, mut untouched) = (running(), running());
    for (edit, words) in FAULTY {
        let error = by_path(&mut scene, edit).expect_err(edit).to_string();
        assert!(error.contains(words), "{edit}: {error}");
        assert_eq!((scene.save(), scene.source().text()), (untouched.save(), TEXT), "{edit}");
    }
    let twice = Value::table([("radius", 1.into()), ("radius", 2.into())]);
    assert!(scene.set("force.drag.region", twice).is_err());
    assert_eq!(run(&mut scene, 60), run(&mut untouched, 60));
}

#[test]
fn members_of_a_spawn_go_back_if_a_later_one_refuses() {
    let mut scene = running();
    let world = scene.world_mut().get_mut::<2>().unwrap();
    let last = world.springs().nth(2).unwrap();
    let (id, ends) = (last.id(), [last.a().id(), last.b().id()]);
    world.edit_spring(id, |_| Spring::between(ends[0], ends[1]).frequency(2.0)).unwrap();
    let before = scene.save();
    assert!(scene.set("spawn.rope.spring.stiffness", 7).is_err());
    assert_eq!(scene.save(), before);
}

#[test]
fn an_address_follows_its_entry_as_others_come_and_go() {
    let mut scene = running();
    let mut radius = scene.address("wall.disc.radius").unwrap();
    for (edit, new) in [("wall.floor", 3), ("+wall = { center = [0, 0], radius = 1 }", 4)] {
        assert_eq!(by_path(&mut scene, edit), Ok(Update::Applied));
        assert_eq!(scene.set_at(&mut radius, new), Ok(Update::Applied));
        let disc = scene.world().describe("wall", &"disc".into()).unwrap().unwrap();
        assert_eq!(disc.get("radius").and_then(Value::as_number), Some(new as f64));
    }
    assert_eq!(scene.remove("wall.disc"), Ok(Update::Applied));
    assert!(scene.set_at(&mut radius, 5).is_err());
    assert_eq!(scene.get("wall[0].radius"), Some(&1.into()));
}

#[test]
fn a_number_that_would_mean_another_body_needs_a_reload() {
    let mut scene =
        load("body = [{}, { name = 'b' }, { name = 'c' }]\nforce = [{ kind = 'drag' }]");
    assert_eq!(scene.remove("body[0]"), Ok(Update::Applied));
    assert_eq!(flat(&scene).body("b").unwrap().id(), BodyId::from_number(1));
    assert_eq!(scene.set("force.drag.on", 1), Ok(Update::NeedsReload));
    assert!(set_in_place(&mut scene, "force.drag.weight", &1.into()));
}

#[test]
fn edits_reach_every_part_of_a_long_text() {
    let walls =
        (0..9000).map(|at| format!("[[wall]] # number {at}\ncenter = [{at}, 0]\nradius = 0.25\n"));
    let mut scene = load(&walls.collect::<String>());
    for edit in [
        "wall[8999].radius = 3",
        "wall[1].radius = 2",
        "wall[5000]",
        "wall[0]",
        "+wall = { center = [0, 9], radius = 4 }",
    ] {
        assert_eq!(by_path(&mut scene, edit), Ok(Update::Applied));
    }
    let text = scene.source().text();
    assert_eq!(load(text).get("wall"), scene.get("wall"));
    assert!(text.starts_with("[[wall]] # number 1\ncenter = [1, 0]\nradius = 2\n"));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 60,
        rng_seed: RngSeed::Fixed(15),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_run_of_edits_agrees_with_the_text(
        edits in prop::collection::vec((prop::sample::select([IN_PLACE, OTHERS].concat()), 0..4_usize), 1..12)
    ) {
        let (mut typed, mut written) = (running(), running());
        for (edit, steps) in edits {
            prop_assert_eq!(by_path(&mut typed, edit).ok(), by_text(&mut written, edit).ok(), "{}", edit);
            prop_assert_eq!(run(&mut typed, steps), run(&mut written, steps), "{}", edit);
        }
        prop_assert_eq!(run(&mut typed, 30), run(&mut written, 30));
        prop_assert_eq!(typed.save(), written.save());
        let [typed, written] = [typed, written].map(|scene| Document::parse(scene.source().text()).unwrap());
        for section in ["title", "world", "bounds", "body", "spawn", "spring", "force", "wall", "emitter"] {
            prop_assert_eq!(typed.get(section), written.get(section));
        }
    }
}
