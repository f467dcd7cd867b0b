//! What users stored in format 1 opens whole. The fixtures never change.
//!
//! A start is promised bit for bit. What follows it is promised only within a release.

use std::fs;
use std::path::PathBuf;

use impel_scene::Document;
use impel_stage::{Stage, link};

use crate::{Folder, json, repository};

fn fixtures() -> PathBuf {
    repository().join("compatibility/format-1")
}

fn copy_of_fixtures() -> Folder {
    let folder = Folder::with_scene("");
    folder.copy_from(&fixtures());
    folder
}

#[test]
fn scenes_and_saved_worlds_start_as_they_did() {
    let folder = copy_of_fixtures();
    for name in ["flat", "solid", "flat-saved", "pong-saved"] {
        let contents = folder.impel(&format!("check {name}.toml"));
        let contents = contents.split_once('(').unwrap().1.trim_end().trim_end_matches(')');
        let states = folder.impel(&format!("run {name}.toml --steps 0"));
        let stored = folder.read(&format!("{name}.start")).replace('\r', "");
        let (stored_contents, stored_states) = stored.split_once('\n').unwrap();
        assert_eq!(
            (contents, states.lines().count()),
            (stored_contents, stored_states.lines().count())
        );
        for (row, stored) in states.lines().zip(stored_states.lines()) {
            // A later release may add columns.
            assert!(format!("{row},").starts_with(&format!("{stored},")), "{name}: {row}");
        }
        folder.impel(&format!("render {name}.toml --steps 60 --size 64x36 -o last.png"));
    }
}

#[test]
fn replays_play_to_their_end() {
    let folder = copy_of_fixtures();
    for (name, steps) in [("flat", 60), ("soundrop", 120), ("pong", 150), ("instrument", 120)] {
        let summary = folder.impel(&format!("run {name}.replay -o last.npy --summary -"));
        assert_eq!(json(&summary)["steps"], steps, "{name}");
    }
    // The replay puts the hook here, and makes gravity the Moon's.
    let states = folder.impel("run flat.replay --save end.toml");
    assert!(states.contains(",hook,,1,21,"), "{states}");
    assert!(folder.read("end.toml").contains("acceleration = [0, -1.62]"));
}

/// The values are those that the release which wrote format 1 reaches.
#[test]
fn a_soundrop_replay_still_works_its_strip_and_its_undo() {
    let folder = copy_of_fixtures();
    folder.impel("run soundrop-strip.replay --save end.toml");
    let end = Document::parse(&folder.read("end.toml")).unwrap();
    assert_eq!([end.entries("wall").len(), end.entries("emitter").len()], [3, 2]);
    for (path, value) in [
        ("force[0].acceleration", "[0, -16]"),
        ("wall[2].points", "[[10, 5], [16, 5]]"),
        ("emitter[1].position", "[14.667, 7.2]"),
        ("emitter[1].every", "1.6"),
        ("emitter[1].restitution", "0.95"),
        ("sound.scale", "'chromatic'"),
        ("sound.wall", "[{ name = 'line-3', instrument = 'bell' }]"),
    ] {
        let expected = Document::parse(&format!("value = {value}")).unwrap();
        assert_eq!(end.get(path), expected.get("value"), "{path}");
    }
}

#[test]
fn a_replay_in_format_2_tells_two_fingers_apart() {
    let folder = Folder::with_scene("");
    folder.copy_from(&repository().join("compatibility/format-2"));
    folder.impel("run fingers.replay --save end.toml");
    let end = Document::parse(&folder.read("end.toml")).unwrap();
    let goal = |side| end.get(&format!("toy.state.{side}.goal")).unwrap().as_number();
    assert_eq!(["left", "right"].map(goal), [Some(10.0), Some(-20.0)]);
}

#[test]
fn a_share_link_holds_its_scene_and_files() {
    let read = |name| fs::read_to_string(fixtures().join(name)).unwrap().replace('\r', "");
    let shared = link::read(read("flat.link").trim()).unwrap();
    assert_eq!(shared.text(), read("flat.toml"));
    assert_eq!(shared.files().read_text("towns.csv").unwrap(), read("towns.csv"));
    assert_eq!(Stage::new(&shared).unwrap().scene().world().get::<2>().unwrap().body_count(), 38);
}
