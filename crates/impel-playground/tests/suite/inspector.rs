//! Editing a running scene.

use eframe::egui::{Event, Key, vec2};
use impel::params::Value;

use crate::rig::{BALLS, CTRL, CTRL_SHIFT, GRAVITY, Rig, assert_near};

fn falling() -> Rig {
    Rig::paused(&format!("{BALLS}{GRAVITY}"))
}

/// The ball's change of velocity in one step, for each second.
fn acceleration(rig: &mut Rig) -> [f32; 2] {
    let before = rig.body("ball").velocity();
    rig.click("Step");
    ((rig.body("ball").velocity() - before) * 60.0).into()
}

#[test]
fn an_edit_acts_at_once_and_changes_only_its_number() {
    let mut rig = falling();
    rig.click("Step");
    rig.enter("force.gravity.acceleration[0]", "2.5");
    assert_eq!(rig.steps(), 1, "the scene did not restart");
    assert_near(acceleration(&mut rig), [2.5, -10.0], 1e-4);
    assert_eq!(rig.state().text(), format!("{BALLS}{}", GRAVITY.replace("[0,", "[2.5,")));
}

#[test]
fn a_whole_drag_is_one_step_of_undo() {
    let mut rig = falling();
    let original = rig.state().text().to_owned();
    let field = rig.control("force.gravity.acceleration[1]").rect().center();
    rig.drag(field, field - vec2(60.0, 0.0));
    let dragged = rig.number("force.gravity.acceleration[1]");
    assert!(dragged < -12.0);
    rig.click("Undo");
    assert_eq!(rig.state().text(), original);
    assert_near(acceleration(&mut rig), [0.0, -10.0], 1e-4);
    rig.chord(CTRL_SHIFT, Key::Z);
    assert_near(acceleration(&mut rig), [0.0, dragged as f32], 1e-4);
    rig.chord(CTRL, Key::Z);
    rig.click("Redo");
    assert_eq!(rig.number("force.gravity.acceleration[1]"), dragged);
}

#[test]
fn forces_are_switched_added_and_removed() {
    let mut rig = falling();
    rig.click("force.gravity.enabled");
    assert_near(acceleration(&mut rig), [0.0, 0.0], 0.0);
    rig.click("force.gravity.enabled");
    rig.click("Add force");
    rig.click("Add constant");
    rig.enter("force.constant.force[0]", "8");
    rig.enter("force.constant.force[1]", "0");
    assert_near(acceleration(&mut rig), [8.0 / 2.0, -10.0], 1e-4);
    rig.click("Remove force.gravity");
    assert_near(acceleration(&mut rig), [4.0, 0.0], 1e-4);
}

#[test]
fn every_kind_of_force_starts_with_values_that_load() {
    let agents = "mass = 2\nmax_speed = 5\nmax_force = 9\ngroup = \"agents\"";
    let mut rig =
        Rig::paused(&BALLS.replace("mass = 2", agents).replace("[5, 5]", "[5, 5]\nmax_speed = 5"));
    let mut refused = Vec::new();
    for kind in impel::Registry::<2>::new().kinds() {
        rig.click("Add force");
        rig.click(&format!("Add {}", kind.name));
        if rig.value("force[0].kind") != Some(kind.name.into()) {
            let source = impel_scene::Source::new(kind.name, rig.state().text());
            refused.extend(impel_stage::Stage::new(&source).err().map(|error| error.to_string()));
        }
        rig.chord(CTRL, Key::Z);
    }
    assert!(refused.is_empty(), "{}", refused.join("\n"));
}

#[test]
fn optional_keys_are_set_and_removed() {
    let mut rig = falling();
    rig.click("All keys of force.gravity");
    rig.click("Set force.gravity.on");
    rig.enter("force.gravity.on", "other");
    assert_near(acceleration(&mut rig), [0.0, 0.0], 0.0);
    rig.click("Remove force.gravity.on");
    rig.click("Set force.gravity.region");
    rig.enter("force.gravity.region.radius", "3");
    assert_near(acceleration(&mut rig), [0.0, -10.0], 1e-4);
    assert_near(rig.body("other").velocity(), [0.0, -10.0 / 60.0], 1e-5);
}

#[test]
fn a_bad_value_shows_its_error_while_the_last_good_scene_runs() {
    let mut rig =
        Rig::paused(&format!("{BALLS}[[force]]\nkind = \"field\"\nx = \"4\"\ny = \"0\"\n"));
    rig.enter("force.field.x", "4 +");
    assert!(rig.says("force.field.x") && rig.says("last good scene"));
    assert_near(acceleration(&mut rig), [2.0, 0.0], 1e-4);
    rig.enter("force.field.x", "4 + 2");
    assert!(!rig.says("last good scene"));
    assert_near(acceleration(&mut rig), [3.0, 0.0], 1e-4);
}

#[test]
fn choices_lists_targets_ranges_and_degrees_have_editors() {
    let more = "[world]\nrate = 60\n[[wall]]\npoints = [[0, -8], [4, -8]]\nspin = \"10deg\"\n\
        [[spawn]]\nkind = \"ring\"\ncount = 3\ncenter = [0, 0]\nring_radius = 7\nmass = { between = [1, 2] }\n\
        [[force]]\nkind = \"radial\"\nsource = [1, 1]\nstrength = 1\n";
    let mut rig = Rig::paused(&format!("{BALLS}{more}"));
    rig.click("Change the form of force.radial.source");
    assert_eq!(rig.value("force.radial.source"), Some("ball".into()));
    rig.enter("spawn.ring.mass[1]", "5");
    assert_eq!(rig.number("spawn.ring.mass.between[1]"), 5.0);
    rig.enter("spawn.ring.count", "7");
    assert_eq!(rig.world().body_count(), 2 + 7);

    for heading in [
        "spawn (1)",
        "force (1)",
        "world",
        "world.integrator",
        "rk4",
        "world",
        "wall (1)",
        "wall[0]",
    ] {
        rig.click(heading);
    }
    assert_eq!(rig.value("world.integrator"), Some("rk4".into()));
    rig.enter("wall[0].spin", "45");
    assert_eq!(rig.value("wall[0].spin"), Some("45deg".into()));
    rig.click("Add to wall[0].points");
    rig.click("Remove wall[0].points[0]");
    let points = rig.value("wall[0].points").unwrap();
    assert_eq!(points.as_list().map(<[Value]>::len), Some(2));
    assert_eq!(rig.number("wall[0].points[0][0]"), 4.0);
}

#[test]
fn passing_through_a_field_changes_nothing() {
    let text = format!("{BALLS}{}", GRAVITY.replace("-10", "-9.806650123"));
    let mut rig = Rig::paused(&text);
    rig.control("force.gravity.acceleration[0]").focus();
    rig.run_steps(2);
    (0..4).for_each(|_| rig.press(Key::Tab));
    assert_eq!(rig.state().text(), text);
}

#[test]
fn typing_in_the_text_edits_the_scene_and_presses_no_command() {
    let mut rig = falling();
    rig.click("Text");
    rig.control("Scene text").focus();
    rig.run_steps(2);
    rig.chord(CTRL, Key::End);
    rig.event(Event::Text("weight = 3".into()));
    rig.press(Key::P);
    rig.run_steps(10);
    assert_eq!((rig.steps(), rig.number("force.gravity.weight")), (0, 3.0));
    assert_near(acceleration(&mut rig), [0.0, -30.0], 1e-4);
}

#[test]
fn a_slider_spans_a_few_times_its_value_and_grows_when_it_is_left_at_its_end() {
    let mut rig = Rig::paused(&format!("{BALLS}[[force]]\nkind = \"drag\"\nlinear = 2\n"));
    for end in [8.0, 30.0] {
        let slider = rig.control("force.drag.linear slider").rect();
        rig.drag(slider.center(), slider.right_center() + vec2(30.0, 0.0));
        assert_eq!(rig.number("force.drag.linear"), end);
    }
}
