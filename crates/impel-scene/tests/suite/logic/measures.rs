//! Each kind of measure.

use super::{near, read};
use crate::{load, run};

#[test]
fn bodies_are_counted_summed_and_compared() {
    let scene = load(
        r#"
        body = [
            { group = "g", position = [-3, 0], velocity = [2, 0], mass = 2 },
            { group = "g", position = [3, 8], velocity = [0, 5], mass = 4 },
            { position = [50, 0] },
        ]
        measure = [
            { name = "all", kind = "count" },
            { name = "near", kind = "count", region = { center = [0, 0], radius = 4 } },
            { name = "heavy", kind = "count", test = "mass > 1" },
            { name = "weight", kind = "sum", on = "g", value = "mass" },
            { name = "speed", kind = "mean", on = "g", value = "speed" },
            { name = "least", kind = "min", value = "x" },
            { name = "most", kind = "max", value = "x" },
            { name = "spread", kind = "spread", on = "g" },
            { name = "order", kind = "order", on = "g" },
            { name = "share", kind = "formula", value = "heavy / all" },
            { name = "none", kind = "mean", value = "x", test = "0" },
        ]"#,
    );
    let expected = [3.0, 1.0, 2.0, 6.0, 3.5, -3.0, 50.0, 5.0, 0.5_f64.sqrt(), 2.0 / 3.0];
    scene.measures().into_iter().zip(expected).for_each(|((_, found), want)| near(found, want));
    assert!(read(&scene, "none").is_nan());
}

#[test]
fn spread_goes_the_short_way_round() {
    let scene = load(
        "bounds = { kind = 'wrap', min = [0, 0], max = [10, 10] }
        body = [{ position = [1, 5] }, { position = [9, 5] }]
        measure = [{ name = 'm', kind = 'spread' }]",
    );
    near(read(&scene, "m"), 1.0);
}

#[test]
fn a_wall_takes_twice_the_momentum_of_a_bounce_and_the_weight_of_what_rests() {
    let scene = |body: &str| {
        let mut scene = load(&format!(
            "body = [{{ mass = 3, radius = 1, {body} }}]
            force = [{{ kind = 'gravity', name = 'g', acceleration = [0, -10], region = {{ min = [5, 0], max = [9, 9] }} }}]
            wall = [{{ name = 'floor', points = [[-9, 0], [9, 0]] }}]
            measure = [{{ name = 'hits', kind = 'events', wall = 'floor' }}, {{ name = 'push', kind = 'impulse', wall = 'floor' }}]"
        ));
        run(&mut scene, 120);
        scene
    };
    let bounced = scene("position = [0, 2], velocity = [1, -4]");
    assert_eq!(read(&bounced, "hits"), 1.0);
    near(read(&bounced, "push"), 2.0 * 3.0 * 4.0);
    near(read(&scene("position = [7, 1], restitution = 0"), "push"), 3.0 * 10.0 * 2.0);
}

#[test]
fn a_rod_holds_a_weight_and_a_force_may_name_a_measure() {
    let mut scene = load(
        r#"
        body = [{ name = "hook", fixed = true }, { name = "bob", position = [0, -2], mass = 3 }, { name = "far", position = [9, 0] }]
        spring = [{ name = "rod", a = "hook", b = "bob", rigid = true }]
        force = [{ kind = "gravity", on = "bob", acceleration = [0, -10] }, { kind = "field", on = "far", x = "depth" }]
        measure = [
            { name = "pull", kind = "tension", spring = "rod" },
            { name = "depth", kind = "min", value = "y" },
            { name = "drift", kind = "sum", on = "far", value = "vx" },
        ]"#,
    );
    run(&mut scene, 60);
    assert!(
        (read(&scene, "pull") - 30.0).abs() < 0.1 && (read(&scene, "drift") + 2.0).abs() < 0.01
    );
}
