//! Building a scene on the canvas, with the mouse and with the keyboard.

use eframe::egui::{Key, PointerButton};
use impel::Vector;
use impel_scene::Source;
use impel_stage::Stage;

use crate::rig::{BALLS, CTRL, Rig, assert_near};

/// A period of a pendulum that starts level with its pin is 1.18034 times that of a small swing.
pub fn assert_swings(rig: &Rig) {
    let mut stage = Stage::new(&Source::new("built", rig.state().text())).unwrap();
    let arm = |stage: &Stage| {
        let world = stage.scene().world().get::<2>().unwrap();
        world.body("ball-1").unwrap().position() - world.body("pin-1").unwrap().position()
    };
    let start = arm(&stage);
    let half_period = 1.18034 * std::f32::consts::PI * (start.length() / 9.81).sqrt();
    (0..(half_period * 60.0).round() as u32).for_each(|_| stage.step().unwrap());
    assert_near(arm(&stage), (-start).into(), 0.02 * start.length());
}

fn run(rig: &mut Rig, seconds: f32) {
    rig.press(Key::P);
    rig.run_steps((seconds / crate::rig::FRAME) as usize);
    assert!(!rig.says("error:"));
}

#[test]
fn new_is_in_the_file_menu_and_first_in_the_gallery_and_asks_about_unsaved_work() {
    let mut rig = Rig::builtin("cloth");
    rig.click("Gallery");
    assert!(rig.control("new scene").rect().right() < rig.control("flock").rect().left());
    rig.click("new scene");
    rig.run_steps(5);
    assert_eq!((rig.world().body_count(), rig.steps()), (0, 0));
    rig.draw("Wall", [0.0, 0.0], [2.0, 0.0]);
    ["File", "New"].into_iter().for_each(|name| rig.click(name));
    rig.click("Discard");
    assert!(rig.count("wall") == 0 && !rig.says("(unsaved)"));
}

#[test]
fn one_drag_of_the_rod_makes_a_pendulum() {
    let mut rig = Rig::empty();
    rig.draw("Rod", [0.0, 3.0], [3.0, 3.0]);
    assert_near(rig.body("ball-1").position(), [3.0, 3.0], 0.0);
    assert_swings(&rig);
    rig.chord(CTRL, Key::Z);
    assert!(rig.world().body_count() == 0 && !rig.says("(unsaved)"));
}

#[test]
fn the_keyboard_alone_builds_ties_moves_and_erases() {
    let mut rig = Rig::empty();
    let keys = |rig: &mut Rig, keys: &[Key]| keys.iter().for_each(|key| rig.press(*key));
    keys(&mut rig, &[Key::Num4, Key::Enter]);
    keys(&mut rig, &[Key::ArrowRight; 10]);
    assert!(rig.alt_text().contains("Enter finishes"));
    rig.press(Key::Enter);
    assert_swings(&rig);

    // A spring from the ball to a new one. Then the first stroke of another is given up.
    keys(&mut rig, &[Key::Num3, Key::N, Key::N, Key::Enter]);
    keys(&mut rig, &[Key::ArrowDown; 6]);
    keys(&mut rig, &[Key::Enter, Key::Enter, Key::ArrowDown, Key::Escape, Key::Escape]);
    assert_eq!((rig.count("body"), rig.value("spring[1].a")), (3, Some("ball-1".into())));

    let built = rig.state().text().to_owned();
    keys(&mut rig, &[Key::N, Key::Enter, Key::ArrowUp, Key::ArrowUp, Key::Enter]);
    assert!(rig.number("body.pin-1.position[1]") > 0.1);
    rig.chord(CTRL, Key::Z);
    assert_eq!(rig.state().text(), built);
    rig.press(Key::Delete);
    assert_eq!((rig.count("body"), rig.count("spring")), (2, 1));
}

#[test]
fn a_ball_is_added_pinned_and_hung_on_a_spring() {
    let mut rig = Rig::empty();
    rig.click("Body tool");
    [[0.0, 3.0], [0.0, 1.0], [0.0, 3.0]].into_iter().for_each(|at| rig.click_at(at));
    assert!(rig.body("ball-1").is_fixed() && !rig.body("ball-2").is_fixed());
    rig.draw("Spring", [0.1, 3.0], [0.0, 1.1]);
    assert_eq!((rig.count("body"), rig.world().springs().next().unwrap().rest()), (2, 2.0));
    run(&mut rig, 15.0);
    // At 1 Hz it hangs g / (2π)² below its rest.
    assert_near(rig.body("ball-2").position(), [0.0, 1.0 - 0.2485], 0.01);
}

#[test]
fn a_falling_ball_is_pinned_where_it_is_each_time() {
    let mut rig = Rig::empty();
    rig.draw("Body", [0.0, 4.0], [0.0, 4.0]);
    for _ in 0..2 {
        run(&mut rig, 0.3);
        rig.press(Key::P);
        let at = rig.body("ball-1").position().into();
        rig.click_at(at);
        run(&mut rig, 0.3);
        assert_near(rig.body("ball-1").position(), at, 0.01);
        rig.press(Key::P);
        rig.click_at(at);
    }
}

#[test]
fn a_ball_that_is_pulled_down_before_play_stretches_its_spring() {
    let mut rig = Rig::empty();
    rig.draw("Spring", [0.0, 4.0], [0.0, 2.0]);
    rig.draw("Select", [0.0, 2.0], [0.0, 0.5]);
    let spring = rig.world().springs().next().unwrap();
    assert_eq!((spring.rest(), spring.length()), (2.0, 3.5));
}

#[test]
fn a_tied_chain_takes_any_count_and_catches_a_ball() {
    let mut rig = Rig::empty();
    for at in [[-2.0, 0.0], [-2.0, 0.0], [2.0, 0.0], [2.0, 0.0], [0.1, 1.0]] {
        rig.draw("Body", at, at);
    }
    rig.draw("Chain", [-2.0, 0.0], [2.0, 0.0]);
    for count in [4, 10] {
        rig.enter("spawn.chain-1.count", &count.to_string());
        assert_eq!(rig.value("spring[1].b"), Some(format!("chain-1/{}", count - 1).into()));
    }
    run(&mut rig, 3.0);
    assert!(rig.body("ball-3").position().y() > -1.0);
}

#[test]
fn a_chain_hangs_between_bodies_and_is_erased_with_its_ties() {
    let mut rig = Rig::empty();
    rig.draw("Rod", [-3.0, 4.0], [-3.0, 2.0]);
    rig.draw("Rod", [3.0, 4.0], [3.0, 2.0]);
    rig.draw("Chain", [-3.0, 2.0], [3.0, 2.0]);
    rig.draw("Chain", [0.0, -1.0], [2.0, -1.0]);
    assert_eq!((rig.count("spawn"), rig.count("spring")), (2, 4));
    run(&mut rig, 12.0);
    let middle = rig.body("chain-1/5").position();
    assert!(middle.x().abs() < 0.3 && (-1.5..1.5).contains(&middle.y()), "{middle:?}");
    assert_near(rig.body("chain-2/0").position(), [0.0, -1.0], 0.0);

    rig.press(Key::P);
    rig.click("Erase tool");
    rig.click_at(rig.body("chain-1/5").position().into());
    assert_eq!((rig.count("spawn"), rig.count("spring"), rig.count("body")), (1, 2, 4));
}

#[test]
fn numbers_still_mean_their_bodies_after_tying_adding_and_erasing() {
    let row = |y| {
        format!(
            "[[spawn]]\nkind = 'grid'\ncolumns = 3\nrows = 1\nspacing = 3\norigin = [-8, {y}]\n"
        )
    };
    let mut rig = Rig::running(&format!("{BALLS}{}{}", row(-3), row(-6)));
    rig.click("Body tool");
    rig.click_at([8.0, -8.0]);
    rig.draw("Spring", [-5.0, -6.0], [3.0, -6.0]);
    rig.click("Erase tool");
    rig.click_at([-8.0, -3.0]);
    let [a, b] = rig.world().springs().next().unwrap().ends();
    assert_near(a, [-5.0, -6.0], 1e-3);
    assert_near(b, [3.0, -6.0], 0.02);
    assert_eq!(rig.world().body_count(), 2 + 2 + 3);
}

#[test]
fn a_wall_and_an_emitter_are_added_to_a_scene_that_runs_on() {
    let mut rig = Rig::empty();
    run(&mut rig, 0.5);
    rig.draw("Wall", [-4.0, -2.0], [4.0, -2.0]);
    rig.draw("Emitter", [0.0, 2.0], [0.0, 2.0]);
    rig.run_steps(25);
    assert!(rig.steps() > 150 && rig.world().body_count() >= 3);
    assert!(rig.world().bodies().all(|ball| ball.position().y() > -1.81));
    rig.draw("Emitter", [-3.0, 0.0], [-1.0, 2.0]);
    assert_near(
        [0, 1].map(|i| rig.number(&format!("emitter[1].velocity[{i}]")) as f32),
        [5.0, 5.0],
        0.02,
    );
}

#[test]
fn each_force_is_placed_by_pointing_and_acts_at_once() {
    // The ball is at the origin, and moves up. The force is placed to its right.
    for (kind, way) in [
        ("pull", [1.0, 0.0]),
        ("push", [-1.0, 0.0]),
        ("swirl", [0.0, -1.0]),
        ("wind", [0.0, -1.0]),
        ("slow", [0.0, -1.0]),
        ("seek", [1.0, 0.0]),
        ("flee", [-1.0, 0.0]),
    ] {
        let mut rig = Rig::paused(&BALLS.replace("mass = 2", "velocity = [0, 0.1]"));
        ["Force tool", kind].into_iter().for_each(|name| rig.click(name));
        rig.drag(rig.place([3.0, 0.0]), rig.place([3.0, -4.0]));
        assert_eq!(rig.number("force[0].region.radius"), 4.0, "{kind}");
        let forces = rig.world().explain().unwrap();
        let [near, far] = ["ball", "other"].map(|name| forces.total(rig.body(name).id()).unwrap());
        // A gust turns the wind.
        assert_near(near.direction(), way, if kind == "wind" { 0.7 } else { 0.05 });
        assert_eq!(far, Vector::ZERO, "{kind}");
    }
    let mut rig = Rig::paused(BALLS);
    rig.click("Force tool");
    rig.click_at([5.0, 5.0]);
    assert_eq!(
        (rig.value("force[0].source"), rig.value("force[0].region")),
        (Some("other".into()), None)
    );
    rig.draw("Erase", [5.0, 5.0], [5.0, 5.0]);
    assert_eq!((rig.count("body"), rig.count("force")), (1, 0));
}

/// One of everything, with so many bodies first that the inspector has to turn a page.
fn crowded() -> Rig {
    let many: String = (0..14).map(|x| format!("[[body]]\nposition = [{}, 9]\n", x - 7)).collect();
    let more = "[[spring]]\na = 'ball'\nb = 'other'\nrigid = true\n\
        [[wall]]\npoints = [[-8, -8], [-2, -8]]\n\
        [[emitter]]\nposition = [8, -8]\nevery = 9\nstart = 9\n\
        [[spawn]]\nkind = 'chain'\ncount = 5\nfrom = [-8, 5]\nto = [-4, 5]\nspring.rigid = true\n\
        [[force]]\nkind = 'radial'\nsource = [-7, 0]\nstrength = 0\nregion = { center = [4, -4], radius = 2 }\n";
    Rig::paused(&format!("{}{more}", BALLS.replacen("[[body]]", &format!("{many}[[body]]"), 1)))
}

#[test]
fn selecting_anything_opens_its_keys() {
    let mut rig = crowded();
    for (at, key) in [
        ([5.0, 5.0], "body.other.mass"),
        ([2.5, 2.5], "spring[0].rigid"),
        ([-5.0, -8.0], "wall[0].friction"),
        ([8.0, -8.0], "emitter[0].every"),
        ([-6.0, 5.0], "spawn.chain.count"),
        ([6.0, -4.0], "force.radial.strength"),
        ([0.0, 0.0], "body.ball.radius"),
        ([-7.0, 0.0], "force.radial.strength"),
    ] {
        rig.click("Tools");
        rig.click_at(at);
        assert!(rig.shows(key), "{key}");
    }
}

#[test]
fn at_the_start_a_drag_edits_the_scene_in_one_step() {
    let mut rig = crowded();
    let text = rig.state().text().to_owned();
    for (from, moved, still) in [
        ([5.0, 5.0], ("body.other.position[0]", 6.0), ("body.ball.position[0]", 0.0)),
        ([-5.0, -8.0], ("wall[0].points[0][0]", -7.0), ("wall[0].points[0][1]", -8.0)),
        ([-2.0, -8.0], ("wall[0].points[1][0]", -1.0), ("wall[0].points[0][0]", -8.0)),
        ([8.0, -8.0], ("emitter[0].position[0]", 9.0), ("emitter[0].position[1]", -8.0)),
        ([-6.0, 5.0], ("spawn[0].from[0]", -7.0), ("spawn[0].from[1]", 5.0)),
        ([-4.0, 5.0], ("spawn[0].to[0]", -3.0), ("spawn[0].from[0]", -8.0)),
        ([-7.0, 0.0], ("force[0].source[0]", -6.0), ("force[0].region.center[0]", 4.0)),
        ([6.0, -4.0], ("force[0].region.center[0]", 5.0), ("force[0].source[0]", -7.0)),
    ] {
        rig.draw("Select", from, [from[0] + 1.0, from[1]]);
        assert_eq!([moved.0, still.0].map(|path| rig.number(path)), [moved.1, still.1], "{from:?}");
        let fresh = Stage::new(&Source::new("fresh", rig.state().text())).unwrap();
        assert_eq!(rig.hash(), fresh.hash());
        let rod = rig
            .world()
            .springs()
            .find(|spring| spring.a().name().as_deref() == Some("ball"))
            .unwrap();
        assert_eq!(rod.rest(), rod.length());
        rig.chord(CTRL, Key::Z);
        assert_eq!(rig.state().text(), text);
    }
    rig.click("Step");
    rig.draw("Select", [5.0, 5.0], [6.0, 5.0]);
    assert_eq!(rig.state().text(), text, "later on, a body is only put there");
}

#[test]
fn escape_puts_back_what_is_being_dragged() {
    let mut rig = Rig::paused(BALLS);
    let (from, to) = (rig.place([5.0, 5.0]), rig.place([2.0, 7.0]));
    rig.point(from);
    rig.button(from, PointerButton::Primary, true);
    rig.point(to);
    assert_eq!(rig.number("body.other.position[1]"), 7.0);
    rig.press(Key::Escape);
    rig.button(to, PointerButton::Primary, false);
    assert_eq!(rig.state().text(), BALLS);
}

#[test]
fn a_stroke_that_makes_nothing_says_why() {
    let mut rig = Rig::paused(&format!("{BALLS}[[force]]\nkind = 'drag'\non = 'other'\n"));
    let text = rig.state().text().to_owned();
    for (tool, at, why) in [
        ("Spring", [0.0, 0.0], "Drag from where it starts"),
        ("Wall", [3.0, 0.0], "Drag from one end"),
        ("Erase", [5.0, 5.0], "`force.drag.on` refers to this body"),
    ] {
        rig.draw(tool, at, at);
        assert!(rig.says(why) && rig.state().text() == text, "{tool}");
    }
}

#[test]
fn every_tool_works_in_3d_and_among_agents() {
    let deep = "world.dimensions = 3\nview = { min = [-5, -5, -5], max = [5, 5, 5] }\n";
    for mut rig in [Rig::paused(deep), Rig::builtin("patrol")] {
        for (row, tool) in
            ["Body", "Spring", "Rod", "Chain", "Wall", "Emitter", "Force"].into_iter().enumerate()
        {
            let (before, down) = (rig.state().text().to_owned(), 0.1 + 0.1 * row as f32);
            rig.click(&format!("{tool} tool"));
            rig.drag(rig.share(0.05, down), rig.share(0.2, down));
            rig.click("Step");
            assert!(rig.state().text() != before && !rig.says("error:"), "{tool}");
        }
    }
}

#[test]
fn an_order_sends_one_body_or_everyone() {
    let mut rig = Rig::paused(
        r#"
        view = { min = [-8, -5], max = [8, 5] }
        body = [
          { name = "a", position = [-4, 1], radius = 0.4, max_speed = 8, max_force = 60 },
          { name = "b", position = [-4, -1], radius = 0.4, max_speed = 8, max_force = 60 },
        ]
        wall = [{ points = [[0, -3], [0, 3]] }]
        force = [{ kind = "navigate" }]
        "#,
    );
    rig.draw("Order", [-4.0, 1.0], [4.0, 1.0]);
    run(&mut rig, 3.0);
    assert_near(rig.body("a").position(), [4.0, 1.0], 0.1);
    assert_near(rig.body("b").position(), [-4.0, -1.0], 0.0);

    rig.click_at([6.0, -3.0]);
    rig.run_steps((3.0 / crate::rig::FRAME) as usize);
    ["a", "b"]
        .into_iter()
        .for_each(|name| assert_near(rig.body(name).position(), [6.0, -3.0], 0.1));
    assert!(!Rig::empty().shows("Order"));
}
