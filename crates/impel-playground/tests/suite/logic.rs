//! A scene's rules get its input, and its values and measures can be seen.

use eframe::egui::Key;
use egui_kittest::kittest::Queryable;

use crate::rig::{Rig, assert_near};

const GAME: &str = r#"
view = { min = [-10, -10], max = [10, 10] }
values = { presses = 0 }
body = [{ name = "ball", radius = 1 }]
measure = [{ name = "front", kind = "max", value = "x" }]
rule = [
    { when = "key", key = "r", add = { presses = 1 } },
    { when = "press", set = { "body.ball.position" = ["pointer_x", "pointer_y"] } },
]
"#;

fn presses(rig: &Rig) -> f64 {
    rig.world().value("presses").unwrap()
}

#[test]
fn a_rule_takes_its_key_and_the_pointer_from_the_window() {
    let mut rig = Rig::running(GAME);
    rig.click_at([4.0, -3.0]);
    rig.press(Key::R);
    assert_near(rig.body("ball").position().to_array(), [4.0, -3.0], 0.1);
    assert!(presses(&rig) == 1.0 && !rig.says("(unsaved)"));
}

#[test]
fn a_value_is_edited_and_a_measure_is_plotted() {
    let mut rig = Rig::paused(GAME);
    rig.enter("values.presses", "7");
    assert_eq!((presses(&rig), rig.number("values.presses")), (7.0, 7.0));
    rig.click("Plots");
    rig.run_steps(2);
    rig.get_by_label("front over time");
    rig.get_by_label_contains("Histogram of speed over 1");
}
