//! MIDI files, played back by a reader that shares no code with their writer.

use impel_sound::{Instrument, Midi, Note};

#[derive(Debug)]
struct Heard {
    start: f64,
    end: Option<f64>,
    track: usize,
    channel: usize,
    key: u8,
    pitch: f64,
    velocity: u8,
    program: u8,
}

fn variable_length(bytes: &mut &[u8]) -> usize {
    let length = 1 + bytes.iter().take_while(|&&byte| byte >= 0x80).count();
    let digits = bytes.split_off(..length).unwrap();
    digits.iter().fold(0, |value, byte| value << 7 | usize::from(byte & 0x7f))
}

/// One message: its tick, its track, its status and what follows. A meta event's kind is its first byte.
type Message = (usize, usize, u8, Vec<u8>);

/// The messages of every track, in order of time.
fn messages(file: &[u8]) -> Vec<Message> {
    let (tracks, mut rest, mut all) = (file[11], &file[14..], Vec::new());
    assert_eq!(
        file[..11],
        [*b"MThd", [0, 0, 0, 6], [0, u8::from(tracks > 1), 0, 0]].concat()[..11]
    );
    for track in 0..usize::from(tracks) {
        assert_eq!(rest.split_off(..4).unwrap(), b"MTrk");
        let length = u32::from_be_bytes(rest.split_off(..4).unwrap().try_into().unwrap());
        let (mut bytes, mut tick, mut status) = (rest.split_off(..length as usize).unwrap(), 0, 0);
        while !bytes.is_empty() {
            tick += variable_length(&mut bytes);
            if bytes[0] >= 0x80 {
                status = *bytes.split_off_first().unwrap();
            }
            let mut data =
                Vec::from_iter((status == 0xff).then(|| *bytes.split_off_first().unwrap()));
            let length = match status >> 4 {
                0xf => variable_length(&mut bytes),
                0xc => 1,
                _ => 2,
            };
            data.extend(bytes.split_off(..length).unwrap());
            all.push((tick, track, status, data));
        }
        assert_eq!(all.last().unwrap().3, [0x2f]);
    }
    assert!(rest.is_empty());
    all.sort_by_key(|message| message.0);
    all
}

/// The notes that a General MIDI player would sound, and the file's length in seconds.
fn play(file: &[u8]) -> (Vec<Heard>, f64) {
    let ticks_per_beat = f64::from(u16::from_be_bytes([file[12], file[13]]));
    let (mut heard, mut time, mut beat) = (Vec::<Heard>::new(), 0.0, 0.5);
    let (mut bends, mut programs) = ([0.0; 16], [0; 16]);
    for (tick, track, status, data) in messages(file) {
        time = tick as f64 / ticks_per_beat * beat;
        if let (0xff, &[0x51, a, b, c]) = (status, &data[..]) {
            beat = f64::from(u32::from_be_bytes([0, a, b, c])) / 1e6;
        }
        let (kind, channel) = (status >> 4, usize::from(status & 15));
        let mut down =
            heard.iter_mut().filter(|note| note.channel == channel && note.end.is_none());
        match (kind, &data[..]) {
            (0x8, &[key, _]) => down.find(|note| note.key == key).unwrap().end = Some(time),
            (0x9, &[key, velocity]) => {
                assert!(down.all(|note| note.key != key), "key {key} is already down");
                let (pitch, program) = (f64::from(key) + bends[channel], programs[channel]);
                heard.push(Heard {
                    start: time,
                    end: None,
                    track,
                    channel,
                    key,
                    pitch,
                    velocity,
                    program,
                });
            }
            (0xc, &[program]) => programs[channel] = program,
            (0xe, &[low, high]) => {
                assert_eq!(down.count(), 0, "a bend moved a note that was sounding");
                bends[channel] = (f64::from(high) * 128.0 + f64::from(low) - 8192.0) / 4096.0;
            }
            _ => {}
        }
    }
    (heard, time)
}

fn round_trip(notes: &[Note], tempo: f64) -> (Vec<Heard>, f64) {
    let (mut midi, mut file) = (Midi::new("A tune", tempo), Vec::new());
    notes.iter().for_each(|note| midi.add(note));
    midi.write(10.0, &mut file).unwrap();
    let (heard, seconds) = play(&file);
    assert!(heard.iter().all(|note| note.end.is_some() && note.channel != 9));
    (heard, seconds)
}

#[test]
fn notes_keep_their_time_pitch_loudness_and_instrument_at_any_tempo() {
    let notes = [
        Note { loudness: 0.5, length: 0.75, ..Note::new(1.2345, 67.0, Instrument::Bell) },
        Note::new(0.1, 60.0, Instrument::Marimba),
        Note::new(0.2, 64.0, Instrument::Marimba),
    ];
    for tempo in [120.0, 77.7] {
        let (heard, seconds) = round_trip(&notes, tempo);
        let summary: Vec<_> =
            heard.iter().map(|n| (n.pitch, n.velocity, n.program, n.channel)).collect();
        assert_eq!(summary, [(60.0, 127, 12, 0), (64.0, 127, 12, 0), (67.0, 64, 14, 1)]);
        for (got, want) in
            [(heard[2].start, 1.2345), (heard[2].end.unwrap(), 1.9845), (seconds, 10.0)]
        {
            assert!((got - want).abs() < 5e-4, "{got} is not {want}");
        }
    }
}

#[test]
fn microtones_are_bent_into_tune_even_with_more_bends_than_channels() {
    let note =
        |n| Note::new(f64::from(n) * 0.01, 60.0 + (n % 45) as f32 * 12.0 / 31.0, Instrument::Bell);
    let notes: Vec<Note> = (0..100).map(note).collect();
    let (heard, _) = round_trip(&notes, 120.0);
    assert_eq!(heard.len(), notes.len());
    for (heard, note) in heard.iter().zip(&notes) {
        assert!((heard.pitch - f64::from(note.pitch)).abs() < 2e-4, "{heard:?}");
    }
}

#[test]
fn a_repeat_ends_the_note_before_and_a_unison_is_one_note() {
    let notes = [0.0, 0.0, 0.125].map(|time| Note::new(time, 60.0, Instrument::Bell));
    let spans: Vec<_> =
        round_trip(&notes, 120.0).0.iter().map(|n| (n.start, n.end.unwrap())).collect();
    assert_eq!(spans, [(0.0, 0.125), (0.125, 1.125)]);
}

#[test]
fn each_instrument_and_drone_has_a_track() {
    let mut notes = crate::drones::drone(
        |_| Instrument::Bass,
        |time| (if time < 0.5 { 40.0 } else { 47.0 }, 1.0),
    );
    let instruments = [Instrument::Bell, Instrument::Pluck, Instrument::Bell];
    notes.extend(
        instruments
            .into_iter()
            .zip([2.0, 3.0, 4.0])
            .map(|(instrument, time)| Note::new(time, 60.0, instrument)),
    );
    let heard = round_trip(&notes, 120.0).0;
    let parts = Vec::from_iter(heard.iter().map(|note| (note.start, note.key, note.track)));
    assert_eq!(parts, [(0.0, 40, 3), (0.5, 47, 3), (2.0, 60, 1), (3.0, 60, 2), (4.0, 60, 1)]);
}
