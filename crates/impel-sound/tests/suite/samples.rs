use std::f64::consts::TAU;
use std::sync::Arc;

use impel_sound::{Instrument, Note, Sample};

use crate::listen::*;

/// A stereo WAV file at 44.1 kHz, with `extra` ahead of its data.
fn wav(encoding: u16, width: u16, extra: &[u8], data: &[u8], length: u32) -> Vec<u8> {
    let words = [encoding, 2, 44_100, 0, 0, 0, 2 * width, 8 * width].map(u16::to_le_bytes);
    let head = b"RIFF\0\0\0\0WAVEfmt \x10\0\0\0";
    [head, words.as_flattened(), extra, b"data", &length.to_le_bytes(), data].concat()
}

/// 0.05 s of silence, then 0.4 s of a quiet cosine, in both channels.
fn recording<const N: usize>(hertz: f64, encode: fn(f64) -> [u8; N]) -> Vec<u8> {
    let tone = (0..17_640).map(|n| 0.5 * libm::cos(TAU * hertz * f64::from(n) / 44_100.0));
    let samples = std::iter::repeat_n(0.0, 2205).chain(tone);
    samples.flat_map(|sample| [encode(sample); 2]).flatten().collect()
}

fn int16(sample: f64) -> [u8; 2] {
    ((sample * 32767.0) as i16).to_le_bytes()
}

pub fn tone(hertz: f64, pitch: f32) -> Arc<Sample> {
    let data = recording(hertz, int16);
    Arc::new(Sample::from_wav(&wav(1, 2, b"", &data, data.len() as u32), pitch).unwrap())
}

fn play(sample: Arc<Sample>, pitch: f32) -> Vec<f32> {
    render(&[Note::new(0.01, pitch, Instrument::Sample(sample))], 1.0)
}

#[test]
fn a_recording_is_transposed_and_starts_without_its_leading_silence() {
    for (pitch, hertz, seconds) in [(69.0, 440.0, 0.4), (57.0, 220.0, 0.8), (93.0, 1760.0, 0.1)] {
        let sound = play(tone(440.0, 69.0), pitch);
        assert_eq!(sound.iter().position(|&sample| sample != 0.0), Some(480));
        let end = sound.iter().rposition(|&sample| sample != 0.0).unwrap() as f64 / RATE;
        assert!((end - 0.01 - seconds).abs() < 1e-3, "{end}");
        assert!(cents_from(between(&sound, 0.02, 0.1), hertz).abs() < 0.5);
        assert!((peak(between(&sound, 0.02, 0.1)) - 0.297).abs() < 0.01);
    }
}

#[test]
fn what_is_transposed_out_of_hearing_does_not_fold_back() {
    // 10 kHz, two octaves up, would alias to 8 kHz.
    let sound = play(tone(10_000.0, 60.0), 84.0);
    assert!(decibels(rms(between(&sound, 0.02, 0.1)) / 0.21) < -60.0);
}

#[test]
fn files_as_recorders_and_editors_leave_them_sound_alike() {
    let whole =
        |encoding, width, data: Vec<u8>| wav(encoding, width, b"", &data, data.len() as u32);
    let int24 = |sample| *((sample * 2e9) as i32).to_le_bytes().last_chunk::<3>().unwrap();
    let data = recording(440.0, int16);
    let length = data.len() as u32;
    let mut extensible = wav(0xfffe, 2, &[0; 24], &data, length);
    (extensible[16], extensible[44]) = (40, 1);
    let files = [
        ("8-bit", whole(1, 1, recording(440.0, |sample| [(128.5 + sample * 127.0) as u8]))),
        ("24-bit", whole(1, 3, recording(440.0, int24))),
        ("float", whole(3, 4, recording(440.0, |sample| (sample as f32).to_le_bytes()))),
        ("double", whole(3, 8, recording(440.0, f64::to_le_bytes))),
        ("extensible", extensible),
        ("padded tag", wav(1, 2, b"LIST\x03\0\0\0abc\0", &data, length)),
        ("unpadded tag", wav(1, 2, b"LIST\x03\0\0\0abc", &data, length)),
        ("streamed", wav(1, 2, b"", &data, u32::MAX)),
        ("never closed", wav(1, 2, b"", &data, 0)),
    ];
    let clean = play(tone(440.0, 69.0), 69.0);
    for (name, file) in files {
        let sound = play(Arc::new(Sample::from_wav(&file, 69.0).unwrap()), 69.0);
        let difference: Vec<f32> = sound.iter().zip(&clean).map(|(a, b)| a - b).collect();
        assert!(peak(&difference) < 0.006, "{name}: {}", peak(&difference));
    }
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let long = vec![200; 61 * 2 * 44_100];
    for (file, cause) in [
        (b"ID3\x04 an MP3 file".to_vec(), "not a WAV"),
        (b"RIFF\0\0\0\0WAVE".to_vec(), "no format chunk"),
        (wav(2, 2, b"", &[1; 8], 8), "compressed"),
        (wav(1, 2, b"", &[0; 8], 8), "silent"),
        (wav(3, 4, b"", &[0xff; 8], 8), "not a finite number"),
        (wav(1, 1, b"", &long, 0), "lasts 61.0 s; the limit is 60 s"),
    ] {
        let message = Sample::from_wav(&file, 60.0).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_damaged_header_gives_an_error_or_a_finite_sound() {
    let file = wav(1, 2, b"", &[7; 64], 64);
    let changed = (0..44).flat_map(|at| [0, 1, 3, 0xff].map(|byte| (at, byte)));
    let changed = changed.map(|(at, byte)| [&file[..at], &[byte], &file[at + 1..]].concat());
    for damaged in changed.chain((0..file.len()).map(|length| file[..length].to_vec())) {
        if let Ok(sample) = Sample::from_wav(&damaged, 0.0) {
            let sound = render(&[Note::new(0.0, 127.0, Instrument::Sample(sample.into()))], 0.01);
            assert!(sound.iter().all(|sample| sample.is_finite()));
        }
    }
}
