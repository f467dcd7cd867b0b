//! Fingers, on a phone that is upright or on its side.

use eframe::egui::TouchPhase::{End, Move, Start};
use eframe::egui::accesskit::Action;
use eframe::egui::{Key, Pos2, Rect, Role, Shape, Vec2, vec2};
use egui_kittest::kittest::{NodeT, Queryable, by};

use crate::rig::{BALLS, GRAVITY, Rig, SIDEWAYS, UPRIGHT, assert_near};

#[test]
fn a_finger_builds_a_pendulum() {
    for size in [UPRIGHT, SIDEWAYS] {
        let mut rig = Rig::builtin("cloth").on_phone(size);
        ["Gallery", "new scene", "Rod tool"].into_iter().for_each(|name| rig.poke(name));
        rig.swipe(rig.place([0.0, 3.0]), rig.place([3.0, 3.0]));
        crate::building::assert_swings(&rig);
        rig.poke("Play");
        assert!(rig.body("ball-1").position().y() < 3.0);
    }
}

#[test]
fn what_is_built_stays_in_view_when_the_inspector_opens_the_phone_turns_or_it_is_shared() {
    let mut rig = Rig::empty().on_phone(UPRIGHT);
    rig.poke("Rod tool");
    let (scale, to) = (rig.state().lens().scale(), rig.share(0.7, 0.1));
    rig.swipe(rig.share(0.4, 0.05), to);
    assert!((rig.state().lens().scale() / scale - 1.0).abs() < 1e-5, "the picture holds still");
    let is_in_view = |rig: &Rig| {
        rig.world().bodies().all(|body| rig.canvas().contains(rig.place(body.position().into())))
    };
    rig.poke("Select tool");
    [Start, End].into_iter().for_each(|phase| rig.touch(1, phase, to));
    rig.run_steps(6);
    assert!(rig.shows("body.ball-1.position[0]") && is_in_view(&rig));
    rig.set_size(SIDEWAYS).run_steps(4);
    assert!(is_in_view(&rig) && is_in_view(&Rig::paused(rig.state().text())));
}

#[test]
fn a_pinch_zooms_soundrop_and_draws_nothing() {
    let mut rig = Rig::builtin("soundrop").on_phone(UPRIGHT);
    let (scale, at) = (rig.state().lens().scale(), rig.share(0.5, 0.6));
    rig.touch(1, Start, at);
    rig.touch(1, Move, at - vec2(30.0, 0.0));
    rig.touch(2, Start, at + vec2(30.0, 0.0));
    [30.0, 60.0, 90.0].into_iter().for_each(|x| rig.touch(2, Move, at + vec2(x, 0.0)));
    [1, 2].into_iter().for_each(|finger| rig.touch(finger, End, at));
    assert!((rig.state().lens().scale() / scale - 2.0).abs() < 0.01);
    assert!(rig.count("wall") == 16 && rig.control("Undo").accesskit_node().is_disabled());
}

#[test]
fn each_tap_acts_once() {
    let mut rig = Rig::builtin("soundrop").on_phone(UPRIGHT);
    for down in [0.6, 0.8] {
        rig.swipe(rig.share(0.2, down), rig.share(0.6, down));
    }
    rig.poke("Gravity up");
    assert_eq!((rig.count("wall"), rig.number("force[0].acceleration[1]")), (18, -12.5));
    ["Undo", "Undo"].into_iter().for_each(|name| rig.poke(name));
    assert_eq!((rig.count("wall"), rig.number("force[0].acceleration[1]")), (17, -10.0));
    [Start, End, Start, End].into_iter().for_each(|phase| rig.touch(3, phase, rig.share(0.4, 0.6)));
    assert_eq!(rig.count("wall"), 16);
}

#[test]
fn two_fingers_play_pong() {
    for size in [UPRIGHT, SIDEWAYS] {
        let mut rig = Rig::builtin("pong").on_phone(size);
        let mut touch = |finger, phase, at| {
            rig.touch(finger, phase, rig.place(at));
            rig.run_steps(20);
            ["left", "right"].map(|side| rig.body(side).position().y())
        };
        touch(4, Start, [-50.0, 20.0]);
        assert_near(touch(9, Start, [50.0, -10.0]), [20.0, -10.0], 0.1);
        assert_near(touch(9, Move, [50.0, 25.0]), [20.0, 25.0], 0.1);
        assert_near(touch(4, Move, [-50.0, -15.0]), [-15.0, 25.0], 0.1);
        touch(4, End, [-50.0, -15.0]);
        assert_near(touch(9, Move, [50.0, 5.0]), [-15.0, 5.0], 0.1);
    }
}

#[test]
fn twists_a_new_match_and_the_instrument_s_modes_are_tapped() {
    let won = "[toy.state]\nleft.score = 7\ninterval = 0\n";
    let text = format!("{}{won}", impel_stage::builtin("pong").unwrap().text());
    let mut rig = Rig::running(&text).on_phone(UPRIGHT);
    rig.poke("portals");
    rig.run_steps(200);
    assert!(rig.alt_text().contains("has won") && rig.alt_text().contains("Twists: portals."));
    rig.poke("New match");
    rig.run_steps(10);
    assert!(rig.alt_text().contains("Left 0, right 0"));
    assert!(rig.says("Two fingers") && !rig.says("W S"));

    let mut rig = Rig::builtin("instrument").on_phone(SIDEWAYS);
    rig.poke("Chain");
    assert!(rig.world().spring_count() > 0);
}

fn inspecting() -> Rig {
    let mut rig = Rig::builtin("flock").on_phone(UPRIGHT);
    ["Pause", "Tools"].into_iter().for_each(|name| rig.poke(name));
    rig
}

#[test]
fn a_swipe_up_scrolls_whatever_it_starts_on_and_a_swipe_sideways_sets_it() {
    for name in ["force.flock.radius slider", "force.flock.radius"] {
        let mut rig = inspecting();
        let (before, from) = (rig.number("force.flock.radius"), rig.control(name).rect().center());
        rig.swipe(from, from + vec2(9.0, -60.0));
        assert!(rig.control(name).rect().center().y < from.y - 40.0, "{name}");
        assert_eq!(rig.number("force.flock.radius"), before, "{name}");

        let mut rig = inspecting();
        rig.swipe(from, from + vec2(40.0, 9.0));
        assert!(rig.number("force.flock.radius") > before, "{name}");
        assert!((rig.control(name).rect().center().y - from.y).abs() < 6.0, "{name}");
    }
}

#[test]
fn a_long_press_shows_what_a_key_means_and_presses_nothing() {
    for name in ["force.flock.radius slider", "force.flock.radius", "Remove force.flock.separation"]
    {
        let mut rig = inspecting();
        let (text, at) = (rig.state().text().to_owned(), rig.control(name).rect().center());
        let key = name.trim_start_matches("Remove ").trim_end_matches(" slider");
        rig.touch(1, Start, at);
        rig.run_steps(4);
        assert!(!rig.says(key));
        rig.run_steps(10);
        rig.touch(1, End, at);
        rig.run_steps(3);
        assert!(rig.says(key) && rig.state().text() == text, "{name}");
        rig.poke("Inspector");
        assert!(!rig.says(key));
    }
}

#[test]
fn a_pinch_zooms_and_neither_drags_nor_draws() {
    let running = || Rig::running(BALLS);
    for (rig, tool) in
        [(running(), "Select tool"), (Rig::paused(BALLS), "Select tool"), (running(), "Wall tool")]
    {
        let mut rig = rig.on_phone(UPRIGHT);
        rig.poke(tool);
        let (scale, ball) = (rig.state().lens().scale(), rig.place([0.0, 0.0]));
        // The first finger has begun to slide before the second lands.
        rig.touch(1, Start, ball);
        (1..=3).for_each(|step| rig.touch(1, Move, ball - vec2(0.0, 4.0 * step as f32)));
        rig.touch(2, Start, ball + vec2(0.0, 48.0));
        for spread in [0.0, 10.0, 20.0, 30.0] {
            rig.touch(1, Move, ball - vec2(0.0, 12.0 + spread));
            rig.touch(2, Move, ball + vec2(0.0, 48.0 + spread));
        }
        rig.touch(2, End, ball + vec2(0.0, 78.0));
        rig.touch(1, Move, ball + vec2(80.0, 0.0));
        rig.touch(1, End, ball + vec2(80.0, 0.0));
        assert!((rig.state().lens().scale() / scale - 2.0).abs() < 0.01, "{tool}");
        assert_near(rig.body("ball").position(), [0.0, 0.0], 0.0);
        assert_eq!(rig.state().text(), BALLS);
    }
}

#[test]
fn the_first_touch_makes_a_desktop_s_controls_large() {
    let mut rig = Rig::paused(&format!("{BALLS}{GRAVITY}"));
    rig.poke("Step");
    assert!(rig.steps() == 1 && rig.control("Step").rect().height() >= 40.0);
}

/// The controls that are too small or out of the window, and the texts that are too small.
fn flaws(rig: &Rig, size: Vec2) -> Vec<String> {
    let controls = rig.query_all(by().predicate(|node| {
        let node = node.data();
        node.supports_action(Action::Click)
            || matches!(node.role(), Role::Slider | Role::SpinButton)
    }));
    let window = Rect::from_min_size(Pos2::ZERO, size).expand(1.0);
    let is_flawed =
        |rect: Rect| rect.size().min_elem() < 39.5 || !window.x_range().contains(rect.right());
    let controls = controls
        .filter(|node| is_flawed(node.rect()) && node.accesskit_node().role() != Role::ScrollBar);
    let mut flaws: Vec<_> = controls
        .map(|node| format!("{:?} {:?}", node.accesskit_node().label(), node.rect()))
        .collect();
    for shape in &rig.output().shapes {
        let Shape::Text(text) = &shape.shape else { continue };
        let is_small = text.galley.job.sections.iter().any(|part| part.format.font_id.size < 12.0);
        flaws.extend(is_small.then(|| text.galley.text().to_owned()));
    }
    flaws
}

#[test]
fn text_can_be_read_and_every_control_can_be_hit() {
    for size in [UPRIGHT, SIDEWAYS] {
        for name in ["instrument", "soundrop", "pong", "graph", "flock"] {
            let mut rig = Rig::builtin(name).on_phone(size);
            rig.press(Key::P);
            let mut found = flaws(&rig, size);
            for menu in ["File", "More"] {
                rig.poke(menu);
                found.extend(flaws(&rig, size));
                rig.poke(menu);
            }
            for page in [Key::Num1, Key::Num2, Key::Num3, Key::Num4] {
                rig.chord(crate::rig::CTRL, page);
                rig.run_steps(3);
                found.extend(flaws(&rig, size));
            }
            assert!(found.is_empty(), "{name} in {size}:\n{}", found.join("\n"));
        }
    }
}

#[test]
fn a_toy_fills_the_screen() {
    for size in [UPRIGHT, SIDEWAYS] {
        for name in ["instrument", "soundrop", "pong"] {
            let rig = Rig::builtin(name).on_phone(size);
            let (min, max) = rig.world().bounds().unwrap().region().corners();
            let toy = Rect::from_two_pos(rig.place(min.into()), rig.place(max.into()));
            assert!(rig.canvas().expand(1.0).contains_rect(toy), "{name} in {size}");
            assert!(toy.area() > 0.8 * rig.canvas().area(), "{name} in {size}");
            assert!(rig.canvas().area() > 0.64 * size.x * size.y, "{name} in {size}");
        }
    }
}
