use impel_sound::{Effects, Instrument, Mixdown, Note, Synth, quantise};

use crate::listen::*;

fn tune() -> Vec<Note> {
    let note = |n: usize| Note::new(n as f64 * 0.0137, 50.0 + n as f32, BUILT_IN[n % 8].clone());
    (0..30).map(note).collect()
}

#[test]
fn a_note_starts_on_its_own_sample_wherever_that_is_in_a_block() {
    for instrument in BUILT_IN {
        for start in [0, 1, 127, 128, 129, 255, 256, 1000] {
            let note = Note::new((start as f64 + 0.3) / RATE, 69.0, instrument.clone());
            let first = render(&[note], 0.05).iter().position(|&sample| sample != 0.0);
            assert_eq!(first, Some(start), "{instrument:?}");
        }
    }
}

#[test]
fn speakers_and_files_get_the_same_samples_however_they_ask() {
    let effects = Effects { echo: 0.4, echo_time: 0.05, reverb: 0.5, ..Effects::default() };
    let whole = render_with(effects, &tune(), 0.5);
    assert_eq!(whole.len(), 24_000);

    let mut synth = Synth::new(48_000);
    synth.set_effects(effects);
    tune().into_iter().rev().for_each(|note| synth.play(note));
    let mut live = vec![[0.0; 2]; 23_000];
    live.chunks_mut(441).for_each(|frames| synth.render(frames));
    assert!(live == whole[..23_000]);

    let (mut mixdown, mut stepped) = (Mixdown::new(effects), Vec::new());
    for step in 0..30 {
        let during = f64::from(step) / 60.0..f64::from(step + 1) / 60.0;
        mixdown.add(tune().into_iter().filter(|note| during.contains(&note.time)));
        let Ok(()) = mixdown.advance(during.end, keep(&mut stepped));
    }
    assert!(stepped.len() > 23_000, "it should not hoard the run");
    let Ok(()) = mixdown.finish(0.5, keep(&mut stepped));
    assert!(stepped == whole);
}

#[test]
fn another_sample_rate_keeps_time_and_pitch() {
    let mut synth = Synth::new(96_000);
    synth.play(Note::new(0.01, 69.0, Instrument::Sine));
    let mut frames = vec![[0.0; 2]; 19_200];
    synth.render(&mut frames);
    assert_eq!(frames.iter().position(|frame| frame[0] != 0.0), Some(960));
    assert!(cents_from(&channel(&frames, 0), 220.0).abs() < 0.5, "half speed is an octave down");
}

#[test]
fn a_file_that_ends_in_a_note_fades_to_zero() {
    let sound = render(&[Note::new(0.0, 69.0, Instrument::Sine)], 0.1006);
    assert_eq!(sound.last(), Some(&0.0));
    assert!(steepest(&sound) < 0.06 * peak(&sound));
}

#[test]
fn quantising_waits_for_the_next_beat() {
    assert_eq!(quantise(0.0, 0.25), 0.0);
    assert_eq!(quantise(0.01, 0.25), 0.25);
    assert_eq!(quantise(0.749, 0.25), 0.75);
    assert_eq!(quantise(0.75, 0.25), 0.75);
    assert_eq!(quantise(0.7502, 0.25), 0.7502, "a hair late is still on the beat");
}
