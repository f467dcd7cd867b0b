//! A scene as a snapshot.

use impel::forces::Gravity;
use impel::{Body, Settings, World3};
use impel_scene::{Error, Limits, Loader, Scene, Source, Update};

use crate::{load, refused, run};

const TEXT: &str = r#"
title = "Rain"
view.trails = 2
wall = [{ name = "gone", center = [9, 9], radius = 1 }, { name = "roof", points = [[-9, -1], [9, -2]] }]
emitter = [{ every = 0.1, position = [0, 1] }]
force = [{ kind = "gravity", acceleration = [0, -9] }, { kind = "drag", linear = 0.1 }]
spawn = [{ kind = "chain", count = 4, from = [1, 5], to = [4, 5], pin = [0], spring = { stiffness = 300 } }]
"#;

fn running() -> Scene {
    let mut scene = load(TEXT);
    assert_eq!(scene.remove("wall.gone"), Ok(Update::Applied));
    run(&mut scene, 25);
    scene
}

fn open(bytes: Vec<u8>, overrides: &[&str]) -> Result<Scene, Error> {
    let mut source = Source::from_bytes("saves/rain.snapshot", bytes)?;
    overrides.iter().try_for_each(|assignment| source.set(assignment))?;
    Loader::new().load(&source)
}

#[test]
fn it_resumes_with_its_tables_and_ids() {
    let mut scene = running();
    let mut copy = open(scene.snapshot().unwrap(), &[]).unwrap();
    assert_eq!((copy.title(), copy.get("view.trails")), (Some("Rain"), Some(&2.into())));
    assert_eq!(copy.snapshot(), scene.snapshot());
    assert_eq!(run(&mut copy, 60), run(&mut scene, 60));
    assert_eq!(copy.save(), scene.save());
}

#[test]
fn its_text_can_be_edited_before_or_after_it_loads() {
    let mut scene = running();
    let bytes = scene.snapshot().unwrap();
    let mut before = open(bytes.clone(), &["wall.roof.friction=0.5", "force.drag="]).unwrap();
    let mut after = open(bytes, &[]).unwrap();
    for scene in [&mut scene, &mut after] {
        assert_eq!(scene.set("wall.roof.friction", 0.5), Ok(Update::Applied));
        assert_eq!(scene.remove("force.drag"), Ok(Update::Applied));
    }
    let mut reloaded = Loader::new().load(after.source()).unwrap();
    let wanted = run(&mut scene, 60);
    assert_eq!([&mut before, &mut after, &mut reloaded].map(|scene| run(scene, 60)), [wanted; 3]);
    assert_ne!(run(&mut running(), 60), wanted);
}

#[test]
fn one_of_a_world_with_no_scene_opens_too() {
    let mut world = World3::with_settings(Settings::new().rate(50.0)).unwrap();
    world.add_body(Body::new()).unwrap();
    world.add_force(Gravity::new([0.0, 0.0, -1.0])).unwrap();
    let bytes = world.snapshot_with(b"a game's own").unwrap();
    let mut scene = open(bytes, &["force.gravity.weight=5"]).unwrap();
    run(&mut scene, 50);
    let body = scene.world().get::<3>().unwrap().bodies().next().unwrap();
    assert!((body.velocity().z() + 5.0).abs() < 1e-4);
}

#[test]
fn a_faulty_one_is_refused_by_name() {
    let scene = running();
    let bytes = scene.snapshot().unwrap();
    for length in [0, 3, bytes.len() / 2] {
        refused(open(bytes[..length].to_vec(), &[]), &["saves/rain.snapshot", "snapshot"]);
    }
    refused(open(bytes.clone(), &["world.dimensions=3"]), &["2D world"]);
    let source = Source::from_bytes("rain.snapshot", bytes).unwrap();
    let few = Loader::new().limits(Limits::default().bodies(2));
    refused(few.load(&source), &["rain.snapshot", "the limit is 2"]);
    let spawning = format!("{}\n[[spawn]]\nkind = 'ring'\ncount = 3", source.text());
    refused(Loader::new().load(&source.with_text(spawning)), &["cannot be added to a snapshot"]);

    let extra = |text: String| Ok(text + "[[wall]]\ncenter = [0, 0]\nradius = 1\n");
    let misfit = impel_scene::internal::snapshot(&scene, extra).unwrap();
    refused(open(misfit, &[]), &["does not fit its world"]);
}
