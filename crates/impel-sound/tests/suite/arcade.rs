use impel_sound::arcade::{Backing, Cue};
use impel_sound::{Instrument, Note};

fn backing(pace: f32, rate: u32) -> Vec<Note> {
    let (mut backing, mut notes, dt) = (Backing::default(), Vec::new(), 1.0 / f64::from(rate));
    (0..4 * rate).for_each(|step| backing.advance(f64::from(step) * dt, dt, pace, &mut notes));
    notes
}

#[test]
fn the_backing_keeps_the_tempo_of_the_pace_at_any_step_rate() {
    for (pace, tempo) in [(0.0, 96.0), (0.5, 136.0), (1.0, 176.0), (9.0, 176.0)] {
        for rate in [7, 60] {
            let drum = backing(pace, rate).into_iter().filter(|n| n.instrument == Instrument::Drum);
            let times: Vec<f64> = drum.map(|note| note.time).collect();
            assert_eq!(times.len(), (4.0_f64 / (120.0 / tempo)).ceil() as usize);
            for (count, time) in times.into_iter().enumerate() {
                assert!((time - count as f64 * 120.0 / tempo).abs() < 1e-9);
            }
        }
    }
}

#[test]
fn the_cues_differ_and_start_on_time() {
    let cues = [Cue::Serve, Cue::Wall, Cue::Paddle, Cue::Goal, Cue::Win];
    let tune = |cue: Cue, pace| cue.notes(2.0, 0.0, pace).map(|n| n.pitch).collect::<Vec<_>>();
    for (index, &cue) in cues.iter().enumerate() {
        assert_eq!(cue.notes(2.0, -0.5, 0.0).next().map(|n| (n.time, n.pan)), Some((2.0, -0.5)));
        assert!(cues[..index].iter().all(|&other| tune(other, 0.0) != tune(cue, 0.0)));
    }
    assert_eq!(tune(Cue::Paddle, 1.0)[0] - tune(Cue::Paddle, 0.0)[0], 12.0);
}
