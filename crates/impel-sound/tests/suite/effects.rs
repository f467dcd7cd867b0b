use impel_sound::{Effects, Instrument, Note, Synth};

use crate::listen::*;

fn blip(pan: f32) -> [Note; 1] {
    [Note { pan, length: 0.02, ..Note::new(0.0, 57.0, Instrument::Sine) }]
}

#[test]
fn echoes_come_on_time_on_alternate_sides_and_fall_by_the_setting() {
    let effects = Effects { echo: 0.5, echo_time: 0.25, ..Effects::default() };
    let frames = render_with(effects, &blip(-1.0), 0.7);
    let (left, right) = (channel(&frames, 0), channel(&frames, 1));
    assert_eq!(right.iter().position(|sample| sample.abs() > 1e-9), Some(12_000));
    let level = |side: &[f32], start: f64| rms(between(side, start, start + 0.1));
    assert!((level(&right, 0.25) / level(&left, 0.0) - 0.5).abs() < 0.01);
    assert!((level(&left, 0.5) / level(&left, 0.0) - 0.25).abs() < 0.01);
    assert!(level(&left, 0.25) < 1e-6);
}

#[test]
fn reverb_falls_by_sixty_decibels_in_its_time() {
    for reverb_time in [1.0, 3.0] {
        let effects = Effects { reverb: 1.0, reverb_time, ..Effects::default() };
        let notes = [45.0, 52.0, 57.0, 64.0].map(|pitch| Note { pitch, ..blip(0.0)[0].clone() });
        let time = f64::from(reverb_time);
        let sound = channel(&render_with(effects, &notes, 2.0 * time), 0);
        let level = |start: f64| rms(between(&sound, start * time, (start + 0.5) * time));
        let fall = decibels(level(0.25) / level(1.25));
        assert!((fall - 60.0).abs() < 5.0, "{fall} dB in {reverb_time} s");
    }
}

#[test]
fn the_reverb_tail_is_wide() {
    let effects = Effects { reverb: 1.0, ..Effects::default() };
    let frames = render_with(effects, &[Note::new(0.0, 72.0, Instrument::Tick)], 1.0);
    let [left, right] = [0, 1].map(|side| channel(&frames[9600..], side));
    let product: f32 = left.iter().zip(&right).map(|(l, r)| l * r).sum();
    let correlation = f64::from(product) / left.len() as f64 / (rms(&left) * rms(&right));
    assert!(correlation.abs() < 0.4, "{correlation}");
    assert!(decibels(rms(&left) / rms(&right)).abs() < 3.0);
}

#[test]
fn changing_the_effects_under_a_note_does_not_click() {
    let mut synth = Synth::new(48_000);
    synth.play(Note::new(0.0, 57.0, Instrument::Sine));
    let mut frames = vec![[0.0; 2]; 24_000];
    for (turn, stretch) in frames.chunks_mut(3001).enumerate() {
        let amount = [0.0, 0.6, 0.3][turn % 3];
        let (volume, echo_time) = (1.0 - amount, 0.01 + 0.05 * amount);
        synth.set_effects(Effects {
            volume,
            echo: amount,
            echo_time,
            reverb: amount,
            reverb_time: 1.0,
        });
        synth.render(stretch);
    }
    // A 220 Hz wave of amplitude 0.3 bends by 0.00025 from sample to sample; a step, by its height.
    let slope: Vec<f32> = frames.windows(2).map(|pair| pair[1][0] - pair[0][0]).collect();
    assert!(steepest(&slope) < 0.003, "{}", steepest(&slope));
}
