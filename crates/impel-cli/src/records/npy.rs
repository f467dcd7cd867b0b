//! NumPy's `.npy` format, for a structured array whose length is known only at the end.

use std::io::{self, Seek, Write};

/// The header for `rows` records of `fields`, which are names with NumPy type codes.
/// Its length does not depend on `rows`, so it can be written again in place.
pub fn write_header(
    out: &mut (impl Write + Seek),
    fields: &[(&str, &str)],
    rows: u64,
) -> io::Result<()> {
    const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
    let fields: Vec<_> =
        fields.iter().map(|(name, code)| format!("('{name}', '{code}')")).collect();
    let description = fields.join(", ");
    let mut header =
        format!("{{'descr': [{description}], 'fortran_order': False, 'shape': ({rows:20},), }}");
    // The data must start on a multiple of 64 bytes.
    let preamble = MAGIC.len() + 2;
    let length = (preamble + header.len() + 1).next_multiple_of(64) - preamble;
    header = format!("{header:0$}\n", length - 1);

    out.rewind()?;
    out.write_all(MAGIC)?;
    out.write_all(&(length as u16).to_le_bytes())?;
    out.write_all(header.as_bytes())
}
