//! Pong, played by script and by the computer.

use impel::{Event, Party, Vector};
use impel_stage::{Action, Input, Key, Pointer, Shot, Side, Stage, builtin};

use crate::support::{
    built_in, drawn, id, near, position, refusal, resumes, run, shows, stage, tap, velocity, world,
};

const TWISTS: [&str; 7] = ["spin", "balls", "holes", "obstacles", "portals", "flock", "chain"];

/// Pong with no twists, and these keys in its `[toy]`.
fn plain(keys: &str) -> Stage {
    stage(&format!("[toy]\nkind = \"pong\"\n{}", keys.replace(", ", "\n")))
}

fn paddle(stage: &Stage, side: &str) -> f32 {
    let world = world(stage);
    world.wall(world.find_wall(&format!("{side}-paddle")).unwrap()).unwrap().position().y()
}

fn twists(stage: &Stage) -> Vec<String> {
    let on = stage.controls().into_iter().filter(|control| control.is_on == Some(true));
    on.map(|control| control.name).collect()
}

/// The goals of each side in so many seconds.
fn goals(stage: &mut Stage, seconds: u64) -> [usize; 2] {
    let mut goals = [0; 2];
    for _ in 0..60 * seconds {
        run(stage, 1);
        stage.goals().iter().for_each(|goal| goals[usize::from(goal.scorer == Side::Right)] += 1);
    }
    goals
}

/// Throws the ball, once it has been served, from `from` at exactly `velocity`.
fn throw(stage: &mut Stage, from: [f32; 2], velocity: [f32; 2]) {
    let (body, velocity) = (id(stage, "ball"), Vector::from(velocity));
    run(stage, 62);
    let mut saved = impel_scene::Document::parse(&stage.save().unwrap()).unwrap();
    saved.set("body.ball.velocity", velocity).unwrap();
    saved.set("toy.state.ball[0].speed", velocity.length()).unwrap();
    *stage = self::stage(&saved.to_string());
    stage.send(Input::Place { body, at: [from[0], from[1], 0.0] }).unwrap();
}

#[test]
fn serves_leave_the_centre_in_playable_directions() {
    let mut quadrants = std::collections::BTreeSet::new();
    for seed in 0..24 {
        let mut stage = stage(&format!("world = {{ seed = {seed} }}\ntoy = {{ kind = \"pong\" }}"));
        run(&mut stage, 55);
        assert_eq!(position(&stage, "ball"), Vector::ZERO);
        run(&mut stage, 10);
        let serve = velocity(&stage, "ball");
        assert!(
            (serve.length() - 75.0).abs() < 0.01
                && (0.1..0.7).contains(&(serve.y() / serve.x()).abs())
        );
        quadrants.insert((serve.x() > 0.0, serve.y() > 0.0));
    }
    assert_eq!(quadrants.len(), 4);
}

#[test]
fn a_hit_reverses_the_ball_speeds_it_up_and_angles_it_by_where_it_struck() {
    for off in [-0.9, -0.5, 0.0, 0.25, 0.9] {
        let mut stage = plain("takeover = 0");
        throw(&mut stage, [60.0, 8.0 * off], [75.0, 0.0]);
        run(&mut stage, 15);
        let back = velocity(&stage, "ball");
        assert!((back.length() - 75.0 * 1.06).abs() < 0.01);
        assert!((libm::atan2f(back.y(), -back.x()) - 0.95 * off).abs() < 1e-3, "{off}: {back:?}");
    }
}

#[test]
fn no_speed_takes_the_ball_through_a_paddle() {
    for speed in [500.0, 5e3, 1e5, 1e7] {
        let mut stage = plain("takeover = 0");
        throw(&mut stage, [0.0, 0.0], [speed, 0.0]);
        for _ in 0..120 {
            run(&mut stage, 1);
            assert!(
                position(&stage, "ball").x().abs() < 71.82 && stage.goals().is_empty(),
                "{speed}"
            );
            assert!(velocity(&stage, "ball").x().abs() > 0.99 * speed, "it is still in play");
        }
    }
}

#[test]
fn under_every_twist_the_ball_stays_playable() {
    for twist in [None].into_iter().chain(TWISTS.map(Some)) {
        let switch = twist.map(|name| format!("toy.twist.{name}.enabled=true"));
        let mut overrides = vec!["toy.left=random", "toy.points_to_win=0"];
        overrides.extend(switch.as_deref());
        let (mut stage, mut scored, mut on_edge, mut fastest) =
            (built_in("pong", &overrides), 0, 0, 0.0f32);
        for _ in 0..60 * 40 {
            run(&mut stage, 1);
            scored += stage.goals().len();
            let (at, moving) = (position(&stage, "ball"), velocity(&stage, "ball"));
            fastest = fastest.max(moving.length());
            assert!(moving == Vector::ZERO || moving.x().abs() > 35.0, "{twist:?}: {moving:?}");
            on_edge = if at.y().abs() > 43.5 { on_edge + 1 } else { 0 };
            assert!(at.y().abs() < 43.61 && on_edge < 6, "{twist:?}: {at:?}");
            for (side, x) in [("left", -74.4), ("right", 74.4)] {
                let is_inside =
                    (at.x() - x).abs() < 1.19 && (at.y() - paddle(&stage, side)).abs() < 8.0;
                assert!(
                    !is_inside || matches!(twist, Some("flock" | "chain")),
                    "{twist:?}: {at:?}"
                );
            }
        }
        assert!(scored >= 2 && fastest > 80.0, "{twist:?}: {scored} goals, {fastest}");
        resumes(stage, 200);
    }
}

#[test]
fn each_twist_does_what_it_says() {
    let with = |key: char| {
        let mut stage = built_in("pong", &["toy.takeover=0"]);
        tap(&mut stage, Key::Char(key));
        assert_eq!(twists(&stage), [TWISTS[key as usize - '1' as usize]]);
        stage
    };
    let flight = |mut stage: Stage, from, steps| {
        throw(&mut stage, from, [75.0, 0.0]);
        run(&mut stage, steps);
        (position(&stage, "ball"), velocity(&stage, "ball"))
    };
    let mut spin = with('1');
    throw(&mut spin, [66.0, 4.0], [75.0, 0.0]);
    spin.send(Input::key_down(Key::Up)).unwrap();
    run(&mut spin, 8);
    let leaving = velocity(&spin, "ball").direction();
    run(&mut spin, 20);
    assert!(
        leaving.x() < 0.0 && leaving.cross(velocity(&spin, "ball").direction()).z().abs() > 0.1
    );

    let mut balls = with('2');
    run(&mut balls, 185);
    assert!(balls.describe().contains("in play") && velocity(&balls, "spare/1").length() > 70.0);
    tap(&mut balls, Key::Char('2'));
    assert_eq!(velocity(&balls, "spare/1"), Vector::ZERO);

    assert!(flight(with('3'), [0.0, -8.0], 30).1.y() < -20.0, "a hole pulls it down");
    assert!(flight(with('4'), [10.0, 8.0], 30).1.x() < 0.0, "a bumper turns it back");
    assert!(flight(built_in("pong", &[]), [10.0, 8.0], 30).1.x() > 0.0, "but only when it is on");
    assert!(flight(with('5'), [-40.0, -30.0], 20).0.y() > 29.0, "a portal moves it");
    for soft in ['6', '7'] {
        let mut stage = with(soft);
        throw(&mut stage, [50.0, 0.0], [75.0, 0.0]);
        let mut met_a_body = false;
        for _ in 0..40 {
            run(&mut stage, 1);
            let ball = id(&stage, "ball");
            let is_soft = |event: &Event<2>| match event {
                Event::Hit(hit) => hit.body == ball && matches!(hit.other, Party::Body(_)),
                _ => false,
            };
            met_a_body |= world(&stage).events().iter().any(is_soft);
        }
        assert!(met_a_body && velocity(&stage, "ball").x() < -40.0, "{soft}");
    }
}

#[test]
fn soft_paddles_go_where_their_player_does() {
    for (key, middle) in [('6', "left-flock/7"), ('7', "left-chain/3")] {
        let mut stage = built_in("pong", &["toy.takeover=0"]);
        tap(&mut stage, Key::Char(key));
        stage.send(Input::pointer(Action::Press, [-30.0, 20.0], 1.0)).unwrap();
        run(&mut stage, 100);
        near(position(&stage, middle), [-74.4, 20.0], 1.0);
    }
}

#[test]
fn keys_and_the_pointer_move_paddles_which_stop_short_of_the_edges() {
    let mut stage = plain("takeover = 0");
    stage.send(Input::key_down(Key::Char('w'))).unwrap();
    stage.send(Input::key_down(Key::Down)).unwrap();
    run(&mut stage, 60);
    let limit = 45.0 - 8.0 - 2.1 * 1.4;
    assert!(
        (paddle(&stage, "left") - limit).abs() < 0.01
            && (paddle(&stage, "right") + limit).abs() < 0.01
    );
    stage.send(Input::key_up(Key::Down)).unwrap();
    stage.send(Input::pointer(Action::Move, [30.0, 20.0], 1.0)).unwrap();
    run(&mut stage, 40);
    assert!(paddle(&stage, "right") < -30.0, "hovering alone takes no paddle");
    stage.send(Input::pointer(Action::Press, [30.0, 12.0], 1.0)).unwrap();
    run(&mut stage, 40);
    assert!(
        (paddle(&stage, "right") - 12.0).abs() < 0.01
            && stage.describe().contains("played by you.")
    );
}

#[test]
fn the_computer_takes_over_an_idle_side_and_gives_it_back() {
    let mut stage = plain("takeover = 2, right = \"random\"");
    assert!(shows(&stage, "computer (steady)"));
    tap(&mut stage, Key::Char('s'));
    run(&mut stage, 115);
    assert!(shows(&stage, "W and S") && (-6.0..-1.0).contains(&paddle(&stage, "left")));
    run(&mut stage, 10);
    tap(&mut stage, Key::Char('c'));
    assert!(shows(&stage, "computer (shark)"));
}

#[test]
fn a_person_who_follows_the_ball_wins_a_match_and_starts_another() {
    let mut stage = plain(
        "left = \"pointer\", right = \"computer\", right_personality = \"rookie\", points_to_win = 3",
    );
    let mut scorers = Vec::new();
    while !shows(&stage, "wins") {
        assert!(stage.time() < 400.0);
        for _ in 0..3 {
            let ahead = position(&stage, "ball") + velocity(&stage, "ball") * 0.05;
            stage.send(Input::pointer(Action::Move, [0.0, ahead.y() + 3.0], 1.0)).unwrap();
            run(&mut stage, 1);
            scorers.extend(stage.goals().iter().map(|goal| goal.scorer));
        }
    }
    assert_eq!(scorers.iter().filter(|&&scorer| scorer == Side::Left).count(), 3);
    assert!(shows(&stage, "Left wins") && stage.describe().contains("The left side has won"));
    assert_eq!(goals(&mut stage, 30), [0, 0]);
    assert!(shows(&stage, "Left wins"), "it waits for the players");
    resumes(stage.clone(), 300);
    tap(&mut stage, Key::Space);
    assert!(stage.describe().starts_with("Left 0, right 0.") && !shows(&stage, "wins"));
}

#[test]
fn every_personality_beats_chance_and_the_shark_beats_the_rookie() {
    let against = |left: &str, right: &str| {
        let keys = format!("points_to_win = 0, left_personality = \"{left}\", {right}");
        goals(&mut plain(&keys), 150)
    };
    for personality in ["rookie", "steady", "shark"] {
        let [computer, chance] = against(personality, "right = \"random\"");
        assert!(computer > 3 * chance + 10, "{personality}: {computer} to {chance}");
    }
    let [shark, rookie] = against("shark", "right_personality = \"rookie\"");
    assert!(shark > 2 * rookie + 3, "{shark} to {rookie}");
    assert!(
        against("shark", "right_personality = \"shark\"").iter().sum::<usize>() >= 2,
        "it can be beaten"
    );
}

#[test]
fn mistakes_are_named() {
    let source = builtin("pong").unwrap();
    for (from, to, words) in [
        ("left = \"keys\"", "left = \"kees\"", "keys"),
        ("height = 90", "height = 10", "paddle_length"),
        ("forces = [\"curve\"]", "forces = [\"swerve\"]", "no force is called `swerve`"),
        ("balls = \"extra\"", "balls = \"extras\"", "did you mean"),
        ("sensor = true", "", "sensor = true"),
    ] {
        let message = refusal("bad.toml", &source.text().replace(from, to));
        assert!(message.contains(words) && message.contains("bad.toml:"), "{message}");
    }
}

#[test]
fn a_soft_paddle_comes_back_where_its_player_is_however_it_lagged_when_it_left() {
    for (key, middle) in [('6', "left-flock/7"), ('7', "left-chain/3")] {
        let mut stage = built_in("pong", &["toy.takeover=0"]);
        tap(&mut stage, Key::Char(key));
        stage.send(Input::key_down(Key::Char('w'))).unwrap();
        for _ in 0..2 {
            run(&mut stage, 14);
            tap(&mut stage, Key::Char(key));
        }
        run(&mut stage, 100);
        near(position(&stage, middle), [-74.4, paddle(&stage, "left")], 0.5);
    }
}

#[test]
fn no_ball_slips_through_a_soft_paddle() {
    for key in ['6', '7'] {
        let mut soft = built_in("pong", &["toy.takeover=0"]);
        tap(&mut soft, Key::Char(key));
        for (height, speed) in (-7..=7).flat_map(|y| [75.0, 230.0, 2e3].map(|v| (y as f32, v))) {
            let mut stage = soft.clone();
            throw(&mut stage, [60.0, height], [speed, 0.0]);
            // The paddle starts to move as the ball comes, so its flock is strung out.
            stage.send(Input::key_down(if height > 0.0 { Key::Up } else { Key::Down })).unwrap();
            run(&mut stage, 3);
            stage.send(Input::key_up(if height > 0.0 { Key::Up } else { Key::Down })).unwrap();
            for _ in 0..(30.0 * 75.0 / speed) as u64 {
                run(&mut stage, 1);
                assert!(position(&stage, "ball").x() < 75.0, "{key}, {height}, {speed}");
            }
            assert!(velocity(&stage, "ball").x() < 0.0 || speed > 1e3, "{key}, {height}, {speed}");
        }
    }
}

#[test]
fn a_choice_leaves_the_text_alone_outlives_an_edit_and_is_saved() {
    let mut stage = built_in("pong", &[]);
    let text = stage.source().text().to_owned();
    "1673c".chars().for_each(|key| tap(&mut stage, Key::Char(key)));
    assert_eq!(stage.source().text(), text);
    let _ = stage.edit(text.replace("points_to_win = 7", "points_to_win = 9")).unwrap();
    for text in [stage.text_as_played().unwrap(), stage.save().unwrap()] {
        let reopened = self::stage(&text);
        assert_eq!(twists(&reopened), ["spin", "holes", "chain"]);
        assert!(shows(&reopened, "shark"));
    }
}

#[test]
fn each_finger_keeps_the_paddle_on_whose_half_it_came_down() {
    let mut stage = plain("takeover = 1");
    let mut touch = |action, finger, at| {
        stage.send(Input::Pointer(Pointer { action, at, reach: 1.0, finger })).unwrap();
        run(&mut stage, 90);
        ["left", "right"].map(|side| paddle(&stage, side))
    };
    touch(Action::Press, 1, [-40.0, 10.0]);
    near(touch(Action::Press, 2, [40.0, -20.0]), [10.0, -20.0], 0.01);
    near(touch(Action::Move, 2, [-5.0, 15.0]), [10.0, 15.0], 0.01);
    near(touch(Action::Move, 1, [-40.0, -8.0]), [-8.0, 15.0], 0.01);
    touch(Action::Release, 1, [-40.0, -8.0]);
    assert!((touch(Action::Move, 2, [30.0, 3.0])[1] - 3.0).abs() < 0.01);
    assert!(stage.describe().contains("played by computer"), "but only on the side that was left");
}

#[test]
fn in_an_upright_picture_the_court_stands_on_end_and_its_words_can_be_read() {
    let (stage, shot) = (built_in("pong", &[]), Shot::new([390, 640]));
    let pixel = |x, y| stage.lens(&shot).project([x, y, 0.0]).unwrap();
    let scale = 640.0 / (160.0 * 1.02);
    near(pixel(-80.0, 0.0), [195.0, 320.0 + 80.0 * scale], 0.01);
    near(pixel(0.0, 45.0), [195.0 - 45.0 * scale, 320.0], 0.01);
    assert!(drawn(&stage, &shot).texts().all(|text| text.size >= 12.0));
}
