use rosc::{OscMessage, OscPacket, OscType};

use crate::Note;

/// The Open Sound Control message `/impel/note`: pitch, loudness and pan as floats, then the
/// body's id as an integer, or -1 if no body made the note. Ids wrap at 2³¹.
///
/// For a drone it is `/impel/drone`, and ends with the drone's number.
pub fn osc_packet(note: &Note) -> Vec<u8> {
    let (address, whose) = match note.drone {
        Some(number) => ("/impel/drone", number.into()),
        None => ("/impel/note", note.body.map_or(-1, |id| (id % (1 << 31)) as i32)),
    };
    let floats = [note.pitch, note.loudness, note.pan].map(OscType::Float);
    encode(address.into(), floats.into_iter().chain([OscType::Int(whose)]).collect())
}

/// The message `/impel/measure/NAME`, with one float.
pub fn osc_measure(name: &str, value: f64) -> Vec<u8> {
    encode(format!("/impel/measure/{name}"), vec![OscType::Float(value as f32)])
}

fn encode(addr: String, args: Vec<OscType>) -> Vec<u8> {
    let mut packet = Vec::new();
    let Ok(_) =
        rosc::encoder::encode_into(&OscPacket::Message(OscMessage { addr, args }), &mut packet);
    packet
}
