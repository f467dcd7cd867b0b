//! Every built-in scene is fit to be shown.

use impel_stage::{Shot, gallery};

use crate::support::{built_in, drawn, resumes, run};

#[test]
fn every_scene_is_listed_under_one_subject() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/scenes")).unwrap();
    let mut files: Vec<_> =
        files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
    files.retain(|name| name.ends_with(".toml"));
    files.sort();
    let mut listed: Vec<_> = gallery().map(|name| format!("{name}.toml")).collect();
    listed.sort();
    assert_eq!(listed, files, "see `SUBJECTS`");
}

#[test]
fn every_scene_is_described_clean_and_in_view() {
    for name in gallery() {
        let mut stage = built_in(name, &[]);
        let scene = stage.scene();
        assert!(scene.title().is_some() && scene.description().is_some(), "{name}");
        assert!(stage.source().text().contains("# "), "{name} has no comment");
        assert_eq!(stage.warnings(), [], "{name}");
        stage.watch();
        run(&mut stage, 10);
        for size in [[960, 540], [200, 320]] {
            let frame = drawn(&stage, &Shot { caption: false, ..Shot::new(size) });
            assert!(frame.marks().len() >= 3, "{name}");
        }
        assert!(stage.describe().len() > stage.scene().description().unwrap().len() + 20, "{name}");
    }
}

#[test]
fn every_scene_resumes_from_a_save_and_watching_changes_nothing() {
    for name in gallery() {
        let (mut watched, mut alone) = (built_in(name, &[]), built_in(name, &[]));
        watched.watch();
        run(&mut watched, 5);
        run(&mut alone, 5);
        assert_eq!(watched.hash(), alone.hash(), "{name}");
        resumes(watched, 5);
    }
}
