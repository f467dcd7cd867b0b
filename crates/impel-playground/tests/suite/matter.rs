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

/// The same, with a floor at -1 and two sides.
fn in_tank(key: Key) -> Rig {
    let mut rig = Rig::paused(
        "view = { min = [-5, -5], max = [5, 5] }
        bounds = { kind = 'bounce', min = [-1, -1], max = [4, 9], friction = 0.5 }
        force = [{ kind = 'gravity', acceleration = [0, -9.81] }]",
    );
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

/// The lowest and highest corners round the bodies of a group.
fn extent(world: &World2, group: &str) -> [[f32; 2]; 2] {
    let is_in = |name: &str| name.starts_with(group);
    let members = world.bodies().filter(|body| body.name().is_some_and(|name| is_in(&name)));
    let places: Vec<_> = members.map(|body| body.position()).collect();
    [f32::min, f32::max]
        .map(|pick| [0, 1].map(|axis| places.iter().map(|at| at[axis]).reduce(pick).unwrap()))
}

#[test]
fn a_jelly_lands_and_keeps_its_shape() {
    let mut rig = in_tank(Key::S);
    rig.click("jelly");
    // An L, whose upright would be the first thing to fall.
    let corners = [[0.0, 0.0], [3.0, 0.0], [3.0, 1.0], [1.0, 1.0], [1.0, 3.0], [0.0, 3.0]];
    stroke(&mut rig, &corners, 0);
    let mut stage = Stage::new(&Source::new("drawn", rig.state().text())).unwrap();
    let size = |stage: &Stage| {
        let [low, high] = extent(stage.scene().world().get().unwrap(), "jelly");
        [high[0] - low[0], high[1] - low[1]]
    };
    let drawn = size(&stage);
    (0..360).for_each(|_| stage.step().unwrap());
    assert_near(size(&stage), drawn, 0.2);
}

#[test]
fn poured_sand_sinks_and_a_drawn_shape_floats() {
    let mut rig = in_tank(Key::W);
    stroke(&mut rig, &[[0.0, 3.0]], 10);
    rig.click("sand");
    stroke(&mut rig, &[[3.0, 3.0]], 10);
    rig.press(Key::S);
    rig.run_steps(4);
    stroke(&mut rig, &[[1.0, 3.0], [2.0, 3.0], [2.0, 4.0], [1.0, 4.0]], 0);
    // The pour is made longer, and the shape is thrown up so that it lands after the water.
    let longer = (0..3).map(|file| format!("emitter[{file}].count=80"));
    let changes = Vec::from_iter(longer.chain(["spawn[0].velocity=[0, 20]".into()]));
    let mut stage = Stage::open(&Source::new("poured", rig.state().text()), &changes).unwrap();
    (0..720).for_each(|_| stage.step().unwrap());
    let world: &World2 = stage.scene().world().get().unwrap();
    let sand = world.bodies().filter(|body| body.rolling() > 0.0);
    let heights = Vec::from_iter(sand.map(|grain| grain.position().y()));
    let sand = heights.iter().sum::<f32>() / heights.len() as f32;
    let shape = world.bodies().find(|body| body.is_shape()).unwrap().position().y();
    // 240 bodies of water fill the tank to about 1.
    assert!(sand < -0.3 && (0.7..1.8).contains(&shape), "{sand} {shape}");
}

#[test]
fn shapes_are_drawn_and_undone_while_poured_water_runs_on() {
    let mut rig = with_tool(Key::W);
    stroke(&mut rig, &[[0.0, 4.0]], 10);
    let poured = rig.world().body_count();
    rig.press(Key::S);
    rig.run_steps(4);
    for (kind, x) in [("rigid", -4.0), ("jelly", 2.0)] {
        let (steps, bodies) = (rig.steps(), rig.world().body_count());
        rig.click(kind);
        stroke(&mut rig, &[[x, 2.0], [x + 2.0, 2.0], [x + 1.0, 4.0]], 0);
        assert!(rig.steps() > steps && rig.world().body_count() > bodies, "{kind}");
        assert_eq!(rig.world().liquid_bodies().count(), poured);
    }
    [Key::Z, Key::Z].into_iter().for_each(|key| rig.chord(CTRL, key));
    assert_eq!((rig.count("spawn"), rig.world().body_count()), (0, poured));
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
