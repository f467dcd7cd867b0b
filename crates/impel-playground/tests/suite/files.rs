//! Saving, reloading, opening and closing.

use std::fs;

use eframe::egui::{Key, ViewportCommand, ViewportEvent, ViewportId};
use impel_playground::Opening;
use impel_scene::{Files, Source};
use impel_stage::Stage;

use crate::rig::{BALLS, CTRL, CTRL_SHIFT, GRAVITY, Rig};

const PULL: &str = "force.gravity.acceleration[1]";
const POINTS: &str = "[[spawn]]\nkind = \"points\"\nfile = \"points.csv\"\n";

fn edited() -> Rig {
    let mut rig = Rig::paused(&format!("{BALLS}{GRAVITY}"));
    rig.enter(PULL, "-3");
    rig
}

fn has_sent(rig: &Rig, command: &ViewportCommand) -> bool {
    rig.output().viewport_output[&ViewportId::ROOT].commands.contains(command)
}

/// Whether the window refuses when the system asks it to close.
fn refuses_to_close(rig: &mut Rig) -> bool {
    rig.input_mut()
        .viewports
        .entry(ViewportId::ROOT)
        .or_default()
        .events
        .push(ViewportEvent::Close);
    rig.step();
    has_sent(rig, &ViewportCommand::CancelClose)
}

#[test]
fn saving_keeps_comments_and_layout() {
    let mut rig = edited();
    assert!(rig.says("Balls (unsaved)"));
    rig.chord(CTRL, Key::S);
    assert_eq!(rig.read("scene.toml"), format!("{BALLS}{}", GRAVITY.replace("-10", "-3")));
    assert!(!rig.says("(unsaved)"));
}

#[test]
fn a_snapshot_opens_and_its_edits_are_saved_beside_it() {
    let stage = Stage::new(&Source::new("balls", format!("{BALLS}{GRAVITY}"))).unwrap();
    let bytes = stage.snapshot().unwrap();
    let mut rig = Rig::new(|folder| {
        let path = folder.join("moment.snapshot");
        fs::write(&path, &bytes).unwrap();
        Opening::scene(&Source::open(&path).unwrap(), Some(path), &[]).unwrap()
    });
    rig.enter(PULL, "-3");
    rig.chord(CTRL, Key::S);
    rig.name_file("edited.toml");
    assert_eq!(fs::read(rig.path("moment.snapshot")).unwrap(), bytes);
    let saved = Stage::new(&Source::open(rig.path("edited.toml")).unwrap()).unwrap();
    assert_eq!((saved.hash(), saved.scene().get(PULL)), (stage.hash(), Some(&(-3).into())));
}

#[test]
fn a_saved_file_is_reloaded_live_and_a_broken_one_is_shown_in_place() {
    let mut rig = Rig::running(&format!("{BALLS}{GRAVITY}"));
    rig.run_steps(20);
    let broken = format!("{BALLS}{}", GRAVITY.replace("acceleration", "aceleration"));
    fs::write(rig.path("scene.toml"), &broken).unwrap();
    rig.until(|rig| rig.says("last good scene"));
    let line = broken.lines().count();
    assert!(rig.says(&format!("scene.toml:{line}:1")) && rig.says("`acceleration`"));
    let steps = rig.steps();
    rig.step();
    assert!(rig.steps() > steps && steps > 60);

    // As editors do: a new file takes the old one's place.
    fs::write(rig.path("draft"), format!("{BALLS}{}", GRAVITY.replace("-10", "4"))).unwrap();
    fs::rename(rig.path("draft"), rig.path("scene.toml")).unwrap();
    rig.until(|rig| rig.number(PULL) == 4.0);
    rig.step();
    assert!(rig.steps() > steps && !rig.says("last good scene") && !rig.says("(unsaved)"));
}

#[test]
fn undo_brings_back_edits_that_a_reload_replaced() {
    let mut rig = edited();
    fs::write(rig.path("scene.toml"), format!("{BALLS}{}", GRAVITY.replace("-10", "4"))).unwrap();
    rig.until(|rig| rig.says("Undo brings back your edits"));
    rig.chord(CTRL, Key::Z);
    assert_eq!(rig.number(PULL), -3.0);
}

#[test]
fn a_changed_data_file_is_reloaded() {
    let mut rig = Rig::new(|folder| {
        let path = folder.join("scene.toml");
        fs::write(folder.join("points.csv"), "x,y\n1,2\n").unwrap();
        fs::write(&path, POINTS).unwrap();
        Opening::scene(&Source::open(&path).unwrap(), Some(path), &[]).unwrap()
    });
    fs::write(rig.path("points.csv"), "x,y\n1,2\n3,4\n").unwrap();
    rig.until(|rig| rig.world().body_count() == 2);
}

#[test]
fn closing_with_unsaved_work_asks_first() {
    assert!(!refuses_to_close(&mut Rig::paused(BALLS)));

    let mut rig = edited();
    assert!(refuses_to_close(&mut rig));
    rig.run_steps(2);
    rig.click("Cancel");
    assert!(!rig.says("Save your changes?") && rig.read("scene.toml").contains("-10]  #"));

    assert!(refuses_to_close(&mut rig));
    rig.run_steps(2);
    rig.control("Save").click_accesskit();
    rig.step();
    assert!(has_sent(&rig, &ViewportCommand::Close) && rig.read("scene.toml").contains("-3]"));
}

#[test]
fn leaving_for_another_scene_asks_too() {
    let mut rig = edited();
    rig.press(Key::PageDown);
    rig.step();
    assert_eq!(rig.number(PULL), -3.0);
    rig.click("Discard");
    assert_eq!(rig.state().stage().source().name(), "flock");
    assert!(!rig.read("scene.toml").contains("-3]"));
}

#[test]
fn save_as_asks_before_replacing_and_survives_a_failure() {
    let mut rig = edited();
    fs::write(rig.path("other.toml"), "precious").unwrap();
    rig.chord(CTRL_SHIFT, Key::S);
    rig.name_file("nowhere/scene");
    assert!(rig.says("Cannot write") && rig.says("(unsaved)"));
    rig.name_file("other");
    assert_eq!(rig.read("other.toml"), "precious");
    rig.click("Replace");
    assert_eq!(rig.read("other.toml"), rig.state().text());
}

#[test]
fn a_scene_with_no_file_is_saved_with_its_data() {
    let source =
        Source::new("dots", POINTS).with_files(Files::new().with("points.csv", *b"x,y\n1,2\n"));
    let mut rig = Rig::new(|_| Opening::scene(&source, None, &[]).unwrap());
    rig.click("File");
    rig.click("Save");
    rig.name_file("dots");
    assert_eq!(
        (rig.read("dots.toml"), rig.read("points.csv")),
        (POINTS.into(), "x,y\n1,2\n".into())
    );
}

#[test]
fn a_scene_with_an_error_opens_to_be_mended() {
    let mut rig = Rig::paused(BALLS);
    fs::write(rig.path("bad.toml"), "[[body]]\nmas = 1\n").unwrap();
    rig.chord(CTRL, Key::O);
    rig.name_file("bad.toml");
    assert!(rig.says("bad.toml:2:1") && !rig.says("(unsaved)"));
    assert_eq!(rig.state().text(), "[[body]]\nmas = 1\n");
    rig.type_over("Scene text", "[[body]]\nmass = 1\n");
    rig.chord(CTRL, Key::S);
    rig.run_steps(2);
    assert_eq!(
        (rig.read("bad.toml"), rig.world().body_count()),
        ("[[body]]\nmass = 1\n".into(), 1)
    );
    assert!(!rig.says("bad.toml:2:1"));
}

#[test]
fn the_system_dialog_answers_only_the_prompt_that_opened_it() {
    let mut rig = Rig::paused(BALLS);
    fs::write(rig.path("b.toml"), "[[body]]\n").unwrap();
    let browse = |rig: &mut Rig| {
        rig.chord(CTRL, Key::O);
        rig.run_steps(2);
        rig.click("Browse…");
    };
    let choose = |rig: &mut Rig, name: Option<&str>| {
        rig.outside.borrow_mut().browsed = Some(name.map(|name| rig.path(name)));
        rig.run_steps(3);
    };
    browse(&mut rig);
    choose(&mut rig, None);
    assert!(rig.says("type the name here"));
    rig.click("Browse…");
    rig.click("Cancel");
    choose(&mut rig, Some("b.toml"));
    rig.chord(CTRL_SHIFT, Key::S);
    rig.run_steps(3);
    assert_eq!(rig.read("b.toml"), "[[body]]\n");
    rig.click("Cancel");

    rig.outside.borrow_mut().browsed = None;
    browse(&mut rig);
    rig.tap([20.0, 800.0].into());
    choose(&mut rig, Some("b.toml"));
    assert_eq!(rig.world().body_count(), 1);
}

#[test]
fn a_number_that_has_just_been_typed_is_saved_and_guarded() {
    let mut rig = Rig::paused(&format!("{BALLS}{GRAVITY}"));
    rig.type_over(PULL, "-3");
    rig.chord(CTRL, Key::S);
    rig.run_steps(2);
    assert!(rig.read("scene.toml").contains("[0, -3]"));

    rig.type_over(PULL, "-4");
    rig.step();
    assert!(refuses_to_close(&mut rig));
    rig.run_steps(4);
    assert!(rig.says("Save your changes?"));
}

#[test]
fn what_is_saved_is_what_is_on_screen() {
    let mut rig = Rig::builtin("instrument");
    rig.press(Key::Num2);
    rig.chord(CTRL, Key::S);
    rig.name_file("chain");
    assert!(
        Stage::new(&Source::open(rig.path("chain.toml")).unwrap())
            .unwrap()
            .describe()
            .contains("Chain mode")
    );

    let bodies: String = (0..4).map(|x| format!("[[body]]\nposition = [{x}, 0]\n")).collect();
    let mut rig = Rig::paused(&format!("{bodies}[[spring]]\na = 1\nb = 2\nstiffness = 1\n"));
    rig.click("body (4)");
    rig.click("Remove body[0]");
    rig.chord(CTRL, Key::S);
    let saved = Stage::new(&Source::open(rig.path("scene.toml")).unwrap()).unwrap();
    for world in [rig.world(), saved.scene().world().get().unwrap()] {
        assert_eq!(
            (world.body_count(), world.springs().next().unwrap().ends().map(|end| end.x())),
            (3, [1.0, 2.0])
        );
    }
}
