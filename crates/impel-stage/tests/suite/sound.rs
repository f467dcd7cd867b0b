//! Which notes a scene plays. Bodies fly at a steady speed, so each time and pitch is arithmetic.

use impel::BodyId;
use impel_scene::{Files, Source, Update};
use impel_sound::{Instrument, Note, Wav};
use impel_stage::{Input, Shot, Stage};

use crate::support::{built_in, drawn};

const FLOOR: &str = "[[wall]]\nname = 'floor'\npoints = [[-100, 0], [100, 0]]\n";

/// A ball that meets y = 0 at `x`, at `time`, with this velocity.
fn ball(x: f32, time: f32, [across, down]: [f32; 2]) -> String {
    let position = [x - across * time, 1.0 + down * time];
    format!("[[body]]\nradius = 1\nposition = {position:?}\nvelocity = [{across}, {}]\n", -down)
}

fn drops(speeds: &[f32]) -> String {
    let at = |(index, &speed)| ball(0.0, 0.11 * (index + 1) as f32, [0.0, speed]);
    speeds.iter().enumerate().map(at).collect::<String>() + FLOOR
}

fn source(text: &str) -> Source {
    let mut wav = std::io::Cursor::new(Vec::new());
    let mut writer = Wav::new(&mut wav).unwrap();
    writer.write(&[[0.5; 2]; 100]).unwrap();
    writer.finish().unwrap();
    let files = Files::new()
        .with("fifth.scl", &b"! fifth.scl\nqu\xefnte\n2\n3/2\n2/1\n"[..])
        .with("bad.scl", &b"! bad.scl\nbad\n2\n3/0\n2/1\n"[..])
        .with("clap.wav", wav.into_inner());
    Source::new("test.toml", text).with_files(files)
}

fn start(text: &str) -> Stage {
    Stage::new(&source(text)).unwrap_or_else(|error| panic!("{error}"))
}

/// The notes of the next `seconds`. Each must come out of the step that it falls in.
pub fn listen(stage: &mut Stage, seconds: f64) -> Vec<Note> {
    let mut notes = Vec::new();
    for _ in 0..(seconds * stage.rate()).round() as u64 {
        let before = stage.time();
        stage.step().unwrap();
        assert!(
            stage.notes().iter().all(|note| (before - 1e-9..=stage.time()).contains(&note.time))
        );
        notes.extend_from_slice(stage.notes());
    }
    assert!(notes.is_sorted_by_key(|note| note.time));
    notes
}

fn notes(text: &str) -> Vec<Note> {
    listen(&mut start(text), 1.0)
}

pub fn pitches(notes: &[Note]) -> Vec<f32> {
    notes.iter().map(|note| note.pitch).collect()
}

#[track_caller]
fn assert_times(notes: &[Note], times: &[f64]) {
    let got: Vec<f64> = notes.iter().map(|note| note.time).collect();
    let is_near = |(got, want): (&f64, &f64)| (got - want).abs() < 1e-4;
    assert!(got.len() == times.len() && got.iter().zip(times).all(is_near), "{got:?}");
}

#[test]
fn pitch_follows_speed_up_the_scale_and_stops_at_its_ends() {
    let scene =
        drops(&[1.0, 11.0, 12.0, 17.0, 23.0, 90.0]) + "[sound]\nspeeds = [10, 24]\noctaves = 2\n";
    let minor = notes(&(scene.clone() + "scale = 'minor'\nroot = 57"));
    assert_eq!(pitches(&minor), [57.0, 59.0, 60.0, 69.0, 79.0, 81.0]);
    assert_times(&minor, &[0.11, 0.22, 0.33, 0.44, 0.55, 0.66]);
    assert_eq!(pitches(&notes(&scene)), [60.0, 62.0, 62.0, 72.0, 81.0, 84.0]);
}

#[test]
fn pitch_goes_by_the_whole_speed_loudness_by_the_impact_and_pan_by_the_place() {
    let balls = ball(-50.0, 0.1, [0.0, 20.0]) + &ball(100.0 - 25.0, 0.2, [375_f32.sqrt(), 5.0]);
    let notes = notes(&format!("{balls}{FLOOR}[sound]\nspeeds = [0, 20]"));
    assert_eq!(pitches(&notes), [96.0, 96.0]);
    for (note, (loudness, pan, body)) in notes.iter().zip([(1.0, -0.4, 0), (0.625, 0.6, 1)]) {
        assert!(
            (note.loudness - loudness).abs() < 1e-3 && (note.pan - pan).abs() < 1e-3,
            "{note:?}"
        );
        assert_eq!(note.body, Some(body));
    }
}

#[test]
fn of_two_bodies_that_meet_the_faster_plays_one_note() {
    let bodies = "body = [{ radius = 1, collide = true, position = [0, 0, 0] }, \
                  { radius = 1, collide = true, position = [0, 0, 7], velocity = [0, 0, -10] }]";
    let notes = notes(&format!("{bodies}\nworld.dimensions = 3\nsound.speeds = [0, 30]"));
    assert_eq!((pitches(&notes), notes[0].body), (vec![72.0], Some(1)));
    assert_times(&notes, &[0.5]);
}

#[test]
fn a_scala_file_tunes_the_notes() {
    let notes =
        notes(&(drops(&[13.0]) + "[sound]\nspeeds = [10, 14]\noctaves = 2\nscala = 'fifth.scl'"));
    assert!((notes[0].pitch - 79.01955).abs() < 1e-4);
}

#[test]
fn a_tempo_makes_each_note_wait_for_the_next_subdivision() {
    let scene = drops(&[5.0; 5]) + "[sound]\nspeeds = [0, 9]\ntempo = 120\nsubdivision = 2";
    assert_times(&notes(&scene), &[0.25, 0.25, 0.5, 0.5, 0.75]);
}

#[test]
fn a_wall_can_have_its_own_sound_and_a_sensor_plays_only_if_it_has_one() {
    let names = ["plain", "bell", "fixed", "silent", "clap", "beam", "dark"];
    let mut scene = String::new();
    for (index, name) in names.into_iter().enumerate() {
        let (x, sensor) = (10.0 * index as f32, index > 4);
        scene += &ball(x, 0.1 * (index + 1) as f32, [0.0, 10.0]);
        let points = [[x - 1.0, 0.0], [x + 1.0, 0.0]];
        scene += &format!("[[wall]]\nname = '{name}'\nsensor = {sensor}\npoints = {points:?}\n");
    }
    scene += "[sound]\nspeeds = [0, 30]\ninstrument = 'sine'\nwall = [\
              { name = 'bell', instrument = 'bell', transpose = -12 }, { name = 'fixed', pitch = 40.5 }, \
              { name = 'silent', volume = 0 }, { name = 'clap', sample = 'clap.wav' }, { name = 'beam' }]";
    let notes = notes(&scene);
    assert_eq!(pitches(&notes), [72.0, 60.0, 40.5, 72.0, 72.0]);
    assert_times(&notes, &[0.1, 0.2, 0.3, 0.5, 0.7]);
    let instruments: Vec<_> = notes.into_iter().map(|note| note.instrument).collect();
    use Instrument::{Bell, Sample, Sine};
    assert!(matches!(instruments[..], [Sine, Bell, Sine, Sample(_), Sine]));
}

/// Upright strings of length 12, 8 and 6 at x = 1, 2 and 3. The first is two springs.
const STRINGS: &str = "
    spawn = [
      { kind = 'chain', name = 'a', count = 3, from = [1, 0], to = [1, 12], pin = [0, -1], spring.stiffness = 1 },
      { kind = 'chain', name = 'b', count = 2, from = [2, 0], to = [2, 8], pin = [0, -1], spring.stiffness = 1 },
      { kind = 'chain', name = 'c', count = 2, from = [3, 0], to = [3, 6], pin = [0, -1], spring.stiffness = 1 },
    ]
    [sound]
    hits = false
    [sound.springs]
";

#[test]
fn a_body_plucks_each_string_that_it_crosses_and_shorter_ones_are_higher() {
    let crossing = |y: f32, speed: f32| {
        notes(&format!("body = [{{ position = [0, {y}], velocity = [{speed}, 0] }}]{STRINGS}"))
    };
    let all = crossing(1.0, 4.3);
    assert_eq!((pitches(&all), &all[0].instrument), (vec![60.0, 67.0, 72.0], &Instrument::Pluck));
    assert_times(&all, &[1.0 / 4.3, 2.0 / 4.3, 3.0 / 4.3]);
    assert_eq!(pitches(&crossing(1.0, 1e4)), [60.0, 67.0, 72.0], "all within one step");
    assert_eq!(pitches(&crossing(6.0, 4.3))[..2], [60.0, 67.0], "once at a joint");
    assert_eq!(pitches(&crossing(9.0, 4.3)), [60.0]);
    assert_eq!(crossing(-1.0, 4.3), []);
}

#[test]
fn only_the_chosen_bodies_pluck_and_a_string_pauses_between_plucks() {
    let body =
        |group, x| format!("{{ group = '{group}', position = [{x}, 9], velocity = [10, 0] }}");
    let bodies = [("wind", 0.5), ("birds", 0.0), ("birds", -0.5), ("birds", -1.5)];
    let bodies = bodies.map(|(group, x)| body(group, x)).join(", ");
    assert_times(&notes(&format!("body = [{bodies}]{STRINGS}plucked_by = 'birds'")), &[0.1, 0.25]);
}

#[test]
fn letting_go_of_a_string_plucks_it_as_hard_as_it_was_pulled() {
    let pulled = |x| {
        let (mut stage, body) = (start(STRINGS), BodyId::from_number(1));
        stage.send(Input::Hold { body, at: [x, 6.0, 0.0] }).unwrap();
        assert_eq!(listen(&mut stage, 0.5), []);
        stage.send(Input::LetGo { body }).unwrap();
        let notes = listen(&mut stage, 0.5);
        assert_eq!(pitches(&notes), [60.0]);
        notes[0].loudness
    };
    assert!(pulled(-5.0) > pulled(0.0) + 0.2);
}

#[test]
fn a_note_shows_a_ripple_where_it_was_struck_and_never_changes_the_motion() {
    let silent = drops(&[10.0]) + "[view]\nmin = [-20, -20]\nmax = [20, 20]\n";
    let mut stages = [start(&silent), start(&(silent.clone() + "[sound]\nspeeds = [0, 20]"))];
    let shot = Shot::new([400, 400]);
    let place = stages[1].lens(&shot).project([0.0; 3]).unwrap();
    let mut extra_marks = |seconds| {
        let [plain, sounding] = stages.each_mut().map(|stage| {
            listen(stage, seconds);
            let frame = drawn(stage, &shot);
            let is_there = |at: [f32; 2]| (0..2).all(|axis| (at[axis] - place[axis]).abs() < 0.5);
            frame.marks().iter().filter(|mark| is_there(mark.center)).count()
        });
        assert_eq!(stages[0].hash(), stages[1].hash());
        sounding - plain
    };
    assert_eq!([0.1, 0.1, 1.0].map(&mut extra_marks), [0, 2, 0]);
}

#[test]
fn an_edit_changes_the_next_note_and_a_bad_one_changes_nothing() {
    let scene = drops(&[10.0; 3]) + "[sound]\nspeeds = [10, 20]\n";
    let mut stage = start(&scene);
    let mut heard = listen(&mut stage, 0.15);
    assert!(stage.edit(scene.clone() + "scala = 'bad.scl'").is_err());
    heard.extend(listen(&mut stage, 0.1));
    assert_eq!(stage.edit(scene + "root = 50\nreverb = 0.5"), Ok(Update::Applied));
    heard.extend(listen(&mut stage, 0.1));
    assert_eq!((pitches(&heard), stage.effects().reverb), (vec![60.0, 60.0, 50.0], 0.5));
}

#[test]
fn a_mistake_is_shown_on_its_line_with_its_cause() {
    for (key, file, line, words) in [
        ("instrument = 'marinba'", "test.toml", 3, "`marimba`"),
        ("scale = 'majr'", "test.toml", 3, "`major`"),
        ("scala = 'bad.scl'", "bad.scl", 4, "above zero"),
        ("scala = 'none.scl'", "test.toml", 3, "none.scl"),
        ("sample = 'bad.scl'", "test.toml", 3, "not a WAV file"),
        ("wall = [{ name = 'flor' }]", "test.toml", 3, "did you mean `floor`?"),
        ("wall = [{ name = 'floor' },\n{ name = 'floor' }]", "test.toml", 4, "already has a sound"),
        ("springs.plucked_by = 'birds'", "test.toml", 3, "no group or body called `birds`"),
        ("pan = [1, 1]", "test.toml", 3, "two different values"),
    ] {
        let error = Stage::new(&source(&format!("[sound]\nspeeds = [0, 1]\n{key}\n{FLOOR}")))
            .err()
            .unwrap();
        let place = error.place().map(|place| (place.file(), place.line()));
        assert!(place == Some((file, line)) && error.to_string().contains(words), "{error}");
    }
}

#[test]
fn without_speeds_the_error_suggests_those_of_the_first_hits() {
    let error = Stage::new(&source(&(drops(&[12.0, 30.0, 47.0]) + "[sound]"))).err().unwrap();
    assert!(error.help().unwrap().contains("speeds = [12, 47]"), "{error}");
}

#[test]
fn the_drum_and_the_harp_keep_playing_many_pitches() {
    for name in ["drum", "harp"] {
        let mut stage = built_in(name, &[]);
        listen(&mut stage, 20.0);
        let mut heard = pitches(&listen(&mut stage, 20.0));
        assert!((40..300).contains(&heard.len()), "{name} played {} notes", heard.len());
        heard.sort_by(f32::total_cmp);
        heard.dedup();
        assert!(heard.len() >= 7, "{name}: {heard:?}");
    }
}

#[test]
fn pong_is_heard_and_its_music_follows_the_ball() {
    let drums = |gain: u32| {
        let toy = format!("kind = 'pong', serve_speed = 20, top_speed = 40, speed_gain = {gain}");
        let mut stage = start(&format!("toy = {{ {toy}, width = 40 }}\nsound.hits = false"));
        let notes = listen(&mut stage, 20.0);
        let serve = notes.iter().find(|note| note.instrument == Instrument::Square).unwrap();
        assert!((serve.time - 1.0).abs() < 0.02);
        notes.iter().filter(|note| note.instrument == Instrument::Drum).count()
    };
    let (slow, fast) = (drums(1), drums(2));
    assert!(slow > 10 && 10 * fast > 14 * slow, "{slow} and {fast}");
}
