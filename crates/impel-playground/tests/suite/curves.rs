//! The curve lab.

use eframe::egui::{Key, vec2};
use egui_kittest::kittest::Queryable;

use crate::rig::{BALLS, CTRL, Rig};

fn lab(curve: &str) -> Rig {
    let force = format!("[[force]]\nkind = \"radial\"\nsource = [4, 0]\nstrength = 12\n{curve}\n");
    let mut rig = Rig::paused(&format!("{BALLS}{force}"));
    rig.chord(CTRL, Key::Num3);
    rig.step();
    rig
}

/// The force on the ball, which is 4 from the source.
fn pull(rig: &Rig) -> f32 {
    rig.world().explain().unwrap().total(rig.body("ball").id()).unwrap().x()
}

#[test]
fn power_shift_and_scale_change_the_running_force() {
    let mut rig = lab("curve = { power = 1 }");
    assert_eq!(pull(&rig), 12.0 / 4.0);
    rig.enter("force.radial.curve.power", "2");
    rig.enter("force.radial.curve.shift", "2");
    rig.enter("force.radial.curve.scale", "0.5");
    assert_eq!(pull(&rig), 12.0 / (0.5 * 16.0));
}

#[test]
fn a_jump_at_the_cut_off_is_flagged_until_it_is_mended() {
    let mut rig = lab("curve = { cutoff = 8, ends = \"raw\" }");
    rig.enter("force.radial.curve.cutoff", "6");
    assert!(rig.says("jumps by 2.00 at distance 6.00") && rig.says("Warning:"));
    rig.click("force.radial.curve.ends");
    rig.click("zero");
    assert!(!rig.says("jumps by") && !rig.says("Warning:"));
    assert!((pull(&rig) - 12.0 * (1.0 / 4.0 - 1.0 / 6.0)).abs() < 1e-5);
}

#[test]
fn a_point_is_dragged_and_cannot_pass_its_neighbour() {
    let mut rig = lab("curve = { points = [[0, 1], [4, 0.5], [8, 0]] }");
    let [first, middle, last] =
        [0, 1, 2].map(|i| rig.control(&format!("Curve point {i}")).rect().center());
    rig.drag(middle, eframe::egui::pos2(middle.x, first.y));
    assert!((pull(&rig) - 12.0).abs() < 0.2, "as high as the first point");

    let middle = rig.control("Curve point 1").rect().center();
    rig.drag(middle, last + vec2(20.0, 0.0));
    assert!((4.5..8.0).contains(&rig.number("force.radial.curve.points[1][0]")));
    assert!(!rig.says("last good scene"));
}

#[test]
fn a_softened_force_turns_into_points_that_pull_as_it_did_and_then_into_a_power() {
    let mut rig = lab("softening = 2");
    rig.click("Draw with points");
    for index in 1..5 {
        let [x, y] =
            [0, 1].map(|i| rig.number(&format!("force.radial.curve.points[{index}][{i}]")));
        assert!((y * (x * x + 4.0) - 1.0).abs() < 0.02, "({x}, {y})");
    }
    rig.click("Use a power curve");
    assert_eq!(rig.number("force.radial.curve.power"), 2.0);
    assert!(rig.value("force.radial.curve.points").is_none());
}

#[test]
fn a_basket_is_tuned_and_any_force_can_be_chosen() {
    let arrive = "[[force]]\nkind = \"arrive\"\non = \"ball\"\ntarget = [4, 0]\nbasket = { radius = 6, flat = 1 }";
    let text = BALLS.replace("mass = 2", "max_speed = 3\nmax_force = 500");
    let mut rig = Rig::paused(&format!("{text}[[force]]\nkind = \"drag\"\n{arrive}\n"));
    for control in ["Curves", "Force to plot", "arrive"] {
        rig.click(control);
    }
    assert!(pull(&rig) > 0.0);
    rig.enter("force.arrive.basket.flat", "5");
    assert_eq!(pull(&rig), 0.0);
}

#[test]
fn points_keep_the_other_rules_of_a_flock_out_of_its_separation() {
    let flock = "[[force]]\nkind = \"flock\"\nradius = 10\nseparation = 3\ncohesion = 5\n";
    let mut rig = Rig::paused(&format!("{BALLS}{flock}"));
    rig.click("Curves");
    rig.click("Draw with points");
    let [x, y] = [0, 1].map(|i| rig.number(&format!("force.flock.curve.points[2][{i}]")));
    // The default curve, which is shifted by a tenth of the radius and falls to 0 at it.
    assert!((y / (1.0 / (x + 1.0) - 1.0 / 11.0) - 1.0).abs() < 0.02, "({x}, {y})");
}

#[test]
fn a_far_point_that_is_raised_acts_as_it_is_drawn() {
    let force = "[[force]]\nkind = 'separation'\nradius = 10\ncurve = { points = [[0, 1], [7, 0.1], [10, 0]] }";
    let mut rig = Rig::paused(&format!("{BALLS}{force}"));
    rig.click("Curves");
    let [first, last] = [0, 2].map(|i| rig.control(&format!("Curve point {i}")).rect().center());
    let before = pull(&rig);
    rig.drag(last, eframe::egui::pos2(last.x, first.y));
    // The other ball is up and to the right, so a push is to the left.
    assert!(before < 0.0 && pull(&rig) <= before, "{before}, {}", pull(&rig));
    assert!(rig.query_by_label_contains("The curve that acts: from 0 to").is_some());
}

#[test]
fn a_curve_that_its_force_lowers_is_shown_lowered_and_each_plot_says_what_it_holds() {
    let force = "[[force]]\nkind = 'flock'\nradius = 10\ncurve = { points = [[0, 1], [5, 0.25], [10, 0.75]] }";
    let mut rig = Rig::paused(&format!("{BALLS}{force}"));
    rig.click("Curves");
    assert!(rig.query_by_label_contains("The curve that acts: from -0.500 to 0.250").is_some());
    assert!(rig.says("lowered by 0.750") && rig.says("Separation, alignment and cohesion"));
}
