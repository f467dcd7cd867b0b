//! A body's keys for games, in scenes.

use impel::params::Value;
use impel::{Event, Goal};
use impel_scene::{Scene, Update};

use crate::{flat, load, refused, run, try_load};

/// Each name is used before it is given.
const TEXT: &str = r#"
force = [{ kind = "arrive" }]
body = [
    { name = "scout", goal = "flag", cruise = 9, radius = 0.2, collide = ["coins", "shots"] },
    { name = "idle", position = [0, 5], data = "18446744073709551615" },
    { name = "flag", position = [3, 0], lifetime = 2 },
]
emitter = [{ name = "shots", every = 0.5, start = 9, collide = "scout", sensor = true, radius = 1 }]

[[spawn]]
kind = "ring"
name = "coins"
count = 4
ring_radius = 2
radius = 1.5
cruise = 0.1
goal = [{ between = [5, 6] }, 0]
collide = ["scout"]
sensor = true
"#;

fn events(scene: &mut Scene, steps: usize) -> Vec<Event<2>> {
    let step = |_| {
        run(scene, 1);
        flat(scene).events().to_vec()
    };
    (0..steps).flat_map(step).collect()
}

#[test]
fn a_save_at_any_time_keeps_goals_touches_and_data() {
    let mut scene = load(TEXT);
    let mut kinds = Vec::new();
    for _ in 0..15 {
        let mut saved = load(&scene.save().unwrap());
        let expected = events(&mut scene, 10);
        assert_eq!(events(&mut saved, 10), expected);
        assert_eq!(flat(&saved).body("idle").unwrap().data(), u64::MAX);
        kinds.extend(
            expected.iter().filter_map(|it| it.to_value(flat(&scene)).get("kind").cloned()),
        );
    }
    let count = |kind: &str| kinds.iter().filter(|it| **it == kind.into()).count();
    assert_eq!(["arrive", "expire", "cross"].map(count), [1, 1, 1]);
}

#[test]
fn a_name_that_nothing_has_is_an_error_at_its_place() {
    for (old, new, words) in [
        (r#"goal = "flag""#, r#"goal = "flog""#, &["4:30", "did you mean `flag`"][..]),
        (r#"goal = "flag""#, r#"goal = "coins""#, &["4:30", "is a group"]),
        (r#"goal = "flag""#, "goal = 99", &["4:30", "99"]),
        (r#"goal = "flag""#, "goal = [1, 2, 3]", &["4:30", "dimensions = 3"]),
        (r#""coins", "shots""#, r#""coins", "shot""#, &["scout.collide", "did you mean `shots`"]),
        (r#"collide = ["scout"]"#, "collide = 1", &["18:11", "true, false or a list of groups"]),
        (r#"collide = "scout""#, r#"collide = "true""#, &["emitter", "`true`"]),
        ("cruise = 9, ", "", &["`scout` has no `max_speed`", "`cruise`"]),
        (r#""18446744073709551615""#, "-1", &["idle.data", "too low"]),
    ] {
        refused(try_load(&TEXT.replace(old, new), &[]), words);
    }
}

#[test]
fn an_edit_is_checked_as_loading_is() {
    let mut scene = load(TEXT);
    let point = Value::from_iter([1.0, 1.0]);
    for (path, value) in [
        ("body.scout.goal", "flog".into()),
        ("body.scout.goal", Value::Integer(99)),
        ("body.scout.collide", Value::from_iter([99])),
        ("body.idle.goal", point.clone()),
    ] {
        assert!(scene.set(path, value).is_err(), "{path}");
    }
    assert_eq!(scene.set("spawn.coins.goal", point).unwrap(), Update::Applied);
    assert_eq!(flat(&scene).body("coins/3").unwrap().goal(), Some(Goal::from([1.0, 1.0])));
    run(&mut scene, 1);
}
