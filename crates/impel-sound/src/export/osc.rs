use rosc::{OscMessage, OscPacket, OscType};

use crate::Note;

/// The Open Sound Control message `/impel/note`: pitch, loudness and pan as floats, then the
/// body's id as an integer, or -1 if no body made the note. Ids wrap at 2³¹.
pub fn osc_packet(note: &Note) -> Vec<u8> {
    let body = note.body.map_or(-1, |id| (id % (1 << 31)) as i32);
    let floats = [note.pitch, note.loudness, note.pan].map(OscType::Float);
    let args = floats.into_iter().chain([OscType::Int(body)]).collect();
    let message = OscPacket::Message(OscMessage { addr: "/impel/note".into(), args });
    let mut packet = Vec::new();
    let Ok(_) = rosc::encoder::encode_into(&message, &mut packet);
    packet
}
