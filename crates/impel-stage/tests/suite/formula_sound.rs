//! Voices of groups, lists of notes, drones and tension.

use impel_sound::Instrument;

use crate::sound::{listen, pitches};
use crate::support::{refusal, run, stage};

/// Bodies of mass 1, 2, 4 and 8 land at 0.1, 0.2, 0.3 and 0.4 s. The last two are `big`.
const DROPS: &str = "wall = [{ name = 'floor', points = [[-9, 0], [9, 0]] }]
body = [
    { position = [0, 1], velocity = [0, -10] },
    { position = [0, 2], velocity = [0, -10], mass = 2 },
    { position = [0, 3], velocity = [0, -10], mass = 4, group = 'big' },
    { position = [0, 4], velocity = [0, -10], mass = 8, group = 'big' },
]
";

#[test]
fn a_group_has_its_own_instrument_and_its_mass_is_heard() {
    let sound = "sound = { pitch = '85.25 - 12 * log2(mass)', loudness = 'impact / 20', group = [
        { on = 'big', instrument = 'bell', snap = true, loudness = '1 / mass' }] }";
    let notes = listen(&mut stage(&format!("{DROPS}{sound}")), 1.0);
    assert_eq!(pitches(&notes), [85.25, 73.25, 62.0, 50.0]);
    assert!(notes.iter().map(|note| note.loudness).eq([0.5, 0.5, 0.25, 0.125]));
    assert!(
        notes.iter().map(|note| note.instrument == Instrument::Bell).eq([false, false, true, true])
    );
}

#[test]
fn a_list_of_notes_goes_round_and_on_from_a_save() {
    let mut first =
        stage(&format!("{DROPS}sound.wall = [{{ name = 'floor', notes = [60, 64, 67] }}]"));
    assert_eq!(pitches(&listen(&mut first, 0.25)), [60.0, 64.0]);
    assert_eq!(pitches(&listen(&mut stage(&first.save().unwrap()), 1.0)), [67.0, 60.0]);
}

#[test]
fn a_track_changes_the_instrument_in_a_saved_world_too() {
    let mut first = stage(&format!(
        "{DROPS}sound = {{ notes = [60, 62, 64, 65] }}
        track = [{{ set = 'sound.instrument', keys = [[0, 'sine'], [0.15, 'bell']] }}]
        rule = [{{ when = 'hit', nth = 2, set = {{ 'sound.loudness' = 0.25 }} }}]"
    ));
    let early = listen(&mut first, 0.25);
    assert!(early.iter().map(|note| &note.instrument).eq(&[Instrument::Sine, Instrument::Bell]));
    for mut stage in [stage(&first.save().unwrap()), first] {
        let late = listen(&mut stage, 1.0);
        assert_eq!(pitches(&late), [64.0, 65.0]);
        assert!(
            late.iter().all(|note| note.instrument == Instrument::Bell && note.loudness == 0.25)
        );
    }
}

#[test]
fn a_drone_follows_a_measure() {
    let mut stage = stage(
        "body = [{ velocity = [6, 0] }]
        measure = [{ name = 'front', kind = 'max', value = 'x' }]
        sound.drone = [{ pitch = '50 + front', volume = 0.25, pan = '-t' }]",
    );
    run(&mut stage, 30);
    let [held] = &stage.sounds().cloned().collect::<Vec<_>>()[..] else { panic!() };
    assert!((held.pitch - 53.0).abs() < 1e-4, "{held:?}");
    assert_eq!((held.drone, held.loudness, held.pan), (Some(0), 0.5, -0.5));
    assert!(refusal("a.toml", "\nsound.drone = [{ pitch = 'frnt' }]").contains("a.toml:2"));
}

#[test]
fn four_times_the_tension_is_an_octave_higher() {
    let heard = |stiffness: f32| {
        let text = format!(
            "body = [{{ fixed = true }}, {{ position = [0, 4], fixed = true }}, {{ position = [-1, 2], velocity = [9, 0] }}]
            spring = [{{ a = 0, b = 1, rest = 2, stiffness = {stiffness} }}]
            sound = {{ speeds = [0, 9], springs = {{ tension = 10 }} }}"
        );
        pitches(&listen(&mut stage(&text), 0.5))
    };
    assert_eq!([heard(5.0), heard(20.0)], [[60.0], [72.0]]);
}
