//! What the inspector adds, and what it refuses.

use eframe::egui::Key;
use egui_kittest::kittest::Queryable;
use impel_scene::Source;
use impel_scene::internal::sections;
use impel_stage::Stage;

use crate::rig::{BALLS, CTRL, Rig, UPRIGHT};

/// Adds one of everything in turn, and returns what did not load, run and come into view.
fn failures(rig: &mut Rig, dimensions: usize) -> Vec<String> {
    let (text, mut failures) = (rig.state().text().to_owned(), Vec::new());
    for section in sections(&impel_stage::loader(), dimensions) {
        let kinds: Vec<_> = section.kinds.iter().map(|kind| Some(kind.name)).collect();
        let button = format!("Add {}", section.name);
        for kind in if kinds.is_empty() { vec![None] } else { kinds } {
            // Points need a file, a toy needs two dimensions, and only a disc turns.
            let is_flat_only =
                section.name == "toy" || FLAT_ONLY.contains(&kind.unwrap_or_default());
            if rig.query_by_label(&button).is_none()
                || kind == Some("points")
                || (dimensions == 3 && is_flat_only)
            {
                continue;
            }
            rig.click(&button);
            if let Some(kind) = kind {
                // A menu's item comes after a section's button of the same name.
                rig.get_all_by_label(&format!("Add {kind}")).last().unwrap().click_accesskit();
                rig.run_steps(3);
            }
            let runs =
                Stage::new(&Source::new("added", rig.state().text())).and_then(|mut stage| {
                    (0..30).try_for_each(|_| stage.step()).map(|()| stage.warnings())
                });
            if rig.state().text() == text || !runs.as_ref().is_ok_and(Vec::is_empty) {
                let why = rig
                    .query_all_by_label_contains("`")
                    .map(|node| node.value())
                    .collect::<Vec<_>>();
                failures.push(format!("{} {kind:?}: {runs:?} {why:?}", section.name));
            }
            rig.chord(CTRL, Key::Z);
            rig.run_steps(2);
            assert_eq!(rig.state().text(), text);
        }
    }
    failures
}

const FLAT_ONLY: [&str; 6] =
    ["navigate", "shape", "magnus", "torque", "angular_spring", "angular_friction"];

#[test]
fn everything_that_add_makes_runs_at_once_with_no_warning() {
    let deep = "world.dimensions = 3\nbody = [{ radius = 1 }, { position = [4, 0, 0] }]\n";
    for (mut rig, dimensions) in
        [(Rig::empty(), 2), (Rig::paused(BALLS), 2), (Rig::paused(deep), 3)]
    {
        let failures = failures(&mut rig, dimensions);
        assert!(failures.is_empty(), "{}", failures.join("\n"));
    }
}

#[test]
fn every_added_force_is_felt() {
    let moving = "velocity = [3, 1]\nspin = 2\nangle = 1";
    let wall = "[[wall]]\npoints = [[3, -4], [3, 2]]\n";
    let text =
        BALLS.replace("mass = 2", moving).replace("[5, 5]", "[2.2, 1.5]\nvelocity = [-1, 0]");
    let mut rig = Rig::paused(&format!("{text}{wall}"));
    let mut idle = Vec::new();
    for kind in impel::Registry::<2>::new().kinds() {
        rig.click("Add force");
        rig.click(&format!("Add {}", kind.name));
        let [with, without] = ["true", "false"].map(|is_on| {
            let source = Source::new("added", rig.state().text());
            let mut stage = Stage::open(&source, &[format!("force[0].enabled={is_on}")]).unwrap();
            [(); 4].map(|()| {
                (0..60).for_each(|_| stage.step().unwrap());
                let ball = stage.scene().world().get::<2>().unwrap().body("ball").unwrap();
                impel::Vector::new([ball.position().x(), ball.position().y(), ball.angle()])
            })
        });
        let is_felt = with.into_iter().zip(without).any(|(a, b)| (a - b).length() > 0.5);
        idle.extend((!is_felt).then_some(kind.name));
        rig.chord(CTRL, Key::Z);
    }
    assert_eq!(idle, [""; 0]);
}

#[test]
fn what_is_added_is_scrolled_into_view_and_keeps_its_main_rows() {
    for mut rig in [Rig::builtin("orbits"), Rig::builtin("orbits").on_phone(UPRIGHT)] {
        if rig.query_by_label("Add body").is_none() {
            rig.click("Tools");
        }
        rig.click("Add body");
        rig.run_steps(3);
        assert!(rig.shows("body.ball-1.position[0]"));
        rig.enter("body.ball-1.velocity[0]", "2");
        rig.click("Remove body.ball-1.position");
        for key in ["position[0]", "velocity[0]", "mass", "radius", "fixed"] {
            rig.control(&format!("body.ball-1.{key}"));
        }
        rig.click("Add spring");
        rig.run_steps(3);
        assert!(rig.shows("spring[0].a") && rig.shows("spring[0].frequency"));
    }
}

#[test]
fn a_spring_becomes_a_rod_and_back_with_no_error_between() {
    let mut rig = Rig::paused(BALLS);
    rig.click("Add spring");
    assert_eq!(
        [rig.value("spring[0].a"), rig.value("spring[0].b")],
        [Some("ball".into()), Some("other".into())]
    );
    for (control, key) in [
        ("spring[0].rigid", "rigid"),
        ("spring[0].rigid", "frequency"),
        ("All keys of spring[0]", "frequency"),
        ("Set spring[0].stiffness", "stiffness"),
    ] {
        rig.click(control);
        assert!(
            !rig.says("error:") && rig.value(&format!("spring[0].{key}")).is_some(),
            "{control}"
        );
    }
}

#[test]
fn an_added_toy_can_be_played_and_an_added_body_recolours_no_other() {
    let mut rig = Rig::empty();
    ["Add toy", "Add instrument"].into_iter().for_each(|name| rig.click(name));
    assert!(rig.alt_text().contains("30 solid arrowheads"));
    rig.chord(CTRL, Key::Z);
    rig.run_steps(2);
    ["Add toy", "Add soundrop"].into_iter().for_each(|name| rig.click(name));
    assert!(rig.state().stage().has_sound() && rig.count("emitter") == 1);

    let mut rig =
        Rig::paused("[[spawn]]\nkind = 'ring'\nname = 'beads'\ncount = 3\nring_radius = 1\n");
    let color = |rig: &Rig| rig.state().frame().marks().last().unwrap().color;
    let before = color(&rig);
    rig.click("Add body");
    assert_eq!(color(&rig), before);
}

#[test]
fn so_do_the_links_of_a_chain() {
    let mut rig = Rig::paused(BALLS);
    ["Add spawn", "Add chain", "spawn.chain-1.spring.rigid"]
        .into_iter()
        .for_each(|name| rig.click(name));
    assert!(!rig.says("error:") && rig.value("spawn[0].spring.frequency").is_none());
}

#[test]
fn a_value_that_is_refused_says_why_and_changes_nothing() {
    let ring = "[[spawn]]\nkind = 'ring'\ncount = 3\nring_radius = 7\n";
    let mut rig = Rig::paused(&format!("{BALLS}{ring}"));
    for (key, typed, why) in [
        ("radius", "-1", "spawn.ring.radius must be from 0 to 1e15, not “-1”"),
        ("mass", "heavy", "must be a number, not “heavy”"),
        ("mass", "1,5", "a point for its decimals"),
        ("count", "2.5", "a whole number"),
    ] {
        rig.enter(&format!("spawn.ring.{key}"), typed);
        assert!(rig.says(why) && !rig.says("(unsaved)"), "{why}");
    }
    ["Add spawn", "Add points"].into_iter().for_each(|name| rig.click(name));
    assert!(rig.says("open a CSV file") && !rig.says("(unsaved)"));
}
