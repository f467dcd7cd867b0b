//! The built-in scenes: every file in this crate's `scenes` folder.

use impel_scene::{Files, Source};

include!(concat!(env!("OUT_DIR"), "/gallery.rs"));

/// The names of the built-in scenes, in alphabetical order.
pub fn gallery() -> impl Iterator<Item = &'static str> {
    SCENES.iter().map(|(name, _)| *name)
}

/// The built-in scene of this name, with the data files that it names.
pub fn builtin(name: &str) -> Option<Source> {
    let (name, text) = SCENES.iter().find(|(known, _)| *known == name)?;
    let named = DATA.iter().filter(|(file, _)| text.contains(file));
    let files = named.fold(Files::new(), |files, (file, bytes)| files.with(*file, *bytes));
    Some(Source::new(*name, *text).with_files(files))
}
