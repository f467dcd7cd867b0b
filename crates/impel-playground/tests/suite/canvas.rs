//! The camera, and moving bodies.

use eframe::egui::{Event, Key, PointerButton, vec2};

use crate::rig::{BALLS, FRAME, Rig, assert_near};

#[test]
fn dragging_pans_zooming_keeps_the_point_under_the_pointer_and_fit_restores() {
    let mut rig = Rig::paused(BALLS);
    let (fitted, ball, empty) =
        (rig.state().lens(), rig.place([0.0, 0.0]), rig.place([-6.0, -6.0]));
    rig.drag(empty, empty + vec2(80.0, -40.0));
    assert_near(rig.place([0.0, 0.0]) - ball, [80.0, -40.0], 0.1);

    let pivot = rig.place([2.0, -3.0]);
    rig.point(pivot);
    rig.event(Event::Zoom(2.0));
    rig.step();
    assert!((rig.state().lens().scale() / fitted.scale() - 2.0).abs() < 1e-4);
    assert_near(rig.place([2.0, -3.0]), pivot.into(), 0.1);
    rig.press(Key::F);
    assert_eq!(rig.state().lens(), fitted);
}

#[test]
fn the_keys_pan_and_zoom() {
    let mut rig = Rig::paused(BALLS);
    let scale = rig.state().lens().scale();
    rig.press(Key::Plus);
    assert!(rig.state().lens().scale() > scale * 1.2);
    rig.press(Key::Minus);
    assert!((rig.state().lens().scale() / scale - 1.0).abs() < 1e-4);
    rig.press(Key::ArrowRight);
    let [x, y, _] = rig.state().lens().center();
    assert!(x > 0.1 && y == 0.0);

    [Key::N, Key::N, Key::Plus].into_iter().for_each(|key| rig.press(key));
    assert_near(rig.place([5.0, 5.0]), rig.canvas().center().into(), 0.01);
}

#[test]
fn in_3d_a_drag_orbits_the_middle() {
    let text = "[world]\ndimensions = 3\n[view]\nmin = [-5, -5, -5]\nmax = [5, 5, 5]\n[[body]]\n";
    let mut rig = Rig::paused(text);
    let (middle, side, from) = (rig.place([0.0, 0.0]), rig.place([4.0, 0.0]), rig.share(0.1, 0.9));
    rig.drag(from, from + vec2(200.0, 0.0));
    assert_near(rig.place([0.0, 0.0]), middle.into(), 0.01);
    assert!(rig.place([4.0, 0.0]).distance(side) > 20.0);
}

#[test]
fn a_thrown_body_keeps_the_speed_of_the_hand() {
    let mut rig = Rig::running(BALLS);
    let (from, to) = (rig.place([0.0, 0.0]), rig.place([-4.0, 0.0]));
    rig.drag(from, to);
    let (velocity, hand) = (rig.body("ball").velocity(), -1.0 / FRAME);
    assert_near(velocity, [hand, 0.0], 0.35 * hand.abs());
    assert!(!rig.body("ball").is_fixed());
}

#[test]
fn a_paused_body_is_placed() {
    let mut rig = Rig::paused(BALLS);
    let (from, to) = (rig.place([5.0, 5.0]), rig.place([-3.0, 2.0]));
    rig.drag(from, to);
    assert_near(rig.body("other").position(), [-3.0, 2.0], 1e-3);
    assert_near(rig.body("other").velocity(), [0.0, 0.0], 0.0);
}

#[test]
fn a_click_selects_without_touching_the_body() {
    let mut rig = Rig::paused(&BALLS.replace("mass = 2", "velocity = [1, 0]"));
    let (hash, ball, empty) = (rig.hash(), rig.place([0.0, 0.0]), rig.place([-6.0, 6.0]));
    rig.tap(ball);
    assert_eq!((rig.state().selected(), rig.hash()), (Some(rig.body("ball").id()), hash));
    rig.run_steps(10);
    rig.tap(empty);
    assert_eq!(rig.state().selected(), None);
}

#[test]
fn a_double_clicked_body_follows_the_pointer_until_a_click() {
    let mut rig = Rig::running(BALLS);
    let (ball, there, away) =
        (rig.place([0.0, 0.0]), rig.place([-5.0, 3.0]), rig.place([7.0, -7.0]));
    rig.tap(ball);
    [true, false].into_iter().for_each(|down| rig.button(ball, PointerButton::Primary, down));
    rig.point(there);
    rig.run_steps(20);
    assert_near(rig.body("ball").position(), [-5.0, 3.0], 1e-3);
    rig.tap(there);
    rig.point(away);
    rig.run_steps(2);
    assert_near(rig.body("ball").position(), [-5.0, 3.0], 1e-2);
}

#[test]
fn the_keyboard_selects_grabs_and_throws() {
    let mut rig = Rig::running(BALLS);
    rig.press(Key::N);
    rig.press(Key::N);
    assert_eq!(rig.state().selected(), Some(rig.body("other").id()));
    rig.press(Key::Enter);
    rig.key_down(Key::ArrowDown);
    rig.run_steps(5);
    rig.press(Key::Enter);
    let other = rig.body("other");
    assert!(other.position().y() < 4.0 && other.velocity().y() < -1.0 && !other.is_fixed());
}
