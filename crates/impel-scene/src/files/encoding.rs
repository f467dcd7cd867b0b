//! Bytes to text, however an editor or a spreadsheet saved them.

use std::borrow::Cow;

use crate::Error;

/// The text of the file `name`, in the encoding that its byte order mark gives, or else the likeliest.
///
/// A Markdown fence round the whole is dropped, and a lone carriage return ends a line.
pub(crate) fn decode(name: &str, bytes: &[u8]) -> Result<String, Error> {
    let text = str::from_utf8(bytes).map_or_else(|_| transcode(bytes), Cow::Borrowed);
    // DOS ends a file with Ctrl-Z, and some exporters pad one with zeros.
    let text = text.trim_start_matches('\u{FEFF}').trim_end_matches(['\x1A', '\0']);
    if let Some(at) = text.find('\0') {
        let message =
            format!("cannot read `{name}`: it holds a NUL byte, so it is not a text file");
        let help = "export a workbook as CSV, and unpack what is compressed. \
                    Save UTF-32, or UTF-16 with no byte order mark, as UTF-8";
        return Err(Error::new(message).at(name, text, at..at + 1).with_help(help));
    }
    Ok(without_fences(mend_line_ends(text)))
}

#[cfg(not(all(feature = "js", target_arch = "wasm32")))]
fn transcode(bytes: &[u8]) -> Cow<'_, str> {
    use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // A Western domain as the hint leaves a few stray accents to Windows-1252.
    detector.guess(Some(b"fr"), Utf8Detection::Deny).decode(bytes).0
}

/// A page has its own decoders, which cannot guess.
#[cfg(all(feature = "js", target_arch = "wasm32"))]
fn transcode(bytes: &[u8]) -> Cow<'_, str> {
    use wasm_bindgen::prelude::wasm_bindgen;

    #[wasm_bindgen]
    extern "C" {
        type TextDecoder;
        #[wasm_bindgen(constructor)]
        fn new(label: &str) -> TextDecoder;
        #[wasm_bindgen(method)]
        fn decode(decoder: &TextDecoder, bytes: &[u8]) -> String;
    }

    let label = match bytes {
        [0xFF, 0xFE, ..] => "utf-16le",
        [0xFE, 0xFF, ..] => "utf-16be",
        _ => "windows-1252",
    };
    TextDecoder::new(label).decode(bytes).into()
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
