//! What a scene's picture shows, read from its list of shapes.

use impel_picture::{Color, Frame, Mark, Palette, Shape};
use impel_stage::{Film, Shot, Stage};

use crate::support::{drawn, id, near, refusal, run, stage};

const FRAMED: &str = "view = { min = [-10, -10], max = [10, 10] }\n";

fn shot() -> Shot {
    Shot { caption: false, ..Shot::new([540, 540]) }
}

fn marks(stage: &Stage, shape: Shape) -> Vec<Mark> {
    drawn(stage, &shot()).marks().iter().filter(|mark| mark.shape == shape).copied().collect()
}

#[test]
fn a_body_is_drawn_at_its_place_and_size_between_steps_too() {
    let mut stage =
        stage(&format!("{FRAMED}body = [{{ position = [4, 5], velocity = [60, 0], radius = 2 }}]"));
    run(&mut stage, 1);
    let [disc] = marks(&stage, Shape::Disc)[..] else { panic!() };
    near(disc.center, [405.0, 135.0], 0.01);
    assert_eq!(disc.reach, 54.0);
    near(drawn(&stage, &Shot { between: 0.5, ..shot() }).marks()[0].center, [391.5, 135.0], 0.01);
}

#[test]
fn an_agent_points_where_it_is_going() {
    let stage =
        stage("body = [{ velocity = [3, 4], max_speed = 5 }]\nforce = [{ kind = \"wander\" }]");
    near(marks(&stage, Shape::Dart)[0].axis, [0.6, -0.8], 1e-6);
    assert!(stage.describe().contains("1 teal arrowhead in the middle"), "{}", stage.describe());
}

#[test]
fn springs_show_strain_by_width_as_well_as_colour() {
    let [stretched, resting, compressed] = [0.5, 1.0, 2.0].map(|rest| {
        let bodies = "body = [{ name = \"a\" }, { name = \"b\", position = [1, 0] }]";
        let spring = format!("spring = [{{ a = \"a\", b = \"b\", stiffness = 1, rest = {rest} }}]");
        marks(&stage(&format!("{FRAMED}{bodies}\n{spring}")), Shape::Line)[0]
    });
    let palette = Palette::NIGHT;
    let colors = [stretched, resting, compressed].map(|mark| mark.color);
    assert_eq!(colors, [palette.stretched, palette.muted, palette.compressed]);
    assert!(
        1.5 * stretched.breadth < resting.breadth && 1.5 * resting.breadth < compressed.breadth
    );
}

#[test]
fn bodies_are_coloured_singly_by_group_or_by_speed() {
    let bodies = r##"body = [{ group = "a" }, { group = "b", velocity = [9, 0] }, { group = "a", velocity = [9, 0] }, { color = "#123456" }]"##;
    let colors = |view: &str| {
        let discs = marks(&stage(&format!("view = {{ {view} }}\n{bodies}")), Shape::Disc);
        discs.iter().map(|mark| mark.color).collect::<Vec<_>>()
    };
    let ([first, second, ..], [slow, .., fast]) = (Palette::NIGHT.series, Palette::NIGHT.ramp);
    let own = Color::hex(0x123456);
    assert_eq!(colors(""), [first, second, first, own]);
    assert_eq!(colors("color_by = \"speed\""), [slow, fast, fast, own]);
    assert_eq!(
        colors("style = [{ on = \"a\", color = \"white\" }]"),
        [Color::WHITE, second, Color::WHITE, own]
    );
}

#[test]
fn framing_ignores_a_stray_and_shows_the_rest() {
    let crowd = "spawn = [{ kind = \"ring\", count = 50, center = [500, 0], ring_radius = 10 }]";
    let discs =
        marks(&stage(&format!("body = [{{ position = [1e9, 1e9] }}]\n{crowd}")), Shape::Disc);
    assert_eq!(discs.len(), 50);
    assert!(
        discs.iter().any(|disc| disc.center[0] < 54.0)
            && discs.iter().any(|disc| disc.center[0] > 486.0)
    );
}

#[test]
fn framing_holds_still_for_a_swing_and_follows_a_flight() {
    let mut swing = stage(
        "body = [{ name = \"a\", fixed = true }, { name = \"b\", position = [0, -5] }]\n\
         spring = [{ a = \"a\", b = \"b\", stiffness = 10, rest = 8 }]",
    );
    swing.watch();
    let opening = swing.lens(&shot()).scale();
    for _ in 0..1200 {
        run(&mut swing, 1);
        assert!((swing.lens(&shot()).scale() / opening - 1.0).abs() < 0.1);
    }
    let mut flight = stage("body = [{ velocity = [5, 2], radius = 1 }]");
    flight.watch();
    let mut last = marks(&flight, Shape::Disc)[0].center;
    for _ in 0..1200 {
        run(&mut flight, 1);
        let now = marks(&flight, Shape::Disc)[0].center;
        near(now, last, 5.0);
        assert!(now.iter().all(|part| (0.0..540.0).contains(part)));
        last = now;
    }
}

#[test]
fn a_trail_is_as_long_as_asked_and_does_not_cross_a_wrapped_world() {
    let mut stage = stage(
        "view = { trails = 0.5 }\nbounds = { kind = \"wrap\", min = [0, 0], max = [20, 20] }\n\
         body = [{ position = [10, 10], velocity = [10, 0] }]",
    );
    stage.watch();
    run(&mut stage, 40);
    for _ in 0..60 {
        run(&mut stage, 1);
        let length: f32 = marks(&stage, Shape::Box).iter().map(|band| 2.0 * band.reach).sum();
        assert!((120.0..135.1).contains(&length), "{length}");
    }
    let still = drawn(&stage, &Shot { still: true, ..shot() });
    let shapes: Vec<_> = still.marks().iter().map(|mark| mark.shape).collect();
    assert!(
        shapes.contains(&Shape::Dart) && !shapes.contains(&Shape::Box),
        "an arrow, and no trail"
    );
}

#[test]
fn in_3d_the_nearer_body_is_larger_brighter_on_top_and_picked() {
    let stage = stage(
        "world = { dimensions = 3 }\nview = { camera = { yaw = 0, pitch = 0 } }\n\
         body = [{ position = [0, 0, 5], radius = 1 }, { position = [0, 0, -5], radius = 1 }]",
    );
    let [far, close] = marks(&stage, Shape::Disc)[..] else { panic!() };
    let background = Palette::NIGHT.background;
    assert!(
        close.reach > far.reach
            && close.color.contrast(background) > far.color.contrast(background)
    );
    assert_eq!(stage.pick(&shot(), [270.0, 270.0], 12.0).map(|id| id.number()), Some(0));
}

#[test]
fn the_camera_pans_zooms_and_orbits_about_what_is_under_the_pointer() {
    let stage = stage(
        "world = { dimensions = 3 }\nbody = [{ position = [-4, -4, -4] }, { position = [4, 4, 4] }]",
    );
    let mut shot = shot();
    shot.camera.orbit([70.0, -30.0]);
    let lens = stage.lens(&shot);
    let point = lens.unproject([100.0, 400.0], lens.center());
    shot.camera.zoom(&lens, 3.0, [100.0, 400.0]);
    assert!((stage.lens(&shot).scale() / lens.scale() - 3.0).abs() < 1e-4);
    shot.camera.pan(&stage.lens(&shot), [20.0, -10.0]);
    let lens = stage.lens(&shot);
    near(lens.project(point).unwrap(), [120.0, 390.0], 0.01);
    near(lens.project(lens.unproject([7.0, 9.0], [4.0; 3])).unwrap(), [7.0, 9.0], 0.01);
}

#[test]
fn picking_reaches_a_little_beyond_a_body() {
    let stage = stage(&format!("{FRAMED}body = [{{ name = \"a\", radius = 1 }}]"));
    assert_eq!(stage.pick(&shot(), [305.0, 270.0], 12.0), Some(id(&stage, "a")));
    assert_eq!(stage.pick(&shot(), [315.0, 270.0], 12.0), None);
}

#[test]
fn a_film_is_evenly_timed_at_any_frame_rate() {
    let mut film = Film::new(stage(&format!("{FRAMED}body = [{{ velocity = [5, 0] }}]")), 60, 25.0);
    film.shot = shot();
    let (mut frame, mut count) = (Frame::default(), 0u8);
    while film.next(&mut frame).unwrap() {
        near(frame.marks()[0].center, [270.0 + 27.0 * 5.0 * f32::from(count) / 25.0, 270.0], 0.01);
        count += 1;
    }
    assert_eq!((count, film.stage().steps()), (25, 60));
}

#[test]
fn an_empty_scene_is_an_empty_picture() {
    let mut stage = stage("");
    stage.watch();
    run(&mut stage, 2);
    assert_eq!(drawn(&stage, &shot()).marks(), []);
    assert_eq!(stage.describe(), "There are no bodies.");
}

#[test]
fn mistakes_in_the_view_are_located() {
    for (line, words) in [
        ("size = [20000, 10]", "16384"),
        ("size = [10]", "a width and a height"),
        ("palette = \"nite\"", "night"),
        ("min = [0, 0]", "`max`"),
        ("speeds = [2, 1]", "a higher one"),
        ("min = [0, 0, 0]\nmax = [1, 1, 1]", "2 numbers"),
    ] {
        let message = refusal("bad.toml", &format!("[view]\n{line}"));
        assert!(message.contains("bad.toml:2") && message.contains(words), "{message}");
    }
    let warnings = stage("view = { style = [{ on = \"ghost\" }] }").warnings();
    assert!(warnings[0].message().contains("ghost"));
}

#[test]
fn a_spring_is_a_coil_and_a_rod_is_straight() {
    let lines = |keys: &str| {
        let text = format!(
            "body = [{{}}, {{ position = [3, 0] }}]\nspring = [{{ a = 0, b = 1, {keys} }}]"
        );
        let frame = drawn(&stage(&text), &shot());
        frame.marks().iter().filter(|mark| mark.shape == Shape::Line).count()
    };
    assert!(lines("rigid = true") == 1 && lines("stiffness = 1") > 10);
}
