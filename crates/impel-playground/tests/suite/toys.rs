//! The toys, through the window's pointer, keys and sound controls.

use eframe::egui::{Event, Key, Modifiers, PointerButton, vec2};
use egui_kittest::kittest::NodeT;
use impel_scene::Document;

use crate::rig::{CTRL, Rig, assert_near};

fn lines(rig: &Rig) -> usize {
    Document::parse(rig.state().text()).unwrap().entries("wall").len()
}

#[test]
fn the_instrument_changes_mode_by_key_and_a_held_key_swaps_once() {
    let mut rig = Rig::builtin("instrument");
    let mut is_chain_after = |key| {
        rig.press(key);
        rig.world().spring_count() > 0
    };
    let keys = [Key::Num2, Key::Num2, Key::Num1, Key::Space, Key::Space];
    assert_eq!(keys.map(&mut is_chain_after), [true, true, false, true, false]);

    for repeat in [false, true] {
        let (key, modifiers) = (Key::Space, Modifiers::NONE);
        rig.event(Event::Key { key, physical_key: None, pressed: true, repeat, modifiers });
    }
    rig.run_steps(12);
    assert!(rig.world().spring_count() > 0);
    assert!(rig.alt_text().to_lowercase().contains("chain mode"));
    assert!(!rig.says("(unsaved)"), "playing is not editing");
}

#[test]
fn one_ring_obeys_hovering_dragging_and_the_arrows() {
    let mut rig = Rig::builtin("instrument");
    let ring = |rig: &Rig| rig.place(rig.body("ring").position().into());
    let (here, there) = (rig.share(0.3, 0.3), rig.share(0.7, 0.6));
    rig.point(here);
    assert_near(ring(&rig), here.into(), 0.5);
    rig.drag(here, there);
    assert_near(ring(&rig), there.into(), 0.5);
    rig.press(Key::ArrowLeft);
    rig.step();
    let nudged = ring(&rig);
    assert!(nudged.x < there.x - 5.0 && (nudged.y - there.y).abs() < 0.5);
    rig.run_steps(4);
    assert_eq!(ring(&rig), nudged, "it stops with the key");
}

#[test]
fn a_key_held_while_the_window_loses_focus_is_let_go() {
    let mut rig = Rig::builtin("instrument");
    rig.key_down(Key::ArrowUp);
    rig.run_steps(2);
    rig.input_mut().focused = false;
    rig.step();
    let stopped = rig.body("ring").position();
    rig.input_mut().focused = false;
    rig.step();
    assert_eq!(rig.body("ring").position(), stopped);
}

#[test]
fn the_instrument_follows_the_window_through_a_sliver_and_back() {
    let mut rig = Rig::builtin("instrument");
    for size in [vec2(500.0, 400.0), vec2(6.0, 400.0), vec2(900.0, 600.0)] {
        rig.set_size(size).run_steps(6);
        let canvas = rig.canvas().expand(0.5);
        for body in rig.world().bodies().filter(|_| size.x > 100.0) {
            assert!(
                canvas.shrink(body.radius()).contains(rig.place(body.position().into())),
                "{size}"
            );
        }
        assert!(!rig.says("error:"));
    }
}

#[test]
fn p_r_and_m_work_in_every_toy() {
    for name in ["instrument", "soundrop", "pong"] {
        let mut rig = Rig::builtin(name);
        rig.click("Tools");
        rig.run_steps(2);
        for key in [Key::P, Key::M] {
            rig.press(key);
            let stopped = rig.steps();
            rig.run_steps(2);
            assert_eq!(rig.steps(), stopped);
            rig.press(key);
            assert!(rig.steps() > stopped, "{name}");
        }
        rig.press(Key::P);
        rig.press(Key::R);
        assert_eq!(rig.steps(), 0);
    }
}

#[test]
fn soundrop_lines_are_drawn_deleted_undone_and_saved() {
    let mut rig = Rig::running(impel_stage::builtin("soundrop").unwrap().text());
    let (before, from, to) = (lines(&rig), rig.share(0.8, 0.2), rig.share(0.92, 0.24));
    rig.drag(from, to);
    assert_eq!(lines(&rig), before + 1);
    rig.chord(CTRL, Key::S);
    assert_eq!(rig.read("scene.toml"), rig.state().stage().source().text());

    rig.run_steps(8);
    let middle = from.lerp(to, 0.5);
    rig.tap(middle);
    [true, false].into_iter().for_each(|down| rig.button(middle, PointerButton::Primary, down));
    assert_eq!(lines(&rig), before);
    rig.chord(CTRL, Key::Z);
    assert_eq!(lines(&rig), before + 1);
    rig.chord(CTRL, Key::Z);
    assert_eq!(lines(&rig), before);
}

#[test]
fn notes_reach_the_host_once_with_mute_and_volume() {
    let mut rig = Rig::builtin("soundrop");
    rig.run_steps(60);
    let mut headless = impel_stage::Stage::new(&impel_stage::builtin("soundrop").unwrap()).unwrap();
    let mut expected = Vec::new();
    while headless.steps() < rig.steps() {
        headless.step().unwrap();
        expected.extend(headless.notes().iter().map(|note| (note.time, note.pitch)));
    }
    let heard: Vec<_> =
        rig.outside.borrow().notes.iter().map(|note| (note.time, note.pitch)).collect();
    assert!(!heard.is_empty());
    assert_eq!(heard, expected);

    rig.control("Volume").set_value_accesskit(0.25);
    rig.run_steps(2);
    rig.click("Mute");
    assert_eq!(rig.outside.borrow().volume, 0.0);
    rig.click("Mute");
    assert_eq!(rig.outside.borrow().volume, 0.25);

    let hushes = rig.outside.borrow().hushes;
    rig.outside.borrow_mut().sound_problem = Some("No sound: unplugged".into());
    rig.press(Key::R);
    assert!(rig.outside.borrow().hushes == hushes + 1 && rig.says("No sound: unplugged"));
}

#[test]
fn the_inspector_changes_a_sound_live() {
    let mut rig = Rig::builtin("soundrop");
    rig.run_steps(2);
    rig.enter("sound.root", "24");
    assert!(rig.steps() > 6, "it did not restart");
    rig.outside.borrow_mut().notes.clear();
    rig.run_steps(60);
    let highest = 24.0
        + 12.0 * rig.value("sound.octaves").and_then(|octaves| octaves.as_number()).unwrap_or(3.0);
    let notes = &rig.outside.borrow().notes;
    assert!(!notes.is_empty() && notes.iter().all(|note| f64::from(note.pitch) <= highest));
}

#[test]
fn held_keys_move_a_pong_paddle() {
    let mut rig = Rig::builtin("pong");
    rig.click("Tools");
    let mut height_after = |key| {
        rig.key_down(key);
        rig.run_steps(6);
        rig.key_up(key);
        rig.step();
        rig.body("left").position().y()
    };
    let [raised, lowered] = [Key::W, Key::S].map(&mut height_after);
    assert!(raised > lowered && raised > 0.0);
}

#[test]
fn soundrop_has_one_history_with_the_rest_through_a_reset_and_a_rewind() {
    let mut rig = Rig::builtin("soundrop");
    let mut texts = vec![rig.state().text().to_owned()];
    let deeds: [fn(&mut Rig); 5] = [
        |rig| rig.drag(rig.share(0.8, 0.2), rig.share(0.92, 0.24)),
        |rig| [Key::ArrowUp, Key::ArrowUp].into_iter().for_each(|key| rig.press(key)),
        |rig| rig.mouse_on("Gravity up"),
        |rig| rig.enter("sound.root", "50"),
        |rig| rig.drag(rig.share(0.6, 0.1), rig.share(0.7, 0.14)),
    ];
    for deed in deeds {
        deed(&mut rig);
        rig.run_steps(8);
        texts.push(rig.state().text().to_owned());
    }
    let undos: [fn(&mut Rig); 3] =
        [|rig| rig.press(Key::Z), |rig| rig.chord(CTRL, Key::Z), |rig| rig.mouse_on("Undo")];
    for (nth, text) in texts.iter().rev().skip(1).enumerate() {
        match nth {
            0 => rig.drag(
                rig.control("Timeline").rect().center(),
                rig.control("Timeline").rect().left_center(),
            ),
            2 => rig.press(Key::R),
            _ => {}
        }
        undos[nth % 3](&mut rig);
        assert_eq!(rig.state().stage().source().text(), text, "undo {nth}");
    }
    assert!(!rig.says("(unsaved)"));
    (0..5).for_each(|_| rig.press(Key::Y));
    assert_eq!(rig.state().text(), texts[5]);

    let replayed = impel_scene::Source::new("a.replay", rig.state().stage().replay());
    let mut replayed = impel_stage::Stage::new(&replayed).unwrap();
    while replayed.is_replaying() {
        replayed.step().unwrap();
    }
    assert_eq!((replayed.source().text(), replayed.hash()), (&*texts[5], rig.hash()));
}

#[test]
fn a_line_that_escape_cancels_leaves_nothing_to_undo() {
    let mut rig = Rig::builtin("soundrop");
    [Key::Enter, Key::ArrowRight, Key::ArrowRight].into_iter().for_each(|key| rig.press(key));
    assert_eq!(lines(&rig), 17);
    rig.press(Key::Escape);
    rig.step();
    assert!(lines(&rig) == 16 && rig.control("Undo").accesskit_node().is_disabled());
}

#[test]
fn soundrops_keys_all_work_after_a_click_on_a_button() {
    for button in ["Tools", "Gravity up", "Mute"] {
        let mut rig = Rig::builtin("soundrop");
        rig.run_steps(2);
        rig.mouse_on(button);
        [Key::Tab, Key::Tab, Key::ArrowDown, Key::Delete]
            .into_iter()
            .for_each(|key| rig.press(key));
        assert_eq!(lines(&rig), 15, "{button}");
    }
}

#[test]
fn a_twist_is_no_edit_but_is_saved() {
    let mut rig = Rig::running(impel_stage::builtin("pong").unwrap().text());
    rig.press(Key::Num3);
    rig.mouse_on("obstacles");
    rig.mouse_on("Computer up");
    assert!(!rig.says("(unsaved)"));
    rig.chord(CTRL, Key::S);
    let saved = Document::parse(&rig.read("scene.toml")).unwrap();
    for path in ["toy.twist.holes.enabled", "toy.twist.obstacles.enabled"] {
        assert_eq!(saved.get(path), Some(&true.into()));
    }
    assert_eq!(saved.get("toy.right_personality"), Some(&"shark".into()));
}

#[test]
fn a_toy_has_the_keys_once_it_is_chosen_and_after_a_slider_is_dragged() {
    let mut rig = Rig::builtin("cloth");
    rig.chord(CTRL, Key::G);
    rig.control("instrument").focus();
    rig.step();
    rig.press(Key::Enter);
    rig.press(Key::Num2);
    assert!(rig.world().spring_count() > 0);

    let slider = rig.control("toy.rest slider").rect();
    rig.drag(slider.center(), slider.center() + vec2(5.0, 0.0));
    assert!(rig.says("(unsaved)"));
    rig.press(Key::Num1);
    assert_eq!(rig.world().spring_count(), 0);
}
