//! A scene and its data files, opened apart and saved together.

use std::fs;

use eframe::egui::Key;
use impel_playground::Opening;
use impel_scene::{Files, Source};
use impel_stage::Stage;

use crate::rig::{BALLS, CTRL, CTRL_SHIFT, Rig};

const SCENE: &str = "[[spawn]]\nkind = 'points'\nfile = 'data/dots.csv' # mine\n";
const THREE: &str = "x,y\n0,0\n1,0\n0,1\n";

fn put(rig: &Rig, name: &str, text: &str) {
    fs::create_dir_all(rig.path(name).parent().unwrap()).unwrap();
    fs::write(rig.path(name), text).unwrap();
}

fn open(rig: &mut Rig, name: &str) {
    rig.chord(CTRL, Key::O);
    rig.name_file(name);
}

/// How many bodies the file gives when it is read as the command line reads it.
fn bodies_in(rig: &Rig, name: &str) -> usize {
    let stage = Stage::new(&Source::open(rig.path(name)).unwrap()).unwrap();
    stage.scene().world().get::<2>().unwrap().body_count()
}

#[test]
fn they_open_in_either_order_from_two_folders_and_what_is_saved_runs() {
    for order in [["a/map.toml", "b/dots.csv"], ["b/dots.csv", "a/map.toml"]] {
        let mut rig = Rig::paused(BALLS);
        put(&rig, "a/map.toml", SCENE);
        put(&rig, "b/dots.csv", THREE);
        order.into_iter().for_each(|name| open(&mut rig, name));
        assert!(rig.world().body_count() == 3 && !rig.says("error:"), "{order:?}");

        put(&rig, "a/map.toml", &format!("title = 'Edited'\n{SCENE}"));
        rig.until(|rig| rig.says("Edited"));
        assert!(rig.world().body_count() == 3 && !rig.says("error:"), "it outlives a reload");
        rig.chord(CTRL, Key::S);
        assert_eq!(bodies_in(&rig, "a/map.toml"), 3);
        assert!(rig.read("a/map.toml").contains("# mine") && !rig.says("(unsaved)"));
    }
}

#[test]
fn a_scene_keeps_its_own_paths_at_home_and_takes_its_data_elsewhere() {
    let mut rig = Rig::paused(BALLS);
    put(&rig, "other/dots.csv", "x,y\n5,5\n");
    put(&rig, "a/map.toml", SCENE);
    put(&rig, "a/data/dots.csv", THREE);
    ["other/dots.csv", "a/map.toml"].into_iter().for_each(|name| open(&mut rig, name));
    rig.chord(CTRL, Key::S);
    assert_eq!((rig.world().body_count(), rig.read("a/map.toml")), (3, SCENE.into()));

    rig.chord(CTRL_SHIFT, Key::S);
    rig.name_file("other/map");
    assert_eq!(
        (bodies_in(&rig, "other/map.toml"), rig.read("other/dots-2.csv")),
        (3, THREE.into())
    );
    assert_eq!(rig.read("other/dots.csv"), "x,y\n5,5\n", "another file of that name is left alone");
}

#[test]
fn only_named_files_are_saved_and_only_beside_the_scene() {
    let files = Files::new().with("../dots.csv", THREE.as_bytes()).with("diary.txt", *b"dear");
    let source = Source::new("dots", SCENE.replace("data/", "../")).with_files(files);
    let mut rig = Rig::new(|_| Opening::scene(&source, None, &[]).unwrap());
    fs::create_dir(rig.path("in")).unwrap();
    rig.chord(CTRL, Key::S);
    rig.name_file("in/dots");
    assert_eq!(bodies_in(&rig, "in/dots.toml"), 3);
    assert!(!rig.path("dots.csv").exists() && !rig.path("in/diary.txt").exists());
}

#[test]
fn a_table_that_is_opened_can_be_added_as_points() {
    let mut rig = Rig::paused(BALLS);
    put(&rig, "b/dots.csv", THREE);
    open(&mut rig, "b/dots.csv");
    assert!(rig.says("can now name dots.csv") && rig.world().body_count() == 2);
    ["Add spawn", "Add points"].into_iter().for_each(|name| rig.click(name));
    rig.chord(CTRL, Key::S);
    assert_eq!(bodies_in(&rig, "scene.toml"), 2 + 3);
}
