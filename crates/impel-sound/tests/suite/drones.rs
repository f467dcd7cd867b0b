//! A drone follows what it is given, and never clicks.

use impel_sound::{Instrument, Note};

use crate::listen::{RATE, between, cents_from, peak, render, steepest};

/// A second of a drone, given 60 times a second as a pitch and a loudness.
pub fn drone(
    instrument: impl Fn(f64) -> Instrument,
    course: impl Fn(f64) -> (f32, f32),
) -> Vec<Note> {
    let note = |time: f64| {
        let (pitch, loudness) = course(time);
        Note { loudness, length: 0.1, drone: Some(0), ..Note::new(time, pitch, instrument(time)) }
    };
    (0..60).map(|step| note(f64::from(step) / 60.0)).collect()
}

#[test]
fn it_is_in_tune_and_ends_when_it_is_no_longer_given() {
    let samples = render(
        &drone(|_| Instrument::Sine, |time| (if time < 0.5 { 69.0 } else { 57.0 }, 1.0)),
        1.5,
    );
    assert!(cents_from(between(&samples, 0.1, 0.45), 440.0).abs() < 1.0);
    assert!(cents_from(between(&samples, 0.6, 1.0), 220.0).abs() < 1.0);
    assert_eq!(peak(between(&samples, 1.25, 1.5)), 0.0);
}

#[test]
fn jumps_of_pitch_loudness_and_instrument_are_no_steeper_than_its_own_wave() {
    let jumps = |time: f64| {
        [(45.0, 1.0), (57.0, 0.0), (57.0, 1.0), (50.0, 0.5)][(time * 10.0) as usize % 4]
    };
    let samples = render(&drone(|_| Instrument::Sine, jumps), 1.5);
    let wave = f64::from(peak(&samples)) * std::f64::consts::TAU * 220.0 / RATE;
    assert!(f64::from(steepest(&samples)) < 1.1 * wave);

    let steepness = |instrument: fn(f64) -> Instrument| {
        steepest(&render(&drone(instrument, |_| (45.0, 1.0)), 1.5))
    };
    let changing = steepness(|time| if time < 0.5 { Instrument::Sine } else { Instrument::Bass });
    assert!(changing <= steepness(|_| Instrument::Sine) + steepness(|_| Instrument::Bass));
}
