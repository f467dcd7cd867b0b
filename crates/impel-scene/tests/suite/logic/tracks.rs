//! A track acts before each step, with the time at which that step begins.

use super::{near, read};
use crate::{flat, load, run};

/// What a track gives a value at 0, 1, 2 … seconds.
fn course<const N: usize>(track: &str) -> [f64; N] {
    let mut scene = load(&format!(
        "world.rate = 1\nvalues = {{ v = -1, gain = 3 }}\nsound = {{ tempo = 120, meter = 6 }}
        track = [{{ set = 'values.v', {track} }}]"
    ));
    [(); N].map(|()| {
        run(&mut scene, 1);
        (read(&scene, "v") * 1e6).round() / 1e6
    })
}

#[test]
fn keys_blend_ease_and_hold() {
    let keys = "keys = [[1, 0], [5, 32]]";
    assert_eq!(course(keys), [0.0, 0.0, 8.0, 16.0, 24.0, 32.0, 32.0]);
    for (ease, expected) in [
        ("smooth", [5.0, 16.0, 27.0]),
        ("in", [2.0, 8.0, 18.0]),
        ("out", [14.0, 24.0, 30.0]),
        ("step", [0.0; 3]),
    ] {
        assert_eq!(course::<5>(&format!("{keys}, ease = '{ease}'"))[2..], expected, "{ease}");
    }
    assert_eq!(course("keys = [[0, 0], [2, 4, 'in'], [4, 0]]"), [0.0, 1.0, 4.0, 2.0, 0.0]);
}

#[test]
fn keys_loop_mirror_and_count_bars() {
    assert_eq!(course("keys = [[0, 0], [2, 2]], loop = true"), [0.0, 1.0, 0.0, 1.0, 0.0]);
    assert_eq!(course("keys = [[0, 0], [2, 2]], loop = 'mirror'"), [0.0, 1.0, 2.0, 1.0, 0.0, 1.0]);
    assert_eq!(course("keys = [['2 beats', 0], ['1 bar', 8]]"), [0.0, 0.0, 4.0, 8.0]);
    assert_eq!(course("formula = 'gain * t + beat + 3 * bar'"), [0.0, 6.0, 12.0]);
    assert_eq!(course("formula = '(beat == 2) + (bar == 1)'"), [0.0, 1.0, 0.0, 1.0]);
    assert_eq!(course("formula = 't', enabled = false"), [-1.0]);
}

#[test]
fn vectors_colours_flags_and_whole_spawns_follow_and_the_text_stays() {
    let text = r##"
        world.rate = 1
        body = [{ name = "a" }]
        spawn = [{ kind = "grid", name = "g", columns = 2, rows = 1 }]
        force = [{ kind = "constant", name = "push", on = "a", force = [0, 0], enabled = false }]
        track = [
            { set = "force.push.force", keys = [[0, [0, 0]], [2, [4, -8]]] },
            { set = "force.push.enabled", keys = [[0, false], [1, true]] },
            { set = "body.a.color", keys = [[0, "black"], [2, "#c86400"]] },
            { set = "spawn.g.radius", formula = "1 - 3 * t" },
            { set = "spawn.g.mass", formula = "1 + t" },
        ]"##;
    let mut scene = load(text);
    run(&mut scene, 2);
    let body = |name| flat(&scene).body(name).unwrap();
    assert_eq!(body("a").velocity().to_array(), [2.0, -4.0]);
    assert_eq!(body("a").color().unwrap().to_array(), [100, 50, 0, 255]);
    // A radius cannot be below zero, so the track stops there.
    assert_eq!(
        ["g/0", "g/1"].map(|name| (body(name).mass(), body(name).radius())),
        [(2.0, 0.0); 2]
    );
    assert_eq!(scene.source().text(), text);
}

#[test]
fn a_wall_that_a_track_moves_pushes_and_one_that_jumps_does_not() {
    let speed = |keys: &str| {
        let mut scene = load(&format!(
            "body = [{{ position = [1, 0], radius = 0.1 }}]
            wall = [{{ points = [[0, -1], [0, 1]] }}]
            track = [{{ set = 'wall[0].position', {keys} }}]"
        ));
        run(&mut scene, 60);
        flat(&scene).bodies().next().unwrap().velocity().x()
    };
    near(speed("keys = [[0, [0, 0]], [1, [3, 0]]]"), 6.0);
    near(speed("keys = [[0, [0, 0]], [0.5, [3, 0]]], ease = 'step'"), 0.0);
}
