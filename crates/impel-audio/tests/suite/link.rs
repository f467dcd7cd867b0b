//! The test is the device, so it decides exactly how frames and buffers interleave.

use std::sync::Arc;

use impel_audio::{Conductor, LATENCY, Player, link};
use impel_sound::{Effects, Instrument, Note, Sample, Wav};

const RATE: f64 = 48_000.0;

struct Rig {
    conductor: Conductor,
    player: Player,
    heard: Vec<f32>,
}

impl Rig {
    fn new() -> Self {
        let (conductor, player) = link(48_000);
        Self { conductor, player, heard: Vec::new() }
    }

    /// Lets the device take whole buffers until its clock reads `seconds`.
    fn wait_until(&mut self, seconds: f64) {
        while (self.heard.len() as f64) < seconds * RATE {
            let mut frames = [[0.0; 2]; 240];
            self.player.render(&mut frames);
            self.heard.extend(frames.map(|frame| frame[0]));
        }
    }

    /// Plays a scene's `steps`, at 60 a second times `speed`, in frames that come unevenly.
    fn run(&mut self, beeps: &[f64], steps: std::ops::Range<u32>, speed: f64) {
        let begun = self.heard.len() as f64 / RATE;
        for (count, step) in steps.enumerate() {
            let jitter = [0.0, 0.009, 0.002, 0.012][count % 4];
            self.wait_until(begun + (count + 1) as f64 / 60.0 / speed + jitter);
            let during = f64::from(step) / 60.0..f64::from(step + 1) / 60.0;
            let notes = beeps.iter().filter(|time| during.contains(time)).map(|&time| beep(time));
            self.conductor.play(&notes.collect::<Vec<_>>(), during.end, speed);
        }
    }

    /// The frames at which a sound follows a silence, once all is played.
    fn onsets(mut self) -> Vec<usize> {
        self.wait_until(self.heard.len() as f64 / RATE + 0.5);
        let starts = |at: &usize| self.heard[*at] != 0.0 && self.heard[at - 4..*at] == [0.0; 4];
        (4..self.heard.len()).filter(starts).collect()
    }
}

fn beep(time: f64) -> Note {
    Note { length: 0.01, ..Note::new(time, 69.0, Instrument::Sine) }
}

fn gaps(onsets: &[usize]) -> Vec<usize> {
    onsets.windows(2).map(|pair| pair[1] - pair[0]).collect()
}

#[test]
fn notes_keep_their_spacing_to_the_sample_at_a_small_latency() {
    let frames = [4_801, 9_999, 15_123, 20_000, 31_111, 40_799];
    let mut rig = Rig::new();
    rig.run(&frames.map(|frame| frame as f64 / RATE), 0..60, 1.0);
    let onsets = rig.onsets();
    assert_eq!(gaps(&onsets), gaps(&frames));
    let latency = (onsets[0] - frames[0]) as f64 / RATE;
    assert!((LATENCY..0.06).contains(&latency), "{latency}");
}

#[test]
fn slow_motion_spreads_the_notes_exactly() {
    let mut rig = Rig::new();
    rig.conductor.play(&[], 0.0, 0.1);
    rig.run(&[0.016, 0.034, 0.06], 0..5, 0.1);
    assert_eq!(gaps(&rig.onsets()), [8_640, 12_480]);
}

#[test]
fn after_a_pause_or_a_rewind_the_latency_is_as_before() {
    for resume_step in [30, 0] {
        let mut rig = Rig::new();
        rig.run(&[0.1], 0..30, 1.0);
        rig.wait_until(2.0);
        let resumed = f64::from(resume_step) / 60.0;
        rig.run(&[resumed + 0.1, resumed + 0.35], resume_step..resume_step + 30, 1.0);
        let onsets = rig.onsets();
        assert_eq!(gaps(&onsets)[1..], [12_000]);
        assert!((LATENCY..0.06).contains(&(onsets[1] as f64 / RATE - 2.1)), "{onsets:?}");
    }
}

#[test]
fn a_scene_that_outruns_the_device_builds_up_no_delay() {
    let mut rig = Rig::new();
    for step in 1..=600 {
        let time = f64::from(step) / 60.0;
        rig.wait_until(0.95 * time);
        let notes = (step % 20 == 0).then(|| beep(time - 0.001));
        rig.conductor.play(notes.as_slice(), time, 1.0);
    }
    let onsets = rig.onsets();
    assert_eq!(onsets.len(), 30);
    assert!(onsets[29] as f64 / RATE - 9.5 < 0.1);
}

#[test]
fn a_hush_gets_through_a_storm() {
    let mut rig = Rig::new();
    rig.conductor.play(&vec![beep(0.0); 100_000], 0.0, 1.0);
    rig.conductor.hush();
    assert_eq!(rig.onsets(), []);
}

#[test]
fn the_gain_scales_the_sound_and_muting_does_not_click() {
    let mut rig = Rig::new();
    rig.conductor.set_gain(0.25);
    rig.conductor.play(&[Note::new(0.0, 57.0, Instrument::Sine)], 0.0, 1.0);
    rig.wait_until(0.1);
    rig.conductor.set_gain(0.0);
    rig.wait_until(0.2);
    let peak = rig.heard.iter().fold(0.0, |peak: f32, sample| peak.max(sample.abs()));
    assert!((peak - 0.25 * 0.29).abs() < 0.003, "{peak}");
    assert!(rig.heard.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.035 * peak));
    assert!(rig.heard[5_280..].iter().all(|&sample| sample == 0.0));
}

#[test]
fn the_audio_thread_neither_allocates_nor_frees_even_for_a_recording_that_is_let_go() {
    let mut file = std::io::Cursor::new(Vec::new());
    let mut wav = Wav::new(&mut file).unwrap();
    wav.write(&[[0.5; 2]; 480]).unwrap();
    wav.finish().unwrap();
    let sample = Arc::new(Sample::from_wav(file.get_ref(), 60.0).unwrap());
    let watch = Arc::downgrade(&sample);

    let (mut conductor, mut player) = link(48_000);
    conductor.set_effects(Effects { echo: 0.5, reverb: 0.5, ..Effects::default() });
    conductor.play(&[Note::new(0.0, 60.0, Instrument::Sample(sample)), beep(0.01)], 0.02, 1.0);
    let mut frames = vec![[0.0; 2]; 9_600];
    let counts = allocation_counter::measure(|| player.render(&mut frames));
    assert_eq!((counts.count_total, counts.count_current), (0, 0));
    assert!(frames.iter().any(|frame| frame[0] > 0.1));

    conductor.play(&[], 0.04, 1.0);
    assert!(watch.upgrade().is_none(), "the scene's thread frees it");
}
