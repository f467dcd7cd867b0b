//! Input for rules, and the built-in scenes that are made of logic.

use impel_scene::Source;
use impel_stage::{Action, Input, Key, Stage};

use crate::support::{built_in, resumes, run, shows, tap};

fn read(stage: &Stage, name: &str) -> f64 {
    stage.scene().measures().into_iter().find(|measure| measure.0 == name).unwrap().1
}

#[test]
fn breakout_can_be_lost_started_again_and_replayed() {
    let mut stage = built_in("breakout", &[]);
    run(&mut stage, 300);
    assert!(read(&stage, "score") >= 2.0 && read(&stage, "lives") == 3.0);
    stage.send(Input::key_down(Key::Left)).unwrap();
    run(&mut stage, 60);
    stage.send(Input::pointer(Action::Move, [99.0, 0.0], 1.0)).unwrap();
    run(&mut stage, 2400);
    assert!(shows(&stage, "Game over") && read(&stage, "paddle") == 20.5);
    assert_eq!((read(&stage, "lives"), read(&stage, "left")), (0.0, 90.0));
    tap(&mut stage, Key::Space);
    run(&mut stage, 60);
    assert!(read(&stage, "lives") == 3.0 && read(&stage, "score") >= 1.0);

    let mut replayed = Stage::new(&Source::new("game.replay", stage.replay())).unwrap();
    run(&mut replayed, 2820);
    assert_eq!(
        (replayed.hash(), replayed.scene().measures()),
        (stage.hash(), stage.scene().measures())
    );
    resumes(stage, 200);
}

#[test]
fn an_epidemic_loses_nobody_and_needs_contagion() {
    let after = |catching: &str| {
        let mut stage = built_in("epidemic", &[catching]);
        run(&mut stage, 400);
        ["healthy", "ill", "recovered"].map(|name| read(&stage, name))
    };
    assert_eq!(after("values.catching=0"), [596.0, 0.0, 4.0]);
    let counts = after("values.catching=1");
    assert!(counts.iter().sum::<f64>() == 600.0 && counts[1] > 100.0, "{counts:?}");
}
