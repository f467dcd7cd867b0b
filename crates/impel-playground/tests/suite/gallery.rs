//! The first screen, and every built-in scene.

use eframe::egui::Key;
use egui_kittest::kittest::{NodeT, Queryable};
use impel_playground::Opening;

use crate::rig::{CTRL, Rig};

#[test]
fn the_first_screen_plays_a_scene_beside_a_picture_of_each() {
    let mut rig = Rig::new(|_| Opening::gallery().unwrap());
    let textures = |rig: &Rig| rig.ctx.tex_manager().read().num_allocated();
    let before = textures(&rig);
    rig.finish_jobs();
    assert!(rig.steps() > 0);
    assert_eq!(textures(&rig) - before, impel_stage::gallery().count());

    assert!(rig.control("cloth").accesskit_node().description().is_some());
    rig.click("cloth");
    assert_eq!(rig.state().stage().source().name(), "cloth");
    rig.click("flock");
    rig.press(Key::PageUp);
    rig.run_steps(3);
    let last = rig.state().stage().source().name().to_owned();
    assert!(
        rig.get_all_by_label(&last).all(|node| node.rect().right() <= 1280.0),
        "the strip scrolls to the scene that plays"
    );
    rig.chord(CTRL, Key::G);
    assert!(rig.query_by_label("murmuration").is_none());
}

#[test]
fn every_scene_opens_in_every_tool_and_is_left_unchanged() {
    let mut rig = Rig::builtin("flock");
    rig.press(Key::M);
    let mut seen = Vec::new();
    for _ in impel_stage::gallery() {
        for tool in [Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num1] {
            rig.chord(CTRL, tool);
        }
        let name = rig.state().stage().source().name().to_owned();
        assert_eq!(rig.state().text(), impel_stage::builtin(&name).unwrap().text());
        assert!(!rig.says("error:") && !rig.state().frame().marks().is_empty(), "{name}");
        seen.push(name);
        rig.press(Key::PageDown);
    }
    assert!(seen.iter().eq(impel_stage::gallery()));
}
