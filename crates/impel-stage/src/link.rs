//! A scene and its data files as the fragment of a URL, so that sharing it needs no server.
//!
//! A fragment is the name of a built-in scene, or `v1.` and then, from the outside in:
//!
//! 1. base64url with no padding;
//! 2. a zlib stream, whose checksum finds damage;
//! 3. fields, each a 32-bit little-endian length and that many bytes: the scene's name, its text,
//!    and a name and the contents of each data file. Names and text are UTF-8.

use std::sync::Arc;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use impel_scene::internal::named_files;
use impel_scene::{Error, Files, Source};
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

const FORMAT: u32 = 1;
/// The longest fragment. Firefox takes an address of up to 1 MiB.
const MOST_CHARACTERS: usize = 1_000_000;
const MOST_BYTES: usize = 16 << 20;
const MOST_FILES: usize = 256;
const LONGEST_NAME: usize = 1024;

/// The fragment, without its `#`, of a link to `scene` and the data files that it names.
pub fn write(scene: &Source) -> Result<String, Error> {
    let fragment = pack_with(scene, &named_files(scene))?;
    check_length(&fragment).map_err(|error| error.with_help("save it, and send the files"))?;
    Ok(fragment)
}

/// The scene that a link's fragment holds. It can name no file but those that came with it.
pub fn read(fragment: &str) -> Result<Source, Error> {
    check_length(fragment)?;
    // A link at the end of a sentence often takes the punctuation with it.
    let fragment = fragment.trim_end_matches(['.', ',', ';', ':', '!', '?', ')', ']', '>']);
    if fragment.contains('.') {
        return unpack(fragment);
    }
    crate::builtin(fragment).ok_or_else(|| {
        let name: String = fragment.chars().take(40).collect();
        let error = impel::Error::invalid(format!("no built-in scene is called `{name}`"));
        error.suggesting(&name, crate::gallery()).into()
    })
}

/// Whether links to these would be the same.
pub fn is_same(a: &Source, b: &Source) -> bool {
    (a.name(), a.text()) == (b.name(), b.text()) && named_files(a) == named_files(b)
}

/// As [`write()`], but with every file, and too long for a URL if need be.
pub fn pack(scene: &Source) -> Result<String, Error> {
    pack_with(scene, &scene.files().contents())
}

fn pack_with(scene: &Source, files: &[(String, Arc<[u8]>)]) -> Result<String, Error> {
    let mut fields = vec![scene.name().as_bytes(), scene.text().as_bytes()];
    fields.extend(files.iter().flat_map(|(name, bytes)| [name.as_bytes(), bytes]));
    if fields.iter().map(|field| 4 + field.len()).sum::<usize>() > MOST_BYTES {
        return Err(too_large());
    }
    check_names(&fields)?;
    let mut bytes = Vec::new();
    for field in fields {
        bytes.extend((field.len() as u32).to_le_bytes());
        bytes.extend(field);
    }
    Ok(format!("v{FORMAT}.{}", BASE64_URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(&bytes, 7))))
}

/// Undoes [`pack`].
pub fn unpack(packed: &str) -> Result<Source, Error> {
    let (version, encoded) = packed.split_once('.').ok_or_else(damaged)?;
    match version.strip_prefix('v').and_then(|number| number.parse::<u32>().ok()) {
        Some(FORMAT) => {}
        Some(format) if format > FORMAT => {
            let message = format!("this link is in format {format}, and this impel reads {FORMAT}");
            return Err(Error::new(message).with_help("open it in a newer impel"));
        }
        _ => return Err(damaged()),
    }
    let compressed = BASE64_URL_SAFE_NO_PAD.decode(encoded).map_err(|_| damaged())?;
    let bytes = decompress_to_vec_zlib_with_limit(&compressed, MOST_BYTES).map_err(|error| {
        if error.status == TINFLStatus::HasMoreOutput { too_large() } else { damaged() }
    })?;

    let (mut fields, mut rest) = (Vec::new(), &bytes[..]);
    while !rest.is_empty() && fields.len() < 2 * (MOST_FILES + 2) {
        let (length, after) = rest.split_first_chunk().ok_or_else(damaged)?;
        let length = u32::from_le_bytes(*length) as usize;
        let (field, after) = after.split_at_checked(length).ok_or_else(damaged)?;
        fields.push(field);
        rest = after;
    }
    check_names(&fields)?;
    let ([[name, text], data @ ..], []) = fields.as_chunks() else { return Err(damaged()) };
    let utf8 = |bytes| str::from_utf8(bytes).map_err(|_| damaged());
    let files = data.iter().try_fold(Files::new(), |files, [name, bytes]| {
        utf8(name).map(|name| files.with(name, *bytes))
    })?;
    Ok(Source::new(utf8(name)?, utf8(text)?).with_files(files))
}

fn check_length(fragment: &str) -> Result<(), Error> {
    match fragment.len() {
        ..=MOST_CHARACTERS => Ok(()),
        length => Err(Error::new(format!(
            "the link is {length} characters long, and the limit is {MOST_CHARACTERS}"
        ))),
    }
}

fn check_names(fields: &[&[u8]]) -> Result<(), Error> {
    if fields.len() > 2 * (MOST_FILES + 1) {
        Err(Error::new(format!("a link is limited to {MOST_FILES} data files")))
    } else if fields.iter().step_by(2).any(|name| name.len() > LONGEST_NAME) {
        Err(Error::new(format!("a name in a link is limited to {LONGEST_NAME} bytes")))
    } else {
        Ok(())
    }
}

fn too_large() -> Error {
    let most = MOST_BYTES >> 20;
    Error::new(format!("a link is limited to {most} MiB of scene and data files"))
}

fn damaged() -> Error {
    Error::new("this link is damaged or cut short").with_help("copy the whole of it again")
}
