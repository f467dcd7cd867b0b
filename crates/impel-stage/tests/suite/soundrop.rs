//! Soundrop, played by scripted pointer and key input, and judged by its world and its notes.

use impel::World2;
use impel_picture::Frame;
use impel_sound::{Instrument, Note};
use impel_stage::{Action, Input, Key, KeyPress, Pointer, Shot, Stage};

use crate::sound::{listen, pitches};
use crate::support::{built_in, drawn, stage, world};

/// A ball reaches the height of 2 after 1 s, at a speed of 10, which plays the note 72.
const EMPTY: &str = "# My tune
[toy]
kind = 'soundrop'

[bounds]
kind = 'remove'
min = [0, 0]
max = [16, 8]
open = ['top']

[[force]]
kind = 'gravity'
acceleration = [0, -10] # down

[[emitter]]
position = [4, 7.1]
every = 2
radius = 0.1
restitution = 0.8

[sound]
speeds = [0, 30]
";

struct Player(Stage);

impl Player {
    fn new() -> Self {
        Self::of(EMPTY)
    }

    fn of(text: &str) -> Self {
        Self(stage(text))
    }

    fn with_line() -> Self {
        let mut player = Self::new();
        player.drag([3.0, 2.5], [5.0, 1.5]);
        player
    }

    fn point(&mut self, action: Action, at: [f32; 2]) {
        self.0.send(Input::pointer(action, at, 0.2)).unwrap();
    }

    fn drag(&mut self, from: [f32; 2], to: [f32; 2]) {
        self.point(Action::Press, from);
        for share in [0.01, 0.4, 0.9] {
            self.point(
                Action::Move,
                [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis])),
            );
        }
        self.point(Action::Release, to);
    }

    fn click(&mut self, at: [f32; 2]) {
        self.drag(at, at);
    }

    /// Presses each key in turn. A capital is its letter with Shift.
    fn keys(&mut self, keys: &str) {
        for letter in keys.chars() {
            let key = match letter {
                '←' => Key::Left,
                '→' => Key::Right,
                '↑' => Key::Up,
                '↓' => Key::Down,
                '⏎' => Key::Enter,
                '⌫' => Key::Delete,
                '⇥' => Key::Tab,
                '⎋' => Key::Escape,
                ' ' => Key::Space,
                _ => Key::Char(letter.to_ascii_lowercase()),
            };
            for down in [true, false] {
                let press = KeyPress { key, down, shift: letter.is_uppercase(), command: false };
                self.0.send(Input::Key(press)).unwrap();
            }
        }
    }

    fn world(&self) -> &World2 {
        world(&self.0)
    }

    fn lines(&self) -> Vec<[[f32; 2]; 2]> {
        let ends = self.world().walls().flat_map(|wall| wall.paths().flatten());
        ends.map(|end| end.to_array()).collect::<Vec<_>>().as_chunks().0.to_vec()
    }

    fn sources(&self) -> Vec<[f32; 2]> {
        self.world().emitters().map(|emitter| emitter.position().to_array()).collect()
    }

    fn text(&self) -> String {
        self.0.source().text().to_owned()
    }

    fn frame(&self) -> Frame {
        drawn(&self.0, &Shot::new([960, 540]))
    }

    /// What a control shows.
    fn shown(&self, name: &str) -> String {
        self.0.controls().into_iter().find(|control| control.name == name).unwrap().value.unwrap()
    }

    fn listen(&mut self, seconds: f64) -> Vec<Note> {
        listen(&mut self.0, seconds)
    }
}

#[test]
fn it_opens_on_its_round_in_time() {
    let notes = listen(&mut built_in("soundrop", &[]), 12.0);
    let first: Vec<Note> = notes.iter().filter(|note| note.body == Some(0)).cloned().collect();
    let tune =
        [0, 2, 4, 0, 4, 5, 7, 7, 9, 7, 5, 4, 0, 0, -5, 0].map(|step: i8| 65.0 + f32::from(step));
    assert_eq!(pitches(&first), tune);
    let eighths = [0, 2, 4, 6, 8, 10, 12, 16, 17, 18, 19, 20, 22, 24, 26, 28];
    for (note, eighth) in first.iter().zip(eighths) {
        assert!((note.time - first[0].time - 0.25 * f64::from(eighth)).abs() < 0.015, "{note:?}");
    }
}

#[test]
fn a_drawn_line_plays_each_ball_and_balls_leave_by_the_bottom_but_not_the_top() {
    let mut player = Player::new();
    assert_eq!(player.listen(2.5), []);
    assert_eq!(player.world().body_count(), 1);
    player.drag([3.0, 2.5], [5.0, 1.5]);
    assert_eq!(player.lines(), [[[3.0, 2.5], [5.0, 1.5]]]);
    let notes = player.listen(4.0);
    assert_eq!(pitches(&notes), [72.0, 72.0]);
    assert!(
        (notes[0].time - 3.0).abs() < 0.02 && (notes[1].time - notes[0].time - 2.0).abs() < 1e-4
    );

    let mut thrown = Player::of(&EMPTY.replace("every = 2", "every = 9\nvelocity = [0, 10]"));
    thrown.listen(1.0);
    assert!(thrown.world().bodies().next().unwrap().position().y() > 11.0);
}

#[test]
fn dragging_moves_an_end_a_line_or_a_source_and_stops_at_the_edge() {
    let mut player = Player::with_line();
    player.drag([5.1, 1.5], [7.1, 2.5]);
    assert_eq!(player.lines(), [[[3.0, 2.5], [7.0, 2.5]]]);
    player.drag([5.0, 2.6], [6.0, 4.6]);
    assert_eq!(player.lines(), [[[4.0, 4.5], [8.0, 4.5]]]);
    player.drag([6.0, 4.5], [99.0, 4.5]);
    assert_eq!(player.lines(), [[[12.0, 4.5], [16.0, 4.5]]]);
    player.drag([4.0, 7.0], [9.5, 6.0]);
    assert_eq!((player.sources(), player.world().body_count()), (vec![[9.5, 6.1]], 1));
}

#[test]
fn a_click_changes_nothing_and_a_line_cannot_shrink_to_a_point() {
    let mut player = Player::with_line();
    let before = player.text();
    player.click([10.0, 5.0]);
    player.drag([4.0, 2.0], [4.03, 2.0]);
    assert_eq!(player.text(), before);
    player.drag([5.0, 1.5], [3.0, 2.5]);
    assert_eq!(player.lines(), [[[3.0, 2.5], [3.2, 2.4]]]);
}

#[test]
fn delete_removes_what_was_clicked_and_a_double_click_what_is_under_it() {
    let mut player = Player::with_line();
    player.drag([8.0, 1.0], [9.0, 1.0]);
    player.drag([8.0, 3.0], [9.0, 3.0]);
    player.click([8.5, 1.1]);
    player.point(Action::Leave, [0.0; 2]);
    player.keys("⌫⌫");
    assert_eq!(player.lines(), [[[3.0, 2.5], [5.0, 1.5]], [[8.0, 3.0], [9.0, 3.0]]]);
    for at in [[12.0, 5.0], [4.0, 2.0], [4.0, 7.0]] {
        player.click(at);
        player.click(at);
        player.point(Action::DoubleClick, at);
    }
    assert_eq!((player.lines(), player.sources()), (vec![[[8.0, 3.0], [9.0, 3.0]]], vec![]));
}

#[test]
fn each_gesture_has_a_number_of_its_own() {
    let mut player = Player::new();
    let gestures: [fn(&mut Player); 5] = [
        |player| player.drag([3.0, 2.5], [5.0, 1.5]),
        |player| player.drag([4.0, 2.0], [8.0, 4.0]),
        |player| player.keys("→"),
        |player| player.keys("g"),
        |player| player.keys("→"),
    ];
    for gesture in gestures {
        let before = (player.text(), player.0.gesture());
        gesture(&mut player);
        assert!(player.text() != before.0 && player.0.gesture() != before.1);
    }
    let run_of_arrows = player.0.gesture();
    player.keys("→↑");
    assert_eq!(player.0.gesture(), run_of_arrows);
}

#[test]
fn escape_cancels_a_drag() {
    let mut player = Player::with_line();
    let before = player.text();
    player.point(Action::Press, [4.0, 2.0]);
    player.point(Action::Move, [9.0, 5.0]);
    player.keys("⎋");
    player.point(Action::Release, [9.0, 6.0]);
    assert_eq!(player.text(), before);
}

#[test]
fn hovering_marks_what_a_press_would_take() {
    let mut player = Player::with_line();
    player.click([12.0, 5.0]);
    let lens = player.0.lens(&Shot::new([960, 540]));
    let mut marked = |at| {
        player.point(Action::Move, at);
        let (frame, accent) = (player.frame(), player.0.palette().accent);
        let marks = frame.marks().iter().filter(|mark| mark.color == accent);
        let places = marks.map(|mark| lens.unproject(mark.center, [0.0; 3]));
        places.map(|[x, y, _]| [x, y].map(|part| (part * 10.0).round() / 10.0)).collect::<Vec<_>>()
    };
    assert!(marked([4.0, 2.5]).is_empty());
    assert_eq!(marked([4.5, 1.8]), [[4.0, 2.0]]);
    assert_eq!(marked([4.9, 1.5]), [[4.0, 2.0], [5.0, 1.5]]);
    assert_eq!(marked([4.1, 7.0]), [[4.0, 7.1]]);
}

#[test]
fn the_keyboard_alone_draws_edits_and_removes() {
    let mut player = Player::new();
    player.keys("←←←←⏎→→→→↓↓⏎");
    assert_eq!(player.lines(), [[[7.0, 4.0], [8.0, 3.5]]]);
    player.keys("↑↑s⎋⏎→→⎋");
    assert_eq!((player.lines().len(), player.sources()), (1, vec![[4.0, 7.1], [8.0, 4.0]]));
    player.keys("⇥←⇥⇥↓↓ ←←");
    assert_eq!(
        (player.lines(), player.sources()[0]),
        (vec![[[6.5, 3.5], [8.0, 3.0]]], [3.75, 7.1])
    );
    assert!(player.0.describe().contains("End 1 of line 1 is selected, 41% across and 44% up"));
    player.keys("⌫");
    assert!(player.lines().is_empty());
}

#[test]
fn gravity_drop_rate_bounce_scale_and_instrument_change_while_it_runs() {
    let played = |keys| {
        let mut player = Player::new();
        player.drag([3.0, 2.0], [5.0, 2.0]);
        player.keys("⎋");
        player.keys(keys);
        let notes = player.listen(4.9);
        let of = |body| notes.iter().filter(move |note| note.body == Some(body));
        let [first, second] = [0, 1].map(|index| of(1).nth(index).unwrap().time);
        (of(0).next().unwrap().clone(), second - first, player.world().next_body_id().number())
    };
    let near = |got: f64, want: f64| assert!((got - want).abs() < 0.03, "{got} is not {want}");
    let (note, flight, dropped) = played("");
    assert_eq!((note.pitch, note.instrument, dropped), (72.0, Instrument::Marimba, 3));
    near(flight, 1.6);
    near(played("gggggg").0.time, 0.5);
    near(played("BBBBBB").1, 1.0);
    assert!((4..=5).contains(&played("ddd").2));
    assert_eq!(played("kkgg").0.pitch, 76.0, "12.6 of 30 is degree 9 of the major scale's 21");
    assert_eq!(played("i").0.instrument, Instrument::Bell);
    assert_eq!(played("gdbkiGDBKI").0, played("").0);
}

#[test]
fn each_control_presses_a_key_and_shows_its_value() {
    let mut player = Player::with_line();
    let names: Vec<_> = player.0.controls().into_iter().map(|control| control.name).collect();
    assert_eq!(names, ["Gravity", "Drops", "Bounce", "Scale", "This line", "+ Source", "Clear"]);
    player.keys("g");
    assert!(player.text().contains("[0, -12.5] # down") && player.text().starts_with("# My tune"));
    assert_eq!(player.shown("Gravity"), "12.5");
    player.keys("sc");
    assert_eq!((player.lines().len(), player.sources().len()), (0, 2));
    assert!(Player::of(&EMPTY.replace("[toy]", "[toy]\ncontrols = false")).0.controls().is_empty());
}

#[test]
fn after_clear_nothing_speaks_of_the_lines_that_were() {
    let mut player = Player(built_in("soundrop", &[]));
    player.keys("c");
    let told = player.0.describe();
    assert!(told.contains(" 0 lines") && !told.contains("sixteen") && !told.contains("Jacques"));
}

#[test]
fn a_selected_line_takes_its_own_instrument_and_is_removed_with_it() {
    let mut player = Player::with_line();
    player.keys("ii");
    assert_eq!(player.listen(1.5)[0].instrument, Instrument::Pluck);
    player.keys("⌫");
    assert_eq!(player.shown("Instrument"), "marimba");
    assert!(!player.text().contains("line-1"), "{}", player.text());
}

#[test]
fn its_text_its_saved_state_and_its_replay_all_play_the_same_notes() {
    let mut player = Player::with_line();
    player.keys("i⎋");
    player.listen(0.7);
    player.keys("↑s");
    player.drag([5.0, 1.75], [8.0, 6.0]);
    player.drag([7.0, 2.0], [9.0, 1.0]);
    player.listen(0.4);
    player.keys("dd");
    let rest = 10.0 - player.0.time();
    player.listen(rest);

    let (text, saved) = (player.text(), player.0.save().unwrap());
    let live = player.listen(5.0);
    let has = |instrument| live.iter().any(|note| note.instrument == instrument);
    assert!(has(Instrument::Bell) && has(Instrument::Marimba), "both sources are heard");
    assert_eq!(Player::of(&saved).listen(5.0), live);
    assert!(Player::of(&player.0.replay()).listen(15.0).ends_with(&live));
    let from_text = Player::of(&text).listen(15.0).into_iter().filter(|note| note.time > 10.0);
    let brief = |note: Note| ((note.time * 1e3).round(), note.pitch, note.instrument);
    assert_eq!(
        from_text.map(brief).collect::<Vec<_>>(),
        live.into_iter().map(brief).collect::<Vec<_>>()
    );
}

#[test]
fn a_bare_scene_can_be_built_up_from_nothing() {
    let mut player = Player::of("toy.kind = 'soundrop'");
    player.keys("gdbkis");
    player.drag([0.0, 0.0], [2.0, 1.0]);
    assert_eq!((player.lines().len(), player.sources().len()), (1, 1));
}

#[test]
fn the_board_fills_any_canvas_and_the_text_grows_only_when_the_room_is_used() {
    // The board is 16 by 8, so these are twice as tall and twice as wide.
    for (size, corners, line) in [
        ([400, 400], [[0.0, -8.0], [16.0, 8.0]], [[3.0, -2.5], [5.0, -3.5]]),
        ([800, 200], [[-8.0, 0.0], [24.0, 8.0]], [[3.0, 2.5], [20.0, 1.5]]),
    ] {
        let mut player = Player::new();
        player.0.send(Input::Resize(size)).unwrap();
        let lens = player.0.lens(&Shot::new(size));
        let pixels = corners.map(|[x, y]| lens.project([x, y, 0.0]).unwrap());
        assert_eq!(pixels, [[0.0, size[1] as f32], [size[0] as f32, 0.0]]);
        assert_eq!(player.text(), EMPTY);

        player.drag(line[0], line[1]);
        let from_text = Player::of(&player.text()).listen(5.0);
        assert!(!from_text.is_empty() && player.lines() == [line]);
        assert_eq!(player.listen(5.0), from_text);
    }
}

#[test]
fn a_second_finger_makes_it_a_pinch_which_draws_nothing() {
    let mut player = Player::new();
    for (action, at, finger) in [
        (Action::Press, [3.0, 2.5], 1),
        (Action::Move, [4.0, 2.0], 1),
        (Action::Press, [9.0, 5.0], 2),
        (Action::Release, [12.0, 5.0], 2),
        (Action::Release, [5.0, 1.5], 1),
    ] {
        player.0.send(Input::Pointer(Pointer { action, at, reach: 0.2, finger })).unwrap();
    }
    assert_eq!(player.text(), EMPTY);
}
