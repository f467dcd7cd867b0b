//! Bytes to text, however an editor or a spreadsheet saved them.

use std::borrow::Cow;

use crate::Error;

/// The first bytes of files that are often mistaken for text, and what to do about each.
const NOT_TEXT: [(&[u8], &str, &str); 6] = [
    (b"PK\x03\x04", "a workbook or a zip archive", "export the sheet as CSV, or unpack it"),
    (b"\xD0\xCF\x11\xE0", "an Excel workbook", "export the sheet as CSV"),
    (b"\x1F\x8B", "compressed", "unpack it first"),
    (b"{\\rtf", "rich text", "save it as plain text"),
    (b"\xFF\xFE\0\0", "in UTF-32", "save it as UTF-8"),
    (b"\0\0\xFE\xFF", "in UTF-32", "save it as UTF-8"),
];

/// The bytes 0x80 to 0x9F, where Windows-1252 differs from the first block of Unicode.
const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8D}Ž\u{8F}\u{90}‘’“”•–—˜™š›œ\u{9D}žŸ";

/// The text of the file `name`, which may be UTF-8, UTF-16 or Windows-1252.
///
/// Byte order marks and a Markdown fence round the whole are dropped, and
/// a lone carriage return ends a line.
pub fn decode(name: &str, bytes: &[u8]) -> Result<String, Error> {
    if let Some((_, what, help)) = NOT_TEXT.iter().find(|(magic, ..)| bytes.starts_with(magic)) {
        return Err(Error::new(format!("cannot read `{name}`: it is {what}")).with_help(help));
    }
    let text = match bytes {
        [0xFF, 0xFE, ..] | [1..=255, 0, 1..=255, 0, ..] => utf16(bytes, u16::from_le_bytes).into(),
        [0xFE, 0xFF, ..] | [0, 1..=255, 0, 1..=255, ..] => utf16(bytes, u16::from_be_bytes).into(),
        _ => str::from_utf8(bytes).map_or_else(|_| legacy(bytes).into(), Cow::Borrowed),
    };
    // DOS ends a file with Ctrl-Z, and some exporters pad one with zeros.
    let text = text.trim_start_matches('\u{FEFF}').trim_end_matches(['\x1A', '\0']);
    if let Some(at) = text.find('\0') {
        let message =
            format!("cannot read `{name}`: it holds a NUL byte, so it is not a text file");
        return Err(Error::new(message).at(name, text, at..at + 1));
    }
    Ok(without_fences(mend_line_ends(text)))
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units = bytes.as_chunks().0.iter().copied().map(unit);
    char::decode_utf16(units).map(|letter| letter.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

/// Windows-1252; or if more of it is UTF-8 than not, UTF-8 with some of that pasted in.
fn legacy(bytes: &[u8]) -> String {
    let letter = |&byte: &u8| match byte {
        0x80..0xA0 => WINDOWS_1252.chars().nth(usize::from(byte - 0x80)).unwrap_or_default(),
        _ => char::from(byte),
    };
    let wide = |text: &str| text.chars().filter(|letter| !letter.is_ascii()).count();
    let (valid, stray) = bytes.utf8_chunks().fold((0, 0), |(valid, stray), chunk| {
        (valid + wide(chunk.valid()), stray + chunk.invalid().len())
    });
    if valid <= stray && !bytes.starts_with("\u{FEFF}".as_bytes()) {
        return bytes.iter().map(letter).collect();
    }
    let chunks = bytes.utf8_chunks();
    chunks
        .flat_map(|chunk| chunk.valid().chars().chain(chunk.invalid().iter().map(letter)))
        .collect()
}

/// Leaves `\r\n` alone, so that an edited scene is saved with the line ends that it came with.
fn mend_line_ends(text: &str) -> String {
    if text.matches('\r').count() == text.matches("\r\n").count() {
        return text.to_owned();
    }
    text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
}

/// Empties the two lines of a fence, so that the others keep their numbers.
fn without_fences(text: String) -> String {
    let opened = text.trim_start().strip_prefix("```").and_then(|rest| rest.split_once('\n'));
    match opened.and_then(|(_, rest)| rest.trim_end().strip_suffix("```")) {
        Some(inside) => format!("{}\n{inside}", &text[..text.len() - text.trim_start().len()]),
        None => text,
    }
}
