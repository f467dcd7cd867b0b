//! A replay alone repeats a session bit for bit, and a bad one is refused by line and cause.

use impel_scene::{Files, Source, Update};
use impel_stage::{Action, Input, Key, Stage, link};

use crate::support::{built_in, id, refusal, run, stage, tap};

const SCENE: &str = r#"
title = "Zoë's dots"
world = { seed = 7 }
spawn = [{ kind = "points", file = "dots.csv" }]
force = [{ kind = "wind", force = [1.5, 0] }]
"#;

/// A session with a data file, a throw and two edits.
fn session() -> Stage {
    let files = Files::new().with("dots.csv", &b"name,x,y\na,1,2\nb\xe9,3,4\n"[..]);
    let mut stage = Stage::new(&Source::new("dots.toml", SCENE).with_files(files)).unwrap();
    let body = id(&stage, "a");
    run(&mut stage, 10);
    stage.send(Input::Hold { body, at: [0.1, 1.0 / 3.0, 0.0] }).unwrap();
    run(&mut stage, 2);
    stage.send(Input::LetGo { body }).unwrap();
    for text in [SCENE.replace("1.5", "-20.25"), SCENE.replace('ë', "é")] {
        run(&mut stage, 70);
        assert!(matches!(stage.edit(text).unwrap(), Update::Applied));
    }
    run(&mut stage, 5);
    stage
}

fn played(replay: &str, overrides: &[String]) -> Stage {
    let mut stage = Stage::open(&Source::new("a.replay", replay), overrides).unwrap();
    let steps = stage.replay_steps().unwrap();
    run(&mut stage, steps);
    stage
}

#[test]
fn a_replay_needs_nothing_else_and_reaches_the_same_hash() {
    let live = session();
    let again = played(&live.replay(), &[]);
    assert_eq!((again.steps(), again.hash(), again.drift()), (157, live.hash(), None));
    assert_eq!(again.source().text(), live.source().text());
    assert_eq!(again.replay(), live.replay());
    let from_windows = live.replay().replace('\n', "\r\n") + "\r\n";
    assert_eq!(played(&from_windows, &[]).hash(), live.hash());
}

#[test]
fn toys_replay_with_their_keys_pointer_and_resizes() {
    for name in ["instrument", "pong"] {
        let mut live = built_in(name, &[]);
        for (round, key) in
            [Key::Char('2'), Key::Up, Key::Char('w'), Key::Space].into_iter().enumerate()
        {
            live.send(Input::Resize([700 - 100 * round as u32, 400])).unwrap();
            live.send(Input::pointer(Action::Press, [-10.0, round as f32], 1.0)).unwrap();
            live.send(Input::key_down(key)).unwrap();
            run(&mut live, 40);
            live.send(Input::key_up(key)).unwrap();
        }
        let again = played(&live.replay(), &[]);
        assert_eq!((again.hash(), again.drift()), (live.hash(), None), "{name}");
        let mut untouched = built_in(name, &[]);
        run(&mut untouched, 160);
        assert_ne!(untouched.hash(), live.hash(), "{name}");
    }
}

#[test]
fn rewinding_rewinds_the_recording() {
    let mut live = built_in("instrument", &[]);
    for step in 0..300u16 {
        live.send(Input::pointer(Action::Move, [f32::from(step), 0.0], 1.0)).unwrap();
    }
    let mut earlier = live.clone();
    tap(&mut live, Key::Space);
    run(&mut earlier, 20);
    assert!(!earlier.replay().contains("space"));
    assert_eq!(played(&earlier.replay(), &[]).hash(), earlier.hash());
}

#[test]
fn drift_is_a_warning_that_names_the_step_and_the_likely_cause() {
    let replay = session().replay();
    let older = replay.replace("seed = 7", "seed = 8").replace(env!("CARGO_PKG_VERSION"), "0.0.1");
    let warning = played(&older, &[]).drift().unwrap().to_string();
    assert!(warning.contains("step 70") && warning.contains("impel 0.0.1"), "{warning}");
    assert!(
        played(&replay, &["world.seed=1".into()]).drift().unwrap().to_string().contains("--set")
    );
    assert_eq!(played(&replay, &["view.palette=paper".into()]).drift(), None);
}

#[test]
fn a_press_takes_over_from_a_replay_and_hovering_does_not() {
    let mut live = built_in("instrument", &[]);
    run(&mut live, 10);
    let mut again = Stage::new(&Source::new("a.replay", live.replay())).unwrap();
    again.send(Input::pointer(Action::Move, [0.0, 0.0], 1.0)).unwrap();
    assert!(again.is_replaying());
    tap(&mut again, Key::Space);
    assert!(!again.is_replaying());
}

#[test]
fn a_bad_replay_is_refused_by_line_and_cause() {
    let good = session().replay();
    let last_line = good.trim_end().rfind('\n').unwrap();
    for (bad, words) in [
        (String::new(), "is empty"),
        ("title = 1".into(), "not a replay"),
        (good.replacen(":2,", ":3,", 1), "format 3"),
        (good[..last_line].to_owned(), "cut short"),
        (good[..last_line - 9].to_owned(), "cut short"),
        (good.replace("\"base64\":\"", "\"base64\":\"!"), "`dots.csv` is damaged"),
        (good.replace("\"hold\"", "\"hug\""), "a.replay:4"),
        (good.replace("\"step\":12", "\"step\":1"), "step 1 comes after step 10"),
        (good.replace("[0.1,", "[1e99,"), "`at` must be a list of 3 numbers"),
        (good.replace("\"body\":0", "\"body\":-1"), "`body` must be a whole number"),
        (good.replace("wind", "wnid"), "did you mean"),
        (good.clone() + &"[".repeat(100_000), "damaged"),
    ] {
        let message = refusal("a.replay", &bad);
        assert!(message.contains(words), "{words}: {message}");
    }
}

#[test]
fn an_edit_in_place_is_in_the_text_and_the_replay() {
    let text = "body = [{ velocity = [1, 0] }]\nforce = [{ kind = 'drag', linear = 1 }]\n[view]\n";
    let (mut edited, mut plain) = (stage(text), stage(text));
    run(&mut edited, 5);
    assert!(edited.set("force.drag.linear", &9.into()));
    assert!(!edited.set("force.drag.linear", &(-9).into()));
    assert!(!edited.set("view.follow", &"nobody".into()));
    assert_eq!(edited.source().text(), text.replace("= 1 }", "= 9 }"));
    run(&mut edited, 5);

    let mut replayed = stage(&edited.replay());
    run(&mut replayed, 10);
    run(&mut plain, 10);
    assert_eq!((replayed.hash(), replayed.drift()), (edited.hash(), None));
    assert_ne!(edited.hash(), plain.hash());
}

#[test]
fn a_replay_and_a_link_carry_the_snapshot_that_their_scene_starts_from() {
    let bytes = stage("body = [{ velocity = [1, 0] }]").snapshot().unwrap();
    let mut played = Stage::new(&Source::from_bytes("drift.snapshot", bytes).unwrap()).unwrap();
    let linked = link::read(&link::write(played.source()).unwrap()).unwrap();
    run(&mut played, 5);
    for mut again in [stage(&played.replay()), Stage::new(&linked).unwrap()] {
        run(&mut again, 5);
        assert_eq!(again.hash(), played.hash());
    }
}

#[test]
fn a_bad_edit_changes_nothing() {
    let text = "body = [{ velocity = [1, 0] }]\nforce = [{ kind = \"drag\", linear = 1 }]\n";
    let (mut edited, mut plain) = (stage(text), stage(text));
    assert!(
        edited.edit(text.replace("= 1 }", "= 9 }") + "view = { min = [0], max = [1] }").is_err()
    );
    run(&mut edited, 5);
    run(&mut plain, 5);
    assert_eq!(edited.replay(), plain.replay());
}

#[test]
fn a_replay_or_a_link_holds_only_the_files_that_its_scene_names() {
    let names = ["dots.csv", "s.csv", "old.csv", "Zoë.csv", "later.scl"];
    let files = names.into_iter().fold(Files::new(), |files, name| match name {
        "later.scl" => files.with(name, *b"Fifths\n2\n3/2\n2/1\n"),
        _ => files.with(name, *b"x,y\n1,2\n"),
    });
    let text = format!("{SCENE}# was old.csv\nmeta.from = 'old.csv'\n");
    let mut stage = Stage::new(&Source::new("dots.toml", &text).with_files(files)).unwrap();
    let linked = link::read(&link::write(stage.source()).unwrap()).unwrap();
    assert_eq!(
        linked.files().contents().into_iter().map(|(name, _)| name).collect::<Vec<_>>(),
        ["dots.csv"]
    );

    for edited in [format!("{text}sound = {{ scala = 'later.scl', speeds = [1, 2] }}"), text] {
        assert_eq!(stage.edit(edited).unwrap(), Update::Applied);
    }
    let replay = stage.replay();
    let held = names.map(|name| replay.contains(&format!(r#""name":"{name}""#)));
    assert_eq!(held, [true, false, false, false, true]);
    assert_eq!(played(&replay, &[]).drift(), None);
}

#[test]
fn an_edit_that_would_not_load_is_refused_though_the_world_could_take_it() {
    let text =
        "body = [{ name = 'a' }, { name = 'b' }]\nspring = [{ a = 'a', b = 'b', stiffness = 1 }]";
    let mut stage = stage(text);
    for broken in [text.replace(", { name = 'b' }", ""), text.replace("name = 'b'", "name = 'c'")] {
        assert!(stage.edit(broken).unwrap_err().message().contains('b'));
    }
    assert_eq!(stage.source().text(), text);
}

#[test]
fn a_replay_that_is_saved_after_a_refused_step_does_not_drift() {
    let text = "body = [{ name = 'held' }, { position = [9.99e14, 0], velocity = [1e14, 0] }]";
    let mut stage = Stage::new(&Source::new("wild", text)).unwrap();
    let body = impel::BodyId::from_number(0);
    stage.send(Input::Hold { body, at: [1.0, 2.0, 0.0] }).unwrap();
    assert!(stage.step().is_err());
    assert!(Stage::new(&Source::new("wild.replay", stage.replay())).unwrap().drift().is_none());
}
