//! Any body can be grabbed, dragged and thrown.

use impel_stage::Input;

use crate::support::{id, near, position, run, stage, velocity, world};

const SCENE: &str = r#"
body = [{ name = "hook", fixed = true }, { name = "bob", position = [0, -5], max_speed = 50 }]
spring = [{ a = "hook", b = "bob", stiffness = 20 }]
force = [{ kind = "gravity", acceleration = [0, -10] }]
"#;

#[test]
fn a_held_body_stays_under_the_pointer_and_is_thrown_at_its_speed() {
    let mut stage = stage(SCENE);
    let body = id(&stage, "bob");
    for step in 1..=60u8 {
        let at = [100.0 + 0.5 * f32::from(step), 7.0, 0.0];
        stage.send(Input::Hold { body, at }).unwrap();
        run(&mut stage, 1);
        near(position(&stage, "bob"), [at[0], 7.0], 1e-3);
    }
    let saved = self::stage(&stage.save().unwrap());
    assert!(!world(&saved).body(body).unwrap().is_fixed(), "a save lets go");
    stage.send(Input::LetGo { body }).unwrap();
    near(velocity(&stage, "bob"), [30.0, 0.0], 0.1);
    assert!(!world(&stage).body(body).unwrap().is_fixed());
    assert_eq!(stage.held().count(), 0);
}

#[test]
fn a_fixed_body_stays_where_it_is_dropped() {
    let mut stage = stage(SCENE);
    let body = id(&stage, "hook");
    stage.send(Input::Hold { body, at: [3.0, 4.0, 0.0] }).unwrap();
    run(&mut stage, 1);
    stage.send(Input::LetGo { body }).unwrap();
    run(&mut stage, 30);
    near(position(&stage, "hook"), [3.0, 4.0], 1e-5);
}

#[test]
fn wild_input_is_refused_and_a_stale_body_is_ignored() {
    let mut stage = stage(SCENE);
    let (body, before) = (id(&stage, "bob"), stage.hash());
    assert!(stage.send(Input::Place { body, at: [f32::NAN, 0.0, 0.0] }).is_err());
    stage.send(Input::Hold { body: impel::BodyId::from_number(99), at: [0.0; 3] }).unwrap();
    assert_eq!((stage.hash(), stage.held().count()), (before, 0));
}
