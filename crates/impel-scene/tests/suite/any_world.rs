//! A world through plain values and slices, as a binding to another language sees it.

use impel::params::Value;
use impel_scene::{Column, Push};

use crate::load;

fn vector(parts: &[f64]) -> Value {
    parts.iter().copied().collect()
}

#[test]
fn things_are_added_changed_described_and_removed_in_either_dimension() {
    for dimensions in [2, 3] {
        let mut scene =
            load(&format!("world.dimensions = {dimensions}\nbody = [{{ name = 'hook' }}]"));
        let world = scene.world_mut();
        let place = vector(&[3.0, 4.0, 0.0][..dimensions]);
        let bob = Value::Integer(world.add("body", &Value::table([])).unwrap() as i64);
        world.push(&bob, Push::Position, &place).unwrap();
        let ends = [("a", "hook".into()), ("b", bob.clone()), ("stiffness", 1.into())];
        let spring = Value::Integer(world.add("spring", &Value::table(ends)).unwrap() as i64);
        world
            .edit("spring", &spring, &[("rest", Some(&0.into())), ("stiffness", Some(&2.into()))])
            .unwrap();

        let hook = world.body_id(&"hook".into()).unwrap();
        let explained: Vec<Value> = world.explain(Some(vec![hook])).unwrap().collect();
        assert_eq!(explained[0].get("total"), Some(&vector(&[6.0, 8.0, 0.0][..dimensions])));
        assert_eq!(world.totals().unwrap().get("elastic"), Some(&25.0.into()));

        let before = world.describe("body", &bob).unwrap();
        assert_eq!(before.as_ref().unwrap().get("position"), Some(&place));
        let half_bad = [("radius", Some(&Value::Integer(1))), ("mass", Some(&Value::Integer(-1)))];
        assert!(world.edit("body", &bob, &half_bad).is_err());
        assert!(world.edit("body", &bob, &half_bad[1..]).is_err());
        assert_eq!(world.describe("body", &bob).unwrap(), before);

        world.remove("body", &bob).unwrap();
        assert_eq!(world.describe("spring", &spring), Ok(None));
        assert_eq!(
            world.remove("body", &bob).unwrap_err().message(),
            "body 1 is not in this world"
        );
        assert_eq!(world.add("wal", &place).unwrap_err().help(), Some("did you mean `wall`?"));
    }
}

#[test]
fn a_column_fills_a_slice_of_just_its_length() {
    let mut scene = load("body = [{ radius = 2 }, { group = 'quick', velocity = [60, 120] }]");
    let world = scene.world_mut();
    world.step().unwrap();
    let (mut two, mut ids) = ([9.0; 2], [9]);
    world.read(Column::Positions, Some("quick"), 0.5, &mut two).unwrap();
    world.read_ids(Some("quick"), &mut ids).unwrap();
    assert_eq!((two, ids), ([0.5, 1.0], [1]));
    world.read(Column::Radii, None, 1.0, &mut two).unwrap();
    assert_eq!(two, [2.0, 0.0]);
    let error = world.read(Column::Positions, None, 1.0, &mut two).unwrap_err();
    assert_eq!(error.message(), "expected 4 numbers, 2 for each of 2, not 2");
    assert_eq!(world.count(Some("quik")).unwrap_err().help(), Some("did you mean `quick`?"));
}

#[test]
fn a_spawn_is_measured_at_once_and_its_columns_pass_over_the_dead() {
    let text = "measure = [{ name = 'all', kind = 'count' }]";
    let mut scene = load(text);
    let keys = [("kind", "grid".into()), ("name", "row".into()), ("mass", 3.0.into())];
    let size = [("columns", Value::Integer(4)), ("rows", Value::Integer(1))];
    scene.spawn(&Value::table(keys.into_iter().chain(size))).unwrap();
    assert_eq!(scene.measures(), [("all".into(), 4.0)]);

    let world = scene.world_mut();
    world.remove("body", &"row/1".into()).unwrap();
    let (mut positions, mut masses) = ([0.0; 6], [0.0; 3]);
    world.read(Column::Positions, Some("row"), 1.0, &mut positions).unwrap();
    world.read(Column::Masses, None, 1.0, &mut masses).unwrap();
    assert_eq!((positions, masses), ([0.0, 0.0, 2.0, 0.0, 3.0, 0.0], [3.0; 3]));
    assert_eq!(
        world.names(None).unwrap(),
        ["row/0", "row/2", "row/3"].map(|name| Some(name.into()))
    );
}
