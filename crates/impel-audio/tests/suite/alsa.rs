//! The real ALSA library, with its `file` plugin in place of a card.

use std::path::Path;
use std::time::Duration;

use impel_audio::Speaker;
use impel_sound::{Instrument, Note};

/// Draws frames until `is_done`. The limit only turns a hang into a failure.
fn until(speaker: &mut Speaker, mut is_done: impl FnMut(&Speaker) -> bool) {
    for _ in 0..6000 {
        speaker.play(&[], 0.0, 1.0);
        if is_done(speaker) {
            return;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    panic!("it never happened; the problem is {:?}", speaker.problem());
}

fn recorder(file: &Path) -> Speaker {
    Speaker::open_device(&format!("file:FILE=\"{}\",FORMAT=raw", file.display()))
}

/// The left channel of a capture, from its first sound on.
fn captured(file: &Path) -> Vec<i16> {
    let bytes = std::fs::read(file).unwrap();
    let left = bytes.chunks_exact(4).map(|frame| i16::from_ne_bytes([frame[0], frame[1]]));
    left.skip_while(|&sample| sample == 0).collect()
}

/// Plays concert A, and returns the frequency that reached the device.
fn pitch_heard(speaker: &mut Speaker, file: &Path) -> f64 {
    until(speaker, Speaker::is_connected);
    speaker.play(&[Note::new(0.0, 69.0, Instrument::Sine)], 0.0, 1.0);
    until(speaker, |_| captured(file).len() > 14_400);
    let sound = captured(file);
    let rises: Vec<usize> = (480..14_400).filter(|&i| sound[i] <= 0 && sound[i + 1] > 0).collect();
    (rises.len() - 1) as f64 * 48_000.0 / (rises[rises.len() - 1] - rises[0]) as f64
}

#[test]
#[ignore = "needs libasound2"]
fn live_output_has_the_right_pitch() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("out.raw");
    let hertz = pitch_heard(&mut recorder(&file), &file);
    assert!((hertz - 440.0).abs() < 0.1, "{hertz}");
}

#[test]
#[ignore = "needs libasound2"]
fn a_muted_speaker_is_silent() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("out.raw");
    let mut speaker = recorder(&file);
    speaker.set_muted(true);
    until(&mut speaker, Speaker::is_connected);
    let length = || file.metadata().map_or(0, |file| file.len());
    until(&mut speaker, |_| length() > 48_000);
    speaker.play(&[Note::new(0.0, 69.0, Instrument::Sine)], 0.0, 1.0);
    let played = length();
    until(&mut speaker, |_| length() > played + 96_000);
    assert_eq!(captured(&file), []);
}

#[test]
#[ignore = "needs libasound2"]
fn a_device_that_fails_is_reported_and_used_again_when_it_is_back() {
    // Writes fail until the file's folder exists.
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("later/out.raw");
    let mut speaker = recorder(&file);
    until(&mut speaker, |speaker| speaker.problem().is_some());
    assert!(speaker.problem().unwrap().contains("went away"), "{:?}", speaker.problem());
    speaker.play(&[Note::new(0.0, 50.0, Instrument::Sine)], 0.0, 1.0);

    std::fs::create_dir(file.parent().unwrap()).unwrap();
    until(&mut speaker, |_| file.exists());
    assert!((pitch_heard(&mut speaker, &file) - 440.0).abs() < 0.1);
    assert_eq!(speaker.problem(), None);
}

#[test]
fn a_missing_device_is_reported_and_notes_go_nowhere() {
    let mut speaker = Speaker::open_device("no such device");
    until(&mut speaker, |speaker| speaker.problem().is_some());
    speaker.play(&[Note::new(0.0, 69.0, Instrument::Sine)], 0.0, 1.0);
    assert!(speaker.problem().unwrap().starts_with("No sound: the device was not found (ALSA"));
    assert!(!speaker.is_connected());
}
