//! A saved world goes on exactly as the one that was not saved.

use impel::internal::Series;
use impel::{BendId, BlobId, EmitterId, ForceId, SpringId, WallId};
use impel_scene::{Loader, Scene, Source, Update};

use crate::{flat, load, names, positions, refused, run, try_load};

const BUSY: &str = r#"
title = "Busy \"scene\""
bounds = { kind = "remove", min = [-40, -12], max = [40, 40] }
view.trails = 1
meta = { "odd key" = [1, { deep = true }] }
body = [{ name = "mayfly", lifetime = 0.2 }, { lifetime = 1.1, spin = 1, radius = 0.5, max_speed = 4 }]
spawn = [
  { kind = "cloth", columns = 4, rows = 4, origin = [5, 5], pin = [0], spring = { stiffness = 900, break_force = 90 } },
  { kind = "scatter", name = "bees", count = 30, region = { center = [-9, 3], radius = 3 }, speed = 3, max_speed = 5, mass.between = [1, 2] },
]
force = [
  { kind = "gravity", acceleration = [0, -9.81] },
  { kind = "wind", force = [3, 0] },
  { kind = "seek", on = "bees", target = "mayfly" },
  { kind = "flock", on = "bees", radius = 2 },
  { kind = "wander", on = "bees" },
]
wall = [{ points = [[-20, -3], [20, -5]], spin = 0.1, friction = 0.3 }]
emitter = [{ name = "drop", every = 0.13, position = [0, 4], radius = 0.4, collide = true, restitution = 0.2 }]
"#;

/// Bends, a blob, muscles, a rail, a pile in contact, and walls that move or only sense.
const JOINTED: &str = r#"
bounds = { kind = "bounce", min = [-12, 0], max = [12, 30], restitution = 0.3 }
body = [
  { name = "bead", position = [-8, 9], rail = [[-8, 9], [-5, 6], [-2, 7]] },
  { name = "wheel", position = [-9, 12], radius = 0.5 },
]
spring = [{ a = "bead", b = "wheel", b_offset = [0.5, 0], frequency = 2, drive = { amplitude = 0.2, frequency = 1 } }]
spawn = [
  { kind = "blob", count = 10, center = [7, 3], blob_radius = 2, radius = 0.1, spring.stiffness = 300, gas.stiffness = 200, bend.stiffness = 5 },
  { kind = "chain", count = 8, from = [-3, 20], to = [4, 20], pin = [0], spring.rigid = true, bend = { stiffness = 40, damping = 1 } },
  { kind = "grid", columns = 3, rows = 4, origin = [-1, 4], stagger = true, radius = 0.5, collide = true, restitution = 0.1, lifetime.between = [1, 9] },
]
force = [{ kind = "gravity", acceleration = [0, -9.81] }]
wall = [
  { points = [[-3, 6], [-2, 0.4], [3, 0.2], [4, 6]], friction = 0.5, restitution = 0.2 },
  { min = [-11, 3], max = [-6, 3.5], velocity = [0, 0.5], spin = 0.7 },
  { points = [[-12, 5], [12, 5]], sensor = true },
]
emitter = [{ every = 0.4, start = 1, count.between = [3, 5], position = [0, 8], radius = 0.3, collide = true }]
"#;

const SOLID: &str = r#"
world = { dimensions = 3, integrator = "stiff", seed = 9 }
spawn = [{ kind = "cloth", columns = 3, rows = 3, origin = [900, 0, 0], down = [0, 0, 1], pin = [0], spring.stiffness = 1e7 }]
force = [{ kind = "gravity", acceleration = [0, -9.81, 0] }]
"#;

#[track_caller]
fn assert_resumes(original: &mut Scene, what: &str) {
    let (hash, saved) = (run(original, 0), original.save().unwrap());
    let mut resumed = load(&saved);
    assert_eq!(run(&mut resumed, 0), hash, "{what}");
    assert_eq!(resumed.save().unwrap(), saved, "{what}");
    assert_eq!(run(&mut resumed, 37), run(original, 37), "{what}");
}

fn with(text: &str, assignment: &str) -> Source {
    let mut source = Source::new("s", text);
    source.set(assignment).unwrap();
    source
}

#[test]
fn a_saved_world_resumes_bit_for_bit() {
    for (text, integrator) in
        [(BUSY, "auto"), (BUSY, "rk4"), (BUSY, "stiff"), (JOINTED, "auto"), (SOLID, "stiff")]
    {
        let source = with(text, &format!("world.integrator={integrator}"));
        let mut scene = Loader::new().load(&source).unwrap();
        for round in 0..9 {
            assert_resumes(&mut scene, &format!("round {round} under {integrator} of {text}"));
        }
    }
}

#[test]
fn a_rod_reads_the_same_force_straight_after_loading() {
    let mut scene = load(
        r#"
        spawn = [{ kind = "chain", count = 3, from = [0, 0], to = [0, -2], pin = [0], spring.rigid = true }]
        force = [{ kind = "gravity", acceleration = [0, -10] }]
        "#,
    );
    run(&mut scene, 10);
    let tensions = |scene: &Scene| Vec::from_iter(flat(scene).springs().map(|rod| rod.tension()));
    let before = tensions(&scene);
    assert!((before[0] - 20.0).abs() < 0.1 && (before[1] - 10.0).abs() < 0.1, "{before:?}");
    assert_eq!(tensions(&load(&scene.save().unwrap())), before);
}

#[test]
fn a_world_that_was_edited_as_it_ran_resumes_too() {
    for (text, assignment) in [
        (BUSY, "force.gravity="),
        (BUSY, "world.rate=97"),
        (BUSY, "body.mayfly.name=gone"),
        (BUSY, "emitter.drop.every=0.05"),
        (BUSY, "spawn.bees.max_speed=2"),
        (JOINTED, "wall[0]="),
        (JOINTED, "wall[1].spin=-2"),
        (JOINTED, "spring[0]="),
        (JOINTED, "bounds.max=6,30"),
        (JOINTED, "spawn.grid.radius=0.7"),
        (JOINTED, "spawn.blob.gas.inflate=2"),
    ] {
        let mut scene = load(text);
        run(&mut scene, 100);
        assert_eq!(scene.update(&with(text, assignment)), Ok(Update::Applied), "{assignment}");
        assert_resumes(&mut scene, assignment);
        assert_resumes(&mut scene, assignment);
    }
}

#[test]
fn ids_names_and_the_hosts_tables_are_kept() {
    let mut original = load(BUSY);
    run(&mut original, 47);
    let resumed = load(&original.save().unwrap());
    let ids = |scene| flat(scene).bodies().map(|body| body.id()).collect::<Vec<_>>();
    assert_eq!((ids(&resumed), names(&resumed)), (ids(&original), names(&original)));
    assert_eq!(resumed.title(), Some("Busy \"scene\""));
    assert_eq!(
        (resumed.get("view"), resumed.get("meta")),
        (original.get("view"), original.get("meta"))
    );
}

/// Its shortest text, read as an `f64` and then narrowed, gives a neighbour of this number.
#[test]
fn a_number_that_would_round_twice_survives() {
    let awkward = f32::from_bits(0x15AE_43FD);
    assert_ne!(format!("{awkward:e}").parse::<f64>().unwrap() as f32, awkward);
    let saved = load(&format!("body = [{{ position = [{:e}, -0.0] }}]", f64::from(awkward)))
        .save()
        .unwrap();
    let [x, y] = crate::positions(&load(&saved))[0];
    assert_eq!([x.to_bits(), y.to_bits()], [awkward.to_bits(), (-0.0_f32).to_bits()]);
}

#[test]
fn a_long_file_is_read_in_parts_and_still_placed() {
    let mut scene = load(
        "spawn = [{ kind = 'chain', name = 'c', count = 3000, from = [0, 0], to = [9, 9], spring.stiffness = 1 }]",
    );
    let saved = scene.save().unwrap();
    assert!(saved.len() > 1 << 18);
    assert_eq!(run(&mut load(&saved), 1), run(&mut scene, 1));

    let quoted = format!("description = '''\n{}'''\n", "[[body]]\n".repeat(40_000));
    assert_eq!(names(&load(&quoted)).len(), 0);
    let error = try_load(&format!("{quoted}[[body]]\nmass = = 1"), &[]).unwrap_err();
    assert_eq!(error.place().unwrap().line(), 40_004);
}

#[test]
fn a_long_file_is_edited_and_blamed_in_the_right_part() {
    let bodies =
        (0..6000).map(|n| format!("[[body]]\nname = 'b{n}' # {}\nmass = 1\n", "-".repeat(60)));
    let text = format!("title = 'Long'\n{}", bodies.collect::<String>());
    assert!(text.len() > 2 << 18);
    let mut source = Source::new("long.toml", &text);
    source.set("body.b5999.mass=2").and_then(|()| source.set("world.seed=4")).unwrap();
    let scene = Loader::new().load(&source).unwrap();
    let heavy =
        flat(&scene).bodies().filter(|body| body.mass() == 2.0).map(|body| body.id().number());
    assert_eq!((heavy.collect::<Vec<_>>(), flat(&scene).seed()), (vec![5999], 4));

    let faulty = text.replace("'b4000'", "4000");
    assert_eq!(try_load(&faulty, &[]).unwrap_err().place().unwrap().line(), 3 + 3 * 4000);
}

#[test]
fn what_many_bodies_remember_is_saved_in_parts() {
    let mut scene = load(
        "spawn = [{ kind = 'ring', count = 2500, ring_radius = 9, max_speed = 2 }]
        force = [{ kind = 'wander' }, { kind = 'wander', turn = 3 }]",
    );
    run(&mut scene, 2);
    let saved = scene.save().unwrap();
    assert!(saved.lines().all(|line| line.len() < 1000));
    assert_eq!(run(&mut load(&saved), 5), run(&mut scene, 5));
}

#[test]
fn a_saved_world_keeps_its_time_at_another_rate() {
    let mut scene = load("body = [{}]");
    run(&mut scene, 120);
    let mut source = Source::new("saved.toml", scene.save().unwrap());
    source.set("world.rate=240").unwrap();
    let mut resumed = Loader::new().load(&source).unwrap();
    run(&mut resumed, 120);
    assert_eq!(flat(&resumed).time(), 2.5);
}

#[test]
fn an_emitter_whose_next_name_is_taken_resumes() {
    let mut scene = load("body = [{ name = 'e/1' }]\nemitter = [{ name = 'e', every = 0.1 }]");
    assert_eq!(run(&mut load(&scene.save().unwrap()), 30), run(&mut scene, 30));
}

#[test]
fn every_id_survives_and_none_is_used_again() {
    let four = |entry: &str| format!("[{entry}, {entry}, {entry}, {entry}]");
    let text = format!(
        "body = [{{}}, {{ position = [1, 0] }}, {{ position = [1, 1] }}]
        spring = {}\nbend = {}\nblob = {}\nwall = {}\nemitter = {}\nforce = {}",
        four("{ a = 0, b = 1, stiffness = 1 }"),
        four("{ a = 0, b = 1, c = 2, stiffness = 1 }"),
        four("{ bodies = [0, 1, 2], stiffness = 1 }"),
        four("{ points = [[0, 9], [1, 9]] }"),
        four("{ every = 1, start = 5 }"),
        four("{ kind = 'drag', linear = 1 }"),
    );
    let mut scene = load(&text);
    let world = scene.world_mut().get_mut::<2>().unwrap();
    for gone in [0, 3] {
        world.remove_spring(SpringId::from_number(gone)).unwrap();
        world.remove_bend(BendId::from_number(gone)).unwrap();
        world.remove_blob(BlobId::from_number(gone)).unwrap();
        world.remove_wall(WallId::from_number(gone)).unwrap();
        world.remove_emitter(EmitterId::from_number(gone)).unwrap();
        world.remove_force(ForceId::from_number(gone)).unwrap();
    }
    let mut resumed = load(&scene.save().unwrap());
    for series in [
        Series::Springs,
        Series::Bends,
        Series::Blobs,
        Series::Walls,
        Series::Emitters,
        Series::Forces,
    ] {
        assert_eq!(impel::internal::ids(flat(&resumed), series), (vec![1, 2], 4), "{series:?}");
    }
    // An edit of the saved text must reach the same things.
    for list in ["spring", "wall", "force"] {
        let mut source = resumed.source().clone();
        source.set(&format!("{list}[1]=")).unwrap();
        assert_eq!(resumed.update(&source), Ok(Update::Applied));
    }
    for series in [Series::Springs, Series::Walls, Series::Forces] {
        assert_eq!(impel::internal::ids(flat(&resumed), series).0, [1], "{series:?}");
    }
}

#[test]
fn a_cut_anywhere_is_refused_but_the_state_may_be_deleted() {
    let mut scene = load(SOLID);
    run(&mut scene, 3);
    let saved = scene.save().unwrap();
    let state = saved.find("\n\n[state]").unwrap();
    for end in (1..saved.trim_end().len()).filter(|end| !(state..state + 3).contains(end)) {
        assert!(try_load(&saved[..end], &[]).is_err(), "{}", &saved[..end]);
    }
    for end in [saved.find("[[spring]]").unwrap(), saved.find("position").unwrap() + 13] {
        refused(try_load(&saved[..end], &[]), &["cut short"]);
    }
    let afresh = load(&format!("{}\n[[body]]\n", &saved[..state]));
    assert_eq!(positions::<3>(&afresh)[..9], positions::<3>(&scene));
}

#[test]
fn the_files_of_a_hosts_tables_go_inside_and_their_folders_do_not() {
    let text = "sound = { a = '/home/me/a/clap.wav', b = '../b/clap.wav' }";
    let files: [(&str, &[u8]); 3] =
        [("/home/me/a/clap.wav", b"one"), ("../b/clap.wav", b"two"), ("diary", b"dear")];
    let saved = try_load(text, &files).unwrap().save().unwrap();
    assert!(!saved.contains('/') && !saved.contains("diary"), "{saved}");
    let resumed = load(&saved);
    let read = |path| {
        resumed.source().files().read(resumed.get(path).unwrap().as_text().unwrap()).unwrap()
    };
    assert_eq!((&*read("sound.a"), &*read("sound.b")), (&b"one"[..], &b"two"[..]));
    assert_eq!(resumed.save().unwrap(), saved);
}

#[test]
fn deleting_a_saved_body_by_hand_shifts_no_spring() {
    let text = "body = [{ name = 'a' }, { name = 'b' }, { name = 'c' }]\nspring = [{ a = 'b', b = 'c', stiffness = 1 }]";
    let saved = load(text).save().unwrap();
    let edited = |body: &str| {
        let kept = saved[..saved.find("[state]").unwrap()]
            .split("\n\n")
            .filter(|entry| !entry.contains(body));
        try_load(&kept.collect::<Vec<_>>().join("\n\n"), &[])
    };
    assert_eq!(crate::links(&edited("\"a\"").unwrap()), [[1, 2]]);
    refused(edited("\"b\""), &["spring[0]"]);
}
