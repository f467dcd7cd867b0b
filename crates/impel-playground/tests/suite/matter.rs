//! Drawing shapes, holding them, and pouring.

use eframe::egui::{Key, PointerButton, TouchPhase, vec2};
use impel::World2;
use impel_scene::Source;
use impel_stage::Stage;

use crate::rig::{CTRL, Rig, assert_near};

/// Holds the button down at each place in turn for so many frames.
fn stroke(rig: &mut Rig, places: &[[f32; 2]], frames: usize) {
    let pixels: Vec<_> = places.iter().map(|&at| rig.place(at)).collect();
    rig.point(pixels[0]);
    rig.button(pixels[0], PointerButton::Primary, true);
    for &pixel in &pixels {
        rig.point(pixel);
        rig.run_steps(frames);
    }
    rig.button(pixels[pixels.len() - 1], PointerButton::Primary, false);
    rig.run_steps(2);
}

fn with_tool(key: Key) -> Rig {
    let mut rig = Rig::empty();
    rig.press(key);
    rig.run_steps(4);
    rig
}

/// Between the bodies that are above a height.
fn least_gap(world: &World2, height: f32) -> f32 {
    let places = world.bodies().map(|body| body.position());
    let places: Vec<_> = places.filter(|at| at.y() > height).collect();
    let later = |(index, &at): (usize, &impel::Vector<2>)| {
        places[index + 1..].iter().map(move |&other| (other - at).length())
    };
    places.iter().enumerate().flat_map(later).fold(f32::INFINITY, f32::min)
}

#[test]
fn a_drawn_outline_becomes_a_shape_that_is_lighter_than_water_and_can_be_undone() {
    let mut rig = with_tool(Key::S);
    // It passes through the middle of an edge, and overshoots its start.
    stroke(
        &mut rig,
        &[[-0.2, 0.0], [1.0, 0.0], [2.0, 0.0], [2.0, 2.0], [0.0, 2.0], [0.0, -0.3]],
        0,
    );
    assert_eq!((rig.count("spawn"), rig.count("spawn[0].points")), (1, 4));
    let shape = rig.world().bodies().next().unwrap();
    assert!(shape.is_shape() && shape.contains([1.9, 1.9]) && !shape.contains([2.1, 1.0]));
    assert!((shape.mass() - 10.0).abs() < 0.2, "half of 5 for each of 4 square metres");
    rig.chord(CTRL, Key::Z);
    assert!(rig.world().body_count() == 0 && !rig.says("(unsaved)"));
}

#[test]
fn clicked_corners_make_a_jelly() {
    let mut rig = with_tool(Key::S);
    rig.click("jelly");
    [[0.0, 0.0], [3.0, 0.0], [0.0, 3.0]].into_iter().for_each(|at| rig.click_at(at));
    assert_eq!(rig.count("spawn"), 0);
    rig.click_at([0.0, 0.0]);
    assert_eq!((rig.count("spawn[0].points"), rig.world().blobs().count()), (3, 1));
    assert!(rig.alt_text().contains("jelly part"));
}

#[test]
fn the_keyboard_draws_a_shape_and_escape_gives_one_up() {
    let mut rig = with_tool(Key::S);
    let corner = |rig: &mut Rig, arrow| {
        [arrow, arrow, arrow, Key::Enter].into_iter().for_each(|key| rig.press(key));
    };
    corner(&mut rig, Key::ArrowDown);
    rig.press(Key::Escape);
    [Key::ArrowLeft, Key::ArrowUp, Key::ArrowRight].into_iter().for_each(|it| corner(&mut rig, it));
    rig.press(Key::Enter);
    assert_eq!(rig.count("spawn[0].points"), 3);
}

#[test]
fn a_figure_of_eight_and_a_straight_line_are_refused() {
    let mut rig = with_tool(Key::S);
    stroke(&mut rig, &[[0.0, 0.0], [2.0, 2.0], [2.0, 0.0], [0.0, 2.0]], 0);
    assert!(rig.says("crosses itself"));
    stroke(&mut rig, &[[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]], 0);
    assert!(rig.says("three corners") && rig.count("spawn") == 0);
}

#[test]
fn a_shape_is_held_where_it_is_grabbed() {
    let plank = "body = [{ name = 'it', outline = [[-3, -1], [3, -1], [3, 1], [-3, 1]] }]";
    let mut rig = Rig::running(&format!("view = {{ min = [-5, -5], max = [5, 5] }}\n{plank}"));
    rig.run_steps(4);
    let [from, to] = [[2.5, 0.5], [2.5, 3.5]].map(|at| rig.place(at));
    rig.point(from);
    rig.button(from, PointerButton::Primary, true);
    rig.point(to);
    rig.run_steps(3);
    assert_near(rig.body("it").position(), [0.0, 3.0], 0.02);
}

#[test]
fn water_pours_while_the_button_is_held_and_again_after_a_reset() {
    let mut rig = with_tool(Key::W);
    stroke(&mut rig, &[[0.0, 4.0], [2.0, 4.0]], 10);
    let poured = rig.world().body_count();
    assert!(poured > 50 && rig.world().liquid_bodies().count() == poured, "{poured}");
    assert!(rig.world().bodies().next_back().unwrap().position().x() > 1.5, "it follows");
    rig.run_steps(10);
    assert_eq!(rig.world().body_count(), poured);

    // A second pour in the same place shares the force, and waits for the first after a reset.
    stroke(&mut rig, &[[2.0, 4.0]], 10);
    assert_eq!((rig.count("force"), rig.count("emitter")), (2, 6));
    let mut again = Stage::new(&Source::new("poured", rig.state().text())).unwrap();
    for _ in 0..150 {
        again.step().unwrap();
        assert!(least_gap(again.scene().world().get().unwrap(), 3.5) > 0.18);
    }
    assert_eq!(again.scene().world().body_count(), rig.world().body_count());
    [Key::Z, Key::Z].into_iter().for_each(|key| rig.chord(CTRL, key));
    assert!(rig.count("emitter") == 0 && !rig.says("(unsaved)"));
}

#[test]
fn sand_is_not_born_on_sand_when_the_pointer_falls_with_it() {
    let mut rig = with_tool(Key::W);
    rig.click("sand");
    let top = rig.place([0.0, 4.0]);
    rig.point(top);
    rig.button(top, PointerButton::Primary, true);
    for frame in 0..20u8 {
        rig.point(rig.place([0.0, 4.0 - 0.25 * f32::from(frame.saturating_sub(6))]));
        assert!(least_gap(rig.world(), -5.0) > 0.14, "in frame {frame}");
    }
    assert!(rig.world().body_count() > 10 && rig.count("force") == 1);
    assert!(rig.world().bodies().all(|grain| grain.rolling() > 0.0 && grain.collides()));
}

#[test]
fn a_finger_pours_and_its_replay_reaches_the_same_hash() {
    let mut rig = Rig::empty().on_phone(vec2(390.0, 760.0));
    rig.poke("Pour tool");
    let at = rig.place([0.0, 3.0]);
    rig.touch(1, TouchPhase::Start, at);
    rig.run_steps(10);
    rig.touch(1, TouchPhase::End, at);
    rig.run_steps(2);
    rig.press(Key::P);
    assert!(rig.world().body_count() > 10);
    rig.chord(CTRL | eframe::egui::Modifiers::SHIFT, Key::R);
    rig.name_file("pour.replay");
    let mut replay = Stage::new(&Source::new("pour.replay", rig.read("pour.replay"))).unwrap();
    (0..rig.steps()).for_each(|_| replay.step().unwrap());
    assert_eq!(replay.hash(), rig.hash());
}

#[test]
fn the_keyboard_pours_and_a_pinch_leaves_no_pour() {
    let mut rig = with_tool(Key::W);
    let at = rig.place([0.0, 3.0]);
    rig.touch(1, TouchPhase::Start, at);
    rig.touch(2, TouchPhase::Start, at + vec2(80.0, 0.0));
    [1, 2].into_iter().for_each(|finger| rig.touch(finger, TouchPhase::End, at));
    assert_eq!((rig.count("emitter"), rig.count("force")), (0, 1));
    rig.press(Key::Enter);
    rig.run_steps(10);
    rig.press(Key::Enter);
    let poured = rig.world().body_count();
    rig.run_steps(10);
    assert!(poured > 10 && rig.world().body_count() == poured);
}
