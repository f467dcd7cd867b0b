//! When rules fire, and what they do.

use impel_scene::{Pointing, Scene};

use super::{near, read};
use crate::{flat, load, names, positions, run};

/// A ball that meets `right` at 0.45 s, `left` at 1.45 s, and so on each second.
const COURT: &str = r#"
    values = { n = 0, m = 0 }
    body = [{ name = "ball", group = "balls", position = [0.1, 0], velocity = [2, 0], radius = 1 }]
    wall = [{ name = "left", points = [[-2, -9], [-2, 9]] }, { name = "right", points = [[2, -9], [2, 9]] }]
"#;

fn after(seconds: usize, text: &str) -> Scene {
    let mut scene = load(text);
    run(&mut scene, 60 * seconds);
    scene
}

fn firings(rule: &str) -> f64 {
    read(&after(6, &format!("{COURT}rule = [{{ add.n = 1, {rule} }}]")), "n")
}

#[test]
fn a_rule_fires_for_each_occasion_that_suits_it() {
    for (rule, expected) in [
        ("when = 'hit'", 6.0),
        ("when = 'hit', body = 'balls', other = 'left'", 3.0),
        ("when = 'hit', nth = 2", 1.0),
        ("when = 'hit', test = 't > 2 and impact > 1.9'", 4.0),
        ("when = 'hit', region = { min = [0, -1], max = [9, 1] }", 3.0),
        ("when = 'hit', after = 2", 4.0),
        ("when = 'hit', enabled = false", 0.0),
        ("when = 'time', at = 0", 1.0),
        ("when = 'time', every = 0.1", 60.0),
        ("when = 'time', at = 4.5, every = 1", 2.0),
        ("when = 'time', every = 0.001", 6000.0),
        ("when = 'test', test = 'sin(pi * t) > 0.5'", 3.0),
        ("when = 'test', body = 'balls', test = 'x < -0.5'", 3.0),
    ] {
        assert_eq!(firings(rule), expected, "{rule}");
    }
    // Within four standard deviations of 6,000 throws.
    assert!((firings("when = 'time', every = 0.001, chance = 0.25") - 1500.0).abs() < 134.0);
}

#[test]
fn a_wall_goes_at_its_third_hit() {
    for action in ["set = { 'wall.right.enabled' = false }", "remove = 'other'"] {
        let rule = format!("rule = [{{ when = 'hit', other = 'right', nth = 3, {action} }}]");
        // It bounces at 4.45 s and 5.45 s, and then goes straight on from x = -1.
        near(positions::<2>(&after(8, &format!("{COURT}{rule}")))[0][0], -1.0 + 2.0 * 2.55);
    }
}

#[test]
fn what_a_rule_causes_waits_for_the_next_step() {
    let mut scene = load(
        "values = { a = 0, b = 0 }
        rule = [
            { when = 'test', test = 'a == b', add.a = 1 },
            { when = 'test', test = 'a > b', add.b = 1 },
        ]",
    );
    let seen = [(); 4].map(|()| {
        run(&mut scene, 1);
        [read(&scene, "a"), read(&scene, "b")]
    });
    assert_eq!(seen, [[1.0, 0.0], [1.0, 1.0], [2.0, 1.0], [2.0, 2.0]]);
}

#[test]
fn groups_are_states_whichever_body_comes_first() {
    for (first, second) in [("well", "sick"), ("sick", "well")] {
        let mut scene = load(&format!(
            r#"
            body = [
                {{ group = "{first}", velocity = [2, 0], radius = 1, collide = true }},
                {{ group = "{second}", position = [3, 0], radius = 1, collide = true }},
            ]
            rule = [
                {{ when = "hit", body = "well", other = "sick", leave = "well", join = "sick" }},
                {{ when = "test", body = "sick", test = "1", after = 2, leave = "sick", join = "immune" }},
            ]
            measure = [{{ name = "ill", kind = "count", on = "sick" }}]"#
        ));
        let ill = [15, 30, 90, 30].map(|steps| {
            run(&mut scene, steps);
            read(&scene, "ill")
        });
        assert_eq!(ill, [1.0, 2.0, 1.0, 0.0]);
    }
}

#[test]
fn a_coin_that_two_touch_at_once_is_taken_once() {
    let scene = after(
        1,
        r#"
        values.score = 0
        body = [
            { name = "coin", radius = 1, collide = true, sensor = true, fixed = true },
            { name = "a", position = [-3, 0], velocity = [2, 0], radius = 0.9, collide = true },
            { name = "b", position = [3, 0], velocity = [-2, 0], radius = 0.9, collide = true },
        ]
        rule = [{ when = "cross", body = "coin", remove = "body", add.score = 1 }]"#,
    );
    assert_eq!((read(&scene, "score"), names(&scene)), (1.0, vec!["a".into(), "b".into()]));
}

#[test]
fn a_burst_starts_where_a_body_ended_and_stays_within_the_limit() {
    let text = r#"
        world.max_bodies = 50
        body = [{ group = "shells", velocity = [6, 0], lifetime = 0.5 }]
        emitter = [{ name = "shells", every = 1, enabled = false, lifetime = 1 }]
        rule = [{ when = "expire", body = "shells", emit = { emitter = "shells", count = 7 } }]"#;
    let places = positions::<2>(&after(1, text));
    assert_eq!(places.len(), 7);
    places.iter().for_each(|place| near(place[0], 3.0));
    assert!((44..=50).contains(&flat(&after(9, text)).body_count()));
}

#[test]
fn a_rule_changes_its_body_by_formulas_and_switches_others() {
    let scene = after(
        2,
        &format!(
            "{COURT}track = [{{ name = 'clock', set = 'values.m', formula = 't' }}]
            [[rule]]
            name = 'once'
            when = 'hit'
            change = {{ mass = 'mass + impact', velocity.y = 3 }}
            set = {{ rule.once.enabled = false, track.clock.enabled = false }}"
        ),
    );
    let ball = flat(&scene).body("ball").unwrap();
    assert_eq!((ball.mass(), ball.velocity().y()), (3.0, 3.0));
    assert!((read(&scene, "m") - 0.44).abs() < 0.02);
}

#[test]
fn the_pointer_picks_the_body_under_it() {
    let mut scene = load(
        "body = [{ name = 'a', group = 'g', radius = 1 }, { name = 'b', group = 'g', position = [5, 0], radius = 1 }]
        rule = [{ when = 'press', body = 'g', remove = 'body' }]",
    );
    scene.pointer(Pointing::Press, [2.5, 0.0], 1.0).unwrap();
    scene.pointer(Pointing::Move, [0.0, 0.0], 1.0).unwrap();
    scene.pointer(Pointing::Press, [3.5, 0.0], 1.0).unwrap();
    assert_eq!(names(&scene), ["a"]);
}

#[test]
fn a_frame_of_many_steps_counts_each_event_once() {
    let mut scene = load(&format!("{COURT}rule = [{{ when = 'hit', add.n = 1 }}]"));
    let mut stepped = scene.clone();
    let steps: u64 = (0..30).map(|_| scene.advance(0.2).unwrap().steps).sum();
    assert_eq!((scene.world().hash(), read(&scene, "n")), (run(&mut stepped, steps as usize), 6.0));
}
