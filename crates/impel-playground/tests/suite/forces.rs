//! The force view.

use eframe::egui::Key;
use egui_kittest::kittest::{NodeT, Queryable, by};
use impel_picture::{Mark, Shape};

use crate::rig::{BALLS, GRAVITY, Rig, assert_near};

/// One cell of the breakdown.
fn cell(rig: &Rig, force: &str, part: &str) -> String {
    let wanted = format!("{force}, {part}");
    let cell = rig.get(by().predicate(|node| node.description().as_ref() == Some(&wanted)));
    cell.accesskit_node().value().unwrap()
}

/// The lines that start at a point of the world.
fn shafts(rig: &Rig, [x, y]: [f32; 2]) -> Vec<Mark> {
    let at = rig.state().lens().project([x, y, 0.0]).unwrap();
    let starts_there = |mark: &&Mark| {
        (0..2).all(|i| (mark.center[i] - mark.axis[i] * mark.reach - at[i]).abs() < 0.1)
    };
    let lines = rig.state().frame().marks().iter().filter(|mark| mark.shape == Shape::Line);
    lines.filter(starts_there).copied().collect()
}

/// The ball weighs 20, and is pushed to the right by 15; it may use 5 in all.
fn capped() -> Rig {
    let push = "[[force]]\nkind = \"constant\"\nforce = [15, 0]\n[world]\ncap = \"all\"\n";
    let mut rig = Rig::paused(&format!(
        "{}{GRAVITY}{push}",
        BALLS.replace("mass = 2", "mass = 2\nmax_force = 5")
    ));
    rig.click("Forces");
    rig
}

#[test]
fn each_switch_draws_its_own_arrows() {
    let mut rig = capped();
    assert!(shafts(&rig, [0.0, 0.0]).is_empty());
    let (down, right, slant) = ([0.0, 1.0], [1.0, 0.0], [0.6, 0.8]);
    for (name, way) in [
        ("gravity", down),
        ("constant", right),
        ("total before the cap", slant),
        ("total after the cap", slant),
    ] {
        rig.click(&format!("Show {name}"));
        let [shaft] = shafts(&rig, [0.0, 0.0])[..] else { panic!("one arrow for {name}") };
        assert_near(shaft.axis, way, 1e-3);
        assert!(rig.alt_text().contains(name));
        rig.click(&format!("Show {name}"));
    }
    rig.press(Key::V);
    assert_eq!(shafts(&rig, [0.0, 0.0]).len(), 2);
    rig.press(Key::V);
    assert!(shafts(&rig, [0.0, 0.0]).is_empty());
}

#[test]
fn the_breakdown_gives_each_force_and_both_totals() {
    let mut rig = capped();
    rig.click("Next body");
    assert_eq!([cell(&rig, "gravity", "y"), cell(&rig, "constant", "x")], ["-20.0", "15.0"]);
    assert_eq!(cell(&rig, "total before the cap", "size"), "25.0");
    assert_eq!(
        ["size", "x", "y"].map(|part| cell(&rig, "total after the cap", part)),
        ["5.00", "3.00", "-4.00"]
    );
    rig.click("Deselect");
    assert_eq!(rig.state().selected(), None);
}

#[test]
fn neighbours_are_those_within_reach_and_in_view_across_a_wrap() {
    let mut text = String::from("[bounds]\nkind = \"wrap\"\nmin = [-10, -10]\nmax = [10, 10]\n");
    text += "[[force]]\nkind = \"cohesion\"\nradius = 3\nfov = \"200deg\"\n";
    // The body itself; ahead, across the edge; beside; behind; and too far.
    for position in ["[9, 0]", "[-9, 0]", "[9, 2]", "[7, 0]", "[9, 4]"] {
        text += &format!("[[body]]\nposition = {position}\nvelocity = [1, 0]\n");
    }
    let mut rig = Rig::paused(&text);
    rig.click("Forces");
    rig.press(Key::N);
    assert!(rig.says("neighbours: 2"));
}

#[test]
fn the_field_overlay_samples_a_force_over_space() {
    let mut rig = Rig::paused(&format!(
        "{BALLS}[[force]]\nkind = \"radial\"\nsource = [2, 1]\nstrength = 9\n"
    ));
    let source = rig.state().lens().project([2.0, 1.0, 0.0]).unwrap();
    for control in ["Forces", "Field", "radial"] {
        rig.click(control);
    }
    let heads: Vec<_> =
        rig.state().frame().marks().iter().filter(|mark| mark.shape == Shape::Dart).collect();
    assert!(heads.len() > 300);
    for head in heads {
        let way = eframe::egui::vec2(source[0] - head.center[0], source[1] - head.center[1]);
        assert!(way.length() < 20.0 || way.normalized().dot(head.axis.into()) > 0.999);
    }
}

#[test]
fn a_crowd_is_thinned_until_the_view_is_close_and_a_lone_force_always_shows() {
    let crowd = "[[spawn]]\nkind = \"grid\"\ncolumns = 40\nrows = 40\norigin = [-9.75, 9.75]\nspacing = 0.5\n";
    let push = "[[force]]\nkind = \"constant\"\non = \"other\"\nforce = [9, 0]\n";
    let mut rig = Rig::paused(&format!("{BALLS}{crowd}{GRAVITY}{push}"));
    rig.click("Forces");
    rig.press(Key::V);
    let heads = rig.state().frame().marks().iter().filter(|mark| mark.shape == Shape::Dart).count();
    assert!(rig.says("One body in 8") && heads.abs_diff(1602 / 8) < 6, "{heads}");
    assert_eq!(shafts(&rig, [5.0, 5.0]).len(), 2);
    (0..8).for_each(|_| rig.press(Key::Plus));
    rig.step();
    assert!(!rig.says("One body in"));
}

/// Where the legend has the name of a force.
fn legend(rig: &Rig) -> Option<eframe::egui::Pos2> {
    let text = rig.state().frame().texts().find(|text| text.content == "gravity")?;
    Some(rig.canvas().min + text.position.into())
}

#[test]
fn the_legend_keeps_clear_of_the_selected_body_and_can_be_closed() {
    let mut rig = Rig::paused(&format!("{BALLS}{GRAVITY}"));
    rig.click_at([0.0, 0.0]);
    let corner = legend(&rig).unwrap();
    rig.drag(rig.place([0.0, 0.0]), corner);
    assert!(legend(&rig).unwrap().distance(corner) > 300.0);
    rig.run_steps(2);
    rig.mouse_on("Close the legend");
    assert!(legend(&rig).is_none() && rig.state().selected().is_some());
    rig.press(Key::L);
    assert!(legend(&rig).is_some());
}

#[test]
fn the_table_has_a_key_to_the_colours_of_the_arrows() {
    let mut rig = capped();
    for name in ["Show gravity", "Show constant"] {
        rig.click(name);
        let [shaft] = shafts(&rig, [0.0, 0.0])[..] else { panic!("one arrow") };
        let key = rig.control(name).accesskit_node().description();
        assert_eq!(key, Some(format!("{} arrows", shaft.color.word())));
        rig.click(name);
    }
}
