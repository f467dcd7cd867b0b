//! What must hold of any input. A breach is a panic.

use impel::{Registry, Snapshot, World};
use impel_picture::{Frame, Raster, write_svg};
use impel_scene::{AnyWorld, Error, Limits, Loader, Scene, Source};
use impel_sound::{Midi, Note, SAMPLE_RATE, Synth};
use impel_stage::{Action, Input, Key, Shot, Stage};

const MOST_BODIES: usize = 300;

thread_local! {
    /// A large scene is legal, and would only be slow.
    static LOADER: Loader = impel_stage::loader()
        .limits(Limits::default().bodies(MOST_BODIES).wall_segments(2000).forces(30));
}

/// The scene, unless it is refused; and a refusal must say where.
pub fn load(source: &Source) -> Option<Scene> {
    LOADER.with(|loader| loader.load(source)).map_err(is_placed).ok()
}

fn is_placed(error: Error) {
    let shown = error.to_string();
    assert!(error.place().is_some(), "no place: {shown}");
    assert!(!shown.contains(|c: char| c.is_control() && c != '\n'), "unprintable: {shown}");
}

/// The hash after `steps` steps, unless one is refused.
fn run(scene: &mut Scene, steps: usize) -> Option<u64> {
    (0..steps).try_for_each(|_| scene.step()).ok().map(|()| scene.world().hash())
}

/// A world that loads can take a step, be saved, and resume bit for bit.
pub fn resumes(source: &Source) {
    let Some(mut scene) = load(source) else { return };
    scene.warnings();
    run(&mut scene, 1);
    let saved = source.with_text(scene.save().unwrap());
    let resumed = LOADER.with(|loader| loader.load(&saved));
    let mut resumed = resumed.unwrap_or_else(|error| panic!("not resumed: {error}"));
    assert_eq!(run(&mut resumed, 0), run(&mut scene, 0), "resumed elsewhere");
    assert_eq!(run(&mut resumed, 1), run(&mut scene, 1), "resumed and parted");
}

/// A snapshot that loads can be read and stepped, and a snapshot of that resumes bit for bit.
pub fn restores<const D: usize>(snapshot: &Snapshot<'_>) {
    let Ok(mut world) = snapshot.restore(&Registry::<D>::new()) else { return };
    if world.edit_settings(|settings| settings.max_bodies(MOST_BODIES)).is_err() {
        return;
    }
    world.bodies().for_each(|body| drop(world.describe_body(body.id())));
    drop((world.warnings(), world.totals(), world.step()));
    let resumed = World::<D>::from_snapshot(&world.snapshot().unwrap());
    let mut resumed = resumed.unwrap_or_else(|error| panic!("not resumed: {error}"));
    assert_eq!(
        (resumed.step(), resumed.hash()),
        (world.step(), world.hash()),
        "resumed and parted"
    );
}

/// A scene or a replay, with room for few bodies.
pub fn stage(source: &Source) -> Option<Stage> {
    let mut stage = Stage::open(source, &[format!("world.max_bodies={MOST_BODIES}")]).ok()?;
    stage.watch();
    stage.warnings();
    Some(stage)
}

/// Runs a stage, and gives everything that it shows and plays to the exporters.
pub fn performs(stage: &mut Stage, steps: u64) {
    let mut notes = Vec::new();
    for _ in 0..steps {
        if stage.step().is_err() {
            break;
        }
        notes.extend_from_slice(stage.notes());
    }
    for input in [Input::key_down(Key::Space), Input::pointer(Action::Press, [1.0, 2.0], 1.0)] {
        drop(stage.send(input));
    }
    stage.scene().measures();
    let mut frame = Frame::default();
    stage.draw(&Shot::new([32, 18]), &mut frame);
    Raster::of(&frame);
    write_svg(&frame, std::io::sink()).unwrap();
    stage.describe();
    match stage.scene().world() {
        AnyWorld::Two(world) => drop(world.explain()),
        AnyWorld::Three(world) => drop(world.explain()),
    }
    sounds(notes);
}

/// Notes come out as samples from -1 to 1.
pub fn sounds(notes: Vec<Note>) {
    if notes.is_empty() {
        return;
    }
    let (mut synth, mut midi) = (Synth::new(SAMPLE_RATE), Midi::new("", 120.0));
    for note in notes.into_iter().take(8) {
        let note = Note { time: 0.0, ..note };
        midi.add(&note);
        synth.play(note);
    }
    midi.write(1.0, std::io::sink()).unwrap();
    let mut frames = [[0.0; 2]; 512];
    synth.render(&mut frames);
    assert!(frames.as_flattened().iter().all(|sample| sample.abs() <= 1.0), "not a sample");
}
