//! `impel render`, and replays through both it and `run`.

use std::fs;

use impel_picture::{Frame, write_svg};
use impel_stage::{Action, Input, Key, Shot, Stage, builtin};

use crate::Folder;

const BALL: &str = "title = 'A <ball>'\nbody = [{ radius = 1, velocity = [1, 0] }]";

#[test]
fn each_picture_has_the_size_that_was_asked_for() {
    let folder = Folder::with_scene(BALL);
    for name in ["a.png", "a.GIF", "a.svg"] {
        folder.impel(&format!("render scene.toml --seconds 0.2 --size 300x200 -o {name}"));
    }
    let [png, gif] = ["a.png", "a.GIF"].map(|name| fs::read(folder.path(name)).unwrap());
    assert_eq!(png[12..24], *b"IHDR\0\0\x01\x2c\0\0\0\xc8");
    assert_eq!(gif[..10], *b"GIF89a\x2c\x01\xc8\0");
    let svg = folder.read("a.svg");
    assert!(svg.contains(r#"viewBox="0 0 300 200""#) && svg.contains("A &lt;ball&gt;</text>"));
}

#[test]
fn bad_requests_are_refused_and_a_failed_run_keeps_the_old_picture() {
    let folder = Folder::with_scene(
        "body = [{ position = [1, 0] }]\nforce = [{ kind = 'field', x = '1e6 * x', y = '0' }]",
    );
    folder.write("old.gif", "precious");
    for (arguments, status, words) in [
        ("-o old.jpg", 2, ".png"),
        ("-o old.gif --size 20000x10", 2, "16384"),
        ("-o old.gif --fps 60", 2, "at most 50"),
        ("-o nowhere/a.png", 2, "no such folder"),
        ("-o old.gif --size 40x40", 1, "step"),
    ] {
        let errors = folder.exits(status, &format!("render scene.toml {arguments}")).errors;
        assert!(errors.contains(words), "{errors}");
    }
    assert_eq!(folder.listing(), ["old.gif", "scene.toml"]);
    assert_eq!(folder.read("old.gif"), "precious");
}

#[test]
fn run_and_render_play_a_replay_back_to_what_was_played() {
    let mut live = Stage::new(&builtin("instrument").unwrap()).unwrap();
    for input in [Input::pointer(Action::Move, [-90.0, 40.0], 1.0), Input::key_down(Key::Space)] {
        live.send(input).unwrap();
        (0..45).for_each(|_| live.step().unwrap());
    }
    let folder = Folder::with_scene("");
    folder.write("a.replay", live.replay());
    assert_eq!(folder.hash("a.replay"), format!("{:016x}", live.hash()));

    let (mut frame, mut svg) = (Frame::default(), Vec::new());
    live.draw(&Shot::new([960, 540]), &mut frame);
    frame.description = live.describe();
    write_svg(&frame, &mut svg).unwrap();
    assert_eq!(folder.exits(0, "render a.replay -o a.svg").errors, "");
    assert_eq!(folder.read("a.svg").as_bytes(), svg);

    for command in ["run a.replay", "render a.replay --size 64x64 -o a.gif"] {
        let errors = folder.exits(0, &format!("{command} --set world.seed=5")).errors;
        assert!(errors.contains("drifted"), "{errors}");
    }
}
