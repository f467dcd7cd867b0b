//! JSON as scripts and people write it.

use impel::limits::NESTING;

use crate::Error;
use crate::readers::DataFile;

/// Blanks what JavaScript and Python write but JSON forbids (comments, trailing commas, `NaN`),
/// keeping every other byte in its place, and checks the depth.
pub(super) fn strict_json(file: DataFile<'_>) -> Result<String, Error> {
    let text = file.text.as_bytes();
    let mut strict = text.to_vec();
    let (mut at, mut depth, mut comma) = (0, 0_usize, None);
    let find = |from: usize, end: &str| file.text.get(from..)?.find(end).map(|at| from + at);
    while at < text.len() {
        let rest = &text[at..];
        let mut end = at + 1;
        match rest {
            [b'/', b'/', ..] => end = find(at, "\n").unwrap_or(text.len()),
            [b'/', b'*', ..] => end = find(at + 2, "*/").map_or(text.len(), |close| close + 2),
            [b'"', ..] => {
                while end < text.len() && text[end] != b'"' {
                    end += if text[end] == b'\\' { 2 } else { 1 };
                }
                end += 1;
            }
            [b'[' | b'{', ..] if depth == NESTING => {
                return Err(file.error(at..end, format!("nesting is limited to {NESTING} levels")));
            }
            [b'[' | b'{', ..] => depth += 1,
            [b']' | b'}', ..] => {
                depth = depth.saturating_sub(1);
                comma.into_iter().for_each(|comma: usize| strict[comma] = b' ');
            }
            _ if rest.starts_with(b"NaN") => strict[at..at + 3].copy_from_slice(b"\"\" "),
            _ if rest.starts_with(b"-Infinity") => strict[at] = b' ',
            _ if rest.starts_with(b"Infinity") => strict[at..at + 8].copy_from_slice(b"\"inf\"   "),
            _ => {}
        }
        if let [b'/', b'/' | b'*', ..] = rest {
            strict[at..end].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
        } else if !rest[0].is_ascii_whitespace() {
            comma = (rest[0] == b',').then_some(at);
        }
        at = end;
    }
    String::from_utf8(strict).map_err(|error| file.error(0..0, error))
}
