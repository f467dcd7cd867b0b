//! Far more notes than voices must not clip, click, distort or allocate.

use impel_sound::{Effects, Instrument, Note, Synth};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::listen::*;

fn sine(time: f64, pitch: f32) -> Note {
    Note::new(time, pitch, Instrument::Sine)
}

#[test]
fn a_thousand_notes_at_once_stay_one_clean_tone() {
    let sound = render(&vec![sine(0.0, 69.0); 1000], 0.5);
    assert!((0.8..0.9).contains(&peak(&sound)), "{}", peak(&sound));
    let steady = between(&sound, 0.1, 0.45);
    let third = amplitude_at(steady, 1320.0) / amplitude_at(steady, 440.0);
    assert!(decibels(third) < -70.0, "the limiter distorts: {} dB", decibels(third));
}

#[test]
fn stealing_voices_adds_no_high_frequencies() {
    // Quiet enough that the limiter does nothing. A voice that was cut off would make a step of
    // up to its whole amplitude, 0.003; a smooth 110 Hz wave hardly bends at all.
    let quiet = |n| Note { loudness: 0.1, ..sine(f64::from(n) * 0.00113, 45.0) };
    let sound = render(&(0..400).map(quiet).collect::<Vec<_>>(), 0.5);
    let slope: Vec<f32> = sound.windows(2).map(|pair| pair[1] - pair[0]).collect();
    assert!(peak(&sound) > 1e-3 && steepest(&slope) < 3e-5, "{}", steepest(&slope));
}

#[test]
fn a_loud_note_gets_through_a_storm_of_quiet_ones() {
    let mut notes = vec![Note { loudness: 0.1, ..sine(0.0, 45.0) }; 500];
    notes.extend([sine(0.0, 81.0), sine(0.05, 93.0)]);
    let sound = render(&notes, 0.2);
    assert!(amplitude_at(&sound, 880.0) > 0.1 && amplitude_at(&sound, 1760.0) > 0.1);
}

#[test]
fn the_gain_comes_back_after_a_storm() {
    let mut notes = vec![Note { length: 0.1, ..sine(0.0, 69.0) }; 1000];
    notes.push(sine(2.0, 69.0));
    let alone = render(&notes[1000..], 2.2);
    assert!(between(&render(&notes, 2.2), 2.0, 2.2) == between(&alone, 2.0, 2.2));
}

#[test]
fn hushing_fades_what_sounds_and_forgets_what_waits() {
    let mut synth = Synth::new(48_000);
    synth.play(sine(0.0, 69.0));
    synth.play(sine(0.15, 69.0));
    let mut frames = vec![[0.0; 2]; 9600];
    synth.render(&mut frames[..4800]);
    synth.hush();
    synth.render(&mut frames[4800..]);
    let sound = channel(&frames, 0);
    assert_eq!(peak(between(&sound, 0.112, 0.2)), 0.0);
    assert!(steepest(&sound) < 0.06 * peak(&sound));
}

#[test]
fn playing_allocates_nothing() {
    let recording = Instrument::Sample(crate::samples::tone(440.0, 69.0));
    let instruments: Vec<_> = BUILT_IN.into_iter().chain([recording]).collect();
    let (mut synth, mut frames) = (Synth::new(48_000), vec![[0.0; 2]; 12_000]);
    let counts = allocation_counter::measure(|| {
        for (n, instrument) in instruments.iter().cycle().take(10_000).enumerate() {
            synth.play(Note::new(n as f64 * 5e-5, (40 + n % 60) as f32, instrument.clone()));
        }
        for amount in [0.5, 0.0] {
            synth.set_effects(Effects { echo: amount, reverb: amount, ..Effects::default() });
            synth.render(&mut frames);
            synth.hush();
        }
    });
    assert_eq!((counts.count_total, counts.count_current), (0, 0));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_notes_and_effects_give_samples_within_full_scale(
        notes in prop::collection::vec((0.0..0.1, [wild(127.0), wild(1.0), wild(1.0)], 0..8usize), 0..200),
        [volume, echo, echo_time, reverb, reverb_time] in [4.0, 1.0, 0.05, 1.0, 20.0].map(wild),
    ) {
        let notes: Vec<Note> = (notes.into_iter())
            .map(|(time, [pitch, loudness, pan], index)| {
                Note { loudness, pan, ..Note::new(time, pitch, BUILT_IN[index].clone()) }
            })
            .collect();
        let frames = render_with(Effects { volume, echo, echo_time, reverb, reverb_time }, &notes, 0.2);
        prop_assert!(frames.as_flattened().iter().all(|sample| sample.abs() < 0.8901));
    }
}

/// Mostly from 0 to `top`, and sometimes any bit pattern.
fn wild(top: f32) -> impl Strategy<Value = f32> {
    prop_oneof![4 => 0.0..top, 1 => prop::num::f32::ANY]
}
