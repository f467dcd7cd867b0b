//! Each mistake in a scene is named, placed, and where possible mended in words.

use impel_scene::{Limits, Loader, Source};

use crate::{load, refused, try_load};

#[test]
fn an_error_shows_the_line_and_the_fix() {
    let text = "[[force]]\nkind = \"gravity\"\naceleration = [0, -1]\n";
    let error = try_load(text, &[]).unwrap_err();
    let shown = "\
force.gravity: unknown key `aceleration`
 --> scene.toml:3:1
  |
3 | aceleration = [0, -1]
  | ^^^^^^^^^^^
  = help: did you mean `acceleration`?";
    assert_eq!(error.to_string(), shown);
    assert_eq!(error.path(), Some("force.gravity.aceleration"));
}

#[test]
fn each_mistake_is_named_and_placed() {
    for (text, words) in [
        ("[[body]]\nmass = -1", &["scene.toml:2:8", "mass"][..]),
        ("[[body]]\npos = [0, 0]", &["2:1", "did you mean `position`"]),
        ("[[spring]]\nk = 3", &["2:1", "did you mean `stiffness`"]),
        ("[[force]]\ntype = 'drag'", &["in place of `type`"]),
        ("[[body]]\nmass = nan", &["2:8", "mass"]),
        ("[[body]]\nmass = 1e300", &["2:8", "too large"]),
        ("[[body]]\nmass = 1,5", &["2:", "1.5"]),
        ("[[body]]\nmass = .5", &["2:", "0.5"]),
        ("[[body]]\nname = ball", &["2:8", "quotes"]),
        ("[[body]]\nname = “ball”", &["2:", "straight quotes"]),
        ("[[body]]\nposition = [1, 2, 3]", &["2:12", "dimensions = 3"]),
        ("[[body]]\nposition = [1, 'a']", &["2:16"]),
        ("[body]\nmass = 1", &["1:1", "[[body]]"]),
        ("[[world]]\nseed = 1", &["[world]"]),
        ("body = [3]", &["1:9", "a table"]),
        ("[[bodies]]", &["did you mean `body`"]),
        ("[[body]]\ntitle = 'T'", &["2:1", "at the top"]),
        ("[world]\ngravity = [0, -9]", &["`[[force]]`"]),
        ("[[body]]\nx = 1", &["position = [x, y]"]),
        ("[[body]]\nmass.between = [1, 2]", &["only a number in a spawn"]),
        ("[[spawn]]\nkind = 'ring'\nmass = [1, 2]", &["{ between = [1, 2] }"]),
        ("[[spawn]]\nkind = 'chain'\nstiffness = 5", &["spring = { stiffness = 5 }"]),
        ("[[spawn]]\nkind = 'ring'\nbend = 5", &["bend = { stiffness = 5 }"]),
        ("seed = 3", &["under `[world]`"]),
        ("[world]\nrate = 0", &["2:8", "rate"]),
        ("[world]\ndimensions = 4", &["2:14"]),
        ("[world]\ndimension = 3", &["did you mean `dimensions`"]),
        ("format = 99\n[[novelty]]", &["1:10", "format 99"]),
        ("[[force]]\nkind = 'gravty'", &["2:8", "`gravity`"]),
        ("[[force]]\nkind = 'gravity'", &["1:1", "`acceleration` is missing"]),
        ("[[body]]\n[[force]]\nkind = 'drag'\non = 'nobody'", &["4:6", "nobody"]),
        ("[[body]]\n[[force]]\nkind = 'seek'\ntarget = [1, 1]", &["scene.toml:", "max_speed"]),
        ("[[body]]\nname = 'twin'\n[[body]]\nname = 'twin'", &["4:8", "twin"]),
        (
            "[[body]]\nname = 'ant'\n[[spring]]\na = 'ant'\nb = 'and'\nstiffness = 1",
            &["5:5", "`and`"],
        ),
        ("[[spawn]]\ncount = 3", &["`kind` is missing", "scatter"]),
        (
            "[[spawn]]\nkind = 'ring'\ncount = 3\nring_radius = 1\nposition = [0, 0]",
            &["5:1", "position"],
        ),
        (
            "[[spawn]]\nkind = 'chain'\ncount = 3\nfrom = [0, 0]\nto = [1, 0]",
            &["`spring` is missing"],
        ),
        (
            "[[spawn]]\nkind = 'ring'\ncount = 3\nring_radius = 1\npin = [0, 3]",
            &["5:11", "no body 3"],
        ),
        ("[[spawn]]\nkind = 'ring'\ncount = 0\nring_radius = 1\nspring.stiffness = -1", &["5:20"]),
        ("[[spawn]]\nkind = 'ring'\ncount = 3\nring_radius.between = [2, 1]", &["4:23", "low end"]),
        ("[[wall]]\npoints = [[0, 0], [1, 0]]\nscale = 2", &["3:9", "svg"]),
        (
            "[bounds]\nkind = 'bounce'\nmin = [0, 0]\nmax = [1, 1]\n[[body]]\nradius = 2",
            &["bounds"],
        ),
    ] {
        refused(try_load(text, &[]), words);
    }
}

#[test]
fn what_will_not_fit_in_memory_is_refused() {
    let loader = Loader::new().limits(Limits::default().memory(1 << 20));
    let cloth = |side| {
        format!("[[spawn]]\nkind = 'cloth'\ncolumns = {side}\nrows = {side}\nspring.stiffness = 1")
    };
    assert!(loader.load(&Source::new("s", cloth(10))).is_ok());
    refused(
        loader.load(&Source::new("s", cloth(100))),
        &["s:3", "10000 bodies and 19800 springs", "memory"],
    );
}

#[test]
fn absurd_sizes_are_refused_before_any_work() {
    let cloth = "kind = 'cloth', spring.stiffness = 1";
    for (text, word) in [
        (
            "spawn = [{ kind = 'ring', count = 1_000_000_000_000, ring_radius = 1 }]".into(),
            "max_bodies",
        ),
        (format!("spawn = [{{ {cloth}, columns = 8e15, rows = 8e15 }}]"), "max_bodies"),
        (
            format!("world.max_bodies = 5\nspawn = [{{ {cloth}, columns = 2, rows = 3 }}]"),
            "max_bodies",
        ),
        ("world.max_bodies = 1\nbody = [{}, {}]".into(), "max_bodies"),
        (format!("[meta]\na = {}", "[".repeat(100_000)), "64"),
        (format!("[meta]\na = {}{}", "[".repeat(70), "]".repeat(70)), "64"),
        (format!("[meta]\n{}a = 1", "a.".repeat(100_000)), "64"),
    ] {
        let error = try_load(&text, &[]).unwrap_err().to_string();
        assert!(error.contains(word) && error.len() < 1000, "{error}");
    }
}

#[test]
fn a_word_from_another_engine_gets_ours() {
    for (text, help) in [
        ("world.dt = 0.01", "`rate`"),
        ("world.gravity = [0, -9.81]", "[[force]]"),
        ("force = [{ kind = 'spring' }]", "[[spring]]"),
        ("body = [{ static = true }]", "`fixed`"),
    ] {
        let error = Loader::new().load(&Source::new("s", text)).unwrap_err();
        assert!(error.help().unwrap().contains(help), "{error}");
        assert_eq!(format!("{error:?}"), error.to_string());
    }
}

#[test]
fn a_host_may_lower_the_limits() {
    let text = "spawn = [{ kind = 'cloth', columns = 3, rows = 3, spring.stiffness = 1 }]
        force = [{ kind = 'drag' }, { kind = 'drag' }]
        wall = [{ points = [[5, 0], [6, 0], [7, 1]] }, { points = [[5, 5], [6, 6]] }]";
    let within = Limits::default().bodies(9).springs(12).forces(2).wall_segments(3);
    let load = |limits| Loader::new().limits(limits).load(&Source::new("s", text));
    assert!(load(within).is_ok());
    refused(load(within.bodies(8)), &["max_bodies", "8"]);
    refused(load(within.springs(11)), &["springs", "11"]);
    refused(load(within.forces(1)), &["forces", "1"]);
    refused(load(within.wall_segments(2)), &["segments", "2"]);
}

#[test]
fn a_cloth_with_too_many_springs_is_refused_before_anything_is_made() {
    let cloth = "kind = 'cloth', columns = 2100, rows = 2100, braced = true, \
                 spring.stiffness = 1, bend.stiffness = 1";
    let text = format!("spawn = [{{ {cloth} }}, {{ {cloth} }}]");
    // Each has 2 * (2100 * 2099 + 2099² + 2100 * 2098).
    refused(Loader::new().load(&Source::new("s", text)), &["52878004", "50000000"]);
}

#[test]
fn a_warning_points_at_the_value_that_will_misbehave() {
    let text = "world.integrator = 'euler'\n[[spawn]]\nkind = 'ring'\ncount = 3\nring_radius = 1\nspring = { stiffness = 1e6 }";
    let warnings = load(text).warnings();
    assert_eq!(warnings[0].place().unwrap().to_string(), "scene.toml:6:24");
    assert_eq!(warnings[0].path(), Some("spawn.ring.spring.stiffness"));
}

#[test]
fn control_characters_never_reach_a_terminal() {
    for text in ["\"\\u001b[2J\" = 1", "\u{1b}[2J = 1"] {
        assert!(!try_load(text, &[]).unwrap_err().to_string().contains('\u{1b}'));
    }
}

#[test]
fn spawns_that_pass_the_limit_together_are_refused_before_the_first_is_made() {
    // Laying out the first would show its own fault.
    let ring = "[[spawn]]\nkind = 'ring'\ncount = 6_000_000\n";
    refused(try_load(&ring.repeat(2), &[]), &["scene.toml:6:9", "12000000 bodies"]);
}
