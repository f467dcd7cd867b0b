//! Edited text changes a running world, and only what was edited.

use impel::params::Value;
use impel_scene::internal::entry_id;
use impel_scene::{Document, Error, Files, Loader, Scene, Source, Update};

use crate::{flat, load, positions, run};

const TEXT: &str = r#"
bounds = { kind = "bounce", min = [-50, -50], max = [50, 50] }
body = [{ name = "a", fixed = true }, { name = "b", position = [3, 0], radius = 0.5 }]
spring = [{ a = "a", b = "b", rest = 2, stiffness = 20 }]
force = [{ kind = "gravity", acceleration = [0, -9] }, { kind = "drag", linear = 0.1 }, { kind = "constant", force = [1, 0] }]
wall = [{ points = [[-9, -4], [9, -4]] }, { center = [20, 0], radius = 2 }]
emitter = [{ every = 0.3, position = [-5, 0] }]

[[spawn]]
kind = "chain"
name = "rope"
count = 4
from = [10, 5]
to = [13, 5]
pin = [0]
spring = { stiffness = 300 }
"#;

fn set(scene: &mut Scene, assignment: &str) -> Result<Update, Error> {
    let mut source = scene.source().clone();
    source.set(assignment)?;
    scene.update(&source)
}

fn body_at(scene: &Scene, index: usize) -> impel::BodyId {
    impel::BodyId::from_number(entry_id(scene, "body", index).unwrap())
}

#[test]
fn an_edit_before_the_first_step_is_the_same_as_loading_the_edited_text() {
    let unedited = run(&mut load(TEXT), 90);
    for assignment in [
        "world.rate=90",
        "bounds.min=-50,-2",
        "body.b.mass=3",
        "body.b.position=4,1",
        "spring[0].stiffness=5",
        "spring[0]=",
        "force.gravity.acceleration.y=-2",
        "force.drag=",
        "force.constant.enabled=false",
        "force.constant={ kind = 'friction', magnitude = 1 }",
        "wall[0].restitution=0.3",
        "wall[0]=",
        "spawn.rope.damping=2",
        "spawn.rope.mass={ between = [1, 3] }",
        "spawn.rope.spring.stiffness={ between = [10, 90] }",
    ] {
        let mut live = load(TEXT);
        assert_eq!(set(&mut live, assignment), Ok(Update::Applied), "{assignment}");
        let mut fresh = load(live.source().text());
        assert_ne!(run(&mut live, 90), unedited, "{assignment}");
        run(&mut fresh, 90);
        assert_eq!(positions::<2>(&live), positions::<2>(&fresh), "{assignment}");
    }
}

#[test]
fn an_edit_in_mid_run_moves_nothing() {
    let mut scene = load(TEXT);
    run(&mut scene, 40);
    let before = positions::<2>(&scene);
    for assignment in [
        "body.b.mass=3",
        "spawn.rope.radius=0.1",
        "spawn.rope.color=red",
        "emitter[0].every=9",
        "title=T",
    ] {
        assert_eq!(set(&mut scene, assignment), Ok(Update::Applied));
        assert_eq!(positions::<2>(&scene), before, "{assignment}");
    }
    assert_eq!(
        (flat(&scene).body(body_at(&scene, 1)).unwrap().mass(), scene.title()),
        (3.0, Some("T"))
    );
}

#[test]
fn entries_keep_their_ids_as_others_come_and_go() {
    let mut scene = load(TEXT);
    let (original, disc) = (scene.source().clone(), entry_id(&scene, "wall", 1));
    let mut document = Document::parse(TEXT).unwrap();
    document.remove("wall[0]").and_then(|()| document.remove("force.drag")).unwrap();
    document.add("body", Value::table([("name", "c".into())])).unwrap();
    assert_eq!(scene.update(&original.with_text(document.to_string())), Ok(Update::Applied));
    assert_eq!((entry_id(&scene, "wall", 0), entry_id(&scene, "wall", 1)), (disc, None));
    assert_eq!(flat(&scene).body(body_at(&scene, 2)).unwrap().name().unwrap(), "c");

    // Undoing puts the force back in its place, which decides priority.
    assert_eq!(scene.update(&original), Ok(Update::Applied));
    assert_eq!(
        flat(&scene).forces().map(|(_, force)| force.name()).collect::<Vec<_>>(),
        ["gravity", "drag", "constant"]
    );
    assert_eq!((entry_id(&scene, "wall", 1), flat(&scene).walls().count()), (disc, 2));
}

#[test]
fn what_cannot_be_applied_changes_nothing() {
    let mut scene = load(TEXT);
    let hash = run(&mut scene, 10);
    for assignment in ["spawn.rope.count=9", "world.seed=2"] {
        assert_eq!(set(&mut scene, assignment), Ok(Update::NeedsReload), "{assignment}");
    }
    for assignment in [
        "force.drag.on=nobody",
        "body.b.mass=-1",
        "body.b.radius=99",
        "spawn.rope.mas=1",
        "spawn.rope.count=-1",
    ] {
        assert!(set(&mut scene, assignment).is_err(), "{assignment}");
    }
    assert_eq!((run(&mut scene, 0), scene.source().text()), (hash, TEXT));
}

const JELLY: &str = "
[[spawn]]
kind = 'shape'
name = 'jelly'
points = [[30, 0], [33, 0], [30, 3]]
spring = { frequency = 10 }
";

#[test]
fn a_spawn_comes_and_goes_and_the_rest_runs_on() {
    let (mut scene, mut alone) = (load(TEXT), load(TEXT));
    assert_eq!(run(&mut scene, 30), run(&mut alone, 30));
    let counts = |scene: &Scene| (flat(scene).spring_count(), flat(scene).blobs().count());
    let with_jelly = format!("{TEXT}{JELLY}");
    // The second time is a redo, which uses the names again.
    for _ in 0..2 {
        assert_eq!(scene.update(&scene.source().with_text(&with_jelly)), Ok(Update::Applied));
        assert_eq!(counts(&scene), counts(&load(&with_jelly)));
        assert_eq!(positions::<2>(&scene)[..alone.world().body_count()], positions::<2>(&alone));
        assert_eq!(scene.update(alone.source()), Ok(Update::Applied));
        assert_eq!(
            (counts(&scene), positions::<2>(&scene)),
            (counts(&alone), positions::<2>(&alone))
        );
    }
}

#[test]
fn a_spawn_is_still_edited_after_an_earlier_one_has_gone() {
    let mut scene = load(&format!("{TEXT}{JELLY}"));
    assert_eq!(set(&mut scene, "spawn.rope="), Ok(Update::Applied));
    assert_eq!(set(&mut scene, "spawn.jelly.damping=3"), Ok(Update::Applied));
    let spawned = Vec::from_iter(flat(&scene).bodies().filter(|body| body.position().x() > 25.0));
    assert!(spawned.len() > 10 && spawned.iter().all(|body| body.damping() == 3.0));
    assert_eq!(set(&mut scene, "force.drag.on=jelly"), Ok(Update::Applied));
    assert!(set(&mut scene, "spawn.jelly=").is_err(), "the drag names it");
}

#[test]
fn a_number_in_a_spawn_that_came_late_needs_a_reload() {
    let mut scene = load(TEXT);
    // The emitter takes the numbers that loading would give to the jelly.
    run(&mut scene, 30);
    let with_jelly = scene.source().with_text(format!("{TEXT}{JELLY}"));
    assert_eq!(scene.update(&with_jelly), Ok(Update::Applied));
    assert_eq!(set(&mut scene, "force.drag.on=6"), Ok(Update::NeedsReload));
}

#[test]
fn a_changed_data_file_needs_a_reload() {
    let source = |table: &str| {
        let files = Files::new().with("p.csv", table.as_bytes());
        Source::new("s", "spawn = [{ kind = 'points', file = 'p.csv' }]").with_files(files)
    };
    let mut scene = Loader::new().load(&source("x,y\n1,2")).unwrap();
    assert_eq!(scene.update(&source("x,y\n1,2")), Ok(Update::Applied));
    assert_eq!(scene.update(&source("x,y\n1,3")), Ok(Update::NeedsReload));
}
