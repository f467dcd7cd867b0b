//! Pause, step, reset, speed, reduced motion and the timeline.

use eframe::egui::Key;

use crate::rig::{BALLS, CTRL, GRAVITY, Rig, assert_near};

fn falling() -> String {
    format!("{BALLS}{GRAVITY}")
}

/// The steps that twenty frames, one real second, take.
fn steps_in_a_second(rig: &mut Rig) -> u64 {
    let before = rig.steps();
    rig.run_steps(20);
    rig.steps() - before
}

#[test]
fn a_pause_stops_time_and_nothing_rushes_afterwards() {
    let mut rig = Rig::running(&falling());
    assert!(steps_in_a_second(&mut rig).abs_diff(60) <= 1);
    rig.press(Key::P);
    assert_eq!(steps_in_a_second(&mut rig), 0);

    let paused_at = rig.steps();
    let an_hour_later = rig.ctx.input(|input| input.time) + 3600.0;
    rig.input_mut().time = Some(an_hour_later);
    rig.press(Key::P);
    assert!(rig.steps() - paused_at <= 4, "at most one frame's worth");
    rig.input_mut().time = None;
    assert!(steps_in_a_second(&mut rig).abs_diff(60) <= 1);
    rig.click("Plots");
    assert!(rig.says("0.00 s dropped"));
}

#[test]
fn the_buttons_step_play_pause_and_reset() {
    let mut rig = Rig::paused(&falling());
    let start = rig.hash();
    rig.click("Step");
    rig.press(Key::Period);
    assert_eq!(rig.steps(), 2);
    assert_near(rig.body("ball").velocity(), [0.0, -10.0 * 2.0 / 60.0], 1e-6);
    rig.click("Play");
    assert!(rig.steps() > 2);
    rig.click("Pause");
    rig.click("Reset");
    assert_eq!((rig.steps(), rig.hash()), (0, start));
}

#[test]
fn slow_motion_takes_fewer_steps() {
    let mut rig = Rig::running(&falling());
    rig.press(Key::OpenBracket);
    assert!(steps_in_a_second(&mut rig).abs_diff(30) <= 1);
    rig.click("Speed");
    rig.click("0.1×");
    assert!(steps_in_a_second(&mut rig).abs_diff(6) <= 1);
    rig.press(Key::CloseBracket);
    assert!(steps_in_a_second(&mut rig).abs_diff(15) <= 1);
}

#[test]
fn reduced_motion_freezes_the_picture_and_adds_headings() {
    let mut rig = Rig::running(&falling());
    rig.run_steps(5);
    let moving = rig.state().frame().marks().len();
    rig.press(Key::M);
    let frozen = rig.state().frame().clone();
    assert_eq!(steps_in_a_second(&mut rig), 0);
    assert_eq!(*rig.state().frame(), frozen);
    assert!(frozen.marks().len() > moving);
    assert!(rig.alt_text().contains("Motion is reduced"));
    rig.click("Reduce motion");
    assert!(steps_in_a_second(&mut rig) > 0);
}

#[test]
fn the_timeline_returns_to_the_same_bits_across_a_throw() {
    let mut rig = Rig::running(BALLS);
    let (from, to) = (rig.place([0.0, 0.0]), rig.place([-4.0, 0.0]));
    rig.run_steps(6);
    let before = (rig.steps(), rig.hash());
    rig.drag(from, to);
    let after = (rig.steps(), rig.hash());
    rig.run_steps(6);

    for (step, hash) in [before, after, before] {
        rig.control("Timeline").set_value_accesskit(step as f64);
        rig.run_steps(2);
        assert_eq!((rig.steps(), rig.hash()), (step, hash));
    }
    rig.press(Key::Comma);
    assert_eq!(rig.steps(), before.0 - 1);

    // Playing on from the past forgets the throw.
    rig.press(Key::P);
    rig.run_steps(20);
    assert_near(rig.body("ball").position(), [0.0, 0.0], 0.0);
}

#[test]
fn rewinding_into_a_grab_lets_the_body_go() {
    let mut rig = Rig::running(BALLS);
    let (from, to) = (rig.place([0.0, 0.0]), rig.place([-4.0, 0.0]));
    rig.drag(from, to);
    let mid_drag = rig.steps() - 8;
    rig.control("Timeline").set_value_accesskit(mid_drag as f64);
    rig.run_steps(2);
    assert!(rig.body("ball").position().x() < -1.0);
    assert!(!rig.body("ball").is_fixed());
}

#[test]
fn an_edit_survives_a_rewind() {
    let mut rig = Rig::running(&falling());
    rig.enter("force.gravity.acceleration[1]", "6");
    rig.control("Timeline").set_value_accesskit(0.0);
    rig.run_steps(2);
    rig.click("Step");
    assert_near(rig.body("ball").velocity(), [0.0, 0.1], 1e-6);
}

#[test]
fn slow_steps_drop_time_and_the_plots_say_so() {
    let mut rig = Rig::paused(&falling());
    rig.chord(CTRL, Key::Num4);
    // Each step now seems to take 40 ms, so a frame has room for one of its three.
    rig.outside.borrow_mut().tick = 0.04;
    rig.press(Key::P);
    assert_eq!(steps_in_a_second(&mut rig), 20);
    assert!(rig.says("ms a step  40.0"));
    assert!(rig.says("0.70 s dropped") || rig.says("0.72 s dropped"), "two thirds of 21 frames");
}

#[test]
fn the_plots_give_energy_and_momentum() {
    let mut rig = Rig::paused(&BALLS.replace("mass = 2", "mass = 2\nvelocity = [3, 4]"));
    rig.click("Plots");
    for reading in ["kinetic  25.0", "total  25.0", "x  6.00", "y  8.00"] {
        assert!(rig.says(reading), "{reading}");
    }
}

#[test]
fn a_step_that_would_explode_pauses_with_its_cause() {
    let mut rig = Rig::running(&falling().replace("-10]  #", "-1e30]  #"));
    rig.run_steps(4);
    assert!(rig.says("The scene has stopped"));
    assert_eq!(rig.steps(), 0);
    rig.enter("force.gravity.acceleration[1]", "-1");
    rig.click("Play");
    assert!(rig.steps() > 0 && !rig.says("The scene has stopped"));
}

#[test]
fn at_the_start_the_timeline_s_handle_is_at_its_left_end() {
    use egui_kittest::kittest::NodeT;
    let rig = Rig::paused(BALLS);
    let timeline = rig.control("Timeline").accesskit_node();
    assert_eq!(timeline.numeric_value(), timeline.min_numeric_value());
    assert!(timeline.max_numeric_value() > timeline.min_numeric_value());
}
