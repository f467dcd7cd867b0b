use impel_sound::{Effects, Instrument, Note};

use crate::listen::*;

#[test]
fn every_instrument_is_in_tune_between_the_keys_too() {
    for instrument in BUILT_IN {
        for (pitch, hertz) in [(57.0, 220.0), (69.0, 440.0), (81.5, 905.786)] {
            let sound = render(&[Note::new(0.0, pitch, instrument.clone())], 0.2);
            let cents = cents_from(between(&sound, 0.01, 0.1), hertz);
            assert!(cents.abs() < 2.0, "{instrument:?} at {pitch} is {cents} cents out");
        }
    }
}

#[test]
fn the_tuned_instruments_are_about_as_loud_as_each_other() {
    let levels = BUILT_IN[..6]
        .iter()
        .map(|instrument| decibels(rms(&render(&[Note::new(0.0, 64.0, instrument.clone())], 0.1))));
    let levels: Vec<f64> = levels.collect();
    assert!(levels.iter().all(|level| (level + 17.0).abs() < 3.0), "{levels:?}");
}

#[test]
fn every_note_starts_softly_and_dies_away_to_exact_silence() {
    for instrument in BUILT_IN {
        let sound = render(&[Note::new(0.0, 72.0, instrument.clone())], 6.0);
        assert!(peak(&sound[..3]) < 0.15 * peak(&sound), "{instrument:?} starts with a click");
        let end = sound.iter().rposition(|&sample| sample != 0.0).unwrap();
        assert!(end < 5 * 48_000, "{instrument:?} still rings");
        assert!(peak(&sound[end - 8..]) < 1e-4, "{instrument:?} ends with a click");
    }
}

#[test]
fn the_sine_is_pure_quick_to_start_and_rings_for_a_quarter_second() {
    let sound = render(&[Note::new(0.0, 69.0, Instrument::Sine)], 0.5);
    let steady = between(&sound, 0.02, 0.3);
    for harmonic in [880.0, 1320.0, 1760.0] {
        assert!(decibels(amplitude_at(steady, harmonic) / amplitude_at(steady, 440.0)) < -90.0);
    }
    assert_eq!(peak(between(&sound, 0.0, 0.005 + 0.5 / 440.0)), peak(&sound));
    assert!(peak(between(&sound, 0.25, 0.26)) > 0.25 * peak(&sound));
}

#[test]
fn a_high_square_has_odd_harmonics_and_no_aliases() {
    let sound = render(&[Note::new(0.0, 105.0, Instrument::Square)], 0.1);
    let level = |hertz| decibels(amplitude_at(&sound, hertz) / amplitude_at(&sound, 3520.0));
    assert!((level(3.0 * 3520.0) - decibels(1.0 / 3.0)).abs() < 0.5);
    assert!(level(2.0 * 3520.0) < -80.0);
    for harmonic in [7.0, 9.0, 11.0] {
        assert!(level(48_000.0 - harmonic * 3520.0) < -80.0);
    }
}

#[test]
fn a_harder_blow_is_louder_and_brighter() {
    let strike = |loudness| {
        let sound = render(&[Note { loudness, ..Note::new(0.0, 57.0, Instrument::Marimba) }], 0.2);
        [220.0, 3.99 * 220.0].map(|hertz| amplitude_at(&sound, hertz))
    };
    let ([soft, soft_overtone], [hard, hard_overtone]) = (strike(0.5), strike(1.0));
    assert!((hard / soft - 4.0).abs() < 0.05);
    assert!(hard_overtone / soft_overtone > 5.0);
}

#[test]
fn pan_moves_a_note_without_changing_its_power() {
    let sides = |pan| {
        let note = Note { pan, ..Note::new(0.0, 69.0, Instrument::Sine) };
        let frames = render_with(Effects::default(), &[note], 0.1);
        [0, 1].map(|side| rms(&channel(&frames, side)))
    };
    let ([left, silent], [half, other_half], [less, more]) = (sides(-1.0), sides(0.0), sides(0.5));
    assert!(silent < 1e-6 && (half - other_half).abs() < 1e-6 && more > 2.0 * less);
    assert!((libm::hypot(half, other_half) - left).abs() < 1e-6);
    assert!((libm::hypot(less, more) - left).abs() < 1e-6);
}

#[test]
fn a_note_with_a_length_is_damped_after_it() {
    let sound = render(&[Note { length: 0.2, ..Note::new(0.0, 60.0, Instrument::Bell) }], 0.5);
    assert!(peak(between(&sound, 0.18, 0.2)) > 0.1);
    assert_eq!(peak(between(&sound, 0.29, 0.5)), 0.0);
}

#[test]
fn a_pitch_beyond_midi_is_folded_by_octaves() {
    let at = |pitch| render(&[Note::new(0.0, pitch, Instrument::Sine)], 0.05);
    assert_eq!(at(141.0), at(117.0));
    assert_eq!(at(-3.0), at(9.0));
}
