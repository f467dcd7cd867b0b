//! The force instrument, played by script.

use impel::{BodyView, Vector};
use impel_picture::Shape;
use impel_stage::{Action, Input, Key, Shot, Stage, builtin};

use crate::support::{built_in, drawn, near, position, refusal, resumes, run, shows, tap, world};

fn instrument() -> Stage {
    built_in("instrument", &[])
}

fn agents(stage: &Stage) -> impl Iterator<Item = BodyView<'_, 2>> {
    world(stage).bodies().filter(|body| !body.is_fixed())
}

fn mean(stage: &Stage, measure: impl Fn(BodyView<'_, 2>) -> f32) -> f32 {
    agents(stage).map(measure).sum::<f32>() / agents(stage).count() as f32
}

/// The names of the forces that push on any agent.
fn acting(stage: &Stage) -> Vec<String> {
    let explanation = world(stage).clone().explain().unwrap();
    let forces = agents(stage).flat_map(|agent| explanation.forces_on(agent.id()));
    let names = forces.filter(|(_, force)| *force != Vector::ZERO).map(|(name, _)| name.to_owned());
    // This one acts in both modes, but only while two agents touch.
    let names = names.filter(|name| name != "elbows");
    names.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

#[test]
fn the_swarm_slows_as_it_arrives() {
    let mut stage = instrument();
    let ring = position(&stage, "ring");
    let speeds = [30, 45, 225].map(|steps| {
        run(&mut stage, steps);
        mean(&stage, |agent| agent.velocity().length())
    });
    assert!(speeds[0] > 300.0 && speeds[1] < 0.6 * speeds[0] && speeds[2] < 10.0, "{speeds:?}");
    assert!(mean(&stage, |agent| (agent.position() - ring).length()) < 110.0);
}

#[test]
fn a_swap_leaves_nothing_of_the_other_mode() {
    let mut stage = instrument();
    run(&mut stage, 20);
    let (swarm, chain) = (&["chase", "spacing"][..], &["air", "spacing", "springs", "weight"][..]);
    for (key, forces, swaps) in [
        (Key::Char('1'), swarm, false),
        (Key::Char('2'), chain, true),
        (Key::Space, swarm, true),
        (Key::Space, chain, true),
        (Key::Char('1'), swarm, true),
    ] {
        tap(&mut stage, key);
        assert_eq!(acting(&stage), forces);
        assert_eq!([stage.take_fresh_start(), stage.take_fresh_start()], [swaps, false]);
        run(&mut stage, 20);
        resumes(stage.clone(), 20);
    }
}

#[test]
fn the_chain_hangs_below_the_ring() {
    let mut stage = instrument();
    tap(&mut stage, Key::Char('2'));
    run(&mut stage, 600);
    assert_eq!(world(&stage).spring_count(), 30);
    assert!(mean(&stage, |agent| agent.position().y()) < position(&stage, "ring").y() - 100.0);
    assert!(mean(&stage, |agent| agent.velocity().length()) < 10.0);
}

#[test]
fn one_ring_obeys_hovering_dragging_and_keys() {
    let mut stage = instrument();
    for (action, at) in
        [(Action::Move, [10.0, 20.0]), (Action::Press, [-5.0, 0.0]), (Action::Move, [0.0; 2])]
    {
        stage.send(Input::pointer(action, at, 1.0)).unwrap();
        near(position(&stage, "ring"), at, 0.0);
    }
    stage.send(Input::key_down(Key::Left)).unwrap();
    run(&mut stage, 30);
    near(position(&stage, "ring"), [-420.0 * 0.52, 0.0], 0.1);
    run(&mut stage, 100);
    stage.send(Input::key_up(Key::Left)).unwrap();
    tap(&mut stage, Key::Up);
    run(&mut stage, 10);
    near(position(&stage, "ring"), [-460.0, 8.4], 0.01);
}

#[test]
fn every_edge_and_every_resize_keeps_whole_marks_visible() {
    let mut stage = instrument();
    for (round, size) in
        [[960, 540], [300, 700], [41, 41], [1500, 90], [640, 360]].into_iter().enumerate()
    {
        stage.send(Input::Resize(size)).unwrap();
        tap(&mut stage, Key::Space);
        let corner = [[1e4, 1e4], [-1e4, -1e4]][round % 2];
        stage.send(Input::pointer(Action::Move, corner, 1.0)).unwrap();
        for _ in 0..90 {
            let frame = drawn(&stage, &Shot { between: 0.5, ..Shot::new(size) });
            let bodies: Vec<_> =
                frame.marks().iter().filter(|mark| mark.shape != Shape::Line).collect();
            assert_eq!(bodies.len(), 31);
            for (mark, axis) in bodies.iter().flat_map(|mark| [(mark, 0), (mark, 1)]) {
                let room = mark.center[axis].min(size[axis] as f32 - mark.center[axis]);
                assert!(room >= mark.extent()[axis] - 0.05, "{size:?}: {mark:?}");
                assert!(mark.stroke <= 4.0);
            }
            run(&mut stage, 1);
        }
    }
}

#[test]
fn agents_that_a_small_window_crowded_together_part_again() {
    let mut stage = instrument();
    stage.send(Input::Resize([50, 50])).unwrap();
    run(&mut stage, 30);
    stage.send(Input::Resize([960, 540])).unwrap();
    run(&mut stage, 240);
    for (index, a) in agents(&stage).enumerate() {
        assert!(agents(&stage).take(index).all(|b| (a.position() - b.position()).length() > 15.0));
    }
}

#[test]
fn a_window_narrower_than_an_agent_is_declined_and_recovers() {
    let mut stage = instrument();
    for size in [[15, 600], [0, 0]] {
        stage.send(Input::Resize(size)).unwrap();
        run(&mut stage, 10);
        assert!(shows(&stage, "Too small") && stage.describe().contains("Too small"));
    }
    stage.send(Input::Resize([400, 300])).unwrap();
    run(&mut stage, 10);
    assert!(shows(&stage, "Swarm"));
    near(world(&stage).bounds().unwrap().region().corners().1, [200.0, 150.0], 0.0);
}

#[test]
fn modes_and_links_differ_in_more_than_colour() {
    let mut stage = instrument();
    let shot = Shot::new([960, 540]);
    let count = |stage: &Stage, shape, hollow| {
        let marks = drawn(stage, &shot).marks().to_vec();
        marks.iter().filter(|mark| (mark.shape, mark.stroke > 0.0) == (shape, hollow)).count()
    };
    assert_eq!([count(&stage, Shape::Dart, false), count(&stage, Shape::Line, false)], [30, 0]);
    tap(&mut stage, Key::Space);
    assert_eq!([count(&stage, Shape::Dart, false), count(&stage, Shape::Box, true)], [0, 30]);
    let [stretched, resting, compressed] = drawn(&stage, &shot).marks()[..3] else { panic!() };
    assert!(
        stretched.stroke > 0.0
            && resting.stroke == 0.0
            && compressed.breadth > 2.0 * resting.breadth
    );
}

#[test]
fn a_still_frame_shows_where_each_agent_was_heading() {
    let mut stage = instrument();
    tap(&mut stage, Key::Space);
    run(&mut stage, 10);
    let still = drawn(&stage, &Shot { still: true, ..Shot::new([960, 540]) });
    let heads: Vec<_> = still.marks().iter().filter(|mark| mark.shape == Shape::Dart).collect();
    assert_eq!(heads.len(), 30);
    for (head, agent) in heads.iter().zip(agents(&stage)) {
        let way = agent.velocity().direction();
        near(head.axis, [way.x(), -way.y()], 1e-3);
    }
}

#[test]
fn the_alt_text_follows_the_play() {
    let mut stage = instrument();
    stage.send(Input::pointer(Action::Move, [-400.0, 200.0], 1.0)).unwrap();
    for words in [
        ["Swarm mode", "yellow ring is at the top left", "30 solid arrowheads, teal", "ring pulls"],
        [
            "Chain mode",
            "30 hollow diamonds, purple",
            "stretched (dashed, orange)",
            "compressed (thick, blue)",
        ],
    ] {
        let text = stage.describe();
        assert!(words.iter().all(|words| text.contains(words)), "{text}");
        tap(&mut stage, Key::Space);
    }
}

#[test]
fn mistakes_are_named() {
    let source = builtin("instrument").unwrap();
    for (from, to, words) in [
        ("count = 30", "count = 65", "at most 64 agents"),
        ("swarm = [\"chase\"]", "swarm = [\"chess\"]", "no force is called `chess`"),
        ("fixed = true", "", "a fixed body called `ring`"),
        ("\"instrument\"", "\"instrumnet\"", "did you mean"),
    ] {
        let message = refusal("bad.toml", &source.text().replace(from, to));
        assert!(message.contains(words) && message.contains("bad.toml:"), "{message}");
    }
    assert!(
        refusal("3d.toml", "world = { dimensions = 3 }\ntoy = { kind = \"pong\" }")
            .contains("2 dimensions")
    );
}
