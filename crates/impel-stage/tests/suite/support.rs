//! What the tests share.

use impel::{BodyId, Vector, World2};
use impel_picture::Frame;
use impel_scene::Source;
use impel_stage::{Input, Key, Shot, Stage, builtin};

pub fn stage(text: &str) -> Stage {
    Stage::new(&Source::new("test.toml", text)).unwrap_or_else(|error| panic!("{error}"))
}

/// The whole message with which a scene is refused.
pub fn refusal(name: &str, text: &str) -> String {
    Stage::new(&Source::new(name, text)).err().expect("it is refused").to_string()
}

/// A built-in scene, with `--set` assignments.
pub fn built_in(name: &str, overrides: &[&str]) -> Stage {
    let overrides: Vec<_> = overrides.iter().map(|&assignment| assignment.to_owned()).collect();
    Stage::open(&builtin(name).unwrap(), &overrides).unwrap_or_else(|error| panic!("{error}"))
}

pub fn run(stage: &mut Stage, steps: u64) {
    (0..steps).for_each(|_| stage.step().unwrap());
}

pub fn tap(stage: &mut Stage, key: Key) {
    stage.send(Input::key_down(key)).unwrap();
    stage.send(Input::key_up(key)).unwrap();
}

pub fn world(stage: &Stage) -> &World2 {
    stage.scene().world().get().unwrap()
}

pub fn id(stage: &Stage, name: &str) -> BodyId {
    world(stage).body(name).unwrap().id()
}

pub fn position(stage: &Stage, name: &str) -> Vector<2> {
    world(stage).body(name).unwrap().position()
}

pub fn velocity(stage: &Stage, name: &str) -> Vector<2> {
    world(stage).body(name).unwrap().velocity()
}

pub fn drawn(stage: &Stage, shot: &Shot) -> Frame {
    let mut frame = Frame::default();
    stage.draw(shot, &mut frame);
    frame
}

/// Whether any text in the scene's picture contains `words`.
pub fn shows(stage: &Stage, words: &str) -> bool {
    drawn(stage, &Shot::new([960, 540])).texts().any(|text| text.content.contains(words))
}

#[track_caller]
pub fn near(got: impl Into<Vector<2>>, want: [f32; 2], within: f32) {
    let got = got.into();
    assert!((got - Vector::from(want)).length() <= within, "{got:?} is not near {want:?}");
}

/// Checks that a stage, saved now in either form and started again, goes on to the same bits.
#[track_caller]
pub fn resumes(mut original: Stage, steps: u64) {
    let bytes = original.snapshot().unwrap();
    let snapshot = Stage::new(&Source::from_bytes("test.snapshot", bytes).unwrap()).unwrap();
    let resumed = [stage(&original.save().unwrap()), snapshot];
    run(&mut original, steps);
    for mut resumed in resumed {
        run(&mut resumed, steps);
        assert_eq!(original.hash(), resumed.hash(), "{}", original.source().name());
    }
}
