//! Names that are, or only look, the same.

use std::borrow::Cow;
use std::collections::HashMap;

use unicode_normalization::{UnicodeNormalization, is_nfc};

/// One spelling for what is beyond doubt the same name: an accent composed or not, and a whole
/// number with or without the `.0` that a data frame adds.
pub(super) fn canonical(name: &str) -> Cow<'_, str> {
    let is_whole = |digits: &&str| digits.parse::<i64>().is_ok();
    match name.strip_suffix(".0").filter(is_whole) {
        Some(whole) => whole.into(),
        None if is_nfc(name) => name.into(),
        None => name.nfc().collect(),
    }
}

/// The first two names that differ only in case, spacing, a final stop or how a number is written.
pub(super) fn lookalikes<'a>(names: impl Iterator<Item = &'a str>) -> Option<[&'a str; 2]> {
    let mut seen = HashMap::new();
    names.into_iter().find_map(|name| {
        let letters = name.trim_end_matches('.').nfkc().filter(|letter| !letter.is_whitespace());
        let mut plain: String = letters.flat_map(char::to_lowercase).collect();
        if let Some(number) = plain.parse::<f64>().ok().filter(|number| number.abs() < 1e15) {
            plain = number.to_string();
        }
        seen.insert(plain, name).filter(|&other| other != name).map(|other| [other, name])
    })
}
