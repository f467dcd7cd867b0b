//! The keyboard, screen readers and small windows. The harness also fails any control with no name.

use eframe::egui::{Key, Rect, Role, pos2, vec2};
use egui_kittest::kittest::{NodeT, Queryable, by};

use crate::rig::{BALLS, CTRL, GRAVITY, Rig};

#[test]
fn the_keys_are_on_screen_and_h_lists_them_all() {
    let mut rig = Rig::paused(BALLS);
    assert!(rig.says("Wheel: zoom") && rig.query_by_label("M: reduce motion").is_some());
    rig.press(Key::H);
    rig.step();
    assert!(rig.says("Step back") && rig.says("Export GIF"));
    rig.press(Key::Escape);
    rig.step();
    assert!(!rig.says("Step back"));
}

#[test]
fn tab_reaches_the_controls_and_they_work_from_the_keyboard() {
    let mut rig = Rig::paused(&format!("{BALLS}{GRAVITY}"));
    for wanted in ["Step", "force.gravity.enabled"] {
        let is_reached = (0..60).any(|_| {
            rig.press(Key::Tab);
            rig.control(wanted).is_focused()
        });
        assert!(is_reached, "{wanted}");
        rig.press(Key::Space);
    }
    assert_eq!((rig.steps(), rig.value("force.gravity.enabled")), (1, Some(false.into())));
}

#[test]
fn a_shortcut_opens_a_tool_and_gives_it_the_keyboard() {
    let mut rig = Rig::paused(BALLS);
    let narrow = rig.canvas().width();
    rig.chord(CTRL, Key::Num2);
    assert!(rig.control("Forces").is_focused());
    rig.chord(CTRL, Key::Num2);
    assert!(rig.canvas().width() > narrow + 300.0);
    rig.click("Tools");
    assert_eq!(rig.canvas().width(), narrow);
}

#[test]
fn alt_text_follows_the_scene() {
    let mut rig = Rig::running(BALLS);
    assert!(!rig.alt_text().contains("Paused"));
    rig.press(Key::P);
    rig.press(Key::N);
    assert!(
        rig.alt_text().contains("Paused") && rig.alt_text().contains("ball, which is selected")
    );
}

#[test]
fn a_small_window_keeps_every_button_in_sight() {
    let mut rig = Rig::builtin("soundrop");
    for size in [vec2(800.0, 500.0), vec2(480.0, 320.0), vec2(320.0, 560.0)] {
        rig.set_size(size).run_steps(4);
        let window = Rect::from_min_size(pos2(0.0, 0.0), size).expand(1.0);
        for name in
            ["Gallery", "File", "Keys", "Tools", "Pause", "Reset", "Timeline", "Mute", "Volume"]
        {
            assert!(window.contains_rect(rig.control(name).rect()), "{name} in {size}");
        }
        assert!(rig.canvas().area() > 0.3 * window.area(), "{size}");
    }
    rig.click("Gallery");
    assert!(rig.query(by().role(Role::Image)).is_none(), "the gallery takes the whole window");
    rig.click("pong");
    assert!(rig.get_by_role(Role::Image).accesskit_node().label().is_some());
}
