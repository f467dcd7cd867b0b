//! Replays, moments, pictures and GIFs.

use std::fs;

use eframe::egui::Key;
use impel_scene::Source;
use impel_stage::Stage;

use crate::rig::{BALLS, CTRL, CTRL_SHIFT, GRAVITY, Rig};

/// A run with a throw, an edit and a rewind in it, paused at its end.
fn eventful() -> Rig {
    let mut rig = Rig::running(&format!("{BALLS}{}", GRAVITY.replace("-10", "0")));
    let (from, to) = (rig.place([0.0, 0.0]), rig.place([-2.0, 1.0]));
    rig.drag(from, to);
    rig.enter("force.gravity.acceleration[0]", "3");
    rig.press(Key::Comma);
    rig.press(Key::P);
    rig.run_steps(4);
    rig.press(Key::P);
    rig
}

fn open(rig: &Rig, name: &str) -> Stage {
    Stage::open(&Source::open(rig.path(name)).unwrap(), &[]).unwrap()
}

#[test]
fn a_replay_plays_back_to_the_same_hash_headless_and_in_the_window() {
    let mut rig = eventful();
    let end = (rig.steps(), rig.hash());
    rig.chord(CTRL_SHIFT, Key::R);
    rig.name_file("run");
    let mut stage = open(&rig, "run.replay");
    (0..stage.replay_steps().unwrap()).for_each(|_| stage.step().unwrap());
    assert_eq!((stage.steps(), stage.hash()), end);

    rig.chord(CTRL, Key::S);
    rig.chord(CTRL, Key::O);
    rig.name_file("run.replay");
    assert!(rig.says("Balls (replay)"));
    rig.run_steps(end.0 as usize / 3 + 5);
    assert_eq!((rig.steps(), rig.hash()), end, "it pauses at its end");
    assert!(!rig.says("(unsaved)"));
}

#[test]
fn a_saved_moment_resumes_from_there() {
    let mut rig = eventful();
    rig.click("File");
    rig.click("Save this moment…");
    rig.name_file("moment");
    assert_eq!(open(&rig, "moment.toml").hash(), rig.hash());
}

#[test]
fn a_picture_is_the_canvas() {
    let mut rig = Rig::paused(BALLS);
    rig.chord(CTRL, Key::E);
    rig.name_file("shot");
    let png = fs::read(rig.path("shot.png")).unwrap();
    let side = |at: usize| u32::from_be_bytes(png[at..at + 4].try_into().unwrap()) as f32;
    assert_eq!((&png[1..4], [side(16), side(20)]), (&b"PNG"[..], rig.canvas().size().into()));

    rig.chord(CTRL, Key::E);
    rig.name_file("shot.svg");
    assert!(rig.read("shot.svg").contains("<title>Balls</title>"));
}

#[test]
fn a_gif_is_made_in_the_background_and_lasts_six_seconds() {
    let mut rig = eventful();
    rig.chord(CTRL_SHIFT, Key::G);
    rig.name_file("clip");
    assert!(rig.says("Making the GIF") && !rig.path("clip.gif").exists());
    rig.finish_jobs();
    let mut gif = gif::Decoder::new(fs::File::open(rig.path("clip.gif")).unwrap()).unwrap();
    let (mut frames, mut hundredths) = (0, 0);
    while let Some(frame) = gif.read_next_frame().unwrap() {
        (frames, hundredths) = (frames + 1, hundredths + frame.delay);
    }
    assert!(frames > 10);
    assert_eq!(hundredths, 600);
}
