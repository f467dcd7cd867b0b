//! JSON, with numbers spelt as they are in CSV.

use std::io::{self, Write};

use serde::{Serialize, Serializer};
use serde_json::ser::Formatter;

use super::shortest;

/// Room for a body's row.
const USUAL_BYTES: usize = 256;

struct Shortest;

impl Formatter for Shortest {
    fn write_f32<W: Write + ?Sized>(&mut self, out: &mut W, number: f32) -> io::Result<()> {
        out.write_all(shortest(&mut zmij::Buffer::new(), number).as_bytes())
    }

    fn write_f64<W: Write + ?Sized>(&mut self, out: &mut W, number: f64) -> io::Result<()> {
        out.write_all(shortest(&mut zmij::Buffer::new(), number).as_bytes())
    }
}

pub fn write(mut out: impl Write, record: &impl Serialize) -> io::Result<()> {
    // It is made of many small pieces, which are quicker to gather here than to send one by one.
    let mut text = Vec::with_capacity(USUAL_BYTES);
    record.serialize(&mut serde_json::Serializer::with_formatter(&mut text, Shortest))?;
    out.write_all(&text)
}

pub fn write_line(mut out: impl Write, record: &impl Serialize) -> io::Result<()> {
    write(&mut out, record)?;
    out.write_all(b"\n")
}

/// Makes names and values an object, in their order.
pub fn as_members<S: Serializer, V: Serialize>(
    pairs: &[(&str, V)],
    out: S,
) -> Result<S::Ok, S::Error> {
    out.collect_map(pairs.iter().map(|(name, value)| (name, value)))
}
