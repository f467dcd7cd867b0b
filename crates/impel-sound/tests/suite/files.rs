//! WAV and OSC bytes, against the layouts in their specifications.

use std::io::Cursor;

use impel_sound::{Instrument, Note, Wav, osc_packet};

#[test]
fn a_wav_file_is_sixteen_bit_stereo_at_48_kilohertz() {
    let mut file = Cursor::new(Vec::new());
    let mut wav = Wav::new(&mut file).unwrap();
    wav.write(&[[0.0, 1.0]]).unwrap();
    wav.write(&[[-0.25, -7.0]]).unwrap();
    wav.finish().unwrap();
    let format = [1, 2, 48_000, 0, 0xee00, 2, 4, 16].map(u16::to_le_bytes);
    let samples = [0, 32767, -8192, -32768].map(i16::to_le_bytes);
    let head = b"RIFF\x2c\0\0\0WAVEfmt \x10\0\0\0";
    let expected = [head, format.as_flattened(), b"data\x08\0\0\0", samples.as_flattened()];
    assert_eq!(file.into_inner(), expected.concat());
}

#[test]
fn an_osc_packet_has_pitch_loudness_pan_and_body() {
    let note = Note { loudness: 0.5, pan: -1.0, ..Note::new(3.0, 60.25, Instrument::Bell) };
    let floats = [60.25, 0.5, -1.0].map(f32::to_be_bytes);
    let packet =
        |id: i32| [b"/impel/note\0,fffi\0\0\0", floats.as_flattened(), &id.to_be_bytes()].concat();
    assert_eq!(osc_packet(&note), packet(-1));
    assert_eq!(osc_packet(&Note { body: Some(258), ..note }), packet(258));
}
