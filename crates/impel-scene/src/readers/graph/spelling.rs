//! Names that are, or only look, the same.

use std::borrow::Cow;
use std::collections::HashMap;

/// One spelling for what is beyond doubt the same name: an accent composed or not, and a whole
/// number with or without the `.0` that a data frame adds.
pub(super) fn canonical(name: &str) -> Cow<'_, str> {
    let is_whole = |digits: &&str| digits.parse::<i64>().is_ok();
    match name.strip_suffix(".0").filter(is_whole) {
        Some(whole) => whole.into(),
        None => normalised(name, Form::Canonical),
    }
}

/// The first two names that differ only in case, spacing, a final stop or how a number is written.
pub(super) fn lookalikes<'a>(names: impl Iterator<Item = &'a str>) -> Option<[&'a str; 2]> {
    let mut seen = HashMap::new();
    names.into_iter().find_map(|name| {
        let name_alone = normalised(name.trim_end_matches('.'), Form::Compatible);
        let letters = name_alone.chars().filter(|letter| !letter.is_whitespace());
        let mut plain: String = letters.flat_map(char::to_lowercase).collect();
        if let Some(number) = plain.parse::<f64>().ok().filter(|number| number.abs() < 1e15) {
            plain = number.to_string();
        }
        seen.insert(plain, name).filter(|&other| other != name).map(|other| [other, name])
    })
}

/// Unicode's NFC and NFKC.
#[derive(Clone, Copy)]
enum Form {
    Canonical,
    Compatible,
}

fn normalised(name: &str, form: Form) -> Cow<'_, str> {
    if name.is_ascii() { name.into() } else { compose(name, form) }
}

#[cfg(not(all(feature = "js", target_arch = "wasm32")))]
fn compose(name: &str, form: Form) -> Cow<'_, str> {
    use unicode_normalization::{UnicodeNormalization, is_nfc};
    match form {
        Form::Canonical if is_nfc(name) => name.into(),
        Form::Canonical => name.nfc().collect(),
        Form::Compatible => name.nfkc().collect(),
    }
}

#[cfg(all(feature = "js", target_arch = "wasm32"))]
fn compose(name: &str, form: Form) -> Cow<'_, str> {
    let form = match form {
        Form::Canonical => "NFC",
        Form::Compatible => "NFKC",
    };
    String::from(js_sys::JsString::from(name).normalize(form)).into()
}
