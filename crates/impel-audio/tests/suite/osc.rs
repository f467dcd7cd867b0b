//! Everything here stays on loopback, on a socket that the test owns.

use std::net::UdpSocket;
use std::time::Duration;

use impel_audio::OscOut;
use impel_sound::{Instrument, Note};

fn connected() -> (OscOut, UdpSocket) {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    (OscOut::connect(&socket.local_addr().unwrap().to_string()).unwrap(), socket)
}

fn next_pitch(socket: &UdpSocket) -> f32 {
    let mut packet = [0; 64];
    assert_eq!(socket.recv(&mut packet).unwrap(), 36);
    assert_eq!(&packet[..12], b"/impel/note\0");
    f32::from_be_bytes(*packet[20..].first_chunk().unwrap())
}

fn note(time: f64, pitch: f32) -> Note {
    Note::new(time, pitch, Instrument::Marimba)
}

#[test]
fn every_note_is_sent_before_finishing() {
    let (mut osc, socket) = connected();
    osc.play(&[note(0.0, 60.0), note(0.0, 64.5)], 0.02, 1.0);
    osc.play(&[note(0.1, 72.0)], 0.04, 1.0);
    osc.finish().unwrap();
    assert_eq!([(); 3].map(|()| next_pitch(&socket)), [60.0, 64.5, 72.0]);
}

#[test]
fn a_note_waits_for_its_time_and_a_hush_forgets_it() {
    let (mut osc, socket) = connected();
    osc.play(&[note(3600.0, 40.0), note(0.0, 60.0)], 0.02, 1.0);
    assert_eq!(next_pitch(&socket), 60.0);
    osc.hush();
    osc.play(&[note(0.0, 62.0)], 0.02, 1.0);
    osc.finish().unwrap();
    assert_eq!(next_pitch(&socket), 62.0);
}

#[test]
fn a_malformed_address_is_explained() {
    for address in ["", "57120", ":57120", "127.0.0.1", "127.0.0.1:0", "127.0.0.1:70000"] {
        let message = OscOut::connect(address).err().unwrap().to_string();
        assert!(message.contains("HOST:PORT"), "{address}: {message}");
    }
}
